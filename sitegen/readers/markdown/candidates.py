"""Every heading, paragraph, list item and table row of a file, as a tree of possible findings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from sitegen.readers.markdown.headline import Headline, read_headline
from sitegen.readers.markdown.marks import ID, NO_ID
from sitegen.readers.markdown.passage import Columns, Passage, led_passage, section_passage, stated_status
from sitegen.readers.markdown.sections import Context, enter, group_rating, is_only_a_name
from sitegen.readers.prose import Block, Field, Outline, Section, first_sentence, plain
from sitegen.readers.prose.blocks import split_label
from sitegen.readers.words.layout import Label
from sitegen.readers.words.vocabulary import Rating, Vocabulary, words_of

# How strongly a paragraph is set off. It holds what follows, up to the next that is as strong.
FIELD, PLAIN, BOLD, COUNTED, CAPTION = range(5)

# A paragraph that introduces what follows: "**Strengths**", "Minor issues:".
_CAPTION = re.compile(r"\W{0,4}\*\*[^*\n]{1,80}\*\*[^\w\n]{0,4}(?:\([^()\n]{1,40}\):?)?|[^\n.。]{1,50}[:：]")
# A line that may open a finding in the midst of a paragraph: "**F2** …", "[P1] …", "3. …", "🔴 …", "H2: …".
_OPENER = re.compile(r"\*\*|[\[【•☀-➿🔴-🟣]|\(?\d{1,3}[.)、] ?\D|[A-Z][A-Z\d-]{0,12}\d[.:： ]")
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
        heads = {block: self._headline(block.text) for block in blocks if block.kind == "paragraph"}
        ranks = self._ranks(blocks, heads)
        context = outer
        opened: list[Passage] = []
        for index, block in enumerate(blocks):
            while opened and not opened[-1].line <= block.line <= opened[-1].end:
                opened.pop()
            above = opened[-1] if opened else parent
            if block.kind == "table":
                for row in _rows_of(block, context, self._vocabulary):
                    self._add(row, above, block.line)
            elif block.kind == "list":
                for item in block.children:
                    if item.lead and not self._is_only_a_field(item.lead, above):
                        self._item(item, context, above, block.line, depth)
            elif block.kind == "paragraph":
                rank, head = ranks[block], heads[block]
                if rank == CAPTION or (rank == BOLD and block.text.rstrip("*").endswith((":", "："))):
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


# Findings as the rows of a table, whatever the order and language of its columns.

# What parts a column's heading: "File / line", "Issue and impact".
_HEAD_PARTS = re.compile(r"[/(（&+,与與]| (?:and|и|y) ")
# A cell that only counts: "3", "**0**", "2 (MEDIUM)", "4/5".
_COUNT = re.compile(r"\W{0,4}\d{1,5}(?:\W{0,4}$| ?[(（/%])")
# A cell that only names its row: "3", "#3", "SEC-1", "B".
_SHORT_ID = re.compile(rf"#?(?!{NO_ID})([\w.–-]{{0,20}}\d[a-z]?|[A-Z])\.?")
# A cell that opens with an id: "**F1** unbounded size".
_LEADING_ID = re.compile(rf"\W{{0,3}}(?:{ID})")
_SHORTEST_PROSE = 20
_BLANKS = ("", "none", "n a", "na", "无", "なし", "нет")


def _rows_of(table: Block, context: Context, vocabulary: Vocabulary) -> Iterator[Passage]:
    """A passage for each row that could be a finding, or a note on one."""
    head, *rows = table.children
    labels = [_label(cell, vocabulary) for cell in head.cells]
    columns = [[row.cells[index] for row in rows] for index in range(len(labels))]
    severity = _severity_column(labels, columns, vocabulary)
    if rows and labels[0] in (None, "title") and _mostly([bool(_id_in(cell)) for cell in columns[0]]):
        labels[0] = labels[0] if severity == 0 else "id"
    title = _title_column(labels, columns, severity)
    if title is not None and labels[title] is None:
        title = _named_column(head.cells, labels, columns, vocabulary) or title
    if "id" not in labels and title is not None and labels[title] in (None, "remark") and severity != 0:
        # "F1 unbounded size" holds the id and the title.
        title = 0 if _mostly([bool(_LEADING_ID.match(cell)) for cell in columns[0]]) else title
    if (title is None and "id" not in labels) or (severity == 0 and "count" in labels):
        return  # A table of counts.
    if len(labels) == 2 and _mostly([cell in vocabulary.labels for cell in columns[0]]):
        return  # The fields of one thing, not a list.
    shared = Columns(head.cells, labels, title, severity)
    for row in (row for row in rows if any(row.cells)):
        lead = "" if title is None else row.cells[title]
        passage = Passage("row", row.line, row.line, lead, read_headline(lead, vocabulary), context, lead)
        passage.columns, passage.is_marked = shared, passage.head.is_marked
        for index, cell in enumerate(row.cells):
            if index == severity:
                _rate(passage, cell, vocabulary)
            elif labels[index] == "id":
                _identify(passage.head, cell, vocabulary)
            elif index != title and cell.strip(" -—–"):
                label = "remark" if labels[index] == "severity" else labels[index]
                if label == "resolution":
                    label = vocabulary.field_label(head.cells[index], cell) or label
                passage.fields.append(
                    (label, Field("", plain(head.cells[index]), cell, row.line, row.line, cell))
                )
        passage.head.status = stated_status(passage, vocabulary)
        if not (passage.rating or passage.head.status) and _asks_for_nothing(passage, vocabulary):
            passage.head.status = "passed"
        yield passage


def _asks_for_nothing(row: Passage, vocabulary: Vocabulary) -> bool:
    """A scorecard lists what is fine too, and recommends "No change needed"."""
    advice = [item.value for item in row.labelled("fix")]
    return bool(advice) and all(first_sentence(text) in vocabulary.no_advice for text in advice)


def is_a_count(text: str) -> bool:
    return _COUNT.match(text) is not None


def _label(cell: str, vocabulary: Vocabulary) -> Label | None:
    if cell.strip("* ") in ("#", "№"):
        return "id"
    return vocabulary.labels.get(cell) or vocabulary.labels.get(_HEAD_PARTS.split(cell[:200])[0])


def _mostly(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _id_in(cell: str) -> str | None:
    match = _SHORT_ID.fullmatch(plain(cell[:200]).strip("`[] "))
    return match[1] if match else None


def _severity_column(
    labels: list[Label | None], columns: list[list[str]], vocabulary: Vocabulary
) -> int | None:
    """The column that says it holds severities, else one that could and does."""
    named = [index for index, label in enumerate(labels) if label == "severity"]
    possible = [index for index, label in enumerate(labels) if label in ("rating", "category")]
    for index in named:
        if _mostly([bool(vocabulary.stated_rating(cell)) for cell in columns[index]]):
            return index
    for index in possible:
        if _mostly([bool(vocabulary.rating(cell)) for cell in columns[index]]):
            return index
    # Under a heading that we do not know, "High" may rate the effort, but "Major" and "P1" rate nothing else.
    for index in (index for index, label in enumerate(labels) if label is None and not named):
        ratings = [vocabulary.rating(cell) for cell in columns[index]]
        is_telling = any(rating and rating.stated not in vocabulary.degrees for rating in ratings)
        if is_telling and _mostly(list(map(bool, ratings))):
            return index
    return named[0] if named else None


def _title_column(labels: list[Label | None], columns: list[list[str]], severity: int | None) -> int | None:
    """The column that says what is wrong: by its heading, else the wordiest."""
    prose = [
        index
        for index, cells in enumerate(columns)
        if index != severity and not _mostly([bool(_COUNT.match(cell)) for cell in cells])
    ]
    if any(label in ("count", "title") and index not in prose for index, label in enumerate(labels)):
        return None  # A table of counts.
    for wanted in (["title"], ["description"], ["rating"], [None, "remark", "code"], ["fix"]):
        if fitting := [index for index in prose if labels[index] in wanted]:
            return fitting[0] if wanted[0] else max(fitting, key=lambda index: sum(map(len, columns[index])))
    return None


def _named_column(
    headings: list[str], labels: list[Label | None], columns: list[list[str]], vocabulary: Vocabulary
) -> int | None:
    """A column of prose under a heading such as "Deferred issue"."""
    named = (index for index, text in enumerate(headings) if vocabulary.nouns.trailing(words_of(text)))
    prose = (index for index in named if _mostly([len(cell) > _SHORTEST_PROSE for cell in columns[index]]))
    return next((index for index in prose if labels[index] is None), None)


def _rate(passage: Passage, cell: str, vocabulary: Vocabulary) -> None:
    # A cell may hold a topic too: "Refunds / MAJOR".
    if rating := vocabulary.stated_rating(cell) or vocabulary.stated_rating(cell.partition(" / ")[2]):
        passage.head.rating = rating
        if "fixed" in vocabulary.statuses.within(cell) and not vocabulary.is_qualified(cell):
            passage.head.status = "fixed"
    elif vocabulary.status_in(cell) == "fixed":  # It was written over the severity.
        passage.head.status = "fixed"
    elif not _rates_nothing(cell, vocabulary):
        passage.head.rating = Rating("unknown", plain(cell)[:40])


def _rates_nothing(cell: str, vocabulary: Vocabulary) -> bool:
    if vocabulary.statuses.leading(cell) == "passed" or "✅" in cell or vocabulary.says_nothing_found(cell):
        return True
    return " ".join(words_of(cell)) in _BLANKS and (cell.strip("—–* ").isascii() or bool(words_of(cell)))


def _identify(head: Headline, cell: str, vocabulary: Vocabulary) -> None:
    read = read_headline(cell, vocabulary, whole=True)
    written = _id_in(cell)
    if read.stated_id or (written and not read.rating and not written.replace(".", "").isdigit()):
        head.stated_id = read.stated_id or written
    elif not read.rating:
        head.number = written
    head.rating, head.status = head.rating or read.rating, head.status or read.status
    head.title = head.title or (read.title if read.stated_id or read.rating else "")
