"""Notes what an analysis looks at besides the reviews, so that its result can be told to be still true.

Code that looks at a file calls `note_file` or `note_status` first. Git and the clock note their own answers.
"""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

_LARGEST_HASHED = 8 * 1024 * 1024

Question = tuple[str, tuple[str, ...], str]  # To git: a folder, the arguments and standard input.


@dataclass
class Inputs:
    """Each as it was when first looked at."""

    statuses: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    answers: dict[Question, str] = field(default_factory=dict)
    day: str | None = None


_noted: ContextVar[Inputs | None] = ContextVar("noted", default=None)


@contextmanager
def noting() -> Iterator[Inputs]:
    token = _noted.set(inputs := Inputs())
    try:
        yield inputs
    finally:
        _noted.reset(token)


def noted() -> Inputs | None:
    return _noted.get()


def note_status(path: str | Path) -> None:
    """Before asking whether a file is there, or for its kind, size or time."""
    if (inputs := noted()) and str(path) not in inputs.statuses:
        inputs.statuses[str(path)] = _status(path)


def note_file(path: str | Path) -> None:
    """Before reading a file or listing a folder."""
    if (inputs := noted()) and str(path) not in inputs.files:
        inputs.files[str(path)] = _content(path)


def files_are_unchanged(inputs: Inputs) -> bool:
    return all(_status(path) == then for path, then in inputs.statuses.items()) and all(
        _content(path) == then for path, then in inputs.files.items()
    )


def _status(path: str | Path, *, follow: bool = False) -> str:
    try:
        found = os.stat(path, follow_symlinks=follow)  # noqa: PTH116 - a Path for each costs more
    except (OSError, ValueError):
        return "none"
    if stat.S_ISDIR(found.st_mode):
        return "folder"
    status = f"{found.st_mode} {found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
    return f"{status} to {_status(path, follow=True)}" if stat.S_ISLNK(found.st_mode) else status


def _content(path: str | Path) -> str:
    """A file's times can miss an edit, as some systems keep them to the second. A link is not opened."""
    status, place = _status(path), Path(path)
    try:
        found = place.lstat()
        if stat.S_ISDIR(found.st_mode):
            content = ascii(sorted(file.name for file in place.iterdir())).encode()
        else:
            is_plain = stat.S_ISREG(found.st_mode) and found.st_size <= _LARGEST_HASHED
            content = place.read_bytes() if is_plain else b""
    except (OSError, ValueError):
        return status
    return f"{status} {hashlib.sha256(content).hexdigest()}"
