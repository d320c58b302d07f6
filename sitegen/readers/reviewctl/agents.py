"""What each agent of a run did: its state, its findings, and whether its counts add up."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sitegen.collect.batch import Intake
from sitegen.model import Agent, Finding, Origin, Praise, Report
from sitegen.model.diagnostic import DiagnosticCode, Level
from sitegen.model.ids import FindingIds
from sitegen.model.scales import AgentState
from sitegen.readers.fields import Fields
from sitegen.readers.reviewctl.report import PRIORITIES, AgentReport, Violation, read_report
from sitegen.readers.severity import severity_of
from sitegen.text.likeness import fold

# The JSON files of a run folder.


@dataclass(frozen=True)
class Records:
    """Each is empty where its file is missing or broken."""

    run: Fields
    plan: Fields
    final: Fields


def read_record(intake: Intake, name: str, agent: str | None = None) -> Fields:
    """No finding is lost with a record, since findings come from the reports."""
    file = intake.file(name)
    raw = intake.json(file, agent, gap=False) if file else None
    if isinstance(raw, list) or raw == {}:
        intake.error("wrong-type", "It holds no JSON object with any keys.", file, agent)
    return Fields(raw, intake, file or intake.batch.files[0], agent)


# Each agent's part of the run, from its report and its records.

# A file that names an agent: "reports/reviewer_security.md", "tasks/security/status.json".
_AGENT_FILE = re.compile(
    r"reports/(?:reviewer|report|request)_(?!statics)([^/]+)\.md|tasks/([^/]+)/(?:status|result)\.json", re.I
)
# PASS and FAIL tell of the report's validity here, not of its verdict.
_STATES: dict[str, AgentState] = {
    "DONE": "complete", "PASS": "complete", "COMPLETED": "complete", "INVALID": "invalid", "FAIL": "invalid",
    "FAILED": "invalid", "ERROR": "failed", "PENDING": "missing", "SKIP": "skipped", "SKIPPED": "skipped",
}  # fmt: skip


@dataclass
class Contribution:
    """One agent's part of a run."""

    name: str
    state: AgentState
    report: AgentReport | None
    findings: list[Finding] = field(default_factory=list)
    ingested: str | None = None
    miscounted: bool = False

    @property
    def agent(self) -> Agent:
        if self.report is None:
            return Agent(name=self.name, state=self.state)
        return Agent(
            name=self.name,
            state=self.state,
            stated_verdict=self.report.verdict,
            model=self.report.sections.meta.get("model"),
            summary=self.report.sections.text("Summary"),
            details=tuple(self.report.details),
        )


def findings_of(parts: Sequence[Contribution], run_id: str) -> tuple[Finding, ...]:
    ids = FindingIds(run_id)
    return tuple(
        finding.model_copy(
            update={
                "id": ids.next((part.name,), finding.stated_id, finding.title),
                "agents": (part.name,),
                "status": finding.status if part.state == "complete" else "unverified",
            }
        )
        for part in parts
        for finding in part.findings
    )


def praise_of(parts: Sequence[Contribution]) -> tuple[Praise, ...]:
    return tuple(
        Praise(text=text, agent=part.name) for part in parts if part.report for text in part.report.praise
    )


def reports_of(parts: Sequence[Contribution]) -> tuple[Report, ...]:
    return tuple(
        Report(
            title=f"Report of {part.name}", path=part.report.file.path, text=part.report.text, agent=part.name
        )
        for part in parts
        if part.report
    )


def read_agents(intake: Intake, records: Records) -> list[Contribution]:
    plan, final = records.plan, records.final
    required, optional = plan.texts("required_agents"), plan.texts("optional_agents")
    on_disk = [
        named[1] or named[2]
        for file in intake.batch.files
        if (named := _AGENT_FILE.fullmatch(intake.name_of(file)))
    ]
    listed = (*final.texts("missing_agents"), *final.texts("invalid_agents"), *final.object("agents").raw)
    names: dict[str, str] = {}
    for name in filter(str.strip, (*required, *optional, *on_disk, *listed)):
        names.setdefault(name.lower(), name)
    return [
        _contribution(intake, records, name, name in optional and name not in required)
        for name in names.values()
    ]


def _contribution(intake: Intake, records: Records, name: str, optional: bool) -> Contribution:
    status = read_record(intake, f"tasks/{name}/status.json", name)
    result = read_record(intake, f"tasks/{name}/result.json", name)
    # The copy is what the agent wrote, and stands in where the tool has not taken it in.
    file = intake.file(f"reports/reviewer_{name}.md") or intake.file(f"reports/report_{name}.md")
    report = read_report(intake, file, name) if file else None
    path = file.path if file else status.file.path if status else intake.batch.path
    validation, final = status.object("validation"), records.final
    stored = Stored(
        errors=validation.texts("errors") if validation else final.object("invalid_details").texts(name),
        warnings=None if validation.value("warnings") is None else validation.texts("warnings"),
        warning_count=final.object("warnings_by_agent").integer(name),
    )
    invalid = report_validation(intake, name, path, stored, report)
    state = _stated_state(status, final, name)
    if not invalid and (state == "invalid" or validation.boolean("valid") is False):
        invalid = True
        intake.error("recorded-error", "The tool marked the report invalid.", path, name, recorded=True)

    part = Contribution(
        name, "invalid" if invalid else state or "complete", report, ingested=status.date("ingested_at")
    )
    if report:
        part.findings = report.findings
        claimed = final.object("agents").object(name) if part.state == "complete" else final.nested(None)
        compare_counts(intake, part, {"result.json": result.object("statistics"), "final.json": claimed})
    elif file or (part.state == "complete" and (state or result)):
        part.state, part.findings = "failed", _titles_only(result)
        if not file:
            intake.error(
                "missing-artifact", f"The report of {name} was taken in, and is gone.", path, name, gap=True
            )
    elif part.state in ("complete", "missing"):
        part.state = "skipped" if optional else "missing"
    if part.state == "missing":
        cause = "wrote a report that the tool has not taken in" if report else "has handed in no report"
        intake.warn("agent-missing", f"{name} {cause}.", path, name)
    return part


def _stated_state(status: Fields, final: Fields, name: str) -> AgentState | None:
    """What the agent's own status says, else what the final record does, which may be stale."""
    if word := status.text("status"):
        if word.upper() not in _STATES:
            status.intake.warn("unknown-value", f"The status {word!r} is not known.", status.file, name)
        return _STATES.get(word.upper(), "missing")
    if name in final.texts("invalid_agents"):
        return "invalid"
    return _STATES.get((final.object("agents").object(name).text("status") or "").upper())


def compare_counts(intake: Intake, part: Contribution, records: Mapping[str, Fields]) -> None:
    """Warn of the first count that disagrees. The tool copies the report's, so the others would repeat it."""
    if part.report is None:
        return
    claims = {"Its Statistics section": part.report.stated_counts}
    for name, record in records.items():
        stated = {key: record.integer(f"{key.lower()}_count", key.lower()) for key in PRIORITIES}
        claims[name] = {key: count for key, count in stated.items() if count is not None}
    listed = Counter((finding.stated_severity or "").upper() for finding in part.findings)
    for source, counts in claims.items():
        if wrong := [key for key, count in counts.items() if count != listed[key]]:
            theirs, ours = (" and ".join(f"{side[key]} {key}" for key in wrong) for side in (counts, listed))
            gap = sum(counts.values()) > len(part.findings)
            message = f"{source} counts {theirs}, but the report lists {ours}."
            intake.warn("count-mismatch", message, part.report.file, part.name, gap=gap)
            part.miscounted = True
            return


def _titles_only(result: Fields) -> list[Finding]:
    """Where the report is lost: the tool's own list, whose places and texts are placeholders."""
    return [
        Finding(
            id="",
            title=" ".join((entry.text("title", "id") or "A finding with no title").split()),
            severity=severity_of(entry.text("priority"), "reviewctl", entry.intake.settings),
            stated_severity=entry.text("priority"),
            stated_id=entry.text("id"),
            origin=Origin(path=entry.file.path),
        )
        for entry in result.objects("findings")
    ]


# Joins what the tool stored about a report with what we find in it, so that nothing counts twice.

# A phrase of one of the tool's messages, and the code that it shares with ours.
_CODES: dict[str, DiagnosticCode] = {
    "lacks proper evidence": "missing-evidence",
    "report exceeds": "too-long",
    "missing required section": "missing-section",
    "missing recommended section": "missing-section",
    "no findings sections": "no-findings",
    "deprecated": "deprecated-field",
    "json": "invalid-json",
}
# The wording of these differs from ours, but a report breaks each rule only once.
_ONE_PER_REPORT = frozenset({"too-long", "no-findings", "invalid-json"})


@dataclass(frozen=True)
class Stored:
    """The tool's own validation of one report."""

    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] | None = None  # None where it stored none: absent is not zero.
    warning_count: int | None = None  # From `final.json`, which keeps no messages.


def report_validation(
    intake: Intake, agent: str, path: str, stored: Stored, report: AgentReport | None
) -> bool:
    """Give the report's diagnostics, and tell whether any is an error."""
    recorded = [
        *(_recorded("error", message) for message in stored.errors),
        *(_recorded("warning", message) for message in stored.warnings or ()),
    ]
    found = list(report.violations()) if report else []
    if not intake.checking and (recorded or stored.warnings is not None or stored.warning_count is not None):
        found = [violation for violation in found if violation.gap]
    pending: dict[str, list[Violation]] = {}
    for violation in reversed(found):
        pending.setdefault(_identity(violation), []).append(violation)
    repeats: Counter[str] = Counter()
    for violation in recorded:
        if twins := pending.get(_identity(violation)):
            violation = replace(twins.pop(), message=violation.message)
        # Two findings of one title give the same message, and each counts.
        repeats[violation.message] += 1
        if (repeat := repeats[violation.message]) > 1:
            violation = replace(violation, message=f"{violation.message} ({repeat})")
        _give(intake, agent, path, violation, recorded=True)
    ours = [violation for twins in reversed(pending.values()) for violation in reversed(twins)]
    for violation in ours:
        _give(intake, agent, path, violation, recorded=False)
    if stored.warnings is None and stored.warning_count:
        count = min(stored.warning_count, 1000)
        for number in range(1 + sum(violation.level == "warning" for violation in ours), count + 1):
            message = f"Warning {number} of the {count} that final.json counts. Its text was not stored."
            intake.warn("recorded-warning", message, path, agent, recorded=True)
    return any(violation.level == "error" for violation in (*recorded, *found))


def _recorded(level: Level, message: str) -> Violation:
    fallback: DiagnosticCode = "recorded-error" if level == "error" else "recorded-warning"
    return Violation(
        level, next((code for phrase, code in _CODES.items() if phrase in fold(message)), fallback), message
    )


def _identity(violation: Violation) -> str:
    return violation.code if violation.code in _ONE_PER_REPORT else fold(violation.message)


def _give(intake: Intake, agent: str, path: str, violation: Violation, recorded: bool) -> None:
    report = intake.error if violation.level == "error" else intake.warn
    report(
        violation.code,
        violation.message,
        path,
        agent,
        line=violation.line,
        recorded=recorded,
        gap=violation.gap,
    )
