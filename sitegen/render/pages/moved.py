"""Keeps shared links alive. Ids are made from a review's path and words, so a move or an edit changes them.

Git knows a review's former paths, and the triage file knows former ids. static/js/moved.js does the rest.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from sitegen.analysis.triage.file import read_entries
from sitegen.collect.commits import Arrivals
from sitegen.model import History, Run
from sitegen.model.ids import FindingIds, path_run_id
from sitegen.model.urls import document_url, finding_url, issue_url, run_url
from sitegen.project import Project
from sitegen.render.catalog import Catalog
from sitegen.render.page import Data, Page
from sitegen.render.search_data import script

_RUN_ID = re.compile(r"[a-z-]{1,20}-[0-9a-f]{12}")  # "markdown-086e6721d535"
_UNNAMED = ("reviewer",)  # The agent of a review before it was given a "Reviewer:" line.


def pages(catalog: Catalog, project: Project) -> Iterator[Page | Data]:
    history = catalog.history
    runs: dict[str, Run] = {}  # By a former id.
    findings: dict[str, str] = {}  # Today's id, by a former one.
    if not history.release:
        runs.update(_moved_runs(catalog, project))
        for run_id, run in [*runs.items(), *((run.id, run) for run in history.runs if run.inferred)]:
            findings.update(_former_ids(run_id, run))
        leads = {issue.decision.finding: issue.lead for issue in history.issues if issue.decision}
        for entry in read_entries(project.folder):
            if (lead := leads.get(entry.finding)) in catalog.findings:
                findings[entry.finding] = lead
                if _RUN_ID.fullmatch(entry.last_run or ""):
                    runs.setdefault(entry.last_run or "", catalog.findings[lead][0])
    findings = {old: new for old, new in findings.items() if old not in catalog.findings}
    urls = {old: finding_url(catalog.findings[new][0].id, new) for old, new in findings.items()}
    yield Data("data/moved.js", script, urls)
    is_an_extract = history.release or history.public
    signposts = {} if is_an_extract else {page.url: page for page in _of_the_other_kind(history)}
    for run_id, run in runs.items():
        signposts[run_url(run_id)] = _signpost(run_url(run_id), "review", run.title, run.url)
    taken = {run.url for run in history.runs} | {document.url for document in history.documents}
    yield from (page for url, page in signposts.items() if url not in taken)
    # An issue's own page is named after its first finding.
    issues = {issue.id: issue for issue in history.issues if "#" not in issue.url}
    for run_id, run in runs.items():
        for old, new in _former_ids(run_id, run):
            if new in issues and old in findings:
                yield _signpost(issue_url(old), "issue", issues[new].title, issues[new].url)


def _moved_runs(catalog: Catalog, project: Project) -> Iterator[tuple[str, Run]]:
    by_id = {run.id: run for run in catalog.history.runs}
    sources = sorted({run.source for run in by_id.values()})
    for root in project.roots:
        for old, new in Arrivals(root).moves:
            for source in sources:
                if run := by_id.get(path_run_id(source, root.project_path(new))):
                    yield path_run_id(source, root.project_path(old)), run


def _of_the_other_kind(history: History) -> Iterator[Page]:
    """A setting, an agent or a later release may take a review for a document, or the reverse."""
    for run in history.runs:
        if run.source == "markdown":
            url = document_url(PurePosixPath(run.root, run.path).as_posix())
            yield _signpost(url, "document", run.title, run.url)
    for document in history.documents:
        run_id = path_run_id("markdown", PurePosixPath(document.root, document.path).as_posix())
        yield _signpost(run_url(run_id), "review", document.title, document.url)


def _former_ids(run_id: str, run: Run) -> Iterator[tuple[str, str]]:
    named, unnamed = FindingIds(run_id), FindingIds(run_id)
    for finding in run.findings:
        if run_id != run.id:
            yield named.next(finding.agents, finding.stated_id, finding.title), finding.id
        if run.inferred and finding.agents != _UNNAMED:
            yield unnamed.next(_UNNAMED, finding.stated_id, finding.title), finding.id


def _signpost(url: str, noun: str, name: str, target: str) -> Page:
    return Page(url, "moved.html", f"This {noun} has moved", {"name": name, "target": target})
