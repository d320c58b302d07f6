"""Findings, issues and review volume over time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from sitegen.analysis.trends import MAX_PERIODS, Period
from sitegen.model import Run
from sitegen.model.scales import SEVERITIES, Severity
from sitegen.render.catalog import Catalog
from sitegen.render.charts import Chart, Column, Series, column_chart
from sitegen.render.evidence import OUTLOOKS
from sitegen.render.page import Page
from sitegen.render.words import clip, day, label, when
from sitegen.text.phrases import counted

SEVERITY_SERIES = tuple(Series(severity, label(severity)) for severity in SEVERITIES)
_MOVES = (
    Series("new", "New"),
    Series("back", label("back")),
    *(Series(state, label(state), downward=True) for state in ("fixed", "gone", "accepted", "rejected")),
)
_OUTLOOKS = tuple(Series(outlook, label(outlook)) for outlook in OUTLOOKS)
_VOLUME = (Series("whole", "Complete"), Series("partial", "In doubt"))
_CATEGORIES_SHOWN = 15
_NOT_WHOLE = "Incomplete or miscounted, so there may be more"


def pages(catalog: Catalog) -> Iterator[Page]:
    trends = catalog.trends
    dated = [run for run in catalog.history.runs if run.date]
    view = {
        "unit": trends.unit,
        "dated": len(dated),
        "undated": len(trends.undated_runs),
        "undated_issues": trends.undated_issues,
        "per_run": run_chart("Findings per run", dated, lambda run: run.counts),
        "undated_chart": run_chart("Runs with no date", trends.undated_runs, lambda run: run.counts),
        "open_issues": period_chart(
            catalog, "Open issues", "Open issues", SEVERITY_SERIES, lambda period: period.open_issues
        ),
        "outlooks": outlook_chart(catalog),
        "moves": period_chart(catalog, "New against closed", "Issues", _MOVES, lambda period: period.moves),
        "findings": period_chart(
            catalog, "Findings over time", "Findings", SEVERITY_SERIES, lambda period: period.findings
        ),
        "volume": period_chart(
            catalog,
            "Review volume",
            "Runs",
            _VOLUME,
            lambda period: Counter("whole" if run.is_whole else "partial" for run in period.runs),
        ),
        "closing": [
            (severity, len(times), median(times), max(times))
            for severity in SEVERITIES
            if (times := trends.seconds_to_close.get(severity))
        ],
        "categories": _categories(catalog),
    }
    yield Page("trends/index.html", "trends.html", "Trends", view)


def run_chart(title: str, runs: Sequence[Run], counts: Callable[[Run], Mapping[Any, int]]) -> Chart:
    """A column for each of the newest runs."""
    shown = runs[-MAX_PERIODS:]
    name_of = when if len({day(run.date) for run in shown}) <= 2 else day
    columns = [
        Column(
            name_of(run.date),
            f"{when(run.date)} · {clip(run.title, 100)}",
            counts(run),
            run.url,
            "" if run.is_whole else _NOT_WHOLE,
        )
        for run in shown
    ]
    axis = "Run" if len(shown) == len(runs) else f"Run (the newest {len(shown)} of {len(runs):,})"
    return column_chart(title, axis, "Findings", SEVERITY_SERIES, columns)


def outlook_chart(catalog: Catalog, height: int = 180) -> Chart:
    title = "What we know of the open issues"
    return period_chart(catalog, title, "Open issues", _OUTLOOKS, lambda period: period.outlooks, height)


def period_chart(
    catalog: Catalog,
    title: str,
    y_name: str,
    series: Sequence[Series],
    values: Callable[[Period], Mapping[Any, int]],
    height: int = 180,
) -> Chart:
    """A column for each period, which leads to its runs."""
    trends = catalog.trends
    columns = [
        Column(p.label, f"{p.label} · {counted(len(p.runs), 'run')}", values(p), _runs_url(p))
        for p in trends.periods
    ]
    return column_chart(title, f"{trends.unit.capitalize()} (UTC)", y_name, series, columns, height)


def _runs_url(period: Period) -> str | None:
    if len(period.runs) < 2:
        return period.runs[0].url if period.runs else None
    name_of = when if ":" in period.label else day
    times = [name_of(run.date).replace(" ", "T") for run in period.runs]
    return f"runs/index.html?from={min(times)}&to={max(times)}"


def _categories(catalog: Catalog) -> list[tuple[str | None, Counter[Severity], int]]:
    """The largest categories, each with its open issues and the number closed."""
    still_open: dict[str | None, Counter[Severity]] = defaultdict(Counter)
    closed: Counter[str | None] = Counter()
    for issue in catalog.history.issues:
        still_open[issue.category][issue.severity] += issue.is_open
        closed[issue.category] += not issue.is_open
    names = sorted(still_open, key=lambda name: (-still_open[name].total(), -closed[name], name or ""))
    return (
        [(name, still_open[name], closed[name]) for name in names[:_CATEGORIES_SHOWN]] if any(names) else []
    )
