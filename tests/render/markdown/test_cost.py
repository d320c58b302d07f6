import pytest

from sitegen.model.markdown_cost import too_costly
from sitegen.render.markdown import blocks, heading_anchors, render_document, render_text, spans

HOSTILE = {
    "open links": "[a](" * 8000,
    "quotes": ">" * 500 + " a",
    "indents": "".join("  " * depth + "- a\n" for depth in range(100)),
    "emphasis": "*a " * 900 + "a* " * 900,
    "shallower emphasis": "*a " * 120 + "a* " * 120,
    "rows of no table": "|*a*\n" * 3000,
    "tags": "<b>" * 3000 + "</b>" * 3000,
    "comments": "<!--\n" * 2000 + "--> a",
    "folds": "<details>\n" * 200 + "</details>",
}


@pytest.mark.parametrize("text", HOSTILE.values(), ids=HOSTILE)
def test_a_hostile_document_is_shown_as_it_is(text):
    document = render_document(f"# <b>\n\n{text}", prefix="", shift=0)
    assert document.html.startswith('<pre class="sg-plain"><code># &lt;b&gt;')
    assert text in document.html.unescape()
    assert not document.headings
    assert not heading_anchors(f"# <b>\n\n{text}")


@pytest.mark.parametrize("name", ["open links", "emphasis"])
def test_a_hostile_text_is_shown_as_it_is_and_spoils_no_other(name):
    assert render_text(HOSTILE[name]) == f'<pre class="sg-plain"><code>{HOSTILE[name]}</code></pre>'
    assert render_text(f"*{name}*") == f"<p><em>{name}</em></p>"


@pytest.mark.parametrize(
    ("module", "limit"), [(blocks, "_MAX_STEPS"), (blocks, "_MAX_TOKENS"), (spans, "MAX_MARKS")]
)
def test_work_is_bounded_where_the_cheap_guard_sees_nothing(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 10)
    text = "*a*\n\n" * 20
    assert not too_costly(text)
    assert "sg-plain" in render_document(text, prefix="", shift=0).html
