"""What a text says became of some finding, before anyone has worked out which. It is never exported."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from sitegen.model.issue import Says

# "F1", "SEC-001", "R2-M3", "P1-4", "m2", "High-1", "Finding 3".
_ID = re.compile(
    r"(?<![A-Za-z\d_.])(?P<stem>[A-Z]{1,3}\d{1,3}[-.]|[A-Z][A-Z\d]{0,9}?(?:-[A-Z][A-Z\d]{0,9}?){0,3}[-_]?|m-?"
    r"|[A-Z][a-z]{2,9}-|(?:[Ff]inding|[Ii]ssue|Bug|Gap) #?)(?P<number>\d{1,4})[a-z]?(?![A-Za-z\d_]|\.\d|-\d)"
)
# What follows an id to make a range or a list of it: "–CON-20", "..5", "/2/3", ", 4".
_RANGE = re.compile(
    r"(?: ?(?:[–—~…]|\.{2,3}| through | to ) ?|-(?=[A-Z]))(?P<stem>[A-Z][A-Z\d-]{0,12}?)?(?P<last>\d{1,4})\b"
)
_MORE = re.compile(r"[/+](\d{1,3})(?![\w.])")
_ID_PARTS = re.compile(r"\d+|[^\W\d_]+")
_DIGIT = re.compile(r"\d")
_LONGEST_RANGE = 60


class Statement(NamedTuple):
    line: int
    text: str
    says: Says | None
    is_plain: bool  # It, or a heading above it, says so in as many words.
    ids: tuple[str, ...]  # In `spelled` form.
    number: str | None  # Its number in a list or table.
    context: str  # The headings above it, which may name its review.
    is_of_all: bool = False  # "All findings are fixed."


# A commit's message, a fix log, or any other text. Of the last, only what states an outcome counts.
TextKind = Literal["message", "fix log", "other"]
ReadStatements = Callable[[str, TextKind], list[Statement]]


def spelled(stated_id: str) -> str:
    """One spelling for "H-01", "H1" and "h 1". "m2" is a minor finding, and "M2" a major one."""
    parts = _ID_PARTS.findall(stated_id)
    return "-".join(part if part == "m" else part.upper().lstrip("0") or "0" for part in parts)


def ids_in(text: str) -> tuple[str, ...]:
    """The ids that a text names, with those inside its ranges."""
    found: list[str] = []
    for match in _ID.finditer(text) if _DIGIT.search(text) else ():
        stem, first, end = match["stem"], int(match["number"]), match.end()
        found.append(spelled(match[0]))
        if (span := _RANGE.match(text, end)) and (span["stem"] or stem).rstrip("0") in (
            stem,
            stem.rstrip("0"),
        ):
            is_a_range = span["stem"] or " " not in span[0]  # "F1 — 3 callers" is none.
            last = min(int(span["last"]), first + _LONGEST_RANGE) if is_a_range else first
            found += (spelled(f"{stem} {number}") for number in range(first + 1, last + 1))
        while more := _MORE.match(text, end):
            found.append(spelled(f"{stem} {more[1]}"))
            end = more.end()
    return tuple(dict.fromkeys(found))
