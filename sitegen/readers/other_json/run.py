"""One file of findings, as a run."""

from collections.abc import Iterator

from sitegen.collect.batch import Intake
from sitegen.model import Agent, Finding, Origin, Praise, Run, VerdictBasis
from sitegen.model.ids import FindingIds, path_run_id, stated_run_id
from sitegen.model.urls import run_url
from sitegen.readers.dates import date_in_path, in_utc, parse_date
from sitegen.readers.fields import as_markdown
from sitegen.readers.other_json import words
from sitegen.readers.other_json.findings import names_in, read_finding
from sitegen.readers.other_json.outcome import check_total, read_verdict, sign_of_failure
from sitegen.readers.other_json.record import Record, snake
from sitegen.readers.other_json.shape import FindingList, finding_lists, status_word
from sitegen.readers.prose import locations_in, review_from_name

_UNNAMED_REVIEWER = "reviewer"
_BOOKKEEPING = frozenset({"schema", "schema_version"})


def read(intake: Intake) -> Iterator[Run]:
    file = intake.batch.files[0]
    content = intake.json(file)
    lists = finding_lists(content)
    about = _about(content, lists)
    named = review_from_name(file.path)
    stated_id = about.word(("run_id", "id", "review_id"))
    date = _date(about, intake)
    run_id = (
        stated_run_id("json", stated_id, in_utc(date))
        if stated_id
        else path_run_id("json", intake.root.project_path(file.path))
    )
    reviewers = names_in(about) or ((named.reviewer,) if named.reviewer else ())
    findings, praise = _findings(content, lists, intake, run_id, reviewers)
    check_total(about, len(findings) + len(praise), intake)
    liked = about.take(words.PRAISE, (list, str)) or []
    praise += filter(None, map(as_markdown, liked if isinstance(liked, list) else [liked]))
    stated, verdict = read_verdict(about, intake, bool(findings))
    failed = content is None or verdict == "incomplete"
    names = dict.fromkeys((*reviewers, *(name for finding in findings for name in finding.agents)))
    model, stated_round = about.word(("model",)), about.word(("round", "review_round", "iteration")) or ""
    diagnostics = intake.take_diagnostics()
    yield Run(
        id=run_id,
        source="json",
        root=intake.root.name,
        path=file.path,
        url=run_url(run_id),
        title=about.word(("title",)) or file.path.rpartition(".")[0],
        review=named.review,
        date=date or date_in_path(file.path),
        verdict=verdict or ("incomplete" if any(item.gap for item in diagnostics) else None),
        verdict_basis=VerdictBasis(stated=stated, stated_by=file.name if stated else None),
        stated_id=stated_id,
        round=int(stated_round) if stated_round.isdecimal() and len(stated_round) < 5 else named.round,
        partial=named.follow_up,
        branch=about.word(("branch",)),
        commit=about.word(words.COMMIT),
        summary=about.take(words.SUMMARY, str) or "",
        agents=tuple(
            Agent(name=name, state="failed" if failed else "complete", model=model)
            for name in names or [_UNNAMED_REVIEWER]
        ),
        findings=findings,
        praise=tuple(Praise(text=text) for text in praise),
        details=about.rest(_BOOKKEEPING),
        diagnostics=diagnostics,
    )


def _about(content: object, lists: list[FindingList]) -> Record:
    """What the file says of its run, at its top or in an object such as `metadata`."""
    about = Record(_without(content, {id(listed.items) for listed in lists}))
    wrappers = {snake(listed.keys[0]) for listed in lists if len(listed.keys) > 1} - set(words.MAIN_LISTS)
    for frame in (*words.FRAMES, *sorted(wrappers)):
        if inner := about.take((frame,), dict):
            for key, value in Record(inner).left.items():
                about.left[f"{frame}_{key}" if key in about.left else key] = value
    return about


def _without(value: object, lists: set[int]) -> object:
    """The value less its findings, which are shown as such."""
    if id(value) in lists:
        return None
    if isinstance(value, dict):
        return {key: _without(inner, lists) for key, inner in value.items()}
    return [_without(inner, lists) for inner in value] if isinstance(value, list) else value


def _findings(
    content: object, lists: list[FindingList], intake: Intake, run_id: str, reviewers: tuple[str, ...]
) -> tuple[tuple[Finding, ...], list[str]]:
    """The findings, and the praise that is listed among them."""
    file = intake.batch.files[0]
    ids, origin = FindingIds(run_id), Origin(path=file.path)
    findings, praise = [], []
    # Where several reviewers sign one list, nothing says who found what.
    signed = () if len(reviewers) > 1 else reviewers or (_UNNAMED_REVIEWER,)
    for listed in lists:
        key = listed.keys[-1] if listed.keys else "findings"
        items = [item for item in listed.items or () if isinstance(item, dict)]
        if listed.items is None or len(items) < len(listed.items):
            message = f"`{key}` is not a list of objects, so findings may be missing."
            intake.error("wrong-type", message, file, gap=True)
        holder = Record(None if listed.holder is content else listed.holder)
        authors = names_in(holder)
        if not items and holder.left.get("status") != "skipped" and (sign := sign_of_failure(holder, False)):
            message = f"The `{sign}` of {', '.join(authors) or 'one part'} says that its review failed."
            intake.error("agent-failed", message, file, gap=True)
        path = holder.take(words.PATH, str) or (key if locations_in(key[:400]) else None)
        for item in items:
            raw = {"file": path, **item} if path and not Record(item).take(words.PATH) else item
            finding = read_finding(raw, intake, origin, group=status_word(key))
            if snake(finding.stated_severity or "") in words.PRAISE_WORDS:
                praise.append(f"{finding.title}\n\n{finding.description}".strip())
                continue
            agents = finding.agents or (authors if len(authors) == 1 else signed)
            new_id = ids.next(agents, finding.stated_id, finding.title)
            findings.append(finding.model_copy(update={"id": new_id, "agents": agents}))
    for word in dict.fromkeys(item.stated_severity for item in findings if item.severity == "unknown"):
        if word:
            message = f"The severity {word!r} is not known. Map it under [severity.json] in the settings."
            intake.warn("unknown-value", message, file)
    return tuple(findings), praise


def _date(about: Record, intake: Intake) -> str | None:
    written = about.word(words.DATE)
    date = parse_date(written)
    if written and not date:
        intake.warn("wrong-type", f"{written!r} is not an unambiguous date.", intake.batch.path)
    return date
