"""Puts one run together from its agents' files and its summary."""

from collections import Counter
from collections.abc import Iterator

from sitegen.collect.batch import Intake
from sitegen.model import Agent, Candidate, Finding, Report, Run
from sitegen.model.dates import moment
from sitegen.model.ids import path_run_id, stated_run_id
from sitegen.model.scales import GRAVE_SEVERITIES, Severity
from sitegen.model.urls import run_url
from sitegen.readers.dates import date_in_path, parse_date
from sitegen.readers.fields import Fields
from sitegen.readers.severity import severity_of
from sitegen.readers.ultra import names
from sitegen.readers.ultra.agents import AgentFile, read_agent_files
from sitegen.readers.ultra.claims import Entry
from sitegen.readers.ultra.decision import decide
from sitegen.readers.ultra.linking import as_findings, link_candidates
from sitegen.readers.ultra.rechecks import Recheck
from sitegen.readers.ultra.roster import list_agents, list_praise
from sitegen.readers.ultra.summary import COORDINATOR, Summary, read_summary
from sitegen.readers.ultra.target import describe_target


def read_run(intake: Intake) -> Iterator[Run]:
    batch = intake.batch
    own = {file.name.lower(): file for file in batch.files if file.name.lower() in names.RUN_FILES}
    others = [file for file in batch.files if file.suffix == ".json" and file not in own.values()]
    files = list(read_agent_files(intake, others))
    summary = read_summary(intake, own[names.SUMMARY]) if names.SUMMARY in own else None
    packet = Fields(None, intake, batch.files[0])
    if (receipt := own.get(names.ADMISSION)) and intake.json(receipt, gap=False) is not None:
        intake.skip(receipt, "a receipt that holds no findings")
    if file := own.get(names.PACKET):
        packet = Fields(intake.json(file, gap=False), intake, file)
    stated = summary.fields if summary and summary.fields else packet
    session = _session(stated, files)
    run_id = (
        stated_run_id("ultra-review", session)
        if session
        else path_run_id("ultra-review", intake.root.project_path(batch.path))
    )
    entries, findings, candidates = _findings(run_id, files, summary)
    praise = list_praise(files, summary)
    agents = list_agents(files, summary, praise)
    if summary is None:
        agents += _awaited(packet, agents)
    verdict, basis = decide(entries, files, summary, agents)
    recheck = summary.recheck if summary else Recheck()
    head = next((output.head for output in files if output.head), None)
    yield Run(
        id=run_id,
        source="ultra-review",
        root=intake.root.name,
        path=batch.path,
        url=run_url(run_id),
        stated_id=session or (batch.hints["name"] if names.is_run_name(batch.hints["name"]) else None),
        **describe_target(batch.hints, session, stated, recheck, head),
        date=stated.date("timestamp", "created_at")
        or max((output.date for output in files if output.date), key=moment, default=None)
        or parse_date(batch.hints["name"])
        or date_in_path(batch.path),
        verdict=verdict,
        verdict_basis=basis,
        summary="\n\n".join(summary.notes) if summary else "",
        declared_counts=_declared_counts(summary),
        agents=agents,
        findings=findings,
        candidates=candidates,
        resolutions=recheck.resolutions,
        praise=praise,
        reports=tuple(_reports(intake)),
        details=summary.details(bool(findings)) if summary else (),
        diagnostics=intake.take_diagnostics(),
    )


def _session(stated: Fields, files: list[AgentFile]) -> str | None:
    sessions = Counter(output.session for output in files if output.session)
    session = stated.text("session") or max(sessions, key=sessions.__getitem__, default=None)
    for output in files:
        if output.session not in (None, session):
            message = "It names another session than its run does, so it may be left from an earlier one."
            stated.intake.warn("id-mismatch", message, output.file, output.agent.name)
    return session


def _findings(
    run_id: str, files: list[AgentFile], summary: Summary | None
) -> tuple[list[Entry], tuple[Finding, ...], tuple[Candidate, ...]]:
    """The summary's findings with the agents' as candidates; without its list, the agents' own."""
    raw = [entry for output in files for entry in output.entries]
    if summary is None or summary.entries is None:
        if summary and summary.fields:
            _report_missing_list(summary, has_stand_ins=bool(raw if summary.declares_findings else files))
        return raw, as_findings(run_id, raw, [[] for _ in raw]), ()
    links = link_candidates(summary.entries, [entry.claim for entry in raw])
    linked = {candidate.id for sources in links for candidate in sources}
    note = {"note": "The coordinator's summary does not list it."}
    candidates = tuple(e.claim if e.claim.id in linked else e.claim.model_copy(update=note) for e in raw)
    if grave := [e for e in raw if e.claim.id not in linked and e.priority in GRAVE_SEVERITIES]:
        message = (
            f"It leaves out {len(grave)} of the agents' P0 and P1 findings. They are shown as candidates."
        )
        summary.fields.intake.warn("candidate-dropped", message, summary.fields.file, COORDINATOR)
    return summary.entries, as_findings(run_id, summary.entries, links), candidates


def _report_missing_list(summary: Summary, has_stand_ins: bool) -> None:
    intake, file = summary.fields.intake, summary.fields.file
    if has_stand_ins:
        message = "It lists no findings, so the agents' own stand, duplicates included."
        intake.warn("missing-section", message, file, COORDINATOR)
    else:
        message = "It lists no findings, and no agent's file has them."
        intake.error("missing-section", message, file, COORDINATOR, gap=True)


def _awaited(packet: Fields, present: tuple[Agent, ...]) -> tuple[Agent, ...]:
    """The workers that a v4 packet called for, and that left no file."""
    known = {agent.name for agent in present}
    called = dict.fromkeys(worker.text("agent") for worker in packet.objects("workers"))
    missing = [name for name in called if name and name not in known]
    for name in missing:
        packet.intake.warn("agent-missing", "The packet calls for it, but it has no file.", packet.file, name)
    return tuple(Agent(name=name, state="missing") for name in missing)


def _declared_counts(summary: Summary | None) -> dict[Severity, int] | None:
    if summary is None or not summary.declared:
        return None
    counts: Counter[Severity] = Counter()
    for word, count in summary.declared.items():
        counts[severity_of(word, "ultra-review", summary.fields.intake.settings)] += count
    return dict(counts)


def _reports(intake: Intake) -> Iterator[Report]:
    for file in intake.batch.files:
        if file.is_markdown and (text := intake.text(file, gap=False)):
            if file.name.lower() == "summary.md":
                yield Report(title="Coordinator's summary", path=file.path, text=text, agent=COORDINATOR)
            else:
                yield Report(title=file.name, path=file.path, text=text)
