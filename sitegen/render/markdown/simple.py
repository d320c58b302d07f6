"""A short cut for most of what reviewers write: words, code, plain bold and flat lists.

Each function gives what the converter would, byte for byte, or None. A property test holds them to that.
"""

import re
from itertools import zip_longest

from sitegen.render.markdown.characters import escape
from sitegen.render.markdown.code import MAX_COLOURED, highlight
from sitegen.render.markdown.lines import mark_breaks

# A code span: `x`, ``a ` b``.
CODE_SPAN = re.compile(r"(`(?<!``)`*+)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_CODE = "\0"  # Stands for a code span.
# Bold whose marks can be read in one way only: "**Fix:** ", "(**not**)".
_BOLD = re.compile(r"\*\*(?<![^\s(]\*\*)(?=\S)([^*]++)(?<=\S)\*\*(?![^\s.,:;!?)：，。])")
# An underscore that could open emphasis and one that could close it: "_a", "b_".
_OPENING_UNDERSCORE = re.compile(r"_(?<![^\W_]_)")
_CLOSING_UNDERSCORE = re.compile(r"_(?![^\W_])")
_ENTITY = re.compile(r"&#?\w++;")
_OTHER_MARKUP = ("\\", "](", "~~", "://", "www.", "   \n", "<br", "<BR")
# The start of a line that may open a block, or of a blank one that isn't empty: "- ", "1. ", "#", "```".
_BLOCK_START = re.compile(r"\n(?: ++\n| *+(?:[^\S\n]|[-+=_#>|:~<\[]|```|\*(?!\*[^\s*])|\d++[.)](?!\S)))")
_BLANK_LINES = re.compile(r"\n\n+")
# Code between two plain fences, with no other in it: "```python\nx = 1\n```".
_FENCE = re.compile(r"```(?<![^\n]```)([\w+#.-]*+)\n((?:[^`]++|`(?!``))++)(?<=\n)```(?![^\n])")


def simple_spans(text: str) -> str | None:
    """The HTML inside a paragraph, heading or cell, in a text that defines no links."""
    if "``" in text or "\\`" in text:
        return None
    parts = text.split("`")
    prose = _CODE.join(parts[::2])
    if len(parts) % 2 == 0 or _has_other_markup(prose):
        return None
    html = escape(prose) if "**" not in prose else _bold(prose)
    if html is None or html.count("*") > 1:
        return None
    html = html.replace("  \n", "<br>")
    if len(parts) > 1:
        parts[::2] = html.split(_CODE)
        parts[1::2] = [f"<code>{escape(code_text(code))}</code>" for code in parts[1::2]]
        return "".join(parts)
    return html


def simple_blocks(text: str) -> str | None:
    """The HTML of a text that has only paragraphs, fenced code at the margin, and lists of one-line items."""
    parts = _FENCE.split(text) if "```" in text and len(text) <= MAX_COLOURED else [text]
    html = []
    for prose, language, code in zip_longest(parts[::3], parts[1::3], parts[2::3]):
        if (blocks := _paragraphs_and_lists(prose.strip("\n"))) is None:
            return None
        html += [blocks, highlight(code, language=language) if code else ""]
    return "".join(html)


def _paragraphs_and_lists(prose: str) -> str | None:
    html: list[str] = []
    for block in _BLANK_LINES.split(prose) if prose else ():
        paragraph, *items = f"\n{block}".split("\n- ")
        # After a list, a blank line makes the next items part of it.
        if not paragraph and html[-1:] == ["</ul>"]:
            return None
        lead = _leaf("p", paragraph[1:]) if paragraph else ""
        entries = [None if "\n" in item else _leaf("li", item) for item in items]
        if lead is None or None in entries:
            return None
        html += [lead, "<ul>", *filter(None, entries), "</ul>"] if items else [lead]
    return "".join(html)


def _leaf(tag: str, text: str) -> str | None:
    if text != text.strip() or _BLOCK_START.search(f"\n{text}\n"):
        return None
    spans = simple_spans(mark_breaks(text, in_file=False))
    return f"<{tag}>{spans}</{tag}>" if spans else None


def code_text(code: str) -> str:
    """What a code span shows: one line, less a space of padding at both ends."""
    code = code.replace("\n", " ")
    return code[1:-1] if code[0] == code[-1] == " " and code.strip(" ") else code


def _has_other_markup(prose: str) -> bool:
    for mark in _OTHER_MARKUP:
        if mark in prose:
            return True
    return bool(
        ("_" in prose and _OPENING_UNDERSCORE.search(prose) and _CLOSING_UNDERSCORE.search(prose))
        or ("&" in prose and _ENTITY.search(prose))
        or ("@" in prose and "<" in prose)
    )


def _bold(prose: str) -> str | None:
    parts = _BOLD.split(prose)
    if prose.count("*") != 2 * (len(parts) - 1):
        return None
    parts[::2] = map(escape, parts[::2])
    parts[1::2] = [f"<strong>{escape(bold)}</strong>" for bold in parts[1::2]]
    return "".join(parts)
