"""Which Markdown is not worth rendering. Each limit is far above what real reviewers write."""

import re

MAX_CHARACTERS = 2 * 1024 * 1024
MAX_LINES = 50_000
MAX_MARKS = 100_000
MAX_PARAGRAPH_MARKS = 2_000  # Python-Markdown's time grows with the square of these.
MAX_NESTING = 30
MAX_DEPTH = 3 * MAX_NESTING  # Of folds, and of emphasis, inside each other.

# Where inline markup may begin: "*", "[", "://", a line's end, an underscore outside a word.
_MARK = re.compile(r"[*`\[<&\\~\n]|://|www\.|_(?<![^\W_]_)", re.IGNORECASE)
# A line that opens too many quotes or lists at once: "> > - 1. > ...".
_TOO_DEEP = re.compile(rf"\n(?:[ \t]*+(?:>|[-+*][ \t]|\d{{1,9}}[.)][ \t])){{{MAX_NESTING + 1}}}")
# The end of a paragraph: a blank line, or the start of a row, item, quote or heading.
_PARAGRAPH_END = re.compile(r"\n[ \t]*+(?=[\n|>#]|[-+*] |\d{1,9}[.)] )")
# Fenced code, up to its closing fence or the end.
_FENCED = re.compile(r"^[ \t]*+(`{3,}+(?=[^`\n]*+\n)|~{3,}+)(?:.*+\n(?![ \t]*+\1))*+.*+\n?.*+", re.MULTILINE)


class TooCostly(Exception):
    """The text passed `too_costly`, and proved too deep or too dense all the same."""


def count_marks(text: str) -> int:
    return len(_MARK.findall(text))


def too_costly(text: str) -> bool:
    """Whether the text will be shown as it is, without rendering."""
    if len(text) <= MAX_PARAGRAPH_MARKS and not _TOO_DEEP.search(f"\n{text}"):
        return False
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        return True
    prose = _FENCED.sub("\n", text) if "```" in text or "~~~" in text else text
    if _TOO_DEEP.search(f"\n{prose}"):
        return True
    if len(prose) <= MAX_PARAGRAPH_MARKS:
        return False
    if len(prose) > MAX_MARKS and count_marks(prose) > MAX_MARKS:
        return True
    long_paragraphs = (part for part in _PARAGRAPH_END.split(prose) if len(part) > MAX_PARAGRAPH_MARKS)
    return any(count_marks(part) > MAX_PARAGRAPH_MARKS for part in long_paragraphs)
