"""Writes one file so that a reader, or a crash, finds it whole or not at all, and no input is harmed."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sitegen.analysis.triage.file import TRIAGE_NAME
from sitegen.errors import OutputError
from sitegen.project import Project, Root
from sitegen.project.settings import CONFIG_NAME


@contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file once the block ends without an error."""
    draft = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    except OSError as error:
        raise OutputError(f"Cannot write {file}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def own_files(project: Project) -> list[Path]:
    """The files outside the roots that shape the site, whether or not they exist."""
    site = project.settings.site
    names = (CONFIG_NAME, "pyproject.toml", TRIAGE_NAME, site.logo, *site.extra_css)
    return [project.folder / name for name in names if name]


# Writes an export to the file that the user named, unless that would harm the input.


def write_export(file: Path, pieces: Iterable[bytes], project: Project) -> None:
    if os.path.exists(file) and not file.is_file():  # noqa: PTH110 - unlike Path.exists, it never raises
        return _pour(file, pieces)
    real = Path(os.path.realpath(file))
    if str(real) in map(os.path.realpath, own_files(project)):
        raise OutputError(f"{file} holds the project's settings. Name another file.")
    for root in project.roots:
        if _would_be_read(real, root, project):
            raise OutputError(
                f"{file} lies in {root.name}, where it would replace a review or be read as one. "
                "Name a file outside that folder."
            )
    with replacing(real) as stream:
        stream.writelines(pieces)
    return None


def _would_be_read(file: Path, root: Root, project: Project) -> bool:
    if not file.is_relative_to(root.folder) or project.excludes(root, file):
        return False
    return root.only is None or file.relative_to(root.folder).as_posix() in root.only


def _pour(file: Path, pieces: Iterable[bytes]) -> None:
    """A device or pipe, such as /dev/stdout, must be written to and not replaced."""
    try:
        with file.open("wb") as stream:
            stream.writelines(pieces)
    except OSError as error:
        raise OutputError(f"Cannot write {file}: {error.strerror}.") from None
