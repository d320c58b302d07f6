"""Finds the project, its settings and the roots to search."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath

from sitegen.errors import ConfigError, InputError
from sitegen.model import History
from sitegen.project.git import Git, repository_top
from sitegen.project.settings import CONFIG_NAME, Settings, read_settings

DEFAULT_ROOTS = ("docs/reviews", ".ultra/reviews", "_ctx/review_runs")
# Where people put the reviews that they are done with: "archive", "_archived", "old".
ARCHIVE_FOLDER = re.compile(r"[._]?(?:archived?s?|old(?:er)?)", re.IGNORECASE)
# A build leaves this file in its output folder, which tells a later walk to stay out.
MANIFEST_NAME = "sitegen-manifest.json"
ANSWERS_NAME = "sitegen-answers"  # The folder in which `verify` stores an agent's answers.


@dataclass(frozen=True)
class Root:
    """A folder that we search."""

    name: str
    folder: Path
    only: frozenset[str] | None = None  # Where files were named instead of the folder: their names.
    original: Path | None = None  # Where the folder is a copy from an earlier commit: the root's own.

    def project_path(self, path: str) -> str:
        """A path under this root, as seen from the project."""
        return PurePosixPath(self.name, path).as_posix()

    def matches(self, path: str, pattern: str) -> bool:
        """Whether a glob from the settings names this path, or a folder above it."""
        pattern = pattern.replace("\\", "/").removeprefix("./").rstrip("/")
        patterns = {pattern, pattern.replace("**/", "")}
        return any(
            fnmatchcase(spelling, glob) or fnmatchcase(spelling, f"{glob}/*")
            for spelling in (path, self.project_path(path))
            for glob in patterns
        )


@dataclass(frozen=True)
class Codebase:
    """The code that the reviews of some roots are about: the project's own, or another repository's."""

    name: str
    folder: Path  # Where the reviews' paths start.
    roots: tuple[Root, ...]

    @cached_property
    def git(self) -> Git:
        return Git.at(self.folder)

    @property
    def top(self) -> Path:
        return self.git.top or self.folder

    def from_top(self, path: str) -> str:
        """A review's path from the repository's top. Reviewers of a project in a folder start at either."""
        inside = self.git.prefix + path
        is_from_top = not os.path.lexists(self.top / inside) and (
            path.startswith(self.git.prefix) or os.path.lexists(self.top / path)
        )
        return path if is_from_top else inside


@dataclass(frozen=True)
class Project:
    folder: Path
    settings: Settings
    roots: tuple[Root, ...]

    @property
    def title(self) -> str:
        if len(self.codebases) > 1:
            return self.settings.site.title or ", ".join(codebase.name for codebase in self.codebases)
        return self.settings.site.title or readable_name(self._subject().name) or "Reviews"

    @cached_property
    def codebases(self) -> tuple[Codebase, ...]:
        """One for each repository that the roots lie in. Nearly every project has just one."""
        roots: dict[Path, list[Root]] = {}
        for root in self.roots:
            roots.setdefault(self._code_folder(root), []).append(root)
        return tuple(
            Codebase(readable_name(_shortest_name(folder, list(roots))), folder, tuple(own))
            for folder, own in roots.items()
        )

    def codebase(self, root_name: str) -> Codebase:
        """That of a run's or document's `root`. An archived run may name a root that is gone."""
        owners = (each for each in self.codebases if any(root.name == root_name for root in each.roots))
        return next(owners, self.codebases[0])

    @property
    def output(self) -> Path:
        """Where the site goes when the command names no folder."""
        return _confined(self.folder, self.settings.output, "output folder", "with --output")

    def excludes(self, root: Root, file: Path) -> bool:
        """Whether the settings leave out this place under the root."""
        if not file.is_relative_to(root.folder):
            return False
        path = file.relative_to(root.folder).as_posix()
        return any(root.matches(path, pattern) for pattern in self.settings.exclude)

    def _code_folder(self, root: Root) -> Path:
        # Reviews that are a submodule of their own are still about the code around them.
        inside = root.folder != self.folder and root.folder.is_relative_to(self.folder)
        start = root.folder.parent if inside else root.folder
        if repository_top(start) in (None, repository_top(self.folder)):
            return self.folder
        return find_project_folder(start)

    def _subject(self) -> Path:
        """The folder that the reviews are about. Reviews from elsewhere are not about the current one."""
        root = self.roots[0].folder
        if root.is_relative_to(self.folder):
            return self.folder
        return root.parents[1] if "/".join(root.parts[-2:]) in DEFAULT_ROOTS else root


def readable_name(name: str) -> str:
    """A file name as text, with U+FFFD for bytes that are not UTF-8."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "replace")


def find_project_folder(start: Path) -> Path:
    """The nearest folder at or above the start with settings or a repository, else the current one."""
    return next((folder for folder in (start, *start.parents) if _is_project(folder)), Path.cwd().resolve())


def open_project(roots: Sequence[str | os.PathLike[str]] = ()) -> Project:
    """The project that these folders or files belong to. With none, the one that we are in."""
    for root in roots:
        if not os.path.exists(root):  # noqa: PTH110 - unlike Path.exists, it never raises
            raise InputError(f"{os.fspath(root)} does not exist. Name a folder or file of reviews.")
    named = [Path(root).resolve() for root in roots]
    here = Path.cwd().resolve()
    folder = find_project_folder(named[0] if named else here)
    settings = read_settings(folder)
    if named:
        places = [place for path in named for place in _usual_roots(path, folder, settings) or [path]]
    else:
        places = _usual_roots(folder, folder, settings) or _usual_roots(here, folder, settings)
    if not places:
        raise InputError(
            f"{folder} has none of {', '.join(DEFAULT_ROOTS)}. "
            f"Name the folder that holds your reviews, or set `roots` in {CONFIG_NAME}."
        )
    return Project(folder, settings, _as_roots(places, folder))


def require_runs(history: History, project: Project) -> None:
    if not history.runs and not (history.release and history.release.runs_left_out):
        roots = ", ".join(root.name for root in project.roots)
        raise InputError(
            f"No review run was found in {roots}. `sitegen check` tells what became of each file."
        )


def _is_project(folder: Path) -> bool:
    return any(os.path.lexists(folder / marker) for marker in (CONFIG_NAME, ".git"))


def _usual_roots(top: Path, project: Path, settings: Settings) -> list[Path]:
    if top == project and settings.roots:
        for name in settings.roots:
            if not os.path.exists(_confined(top, name, "root", "on the command line")):  # noqa: PTH110
                raise InputError(f"{name} does not exist in {top}. Correct `roots` in the settings.")
        return [(top / name).resolve() for name in settings.roots]
    found = [(top / name).resolve() for name in DEFAULT_ROOTS if os.path.isdir(top / name)]  # noqa: PTH112
    for place in found:
        # Nobody asked for this root, so a link in a checkout must not get someone's other files published.
        if not place.is_relative_to(top):
            raise InputError(f"A review folder in {top} links to {place}. Name that folder to read it.")
    return found


def _confined(project: Path, name: str, kind: str, way: str) -> Path:
    """Whoever wrote a checkout's settings and links must not choose what else is published or written to."""
    real = Path(os.path.realpath(project / name))
    if not real.is_relative_to(project) or real.is_relative_to(project / ".git"):
        raise ConfigError(f"The {kind} {name} leads out of the project's files. To use it, name it {way}.")
    return project / name


def _as_roots(places: list[Path], project: Path) -> tuple[Root, ...]:
    """One root per folder, leaving out whatever lies inside another."""
    whole = {place for place in places if place.is_dir()}
    chosen: dict[Path, frozenset[str] | None] = {}
    for place in sorted(set(places)):
        if whole.isdisjoint(place.parents):
            if place in whole:
                chosen[place] = None
            else:
                chosen[place.parent] = (chosen.get(place.parent) or frozenset()) | {place.name}
    return tuple(
        Root(readable_name(_root_name(folder, list(chosen), project)), folder, only)
        for folder, only in chosen.items()
    )


def _root_name(folder: Path, all_folders: list[Path], project: Path) -> str:
    """Run ids are made from it, so it must not change."""
    if folder.is_relative_to(project):
        return folder.relative_to(project).as_posix()
    return _shortest_name(folder, all_folders)


def _shortest_name(folder: Path, all_folders: list[Path]) -> str:
    """Its bare name, with as many parents as tell it from the others."""
    others = [other.parts for other in all_folders if other != folder]
    depth = 1
    while any(other[-depth:] == folder.parts[-depth:] for other in others):
        depth += 1
    return "/".join(folder.parts[-depth:]).lstrip("/") or "."
