"""Gathers what documents, commits, the code, agents and people say of each issue, and settles its state."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from sitegen.analysis.evidence.gathering import Gathered, gather
from sitegen.analysis.evidence.signs import ENOUGH, strongest, weight_of
from sitegen.analysis.identity import Identities
from sitegen.analysis.lifecycle.state import Observation, StateTracker, observations_in_runs
from sitegen.analysis.triage import Triage
from sitegen.jobs.cache import Cache
from sitegen.model import History, Issue, Run
from sitegen.model.dates import moment
from sitegen.model.issue import Outlook
from sitegen.model.scales import OPEN_STATES
from sitegen.model.statement import ReadStatements
from sitegen.project import Project


class Readers(NamedTuple):
    """What this stage needs of the one that knows the formats."""

    history: Callable[[Project], History]
    statements: ReadStatements


def add_evidence(history: History, project: Project, readers: Readers, remembered: Cache) -> History:
    """The history with each issue's evidence, and the state and outlook that follow from it."""
    identities = cache(lambda: Identities(history, project, readers.history, remembered))
    triage = Triage(project, identities)
    found = gather(history, project, readers.statements, identities, remembered)
    issues = tuple(_settled(issue, found, triage) for issue in history.issues)
    # A commit cannot be corrected, so its warning ends once no issue that it may have meant is open.
    waiting = {issue.id for issue in issues if issue.is_open}
    lost = (diagnostic for meant, diagnostic in found.lost_fixes if not waiting.isdisjoint(meant))
    return history.model_copy(
        update={
            "runs": _with_returns(history.runs, (issue for issue in issues if issue.regressed)),
            "issues": issues,
            "diagnostics": (*history.diagnostics, *found.diagnostics, *lost, *triage.diagnostics),
            "notices": tuple(dict.fromkeys(found.notices)),
            "redactions": history.redactions + triage.redactions,
        }
    )


def _settled(issue: Issue, found: Gathered, triage: Triage) -> Issue:
    update: dict[str, Any] = {"code": found.code.get(issue.id, "unknown")}
    update["path"] = found.paths.get(issue.id, issue.path)
    others = sorted(found.observations.get(issue.id, ()), key=_order)
    decisions = list(triage.observations(issue))
    state, evidence, holds_open = issue.state, list(issue.evidence), False
    if others or decisions:
        tracker = _tracked(issue, heapq.merge(others, decisions, key=_order))
        state, evidence = tracker.events[-1].state, tracker.evidence
        holds_open = tracker.decision is not None and tracker.decision.state == "open"
        update.update(state=state, events=tuple(tracker.events), regressed=tracker.regressed)
        update["decision"] = triage.decision(issue, in_force=tracker.decision is not None)
    signs = []
    if state in OPEN_STATES:
        signs = strongest(found.signs.get(issue.id, ()))
        by_agent = next((item for item in reversed(evidence) if item.source == "agent"), None)
        is_confirmed = holds_open or (by_agent is not None and by_agent.says == "open")
        outlook: Outlook = "confirmed" if is_confirmed or issue.id in found.unchanged else "unchecked"
        update["outlook"] = "likely_fixed" if not is_confirmed and weight_of(signs) >= ENOUGH else outlook
    shown = {(item.source, item.ref) for item in evidence}
    weak = (item for sign in signs if ((item := sign.evidence()).source, item.ref) not in shown)
    update["evidence"] = (*evidence, *sorted(weak, key=lambda item: (item.date is None, moment(item.date))))
    return issue.model_copy(update=update)


def _order(placed: tuple[int, Observation]) -> tuple[int, bool, object, bool, bool]:
    """After as many of the runs as its author knew, then by date. Where nothing else tells, open is last."""
    known, observation = placed
    is_timeless = observation.date is None and observation.evidence.source == "triage"
    # An agent is asked only about open issues, so what shares its answer's second came after it.
    return (
        known,
        is_timeless,
        moment(observation.date),
        observation.evidence.source != "agent",
        observation.state in OPEN_STATES,
    )


def _tracked(issue: Issue, placed: Iterable[tuple[int, Observation]]) -> StateTracker:
    tracker, of_runs, applied = StateTracker(), list(observations_in_runs(issue)), 0
    for known, observation in placed:
        for earlier in of_runs[applied:known]:
            tracker.apply(earlier)
        applied = max(applied, known)
        following = next((later.date for later in of_runs[applied:] if later.date), None)
        tracker.apply(
            observation._replace(date=min(observation.date, following, key=moment))
            if observation.date and following
            else observation
        )
    for later in of_runs[applied:]:
        tracker.apply(later)
    tracker.expire()
    return tracker


def _with_returns(runs: tuple[Run, ...], regressed: Iterable[Issue]) -> tuple[Run, ...]:
    """A run that reports what a person, a fix log or a commit had called fixed lists it as back."""
    returned: dict[str | None, list[str]] = defaultdict(list)
    for issue in regressed:
        for event in issue.events:
            if event.kind == "back":
                returned[event.run].append(issue.id)

    def updated(run: Run) -> Run:
        back = dict.fromkeys((*run.changes.back, *returned[run.id]))
        lists = {
            name: tuple(issue for issue in getattr(run.changes, name) if issue not in back)
            for name in ("new", "unchanged")
        }
        return run.model_copy(
            update={"changes": run.changes.model_copy(update={**lists, "back": tuple(back)})}
        )

    return tuple(updated(run) if run.id in returned else run for run in runs)
