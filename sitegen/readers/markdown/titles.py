"""Keeps places out of titles, as a finding has locations for them."""

import re

from sitegen.readers.prose.locations import leading_location

_MOST_LEADING_PLACES = 20
# What parts a place from the prose: " — ", ": ", " (`main`) — ", or the start of a new sentence.
_AFTER_PLACE = re.compile(
    r"(?: ?\([^()]{0,80}\))?(?: ?[—–：] ?| --? |[:.] | (?=[A-Z][a-z]* |`[^`/]{1,60}` [a-z]))(?=\S)"
)
# "[a.py:3] title".
_BRACKETED = re.compile(r"\[([^\[\]]{1,200})\] (?=\S)")
# What joins places: "a.py, b.py and c.py".
_BETWEEN_PLACES = re.compile(r",? and |[,;、] ?(?![ \d])| [/+&·] ")


def without_places(text: str) -> str:
    """`a.py:3 — prose` and `title — a.py:3` without the place."""
    text = after_places(text)
    title, _, rest = text.partition(" — ")
    return title if len(title) > 15 and ":" in rest[: leading_location(rest)] else text


def after_places(text: str) -> str:
    """The prose after the places that open it. In "`a.py` leaks" the place is the subject, and stays."""
    text, start = text.lstrip(" :：—–-"), 0
    if (bracket := _BRACKETED.match(text)) and leading_location(bracket[1]):
        text = text[bracket.end() :]
    for _ in range(_MOST_LEADING_PLACES):
        if not (length := leading_location(text[start : start + 500])):
            break
        start += length
        if joined := _BETWEEN_PLACES.match(text, start):
            start = joined.end()
        elif parted := _AFTER_PLACE.match(text, start):
            text, start = text[parted.end() :], 0
        else:
            break
    return text


def is_a_place(title: str) -> bool:
    """Whether it only says where: "`a.py:3`, `b.py:9`"."""
    return all(
        leading_location(part) == len(part) for part in _BETWEEN_PLACES.split(title) if part[:1] != ":"
    )
