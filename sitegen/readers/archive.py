"""Reads the files that `sitegen archive` wrote: a run or a document each, as its own reader once gave it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, cast, get_args

from pydantic import BaseModel, ValidationError

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Folder
from sitegen.model import Changes, Claim, Document, Run
from sitegen.model.base import Frozen
from sitegen.model.dates import moment
from sitegen.model.ids import digest, path_run_id
from sitegen.model.scales import Source
from sitegen.model.urls import run_url
from sitegen.project.settings import Settings

FOLDER_NAME = "sitegen-archive"

# A run's id, which names its file and its page: "reviewctl-3f9a0c1b2d4e".
_RUN_ID = re.compile(rf"({'|'.join(get_args(Source))})-[0-9a-f]{{12}}")
# "document-3f9a0c1b2d4e", and its page.
_DOCUMENT_NAME = re.compile(r"document-[0-9a-f]{12}")
_DOCUMENT_URL = re.compile(r"documents/[a-z0-9-]{1,80}/index\.html")
# "f-3f9a0c1b2d4e5f".
_FINDING_ID = re.compile(r"f-[0-9a-f]{14}")
# How a date must start: "2026-03-01".
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class ArchivedRun(Frozen):
    """One run of a sitegen archive. A field that is left out has its default."""

    format: Literal["sitegen-archive"]
    version: Literal[1]
    run: Run


class ArchivedDocument(Frozen):
    """One document of a sitegen archive. A field that is left out has its default."""

    format: Literal["sitegen-archive"]
    version: Literal[1]
    document: Document


SCHEMAS: dict[str, type[BaseModel]] = {
    "sitegen-archive": ArchivedRun,
    "sitegen-archive-document": ArchivedDocument,
}


class NotAnArchive(ValueError):
    """Why a JSON value gives no run."""


class NewerArchive(NotAnArchive):
    """The file is sound, for all we know, and must be left alone."""


def find(folder: Folder) -> Iterator[Batch]:
    inside = folder.name.lower() == FOLDER_NAME
    for file in list(folder.files.values()):
        stem = file.name[: -len(".json")]
        if file.suffix == ".json" and (inside or _RUN_ID.fullmatch(stem) or _DOCUMENT_NAME.fullmatch(stem)):
            document = None if inside else file.peek_json()
            if not isinstance(document, dict | list) or _is_ours(document):
                yield Batch(read, folder.root, file.path, folder.take([file]))


def file_name(record: Run | Document) -> str:
    return f"{record.id if isinstance(record, Run) else f'document-{digest(record.url, length=12)}'}.json"


def read(intake: Intake) -> Iterator[Run | Document]:
    (file,) = intake.batch.files
    if (document := intake.json(file)) is not None:
        try:
            kept = parse_archive(document)
            if _is_excluded(kept, kept.path, intake):
                intake.skip(file, "its original is excluded in the settings")
            elif isinstance(kept, Run):
                yield _with_settings(_without_excluded(kept, intake), intake.settings)
            else:
                yield kept
            return
        except NotAnArchive as problem:
            intake.reject(file, str(problem))
            intake.error("invalid-archive", f"Not read: {problem}.", file, gap=True)
    if named := _RUN_ID.match(file.name):
        yield _lost_run(intake, cast(Source, named[1]))


def parse_archive(document: Any) -> Run | Document:
    """What is in an archive file's JSON. Anyone may have edited it, and its ids become paths."""
    if not _is_ours(document):
        raise NotAnArchive("it is not a run that sitegen archived")
    if isinstance(version := document.get("version"), int) and version > 1:
        raise NewerArchive("a newer sitegen wrote it")
    try:
        if "document" in document:
            return _checked_document(ArchivedDocument.model_validate(document).document)
        run = ArchivedRun.model_validate(document).run
    except ValidationError as error:
        mistake = error.errors()[0]
        raise NotAnArchive(f"{'.'.join(map(str, mistake['loc']))}: {mistake['msg']}") from None
    _check(run)
    findings = tuple(
        finding.model_copy(update={"issue": None, "withheld": False})
        if finding.issue or finding.withheld
        else finding
        for finding in run.findings
    )
    ours = {"url": run_url(run.id), "archived": True, "changes": Changes(), "gate": None}
    return run.model_copy(update={**ours, "findings": findings})


def _is_ours(document: Any) -> bool:
    return isinstance(document, dict) and document.get("format") == "sitegen-archive"


def _checked_document(document: Document) -> Document:
    if not _DOCUMENT_URL.fullmatch(document.url):
        raise NotAnArchive("its document's address is not one of sitegen's")
    if not _is_date(document.date):
        raise NotAnArchive("its date is not in ISO 8601")
    return document.model_copy(update={"archived": True})


def _check(run: Run) -> None:
    ids = {finding.id for finding in run.findings}
    planned = {key for step in run.plan.prioritized_recommendations for key in step.related_issue_ids}
    behind = {key for finding in run.findings for key in finding.candidates}
    faults = {
        "its run's id is not one of sitegen's": not _RUN_ID.fullmatch(run.id),
        "a finding's id is not one of sitegen's": not all(map(_FINDING_ID.fullmatch, ids)),
        "two findings have one id": len(ids) < len(run.findings),
        "it names a finding that it does not hold": not planned <= ids,
        "it names a candidate that it does not hold": not behind <= {claim.id for claim in run.candidates},
        "its date is not in ISO 8601": not _is_date(run.date),
        "an agent's duration is no length of time": not all(
            abs(agent.duration_seconds or 0) < float("inf") for agent in run.agents
        ),
    }
    for fault, holds in faults.items():
        if holds:
            raise NotAnArchive(fault)


def _is_date(date: str | None) -> bool:
    try:
        moment(date)
    except (ValueError, OverflowError):
        return False
    return date is None or bool(_DAY.match(date))


def _is_excluded(kept: Run | Document, path: str, intake: Intake) -> bool:
    root = replace(intake.root, name=kept.root)
    return any(root.matches(path, pattern) for pattern in intake.settings.exclude)


def _without_excluded(run: Run, intake: Intake) -> Run:
    """The settings may name some of a run's files, such as one agent's."""
    paths = {claim.origin.path for claim in (*run.findings, *run.candidates)}
    paths |= {report.path for report in run.reports}
    excluded = {path for path in paths if _is_excluded(run, path, intake)}
    if not excluded:
        return run
    candidates = tuple(claim for claim in run.candidates if claim.origin.path not in excluded)
    behind = {claim.id for claim in candidates}
    findings = tuple(
        finding.model_copy(update={"candidates": tuple(filter(behind.__contains__, finding.candidates))})
        for finding in run.findings
        if finding.origin.path not in excluded
    )
    ids = {finding.id for finding in findings}
    steps = tuple(step for step in run.plan.prioritized_recommendations if ids >= set(step.related_issue_ids))
    return run.model_copy(
        update={
            "findings": findings,
            "candidates": candidates,
            "reports": tuple(report for report in run.reports if report.path not in excluded),
            "plan": run.plan.model_copy(update={"prioritized_recommendations": steps}),
        }
    )


def _with_settings(run: Run, settings: Settings) -> Run:
    """A severity word that is remapped today counts as that in old runs too."""
    meanings = settings.severity.get(run.source)
    if not meanings:
        return run

    def remapped(claim: Claim) -> Claim:
        severity = meanings.get((claim.stated_severity or "").strip().casefold(), claim.severity)
        return claim.model_copy(update={"severity": severity})

    return run.model_copy(
        update={
            "findings": tuple(map(remapped, run.findings)),
            "candidates": tuple(map(remapped, run.candidates)),
        }
    )


def _lost_run(intake: Intake, source: Source) -> Run:
    """It gets an id of its own, so that it cannot take that of the raw run, which may still be there."""
    path = intake.batch.path
    run_id = path_run_id(source, intake.root.project_path(path))
    name = path.rpartition("/")[2]
    return Run(
        id=run_id,
        source=source,
        root=intake.root.name,
        path=path,
        url=run_url(run_id),
        title=f"Unreadable archive file {name}",
        review=name,
        verdict="incomplete",
        diagnostics=intake.take_diagnostics(),
        archived=True,
    )
