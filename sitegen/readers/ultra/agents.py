"""One agent's file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from sitegen.collect.artifact import Artifact
from sitegen.collect.batch import Intake
from sitegen.model import Agent, Detail
from sitegen.model.scales import AgentState, Verdict
from sitegen.readers.code_paths import repository_path
from sitegen.readers.dates import parse_date
from sitegen.readers.departures import quoted, report_departures
from sitegen.readers.fields import Fields
from sitegen.readers.ultra import contract, names, verdicts
from sitegen.readers.ultra.claims import Entry, read_entry

DIGESTS = ("packet_digest", "admission_digest", "subject_digest", "context_digest", "worktree_digest")
FINISHED = ("complete", "completed")


@dataclass(slots=True)
class AgentFile:
    file: Artifact
    agent: Agent
    entries: list[Entry] = field(default_factory=list)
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
        if isinstance(value, dict) and not names.is_agent_output(value, file):
            intake.reject(file, "another tool's file, under the name of an Ultra Review agent")
            intake.warn("unknown-value", "Not read: it names another tool's schema.", file, gap=True)
            continue
        stated = names.folded(value).get("agent")
        name = " ".join(stated.split()) if isinstance(stated, str) else ""
        # Two files of one agent stay two agents, so that neither hides the other's state.
        name = next(
            n for n in (name, names.agent_in_name(file), file.name, file.path) if n and n not in taken
        )
        taken.add(name)
        if (value := intake.json(file, name)) is None:
            yield AgentFile(file, Agent(name=name, state="failed"))
        else:
            yield _read(Fields(value, intake, file, name), name, len(taken))


def is_later(fields: Fields, *own_keys: str) -> bool:
    """Whether a file is of v2 or after: by its `$schema`, else by the keys that only those versions have."""
    schema = names.schema_of(fields.raw)
    return not schema.endswith("-v1") if "ultra-review-" in schema else any(k in fields.raw for k in own_keys)


def _read(fields: Fields, name: str, number: int) -> AgentFile:
    later = is_later(fields, "axis")
    model = contract.LaterAgentFile if later else contract.AgentFileV1
    report_departures(fields, model, contract.RULES, contract.fails_check)
    listed = enumerate(fields.objects("findings", gap=True), 1)
    entries = [read_entry(entry, f"c{number}-{position}", name) for position, entry in listed]
    _check_ids(fields, entries)
    summary = fields.value("summary")
    totals = fields.nested(None) if isinstance(summary, str) else fields.object("summary")
    stated_verdict = totals.text("verdict") or fields.text("verdict")
    total, counts = totals.integer("total_findings"), totals.object("by_severity")
    verdicts.check_counts(fields, total, verdicts.declared_priorities(counts), entries)
    verdicts.check_verdict(fields, stated_verdict, verdicts.apply_rule(entries, later))
    scope, metadata = fields.object("scope"), fields.object("metadata")
    milliseconds = metadata.number("duration_ms")
    in_prose = " " in (stated_verdict or "") and len(stated_verdict or "") > len("changes requested")
    word = verdicts.verdict_in(stated_verdict)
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
                *fields.rest("$schema", "agent", *DIGESTS),
            ),
        }
    )
    return output


def _files_in(scope: Fields) -> tuple[str, ...] | None:
    if not isinstance(scope.value("files_analyzed"), list | str):
        return None
    return tuple(dict.fromkeys(repository_path(path, scope.intake) for path in scope.texts("files_analyzed")))


def _check_ids(fields: Fields, entries: list[Entry]) -> None:
    ids = Counter(entry.claim.stated_id for entry in entries if entry.claim.stated_id)
    if repeated := [stated_id for stated_id, count in ids.items() if count > 1]:
        message = f"Several findings have the id {quoted(repeated[0])}."
        fields.intake.warn("duplicate-id", message, fields.file, fields.agent)


def _state(fields: Fields, verdict: Verdict | None) -> AgentState:
    status = (fields.text("status") or FINISHED[0]).lower()
    if status == "skipped":
        return "skipped"
    if status not in FINISHED or verdict == "incomplete":
        message = (
            "Its verdict says that it did not finish."
            if status in FINISHED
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
