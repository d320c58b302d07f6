"""SARIF's messages, as Markdown."""

import re

from sitegen.readers.fields import Fields, as_markdown
from sitegen.readers.prose.inline import CODE_SPAN

# A placeholder, or a doubled brace that stands for one: "{0}", "{{".
_PLACEHOLDER = re.compile(r"\{(\d{1,3})\}|\{\{|\}\}")
# A link to one of the result's related locations: "[user input](1)".
_EMBEDDED_LINK = re.compile(r"\[((?:[^\[\]\\]|\\.){1,200})\]\(\d{1,6}\)")
# What Markdown would take for emphasis: "*args", "__init__". Marks inside a word stay, or a secret that
# holds one would slip past redaction.
_EMPHASIS = re.compile(r"(?<![\w\\])[*_]{1,3}(?=\w)")
_MOST_PLACEHOLDERS = 50


def message_text(message: Fields, template: Fields | None = None) -> str:
    """The message, or the template that it names, with its arguments filled in."""
    source = template if template and not message.text("text", "markdown") else message
    if markdown := source.text("markdown"):
        return _filled(markdown, message, source is template)
    return _literal(plain_message(message, template))


def plain_message(message: Fields, template: Fields | None = None) -> str:
    """The same as plain text."""
    source = template if template and not message.text("text") else message
    return _filled(source.text("text") or "", message, source is template)


def _filled(text: str, message: Fields, is_template: bool) -> str:
    arguments = message.value("arguments")
    if isinstance(arguments, list) or is_template:
        values = dict(enumerate(map(as_markdown, arguments if isinstance(arguments, list) else [])))
        text = _PLACEHOLDER.sub(
            lambda found: values.get(int(found[1]), found[0]) if found[1] else found[0][0],
            text,
            _MOST_PLACEHOLDERS,
        )
    return _EMBEDDED_LINK.sub(r"\1", text)


def _literal(text: str) -> str:
    """Plain text as Markdown. Backticks keep their meaning, which is how tools use them."""
    parts = CODE_SPAN.split(text)
    parts[::2] = [_EMPHASIS.sub(lambda marks: "\\" + "\\".join(marks[0]), part) for part in parts[::2]]
    return "".join(parts).replace("\n", "  \n")
