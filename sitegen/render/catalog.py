"""The history by id, and the short forms in which lists show its runs and issues."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sitegen.analysis.agents import AgentRecord, agent_records
from sitegen.analysis.gate import is_only_miscounted
from sitegen.analysis.hotspots import Hotspot, hot_files
from sitegen.analysis.trends import Trends
from sitegen.model import Diagnostic, Finding, History, Issue, Run
from sitegen.model.issue import Outlook
from sitegen.model.scales import (
    BROKEN_AGENT_STATES,
    OPEN_STATES,
    SEVERITY_RANK,
    IssueState,
    Severity,
    Source,
    Verdict,
)
from sitegen.render.words import clip

MISCOUNTED = "Totals differ"


@dataclass(frozen=True, slots=True)
class RunRow:
    url: str
    title: str
    review: str
    date: str | None
    source: Source
    verdict: Verdict | None
    counts: dict[Severity, int]
    is_whole: bool
    doubt: str  # In a word or two, why it is not whole.
    passed: bool | None
    number: int | None  # Its place in its review, where that has several runs.
    opened: int
    closed: int
    problems: int


@dataclass(frozen=True, slots=True)
class IssueRow:
    url: str
    title: str
    severity: Severity
    state: IssueState
    regressed: bool
    path: str | None
    line: int | None
    last_seen: str | None
    findings: int
    note: str = ""
    owner: str | None = None
    link: str | None = None
    outlook: Outlook | None = None
    problem: str = ""


class Catalog:
    def __init__(self, history: History) -> None:
        self.history = history
        self.issues = {issue.id: issue for issue in history.issues}
        self.findings: dict[str, tuple[Run, Finding]] = {
            finding.id: (run, finding) for run in history.runs for finding in run.findings
        }
        self.earlier = {
            one.finding.issue: one for one in (history.release.earlier if history.release else ())
        }
        self.run_rows = dict(_run_rows(history))

    @cached_property
    def trends(self) -> Trends:
        return Trends(self.history)

    @cached_property
    def agents(self) -> list[AgentRecord]:
        return agent_records(self.history)

    @cached_property
    def hot_files(self) -> list[Hotspot]:
        return hot_files(self.history.issues)

    @cached_property
    def open_counts(self) -> Counter[Severity]:
        return Counter(issue.severity for issue in self.history.issues if issue.is_open)

    def issue_rows(self, ids: tuple[str, ...]) -> list[IssueRow]:
        """Open ones, then the likely fixed, each by severity. One that a release leaves out has no row."""
        rows = [issue_row(self.issues[key]) for key in ids if key in self.issues]
        return sorted(
            rows,
            key=lambda row: (
                row.state not in OPEN_STATES,
                row.outlook == "likely_fixed",
                SEVERITY_RANK[row.severity],
            ),
        )


def is_never_rechecked(issue: Issue) -> bool:
    """Whether it is open on the word of one run alone."""
    is_checked = any(item.source == "agent" for item in issue.evidence)
    return issue.is_open and len(issue.events) == 1 and issue.events[0].run is not None and not is_checked


def issue_row(issue: Issue, note: str = "") -> IssueRow:
    return IssueRow(
        issue.url,
        clip(issue.title),
        issue.severity,
        issue.state,
        issue.regressed,
        issue.path and clip(issue.path),
        issue.line,
        issue.last_seen,
        len(issue.findings),
        clip(note, 500),
        issue.owner,
        issue.link,
        issue.outlook,
    )


def causes_of_doubt(run: Run) -> list[Diagnostic]:
    """The diagnostics that keep a run from being whole, the most telling first."""
    broken = {agent.name for agent in run.agents if agent.state in BROKEN_AGENT_STATES}
    causes = [one for one in run.diagnostics if one.gap or one.level == "error" or one.agent in broken]
    return sorted(causes, key=lambda one: (one.code == "count-mismatch", not one.gap, one.level != "error"))


def _doubt(run: Run) -> str:
    if run.is_whole:
        return ""
    return MISCOUNTED if is_only_miscounted(run) else "Incomplete"


def _run_rows(history: History) -> Iterator[tuple[str, RunRow]]:
    """Opened and closed are counted as in the trends: over the whole history, not within a review."""
    moves: Counter[tuple[str | None, bool]] = Counter()
    for issue in history.issues:
        was_open = False
        for event in issue.events:
            if was_open != (event.state in OPEN_STATES):
                was_open = not was_open
                moves[event.run, was_open] += 1
    numbers: Counter[str] = Counter()
    for run in history.runs:
        numbers[run.review] += 1
        yield (
            run.id,
            RunRow(
                url=run.url,
                title=clip(run.title, 160),
                review=clip(run.review, 160),
                date=run.date,
                source=run.source,
                verdict=run.verdict,
                counts=dict(run.counts),
                is_whole=run.is_whole,
                doubt=_doubt(run),
                passed=run.gate.passed if run.gate else None,
                number=numbers[run.review] if run.changes.previous or run.changes.next else None,
                opened=moves[run.id, True],
                closed=moves[run.id, False],
                problems=len(run.diagnostics),
            ),
        )
