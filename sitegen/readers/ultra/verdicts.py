"""Verdicts and counts: what a file states, against what its own list of findings gives."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sitegen.model.scales import Severity, Verdict
from sitegen.readers.fields import Fields
from sitegen.readers.prose import fold
from sitegen.readers.ultra.claims import Entry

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


def apply_rule(entries: Iterable[Entry], later: bool, incomplete_axes: Iterable[str] = ()) -> Ruling:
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
    fields: Fields, total: int | None, declared: Mapping[str, int], entries: list[Entry]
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


def _open_counts(entries: Iterable[Entry]) -> Counter[Severity]:
    return Counter(entry.priority for entry in entries if entry.status == "open")


def _are_open(count: int, kind: str) -> str:
    return f"1 {kind} finding is open" if count == 1 else f"{count} {kind} findings are open"
