"""Weaves people's decisions into an issue's events, and tells what state that leaves it in."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from sitegen.analysis.triage.clock import has_passed
from sitegen.analysis.triage.file import Entry
from sitegen.model import Decision, Event, Issue
from sitegen.model.dates import moment
from sitegen.model.issue import EventKind, TriageState
from sitegen.model.scales import OPEN_STATES, IssueState

_KINDS: dict[IssueState, EventKind] = {
    "fixed": "fixed",
    "gone": "gone",
    "accepted": "accepted",
    "rejected": "rejected",
    "open": "reopened",
    "needs_review": "reopened",
}
# The states that a later run can give an issue in spite of a decision.
_OVERRULED_BY: dict[TriageState, frozenset[IssueState]] = {
    "fixed": OPEN_STATES,
    "accepted": frozenset({"fixed"}),
    "rejected": frozenset(),
    "open": frozenset({"fixed", "gone", "rejected"}),
}


def decide(issue: Issue, entries: Sequence[Entry], run_order: Mapping[str, int]) -> Issue:
    """The issue after these decisions, which are in the file's order."""
    timeline = _Timeline(issue)
    heard = 0
    for entry in entries:
        known = max(_events_before(entry, issue, run_order), heard, 1)
        for event in issue.events[heard:known]:
            timeline.hear(event)
        timeline.rule(entry, next((event.date for event in issue.events[known:] if event.date), None))
        heard = known
    for event in issue.events[heard:]:
        timeline.hear(event)
    return timeline.end(entries[-1])


def _events_before(entry: Entry, issue: Issue, run_order: Mapping[str, int]) -> int:
    """How many of the issue's events its author knew of. The runs' order is surer than their dates."""
    events = issue.events
    named = next((index for index, event in enumerate(events, start=1) if entry.finding in event.findings), 0)
    if entry.last_run and entry.last_run in run_order:
        last = run_order[entry.last_run]
        return max(named, sum(run_order.get(event.run or "", 0) <= last for event in events))
    if entry.date:
        end = moment(entry.date if "T" in entry.date else f"{entry.date}T23:59:59")
        return max(named, sum(moment(event.date) <= end for event in events))
    return named if entry.state == "fixed" else len(events)


class _Timeline:
    def __init__(self, issue: Issue) -> None:
        self._issue = issue
        self._events: list[Event] = []
        self._holding: Entry | None = None
        self._by_runs: IssueState = issue.state  # What the runs alone make of it so far.
        self._regressed = issue.regressed

    def hear(self, event: Event) -> None:
        if event.date:
            self._expire(before=event.date)
        self._by_runs = event.state
        held = self._holding
        if held and event.state not in _OVERRULED_BY[held.state]:
            event = event.model_copy(update={"state": held.state})
        elif held and held.state != "accepted":  # An acceptance holds again if the problem comes back.
            self._holding = None
            if held.state == "fixed":
                self._regressed = True
                event = event.model_copy(update={"kind": "back"})
        self._events.append(event)

    def rule(self, entry: Entry, next_date: str | None) -> None:
        if entry.date:
            self._expire(before=entry.date)
        self._holding = entry
        when = min(entry.date, next_date, key=moment) if entry.date and next_date else entry.date
        self._add(entry.state, when, entry.reason)

    def end(self, last: Entry) -> Issue:
        self._expire(before=None)
        decision = Decision(
            **last.model_dump(include={"finding", "state", "reason", "date", "until"}),
            in_force=self._holding is not None,
        )
        return self._issue.model_copy(
            update={
                "state": self._events[-1].state,
                "regressed": self._regressed,
                "events": tuple(self._events),
                "decision": decision,
            }
        )

    def _expire(self, before: str | None) -> None:
        until = self._holding.until if self._holding else None
        if until is None or not has_passed(until):
            return
        day_after = (date.fromisoformat(until) + timedelta(days=1)).isoformat()
        if before is None or moment(day_after) <= moment(before):
            self._holding = None
            if self._events[-1].state != self._by_runs:
                self._add(self._by_runs, day_after, f"The acceptance ended on {until}.")

    def _add(self, state: IssueState, when: str | None, note: str) -> None:
        # No event is dated before the one that it follows, or a chart would close an issue before it opens.
        dates = [when, *(event.date for event in self._events)]
        severity = self._events[-1].severity if self._events else self._issue.severity
        self._events.append(
            Event(kind=_KINDS[state], state=state, severity=severity, date=max(dates, key=moment), note=note)
        )
