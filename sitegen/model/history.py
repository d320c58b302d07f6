"""Everything that we know about a project's reviews. `sitegen export json` prints this."""

from typing import Literal

from sitegen.model.base import Frozen
from sitegen.model.diagnostic import Diagnostic, FileRecord
from sitegen.model.finding import Finding
from sitegen.model.issue import Issue
from sitegen.model.plan import Gate, Plan
from sitegen.model.run import Run


class Document(Frozen):
    """A Markdown file that is no review: an index, a template, a plan."""

    root: str
    path: str
    title: str
    url: str
    text: str = ""
    is_fix_log: bool = False  # It seems to report fixes, or to answer a review.
    sureness: int | None = None  # That it is no review, from 0 to 100.
    archived: bool = False  # Read from the archive, as its file is gone or holds another text.
    date: str | None = None  # Of an archived one: its last commit, where that is known.


class EarlierFinding(Frozen):
    """The last report of an issue that none of a release's own runs reports."""

    finding: Finding
    root: str
    commit: str | None = None


class Release(Frozen):
    """What the runs after a tag or date found, closed and left open, as issue ids."""

    since: str  # As the user wrote it.
    date: str
    found: tuple[str, ...] = ()
    closed: tuple[str, ...] = ()
    left_open: tuple[str, ...] = ()
    runs_left_out: int = 0
    worse: tuple[str, ...] = ()  # Open then and now, but rated graver.
    earlier: tuple[EarlierFinding, ...] = ()


class Ship(Frozen):
    """Whether the whole project can ship. The reasons hold counts and commands, and no word of a finding."""

    answer: Literal["yes", "no", "unknown"]
    reasons: tuple[str, ...] = ()


class History(Frozen):
    """The runs, oldest first with undated ones before them, and all that follows from them."""

    format: Literal["sitegen-history"] = "sitegen-history"
    version: Literal[1] = 1
    runs: tuple[Run, ...] = ()
    documents: tuple[Document, ...] = ()
    issues: tuple[Issue, ...] = ()
    plan: Plan = Plan()
    diagnostics: tuple[Diagnostic, ...] = ()  # Those of no run.
    files: tuple[FileRecord, ...] = ()
    gate: Gate | None = None  # Over every open issue. Each run has its own.
    newest_gate: Gate | None = None  # Over every run that may be the newest.
    ship: Ship | None = None
    notices: tuple[str, ...] = ()  # Why there is less evidence than there could be. They name no path.
    redactions: int = 0
    public: bool = False
    release: Release | None = None


def all_diagnostics(history: History) -> list[Diagnostic]:
    return [*history.diagnostics, *(diagnostic for run in history.runs for diagnostic in run.diagnostics)]


def findings_with_runs(history: History) -> dict[str, tuple[Finding, Run]]:
    """Each finding and its run, by the finding's id."""
    return {finding.id: (finding, run) for run in history.runs for finding in run.findings}


def issues_by_finding(history: History) -> dict[str, Issue]:
    return {finding: issue for issue in history.issues for finding in issue.findings}


def proposed_issues(history: History) -> set[str]:
    """The issues that only reviews of a proposal report."""
    about: dict[str, set[str]] = {"code": set(), "proposal": set()}
    for run in history.runs:
        about[run.subject].update(finding.issue or finding.id for finding in run.findings)
    return about["proposal"] - about["code"]
