"""Adds decisions and assignments to the triage file. Whatever people wrote there stays as it is."""

import datetime
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import tomlkit
from filelock import FileLock, Timeout
from tomlkit.items import Array

from sitegen.analysis.identity import Subject
from sitegen.analysis.triage.file import VERSION, Assignment, DecisionEntry, parse_triage
from sitegen.errors import OutputError
from sitegen.project.toml_files import read_own_file

_PATIENCE_SECONDS = 30
_OPENING = f"""\
# Decisions on review findings. Add to them with `sitegen triage` or by hand, and commit this file.
# A decision holds for its finding's whole issue. Of several on one issue, the last holds.
version = {VERSION}
"""


def with_entries(file: Path, entries: Sequence[DecisionEntry | Assignment]) -> bytes:
    """What the file should hold once the entries are added. A file with a mistake is refused."""
    exists = os.path.lexists(file)
    text = read_own_file(file) if exists else ""
    parse_triage(text, file)
    text = text if text.strip() else _OPENING
    for key, kind in (("decision", DecisionEntry), ("assignment", Assignment)):
        if tables := [_table(entry) for entry in entries if isinstance(entry, kind)]:
            document = tomlkit.parse(text)
            if isinstance(inline := document.get(key), Array):
                inline.extend(tables)
                text = document.as_string()
            else:
                # At the very end, so that a closing comment stays with what it follows.
                text = f"{text.rstrip()}\n\n{tomlkit.dumps({key: tables})}"
    line_end = "\r\n" if exists and b"\r\n" in file.read_bytes() else "\n"
    return text.replace("\n", line_end).encode("utf-8", "replace")


@contextmanager
def sole_writer(file: Path) -> Iterator[None]:
    """Keeps others from reading the file to add to it until the block ends."""
    lock_file = file.with_name(f".{file.name}.lock")
    lock = FileLock(lock_file)
    try:
        lock.acquire(timeout=_PATIENCE_SECONDS)
    except Timeout:
        raise OutputError(f"Another command is still writing {file}. Try again once it has ended.") from None
    except OSError as error:
        raise OutputError(f"Cannot write {file}: {error.strerror}.") from None
    try:
        yield
    finally:
        # Unlinked while held, so that nobody can lock the old file while another locks a new one.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


def _table(entry: DecisionEntry | Assignment) -> dict[str, object]:
    stated = entry.model_dump(exclude_none=True)
    return {
        key: _toml_date(value) if key in ("date", "until") else value
        # The decision first, then what it is about.
        for key, value in sorted(stated.items(), key=lambda item: item[0] in Subject.model_fields)
    }


def _toml_date(date: str) -> datetime.date:
    return datetime.datetime.fromisoformat(date) if "T" in date else datetime.date.fromisoformat(date)
