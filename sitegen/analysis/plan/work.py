"""One problem as the planner sees it, and the order of such problems."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitegen.analysis.traits import Traits
from sitegen.model import Evidence, Finding, History, Issue, Recommendation, Run
from sitegen.model.dates import moment
from sitegen.model.plan import WorkType
from sitegen.model.scales import SEVERITY_RANK, Severity
from sitegen.text.phrases import counted

# Tells the work that a coding agent can take from the work that needs a person, and says why.


class _Assignment(NamedTuple):
    type: WorkType
    reason: str


AGENT = _Assignment("agent_eligible", "The review says where it is and how to fix it.")
AGENT_BY_SOURCE = _Assignment("agent_eligible", "The review marks it as work for an agent.")
HUMAN_BY_SOURCE = _Assignment("human_only", "The review marks it as work for a person.")
MIXED = _Assignment("human_only", "The review says that part of it needs a person.")
CRITICAL = _Assignment("human_only", "A wrong fix would cost too much here, so a person should make it.")
SECURITY = _Assignment(
    "human_only", "It may bear on security, where a fix can pass its tests and leave a hole."
)
ARCHITECTURE = _Assignment("human_only", "It is a question of architecture.")
NO_LOCATION = _Assignment("human_only", "The review does not say where it is.")
NO_FIX = _Assignment("human_only", "The review gives no concrete fix.")
NO_FINDING = _Assignment("human_only", "It names no finding to work from.")
_WITHHELD = _Assignment("human_only", "Its details are withheld.")

BY_SOURCE: dict[WorkType, _Assignment] = {"agent_eligible": AGENT_BY_SOURCE, "human_only": HUMAN_BY_SOURCE}
_BY_FIX_TYPE = {"agent_prompt": AGENT_BY_SOURCE, "manual_steps": HUMAN_BY_SOURCE, "mixed": MIXED}

# In lower case: "Architecture", "architecture-review.md", "Circular dependency between a and b".
_ARCHITECTURE = re.compile(
    "architect|redesign|circular depend|dependency cycle|god class|god object|layering|layer violation"
    "|架构|架構|アーキテクチャ|архитектур|arquitect"
)
# The start of advice that leaves the fix open: "Investigate why it hangs", "No change needed".
_OPEN_ENDED = re.compile(
    r"[\W_]{0,8}(?:investigate|decide|discuss|evaluate|determine|revisit|rethink|reconsider|think about"
    r"|(?:consider|check|review|confirm|clarify|verify) (?:whether|if)|see (?:above|below)|same as"
    r"|no (?:immediate |code )?(?:action|changes?|fix)|none|n/a|tbd|acceptable)\b",
    re.IGNORECASE,
)
_SHORTEST_FIX = 8  # In bytes, since a few Chinese characters say as much as a few words.


def said_by_source(step: Recommendation) -> _Assignment | None:
    """What a run's own step says of who can take it, as against what we filled in."""
    if step.type and step.type_reason in ("", BY_SOURCE[step.type].reason):
        return BY_SOURCE[step.type]
    return None


class Eligibility:
    """Judges each finding once, though it stands in its run's plan and in the overall one."""

    def __init__(self, runs: Iterable[Run], traits: Traits) -> None:
        self.traits = traits
        self._known: dict[tuple[str, bool], _Assignment] = {}
        self._said: dict[str, _Assignment] = {}
        for run in runs:
            for step in run.plan.prioritized_recommendations if run.plan.stated else ():
                if said := said_by_source(step):
                    for finding in step.related_issue_ids:
                        if self._said.get(finding) != HUMAN_BY_SOURCE:
                            self._said[finding] = said

    def of(self, finding: Finding, severity: Severity) -> _Assignment:
        if finding.withheld:
            return _WITHHELD
        key = (finding.id, severity == "critical")
        if key not in self._known:
            self._known[key] = self._stated(finding) or _by_rule(finding, self.traits, is_critical=key[1])
        return self._known[key]

    def _stated(self, finding: Finding) -> _Assignment | None:
        """Where the finding and the run's plan disagree, the cautious one wins."""
        own, planned = _BY_FIX_TYPE.get(finding.fix_type or ""), self._said.get(finding.id)
        return planned if planned == HUMAN_BY_SOURCE else own or planned


def _by_rule(finding: Finding, traits: Traits, *, is_critical: bool) -> _Assignment:
    if traits.is_about_security(finding):
        return SECURITY
    if is_critical:
        return CRITICAL
    if _is_about_architecture(finding):
        return ARCHITECTURE
    if not finding.locations:
        return NO_LOCATION
    fix = finding.agent_prompt or finding.suggestion or " ".join(finding.manual_steps)
    start = fix[:80].strip()
    return (
        NO_FIX if len(start.encode("utf-8", "replace")) < _SHORTEST_FIX or _OPEN_ENDED.match(start) else AGENT
    )


def _is_about_architecture(finding: Finding) -> bool:
    category = (finding.category or "").lower()
    labels = " ".join((category, finding.title, finding.origin.path.rpartition("/")[2], *finding.agents))
    return category == "design" or bool(_ARCHITECTURE.search(labels.lower()))


# One problem as the planner sees it, and the order of such problems.

_CONFIDENCE_OF_WORD = {"certain": 95, "high": 85, "medium": 60, "moderate": 60, "low": 30}
_UNSTATED_CONFIDENCE = 70  # Saying nothing ranks under a sure claim and over a doubtful one.
_DOUBTFUL_READING = 60  # Below this sureness, about one ranked line in six is no finding.


class Work(NamedTuple):
    """An issue, or one run's findings of an issue. A withheld one has only a severity and an age."""

    ids: tuple[str, ...]
    severity: Severity
    assignment: _Assignment
    finding: Finding | None = None
    path: str | None = None
    regressed: bool = False
    may_be_misread: bool = False
    on_security: bool = False
    agents: int = 1
    runs: int = 1
    days: int = 0
    stated_step: Recommendation | None = None  # The step of its run's own plan that names it.
    evidence: tuple[Evidence, ...] = ()


def work_in_run(run: Run, findings: Iterable[Finding], eligibility: Eligibility) -> Iterator[Work]:
    """These findings as they stood at the time, so that later runs leave this run's plan as it is."""
    back = set(run.changes.back)
    by_issue: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.withheld:
            yield Work((finding.id,), finding.severity, _WITHHELD)
        else:
            by_issue.setdefault(finding.issue or finding.id, []).append(finding)
    for issue, same in by_issue.items():
        lead = min(same, key=lambda finding: SEVERITY_RANK[finding.severity])
        yield Work(
            ids=tuple(finding.id for finding in same),
            severity=lead.severity,
            assignment=eligibility.of(lead, lead.severity),
            finding=lead,
            path=lead.locations[0].path if lead.locations else None,
            regressed=issue in back,
            on_security=eligibility.traits.names_security(lead),
            agents=len({agent for finding in same for agent in finding.agents}) or 1,
        )


def work_in_history(history: History, issues: Iterable[Issue], eligibility: Eligibility) -> Iterator[Work]:
    """One for each of these issues. Ages run to the newest run."""
    findings = {finding.id: finding for run in history.runs for finding in run.findings}
    run_of = {finding.id: run.id for run in history.runs for finding in run.findings}
    stated_steps = {
        finding: step
        for run in history.runs
        if run.plan.stated and not any(finding.withheld for finding in run.findings)
        for step in reversed(run.plan.prioritized_recommendations)
        for finding in step.related_issue_ids
    }
    doubtful = {
        run.id for run in history.runs if run.sureness is not None and run.sureness < _DOUBTFUL_READING
    }
    newest = max((moment(run.date) for run in history.runs), default=moment(None))
    for issue in issues:
        days = max((newest - moment(issue.first_seen)).days, 0) if issue.first_seen else 0
        lead = findings.get(issue.lead)
        if lead is None or lead.withheld or issue.withheld:
            yield Work((issue.id,), issue.severity, _WITHHELD, days=days)
            continue
        runs = {run_of.get(finding) for finding in issue.findings}
        yield Work(
            ids=(issue.id,),
            severity=issue.severity,
            assignment=eligibility.of(lead, issue.severity),
            finding=lead,
            path=issue.path,
            regressed=issue.regressed,
            may_be_misread=runs <= doubtful and issue.outlook != "confirmed",
            on_security=eligibility.traits.names_security(lead),
            agents=len(issue.agents) or 1,
            runs=len(runs),
            days=days,
            stated_step=stated_steps.get(lead.id),
            evidence=issue.evidence,
        )


def rank(work: Work) -> tuple[int, ...]:
    """Lower comes first. Ties go by the runs' own plans, then the order of the findings."""
    return (
        SEVERITY_RANK[work.severity],
        work.may_be_misread,
        not work.regressed,
        not work.on_security,
        -work.agents,
        -work.runs,
        -_confidence(work.finding),
        -work.days,
        work.stated_step.priority if work.stated_step else 0,
    )


def reasons(work: Work) -> list[str]:
    """What `rank` went by, in its order."""
    found = ["severity not stated" if work.severity == "unknown" else f"{work.severity} severity"]
    if work.may_be_misread:
        found.append("from a file that sitegen may have misread")
    if work.regressed:
        found.append("came back after it was closed")
    if work.on_security:
        found.append("may bear on security")
    if work.agents > 1:
        found.append(f"found by {work.agents} agents")
    if work.runs > 1:
        found.append(f"reported in {work.runs:,} runs")
    if work.finding and work.finding.confidence is not None:
        found.append(f"{work.finding.confidence}% confidence")
    elif work.finding and (word := (work.finding.stated_confidence or "").lower()) in _CONFIDENCE_OF_WORD:
        found.append(f"{word} confidence")
    if work.days:
        found.append(f"first seen {counted(work.days, 'day')} before the newest run")
    return found


def _confidence(finding: Finding | None) -> int:
    if finding is None:
        return _UNSTATED_CONFIDENCE
    if finding.confidence is not None:
        return finding.confidence
    return _CONFIDENCE_OF_WORD.get((finding.stated_confidence or "").lower(), _UNSTATED_CONFIDENCE)
