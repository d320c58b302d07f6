"""A repository's files, now and at earlier commits. Git is called per kind of question, not per file."""

import json
import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeVar

from sitegen.analysis.evidence.quotes import Source
from sitegen.jobs.cache import Cache, content_key
from sitegen.model.dates import moment
from sitegen.project.git import COMMIT, Git, ask_git
from sitegen.project.inputs import note_status
from sitegen.text.encoding import decode

# A repository's commits. They are read in blocks, so that a new commit costs only the last block.

_BLOCK = 100
_MOST_BLOCKS = 300
_LONGEST_MESSAGE = 20_000
# As `git revert` writes it.
_REVERTS = re.compile(r"[Tt]his reverts commit ([0-9a-f]{7,64})")
_REVERTED_SUBJECT = re.compile(r'Revert:? "?(.+?)"?(?: \(#\d+\))?')
MISSING_OBJECTS = "Git lacks some of this repository's older files, so less is known of what changed."


class Commit(NamedTuple):
    name: str
    time: int
    date: str
    message: str
    parent: str
    changes: list[list[str]]  # A status letter and a path. For a rename, the old path and the new.

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class Log:
    def __init__(self, git: Git, cache: Cache, redact: Callable[[str], str]) -> None:
        self.git, self._cache, self._redact = git, cache, redact
        self.lacks_objects = False

    @cached_property
    def blocks(self) -> list[list[Commit]]:
        """Oldest first."""
        names = (self.git.ask("rev-list", "--date-order", "--reverse", "HEAD", "--") or "").split()
        blocks = [names[start : start + _BLOCK] for start in range(0, len(names), _BLOCK)]
        return [self._block(block) for block in blocks[-_MOST_BLOCKS:]]

    @cached_property
    def commits(self) -> list[Commit]:
        return [commit for block in self.blocks for commit in block]

    @cached_property
    def by_name(self) -> dict[str, Commit]:
        return {commit.name: commit for commit in self.commits}

    @cached_property
    def by_path(self) -> dict[str, list[Commit]]:
        """The commits that changed each file, oldest first, under its last name and each earlier one."""
        found: dict[str, list[Commit]] = {}
        for commit in self.commits:
            for _, *paths in commit.changes:
                if len(paths) == 2:
                    found[paths[1]] = found.get(paths[0], []).copy()
                for path in paths:
                    found.setdefault(path, []).append(commit)
        return found

    @cached_property
    def reverted(self) -> set[str]:
        """The commits that a later one took back, unless that was taken back in turn."""
        names: set[str] = set()
        for index in reversed(range(len(self.commits))):
            commit = self.commits[index]
            if "evert" not in commit.message or commit.name in names:
                continue
            named = tuple(_REVERTS.findall(commit.message))
            earlier = self.commits[:index]
            found = {other.name for other in earlier if other.name.startswith(named)}
            # A squash or a rebase leaves only the subject to go by.
            if not found and (subject := _REVERTED_SUBJECT.fullmatch(commit.subject)):
                found = {other.name for other in earlier if other.subject.startswith(subject[1])}
            names |= found
        return names

    def _block(self, names: list[str]) -> list[Commit]:
        # A shallow clone's first commit seems to add every file, and is another once the clone is deepened.
        key = content_key(b"log", self.git.access.encode(), *map(str.encode, names))
        if stored := self._cache.get(key):
            return [Commit(*commit) for commit in json.loads(stored)]
        commits, is_whole = self._read(names)
        commits = [commit._replace(message=self._redact(commit.message)) for commit in commits]
        if is_whole:
            self._cache.put(key, json.dumps(commits).encode())
        self.lacks_objects |= not is_whole
        return commits

    def _read(self, names: list[str]) -> tuple[list[Commit], bool]:
        """One missing file fails the whole question, so it is asked again in halves."""
        if (printed := self._ask(names, "--find-renames")) is not None:
            return list(_parsed(printed)), True
        if half := len(names) // 2:
            return self._read(names[:half])[0] + self._read(names[half:])[0], False
        # To tell a rename takes both files. Names take only the folders, and a message not even those.
        printed = self._ask(names, "--find-renames=100%") or self._ask(names, "-s") or ""
        return [
            # What seems deleted may have been renamed.
            commit._replace(changes=[change for change in commit.changes if change[0] != "D"])
            for commit in _parsed(printed)
        ], False

    def _ask(self, names: list[str], detail: str) -> str | None:
        listing = () if detail == "-s" else ("--name-status",)
        shape = "--format=%x00%x00%H %ct %cI %P%x00%B"
        return self.git.ask(
            "log", "--no-walk=unsorted", "--stdin", "-z", shape, *listing, detail, stdin="\n".join(names)
        )


def _parsed(printed: str) -> Iterator[Commit]:
    """A message and a path can hold anything but a NUL."""
    for record in re.split(r"\0\0(?=[0-9a-f]{40,64} \d+ \S+ [0-9a-f ]*\0)", printed)[1:]:
        head, message, *listed = record.split("\0")
        name, time, date, parent, *_ = head.split(" ")
        yield Commit(name, int(time), date, message[:_LONGEST_MESSAGE].strip(), parent, _changes_in(listed))


def _changes_in(listed: list[str]) -> list[list[str]]:
    """From the fields of `--name-status -z`."""
    fields = iter(filter(None, listed))
    statuses = (field.strip()[0] for field in fields if field.strip())
    return [[status, *(next(fields, "") for _ in range(1 + (status == "R")))] for status in statuses]


# A repository's files, now and at earlier commits. Git is called per kind of question, not per file.

Version = tuple[str, str]  # A commit and a path.
Asker = TypeVar("Asker")

# A commit, the line there, the line now, and how many lines.
_BLAMED = re.compile(r"^[0-9a-f]{40,64} \d+ \d+ \d+$", re.MULTILINE)
_LARGEST_FILE = 2 * 1024 * 1024
_BYTES_AT_ONCE = 32 * 1024 * 1024


class Repository:
    def __init__(self, git: Git, cache: Cache, redact: Callable[[str], str]) -> None:
        assert git.top
        self.top, self.log, self._cache = git.top, Log(git, cache, redact), cache
        self.redact = redact  # For all that is shown or cached of the repository's own text.
        self._stats: dict[str, os.stat_result | None] = {}

    @cached_property
    def files(self) -> dict[str, bool]:
        """The paths that git tracks or would, each with whether the checkout, if sparse, includes it."""
        listing = self._ask("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
        return {entry[2:]: entry[0] != "S" for entry in listing.split("\0") if entry and "\n" not in entry}

    @cached_property
    def removed(self) -> dict[str, str | None]:
        """Each path that a commit or the index took away, with its latest name, or None if it was deleted."""
        staged = self._ask("diff-index", "--cached", "--find-renames", "--name-status", "-z", "HEAD")
        committed = (change for commit in reversed(self.log.commits) for change in commit.changes)
        fates: dict[str, str | None] = {}
        # Newest first, so a new name's own fate is known by now.
        for status, old, *rest in (*_changes_in(staged.split("\0")), *committed):
            if status in "RD" and "\n" not in old:
                new = rest[0] if rest else None
                fates.setdefault(old, new if new is None or new in self.files else fates.get(new))
        return fates

    @cached_property
    def edited(self) -> set[str]:
        """The files that are not as the last commit has them."""
        return set(self._ask("diff", "--name-only", "--no-renames", "-z", "HEAD", "--").split("\0"))

    @cached_property
    def names(self) -> set[str]:
        """What its folder may be called on a reviewer's machine, in lower case."""
        origin = self._ask("config", "--get", "remote.origin.url").strip().rstrip("/").removesuffix(".git")
        # A mirror may call it "owner+name".
        return {re.split(r"[/:+]", name.casefold())[-1] for name in (self.top.name, origin) if name}

    def commits_of(self, path: str) -> list[Commit]:
        """Those that changed the file, oldest first, also if its move is only staged."""
        return self.log.by_path.get(path) or self.log.by_path.get(self._former.get(path, ""), [])

    @cached_property
    def _former(self) -> dict[str, str]:
        return {new: old for old, new in reversed(self.removed.items()) if new}

    def has(self, path: str) -> bool:
        return path in self.files and (not self.files[path] or self._stat(path) is not None)

    def size(self, path: str) -> int:
        return found.st_size if (found := self._stat(path)) else 0

    def stamp(self, path: str | None) -> bytes:
        """Changes whenever the file does."""
        found = self._stat(path) if path else None
        return repr(found and (path, found.st_size, found.st_mtime_ns, found.st_ctime_ns)).encode()

    def _stat(self, path: str) -> os.stat_result | None:
        if path not in self._stats:
            note_status(f"{self.top}/{path}")
            try:
                self._stats[path] = os.lstat(f"{self.top}/{path}")
            except OSError:
                self._stats[path] = None
        return self._stats[path]

    def read(self, path: str) -> str | None:
        """A file that git lists, unless it is large or no plain file, or a link leads to it."""
        note_status(file := self.top / path)
        try:
            if path not in self.files or Path(os.path.realpath(file)) != file or not file.is_file():
                return None
            return decode(file.read_bytes())[0] if file.stat().st_size <= _LARGEST_FILE else None
        except OSError:
            return None

    def commits_of_lines(self, path: str) -> dict[int, Commit]:
        """The commit that wrote each line of a file. A line that is not committed is left out."""
        if not (changes := self.log.by_path.get(path)):
            return {}
        key = content_key(b"blame", changes[-1].name.encode(), self.stamp(path))
        if (printed := self._cache.get(key)) is None:
            blamed = self._ask("blame", "--incremental", "--ignore-revs-file=", "--", path)
            printed = "\n".join(_BLAMED.findall(blamed)).encode()
            self._cache.put(key, printed)
        spans = (line.split(" ") for line in printed.decode().splitlines())
        return {
            line: commit
            for name, _, start, count in spans
            if (commit := self.log.by_name.get(name))
            for line in range(int(start), int(start) + int(count))
        }

    def known_commits(self, stated: Iterable[str | None]) -> set[str]:
        # Nothing else from an artifact reaches git.
        names = sorted({name for name in stated if name and COMMIT.fullmatch(name)})
        answers = self._look_up(f"{name}^{{commit}}" for name in names)
        return {name for name, answer in zip(names, answers, strict=False) if answer[-2:-1] == ["commit"]}

    def commits_at(self, date: str) -> tuple[str, ...]:
        """What HEAD may have been at that time, oldest first. A bare day leaves room for several commits."""
        start = moment(date).timestamp()
        length = timedelta(seconds=1) if "T" in date else timedelta(days=1)
        first = bisect_left(self._line, (start,))
        end = bisect_left(self._line, (start + length.total_seconds(),))
        return tuple(
            self._line[index][1] for index in sorted({first - 1, first, end - 1}) if 0 <= index < end
        )

    def read_versions(self, asked: Iterable[tuple[Version, Asker]]) -> Iterator[tuple[list[Asker], Source]]:
        """Each text once, with all who asked for a version that has it. A missing version is left out."""
        askers: dict[Version, list[Asker]] = {}
        for version, asker in asked:
            askers.setdefault(version, []).append(asker)
        wanted = sorted(askers, key=lambda version: version[::-1])
        blobs: dict[tuple[str, int], list[Asker]] = {}
        for version, answer in zip(wanted, self._look_up(map(":".join, wanted)), strict=False):
            if len(answer) == 3 and answer[1] == "blob" and answer[2].isdigit():
                blobs.setdefault((answer[0], int(answer[2])), []).extend(askers[version])
        small = [blob for blob in blobs if blob[1] <= _LARGEST_FILE]
        batches: dict[int, list[tuple[str, int]]] = {}
        for blob, total in zip(small, accumulate(size for _, size in small), strict=True):
            batches.setdefault(total // _BYTES_AT_ONCE, []).append(blob)
        for batch in batches.values():
            for blob, text in self._read_blobs(batch):
                yield blobs[blob], Source(text)

    def _read_blobs(self, blobs: list[tuple[str, int]]) -> Iterator[tuple[tuple[str, int], str]]:
        output = self._ask("cat-file", "--batch", stdin="".join(f"{name}\n" for name, _ in blobs))
        end = len(output)
        # Sizes are in bytes and this is text, so the headers tell where each one starts.
        for name, size in reversed(blobs):
            header = f"{name} blob {size}\n"
            if (start := output.rfind(header, 0, end)) >= 0:
                yield (name, size), output[start + len(header) : end]
                end = start

    @cached_property
    def _line(self) -> list[tuple[float, str]]:
        """HEAD's first parents, oldest first, each no earlier than its parent."""
        log = self._ask("rev-list", "--first-parent", "--reverse", "--timestamp", "HEAD", "--").split()
        return list(zip(accumulate(map(float, log[::2]), max), log[1::2], strict=True))

    def _look_up(self, names: Iterable[str]) -> list[list[str]]:
        lines = "".join(f"{name}\n" for name in names)
        output = self._ask("cat-file", "--batch-check", stdin=lines) if lines else ""
        return [line.split(" ") for line in output.split("\n")]

    def _ask(self, *arguments: str, stdin: str = "") -> str:
        return ask_git(self.top, *arguments, stdin=stdin) or ""
