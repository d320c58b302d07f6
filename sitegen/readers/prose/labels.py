"""Labelled fields: `**Location**: x`, `**Location:** x`, `**Severity: High**`, `- Run ID: x`."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from sitegen.readers.prose.blocks import Block, Outline
from sitegen.readers.prose.inline import fold

# An emoji before a label: "💡 ".
_ICON = r"(?:[^\w\s*`\[(<\"'-]{1,3} ?)?"
# "**Fix:** x", "**Fix**: x", "__Fix__: x", "*Fix:* x", "**Fix** (optional): x".
_MARKED = re.compile(
    rf"{_ICON}(\*\*|__|\*|_)(?P<label>[^*_:：`\n]{{1,50}}?)"
    r"(?: ?[:：] ?\1|\1(?: \([^()\n]{1,40}\))? ?[:：])(?P<value>.*)"
)
# Only a known label counts in these: "**Severity: High**", "**Fix.** x", "**Fix** — x", "Fix: x".
_LOOSE = [
    re.compile(rf"{_ICON}\*\*(?P<label>[^*:：`\n]{{1,50}})[:：] ?(?P<bold>[^*\n]{{1,300}})\*\*(?P<value>.*)"),
    re.compile(rf"{_ICON}\*\*(?P<label>[^*:：`\n]{{1,50}}?)(?:[.。]\*\*|\*\*(?: ?[—–-] |\s*$))(?P<value>.*)"),
    re.compile(r"(?P<label>[^*:：`\n]{1,50})(?::(?!//|:)|：)(?P<value>.*)"),
]
# Where another field starts on the same line: the bar in "**Severity:** High | **File:** a.py".
_NEXT_FIELD = re.compile(
    r"(?:[|·•;；,，.。—–/]| )(?= {0,3}\*\*[^*:：`\n]{1,30}(?:[:：]\*\*|\*\*[:：]))| [|·•] "
)
# A remark in a label: "(optional)".
_ASIDE = re.compile(r"[(（][^()（）]{0,50}[)）]")
_LONGEST_LINE_OF_FIELDS = 2000


@dataclass(slots=True)
class Field:
    """A label, and what follows it up to the next. Text that no label leads has the label ""."""

    label: str  # Folded: "suggested fix".
    written: str  # "Suggested Fix".
    value: str  # The rest of the label's own line.
    line: int
    end: int = 0
    text: str = ""  # Markdown: the value and all lines up to `end`.


def fields_in(outline: Outline, blocks: Sequence[Block], known: Container[str] = ()) -> list[Field]:
    """The blocks, cut at each label. A bold label always counts; any other only if `known` holds it folded.

    Labels lead a line of a paragraph or list item, or are a heading, or the first of a row's two cells.
    """
    if not blocks:
        return []
    fields = [Field("", "", "", blocks[0].line - 1)]
    in_prose = False
    for block in blocks:
        # Under "**Fix:**", a list of "**Option A:**" items is part of the fix.
        found = list(_starts(block, known, strict=in_prose and block.kind != "paragraph"))
        in_prose = block.kind in ("paragraph", "heading") if found else in_prose
        fields += found
    for item, following in zip(fields, [*(f.line for f in fields[1:]), blocks[-1].end + 1], strict=True):
        item.end = max(item.line, following - 1)
        rest = outline.source(item.line + 1, item.end).removesuffix("---").rstrip()
        gap = "\n" if rest and outline.lines[item.line].strip() else "\n\n"
        item.text = f"{item.value}{gap}{rest}".strip()
    fields[0].line += 1
    return [item for item in fields if item.label or item.text]


def split_label(line: str, known: Container[str], *, strict: bool = False) -> tuple[str, str, str] | None:
    """The folded label, written label and value of one line. With `strict`, the label must be known."""
    if (match := _MARKED.match(line)) and (label := _folded(match["label"])):
        if label in known or (not strict and len(match[1]) == 2):
            return label, match["label"].strip(), match["value"].strip()
        return None
    for pattern in _LOOSE:
        if (match := pattern.match(line)) and (label := _folded(match["label"])) in known:
            return (
                label,
                match["label"].strip(),
                f"{match.groupdict().get('bold', '')}{match['value']}".strip(),
            )
    return None


def _folded(label: str) -> str:
    return fold(_ASIDE.sub("", label))


def _starts(block: Block, known: Container[str], strict: bool) -> Iterator[Field]:
    if block.kind == "paragraph":
        for number, line in enumerate(block.text.split("\n"), block.line):
            yield from _line_fields(line.strip(), number, known, strict)
    elif block.kind == "heading":
        label, _, value = block.text.replace("：", ":").partition(":")
        if _folded(label) in known:
            yield Field(_folded(label), label.strip("* "), value.strip("* "), block.line)
    elif block.kind == "table":
        for row in block.children[
            len(block.children) < 2 or _folded(block.children[0].cells[0]) not in known :
        ]:
            if len(row.cells) == 2 and _folded(row.cells[0]) in known:
                yield Field(_folded(row.cells[0]), row.cells[0].strip("*:： "), row.cells[1], row.line)
    else:
        for child in block.children:
            yield from _starts(child, known, strict or child.kind == "list")


def _line_fields(line: str, number: int, known: Container[str], strict: bool) -> Iterator[Field]:
    if not split_label(line, known, strict=strict):
        return
    cuts = [
        mark
        for mark in _NEXT_FIELD.finditer(line[:_LONGEST_LINE_OF_FIELDS])
        if split_label(line[mark.end() : mark.end() + 400].lstrip(), known, strict=True)
    ]
    for start, end in zip([0, *(c.end() for c in cuts)], [*(c.start() for c in cuts), None], strict=True):
        if parts := split_label(line[start:end].strip(), known):
            yield Field(parts[0], parts[1], parts[2].rstrip("\\|·• "), number)


def with_label(field: Field) -> str:
    """The field as Markdown, under its label in bold."""
    gap = " " if field.value else "\n\n"
    return f"**{field.written}:**{gap}{field.text}"
