"""Saves each run as one JSON file, so that history outlives tools that prune or git-ignore theirs."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from textwrap import wrap

from sitegen.analysis.redaction import redact
from sitegen.collect.batch import Collection
from sitegen.collect.commits import CommitDates
from sitegen.collect.copies import by_place, document_beside, has_lost_something, place_of, run_beside
from sitegen.collect.files import MAX_FILE_BYTES
from sitegen.collect.jsontext import BadJson, parse_json
from sitegen.errors import OutputError
from sitegen.model import Document, Run
from sitegen.project import DEFAULT_ROOTS, Project
from sitegen.publish.files import replacing
from sitegen.readers.archive import (
    FOLDER_NAME,
    ArchivedDocument,
    ArchivedRun,
    NewerArchive,
    NotAnArchive,
    file_name,
    parse_archive,
)
from sitegen.readers.words.vocabulary import LONGEST_TEXT, vocabulary_for
from sitegen.text.encoding import decode

ARCHIVE_PATH = f"{DEFAULT_ROOTS[0]}/{FOLDER_NAME}"
_DONE_MARKS = ("[x]", "[X]", "✅", "✔", "✓", "☑", "~~")
# What may name a finding: "RC-1", "F2", "#3", "`refund`".
_NAME = re.compile(r"[A-Za-z#]-?\d|`")


@dataclass
class Archived:
    """What became of the runs and documents."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    documents: int = 0  # How many of those three are documents.
    refused: list[tuple[Run | Document, str]] = field(default_factory=list)


class _Refused(Exception):
    """Why a file is left as it is."""


def write_archive(runs: Iterable[Run], project: Project, documents: Iterable[Document] = ()) -> Archived:
    """Bring the archive up to date with these redacted records. No file is ever removed."""
    archive = _Archive(project)
    records: list[Run | Document] = [*runs, *filter(archive.wants, documents)]
    for record in records:
        try:
            archive.save(record)
        except _Refused as reason:
            archive.result.refused.append((record, str(reason)))
    return archive.result


class _Archive:
    def __init__(self, project: Project) -> None:
        self._project, self._folder = project, project.folder / ARCHIVE_PATH
        if not Path(os.path.realpath(self._folder)).is_relative_to(project.folder):
            raise OutputError(
                f"{self._folder} leads out of the project through a link. Make it a plain folder."
            )
        self._dates = CommitDates(project)
        self.result = Archived()

    def wants(self, document: Document) -> bool:
        """Whether it may say what became of a finding. One too many does no harm."""
        # An edit that takes back the last "fixed" must reach the archived copy too.
        if document.is_fix_log or os.path.lexists(self._folder / file_name(document)):
            return True
        statuses = vocabulary_for(self._project.settings).statuses
        for line in document.text.split("\n"):
            said = {status for piece in wrap(line, LONGEST_TEXT) for status in statuses.within(piece)}
            is_marked = "open" in said or any(mark in line for mark in _DONE_MARKS)
            if said & {"fixed", "rejected"} or (is_marked and _NAME.search(line)):
                return True
        return False

    def save(self, record: Run | Document) -> None:
        kept = _read(self._folder / file_name(record))
        if record.archived and kept is None:
            return  # It lies elsewhere, or is what stands for an unreadable file.
        if kept and not record.archived and not _is_unchanged(self._dated(record, kept), kept):
            record = self._beside_earlier(record)
            kept = _read(self._folder / file_name(record))
        record, file = self._dated(record, kept), self._folder / file_name(record)
        if _is_unchanged(record, kept):
            self.result.unchanged += 1
        elif isinstance(record, Run) and isinstance(kept, Run) and has_lost_something(record, kept):
            raise _Refused("its artifacts are now less complete than the archived copy, which is kept")
        else:
            exists, data = os.path.lexists(file), _as_bytes(record)
            with replacing(file) as stream:
                stream.write(data)
            self.result.updated += exists
            self.result.added += not exists
        self.result.documents += isinstance(record, Document)

    def _dated(self, record: Run | Document, kept: Run | Document | None) -> Run | Document:
        """A shallow clone must not take away the date that a full one gave."""
        if isinstance(record, Document):
            if not record.archived and (arrival := self._dates.of(record)):
                return record.model_copy(update={"date": arrival.date})
            return record.model_copy(update={"date": record.date or (kept and kept.date)})
        if record.date or record.uncommitted or not isinstance(kept, Run):
            return record
        if kept.date and not kept.date_from_git:
            return record
        names = ("date", "date_from_git", "uncommitted")
        return record.model_copy(update={name: getattr(kept, name) for name in names})

    def _beside_earlier(self, record: Run | Document) -> Run | Document:
        """The command's roots may leave out the archive, and its files must not be overwritten even so."""
        runs, documents = self._earlier
        if isinstance(record, Run):
            return run_beside(record, runs.get(place_of(record), ()))
        return document_beside(record, documents.get(place_of(record), ()))

    @cached_property
    def _earlier(self) -> tuple[dict[str, list[Run]], dict[str, list[Document]]]:
        found = Collection()
        for file in self._folder.glob("*.json"):
            with suppress(_Refused):
                if isinstance(kept := _read(file), Run):
                    found.runs.append(kept)
                elif kept:
                    found.documents.append(kept)
        found = redact(found, self._project.settings)[0]
        return by_place(found.runs), by_place(found.documents)


def _is_unchanged(record: Run | Document, kept: Run | Document | None) -> bool:
    """By content, so that other line ends after a checkout, or a later sitegen's layout, change nothing."""
    return kept == record.model_copy(update={"archived": True})


def _read(file: Path) -> Run | Document | None:
    """What the file holds, or None if it is missing or damaged."""
    if not os.path.lexists(file):
        return None
    try:
        if file.is_symlink() or not file.is_file():
            raise _Refused(f"{file.name} in the archive is not a plain file")
        return parse_archive(parse_json(decode(file.read_bytes())[0])[0])
    except NewerArchive:
        raise _Refused(f"a newer sitegen wrote {file.name}") from None
    except (BadJson, NotAnArchive):
        return None
    except OSError as error:
        raise _Refused(f"{file.name} cannot be read: {error.strerror}") from None


def _as_bytes(record: Run | Document) -> bytes:
    plain = record.model_copy(update={"archived": False})
    wrapped = (
        ArchivedRun(format="sitegen-archive", version=1, run=plain)
        if isinstance(plain, Run)
        else ArchivedDocument(format="sitegen-archive", version=1, document=plain)
    )
    data = f"{wrapped.model_dump_json(indent=1, exclude_defaults=True)}\n".encode()
    if len(data) > MAX_FILE_BYTES:
        raise _Refused(f"its file would be over the {MAX_FILE_BYTES:,} bytes that sitegen reads")
    return data
