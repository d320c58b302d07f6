"""One entry of a `findings` list, in an agent's file or in the summary."""

import re
from dataclasses import dataclass

from sitegen.model import Candidate, Detail, Origin, Reference
from sitegen.model.scales import FindingStatus, Severity
from sitegen.readers.fields import Fields, as_markdown
from sitegen.readers.prose import fold
from sitegen.readers.severity import COMMON_WORDS, severity_of
from sitegen.readers.stated import DOUBTS, locations_of, snippet_at, title_of

STATUS_WORDS: dict[str, FindingStatus] = {
    "resolved": "fixed",
    "fixed": "fixed",
    "rejected": "rejected",
    "dismissed": "rejected",
    "false positive": "rejected",
}
_BODY_KEYS = ("trigger", "impact", "evidence")
_DETAIL_LABELS = {"subcategory": "Subcategory", "claude_md_rule": "CLAUDE.md rule"}

# A priority and what was added to it after a fix: "P0-RESOLVED", "P1 (fixed)".
_MARKED_PRIORITY = re.compile(r"(P[0-3])[-_ (]{1,3}([a-z][a-z _-]{0,20})\)?", re.IGNORECASE)
# A closing word, and perhaps when: "fixed", "resolved in iter2". Not "fixed partially".
_CLOSING = re.compile(rf"({'|'.join(STATUS_WORDS)})(?:$| (?:in|by|since|from|at) )")
# A place in the parent's list: "#2", "UNCHANGED from iter1 #1".
_POSITION = re.compile(r"#([0-9]{1,4})(?![0-9])")


@dataclass(slots=True)
class Entry:
    """A claim, and what its entry says of its fate and its sources."""

    claim: Candidate
    priority: Severity  # On the producer's own scale, for its rule: the user's remapping plays no part.
    status: FindingStatus
    source_ids: tuple[str, ...]
    previous: Reference | None
    ruling: str


def read_entry(fields: Fields, claim_id: str, author: str | None = None) -> Entry:
    stated_severity = fields.text("severity")
    marked = _MARKED_PRIORITY.fullmatch(stated_severity or "")
    priority = marked[1] if marked else stated_severity
    parts = [f"**{key.title()}:** {text}" for key in _BODY_KEYS if (text := fields.text(key))]
    description = "\n\n".join(filter(None, [fields.text("description"), *parts]))
    places, code = locations_of(fields), _code(fields.value("code_snippet"))
    place = places[0] if places else None
    confidence, stated_confidence = _confidence(fields)
    labelled = [
        Detail(label=label, text=t) for key, label in _DETAIL_LABELS.items() if (t := fields.text(key))
    ]
    fate = [text for key in ("status", "delta") if (text := fields.text(key))]
    labelled += [Detail(label="Stated status", text=text) for text in fate]
    status = status_in(marked[2] if marked else "", *fate)
    if fields.boolean("resolved", "fixed"):
        status = "fixed"
    sources = (*fields.texts("original_ids", "original_id"), *fields.texts("merged_from"))
    previous = reference_to(
        fields.text("previous_id") or "", " ".join(fate), path=place.path if place else None
    )
    ruling = fields.text("resolution", "resolution_note") or ""
    claim = Candidate(
        id=claim_id,
        title=title_of(fields, description),
        severity=severity_of(priority, "ultra-review", fields.intake.settings),
        stated_severity=stated_severity,
        stated_id=fields.text("id"),
        agents=(author,) if author else tuple(dict.fromkeys(fields.texts("reported_by"))),
        locations=places,
        origin=Origin(path=fields.file.path),
        category=fields.text("category"),
        confidence=confidence,
        stated_confidence=stated_confidence,
        description=description,
        suggestion=fields.text("suggestion") or "",
        snippets=(snippet_at(place, code),) if code else (),
        details=(*labelled, *fields.rest()),
    )
    own_priority = COMMON_WORDS.get((priority or "").lower(), "unknown")
    return Entry(claim, own_priority, status, sources, previous, ruling)


def status_in(*texts: str) -> FindingStatus:
    """The status that the first closing word gives. Any other word leaves a finding open."""
    closing = next(filter(None, (_CLOSING.match(fold(text)) for text in texts if text)), None)
    if closing is None:
        return "open"
    status = STATUS_WORDS[closing[1]]
    return "open" if status == "fixed" and not DOUBTS.isdisjoint(closing.string.split()) else status


def reference_to(
    stated: str, aside: str = "", title: str | None = None, path: str | None = None
) -> Reference | None:
    """The earlier finding with this id or place. A place may also stand in an aside."""
    place = _POSITION.fullmatch(stated) or _POSITION.fullmatch(f"#{stated}")
    stated_id = None if place else stated or None
    place = place or _POSITION.search(aside)
    if not (stated_id or place or title):
        return None
    return Reference(stated_id=stated_id, title=title, position=int(place[1]) if place else None, path=path)


def _code(value: object) -> str:
    """Quoted code with its indent, which may come as a list of lines."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    return (value if isinstance(value, str) else as_markdown(value)).rstrip().lstrip("\r\n")


def _confidence(fields: Fields) -> tuple[int | None, str | None]:
    number = fields.number("confidence")
    if number is not None and 0 <= number <= 100 and not 0 < number < 1:
        return round(number), None
    return None, fields.text("confidence")
