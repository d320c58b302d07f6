"""RefactorStack's import format: a final file of issues and a plan, and the working files before it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Folder
from sitegen.model import (
    Agent,
    Candidate,
    Claim,
    Detail,
    Finding,
    GateDefinition,
    Plan,
    Recommendation,
    Run,
    VerdictBasis,
)
from sitegen.model.ids import FindingIds, path_run_id, stated_run_id
from sitegen.model.plan import WorkType, breaches
from sitegen.model.scales import worst
from sitegen.model.urls import run_url
from sitegen.readers.code_paths import checkout_hint
from sitegen.readers.dates import date_in_path, in_utc
from sitegen.readers.fields import Fields
from sitegen.readers.prose import first_sentence, review_from_name
from sitegen.readers.refactorstack.files import Stage, choice, group_stages, read_issues


def find(folder: Folder) -> Iterator[Batch]:
    for stages in group_stages(folder.files.values()):
        files = folder.take(stages.values())
        yield Batch(
            read, folder.root, files[0].path, files, {"stages": list(stages), **checkout_hint(folder)}
        )


# Puts the stages of one run together. Its findings come from the latest stage, and are never added up.

AGENT = "refactorstack"  # The format does not say who reviewed.
_PLAN_KEYS = ("executive_summary", "prioritized_recommendations", "ci_gate_definition")
_DROPPED = {"pass1": "not in the validated set", "validated": "not in the final file"}
_UNREAD = VerdictBasis(computed="incomplete", reasons=("Some of the run's files could not be read.",))


def read(intake: Intake) -> Iterator[Run]:
    contents: dict[Stage, Fields] = {}
    lists: dict[Stage, list[Finding]] = {}
    for stage, file in zip(intake.batch.hints["stages"], intake.batch.files, strict=True):
        raw = intake.json(file, AGENT, gap=not lists)
        if raw is not None:
            contents[stage] = Fields({"issues": raw} if isinstance(raw, list) else raw, intake, file, AGENT)
            if stage != "plan" and (issues := read_issues(contents[stage])) is not None:
                lists[stage] = issues
    source = next(iter(lists), None)
    path = contents[source].file.path if source else intake.batch.path
    if source == "pass1":
        intake.warn("run-unfinished", "Only the first pass is here: nothing was validated.", path, AGENT)
    elif intake.batch.hints["stages"] == ["plan"] and contents:
        intake.error("missing-artifact", "No file of issues lies beside this plan.", path, AGENT, gap=True)

    nothing = Fields(None, intake, intake.batch.files[0], AGENT)
    about = next(filter(None, [content.object("run_metadata") for content in contents.values()]), nothing)
    stated_id, date = about.text("run_id"), about.date("timestamp")
    repository, branch = about.text("repository"), about.text("branch")
    review = " on ".join(filter(None, (repository, branch)))
    run_id = (
        stated_run_id("refactorstack", review, stated_id, in_utc(date))
        if stated_id
        else path_run_id("refactorstack", intake.root.project_path(path))
    )
    findings, candidates = _settle(run_id, lists)
    plan = _read_plan(next(filter(None, map(_plan_in, contents.values())), nothing), findings)
    commit = about.text("commit_sha", "commit")
    details = (*about.rest(), *(item for content in contents.values() for item in content.rest("$schema")))

    diagnostics = intake.take_diagnostics()
    basis = _gate_verdict(plan.ci_gate_definition, findings)
    if basis.computed != "request_changes" and any(item.level == "error" for item in diagnostics):
        basis = _UNREAD
    yield Run(
        id=run_id,
        source="refactorstack",
        root=intake.root.name,
        path=path,
        url=run_url(run_id),
        title=f"Review of {review}" if review else path.rpartition(".")[0],
        review=review or review_from_name(path).review,
        date=date or date_in_path(path),
        verdict=basis.computed,
        verdict_basis=basis,
        stated_id=stated_id,
        branch=branch,
        commit=commit,
        agents=(Agent(name=AGENT, state="failed" if any(item.gap for item in diagnostics) else "complete"),),
        findings=findings,
        candidates=candidates,
        details=tuple(dict.fromkeys(details)),
        plan=plan,
        diagnostics=diagnostics,
    )


def _plan_in(content: Fields) -> Fields:
    """The plan, whether it is wrapped or its keys stand at the top of the file."""
    if wrapped := content.object("summary_and_plan"):
        return wrapped
    return content.nested({key: value for key in _PLAN_KEYS if (value := content.value(key)) is not None})


def _settle(
    run_id: str, lists: dict[Stage, list[Finding]]
) -> tuple[tuple[Finding, ...], tuple[Candidate, ...]]:
    """The latest list as findings, and the claims of the lists before it as their candidates."""
    if not lists:
        return (), ()
    (source, kept), *earlier = lists.items()
    # Validation may renumber or reword, so a name decides first, and an id only where no name claims it.
    by_name = {finding.title: index for index, finding in enumerate(kept)}
    by_both = {(finding.title, finding.stated_id): index for index, finding in enumerate(kept)}
    behind: dict[int, list[str]] = {}
    candidates: list[Candidate] = []
    for stage, claims in reversed(earlier):
        names = Counter(claim.title for claim in claims)
        by_id = {old.stated_id: n for n, old in enumerate(kept) if old.stated_id and old.title not in names}
        not_renumbered = {claim.title for claim in claims if (claim.title, claim.stated_id) in by_both}
        shown = {candidate.title for candidate in candidates}
        for claim in claims:
            index = by_name.get(claim.title, by_id.get(claim.stated_id or ""))
            if names[claim.title] > 1 and claim.title in not_renumbered:  # Only the id tells namesakes apart.
                index = by_both.get((claim.title, claim.stated_id))
            if claim.title in shown or (stage == "validated" and index is not None):
                continue
            fields = {name: getattr(claim, name) for name in Claim.model_fields}
            fields["id"] = f"c-{len(candidates) + 1}"
            candidates.append(Candidate(**fields, note=_DROPPED[stage] if index is None else None))
            if index is not None:
                behind.setdefault(index, []).append(fields["id"])
    ids = FindingIds(run_id)
    findings = tuple(
        finding.model_copy(
            update={
                "id": ids.next(finding.agents, finding.stated_id, finding.title),
                "status": "unverified" if source == "pass1" else finding.status,
                "candidates": tuple(behind.get(index, ())),
            }
        )
        for index, finding in enumerate(kept)
    )
    return findings, tuple(candidates)


# A run's own plan, and the verdict that its gate gives.


def _read_plan(plan: Fields, findings: Sequence[Finding]) -> Plan:
    by_stated_id: dict[str | None, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_stated_id[finding.stated_id].append(finding)
    steps = [
        _recommendation(step, position, by_stated_id)
        for position, step in enumerate(plan.objects("prioritized_recommendations"), 1)
    ]
    gate = plan.object("ci_gate_definition")
    definition = _definition(gate) if gate else None
    return Plan(
        executive_summary=plan.text("executive_summary") or "",
        prioritized_recommendations=tuple(sorted(steps, key=lambda step: step.priority)),
        ci_gate_definition=definition,
        stated=bool(steps),
        details=(*_coverage(definition, findings), *gate.rest(), *plan.rest()),
    )


def _gate_verdict(definition: GateDefinition | None, findings: Sequence[Finding]) -> VerdictBasis:
    """The format has no verdict, so the result of the run's own gate stands in."""
    if definition is None:
        return VerdictBasis()
    counts = Counter(finding.severity for finding in findings)
    if over := breaches(definition, counts):
        return VerdictBasis(computed="request_changes", reasons=tuple(reason for _, reason in over))
    reasons = ["The findings are within the limits of the run's own gate."]
    reasons += [f"The gate does not count the {counts['unknown']} of unknown severity."] * (
        "unknown" in counts
    )
    return VerdictBasis(computed="approve", reasons=tuple(reasons))


def _recommendation(step: Fields, position: int, findings: dict[str | None, list[Finding]]) -> Recommendation:
    related: list[Finding] = []
    for stated_id in dict.fromkeys(step.texts("related_issue_ids")):
        related += findings.get(stated_id, ())
        if stated_id not in findings:
            message = f"Recommendation {position} names {stated_id}, which is no issue of this run."
            step.intake.warn("dangling-reference", message, step.file, step.agent)
    priority, description = step.integer("priority"), step.text("description") or ""
    title = step.text("title") or first_sentence(description) or f"Recommendation {position}"
    return Recommendation(
        priority=position if priority is None else priority,
        title=" ".join(title.split()),
        description=description,
        related_issue_ids=tuple(finding.id for finding in related),
        type=choice(step, "type", get_args(WorkType)),
        severity=worst(finding.severity for finding in related),
        details=step.rest(),
    )


def _definition(gate: Fields) -> GateDefinition:
    return GateDefinition(
        block_on_critical=gate.boolean("block_on_critical") is not False,
        block_on_high=gate.boolean("block_on_high") is not False,
        max_medium_issues=gate.integer("max_medium_issues"),
        required_categories=gate.texts("required_categories"),
    )


def _coverage(definition: GateDefinition | None, findings: Sequence[Finding]) -> list[Detail]:
    """Nothing defines what `required_categories` requires, so we only tell which have findings."""
    if not definition or not definition.required_categories:
        return []
    counts = Counter((finding.category or "").casefold() for finding in findings)
    lines = [f"- {name}: {counts[name.casefold()] or 'none'}" for name in definition.required_categories]
    return [Detail(label="Findings in the required categories", text="\n".join(lines))]
