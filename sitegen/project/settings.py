"""Settings, from `sitegen.toml` or `[tool.sitegen]`. None is required."""

import datetime
import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from sitegen.errors import ConfigError
from sitegen.model.dates import DAY_LENGTH
from sitegen.model.scales import FindingStatus, Severity, Source, Verdict
from sitegen.project.toml_files import explain_mistakes, parse_toml, read_own_file
from sitegen.text.encoding import decode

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
    if len(text) <= DAY_LENGTH:
        return parsed.date().isoformat()
    return (parsed if parsed.tzinfo else parsed.replace(tzinfo=datetime.UTC)).isoformat()


def _likely(date: str) -> str:
    if not 1970 <= datetime.datetime.fromisoformat(date).year < 9999:
        raise ValueError(f"{date} is not a likely date")
    return date


def _site_address(url: str) -> str:
    """It ends in a slash, so that a page's path can follow."""
    if not re.fullmatch(r"https?://[^\s/?#@\x00-\x1f]+(?:/[^\s?#\x00-\x1f]*)?", url := url.strip(), re.I):
        raise ValueError("write the site's address like https://acme.github.io/shop/")
    return url.removesuffix("index.html").rstrip("/") + "/"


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

    # Keys have a `description`, as to find docstrings pydantic would parse the source at every start.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class SiteSettings(Table):
    title: str | None = Field(
        default=None, description="The name in the header. The default is the project folder's."
    )
    logo: PathText | None = Field(default=None, description="An image file in the project.")
    color: Annotated[Color, AnyCase] = Field(
        default="indigo", description="A primary colour of Material's palette."
    )
    intro: str = Field(default="", description="Markdown for the home page.")
    extra_css: tuple[PathText, ...] = Field(
        default=(), description="Stylesheets in the project, loaded after ours."
    )
    url: Annotated[str, AfterValidator(_site_address)] | None = Field(
        default=None, description="Where the site is published. The feed and the CSV then have whole links."
    )
    repository: str | None = Field(
        default=None,
        description="The repository's web address, for source links. "
        'The default is the git remote\'s; "" turns them off.',
    )
    forge: Annotated[Literal["github", "gitlab", "bitbucket"], AnyCase] | None = Field(
        default=None, description="How source links are spelled, where the host's name does not tell."
    )


class GateSettings(Table):
    block_on_critical: bool | None = None
    block_on_high: bool | None = None
    max_medium_issues: Annotated[int, Field(ge=0), BeforeValidator(_no_boolean)] | None = None
    block_on_verdict: bool = Field(
        default=True, description="Also block on a stated `request_changes` or `blocked`."
    )
    block_on_unrated: bool = Field(
        default=False, description="Also block on open findings that have no severity."
    )


class Vocabulary(Table):
    """More words for the Markdown reader, each mapped to what it means."""

    severity: dict[Word, Annotated[Severity, AnyCase]] = {}
    verdict: dict[Word, Annotated[Verdict, AnyCase]] = {}
    status: dict[Word, Annotated[FindingStatus, AnyCase]] = {}
    labels: dict[Word, Annotated[Label, AnyCase]] = Field(
        default={}, description="Field labels and column headings."
    )
    sections: dict[Word, Annotated[Section, AnyCase]] = Field(
        default={}, description="Headings, by what stands under them."
    )


class FileRule(Table):
    """What the Markdown files that match a pattern are. A later rule overrides an earlier one."""

    path: PathText = Field(description="A glob, relative to the root or to the project.")
    is_review: bool | None = None
    date: LikelyDate | None = None
    reviewer: str | None = None
    review: str | None = None
    subject: Annotated[Literal["code", "proposal"], AnyCase] | None = None


class RedactSettings(Table):
    patterns: tuple[Annotated[str, AfterValidator(_compiles)], ...] = Field(
        default=(), description="Regular expressions for more text to redact."
    )


class Settings(Table):
    version: Literal[1] = 1
    roots: tuple[PathText, ...] = Field(
        default=(), description="Where to search, relative to the project, when the command names no root."
    )
    output: PathText = "site"
    exclude: tuple[PathText, ...] = Field(
        default=(),
        description="Globs of files and folders to leave out, relative to the root or to the project.",
    )
    site: SiteSettings = SiteSettings()
    severity: dict[Annotated[Source, AnyCase], dict[Word, Annotated[Severity, AnyCase]]] = Field(
        default={}, description="Per source, a severity word and what it should count as."
    )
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
