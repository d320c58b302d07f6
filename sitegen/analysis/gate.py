"""Decides whether a run, or all that is still open, may pass CI.

Reasons hold counts and agents' names, and no word of a finding or file, so they are safe on a public site.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from sitegen.analysis.phrases import counted, listed
from sitegen.config import GateSettings, Settings
from sitegen.model import Gate, GateDefinition, History, Issue, Run
from sitegen.model.limits import breaches
from sitegen.model.scales import BROKEN_AGENT_STATES, Severity

_BLOCKING_VERDICTS = {"request_changes": "asks for changes", "blocked": "blocks the change"}
_UNREAD = "It may have findings that could not be read."
_MISCOUNTED = "The review's own totals differ from the findings that it lists."


def add_gates(history: History, settings: Settings) -> History:
    """The history with a gate for each run, and one over every open issue."""
    waived = waived_issues(history.issues)
    doubts = {run.id: _doubts_of_being_newest(history) for run in history.runs[-1:]}
    runs = tuple(
        run.model_copy(update={"gate": _run_gate(run, waived, doubts.get(run.id, []), settings.gate)})
        for run in history.runs
    )
    return history.model_copy(update={"runs": runs, "gate": _history_gate(history, settings.gate)})


def waived_issues(issues: Iterable[Issue]) -> dict[str, Issue]:
    """The issues that triage has closed, by id."""
    return {
        issue.id: issue
        for issue in issues
        if issue.state == "accepted"
        or (issue.decision and issue.decision.in_force and issue.decision.state != "open")
    }


def unfinished_reviews(history: History) -> list[Run]:
    """The last run of each review, where it may have missed findings. A later run makes up for an earlier."""
    last = {(run.source, run.review): run for run in history.runs}
    return [run for run in last.values() if shortfalls(run)]


def doubts_of_reviews(history: History) -> list[str]:
    """Why the unfinished reviews may have more findings, in a sentence for each cause."""
    causes = Counter(shortfalls(run) == [_MISCOUNTED] for run in unfinished_reviews(history))
    unread, miscounted = causes[False], causes[True]
    sentences = []
    if unread:
        runs = "One review's last run is" if unread == 1 else f"The last runs of {unread:,} reviews are"
        sentences.append(f"{runs} incomplete or could not be read in full.")
    if miscounted == 1:
        sentences.append("One review's own totals differ from the findings that it lists.")
    elif miscounted:
        sentences.append(f"In {miscounted:,} reviews, the stated totals differ from the findings listed.")
    return sentences


def shortfalls(run: Run) -> list[str]:
    """Each reason to think that the run's list of findings is not all there is."""
    reasons = ["The run is incomplete."] if run.verdict == "incomplete" else []
    if broken := [agent.name for agent in run.agents if agent.state in BROKEN_AGENT_STATES]:
        reasons.append(f"{counted(len(broken), 'agent')} gave no valid report: {listed(broken)}.")
    if run.has_gaps:
        only_totals = all(item.code == "count-mismatch" for item in run.diagnostics if item.gap)
        reasons.append(_MISCOUNTED if only_totals else _UNREAD)
    if not reasons and not run.is_whole:
        reasons.append("One of its artifacts has an error.")
    return reasons


def _doubts_of_being_newest(history: History) -> list[str]:
    """A broken file can lose its date, or give no run at all. An older run must not pass in its place."""
    places = _unread_files(history)
    places |= {(run.root, run.path) for run in history.runs[:-1] if run.date is None and run.has_gaps}
    if not places:
        return []
    return [f"A newer run may lie in {counted(len(places), 'artifact')} that could not be read."]


def _unread_files(history: History) -> set[tuple[str | None, str | None]]:
    return {(item.root, item.path) for item in history.diagnostics if item.gap}


def _run_gate(run: Run, waived: dict[str, Issue], doubts: list[str], settings: GateSettings) -> Gate:
    live = [(item.id, item.severity) for item in run.findings if item.is_live and item.issue not in waived]
    reasons = shortfalls(run) + doubts
    if settings.block_on_verdict and run.verdict in _BLOCKING_VERDICTS and _states_its_verdict(run):
        reasons.append(f"The run's own verdict {_BLOCKING_VERDICTS[run.verdict]}.")
    return _judge(live, "finding", reasons, run, settings)


def _history_gate(history: History, settings: GateSettings) -> Gate:
    reasons = doubts_of_reviews(history)
    if unread := _unread_files(history):
        reasons.append(f"{counted(len(unread), 'file')} of no run may have findings that could not be read.")
    still_open = [(issue.id, issue.severity) for issue in history.issues if issue.is_open]
    return _judge(still_open, "issue", reasons, history.runs[-1] if history.runs else None, settings)


def _states_its_verdict(run: Run) -> bool:
    """A verdict that we computed only repeats the counts, and knows nothing of triage."""
    basis = run.verdict_basis
    return bool(basis.stated or basis.stated_by) or basis.computed != run.verdict


def _judge(
    items: Sequence[tuple[str, Severity]],
    noun: str,
    other_reasons: list[str],
    run: Run | None,
    settings: GateSettings,
) -> Gate:
    own = _own_limits(run) if run else None
    chosen = settings.model_dump(exclude={"block_on_verdict"}, exclude_none=True)
    limits = (own or GateDefinition()).model_copy(update=chosen)
    over = dict(breaches(limits, Counter(severity for _, severity in items), noun))
    return Gate(
        passed=not over and not other_reasons,
        reasons=(*over.values(), *other_reasons),
        blocking=tuple(item for gravest in over for item, severity in items if severity == gravest),
        limits=limits,
        limits_from="settings" if chosen else "run" if own else "default",
    )


def _own_limits(run: Run) -> GateDefinition | None:
    # The planner copies the defaults into a plan that has no limits; they don't become the run's by that.
    return None if run.gate and run.gate.limits_from == "default" else run.plan.ci_gate_definition
