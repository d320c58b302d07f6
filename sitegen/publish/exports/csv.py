"""Every issue as a row for a spreadsheet, in which no cell can be taken for a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator

from sitegen.model import EarlierFinding, Finding, History, Issue, Run
from sitegen.project import Project
from sitegen.publish.exports import with_leads

_COLUMNS = (
    "id", "severity", "state", "title", "path", "line", "category", "agents", "first_seen", "last_seen",
    "findings", "regressed", "code", "source", "review", "description", "suggestion", "url",
    "stated_id", "owner", "link", "outlook",
)  # fmt: skip
# Where a formula could start: "=SUM(A1)". In many countries Excel also begins a cell after each semicolon.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[ "]*+[=+\-@＝＋－＠])""")
_LONGEST_CELL = 16_000  # Excel allows 32,767 units of UTF-16, and a character can take two.


def export_csv(history: History, project: Project) -> Iterator[bytes]:
    # Without the mark, Excel reads the file in the system's code page.
    yield codecs.BOM_UTF8 + _line(_COLUMNS)
    address = project.settings.site.url or ""
    ids = {finding.id: finding.stated_id for run in history.runs for finding in run.findings}
    for issue, lead, run in with_leads(history, history.issues):
        stated_id = next(filter(None, (lead.stated_id, *map(ids.get, reversed(issue.findings)))), None)
        yield _line(map(_cell, _row(issue, lead, run, address, stated_id)))


def _row(
    issue: Issue, lead: Finding, run: Run | EarlierFinding, address: str, stated_id: str | None
) -> tuple[str | int | None, ...]:
    review = (run.source, run.review) if isinstance(run, Run) else (None, None)
    return (
        issue.id, issue.severity, issue.state, issue.title, issue.path, issue.line, issue.category,
        ", ".join(issue.agents), issue.first_seen, issue.last_seen, len(issue.findings),
        "yes" if issue.regressed else "no", issue.code, *review, lead.description,
        lead.suggestion, address + issue.url, stated_id, issue.owner, issue.link, issue.outlook,
    )  # fmt: skip


def _cell(value: str | int | None) -> str:
    # On one line, since a program that expects semicolons would start a row at each line break.
    text = _FORMULA.sub("'", " ".join(str("" if value is None else value).split()))
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _line(cells: Iterable[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()
