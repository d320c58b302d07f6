"""A heading, paragraph, list item or table row that may be a finding, with what it says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from sitegen.readers.markdown.headline import Headline, read_headline
from sitegen.readers.markdown.sections import Context
from sitegen.readers.prose import Block, Field, Outline, Section, fields_in
from sitegen.readers.words.layout import Label
from sitegen.readers.words.scales import Status
from sitegen.readers.words.vocabulary import Rating, Vocabulary, Words, words_of

Shape = Literal["heading", "paragraph", "item", "row"]

# The parts of an id: "H" and "01" in "H-01".
_ID_PARTS = re.compile(r"\d+|[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Columns:
    """What the rows of one table share."""

    headings: list[str]
    labels: list[Label | None]
    title: int | None
    severity: int | None


@dataclass(slots=True, eq=False)
class Passage:
    shape: Shape
    line: int
    end: int
    lead: str  # The Markdown that opens it.
    head: Headline
    context: Context
    text: str = ""  # The Markdown before its first field.
    fields: list[tuple[Label | None, Field]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    parent: "Passage | None" = None
    children: list["Passage"] = field(default_factory=list)
    group: int = 0  # Its siblings share this: the first line of their list or table, or their parent's.
    level: int = 0  # Of a heading; how deep an item is nested; how strongly a paragraph is set off.
    label: Label | None = None  # Where it opens as a field does: "**Fix:** …".
    is_name: bool = False  # It only names a part of a review: "Minor issues".
    is_marked: bool = False  # Its opening words give it a severity or an id.
    columns: Columns | None = None
    score: float = 0.0  # How likely it is to be a finding, from 0 to 1.
    ruling: str = ""  # Markdown: the later note that gave it its status.

    def labelled(self, *labels: Label) -> list[Field]:
        return [item for label, item in self.fields if label in labels]

    def holds(self, other: "Passage") -> bool:
        return self.line <= other.line <= self.end

    @property
    def rating(self) -> Rating | None:
        return self.head.rating or self.context.rating

    @property
    def status(self) -> Status | None:
        return self.head.status or self.context.status

    @property
    def is_laid_out_as_finding(self) -> bool:
        """Whether its fields are two of: what is wrong, where, and what to do."""
        parts: list[tuple[Label, ...]] = [("title", "description", "rating"), ("location",), ("fix",)]
        return sum(bool(self.labelled(*labels)) for labels in parts) >= 2


def upwards(passage: Passage | None) -> Iterator[Passage]:
    """The passage, its parent, and so on to the top."""
    while passage:
        yield passage
        passage = passage.parent


def up_to_title(passage: Passage | None) -> Iterator[Passage]:
    """The same without the file's title, which is the heading of level 0."""
    return takewhile(lambda above: above.level or above.shape != "heading", upwards(passage))


@lru_cache(maxsize=1024)
def key_of(stated_id: str) -> tuple[str, ...]:
    """One spelling for "H-01", "H1" and "h 1"."""
    return tuple(part.lstrip("0") for part in _ID_PARTS.findall(stated_id))


# Makes passages of sections, list items and paragraphs: their text, their fields and what those say.

# A line of badges under a heading: "🔴 **High** | `a.py:3`".
_BADGES = re.compile(r"\W{0,5}[\w ]{1,20}\W{0,3} [|·•] ")
# The severity of what is fine: "None", "N/A (positive finding)".
_NO_SEVERITY = re.compile(r"\W{0,4}(?:none|n/a|positive|pass)\W{0,4}(?:$|[(—–-])", re.IGNORECASE)
# Or a short bold opening: "**Medium, storage. Fixed at once.**".
_BOLD_OPENING = re.compile(r"\*\*([^*]{1,60})\*\*")


def section_passage(
    section: Section, head: Headline, context: Context, outline: Outline, vocabulary: Vocabulary
) -> Passage:
    """Its subsections are its fields as far as they are named so. The others are only more text."""
    passage = Passage("heading", section.line, section.end, section.title, head, context)
    passage.blocks = section.all_blocks()
    others = (child.line for child in section.children if child.title not in vocabulary.labels)
    end = next(others, passage.end + 1)
    _read_fields(passage, [block for block in passage.blocks if block.line < end], outline, vocabulary)
    if not head.rating and section.blocks and _BADGES.match(badges := section.blocks[0].text):
        line, marks = section.blocks[0].line, read_headline(badges, vocabulary)
        if marks.rating and not marks.stated_id and len(marks.title.split()) < 5:
            head.rating = marks.rating
            passage.fields.append(("severity", Field("", "", "", line, line)))
    if not head.rating and section.blocks and (bold := _BOLD_OPENING.match(section.blocks[0].text)):
        _take_bold_marks(passage, bold[1], vocabulary)
    if end <= passage.end:
        passage.fields.append((None, Field("", "", "", end, passage.end, outline.source(end, passage.end))))
    return passage


def _take_bold_marks(passage: Passage, marks: str, vocabulary: Vocabulary) -> None:
    """Only under a heading that is a sentence. Under a topic, such marks open a finding of their own."""
    first, *others = marks.split(". ")
    rating = vocabulary.rating(first.partition(",")[0])
    if rating and len(words_of(passage.head.title)) >= 5:
        is_fixed = any(vocabulary.status_in(part) == "fixed" for part in others)
        passage.head.rating, passage.head.status = (
            rating,
            passage.head.status or ("fixed" if is_fixed else None),
        )


def led_passage(
    shape: Shape,
    blocks: list[Block],
    head: Headline,
    context: Context,
    outline: Outline,
    vocabulary: Vocabulary,
) -> Passage:
    """The passage that the first of these blocks opens. Its first line is never a field."""
    lead = blocks[0]
    first_line, _, more = lead.text.partition("\n")
    passage = Passage(shape, lead.line, blocks[-1].end, lead.text, head, context)
    passage.blocks = [Block("paragraph", lead.line, lead.end, f"\n{more}"), *blocks[1:]]
    if more or len(blocks) > 1:
        _read_fields(passage, passage.blocks, outline, vocabulary)
    end = passage.fields[0][1].line - 1 if passage.fields else passage.end
    gap = "\n" if more else "\n\n"
    passage.text = f"{first_line}{gap}{outline.source(lead.line + 1, end)}".strip()
    return passage


def _read_fields(passage: Passage, blocks: list[Block], outline: Outline, vocabulary: Vocabulary) -> None:
    for item in fields_in(outline, blocks, vocabulary.labels):
        if item.label:
            passage.fields.append((vocabulary.field_label(item.label, item.text), item))
        else:
            passage.text = item.text
    _end_before_verdict(passage, vocabulary)
    _rate(passage, vocabulary)
    passage.head.status = stated_status(passage, vocabulary)


def _end_before_verdict(passage: Passage, vocabulary: Vocabulary) -> None:
    """A review's closing verdict often follows its last finding with no heading between them."""
    for index, (label, item) in enumerate(passage.fields):
        if label == "verdict" and vocabulary.verdicts.leading(item.value):
            if not {"fix", "location", "severity"} & {later for later, _ in passage.fields[index:]}:
                passage.fields, passage.end = passage.fields[:index], item.line - 1
            return


def _rate(passage: Passage, vocabulary: Vocabulary) -> None:
    """A severity field outranks the headline. "Impact: High" serves only where nothing else rates it."""
    head, stated = passage.head, passage.labelled("severity")
    if len({item.line for item in stated}) > 2:
        # So many are those of several findings inside it.
        passage.fields = [(None if label == "severity" else label, item) for label, item in passage.fields]
    elif stated and (rating := vocabulary.stated_rating(stated[0].text)):
        head.rating, head.tentative = rating, False
    elif stated and not head.rating and _NO_SEVERITY.match(stated[0].value):
        head.status = head.status or "passed"
    elif not passage.rating and passage.is_laid_out_as_finding:
        ratings = (vocabulary.rating(item.value) for item in passage.labelled("rating"))
        head.rating = next(filter(None, ratings), None)


# The status that a finding gives itself, in its headline or its fields.

# Who wrote a value: "_(Author)_ resolved".
_OPENING_ASIDE = re.compile(r"^[-*_ ]{0,5}(?:\([^()]{1,40}\)[*_ ]{0,4})?")
# The space before a new sentence: "It leaks. Fixed in 3f2a1c9".
_SENTENCE_BREAK = re.compile(r"(?<=[.。])\s(?=[\s*]{0,3}[A-ZА-Я])")
# Where a statement may start: after a sentence, a line, struck text or a tick, or before "已".
_STATEMENT = re.compile(r"[.。]\**\s|\n[-> ]*|~~ |[✅→] ?|[；：，。](?=已)")
# Where a word that stands alone ends: "Fixed.", "FIXED -- how", "Fixed (3f2a1c)".
_STATUS_END = re.compile(r"\.(?!\w)|[:(（。：—–\n]|\*\*| --? ")
# What is set off from the prose: "**Fixed in review** —", "### Done", a closing "(FIXED)".
_SET_OFF = re.compile(
    r"(?:^|(?<=[.:—→>] ))\*\*([^*\n]{2,60})\*\*(?! [a-z])|^#{2,6} (.{2,60})$|\(([A-Z]{4,10})\)$", re.MULTILINE
)
# A fix in the past tense or as a commit: "Added a lock", "3f2a1c9 — it locks".
_WORK_DONE = re.compile(
    r"(?:Added|Changed|Replaced|Removed|Updated|Moved|Switched|Wrapped|Renamed|Rewrote|Extracted|Created)\b"
    r"|`?(?=[a-f]*\d)[0-9a-f]{7,12}`?(?: ?[—–]|\.?$)"
)
# One of several ways to mend it: "Option B".
_OPTION = re.compile(r"\bOption [A-C1-3]\b")
# A release: "4.2".
_VERSION = re.compile(r"\d\.\d")
# What a report of a fix points to: a commit, a pull request, a file, "this pass".
_OCCASION = re.compile(
    r"#\d|\b[0-9a-f]{7,40}\b|^\W{0,2}\w{1,12} (?:in|en|в) `|\bthis (?:pass|PR|commit|review)"
)


def stated_status(passage: Passage, vocabulary: Vocabulary) -> Status | None:
    """The status in its last field that gives one, else in its headline. A qualified fix is none."""
    for label, item in reversed(passage.fields):
        value = _OPENING_ASIDE.sub("", (item.value or item.text)[:300])
        if label == "resolution":
            status = _resolved(value, vocabulary, is_a_report=_is_a_report(passage, item, vocabulary))
        elif label in ("status", "result", "verdict"):
            status = vocabulary.answer_to(item.written, value) or _in_status_field(passage, value, vocabulary)
            if not status and label == "status" and _says_something_else(passage, value, vocabulary):
                status = "open"
            # "**Fixed:** it closes now" reports a fix, where "**Fixed:** no" answers a question.
            if not status and len(words_of(value)) > 2 and not vocabulary.says_nothing_found(value):
                status = "fixed" if passage.shape != "row" and vocabulary.statuses.get(item.written) else None
        elif passage.shape == "row" and label in (None, "remark"):
            status = "fixed" if _reports_a_fix(value, vocabulary) else None
        elif label is None:
            is_a_fix = vocabulary.statuses.get(item.label) == "fixed"
            status = "fixed" if is_a_fix and item.label not in vocabulary.ordinary_statuses else None
        elif label == "fix" and item.label == "fix" and _WORK_DONE.match(value):
            status = "fixed"
        elif label == "fix" and (passage.shape == "row" or "✅" in value[:4]):
            status = "fixed" if vocabulary.status_in(value) == "fixed" else None
        else:
            status = None
        if status:
            return "open" if status == "fixed" and vocabulary.is_qualified(value) else status
    return passage.head.status


def reported_fix(passage: Passage, vocabulary: Vocabulary) -> Status | None:
    """A fix that a finding reports in passing: a ticked box, "**Fixed.**", or a closing remark."""
    texts = [passage.text, *(item.text for label, item in passage.fields if label != "code")]
    prose = "\n".join(text.partition("```")[0][:3000] for text in texts)
    statements = (prose[match.end() : match.end() + 200] for match in _STATEMENT.finditer(prose))
    reports = [text for text in statements if _reports_a_fix(text, vocabulary)]
    marks = (mark[mark.lastindex or 0] for mark in _SET_OFF.finditer(prose))
    reports = reports or [text for text in marks if _reports_a_fix(text, vocabulary, is_set_off=True)]
    if reports:
        return "open" if vocabulary.is_qualified(reports[-1]) else "fixed"
    return "fixed" if passage.lead.startswith(("[x]", "[X]")) else _closing_remark(passage, vocabulary)


def _reports_a_fix(text: str, vocabulary: Vocabulary, *, is_set_off: bool = False) -> bool:
    """True of "Fixed: it closes now", "Fixed by a lock" and "已修复连接池", but not of "Fixed delays".

    In bold or as a heading it may also say when: "Fixed in review".
    """
    opening = _STATUS_END.split(text.lstrip("*_✅✔️ "), maxsplit=1)[0]
    words = words_of(opening)
    status, end = vocabulary.statuses.at(words)
    if status != "fixed" or vocabulary.ordinary_statuses.at(words)[0]:
        return False
    if opening[:1].islower() and not is_set_off:
        return False
    says_how = words[end : end + 1] in (("by",), ("via",))
    says_when = is_set_off and vocabulary.prepositions.at(words, end)[0] is not None
    return end == len(words) or opening.startswith("已") or _is_a_date(words[end:]) or says_how or says_when


def _is_a_date(words: Words) -> bool:
    """True after the "Fixed" of "Fixed 2026-03-31" and "Fixed 3/31", but not of "Fixed 30-second delay"."""
    return all(map(str.isdigit, words[:2]))


def _closing_remark(passage: Passage, vocabulary: Vocabulary) -> Status | None:
    """Its last paragraph or sentence may report the fix: "Fixed in 3f2a1c", but not "Fixed in 4.2"."""
    label, text = (
        (passage.fields[-1][0], passage.fields[-1][1].text) if passage.fields else (None, passage.text)
    )
    for remark in text.split("\n\n")[1:][-1:] + _SENTENCE_BREAK.split(text[-200:])[1:][-1:]:
        if not _OCCASION.search(remark := remark[:60]):
            continue
        words = words_of(remark)
        status, end = vocabulary.statuses.at(words)
        is_report = status == "fixed" and vocabulary.prepositions.at(words, end)[0]
        is_advice = label == "fix" and "**" not in remark
        if (
            is_report
            and not is_advice
            and not _VERSION.search(remark)
            and not vocabulary.is_qualified(remark)
        ):
            return "fixed"
    return None


def _in_status_field(passage: Passage, value: str, vocabulary: Vocabulary) -> Status | None:
    status = vocabulary.status_in(value)
    if status == "passed" or (words_of(value) in ((), ("yes",)) and value.startswith(("✅", "✔", "Y", "y"))):
        # A tick says "done" of a problem, and "fine" of a check.
        return "fixed" if passage.rating or "fixed" in vocabulary.statuses.within(value[:40]) else "passed"
    if ("open" in vocabulary.statuses.within(value[:40]) and status is None) or value.startswith("❌"):
        return status or "open"
    return status


def _says_something_else(passage: Passage, value: str, vocabulary: Vocabulary) -> bool:
    """A heading's "all fixed" does not reach a status such as "Next quarter"."""
    is_a_word = value[:1].isalpha() and not any(map(str.isdigit, value))
    is_inherited = passage.context.status == "fixed" and not passage.head.status
    return is_inherited and is_a_word and not vocabulary.statuses.within(value)


def _is_a_report(passage: Passage, resolution: Field, vocabulary: Vocabulary) -> bool:
    """A "Disposition" may be any decision. Beside "Status: confirmed", a "Resolution" is yet to be made."""
    statuses = (vocabulary.status_in(item.value) for item in passage.labelled("status"))
    return resolution.written not in vocabulary.decisions and "open" not in statuses


def _resolved(value: str, vocabulary: Vocabulary, *, is_a_report: bool) -> Status | None:
    """A resolution reports a fix, unless it says otherwise or only gives advice."""
    status = vocabulary.status_in(value)
    if words_of(value)[:1] in (("accepted",), ("acknowledged",)):
        return "fixed" if vocabulary.statuses.within(value[:40])[1:2] == ["fixed"] else status
    if status and status != "passed":
        return status
    # Steps or options are yet to be taken.
    is_a_recipe = value.startswith(("#", "```")) or words_of(value)[:1] in (("step",), ("option",))
    is_a_recipe |= len(set(_OPTION.findall(value))) > 1
    is_a_report &= not (is_a_recipe or vocabulary.advice.leading(value))
    return "fixed" if words_of(value) and is_a_report else None
