"""The findings of a report, with no ids yet."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact
from sitegen.model import Finding, Origin
from sitegen.project.settings import Settings
from sitegen.readers.fields import is_long_list
from sitegen.readers.other_json.findings import read_finding
from sitegen.readers.other_json.shape import finding_lists, status_word
from sitegen.readers.prose import (
    Block,
    Field,
    Outline,
    Section,
    fields_in,
    first_sentence,
    locations_in,
    names_a_line,
    plain,
    snippets_in,
)
from sitegen.readers.prose.blocks import with_label
from sitegen.readers.reviewctl.sections import (
    PRIORITY_LEAD,
    Sections,
    group_priority,
    numbered,
    says_none,
    tagged_priority,
)
from sitegen.readers.severity import severity_of
from sitegen.text.likeness import fold

# What stands under a finding's title: its places, its code, its description and its fix.

_ROLES = {
    label: role
    for role, labels in {
        "place": "location, locations, file, files, where",
        "description": ", description, issue, problem, details",
        "fix": "fix, suggested fix, suggestion, recommendation, remediation, simplified, simplification, "
        "after",
        "priority": "priority, severity",
        "category": "category",
        "confidence": "confidence",
        "other": "evidence, code, current, impact, risk, note, verdict",
    }.items()
    for label in labels.split(", ")
}
_LABELS = frozenset(_ROLES) - {""}


class _Head(NamedTuple):
    title: str
    priority: str | None
    stated_id: str | None
    line: int


def _finding_from(
    head: _Head, fields: list[Field], blocks: Sequence[Block], path: str, settings: Settings
) -> Finding:
    title, priority, stated_id, line = head

    def of(*roles: str) -> list[Field]:
        return [field for field in fields if _ROLES.get(field.label, "other") in roles]

    def word(role: str) -> str | None:
        return next((plain(field.value) for field in of(role)), None) or None

    claims = of("description", "other")
    locations = locations_in("\n".join(field.text for field in of("place"))) or locations_in(
        "\n".join((title, *(field.text for field in claims)))
    )
    # Code under a fix is a proposal, which the working tree would never hold.
    proposed = {number for field in of("fix") for number in range(field.line, field.end + 1)}
    fences = [b for outer in blocks for b in outer.walk() if b.kind == "code" and b.line not in proposed]
    snippets = snippets_in(fences, locations[0] if locations else None)
    quoted = {snippet.code.strip() for snippet in snippets}
    prose = [field for field in claims if "\n".join(field.text.split("\n")[1:-1]).strip() not in quoted]
    prose += [] if locations and not is_long_list(locations) else of("place")
    description = "\n\n".join(map(_labelled, prose))
    stated = (priority and priority.upper()) or (word("priority") or "").partition(" ")[0] or None
    return Finding(
        id="",
        title=title.strip() or first_sentence(description) or stated_id or "A finding with no title",
        severity=severity_of(stated, "reviewctl", settings),
        stated_severity=stated,
        stated_id=stated_id,
        locations=locations,
        origin=Origin(path=path, line=line),
        category=word("category"),
        stated_confidence=word("confidence"),
        description=description,
        suggestion="\n\n".join(field.text for field in of("fix")),
        snippets=snippets,
    )


def _labelled(field: Field) -> str:
    return field.text if _ROLES.get(field.label) == "description" else with_label(field)


# Goes through a report's sections for its findings.

# A heading's number: "2. ".
_ORDINAL = re.compile(r"\A\d{1,3}[.)] ")


class FindingReader:
    """Knows a finding by its priority: in its heading, at the start of its item or row, or on its group."""

    def __init__(self, sections: Sections, intake: Intake, file: Artifact) -> None:
        self._sections, self._outline, self._intake, self._file = sections, sections.outline, intake, file

    def read(self) -> list[Finding]:
        return list(self._below(self._outline.top, None, inside=False))

    def _below(self, parent: Section, priority: str | None, inside: bool) -> Iterator[Finding]:
        for section in parent.children:
            name, title = self._sections.names.get(section), plain(section.title)
            lead = PRIORITY_LEAD.match(title)
            rest = title[lead.end() :] if lead else title
            if name == "Findings":
                yield from self._group(section, None)
            elif name and section.level > 1 and not (inside and self._is_namesake(section, name, priority)):
                continue
            elif lead and lead["number"]:
                if fold(rest) not in ("none", "n a"):
                    yield self._headed(section, rest, lead["priority"], lead["id"])
                    yield from self._numbered_within(section)
            elif (word := group_priority(title)) and (lead or inside):
                yield from self._group(section, word)
            elif says_none(rest):
                continue
            elif lead and not self._holds_numbered(section):
                yield self._headed(section, rest, lead["priority"], None)
            elif inside:
                own = lead["priority"] if lead else tagged_priority(title) or priority
                if self._is_finding(section, priority):
                    yield self._headed(section, _ORDINAL.sub("", rest), own, None)
                else:
                    yield from self._group(section, own)
            else:
                yield from self._below(section, None, inside=False)

    def _group(self, section: Section, priority: str | None) -> Iterator[Finding]:
        if section in self._sections.json:
            yield from self._structured(section)
        headed = list(self._below(section, priority, inside=True))
        covered = {finding.severity for finding in headed}
        items = () if "unknown" in covered else _unheaded(self._outline, section, priority)
        # Beside findings that have headings, a list or table sums them up, unless it has another severity.
        for finding in (self._finding(*item) for item in items):
            if not headed or (finding.severity not in covered and finding.locations):
                yield finding
        yield from headed

    def _structured(self, section: Section) -> Iterator[Finding]:
        value = self._sections.json[section]
        origin = Origin(path=self._file.path, line=section.blocks[0].line)
        for listed in finding_lists(value) or finding_lists({"findings": value}):
            group = status_word(listed.keys[-1]) if listed.keys else ""
            items = (item for item in listed.items or () if isinstance(item, dict))
            yield from (read_finding(item, self._intake, origin, "reviewctl", group) for item in items)

    def _headed(self, section: Section, title: str, priority: str | None, stated_id: str | None) -> Finding:
        blocks = section.all_blocks()
        end = next((n for n, b in enumerate(blocks) if b.kind == "heading" and numbered(b.text)), len(blocks))
        fields = fields_in(self._outline, blocks[:end], _LABELS)
        return self._finding(_Head(title, priority, stated_id, section.line), fields, blocks[:end])

    def _numbered_within(self, parent: Section) -> Iterator[Finding]:
        """Findings that slipped a heading level, and so stand under the one before them."""
        for section in list(parent.walk())[1:]:
            if lead := numbered(section.title):
                yield self._headed(section, lead.string[lead.end() :], lead["priority"], lead["id"])

    def _is_finding(self, section: Section, priority: str | None) -> bool:
        if self._holds_numbered(section):
            return False
        is_leaf = not section.children and all(block.kind != "list" for block in section.blocks)
        return bool(
            priority or (is_leaf and tagged_priority(section.title)) or self._has_finding_fields(section)
        )

    def _is_namesake(self, section: Section, name: str, priority: str | None) -> bool:
        """Whether a topic or finding only shares its name with a section of the contract: "### Tests"."""
        if section.level < 3 or name not in ("Meta", "Test Plan"):
            return False
        return self._holds_numbered(section) or bool(priority and self._has_finding_fields(section))

    def _holds_numbered(self, parent: Section) -> bool:
        return any(PRIORITY_LEAD.match(plain(section.title)) for section in list(parent.walk())[1:])

    def _has_finding_fields(self, section: Section) -> bool:
        labels = (field.label for field in fields_in(self._outline, section.blocks, _LABELS))
        return any(_ROLES.get(label) in ("place", "priority") for label in labels)

    def _finding(self, head: _Head, fields: list[Field], blocks: Sequence[Block]) -> Finding:
        return _finding_from(head, fields, blocks, self._file.path, self._intake.settings)


# Findings that have no heading: list items, table rows and paragraphs.

Item = tuple[_Head, list[Field], Sequence[Block]]
_TITLE_COLUMNS = ("title", "finding", "issue", "description")
# Bold text that may be a label as well as a title: "**Why**: ", "**Why:** ".
_BOLD_LABEL = re.compile(r"\*\*[^*\n]{1,80}(?::\*\*|\*\*:)")


def _unheaded(outline: Outline, section: Section, priority: str | None) -> Iterator[Item]:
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
    return fold(text.partition(":")[0]) in _LABELS


def _led(outline: Outline, first: Block, more: Sequence[Block], priority: str | None) -> Iterator[Item]:
    """The finding that starts with this paragraph, if one does."""
    text = plain(first.text.partition("\n")[0])
    lead = PRIORITY_LEAD.match(text)
    rest = text[lead.end() :] if lead else text
    if not (lead or priority) or not _is_title(rest):
        return
    if not lead and fold(rest.partition(":")[0]) in _LABELS:
        return
    fields = [Field("", "", "", first.line, first.end, first.text), *fields_in(outline, more, _LABELS)]
    stated_id = lead["id"] if lead and lead["number"] else None
    yield (
        _Head(first_sentence(rest), lead["priority"] if lead else priority, stated_id, first.line),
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
            yield _Head(title, leads[0]["priority"] if leads else priority, stated_id, row.line), body, ()


def _is_title(text: str) -> bool:
    """A count is none, and nor is "No findings"."""
    return bool(fold(text).strip("0123456789 ")) and not says_none(text)
