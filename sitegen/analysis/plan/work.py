"""One problem as the planner sees it, and the order of such problems."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitegen.analysis.phrases import counted
from sitegen.analysis.plan.eligibility import WITHHELD, Assignment, Eligibility
from sitegen.model import Finding, History, Issue, Recommendation, Run
from sitegen.model.dates import moment
from sitegen.model.scales import SEVERITY_RANK, Severity

_CONFIDENCE_OF_WORD = {"certain": 95, "high": 85, "medium": 60, "moderate": 60, "low": 30}
_UNSTATED_CONFIDENCE = 70  # Saying nothing ranks under a sure claim and over a doubtful one.


class Work(NamedTuple):
    """An issue, or one run's findings of an issue. A withheld one has only a severity and an age."""

    ids: tuple[str, ...]
    severity: Severity
    assignment: Assignment
    finding: Finding | None = None
    path: str | None = None
    regressed: bool = False
    on_security: bool = False
    agents: int = 1
    runs: int = 1
    days: int = 0
    stated_step: Recommendation | None = None  # The step of its run's own plan that names it.


def work_in_run(run: Run, findings: Iterable[Finding], eligibility: Eligibility) -> Iterator[Work]:
    """These findings as they stood at the time, so that later runs leave this run's plan as it is."""
    back = set(run.changes.back)
    by_issue: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.withheld:
            yield Work((finding.id,), finding.severity, WITHHELD)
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
    newest = max((moment(run.date) for run in history.runs), default=moment(None))
    for issue in issues:
        days = max((newest - moment(issue.first_seen)).days, 0) if issue.first_seen else 0
        lead = findings.get(issue.lead)
        if lead is None or lead.withheld or issue.withheld:
            yield Work((issue.id,), issue.severity, WITHHELD, days=days)
            continue
        yield Work(
            ids=(issue.id,),
            severity=issue.severity,
            assignment=eligibility.of(lead, issue.severity),
            finding=lead,
            path=issue.path,
            regressed=issue.regressed,
            on_security=eligibility.traits.names_security(lead),
            agents=len(issue.agents) or 1,
            runs=len({run_of.get(finding) for finding in issue.findings}),
            days=days,
            stated_step=stated_steps.get(lead.id),
        )


def rank(work: Work) -> tuple[int, ...]:
    """Lower comes first. Ties go by the runs' own plans, then the order of the findings."""
    return (
        SEVERITY_RANK[work.severity],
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
