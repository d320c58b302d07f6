"""Dates in the model are ISO 8601 text: a bare day, or a time with its zone."""

from datetime import UTC, datetime
from functools import lru_cache

DAY_LENGTH = len("2026-03-31")
_BEFORE_ALL = datetime(1, 1, 2, tzinfo=UTC)


@lru_cache(maxsize=65536)
def moment(date: str | None) -> datetime:
    """The date in UTC, for comparing. A bare day is its midnight, and no date comes before all others."""
    if date is None:
        return _BEFORE_ALL
    parsed = datetime.fromisoformat(date)
    return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
