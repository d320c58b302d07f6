"""Every heading, paragraph, list item and table row of a file, as a tree of possible findings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from sitegen.readers.markdown.headline import Headline, read_headline
from sitegen.readers.markdown.passage import Passage, led_passage, section_passage
from sitegen.readers.markdown.sections import Context, enter, group_rating, is_only_a_name
from sitegen.readers.markdown.tables import rows_of
from sitegen.readers.prose import Block, Outline, Section
from sitegen.readers.prose.blocks import split_label
from sitegen.readers.prose.inline import ends_in_a_colon
from sitegen.readers.words.layout import Label
from sitegen.readers.words.vocabulary import Vocabulary

# How strongly a paragraph is set off. It holds what follows, up to the next that is as strong.
FIELD, PLAIN, BOLD, COUNTED, CAPTION = range(5)

# A paragraph that introduces what follows: "**Strengths**", "Minor issues:".
_CAPTION = re.compile(r"\W{0,4}\*\*[^*\n]{1,80}\*\*[^\w\n]{0,4}(?:\([^()\n]{1,80}\):?)?|[^\n.。]{1,50}[:：]")
# A line that may open a finding in the midst of a paragraph: "**F2** …", "[P1] …", "3. …", "🔴 …", "H2: …".
_OPENER = re.compile(r"\*\*|[\[【•☀-➿🔴-🟣]|\(?\d{1,3}[.)、] ?\D|[A-Z][A-Z\d-]{0,12}\d[.:： ]")
# How prose starts, as no id or label does: "The pool", "`close` is".
_SENTENCE = re.compile(r"(?:[A-Z][a-z]{0,20}|`[^`]{1,80}`),? [a-z`]")
# The line that stays in view of a folded part: "<summary>F1: title</summary>".
_SUMMARY = re.compile(r"<summary>(.{1,400}?)</summary>", re.DOTALL)
_MAY_OPEN_A_FINDING = (None, "title", "severity", "id")  # Any other label opens a field.
_NEVER_OPEN_A_FINDING = ("fix", "date", "scope", "remark", "reviewer", "author", "branch", "commit")
_LONGEST_NAME = 60


def candidates_in(outline: Outline, vocabulary: Vocabulary) -> list[Passage]:
    """In the file's order, so a parent comes before its children."""
    return _Walk(outline, vocabulary).passages


def worth_scoring(passages: list[Passage]) -> list[Passage]:
    """All but those that are hardly ever findings, such as the fields and plain prose of a marked one."""
    parts: set[Passage] = set()
    for passage in passages:
        is_prose = passage.shape == "paragraph" and passage.level == PLAIN and not passage.children
        is_a_part = passage.label not in _MAY_OPEN_A_FINDING or (is_prose and not passage.is_marked)
        if passage.parent in parts or (is_a_part and _is_a_marked_finding(passage.parent)):
            parts.add(passage)
    return [passage for passage in passages if passage not in parts and not _is_a_detail(passage)]


def _is_a_detail(passage: Passage) -> bool:
    """An unmarked subpoint, field, word of praise or passed row."""
    if passage.children or passage.is_marked or passage.context.rating or passage.shape == "heading":
        return False
    if passage.shape == "row":
        return passage.head.status == "passed"
    is_a_subpoint = passage.shape == "item" and passage.level > 0 and not passage.context.lists_findings
    return is_a_subpoint or passage.context.role == "praise" or passage.label in _NEVER_OPEN_A_FINDING


def _is_a_marked_finding(passage: Passage | None) -> bool:
    return passage is not None and passage.is_marked and not passage.is_name


class _Walk:
    def __init__(self, outline: Outline, vocabulary: Vocabulary) -> None:
        self._outline, self._vocabulary = outline, vocabulary
        sections = outline.top.children
        self._title = sections[0] if sections and (sections[0].level == 1 or len(sections) == 1) else None
        self.passages: list[Passage] = []
        self._inside(outline.top, Context(), None)

    def _add(self, passage: Passage, parent: Passage | None, group: int = 0) -> None:
        passage.parent, passage.group = parent, group or (parent.line if parent else 0)
        if parent:
            parent.children.append(passage)
        self.passages.append(passage)

    def _inside(self, section: Section, context: Context, parent: Passage | None) -> None:
        self._blocks(section.blocks, context, parent, 0)
        for child in section.children:
            self._section(child, context, parent)

    def _section(self, section: Section, context: Context, parent: Passage | None) -> None:
        vocabulary, title, is_title = self._vocabulary, section.title, section is self._title
        head = read_headline(title, vocabulary, whole=True)
        is_marked = head.is_marked
        is_name = is_only_a_name(title, vocabulary) and not head.stated_id
        is_name &= not head.rating or group_rating(title, vocabulary) is not None
        # A "Critical review" is no list of critical findings.
        is_name &= not (is_title and head.rating and not vocabulary.nouns.within(title))
        under = enter(context, title, vocabulary)
        # Neither a title nor "Missing verification of tokens" opens a section on verification.
        leaves_list = context.lists_findings and not under.lists_findings and under.role != "earlier"
        if not is_name and (is_title or leaves_list or context.role == "praise"):
            under = context
        passage = section_passage(section, head, context, self._outline, vocabulary)
        passage.is_name, passage.is_marked, passage.level = (
            is_name,
            is_marked,
            0 if is_title else section.level,
        )
        passage.label = vocabulary.labels.get(title)
        self._add(passage, parent)
        self._inside(section, under, passage)

    def _blocks(self, written: list[Block], outer: Context, parent: Passage | None, depth: int) -> None:
        blocks = list(self._flattened(written))
        heads = {
            block: Headline() if self._is_only_a_part(block.text, parent) else self._headline(block.text)
            for block in blocks
            if block.kind == "paragraph"
        }
        ranks = self._ranks(blocks, heads)
        context = outer
        opened: list[Passage] = []
        for index, block in enumerate(blocks):
            while opened and not opened[-1].line <= block.line <= opened[-1].end:
                opened.pop()
            above = opened[-1] if opened else parent
            if block.kind == "table":
                for row in rows_of(block, context, self._vocabulary):
                    self._add(row, above, block.line)
            elif block.kind == "list":
                for item in block.children:
                    if item.lead and not self._is_only_a_field(item.lead, above):
                        self._item(item, context, above, block.line, depth)
            elif block.kind == "paragraph":
                rank, head = ranks[block], heads[block]
                if rank == CAPTION or (rank == BOLD and ends_in_a_colon(block.text)):
                    context = outer
                held = blocks[index : self._end(blocks, index, ranks, head)]
                is_marked = head.is_marked
                passage = led_passage("paragraph", held, head, context, self._outline, self._vocabulary)
                passage.level, passage.is_marked, passage.is_name = rank, is_marked, rank == CAPTION
                passage.label = self._label(block.text)
                self._add(passage, above)
                opened.append(passage)
                if rank == CAPTION:
                    under = enter(outer, block.text, self._vocabulary)
                    context = replace(under, is_aside=not outer.lists_findings)

    def _item(self, item: Block, context: Context, parent: Passage | None, group: int, depth: int) -> None:
        vocabulary, head = self._vocabulary, self._headline(item.lead)
        is_marked = head.is_marked
        head.number = head.number or item.info or None
        passage = led_passage("item", item.children, head, context, self._outline, vocabulary)
        passage.level, passage.is_marked, passage.label = depth, is_marked, self._label(item.lead)
        self._add(passage, parent, group)
        if nested := item.children[1:]:
            is_short = len(item.lead) < _LONGEST_NAME and (head.rating or item.lead not in vocabulary.labels)
            passage.is_name = bool(is_short and not head.stated_id and is_only_a_name(item.lead, vocabulary))
            under = enter(context, item.lead, vocabulary) if passage.is_name else context
            self._blocks(nested, under, passage, depth + 1)

    def _is_only_a_field(self, lead: str, parent: Passage | None) -> bool:
        """Under a marked finding, "**Fix:** …" and all below it are part of that finding."""
        return _is_a_marked_finding(parent) and self._label(lead) not in _MAY_OPEN_A_FINDING

    def _is_only_a_part(self, text: str, parent: Passage | None) -> bool:
        """A marked finding's field or plain sentence is never scored, so it needs no headline."""
        if not _is_a_marked_finding(parent):
            return False
        is_prose = (
            _SENTENCE.match(text) and text[-1] in ".。" and not self._vocabulary.severities.leading(text)
        )
        return bool(is_prose) or self._is_only_a_field(text, parent)

    def _flattened(self, blocks: list[Block]) -> Iterator[Block]:
        """Quotes are opened, and a paragraph is cut where one of its lines starts a finding of its own."""
        for block in blocks:
            if block.kind == "quote":
                yield from self._flattened(block.children)
            elif block.kind == "heading":
                yield Block("paragraph", block.line, block.end, f"**{block.text.replace('**', '')}**")
            elif block.kind == "html" and (summary := _SUMMARY.search(block.text)):
                line = block.line + block.text.count("\n", 0, summary.start())
                yield Block("paragraph", line, block.end, f"**{' '.join(summary[1].split())}**")
            elif block.kind == "paragraph" and "\n" in block.text:
                lines = block.text.split("\n")
                starts = [0, *(n for n, line in enumerate(lines) if n and self._opens(line.lstrip()))]
                for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
                    text = "\n".join(lines[start:end]).lstrip()
                    yield Block("paragraph", block.line + start, block.line + end - 1, text)
            else:
                yield block

    def _opens(self, line: str) -> bool:
        if not _OPENER.match(line) or self._label(line):
            return False
        head = read_headline(line, self._vocabulary)
        return bool(head.title) and (_is_counted(head) or line[0] not in "*[")

    def _ranks(self, blocks: list[Block], heads: dict[Block, Headline]) -> dict[Block, int]:
        ranks: dict[Block, int] = {}
        in_finding = False
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if head := heads.get(block):
                ranks[block] = rank = self._rank(block.text, head, following, in_finding)
                in_finding = rank == COUNTED or (in_finding and rank < COUNTED)
        return ranks

    def _rank(self, text: str, head: Headline, following: Block | None, in_finding: bool) -> int:
        vocabulary, label = self._vocabulary, self._label(text)
        # Over a table, a severity needs no bold or colon to be a caption.
        grades_a_table = following and following.kind == "table" and len(text) <= _LONGEST_NAME
        is_caption = _CAPTION.fullmatch(text) or (grades_a_table and group_rating(text, vocabulary))
        if is_caption and not head.stated_id and is_only_a_name(text, vocabulary):
            # Inside a finding, "**Problem:**" is its field.
            return FIELD if in_finding and text in vocabulary.labels else CAPTION
        if label and not head.stated_id and not (label in ("title", "severity") and head.is_surely_rated):
            return COUNTED if label in ("verdict", "result") else FIELD
        if _is_counted(head) and not head.field_led:
            return COUNTED
        return BOLD if "**" in text[:6] or is_caption else PLAIN

    def _end(self, blocks: list[Block], start: int, ranks: dict[Block, int], head: Headline) -> int:
        """The index of the first block that the paragraph at `start` does not hold."""
        rank = ranks[blocks[start]]
        for index in range(start + 1, len(blocks)):
            block = blocks[index]
            if block.kind == "rule" or ranks.get(block, -1) >= rank:
                return index
            # Below the list of "**Strengths:**", "**Could be better:**" is the next caption.
            is_next = rank == CAPTION and not head.rating and index > start + 1 and ranks.get(block) == BOLD
            if is_next and ends_in_a_colon(block.text):
                return index
            is_a_finding = rank == COUNTED and head.stated_id
            if is_a_finding and block.kind == "list" and self._headline(block.children[0].lead).stated_id:
                return index
        return len(blocks)

    def _headline(self, lead: str) -> Headline:
        """Of a paragraph, as far as the first of its later lines that is a field."""
        first, *others = lead[:1000].split("\n")
        prose = takewhile(lambda line: not self._label(line), others)
        return read_headline(" ".join([first, *prose]), self._vocabulary)

    def _label(self, text: str) -> Label | None:
        labels = self._vocabulary.labels
        field = split_label(text.partition("\n")[0].removeprefix("[ ]").strip(), labels, strict=True)
        return labels.get(field[0]) if field else None


def _is_counted(head: Headline) -> bool:
    return head.is_surely_rated or bool(head.stated_id and not head.mention) or head.number is not None
