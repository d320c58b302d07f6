"""One issue's timeline: what each run says of it, as evidence."""

from collections.abc import Sequence

from sitegen.analysis.lifecycle.absence import Round, has_failed
from sitegen.analysis.lifecycle.state import Observation, StateTracker
from sitegen.model import Evidence, Finding, Issue, Link, Resolution, Run
from sitegen.model.dates import moment
from sitegen.model.issue import Says
from sitegen.model.scales import OPEN_STATES, SEVERITY_RANK, IssueState, Severity
from sitegen.model.urls import finding_url, issue_url
from sitegen.text.phrases import shortened

_MISSED = "This later round looked at the same code, and did not report it again."


class IssueTimeline:
    """An issue while the runs are read. It tells its tracker what each run says."""

    __slots__ = (
        "_closed_in",
        "_date",
        "_first_round",
        "_severity",
        "findings",
        "id",
        "last_seen",
        "lead",
        "links",
        "number",
        "tracker",
    )  # fmt: skip

    def __init__(self, number: int, first: Finding, round_: Round) -> None:
        self.number = number  # Its place among the issues, oldest first.
        self.id = first.id
        self.lead = first
        self.tracker = StateTracker()
        self.findings: list[Finding] = []
        self.links: list[Link] = []
        self.last_seen: str | None = None
        self._severity: Severity = "unknown"
        self._date: str | None = None
        self._first_round = round_
        self._closed_in: Round | None = None

    @property
    def is_open(self) -> bool:
        return self.tracker.state in OPEN_STATES

    @property
    def path(self) -> str | None:
        return self.lead.locations[0].path if self.lead.locations else None

    def add_run(
        self, run: Run, round_: Round, findings: Sequence[Finding], said: Sequence[Resolution]
    ) -> None:
        """Take in all that one run says of the issue. Where it says both, open outweighs closed."""
        live = [finding for finding in findings if finding.is_live]
        if findings:
            self._add(live or findings)
            self.findings += findings
        outcomes = {finding.status for finding in findings} | {entry.outcome for entry in said}
        says: Says = "open" if live or "open" in outcomes else "fixed" if "fixed" in outcomes else "rejected"
        notes = [entry.note for entry in said if says != "open" or entry.outcome == "open"]
        note = next(filter(None, notes + [item.ruling for item in findings if says != "open"]), "")
        doubt = "" if says == "open" else self._doubt(run, round_)
        evidence = Evidence(
            source="review",
            says=says,
            firm=not doubt,
            date=run.date,
            ref=run.id,
            quote=shortened(note) or (findings[0].title if findings else ""),
            note=doubt and f"It does not count, as {doubt}.",
            url=finding_url(run.id, findings[0].id) if findings else run.url,
        )
        state: IssueState = says
        if doubt:
            state, note = (
                self.tracker.state or "open",
                f"It is said to be {says}, but {doubt}.\n\n{note}".rstrip(),
            )
        # A finding that nobody has checked takes nothing from an earlier one that stands.
        elif (
            says == "open"
            and "open" not in outcomes
            and (self.tracker.state != "open" or "contested" in outcomes)
        ):
            state = "needs_review"
        self._apply(evidence, state, run, round_, tuple([finding.id for finding in findings]), note)
        if says == "open" or len(self.tracker.events) == 1:
            self.last_seen = self._date

    def add_missing_run(self, run: Run, round_: Round) -> None:
        evidence = Evidence(
            source="review", says="fixed", firm=True, date=run.date, ref=run.id, note=_MISSED, url=run.url
        )
        self._apply(evidence, "gone", run, round_, (), "")

    def _add(self, findings: Sequence[Finding]) -> None:
        best = min(findings, key=_fitness_to_lead) if len(findings) > 1 else findings[0]
        if best.severity != "unknown":
            self._severity = best.severity
        # A later round often carries a finding over in one line, or only to say that it is fixed.
        if not self.findings or _standing(best) >= _standing(self.lead):
            self.lead = best

    def _doubt(self, run: Run, round_: Round) -> str:
        """Why the run's word does not close the issue."""
        if self.is_open and has_failed(run):
            return "that run did not finish"
        if self.is_open and self.id in round_.reported and round_ is not self._first_round:
            return "another run of that round reports it"
        return ""

    def _apply(
        self,
        evidence: Evidence,
        state: IssueState,
        run: Run,
        round_: Round,
        findings: tuple[str, ...],
        note: str,
    ) -> None:
        # A misdated recheck must not close an issue before it was reported.
        if run.date and (self._date is None or moment(run.date) >= moment(self._date)):
            self._date = run.date
        date, is_beside = run.date and self._date, self._closed_in is round_
        self.tracker.apply(
            Observation(evidence, state, date, note, run.id, findings, self._severity, is_beside)
        )
        if state not in OPEN_STATES:
            self._closed_in = round_

    def issue(self) -> Issue:
        lead, events = self.lead, self.tracker.events
        place = lead.locations[0] if lead.locations else None
        category = lead.category or next((f.category for f in self.findings if f.category), None)
        anchor = self.tracker.evidence[0].url if len(self.findings) == 1 else None
        return Issue(
            id=self.id,
            title=lead.title,
            severity=self._severity,
            state=events[-1].state,
            regressed=self.tracker.regressed,
            findings=tuple([finding.id for finding in self.findings]),
            lead=lead.id,
            url=anchor or issue_url(self.id),
            path=place.path if place else None,
            line=place.line if place else None,
            category=category and category.lower(),  # Tools differ in "Security" and "security".
            agents=tuple(sorted({agent for finding in self.findings for agent in finding.agents})),
            first_seen=next((event.date for event in events if event.date), None),
            last_seen=self.last_seen,
            events=tuple(events),
            evidence=tuple(self.tracker.evidence),
            links=tuple(self.links),
        )


def _standing(finding: Finding) -> tuple[bool, bool]:
    return finding.is_live, bool(finding.locations)


def _fitness_to_lead(finding: Finding) -> tuple[int, bool, bool, bool]:
    return (
        SEVERITY_RANK[finding.severity],
        finding.status != "open",
        not finding.locations,
        not finding.suggestion,
    )
