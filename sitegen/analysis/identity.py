"""Tells which issue of today a stored decision, agent's answer or `Fixes:` trailer is about.

A finding's id is not enough. It dies when its review is moved or edited, and an overwritten review gives it
to another problem. So a record also describes its problem, or names a commit that holds the review.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from sitegen.analysis.matching.distinct import (
    are_distinct,
    aspects_apart,
    differ_in_complaint,
    differ_in_subject,
    fill_one_template,
    quote_same_code,
)
from sitegen.analysis.matching.places import WHOLE, SourceFiles, is_same_file
from sitegen.analysis.matching.problem import Mention, profile_of, terms_in
from sitegen.analysis.matching.terms import file_term
from sitegen.analysis.matching.wording import Wording
from sitegen.analysis.ordering import is_before, scope_of
from sitegen.collect.commits import project_at
from sitegen.jobs.cache import Cache, content_key
from sitegen.model import Finding, History, Issue, Location, Run, Snippet
from sitegen.model.dates import DAY_LENGTH, moment
from sitegen.model.history import findings_with_runs, issues_by_finding
from sitegen.model.ids import FindingIds
from sitegen.model.scales import GRAVE_SEVERITIES, SEVERITY_RANK, Severity
from sitegen.project import ANSWERS_NAME, Project, Root
from sitegen.project.git import Git
from sitegen.project.settings import AnyCase, IsoDate, Table
from sitegen.text.likeness import fold

_KEPT_LENGTH = 200  # Of a quote or description: enough to know it again.
_TELLING_LENGTH = 30  # A shorter description, such as "See above.", fits any finding.
_OPENING_LINES = 3  # A title may be wrapped.
_SHORTEST_ID = len("f-3fa9c1")  # A shorter start may fit a finding by chance.
# More than linking asks, as a wrong answer here hides a finding, and a missing one only asks again.
_ALIKE = 0.42
_AT_ODDS = 0.2  # On top, for each way in which the titles disagree, and for a graver finding.
_CLEAR_LEAD = 0.1  # Of the best issue over the next.


class Subject(Table):
    """What a stored record says of its problem. Any part may be missing."""

    title: str | None = Field(
        default=None,
        description="With the keys below, it tells the problem from others "
        "once the finding's id is gone or reused.",
    )
    path: str | None = None
    line: int | None = None
    severity: Annotated[Severity, AnyCase] | None = Field(
        default=None, description="The issue's severity at the time. An acceptance lapses when it rises."
    )
    rule: str | None = Field(default=None, description="A scanner's rule or advisory.")
    fingerprint: str | None = None
    target: str | None = Field(
        default=None, description="The scanned image, or the repository or service where there are several."
    )
    code: str | None = Field(default=None, description="The start of the code that the finding quotes.")
    excerpt: str | None = Field(default=None, description="The start of the finding's description.")
    last_run: Annotated[str, AnyCase] | None = Field(
        default=None,
        description="The last run that had spoken of the issue. Where it is absent, `date` tells.",
    )
    last_run_date: IsoDate | None = Field(
        default=None,
        description="That run's date then, which shows when its file has been overwritten by a later report.",
    )


class Found(NamedTuple):
    """What has become of a record's problem."""

    issue: Issue | None
    finding: str = ""  # The finding of that issue which stands for the one that the record names.
    known: int = 0  # How many of the issue's events the record's author knew of.
    risen_in: str | None = None  # The first run that rates it graver than the author knew.
    repeated: bool = False  # The last run that the author knew is overwritten, and reports it again.
    # With no issue: nothing is like it; its id now belongs to another problem; several issues are like it;
    # no finding had that id in the commit, or has it now.
    why_not: Literal["gone", "reused", "ambiguous", "unknown"] | None = None
    rivals: int = 0  # How many, if several.


class Identities:
    """Answers for a history that has its issues. Only `at_commit` needs the pipeline's reading stage."""

    def __init__(
        self,
        history: History,
        project: Project,
        read: Callable[[Project], History] | None = None,
        remembered: Cache | None = None,
    ) -> None:
        self._history, self._project, self._read = history, project, read
        self._files = SourceFiles(project)
        self._runs = {run.id: run for run in history.runs}
        self._order = {run.id: index for index, run in enumerate(history.runs)}
        self._reports = findings_with_runs(history)
        self._issues = issues_by_finding(history)
        self._git = cache(Git.at)
        self._remembered = remembered or Cache()
        self._staged = cache(self._staged_files)
        self._changed = cache(self._changed_since)
        self._former = cache(self._read_at)

    def describe(self, issue: Issue) -> Subject:
        """What to store beside a finding's id, so that `find` knows the issue again."""
        last = next((self._runs[event.run] for event in reversed(issue.events) if event.run), None)
        update = {
            "severity": issue.severity,
            "last_run": last and last.id,
            "last_run_date": last and last.date,
        }
        return self._subject_of(*self._reports[issue.lead]).model_copy(update=update)

    def find(self, finding_id: str, subject: Subject, date: str | None = None) -> Found:
        """The issue of a record that was made on that date."""
        finding_id, subject = self._as_read_today(finding_id, subject, date)
        bearer = self._issues.get(finding_id)
        if bearer and not subject.title:
            # Nobody can have decided on a report before it was written.
            run = self._reports[finding_id][1]
            is_later = _states_its_date(run) and is_before(date, run.date) and not subject.last_run
            return Found(None, why_not="reused") if is_later else self._found(finding_id, subject, date)
        if bearer and _says_the_same(self._subject_of(*self._reports[finding_id]), subject):
            return self._found(finding_id, subject, date)
        scores = self._scores(finding_id, subject) if subject.title else {}
        best = max((score for score, _ in scores.values()), default=0)
        leading = {issue: name for issue, (score, name) in scores.items() if score > best - _CLEAR_LEAD}
        if bearer and bearer.id in leading:
            return self._found(finding_id, subject, date)
        if len(leading) == 1:
            return self._found(next(iter(leading.values())), subject, date)
        why_not: Literal["gone", "reused"] = "reused" if bearer else "gone"
        return Found(None, why_not="ambiguous" if leading else why_not, rivals=len(leading))

    def at_commit(self, finding_id: str, commit: str) -> Found:
        """The issue that had this finding when the commit was made. The id may be shortened."""
        finding_id = _in_full(finding_id, self._reports)
        run = self._reports[finding_id][1] if finding_id in self._reports else None
        for root in self._project.roots:
            if run and run.root != root.name:
                continue
            edited = self._changed(root, commit)
            if run is None:
                changed = frozenset(map(_place_of_run, edited))
            else:
                own = (path for path in edited if _lies_in(path, run.path))
                changed = frozenset(_place_of_run(path) if path == run.path else run.path for path in own)
            former = self._former(root, commit, changed) if changed else {}
            if then := former.get(name := _in_full(finding_id, former)):
                return self.find(name, then)
            # The review may have been committed only after its fix, or be overwritten by the fix's commit.
            for other in self._around(root, commit, run.path) if run and changed else ():
                if then := self._former(root, other, changed).get(finding_id):
                    return self.find(finding_id, then)
        return self.find(finding_id, Subject()) if run else Found(None, why_not="unknown")

    def _as_read_today(self, finding_id: str, subject: Subject, date: str | None) -> tuple[str, Subject]:
        """An earlier release may have read another title, place or id from the same Markdown."""
        if not (title := subject.title):
            return finding_id, subject
        if report := self._reports.get(finding_id):
            reports = [] if _says_the_same(self._subject_of(*report), subject) else [report]
        else:
            reports = [
                (finding, run)
                for run in self._history.runs
                if run.inferred and run.findings
                if FindingIds(run.id).next(run.findings[0].agents, None, title) == finding_id
                for finding in run.findings
            ]
        fitting = [
            (finding, lines)
            for finding, run in reports
            if not (_states_its_date(run) and is_before(date, run.date))
            if _may_be_titled(title, finding, lines := _lines_of(finding, run), has_id=report is not None)
        ]
        if len(fitting) != 1:
            return finding_id, subject
        ((finding, lines),) = fitting
        update: dict[str, str | None] = {"title": finding.title}
        if subject.path and subject.path in "\n".join(lines):
            update |= {"path": None, "line": None}
        return finding.id, subject.model_copy(update=update)

    def _scores(self, finding_id: str, subject: Subject) -> dict[str, tuple[float, str]]:
        """For each issue that may be the subject, how well it fits and by which of its findings."""
        bearer = self._issues.get(finding_id)
        names = [
            *(bearer.findings if bearer else ()),
            *self._by_name.get(_plain(subject.title), ()),
            *self._by_name.get(self._file_name(subject.path), ()),
        ]
        scores: dict[str, tuple[float, str]] = {}
        for name in dict.fromkeys(names):
            issue = self._issues[name]
            score = self._fit(subject, *self._reports[name], has_id=issue is bearer)
            if score > scores.get(issue.id, (0, ""))[0]:
                scores[issue.id] = score, name
        return scores

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """The findings under their titles, and under the names of their files."""
        by_name = defaultdict(list)
        for finding, run in self._reports.values():
            places = self._files.places(run, finding.locations)
            for key in {_plain(finding.title), *([f"/{file_term(at.path)}" for at in places] or ["/"])}:
                by_name[key].append(finding.id)
        return by_name

    def _file_name(self, path: str | None) -> str:
        return f"/{file_term(self._files.today(self._project.roots[0].name, _slashed(path))) if path else ''}"

    def _fit(self, subject: Subject, finding: Finding, run: Run, *, has_id: bool) -> float:
        """0 for another problem. One that is the same by its title scores above any that is reworded."""
        today = self._subject_of(finding, run)
        if subject.target and today.target and subject.target != today.target:
            return 0
        # The records of release 1.0 have no rule.
        ours = self._mention(subject, finding, run, rule=subject.rule or finding.rule)
        theirs = self._mention(today, finding, run, rule=finding.rule)
        theirs.places = self._files.places(run, finding.locations)
        same_title = _plain(subject.title) == _plain(today.title)
        same_text = _plain(subject.excerpt) == _plain(today.excerpt)
        same_text &= len(subject.excerpt or "") >= _TELLING_LENGTH and not finding.rule
        same_code = bool(subject.code) and (subject.code == today.code or quote_same_code(ours, theirs))
        if are_distinct(ours, theirs):
            return 0
        if ours.places and theirs.places:
            path = ours.places[0].path
            has_moved = same_title and (same_text or same_code) and not path.startswith(WHOLE)
            if not has_moved and not any(is_same_file(path, at.path) for at in theirs.places):
                return 0
        elif (ours.places or theirs.places) and not (has_id or same_text):
            return 0
        if same_title:
            same_line = subject.line is not None and subject.line == today.line
            return 2 + 2 * (same_code or same_text) + same_line
        if (finding.rule and not subject.rule) or fill_one_template(ours, theirs):
            return 0
        wording = Wording()
        wording.add([ours.profile, theirs.profile])
        likeness = 1 if same_text else wording.likeness(ours, set(ours.profile.terms), theirs)
        odds = (
            differ_in_subject(ours, theirs) + differ_in_complaint(ours, theirs) + aspects_apart(ours, theirs)
        )
        odds += bool(subject.severity and _is_graver(finding.severity, subject.severity))
        return likeness if likeness >= _ALIKE + _AT_ODDS * odds else 0

    def _mention(self, subject: Subject, beside: Finding, run: Run, rule: str | None) -> Mention:
        """The subject as a finding by the same reviewer, for the rules of linking."""
        places = (Location(path=_slashed(subject.path), line=subject.line),) if subject.path else ()
        finding = Finding(
            id=beside.id,
            title=subject.title or "",
            severity=beside.severity,
            agents=beside.agents,
            origin=beside.origin,
            locations=places,
            description=subject.excerpt or "",
            snippets=(Snippet(code=subject.code),) if subject.code else (),
            rule=rule,
            fingerprints=(subject.fingerprint,) if subject.fingerprint else (),
        )
        profile = profile_of(finding, terms_in(finding), ())
        return Mention(finding, profile, run.review, scope_of(run), self._files.places(run, places))

    def _found(self, finding_id: str, subject: Subject, date: str | None) -> Found:
        issue = self._issues[finding_id]
        events = issue.events
        named = next((count for count, event in enumerate(events, 1) if finding_id in event.findings), 1)
        # The runs' order is surer than their dates.
        if subject.last_run in self._order:
            last = self._order[subject.last_run or ""]
            known = sum(self._order.get(event.run or "", 0) <= last for event in events)
        elif date:
            end = moment(date if "T" in date else f"{date}T23:59:59")
            known = sum(moment(event.date) <= end for event in events)
        else:
            known = named
        known = max(known, named)
        then = subject.severity or events[known - 1].severity
        risen = (event.run for event in events[known - 1 :] if _is_graver(event.severity, then))
        repeated = self._is_repeated(issue, known, subject)
        return Found(issue, finding_id, known, next(risen, None), repeated)

    def _is_repeated(self, issue: Issue, known: int, subject: Subject) -> bool:
        event = issue.events[known - 1]
        live = [report for name in event.findings if (report := self._reports[name])[0].is_live]
        if not live or not subject.severity:
            return False
        run = live[0][1]
        if _states_its_date(run) or not run.inferred:
            # A date that it has lost is one that git cannot give: it is edited, or the clone is shallow.
            then = subject.last_run_date
            return then is not None and (run.date is None or is_before(then, run.date))
        # Any edit gives such a review a later date, so only other words show that it was written anew.
        is_only_report = len(issue.findings) == 1
        today = self._subject_of(*live[0])
        return is_only_report and today.title != subject.title and today.excerpt != subject.excerpt

    def _changed_since(self, root: Root, commit: str) -> frozenset[str]:
        """The root's files that are not as they were in the commit."""
        flags = ("--name-only", "--no-renames", "--relative", "-z", "--end-of-options")
        staged = self._staged(root)
        key = content_key(b"changed", commit.encode(), staged or b"")
        if (edited := staged and self._remembered.get(key)) is None:
            edited = self._git(root.folder).ask_bytes("diff", *flags, commit, "--", ".")
            if staged and edited is not None:
                self._remembered.put(key, edited)
        return frozenset(filter(None, (edited or b"").decode("utf-8", "replace").split("\0")))

    def _staged_files(self, root: Root) -> bytes | None:
        """Stands for the content of the root's files, unless one of them differs from git's index."""
        git = self._git(root.folder)
        listing = git.ask_bytes("ls-files", "-z", "--stage", "--full-name")
        is_as_staged = git.ask("diff", "--name-only", "--", ".") == ""
        return content_key(bytes(root.folder), listing) if listing and is_as_staged else None

    def _around(self, root: Root, commit: str, path: str) -> list[str]:
        """The commit's parent, and the first later commit that changed the path."""
        git = self._git(root.folder)
        later = git.ask("rev-list", "--reverse", "--end-of-options", f"{commit}..HEAD", "--", path) or ""
        return [*filter(None, [git.commit(f"{commit}^")]), *later.split()[:1]]

    def _read_at(self, root: Root, commit: str, paths: frozenset[str]) -> dict[str, Subject]:
        """The findings of those runs, as the commit holds them."""
        if self._read is None:
            return {}
        key = content_key(b"former", self._readings, ascii((root.name, commit, sorted(paths))).encode())
        if (stored := self._remembered.get(key)) is None:
            with project_at(self._project, {root.name: commit}, lambda name: _lies_in(name, *paths)) as copy:
                runs = tuple(run.model_copy(update={"reports": ()}) for run in self._read(copy).runs)
            self._remembered.put(key, stored := History(runs=runs).model_dump_json().encode())
        runs = History.model_validate_json(stored).runs
        return {finding.id: self._subject_of(finding, run) for run in runs for finding in run.findings}

    @cached_property
    def _readings(self) -> bytes:
        """Stands for the agents' readings, which also hold for a file's earlier versions."""
        files = sorted((self._project.folder / ANSWERS_NAME).glob("read-*.json"))
        return content_key(*(os.fsencode(file.name) for file in files))

    def _subject_of(self, finding: Finding, run: Run) -> Subject:
        place = finding.locations[0] if finding.locations else None
        # A scanner's description is its rule's, and tells no result from another.
        excerpt = "" if finding.rule else " ".join(finding.description.split())
        service = self._files.service(run, finding.locations)
        return Subject(
            title=finding.title,
            path=place.path if place else None,
            line=place.line if place else None,
            rule=finding.rule,
            fingerprint=next(iter(finding.fingerprints), None),
            target=run.target or "/".join(filter(None, (run.repository, service))) or None,
            code=finding.snippets[0].code.strip()[:_KEPT_LENGTH] or None if finding.snippets else None,
            excerpt=excerpt[:_KEPT_LENGTH] or None,
        )


def _in_full(start: str, ids: Collection[str]) -> str:
    """The id that starts so, if just one does."""
    if start in ids or len(start) < _SHORTEST_ID:
        return start
    fitting = [name for name in ids if name.startswith(start)]
    return fitting[0] if len(fitting) == 1 else start


def _lines_of(finding: Finding, run: Run) -> list[str]:
    """A Markdown finding as its file has it."""
    if not (run.inferred and run.reports and finding.origin.line):
        return []
    return run.reports[0].text.split("\n")[finding.origin.line - 1 : finding.origin.end_line]


def _may_be_titled(title: str, finding: Finding, lines: list[str], *, has_id: bool) -> bool:
    """Those words still open it. A title that has only grown is reworded, and may be another problem's."""
    old, new, opening = (
        f" {fold(text)} " for text in (title, finding.title, " ".join(lines[:_OPENING_LINES]))
    )
    is_from_elsewhere = has_id and old not in new
    return old in opening and (new in old or is_from_elsewhere or finding.title.endswith(f": {title}"))


def _says_the_same(today: Subject, stored: Subject) -> bool:
    keys = ("title", "path", "line", "rule", "fingerprint", "target", "code")
    return all(getattr(stored, key) in (None, getattr(today, key)) for key in keys)


def _is_graver(now: Severity, then: Severity) -> bool:
    return now in GRAVE_SEVERITIES if then == "unknown" else SEVERITY_RANK[now] < SEVERITY_RANK[then]


def _states_its_date(run: Run) -> bool:
    """Git's dates have a time of day."""
    return len(run.date or "") == DAY_LENGTH


def _place_of_run(file: str) -> str:
    """Only in Markdown is each file sure to be a run of its own."""
    return file if file.endswith(".md") else str(PurePosixPath(file).parent)


def _lies_in(path: str, *places: str) -> bool:
    return any(place in (".", path) or path.startswith(f"{place}/") for place in places)


def _plain(text: str | None) -> str:
    return " ".join((text or "").replace("`", "").casefold().split())


def _slashed(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")
