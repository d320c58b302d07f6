"""A file's list of findings: each entry, and the verdict and counts that follow from the list."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sitegen.model import Candidate, Detail, Origin, Reference
from sitegen.model.scales import FindingStatus, Severity, Verdict
from sitegen.readers.fields import DOUBTS, Fields, as_markdown, locations_of, snippet_at, title_of
from sitegen.readers.severity import COMMON_WORDS, severity_of
from sitegen.text.likeness import fold

# One entry of a `findings` list, in an agent's file or in the summary.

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
class ListedFinding:
    """A claim, and what its entry says of its fate and its sources."""

    claim: Candidate
    priority: Severity  # On the producer's own scale, for its rule: the user's remapping plays no part.
    status: FindingStatus
    source_ids: tuple[str, ...]
    previous: Reference | None
    ruling: str


def read_entry(fields: Fields, claim_id: str, author: str | None = None) -> ListedFinding:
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
    return ListedFinding(claim, own_priority, status, sources, previous, ruling)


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


# Verdicts and counts: what a file states, against what its own list of findings gives.

PRIORITIES: dict[str, Severity] = {"P0": "critical", "P1": "high", "P2": "medium", "P3": "low"}
_MOST_P1_FOR_COMMENT = 3
_WORDS: dict[str, Verdict] = {
    "approve": "approve",
    "approved": "approve",
    "comment": "comment",
    "request changes": "request_changes",
    "changes requested": "request_changes",
    "blocked": "blocked",
    "incomplete": "incomplete",
    "pending": "incomplete",
}
# These are verdicts only where they stand alone: "error handling is sound" is none.
_LONE_WORDS: dict[str, Verdict] = {
    **dict.fromkeys(("error", "failed", "timeout", "timed out", "aborted", "in progress"), "incomplete"),
    **dict.fromkeys(("fail", "reject", "rejected", "needs changes", "needs fixes"), "request_changes"),
    "block": "blocked",
}
# A verdict that prose may follow: "request changes one p0 remains".
_LEADING_WORD = re.compile(rf"({'|'.join(_WORDS)})\b")


@dataclass(frozen=True, slots=True)
class Ruling:
    """What the format's rule gives, and why, as a clause."""

    verdict: Verdict
    cause: str

    @property
    def sentence(self) -> str:
        return f"Ultra Review's rule gives {self.verdict.upper()}: {self.cause}."


def verdict_in(stated: str | None) -> Verdict | None:
    word = _LEADING_WORD.match(folded := fold(stated or ""))
    return _WORDS[word[1]] if word else _LONE_WORDS.get(folded)


def apply_rule(entries: Iterable[ListedFinding], later: bool, incomplete_axes: Iterable[str] = ()) -> Ruling:
    """The rule of v1, or the stricter one of later versions."""
    counts = _open_counts(entries)
    critical, high = counts["critical"], counts["high"]
    if axes := " and ".join(axis.replace("_", " ") for axis in incomplete_axes):
        return Ruling("incomplete", f"the evidence for {axes} is incomplete")
    if critical:
        return Ruling("request_changes", _are_open(critical, "P0"))
    if high and later:
        return Ruling("request_changes", _are_open(high, "P1"))
    if high > _MOST_P1_FOR_COMMENT:
        return Ruling("request_changes", f"{_are_open(high, 'P1')}, more than {_MOST_P1_FOR_COMMENT}")
    if high:
        return Ruling("comment", f"{_are_open(high, 'P1')}, and no P0")
    if counts["unknown"]:
        return Ruling("incomplete", f"{_are_open(counts['unknown'], 'unrated')}, which may be P0 or P1")
    return Ruling("approve", "no P0 or P1 finding is open")


def check_verdict(fields: Fields, stated: str | None, ruling: Ruling) -> None:
    if (verdict := verdict_in(stated)) and verdict not in (ruling.verdict, "incomplete"):
        message = f"It states {verdict.upper()}, but {ruling.sentence}"
        fields.intake.warn("verdict-mismatch", message, fields.file, fields.agent)


def declared_priorities(counts: Fields) -> dict[str, int]:
    """The counts under the keys P0 to P3."""
    return {word: count for word in PRIORITIES if (count := counts.integer(word)) is not None}


def check_counts(
    fields: Fields, total: int | None, declared: Mapping[str, int], entries: list[ListedFinding]
) -> None:
    """A finding that is marked as fixed may or may not be counted, so either number passes."""
    listed, still_open = Counter(entry.priority for entry in entries), _open_counts(entries)
    claims = [("findings", total, len(entries), still_open.total())] + [
        (word, count, listed[PRIORITIES[word]], still_open[PRIORITIES[word]])
        for word, count in declared.items()
    ]
    wrong = [
        f"{count} {what} but lists {of_all}"
        for what, count, of_all, of_open in claims
        if count not in (None, of_all, of_open)
    ]
    if wrong:
        fields.intake.warn("count-mismatch", f"It declares {'; '.join(wrong)}.", fields.file, fields.agent)


def _open_counts(entries: Iterable[ListedFinding]) -> Counter[Severity]:
    return Counter(entry.priority for entry in entries if entry.status == "open")


def _are_open(count: int, kind: str) -> str:
    return f"1 {kind} finding is open" if count == 1 else f"{count} {kind} findings are open"
