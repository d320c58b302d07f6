"""What git knows of the reviews: when each arrived, and what the roots held at an earlier commit."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from sitegen.collect.batch import Batch
from sitegen.collect.files import MAX_FILE_BYTES
from sitegen.errors import InputError
from sitegen.model import Document, Run
from sitegen.project import Project, Root
from sitegen.project.git import Git

# When git saw each review arrive. That dates a run which states no date.

UNCOMMITTED = 0


@dataclass(slots=True)
class Arrival:
    """The commits of a file or folder, counted back from the work tree: 1 is the latest under its root."""

    changed: int
    added: int
    date: str | None  # Of the last change.


class Arrivals:
    """Those of one root's files and folders, now or at a commit. A mere move changes nothing."""

    def __init__(self, root: Root, commit: str | None = None) -> None:
        self.git = Git.at(root.folder)
        self._known: dict[str, Arrival] = {}
        self._moved: dict[str, str] = {}  # A former path, and the path now.
        self.moves: list[tuple[str, str]] = []  # The same, with those whose former path was used before.
        if commit is None:
            self._read_work_tree()
        # In a shallow clone every old file seems to come from the oldest commit at hand.
        if self.git.access == "full":
            self._read_log(commit or "HEAD")

    @property
    def is_hidden(self) -> bool:
        """Whether there are commits that git does not show."""
        return self.git.access in ("shallow", "refused")

    def of(self, path: str) -> Arrival | None:
        """None for what git ignores or does not tell."""
        return self._known.get(path)

    def _read_work_tree(self) -> None:
        edits = self.git.ask("diff", "--name-status", "-z", "--relative", "HEAD", "--", ".")
        # Before the first commit there is no HEAD, and all that is staged is new.
        listed = ["--others"] if edits is not None else ["--others", "--cached"]
        new = self.git.ask("ls-files", "-z", *listed, "--exclude-standard") or ""
        self._read_changes(edits or "", UNCOMMITTED, None)
        for path in filter(None, new.split("\0")):
            self._note(path, UNCOMMITTED, None, is_added=True)

    def _read_log(self, commit: str) -> None:
        log = self.git.ask(
            "log", "--date-order", "--name-status", "-z", "--relative", "--format=%x00%x00%aI",
            commit, "--", ".",
        )  # fmt: skip
        for number, entry in enumerate(filter(None, (log or "").split("\0\0")), 1):
            date, _, changes = entry.lstrip("\0").partition("\0")
            self._read_changes(changes.lstrip("\n"), number, date)

    def _read_changes(self, changes: str, number: int, date: str | None) -> None:
        fields = iter(changes.split("\0"))
        for status in filter(None, fields):
            old = next(fields, "")
            new = next(fields, "") if status.startswith("R") else old
            path = self._moved.get(new, new)
            if old != new:
                self._moved[old] = path
                self.moves.append((old, path))
            if status not in ("D", "R100") and path:
                self._note(path, number, date, is_added=status == "A")
            if status == "A":
                self._moved[new] = ""  # Whatever had this path before was another file.

    def _note(self, path: str, number: int, date: str | None, *, is_added: bool) -> None:
        for place in (path, *map(str, PurePosixPath(path).parents)):
            arrival = self._known.setdefault(place, Arrival(number, number, date))
            if is_added:
                arrival.added = number


class CommitDates:
    """Asks git once for each root, and only if a run there needs it."""

    def __init__(self, project: Project) -> None:
        self._roots = {root.name: root for root in project.roots}
        self._arrivals = cache(Arrivals)

    def dated(self, run: Run, batch: Batch) -> Run:
        """The batch tells where the run lies, as the run's own path may have been redacted."""
        if run.date is not None:
            return run
        # One that was archived before its first commit arrives with its archive file.
        is_in_batch = not run.archived or run.uncommitted
        arrival = self._arrivals(batch.root).of(batch.path) if is_in_batch else self.of(run)
        if arrival is None:
            return run.model_copy(update={"uncommitted": False}) if run.uncommitted else run
        is_new = arrival.changed == UNCOMMITTED
        if is_new and not is_in_batch:
            return run  # Another file has taken its name.
        return run.model_copy(
            update={"date": arrival.date, "date_from_git": not is_new, "uncommitted": is_new}
        )

    def dated_document(self, document: Document, batch: Batch) -> Document:
        """Git dates any other by its own file."""
        if document.archived and not document.date and (arrival := self._arrivals(batch.root).of(batch.path)):
            return document.model_copy(update={"date": arrival.date})
        return document

    def of(self, record: Run | Document) -> Arrival | None:
        """That of its own file, even if that was deleted since."""
        root = self._roots.get(record.root)
        return self._arrivals(root).of(record.path) if root else None


# A project's roots as an earlier commit holds them, copied to where the readers can read them.

_BLOBS_AT_ONCE = 500


@contextmanager
def project_at(
    project: Project, commits: Mapping[str, str], wanted: Callable[[str], bool] = bool
) -> Iterator[Project]:
    """With the wanted files of each root that has a commit here, by its name. The settings are today's."""
    with TemporaryDirectory(prefix="sitegen-") as scratch:
        roots = []
        for number, root in enumerate(project.roots):
            if root.name in commits:
                # Some readers go by the names of the folders around a run.
                folder = Path(scratch, str(number), *root.folder.parts[1:][-2:]).resolve()
                folder.mkdir(parents=True)
                _copy(root, commits[root.name], folder, wanted)
                roots.append(replace(root, folder=folder, original=root.folder))
        yield Project(project.folder, project.settings, tuple(roots))


def _copy(root: Root, commit: str, folder: Path, wanted: Callable[[str], bool]) -> None:
    git = Git.at(root.folder)
    files = []
    for entry in filter(None, _whole(git.ask_bytes("ls-tree", "-r", "-z", "-l", commit), root).split(b"\0")):
        facts, _, name = entry.partition(b"\t")
        mode, _, blob, size = facts.decode().split()
        file = Path(os.path.normpath(folder / os.fsdecode(name)))
        is_wanted = wanted(os.fsdecode(name)) and (root.only is None or os.fsdecode(name) in root.only)
        is_small = not size.isdigit() or int(size) <= MAX_FILE_BYTES
        if mode.startswith("100") and is_wanted and is_small and file.is_relative_to(folder):
            files.append((blob, file))
    for start in range(0, len(files), _BLOBS_AT_ONCE):
        batch = files[start : start + _BLOBS_AT_ONCE]
        asked = "".join(f"{blob}\n" for blob, _ in batch)
        output = BytesIO(_whole(git.ask_bytes("cat-file", "--batch", stdin=asked), root))
        for _, file in batch:
            size_read = output.readline().split()[-1]
            content = _whole(output.read(int(size_read) + 1) if size_read.isdigit() else None, root)[:-1]
            # A name that this system refuses is in no work tree here either.
            with suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)


def _whole(answer: bytes | None, root: Root) -> bytes:
    if answer is None:
        raise InputError(
            f"Git lacks the earlier files of {root.name}. Fetch them, or clone with no `--filter`."
        )
    return answer
