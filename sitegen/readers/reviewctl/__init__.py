"""reviewctl: run folders of Markdown reports and JSON records, and reports of its contract that lie loose."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import cast

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Artifact, Folder, Unreadable
from sitegen.model import Run, VerdictBasis
from sitegen.model.dates import moment
from sitegen.model.ids import path_run_id, stated_run_id
from sitegen.model.urls import run_url
from sitegen.readers.code_paths import checkout_hint
from sitegen.readers.dates import date_in_path, parse_date
from sitegen.readers.fields import has_key
from sitegen.readers.reviewctl.agents import (
    Contribution,
    Stored,
    compare_counts,
    findings_of,
    praise_of,
    report_validation,
    reports_of,
)
from sitegen.readers.reviewctl.report import read_report
from sitegen.readers.reviewctl.run import apply_rule, read
from sitegen.readers.reviewctl.sections import Sections

# "run_20260227_360bb3ff".
_RUN_NAME = re.compile(r"run_\d{8}_[0-9a-f]{6,8}", re.IGNORECASE)
_RECORDS = ("run.json", "plan.json", "final.json")


def find(folder: Folder) -> Iterator[Batch]:
    if _is_run(folder):
        yield Batch(
            read, folder.root, folder.path, folder.take_all(), {"name": folder.name, **checkout_hint(folder)}
        )
    elif (pointer := folder.file("current.json")) and has_key(
        pointer.peek_json(), "base_branch", "plan_status"
    ):
        yield Batch(_skip_pointer, folder.root, pointer.path, folder.take([pointer]))
    yield from _find_loose(folder)


def _is_run(folder: Folder) -> bool:
    if not folder.files and not folder.folders:
        return False
    record, plan, final = map(folder.file, _RECORDS)
    reports = folder.folder("reports")
    has_reports = bool(reports and any(name.lower().startswith("reviewer_") for name in reports.files))
    if _RUN_NAME.fullmatch(folder.name):
        return bool(record or plan or final or has_reports)
    # A copy under another name.
    stated = record.peek_json() if record else None
    return (
        (isinstance(stated, dict) and bool(_RUN_NAME.fullmatch(str(stated.get("run_id")))))
        or has_key(stated, "plan_status")
        or (has_reports and has_key(stated, "base_branch"))
        or (has_reports and has_key(final and final.peek_json(), "static_gate", "missing_agents"))
    )


def _skip_pointer(intake: Intake) -> tuple[Run, ...]:
    intake.skip(intake.batch.files[0], "reviewctl's pointer to its active run")
    return ()


# Reports in the contract's shape that lie outside any run folder. They form runs by their Run ID.

# A line without which a file is not worth parsing: "# Report: x", "## Meta".
_TELLING_HEADING = re.compile(r"^ {0,3}#{1,3}[^\w\n]{1,8}(?:\d\. )?(?:report\** ?[:：]|meta\b)", re.I | re.M)
# An id, and not a template's blank such as "<run id>" or "{{RUN_ID}}".
_RUN_ID = re.compile(r"\w[\w.:/+-]{0,120}")


def _find_loose(folder: Folder) -> Iterator[Batch]:
    """One run's reports may lie in several folders, so its batch waits until the last has been offered."""
    top, is_last = folder, not folder.folders
    while top.parent:
        is_last = is_last and next(reversed(top.parent.folders.values())) is top
        top = top.parent
    runs = cast(dict[tuple[str, str], list[Artifact]], top.notes.setdefault("loose reports", {}))
    for file in list(folder.files.values()):
        if key := _run_key(file):
            runs.setdefault(key, []).extend(folder.take([file]))
    if is_last:
        homes = {key: posixpath.commonpath([file.path for file in files]) for key, files in runs.items()}
        sharers = Counter(homes.values())
        for key, files in runs.items():
            path = homes[key] if homes[key] and sharers[homes[key]] == 1 else files[0].path
            yield Batch(read_loose, folder.root, path, tuple(files), checkout_hint(top))


def _run_key(file: Artifact) -> tuple[str, str] | None:
    """What the reports of one run share. None for a file that is no report."""
    if not file.is_markdown or not _TELLING_HEADING.search(text := file.peek_text()):
        return None
    try:
        sections = Sections(text)
    except Unreadable:
        return None
    if _RUN_ID.fullmatch(run_id := sections.meta.get("run id", "")):
        return "run", run_id
    return ("file", file.path) if sections.titled_agent else None


def read_loose(intake: Intake) -> Iterator[Run]:
    parts = _contributions(intake)
    metas = [part.report.sections.meta for part in parts if part.report]
    stated_id, branch = (
        next(filter(None, (meta.get(key) for meta in metas)), None) for key in ("run id", "branch")
    )
    path = intake.batch.path
    run_id = (
        stated_run_id("reviewctl", branch or "", stated_id)
        if stated_id
        else path_run_id("reviewctl", intake.root.project_path(path))
    )
    dates = filter(None, (parse_date(meta.get("timestamp")) for meta in metas))
    # Where one agent reported twice, it is only as sound as its worse report.
    agents = {part.name: part.agent for part in sorted(parts, key=lambda part: part.state != "complete")}
    reasons = (
        "These reports lie outside a run folder, with no final.json to give a verdict.",
        *apply_rule(parts, ())[1],
    )
    yield Run(
        id=run_id,
        source="reviewctl",
        root=intake.root.name,
        path=path,
        url=run_url(run_id),
        title=f"Review of {branch}" if branch else f"Review {stated_id or path}",
        review=branch or stated_id or path,
        date=min(dates, key=moment, default=None) or date_in_path(f"{path}/{stated_id or ''}"),
        verdict="incomplete",
        verdict_basis=VerdictBasis(reasons=reasons),
        stated_id=stated_id,
        branch=branch,
        agents=tuple(agents.values()),
        findings=findings_of(parts, run_id),
        praise=praise_of(parts),
        reports=reports_of(parts),
        diagnostics=intake.take_diagnostics(),
    )


def _contributions(intake: Intake) -> list[Contribution]:
    parts, texts = [], set()
    for file in intake.batch.files:
        if file.peek_text() in texts:
            intake.skip(file, "a copy of a report")
            continue
        texts.add(file.peek_text())
        report = read_report(intake, file, None)
        name = file.name.rpartition(".")[0]
        if report is None:
            parts.append(Contribution(name, "failed", None))
            continue
        meta = report.sections.meta
        name = meta.get("agent") or meta.get("agent name") or report.sections.titled_agent or name
        invalid = report_validation(intake, name, file.path, Stored(), report)
        parts.append(Contribution(name, "invalid" if invalid else "complete", report, report.findings))
        compare_counts(intake, parts[-1], {})
    return parts
