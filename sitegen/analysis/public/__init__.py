"""The history as anyone may see it. Only allowed fields are copied, so a new field starts out withheld."""

from collections import Counter
from typing import Any

from pydantic import BaseModel

from sitegen.analysis.gate import shortfalls
from sitegen.analysis.ordering import scope_of
from sitegen.analysis.plan import add_plans
from sitegen.analysis.public.selection import Selection, is_harmless
from sitegen.analysis.security import labels_name_security
from sitegen.model import (
    Agent,
    Candidate,
    Claim,
    Decision,
    Diagnostic,
    Drift,
    Event,
    Evidence,
    FileRecord,
    Finding,
    Gate,
    GateDefinition,
    History,
    Issue,
    Link,
    Origin,
    Plan,
    Run,
    StaticTool,
    VerdictBasis,
)
from sitegen.project.git import COMMIT
from sitegen.project.settings import Settings


def public_view(history: History) -> History:
    """The same runs, counts and trends, with no word of a grave or security issue that is still unfixed."""
    if history.public:
        return history
    selection = Selection(history)
    names = _Names(history, selection)
    claims = _PublicClaims(selection, names)
    runs = _PublicRuns(selection, names, claims)
    public = History(
        runs=tuple(map(runs.run, history.runs)),
        issues=tuple(map(claims.issue, history.issues)),
        diagnostics=tuple(map(runs.diagnostic, history.diagnostics)),
        files=tuple(
            FileRecord(root=file.root, path=f"withheld-{number}", fate=file.fate)
            for number, file in enumerate(history.files, 1)
        ),
        gate=_public_gate(history.gate, {}),
        newest_gate=_public_gate(history.newest_gate, runs.renamed),
        ship=history.ship,
        notices=history.notices,
        redactions=history.redactions,
        public=True,
        release=history.release and history.release.model_copy(update={"earlier": ()}),
    )
    # The plans are made again from what is left. The settings reach them through the gates' limits.
    return add_plans(public, Settings())


# Public names for runs, reviews and agents. Branches and files are often named for their problem.


class _Names:
    def __init__(self, history: History, selection: Selection) -> None:
        self._screen = selection.screen
        touched = {e.run for issue in history.issues if issue.id in selection.issues for e in issue.events}
        telling = {run.review for run in history.runs if run.id in touched or self._may_tell(run, selection)}
        reviews = dict.fromkeys(run.review for run in history.runs if run.review in telling)
        self._reviews = {review: f"Unnamed review {number}" for number, review in enumerate(reviews, 1)}
        self._titles: dict[str, str] = {}
        seen: Counter[str] = Counter()
        for run in history.runs:
            if run.review in telling:
                seen[run.review] += 1
                self._titles[run.id] = f"{self._reviews[run.review]}, run {seen[run.review]}"

        # An agent that has reported nothing else would be named for withheld findings alone.
        reporters: dict[bool, set[str]] = {True: set(), False: set()}
        for finding in (finding for run in history.runs for finding in run.findings):
            reporters[selection.withholds(finding)].update(finding.agents)
        self._unnamed = reporters[True] - reporters[False]
        self._agents: dict[str, str] = {}
        self._numbered = 0
        self._targets: dict[tuple[str, str | None], str] = {}

    def keeps(self, run: Run) -> bool:
        """Whether the run's own title, branch and file names may be shown."""
        return run.id not in self._titles

    def title(self, run: Run) -> str:
        return self._titles.get(run.id, run.title)

    def review(self, run: Run) -> str:
        return self._reviews.get(run.review, run.review)

    def target(self, run: Run) -> str | None:
        """A number for the image or service that is left unnamed, so that no other's run follows this one."""
        service = "" if self.keeps(run) or run.inferred else scope_of(run).service
        if not (service or run.target):
            return None
        return self._targets.setdefault((service, run.target), f"Target {len(self._targets) + 1}")

    def agent(self, name: str) -> str:
        if name not in self._agents:
            hidden = name in self._unnamed or not self._screen.passes(name)
            self._numbered += hidden
            self._agents[name] = f"Unnamed agent {self._numbered}" if hidden else name
        return self._agents[name]

    def agents(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(self.agent, names))

    def _may_tell(self, run: Run, selection: Selection) -> bool:
        names = " ".join(
            filter(None, (run.title, run.review, run.path, run.branch, run.stated_id, run.parent))
        )
        return (
            run.has_gaps  # What we could not read may be as grave as anything.
            or any(map(selection.withholds, run.findings))
            or any(resolution.outcome == "open" for resolution in run.resolutions)
            or labels_name_security(names)
            or not self._screen.passes(names)
        )


# The fields of findings, candidates and issues that may be published. A field not named here never is.

_WITHHELD = "Withheld"
_NOWHERE = Origin(path="")


def _fields_of(record: BaseModel, names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names.split()}


class _PublicClaims:
    def __init__(self, selection: Selection, names: _Names) -> None:
        self._selection, self._names, self._screen = selection, names, selection.screen

    def of_run(self, run: Run) -> tuple[tuple[Finding, ...], tuple[Candidate, ...]]:
        # A candidate's id can be its agent's own words.
        ids = {candidate.id: f"c{number}" for number, candidate in enumerate(run.candidates, 1)}
        withheld = {
            claim for item in run.findings if self._selection.withholds(item) for claim in item.candidates
        }
        shown = {claim for item in run.findings if self._is_in_full(item) for claim in item.candidates}
        findings = tuple(
            self._finding(finding, run, tuple(ids[claim] for claim in finding.candidates if claim in ids))
            for finding in run.findings
        )
        candidates = tuple(
            self._candidate(claim, run, ids[claim.id], claim.id in withheld, claim.id in shown)
            for claim in run.candidates
        )
        return findings, candidates

    def issue(self, issue: Issue) -> Issue:
        fields = _fields_of(
            issue, "id severity state outlook regressed findings lead url first_seen last_seen"
        )
        withheld = issue.id not in self._selection.shown
        in_full = not withheld and issue.id not in self._selection.title_only
        # An event's note is cut from a later report, and may go on to other findings.
        events = tuple(
            Event(**_fields_of(e, "kind state severity date run findings evidence")) for e in issue.events
        )
        last = max((index for index, item in enumerate(issue.evidence) if item.firm), default=0)
        kept = issue.evidence if in_full else issue.evidence[: max(last, events[-1].evidence or 0) + 1]
        fields["evidence"] = tuple(self._evidence(item, in_full) for item in kept)
        decision = issue.decision and Decision(
            **_fields_of(issue.decision, "finding state date until in_force"),
            reason=(self._screen.text(issue.decision.reason) if in_full else "") or _WITHHELD,
        )
        if withheld:
            return Issue(**fields, title=_WITHHELD, events=events, decision=decision, withheld=True)
        if in_full:
            fields |= _fields_of(issue, "code path line category")
            fields["links"] = tuple(
                Link(finding=link.finding, to=link.to, reason=self._screen.text(link.reason) or _WITHHELD)
                for link in issue.links
            )
        title, agents = self._title(issue.title), self._names.agents(issue.agents)
        return Issue(**fields, title=title, agents=agents, events=events, decision=decision)

    def _evidence(self, item: Evidence, in_full: bool) -> Evidence:
        """A commit or document may speak of several findings, and its very name would lead to the others."""
        fields = _fields_of(item, "source says firm date")
        if item.source == "review" and "/" not in item.ref:
            return Evidence(**fields, ref=item.ref, note="" if item.firm else item.note)
        if not in_full or not self._selection.can_show(item):
            return Evidence(**fields, ref="")
        # Documents are not published, so neither their paths nor their pages are.
        ref = item.ref if item.source not in ("document", "review") else ""
        return Evidence(**fields, **_fields_of(item, "quote note commit"), ref=ref)

    def _is_in_full(self, finding: Finding) -> bool:
        return not self._selection.withholds(finding) and finding.issue not in self._selection.title_only

    def _finding(self, finding: Finding, run: Run, candidates: tuple[str, ...]) -> Finding:
        fields = {**_fields_of(finding, "id severity status issue"), "candidates": candidates}
        if self._selection.withholds(finding):
            return Finding(**fields, title=_WITHHELD, origin=_NOWHERE, withheld=True)
        if not self._is_in_full(finding):
            agents = self._names.agents(finding.agents)
            return Finding(**fields, title=self._title(finding.title), agents=agents, origin=_NOWHERE)
        return Finding(
            **fields,
            **self._account(finding, run),
            fix_type=finding.fix_type,
            thread=finding.thread,
            ruling=self._screen.text(finding.ruling),
            agent_prompt=self._screen.text(finding.agent_prompt),
            manual_steps=finding.manual_steps if self._screen.passes(*finding.manual_steps) else (),
        )

    def _candidate(self, claim: Candidate, run: Run, key: str, withheld: bool, shown: bool) -> Candidate:
        """Only one that stands behind a published finding has text. The rest keep the agents' shares."""
        if withheld or not is_harmless(claim):
            agents = self._names.agents(claim.agents) if shown and not withheld else ()
        elif shown and self._screen.passes(claim.title, *(place.path for place in claim.locations)):
            return Candidate(id=key, severity=claim.severity, **self._account(claim, run))
        else:
            agents = self._names.agents(claim.agents)
        return Candidate(id=key, severity=claim.severity, title=_WITHHELD, agents=agents, origin=_NOWHERE)

    def _account(self, claim: Claim, run: Run) -> dict[str, Any]:
        screen = self._screen
        return {
            **_fields_of(claim, "stated_severity stated_id category confidence stated_confidence locations"),
            "title": self._title(claim.title),
            "agents": self._names.agents(claim.agents),
            "origin": claim.origin if self._names.keeps(run) else _NOWHERE,
            "description": screen.text(claim.description),
            "suggestion": screen.text(claim.suggestion),
            "snippets": tuple(item for item in claim.snippets if screen.passes(item.path, item.code)),
            "details": tuple(item for item in claim.details if screen.passes(item.label, item.text)),
        }

    def _title(self, title: str) -> str:
        return self._screen.text(title) or _WITHHELD


# The fields of a run that may be published. A field not named here never is.

_DRIFT_WORDS = {True: "drifted", False: "no drift", None: "unknown"}
# Messages quote titles, paths and the artifacts' own text.
_MESSAGE = "The file and cause are withheld. `sitegen check` names them."


class _PublicRuns:
    def __init__(self, selection: Selection, names: _Names, claims: _PublicClaims) -> None:
        self._screen, self._names, self._claims = selection.screen, names, claims
        self.renamed: dict[str, str] = {}  # Each reason of a gate so far, with its public wording.

    def run(self, run: Run) -> Run:
        findings, candidates = self._claims.of_run(run)
        named = self._names.keeps(run)
        basis = run.verdict_basis
        public = Run(
            **_fields_of(run, "id source root url date verdict round declared_counts changes"),
            **_fields_of(run, "partial moving_target inferred archived uncommitted date_from_git"),
            **_fields_of(run, "sureness subject subject_guessed"),
            **(_fields_of(run, "path stated_id parent branch") if named else {"path": run.id}),
            title=self._names.title(run),
            review=self._names.review(run),
            target=self._names.target(run),
            repository=self._screen.text(run.repository) or None,
            commit=run.commit if COMMIT.fullmatch(run.commit or "") else None,
            verdict_basis=VerdictBasis(
                stated=run.verdict if basis.stated or basis.stated_by else None, computed=basis.computed
            ),
            agents=tuple(map(self._agent, run.agents)),
            findings=findings,
            candidates=candidates,
            static_tools=tuple(map(self._tool, run.static_tools)),
            drift=run.drift and _drift(run.drift),
            plan=Plan(ci_gate_definition=_limits(run.plan.ci_gate_definition)),
            diagnostics=tuple(map(self.diagnostic, run.diagnostics)),
        )
        self.renamed.update(zip(shortfalls(run), shortfalls(public), strict=True))
        return public.model_copy(update={"gate": _public_gate(run.gate, self.renamed)})

    def diagnostic(self, diagnostic: Diagnostic) -> Diagnostic:
        return Diagnostic(
            **_fields_of(diagnostic, "level recorded root gap"),
            code=self._screen.text(diagnostic.code) or "withheld",
            message=_MESSAGE,
            agent=diagnostic.agent and self._names.agent(diagnostic.agent),
        )

    def _agent(self, agent: Agent) -> Agent:
        return Agent(
            **_fields_of(agent, "state role is_person duration_seconds attempts"),
            name=self._names.agent(agent.name),
            model=self._screen.text(agent.model) or None,
        )

    def _tool(self, tool: StaticTool) -> StaticTool:
        return StaticTool(
            **_fields_of(tool, "status required blocks blocking_count warning_count"),
            name=self._screen.text(tool.name) or _WITHHELD,
        )


def _public_gate(gate: Gate | None, renamed: dict[str, str]) -> Gate | None:
    """The same result. Its reasons hold only counts and agents' names, so those are all that can change."""
    return gate and Gate(
        **_fields_of(gate, "passed blocking unrated runs limits_from"),
        reasons=tuple(renamed.get(reason, reason) for reason in gate.reasons),
        limits=_limits(gate.limits) or GateDefinition(),
    )


def _limits(limits: GateDefinition | None) -> GateDefinition | None:
    return limits and GateDefinition(
        **_fields_of(limits, "block_on_critical block_on_high max_medium_issues")
    )


def _drift(drift: Drift) -> Drift:
    return Drift(**_fields_of(drift, "drifted override_used"), stated_status=_DRIFT_WORDS[drift.drifted])
