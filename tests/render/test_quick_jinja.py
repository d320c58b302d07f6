import pytest
from jinja2 import Environment
from markupsafe import Markup

from sitegen.render.quick_jinja import QuickEnvironment

TEMPLATE = (
    "{% macro cell(text) %}<td title='{{ text }}'>{{ text }}{{ caller() }}</td>{% endmacro %}"
    "{% set kept %}{{ value }}{% endset %}"
    "{% block row %}{{ value }}{{ value ~ '<' }}{% endblock %}"
    "{% call cell(value) %}{{ kept }}{% endcall %}"
)


class Name(str):
    __slots__ = ()


@pytest.mark.parametrize("value", [*"&<>'\"", "plain", "é <b>", Markup("<b>"), Name("<b>"), 7, None, ["<"]])
def test_it_escapes_as_jinja_does(value):
    quick, stock = (kind(autoescape=True).from_string(TEMPLATE) for kind in (QuickEnvironment, Environment))
    assert quick.render(value=value) == stock.render(value=value)
