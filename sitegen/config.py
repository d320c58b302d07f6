"""Settings, from `sitegen.toml` or `[tool.sitegen]`. None is required."""

import datetime
import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from sitegen.encoding import decode
from sitegen.errors import ConfigError
from sitegen.mistakes import explain_mistakes
from sitegen.model.scales import FindingStatus, Severity, Source, Verdict
from sitegen.tomltext import parse_toml, read_own_file

CONFIG_NAME = "sitegen.toml"

Color = Literal[
    "red", "pink", "purple", "deep-purple", "indigo", "blue", "light-blue", "cyan", "teal", "green",
    "light-green", "lime", "yellow", "amber", "orange", "deep-orange", "brown", "grey", "blue-grey", "black",
]  # fmt: skip
Label = Literal[
    "id", "title", "severity", "location", "description", "fix", "status", "category",
    "date", "reviewer", "verdict",
]  # fmt: skip
Section = Literal["findings", "resolved", "praise", "ignored"]


def _compiles(pattern: str) -> str:
    try:
        matches_nothing = re.compile(pattern).fullmatch("")
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    if matches_nothing:
        raise ValueError("the pattern matches empty text")
    return pattern


def _iso_date(value: object) -> str:
    """TOML has dates of its own, and people also quote them."""
    text = value.isoformat() if isinstance(value, datetime.date) else str(value).strip()
    try:
        parsed = datetime.datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"write {text!r} as a date like 2026-03-31") from None
    if len(text) <= len("2026-03-31"):
        return parsed.date().isoformat()
    return (parsed if parsed.tzinfo else parsed.replace(tzinfo=datetime.UTC)).isoformat()


def _likely(date: str) -> str:
    if not 1970 <= datetime.datetime.fromisoformat(date).year < 9999:
        raise ValueError(f"{date} is not a likely date")
    return date


def _unescaped(path: str) -> str:
    """TOML takes the `\\t` of "docs\\templates" for a tab, and the path would then match nothing."""
    if any(character < " " for character in path):
        raise ValueError(f"{path!r} holds an escape. Write / between folders")
    return path


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("write a number, or leave it out for no limit")
    return value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


IsoDate = Annotated[str, BeforeValidator(_iso_date)]
LikelyDate = Annotated[IsoDate, AfterValidator(_likely)]
PathText = Annotated[str, AfterValidator(_unescaped)]
Word = Annotated[str, AfterValidator(lambda word: word.strip().casefold())]
AnyCase = BeforeValidator(_lower)


class Table(BaseModel):
    """A table of a TOML file of ours. A key that we don't know is a mistake, not something to pass over."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)


class SiteSettings(Table):
    title: str | None = None
    """The name in the header. The default is the project folder's."""
    logo: PathText | None = None
    """An image file in the project."""
    color: Annotated[Color, AnyCase] = "indigo"
    """A primary colour of Material's palette."""
    intro: str = ""
    """Markdown for the home page."""
    extra_css: tuple[PathText, ...] = ()
    """Stylesheets in the project, loaded after ours."""
    repository: str | None = None
    """The repository's web address, for source links. The default is the git remote's; "" turns them off."""
    forge: Annotated[Literal["github", "gitlab", "bitbucket"], AnyCase] | None = None
    """How source links are spelled, where the host's name does not tell."""


class GateSettings(Table):
    block_on_critical: bool | None = None
    block_on_high: bool | None = None
    max_medium_issues: Annotated[int, Field(ge=0), BeforeValidator(_no_boolean)] | None = None
    block_on_verdict: bool = True
    """Also block on a stated `request_changes` or `blocked`."""


class Vocabulary(Table):
    """More words for the Markdown reader, each mapped to what it means."""

    severity: dict[Word, Annotated[Severity, AnyCase]] = {}
    verdict: dict[Word, Annotated[Verdict, AnyCase]] = {}
    status: dict[Word, Annotated[FindingStatus, AnyCase]] = {}
    labels: dict[Word, Annotated[Label, AnyCase]] = {}
    """Field labels and column headings."""
    sections: dict[Word, Annotated[Section, AnyCase]] = {}
    """Headings, by what stands under them."""


class FileRule(Table):
    """What the Markdown files that match a pattern are. A later rule overrides an earlier one."""

    path: PathText
    """A glob, relative to the root or to the project."""
    is_review: bool | None = None
    date: LikelyDate | None = None
    reviewer: str | None = None
    review: str | None = None


class RedactSettings(Table):
    patterns: tuple[Annotated[str, AfterValidator(_compiles)], ...] = ()
    """Regular expressions for more text to redact."""


class Settings(Table):
    version: Literal[1] = 1
    roots: tuple[PathText, ...] = ()
    """Where to search, relative to the project, when the command names no root."""
    output: PathText = "site"
    exclude: tuple[PathText, ...] = ()
    """Globs of files and folders to leave out, relative to the root or to the project."""
    site: SiteSettings = SiteSettings()
    severity: dict[Annotated[Source, AnyCase], dict[Word, Annotated[Severity, AnyCase]]] = {}
    """Per source, a severity word and what it should count as."""
    gate: GateSettings = GateSettings()
    vocabulary: Vocabulary = Vocabulary()
    files: tuple[FileRule, ...] = ()
    redact: RedactSettings = RedactSettings()


def read_settings(folder: Path) -> Settings:
    """The settings of the project in this folder."""
    file, prefix = folder / CONFIG_NAME, ""
    # A link to nowhere counts, or its redaction patterns would lapse unnoticed.
    if os.path.lexists(file):
        table = parse_toml(read_own_file(file), file)
    else:
        file, prefix = folder / "pyproject.toml", "tool.sitegen."
        if not _mentions_sitegen(file):
            return Settings()
        tools = parse_toml(read_own_file(file), file).get("tool")
        table = tools.get("sitegen", {}) if isinstance(tools, dict) else {}
    try:
        return Settings.model_validate(table)
    except ValidationError as error:
        raise ConfigError(explain_mistakes(error, Settings, file, prefix)) from None


def _mentions_sitegen(file: Path) -> bool:
    """Someone else's broken pyproject.toml is not ours to refuse."""
    try:
        return file.is_file() and "sitegen" in decode(file.read_bytes())[0]
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None
