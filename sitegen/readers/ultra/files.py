"""The files of a run: what their names tell, what an agent's holds, and what the summary holds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import get_args

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact
from sitegen.model import Agent, Detail, Resolution
from sitegen.model.scales import AgentState, Verdict
from sitegen.readers.code_paths import repository_path
from sitegen.readers.dates import parse_date
from sitegen.readers.departures import quoted, report_departures
from sitegen.readers.fields import Fields, as_list, as_markdown, folded, has_key
from sitegen.readers.prose import review_from_name
from sitegen.readers.ultra import contract, findings
from sitegen.readers.ultra.contract import AgentName
from sitegen.readers.ultra.findings import ListedFinding, read_entry
from sitegen.readers.ultra.linking import Recheck, read_logs, read_recheck

# What the names of Ultra Review's folders and files tell.

SUMMARY = "summary.json"
PACKET = "worker-packet.json"
ADMISSION = "admission.json"
RUN_FILES = (SUMMARY, PACKET, ADMISSION)
AGENT_SCHEMA = "ultra-review-findings-v"
SUMMARY_SCHEMA = "ultra-review-summary-v"
KNOWN_AGENTS = frozenset({*get_args(AgentName), "review-spec"})
PARTIAL_MODES = frozenset({"recheck", "delta"})

# "20260219-023300-feat-cron-iter1-iter2", "20260320-054339-main-security".
_STAMPED = re.compile(
    r"\d{8}-\d{6}-(?P<branch>.{1,250}?)(?:-iter(?P<iteration>\d{1,4}))?(?:-(?P<mode>recheck|delta))?",
    re.IGNORECASE,
)
# What a branch's own name may end in: "-iter1".
_ITERATIONS = re.compile(r"(?:-iter\d{1,4}){1,9}$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RunName:
    review: str
    iteration: int | None
    mode: str | None
    branch_slug: str | None = None  # The branch with `-` for `/`, where the name is the producer's own.


def parse_run_name(name: str) -> RunName:
    if stamped := _STAMPED.fullmatch(name):
        iteration, mode = stamped["iteration"], stamped["mode"]
        review = _ITERATIONS.sub("", stamped["branch"]) or stamped["branch"]
        return RunName(
            review, int(iteration) if iteration else None, mode and mode.lower(), stamped["branch"]
        )
    free_form = review_from_name(f"{name[:250]}.json")
    return RunName(free_form.review, free_form.round, "recheck" if free_form.follow_up else None)


def is_run_name(name: str) -> bool:
    stamped = _STAMPED.fullmatch(name)
    return bool(stamped and stamped["iteration"])


def agent_in_name(file: Artifact) -> str:
    """The agent whose file this would be."""
    stem = file.name.rpartition(".")[0].lower()
    return "review-spec" if stem == "spec-fidelity" else stem


def _schema_of(value: object) -> str:
    """The `$schema` of a JSON value, in lower case; "" where it has none."""
    return str(folded(value).get("$schema") or "").lower()


def is_agent_output(value: object, file: Artifact) -> bool:
    """Whether JSON in a run's folder is an agent's. One that forgot its `$schema` is known by its keys."""
    schema = _schema_of(value)
    if AGENT_SCHEMA in schema or (has_key(value, "agent") and has_key(value, "session")):
        return True
    return agent_in_name(file) in KNOWN_AGENTS and not schema and not has_key(value, "schema_version")


# One agent's file.

_DIGESTS = ("packet_digest", "admission_digest", "subject_digest", "context_digest", "worktree_digest")
_FINISHED = ("complete", "completed")


@dataclass(slots=True)
class AgentFile:
    file: Artifact
    agent: Agent
    entries: list[ListedFinding] = field(default_factory=list)
    praise: tuple[str, ...] = ()
    session: str | None = None
    date: str | None = None
    head: str | None = None
    axis: str | None = None
    later: bool = False  # It is of v2 or after.


def read_agent_files(intake: Intake, files: list[Artifact]) -> Iterator[AgentFile]:
    taken: set[str] = set()
    for file in files:
        value = file.peek_json()
        if isinstance(value, dict) and not is_agent_output(value, file):
            intake.reject(file, "another tool's file, under the name of an Ultra Review agent")
            intake.warn("unknown-value", "Not read: it names another tool's schema.", file, gap=True)
            continue
        stated = folded(value).get("agent")
        name = " ".join(stated.split()) if isinstance(stated, str) else ""
        # Two files of one agent stay two agents, so that neither hides the other's state.
        name = next(n for n in (name, agent_in_name(file), file.name, file.path) if n and n not in taken)
        taken.add(name)
        if (value := intake.json(file, name)) is None:
            yield AgentFile(file, Agent(name=name, state="failed"))
        else:
            yield _read(Fields(value, intake, file, name), name, len(taken))


def _is_later(fields: Fields, *own_keys: str) -> bool:
    """Whether a file is of v2 or after: by its `$schema`, else by the keys that only those versions have."""
    schema = _schema_of(fields.raw)
    return not schema.endswith("-v1") if "ultra-review-" in schema else any(k in fields.raw for k in own_keys)


def _read(fields: Fields, name: str, number: int) -> AgentFile:
    later = _is_later(fields, "axis")
    model = contract.LaterAgentFile if later else contract.AgentFileV1
    report_departures(fields, model, contract.RULES, contract.fails_check)
    listed = enumerate(fields.objects("findings", gap=True), 1)
    entries = [read_entry(entry, f"c{number}-{position}", name) for position, entry in listed]
    _check_ids(fields, entries)
    summary = fields.value("summary")
    totals = fields.nested(None) if isinstance(summary, str) else fields.object("summary")
    stated_verdict = totals.text("verdict") or fields.text("verdict")
    total, counts = totals.integer("total_findings"), totals.object("by_severity")
    findings.check_counts(fields, total, findings.declared_priorities(counts), entries)
    findings.check_verdict(fields, stated_verdict, findings.apply_rule(entries, later))
    scope, metadata = fields.object("scope"), fields.object("metadata")
    milliseconds = metadata.number("duration_ms")
    in_prose = " " in (stated_verdict or "") and len(stated_verdict or "") > len("changes requested")
    word = findings.verdict_in(stated_verdict)
    output = AgentFile(
        fields.file,
        Agent(name=name, state=_state(fields, word)),
        entries,
        praise=fields.texts("positive_observations"),
        session=fields.text("session"),
        date=parse_date(fields.text("timestamp")),  # The contract has spoken of a bad one.
        head=scope.text("head"),
        axis=fields.text("axis"),
        later=later,
    )
    axis = [Detail(label="Axis", text=output.axis.replace("_", " "))] if output.axis else []
    prose = [summary.strip() if isinstance(summary, str) else None, stated_verdict if in_prose else None]
    output.agent = output.agent.model_copy(
        update={
            "stated_verdict": (word and word.upper()) if in_prose else stated_verdict,
            "model": metadata.text("model"),
            "duration_seconds": milliseconds / 1000 if milliseconds and milliseconds > 0 else None,
            "scope": _files_in(scope),
            "summary": "\n\n".join(filter(None, prose)),
            "details": (
                *axis,
                *scope.rest(),
                *totals.rest(),
                *metadata.rest(),
                *fields.rest("$schema", "agent", *_DIGESTS),
            ),
        }
    )
    return output


def _files_in(scope: Fields) -> tuple[str, ...] | None:
    if not isinstance(scope.value("files_analyzed"), list | str):
        return None
    return tuple(dict.fromkeys(repository_path(path, scope.intake) for path in scope.texts("files_analyzed")))


def _check_ids(fields: Fields, entries: list[ListedFinding]) -> None:
    ids = Counter(entry.claim.stated_id for entry in entries if entry.claim.stated_id)
    if repeated := [stated_id for stated_id, count in ids.items() if count > 1]:
        message = f"Several findings have the id {quoted(repeated[0])}."
        fields.intake.warn("duplicate-id", message, fields.file, fields.agent)


def _state(fields: Fields, verdict: Verdict | None) -> AgentState:
    status = (fields.text("status") or _FINISHED[0]).lower()
    if status == "skipped":
        return "skipped"
    if status not in _FINISHED or verdict == "incomplete":
        message = (
            "Its verdict says that it did not finish."
            if status in _FINISHED
            else f"Its status is {quoted(status)}."
        )
        fields.intake.warn("agent-failed", message, fields.file, fields.agent, recorded=True)
        return "failed"
    listed = fields.value("findings")
    if listed is None:
        fields.intake.error(
            "missing-section", "It has no list of findings.", fields.file, fields.agent, gap=True
        )
    return "complete" if isinstance(listed, list) else "invalid"


# The coordinator's `SUMMARY.json`, in v1 and in later versions.

COORDINATOR = "review-coordinator"

_NOTE_KEYS = ("verdict_note", "resolution_note", "resolution_notes", "note", "notes")
# A later key overrides an earlier one: an agent that ran may still have failed.
_ROSTER_KEYS: dict[str, AgentState] = {
    "agents_run": "complete",
    "agents_succeeded": "complete",
    "completed": "complete",
    "agents_skipped": "skipped",
    "skipped": "skipped",
    "agents_failed": "failed",
    "failed": "failed",
}


@dataclass(slots=True)
class Summary:
    """What the coordinator says. One that could not be read says nothing."""

    fields: Fields
    state: AgentState = "failed"
    later: bool = False
    entries: list[ListedFinding] | None = None  # None where the agents' findings must stand in.
    declares_findings: bool = False
    declared: dict[str, int] = field(default_factory=dict)
    roster: dict[str, AgentState] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)  # By agent: why it was chosen, skipped or failed.
    axes: dict[str, str] = field(default_factory=dict)
    verdict: str | None = None
    notes: list[str] = field(default_factory=list)
    recheck: Recheck = field(default_factory=Recheck)
    logged: list[Resolution] = field(default_factory=list)  # What became of its own findings.
    nested_details: tuple[Detail, ...] = ()

    def details(self, has_findings: bool) -> tuple[Detail, ...]:
        """What nobody has taken from it. Its excerpt repeats findings, and is shown only for want of them."""
        repeated = ["top_findings"] if has_findings else []
        return (*self.nested_details, *self.fields.rest("$schema", *repeated, *_DIGESTS))


def read_summary(intake: Intake, file: Artifact) -> Summary:
    value = intake.json(file, COORDINATOR)
    fields = Fields(value, intake, file, COORDINATOR)
    if not fields:
        if value is not None:
            intake.error("wrong-type", "It holds no summary.", file, COORDINATOR, gap=True)
        return Summary(fields)
    summary = Summary(fields, "complete", _is_later(fields, "axes", "workers"))
    _check_status(fields)
    model = contract.LaterSummary if summary.later else contract.SummaryV1
    report_departures(fields, model, contract.RULES, contract.fails_check)
    in_prose = isinstance(fields.value("summary"), str)
    totals = fields.nested(None) if in_prose else fields.object("summary")
    summary.verdict = fields.text("verdict") or totals.text("verdict")
    notes = [fields.text("summary") if in_prose else None]
    notes += [owner.text(key) for owner in (fields, totals) for key in _NOTE_KEYS]
    summary.notes = list(filter(None, notes))
    counts = totals.object("by_severity")
    summary.declared = findings.declared_priorities(counts) or {
        word: count for word in findings.PRIORITIES if (count := fields.integer(word.lower())) is not None
    }
    total = totals.integer("total_findings")
    _read_findings(summary, fields.integer("total", "total_findings") if total is None else total, counts)
    _read_roster(summary, totals, fields.object("workers"))
    axes = fields.object("axes")
    summary.axes = {
        axis: word for axis in get_args(contract.Axis) if (word := axes.object(axis).text("verdict"))
    }
    summary.recheck = read_recheck(fields, totals, summary.entries or [])
    summary.logged = list(read_logs(fields))
    summary.nested_details = (*summary.recheck.details, *counts.rest(), *totals.rest())
    return summary


def _check_status(fields: Fields) -> None:
    if (status := fields.text("status")) and status.lower() not in _FINISHED:
        message = f"Its status is {quoted(status)}."
        fields.intake.warn("run-unfinished", message, fields.file, COORDINATOR, recorded=True, gap=True)


def _read_findings(summary: Summary, total: int | None, counts: Fields) -> None:
    fields = summary.fields
    has_list = isinstance(fields.value("findings"), list)
    entries = [read_entry(entry, "") for entry in fields.objects("findings", gap=True)]
    summary.declares_findings = bool(
        total or any(summary.declared.values()) or any(counts.raw.values()) or fields.raw.get("top_findings")
    )
    if entries or (has_list and not summary.declares_findings):
        summary.entries = entries
        findings.check_counts(fields, total, summary.declared, entries)


def _read_roster(summary: Summary, totals: Fields, workers: Fields) -> None:
    for choice in summary.fields.objects("worker_selection"):
        if (name := choice.text("worker")) and (why := choice.text("rationale")):
            summary.remarks[name] = why
    for key, state in _ROSTER_KEYS.items():
        owners = (totals, summary.fields) if key.startswith("agents_") else (workers,)
        for owner in owners:
            listed = owner.value(key)
            if isinstance(listed, int | float):
                if listed and state == "failed":
                    message = f"It counts {listed} failed agents, and names none."
                    owner.intake.warn("agent-failed", message, owner.file, recorded=True, gap=True)
                continue
            for item in as_list(listed):
                named = owner.nested(item)
                name = named.text("agent", "worker", "name") or " ".join(as_markdown(item).split())
                if name:
                    summary.roster[name] = state
                if why := named.text("reason", "error"):
                    summary.remarks[name] = why
