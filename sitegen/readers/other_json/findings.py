"""One object of the common shape, as a finding that has no id yet."""

import re
from collections.abc import Iterator
from typing import Any

from sitegen.collect.batch import Intake
from sitegen.model import Detail, Finding, Location, Origin
from sitegen.model.scales import FindingStatus, Severity, Source
from sitegen.readers.code_paths import place_at, repository_path
from sitegen.readers.fields import as_markdown, is_long_list, is_no_file, snippet_at
from sitegen.readers.other_json import shape
from sitegen.readers.other_json.shape import Record, is_settled, is_severity, snake
from sitegen.readers.prose import first_sentence, locations_in
from sitegen.readers.prose.inline import MAX_TITLE_LENGTH
from sitegen.readers.prose.locations import lines_in
from sitegen.readers.severity import severity_of
from sitegen.readers.words.vocabulary import Vocabulary, built_in, vocabulary_for

# A priority that leads a title: "[P1] Close the file".
_TAGGED = re.compile(r"\[(P[0-4])\] *")
# A path and its lines: "src/a.py:31-36", "src/a.py#L31".
_WITH_LINES = re.compile(r"(.{1,400}?)[:#](L?\d[\d ,:L–-]{0,100})")
# A number inside a string: "80", "0.8".
_PLAIN_NUMBER = re.compile(r" *[0-9]{1,3}(?:\.[0-9]{1,20})? *")


def read_finding(
    raw: dict[str, Any], intake: Intake, origin: Origin, source: Source = "json", group: str = ""
) -> Finding:
    """`group` is the key of the list that it stands in, which may give its severity or status."""
    item = Record(raw)
    stated_id = item.word(shape.ID)
    title, description = _title_and_description(item)
    tag = _TAGGED.match(title)
    word = _severity_word(item) or (tag and tag[1]) or (group if group in built_in().severities else None)
    title = title[tag.end() :] if tag else title
    locations = tuple(dict.fromkeys(_locations(item, intake)))
    if not locations and isinstance(item.left.get("evidence"), dict | list):
        locations = tuple(dict.fromkeys(_locations(item, intake, ("evidence",))))
    evidence = item.text(("evidence",))
    locations = locations or locations_in(evidence)
    status, stated_status = _status(item, group, vocabulary_for(intake.settings, source))
    confidence, stated_confidence = _confidence(item.take(shape.CONFIDENCE, (str, int, float)))
    code = item.take(shape.SNIPPET, str) or ""
    at = locations[0] if locations else None
    details = {"Stated status": stated_status, "Evidence": evidence}
    return Finding(
        id="",
        title=title or stated_id or "A finding with no title",
        severity=_severity(word, source, intake),
        stated_severity=word,
        stated_id=stated_id,
        status=status,
        agents=names_in(item),
        locations=locations,
        origin=origin,
        category=item.word(shape.CATEGORY),
        confidence=confidence,
        stated_confidence=stated_confidence,
        description=description,
        suggestion=item.text(shape.SUGGESTION),
        ruling=item.text(shape.RULING),
        snippets=(snippet_at(at, code.rstrip()),) if code.strip() else (),
        details=(*(Detail(label=label, text=text) for label, text in details.items() if text), *item.rest()),
    )


def names_in(record: Record) -> tuple[str, ...]:
    """The reviewers that an object names, as a string, an object with a name, or a list of either."""
    value = record.take(shape.REVIEWER, (str, list, dict))
    entries = value if isinstance(value, list) else [value]
    names = (e if isinstance(e, str) else Record(e).word(("name", "id", "agent", "model")) for e in entries)
    return tuple(dict.fromkeys(" ".join(name.split()) for name in names if name and name.strip()))


def _title_and_description(item: Record) -> tuple[str, str]:
    title = item.word(shape.TITLE[:2])
    lead = "" if title else (item.take(shape.TITLE, str) or "").strip()
    description = item.text(shape.DESCRIPTION)
    if title:
        return title, description
    if lead and len(lead) <= MAX_TITLE_LENGTH and "\n" not in lead:
        return " ".join(lead.split()).removesuffix("."), description
    return first_sentence(lead or description), f"{lead}\n\n{description}".strip()


def _severity_word(item: Record) -> str | None:
    if word := item.word(shape.SEVERITY):
        return word
    for key in shape.RANK:
        if is_severity(item.left.get(key)):
            return item.word((key,))
    # Codex numbers its priorities from 0. Elsewhere a number may be a rank, or count the other way.
    if "confidence_score" in item.left and item.left.get("priority") in (0, 1, 2, 3):
        return f"P{item.word(('priority',))}"
    return None


def _severity(word: str | None, source: Source, intake: Intake) -> Severity:
    severity = severity_of(word, source, intake.settings)
    if severity != "unknown" or word is None:
        return severity
    vocabulary = vocabulary_for(intake.settings, source)
    rating = vocabulary.rating(word) or vocabulary.stated_rating(word)
    return rating.severity if rating else "unknown"


def _status(item: Record, group: str, vocabulary: Vocabulary) -> tuple[FindingStatus, str | None]:
    stated = item.word(shape.STATUS[:2])
    for key in shape.STATUS[2:]:  # These hold a word in some files, and prose in others.
        value = item.left.get(key)
        if not stated and isinstance(value, str) and is_settled(value, vocabulary):
            stated = item.word((key,))
    flagged = (word for word in ("fixed", "resolved", "false_positive") if item.left.get(word) is True)
    status = vocabulary.status_in(stated or next(flagged, group))
    status = "open" if status is None or status == "passed" else status
    return status, None if not stated or snake(stated) == status else stated


def _confidence(value: object) -> tuple[int | None, str | None]:
    """A share or a percentage as a percentage. From 1 to 10 the scale is unknown, so it stays as written."""
    if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value):
        value = float(value) if "." in value else int(value)
    if isinstance(value, float) and 0 <= value <= 1:
        return round(value * 100), None
    if isinstance(value, int | float) and 10 < value <= 100:
        return round(value), None
    return None, as_markdown(value) or None


def _locations(item: Record, intake: Intake, keys: tuple[str, ...] = shape.PLACES) -> Iterator[Location]:
    if written := item.take(shape.PATH, str):
        yield from _at(written, item, intake)
    key = next((key for key in (*keys, *shape.PATH) if key in item.left), None)
    if key is None:
        return
    value = item.left[key]
    found: list[Location] = []
    # Prose may say more than its paths do: "api.py, in the retry loop".
    says_more = isinstance(value, str) and " " in value
    for entry in value if isinstance(value, list) else [value]:
        place, before = Record(entry), len(found)
        if isinstance(entry, str):
            found += locations_in(entry)
        elif path := place.take(shape.PATH, str) or written:
            found += _at(path, place, intake)
            if code := place.take(shape.SNIPPET, str):
                says_more |= item.left.setdefault("snippet", code) != code
        says_more |= len(found) == before or is_long_list(found[before:])
        says_more |= any(isinstance(rest, str) for rest in place.left.values())
    if found and not says_more:
        del item.left[key]
    yield from found


def _at(written: str, holder: Record, intake: Intake) -> Iterator[Location]:
    written = written.strip().strip("`")
    if is_no_file(written):
        return
    if ", " in written and (several := locations_in(written)):
        if is_long_list(several):
            holder.left.setdefault("places_as_written", written)
        yield from several
        return
    suffixed = _WITH_LINES.fullmatch(written)
    path = repository_path(suffixed[1] if suffixed else written, intake)
    spans = _spans(holder) or lines_in(suffixed[2] if suffixed else "")
    symbol = holder.word(("symbol", "function"))
    for line, end in spans or [(0, None)]:
        yield place_at(path, line, end, symbol)


def _spans(holder: Record, depth: int = 0) -> list[tuple[int, int | None]]:
    """Lines as 31, "31-36", [31, 58], {"start": 31, "end": 36} or {"start": {"line": 31}}."""
    key = next((key for key in (*shape.LINE, "row") if key in holder.left), None)
    value = holder.left.get(key or "")
    if isinstance(value, dict):
        spans = _spans(Record(value), depth + 1) if depth < 2 else []
    else:
        values = value if isinstance(value, list) else [value]
        joint = "-" if len(values) == 2 and "range" in (key or "") else ","
        spans = [span for part in joint.join(map(_line_text, values)).split(",") for span in lines_in(part)]
    if not spans:
        return []
    del holder.left[key or ""]
    end = holder.take(shape.END_LINE)
    last = lines_in(_line_text(Record(end).take(("line",)) if isinstance(end, dict) else end))
    return [(spans[0][0], last[0][0])] if last and len(spans) == 1 else spans


def _line_text(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(int(value)) if 0 < value < 10**7 else ""
    return value if isinstance(value, str) and not value.startswith("-") else ""
