"""The one rule that turns an issue's firm evidence, in order, into its state."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from sitegen.analysis.clock import has_passed
from sitegen.model import Event, Evidence, Issue
from sitegen.model.dates import moment
from sitegen.model.issue import EventKind
from sitegen.model.scales import OPEN_STATES, IssueState, Severity

_KINDS: dict[IssueState, EventKind] = {
    "fixed": "fixed",
    "gone": "gone",
    "accepted": "accepted",
    "rejected": "rejected",
    "open": "reopened",
    "needs_review": "reopened",
}
# The states that later evidence can give an issue in spite of a person's decision.
_OVERRULED_BY: dict[IssueState, frozenset[IssueState]] = {
    "fixed": OPEN_STATES,
    "accepted": frozenset({"fixed"}),
    "rejected": frozenset(),
    "open": frozenset({"fixed", "gone", "rejected"}),
}
_RISEN = "The acceptance ended, as the severity rose."
_REPEATED = "Its review has been overwritten since, and reports it again."


class Observation(NamedTuple):
    """A piece of evidence, with what the tracker needs to know of it."""

    evidence: Evidence
    state: IssueState  # What it alone would make of the issue.
    date: str | None = None
    note: str = ""  # Markdown.
    # Of a run: which, its findings, its rating, and whether it is no later than what closed the issue.
    run: str | None = None
    findings: tuple[str, ...] = ()
    severity: Severity | None = None
    is_beside: bool = False
    # Of a decision: its last day, the run that rates the issue graver, and whether it is reported anew.
    until: str | None = None
    risen_in: str | None = None
    is_repeated: bool = False


def observations_in_runs(issue: Issue) -> Iterator[Observation]:
    """What the runs said of an issue that has no other evidence yet."""
    was_open = True
    for event, evidence in zip(issue.events, issue.evidence, strict=True):
        is_beside = event.kind == "reported" and not was_open
        yield Observation(
            evidence,
            event.state,
            event.date,
            event.note,
            event.run,
            event.findings,
            event.severity,
            is_beside,
        )
        was_open = event.state in OPEN_STATES


class StateTracker:
    """The latest evidence wins, but a person's decision holds until something may overrule it."""

    __slots__ = ("_undecided", "decision", "events", "evidence", "regressed")

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.evidence: list[Evidence] = []
        self.regressed = False
        self.decision: Observation | None = None  # The one in force.
        self._undecided: IssueState | None = None  # The state if no person had decided.

    @property
    def state(self) -> IssueState | None:
        return self.events[-1].state if self.events else None

    def apply(self, observation: Observation) -> None:
        if observation.date:
            self.expire(before=observation.date)
        self.evidence.append(observation.evidence)
        if observation.evidence.source == "triage":
            self._apply_decision(observation)
        else:
            self._apply_report(observation)

    def expire(self, before: str | None = None) -> None:
        """End an acceptance whose last day has passed, and was before that date."""
        until = self.decision.until if self.decision else None
        if until is None or not has_passed(until):
            return
        day_after = (date.fromisoformat(until) + timedelta(days=1)).isoformat()
        if before is None or moment(day_after) <= moment(before):
            self.decision = None
            if self._undecided and self.state != self._undecided:
                self._add(self._undecided, day_after, f"The acceptance ended on {until}.")

    def _apply_report(self, observation: Observation) -> None:
        kind, state, note = self._kind_of(observation), observation.state, observation.note
        self._undecided, held = state, self.decision
        if held and held.state == "accepted" and observation.run and observation.run == held.risen_in:
            self.decision, kind, note = None, _KINDS[state], _RISEN
        elif held and state not in _OVERRULED_BY[held.state]:
            state = held.state
        elif held and held.state != "accepted":  # An acceptance holds again if the problem comes back.
            self.decision = None
            kind = "back" if held.state == "fixed" and observation.run else kind
        self.regressed |= kind == "back"
        if observation.run is None:
            if state != self.state:
                self._add(state, observation.date, note, len(self.evidence) - 1)
            return
        assert observation.severity
        self.events.append(
            Event(
                kind=kind,
                state=state,
                severity=observation.severity,
                date=observation.date,
                run=observation.run,
                findings=observation.findings,
                note=note,
                evidence=len(self.evidence) - 1,
            )
        )

    def _kind_of(self, observation: Observation) -> EventKind:
        if observation.state not in OPEN_STATES:
            return _KINDS[observation.state]
        if self._undecided is None or self._undecided in OPEN_STATES or observation.is_beside:
            return "reported"
        return "back" if observation.run and self._undecided != "rejected" else "reopened"

    def _apply_decision(self, observation: Observation) -> None:
        self.decision = observation
        self._add(observation.state, observation.date, observation.note, len(self.evidence) - 1)
        # An overwritten review is a later report in the place of an earlier one.
        has_risen = observation.risen_in is not None and any(
            event.run == observation.risen_in for event in self.events
        )
        if (observation.state == "accepted" and has_risen) or (
            observation.state == "fixed" and observation.is_repeated
        ):
            assert self._undecided
            self.decision = None
            self.regressed |= observation.state == "fixed"
            self._add(
                self._undecided, observation.date, _RISEN if observation.state == "accepted" else _REPEATED
            )

    def _add(self, state: IssueState, when: str | None, note: str, evidence: int | None = None) -> None:
        # No event is dated before the one that it follows, or a chart would close an issue before it opens.
        when = max([when, *(event.date for event in self.events)], key=moment)
        kind, severity = _KINDS[state], self.events[-1].severity
        self.events.append(
            Event(kind=kind, state=state, severity=severity, date=when, note=note, evidence=evidence)
        )
