"""Finds where a fix log, a status table, a response or a commit's message says what became of a finding.

It goes line by line and builds no syntax tree, as it sees every file under a root and thousands of commits.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sitegen.model.issue import Says
from sitegen.model.statement import Statement, TextKind, ids_in
from sitegen.project.settings import Settings
from sitegen.readers.claims import claims_in
from sitegen.readers.prose import plain
from sitegen.readers.prose.blocks import split_label
from sitegen.readers.prose.inline import CODE_SPAN, ends_in_a_colon
from sitegen.readers.words.vocabulary import Vocabulary, vocabulary_for, words_of

# What opens a unit: "## ", "| ", "- ", "3. ", "> - ".
_OPENING = re.compile(
    r"(?P<indent>[ \t>]*)(?:(?P<hashes>#{1,6}) |(?P<bar>\|)|(?P<bullet>[-*+] |\d{1,3}[.)] ))?"
)
_FENCE = re.compile(r"[ \t>]*(```|~~~)")
_CELLS = re.compile(r"(?<!\\)\|")
# Where a clause that may be a status starts or ends.
_CLAUSES = re.compile(r"[—–→:：;；(（)）\[\]【】。，]|\*\*| --? |[.,] |(?=[✅✔❌⏳])")
# A list's or table's own number: "3.", "#3".
_NUMBER = re.compile(r"\W{0,4}?#?(\d{1,3})(?:[.)、]\D|\W{0,3}$|(?<=#\d)\b|(?<=#\d\d)\b)")
# An id or its range, to take out before the words are looked up: "F1", "CON-5–CON-20", "#3".
_NAMES = re.compile(r"[A-Zm#](?:(?<=#)\d+|(?<!#)(?<!\w.)[\w.–-]{0,20}\d[a-z]?\b)")
_LED_BY_ID = re.compile(r"[A-Z][A-Z\d-]{0,12}\d[a-z]?(?::| [—–(-])")
_BESIDE_AN_ID = re.compile(
    r"\W*(?:[A-Z][A-Z\d-]{0,12}\d[a-z]?\W{1,6}(?P<after>\w+)|(?P<before>\w+) \W{0,3}[A-Z][A-Z-]{0,12}\d)"
)
# A status that holds no more: "previously deferred".
_FORMER = re.compile(r"\b(?:[Pp]reviously|[Ff]ormerly|[Nn]o longer)[ -](?:defer|open|pend|skip|postpon)\w*")
# What makes the rest of its sentence a condition: "Block the merge until F1, F2 are fixed".
_CONDITION = re.compile(r"\b(?:until|unless|once|provided)\b[^.;:—()\w]*(?:and[^.;:—()\w]*)?$", re.IGNORECASE)
# A heading over steps to take: "For each resolved issue".
_FOR_EACH = re.compile(r"\W{0,4}(?:for each|para cada)\b", re.IGNORECASE)
_PRIORITY = re.compile(r"P-[0-4]")
_SENTENCES = re.compile(r"(?<=[.;])(?<!e\.g\.)\s+(?=[A-Z*])|(?<=[。；])")
# A number early in a later sentence, without which that names no finding: ". R1".
_NUMBER_AFTER_A_STOP = re.compile(r"[.;。；]\s*+\D{0,30}+\d")
_TICKS, _CROSSES = ("✅", "✔", "✓", "☑"), ("❌", "⏳", "⬜", "☐", "🔲", "🚧", "⏸")
_STATUS_LABELS = ("status", "resolution", "result", "verdict")
_LONGEST = 700
_DEEPEST_HEADING = 6


class _Said(NamedTuple):
    says: Says | None = None
    is_plain: bool = False
    is_a_sign: bool = False  # "Status: ✅" may only approve a section, so it closes nothing below it.


_NOTHING = _Said()


@dataclass(slots=True)
class _Unit:
    """A heading, row, item or paragraph. A heading's depth is its level, and the others lie deeper."""

    line: int
    depth: int
    text: str
    cells: list[str] | None = None
    columns: list[str] | None = None
    said: _Said = _NOTHING
    parent: "_Unit | None" = None
    is_of_all: bool = False
    is_a_goal: bool = False


def read_statements(settings: Settings, text: str, kind: TextKind) -> list[Statement]:
    """Of a message, every line is one: a commit says what it did without calling that a fix."""
    vocabulary, is_message = vocabulary_for(settings), kind == "message"
    units, above = [part for unit in list(_units(text)) for part in _parts(unit)], list[_Unit]()
    for unit in units:
        while above and above[-1].depth >= unit.depth:
            above.pop()
        unit.parent = above[-1] if above else None
        unit.said = _said_by(unit, vocabulary, is_message)
        unit.is_a_goal = _is_a_goal(unit, vocabulary)
        # A goal is met only where a box, a cell or a field says so.
        if unit.is_a_goal and unit.said.says == "fixed" and not (unit.cells or unit.text.startswith("[")):
            unit.said = _NOTHING
        unit.is_of_all = not (is_message or unit.is_a_goal) and _is_of_all(unit, vocabulary)
        if unit.parent and (said := _status_field(unit, vocabulary)):
            # "**Status:** fixed" speaks for the nearest thing above it that is no field itself.
            unit.parent.said, unit.text = said, unit.text if unit.is_of_all else ""
        above.append(unit)
    return [statement for unit in units if unit.text and (statement := _statement(unit, kind))]


def _units(text: str) -> Iterator[_Unit]:
    fence, columns, last = None, None, None
    for number, line in enumerate(text.split("\n"), 1):
        if mark := _FENCE.match(line):
            fence = None if fence == mark[1] else fence or mark[1]
        opening = _OPENING.match(line)
        assert opening
        rest = line[opening.end() : _LONGEST].strip()
        if fence or mark or not rest:
            last = columns = None
        elif opening["bar"]:
            cells = [cell.strip() for cell in _CELLS.split(line[opening.end() :].rstrip(" |"))]
            if columns is None:
                columns = cells
            elif rest.strip("-:| "):
                yield _Unit(number, 99, " | ".join(cells)[:_LONGEST], cells, columns)
        elif opening["hashes"]:
            last = None
            yield _Unit(number, len(opening["hashes"]), rest)
        elif (
            last
            and not opening["bullet"]
            and not rest.startswith("**")
            and not (last.text.endswith(":") or _LED_BY_ID.match(rest))
        ):
            last.text = f"{last.text} {rest}"[:_LONGEST]
        else:
            depth = _DEEPEST_HEADING + (3 + len(opening["indent"]) if opening["bullet"] else 2)
            # A bold or short line that is no field heads the paragraphs below it.
            depth -= not opening["bullet"] and rest.startswith("**") and rest.endswith("**")
            counted = opening["bullet"] if (opening["bullet"] or "-")[0].isdigit() else ""
            yield (last := _Unit(number, min(depth, 98), f"{counted}{rest}"))


def _parts(unit: _Unit) -> list[_Unit]:
    """Each sentence stands alone where several name findings: "R1 is fixed. A1 is deferred."."""
    if unit.cells or unit.depth <= _DEEPEST_HEADING or not _NUMBER_AFTER_A_STOP.search(unit.text):
        return [unit]
    sentences = _SENTENCES.split(unit.text)
    named = [sentence for sentence in sentences[1:] if ids_in(sentence[:30])]
    if not named:
        return [unit]
    starts = [0, *(unit.text.find(sentence) for sentence in named), len(unit.text)]
    return [
        _Unit(unit.line, unit.depth, unit.text[start:end]) for start, end in pairwise(starts) if start < end
    ]


def _is_a_goal(unit: _Unit, vocabulary: Vocabulary) -> bool:
    """Whether it is, or lies under, a heading such as "Success criteria" or "Ready when:"."""
    if not unit.parent:
        return False
    is_a_heading = unit.depth <= _DEEPEST_HEADING + 1 and not _is_of_one_finding(unit)
    return unit.parent.is_a_goal or (is_a_heading and bool(vocabulary.goals.within(unit.text[:80])))


def _status_field(unit: _Unit, vocabulary: Vocabulary) -> _Said | None:
    text = f"{unit.cells[0]}: {unit.cells[1]}" if unit.cells and len(unit.cells) == 2 else unit.text
    field = (
        split_label(text, vocabulary.labels, strict=True) if ":" in text[:40] or "：" in text[:40] else None
    )
    if field and vocabulary.labels.get(field[0]) in _STATUS_LABELS and field[0] not in vocabulary.statuses:
        return said if (said := _status(field[2], vocabulary, is_a_value=True)).says else None
    return None


def _is_of_all(unit: _Unit, vocabulary: Vocabulary) -> bool:
    """True of "9 findings, all fixed" and a file's own "Status: resolved", not of "All blockers fixed"."""
    if unit.cells or (unit.parent and unit.parent.depth > 2):
        return False
    if claims := list(claims_in(unit.text, vocabulary)):
        return not any(claim.severities for claim in claims)
    if not unit.parent or unit.parent.depth > 1 or _is_of_one_finding(unit.parent):
        return False
    label, _, value = plain(unit.text[:80]).replace("：", ":").partition(":")
    is_a_status = vocabulary.labels.get(label) in _STATUS_LABELS
    return (
        is_a_status
        and vocabulary.statuses.get(value) == "fixed"
        and value not in vocabulary.ordinary_statuses
    )


def _said_by(unit: _Unit, vocabulary: Vocabulary, is_message: bool) -> _Said:
    """Open outweighs fixed, as in "Fixed for GET; POST is deferred"."""
    if unit.cells and unit.columns:
        labels = [vocabulary.labels.get(column) for column in unit.columns]
        cells = zip(unit.columns, unit.cells, labels, strict=False)
        stated = [(column, cell) for column, cell, label in cells if label in _STATUS_LABELS]
        # Of "Status before" and "Status now", the last counts.
        for column, cell in reversed(stated):
            if answer := vocabulary.answer_to(column, cell):
                return _Said(answer, True)
            if (said := _status(cell, vocabulary, is_a_value=True)).says:
                return said
        pairs = zip(unit.cells, labels, strict=False)
        parts = [cell for cell, label in pairs if label not in ("title", "description", "severity")]
    else:
        parts = [unit.text]
    if unit.text.startswith("[ ]"):
        return _Said("open")
    found = [said for part in parts for said in _in_clauses(part, vocabulary, is_message) if said.says]
    # A bare tick as often praises, or marks a step of a plan.
    if unit.text.startswith(("[x]", "[X]", "~~")):
        found.append(_Said("fixed", unit.text.startswith("[")))
    is_a_heading = unit.depth <= _DEEPEST_HEADING + 1 or ends_in_a_colon(unit.text)
    if is_a_heading and not found and not _is_of_one_finding(unit):
        found = [_of_heading(unit.text, vocabulary)]
    return max(found, key=lambda said: (said.says == "open", said.is_plain), default=_Said())


def _in_clauses(text: str, vocabulary: Vocabulary, is_message: bool) -> Iterator[_Said]:
    prose = _NAMES.sub(" ", _FORMER.sub("", CODE_SPAN.sub(" x ", text) if "`" in text else text))
    if is_message and _puts_off(text, prose, vocabulary):
        yield _Said("open")
    if not any(vocabulary.statuses.within(prose[at : at + 300]) for at in range(0, len(prose), 280)):
        return
    # Right beside an id it is no part of a title: "F1: fixed by closing it", "Fixed F1".
    beside = _BESIDE_AN_ID.match(text)
    word = beside and (beside["after"] or beside["before"])
    if word and vocabulary.statuses.get(word) == "fixed" and word not in vocabulary.ordinary_statuses:
        yield _Said("open" if vocabulary.is_qualified(prose[prose.find(word) :]) else "fixed", True)
    for clause in _CLAUSES.split(prose):
        if (said := _status(clause, vocabulary, is_a_value=False)).says == "fixed":
            if _CONDITION.search(prose, 0, prose.find(clause)):
                continue
            rest = prose[prose.find(clause) :]
            said = _Said("open", True) if vocabulary.is_qualified(rest) else said
        yield said


def _puts_off(text: str, prose: str, vocabulary: Vocabulary) -> bool:
    """True of "Skip F3" and "Follow-up: retries", but not of "F3: the parser now skips blank rows"."""
    if vocabulary.not_done.within(prose):
        return True
    clauses = _CLAUSES.split(text) if vocabulary.maybe_not_done.within(prose) else ()
    bare = (vocabulary.linking.without(words_of(_NAMES.sub(" ", clause))) for clause in clauses)
    return any(
        any(vocabulary.maybe_not_done.spans(words))
        and len(vocabulary.beyond_fillers(vocabulary.maybe_not_done.without(words))) < 2
        for words in bare
    )


def _status(text: str, vocabulary: Vocabulary, *, is_a_value: bool) -> _Said:
    """Of a field or cell that is meant to hold one, or of a clause that may as well be part of a title."""
    words = words_of(text)
    while vocabulary.linking.at(words)[0] or words[:1] == ("and",):
        words = words[1:]
    status, end = vocabulary.statuses.at(words)
    if is_a_value:
        if words[:1] == ("accepted",) and "fixed" in vocabulary.statuses.within(text[:60]):
            return _Said("open" if vocabulary.is_qualified(text) else "fixed", True)
        status = vocabulary.status_in(text)
        if status is None and text.lstrip("* ").startswith((*_TICKS, *_CROSSES)):
            is_done = text.lstrip("* ").startswith(_TICKS) and not vocabulary.is_qualified(text)
            # "✅" says done, while "✅ Left for phase 4" says only that someone agrees.
            return _Said("fixed" if is_done else "open", len(words) < 2, True) if len(words) < 4 else _Said()
    if status not in ("fixed", "open", "rejected"):
        return _Said()
    first = text.lstrip("*_✅✔️ ").partition(" ")[0]
    stands_alone = end == len(words) or bool(vocabulary.prepositions.at(words, end)[0])
    is_plain = is_a_value or stands_alone or (first.isupper() and len(first) > 3) or first.startswith("已")
    if status == "rejected" and vocabulary.turned_down.at(words)[0]:
        return _Said("open")
    if status == "fixed" and not is_plain:
        # "Fixed the retry" reports a fix, and "fixed delays" only names a thing.
        return _Said("fixed") if first[:1].isupper() or words != words_of(text) else _Said()
    says: Says = "fixed" if status == "fixed" else "open" if status == "open" else "rejected"
    return _Said(says, True) if is_plain else _Said()


def _of_heading(text: str, vocabulary: Vocabulary) -> _Said:
    """Of a short heading over a list: "Issues addressed", "P1 resolved (11/13)", "Still open"."""
    if len(words_of(text := _FORMER.sub("", text))) > 12 or _FOR_EACH.match(text):
        return _Said()
    statuses = set(vocabulary.statuses.within(text))
    if "open" in statuses or vocabulary.not_done.within(text) or vocabulary.maybe_not_done.within(text):
        return _Said("open", "open" in statuses and len(words_of(text)) < 4)
    if "fixed" in statuses:
        is_short = len(vocabulary.beyond_fillers(vocabulary.statuses.without(words_of(text)))) < 4
        return _Said("open") if vocabulary.is_qualified(text) else _Said("fixed", is_short)
    return _Said("fixed") if vocabulary.mended.within(text) else _Said()


def _is_of_one_finding(unit: _Unit) -> bool:
    return any(not _PRIORITY.fullmatch(name) for name in ids_in(unit.text[:16]))


def _statement(unit: _Unit, kind: TextKind) -> Statement | None:
    if unit.is_of_all:
        return Statement(unit.line, plain(unit.text), "fixed", False, (), None, "", is_of_all=True)
    said, headings, above = unit.said, list[str](), unit.parent
    while above:
        is_near = above.parent is not None or len(headings) < 2
        says = above.said.says
        if says and is_near and (not said.says or (said.says == says and not said.is_plain)):
            # A title's "All fixed", or a finding's status, is no plain word on each thing below it.
            is_a_group = above.parent is not None and not (_is_of_one_finding(above) or above.said.is_a_sign)
            said = _Said(says, above.said.is_plain and is_a_group and unit.parent is above)
        headings.append(above.text[:200])
        above = above.parent
    if kind == "other" and not said.says:
        return None
    ids = ids_in(unit.text)
    if not (said.says or kind == "message" or ids or unit.depth <= _DEEPEST_HEADING):
        return None
    number = _NUMBER.match(unit.cells[0] if unit.cells else unit.text)
    return Statement(
        unit.line, plain(unit.text), said.says, said.is_plain, ids, number and number[1], "\n".join(headings)
    )
