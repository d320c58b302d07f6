"""The Atom feed: new runs, and serious issues as they open and close."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sitegen.model import Event, History, Issue, Run
from sitegen.model.dates import moment
from sitegen.model.finding import place_text
from sitegen.model.scales import GRAVE_SEVERITIES, OPEN_STATES
from sitegen.project import Project
from sitegen.render.page import Data
from sitegen.text.phrases import by_severity

FEED_URL = "feed.xml"
# Each kind has its own limit, so that one large audit does not push out the runs.
_MOST_RUNS = 100
_MOST_CHANGES = 200
_NO_DATE = "1970-01-01"
_NOT_IN_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_OPENINGS = {"back": "Back", "reopened": "Reopened"}
_CLOSINGS = {"gone": "No longer reported"}


@dataclass(frozen=True, slots=True)
class FeedEntry:
    key: str  # The same in every build, so that a feed reader shows it once.
    title: str
    summary: str
    url: str
    date: str | None
    terms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    address: str
    entries: list[FeedEntry]


def feed(history: History, project: Project) -> Data:
    runs = [_run_entry(run) for run in history.runs[-_MOST_RUNS:]]
    # A feed would announce the very day on which a withheld weakness was found.
    shown = (issue for issue in history.issues if not issue.withheld)
    changes = [entry for issue in shown for entry in _changes(issue, history.release is not None)]
    # Atom demands a date. A clock would make each build differ.
    latest = max((entry.date for entry in (*runs, *changes) if entry.date), key=moment, default=_NO_DATE)

    def newest_first(entries: list[FeedEntry]) -> list[FeedEntry]:
        dated = (
            entry
            if entry.date
            else replace(entry, date=latest, summary=f"{entry.summary} Its date is unknown.")
            for entry in entries
        )
        return sorted(dated, key=lambda entry: moment(entry.date), reverse=True)

    entries = newest_first([*reversed(runs), *newest_first(changes)[:_MOST_CHANGES]])
    return Data(FEED_URL, _as_atom, Feed(project.title, project.settings.site.url or "", entries))


def _run_entry(run: Run) -> FeedEntry:
    live = [finding.severity for finding in run.findings if finding.is_live]
    said = [] if run.is_whole else ["It did not finish, or was not read in full."]
    if live or run.is_whole:
        said.append(f"Findings: {by_severity(live)}." if live else "No open findings.")
    if run.gate:
        said.append("It passes the gate." if run.gate.passed else "The gate blocks it.")
    return FeedEntry(run.id, f"Review: {run.title}", " ".join(said), run.url, run.date, ("run",))


def _changes(issue: Issue, is_release: bool) -> Iterator[FeedEntry]:
    was_open = was_serious = False
    for number, event in enumerate(issue.events):
        is_open = event.state in OPEN_STATES
        is_serious = is_open and event.severity in GRAVE_SEVERITIES
        # In a release, one step without a run stands for all that went before.
        is_earlier = is_release and not number and event.run is None
        if is_serious and not was_serious and not is_earlier:
            word = "Worse" if was_open else _OPENINGS.get(event.kind, "Opened")
            yield _change_entry(issue, event, word, "opened")
        elif was_serious and not is_open:
            yield _change_entry(issue, event, _CLOSINGS.get(event.state, event.state.capitalize()), "closed")
        was_open, was_serious = is_open, is_open and (is_serious or was_serious)


def _change_entry(issue: Issue, event: Event, word: str, term: str) -> FeedEntry:
    # By a finding where there is one, since an issue's id changes if an earlier finding joins it.
    key = " ".join((term, next(iter(event.findings), issue.id), event.run or event.date or ""))
    place = f" at {place_text(issue.path, issue.line)}" if issue.path else ""
    summary = f"A {event.severity} issue{place}. Its state today: {issue.state.replace('_', ' ')}."
    title = f"{word} ({event.severity}): {issue.title}"
    return FeedEntry(key, title, summary, issue.url, event.date, (term, event.severity))


def _as_atom(url: str, view: Feed) -> bytes:
    """Without the site's address, links are relative to the feed, as Atom allows."""
    name = uuid5(NAMESPACE_URL, f"sitegen:{view.title}")
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    latest = view.entries[0].date if view.entries else _NO_DATE
    _fill(root, id=name.urn, title=f"Reviews of {view.title}", updated=_stamp(latest), generator="sitegen")
    _fill(SubElement(root, "author"), name=view.title)
    SubElement(root, "link", rel="self", type="application/atom+xml", href=view.address + url)
    SubElement(root, "link", rel="alternate", type="text/html", href=f"{view.address}index.html")
    for entry in {entry.key: entry for entry in view.entries}.values():
        element = SubElement(root, "entry")
        _fill(element, id=uuid5(name, entry.key).urn, title=entry.title, updated=_stamp(entry.date))
        _fill(element, summary=entry.summary)
        SubElement(element, "link", rel="alternate", type="text/html", href=view.address + entry.url)
        for term in entry.terms:
            SubElement(element, "category", term=term)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _fill(parent: Element, **texts: str) -> None:
    """Atom takes these for plain text, so no reader runs a review's markup."""
    for tag, text in texts.items():
        SubElement(parent, tag).text = _NOT_IN_XML.sub("\ufffd", text)


def _stamp(date: str | None) -> str:
    return moment(date).isoformat(timespec="seconds").replace("+00:00", "Z")
