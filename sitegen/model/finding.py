"""What reviewers claim about the code: findings, and the candidates behind them."""

from typing import Literal

from sitegen.model.base import Detail, Frozen, Recurring
from sitegen.model.scales import LIVE_STATUSES, FindingStatus, Severity

FixType = Literal["agent_prompt", "manual_steps", "mixed"]


class Location(Recurring):
    """A place in the reviewed code, with `/` between folders."""

    path: str
    line: int | None = None
    end_line: int | None = None
    symbol: str | None = None


class Snippet(Recurring):
    """Code that a reviewer quoted. It is often shortened, so it may not fill its range."""

    code: str
    path: str | None = None
    line: int | None = None
    language: str | None = None


class Origin(Recurring):
    """The artifact that a claim was read from, and its lines if that is Markdown."""

    path: str
    line: int | None = None
    end_line: int | None = None


class Reference(Frozen):
    """An earlier finding, as a later run names it. Any part may be missing or wrong."""

    stated_id: str | None = None
    title: str | None = None
    position: int | None = None  # Its place in the earlier run's list, from 1.
    path: str | None = None


class Thread(Frozen):
    """Where a finding stands in a pull request, and how its discussion ended."""

    url: str | None = None
    resolved: bool | None = None  # None where that was not saved.
    outdated: bool = False  # Its lines have changed since, and its place is the one that it had then.
    answer: Literal["fixed", "rejected", "declined"] | None = None  # Declined: true, but not to be fixed.


class Claim(Frozen):
    """What findings and candidates share. The title is plain text in which backticks mark code."""

    id: str
    title: str
    severity: Severity
    stated_severity: str | None = None
    stated_id: str | None = None
    agents: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()
    origin: Origin
    category: str | None = None
    confidence: int | None = None  # From 0 to 100.
    stated_confidence: str | None = None  # Where the source gives a word instead.
    description: str = ""  # Markdown.
    suggestion: str = ""  # Markdown.
    snippets: tuple[Snippet, ...] = ()
    details: tuple[Detail, ...] = ()


class Candidate(Claim):
    """An agent's raw claim before a judge or coordinator saw it. Its id is unique within its run."""

    note: str | None = None  # Why it became no finding, such as "not in the validated set".


class Finding(Claim):
    """What a run reports."""

    status: FindingStatus = "open"
    issue: str | None = None
    candidates: tuple[str, ...] = ()
    ruling: str = ""  # Markdown: why a judge or a later note gave it its status.
    fix_type: FixType | None = None  # Only where the source says who can fix it.
    agent_prompt: str = ""
    manual_steps: tuple[str, ...] = ()
    rule: str | None = None  # A scanner's rule or advisory, such as "CVE-2026-1234".
    fingerprints: tuple[str, ...] = ()
    previous: Reference | None = None  # The earlier finding that this one says it continues.
    thread: Thread | None = None
    withheld: bool = False

    @property
    def is_live(self) -> bool:
        """Whether it counts towards its run's totals."""
        return self.status in LIVE_STATUSES


def place_text(path: str, line: int | None = None, end: int | None = None) -> str:
    """Such as `src/pay.py:31-40`."""
    return f"{path}:{line}{f'-{end}' if end and end > line else ''}" if line else path
