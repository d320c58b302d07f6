"""A reviewer's words as Markdown that a forge shows as written, and that notifies and links nothing."""

import re

from sitegen.encoding import plain_line

# Backslashes don't stop mentions and references, which are found after rendering. This character does.
_BREAK = "\u200b"
_CODE_SPAN = re.compile(r"`([^`]+)`")  # "`retry()`"
_PUNCTUATION = re.compile(r"[\\`*_\[\]|~$]")  # What Markdown takes for markup: the "*" of "*args".
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Where to part what would become a link or picture: "#12", "!12", "GH-12", "www.", "://", ":+1:", a commit.
_LINKING = re.compile(
    r"(?<=[#!%])(?=\w)|(?<=[A-Za-z]-)(?=\d)|(?<=www)(?=\.)|(?<=:)(?=[\w+/-])"
    r"|(?<=\b[0-9a-f]{4})(?=[0-9a-f]{3,36}\b)",
    re.IGNORECASE,
)
# Bots search a comment's source for their name, so these are parted even in code: "@dependabot", "<!--".
_SUMMONING = re.compile(r"(?<=[@<])(?=\S)")


def prose(text: str, limit: int) -> str:
    """One line that does not start the line it stands in. Backticks mark code."""
    parts = _CODE_SPAN.split(_one_line(text, limit))
    pieces = [code(part, limit) if odd % 2 else _escaped(part) for odd, part in enumerate(parts)]
    # Two spans that touch would read as one with a longer fence.
    return "".join(piece or _BREAK * (0 < at < len(pieces) - 1) for at, piece in enumerate(pieces))


def code(text: str, limit: int) -> str:
    shown = _SUMMONING.sub(_BREAK, _one_line(text, limit)).replace("`", "'")
    return f"`{shown or ' '}`"


def _one_line(text: str, limit: int) -> str:
    line = plain_line(text)
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def _escaped(text: str) -> str:
    text = _LINKING.sub(_BREAK, text.replace("@", f"@{_BREAK}"))
    return _PUNCTUATION.sub(r"\\\g<0>", text).translate(_ENTITIES)
