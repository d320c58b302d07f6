"""Applies the decisions in `sitegen-triage.toml` to the issues."""

from collections.abc import Iterable

from sitegen.analysis.redaction import Redactor
from sitegen.analysis.triage.file import TRIAGE_NAME, Entry, read_entries
from sitegen.analysis.triage.timeline import decide
from sitegen.encoding import printable
from sitegen.model import Diagnostic, History, Issue, Run
from sitegen.project import Project

_Name = tuple[str, str]


def apply_triage(history: History, project: Project) -> History:
    """The history after triage. A decision that finds no issue is a warning."""
    entries = read_entries(project.folder)
    if not entries:
        return history
    redactor = Redactor(project.settings)
    entries = tuple(_redacted(entry, redactor) for entry in entries)
    by_issue: dict[str, list[Entry]] = {}
    unmatched: dict[str, Diagnostic] = {}
    for entry, matches in zip(entries, _matches(entries, history), strict=True):
        if len(matches) == 1:
            by_issue.setdefault(matches[0], []).append(entry)
        else:
            unmatched[entry.finding] = _warning(entry, len(matches))
    order = {run.id: index for index, run in enumerate(history.runs)}
    issues = tuple(
        decide(issue, by_issue[issue.id], order) if issue.id in by_issue else issue
        for issue in history.issues
    )
    return history.model_copy(
        update={
            "runs": _with_returns(history.runs, (issue for issue in issues if issue.decision)),
            "issues": issues,
            "diagnostics": (*history.diagnostics, *unmatched.values()),
            "redactions": history.redactions + redactor.count,
        }
    )


def _redacted(entry: Entry, redactor: Redactor) -> Entry:
    texts = entry.model_dump(include={"reason", "title"}, exclude_none=True)
    update = {key: printable(redactor.text(text)) for key, text in texts.items()}
    return entry.model_copy(update={**update, "path": entry.path and redactor.name(entry.path)})


def _matches(entries: tuple[Entry, ...], history: History) -> list[list[str]]:
    """For each entry, its finding's issue; or else each issue that has had its title and path."""
    issue_of = {finding: issue.id for issue in history.issues for finding in issue.findings}
    named: dict[_Name, set[str]] = {}
    if any(entry.finding not in issue_of for entry in entries):
        for run in history.runs:
            for finding in run.findings:
                name = _name(finding.title, finding.locations[0].path if finding.locations else None)
                named.setdefault(name, set()).add(issue_of[finding.id])
    return [
        [issue_of[entry.finding]]
        if entry.finding in issue_of
        else sorted(named.get(_name(entry.title, entry.path), ()) if entry.title else ())
        for entry in entries
    ]


def _name(title: str, path: str | None) -> _Name:
    words = title.replace("`", "").casefold().split()
    return " ".join(words), (path or "").replace("\\", "/").removeprefix("./")


def _warning(entry: Entry, matches: int) -> Diagnostic:
    title = f' ("{entry.title}")' if entry.title else ""
    cause = (
        f"its finding is gone and {matches} issues have its title and path. Triage each of them anew"
        if matches
        else "no finding has its id, or its title and path. Delete it if its run is gone for good"
    )
    return Diagnostic(
        level="warning",
        code="unmatched-decision",
        message=f"The decision on {entry.finding}{title} has no effect: {cause}.",
        path=TRIAGE_NAME,
    )


def _with_returns(runs: tuple[Run, ...], decided: Iterable[Issue]) -> tuple[Run, ...]:
    """A run that reports what a person had marked fixed lists it as back."""
    returned: dict[str | None, list[str]] = {}
    for issue in decided:
        for event in issue.events:
            if event.kind == "back":
                returned.setdefault(event.run, []).append(issue.id)

    def updated(run: Run) -> Run:
        back = dict.fromkeys((*run.changes.back, *returned[run.id]))
        lists = {
            name: tuple(issue for issue in getattr(run.changes, name) if issue not in back)
            for name in ("new", "unchanged")
        }
        return run.model_copy(
            update={"changes": run.changes.model_copy(update={**lists, "back": tuple(back)})}
        )

    return tuple(updated(run) if run.id in returned else run for run in runs)
