"""Puts one run together from its agents' files and its summary."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from sitegen.collect.batch import Intake
from sitegen.model import Agent, Candidate, Detail, Finding, Praise, Report, Run, VerdictBasis
from sitegen.model.dates import moment
from sitegen.model.ids import path_run_id, stated_run_id
from sitegen.model.scales import BROKEN_AGENT_STATES, GRAVE_SEVERITIES, AgentState, Severity, Verdict
from sitegen.model.urls import run_url
from sitegen.project.git import COMMIT
from sitegen.readers.dates import date_in_path, parse_date
from sitegen.readers.fields import Fields, as_markdown
from sitegen.readers.severity import severity_of
from sitegen.readers.ultra import contract
from sitegen.readers.ultra.files import (
    ADMISSION,
    COORDINATOR,
    PACKET,
    PARTIAL_MODES,
    RUN_FILES,
    SUMMARY,
    AgentFile,
    Summary,
    is_run_name,
    parse_run_name,
    read_agent_files,
    read_summary,
)
from sitegen.readers.ultra.findings import ListedFinding, apply_rule, check_verdict, verdict_in
from sitegen.readers.ultra.linking import Recheck, apply_log, as_findings, link_candidates


def read_run(intake: Intake) -> Iterator[Run]:
    batch = intake.batch
    own = {file.name.lower(): file for file in batch.files if file.name.lower() in RUN_FILES}
    others = [file for file in batch.files if file.suffix == ".json" and file not in own.values()]
    files = list(read_agent_files(intake, others))
    summary = read_summary(intake, own[SUMMARY]) if SUMMARY in own else None
    packet = Fields(None, intake, batch.files[0])
    if (receipt := own.get(ADMISSION)) and intake.json(receipt, gap=False) is not None:
        intake.skip(receipt, "a receipt that holds no findings")
    if file := own.get(PACKET):
        packet = Fields(intake.json(file, gap=False), intake, file)
    stated = summary.fields if summary and summary.fields else packet
    session = _session(stated, files)
    run_id = (
        stated_run_id("ultra-review", session)
        if session
        else path_run_id("ultra-review", intake.root.project_path(batch.path))
    )
    entries, findings, candidates = _findings(run_id, files, summary)
    findings, logged = apply_log(findings, summary.logged if summary else [])
    praise = _list_praise(files, summary)
    agents = _list_agents(files, summary, praise)
    if summary is None:
        agents += _awaited(packet, agents)
    verdict, basis = _decide(entries, files, summary, agents)
    recheck = summary.recheck if summary else Recheck()
    head = next((output.head for output in files if output.head), None)
    yield Run(
        id=run_id,
        source="ultra-review",
        root=intake.root.name,
        path=batch.path,
        url=run_url(run_id),
        stated_id=session or (batch.hints["name"] if is_run_name(batch.hints["name"]) else None),
        **_describe_target(batch.hints, session, stated, recheck, head),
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
        resolutions=(*recheck.resolutions, *logged),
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
) -> tuple[list[ListedFinding], tuple[Finding, ...], tuple[Candidate, ...]]:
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


# What a run reviewed, and its place among the runs of that review.

# Successive reviews of these branches look at unrelated changes.
_TRUNKS = frozenset({"main", "master", "trunk", "develop", "dev", "head"})
_USUAL_MODES = frozenset({"all", "full", "task", "change", "plan"})


def _describe_target(
    hints: Mapping[str, Any], session: str | None, stated: Fields, recheck: Recheck, head: str | None
) -> dict[str, Any]:
    """Those fields of a run, from its summary or packet (`stated`), then the index, then its name."""
    name = hints["name"] if is_run_name(hints["name"]) else session or hints["name"]
    parsed = parse_run_name(name)
    parent = recheck.parent or hints.get("parent")
    modes = [mode.lower() for mode in (stated.text("mode"), hints.get("mode"), parsed.mode) if mode]
    partial = recheck.stated or not PARTIAL_MODES.isdisjoint(modes)
    mode = next(iter(modes), "recheck" if partial else None)
    branch = stated.text("branch") or hints.get("branch")
    change = _change(stated, mode)
    review = change or hints.get("review") or branch or parse_run_name(parent or name).review
    review = " ".join(review.split())
    head = stated.text("head") or head
    commit = head.lower() if head and COMMIT.fullmatch(head) else None
    title = review if parsed.branch_slug or change else " ".join(name.split())
    if (parsed.iteration or 0) > 1 and (parsed.branch_slug or change):
        title += f", iteration {parsed.iteration}"
    return {
        "title": title if mode is None or mode in _USUAL_MODES or mode in title else f"{title} ({mode})",
        "review": review,
        "parent": parent,
        "round": parsed.iteration,
        "mode": mode,
        "partial": partial,
        "moving_target": review.lower() in _TRUNKS or bool(head and not commit),
        "branch": branch,
        "commit": commit,
    }


def _change(stated: Fields, mode: str | None) -> str | None:
    """From v2 on, a change's plan, each of its tasks and the whole of it are reviewed apart."""
    change = stated.text("change_id")
    tasks = stated.texts("task_ids") if mode == "task" else ()
    part = ", ".join(sorted(tasks)) or ("plan" if mode == "plan" else None)
    return f"{change}: {part}" if change and part else change


# Who took part in a run, and what they liked: the agents' own files against the summary's account.


def _list_agents(
    files: list[AgentFile], summary: Summary | None, praise: tuple[Praise, ...]
) -> tuple[Agent, ...]:
    shown = {item.text for item in praise}
    agents = {}
    for output in files:
        more = as_markdown([text for text in output.praise if text not in shown])
        details = (*output.agent.details, *([Detail(label="Also liked", text=more)] if more else []))
        agents[output.agent.name] = output.agent.model_copy(update={"details": details})
    if summary is None:
        return tuple(agents.values())
    for stated_name, state in summary.roster.items():
        name = f"review-{stated_name}" if f"review-{stated_name}" in agents else stated_name
        if state == "failed":
            message = "The summary lists it as failed, so its part of the review is missing."
            summary.fields.intake.warn("agent-failed", message, summary.fields.file, name, recorded=True)
        elif name in agents:
            state = agents[name].state
        elif state == "complete":
            state = _state_without_file(name, summary, others_have_files=bool(files))
        agent = agents.get(name) or Agent(name=name, state=state)
        remark = summary.remarks.get(stated_name, "")
        agents[name] = agent.model_copy(update={"state": state, "summary": agent.summary or remark})
    agents.setdefault(COORDINATOR, Agent(name=COORDINATOR, state=summary.state, role="coordinator"))
    return tuple(agents.values())


def _list_praise(files: list[AgentFile], summary: Summary | None) -> tuple[Praise, ...]:
    """The coordinator's choice where there is one, as it rewords and merges what the agents wrote."""
    authors: dict[str, str] = {}
    for output in files:
        for text in output.praise:
            authors.setdefault(text, output.agent.name)
    chosen = summary.fields.texts("positive_observations") if summary else ()
    return tuple(Praise(text=text, agent=authors.get(text)) for text in chosen or authors)


def _state_without_file(name: str, summary: Summary, others_have_files: bool) -> AgentState:
    """A summary that was kept alone vouches for its agents, so long as it lists their findings."""
    intake, file, has_list = summary.fields.intake, summary.fields.file, summary.entries is not None
    if has_list and not others_have_files:
        intake.warn(
            "missing-artifact", "Its own file was not kept; only the summary speaks for it.", file, name
        )
        return "complete"
    intake.warn(
        "agent-missing", "The summary says that it ran, but it has no file.", file, name, gap=not has_list
    )
    return "missing"


# A run's verdict, and what decided it.


def _decide(
    entries: list[ListedFinding], files: list[AgentFile], summary: Summary | None, agents: tuple[Agent, ...]
) -> tuple[Verdict, VerdictBasis]:
    later = summary.later if summary and summary.fields else any(output.later for output in files)
    axes = summary.axes if summary else {}
    covered = {output.axis for output in files if output.agent.state == "complete"}
    incomplete_axes = [
        axis
        for axis in (get_args(contract.Axis) if later else ())
        if (axes[axis].upper() == "INCOMPLETE" if axis in axes else axis not in covered)
    ]
    ruling = apply_rule(entries, later, incomplete_axes)
    stated = summary.verdict if summary else None
    verdict = verdict_in(stated)
    reasons = [ruling.sentence]
    if axes:
        results = (f"{axis.replace('_', ' ')} is {word}" for axis, word in axes.items())
        reasons.append(f"By axis, {' and '.join(results)}.")
    broken = [agent.name for agent in agents if agent.state in BROKEN_AGENT_STATES]
    if broken:
        reasons.append(f"The review is not whole: {', '.join(broken)} gave no usable result.")
    if summary and verdict:
        if axes and incomplete_axes and verdict != "incomplete":
            message = "An axis is incomplete, so part of the review is missing."
            summary.fields.intake.warn("run-unfinished", message, summary.fields.file, gap=True)
        check_verdict(summary.fields, stated, ruling)
    elif broken or not (files or (summary and summary.entries is not None)):
        verdict = "incomplete"
        reasons = [*reasons[1:], "No verdict was stated, and too little was read to apply the rule."]
    else:
        reasons.insert(
            0, "The stated verdict is no word of the format." if stated else "No verdict was stated."
        )
    basis = VerdictBasis(
        stated=stated,
        stated_by="the coordinator" if stated else None,
        computed=ruling.verdict if ruling.sentence in reasons else None,
        reasons=tuple(reasons),
    )
    return verdict or ruling.verdict, basis
