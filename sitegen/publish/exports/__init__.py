"""The history as data for other programs: one module a format, each with `export_<format>`."""

import importlib
import os
import posixpath
import re
from collections.abc import Iterable, Iterator

from sitegen.model import EarlierFinding, Finding, History, Issue, Location, Run
from sitegen.model.history import findings_with_runs
from sitegen.model.scales import SEVERITY_RANK
from sitegen.project import Codebase, Project

FORMATS = ("json", "refactorstack", "sarif", "csv", "markdown")


def export(format_name: str, history: History, project: Project) -> Iterator[bytes]:
    """The history in one of the formats, as pieces of UTF-8."""
    module = importlib.import_module(f"{__name__}.{format_name}")
    pieces: Iterator[bytes] = getattr(module, f"export_{format_name}")(history, project)
    return pieces


# Issues in the order that exports list them, each with the finding that speaks for it.


def leads_of(history: History) -> dict[str, tuple[Finding, Run | EarlierFinding]]:
    """By issue, with its run. A release keeps only the finding of a run that came before it."""
    findings = findings_with_runs(history)
    earlier = history.release.earlier if history.release else ()
    return {
        **{issue.id: findings[issue.lead] for issue in history.issues if issue.lead},
        **{one.finding.issue or "": (one.finding, one) for one in earlier},
    }


def with_leads(
    history: History, issues: Iterable[Issue]
) -> list[tuple[Issue, Finding, Run | EarlierFinding]]:
    """Ranked ones, those set aside, then closed ones. Within each, by severity and the plan's order."""
    leads = leads_of(history)
    steps = history.plan.prioritized_recommendations
    planned = {issue: step.priority for step in steps for issue in step.related_issue_ids}
    set_aside = {*history.plan.probably_fixed, *history.plan.proposals}

    def order(issue: Issue) -> tuple[bool, bool, int, int]:
        return (
            not issue.is_open,
            issue.id in set_aside,
            SEVERITY_RANK[issue.severity],
            planned.get(issue.id, len(steps) + 1),
        )

    return [(issue, *leads[issue.id]) for issue in sorted(issues, key=order)]


# An issue's places as GitHub wants them: from the repository's top, and never none.

_MOST_RELATED = 10
# A path that is not the repository's: "/srv/a.py", "~/a.py", "C:/a.py", "../a.py", "https://host/a".
_OUTSIDE = re.compile(r"/|~/|\.\.(?:/|$)|[A-Za-z][\w+.-]*:/")


def places_of(issue: Issue, lead: Finding, run: Run | EarlierFinding, project: Project) -> list[Location]:
    """Its own first. An issue with no file in the repository gets the place of its review."""
    own = [Location(path=issue.path, line=issue.line)] if issue.path else []
    first = lead.locations[0] if lead.locations else None
    if first and (first.path, first.line) == (issue.path, issue.line):
        own = list(lead.locations[: 1 + _MOST_RELATED])
    codebase = project.codebase(run.root)
    places = [at.model_copy(update={"path": path}) for at in own if (path := _from_top(at.path, codebase))]
    return places or [Location(path=_review_path(lead, run, codebase), line=lead.origin.line)]


def _from_top(path: str, codebase: Codebase) -> str | None:
    """Of a path from another machine, the longest end that is a file here."""
    if not _OUTSIDE.match(path := posixpath.normpath(path)):
        return codebase.from_top(path)
    if path.startswith("../") and not _OUTSIDE.match(
        beside := posixpath.normpath(codebase.git.prefix + path)
    ):
        return beside
    parts = path.split("/")[-16:]
    for end in ("/".join(parts[start:]) for start in range(1, len(parts))):
        found = codebase.from_top(end)
        if not _OUTSIDE.match(end) and os.path.isfile(codebase.top / found):  # noqa: PTH113 - it never raises
            return found
    return None


def _review_path(lead: Finding, run: Run | EarlierFinding, codebase: Codebase) -> str:
    inside = (root.folder for root in codebase.roots if root.name == run.root)
    folder = next((place for place in inside if place.is_relative_to(codebase.top)), None)
    root = folder.relative_to(codebase.top).as_posix() if folder else run.root
    return posixpath.normpath(posixpath.join(root, lead.origin.path))
