"""Findings that have no heading: list items, table rows and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sitegen.readers.prose import (
    Block,
    Field,
    Outline,
    Section,
    fields_in,
    first_sentence,
    fold,
    names_a_line,
    plain,
)
from sitegen.readers.reviewctl.body import LABELS, Head
from sitegen.readers.reviewctl.sections import PRIORITY_LEAD
from sitegen.readers.reviewctl.wording import group_priority, numbered, says_none

Item = tuple[Head, list[Field], Sequence[Block]]
_TITLE_COLUMNS = ("title", "finding", "issue", "description")
# Bold text that may be a label as well as a title: "**Why**: ", "**Why:** ".
_BOLD_LABEL = re.compile(r"\*\*[^*\n]{1,80}(?::\*\*|\*\*:)")


def unheaded(outline: Outline, section: Section, priority: str | None) -> Iterator[Item]:
    """The findings among a section's own blocks. `priority` is that of its heading."""
    group: list[Block] = []
    for block in _one_finding_each(section.blocks):
        # A paragraph may stand for a group's heading: "**P1 (Important)**".
        if block.kind == "paragraph" and (own := group_priority(plain(block.text))):
            yield from _in_group(outline, group, priority)
            group, priority = [], own
        else:
            group.append(block)
    yield from _in_group(outline, group, priority)


def _one_finding_each(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, with a paragraph cut where findings follow each other with no blank line between."""
    for block in blocks:
        lines = block.text.split("\n") if block.kind == "paragraph" else []
        leads = (PRIORITY_LEAD.match(plain(line)) for line in lines)
        starts = [number for number, lead in enumerate(leads) if lead and lead[0].rstrip()[-1] in ":—–-"]
        if len(starts) < 2 or starts[0]:
            yield block
            continue
        for start, end in pairwise([*starts, len(lines)]):
            yield Block("paragraph", block.line + start, block.line + end - 1, "\n".join(lines[start:end]))


def _in_group(outline: Outline, blocks: list[Block], priority: str | None) -> Iterator[Item]:
    # Only the surest kind of opening counts, since the others then lie inside a finding.
    sureness = [_sureness(block, blocks[n + 1 : n + 2], priority) for n, block in enumerate(blocks)]
    surest = max([1, *sureness])
    starts = [index for index, value in enumerate(sureness) if value == surest]
    ends = dict(pairwise([*starts, len(blocks)]))
    for index, block in enumerate(blocks):
        if block.kind == "table":
            yield from _rows(block, priority)
        elif index in ends:
            yield from _led(outline, block, blocks[index + 1 : ends[index]], priority)
        elif block.kind == "list":
            inherited = None if index - 1 in ends else priority
            for item in (item for item in block.children if item.children):
                yield from _led(outline, item.children[0], item.children[1:], inherited)


def _sureness(block: Block, following: Sequence[Block], priority: str | None) -> int:
    """How surely a block opens a finding, from 0. One with no number, place or field is a remark."""
    if block.kind != "paragraph":
        return 0
    if not (numbered(block.text) or names_a_line(block.text) or any(map(_starts_with_label, following))):
        return 0
    if PRIORITY_LEAD.match(plain(block.text)):
        return 3
    if not (priority and block.text.startswith("**")) or _starts_with_label(block):
        return 0
    return 1 if _BOLD_LABEL.match(block.text) else 2


def _starts_with_label(block: Block) -> bool:
    text = block.children[0].lead if block.kind == "list" else block.text
    return fold(text.partition(":")[0]) in LABELS


def _led(outline: Outline, first: Block, more: Sequence[Block], priority: str | None) -> Iterator[Item]:
    """The finding that starts with this paragraph, if one does."""
    text = plain(first.text.partition("\n")[0])
    lead = PRIORITY_LEAD.match(text)
    rest = text[lead.end() :] if lead else text
    if not (lead or priority) or not _is_title(rest):
        return
    if not lead and fold(rest.partition(":")[0]) in LABELS:
        return
    fields = [Field("", "", "", first.line, first.end, first.text), *fields_in(outline, more, LABELS)]
    stated_id = lead["id"] if lead and lead["number"] else None
    yield (
        Head(first_sentence(rest), lead["priority"] if lead else priority, stated_id, first.line),
        fields,
        more,
    )


def _rows(table: Block, priority: str | None) -> Iterator[Item]:
    head, *rows = table.children
    for row in rows:
        fields = [
            Field(fold(label), plain(label), cell, row.line, row.line, cell)
            for label, cell in zip(head.cells, row.cells, strict=False)
        ]
        leads = [lead for field in fields if (lead := PRIORITY_LEAD.fullmatch(plain(field.value)))]
        titles = (field.value for label in _TITLE_COLUMNS for field in fields if field.label == label)
        title = first_sentence(next(titles, ""))
        if (leads or priority) and _is_title(title):
            stated_id = next((lead["id"] for lead in leads if lead["number"]), None)
            body = [field for field in fields if field.label not in ("", "id", "title", "finding")]
            yield Head(title, leads[0]["priority"] if leads else priority, stated_id, row.line), body, ()


def _is_title(text: str) -> bool:
    """A count is none, and nor is "No findings"."""
    return bool(fold(text).strip("0123456789 ")) and not says_none(text)
