"""What a file says of itself: in its front matter, in its labelled fields and in its title."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sitegen.readers.dates import parse_date
from sitegen.readers.markdown.entry import Entry
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.markdown.words.layout import Label
from sitegen.readers.prose import Block, Outline, Section, plain
from sitegen.readers.prose.labels import split_label

# What parts the fields of one line: "Date: x · Reviewer: y".
_FIELD_BREAK = re.compile(
    r" [|·•] (?=[^|·•:：]{1,40}[:：])|(?<=。)| (?=\*\*[^*:\n]{1,30}(?::\*\*|\*\*:))|(?<=\.) (?=\w{4,10}: )"
)
# The marks of a quote: "> > ".
_QUOTES = re.compile(r"^[>\s]+")
# A hash, which has a digit: "3f2a1c9", but not "defaced".
_COMMIT = re.compile(r"(?<![0-9A-Za-z])(?=[a-f]{0,39}\d)[0-9a-f]{7,40}(?![0-9A-Za-z])")
# What parts the ends of a range: "a..b", "a → b".
_RANGE = re.compile(r"\.\.|…|→")
# A name in code or alone: "`feat/x` at 3f2a1c9", "feat/x (local)".
_BRANCH = re.compile(r"`([^`\s]{1,200})`|^([\w./-]{1,200})(?:$| \()")
# What may hold the date of something else: "`v2026-01-02`", "notes/2026-01-02.md".
_CODE_OR_LINK = re.compile(r"`[^`]*`?|\S*(?:/|\.md)\S*")
# A ticked box: "[x] ".
_TICK = re.compile(r"^\[[xX]\] ")
# A date after a name: ", 2" in "Claude, 2026-03-31".
_SIGNED = re.compile(r"[,(（·] ?\d")
_LONGEST_LINE = 2000


@dataclass(frozen=True, slots=True)
class Statement:
    """A labelled value outside any finding."""

    label: Label
    value: str
    line: int  # 0 in the front matter.
    in_header: bool  # In the front matter, or before the first section.
    written: str = ""


class Facts:
    def __init__(
        self, outline: Outline, front: dict[str, str], findings: list[Entry], vocabulary: Vocabulary
    ) -> None:
        self._vocabulary = vocabulary
        self._starts = [entry.line for entry in findings]
        self._ends = [entry.end for entry in findings]
        self.title = title_of(outline, front)
        first = next(iter(outline.top.children), None)
        self.header = [*outline.top.blocks, *(first.blocks if first else ())]
        self.statements = [
            Statement(label, value, 0, True, key)
            for key, value in front.items()
            if (label := vocabulary.labels.get(key))
        ]
        for section in outline.top.walk():
            self.statements += self._in_heading(section)
            self.statements += self._in_fields(section, section in (outline.top, first))

    def values(self, label: Label, *, anywhere: bool = False) -> list[str]:
        return [
            item.value for item in self.statements if item.label == label and (item.in_header or anywhere)
        ]

    def is_in_finding(self, line: int) -> bool:
        index = bisect_right(self._starts, line)
        return index > 0 and line <= self._ends[index - 1]

    def date(self, *, anywhere: bool = False) -> str | None:
        values = self.values("date", anywhere=anywhere)
        signed = self.values("reviewer", anywhere=True) if anywhere else []
        return next(filter(None, map(parse_date, [*values, *filter(_SIGNED.search, signed)])), None)

    @property
    def date_in_opening(self) -> str | None:
        """A date in the opening prose, "Reviewed 2026-10-08", but not one in code or a link."""
        blocks = [inner for block in self.header[:2] for inner in islice(block.walk(), 3)]
        lines = [line for block in blocks if block.kind != "code" for line in block.text.split("\n")[:2]]
        return parse_date(" ".join(_CODE_OR_LINK.sub("", line[:160]) for line in lines))

    @property
    def commit(self) -> str | None:
        """The commit that was reviewed: of a range, its end."""
        found = (
            _COMMIT.findall(_RANGE.split(value.partition("(")[0][:200])[-1])
            for value in self.values("commit")
        )
        return next((commits[-1] for commits in found if commits), None)

    @property
    def branch(self) -> str | None:
        found = filter(None, map(_BRANCH.search, self.values("branch")))
        return next((match[1] or match[2] for match in found), None)

    def _in_heading(self, section: Section) -> Iterator[Statement]:
        name, _, value = plain(section.title).lstrip("0123456789. ").replace("：", ":").partition(":")
        label = self._vocabulary.labels.get(name.partition("(")[0])
        if label and not self.is_in_finding(section.line):
            texts = (inner.text for block in section.blocks[:1] for inner in block.walk() if inner.text)
            # Of a form's boxes, the ticked one is the answer.
            opening = _TICK.sub("", next((text for text in texts if not text.startswith("[ ]")), ""))
            below = section.children[0].title if section.children and not section.blocks else ""
            yield Statement(label, value or opening or below, section.line, False, name)
            closing = section.blocks[-1] if len(section.blocks) > 1 else None
            if label == "verdict" and closing and closing.text.startswith("**") and len(closing.text) < 60:
                yield Statement(label, closing.text, closing.line, False, name)

    def _in_fields(self, section: Section, in_header: bool) -> Iterator[Statement]:
        labels = self._vocabulary.labels
        for block in (inner for outer in section.blocks for inner in outer.walk()):
            for line, text in _lines(block):
                if self.is_in_finding(line):
                    continue
                field = split_label(text, labels, strict=True) or split_label(
                    plain(text), labels, strict=True
                )
                if field and (label := labels.get(field[0])):
                    yield Statement(label, field[2], line, in_header, field[1])


def title_of(outline: Outline, front: dict[str, str]) -> str:
    return front.get("title") or next((plain(section.title) for section in outline.top.children), "")


def _lines(block: Block) -> Iterator[tuple[int, str]]:
    """Each stretch of the block that may be one field."""
    if block.kind == "row" and len(block.cells) == 2:
        yield block.line, f"{plain(block.cells[0]).rstrip(':：')}: {block.cells[1]}"
    elif block.kind == "paragraph":
        for number, line in enumerate(block.text.split("\n"), block.line):
            if ":" in line or "：" in line or "**" in line:
                for part in _FIELD_BREAK.split(line[:_LONGEST_LINE]):
                    yield number, _QUOTES.sub("", part)
