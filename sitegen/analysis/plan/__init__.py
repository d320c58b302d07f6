"""Turns what is still open into ranked steps: a plan for each run, and one for the whole history."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sitegen.analysis.gate import doubts_of_reviews, waived_issues
from sitegen.analysis.plan.steps import complete_stated_step, make_steps
from sitegen.analysis.plan.work import Eligibility, Work, rank, work_in_history, work_in_run
from sitegen.analysis.traits import Traits
from sitegen.model import Finding, History, Issue, Plan, Run
from sitegen.model.history import proposed_issues
from sitegen.model.scales import IssueState
from sitegen.project.settings import Settings
from sitegen.text.phrases import by_severity, counted, listed


def add_plans(history: History, settings: Settings, traits: Traits | None = None) -> History:
    """The history with its plans. Called again on a public history, it tells nothing that is withheld."""
    eligibility = Eligibility(history.runs, traits or Traits())
    waived = waived_issues(history.issues)
    runs = tuple(run.model_copy(update={"plan": _run_plan(run, waived, eligibility)}) for run in history.runs)
    return history.model_copy(update={"runs": runs, "plan": _history_plan(history, eligibility)})


def _run_plan(run: Run, waived: dict[str, Issue], eligibility: Eligibility) -> Plan:
    # A run's own words may speak of any of its findings.
    own = Plan() if any(finding.withheld for finding in run.findings) else run.plan
    live = [finding for finding in run.findings if finding.is_live]
    pending = [finding for finding in live if finding.issue not in waived]
    stated = own.stated and bool(own.prioritized_recommendations)
    if stated:
        findings = {finding.id: finding for finding in run.findings}
        steps = tuple(
            complete_stated_step(step, findings, eligibility)
            for step in sorted(own.prioritized_recommendations, key=lambda step: step.priority)
        )
    else:
        confirmed = [finding for finding in pending if finding.status == "open"]
        steps = make_steps(work_in_run(run, confirmed, eligibility), with_prompts=False)
    return Plan(
        executive_summary=own.executive_summary or _run_summary(live, pending, whole=run.is_whole),
        prioritized_recommendations=steps,
        ci_gate_definition=run.plan.ci_gate_definition or (run.gate.limits if run.gate else None),
        stated=stated,
        needs_review=tuple(finding.id for finding in pending if finding.status != "open"),
        accepted=tuple(
            finding.id
            for finding in live
            if finding.issue in waived and waived[finding.issue].state == "accepted"
        ),
        details=own.details,
    )


def _history_plan(history: History, eligibility: Eligibility) -> Plan:
    lists: dict[str, list[Work]] = defaultdict(list)
    issues = [issue for issue in history.issues if issue.is_open or issue.state == "accepted"]
    proposals = proposed_issues(history)
    for issue, work in zip(issues, work_in_history(history, issues, eligibility), strict=True):
        if issue.is_open and issue.id in proposals:
            lists["proposals"].append(work)
        else:
            lists["probably_fixed" if issue.outlook == "likely_fixed" else issue.state].append(work)

    def ids(name: str) -> tuple[str, ...]:
        return tuple(work.ids[0] for work in sorted(lists[name], key=rank))

    plan = Plan(
        prioritized_recommendations=make_steps(lists["open"], with_prompts=True),
        ci_gate_definition=history.gate.limits if history.gate else None,
        needs_review=ids("needs_review"),
        probably_fixed=ids("probably_fixed"),
        accepted=ids("accepted"),
        proposals=ids("proposals"),
    )
    return plan.model_copy(update={"executive_summary": _history_summary(history, plan)})


# Executive summaries. They hold counts alone, so no reviewer's text needs escaping or withholding.

_CLOSED: dict[IssueState, str] = {"fixed": "fixed", "gone": "not reported again", "rejected": "rejected"}


def _run_summary(live: Sequence[Finding], pending: Sequence[Finding], *, whole: bool) -> str:
    if live:
        sentences = [f"This run reports {counted(len(live), 'finding')}: {_severities(live)}."]
    else:
        sentences = ["This run leaves nothing to fix." if whole else "No open finding could be read."]
    if waived := len(live) - len(pending):
        sentences.append(f"Triage has closed {waived:,}.")
    if doubtful := sum(finding.status != "open" for finding in pending):
        sentences.append(f"{counted(doubtful, 'needs', 'need')} a human look.")
    if not whole:
        sentences.append("The run is incomplete or could not be read in full, so there may be more.")
    return " ".join(sentences)


def _history_summary(history: History, plan: Plan) -> str:
    paragraphs = (_what_is_open(history), _what_to_do(plan), _what_is_set_aside(plan))
    return "\n\n".join(" ".join(sentences) for sentences in paragraphs if sentences)


def _what_is_open(history: History) -> list[str]:
    still_open = [issue for issue in history.issues if issue.is_open]
    runs, count = counted(len(history.runs), "run"), len(still_open)
    if still_open:
        severities = by_severity(issue.severity for issue in still_open)
        sentences = [f"**{counted(count, 'issue is', 'issues are')} open** after {runs}: {severities}."]
    else:
        sentences = [f"No issue is known to be open after {runs}."]
    if back := sum(issue.regressed and not issue.withheld for issue in still_open):
        sentences.append(f"{back:,} came back after being closed.")
    states = Counter(issue.state for issue in history.issues)
    if closed := [f"{states[state]:,} {words}" for state, words in _CLOSED.items() if states[state]]:
        sentences.append(f"Closed so far: {listed(closed)}.")
    if doubts := doubts_of_reviews(history):
        sentences += [*doubts, "So there may be more."]
    return sentences


def _what_to_do(plan: Plan) -> list[str]:
    steps = plan.prioritized_recommendations
    if not steps:
        return []
    for_agents = sum(step.type == "agent_eligible" for step in steps)
    share = "none" if not for_agents else "all" if for_agents == len(steps) else f"{for_agents:,}"
    if len(steps) == 1:
        return [
            f"The plan has one step, which {'a coding agent can take' if for_agents else 'needs a person'}."
        ]
    sentences = [f"The plan has {len(steps):,} steps, of which a coding agent can take {share}."]
    gravest = steps[0].severity
    first = sum(step.severity == gravest for step in steps)
    if first < len(steps):
        start = "step 1" if first == 1 else f"steps 1 {'and' if first == 2 else 'to'} {first:,}"
        sentences.append(f"Start with {start}, the {gravest}-severity work.")
    return sentences


def _what_is_set_aside(plan: Plan) -> list[str]:
    lists = (
        (plan.needs_review, "needs a human look", "need a human look"),
        (plan.probably_fixed, "is likely fixed", "are likely fixed"),
        (plan.proposals, "is about a proposal", "are about a proposal"),
        (plan.accepted, "is accepted", "are accepted"),
    )
    parts = [counted(len(ids), f"that {one}", f"that {many}") for ids, one, many in lists if ids]
    return [f"Kept out of the ranking: {listed(parts)}."] if parts else []


def _severities(findings: Sequence[Finding]) -> str:
    return by_severity(finding.severity for finding in findings)
