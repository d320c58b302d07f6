"""Walks the roots, offers each folder to the readers, and accounts for every file."""

from collections.abc import Iterator, Sequence
from functools import partial

from sitegen.cache import Cache
from sitegen.collect import leftovers
from sitegen.collect.artifact import forget_contents
from sitegen.collect.batch import Batch, Collection, Finder
from sitegen.collect.commit_dates import CommitDates
from sitegen.collect.failure import cause_of, file_at_fault
from sitegen.collect.identity import settle_identities
from sitegen.collect.reading import Harvest, Reading
from sitegen.collect.tree import Walk
from sitegen.project import Project
from sitegen.workers import warm_up


def collect(project: Project, finders: Sequence[Finder], reading: Reading, cache: Cache) -> Harvest:
    """Every run and document under the project's roots, redacted."""
    forget_contents()
    walks = [Walk(root, project.settings.exclude) for root in project.roots]
    if cache.is_empty:
        files = (file for walk in walks for folder in walk.top.walk() for file in folder.files.values())
        warm_up(partial(_receive, finders), sum(file.size for file in files))
    batches = [batch for walk in walks for batch in _batches(walk, finders)]
    left_out = Collection(
        diagnostics=[diagnostic for walk in walks for diagnostic in walk.diagnostics],
        files=[record for walk in walks for record in walk.left_out],
    )
    collection, redactions = reading.redact(left_out, project.settings)
    parts = reading.read_all(batches, cache)
    dates = CommitDates()
    for part, batch in zip(parts, batches, strict=True):
        part.collection.runs = [dates.dated(run, batch) for run in part.collection.runs]
        collection.extend(part.collection)
        redactions += part.redactions
    forget_contents()
    settle_identities(collection)
    collection.files.sort(key=lambda record: (record.root, record.path))
    return Harvest(collection, redactions, _traits(parts))


def _receive(finders: Sequence[Finder]) -> None:
    """To be sent the finders is enough: a worker imports their readers to unpickle them."""


def _traits(parts: list[Harvest]) -> dict[str, str]:
    """Without those of an id that two different findings had, before their runs were told apart."""
    traits: dict[str, str] = {}
    pairs = [pair for part in parts for pair in part.traits.items()]
    disputed = {key for key, packed in pairs if traits.setdefault(key, packed) != packed}
    return {key: packed for key, packed in traits.items() if key not in disputed}


def _batches(walk: Walk, finders: Sequence[Finder]) -> Iterator[Batch]:
    unclaimed = {file.path for folder in walk.top.walk() for file in folder.files.values()}
    for folder in walk.top.walk():
        for find in (*finders, leftovers.find):
            try:
                for batch in find(folder):
                    unclaimed.difference_update(file.path for file in batch.files)
                    yield batch
            except Exception as error:
                walk.report((file_at_fault(error) or folder).path, "reader-failed", cause_of(error))
    for path in sorted(unclaimed):
        walk.reject(path, "its reader failed before reading it")
