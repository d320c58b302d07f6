"""Compares the places that reviewers name, which may be bare names, relative or absolute."""

import os
from collections import defaultdict
from enum import IntEnum, auto
from functools import cache, cached_property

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


class SourceFiles:
    """Without a project, every path stays as it is written."""

    def __init__(self, project: Project | None = None) -> None:
        self._project = project
        self._checkout = cache(_Checkout)
        self.today = cache(self._today)

    def places(self, run: Run, locations: tuple[Location, ...]) -> tuple[Location, ...]:
        if self._project is None:
            return locations
        paths = [self.today(run.root, place.path) for place in locations]
        if all(path == place.path for path, place in zip(paths, locations, strict=True)):
            return locations
        return tuple(at.model_copy(update={"path": path}) for at, path in zip(locations, paths, strict=True))

    def _today(self, root: str, path: str) -> str:
        assert self._project
        return self._checkout(self._project.codebase(root)).find(path)


class _Checkout:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def find(self, path: str) -> str:
        parts = path.split("/")
        # A path from another machine may end in one of ours.
        is_absolute = parts[0] in ("", "~") or parts[0].endswith(":")
        for end in ["/".join(parts[at:]) for at in range(1, len(parts))][-16:] if is_absolute else [path]:
            if self._has(end):
                return WHOLE + end
        former = [old for old in self._renamed.get(parts[-1], ()) if f"/{old}".endswith(f"/{path}")]
        if path not in former and (
            len(former) != 1 or any(f.endswith(f"/{path}") for f in self._files[parts[-1]])
        ):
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


def _by_name(paths: list[str]) -> dict[str, list[str]]:
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    return by_name
