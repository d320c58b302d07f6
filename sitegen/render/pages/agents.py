"""The agent warning breakdown, and a page for each agent."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median
from typing import get_args

from sitegen.analysis.agents import AgentRecord, Outcome, Share
from sitegen.model import Run
from sitegen.model.history import all_diagnostics
from sitegen.model.scales import AgentState, Severity
from sitegen.model.urls import agent_url
from sitegen.render.catalog import Catalog
from sitegen.render.charts import Chart, Series
from sitegen.render.page import Page, paged
from sitegen.render.pages.diagnostics import kinds_of, problem_rows
from sitegen.render.pages.trends import period_chart, run_chart

_LEVELS = (Series("error", "Errors"), Series("warning", "Warnings"))
_KINDS_IN_GRID = 8
_RUNS_SHOWN = 20
_AGENTS_COMPARED = 30


@dataclass(frozen=True)
class AgentRow:
    name: str
    is_person: bool
    roles: list[str]
    models: list[str]
    runs: int
    states: dict[AgentState, int]
    broken: int
    retries: int | None
    duration: float | None  # The median, of so many `timed` runs.
    timed: int
    findings: Counter[Severity]
    kinds: Counter[str]
    confirmed: Share
    rejected: Share
    shared: Share
    outcomes: dict[Outcome, Share]  # Empty where it reported nothing.


def pages(catalog: Catalog) -> Iterator[Page]:
    rows = [_row(record) for record in catalog.agents]
    if catalog.history.public:  # It has no candidates, nor the agents of withheld findings, to count from.
        rows = [
            replace(row, confirmed=Share(), rejected=Share(), shared=Share(), outcomes={}) for row in rows
        ]
    problems = [pair for record in catalog.agents for pair in record.diagnostics]
    kinds = kinds_of(diagnostic for _, diagnostic in problems)
    view = {
        "compared": sorted((row for row in rows if row.outcomes), key=_bots_first)[:_AGENTS_COMPARED],
        "kinds": kinds,
        "grid": [kind.code for kind in sorted(kinds, key=lambda kind: -kind.count)[:_KINDS_IN_GRID]],
        "most": max((count for row in rows for count in row.kinds.values()), default=0),
        "total": len(problems),
        "of_no_agent": len(all_diagnostics(catalog.history)) - len(problems),
        "chart": _warnings_chart(catalog, None),
    }
    yield from paged("agents/index.html", "agents.html", "Agents", rows, view)
    for record, row in zip(catalog.agents, rows, strict=True):
        yield from _agent_pages(record, row, catalog)


def _bots_first(row: AgentRow) -> tuple[bool, int, str]:
    return row.is_person, -row.outcomes["fixed"].sample, row.name


def _agent_pages(record: AgentRecord, row: AgentRow, catalog: Catalog) -> Iterator[Page]:
    def findings(run: Run) -> Counter[Severity]:
        return Counter(f.severity for f in run.findings if f.is_live and record.name in f.agents)

    view = {
        "agent": row,
        "kinds": kinds_of(diagnostic for _, diagnostic in record.diagnostics),
        "warnings_chart": _warnings_chart(catalog, record.name) if record.diagnostics else None,
        "findings_chart": run_chart("Findings per run", [run for run in record.runs if run.date], findings),
        "runs": [
            (
                catalog.run_rows[run.id],
                next((a.state for a in run.agents if a.name == record.name), None),
                findings(run),
            )
            for run in record.runs[: -_RUNS_SHOWN - 1 : -1]
        ],
    }
    problems = problem_rows(reversed(record.diagnostics), catalog)
    yield from paged(agent_url(record.name), "agent.html", record.name, problems, view, filtered=True)


def _warnings_chart(catalog: Catalog, agent: str | None) -> Chart:
    return period_chart(
        catalog,
        "Warnings over time",
        "Warnings",
        _LEVELS,
        lambda period: Counter(
            d.level for run in period.runs for d in run.diagnostics if d.agent and agent in (None, d.agent)
        ),
    )


def _row(record: AgentRecord) -> AgentRow:
    issues = record.outcomes.total()
    return AgentRow(
        name=record.name,
        is_person=record.is_person,
        roles=sorted(record.roles),
        models=sorted(record.models),
        runs=len(record.runs),
        states=dict(sorted(record.states.items())),
        broken=record.failures,
        retries=record.retries,
        duration=median(record.durations) if record.durations else None,
        timed=len(record.durations),
        findings=record.findings,
        kinds=Counter(diagnostic.code for _, diagnostic in record.diagnostics),
        confirmed=record.confirmed,
        rejected=record.rejected,
        shared=record.shared,
        outcomes={name: Share(record.outcomes[name], issues) for name in get_args(Outcome) if issues},
    )
