"""What a review says became of a finding elsewhere in its file, or of one in an earlier round."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Literal

from sitegen.model import Reference, Resolution
from sitegen.model.statement import Statement, ids_in, spelled
from sitegen.project.settings import Settings
from sitegen.readers.claims import Claim, claims_in
from sitegen.readers.markdown.marks import ID
from sitegen.readers.markdown.passage import Passage, key_of, up_to_title, upwards
from sitegen.readers.markdown.repeats import ALIKE, grouped, likeness, name_of, terms_of, terms_of_body
from sitegen.readers.prose import Outline, plain
from sitegen.readers.statements import read_statements
from sitegen.readers.words.scales import Status
from sitegen.readers.words.vocabulary import Vocabulary, words_of

# An id that only gives a position: "F2", "Finding 2".
_POSITION = re.compile(r"(?:F|(?:FINDING|ISSUE|(?![A-Z]{3})[^\W\d]{3,14}) ?#?)-?(\d{1,3})")
# An id made of a priority and a list's number: "P1-3", "P1.3".
_PRIORITY_AND_NUMBER = re.compile(r"(P[0-4])[-.](\d{1,3})")
_MOST_IDS_FIT = 0.8
_LONGEST_SUBJECT = 45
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
    passages: list[Passage], chosen: set[Passage], vocabulary: Vocabulary, *, is_later_round: bool
) -> tuple[list[Passage], list[Resolution], set[Passage]]:
    """The findings, with the statuses that notes give them; what the other notes resolve; and the notes."""
    ledger = _Ledger()
    findings: list[Passage] = []
    resolutions: list[Resolution] = []
    notes: set[Passage] = set()
    unplaced: dict[Passage, Status] = {}
    told = {name_of(passage): passage for passage in passages if passage in chosen and passage.head.stated_id}
    for passage in passages:
        is_chosen, looks_back = passage in chosen, passage.context.role == "earlier"
        if not is_chosen and (passage.parent in notes or not _may_be_a_note(passage)):
            notes.update([passage] if passage.parent in notes else ())
            continue
        ids = _ids_in(passage)
        status = _note_status(passage, is_chosen, vocabulary) if ids or looks_back else None
        if status == "fixed" and not is_chosen and _is_a_goal(passage, vocabulary):
            continue
        subjects = [subject for stated_id in ids if (subject := ledger.named(stated_id))]
        if subjects and status and _is_a_note_on(passage, subjects[0], is_chosen):
            notes.add(passage)
            for subject in subjects if status != "passed" or looks_back else ():
                subject.head.status, subject.ruling = _OUTCOMES.get(status, status), _note_of(passage)
        elif looks_back and _is_carried_over(passage, status, is_chosen) and not _is_retold(passage, told):
            notes.add(passage)
            findings.append(passage)
        elif status and (looks_back or (is_later_round and _closes_an_earlier(passage, status, is_chosen))):
            notes.add(passage)
            # Unless it is a later round, a note that we could not place is about a finding of this file.
            if is_later_round or not findings:
                resolutions += _resolutions_of(passage, status)
        elif is_chosen:
            findings.append(passage)
            ledger.add(passage)
        elif status and not subjects:
            unplaced[passage] = status
    for note, subject, outcome in _notes_on_later_findings(unplaced, ledger):
        notes.add(note)
        subject.head.status, subject.ruling = subject.head.status or outcome, _note_of(note)
    return findings, resolutions, notes


def _notes_on_later_findings(
    notes: dict[Passage, Status], ledger: "_Ledger"
) -> Iterator[tuple[Passage, Passage, Status]]:
    """A table of statuses is often put on top afterwards. Its words show that its ids are this file's."""
    for group in grouped(notes):
        named = [(note, ledger.named(name)) for note in group for name in _ids_in(note)]
        pairs = [(note, subject) for note, subject in named if subject]
        agreeing = {note for note, subject in pairs if len(_terms_in(note) & _terms_in(subject)) > 1}
        if len(pairs) < _MOST_IDS_FIT * len(named) or len(agreeing) < max(2, len(group) / 3):
            continue
        # Beside "deferred" or "open", a tick says done. Among ticks alone it may say "confirmed".
        ticks_tell = any(notes[note] in ("open", "fixed") for note in group)
        for note, subject in pairs:
            if notes[note] != "passed" or ticks_tell:
                yield note, subject, _OUTCOMES.get(notes[note], notes[note])


def _terms_in(passage: Passage) -> frozenset[str]:
    return terms_of(passage.head.title) | terms_of_body(passage)


def _may_be_a_note(passage: Passage) -> bool:
    if passage.is_name or (passage.label and not passage.head.stated_id):
        return False
    return passage.shape in ("item", "row") or bool(
        passage.head.stated_id or passage.head.number or passage.is_marked
    )


def _is_a_goal(note: Passage, vocabulary: Vocabulary) -> bool:
    """Under "Done when", only a box or a cell tells that a goal was met."""
    is_met = note.columns or note.lead.startswith("[")
    return not is_met and any(vocabulary.goals.within(above.lead[:80]) for above in up_to_title(note.parent))


def _is_carried_over(passage: Passage, status: Status | None, is_chosen: bool) -> bool:
    """An earlier finding that is told again with its severity, and not closed, is this round's too."""
    if status == "open":
        return passage.rating is not None and (
            is_chosen or bool(passage.head.stated_id and passage.head.title)
        )
    return is_chosen and not status


def _is_retold(note: Passage, told: dict[tuple[str, ...], Passage]) -> bool:
    """Whether the file has that finding in full as well."""
    full = told.get(name_of(note))
    return full is not None and full is not note and likeness(note, full) >= ALIKE


def _is_a_note_on(passage: Passage, subject: Passage, is_chosen: bool) -> bool:
    """Rounds in one file reuse ids and numbers, so a finding in full under other words is a new one."""
    if _has_another_title(passage, subject):
        return False
    if passage.context.role == "earlier" or likeness(passage, subject) >= ALIKE:
        return not is_chosen or passage.shape != "heading" or subject.shape == "heading"
    if not passage.head.stated_id:
        return not is_chosen and passage.shape in ("item", "paragraph")
    if not is_chosen:
        return True
    if passage.labelled("severity", "location") and passage.shape != "row":
        return False
    if passage.shape == subject.shape:
        return len(words_of(passage.head.title)) < 4
    return passage.shape != "heading"


def _has_another_title(note: Passage, subject: Passage) -> bool:
    """A table on an earlier review may use the same ids for other problems."""
    columns, title = note.columns, terms_of(note.head.title)
    # With no column of prose, its title came from the cell of its id: "F1 (the pool)".
    is_titled = columns is not None and (columns.title is None or columns.labels[columns.title] == "title")
    return is_titled and len(title) > 2 and 3 * len(title & _terms_in(subject)) < len(title)


def _closes_an_earlier(passage: Passage, status: Status, is_chosen: bool) -> bool:
    if not passage.head.stated_id:
        return False
    if not is_chosen:
        return status != "passed"
    return status == "fixed" and not passage.labelled("resolution", "status", "fix")


def _note_status(passage: Passage, is_chosen: bool, vocabulary: Vocabulary) -> Status | None:
    """The status that a note gives its id, also in prose: "F1 is resolved", "F1 (title) — fixed"."""
    if passage.head.status:
        return passage.head.status
    sentence = _SENTENCE_END.split(plain(passage.lead[:400]), maxsplit=1)[0]
    cells = [item.value for _, item in passage.fields] if passage.shape == "row" else []
    clauses = _CLAUSE.split(_MORE_IDS.sub("", sentence).replace(passage.head.stated_id or "\n", ":", 1))
    for index, clause in enumerate([*cells, *clauses]):
        words = words_of(clause)
        while vocabulary.linking.at(words)[0]:
            words = words[1:]
        status, end = vocabulary.statuses.at(words)
        # In a finding's own title, "fixed delay" and "open redirect" are no statuses.
        is_plain = end == len(words) or not is_chosen or index < len(cells)
        if status and status != "passed" and is_plain:
            statement = clause if index < len(cells) else ", ".join(clauses[index - len(cells) :])
            return "open" if status == "fixed" and vocabulary.is_qualified(statement) else status
    # "✅ Confirmed" agrees with the finding.
    is_ticked_off = passage.head.ticked and vocabulary.status_in(passage.head.title) != "open"
    return "fixed" if is_ticked_off else passage.context.status


def _ids_in(note: Passage) -> list[str]:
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
        self._by_id: dict[tuple[str, ...], list[Passage]] = defaultdict(list)
        self._unnamed: list[Passage] = []
        self._by_number: dict[str, Passage] = {}
        self._by_priority: dict[tuple[str, ...], Passage] = {}

    def add(self, passage: Passage) -> None:
        if passage.head.stated_id:
            self._by_id[key_of(passage.head.stated_id)].append(passage)
            return
        self._unnamed.append(passage)
        if passage.head.number:
            self._by_number[passage.head.number] = passage
            if passage.rating:
                self._by_priority[passage.rating.stated, passage.head.number] = passage

    def named(self, stated_id: str) -> Passage | None:
        """The latest finding that this id can mean."""
        if named := self._by_id.get(key_of(stated_id)):
            return named[-1]
        if compound := _PRIORITY_AND_NUMBER.fullmatch(stated_id):
            return self._by_priority.get(compound.groups())
        if not (position := _POSITION.fullmatch(stated_id)):
            return None
        by_order = self._unnamed[int(position[1]) - 1 : int(position[1])]
        return self._by_number.get(position[1]) or next(iter(by_order), None)


def _resolutions_of(passage: Passage, status: Status | None) -> list[Resolution]:
    """What the passage says of findings in an earlier file."""
    if status is None or status not in _OUTCOMES or not (passage.head.stated_id or passage.head.title):
        return []
    others = [Reference(stated_id=other) for other in _ids_in(passage)[1:]]
    subjects = [Reference(stated_id=passage.head.stated_id), *others] if others else [reference_to(passage)]
    return [
        Resolution(subject=subject, outcome=_OUTCOMES[status], note=_note_of(passage)) for subject in subjects
    ]


def reference_to(passage: Passage) -> Reference:
    return Reference(stated_id=passage.head.stated_id, title=passage.head.title or None)


def _note_of(passage: Passage) -> str:
    return "\n\n".join(filter(None, [passage.text, *(item.text for _, item in passage.fields)]))


# What a review says became of all of its findings.

_NEW = re.compile(r"\b(?:new|nuev[oa]s|новые) (?!\w+ \w+ \w)|新发现|新問題|新问题|新規|신규", re.IGNORECASE)
_NEXT_FIELD = re.compile(r"\n(?=\*\*)")


def apply_claims(findings: list[Passage], outline: Outline, vocabulary: Vocabulary) -> None:
    """Close the findings that a claim names beyond doubt: it counts them rightly, or points at them.

    A bare "All fixed" is as often about an earlier round or the tests, so it stays a sign.
    """
    for section in outline.top.walk() if findings else ():
        headings = (each.title for each in (section, section.parent) if each and each.level > 1)
        if any(map(vocabulary.goals.within, headings)):
            continue
        prose = (block for outer in section.blocks for block in outer.walk() if block.kind == "paragraph")
        texts = [(block.line, text) for block in prose for text in _NEXT_FIELD.split(block.text)]
        for line, text in [(section.line, section.title), *texts]:
            named = (_named_by(claim, line, findings) for claim in claims_in(text, vocabulary))
            for passage in chain.from_iterable(named):
                if not passage.status:
                    passage.head.status, passage.ruling = "fixed", text


def _named_by(claim: Claim, line: int, findings: list[Passage]) -> list[Passage]:
    """Before the first finding it is about all of them. Further down it is about those above it."""
    above = [passage for passage in findings if passage.line <= line]
    is_inside_one = bool(above) and above[-1].end >= line
    if not (claim.total or claim.direction) or (is_inside_one and not (claim.total and above == findings)):
        return []
    named = findings[len(above) :] if claim.direction > 0 else above if claim.direction else above or findings
    if claim.severities:
        named = [each for each in named if each.rating and each.rating.severity in claim.severities]
    return named if claim.total in (None, len(named)) and not any(map(_is_called_new, named)) else []


def _is_called_new(passage: Passage) -> bool:
    """Then the file is a recheck, and the claim is about the round before."""
    return any(_NEW.search(above.lead[:80]) for above in upwards(passage.parent))


# What it says of findings by their ids, in prose: "Fixed: G1, G2", "H1 to H7 were resolved".


def apply_statements(findings: list[Passage], outline: Outline, settings: Settings) -> None:
    """Close each finding that is the subject of a plain report of a fix, if that is the last word on it."""
    named: dict[str, list[Passage]] = defaultdict(list)
    for passage in findings:
        if passage.head.stated_id:
            named[spelled(passage.head.stated_id)].append(passage)
    unsettled = {name: same[0] for name, same in named.items() if len(same) == 1 and not same[0].status}
    if not unsettled:
        return
    lines = ["" if line.lstrip().startswith("|") else line for line in outline.lines]  # A row is a note.
    for passage in findings:
        lines[passage.line - 1 : passage.end] = [""] * len(lines[passage.line - 1 : passage.end])
    if unsettled.keys().isdisjoint(ids_in(text := "\n".join(lines))):
        return
    last = {name: each for each in read_statements(settings, text, "other") for name in _subjects_of(each)}
    for name, statement in last.items():
        subject = unsettled.get(name) if statement.says == "fixed" and statement.is_plain else None
        if subject and not _is_of_another(statement, subject):
            subject.head.status, subject.ruling = "fixed", statement.text


def _subjects_of(statement: Statement) -> tuple[str, ...]:
    """An id far into a sentence is only mentioned, unless it goes on with a list."""
    opening = ids_in(statement.text[:_LONGEST_SUBJECT])
    return statement.ids if opening and len(statement.ids) > 2 else opening


def _is_of_another(statement: Statement, subject: Passage) -> bool:
    """An earlier review may have used the same id. Then a long statement shares no word with ours."""
    terms = terms_of(statement.text)
    return len(statement.ids) == 1 and len(terms) > 6 and len(terms & _terms_in(subject)) < 2
