"""The totals that a review gives of itself. They check our reading, and are never used as counts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sitegen.model import Finding
from sitegen.model.scales import SEVERITIES, Severity
from sitegen.readers.markdown.facts import Facts
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.prose import Block, Outline, plain
from sitegen.readers.severity import COMMON_WORDS

Totals = dict[Severity, int]

_WORD = r"(?P<word>P\d|[^\W\d_]{1,13}(?:-[a-z]{2,8}){0,2})"
# A count after its severity, "High: 2", and one before it, "2 high".
_SPELLINGS = (
    re.compile(rf"(?<![\w/-]){_WORD}(?: \w{{5,8}})? ?[:：=] ?(?P<count>\d{{1,4}})(?![\d%]|[./-]\d)"),
    re.compile(rf"(?<![\w.#/=-])(?<!: )(?P<count>\d{{1,4}}) ?[个项件×]? ?{_WORD}(?![\w=])"),
)
# The priority in an id: "P2-SEC".
_CODE_IN_ID = re.compile(r"\b(P[0-4])-[A-Z]{2}")
# A cell that opens with a count: "**3**", but not "3.5" or "30%".
_NUMBER = re.compile(r"\W{0,4}(\d{1,4})(?![\d%]|[./-]\d)")
# Totals of something else: a scanner's, or an earlier round's.
_OF_SOMETHING_ELSE = re.compile(r"npm|audit`|advisor|previous|prior|предыдущ|\.md\b|上轮|前回", re.IGNORECASE)


def stated_totals(outline: Outline, facts: Facts, vocabulary: Vocabulary) -> list[Totals]:
    """Each table of counts, and each line of counts in the header, a summary or a verdict."""
    found = [_in_text(item.value, vocabulary) for item in facts.statements if item.label == "verdict"]
    for section in outline.top.walk():
        roles = vocabulary.sections.within(section.title)
        if "earlier" in roles:
            continue
        for block in section.blocks:
            if block.kind == "table":
                found += _in_table(block, vocabulary)
            elif "summary" in roles or "findings" in roles or block in facts.header[:30]:
                texts = [inner.text for inner in block.walk() if inner.kind == "paragraph"]
                if not facts.is_in_finding(block.line):
                    found.append(_in_text("; ".join(texts), vocabulary))
    return [totals for totals in found if len(totals) > 1]


def disagreement(stated: list[Totals], findings: Sequence[Finding]) -> str | None:
    """How we differ, unless one statement, or the sum of all, fits all our findings or the open ones."""
    every = Counter(finding.severity for finding in findings)
    live = Counter(finding.severity for finding in findings if finding.is_live)
    coded = Counter(map(_by_code, findings))
    summed = {level: sum(totals.get(level, 0) for totals in stated) for level in SEVERITIES}
    for totals in [*stated, summed]:
        if any(all(ours[level] == count for level, count in totals.items()) for ours in (every, live, coded)):
            return None
    if not stated:
        return None
    theirs = fullest(stated)
    differing = [level for level in SEVERITIES if level in theirs and theirs[level] != every[level]]
    return (
        f"The review counts {', '.join(f'{theirs[level]} {level}' for level in differing)}, "
        f"but we read {', '.join(f'{every[level]} {level}' for level in differing)}."
    )


def _by_code(finding: Finding) -> Severity:
    """A review may rate a finding "major" and count it under the P2 of its id."""
    code = _CODE_IN_ID.search(f"{finding.stated_id} {finding.title}")
    return COMMON_WORDS[code[1].lower()] if code else finding.severity


def fullest(stated: list[Totals]) -> Totals:
    return max(stated, key=lambda totals: sum(totals.values()))


def _in_text(text: str, vocabulary: Vocabulary) -> Totals:
    text = plain(text)
    readings: list[Totals] = [{}]
    for spelling in () if _OF_SOMETHING_ELSE.search(text) else _SPELLINGS:
        # The last count for a word stands, and "minor" and "nit" add up.
        counts = {match["word"].lower(): int(match["count"]) for match in spelling.finditer(text)}
        readings.append(_added(list(counts.items()), vocabulary))
    return max(readings, key=len)


def _added(counts: list[tuple[str, int]], vocabulary: Vocabulary) -> Totals:
    totals: Totals = {}
    for word, count in counts:
        if rating := vocabulary.rating(word.partition("(")[0]):
            totals[rating.severity] = totals.get(rating.severity, 0) + count
    return totals


def _in_table(table: Block, vocabulary: Vocabulary) -> Iterator[Totals]:
    """Severities run down the first column or along the head. A line called "Total" stands for the others."""
    grid = [row.cells for row in table.children]
    for lines in (grid, [list(column) for column in zip(*grid, strict=True)]):
        names, *others = lines
        rated = [index for index, name in enumerate(names) if vocabulary.rating(name.partition("(")[0])]
        if len(rated) < 2:
            continue
        numeric = [
            line
            for line in others
            if all(_NUMBER.match(line[index]) or not line[index].strip("-—– ") for index in rated)
            and vocabulary.labels.get(line[0]) != "id"
        ]
        for line in [line for line in numeric if vocabulary.labels.get(line[0]) == "count"][-1:] or numeric:
            numbers = [(names[index], _NUMBER.match(line[index])) for index in rated]
            yield _added([(name, int(number[1]) if number else 0) for name, number in numbers], vocabulary)
