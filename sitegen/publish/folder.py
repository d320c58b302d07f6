"""Writes the site into a folder that may also hold other people's files.

Changed files are staged first, so a clash or a full disk leaves the old site as it was. Each then takes its
place by a rename, and the manifest names it before it is there, so a later build can mend a killed one.
"""

import json
import os
import re
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from filelock import BaseFileLock, FileLock, Timeout

from sitegen.errors import OutputError
from sitegen.project import MANIFEST_NAME, Project

# Plain strings, since pathlib costs more than the disk does over tens of thousands of files.
# ruff: noqa: PTH103, PTH105, PTH108, PTH123


_JUNCTION_TAG = 0xA0000003


@dataclass(frozen=True)
class Written:
    """What a build did to its folder."""

    files: int
    size: int
    changed: int
    removed: int


def output_folder(project: Project, output: str | os.PathLike[str] | None = None) -> Path:
    """The folder that was asked for, else that of the settings. Refuses one that would harm the input."""
    folder = project.output if output is None else Path(output)
    try:
        _refuse_roots(folder, project)
    except (OSError, ValueError) as error:
        raise _cannot_write(folder, error) from None
    return folder


def write_site(
    files: Iterable[tuple[str, bytes]],
    output: Path,
    project: Project,
    *,
    on_wait: Callable[[], None] | None = None,
) -> Written:
    """Make these the site's files. `on_wait` is called if another build has the folder first."""
    folder = Path(os.path.realpath(output_folder(project, output)))
    try:
        with staging_folder(folder, on_wait) as staging:
            update = _Update(folder, staging)
            for path, data in files:
                update.stage(path, data)
            return update.commit()
    except OSError as error:
        raise _cannot_write(output, error) from None


def _cannot_write(output: Path, error: Exception) -> OutputError:
    return OutputError(f"Cannot write the site in {output}: {getattr(error, 'strerror', None) or error}.")


def _refuse_roots(output: Path, project: Project) -> None:
    real = Path(os.path.realpath(output))
    if not os.path.lexists(real):
        return
    if not real.is_dir():
        raise OutputError(f"{output} is not a folder. Choose another output folder.")
    for root in project.roots:
        # By identity, not by name: a disk may ignore case.
        if any(real.samefile(place) for place in (root.folder, *root.folder.parents)):
            raise OutputError(
                f"The output folder {output} is or holds the root {root.name}. Choose another, such as site."
            )
        inside = root.only is None and any(root.folder.samefile(place) for place in real.parents)
        if inside and _holds_input(real):
            raise OutputError(
                f"The output folder {output} holds files of the root {root.name}, which later builds "
                "would not read. Choose another, such as site."
            )


def _holds_input(folder: Path) -> bool:
    names = [file.name for file in folder.iterdir()]
    return MANIFEST_NAME not in names and any(name[0] != "." and name != "CNAME" for name in names)


class _Update:
    """The way from the site that is in a folder to a new one."""

    def __init__(self, output: Path, staging: Path) -> None:
        self._output, self._staging = output, staging
        self._old = read_manifest(output)
        self._new: set[str] = set()
        self._staged: list[str] = []
        self._size = 0
        self._obstacles: dict[str, str | None] = {"": None}

    def stage(self, path: str, data: bytes) -> None:
        if not is_site_path(path) or path in self._new:
            raise OutputError(f"The site cannot have a file named {path!r}, or has it twice.")
        self._new.add(path)
        self._size += len(data)
        if self._needs_writing(path, data):
            with open(f"{self._staging}/{len(self._staged)}", "xb") as draft:
                draft.write(data)
            self._staged.append(path)

    def commit(self) -> Written:
        self._list(self._old | self._new)
        for folder in {path.rpartition("/")[0] for path in self._staged}:
            os.makedirs(f"{self._output}/{folder}", exist_ok=True)
        for number, path in enumerate(self._staged):
            os.replace(f"{self._staging}/{number}", f"{self._output}/{path}")
        # Where the disk ignores case, an old "Logo.png" is the very file that is now "logo.png".
        in_use = {path.lower() for path in self._new}
        removed = sum(self._remove(path) for path in self._old if path.lower() not in in_use)
        self._list(self._new)
        return Written(len(self._new), self._size, len(self._staged), removed)

    def _needs_writing(self, path: str, data: bytes) -> bool:
        if obstacle := self._obstacle(path.rpartition("/")[0]):
            raise self._clash(obstacle)
        status = self._status(path)
        if status is None:
            return True
        if not stat.S_ISREG(status.st_mode):
            raise self._clash(path)
        # Only its presence counts, so someone else's is as good as ours.
        if path == _NO_JEKYLL or (status.st_size == len(data) and self._read(path) == data):
            return False
        if path not in self._old:
            raise self._clash(path)
        return True

    def _obstacle(self, folder: str) -> str | None:
        """The link or file, if any, that stands where this folder or one above it should be."""
        if folder not in self._obstacles:
            found = self._obstacle(folder.rpartition("/")[0])
            if not found and (status := self._status(folder)) and not _is_plain_folder(status):
                found = folder
            self._obstacles[folder] = found
        return self._obstacles[folder]

    def _remove(self, path: str) -> bool:
        if self._obstacle(path.rpartition("/")[0]):
            return False
        status = self._status(path)
        is_file = status is not None and stat.S_ISREG(status.st_mode)
        if is_file:
            os.unlink(f"{self._output}/{path}")
        with suppress(OSError):
            for folder in PurePosixPath(path).parents[:-1]:
                with suppress(FileNotFoundError):
                    (self._output / folder).rmdir()
        return is_file

    def _list(self, paths: Iterable[str]) -> None:
        data = _manifest_bytes(paths)
        if self._status(MANIFEST_NAME) and self._read(MANIFEST_NAME) == data:
            return
        draft = self._staging / "manifest"
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            # The one file that a later build cannot make anew after a power cut.
            os.fsync(stream.fileno())
        draft.replace(self._output / MANIFEST_NAME)

    def _status(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(f"{self._output}/{path}")
        except FileNotFoundError:
            return None

    def _read(self, path: str) -> bytes:
        with open(f"{self._output}/{path}", "rb") as stream:
            return stream.read()

    def _clash(self, path: str) -> OutputError:
        return OutputError(
            f"{self._output / path} is in the way, and sitegen did not write it. Nothing was changed. "
            "Move it, or choose another output folder."
        )


def _is_plain_folder(status: os.stat_result) -> bool:
    # A junction, Windows' other kind of link, passes for a folder but for this tag.
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != _JUNCTION_TAG


# A locked scratch folder inside the output, where files wait until the whole site is known to fit.

STAGING_NAME = ".sitegen-staging"

_LOCK_NAME = "lock"
_PATIENCE_SECONDS = 600.0
_POLL_SECONDS = 0.1


@contextmanager
def staging_folder(output: Path, on_wait: Callable[[], None] | None = None) -> Iterator[Path]:
    """An empty folder on the output's disk, which is ours alone until the block ends and is then gone."""
    folder = output / STAGING_NAME
    if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
        raise OutputError(f"{folder} is in the way. Move it, or choose another output folder.")
    made = [place for place in (output, *output.parents) if not place.exists()]
    # The system drops the lock of a killed build, so a lock file that is left over stops nobody.
    lock = FileLock(folder / _LOCK_NAME)
    _acquire(lock, folder, on_wait)
    try:
        _empty(folder)
        # Should we be killed inside a root, this name keeps the next walk from reading our drafts.
        (folder / MANIFEST_NAME).touch()
        yield folder
    finally:
        with suppress(OSError):
            _empty(folder)
        # Unlinked while held, so that no build can lock the old file while another locks a new one.
        with suppress(OSError):
            (folder / _LOCK_NAME).unlink()
        lock.release()
        with suppress(OSError):
            for place in (folder, *made):
                place.rmdir()


def _acquire(lock: BaseFileLock, folder: Path, on_wait: Callable[[], None] | None) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        # A build that is just ending may take the folder away under us.
        with suppress(Timeout, FileNotFoundError):
            lock.acquire(timeout=0)
            return
        if time.monotonic() >= deadline:
            raise OutputError(f"Another build is still writing {folder.parent}. Try again once it has ended.")
        if on_wait:
            on_wait()
            on_wait = None
        time.sleep(_POLL_SECONDS)


def _empty(folder: Path) -> None:
    for name in os.listdir(folder):  # noqa: PTH208 - there may be tens of thousands
        if name != _LOCK_NAME:
            (folder / name).unlink()


# The list of the files that a build wrote. Anyone may have edited it, so it is read as untrusted.

_NO_JEKYLL = ".nojekyll"

_FORMAT = "sitegen-manifest"
# One part of a site's path: "index.html". It can't climb, hide, name a drive or pass for another on Windows.
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*(?<!\.)")
_NEVER_OURS = frozenset({"cname", MANIFEST_NAME})
_MAX_PATH_LENGTH = 200


def is_site_path(path: str) -> bool:
    """Whether a build could have written a file there."""
    if len(path) > _MAX_PATH_LENGTH or path.lower() in _NEVER_OURS:
        return False
    return path == _NO_JEKYLL or all(_NAME.fullmatch(name) for name in path.split("/"))


def read_manifest(output: Path) -> frozenset[str]:
    """The paths that earlier builds wrote in this folder."""
    file = output / MANIFEST_NAME
    if not os.path.lexists(file):
        return frozenset()
    try:
        manifest = json.loads(file.read_bytes()) if stat.S_ISREG(file.lstat().st_mode) else None
    except (ValueError, RecursionError):
        manifest = None
    match manifest:
        case {"format": str(name), "version": 1, "files": list(paths)} if name == _FORMAT:
            return frozenset(path for path in paths if isinstance(path, str) and is_site_path(path))
    raise OutputError(
        f"{file} is damaged or from a newer sitegen, so the built files cannot be told from yours. "
        "Delete the old site, or choose another output folder."
    )


def _manifest_bytes(paths: Iterable[str]) -> bytes:
    return json.dumps({"format": _FORMAT, "version": 1, "files": sorted(paths)}, indent=0).encode() + b"\n"
