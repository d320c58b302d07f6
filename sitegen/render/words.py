"""How values are put into words on a page."""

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


def by_severity(counts: Mapping[Severity, int]) -> list[tuple[Severity, int]]:
    return [(severity, counts[severity]) for severity in SEVERITIES if counts.get(severity)]


def severity_phrase(counts: Mapping[Severity, int]) -> str:
    return ", ".join(f"{count:,} {severity}" for severity, count in by_severity(counts))
