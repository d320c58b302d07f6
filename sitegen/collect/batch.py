"""The unit of reading: files that belong together, and a reader's access to them."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sitegen.collect.files import Artifact, Folder, Unreadable, load_json, load_text
from sitegen.model import Diagnostic, Document, FileRecord, Run
from sitegen.model.diagnostic import DiagnosticCode, Fate, Level
from sitegen.project import Root
from sitegen.project.settings import Settings
from sitegen.text.encoding import printable


@dataclass(frozen=True)
class Batch:
    """Files that are read together.

    What they give must follow from these fields, the files' bytes and the settings alone,
    because a batch may be read in another process, or answered from the cache.
    """

    read: Callable[["Intake"], Iterable[Run | Document]]  # A module-level function.
    root: Root
    path: str  # The folder or file that it stands for, relative to the root.
    files: tuple[Artifact, ...]
    hints: Mapping[str, Any] = field(default_factory=dict)  # Plain JSON values from outside these files.


# A format's way in: it is offered each folder, parents first, and takes the files that it knows.
Finder = Callable[[Folder], Iterable[Batch]]


@dataclass
class Collection:
    """What was read, before any analysis."""

    runs: list[Run] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)  # Those of no run.
    files: list[FileRecord] = field(default_factory=list)

    def extend(self, other: "Collection") -> None:
        self.runs += other.runs
        self.documents += other.documents
        self.diagnostics += other.diagnostics
        self.files += other.files


class Intake:
    """Reads a batch's files for a reader, and keeps account of each file and each problem."""

    def __init__(self, batch: Batch, settings: Settings, checking: bool = False) -> None:
        self.batch, self.root, self.settings = batch, batch.root, settings
        self.checking = checking  # Under `sitegen check`: apply the whole written contract.
        self._diagnostics: dict[Diagnostic, None] = {}
        self._fates: dict[str, tuple[Fate, str]] = {}
        self._by_name = {self.name_of(file).lower(): file for file in batch.files}

    def name_of(self, file: Artifact) -> str:
        """The file's path inside the batch's folder, such as `judge/verdict.json`."""
        return file.name if file.path == self.batch.path else file.path.removeprefix(f"{self.batch.path}/")

    def file(self, name: str) -> Artifact | None:
        """The file with this path inside the batch's folder, in any letter case."""
        return self._by_name.get(name.lower())

    def text(self, file: Artifact, agent: str | None = None, *, gap: bool = True) -> str | None:
        """The file's text, or None after an error. `gap` says whether findings would be lost with it."""
        try:
            text, doubt = load_text(file)
        except Unreadable as problem:
            self._fail(file, problem, agent, gap)
            return None
        self._fates[file.path] = ("read", "")
        if doubt:
            self.warn("bad-encoding", doubt, file, agent)
        return text

    def json(self, file: Artifact, agent: str | None = None, *, gap: bool = True) -> Any:
        """The file's JSON object or list, or None after an error. Do not change it."""
        if self.text(file, agent, gap=gap) is None:
            return None
        try:
            value, repairs = load_json(file)
            if not isinstance(value, dict | list):
                raise Unreadable("invalid-json", "It holds a bare value where a JSON object is expected.")
        except Unreadable as problem:
            self._fail(file, problem, agent, gap)
            return None
        if repairs:
            self.warn("repaired-json", f"Not strict JSON; read despite {' and '.join(repairs)}.", file, agent)
        return value

    def skip(self, file: Artifact, reason: str) -> None:
        """Account for a file that we know and leave out, such as "a prompt"."""
        self._fates[file.path] = ("skipped", reason)

    def reject(self, file: Artifact, reason: str) -> None:
        """Account for a file that we do not understand. Files that a reader never touches count as such."""
        self._fates[file.path] = ("not_understood", reason)

    def warn(
        self,
        code: DiagnosticCode,
        message: str,
        where: Artifact | str | None,
        agent: str | None = None,
        *,
        line: int | None = None,
        recorded: bool = False,
        gap: bool = False,
    ) -> None:
        self._add("warning", code, message, where, agent, line, recorded, gap)

    def error(
        self,
        code: DiagnosticCode,
        message: str,
        where: Artifact | str | None,
        agent: str | None = None,
        *,
        line: int | None = None,
        recorded: bool = False,
        gap: bool = False,
    ) -> None:
        self._add("error", code, message, where, agent, line, recorded, gap)

    def take_diagnostics(self) -> tuple[Diagnostic, ...]:
        """The diagnostics since the last call, for a run. Those that no run takes belong to the history."""
        taken, self._diagnostics = tuple(self._diagnostics), {}
        return taken

    def read(self) -> Collection:
        """Let the batch's reader do its work."""
        try:
            items = list(self.batch.read(self))
        except Exception as error:
            items, cause = [], cause_of(error)
            for file in self.batch.files:
                self.reject(file, cause)
            self.error("reader-failed", f"Not read: {cause}.", file_at_fault(error), gap=True)
        fates = {file.path: ("not_understood", "not a file of this format") for file in self.batch.files}
        return Collection(
            runs=[item for item in items if isinstance(item, Run)],
            documents=[item for item in items if isinstance(item, Document)],
            diagnostics=list(self.take_diagnostics()),
            files=[
                FileRecord.model_validate(
                    {"root": self.root.name, "path": path, "fate": fate, "reason": reason}
                )
                for path, (fate, reason) in {**fates, **self._fates}.items()
            ],
        )

    def _fail(self, file: Artifact, problem: Unreadable, agent: str | None, gap: bool) -> None:
        self.reject(file, str(problem))
        self.error(problem.code, str(problem), file, agent, gap=gap)

    def _add(
        self,
        level: Level,
        code: DiagnosticCode,
        message: str,
        where: Artifact | str | None,
        agent: str | None,
        line: int | None,
        recorded: bool,
        gap: bool,
    ) -> None:
        path = where.path if isinstance(where, Artifact) else where or self.batch.path
        diagnostic = Diagnostic(
            level=level,
            code=code,
            message=message,
            path=path,
            agent=agent,
            recorded=recorded,
            root=self.root.name,
            line=line,
            gap=gap,
        )
        self._diagnostics[diagnostic] = None


# Words for a fault of our own in a reader, so that it costs one run and not the build.


def cause_of(error: Exception) -> str:
    """Enough for a bug report, such as "... (KeyError: 'id', in sitegen.readers.sarif.read)"."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    words = f"{type(error).__name__}: {error}".partition("\n")[0].encode(errors="replace").decode()
    place = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"
    return f"sitegen failed on it, which is a bug in sitegen ({printable(words)}, in {place})"


def file_at_fault(error: Exception) -> Artifact | None:
    """The file that the innermost of the failed calls was given."""
    calls = [inspect.getargvalues(frame) for frame, _ in traceback.walk_tb(error.__traceback__)]
    arguments = (call.locals.get(name) for call in reversed(calls) for name in call.args)
    return next((argument for argument in arguments if isinstance(argument, Artifact)), None)
