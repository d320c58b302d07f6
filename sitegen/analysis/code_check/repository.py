"""A repository's files, now and at earlier commits. Git is called per kind of question, not per file."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from sitegen.encoding import decode
from sitegen.git import COMMIT, ask_git
from sitegen.model.dates import moment

Version = tuple[str, str]  # A commit and a path.

_LARGEST_FILE = 2 * 1024 * 1024
_BYTES_AT_ONCE = 32 * 1024 * 1024
_MOST_COMMITS_SEARCHED = 5000
_REMOVALS = ("--diff-filter=RD", "--find-renames", "--name-status", "-z", "--no-relative")


class Repository:
    def __init__(self, top: Path) -> None:
        self.top = top

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        top = ask_git(folder, "rev-parse", "--show-toplevel")
        return cls(Path(top.removesuffix("\n")).resolve()) if top else None

    @cached_property
    def files(self) -> dict[str, bool]:
        """The paths that git tracks or would, each with whether the checkout, if sparse, includes it."""
        listing = self._ask("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
        return {entry[2:]: entry[0] != "S" for entry in listing.split("\0") if entry and "\n" not in entry}

    @cached_property
    def removed(self) -> dict[str, str | None]:
        """Each path that a commit or the index took away, with its latest name, or None if it was deleted."""
        staged = self._ask("diff-index", "--cached", *_REMOVALS, "HEAD")
        oldest = self._line[:-_MOST_COMMITS_SEARCHED][-1:]
        log = self._ask(
            "log", "--no-show-signature", "--topo-order", "--format=", *_REMOVALS,
            "HEAD", *(f"^{commit}" for _, commit in oldest), "--",
        )  # fmt: skip
        fates: dict[str, str | None] = {}
        fields = iter(f"{staged}{log}".split("\0"))
        for status in fields:  # Newest first, so a new name's own fate is known by now.
            old = next(fields, "")
            new = next(fields, "") if status.strip().startswith("R") else None
            if old and "\n" not in old:
                fates.setdefault(old, new if new is None or new in self.files else fates.get(new))
        return fates

    def has(self, path: str) -> bool:
        return path in self.files and (not self.files[path] or os.path.lexists(self.top / path))

    def read(self, path: str) -> str | None:
        """A file that git lists, unless it is large or no plain file, or a link leads to it."""
        file = self.top / path
        try:
            if path not in self.files or Path(os.path.realpath(file)) != file or not file.is_file():
                return None
            return decode(file.read_bytes())[0] if file.stat().st_size <= _LARGEST_FILE else None
        except OSError:
            return None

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

    def read_versions(self, versions: Iterable[Version]) -> Iterator[tuple[list[Version], str]]:
        """The text of each version that exists. Versions with one text come together."""
        wanted = sorted(set(versions), key=lambda version: version[::-1])
        blobs: dict[tuple[str, int], list[Version]] = {}
        for version, answer in zip(wanted, self._look_up(map(":".join, wanted)), strict=False):
            if len(answer) == 3 and answer[1] == "blob" and answer[2].isdigit():
                blobs.setdefault((answer[0], int(answer[2])), []).append(version)
        small = [blob for blob in blobs if blob[1] <= _LARGEST_FILE]
        batches: dict[int, list[tuple[str, int]]] = {}
        for blob, total in zip(small, accumulate(size for _, size in small), strict=True):
            batches.setdefault(total // _BYTES_AT_ONCE, []).append(blob)
        for batch in batches.values():
            for blob, text in self._read_blobs(batch):
                yield blobs[blob], text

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
