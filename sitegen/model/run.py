"""One execution of a review, in the same shape whatever tool wrote it."""

from collections import Counter
from typing import Literal

from sitegen.model.base import Detail, Frozen, Recurring
from sitegen.model.diagnostic import Diagnostic
from sitegen.model.finding import Candidate, Finding, Reference
from sitegen.model.plan import Gate, Plan
from sitegen.model.scales import BROKEN_AGENT_STATES, AgentState, Severity, Source, Verdict


class Agent(Recurring):
    """A reviewer, judge or coordinator in one run."""

    name: str
    state: AgentState
    role: Literal["reviewer", "judge", "coordinator"] = "reviewer"
    is_person: bool = False  # Known only of a pull request's reviewers.
    stated_verdict: str | None = None
    model: str | None = None
    duration_seconds: float | None = None
    attempts: int | None = None
    scope: tuple[str, ...] | None = None  # The files that it looked at; None where that is not recorded.
    summary: str = ""  # Markdown.
    error_tail: str = ""  # The last lines of a failed stage's errors: the only log text that we keep.
    details: tuple[Detail, ...] = ()


class VerdictBasis(Frozen):
    """How a run came by its verdict."""

    stated: str | None = None  # The word as written.
    stated_by: str | None = None  # Such as "the judge" or "final.json".
    computed: Verdict | None = None  # What the format's own rule gives, where it has one.
    reasons: tuple[str, ...] = ()  # What decided it, as plain sentences.


class Resolution(Frozen):
    """What a recheck says became of an earlier finding that it does not list as its own."""

    subject: Reference
    outcome: Literal["fixed", "open", "rejected"]
    note: str = ""  # Markdown.


class StaticHit(Frozen):
    """One line of a static tool's output. Hits are not findings."""

    rule: str
    message: str
    path: str | None = None
    line: int | None = None
    blocking: bool
    count: int = 1


class StaticTool(Frozen):
    """A linter or test runner that a run consulted."""

    name: str
    status: Literal["pass", "fail", "unknown", "skipped", "pending"]
    stated_status: str | None = None
    required: bool = False
    blocks: bool = False  # It fails the run.
    reason: str = ""
    blocking_count: int | None = None
    warning_count: int | None = None
    hits: tuple[StaticHit, ...] = ()


class Drift(Frozen):
    """Whether the code or the inputs changed during the run, and whether someone went on anyway."""

    stated_status: str
    drifted: bool | None = None
    override_used: bool | None = None


class Praise(Frozen):
    """Something that a reviewer liked, as Markdown."""

    text: str
    agent: str | None = None


class Report(Frozen):
    """A Markdown file of a run, whole, so that its line numbers hold."""

    title: str
    path: str
    text: str
    agent: str | None = None


class Changes(Frozen):
    """A run against the one before it in its review, as issue ids. Each issue is in one list at most."""

    previous: str | None = None
    next: str | None = None
    new: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()
    back: tuple[str, ...] = ()
    gone: tuple[str, ...] = ()
    fixed: tuple[str, ...] = ()
    not_rechecked: tuple[str, ...] = ()


class Run(Frozen):
    """One execution of a review. Readers fill all but `changes`, `gate` and a plan of our own making."""

    id: str
    source: Source
    root: str
    path: str
    url: str
    title: str
    review: str
    date: str | None = None
    verdict: Verdict | None = None
    verdict_basis: VerdictBasis = VerdictBasis()
    stated_id: str | None = None
    parent: str | None = None  # The stated id of the run that this one follows.
    round: int | None = None
    mode: str | None = None
    partial: bool = False  # It calls itself a recheck, delta or follow-up, so absence means nothing.
    moving_target: bool = False  # Its target is something like "staged changes".
    inferred: bool = False  # Its findings were inferred from prose.
    sureness: int | None = None  # How sure that inference is, from 0 to 100.
    subject: Literal["code", "proposal"] = "code"  # A proposal is a plan or design that is not built yet.
    subject_guessed: bool = False  # Only our reading says that it is a proposal.
    branch: str | None = None
    commit: str | None = None
    repository: str | None = None  # Its name, where the roots lie in several.
    target: str | None = None  # What a scanner looked at, such as an image, without its version.
    date_from_git: bool = False  # It states no date, so it has that of its last commit.
    uncommitted: bool = False  # It states no date, and its text is newer than the last commit.
    summary: str = ""  # Markdown.
    declared_counts: dict[Severity, int] | None = None  # What the run says of itself; never used as a count.
    agents: tuple[Agent, ...] = ()
    findings: tuple[Finding, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    resolutions: tuple[Resolution, ...] = ()
    static_tools: tuple[StaticTool, ...] = ()
    drift: Drift | None = None
    praise: tuple[Praise, ...] = ()
    reports: tuple[Report, ...] = ()
    details: tuple[Detail, ...] = ()
    plan: Plan = Plan()
    diagnostics: tuple[Diagnostic, ...] = ()
    archived: bool = False  # Read from the archive, as the raw artifacts are gone.
    changes: Changes = Changes()
    gate: Gate | None = None

    @property
    def counts(self) -> Counter[Severity]:
        """Open, contested and unverified findings by severity."""
        return Counter(finding.severity for finding in self.findings if finding.is_live)

    @property
    def has_gaps(self) -> bool:
        """Whether it may hold findings that we could not read."""
        return any(diagnostic.gap for diagnostic in self.diagnostics)

    @property
    def is_whole(self) -> bool:
        """Whether it finished and was read in full. Only such a run may look clean."""
        return not (
            self.verdict == "incomplete"
            or any(diagnostic.gap or diagnostic.level == "error" for diagnostic in self.diagnostics)
            or any(agent.state in BROKEN_AGENT_STATES for agent in self.agents)
        )
