"""The closed vocabularies of the model."""

from collections.abc import Iterable
from typing import Literal, get_args

Source = Literal[
    "ultra-review",
    "reviewctl",
    "review-council",
    "refactorstack",
    "markdown",
    "json",
    "sarif",
    "github",
    "text",
]
Severity = Literal["critical", "high", "medium", "low", "info", "unknown"]
FindingStatus = Literal["open", "contested", "unverified", "fixed", "rejected"]
Verdict = Literal["approve", "comment", "request_changes", "blocked", "incomplete"]
AgentState = Literal["complete", "invalid", "failed", "missing", "skipped"]
IssueState = Literal["open", "needs_review", "fixed", "gone", "accepted", "rejected"]
CodeState = Literal["present", "changed", "missing", "unknown"]

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
SEVERITY_RANK: dict[Severity, int] = {severity: rank for rank, severity in enumerate(SEVERITIES)}
GRAVE_SEVERITIES: tuple[Severity, ...] = ("critical", "high")
ISSUE_STATES: tuple[IssueState, ...] = get_args(IssueState)

# The findings that a run's counts are made of, and the issues that still ask for work.
LIVE_STATUSES: frozenset[FindingStatus] = frozenset({"open", "contested", "unverified"})
OPEN_STATES: frozenset[IssueState] = frozenset({"open", "needs_review"})
BROKEN_AGENT_STATES: frozenset[AgentState] = frozenset({"invalid", "failed", "missing"})

SURE_ENOUGH = 75  # Below this sureness, a page says that we are unsure, and `verify` has the file reread.

SOURCE_NAMES: dict[Source, str] = {
    "ultra-review": "Ultra Review",
    "reviewctl": "reviewctl",
    "review-council": "review-council",
    "refactorstack": "RefactorStack",
    "markdown": "Markdown",
    "json": "JSON",
    "sarif": "SARIF",
    "github": "GitHub",
    "text": "Text",
}


def worst(severities: Iterable[Severity]) -> Severity:
    """The gravest known severity, or `unknown` where none is known."""
    return min(severities, key=SEVERITY_RANK.__getitem__, default="unknown")
