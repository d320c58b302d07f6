"""The list of runs, and a page for each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sitegen.analysis.release import new_to_project
from sitegen.model import Candidate, Evidence, Finding, Run
from sitegen.model.issue import Outlook
from sitegen.model.scales import SEVERITY_RANK, IssueState
from sitegen.render.catalog import Catalog, causes_of_doubt
from sitegen.render.evidence import beside_events
from sitegen.render.page import Page, paged
from sitegen.render.pages.issues import EventView, event_view
from sitegen.render.reports import Library, report_prefix
from sitegen.render.words import clip

_RUNS_PER_PAGE = 500


@dataclass(frozen=True, slots=True)
class FindingView:
    finding: Finding
    candidates: tuple[Candidate, ...]
    change: str | None  # "new", "back" or "unchanged", against the review's previous run.
    state: IssueState | None  # Of its issue, today.
    issue_url: str | None  # Only where the issue has a page.
    was_known: bool  # An earlier run reported its issue, in whatever review.
    later: list[EventView]  # Where the issue has no page: what has happened to it since.
    evidence: list[Evidence]  # Likewise.
    outlook: Outlook | None
    report_anchor: str | None
    owner: str | None
    link: str | None


def pages(catalog: Catalog) -> Iterator[Page]:
    runs = catalog.history.runs
    rows = [catalog.run_rows[run.id] for run in reversed(runs)]
    view = {"reviews": len({run.review for run in runs})}
    yield from paged("runs/index.html", "runs.html", "Runs", rows, view, size=_RUNS_PER_PAGE, filtered=True)


def run_page(run: Run, catalog: Catalog, library: Library) -> Page:
    first_found = new_to_project(run)
    known = len({finding.issue for finding in run.findings if finding.is_live}) - len(first_found)
    # Where every finding is new, a mark on each says nothing.
    findings = _finding_views(run, catalog, first_found if known else [])
    ruled_on = {claim for finding in run.findings for claim in finding.candidates}
    changes = run.changes
    view = {
        # The findings and reports are given once, in the forms below.
        "run": run.model_copy(update={"findings": (), "candidates": (), "reports": ()}),
        "row": catalog.run_rows[run.id],
        "cause": next(iter(causes_of_doubt(run)), None),
        "findings": findings,
        "titles": {finding.id: clip(finding.title) for finding in run.findings},
        "statuses": dict(Counter(finding.status for finding in run.findings)),
        "agreed": sum(len(finding.agents) > 1 for finding in run.findings if finding.is_live),
        "scopes": _scopes(run),
        "found_by": dict(Counter(name for f in run.findings if f.is_live for name in f.agents)),
        "dropped": [claim for claim in run.candidates if claim.id not in ruled_on],
        "first_found": len(first_found),
        "known": known,
        "previous": catalog.run_rows.get(changes.previous or ""),
        "next": catalog.run_rows.get(changes.next or ""),
        "fixed": catalog.issue_rows(changes.fixed),
        "gone": catalog.issue_rows(changes.gone),
        "not_rechecked": catalog.issue_rows(changes.not_rechecked),
        "reports": [
            (report.title, report.path, library.report(run, index))
            for index, report in enumerate(run.reports)
        ],
    }
    others = (run.summary, *(item.text for item in run.details), *(item.text for item in run.praise))
    linked = library.linked_texts(run, (*run.findings, *run.candidates), *others)
    return Page(run.url, "run.html", run.title, view, run.root, linked)


def _scopes(run: Run) -> list[tuple[list[str], tuple[str, ...]]]:
    """Each list of files that was looked at, with the agents that did."""
    agents: dict[tuple[str, ...], list[str]] = {}
    for agent in run.agents:
        if agent.scope:
            agents.setdefault(agent.scope, []).append(agent.name)
    return [(names, scope) for scope, names in agents.items()]


def _finding_views(run: Run, catalog: Catalog, first_found: list[str]) -> list[FindingView]:
    """Those that count first, gravest first; otherwise in the run's own order."""
    candidates = {claim.id: claim for claim in run.candidates}
    prefixes = {report.path: report_prefix(index) for index, report in enumerate(run.reports)}
    changes = {
        issue: kind
        for kind in ("new", "back", "unchanged")
        for issue in getattr(run.changes, kind)
        if run.changes.previous or kind == "back"
    }
    if not run.changes.previous:
        changes |= dict.fromkeys(first_found, "new")
    views = []
    for finding in sorted(run.findings, key=lambda f: (not f.is_live, SEVERITY_RANK[f.severity])):
        issue, origin = catalog.issues.get(finding.issue or ""), finding.origin
        has_page = issue is not None and "#" not in issue.url
        events = issue.events[1:] if issue and not has_page else ()
        views.append(
            FindingView(
                finding,
                tuple(candidates[key] for key in finding.candidates if key in candidates),
                changes.get(finding.issue) if finding.is_live else None,
                issue.state if issue else None,
                issue.url if issue and has_page else None,
                issue is not None and issue.events[0].run != run.id,
                [event_view(event, issue, {}, catalog) for event in events] if issue else [],
                beside_events(issue) if issue and not has_page else [],
                issue.outlook if issue else None,
                f"{prefixes[origin.path]}L{origin.line}" if origin.line and origin.path in prefixes else None,
                issue.owner if issue else None,
                issue.link if issue else None,
            )
        )
    return views
