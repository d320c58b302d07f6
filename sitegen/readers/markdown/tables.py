"""Findings as the rows of a table, whatever the order and language of its columns."""

import re
from collections.abc import Iterator

from sitegen.readers.markdown.entry import Entry, Standing
from sitegen.readers.markdown.headline import Headline, read_headline
from sitegen.readers.markdown.marks import ID, NO_ID
from sitegen.readers.markdown.phrases import words_of
from sitegen.readers.markdown.sections import Context
from sitegen.readers.markdown.status import stated_status
from sitegen.readers.markdown.vocabulary import Rating, Vocabulary
from sitegen.readers.markdown.words.layout import Label
from sitegen.readers.prose import Block, Field, plain

# What parts a column's heading: "File / line", "Issue and impact".
_HEAD_PARTS = re.compile(r"[/(（&+,与與]| (?:and|и|y) ")
# A cell that only counts: "3", "**0**", "2 (MEDIUM)", "4/5".
_COUNT = re.compile(r"\W{0,4}\d{1,5}(?:\W{0,4}$| ?[(（/%])")
# A cell that only names its row: "3", "#3", "SEC-1", "B".
_SHORT_ID = re.compile(rf"#?(?!{NO_ID})([\w.–-]{{0,20}}\d[a-z]?|[A-Z])\.?")
# A cell that opens with an id: "**F1** unbounded size".
_LEADING_ID = re.compile(rf"\W{{0,3}}(?:{ID})")
_BLANKS = ("", "none", "n a", "na", "无", "なし", "нет")


def rows_of(table: Block, context: Context, vocabulary: Vocabulary) -> Iterator[Entry]:
    """An entry for each row that could be a finding, or a note on one."""
    head, *rows = table.children
    labels = [_label(cell, vocabulary) for cell in head.cells]
    columns = [[row.cells[index] for row in rows] for index in range(len(labels))]
    severity = _severity_column(labels, columns, vocabulary)
    if rows and labels[0] in (None, "title") and _mostly([bool(_id_in(cell)) for cell in columns[0]]):
        labels[0] = labels[0] if severity == 0 else "id"
    title = _title_column(labels, columns, severity)
    if "id" not in labels and title is not None and labels[title] is None and severity != 0:
        # "F1 unbounded size" holds the id and the title.
        title = 0 if _mostly([bool(_LEADING_ID.match(cell)) for cell in columns[0]]) else title
    if title is None and "id" not in labels:
        return
    if len(labels) == 2 and _mostly([cell in vocabulary.labels for cell in columns[0]]):
        return  # The fields of one thing, not a list.
    standing = _standing(labels, severity, title, context)
    if standing == "fallback" and severity is not None and head.cells[severity] in vocabulary.surely_severity:
        standing = "firm" if _mostly([bool(_LEADING_ID.match(cell)) for cell in columns[0]]) else standing
    if standing == "note" and title is not None and context.role is None:
        standing = "fallback" if _lists_problems(head.cells[title], columns[title], vocabulary) else standing
    leads = [""] * len(rows) if title is None else columns[title]
    headlines = [read_headline(lead, vocabulary) for lead in leads]
    # Among rows with no severity, "P3: billing" is a phase.
    are_rated = "id" in labels or _mostly([_is_rated(headline) for headline in headlines])
    for row, lead, headline in zip(rows, leads, headlines, strict=True):
        entry = Entry("row", row.line, row.line, lead, headline, context, lead)
        entry.standing, entry.group = standing, table.line
        for index, cell in enumerate(row.cells):
            if index == severity:
                _rate(entry, cell, vocabulary)
            elif labels[index] == "id":
                _identify(entry.head, cell, vocabulary)
            elif index != title and cell.strip(" -—–"):
                label = "remark" if labels[index] == "severity" else labels[index]
                if label == "resolution":
                    label = vocabulary.field_label(head.cells[index], cell) or label
                entry.fields.append(
                    (label, Field("", plain(head.cells[index]), cell, row.line, row.line, cell))
                )
        if standing == "note" and severity is None and are_rated and _is_rated(entry.head):
            entry.standing = "loose"
        if context.is_aside and entry.standing == "firm" and not entry.head.stated_id:
            entry.standing = "loose"
        if _COUNT.match(lead) or " ".join(words_of(lead)) in _BLANKS:
            entry.standing = "note"
        entry.head.status = stated_status(entry, vocabulary)
        yield entry


def _lists_problems(heading: str, cells: list[str], vocabulary: Vocabulary) -> bool:
    """A column called "Finding", or one of sentences under "Defect and cure", needs no severity beside it."""
    if heading in vocabulary.nouns:
        return True
    names_one = vocabulary.nouns.within(heading) or vocabulary.worries.within(heading)
    return bool(names_one) and _mostly([len(words_of(cell)) > 5 for cell in cells])


def _is_rated(head: Headline) -> bool:
    return head.is_surely_rated and not head.mention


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


def _standing(
    labels: list[Label | None], severity: int | None, title: int | None, context: Context
) -> Standing:
    if title is None:
        return "note"
    says_what = labels[title] in ("title", "description")
    if context.lists_findings and (severity is not None or says_what or (context.rating and "id" in labels)):
        return "firm"
    if severity is None:
        laid_out = labels[title] == "title" and ("location" in labels or "fix" in labels)
        return "fallback" if laid_out or (context.lists_findings and context.rating) else "note"
    if labels[severity] != "severity":
        return "fallback" if labels[title] == "title" else "note"
    if says_what:
        return "firm" if "id" in labels else "loose"
    return "loose" if "location" in labels and labels[title] != "fix" else "fallback"


def _rate(entry: Entry, cell: str, vocabulary: Vocabulary) -> None:
    # A cell may hold a topic too: "Refunds / MAJOR".
    if rating := vocabulary.stated_rating(cell) or vocabulary.stated_rating(cell.partition(" / ")[2]):
        entry.head.rating = rating
        if "fixed" in vocabulary.statuses.within(cell):
            entry.head.status = "fixed"
    elif _rates_nothing(cell, vocabulary):
        entry.standing = "note"
    else:
        entry.head.rating = Rating("unknown", plain(cell)[:40])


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
