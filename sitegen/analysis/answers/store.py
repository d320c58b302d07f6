"""The agent's checked answers, as they lie in `sitegen-answers/`.

Each is a file that is named by its content and never rewritten, so that branches merge without conflict.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, RootModel, ValidationError

from sitegen.analysis.identity import Subject
from sitegen.model import Diagnostic
from sitegen.model.dates import moment
from sitegen.model.diagnostic import warning
from sitegen.model.ids import digest
from sitegen.model.scales import FindingStatus, Severity
from sitegen.project import ANSWERS_NAME, readable_name
from sitegen.project.inputs import note_file
from sitegen.project.settings import AnyCase, LikelyDate
from sitegen.text.encoding import decode

VERSION = 1
_LARGEST_FILE = 2 * 1024 * 1024

Line = Annotated[int, Field(ge=1), BeforeValidator(lambda value: None if isinstance(value, bool) else value)]
OptionalText = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)


class FindingLines(_Part):
    line: Line
    """Where its fullest statement starts."""
    end_line: Line | None = None
    severity: Annotated[Severity, AnyCase] = "unknown"
    status: Annotated[FindingStatus, AnyCase] = "open"


class ReadAnswer(_Part):
    """What a Markdown file is, and where its findings stand."""

    task: str
    is_review: bool
    subject: Annotated[Literal["code", "proposal"], AnyCase] | None = None
    findings: tuple[FindingLines, ...] = ()


class RecheckAnswer(_Part):
    """Whether a finding holds for today's code."""

    task: str
    verdict: Annotated[Literal["open", "fixed", "not_a_problem", "unknown"], AnyCase]
    path: OptionalText = ""
    """The file that holds the quote, from the project's folder."""
    quote: OptionalText = ""
    """Consecutive lines of that file."""
    commit: OptionalText = ""
    """The commit that fixed it or removed its code."""
    reason: OptionalText = ""


class _Stored(_Part):
    version: Literal[1] = 1
    date: LikelyDate
    number: int = 1
    """It counts the answers to one question, and orders those of one date."""

    @property
    def order(self) -> tuple[Any, ...]:
        return moment(self.date), self.number


class StoredRead(ReadAnswer, _Stored):
    kind: Literal["read"] = "read"
    file: str
    """Where the file lay. The answer goes by `content`, so the file may move."""
    content: str
    """A hash of the file."""


class StoredRecheck(RecheckAnswer, _Stored):
    kind: Literal["recheck"] = "recheck"
    finding: str
    subject: Subject
    """It tells the problem from others once the finding's id is gone or reused."""
    checked_at: Annotated[str, Field(pattern="^[0-9a-f]{7,64}$")] | None = None
    """The commit that was checked out."""
    content: str | None = None
    """With the verdict `unknown`, a hash of the finding's file."""


Stored = StoredRead | StoredRecheck


class AnswerFile(RootModel[Annotated[Stored, Field(discriminator="kind")]]):
    """One checked answer of a coding agent, as `sitegen verify` stores it."""


SCHEMAS: dict[str, type[BaseModel]] = {"sitegen-answer": AnswerFile}


@dataclass
class Store:
    """The answers, oldest first, and what is wrong with the files that gave none."""

    reads: list[StoredRead] = field(default_factory=list)
    rechecks: list[StoredRecheck] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    def add(self, answer: Stored) -> None:
        if isinstance(answer, StoredRead):
            self.reads.append(answer)
        else:
            self.rechecks.append(answer)

    def readings(self) -> dict[str, dict[str, Any]]:
        """For the Markdown reader: the latest answer about each file, by the hash of its content."""
        keys = {"is_review", "subject", "findings"}
        return {answer.content: answer.model_dump(mode="json", include=keys) for answer in self.reads}


def _answer_files(project_folder: Path) -> list[Path]:
    note_file(folder := project_folder / ANSWERS_NAME)
    return [] if folder.is_symlink() else sorted(folder.glob("[!.]*.json"))


def read_store(project_folder: Path) -> Store:
    store, answers = Store(), []
    for file in _answer_files(project_folder):
        note_file(file)
        try:
            answers.append(_read(file))
        except ValueError as error:
            message, path = (
                f"This answer has no effect: {error}.",
                f"{ANSWERS_NAME}/{readable_name(file.name)}",
            )
            store.diagnostics.append(warning("invalid-answer", message, path))
    for answer in sorted(answers, key=lambda answer: answer.order):
        store.add(answer)
    return store


def as_file(answer: Stored) -> tuple[str, bytes]:
    """The name and the bytes to store it under."""
    text = json.dumps(answer.model_dump(mode="json", exclude_none=True), indent=2, ensure_ascii=False) + "\n"
    return f"{answer.task}-{digest(text, length=8)}.json", text.encode("utf-8", "replace")


def mistakes_in(error: ValidationError) -> Iterator[str]:
    """Such as "findings.0.line: Input should be a valid integer". It repeats none of the input."""
    for mistake in error.errors()[:3]:
        cause = (
            "it is neither read nor recheck" if mistake["type"].startswith("union_tag") else mistake["msg"]
        )
        yield f"{'.'.join(map(str, mistake['loc'])) or 'kind'}: {cause}"


def _read(file: Path) -> Stored:
    try:
        if file.is_symlink() or not file.is_file() or file.stat().st_size > _LARGEST_FILE:
            raise ValueError("it is a link, a folder or too large")
        value = json.loads(decode(file.read_bytes())[0])
    except OSError as error:
        raise ValueError(error.strerror) from None
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    if not isinstance(value, dict):
        raise ValueError("it is no JSON object")
    if isinstance(version := value.get("version"), int) and version > VERSION:
        raise ValueError(f"version {version} is from a later sitegen. Upgrade sitegen to read it")
    try:
        return AnswerFile.model_validate(value).root
    except ValidationError as error:
        raise ValueError("; ".join(mistakes_in(error))) from None
