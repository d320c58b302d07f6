"""Puts the stages of one run together. Its findings come from the latest stage, and are never added up."""

from collections import Counter
from collections.abc import Iterator

from sitegen.collect.batch import Intake
from sitegen.model import Agent, Candidate, Claim, Finding, Run, VerdictBasis
from sitegen.model.ids import FindingIds, path_run_id, stated_run_id
from sitegen.model.urls import run_url
from sitegen.readers.dates import date_in_path, in_utc
from sitegen.readers.fields import Fields
from sitegen.readers.prose import review_from_name
from sitegen.readers.refactorstack.issues import read_issues
from sitegen.readers.refactorstack.plan import gate_verdict, read_plan
from sitegen.readers.refactorstack.stages import Stage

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
    plan = read_plan(next(filter(None, map(_plan_in, contents.values())), nothing), findings)
    commit = about.text("commit_sha", "commit")
    details = (*about.rest(), *(item for content in contents.values() for item in content.rest("$schema")))

    diagnostics = intake.take_diagnostics()
    basis = gate_verdict(plan.ci_gate_definition, findings)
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
