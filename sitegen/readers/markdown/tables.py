"""Findings as the rows of a table, whatever the order and language of its columns."""

import re
from collections.abc import Iterator

from sitegen.readers.markdown.headline import Headline, read_headline
from sitegen.readers.markdown.marks import ID, NO_ID
from sitegen.readers.markdown.passage import Columns, Passage, stated_status
from sitegen.readers.markdown.sections import Context
from sitegen.readers.prose import Block, Field, first_sentence, plain
from sitegen.readers.words.layout import Label
from sitegen.readers.words.vocabulary import Rating, Vocabulary, words_of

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


def rows_of(table: Block, context: Context, vocabulary: Vocabulary) -> Iterator[Passage]:
    """A passage for each row that could be a finding, or a note on one."""
    head, *rows = table.children
    columns = [[row.cells[index] for row in rows] for index in range(len(head.cells))]
    labels = [_label(heading, cells, vocabulary) for heading, cells in zip(head.cells, columns, strict=True)]
    severity = _severity_column(head.cells, labels, columns, vocabulary)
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


def _label(heading: str, cells: list[str], vocabulary: Vocabulary) -> Label | None:
    if heading.strip("* ") in ("#", "№"):
        return "id"
    label = vocabulary.labels.get(heading) or vocabulary.labels.get(_HEAD_PARTS.split(heading[:200])[0])
    if label == "id" and _mostly([vocabulary.field_label(heading, cell) == "location" for cell in cells]):
        return "location"
    return label


def _mostly(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _id_in(cell: str) -> str | None:
    match = _SHORT_ID.fullmatch(plain(cell[:200]).strip("`[] "))
    return match[1] if match else None


def _severity_column(
    headings: list[str], labels: list[Label | None], columns: list[list[str]], vocabulary: Vocabulary
) -> int | None:
    """The column that says it holds severities, else one that could and does."""
    named = [index for index, label in enumerate(labels) if label == "severity"]
    possible = [index for index, label in enumerate(labels) if label in ("rating", "category")]
    stating = [
        index
        for index, heading in enumerate(headings)
        if (index in named or _is_a_revised_severity(heading, vocabulary))
        and _mostly([bool(vocabulary.stated_rating(cell)) for cell in columns[index]])
    ]
    # A priority says how soon, not how grave.
    graded = [index for index in stating if not vocabulary.priorities.within(headings[index])]
    revised = [index for index in graded if _is_a_revised_severity(headings[index], vocabulary)]
    if stating:
        return (revised or graded or stating)[0]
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


def _is_a_revised_severity(heading: str, vocabulary: Vocabulary) -> bool:
    """True of "Adjusted severity", but not of "Residual severity", which holds only after a fix."""
    rest = vocabulary.revised.without(words := words_of(heading))
    return rest != words and vocabulary.labels.at(rest) == ("severity", len(rest))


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
