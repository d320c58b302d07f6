"""The project's `sitegen-triage.toml`: its model, and reading it as people save it."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ValidationError, model_validator

from sitegen.config import AnyCase, IsoDate, LikelyDate, Table
from sitegen.errors import ConfigError
from sitegen.mistakes import explain_mistakes
from sitegen.model.issue import TriageState
from sitegen.tomltext import parse_toml, read_own_file

TRIAGE_NAME = "sitegen-triage.toml"
VERSION = 1

_FINDING_ID = re.compile(r"f-[0-9a-f]+")  # "f-3fa9c1d27be604"
_PLACE_IN_LIST = re.compile(r": decision\.(\d+)\.?")  # ": decision.0.state"


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be empty")
    return text.strip()


def _finding_id(text: str) -> str:
    if not _FINDING_ID.fullmatch(text):
        raise ValueError(
            f"{text!r} is no finding's id. Copy it from the site; it looks like f-3fa9c1d27be604"
        )
    return text


def _day(date: str) -> str:
    return date.partition("T")[0]


class Entry(Table):
    """A decision on one finding, which holds for the finding's whole issue."""

    finding: Annotated[str, AnyCase, AfterValidator(_finding_id)]
    """The finding's id, as the site shows it."""
    state: Annotated[TriageState, AnyCase]
    reason: Annotated[str, AfterValidator(_filled)]
    date: LikelyDate | None = None
    """When it was decided."""
    until: Annotated[IsoDate, AfterValidator(_day)] | None = None
    """The last day on which an acceptance holds."""
    title: str | None = None
    """With `path`, it finds the issue once the finding's run has been deleted."""
    path: str | None = None
    last_run: Annotated[str, AnyCase] | None = None
    """The last run that spoke of the issue before the decision. Where it is absent, `date` tells."""

    @model_validator(mode="after")
    def _only_acceptances_expire(self) -> "Entry":
        if self.until and self.state != "accepted":
            raise ValueError("`until` goes only with the state 'accepted'")
        return self


class TriageFile(Table):
    """Decisions on review findings. Of several on one issue, the last in the file holds."""

    version: Literal[1] = 1
    decision: tuple[Entry, ...] = ()


SCHEMAS: dict[str, type[BaseModel]] = {"sitegen-triage": TriageFile}


def read_entries(project_folder: Path) -> tuple[Entry, ...]:
    file = project_folder / TRIAGE_NAME
    return parse_entries(read_own_file(file), file) if os.path.lexists(file) else ()


def parse_entries(text: str, file: Path) -> tuple[Entry, ...]:
    table = parse_toml(text, file)
    version = table.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ConfigError(f"{file}: version {version} is from a later sitegen. Upgrade sitegen to read it.")
    try:
        return TriageFile.model_validate(table).decision
    except ValidationError as error:
        # People count from one.
        message = _PLACE_IN_LIST.sub(
            lambda place: f": decision {int(place[1]) + 1}{', ' * place[0].endswith('.')}",
            explain_mistakes(error, TriageFile, file),
        )
        raise ConfigError(message) from None
