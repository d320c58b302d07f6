"""Scores a file's candidates, and chooses so that each problem counts once however often it is restated."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

from sitegen.model import Resolution
from sitegen.model.scales import GRAVE_SEVERITIES, SEVERITY_RANK
from sitegen.model.statement import ids_in
from sitegen.readers.markdown.candidates import PLAIN, worth_scoring
from sitegen.readers.markdown.features import Measures, around, measures_of, tokens_of
from sitegen.readers.markdown.headline import Headline, read_headline
from sitegen.readers.markdown.outcomes import apply_notes
from sitegen.readers.markdown.passage import Passage, led_passage, reported_fix, upwards
from sitegen.readers.markdown.repeats import (
    ALIKE,
    LOOSELY_ALIKE,
    complete,
    grouped,
    likeness,
    name_of,
    twins_among,
)
from sitegen.readers.markdown.sections import Context
from sitegen.readers.markdown.weights import Linear, Weights, chance_from
from sitegen.readers.prose import Block, Outline
from sitegen.readers.words.vocabulary import Rating, Vocabulary, words_of

THRESHOLD = 0.39  # A candidate above this is a finding, unless its parent or its children score better.
_FOR_RATED = 0.27  # Its writer rated it or called it a finding, so to miss it costs more.
# Below the first score a candidate gets no second look, unless a sibling is above the second.
HOPELESS, _PROMISING = 0.055, 0.3
# A list or table mostly holds findings throughout or none, so each score moves this far towards the mean.
_TOGETHER = 0.5
# A heading for one finding: "Release blocker", but not "Blockers".
_OF_ONE = re.compile(r"\b(?:blocker|issue|finding|bug|defect)\W*$", re.IGNORECASE)
# What follows a severity in a list of totals: "0", "2 findings".
_TOTAL = re.compile(r"\d{1,3}(?: [^\W\d]{1,12})?")


@dataclass(frozen=True)
class Selection:
    findings: list[Passage]
    resolutions: list[Resolution]
    repeats: set[Passage]  # Passages that restate a finding, or say what became of one.


def score(passages: list[Passage], lines: list[str], vocabulary: Vocabulary, weights: Weights) -> None:
    passages = worth_scoring(passages)
    measures = measures_of(passages, lines, vocabulary)
    hopeful = second_look(passages, measures, weights.first)
    odds = {passage: weights.second.odds(seen) for passage, seen in hopeful.items()}
    for group in grouped(odds):
        mean = sum(map(odds.__getitem__, group)) / len(group)
        pull = _TOGETHER if group[0].shape in ("item", "row") else 0
        for passage in group:
            passage.score = chance_from(odds[passage] + pull * (mean - odds[passage]))


def second_look(
    passages: list[Passage], measures: dict[Passage, Measures], first: Linear
) -> dict[Passage, Measures]:
    """Give each passage its first score. Return the hopeful ones, with all that a second score may use."""
    sums: dict[Passage, Measures] = {}
    for passage in passages:
        sums[passage] = {
            part: first.sum(tokens) for part, tokens in tokens_of(passage, measures[passage]).items()
        }
        passage.score = chance_from(first.bias + sum(sums[passage].values()))
    hopeful = {passage for passage in passages if passage.score >= HOPELESS}
    for group in grouped(passages):
        if max(passage.score for passage in group) >= _PROMISING:
            hopeful.update(group)
        wording = sum(sums[passage]["own words"] for passage in group) / len(group)
        for passage in group:
            sums[passage]["siblings words"] = wording
    involved = _with_ancestors(hopeful)
    twins = twins_among([passage for passage in passages if passage in hopeful])
    near = around([passage for passage in passages if passage in involved], twins)
    return {
        passage: measures[passage] | sums[passage] | near[passage]
        for passage in passages
        if passage in hopeful
    }


def best_of(passages: list[Passage]) -> list[Passage]:
    """The candidates that gain the most together. None lies inside another."""
    gains: dict[Passage, tuple[float, list[Passage]]] = {}
    for passage in reversed(passages):
        below = [gains[child] for child in passage.children]
        if tells_one := _tells_one_in_prose(passage):
            together = sum(each.score for each in (passage, *passage.children))
            passage.score, below = max(passage.score, min(0.9, together)), []
        is_rated = passage.head.is_surely_rated and not passage.is_name and passage.context.role != "checks"
        threshold = _FOR_RATED if is_rated or tells_one else THRESHOLD
        own = 0 if _says_nothing(passage) else passage.score - threshold
        gain = sum(gain for gain, _ in below)
        gains[passage] = (
            (own, [passage]) if own > gain else (gain, [each for _, kept in below for each in kept])
        )
    best = (kept for passage in passages if passage.parent is None for kept in gains[passage][1])
    return _anchored(list(best))


def _tells_one_in_prose(passage: Passage) -> bool:
    """Under "Release blocker", plain paragraphs share one finding, and so they share its score too."""
    is_of_one = passage.shape == "heading" and passage.is_name and _OF_ONE.search(passage.lead) is not None
    return is_of_one and all(each.shape == "paragraph" and each.level == PLAIN for each in passage.children)


def _anchored(chosen: list[Passage]) -> list[Passage]:
    """Where the scores see a finding but miss its level, the writer's own marks tell where it starts."""
    anchored: list[Passage] = []
    for heading, run in groupby(chosen, key=_rated_heading_above):
        parts = list(run)
        is_whole = heading and parts == [passage for passage in chosen if heading.holds(passage)]
        if heading and is_whole and _is_one_finding(heading, parts):
            anchored.append(heading)
        else:
            anchored += (passage for part in parts for passage in _listed_under(part) or [part])
    return anchored


def _rated_heading_above(passage: Passage) -> Passage | None:
    headings = (above for above in upwards(passage.parent) if above.shape == "heading")
    return next((above for above in headings if above.head.is_surely_rated and not above.is_name), None)


def _is_one_finding(heading: Passage, parts: list[Passage]) -> bool:
    if len(heading.head.title.split()) < 4 or any(part.head.rating or part.head.stated_id for part in parts):
        return False
    has_fields = bool(heading.labelled("severity") and heading.labelled("location"))
    # Under "Critical — fix before shipping", a list's one item has a title of its own.
    is_titled = parts[0].shape == "item" and parts[0].head.bold and not parts[0].label
    is_titled &= not (heading.head.stated_id or heading.head.number)
    return has_fields or (len(parts) == 1 and heading.level > 0 and not (parts[0].head.number or is_titled))


def _listed_under(passage: Passage) -> list[Passage]:
    """The several marked or numbered passages under a heading such as "Low"."""
    if passage.shape != "heading" or not passage.is_name:
        return []
    listed = [child for child in passage.children if child.is_marked or child.head.number]
    return listed if len(listed) > 1 and not any(child.label for child in listed) else []


def _says_nothing(passage: Passage) -> bool:
    """What no score makes a finding: an ignored section, a count, an empty heading or row, a passed check."""
    head = passage.head
    is_bare = passage.shape == "heading" and not (passage.blocks or passage.is_marked or head.number)
    is_bare |= (
        passage.shape == "row" and not head.title and all(label == "status" for label, _ in passage.fields)
    )
    is_a_count = head.rating is not None and _TOTAL.fullmatch(head.title) is not None
    is_a_check = passage.lead.startswith(("[x]", "[X]")) and not (
        passage.is_marked or passage.context.lists_findings
    )
    return (
        passage.context.role == "ignored"
        or is_bare
        or is_a_check
        or (head.status == "passed" and not passage.rating)
        or (is_a_count and passage.line == passage.end)
    )


def select(
    passages: list[Passage], chosen: list[Passage], vocabulary: Vocabulary, *, is_later_round: bool
) -> Selection:
    """The chosen passages as findings, with what the rest of the file says of them."""
    chosen = _without_batches(passages, chosen)
    for passage in chosen:
        passage.head.status = passage.head.status or reported_fix(passage, vocabulary)
    _keep_unmarked_open(chosen)
    rest = outside(passages, chosen)
    repeats = _merge_repeats(chosen, rest, is_later_round)
    kept = {*chosen, *_only_in_an_index(rest, chosen, repeats)} - repeats
    speaking = sorted([*chosen, *rest], key=lambda passage: passage.line)
    findings, resolutions, notes = apply_notes(speaking, kept, vocabulary, is_later_round=is_later_round)
    return Selection(findings, resolutions, repeats | notes)


def _keep_unmarked_open(chosen: list[Passage]) -> None:
    """Under "Fixed", where most findings say so themselves, one that does not is the exception."""
    for group in grouped(passage for passage in chosen if passage.context.status == "fixed"):
        unmarked = [passage for passage in group if not passage.head.status]
        for passage in unmarked if 3 * len(unmarked) < len(group) else ():
            passage.head.status = "open"


def outside(passages: list[Passage], findings: list[Passage]) -> list[Passage]:
    """The passages that neither hold one of the findings nor lie inside one."""
    above, inside = _with_ancestors(findings), set(findings)
    for passage in passages:
        if passage.parent in inside:
            inside.add(passage)
    return [
        passage
        for passage in passages
        if passage not in above and passage not in inside and passage.context.role != "ignored"
    ]


def _with_ancestors(passages: Iterable[Passage]) -> set[Passage]:
    found: set[Passage] = set()
    for start in passages:
        passage: Passage | None = start
        while passage and passage not in found:
            found.add(passage)
            passage = passage.parent
    return found


def _merge_repeats(chosen: list[Passage], rest: list[Passage], is_later_round: bool) -> set[Passage]:
    """The passages that restate a chosen one, which takes from them what it lacks."""
    telling = [passage for passage in rest if passage.rating or passage.status or passage.shape == "row"]
    twins, kept = twins_among([*chosen, *telling]), set(chosen)
    originals: dict[Passage, Passage] = {}
    for passage in [*sorted(chosen, key=lambda passage: (_is_untitled(passage), passage.score)), *telling]:
        for twin, sameness in twins[passage]:
            if twin in kept and sameness >= ALIKE and (passage not in kept or _is_told_twice(passage, twin)):
                originals[passage] = twin
                kept.discard(passage)
                break
    for group in grouped(originals):
        # An earlier round may have used the same ids, so the titles agree, or else the whole set of ids does.
        is_an_index = len(group) == len(kept) > 2
        for repeat in group:
            original = originals[repeat]
            if _is_untitled(original) and repeat.shape == "row":
                original.head.title = repeat.head.title or original.head.title
            if is_an_index or not repeat.head.title or likeness(repeat, original) >= LOOSELY_ALIKE:
                complete(original, repeat)
                if not is_later_round and repeat.status != "passed" and not original.head.status:
                    original.head.status = repeat.head.status
            elif name_of(repeat) == name_of(original) and repeat.context.role != "earlier":
                complete(original, repeat)
    return set(originals)


def _without_batches(passages: list[Passage], chosen: list[Passage]) -> list[Passage]:
    """A lead such as "**F6 / F7 — Minor drift**" over a list of F6 and F7 only gives them their severity."""
    kept = set(chosen)
    for passage, following in pairwise(passages):
        shares_its_id = passage.head.stated_id and following.head.stated_id == passage.head.stated_id
        if not shares_its_id or following.shape not in ("item", "row") or passage.shape == following.shape:
            continue
        members = [
            each for each in passages if (each.shape, each.group) == (following.shape, following.group)
        ]
        ids = {member.head.stated_id for member in members}
        if len(ids) > 1 and None not in ids and not kept.isdisjoint([passage, *members]):
            kept = kept - {passage} | set(members)
            for member in members:
                member.head.rating = member.head.rating or passage.rating
    return [passage for passage in passages if passage in kept]


def _only_in_an_index(rest: list[Passage], chosen: list[Passage], repeats: set[Passage]) -> Iterator[Passage]:
    """A table that lists the findings may hold one more, which is too small for a section of its own."""
    named = {name_of(passage) for passage in chosen}
    for rows in grouped(passage for passage in rest if passage.shape == "row" and passage.head.stated_id):
        if 2 * sum(row in repeats for row in rows) >= len(rows):
            rated = (row for row in rows if row.head.rating and len(ids_in(row.head.stated_id or "")) < 2)
            yield from (row for row in rated if row.lead and name_of(row) not in named)


def _is_untitled(passage: Passage) -> bool:
    """True of "### F1" and "### F1 details", whose title stands in a table."""
    return (
        passage.shape == "heading" and bool(passage.head.stated_id) and len(words_of(passage.head.title)) < 2
    )


def _is_told_twice(passage: Passage, twin: Passage) -> bool:
    """Rounds in one file reuse ids, and peers can be alike. A second telling has another shape."""
    if passage.shape == twin.shape:
        return False
    if passage.shape == "row" and passage.head.stated_id and not passage.head.title:  # It is an index.
        return name_of(passage) == name_of(twin)
    if likeness(passage, twin) < LOOSELY_ALIKE:
        return name_of(passage) == name_of(twin) != () and (_is_untitled(passage) or _is_untitled(twin))
    return name_of(passage) == name_of(twin) != () or likeness(passage, twin) > 0.8


# A file's findings as an agent read them for `sitegen verify`. It gave only lines and scale values.

Answer = Mapping[str, Any]  # {is_review, subject, findings: [{line, end_line, severity, status}]}


def answered_findings(
    answer: Answer, passages: list[Passage], outline: Outline, vocabulary: Vocabulary
) -> list[Passage]:
    """Our own candidate where one starts on the line, so that the finding keeps its id and its fields."""
    by_line = {passage.line: passage for passage in reversed(passages)}
    given = {item["line"]: item for item in answer["findings"]} if answer["is_review"] else {}
    starts = sorted(given)
    findings = []
    for line, following in zip(starts, [*starts[1:], len(outline.lines) + 1], strict=False):
        item, passage = given[line], by_line.get(line)
        if passage is None:
            end = min(item.get("end_line") or line, following - 1)
            passage = _from_lines(line, max(line, end), outline, vocabulary)
        elif passage.shape == "paragraph" and passage.head == Headline():  # It was only a part to us.
            passage = replace(passage, head=read_headline(passage.lead, vocabulary))
        stated = passage.rating
        is_as_stated = stated is not None and stated.severity == item["severity"]
        rating = stated if is_as_stated else Rating(item["severity"], "")
        head = replace(passage.head, rating=rating, status=item["status"])
        findings.append(replace(passage, head=head, end=min(passage.end, following - 1)))
    return findings


def overruled(ours: list[Passage], theirs: list[Passage]) -> Iterator[tuple[int, str]]:
    """The line of each critical or high finding of ours that the answer weakens, and what it does."""
    for passage in ours:
        severity = passage.rating.severity if passage.rating else "unknown"
        if severity not in GRAVE_SEVERITIES or passage.status in ("fixed", "rejected"):
            continue
        same = [other for other in theirs if _is_the_same(passage, other)]
        still_open = [other.rating for other in same if other.status not in ("fixed", "rejected")]
        if not same:
            yield passage.line, f"drops the {severity} finding"
        elif not still_open:
            yield passage.line, f"closes the {severity} finding"
        elif all(
            not rating or SEVERITY_RANK[rating.severity] > SEVERITY_RANK[severity] for rating in still_open
        ):
            yield passage.line, f"lowers the {severity} finding"


def _is_the_same(ours: Passage, theirs: Passage) -> bool:
    is_restated = name_of(ours) == name_of(theirs) != () and likeness(ours, theirs) >= ALIKE
    return ours.holds(theirs) or theirs.holds(ours) or is_restated


def _from_lines(line: int, end: int, outline: Outline, vocabulary: Vocabulary) -> Passage:
    text = outline.source(line, end)
    block = Block("paragraph", line, end, text)
    return led_passage("paragraph", [block], read_headline(text, vocabulary), Context(), outline, vocabulary)
