"""Reads batches wherever that is quickest. Each is redacted before it leaves its process or is cached."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter

from sitegen.collect.batch import Batch, Collection, Intake
from sitegen.jobs.cache import Cache, content_key
from sitegen.jobs.workers import JobInfo, results
from sitegen.model import Diagnostic, Finding
from sitegen.model.base import expect_many_records
from sitegen.model.diagnostic import warning
from sitegen.model.markdown_cost import too_costly
from sitegen.project.settings import Settings

Redact = Callable[[Collection, Settings], tuple[Collection, int]]

_WORTH_SHARING = 200 * 1024 * 1024  # With less input, the time counts for more than the memory.
_AS_PLAIN_TEXT = "It is over a limit on Markdown's length, nesting or markup, so it is shown as plain text."


@dataclass(frozen=True)
class BatchResult:
    collection: Collection
    redactions: int
    traits: dict[str, str]  # By finding id.


@dataclass(frozen=True)
class BatchReader:
    settings: Settings
    checking: bool
    redact: Redact
    traits: Callable[[Finding], str]  # What later stages will want to know of a redacted finding.

    def read_all(self, batches: list[Batch], remembered: Cache) -> list[BatchResult]:
        """What each batch holds."""
        infos = (
            JobInfo(self._key(batch) if remembered.is_open else b"", sum(file.size for file in batch.files))
            for batch in batches
        )
        if sum(file.size for batch in batches for file in batch.files) > _WORTH_SHARING:
            expect_many_records()
        done = results(self._read, zip(batches, infos, strict=True), remembered)
        read = {id(batch): _wire().validate_json(packed) for batch, packed in done}
        return [read[id(batch)] for batch in batches]

    def _read(self, batch: Batch) -> bytes:
        collection = Intake(batch, self.settings, self.checking).read()
        _flag_costly_markdown(collection)
        collection, redactions = self.redact(collection, self.settings)
        analysed = () if self.checking else collection.runs
        traits = {finding.id: self.traits(finding) for run in analysed for finding in run.findings}
        return _wire().dump_json(BatchResult(collection, redactions, traits), exclude_defaults=True)

    def _key(self, batch: Batch) -> bytes:
        reader = f"{batch.read.__module__}.{batch.read.__qualname__}"
        about = (reader, self.checking, batch.root.name, batch.path, batch.hints)
        names = [(file.path, file.size) for file in batch.files]
        return content_key(ascii((about, names)).encode(), *(file.content_key() for file in batch.files))


def _flag_costly_markdown(collection: Collection) -> None:
    def flag(root: str, path: str) -> Diagnostic:
        return warning("too-costly", _AS_PLAIN_TEXT, path, root=root)

    collection.diagnostics += [flag(d.root, d.path) for d in collection.documents if too_costly(d.text)]
    for index, run in enumerate(collection.runs):
        texts = [(report.path, report.text) for report in run.reports]
        texts += [(f.origin.path, text) for f in run.findings for text in (f.description, f.suggestion)]
        flagged = {diagnostic.path for diagnostic in run.diagnostics if diagnostic.code == "too-costly"}
        if paths := sorted({path for path, text in texts if too_costly(text)} - flagged):
            diagnostics = (*run.diagnostics, *(flag(run.root, path) for path in paths))
            collection.runs[index] = run.model_copy(update={"diagnostics": diagnostics})


@cache
def _wire() -> TypeAdapter[BatchResult]:
    return TypeAdapter(BatchResult)
