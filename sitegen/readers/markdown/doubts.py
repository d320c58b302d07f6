"""How sure a reading is, and what it may have missed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from sitegen.model import Finding
from sitegen.model.scales import GRAVE_SEVERITIES, SEVERITIES, Severity
from sitegen.readers.markdown.facts import Facts
from sitegen.readers.markdown.passage import Passage, up_to_title
from sitegen.readers.markdown.sections import Context, enter, is_only_a_name
from sitegen.readers.markdown.selection import HOPELESS, Selection, outside
from sitegen.readers.markdown.tables import is_a_count
from sitegen.readers.prose import Block, Outline, Section, plain
from sitegen.readers.prose.inline import CODE_SPAN
from sitegen.readers.severity import COMMON_WORDS
from sitegen.readers.words.vocabulary import Vocabulary, words_of

# The space after a sentence.
_SENTENCES = re.compile(r"(?<=[.!。])\s+")
# Below the first score, a grave mark is a legend, a count or a priority in a plan.
# Beside findings that are grave too, it takes the second to be more than a restatement of those.
_SUSPICIOUS, _VERY_SUSPICIOUS = 0.03, 0.25
_LIKELY = 0.15
# A short remark in brackets: "(High UX)".
_REMARK = re.compile(r"[(（\[]([^()（）\[\]]{1,30})[)）\]]")
_OF_NO_GRADE = (("level",), ("path",))  # "High-level", "critical path".


def sureness(passages: list[Passage], findings: list[Passage]) -> float:
    """The findings that we expect to be right, as a share of those and of the expected errors."""
    right = sum(passage.score for passage in findings)
    missed = sum(passage.score for passage in outside(passages, findings) if passage.score > HOPELESS)
    return (right + 1) / (len(findings) + missed + 1)


def unread_grave_marks(
    passages: list[Passage], selection: Selection, vocabulary: Vocabulary
) -> list[Passage]:
    """The passages that are marked critical or high, and that no finding accounts for."""
    findings = selection.findings
    shows_one = any(map(_is_grave, findings))
    least = _VERY_SUSPICIOUS if shows_one else _SUSPICIOUS
    rest = outside(passages, findings)
    marked = [
        passage
        for passage in rest
        if passage.score > least
        and _is_grave(passage)
        and passage not in selection.repeats
        and passage.parent not in selection.repeats
        and passage.status in (None, "open")
        and not (passage.is_name or passage.head.ticked or is_a_count(passage.head.title))
        and not vocabulary.says_nothing_found(passage.head.title)
    ]
    if marked or shows_one or not findings:
        return marked
    likely = [*findings, *(passage for passage in rest if passage.score > _LIKELY)]
    unrated = (each for each in likely if not each.rating and each.status in (None, "open"))
    spoken = {above for passage in unrated for above in _speaking_gravely_of(passage, vocabulary)}
    return sorted(spoken, key=lambda passage: passage.line)


def _speaking_gravely_of(passage: Passage, vocabulary: Vocabulary) -> Iterator[Passage]:
    """Where a grave word among others gave no severity: "(High UX)", "Must-fix (1 of 5)"."""
    texts = [(passage, remark) for remark in _REMARK.findall(passage.lead[:200])]
    texts += [(above, above.lead) for above in up_to_title(passage.parent) if above.shape == "heading"][:1]
    for holder, text in texts:
        words = words_of(CODE_SPAN.sub("", text))
        for severity, start, end in vocabulary.severities.spans(words):
            is_denied = any(vocabulary.denials.spans(words[:start]))
            if severity in GRAVE_SEVERITIES and not (is_denied or words[end : end + 1] in _OF_NO_GRADE):
                yield holder


def _is_grave(passage: Passage) -> bool:
    return passage.rating is not None and passage.rating.severity in GRAVE_SEVERITIES


def says_nothing_was_found(outline: Outline, vocabulary: Vocabulary) -> bool:
    """Each of its sections for findings says "None"; or, with no such section, some sentence says so of all.

    "No critical issues" alone is not enough, as it leaves room for others.
    """
    if lists := sections_for_findings(outline, vocabulary):
        return all(any(map(vocabulary.says_nothing_found, _sentences(section))) for section in lists)
    return any(
        vocabulary.says_nothing_found(sentence)
        and vocabulary.nouns.within(sentence)
        and not vocabulary.severities.within(sentence)
        for section in outline.top.walk()
        if not _is_one_of_several_topics(section, vocabulary)
        for sentence in map(partial(_past_a_result, vocabulary=vocabulary), _sentences(section))
    )


def _past_a_result(sentence: str, vocabulary: Vocabulary) -> str:
    """Without the label of "Overall: no issues found"."""
    label, _, value = sentence.partition(":")
    return value if vocabulary.labels.get(label) in ("result", "verdict") else sentence


def _is_one_of_several_topics(section: Section, vocabulary: Vocabulary) -> bool:
    """Under "pool.py" or "Security", the words "No issues" say nothing of the other sections."""
    has_siblings = section.parent is not None and len(section.parent.children) > 1
    return has_siblings and not vocabulary.sections.within(section.title)


def has_unread_list(outline: Outline, vocabulary: Vocabulary) -> bool:
    """Whether a section for findings says that something is wrong, and never "None"."""
    texts = (list(_sentences(section)) for section in sections_for_findings(outline, vocabulary))
    return any(
        any(map(vocabulary.complains, sentences)) and not any(map(vocabulary.says_nothing_found, sentences))
        for sentences in texts
    )


def sections_for_findings(outline: Outline, vocabulary: Vocabulary) -> list[Section]:
    return [
        section
        for section in outline.top.walk()
        if section.blocks
        and is_only_a_name(section.title, vocabulary)
        and enter(Context(), section.title, vocabulary).lists_findings
    ]


def _sentences(section: Section) -> Iterator[str]:
    for block in section.blocks:
        for inner in block.walk():
            if inner.kind == "paragraph":
                yield from _SENTENCES.split(inner.text[:1000])


# The totals that a review gives of itself. They check our reading, and are never used as counts.

Totals = dict[Severity, int]

_WORD = r"(?P<word>P\d|[^\W\d_]{1,13}(?:-[a-z]{2,8}){0,2})"
# In "High: 2 Low: 1" the 2 is a label's value. In "5 issues: 2 high" it is not.
_NO_VALUE = r"(?:(?<!: )|(?<=issues: )|(?<=findings: ))"
# A count after its severity, "High: 2", and one before it, "2 high".
_SPELLINGS = (
    re.compile(rf"(?<![\w/-]){_WORD}(?: \w{{5,8}})? ?[:：=] ?(?P<count>\d{{1,4}})(?![\d%]|[./-]\d)"),
    re.compile(rf"(?<![\w.#/=-]){_NO_VALUE}(?P<count>\d{{1,4}}) ?[个项件×]? ?{_WORD}(?![\w=])"),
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
            and vocabulary.labels.get(line[0]) not in ("id", "lines", "location")
        ]
        for line in [line for line in numeric if vocabulary.labels.get(line[0]) == "count"][-1:] or numeric:
            numbers = [(names[index], _NUMBER.match(line[index])) for index in rated]
            yield _added([(name, int(number[1]) if number else 0) for name, number in numbers], vocabulary)
