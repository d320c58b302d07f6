"""The findings of a report, with no ids yet."""

import re
from collections.abc import Iterator, Sequence

from sitegen.collect.artifact import Artifact
from sitegen.collect.batch import Intake
from sitegen.model import Finding, Origin
from sitegen.readers.other_json.findings import read_finding
from sitegen.readers.other_json.shape import finding_lists, status_word
from sitegen.readers.prose import Block, Field, Section, fields_in, fold, plain
from sitegen.readers.reviewctl.body import LABELS, ROLES, Head, finding_from
from sitegen.readers.reviewctl.lists import unheaded
from sitegen.readers.reviewctl.sections import PRIORITY_LEAD, Sections
from sitegen.readers.reviewctl.wording import group_priority, numbered, says_none, tagged_priority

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
        items = () if "unknown" in covered else unheaded(self._outline, section, priority)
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
        fields = fields_in(self._outline, blocks[:end], LABELS)
        return self._finding(Head(title, priority, stated_id, section.line), fields, blocks[:end])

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
        labels = (field.label for field in fields_in(self._outline, section.blocks, LABELS))
        return any(ROLES.get(label) in ("place", "priority") for label in labels)

    def _finding(self, head: Head, fields: list[Field], blocks: Sequence[Block]) -> Finding:
        return finding_from(head, fields, blocks, self._file.path, self._intake.settings)
