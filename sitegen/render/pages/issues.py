"""The explorer, whose plain list is what shows without scripts, and the timeline of each recurring issue."""

from collections.abc import Iterator
from dataclasses import dataclass

from sitegen.model import Event, Evidence, Issue
from sitegen.model.dates import moment
from sitegen.model.scales import Severity
from sitegen.render.catalog import Catalog, RunRow
from sitegen.render.evidence import beside_events
from sitegen.render.page import Page, paged
from sitegen.render.reports import Library
from sitegen.render.words import clip

_EVENTS_SHOWN = 200
_FINDINGS_PER_EVENT = 10


@dataclass(frozen=True, slots=True)
class Sighting:
    url: str
    title: str
    severity: Severity
    agents: tuple[str, ...]
    reason: str  # Why it was linked to the issue.


@dataclass(frozen=True, slots=True)
class EventView:
    event: Event
    run: RunRow | None
    sightings: list[Sighting]
    evidence: Evidence | None  # Where that is no run and no decision.


def pages(catalog: Catalog) -> Iterator[Page]:
    issues = catalog.history.issues
    newest_first = sorted(issues, key=lambda issue: moment(issue.last_seen).date(), reverse=True)
    rows = catalog.issue_rows(tuple(issue.id for issue in newest_first))
    yield from paged("issues/index.html", "issues.html", "Issues", rows, {})


def issue_page(issue: Issue, catalog: Catalog, library: Library) -> Page:
    reasons = {link.finding: link.reason for link in issue.links}
    run, lead = catalog.findings.get(issue.lead, (None, None))
    earlier = catalog.earlier.get(issue.id)
    source = run or earlier
    view = {
        "issue": issue.model_copy(update={"events": (), "evidence": (), "links": ()}),
        # The agents of a run that a release leaves out may have no page in it.
        "lead": earlier.finding.model_copy(update={"agents": ()}) if earlier else lead,
        "lead_run": run and catalog.run_rows[run.id],
        "commit": source and source.commit,
        "events": [event_view(event, issue, reasons, catalog) for event in issue.events[-_EVENTS_SHOWN:]],
        "evidence": beside_events(issue)[-_EVENTS_SHOWN:],
        "earlier_events": max(len(issue.events) - _EVENTS_SHOWN, 0),
    }
    linked = library.linked_texts(run, [lead]) if run and lead else {}
    return Page(issue.url, "issue.html", issue.title, view, source.root if source else "", linked)


def event_view(event: Event, issue: Issue, reasons: dict[str, str], catalog: Catalog) -> EventView:
    found = [catalog.findings[key] for key in event.findings[:_FINDINGS_PER_EVENT] if key in catalog.findings]
    sightings = [
        Sighting(f"{run.url}#{f.id}", clip(f.title), f.severity, f.agents, reasons.get(f.id, ""))
        for run, f in found
    ]
    cause = issue.evidence[event.evidence] if event.evidence is not None and not event.run else None
    shown = cause if cause and cause.source != "triage" else None
    return EventView(event, catalog.run_rows.get(event.run or ""), sightings, shown)
