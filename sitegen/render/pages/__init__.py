"""One module per part of the site. Each gathers what its templates show."""

from collections.abc import Iterator

from sitegen.model import History
from sitegen.project import Project
from sitegen.render.catalog import Catalog
from sitegen.render.feed import feed
from sitegen.render.page import Data, Page
from sitegen.render.pages import (
    agents,
    diagnostics,
    documents,
    home,
    hotspots,
    issues,
    moved,
    plan,
    runs,
    trends,
)
from sitegen.render.reports import Library
from sitegen.render.search_data import search_data


def all_pages(history: History, project: Project, library: Library) -> Iterator[Page | Data]:
    catalog = Catalog(history)
    yield from home.pages(catalog, project.settings.site.intro)
    # What any new run changes comes first, so that workers make it while the rest comes from the cache.
    yield from search_data(catalog)
    yield from plan.pages(catalog, library)
    for part in (trends, agents, hotspots, diagnostics, issues, runs):
        yield from part.pages(catalog)
    # An issue's page follows the run of its lead finding, whose Markdown and code have just been rendered.
    led = {issue.lead or issue.id: issue for issue in history.issues if "#" not in issue.url}
    # A review's rounds repeat one another too, so they go to one worker together.
    for run in sorted(history.runs, key=lambda run: run.review):
        yield runs.run_page(run, catalog, library)
        yield from (issues.issue_page(led.pop(f.id), catalog, library) for f in run.findings if f.id in led)
    yield from (issues.issue_page(issue, catalog, library) for issue in led.values())
    yield from documents.pages(catalog, library)
    yield from moved.pages(catalog, project)
    yield _badge(catalog)
    yield feed(history, project)


# The status badge for a README: the newest runs' gate, and how many issues are open.

_LETTER_WIDTH = 6.4
_PADDING = 12


def _badge(catalog: Catalog) -> Page:
    gate = catalog.history.newest_gate
    passed = bool(gate and gate.passed)
    status = "passing" if passed else "blocked" if gate else "no runs"
    text = f"{status}, {catalog.open_counts.total():,} open"
    view = {"passed": passed, "text": text, "width": round(len(text) * _LETTER_WIDTH) + _PADDING}
    return Page("badge.svg", "badge.svg", f"reviews: {text}", view)
