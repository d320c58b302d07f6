"""Counts and lists in words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from sitegen.model.issue import Outlook
from sitegen.model.scales import SEVERITIES, Severity

_NAMES_SHOWN = 5


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def listed(names: Sequence[str]) -> str:
    """Such as "a, b and c", or "a, b, c, d, e and 7 more"."""
    rest = len(names) - _NAMES_SHOWN
    *first, last = [*names[:_NAMES_SHOWN], f"{rest:,} more"] if rest > 1 else names
    return f"{', '.join(first)} and {last}" if first else last


def by_severity(severities: Iterable[Severity]) -> str:
    """Such as "2 critical, 1 low and 3 unrated", for one severity or more."""
    counts = Counter(severities)
    return listed([f"{counts[name]:,} {adjective(name)}" for name in SEVERITIES if counts[name]])


def adjective(severity: Severity) -> str:
    return "unrated" if severity == "unknown" else severity


def shortened(text: str, length: int = 300) -> str:
    """The start of the text, on one line."""
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else f"{line[: length - 1].rstrip()}…"


def by_outlook(outlooks: Iterable[Outlook | None]) -> str:
    """Such as "2 confirmed, 40 unchecked, 9 likely fixed"."""
    counts = Counter(outlooks)
    return ", ".join(
        f"{counts[name]:,} {name.replace('_', ' ')}" for name in get_args(Outlook) if counts[name]
    )
