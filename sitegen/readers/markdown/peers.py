"""Takes an entry for a finding by its likeness to those that surely are."""

import re
from dataclasses import replace
from itertools import pairwise

from sitegen.readers.markdown.entry import Entry, key_of, scale_letters
from sitegen.readers.markdown.repeats import grouped
from sitegen.readers.prose import locations_in, names_a_line

# An item that opens with its own place: "**`a.py:3`** — prose".
_BOLD_PLACE = re.compile(r"\*\*`[^`\s]{1,200}:\d")


def weigh_against_findings(entries: list[Entry]) -> None:
    _trust_siblings(entries)
    _trust_new_places(entries)
    _trust_numbering(entries)
    _trust_headings_beside_findings(entries)
    _trust_one_count(entries)
    _trust_scale_of_ids(entries)


def _trust_siblings(entries: list[Entry]) -> None:
    """Where findings have ids, an entry of their shape with a new id and a place or problem is one more."""
    firm = [entry for entry in entries if entry.standing == "firm" and entry.head.stated_id]
    shapes = {(entry.shape, entry.head.bold) for entry in firm if entry.shape != "row"}
    taken = {key_of(entry.head.stated_id or "") for entry in firm}
    for entry in entries:
        head, role = entry.head, entry.context.role
        if not head.stated_id or head.status or head.ticked or head.mention or role not in (None, "plan"):
            continue
        if (entry.shape, head.bold) in shapes and key_of(head.stated_id) not in taken:
            opening = f"{entry.lead[:200]}\n{entry.text[:200] if role is None else ''}"
            if entry.labelled("title") or names_a_line(opening):
                entry.standing = "firm"


def _trust_new_places(entries: list[Entry]) -> None:
    """A follow-up that opens with a line of code which no finding cites restates none of them."""
    placed = [entry for entry in entries if entry.context.role == "plan" and _BOLD_PLACE.match(entry.lead)]
    firm = [entry for entry in entries if entry.standing == "firm"] if placed else []
    if any(_BOLD_PLACE.match(entry.lead) for entry in firm):
        cited = {line for entry in firm for line in _lines_cited(entry)}
        for entry in placed:
            entry.standing = "firm" if cited.isdisjoint(_lines_cited(entry)) else entry.standing


def _lines_cited(entry: Entry) -> set[tuple[str, int | None]]:
    return {(place.path.rpartition("/")[2], place.line) for place in locations_in(entry.lead[:400])}


def _trust_numbering(entries: list[Entry]) -> None:
    """A list that goes on counting where a list of findings stopped holds more of them."""
    for before, after in pairwise(grouped(entry for entry in entries if entry.shape == "item")):
        last, first = before[-1], after[0]
        is_counted = last.standing != "note" and (last.head.number or "").isdecimal()
        if is_counted and first.head.number == str(int(last.head.number or 0) + 1) and not first.context.role:
            for entry in after:
                if entry.standing == "note" and not (entry.head.ticked or entry.head.status):
                    entry.standing, entry.context = last.standing, replace(last.context, rating=None)


def _trust_headings_beside_findings(entries: list[Entry]) -> None:
    """In a section that holds findings, a heading with a line, a fix or an id of their series is one more."""
    headings = [entry for entry in entries if entry.shape == "heading" and entry.context.role is None]
    with_findings = {id(entry.context) for entry in headings if entry.standing == "firm"}
    series = {_series(entry) for entry in headings if entry.standing == "firm" and entry.head.rating}
    for entry in headings:
        if entry.standing == "note" and id(entry.context) in with_findings:
            is_next = entry.head.stated_id and _series(entry) in series and not _is_a_check(entry)
            entry.standing = "firm" if is_next or _has_a_line_or_fix(entry) else "note"


def _is_a_check(entry: Entry) -> bool:
    return bool(entry.head.ticked or entry.head.mention or entry.head.status or not entry.blocks)


def _has_a_line_or_fix(entry: Entry) -> bool:
    """One with an id may only report on the finding of that id."""
    if entry.head.stated_id:
        return False
    places = (place for item in entry.labelled("location") for place in locations_in(item.text))
    is_mended = entry.head.status == "fixed" and bool(entry.labelled("resolution"))
    return is_mended or any(place.line for place in places)


def _series(entry: Entry) -> tuple[int, tuple[str, ...]]:
    """Its section, and its id without the last number."""
    return id(entry.context), key_of(entry.head.stated_id or "")[:-1]


def _trust_one_count(entries: list[Entry]) -> None:
    """Headings that are counted straight through several topics, and mostly cite lines, are one list."""
    headings = [entry for entry in entries if entry.shape == "heading" and entry.context.role is None]
    counted = [entry for entry in headings if entry.head.number and entry.context.topic]
    is_one_count = all(entry.head.number == str(number) for number, entry in enumerate(counted, 1))
    if is_one_count and len({id(entry.context) for entry in counted}) > 1:
        for entry in counted if 2 * sum(entry.cites_a_line for entry in counted) > len(counted) else ():
            if entry.standing == "note" and not entry.head.ticked and entry.head.status != "passed":
                entry.standing = "fallback"


def _trust_scale_of_ids(entries: list[Entry]) -> None:
    """Under any topic, items such as "**H1.**", "**M1.**" and "**M2.**" are findings by their letters."""
    items = [entry for entry in entries if entry.shape == "item" and entry.context.role is None]
    named = [entry for entry in items if entry.head.stated_id and not entry.head.ticked]
    if len(letters := scale_letters(named)) > 2 and len(set(letters.values())) > 1:
        for entry in letters:
            entry.standing = "fallback" if entry.standing == "note" else entry.standing
