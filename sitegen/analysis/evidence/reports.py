"""An issue's last report, placed in its repository: which files it means, and what its reviewer saw."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sitegen.analysis.evidence.repository import Commit, Repository
from sitegen.model import Finding, History, Issue, Location, Run
from sitegen.model.dates import moment
from sitegen.project import Codebase

# Finds the file that a reviewer meant. The answer comes from git's own lists, never from the review.

_ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:/")  # "/srv/app/a.py", "~/app/a.py", "C:/app/a.py"
_ELIDED = re.compile(r".*(?:\.{3}|…)/")  # "src/main/.../A.java"
_DEEPEST = 32


class Paths:
    def __init__(self, repository: Repository, project: Path) -> None:
        self._repository = repository
        inside = project.is_relative_to(repository.top)
        self._project = project.relative_to(repository.top).as_posix() if inside else "."
        self._found: dict[str, str | None] = {}

    def find(self, stated: str) -> str | None:
        """The path from the repository's top, of a file that is there or once was."""
        if stated not in self._found:
            self._found[stated] = self._find(posixpath.normpath(_ELIDED.sub("", stated.replace("\\", "/"))))
        return self._found[stated]

    def among(self, stated: str, cited: set[str | None]) -> str | None:
        """Of several files that end so, the one that the same review names more fully."""
        fitting = [path for path in cited if path and path.endswith(f"/{stated}")]
        return fitting[0] if len(fitting) == 1 else None

    def from_project(self, path: str) -> str:
        return path.removeprefix(f"{self._project}/")

    def _find(self, path: str) -> str | None:
        if _ABSOLUTE.match(path):
            parts = path.split("/")[1:][-_DEEPEST:]
            # A bare name proves little: "/usr/lib/python3/setup.py" is not our "setup.py".
            shortest = 1 if parts[-2:-1] == [self._repository.top.name] else 2
            spellings = ["/".join(parts[start:]) for start in range(len(parts) - shortest + 1)]
        else:
            spellings = [posixpath.normpath(f"{self._project}/{path}"), path]
        for spelling in spellings:
            if spelling in self._repository.files or spelling in self._repository.removed:
                return spelling
        return self._by_ending.get(path)

    @cached_property
    def _by_ending(self) -> dict[str, str | None]:
        """Reviewers often leave out the first folders. That is enough where only one file ends so."""
        return _unique_endings(self._repository.removed) | _unique_endings(self._repository.files)


def _unique_endings(paths: Iterable[str]) -> dict[str, str | None]:
    endings: dict[str, str | None] = {}
    for path in paths:
        ending = path
        while ending := ending.partition("/")[2]:
            endings[ending] = None if ending in endings else path
    return endings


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
            {paths.find(at.path) for finding in run.findings for at in finding.locations} if leads else set()
        )
        for finding in leads:
            places = _places(finding, cited, repository, paths)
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
    finding: Finding, cited: set[str | None], repository: Repository, paths: Paths
) -> tuple[Place, ...]:
    places: dict[str, Place] = {}
    for location in finding.locations[: 4 * _MOST_FILES]:
        if (old := paths.find(location.path) or paths.among(location.path, cited)) and old not in places:
            path = old if repository.has(old) else repository.removed.get(old)
            places[old] = Place(location, old, path if path and repository.has(path) else None)
    return tuple(places.values())[:_MOST_FILES]
