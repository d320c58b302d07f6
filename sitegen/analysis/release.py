"""Narrows a history to one release: the runs that are new since a tag or date, and their issues.

What remains names nothing that was left out. An issue that only earlier runs reported has no findings and an
empty `lead`, and its `url` is its own page. What its lead finding said is kept in `Release.earlier`.
"""

from collections.abc import Container, Iterable

from sitegen.analysis.baseline import Baseline
from sitegen.model import (
    Changes,
    Diagnostic,
    EarlierFinding,
    Event,
    Evidence,
    FileRecord,
    History,
    Issue,
    Plan,
    Release,
    Run,
)
from sitegen.model.diagnostic import warning
from sitegen.model.scales import OPEN_STATES, SEVERITY_RANK
from sitegen.model.urls import issue_url


def narrow(history: History, baseline: Baseline) -> History:
    """The history, or its public view, from the baseline on. It may have no run."""
    window = _Window(baseline)
    own = [issue for issue in baseline.history.issues if window.concerns(issue)]
    ids = {issue.id for issue in own}
    left_out = [run for run in history.runs if run.id not in baseline.new_ids]
    undated = {run.id for run in baseline.undated}
    newest = history.newest_gate
    judged = _among(newest.runs, baseline.new_ids) if newest else ()
    issues = tuple(window.narrow(issue) for issue in history.issues if issue.id in ids)
    unreported = {issue.id for issue in issues if not issue.findings}
    leads = {issue.lead for issue in history.issues if issue.id in unreported}
    return history.model_copy(
        update={
            "runs": tuple(
                run.model_copy(update={"changes": _changes(run.changes, baseline.new_ids, ids)})
                for run in history.runs
                if run.id in baseline.new_ids
            ),
            "issues": issues,
            "plan": _plan(history.plan, ids),
            "diagnostics": history.diagnostics + _undated(run for run in left_out if run.id in undated),
            "files": _files(history.files, left_out),
            "newest_gate": newest.model_copy(update={"runs": judged}) if newest and judged else None,
            "release": Release(
                since=baseline.since,
                date=baseline.date,
                found=tuple(issue.id for issue in own if window.found(issue)),
                worse=tuple(issue.id for issue in own if window.worse(issue)),
                closed=tuple(issue.id for issue in own if window.closed(issue)),
                left_open=tuple(issue.id for issue in own if issue.is_open),
                runs_left_out=len(left_out),
                earlier=tuple(
                    EarlierFinding(
                        finding=f.model_copy(update={"candidates": ()}), root=run.root, commit=run.commit
                    )
                    for run in left_out
                    for f in run.findings
                    if f.id in leads
                ),
            ),
        }
    )


def new_to_project(run: Run) -> list[str]:
    """The issues that the run reports and no run of any review had before."""
    reported = dict.fromkeys(finding.issue or "" for finding in run.findings if finding.is_live)
    own = {finding.id for finding in run.findings}
    # An issue has the id of its first finding.
    return [key for key in reported if key in own]


class _Window:
    """What the release holds."""

    def __init__(self, baseline: Baseline) -> None:
        self._baseline = baseline
        self._left_out = {run.url for run in baseline.history.runs if run.id not in baseline.new_ids}
        self._findings = {finding.id: finding for run in baseline.new for finding in run.findings}

    def concerns(self, issue: Issue) -> bool:
        return issue.is_open or any(key in self._findings for key in issue.findings) or self.closed(issue)

    def found(self, issue: Issue) -> bool:
        """Whether it is new or came back. A claim that its own run rejected was never found."""
        baseline = self._baseline
        fresh = [
            self._findings[key]
            for key in _among(issue.findings, self._findings)
            if key not in baseline.carried
        ]
        if (then := baseline.then(issue)) is None:
            return any(finding.status != "rejected" for finding in fresh)
        is_back = then.state not in OPEN_STATES and then.state != "accepted"
        if is_back and any(finding.is_live for finding in fresh):
            return issue.is_open or then.state != "rejected"
        return any(event.kind == "back" for event in baseline.split(issue)[1]) and bool(fresh)

    def worse(self, issue: Issue) -> bool:
        then = self._baseline.then(issue) if issue.is_open and not self.found(issue) else None
        return then is not None and SEVERITY_RANK[issue.severity] < SEVERITY_RANK[then.severity]

    def closed(self, issue: Issue) -> bool:
        if issue.is_open or not self._baseline.split(issue)[1]:
            return False
        then = self._baseline.then(issue)
        return (then is not None and then.state in OPEN_STATES) or self.found(issue)

    def _evidence(self, item: Evidence) -> Evidence:
        """Without its link, where that leads to a run that is left out."""
        is_left_out = item.url and item.url.partition("#")[0] in self._left_out
        if not is_left_out:
            return item
        return item.model_copy(update={"url": None, "ref": item.ref if "/" in item.ref else "", "quote": ""})

    def narrow(self, issue: Issue) -> Issue:
        before, during = self._baseline.split(issue)
        findings = _among(issue.findings, self._findings)
        issue = issue.model_copy(update={"evidence": tuple(map(self._evidence, issue.evidence))})
        if not before and findings == issue.findings:
            return issue
        # One step without a run stands for all that went before, so that ages and open counts hold.
        earlier = [
            Event(
                kind="reported",
                state=last.state,
                severity=last.severity,
                date=issue.first_seen,
                note="Reported before this release.",
            )
            for last in before[-1:]
        ]
        events = [e.model_copy(update={"findings": _among(e.findings, self._findings)}) for e in during]
        return issue.model_copy(
            update={
                "findings": findings,
                "lead": issue.lead if issue.lead in findings else findings[-1] if findings else "",
                "url": issue_url(issue.id),
                "events": (*earlier, *events),
                "links": tuple(
                    link for link in issue.links if {link.finding, link.to} <= self._findings.keys()
                ),
            }
        )


def _among(ids: Iterable[str], known: Container[str]) -> tuple[str, ...]:
    return tuple(item for item in ids if item in known)


def _changes(changes: Changes, runs: set[str], issues: set[str]) -> Changes:
    kept = {
        name: _among(value, issues) if isinstance(value, tuple) else value if value in runs else None
        for name, value in changes
    }
    return changes.model_copy(update=kept)


def _plan(plan: Plan, issues: set[str]) -> Plan:
    """Every open issue stays, so only the list of accepted ones can name an issue that is left out."""
    return plan.model_copy(update={"accepted": _among(plan.accepted, issues)})


def _undated(left_out: Iterable[Run]) -> tuple[Diagnostic, ...]:
    message = "This run has no date, so it is left out of the release."
    return tuple(warning("undated-run", message, run.path, root=run.root) for run in left_out)


def _files(files: Iterable[FileRecord], left_out: list[Run]) -> tuple[FileRecord, ...]:
    places = {(run.root, run.path) for run in left_out}

    def is_left_out(record: FileRecord) -> bool:
        parts = record.path.split("/")
        return any((record.root, "/".join(parts[: depth + 1])) in places for depth in range(len(parts)))

    return tuple(record for record in files if not is_left_out(record))
