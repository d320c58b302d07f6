"""The one place where the time of day matters: when a decision is made, and whether one has expired."""

import os
import re
from datetime import UTC, datetime

from sitegen.errors import ConfigError
from sitegen.project.inputs import noted

_SECONDS = re.compile(r"[0-9]{1,10}")  # "1775044800"


def now() -> datetime:
    """SOURCE_DATE_EPOCH where that is set, so that a build can be repeated; else the clock."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "").strip()
    if not epoch:
        return datetime.now(UTC).replace(microsecond=0)
    if not _SECONDS.fullmatch(epoch):
        raise ConfigError(f"SOURCE_DATE_EPOCH is {epoch!r}. Set it to the seconds since 1970.")
    return datetime.fromtimestamp(int(epoch), UTC)


def today() -> str:
    day = now().date().isoformat()
    if inputs := noted():
        inputs.day = inputs.day or day
    return day


def has_passed(day: str | None) -> bool:
    return day is not None and day < today()
