"""A root as a tree of folders and files, which readers take from and read within the limits."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from sitegen.collect.jsontext import BadJson, parse_json
from sitegen.model import Diagnostic, FileRecord
from sitegen.model.diagnostic import DiagnosticCode
from sitegen.project import ANSWERS_NAME, MANIFEST_NAME, Root, readable_name
from sitegen.text.encoding import decode, printable, without_colours

# How much we read. Each limit is far above what real reviewers write; docs/limits.md states them.
MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_MARKDOWN_BYTES = 2 * 1024 * 1024
MAX_FOLDER_DEPTH = 64
_LOG_TAIL_BYTES = 64 * 1024


MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdx"})
_LOG_SUFFIXES = frozenset({".log", ".jsonl"})


class Unreadable(Exception):
    """Why a file gave nothing, with the code of its diagnostic."""

    def __init__(self, code: DiagnosticCode, cause: str) -> None:
        super().__init__(cause)
        self.code = code


@dataclass(frozen=True, slots=True)
class Artifact:
    """A file. It holds no content, so a whole tree of them is small and can be sent to another process."""

    path: str  # Relative to its root.
    disk: str
    size: int
    refusal: str | None = None  # Why it must not be opened: a pipe, a device, a link out of the root.

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        """Its ending in lower case, with the dot."""
        stem, dot, ending = self.name.rpartition(".")
        return dot + ending.lower() if stem else ""

    @property
    def is_markdown(self) -> bool:
        return self.suffix in MARKDOWN_SUFFIXES

    def data(self) -> bytes:
        limit = MAX_MARKDOWN_BYTES if self.is_markdown else MAX_FILE_BYTES
        if self.size > limit:
            raise Unreadable("too-large", f"Not read: {self.size:,} bytes is over the limit of {limit:,}.")
        return self._read_from(0)

    def tail(self) -> str:
        """The end of a log, however long it is, from the start of a line."""
        start = max(0, self.size - _LOG_TAIL_BYTES)
        data = self._read_from(start)
        # Cut in bytes, as half a character at the start would hide the encoding.
        return printable(decode(data.partition(b"\n")[2].lstrip(b"\0") if start else data)[0])

    def content_key(self) -> bytes:
        """Stands for all that a reader can learn from the file."""
        try:
            content = self.tail().encode() if self.suffix in _LOG_SUFFIXES else self.data()
        except Unreadable as problem:
            return ascii(str(problem)).encode()
        return hashlib.sha256(content).digest()

    def peek_text(self) -> str:
        """Its text, or "" where it has none. For telling formats apart: nothing is recorded."""
        try:
            return load_text(self)[0]
        except Unreadable:
            return ""

    def peek_json(self) -> Any:
        """Its JSON, or None where it has none. For telling formats apart: nothing is recorded."""
        try:
            return load_json(self)[0]
        except Unreadable:
            return None

    def _read_from(self, start: int) -> bytes:
        if self.refusal:
            raise Unreadable("not-followed", f"Not read: {self.refusal}.")
        try:
            with open(self.disk, "rb") as file:  # noqa: PTH123 - a Path for each file costs more than the read
                file.seek(start, os.SEEK_SET)
                return file.read()
        except OSError as error:
            raise Unreadable("unreadable", f"Not read: {error.strerror}.") from None


# Several readers look through a folder in turn, so its files stay decoded.
@lru_cache(maxsize=256)
def load_text(file: Artifact) -> tuple[str, str | None]:
    text, doubt = decode(file.data())
    return printable(without_colours(text)), doubt


# Callers must not change the JSON.
@lru_cache(maxsize=16)
def load_json(file: Artifact) -> tuple[Any, list[str]]:
    try:
        return parse_json(load_text(file)[0])
    except BadJson as error:
        raise Unreadable("invalid-json", f"Not valid JSON: {error}.") from None


def content_hash(data: bytes) -> str:
    """Stored answers hold it, so it never changes. It is the same whichever line ends git checks out."""
    return hashlib.sha256(data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).hexdigest()[:32]


def forget_contents() -> None:
    """Drop what was decoded, as files may change between two builds in one process."""
    load_text.cache_clear()
    load_json.cache_clear()


# Walks a root into a tree of folders, from which readers take their files.

_TOOL_FOLDERS = frozenset({".git", "node_modules", "__pycache__", ".venv", "__MACOSX", ANSWERS_NAME})


@dataclass(eq=False)
class Folder:
    """A folder, with the files that no reader has taken yet, in the order of their names."""

    root: Root
    path: str  # Relative to the root, which is ".".
    name: str
    parent: "Folder | None" = None
    files: dict[str, Artifact] = field(default_factory=dict)
    folders: dict[str, "Folder"] = field(default_factory=dict)
    # What a reader learnt here for the folders below, such as an index, under its own name.
    notes: dict[str, object] = field(default_factory=dict)

    def file(self, name: str) -> Artifact | None:
        """The file of this lower-case name, in whatever case it was saved."""
        return self.files.get(name) or next((f for key, f in self.files.items() if key.lower() == name), None)

    def folder(self, name: str) -> "Folder | None":
        """The sub-folder of this lower-case name, in whatever case it was saved."""
        return next((folder for key, folder in self.folders.items() if key.lower() == name), None)

    def walk(self) -> Iterator["Folder"]:
        """This folder and all below it, parents first."""
        yield self
        for child in self.folders.values():
            yield from child.walk()

    def take(self, files: Iterable[Artifact]) -> tuple[Artifact, ...]:
        """Claim some of this folder's own files, so that no later reader is offered them."""
        return tuple(self.files.pop(file.name) for file in list(files))

    def take_all(self) -> tuple[Artifact, ...]:
        """Claim every file in and below this folder."""
        return tuple(file for folder in self.walk() for file in folder.take(folder.files.values()))


class Walk:
    """One root's tree, and what was left out of it."""

    def __init__(self, root: Root, exclude: tuple[str, ...]) -> None:
        self._root, self._exclude = root, exclude
        self.left_out: list[FileRecord] = []
        self.diagnostics: list[Diagnostic] = []
        self.top = Folder(root, ".", readable_name(root.folder.name))
        self._fill(self.top, str(root.folder), depth=0)

    def reject(self, path: str, cause: str) -> None:
        """Account for a file or folder that no reader gets."""
        self.left_out.append(FileRecord(root=self._root.name, path=path, fate="not_understood", reason=cause))

    def report(self, path: str, code: DiagnosticCode, cause: str) -> None:
        """Record an error by which findings may be lost."""
        message, root = f"Not read: {cause}.", self._root.name
        self.diagnostics.append(
            Diagnostic(level="error", code=code, message=message, root=root, path=path, gap=True)
        )

    def _fill(self, folder: Folder, disk: str, depth: int) -> None:
        try:
            with os.scandir(disk) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            return self._refuse(folder.path, "unreadable", f"the folder cannot be listed: {error.strerror}")
        if depth and any(entry.name == MANIFEST_NAME for entry in entries):
            return self._skip(folder.path, "a site that sitegen built")
        for entry in entries:
            if not depth and self._root.only is not None and entry.name not in self._root.only:
                continue
            name = printable(readable_name(entry.name))
            while name in folder.files or name in folder.folders:
                name = f"\ufffd{name}"  # Two names can differ only in bytes that we cannot show.
            path = f"{folder.path}/{name}" if depth else name
            if any(self._root.matches(path, pattern) for pattern in self._exclude):
                self._skip(path, "excluded in the settings")
            elif not entry.is_dir(follow_symlinks=False):
                self._add_file(folder, name, path, entry)
            elif name in _TOOL_FOLDERS:
                self._skip(path, "a tool's own folder")
            elif depth >= MAX_FOLDER_DEPTH:
                self._refuse(path, "too-deep", f"it lies more than {MAX_FOLDER_DEPTH} folders deep")
            else:
                folder.folders[name] = Folder(self._root, path, name, folder)
                self._fill(folder.folders[name], entry.path, depth + 1)
        return None

    def _add_file(self, folder: Folder, name: str, path: str, entry: os.DirEntry[str]) -> None:
        if name.startswith("._") or name in (".DS_Store", "Thumbs.db", ".gitkeep", ".gitignore", ".keep"):
            return self._skip(path, "a file of the system or of git")
        size, refusal = 0, None
        try:
            if entry.is_symlink() and not Path(os.path.realpath(entry.path)).is_relative_to(
                self._root.folder
            ):
                refusal = "it is a link that leaves the root"
            elif stat.S_ISDIR((status := entry.stat()).st_mode):
                return self._skip(path, "a link to a folder that is read in its own place")
            elif stat.S_ISREG(status.st_mode):
                size = status.st_size
            else:
                refusal = "it is a pipe, socket or device"
        except OSError as error:
            refusal = f"it leads nowhere ({error.strerror})"
        folder.files[name] = Artifact(path, entry.path, size, refusal)
        return None

    def _skip(self, path: str, reason: str) -> None:
        self.left_out.append(FileRecord(root=self._root.name, path=path, fate="skipped", reason=reason))

    def _refuse(self, path: str, code: DiagnosticCode, cause: str) -> None:
        self.reject(path, cause)
        self.report(path, code, cause)
