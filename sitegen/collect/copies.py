"""Counts each run once, though the roots may hold copies of it and the archive an earlier state."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from sitegen.collect.batch import Collection
from sitegen.model import Document, Finding, Run
from sitegen.model.dates import DAY_LENGTH, moment
from sitegen.model.ids import FindingIds, stated_run_id
from sitegen.model.urls import document_url, run_url

# Gives each run an id of its own: copies count once, and different runs that state one id are told apart.


def settle_identities(collection: Collection) -> None:
    """Drop copies, and archived runs whose raw artifacts still exist. The oldest claimant keeps an id."""
    claimants: dict[str, list[Run]] = defaultdict(list)
    for run in collection.runs:
        claimants[run.id].append(run)
    settled: dict[str, Run] = {}
    copies: dict[tuple[str, str], Run] = {}
    for runs in claimants.values():
        distinct: list[Run] = []
        for run in sorted(
            runs, key=lambda run: (run.archived, moment(run.date), len(run.path), run.path, run.root)
        ):
            original = next((other for other in distinct if _is_same_run(other, run)), None)
            if original is None:
                distinct.append(run)
            elif not run.archived:
                copies[run.root, run.path] = original
        # An archived run has been published under its id, so it keeps that against a newcomer.
        holder = _holder(distinct, runs)
        for run in distinct:
            run = run if run is holder else _under_id(run, _next_id(run.id, run))
            if run.id not in settled or settled[run.id].archived:
                settled[run.id] = run
    collection.runs = list(settled.values())
    if copies:
        _account_for(copies, collection)


def _holder(distinct: list[Run], claimants: list[Run]) -> Run:
    archived = [run for run in claimants if run.archived]
    return next((run for run in distinct if any(_is_same_run(run, kept) for kept in archived)), distinct[0])


def _is_same_run(first: Run, second: Run) -> bool:
    if second.archived or first.archived:
        return first.path == second.path or (first.date, _ids(first)) == (second.date, _ids(second))
    return _content(first) == _content(second)


def _ids(run: Run) -> list[str]:
    return [finding.id for finding in run.findings]


def _content(run: Run) -> object:
    """What a run says, apart from where it lies."""
    findings = [finding.model_dump(exclude={"origin"}) for finding in run.findings]
    agents = [(agent.name, agent.state) for agent in run.agents]
    return run.date, run.verdict, agents, findings, [report.text for report in run.reports]


def _next_id(taken: str, run: Run) -> str:
    """The run's id, where another run has the one that it would get."""
    return stated_run_id(run.source, taken, f"{run.root}/{run.path}")


def _under_id(run: Run, run_id: str) -> Run:
    # From the old ids, which were taken before redaction.
    ids = FindingIds(run_id)
    renamed = {old.id: ids.next(old.agents, old.id, "") for old in run.findings}
    steps = tuple(
        step.model_copy(update={"related_issue_ids": tuple(renamed[old] for old in step.related_issue_ids)})
        for step in run.plan.prioritized_recommendations
    )
    return run.model_copy(
        update={
            "id": run_id,
            "url": run_url(run_id),
            "findings": tuple(old.model_copy(update={"id": renamed[old.id]}) for old in run.findings),
            "plan": run.plan.model_copy(update={"prioritized_recommendations": steps}),
        }
    )


def _account_for(copies: dict[tuple[str, str], Run], collection: Collection) -> None:
    for index, record in enumerate(collection.files):
        parts = record.path.split("/")
        for depth in range(1, len(parts) + 1):
            if original := copies.get((record.root, "/".join(parts[:depth]))):
                reason = f"a copy of the run at {original.root}/{original.path}"
                collection.files[index] = record.model_copy(update={"fate": "skipped", "reason": reason})


# Sets what the roots hold today beside what the archive kept of the same files.

Record = TypeVar("Record", Run, Document)

_PROSE = ("markdown", "text")
_NEARLY_ALL = 0.9
_HALF = 0.5
_MOST_REMOVED = 50  # Of one path's archive files, in a row.


def settle_archived(collection: Collection) -> None:
    """A file that was edited replaces its archived copy. Another under the same name stands beside that."""
    runs = by_place(run for run in collection.runs if run.archived)
    documents = by_place(document for document in collection.documents if document.archived)
    if not runs and not documents:
        return
    _drop_remains(collection)
    present = [run for run in collection.runs if not run.archived]
    written = [document for document in collection.documents if not document.archived]
    # A later release may take a file for a review that an earlier one did not, or the other way round.
    texts = {place_of(item): _text(item) for item in written}
    texts |= {place_of(run): _text(run) for run in present if run.source in _PROSE}
    as_documents = {place_of(document) for document in written}

    def is_read_anew(kept: Run | Document) -> bool:
        has_changed_kind = isinstance(kept, Run) == (place_of(kept) in as_documents)
        return has_changed_kind and _share_kept(_text(kept), texts.get(place_of(kept), "")) == 1

    collection.runs = [
        run if run.archived else run_beside(run, runs.get(place_of(run), ()))
        for run in collection.runs
        if not (run.archived and is_read_anew(run))
    ]
    by_url = {item.url: item for item in collection.documents if item.archived and not is_read_anew(item)}
    for document in written:
        placed = document_beside(document, documents.get(place_of(document), ()))
        by_url[placed.url] = placed
    collection.documents = sorted(by_url.values(), key=lambda item: (place_of(item), not item.archived))


def place_of(record: Run | Document) -> str:
    return PurePosixPath(record.root, record.path).as_posix()


def by_place(records: Iterable[Record]) -> dict[str, list[Record]]:
    places = defaultdict(list)
    for record in records:
        places[place_of(record)].append(record)
    return places


def run_beside(run: Run, archived: Sequence[Run]) -> Run:
    """The run under the id of its own archived copy, or else under one that no run of its path has had."""
    if run.source not in _PROSE and (run.stated_id or run.source == "github"):
        return run
    earlier, free = _line_of(run.id, {kept.id: kept for kept in archived}, lambda key: _next_id(key, run))
    if not earlier:
        return run
    first, last = earlier[0], earlier[-1]
    is_edit = _is_edit(run, last)
    if is_edit and last.id == run.id:
        return run
    review = run.review
    if review == first.review:
        # The silence of a review about something else must not close the earlier one's issues.
        review = last.review if is_edit or _is_related(run, last) else f"{review} ({len(earlier) + 1})"
    return _under_id(run, last.id if is_edit else free).model_copy(update={"review": review})


def document_beside(document: Document, archived: Sequence[Document]) -> Document:
    """Likewise, by its address."""
    by_url = {kept.url: kept for kept in archived}
    earlier, free = _line_of(document.url, by_url, lambda url: document_url(f"{place_of(document)} {url}"))
    is_edit = earlier and _share_kept(_entries(earlier[-1].text), document.text) >= _HALF
    return document.model_copy(update={"url": earlier[-1].url if is_edit else free})


def has_lost_something(run: Run, kept: Run) -> bool:
    """As when a tool has pruned half of a run's files."""
    return not run.is_whole and (len(run.findings) < len(kept.findings) or kept.is_whole)


def _line_of(key: str, kept: dict[str, Record], following: Callable[[str], str]) -> tuple[list[Record], str]:
    """Those that have had one path, oldest first, and the key for the next. Each key gives the one after."""
    line: list[Record] = []
    free, missing = key, 0
    while len(line) < len(kept) and missing < _MOST_REMOVED:
        record, key = kept.get(key), following(key)
        missing += 1
        if record:
            line.append(record)
            free, missing = key, 0
    return line, free


def _is_edit(run: Run, kept: Run) -> bool:
    """In doubt it is not, as two runs lose nothing."""
    text = _share_kept(_text(kept), _text(run))
    days = [each.date[:DAY_LENGTH] for each in (run, kept) if each.date and not each.date_from_git]
    if text == 1 or len(set(days)) > 1:
        return text == 1
    if not kept.findings and not kept.is_whole:
        # A failed attempt gives way to the next. A text that we could not read may be worth keeping.
        return kept.verdict == "incomplete" or kept.source not in _PROSE or text > _HALF
    if not kept.findings:
        return run.is_whole and not run.findings and (text > _HALF or not run.reports)
    is_one_day = len(days) == 2
    if not run.is_whole and _share_found(run, kept, is_one_day) == 1:
        return True
    return _share_found(kept, run, is_one_day) >= (_HALF if text >= _NEARLY_ALL else 1)


def _is_related(run: Run, kept: Run) -> bool:
    if not run.findings or not kept.findings:
        return list(filter(str.isalpha, run.title)) == list(filter(str.isalpha, kept.title))
    return _share_found(kept, run, False) > 0 or not _files(run).isdisjoint(_files(kept))


def _files(run: Run) -> set[str]:
    return {location.path for finding in run.findings for location in finding.locations}


def _share_found(run: Run, other: Run, by_line: bool) -> float:
    """How many of the run's findings the other has too."""

    def marks(finding: Finding) -> set[Sequence[str | int]]:
        lines = [(at.path, at.line) for at in finding.locations[:1] if at.line and by_line]
        return {finding.title, finding.description, *lines} - {""}

    known = {mark for finding in other.findings for mark in marks(finding)}
    return sum(not known.isdisjoint(marks(finding)) for finding in run.findings) / (len(run.findings) or 1)


def _text(record: Run | Document) -> str:
    return record.text if isinstance(record, Document) else "\n".join(item.text for item in record.reports)


def _entries(text: str) -> str:
    """The lines that tell two logs of one layout apart: those with an id, a line or a commit, if any."""
    lines = text.split("\n")
    numbered = [line for line in lines if any(map(str.isdigit, line))]
    return "\n".join(numbered or [line for line in lines if not line.startswith("#")]).strip() or text


def _share_kept(old: str, new: str) -> float:
    """How many of the old text's lines the new one has."""
    if old == new:
        return float(bool(old))
    lines = {line for line in map(str.strip, old.split("\n")) if any(map(str.isalnum, line))}
    return len(lines.intersection(map(str.strip, new.split("\n")))) / (len(lines) or 1)


def _drop_remains(collection: Collection) -> None:
    """A tool's reports, left behind when its other files were deleted, are still part of the archived run."""
    holders: dict[tuple[str, str], list[tuple[Run, str]]] = defaultdict(list)
    for kept in collection.runs:
        for report in kept.reports if kept.archived and kept.source not in _PROSE else ():
            holders[kept.root, report.path].append((kept, report.text))
    dropped: set[tuple[str, str]] = set()
    stated = {(kept.source, place_of(kept)) for kept in collection.runs if kept.archived and kept.stated_id}

    def is_remains(record: Run | Document) -> bool:
        if isinstance(record, Run) and not (record.archived or record.reports or record.stated_id):
            return not record.findings and _is_folder(record) and (record.source, place_of(record)) in stated
        files = [record] if isinstance(record, Document) else list(record.reports)
        is_part = not record.archived and all(
            any(
                _is_less(record, kept) and _share_kept(file.text, text) >= _NEARLY_ALL
                for kept, text in holders.get((record.root, file.path), ())
            )
            for file in files
        )
        dropped.update((record.root, file.path) for file in files if is_part)
        return is_part and bool(files)

    collection.runs = [run for run in collection.runs if not is_remains(run)]
    collection.documents = [document for document in collection.documents if not is_remains(document)]
    skipped = {"fate": "skipped", "reason": "a report of a run that is read from the archive"}
    collection.files = [
        file.model_copy(update=skipped) if (file.root, file.path) in dropped else file
        for file in collection.files
    ]


def _is_folder(run: Run) -> bool:
    """Such a run may leave only its logs behind."""
    return run.source in ("review-council", "reviewctl", "ultra-review")


def _is_less(record: Run | Document, kept: Run) -> bool:
    if isinstance(record, Document) or record.source != kept.source:
        return True
    # The id is stated in the files that are gone.
    return has_lost_something(record, kept) or (not record.is_whole and record.id != kept.id)
