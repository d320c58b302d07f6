"""Walks a review's sections and blocks for entries."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sitegen.readers.markdown import headings, leads
from sitegen.readers.markdown.body import led_entry, section_entry
from sitegen.readers.markdown.entry import Entry
from sitegen.readers.markdown.headline import read_headline
from sitegen.readers.markdown.sections import Context, enter, group_rating, is_only_a_name
from sitegen.readers.markdown.tables import rows_of
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.prose import Block, Outline, Section

# A paragraph that introduces what follows: "**Strengths**", "Minor issues:".
_CAPTION = re.compile(r"\W{0,4}\*\*[^*\n]{1,80}\*\*[^\w\n]{0,4}(?:\([^()\n]{1,40}\):?)?|[^\n.。]{1,50}[:：]")
_LONGEST_NAME = 60


class Scan:
    def __init__(self, outline: Outline, vocabulary: Vocabulary) -> None:
        self._outline, self._vocabulary = outline, vocabulary
        sections = outline.top.children
        self._title = sections[0] if sections and (sections[0].level == 1 or len(sections) == 1) else None
        self.praise: list[str] = []
        self.entries = self._inside(outline.top, Context())

    def _inside(self, section: Section, context: Context) -> list[Entry]:
        entries = list(self._blocks(section.blocks, context))
        for child in section.children:
            entries += self._section(child, context)
        return entries

    def _section(self, section: Section, context: Context) -> list[Entry]:
        """A heading is a finding or a group of them, never both."""
        vocabulary, title = self._vocabulary, section.title
        head = read_headline(title, vocabulary, whole=True)
        is_marked, is_title = head.is_marked, section is self._title
        is_name = is_only_a_name(title, vocabulary) and not head.stated_id
        is_name &= not head.rating or group_rating(title, vocabulary) is not None
        # A "Critical review" is no list of critical findings.
        is_name &= not (is_title and head.rating and not vocabulary.nouns.within(title))
        under = enter(context, title, vocabulary)
        # Neither a title nor "Missing verification of tokens" opens a section on verification.
        leaves_list = context.lists_findings and not under.lists_findings and under.role != "earlier"
        if not is_name and (is_title or leaves_list or context.role == "praise"):
            under = context
        inner = self._inside(section, under)
        if is_title and not is_name and ((section.children and inner) or not section.blocks):
            return inner
        entry = section_entry(section, head, context, self._outline, vocabulary)
        if is_name:
            return [entry] if headings.take_as_one_finding(entry, under, inner, vocabulary) else inner
        entry.standing = headings.standing(entry, under)
        if is_title and not (entry.labelled("severity") and entry.is_laid_out_as_finding):
            return inner
        if entry.standing == "note":
            # Its neighbours may yet show it to be a finding.
            is_open_to_doubt = head.stated_id or (head.number and entry.blocks) or entry.labelled("location")
            return [entry, *inner] if is_open_to_doubt else inner
        if headings.take_opening_marks(entry, inner, vocabulary):
            return [entry]
        return inner if headings.is_group(entry, inner, vocabulary, is_marked=is_marked) else [entry]

    def _blocks(self, blocks: list[Block], outer: Context) -> Iterator[Entry]:
        context, index = outer, 0
        sidetracked = False  # After "No findings." or "Checks run:", a plain list is about something else.
        numbered: tuple[Context, bool] | None = None
        while index < len(blocks):
            block, index = blocks[index], index + 1
            if block.kind == "quote":
                yield from self._blocks(block.children, context)
            elif block.kind == "table":
                yield from rows_of(block, context, self._vocabulary)
            elif block.kind == "list":
                # A numbered list goes on after the code and prose that interrupt it.
                if block.children[0].info not in ("", "0", "1") and numbered and context is outer:
                    context, sidetracked = numbered
                numbered = (context, sidetracked) if block.children[0].info else numbered
                yield from self._items(block, context, sidetracked)
            elif block.kind != "paragraph":
                continue
            elif self._names_a_part(block.text) or self._grades_a_table(block, blocks[index : index + 1]):
                context = replace(
                    enter(outer, block.text, self._vocabulary), is_aside=not outer.lists_findings
                )
                sidetracked = False
            elif context.lists_findings and leads.is_topic(
                block, blocks[index : index + 1], self._vocabulary
            ):
                sidetracked = False
            elif head := leads.opening(block.text, context, self._vocabulary):
                start = index
                while index < len(blocks) and not (
                    leads.ends(head, blocks[index], context, self._vocabulary)
                    or self._is_next_part(blocks[index])
                ):
                    index += 1
                entry = led_entry(
                    "paragraph", blocks[start - 1 : index], head, context, self._outline, self._vocabulary
                )
                entry.standing = leads.standing(entry, self._vocabulary)
                yield entry
            elif self._vocabulary.says_nothing_found(block.text):
                sidetracked = True
            elif index > 1 and _CAPTION.fullmatch(block.text):
                context, sidetracked = outer, True

    def _names_a_part(self, text: str) -> bool:
        if not _CAPTION.fullmatch(text) or not is_only_a_name(text, self._vocabulary):
            return False
        return not read_headline(text, self._vocabulary).stated_id

    def _grades_a_table(self, paragraph: Block, following: list[Block]) -> bool:
        """Over a table, a severity needs no bold or colon to be a caption."""
        text, vocabulary = paragraph.text, self._vocabulary
        if not following or following[0].kind != "table" or len(text) > _LONGEST_NAME:
            return False
        return is_only_a_name(text, vocabulary) and group_rating(text, vocabulary) is not None

    def _is_next_part(self, block: Block) -> bool:
        """Inside a finding, "**Problem:**" is its field."""
        text = block.text if block.kind == "paragraph" else ""
        return self._names_a_part(text) and text not in self._vocabulary.labels

    def _items(self, block: Block, context: Context, sidetracked: bool) -> Iterator[Entry]:
        vocabulary = self._vocabulary
        for item in (item for item in block.children if item.lead):
            head, nested = leads.headline_of(item.lead, vocabulary), item.children[1:]
            if context.role == "praise" and not head.rating:
                self.praise.append(item.lead)
                continue
            is_short = len(item.lead) < _LONGEST_NAME and (head.rating or item.lead not in vocabulary.labels)
            if nested and is_short and not head.stated_id and is_only_a_name(item.lead, vocabulary):
                yield from self._blocks(nested, enter(context, item.lead, vocabulary))
                continue
            is_field = leads.is_field(item.lead, head, vocabulary) and not (
                head.rating and context.role == "findings"
            )
            head.number = head.number or item.info or None
            entry = led_entry("item", item.children, head, context, self._outline, vocabulary)
            entry.group = block.line
            if not (is_field and not entry.is_laid_out_as_finding) and (head.is_marked or not sidetracked):
                entry.standing = leads.standing(entry, vocabulary)
            yield entry
            if nested and entry.standing == "note" and not head.stated_id and not is_field:
                # An item's details are no findings unless they say so themselves.
                yield from self._blocks(
                    nested, Context() if context.lists_findings else replace(context, rating=None)
                )
