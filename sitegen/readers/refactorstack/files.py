"""RefactorStack's files: which of them are stages of one run, and the issues that each holds."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args

from sitegen.collect.files import Artifact
from sitegen.model import Detail, Finding, Location, Origin, Snippet
from sitegen.model.diagnostic import DiagnosticCode
from sitegen.model.finding import FixType
from sitegen.model.scales import Severity
from sitegen.readers.code_paths import place_at, repository_path
from sitegen.readers.fields import Fields, fold_key, folded, has_key, is_long_list
from sitegen.readers.prose import first_sentence, locations_in
from sitegen.readers.refactorstack.contract import ExtraSeverity, StatedSeverity
from sitegen.readers.severity import severity_of

# Tells RefactorStack's files by their content, and which of them are stages of one run.

Stage = Literal["final", "validated", "pass1", "plan"]
_ISSUE_LISTS = ("issues", "findings", "validated_issues")

# "REFACTOR_WORKS_shop.json", "REFACTOR_STACK_final.json".
_VENDOR_NAME = re.compile(r"refactor[-_]?(?:works|stack)", re.IGNORECASE)
# "findings_pass1.json", "REFACTOR_STACK_validated.json", "summary_and_plan.json".
_WORKING_NAME = re.compile(
    r"(?:findings|refactor(?:works|stack))(pass1|validated)\.json|summaryandplan\.json"
)
# A key that hardly any other format has: "issue_name":, "runMetadata":.
_OWN_KEY = re.compile(
    r'"(?:issue.?name|run.?metadata|summary.?and.?plan|prioritized.?recommendations)"\s*:', re.IGNORECASE
)
_WORKING_STAGES: dict[str | None, Stage] = {"pass1": "pass1", "validated": "validated", None: "plan"}


@dataclass(frozen=True, slots=True)
class _Member:
    file: Artifact
    stage: Stage
    run_id: str | None = None
    issue_names: frozenset[str] = frozenset()


def group_stages(files: Iterable[Artifact]) -> list[dict[Stage, Artifact]]:
    """The files of each run among these, the latest stage first."""
    members = [member for file in files if file.suffix == ".json" and (member := _recognise(file))]
    runs: list[dict[Stage, _Member]] = []
    for member in sorted(members, key=lambda member: get_args(Stage).index(member.stage)):
        fitting = [] if member.stage == "final" else [run for run in runs if _fits(member, run)]
        if fitting:
            # Working files are written over, so where nothing else tells, they are the last run's.
            max(reversed(fitting), key=lambda run: _likeness(member, run))[member.stage] = member
        else:
            runs.append({member.stage: member})
    return [{stage: member.file for stage, member in run.items()} for run in runs]


def _fits(member: _Member, run: dict[Stage, _Member]) -> bool:
    return member.stage not in run and len({other.run_id for other in (member, *run.values())} - {None}) < 2


def _likeness(member: _Member, run: dict[Stage, _Member]) -> tuple[bool, int]:
    lead = next(iter(run.values()))
    return bool(member.run_id) and member.run_id == lead.run_id, len(member.issue_names & lead.issue_names)


def _recognise(file: Artifact) -> _Member | None:
    working = _WORKING_NAME.fullmatch(fold_key(file.name))
    named = bool(working or _VENDOR_NAME.match(file.name))
    if not named and not _OWN_KEY.search(file.peek_text()):
        return None
    stage = _WORKING_STAGES[working[1]] if working else "final"
    content = file.peek_json()
    if not isinstance(content, dict | list):
        return _Member(file, stage)
    issues = content if isinstance(content, list) else _value(content, *_ISSUE_LISTS)
    stated_id = _value(_value(content, "run_metadata"), "run_id")
    run_id = str(stated_id).strip() if stated_id else None
    has_plan = has_key(content, "summary_and_plan", "prioritized_recommendations", "ci_gate_definition")
    if issues is None and (has_plan or (stage == "plan" and has_key(content, "executive_summary"))):
        return _Member(file, "plan", run_id)
    listed = [issue for issue in issues if isinstance(issue, dict)] if isinstance(issues, list) else []
    names = frozenset(str(name) for issue in listed if (name := _value(issue, "issue_name")))
    has_frame = named or has_key(content, "run_metadata", "summary_and_plan")
    if names:
        ours = any(has_key(issue, "issue_id", "severity") for issue in listed)
    elif listed:
        ours = has_frame and any(
            has_key(issue, "issue_id") and not has_key(issue, "title") for issue in listed
        )
    else:
        ours = bool(_VENDOR_NAME.match(file.name)) or (has_frame and (issues is not None or content == {}))
    return _Member(file, "final" if stage == "plan" else stage, run_id, names) if ours else None


def _value(holder: object, *names: str) -> Any:
    if not isinstance(holder, dict):
        return None
    if names[0] in holder:
        return holder[names[0]]
    values = folded(holder)
    return next((values[key] for key in map(fold_key, names) if key in values), None)


# One file's issues, as findings that have no id yet.

Word = TypeVar("Word", bound=str)


def read_issues(content: Fields) -> list[Finding] | None:
    """None where the file has no list of issues."""
    listed = content.value(*_ISSUE_LISTS)
    if listed is None:
        message = "It has no `issues` list."
        content.intake.error("missing-field", message, content.file, content.agent, gap=True)
        return None
    if not has_key(content.raw, "issues"):
        _breach(content, "missing-field", "Its issues stand under another key than `issues`.")
    issues = [_issue(issue, n) for n, issue in enumerate(content.objects(*_ISSUE_LISTS, gap=True), 1)]
    for stated_id, count in Counter(issue.stated_id for issue in issues).items():
        if stated_id and count > 1:
            _breach(content, "duplicate-id", f"{count} issues have the `issue_id` {stated_id}.")
    return issues if isinstance(listed, list) else None


def choice(fields: Fields, key: str, choices: tuple[Word, ...]) -> Word | None:
    """The value of a key that takes one of a few words, in any spelling."""
    word = fields.text(key)
    chosen = next((option for option in choices if fold_key(option) == fold_key(word or "")), None)
    if word and not chosen:
        message = f"`{key}` is {word!r}, which is none of {', '.join(choices)}."
        fields.intake.warn("unknown-value", message, fields.file, fields.agent)
    return chosen


def _breach(fields: Fields, code: DiagnosticCode, message: str) -> None:
    """RefactorStack would refuse the file, so `check` does. A build can still show all that it says."""
    report = fields.intake.error if fields.intake.checking else fields.intake.warn
    report(code, message, fields.file, fields.agent)


def _issue(issue: Fields, number: int) -> Finding:
    required = {key: issue.text(key) for key in ("issue_id", "issue_name", "severity")}
    stated_id, name, word = required.values()
    label = f"Issue {stated_id or number}"
    for key in (key for key, value in required.items() if value is None):
        _breach(issue, "missing-field", f"{label} has no `{key}`.")
    severity, word = _severity(issue, word, label)
    description = issue.text("explanation", "description") or ""
    group, category = issue.text("category_group"), issue.text("category_name")
    impact = issue.text("agentic_ai_impact")
    details = [Detail(label="Category name", text=category)] if group and category else []
    details += [Detail(label="Impact on AI agents", text=impact)] if impact else []
    prose_fix = isinstance(issue.value("suggested_fix"), str)
    fix = issue.nested({}) if prose_fix else issue.object("suggested_fix")
    return Finding(
        id="",
        title=" ".join((name or issue.text("title") or first_sentence(description) or label).split()),
        severity=severity,
        stated_severity=word,
        stated_id=stated_id,
        status="unverified" if issue.text("sitegen_state") == "needs_review" else "open",
        agents=(issue.agent,) if issue.agent else (),
        origin=Origin(path=issue.file.path),
        category=group or category,
        description=description,
        locations=_locations(issue, details),
        snippets=_snippets(issue, details),
        suggestion=(issue.text("suggested_fix") if prose_fix else fix.text("description")) or "",
        fix_type=choice(fix, "fix_type", get_args(FixType)),
        agent_prompt=fix.text("agent_prompt") or "",
        manual_steps=fix.texts("manual_steps"),
        details=(*details, *fix.rest(), *issue.rest()),
    )


def _severity(issue: Fields, word: str | None, label: str) -> tuple[Severity, str | None]:
    """What the issue counts as, and the word for it."""
    settings = issue.intake.settings
    if word and word not in get_args(StatedSeverity):
        message = f"{label} has the severity {word!r}; the format has critical, high, medium and low."
        if word.lower() in get_args(StatedSeverity):
            issue.intake.warn("loose-json", "A severity is not in lower case.", issue.file, issue.agent)
        else:
            _breach(issue, "unknown-value", message)
    # Our export writes the extra key beside `low`. Any other word means that someone has rated it since.
    if (ours := choice(issue, "sitegen_severity", get_args(ExtraSeverity))) and (word or "").lower() == "low":
        word = ours
    return severity_of(word, "refactorstack", settings), word


def _locations(issue: Fields, details: list[Detail]) -> tuple[Location, ...]:
    places: list[Location] = []
    for entry in _entries(issue, "locations"):
        if isinstance(entry, str):
            named = locations_in(entry)
            places += named or [Location(path=entry)]
            details += [Detail(label="Places as written", text=entry)] * is_long_list(named)
        elif path := _path(entry):
            line, end = entry.integer("start_line", "line"), entry.integer("end_line")
            places.append(place_at(path, line, end, entry.text("symbol")))
        else:
            entry.intake.warn("missing-field", "A location has no `file_path`.", entry.file, entry.agent)
        details += () if isinstance(entry, str) else entry.rest()
    return tuple(places)


def _snippets(issue: Fields, details: list[Detail]) -> tuple[Snippet, ...]:
    snippets = []
    for entry in _entries(issue, "evidence_snippets"):
        if isinstance(entry, str):
            snippets.append(Snippet(code=entry))
            continue
        if text := entry.text("snippet", "code"):
            raw = entry.value("snippet", "code")  # Unlike the text, it keeps the first line's indent.
            code = raw.strip("\n").rstrip() if isinstance(raw, str) else text
            line = max(entry.integer("start_line", "line") or 0, 0) or None
            snippets.append(Snippet(code=code, path=_path(entry), line=line, language=entry.text("language")))
        details += entry.rest("end_line")
    return tuple(snippets)


def _entries(issue: Fields, key: str) -> list[Fields | str]:
    """A list of objects, in which agents also write bare strings."""
    value = issue.value(key)
    items = value if isinstance(value, list) else [value]
    if not any(isinstance(item, str) and item.strip() for item in items):
        return list(issue.objects(key))
    issue.intake.warn(
        "wrong-type", f"`{key}` holds text where objects are expected.", issue.file, issue.agent
    )
    return [
        issue.nested(item) if isinstance(item, dict) else str(item)
        for item in items
        if item and str(item).strip()
    ]


def _path(entry: Fields) -> str | None:
    written = entry.text("file_path", "file", "path")
    return repository_path(written, entry.intake) if written else None
