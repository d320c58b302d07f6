"""Remembers results by the content of their input. Whatever goes wrong here, the build goes on without it."""

import hashlib
import os
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import zstandard

from sitegen.model.ids import digest
from sitegen.project import Project
from sitegen.resources import resource_folder

_SHAPING_LIBRARIES = (
    "chardet",
    "jinja2",
    "markdown",
    "markdown-it-py",
    "nh3",
    "pydantic",
    "pygments",
    "pymdown-extensions",
)
_IDLE_SECONDS = 30 * 24 * 3600
# Nothing here is worth a journal: a torn entry fails its checksum, and a torn file is deleted.
_SET_UP = """
PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB);
"""


class Cache:
    """The results of one stage for one project. Without a file it remembers nothing."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._pack = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self._unpack = zstandard.ZstdDecompressor().decompress
        self._database: sqlite3.Connection | None = None
        self._stored: set[bytes] = set()
        self._used: set[bytes] = set()
        if file:
            with self._guard():
                self._database = sqlite3.connect(
                    file, timeout=0, isolation_level=None, check_same_thread=False
                )
                self._database.executescript(_SET_UP)
                self._stored = {key for (key,) in self._database.execute("SELECT key FROM results")}

    @property
    def is_open(self) -> bool:
        return self._database is not None

    @property
    def is_empty(self) -> bool:
        return not self._stored

    def get(self, key: bytes) -> bytes | None:
        if key not in self._stored:
            return None
        self._used.add(key)
        with self._guard():
            if self._database:
                row = self._database.execute("SELECT value FROM results WHERE key = ?", (key,)).fetchone()
                with suppress(zstandard.ZstdError, TypeError):
                    if (entry := self._unpack(row[0])).startswith(key):
                        return entry[len(key) :]
        return None

    def put(self, key: bytes, value: bytes) -> None:
        self._used.add(key)
        with self._guard():
            if self._database:
                self._database.execute("REPLACE INTO results VALUES (?, ?)", (key, self._pack(key + value)))

    def close(self, *, prune: bool) -> None:
        """Save what is new. Pruning drops every entry that this build had no use for."""
        with self._guard():
            if self._database:
                stale = self._stored - self._used if prune else ()
                self._database.executemany("DELETE FROM results WHERE key = ?", ((key,) for key in stale))
                self._database.commit()
                self._database.close()

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeError, MemoryError, OverflowError) as error:
            if self._database:
                self._database.close()
            self._database, self._stored = None, set()
            in_use = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            if self._file and not in_use:
                with suppress(OSError):
                    self._file.unlink()


@contextmanager
def open_cache(project: Project, stage: str, *, enabled: bool = True) -> Iterator[Cache]:
    opened = Cache(_cache_file(project, stage) if enabled else None)
    finished = False
    try:
        yield opened
        finished = True
    finally:
        opened.close(prune=finished)


def content_key(*parts: bytes) -> bytes:
    key = hashlib.sha256()
    for part in parts:
        key.update(b"%d:" % len(part))
        key.update(part)
    return key.digest()


def _cache_file(project: Project, stage: str) -> Path | None:
    """Other code or settings get another file and delete the old, which may hold what is now redacted."""
    import platformdirs

    home = Path(os.environ.get("SITEGEN_CACHE_DIR") or platformdirs.user_cache_dir("sitegen", False))
    folder = home / f"project-{digest(str(project.folder), length=16)}"
    edition = digest(_code_fingerprint(), project.settings.model_dump_json(), length=16)
    roots = digest(*(f"{root.folder} {sorted(root.only or ())}" for root in project.roots), length=8)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.utime(folder)
        for file in folder.glob("*.sqlite"):
            if not file.name.startswith(edition):
                file.unlink()
        for other in home.glob("project-" + "[0-9a-f]" * 16):
            if other.stat().st_mtime < time.time() - _IDLE_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    except OSError:
        return None
    return folder / f"{edition}-{roots}-{stage}.sqlite"


@cache
def _code_fingerprint() -> str:
    package = Path(__file__).parents[1]
    files = [
        *package.rglob("*.py"),
        *package.glob("readers/*/*.json"),
        *resource_folder("templates").rglob("*.html"),
    ]
    versions = [sys.version, *map(metadata.version, _SHAPING_LIBRARIES)]
    return content_key(*(file.read_bytes() for file in sorted(files)), " ".join(versions).encode()).hex()
