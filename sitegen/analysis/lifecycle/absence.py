"""Tells when a run's silence about an issue means something."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sitegen.analysis.matching import Matches
from sitegen.analysis.matching.places import is_same_file
from sitegen.analysis.matching.terms import file_term
from sitegen.analysis.ordering import Scope, Series, scope_of, series_of
from sitegen.model import Finding, Run
from sitegen.model.scales import BROKEN_AGENT_STATES

# Tells which runs of a review looked at it side by side, such as two agents' reports on one round.

_ANONYMOUS = ""


@dataclass(slots=True, eq=False)
class Round:
    """Runs of one review, none of which is later than another."""

    latest: Run
    agents: set[str] = field(default_factory=set)
    reported: set[str] = field(default_factory=set)  # The issues that any of them says are there.


def rounds_of(runs: Sequence[Run], matches: Sequence[Matches]) -> list[Round]:
    """The round of each run."""
    current: dict[Series, Round] = {}
    rounds = []
    for run, matched in zip(runs, matches, strict=True):
        agents = {agent.name for agent in run.agents} or {_ANONYMOUS}
        round_ = current.get(series := series_of(run))
        if round_ is None or not _is_beside(run, agents, round_):
            round_ = current[series] = Round(run)
        round_.latest = run
        round_.agents |= agents
        for finding, issue in zip(run.findings, matched.findings, strict=True):
            if finding.is_live:
                round_.reported.add(issue)
        for resolution, subject in zip(run.resolutions, matched.resolutions, strict=True):
            if subject and resolution.outcome == "open":
                round_.reported.add(subject)
        rounds.append(round_)
    return rounds


def _is_beside(run: Run, agents: set[str], round_: Round) -> bool:
    other = round_.latest
    if (run.round, run.parent) != (other.round, other.parent):
        return False
    same_day = (run.date or "")[:10] == (other.date or "")[:10]
    other_agents = agents.isdisjoint(round_.agents)
    if run.round is None:
        return same_day and other_agents and run.partial == other.partial
    return same_day or other_agents


# Tells which issues a run would have reported again, if they were still there.

_Files = tuple[str, ...] | None
_TRUNKS = ("main", "master", "trunk", "develop")


def has_failed(run: Run) -> bool:
    return run.verdict == "incomplete"


class Absences:
    """Who has reported each issue, in which scope. Silence closes one only if no other scope has it."""

    def __init__(self) -> None:
        self._reports: dict[Series, dict[Scope, _Reports]] = defaultdict(dict)
        # The scopes that have each issue, in the order of their latest reports.
        self._scopes: dict[str, dict[Scope, None]] = defaultdict(dict)
        self._latest: tuple[Run, Scope, _Reports] | None = None

    def add(self, issue: str, finding: Finding, run: Run, path: str) -> None:
        if self._latest is None or self._latest[0] is not run:
            scope = scope_of(run)
            self._latest = run, scope, self._reports[series_of(run)].setdefault(scope, _Reports())
        _, scope, reports = self._latest
        reports.add(issue, finding, run, path)
        self._scopes[issue].pop(scope, None)
        self._scopes[issue][scope] = None

    def missed_by(self, run: Run, round_: Round) -> set[str]:
        """The issues that are gone with this run."""
        ours = scope_of(run)
        missed: set[str] = set()
        for scope, reports in self._reports[series_of(run)].items():
            if ours.covers(scope):
                missed |= reports.missed_by(run, round_)
        return {issue for issue in missed if not self._is_elsewhere(issue, ours)}

    def forget(self, issue: str) -> None:
        """Something says that it is closed, which holds for every scope."""
        self._scopes.pop(issue, None)

    def _is_elsewhere(self, issue: str, ours: Scope) -> bool:
        """Takes the issue from our scope, and tells whether another still has it."""
        scopes = list(self._scopes[issue])
        last = max((place for place, scope in enumerate(scopes) if ours.covers(scope)), default=0)
        # What a branch reported before the trunk did has been merged, and nobody will scan that branch again.
        merged = {scope for scope in scopes[:last] if ours.branch in _TRUNKS and scope[:-1] == ours[:-1]}
        merged -= {scope for scope in merged if scope.branch in _TRUNKS}
        self._scopes[issue] = {scope: None for scope in scopes if not (ours.covers(scope) or scope in merged)}
        return bool(self._scopes[issue])


class _Reports:
    """The issues that each agent of one review has reported, until it looks again and leaves them out."""

    def __init__(self) -> None:
        # By agent, file name and path, so that a run costs no more than its scope.
        self._issues: dict[str, dict[str, dict[str, set[str]]]] = defaultdict(dict)

    def add(self, issue: str, finding: Finding, run: Run, path: str) -> None:
        for agent in finding.agents or _reviewers(run) or [_ANONYMOUS]:
            self._issues[agent].setdefault(file_term(path), {}).setdefault(path, set()).add(issue)

    def missed_by(self, run: Run, round_: Round) -> set[str]:
        """The issues that the run's round leaves out, though an agent of the run should have seen them."""
        broken = _broken_agents(run)
        missed: set[str] = set()
        for agent, scope in _scopes(run, broken).items():
            for path, issues in self._in_scope(agent, scope):
                left_out = issues - round_.reported
                issues -= left_out
                # An agent that broke down might have been the one to report it again.
                for other in filter(None, broken):
                    left_out -= self._issues[other].get(file_term(path), {}).get(path, set())
                missed |= left_out
        return missed

    def _in_scope(self, agent: str, scope: _Files) -> Iterator[tuple[str, set[str]]]:
        """The agent's issues in each file that it looked at. Files that are left with none are dropped."""
        by_name = self._issues[agent]
        looked_at = (
            [(name, None) for name in by_name] if scope is None else [(file_term(p), p) for p in scope]
        )
        for name, seen in looked_at:
            paths = by_name.get(name, {})
            for path in [path for path in paths if seen is None or is_same_file(seen, path)]:
                yield path, paths[path]
                if not paths[path]:
                    del paths[path]
            if not paths:
                by_name.pop(name, None)


def _reviewers(run: Run) -> list[str]:
    return [agent.name for agent in run.agents if agent.role == "reviewer"]


def _broken_agents(run: Run) -> set[str | None]:
    """The agents whose findings we may not have in full. None stands for a fault that is no agent's."""
    if run.is_whole:
        return set()
    broken = {entry.agent for entry in run.diagnostics if entry.gap or entry.level == "error"}
    broken |= {agent.name for agent in run.agents if agent.state in BROKEN_AGENT_STATES}
    return broken if broken and not has_failed(run) else broken | {None}


def _scopes(run: Run, broken: set[str | None]) -> dict[str, _Files]:
    """What each agent whose silence counts looked at. None stands for all that it had looked at before."""
    if run.partial or not broken.issubset(_reviewers(run)):
        return {}
    scopes = {
        agent.name: agent.scope
        for agent in run.agents
        if agent.state == "complete" and agent.name not in broken
    }
    if not run.agents:
        scopes[_ANONYMOUS] = None
    return {agent: scope for agent, scope in scopes.items() if scope is not None or not run.moving_target}
