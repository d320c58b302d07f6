"""Compares the places that reviewers name, which may be bare names, relative or absolute."""

import os
import re
from collections import defaultdict
from enum import IntEnum, auto
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from sitegen.analysis.ordering import named_folders, scope_of
from sitegen.model import Location, Run
from sitegen.project import Codebase, Project
from sitegen.project.inputs import note_status

# Before a path that is known to be whole, so that it is taken for the end of no other.
WHOLE = "//"
# Lines move between runs, and reviewers point at a function's head as often as at the fault in it.
_NEAR_LINES = 10
_LONGEST_RANGE = 20
_MOST_PLACES = 6


class Nearness(IntEnum):
    LINE = auto()
    NEAR = auto()
    FILE = auto()
    UNKNOWN = auto()
    APART = auto()


def is_same_file(first: str, second: str) -> bool:
    """Whether one path is the other or its end: "db.py" may be "src/db.py", and "lib/db.py" is not."""
    return first == second or first.endswith("/" + second) or second.endswith("/" + first)


def nearness(ours: tuple[Location, ...], theirs: tuple[Location, ...]) -> tuple[Nearness, str]:
    """How near two findings lie at their nearest, and in which file."""
    if not ours or not theirs:
        return Nearness.UNKNOWN, ""
    nearest = Nearness.APART, ""
    for our in ours[:_MOST_PLACES]:
        for their in theirs[:_MOST_PLACES]:
            if is_same_file(our.path, their.path):
                nearest = min(nearest, (_within_file(our, their), our.path.removeprefix(WHOLE)))
    return nearest


def _within_file(first: Location, second: Location) -> Nearness:
    if first.symbol is not None and first.symbol == second.symbol and first.line != second.line:
        return Nearness.NEAR
    # Reviewers give line 1 for what concerns the whole file.
    if first.line is None or second.line is None or min(first.line, second.line) <= 1:
        return Nearness.FILE
    if first.line == second.line:
        return Nearness.LINE
    upper = first if first.line < second.line else second
    start, other = sorted((first.line, second.line))
    end = min(upper.end_line or start, start + _LONGEST_RANGE)
    return Nearness.NEAR if other <= end + _NEAR_LINES else Nearness.FILE


# Tells which file of the checkout a reviewer's path means today, so that a rename parts no findings.

# What folders of reviews are called. The code may have such a folder too.
_OF_REVIEWS = re.compile(r"[._].*|docs?|(?:code[-_])?reviews?|audits?|reports?|scans?")


class _Service(NamedTuple):
    """The part of a monorepo that a run's folders name."""

    name: str
    folder: str | None  # Where its code is, such as "services/api/", or "" if in any folder of that name.
    is_cited_from_top: bool = False


class Cited(NamedTuple):
    path: str  # From the project's folder if it was found in the run's service, else as it is written.
    service: str = ""  # The run's, where another service's review would mean another file by these words.


class SourceFiles:
    """Without a project, every path stays as it is written."""

    def __init__(self, project: Project | None = None) -> None:
        self._project = project
        self._checkout = cache(_Checkout)
        self.today = cache(self._today)
        self._services: dict[str, _Service] = {}

    def cited(self, run: Run, path: str) -> Cited:
        """In a monorepo, a review in `api/` may mean `services/api/src/db.py` by `src/db.py`."""
        if self._project is None:
            return Cited(path)
        checkout = self._checkout(self._project.codebase(run.root))
        if run.id not in self._services:
            self._services[run.id] = checkout.service_of(run)
        service = self._services[run.id]
        return checkout.cited(service, path) if service.name else Cited(path)

    def service(self, run: Run, locations: tuple[Location, ...]) -> str:
        return self.cited(run, locations[0].path).service if locations else ""

    def places(self, run: Run, locations: tuple[Location, ...]) -> tuple[Location, ...]:
        if self._project is None:
            return locations
        paths = [self.today(run.root, self.cited(run, place.path).path) for place in locations]
        if all(path == place.path for path, place in zip(paths, locations, strict=True)):
            return locations
        return tuple(at.model_copy(update={"path": path}) for at, path in zip(locations, paths, strict=True))

    def _today(self, root: str, path: str) -> str:
        assert self._project
        return self._checkout(self._project.codebase(root)).find(path)


class _Checkout:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self.cited = cache(self._cited)

    def service_of(self, run: Run) -> _Service:
        if run.source == "github":
            return _Service("", None)
        for name in reversed(named_folders(run, run.path)):
            if not _OF_REVIEWS.fullmatch(name) and name in self._folders:
                around = run.root.split("/")[:-1]
                depth = max((at for at, part in enumerate(around, 1) if part.casefold() == name), default=0)
                paths = (place.path for finding in run.findings for place in finding.locations)
                is_from_top = any(name in _folders_of(path) and self._has(path) for path in paths)
                return _Service(name, "".join(f"{part}/" for part in around[:depth]), is_from_top)
        # The tools that lay out folders of their own name them after branches and runs.
        parts = named_folders(run, run.path) if run.inferred else scope_of(run).service.split("/")
        return _Service("/".join(part for part in parts if not _OF_REVIEWS.fullmatch(part)), None)

    def _cited(self, service: _Service, path: str) -> Cited:
        fitting = _ending_in(path, self._files)
        is_at_top = self._has(path) or (_is_absolute(path) and self.find(path).startswith(WHOLE))
        if not is_at_top and not any(_lies_in(service, file, path) for file in fitting):
            fitting = sorted({*fitting, *_ending_in(path, self._deleted)})
        own = [file for file in fitting if _lies_in(service, file, path)]
        direct = [
            file for file in own if f"/{file}".casefold().endswith(f"/{service.name}/{path}".casefold())
        ]
        if is_at_top:
            is_own = len(direct) == 1 and not service.is_cited_from_top
            return Cited(direct[0], service.name) if is_own else Cited(path)
        if len(found := direct or own) == 1:
            return Cited(found[0], service.name)
        return Cited(path, "" if len(fitting) == 1 else service.name)

    def find(self, path: str) -> str:
        parts = path.split("/")
        # A path from another machine may end in one of ours.
        ends = ["/".join(parts[at:]) for at in range(1, len(parts))][-16:] if _is_absolute(path) else [path]
        for end in ends:
            if self._has(end):
                return WHOLE + end
        former = _ending_in(path, self._renamed)
        if path not in former and (len(former) != 1 or _ending_in(path, self._files)):
            return path
        new = self._renames[path if path in former else former[0]]
        return WHOLE + new if self._has(new) else new

    def _has(self, path: str) -> bool:
        if path.startswith("/"):
            return False
        note_status(file := f"{self._codebase.folder}/{path}")
        return os.path.isfile(file)  # noqa: PTH113

    @cached_property
    def _renames(self) -> dict[str, str]:
        git = self._codebase.git
        inside = (pair for pair in git.renames.items() if all(path.startswith(git.prefix) for path in pair))
        return {old.removeprefix(git.prefix): new.removeprefix(git.prefix) for old, new in inside}

    @cached_property
    def _renamed(self) -> dict[str, list[str]]:
        return _by_name(list(self._renames))

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        return _by_name((self._codebase.git.ask("ls-files", "-z") or "").split("\0"))

    @cached_property
    def _deleted(self) -> dict[str, list[str]]:
        return _by_name(self._codebase.git.deleted)

    @cached_property
    def _folders(self) -> set[str]:
        """The names of the folders that hold code, or did."""
        reviews = tuple(f"{root.name}/" for root in self._codebase.roots)
        files = chain(*self._files.values(), self._codebase.git.deleted)
        return {name for file in files if not file.startswith(reviews) for name in _folders_of(file)}


def _ending_in(path: str, by_name: dict[str, list[str]]) -> list[str]:
    return [file for file in by_name.get(path.rpartition("/")[2], ()) if f"/{file}".endswith(f"/{path}")]


def _lies_in(service: _Service, file: str, ending: str) -> bool:
    if service.folder is None:
        return False
    return file.startswith(service.folder) and service.name in _folders_of(file.removesuffix(ending))


def _is_absolute(path: str) -> bool:
    first = path.partition("/")[0]
    return first in ("", "~") or first.endswith(":")


def _folders_of(path: str) -> list[str]:
    return path.casefold().split("/")[:-1]


def _by_name(paths: list[str]) -> dict[str, list[str]]:
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    return by_name
