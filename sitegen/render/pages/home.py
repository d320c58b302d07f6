"""The overview: can we ship, what comes first, are we getting better, and can the data be trusted?"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sitegen.analysis.gate import SHIP_WORDS
from sitegen.model.history import all_diagnostics
from sitegen.model.scales import BROKEN_AGENT_STATES
from sitegen.render.catalog import MISCOUNTED, Catalog, is_never_rechecked
from sitegen.render.page import Page, paged
from sitegen.render.pages.plan import step_view
from sitegen.render.pages.trends import outlook_chart

_SHOWN = 5
_RELEASE_SHOWN = 3
_RELEASE_LISTS = {"found": "Found", "worse": "Worse", "closed": "Closed", "left_open": "Left open"}


def pages(catalog: Catalog, intro: str) -> Iterator[Page]:
    history = catalog.history
    gate = history.newest_gate
    steps = history.plan.prioritized_recommendations
    release = {
        key: catalog.issue_rows(getattr(history.release, key)) for key in _RELEASE_LISTS if history.release
    }
    lists = [
        (f"release/{key.replace('_', '-')}.html", _RELEASE_LISTS[key], rows) for key, rows in release.items()
    ]
    view = {
        "intro": intro,
        "ship": history.ship,
        "ship_words": history.ship and SHIP_WORDS[history.ship.answer],
        "gate": gate,
        "newest": [catalog.run_rows[key] for key in gate.runs[-_SHOWN:]] if gate else [],
        "open_counts": catalog.open_counts,
        "states": Counter(issue.state for issue in history.issues),
        "outlooks": Counter(issue.outlook for issue in history.issues),
        "proposals": len(history.plan.proposals),
        "notices": history.notices,
        "regressed": sum(issue.regressed and issue.is_open for issue in history.issues),
        "never_rechecked": sum(map(is_never_rechecked, history.issues)),
        "withheld": sum(issue.withheld for issue in history.issues),
        "steps": [step_view(step, catalog) for step in steps[:_SHOWN]],
        "step_count": len(steps),
        "chart": outlook_chart(catalog, height=150),
        "direction": _direction(catalog),
        "trust": _trust(catalog),
        "runs": [catalog.run_rows[run.id] for run in history.runs[: -_SHOWN - 1 : -1]],
        "files": catalog.hot_files[:_SHOWN],
        "agents": [
            (record.name, record.failures, Counter(one.code for _, one in record.diagnostics))
            for record in catalog.agents[:_SHOWN]
            if record.diagnostics or record.failures
        ],
        "release": history.release,
        "release_lists": [
            (url, title, rows[:_RELEASE_SHOWN], len(rows))
            for url, title, rows in lists
            if rows or title != "Worse"
        ],
    }
    yield Page("index.html", "home.html", "Overview", view)
    for url, title, rows in lists:
        yield from paged(url, "release.html", title, rows, {"release": history.release})


def _direction(catalog: Catalog) -> dict[str, Any] | None:
    """The later half of the time, with the runs of both halves: less reviewing is not better code."""
    periods = catalog.trends.periods
    if len(periods) < 2:
        return None
    half = len(periods) // 2
    release = catalog.history.release
    earlier, later = ([], periods) if release else (periods[-2 * half : -half], periods[-half:])
    opened, closed = sum(period.opened for period in later), sum(period.closed for period in later)
    return {
        "since": release.since if release else earlier[-1].label,
        "before": periods[-1].open_issues.total() - opened + closed,
        "likely_fixed": periods[-1].outlooks["likely_fixed"],
        "opened": opened,
        "closed": closed,
        "runs": sum(len(period.runs) for period in later),
        "runs_before": None if release else sum(len(period.runs) for period in earlier),
    }


def _trust(catalog: Catalog) -> dict[str, int]:
    history = catalog.history
    runs = history.runs
    levels = Counter(diagnostic.level for diagnostic in all_diagnostics(history))
    return {
        "runs": len(runs),
        "whole": sum(run.is_whole for run in runs),
        "miscounted": sum(row.doubt == MISCOUNTED for row in catalog.run_rows.values()),
        "errors": levels["error"],
        "warnings": levels["warning"],
        "failed_agents": sum(agent.state in BROKEN_AGENT_STATES for run in runs for agent in run.agents),
        "not_understood": sum(file.fate == "not_understood" for file in history.files),
        "inferred": sum(run.inferred for run in runs),
        "undated": sum(run.date is None for run in runs),
        "redactions": history.redactions,
    }
