"""The project's `sitegen-triage.toml`: its model, and reading it as people save it."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from sitegen.analysis.identity import Subject
from sitegen.errors import ConfigError
from sitegen.model.issue import TriageState
from sitegen.project.inputs import note_file
from sitegen.project.settings import AnyCase, IsoDate, LikelyDate, Table
from sitegen.project.toml_files import explain_mistakes, parse_toml, read_own_file

TRIAGE_NAME = "sitegen-triage.toml"
VERSION = 1

_FINDING_ID = re.compile(r"f-[0-9a-f]+")  # "f-3fa9c1d27be604"
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
_PLACE_IN_LIST = re.compile(r": (decision|assignment)\.(\d+)\.?")  # ": decision.0.state"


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


def web_address(text: str) -> str:
    """A page links to it, so no other scheme will do. An empty one stands for none."""
    if text.strip() and not _WEB_ADDRESS.fullmatch(text.strip()):
        raise ValueError("write a web address that starts with https:// or http://")
    return text.strip()


def _day(date: str) -> str:
    return date.partition("T")[0]


class DecisionEntry(Subject):
    """A decision on one finding, which holds for the finding's whole issue."""

    finding: Annotated[str, AnyCase, AfterValidator(_finding_id)] = Field(
        description="The finding's id, as the site shows it."
    )
    state: Annotated[TriageState, AnyCase]
    reason: Annotated[str, AfterValidator(_filled)]
    date: LikelyDate | None = Field(default=None, description="When it was decided.")
    until: Annotated[IsoDate, AfterValidator(_day)] | None = Field(
        default=None, description="The last day on which an acceptance holds."
    )

    @model_validator(mode="after")
    def _only_acceptances_expire(self) -> "DecisionEntry":
        if self.until and self.state != "accepted":
            raise ValueError("`until` goes only with the state 'accepted'")
        return self


class Assignment(Subject):
    """Who looks after a finding's issue, and where it is tracked. It changes no state."""

    finding: Annotated[str, AnyCase, AfterValidator(_finding_id)]
    owner: str | None = Field(default=None, description="An empty one takes an earlier owner away.")
    link: Annotated[str, AfterValidator(web_address)] | None = Field(
        default=None,
        description="The web address of its entry in a tracker. An empty one takes an earlier link away.",
    )


class TriageFile(Table):
    """Decisions on review findings. Of several on one issue, the last in the file holds."""

    version: Literal[1] = 1
    decision: tuple[DecisionEntry, ...] = ()
    assignment: tuple[Assignment, ...] = ()


SCHEMAS: dict[str, type[BaseModel]] = {"sitegen-triage": TriageFile}


def read_entries(project_folder: Path) -> tuple[DecisionEntry, ...]:
    return read_triage(project_folder).decision


def read_triage(project_folder: Path) -> TriageFile:
    file = project_folder / TRIAGE_NAME
    note_file(file)
    return parse_triage(read_own_file(file), file) if os.path.lexists(file) else TriageFile()


def parse_triage(text: str, file: Path) -> TriageFile:
    table = parse_toml(text, file)
    version = table.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ConfigError(f"{file}: version {version} is from a later sitegen. Upgrade sitegen to read it.")
    try:
        return TriageFile.model_validate(table)
    except ValidationError as error:
        # People count from one.
        message = _PLACE_IN_LIST.sub(
            lambda place: f": {place[1]} {int(place[2]) + 1}{', ' * place[0].endswith('.')}",
            explain_mistakes(error, TriageFile, file),
        )
        raise ConfigError(message) from None
