"""One file's issues, as findings that have no id yet."""

from collections import Counter
from typing import TypeVar, get_args

from sitegen.model import Detail, Finding, Location, Origin, Snippet
from sitegen.model.finding import FixType
from sitegen.model.scales import Severity
from sitegen.readers.code_paths import place_at, repository_path
from sitegen.readers.fields import Fields, fold_key, has_key
from sitegen.readers.prose import first_sentence, locations_in
from sitegen.readers.refactorstack.contract import ExtraSeverity, StatedSeverity
from sitegen.readers.refactorstack.stages import ISSUE_LISTS
from sitegen.readers.severity import severity_of
from sitegen.readers.stated import is_long_list

Word = TypeVar("Word", bound=str)


def read_issues(content: Fields) -> list[Finding] | None:
    """None where the file has no list of issues."""
    listed = content.value(*ISSUE_LISTS)
    if listed is None:
        message = "It has no `issues` list."
        content.intake.error("missing-field", message, content.file, content.agent, gap=True)
        return None
    if not has_key(content.raw, "issues"):
        _breach(content, "missing-field", "Its issues stand under another key than `issues`.")
    issues = [_issue(issue, n) for n, issue in enumerate(content.objects(*ISSUE_LISTS, gap=True), 1)]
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


def _breach(fields: Fields, code: str, message: str) -> None:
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
