"""review-council: reviewers propose candidates, and a judge rules on them. Each stage has a folder."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Folder
from sitegen.model import Detail, Finding, Report, Run, VerdictBasis
from sitegen.model.ids import path_run_id, stated_run_id
from sitegen.model.scales import BROKEN_AGENT_STATES, Verdict
from sitegen.model.urls import run_url
from sitegen.readers.code_paths import checkout_hint
from sitegen.readers.council.findings import has_rulings, judged, read_candidates, read_plan, unjudged
from sitegen.readers.council.stages import (
    HEADER_KEYS,
    JUDGE,
    RUN_FILES,
    RUN_NAME,
    STAGES,
    Records,
    Stage,
    agent_name,
    output_name,
    read_stage,
    reason_to_skip,
    report_name,
)
from sitegen.readers.dates import date_in_path, parse_date
from sitegen.readers.fields import Fields, has_key
from sitegen.text.likeness import fold

# Finds review-council's runs by their stage files, whichever version laid them out.

# Each file, and sets of keys that only this format's file of that name holds together.
_SIGNATURES = {
    "run.json": (("review_target",), ("target", "skill_dir")),
    "bundle.json": (("candidate_findings",), ("judge_verdict",)),
    "findings.json": (
        ("reviewer", "target", "generated_at", "findings"),
        ("reviewer", "review_id", "run_id"),
    ),
    "verdict.json": (("overall_verdict", "confirmed_findings"),),
    "done.json": (("reviewer", "completed_at"),),
    "status.json": (("stage", "timed_out"),),
}
_STAGE_JSON = ("findings.json", "verdict.json", "done.json", "status.json")


def find(folder: Folder) -> Iterator[Batch]:
    if (pointer := folder.file("latest-run.json")) and folder.folder("runs"):
        yield Batch(read_pointer, folder.root, pointer.path, folder.take([pointer]))
    stages = [child for child in folder.folders.values() if _may_be_stage(child)]
    if _is_run(folder, stages):
        files = [*folder.take(filter(None, map(folder.file, RUN_FILES)))]
        files += [file for stage in stages for file in stage.take_all()]
        hints = {"name": folder.name, "stages": {stage.name: f"{stage.name}/" for stage in stages}}
        parent = folder.parent
        review = parent.parent.name if parent and parent.parent and parent.name.lower() == "runs" else None
        yield Batch(
            _read_run,
            folder.root,
            folder.path,
            tuple(files),
            {**hints, "review": review, **checkout_hint(parent or folder)},
        )
    elif _is_signed(folder, "findings.json", "verdict.json") and _is_lone_stage(folder):
        yield _lone_stage(folder)


def read_pointer(intake: Intake) -> Iterable[Run]:
    (file,) = intake.batch.files
    if intake.json(file, gap=False) is not None:
        intake.skip(file, "a pointer to the last usable run")
    return ()


def _may_be_stage(folder: Folder) -> bool:
    return folder.name.lower() in STAGES or any(map(folder.file, _STAGE_JSON))


def _is_run(folder: Folder, stages: list[Folder]) -> bool:
    known = [stage for stage in stages if stage.name.lower() in STAGES]
    if RUN_NAME.fullmatch(folder.name) and (
        any(stage.files for stage in known) or folder.file("run.json") or folder.file("bundle.json")
    ):
        return True
    return _is_signed(folder, "run.json", "bundle.json") or any(
        _is_signed(stage, *_STAGE_JSON) or stage.file(f"{stage.name.lower()}-review-export.md")
        for stage in known
    )


def _is_signed(folder: Folder, *names: str) -> bool:
    return any(
        all(has_key(file.peek_json(), key) for key in keys)
        for name in names
        if (file := folder.file(name))
        for keys in _SIGNATURES[name]
    )


def _is_lone_stage(folder: Folder) -> bool:
    """Another tool may use the same keys, so a file with no run around it must also use the same words."""
    if _is_signed(folder, "verdict.json") or _is_signed(folder, "done.json", "status.json"):
        return True
    value = (file := folder.file("findings.json")) and file.peek_json()
    findings = value.get("findings") if isinstance(value, dict) else None
    return isinstance(findings, list) and all(has_key(finding, "recommended_fix") for finding in findings)


def _lone_stage(folder: Folder) -> Batch:
    """One stage's files with no run around them, as when its folder is the root."""
    stages = {JUDGE: ""} if folder.file("verdict.json") else {}
    if file := folder.file("findings.json"):
        value = file.peek_json()
        reviewer = value.get("reviewer") if isinstance(value, dict) else None
        stages[reviewer if reviewer in STAGES[:-1] else "other"] = ""
    names = [name(stage) for stage in stages for name in (output_name, report_name)]
    names += ["done.json", "status.json", "stderr.log"] if len(stages) == 1 else []
    own = [file for file in folder.files.values() if file.name.lower() in names]
    if folder.name.lower() in STAGES:
        own = list(folder.files.values())
    path = own[0].path if len(own) == 1 else folder.path
    hints = {"name": folder.name, "stages": stages, **checkout_hint(folder)}
    return Batch(_read_run, folder.root, path, folder.take(own), hints)


# Puts one run together from its stages.

_VERDICTS: dict[str, Verdict] = {
    "approve": "approve",
    "approved": "approve",
    "needs fixes": "request_changes",
    "request changes": "request_changes",
    "blocked": "blocked",
    "incomplete": "incomplete",
}
_SETUP_LABELS = {
    "review_profile": "Review profile",
    "judge_profile": "Judge profile",
    "selected_skills": "Skills",
}
_LONGEST_NAME = 100
# A target that is another change each time: "staged changes", "the current diff", "last 3 commits".
_MOVING = re.compile(
    r"\b(?:(?:un)?staged|uncommitted|working (?:tree|copy|dir\w*)|worktree|head"
    r"|(?:current|local|pending|recent|last|latest|my|this)(?: \d+)? (?:diff|changes?|commits?|branch))\b"
    r"|^(?:the )?(?:diff|changes|branch)$"
)


def _read_run(intake: Intake) -> Iterator[Run]:
    batch = intake.batch
    records = Records(intake)
    names = records.stages()
    reviewers = [read_stage(records, name) for name in names if agent_name(name) != JUDGE]
    had_input = any(stage.agent.state == "complete" for stage in reviewers)
    judge = read_stage(records, names[-1], had_input) if len(reviewers) < len(names) else None
    stages = [*reviewers, *filter(None, [judge])]
    sources = [records.run, records.bundle, *(f for stage in stages for f in (stage.output, *stage.records))]
    review_id, stated_id = _agreed(sources, "review_id"), _agreed(sources, "run_id")
    run_id = (
        stated_run_id("review-council", review_id or "", stated_id)
        if stated_id
        else path_run_id("review-council", intake.root.project_path(batch.path))
    )
    candidates = [
        candidate
        for number, stage in enumerate(reviewers, 1)
        for candidate in read_candidates(stage.output, stage.agent.name, number, records.run.texts("cwd"))
    ]
    verdict = judge.output if judge else records.run.nested(None)
    if judge and has_rulings(verdict):
        findings = judged(run_id, judge, candidates, [stage.agent.name for stage in reviewers])
    else:
        findings, candidates = unjudged(run_id, candidates), []
    ruled_on = {candidate_id for finding in findings for candidate_id in finding.candidates}
    unmentioned = {"note": "The judge does not mention it."}
    target = next(filter(None, (source.text("review_target", "target") for source in sources)), "")
    name = _name_of(target)
    review = review_id or batch.hints.get("review") or name or batch.hints["name"]
    stated = verdict.text("overall_verdict")
    plan, summary = read_plan(verdict, findings), verdict.text("summary_markdown", "summary")
    follow_ups = _follow_ups(intake)
    _account_for_the_rest(intake)
    yield Run(
        id=run_id,
        source="review-council",
        root=intake.root.name,
        path=batch.path,
        url=run_url(run_id),
        title=_title(review, name, records.run),
        review=" ".join(review.split()),
        date=_date(sources) or parse_date(batch.hints["name"]) or date_in_path(batch.path),
        verdict=_VERDICTS.get(fold(stated or ""), "incomplete"),
        verdict_basis=VerdictBasis(
            stated=stated,
            stated_by="the judge" if stated else None,
            reasons=tuple(_reasons(verdict, findings, reviewers)),
        ),
        stated_id=stated_id,
        moving_target=not name or bool(_MOVING.search(fold(name))),
        summary=summary or "",
        agents=tuple(stage.agent for stage in stages),
        findings=findings,
        candidates=tuple(c if c.id in ruled_on else c.model_copy(update=unmentioned) for c in candidates),
        reports=tuple(filter(None, [judge and judge.report, *(s.report for s in reviewers), follow_ups])),
        details=(*_setup(records.run, target, name), *verdict.rest(*HEADER_KEYS)),
        plan=plan,
        diagnostics=intake.take_diagnostics(),
    )


def _agreed(sources: list[Fields], key: str) -> str | None:
    """The first value of an id. A file that states another may belong to another run."""
    stated = [(source, value) for source in sources if (value := source.text(key))]
    for source, value in stated[1:]:
        if value != stated[0][1]:
            report = source.intake.error if source.intake.checking else source.intake.warn
            report("id-mismatch", f"Its `{key}` is not that of its run.", source.file, source.agent)
    return stated[0][1] if stated else None


def _name_of(target: str) -> str:
    """A target may go on to state the change's intent, which is no part of its name."""
    return textwrap.shorten(target.partition("\n")[0][:2000], _LONGEST_NAME, placeholder="…")


def _title(review: str, target: str, run: Fields) -> str:
    if not target or review == target or run.text("review_id_source") == "derived":
        return target or review
    return f"{' '.join(review.split())}: {target}"


def _date(sources: list[Fields]) -> str | None:
    """The orchestrator's clock before the agents', who often guess the time."""
    dates = (source.date(key) for key in ("created_at", "started_at", "generated_at") for source in sources)
    return next(filter(None, dates), None)


def _reasons(verdict: Fields, findings: tuple[Finding, ...], reviewers: list[Stage]) -> Iterator[str]:
    counts = Counter(finding.status for finding in findings)
    if has_rulings(verdict):
        confirmed, contested = counts["open"] + counts["unverified"], counts["contested"]
        yield f"The judge confirmed {confirmed}, contested {contested} and rejected {counts['rejected']}."
    elif findings:
        yield "No judge ruled on the reviewers' findings, so they are unverified."
    if fold(verdict.text("overall_verdict") or "") not in _VERDICTS:
        message = "Without the judge's verdict, the run is incomplete."
        verdict.intake.warn("run-unfinished", message, None)
        yield message
    finished = [stage.agent.name for stage in reviewers if stage.agent.state == "complete"]
    for agent in (stage.agent for stage in reviewers if stage.agent.state != "complete"):
        fate = "gave no valid result" if agent.state in BROKEN_AGENT_STATES else "was switched off"
        yield f"The reviewer {agent.name} {fate}."
    if verdict and len(finished) == 1:
        yield f"The verdict rests on half the council: only {finished[0]} gave a valid review."


def _setup(run: Fields, target: str, name: str) -> Iterator[Detail]:
    """Picked by name, as the rest of `run.json` is absolute paths and shell commands."""
    if target != name:
        yield Detail(label="Target", text=target)
    for key, label in _SETUP_LABELS.items():
        if (text := ", ".join(run.texts(key))) and text != "default":
            yield Detail(label=label, text=text)


def _follow_ups(intake: Intake) -> Report | None:
    file = intake.file("follow-ups.md")
    text = intake.text(file, gap=False) if file else None
    return Report(title="Follow-ups", path=file.path, text=text) if file and text else None


def _account_for_the_rest(intake: Intake) -> None:
    for file in intake.batch.files:
        reason = reason_to_skip(file.name)
        if reason and (file.suffix != ".json" or intake.json(file, gap=False) is not None):
            intake.skip(file, reason)
