"""The reviewers as a subject: how each ran, what it was warned for, and how its claims fared."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from sitegen.model import Diagnostic, Finding, History, Issue, Run
from sitegen.model.scales import BROKEN_AGENT_STATES, AgentState, Severity

Outcome = Literal["fixed", "dismissed", "unclear", "left"]


@dataclass
class Share:
    """So many of a sample. An empty sample has no share."""

    count: int = 0
    sample: int = 0

    def add(self, holds: bool) -> None:
        self.count += holds
        self.sample += 1


@dataclass
class AgentRecord:
    name: str
    is_person: bool = False
    runs: list[Run] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)
    models: set[str] = field(default_factory=set)
    states: Counter[AgentState] = field(default_factory=Counter)
    retries: int | None = None  # None where no run records attempts.
    durations: list[float] = field(default_factory=list)
    findings: Counter[Severity] = field(default_factory=Counter)
    diagnostics: list[tuple[Run, Diagnostic]] = field(default_factory=list)
    # Of its claims in runs whose judge or coordinator finished.
    confirmed: Share = field(default_factory=Share)
    rejected: Share = field(default_factory=Share)
    # What became of the issues that it reported. One that it reports in every round counts once.
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    # Of those issues, in reviews that another bot finished too.
    shared: Share = field(default_factory=Share)

    @property
    def failures(self) -> int:
        return sum(self.states[state] for state in BROKEN_AGENT_STATES)


class _Records(dict[str, AgentRecord]):
    def __missing__(self, name: str) -> AgentRecord:
        return self.setdefault(name, AgentRecord(name))


def agent_records(history: History) -> list[AgentRecord]:
    """A record for every agent that anything names, by failures and then by diagnostics."""
    records = _Records()
    for run in history.runs:
        for name in _named_in(run):
            records[name].runs.append(run)
        _count_work(run, records)
        _count_findings(run, records)
        if is_judged(run):
            _count_rulings(run, records)
    _count_issues(history, records)
    return sorted(records.values(), key=lambda r: (-r.failures, -len(r.diagnostics), -len(r.runs), r.name))


def is_judged(run: Run) -> bool:
    """Whether a judge or coordinator finished, so that its claims have rulings."""
    return any(agent.role != "reviewer" and agent.state in ("complete", "invalid") for agent in run.agents)


def _named_in(run: Run) -> set[str]:
    claimants = {name for claim in (*run.findings, *run.candidates) for name in claim.agents}
    warned = {diagnostic.agent for diagnostic in run.diagnostics if diagnostic.agent}
    return {agent.name for agent in run.agents} | claimants | warned


def _count_work(run: Run, records: _Records) -> None:
    for agent in run.agents:
        record = records[agent.name]
        record.is_person |= agent.is_person
        record.roles.add(agent.role)
        record.states[agent.state] += 1
        if agent.model:
            record.models.add(agent.model)
        if agent.attempts is not None:
            record.retries = (record.retries or 0) + max(agent.attempts - 1, 0)
        if agent.duration_seconds is not None:
            record.durations.append(agent.duration_seconds)
    for diagnostic in run.diagnostics:
        if diagnostic.agent:
            records[diagnostic.agent].diagnostics.append((run, diagnostic))


def _count_findings(run: Run, records: _Records) -> None:
    for finding in run.findings:
        for name in finding.agents if finding.is_live else ():
            records[name].findings[finding.severity] += 1


def _count_issues(history: History, records: _Records) -> None:
    issues = {issue.id: issue for issue in history.issues}
    people = {name for name, record in records.items() if record.is_person}
    bots: dict[str, set[str]] = defaultdict(set)  # By review.
    reported: dict[tuple[str, str], list[tuple[str, Finding]]] = defaultdict(list)
    for run in history.runs:
        finished = (a for a in run.agents if a.role == "reviewer" and a.state in ("complete", "invalid"))
        bots[run.review].update(agent.name for agent in finished if not agent.is_person)
        for finding in run.findings:
            for name in finding.agents:
                reported[name, finding.issue or ""].append((run.review, finding))
    for (name, key), reports in reported.items():
        if issue := issues.get(key):
            records[name].outcomes[_outcome(issue, [finding for _, finding in reports])] += 1
            if any(bots[review] - {name} for review, _ in reports):
                records[name].shared.add(bool(set(issue.agents) - people - {name}))


def _outcome(issue: Issue, own: list[Finding]) -> Outcome:
    threads = [finding.thread for finding in own if finding.thread]
    if issue.state == "fixed":
        return "fixed"
    if issue.state in ("rejected", "accepted") or any(thread.answer == "declined" for thread in threads):
        return "dismissed"
    return "unclear" if issue.state == "gone" or any(thread.resolved for thread in threads) else "left"


def _count_rulings(run: Run, records: _Records) -> None:
    """A claim is a candidate, or a finding where the run kept none for that agent."""
    rulings = {claim: finding.status for finding in run.findings for claim in finding.candidates}
    claims = [(name, rulings.get(claim.id)) for claim in run.candidates for name in claim.agents]
    claimants = {name for name, _ in claims}
    claims += [(name, f.status) for f in run.findings for name in f.agents if name not in claimants]
    for name, status in claims:
        if status != "unverified":
            records[name].confirmed.add(status in ("open", "fixed"))
            records[name].rejected.add(status == "rejected")
