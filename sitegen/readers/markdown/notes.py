"""What a review says became of a finding further up in its file, or of one in an earlier round."""

import re
from collections import defaultdict
from typing import Literal

from sitegen.model import Reference, Resolution
from sitegen.readers.markdown.entry import Entry, key_of
from sitegen.readers.markdown.marks import ID
from sitegen.readers.markdown.phrases import words_of
from sitegen.readers.markdown.repeats import are_alike
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.markdown.words.scales import Status
from sitegen.readers.prose import plain

# An id that only gives a position: "F2", "Finding 2".
_POSITION = re.compile(r"(?:F|[^\W\d]{3,14} ?#?)-?(\d{1,3})")
# More ids after the first: "F2 and F3 are resolved".
_MORE_IDS = re.compile(rf"(?:,|,? and|,? и|,? y|、| ?[/&+]) ?({ID})")
# Where a clause ends: the dash in "F1 — fixed".
_CLAUSE = re.compile(r"[—–:：;,]| - ")
# Where a sentence ends: "Fixed. ", but not "a.py".
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|。")
_OUTCOMES: dict[Status, Literal["fixed", "open", "rejected"]] = {
    "fixed": "fixed", "passed": "fixed", "open": "open", "rejected": "rejected",
}  # fmt: skip


def apply_notes(
    entries: list[Entry], vocabulary: Vocabulary, *, is_later_round: bool
) -> tuple[list[Entry], list[Resolution]]:
    """The entries that claim something, with the statuses that notes give them; and what the rest resolve."""
    ledger = _Ledger()
    claims: list[Entry] = []
    resolutions: list[Resolution] = []
    for entry in entries:
        looks_back, ids = entry.context.role == "earlier", _ids_in(entry)
        status = _note_status(entry, vocabulary) if ids or looks_back else None
        subjects = [subject for stated_id in ids if (subject := ledger.named(stated_id))]
        if subjects and status and _is_a_note_on(entry, subjects[0]):
            for subject in subjects if status != "passed" or looks_back else ():
                subject.head.status, subject.ruling = _OUTCOMES.get(status, status), _note_of(entry)
        elif looks_back and _is_carried_over(entry, status):
            entry.standing = "firm"
            claims.append(entry)
        elif looks_back or (is_later_round and _closes_an_earlier(entry, status)):
            # Unless it is a later round, a note that we could not place is about a finding of this file.
            if is_later_round or not claims:
                resolutions += _resolutions_of(entry, status)
        elif entry.standing != "note":
            claims.append(entry)
            if entry.standing != "fallback":
                ledger.add(entry)
    return claims, resolutions


def _is_carried_over(entry: Entry, status: Status | None) -> bool:
    """An earlier finding that is told again with its severity, and not closed, is this round's too."""
    if entry.rating is None or entry.standing == "note":
        return False
    is_in_full = entry.shape == "heading" or (not entry.head.stated_id and entry.cites_a_line)
    return status == "open" or (is_in_full and not status)


def _is_a_note_on(entry: Entry, subject: Entry) -> bool:
    """Rounds in one file reuse ids and numbers, so a finding in full under other words is a new one."""
    if entry.context.role == "earlier" or are_alike(entry, subject):
        return entry.shape != "heading" or subject.shape == "heading" or entry.context.role == "earlier"
    if not entry.head.stated_id:
        return entry.standing == "note" and entry.shape in ("item", "paragraph")
    if entry.standing != "firm":
        return True
    if entry.labelled("severity", "location") and entry.shape != "row":
        return False
    if entry.shape == subject.shape:
        return len(words_of(entry.head.title)) < 4
    return entry.shape != "heading"


def _closes_an_earlier(entry: Entry, status: str | None) -> bool:
    if not entry.head.stated_id:
        return False
    if entry.standing == "note":
        return status not in (None, "passed")
    return status == "fixed" and not entry.labelled("resolution", "status", "fix")


def _note_status(entry: Entry, vocabulary: Vocabulary) -> Status | None:
    """The status that a note gives its id, also in prose: "F1 is resolved", "F1 (title) — fixed"."""
    if entry.head.status:
        return entry.head.status
    sentence = _SENTENCE_END.split(plain(entry.lead[:400]), maxsplit=1)[0]
    cells = [item.value for _, item in entry.fields] if entry.shape == "row" else []
    clauses = _CLAUSE.split(_MORE_IDS.sub("", sentence).replace(entry.head.stated_id or "\n", ":", 1))
    for index, clause in enumerate([*cells, *clauses]):
        words = words_of(clause)
        while vocabulary.linking.at(words)[0]:
            words = words[1:]
        status, end = vocabulary.statuses.at(words)
        # In a finding's own title, "fixed delay" and "open redirect" are no statuses.
        is_plain = end == len(words) or entry.standing == "note" or index < len(cells)
        if status and status != "passed" and is_plain:
            return status
    return "fixed" if entry.head.ticked else entry.context.status


def _ids_in(note: Entry) -> list[str]:
    """The ids that open a note, or its number as one."""
    if not note.head.stated_id:
        # A list's own numbers name findings only in a section that answers them.
        is_a_name = (
            note.context.role == "earlier" or note.shape == "row" or note.lead.lstrip("*#")[:1].isdigit()
        )
        return [f"F{note.head.number}"] if note.head.number and note.head.status and is_a_name else []
    ids, rest = [note.head.stated_id], plain(note.lead[:400]).partition(note.head.stated_id)[2]
    while more := _MORE_IDS.match(rest):
        ids, rest = [*ids, more[1]], rest[more.end() :]
    return ids


class _Ledger:
    """The findings so far in a file, for the notes that follow to refer to."""

    def __init__(self) -> None:
        self._by_id: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        self._unnamed: list[Entry] = []
        self._by_number: dict[str, Entry] = {}

    def add(self, entry: Entry) -> None:
        if entry.head.stated_id:
            self._by_id[key_of(entry.head.stated_id)].append(entry)
            return
        self._unnamed.append(entry)
        if entry.head.number:
            self._by_number[entry.head.number] = entry

    def named(self, stated_id: str) -> Entry | None:
        """The latest finding that this id can mean."""
        if named := self._by_id.get(key_of(stated_id)):
            return named[-1]
        if not (position := _POSITION.fullmatch(stated_id)):
            return None
        by_order = self._unnamed[int(position[1]) - 1 : int(position[1])]
        return self._by_number.get(position[1]) or next(iter(by_order), None)


def _resolutions_of(entry: Entry, status: Status | None) -> list[Resolution]:
    """What the entry says of findings in an earlier file."""
    if status is None or status not in _OUTCOMES or not (entry.head.stated_id or entry.head.title):
        return []
    others = [Reference(stated_id=other) for other in _ids_in(entry)[1:]]
    subjects = [Reference(stated_id=entry.head.stated_id), *others] if others else [reference_to(entry)]
    return [
        Resolution(subject=subject, outcome=_OUTCOMES[status], note=_note_of(entry)) for subject in subjects
    ]


def reference_to(entry: Entry) -> Reference:
    return Reference(stated_id=entry.head.stated_id, title=entry.head.title or None)


def _note_of(entry: Entry) -> str:
    return "\n\n".join(filter(None, [entry.text, *(item.text for _, item in entry.fields)]))
