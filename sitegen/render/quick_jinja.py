"""Jinja without some chores that it does for each value, call and import, and that our pages don't need."""

import re
from collections.abc import MutableMapping
from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from markupsafe import Markup, escape

_find_special = re.compile("[&<>'\"]").search


class _DirectCalls(Context):
    """Calls without asking each callable whether it wants the context. None of ours does."""

    def call(
        self, function: Any, /, *args: Any, _loop_vars: Any = None, _block_vars: Any = None, **named: Any
    ) -> Any:
        return function(*args, **named)


class _OwnEscape(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape = environment.escape_output")


class QuickEnvironment(Environment):
    context_class = _DirectCalls
    code_generator_class = _OwnEscape

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain copy, as they are all set before a template is loaded."""
        return {**self.globals, **(d or {})}

    @staticmethod
    def escape_output(value: object) -> str:
        """What `escape` gives, but not copied into a new `Markup`, since output is only joined."""
        if type(value) is Markup or (type(value) is str and not _find_special(value)):
            return value
        return escape(value)
