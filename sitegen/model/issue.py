"""One problem, followed across agents and runs."""

from typing import Literal

from sitegen.model.base import Frozen, Recurring
from sitegen.model.scales import OPEN_STATES, CodeState, IssueState, Severity

EventKind = Literal["reported", "back", "fixed", "gone", "rejected", "accepted", "reopened"]
TriageState = Literal["fixed", "accepted", "rejected", "open"]
Says = Literal["open", "fixed", "rejected"]
Outlook = Literal["confirmed", "unchecked", "likely_fixed"]


class Evidence(Recurring):
    """One thing that speaks of an issue. Only firm evidence changes its state; all else is a sign."""

    source: Literal["review", "document", "commit", "code", "agent", "triage"]
    says: Says
    firm: bool
    date: str | None = None
    ref: str  # A run's id, a file and line, a commit, or the finding that a decision names.
    quote: str = ""  # The source's own words, as plain text.
    note: str = ""  # Plain text: how it bears on the issue.
    url: str | None = None  # The page of this site that holds the quote.
    commit: str | None = None  # The commit at which the code was looked at.


class Event(Frozen):
    """A step in an issue's life. One without a run comes from triage, or from other firm evidence."""

    kind: EventKind
    state: IssueState  # The issue's state after it.
    severity: Severity  # The issue's severity after it.
    date: str | None = None
    run: str | None = None
    findings: tuple[str, ...] = ()
    note: str = ""  # Markdown.
    evidence: int | None = None  # Which of the issue's evidence caused it, counted from 0.


class Link(Frozen):
    """Why a finding belongs to its issue: the other finding that it matched, and on what evidence."""

    finding: str
    to: str
    reason: str


class Decision(Frozen):
    """A person's ruling from the triage file."""

    finding: str
    state: TriageState
    reason: str
    date: str | None = None
    until: str | None = None
    in_force: bool = True  # False once it has expired or a later report has reopened the issue.


class Issue(Frozen):
    """The findings that describe one problem, oldest first. Its id is that of the first."""

    id: str
    title: str
    severity: Severity
    state: IssueState
    outlook: Outlook | None = None  # None once it is closed.
    regressed: bool = False
    code: CodeState = "unknown"
    findings: tuple[str, ...]
    lead: str  # The finding that speaks for it now: title, place and fix are taken from there.
    url: str  # Its own page where it has one, else its finding's anchor.
    path: str | None = None
    line: int | None = None
    category: str | None = None
    agents: tuple[str, ...] = ()
    first_seen: str | None = None
    last_seen: str | None = None
    events: tuple[Event, ...] = ()
    evidence: tuple[Evidence, ...] = ()  # Oldest first.
    links: tuple[Link, ...] = ()
    decision: Decision | None = None
    owner: str | None = None
    link: str | None = None  # To its entry in a tracker.
    withheld: bool = False

    @property
    def is_open(self) -> bool:
        """Whether it still asks for work or for a look."""
        return self.state in OPEN_STATES
