"""Walks the roots, offers each folder to the readers, and accounts for every file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sitegen.collect.batch import Batch, Collection, Finder, Intake, cause_of, file_at_fault
from sitegen.collect.commits import CommitDates
from sitegen.collect.copies import settle_archived, settle_identities
from sitegen.collect.files import Folder, Unreadable, Walk, content_hash, forget_contents
from sitegen.collect.reading import BatchReader, BatchResult
from sitegen.jobs.cache import Cache
from sitegen.jobs.workers import warm_up
from sitegen.model import Run
from sitegen.project import Project


def collect(
    project: Project,
    finders: Sequence[Finder],
    reader: BatchReader,
    cache: Cache,
    answers: Mapping[str, object],
) -> BatchResult:
    """Every run and document under the project's roots, redacted. `answers` go by a file's content."""
    forget_contents()
    walks = [Walk(root, project.settings.exclude) for root in project.roots]
    if cache.is_empty:
        files = (file for walk in walks for folder in walk.top.walk() for file in folder.files.values())
        warm_up(partial(_receive, finders), sum(file.size for file in files))
    batches = [_with_answer(batch, answers) for walk in walks for batch in _batches(walk, finders)]
    left_out = Collection(
        diagnostics=[diagnostic for walk in walks for diagnostic in walk.diagnostics],
        files=[record for walk in walks for record in walk.left_out],
    )
    collection, redactions = reader.redact(left_out, project.settings)
    parts = reader.read_all(batches, cache)
    dates = CommitDates(project)
    for part, batch in zip(parts, batches, strict=True):
        part.collection.runs = [dates.dated(run, batch) for run in part.collection.runs]
        part.collection.documents = [dates.dated_document(item, batch) for item in part.collection.documents]
        collection.extend(part.collection)
        redactions += part.redactions
    if len(project.codebases) > 1:
        collection.runs = [_in_repository(run, project.codebase(run.root).name) for run in collection.runs]
    forget_contents()
    settle_archived(collection)
    settle_identities(collection)
    collection.files.sort(key=lambda record: (record.root, record.path))
    return BatchResult(collection, redactions, _traits(parts))


def _with_answer(batch: Batch, answers: Mapping[str, object]) -> Batch:
    """An agent's reading of a Markdown file is a hint, and so part of the cache's key."""
    if answers and len(batch.files) == 1 and batch.files[0].is_markdown:
        with suppress(Unreadable):
            if answer := answers.get(content_hash(batch.files[0].data())):
                return replace(batch, hints={**batch.hints, "answer": answer})
    return batch


def _in_repository(run: Run, name: str) -> Run:
    """Two repositories may each have a review called "login"."""
    named = {"repository": name, "review": f"{name}: {run.review}"}
    return run if run.repository else run.model_copy(update=named)


def _receive(finders: Sequence[Finder]) -> None:
    """To be sent the finders is enough: a worker imports their readers to unpickle them."""


def _traits(parts: list[BatchResult]) -> dict[str, str]:
    """Without those of an id that two different findings had, before their runs were told apart."""
    traits: dict[str, str] = {}
    pairs = [pair for part in parts for pair in part.traits.items()]
    disputed = {key for key, packed in pairs if traits.setdefault(key, packed) != packed}
    return {key: packed for key, packed in traits.items() if key not in disputed}


def _batches(walk: Walk, finders: Sequence[Finder]) -> Iterator[Batch]:
    unclaimed = {file.path for folder in walk.top.walk() for file in folder.files.values()}
    for folder in walk.top.walk():
        for find in (*finders, _find_leftovers):
            try:
                for batch in find(folder):
                    unclaimed.difference_update(file.path for file in batch.files)
                    yield batch
            except Exception as error:
                walk.report((file_at_fault(error) or folder).path, "reader-failed", cause_of(error))
    for path in sorted(unclaimed):
        walk.reject(path, "its reader failed before reading it")


# Accounts for the files that no reader took.

_KNOWN_SUFFIXES = {
    "an image, shown where a page refers to it": (".png", ".jpg", ".jpeg", ".gif", ".webp"),
    "an SVG image, which is never published": (".svg",),
    "a log": (".log", ".jsonl"),
    "a rendered copy or attachment": (".html", ".htm", ".pdf", ".css", ".js", ".zip"),
    "a patch": (".diff", ".patch"),
}
_REASONS = {suffix: reason for reason, suffixes in _KNOWN_SUFFIXES.items() for suffix in suffixes}


def _find_leftovers(folder: Folder) -> Iterator[Batch]:
    if folder.files:
        yield Batch(_read_leftovers, folder.root, folder.path, folder.take(folder.files.values()))


def _read_leftovers(intake: Intake) -> Iterable[Run]:
    for file in intake.batch.files:
        is_json = file.suffix in (".json", ".sarif")
        if file.refusal and (is_json or file.is_markdown):
            intake.reject(file, file.refusal)
            intake.error("not-followed", f"Not read: {file.refusal}.", file, gap=True)
        elif file.refusal:
            intake.reject(file, file.refusal)
            intake.warn("not-followed", f"Not read: {file.refusal}.", file)
        elif file.suffix in _REASONS:
            intake.skip(file, _REASONS[file.suffix])
        elif not is_json:
            intake.reject(file, "not a kind of file that sitegen reads")
        elif intake.json(file) is not None:
            intake.reject(file, "JSON that holds no list of findings")
    return ()
