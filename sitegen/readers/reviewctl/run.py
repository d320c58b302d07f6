"""A run folder, as a run."""

import re
from collections.abc import Iterator, Sequence

from sitegen.collect.batch import Intake
from sitegen.model import Detail, Drift, Run, StaticTool, VerdictBasis
from sitegen.model.dates import moment
from sitegen.model.ids import stated_run_id
from sitegen.model.scales import Severity, Verdict
from sitegen.model.urls import run_url
from sitegen.readers.dates import date_in_path
from sitegen.readers.fields import Fields
from sitegen.readers.reviewctl.agents import (
    Contribution,
    Records,
    findings_of,
    praise_of,
    read_agents,
    read_record,
    reports_of,
)
from sitegen.readers.reviewctl.report import PRIORITIES
from sitegen.readers.reviewctl.statics import read_statics
from sitegen.readers.severity import severity_of

_LEFT_OUT = [
    (re.compile(pattern, re.IGNORECASE), reason)
    for pattern, reason in (
        (r"reports/request_.*|tasks/[^/]+/prompt\.md", "a prompt"),
        (r"reports/report_.*|statics/[^/]+-report\.md", "a copy of a report"),
        (r"final\.md|plan\.md|plan_ref\.txt|explore/.*", "prose that restates the run's records"),
    )
]
# A status that is not here, such as DRIFT_RISK or UNKNOWN, leaves the question open.
_DRIFTED = {
    "ALIGNED": False, "CLEAN": False, "NO_DRIFT": False, "NONE": False, "OK": False,
    "DRIFT": True, "DRIFTED": True, "DRIFT_CONFIRMED": True, "DRIFT_DETECTED": True, "DETECTED": True,
}  # fmt: skip
# Keys that are shown elsewhere, or say nothing: `status` stays "pending" for good.
_SHOWN_ELSEWHERE = (
    "run_id", "branch", "base_branch", "target_branch", "status", "timestamp", "generated_at", "artifacts",
    "required_agents", "completed_agents", "invalid_details", "warnings_by_agent", "warnings_total",
)  # fmt: skip


def read(intake: Intake) -> Iterator[Run]:
    for file in intake.batch.files:
        for pattern, reason in _LEFT_OUT:
            if pattern.fullmatch(intake.name_of(file)):
                intake.skip(file, reason)
    records = Records(*(read_record(intake, name) for name in ("run.json", "plan.json", "final.json")))
    record, final = records.run, records.final
    stated_id = record.text("run_id") or final.text("run_id") or intake.batch.hints["name"]
    branch, base = (record.text(key) or final.text(key) for key in ("branch", "base_branch"))
    target = record.text("target_branch") or final.text("target_branch")
    run_id = stated_run_id("reviewctl", branch or "", stated_id)
    parts = read_agents(intake, records)
    tools = read_statics(intake, records)
    verdict, basis = _decide(intake, final, parts, tools)
    statistics, drift = final.object("statistics"), final.object("drift")
    stated = {"Base branch": base, "Target branch": target if target != branch else None}
    yield Run(
        id=run_id,
        source="reviewctl",
        root=intake.root.name,
        path=intake.batch.path,
        url=run_url(run_id),
        title=f"Review of {target or branch}" if target or branch else f"Review {stated_id}",
        review=branch or stated_id,
        date=record.date("created_at")
        or final.date("timestamp")
        or date_in_path(f"{intake.batch.path}/{stated_id}"),
        verdict=verdict,
        verdict_basis=basis,
        stated_id=stated_id,
        branch=branch,
        commit=final.text("reviewed_head_sha") or record.text("target_sha", "head_sha_at_plan"),
        declared_counts=_declared_counts(statistics, parts),
        agents=tuple(part.agent for part in parts),
        findings=findings_of(parts, run_id),
        static_tools=tools,
        drift=_drift(record, drift),
        praise=praise_of(parts),
        reports=reports_of(parts),
        details=(
            *(Detail(label=label, text=text) for label, text in stated.items() if text),
            *dict.fromkeys(
                detail
                for fields in (record, records.plan, final, statistics, drift)
                for detail in fields.rest(*_SHOWN_ELSEWHERE)
            ),
        ),
        diagnostics=intake.take_diagnostics(),
    )


def _declared_counts(statistics: Fields, parts: Sequence[Contribution]) -> dict[Severity, int] | None:
    """The totals in `final.json`. The tool counts only the reports that it accepted."""
    totals = {key: statistics.integer(f"{key.lower()}_total") for key in PRIORITIES}
    declared: dict[Severity, int] = {}
    for key, total in totals.items():
        if total is not None:
            severity = severity_of(key, "reviewctl", statistics.intake.settings)
            declared[severity] = declared.get(severity, 0) + total
    listed = sum(len(part.findings) for part in parts)
    if sum(declared.values()) > listed and not any(part.miscounted for part in parts):
        message = f"It counts {sum(declared.values())} findings, but the reports list {listed}."
        statistics.intake.warn("count-mismatch", message, statistics.file, gap=True)
    return declared or None


def _drift(record: Fields, drift: Fields) -> Drift | None:
    statuses = (drift.text("status"), record.text("drift_status"))
    flags = (drift.boolean("override_used"), record.boolean("drift_override_used"))
    override = next((flag for flag in flags if flag is not None), None)
    status = next(filter(None, statuses), "UNKNOWN" if override else None)
    return (
        Drift(stated_status=status, drifted=_DRIFTED.get(status.upper()), override_used=override)
        if status
        else None
    )


# A run's verdict: what `final.json` states, what the tool's rule gives, and what decided it.

_VERDICTS: dict[str, Verdict] = {
    "PASS": "approve", "FAIL": "request_changes", "INVALID": "incomplete", "INCOMPLETE": "incomplete",
    "STALE": "incomplete", "ERROR": "incomplete",
}  # fmt: skip
_RULE_WORDS = {"approve": "PASS", "request_changes": "FAIL", "incomplete": "no verdict yet"}
_UNFINISHED = {"invalid": "is invalid", "failed": "could not be read", "missing": "is missing"}


def apply_rule(parts: Sequence[Contribution], tools: Sequence[StaticTool]) -> tuple[Verdict, list[str]]:
    """Any P0 fails a run, as does a required static tool that did not pass. An agent's own FAIL does not."""
    finished = [part for part in parts if part.state == "complete"]
    failures = [
        f"{part.name} reports {count} P0 finding{'s' * (count > 1)}."
        for part in finished
        if (count := sum((item.stated_severity or "").upper() == "P0" for item in part.findings))
    ]
    failures += [
        f"The required static tool {tool.name} is {tool.stated_status or tool.status.upper()}."
        for tool in tools
        if tool.blocks
    ]
    gaps = [f"The report of {p.name} {_UNFINISHED[p.state]}." for p in parts if p.state in _UNFINISHED]
    gaps += [] if finished or gaps else ["No agent has reported."]
    said = {part.name: part.report.verdict for part in finished if part.report}
    if failures:
        all_pass = set(said.values()) == {"PASS"}
        return "request_changes", failures + gaps + ["Every agent's own verdict is PASS."] * all_pass
    ignored = [
        f"{name} says FAIL, which the tool's rule ignores." for name, word in said.items() if word == "FAIL"
    ]
    if gaps:
        return "incomplete", gaps + ignored
    return "approve", ["There is no P0 finding, and no required static tool blocks.", *ignored]


def _decide(
    intake: Intake, final: Fields, parts: Sequence[Contribution], tools: Sequence[StaticTool]
) -> tuple[Verdict, VerdictBasis]:
    computed, reasons = apply_rule(parts, tools)
    if not final:
        cause = "Its final.json could not be read." if intake.file("final.json") else "It has no final.json."
        if not intake.file("final.json"):
            intake.warn("run-unfinished", "The run has no final.json, so it never reached a verdict.", None)
        return "incomplete", VerdictBasis(reasons=(cause, *(reasons if computed != "approve" else ())))
    stated = final.text("verdict")
    verdict = _VERDICTS.get(stated.upper(), "incomplete") if stated else computed
    if stated is None:
        intake.warn("missing-field", "It has no `verdict`, so the tool's rule stands in.", final.file)
    elif stated.upper() not in _VERDICTS:
        intake.warn("unknown-value", f"The verdict {stated!r} is not known.", final.file)
    elif verdict == "incomplete":
        intake.warn("run-unfinished", f"The run ended as {stated}.", final.file)
    elif verdict != computed:
        message = f"It says {stated}, but the tool's rule gives {_RULE_WORDS[computed]}. {reasons[0]}"
        intake.warn("verdict-mismatch", message, final.file)
    written = final.date("timestamp")
    if late := [part.name for part in parts if written and moment(part.ingested) > moment(written)]:
        reasons.append(f"final.json is older than the report of {', '.join(late)}.")
        intake.warn("stale-verdict", reasons[-1], final.file)
    if stated and verdict == "incomplete":
        reasons.insert(0, f"The run ended as {stated}.")
    return verdict, VerdictBasis(
        stated=stated,
        stated_by="final.json" if stated else None,
        computed=None if stated and verdict == "incomplete" else computed,
        reasons=tuple(reasons),
    )
