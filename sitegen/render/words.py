"""How values are put into words on a page."""

import re
from collections.abc import Mapping
from functools import lru_cache

from sitegen.model.dates import moment
from sitegen.model.scales import SEVERITIES, SOURCE_NAMES, Severity

LABELS: dict[str | None, str] = {
    **{str(source): name for source, name in SOURCE_NAMES.items()},
    None: "No verdict",
    "approve": "Approved",
    "request_changes": "Changes requested",
    "back": "Came back",
    "agent_eligible": "For an agent",
    "human_only": "For a person",
}
CODE_STATES = {
    "present": "The code is still there",
    "changed": "The code has changed since",
    "missing": "The file is gone",
}
_BLOCK = re.compile(r"```|^\|", re.MULTILINE)
# A code span, which stays; a link, of which the text stays; or the marks of bold.
_MARK = re.compile(r"(`[^`]*+`)|\[([^\[\]]*+)\]\([^()\s]*+\)|\*\*")


def label(value: str | None) -> str:
    return LABELS.get(value) or str(value).replace("_", " ").capitalize()


def number(count: int) -> str:
    return f"{count:,}"


def percent(count: int, sample: int) -> str:
    """Only all is 100%, and only none is 0%."""
    rounded = round(100 * count / sample)
    return f"{min(max(rounded, 1), 99) if 0 < count < sample else rounded}%"


@lru_cache(maxsize=4096)
def day(date: str | None) -> str:
    return moment(date).date().isoformat() if date else "No date"


@lru_cache(maxsize=4096)
def when(date: str | None) -> str:
    """The day, and the time in UTC where one is known."""
    return f"{day(date)} {moment(date):%H:%M}" if date and "T" in date else day(date)


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"


def clip(text: str, length: int = 240) -> str:
    """The text for a list, where one endless title must not swell the page."""
    return text if len(text) <= length else f"{text[: length - 1]}…"


def excerpt(markdown: str, length: int) -> str:
    """The start of a text, which ends inside no code span or bold."""
    if len(markdown) <= length:
        return markdown
    start = clip(markdown, length)
    if start.count("```") % 2:
        return start
    last = start.rpartition("```")[2].rpartition("\n\n")[2]
    return start + "`" * (last.count("`") % 2) + "**" * ("".join(last.split("`")[::2]).count("**") % 2)


def gist(markdown: str, length: int) -> str:
    """The words before any fence or table, on one line in which only backticks mark anything."""
    prose = _BLOCK.split(markdown[: 4 * length], maxsplit=1)[0]
    return excerpt(" ".join(_MARK.sub(lambda mark: mark[1] or mark[2] or "", prose).split()), length)


def by_severity(counts: Mapping[Severity, int]) -> list[tuple[Severity, int]]:
    return [(severity, counts[severity]) for severity in SEVERITIES if counts.get(severity)]


def severity_phrase(counts: Mapping[Severity, int]) -> str:
    return ", ".join(f"{count:,} {severity}" for severity, count in by_severity(counts))
