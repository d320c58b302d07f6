"""Findings JSON that follows no schema, but has the common shape: a list of rated, titled objects."""

import re
from collections.abc import Iterator, Sequence

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Artifact, Folder
from sitegen.model import Agent, Finding, Origin, Praise, Run, VerdictBasis
from sitegen.model.ids import FindingIds, path_run_id, stated_run_id
from sitegen.model.scales import Verdict
from sitegen.model.urls import run_url
from sitegen.readers.code_paths import checkout_hint
from sitegen.readers.dates import date_in_path, in_utc, parse_date
from sitegen.readers.fields import as_markdown
from sitegen.readers.other_json import shape
from sitegen.readers.other_json.findings import names_in, read_finding
from sitegen.readers.other_json.shape import FindingList, Record, finding_lists, snake, status_word
from sitegen.readers.prose import locations_in, review_from_name
from sitegen.readers.words.vocabulary import Vocabulary, built_in, vocabulary_for
from sitegen.text.likeness import fold

# What is left of the shape in a file that is cut short: "findings": [, or "severity": "high".
_REMAINS = re.compile(r'"(?:findings|issues)"\s*:\s*\[|"(?:severity|verdict)"\s*:\s*"', re.IGNORECASE)
# A name that promises findings: "findings.json", "2026-03-01-review.json".
_NAME = re.compile(r"(?<![a-z])(?:findings|review)(?![a-z])", re.IGNORECASE)
_ERROR_KEYS = frozenset({"error", "is_error", "type", "subtype", "code", "message", "result", "request_id"})


def find(folder: Folder) -> Iterator[Batch]:
    files = folder.take(filter(_holds_findings, folder.files.values()))
    together = _merged_with_parts(files)
    for batch in filter(None, [together, *((file,) for file in files if file not in together)]):
        yield Batch(read, folder.root, batch[0].path, batch, checkout_hint(folder))


def _holds_findings(file: Artifact) -> bool:
    if file.suffix != ".json":
        return False
    if (content := file.peek_json()) is None:
        return bool(_NAME.search(file.name) or _REMAINS.search(file.peek_text()))
    return bool(finding_lists(content)) or _is_an_error(file, Record(content))


def _is_an_error(file: Artifact, top: Record) -> bool:
    """Whether it is what a model's service answers in place of a review."""
    sign = _sign_of_failure(top, has_findings=False)
    is_only_an_error = sign in ("error", "is_error") and top.left.keys() <= _ERROR_KEYS
    return is_only_an_error or bool(sign and _NAME.search(file.name))


# One file of findings, as a run.

_UNNAMED_REVIEWER = "reviewer"
_BOOKKEEPING = frozenset({"schema", "schema_version"})


def read(intake: Intake) -> Iterator[Run]:
    """The batch's first file. Any others are the agents' own files that it merges."""
    merged, *parts = (_run_in(file, intake) for file in intake.batch.files)
    yield _with_parts(merged, parts) if parts else merged


def _run_in(file: Artifact, intake: Intake) -> Run:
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
    findings, praise = _findings(content, lists, intake, file, run_id, reviewers)
    _check_total(about, len(findings) + len(praise), intake)
    liked = about.take(shape.PRAISE, (list, str)) or []
    praise += filter(None, map(as_markdown, liked if isinstance(liked, list) else [liked]))
    stated, verdict = _read_verdict(about, intake, bool(findings))
    failed = content is None or verdict == "incomplete"
    names = dict.fromkeys((*reviewers, *(name for finding in findings for name in finding.agents)))
    model, stated_round = about.word(("model",)), about.word(("round", "review_round", "iteration")) or ""
    diagnostics = intake.take_diagnostics()
    return Run(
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
        commit=about.word(shape.COMMIT),
        summary=about.take(shape.SUMMARY, str) or "",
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
    wrappers = {snake(listed.keys[0]) for listed in lists if len(listed.keys) > 1} - set(shape.MAIN_LISTS)
    for frame in (*shape.FRAMES, *sorted(wrappers)):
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
    content: object,
    lists: list[FindingList],
    intake: Intake,
    file: Artifact,
    run_id: str,
    reviewers: tuple[str, ...],
) -> tuple[tuple[Finding, ...], list[str]]:
    """The findings, and the praise that is listed among them."""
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
        if not items and holder.left.get("status") != "skipped" and (sign := _sign_of_failure(holder, False)):
            message = f"The `{sign}` of {', '.join(authors) or 'one part'} says that its review failed."
            intake.error("agent-failed", message, file, gap=True)
        path = holder.take(shape.PATH, str) or (key if locations_in(key[:400]) else None)
        for item in items:
            raw = {"file": path, **item} if path and not Record(item).take(shape.PATH) else item
            finding = read_finding(raw, intake, origin, group=status_word(key))
            if snake(finding.stated_severity or "") in shape.PRAISE_WORDS:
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
    written = about.word(shape.DATE)
    date = parse_date(written)
    if written and not date:
        intake.warn("wrong-type", f"{written!r} is not an unambiguous date.", intake.batch.path)
    return date


# A folder in which each agent left a file of findings, and one more file merges them.

# The name of a file that merges others: "handoff.json", "merged-findings.json".
_MERGED = re.compile(r"(?<![a-z])(?:hand-?off|merged|consolidated|combined|aggregated?)(?![a-z])", re.I)


def _merged_with_parts(files: Sequence[Artifact]) -> tuple[Artifact, ...]:
    """The one merged file among a folder's files of findings, then the agents' files of the same pass."""
    merged = [file for file in files if _MERGED.search(file.name)]
    if len(merged) != 1:
        return ()
    peers = (file for file in files if file is not merged[0] and _pass_of(file) == _pass_of(merged[0]))
    return (merged[0], *(file for file in peers if len(names_in(Record(file.peek_json()))) == 1))


def _with_parts(merged: Run, parts: list[Run]) -> Run:
    """One run. It keeps a finding that the merge left out, as nothing says that it was judged false."""
    known = {mark for finding in merged.findings for mark in _marks(finding)}
    left_out = [finding for part in parts for finding in part.findings if known.isdisjoint(_marks(finding))]
    agents = {agent.name: agent for run in (merged, *parts) for agent in run.agents}
    return merged.model_copy(
        update={
            "findings": (*merged.findings, *left_out),
            "agents": tuple(agents.values()),
            "diagnostics": tuple(item for run in (merged, *parts) for item in run.diagnostics),
        }
    )


def _pass_of(file: Artifact) -> tuple[str | None, int | None]:
    return parse_date(file.name), review_from_name(file.name).round


def _marks(finding: Finding) -> list[tuple[object, ...]]:
    """What a merged finding shares with its original: its title in its file, or its line and severity."""
    path, line = next(((place.path, place.line) for place in finding.locations), (None, None))
    return [(fold(finding.title), path), *([(path, line, finding.severity)] if line else [])]


# How a review ended: its verdict, and any sign that it failed or that findings are missing.

# Beside findings, these speak of the code. With none, they speak of the reviewer.
_FAILED = ("failed", "failure")


def _read_verdict(about: Record, intake: Intake, has_findings: bool) -> tuple[str | None, Verdict | None]:
    """The verdict as written, and what it means. A review that failed approves nothing."""
    stated, verdict = _stated_verdict(about, intake)
    if verdict != "incomplete" and (key := _sign_of_failure(about, has_findings)):
        intake.error("agent-failed", f"Its `{key}` says that the review failed.", None, gap=True)
        verdict = verdict if verdict in ("request_changes", "blocked") else "incomplete"
    return stated, verdict


def _sign_of_failure(record: Record, has_findings: bool) -> str | None:
    """The key that says that the reviewer did not finish."""
    values = record.left
    error, status = values.get("error"), snake(str(values.get("status")))
    signs = {
        "error": isinstance(error, str | dict) and error not in ({}, "none", "None"),
        "errors": isinstance(values.get("errors"), list) and values["errors"],
        "is_error": values.get("is_error") is True,
        "timed_out": values.get("timed_out") is True,
        "success": values.get("success") is False and not has_findings,
        "status": _meaning(status, built_in()) == "incomplete" and not (has_findings and status in _FAILED),
    }
    return next((key for key, holds in signs.items() if holds), None)


def _check_total(about: Record, listed: int, intake: Intake) -> None:
    for key in shape.TOTAL:
        if isinstance(total := about.left.get(key), int) and total > listed:
            intake.warn("count-mismatch", f"Its `{key}` is {total}, but it lists {listed}.", None, gap=True)


def _stated_verdict(about: Record, intake: Intake) -> tuple[str | None, Verdict | None]:
    vocabulary = vocabulary_for(intake.settings, "json")
    if nested := about.take(shape.VERDICT, dict):
        inner = Record(nested)
        about.left["verdict"] = inner.word((*shape.VERDICT, *shape.OUTCOME))
        about.left["verdict_notes"] = inner.left
    if stated := about.word(shape.VERDICT):
        # As a verdict, "failed" speaks of the code. As a status it speaks of the reviewer.
        word = snake(stated).replace("failure", "failed")
        verdict = vocabulary.verdicts.leading(word)
        verdict = verdict or ("incomplete" if vocabulary.unfinished.leading(word) else None)
        if verdict is None:
            intake.warn("unknown-value", f"The verdict {stated!r} is not known.", None)
        return stated, verdict
    for key in shape.OUTCOME:
        if isinstance(about.left.get(key), str) and (verdict := _meaning(about.left[key], vocabulary)):
            return about.word((key,)), verdict
    return None, None


def _meaning(status: str, vocabulary: Vocabulary) -> Verdict | None:
    return "incomplete" if snake(status) in vocabulary.unfinished else vocabulary.verdicts.get(snake(status))
