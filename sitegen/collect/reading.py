"""Reads batches wherever that is quickest. Each is redacted before it leaves its process or is cached."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter

from sitegen.cache import Cache, content_key
from sitegen.collect.artifact import Artifact, Unreadable
from sitegen.collect.batch import Batch, Collection, Intake
from sitegen.config import Settings
from sitegen.model import Diagnostic, Finding, Run
from sitegen.model.markdown_cost import too_costly
from sitegen.workers import Ticket, results

Redact = Callable[[Collection, Settings], tuple[Collection, int]]

_LOG_SUFFIXES = frozenset({".log", ".jsonl"})
_WORTH_SHARING = 200 * 1024 * 1024  # With less input, the time counts for more than the memory.
_OFTEN_REPEATED = (
    "title",
    "description",
    "suggestion",
    "agents",
    "origin",
    "locations",
    "snippets",
    "details",
)
_AS_PLAIN_TEXT = "It is over a limit on Markdown's length, nesting or markup, so it is shown as plain text."


@dataclass(frozen=True)
class Harvest:
    collection: Collection
    redactions: int
    traits: dict[str, str]  # By finding id.


@dataclass(frozen=True)
class Reading:
    settings: Settings
    checking: bool
    redact: Redact
    traits: Callable[[Finding], str]  # What later stages will want to know of a redacted finding.

    def read_all(self, batches: list[Batch], remembered: Cache) -> list[Harvest]:
        """What each batch holds."""
        tickets = (
            Ticket(self._key(batch) if remembered.is_open else b"", sum(file.size for file in batch.files))
            for batch in batches
        )
        is_large = sum(file.size for batch in batches for file in batch.files) > _WORTH_SHARING
        read = {}
        first: dict[object, object] = {}
        for batch, result in results(self._read, zip(batches, tickets, strict=True), remembered):
            harvest = read[id(batch)] = _wire().validate_json(result)
            for run in harvest.collection.runs if is_large else ():
                _share_repeats(run, first)
        return [read[id(batch)] for batch in batches]

    def _read(self, batch: Batch) -> bytes:
        collection = Intake(batch, self.settings, self.checking).read()
        _flag_costly_markdown(collection)
        collection, redactions = self.redact(collection, self.settings)
        traits = {finding.id: self.traits(finding) for run in collection.runs for finding in run.findings}
        return _wire().dump_json(Harvest(collection, redactions, traits), exclude_defaults=True)

    def _key(self, batch: Batch) -> bytes:
        reader = f"{batch.read.__module__}.{batch.read.__qualname__}"
        about = (reader, self.checking, batch.root.name, batch.path, batch.hints)
        names = [(file.path, file.size) for file in batch.files]
        return content_key(ascii((about, names)).encode(), *map(_content, batch.files))


def _content(file: Artifact) -> bytes:
    """All that a reader can learn from the file."""
    try:
        return file.tail().encode() if file.suffix in _LOG_SUFFIXES else content_key(file.data())
    except Unreadable as problem:
        return ascii(str(problem)).encode()


def _share_repeats(run: Run, first: dict[object, object]) -> None:
    """Keep once what findings and candidates have in common, in any run. Nobody else has seen these yet."""
    for claim in (*run.findings, *run.candidates):
        values = vars(claim)
        for name in _OFTEN_REPEATED:
            values[name] = first.setdefault(values[name], values[name])


def _flag_costly_markdown(collection: Collection) -> None:
    def warning(root: str, path: str) -> Diagnostic:
        return Diagnostic(level="warning", code="too-costly", message=_AS_PLAIN_TEXT, root=root, path=path)

    collection.diagnostics += [warning(d.root, d.path) for d in collection.documents if too_costly(d.text)]
    for index, run in enumerate(collection.runs):
        texts = [(report.path, report.text) for report in run.reports]
        texts += [(f.origin.path, text) for f in run.findings for text in (f.description, f.suggestion)]
        flagged = {diagnostic.path for diagnostic in run.diagnostics if diagnostic.code == "too-costly"}
        if paths := sorted({path for path, text in texts if too_costly(text)} - flagged):
            diagnostics = (*run.diagnostics, *(warning(run.root, path) for path in paths))
            collection.runs[index] = run.model_copy(update={"diagnostics": diagnostics})


@cache
def _wire() -> TypeAdapter[Harvest]:
    return TypeAdapter(Harvest)
