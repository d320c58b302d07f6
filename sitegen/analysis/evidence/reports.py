"""An issue's last report, placed in its repository: which files it means, and what its reviewer saw."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sitegen.analysis.evidence.quotes import Source, cited_names, quote_of
from sitegen.analysis.evidence.repository import Commit, Repository
from sitegen.analysis.matching.places import SourceFiles
from sitegen.jobs.cache import Cache, content_key
from sitegen.model import Finding, History, Issue, Location, Run
from sitegen.model.dates import moment
from sitegen.project import Codebase

# Finds the file that a reviewer meant. The answer comes from git's own lists, never from the review.

_ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:/")  # "/srv/app/a.py", "~/app/a.py", "C:/app/a.py"
_ELIDED = re.compile(r".*(?:\.{3}|…)/")  # "src/main/.../A.java"
_HOME = re.compile(r"(?:Users|home)/[^/]+/")  # An absolute path that has lost its first slash.
_OF_OTHERS = frozenset({"..", "node_modules", "site-packages", "vendor"})
_DEEPEST = 32


class Paths:
    def __init__(self, repository: Repository, project: Path, files: SourceFiles) -> None:
        self._repository, self._files = repository, files
        inside = project.is_relative_to(repository.top)
        self._project = project.relative_to(repository.top).as_posix() if inside else "."
        self._found: dict[str, str | None] = {}

    def find(self, stated: str, run: Run) -> str | None:
        """The path from the repository's top, of a file that is there or once was."""
        stated = self._files.cited(run, stated).path
        if stated not in self._found:
            self._found[stated] = self._find(_plain(stated))
        return self._found[stated]

    def ending_in(self, stated: str) -> list[str]:
        """The files that it may be short for, also those that are gone."""
        ending = f"/{_plain(stated)}"
        return [path for path in self._by_name.get(posixpath.basename(ending), ()) if path.endswith(ending)]

    def among(self, stated: str, cited: set[str | None]) -> str | None:
        """Of several files that end so, the one that the same review names more fully."""
        fitting = [path for path in cited if path and path.endswith(f"/{stated}")]
        return fitting[0] if len(fitting) == 1 else None

    def from_project(self, path: str) -> str:
        return path.removeprefix(f"{self._project}/")

    def _find(self, path: str) -> str | None:
        for spelling in self._spellings(path):
            if spelling in self._repository.files or spelling in self._repository.removed:
                return spelling
        fitting = self.ending_in(path)
        # Reviewers often leave out the first folders. That is enough where only one file ends so.
        fitting = [each for each in fitting if each in self._repository.files] or fitting
        return fitting[0] if len(fitting) == 1 else None

    def _spellings(self, path: str) -> Iterator[str]:
        parts = path.split("/")[-_DEEPEST:]
        if _ABSOLUTE.match(path) or _HOME.match(path):
            yield from [path] if _HOME.match(path) else ()
            # A bare name proves little: "/usr/lib/python3/setup.py" is not our "setup.py".
            yield from ("/".join(parts[start:]) for start in range(1, len(parts) - 1))
        else:
            yield from (posixpath.normpath(f"{self._project}/{path}"), path)
            # "shop/a.py" may be short for "src/shop/a.py", or name a file that a folder of ours lacks.
            if parts[0] in self._folders:
                return
        for start, folder in enumerate(parts[:-1]):
            if folder in _OF_OTHERS:
                return
            if folder.casefold() in self._repository.names:
                yield from ("/".join(parts[start:]), "/".join(parts[start + 1 :]))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in {**self._repository.files, **self._repository.removed}:
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name

    @cached_property
    def _folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] for paths in self._by_name.values() for path in paths}
        return {name for folder in folders for name in folder.split("/")}


def _plain(stated: str) -> str:
    return posixpath.normpath(_ELIDED.sub("", stated.replace("\\", "/")))


# An issue's last report, placed in its repository: which files it means, and what its reviewer saw.

_MOST_FILES = 3


@dataclass(frozen=True, slots=True)
class ReviewedState:
    """When a review was written, in git's terms."""

    is_ours: bool  # Reviews that are kept elsewhere may be of another repository, with a src/index.ts too.
    commits: tuple[str, ...]  # What its reviewer may have seen. The likeliest is last.
    is_stated: bool  # The run names that commit itself.
    added_in: Commit | None  # A review often comes in one commit with its fixes, or after them.
    since: float | None  # No earlier commit can have fixed its findings.


@dataclass(frozen=True, slots=True)
class Place:
    location: Location
    old_path: str  # From the repository's top.
    path: str | None  # Its name today. None once the file is gone.


@dataclass(frozen=True, slots=True)
class LastReport:
    issue: Issue
    finding: Finding
    run: Run
    reviewed_state: ReviewedState
    places: tuple[Place, ...]

    @property
    def main_place(self) -> Place | None:
        """That of the finding's first location, if its file was found."""
        return next((at for at in self.places if at.location is self.finding.locations[0]), None)


def reports_in(
    history: History, codebase: Codebase, repository: Repository, paths: Paths
) -> Iterator[LastReport]:
    """Of each issue whose lead is about this codebase."""
    issues = {issue.lead: issue for issue in history.issues}
    roots = {root.name: root.folder for root in codebase.roots}
    runs = [run for run in history.runs if run.root in roots or (run.archived and not run.repository)]
    known = repository.known_commits(run.commit for run in runs)
    for run in runs:
        folder = roots.get(run.root, codebase.folder / run.root)
        inside = folder.relative_to(repository.top) if folder.is_relative_to(repository.top) else None
        leads = [finding for finding in run.findings if finding.id in issues]
        reviewed_states = {
            file: _reviewed_state(
                run, (inside / file).as_posix() if inside else None, run.commit in known, repository
            )
            for file in {finding.origin.path for finding in leads}
        }
        cited = (
            {paths.find(at.path, run) for finding in run.findings for at in finding.locations}
            if leads
            else set()
        )
        for finding in leads:
            places = _places(finding, run, cited, repository, paths)
            yield LastReport(issues[finding.id], finding, run, reviewed_states[finding.origin.path], places)


def _reviewed_state(run: Run, file: str | None, is_stated: bool, repository: Repository) -> ReviewedState:
    start = moment(run.date).timestamp() if run.date else None
    changes = repository.commits_of(file) if file else []
    # A file that is older than its review was overwritten by it.
    added_in = next(
        (commit for commit in changes if commit.time >= (start or 0)), changes[0] if changes else None
    )
    since = min(filter(None, [start, added_in and added_in.time]), default=None)
    if is_stated and run.commit:
        return ReviewedState(True, (run.commit,), True, added_in, since)
    commits = repository.commits_at(run.date) if run.date and file else ()
    if added_in and added_in.parent:
        last = repository.log.by_name.get(commits[-1]) if commits else None
        if last is None or last.time >= added_in.time:
            commits = (*(name for name in commits if name != added_in.parent), added_in.parent)
    return ReviewedState(file is not None, commits, False, added_in, since)


def _places(
    finding: Finding, run: Run, cited: set[str | None], repository: Repository, paths: Paths
) -> tuple[Place, ...]:
    places: dict[str, Place] = {}
    for location in finding.locations[: 4 * _MOST_FILES]:
        if (old := paths.find(location.path, run) or paths.among(location.path, cited)) and old not in places:
            places[old] = _place(location, old, repository)
    return tuple(places.values())[:_MOST_FILES]


def _place(location: Location, old: str, repository: Repository) -> Place:
    path = old if repository.has(old) else repository.removed.get(old)
    return Place(location, old, path if path and repository.has(path) else None)


# Chooses among several files that end in a finding's first path. A doubt leaves it with no file.

_MOST_RIVALS = 12
_DAY = 24 * 60 * 60
_TELLING_QUOTE = 20
_MOST_OF_A_QUOTE = 0.75


class _Fit(NamedTuple):
    """What one version of a file has of what the finding cites."""

    has_quote: bool
    has_line: bool
    names: frozenset[str]


class _Choice:
    def __init__(self, report: LastReport, rivals: list[str]) -> None:
        self.report, self.rivals, self.location = report, rivals, report.finding.locations[0]
        quote = quote_of(item for item in report.finding.snippets if item.path in (None, self.location.path))
        self._quote = quote if quote and sum(map(len, quote.code)) >= _TELLING_QUOTE else None
        self._names = cited_names(report.finding, report.run)
        state = report.reviewed_state
        # The code under review may have been committed only with the review.
        self.commits = [*state.commits, *([state.added_in.name] if state.added_in else [])]
        self.fits: dict[str, list[_Fit]] = {path: [] for path in rivals}

    def key(self, repository: Repository) -> bytes:
        facts = (self._quote and sorted(self._quote.code), self._names, self.location.line, self.commits)
        stamps = (path.encode() + repository.stamp(path) for path in self.rivals)
        return content_key(b"choice", repr((facts, self.report.run.subject)).encode(), *stamps)

    def look_at(self, path: str, source: Source) -> None:
        has_quote = self._quote is not None and self._quote.share_in(source) >= _MOST_OF_A_QUOTE
        has_line = (self.location.line or 0) <= len(source.lines)
        self.fits[path].append(_Fit(has_quote, has_line, frozenset(filter(source.names, self._names))))

    def chosen(self, later: set[str]) -> str | None:
        """`later` are the rivals that came only after the review."""
        fits = {path: own for path, own in self.fits.items() if path not in later}
        if quoted := [path for path, own in self.fits.items() if any(fit.has_quote for fit in own)]:
            fits = {path: own for path, own in fits.items() if path in quoted}
        is_alone = len(fits) == 1 and (quoted or self.report.run.subject == "code")
        names = {name for own in self.fits.values() for fit in own for name in fit.names}
        if not all(fits.values()) or not (is_alone or names):
            return None
        fitting = [
            path
            for path, own in fits.items()
            if (is_alone and quoted)
            or any(fit.has_line and (2 * len(fit.names) > len(names) or not names) for fit in own)
        ]
        return fitting[0] if len(fitting) == 1 else None


def with_short_paths(
    reports: Iterable[LastReport], repository: Repository, paths: Paths, cache: Cache
) -> list[LastReport]:
    """The reports, each with the file that its first path is short for, where only one can be meant."""
    placed = {report.issue.id: report for report in reports}
    choices = {}
    for report in placed.values():
        first = next(iter(report.finding.locations), None)
        if first and report.reviewed_state.is_ours and not report.main_place:
            rivals = [path for path in paths.ending_in(first.path) if not _was_gone(path, report, repository)]
            if 0 < len(rivals) <= _MOST_RIVALS and not paths.find(first.path, report.run):
                choice = _Choice(report, rivals)
                choices[choice] = choice.key(repository)
    answers = {choice: cache.get(key) for choice, key in choices.items()}
    _look([choice for choice, answer in answers.items() if answer is None], repository)
    for choice, answer in answers.items():
        report = choice.report
        if answer is None:
            later = {path for path in choice.rivals if _came_later(path, report, repository)}
            answer = json.dumps(choice.chosen(later)).encode()
            if not repository.log.lacks_objects:
                cache.put(choices[choice], answer)
        if path := json.loads(answer):
            others = (at for at in report.places if at.old_path != path)
            places = (_place(choice.location, path, repository), *others)
            placed[report.issue.id] = replace(report, places=places[:_MOST_FILES])
    return list(placed.values())


def _look(choices: list[_Choice], repository: Repository) -> None:
    """At each rival as the reviewer may have seen it, or else as it is."""
    asked = (
        ((commit, path), (choice, path))
        for choice in choices
        for commit in choice.commits
        for path in choice.rivals
    )
    for askers, source in repository.read_versions(asked):
        for choice, path in set(askers):
            choice.look_at(path, source)
    unseen: dict[str, list[_Choice]] = {}
    for choice in choices:
        for path in (path for path, fits in choice.fits.items() if not fits):
            unseen.setdefault(path, []).append(choice)
    for path, waiting in unseen.items():
        if (now := repository.read(path)) is not None:
            source = Source(now)
            for choice in waiting:
                choice.look_at(path, source)


def _was_gone(path: str, report: LastReport, repository: Repository) -> bool:
    state, changes = report.reviewed_state, repository.commits_of(path)
    if path in repository.files or not changes or state.since is None or state.is_stated:
        return False
    return changes[-1].time < state.since - _DAY


def _came_later(path: str, report: LastReport, repository: Repository) -> bool:
    """Well after the review, as the code under review is often not yet committed."""
    state, changes = report.reviewed_state, repository.commits_of(path)
    if not changes or not state.commits or state.since is None or repository.log.git.access != "full":
        return False
    # The commits of a renamed file start under its former name.
    named = next(
        (commit for commit in changes if any(path in change for change in commit.changes)), changes[0]
    )
    return named.time > max(state.since + _DAY, state.added_in.time if state.added_in else 0) + _DAY
