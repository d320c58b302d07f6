"""A Markdown file as sections and blocks that know their lines. Inline text stays as it was written."""

import re
import textwrap
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from sitegen.collect.files import Unreadable
from sitegen.text.front_matter import split_front_matter
from sitegen.text.likeness import fold

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

MAX_NESTING = 60  # A list and its item count one each.
MAX_PARSER_STEPS = 300_000  # About two for each line of a real review.
MAX_TOKENS = 500_000  # Three for each paragraph or table cell.

Kind = Literal["heading", "paragraph", "list", "item", "quote", "table", "row", "code", "html", "rule"]
_KINDS: dict[str, Kind] = {
    "heading_open": "heading", "paragraph_open": "paragraph", "bullet_list_open": "list",
    "ordered_list_open": "list", "list_item_open": "item", "blockquote_open": "quote", "table_open": "table",
    "tr_open": "row", "fence": "code", "code_block": "code", "html_block": "html", "hr": "rule",
}  # fmt: skip


@dataclass(slots=True, eq=False)
class Block:
    """Lines count from 1, and `end` is the block's last. A table's children are its rows, the head first."""

    kind: Kind
    line: int
    end: int
    text: str = ""  # The inline source of a heading or paragraph; the content of code or HTML.
    level: int = 0  # Of a heading.
    info: str = ""  # A fence's language, or an ordered item's number.
    cells: list[str] = field(default_factory=list)
    children: list["Block"] = field(default_factory=list)

    @property
    def lead(self) -> str:
        """Its own text; for an item or quote, that of the paragraph that opens it."""
        if self.children and self.children[0].kind in ("paragraph", "heading"):
            return self.children[0].text
        return self.text

    def walk(self) -> Iterator["Block"]:
        """This block and all inside it, in order."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(slots=True, eq=False)
class Section:
    """A heading with all up to the next of its level. `blocks` are those before its first subsection."""

    title: str
    level: int  # 0 for the whole file.
    line: int
    end: int
    body: int  # The first line after the heading.
    parent: "Section | None" = None
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    def walk(self) -> Iterator["Section"]:
        """This section and all below it, in order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def all_blocks(self) -> list[Block]:
        """Its blocks and those of its subsections, with their headings among them."""
        blocks = list(self.blocks)
        for child in self.children:
            blocks.append(Block("heading", child.line, child.body - 1, child.title, child.level))
            blocks += child.all_blocks()
        return blocks


@dataclass(slots=True, eq=False)
class Outline:
    lines: list[str]
    top: Section
    front_matter: str = ""  # Its YAML, unparsed.

    def source(self, line: int, end: int) -> str:
        """The Markdown of these lines, without their common indent."""
        text = "\n".join(self.lines[line - 1 : end])
        is_indented = text.startswith((" ", "\t")) or "\n " in text or "\n\t" in text
        return (textwrap.dedent(text) if is_indented else text).strip("\n").rstrip()


def parse_outline(text: str) -> Outline:
    """The text's structure. Raises `Unreadable` where finding it would cost too much."""
    lines = text.split("\n")
    first = next((n for n, line in enumerate(lines) if line.strip()), 0)
    front_matter, body = split_front_matter(text)
    start = first + front_matter.count("\n") + 3 if front_matter else 0  # After its lines and both fences.
    # Text pasted from a chat has no-break spaces, and "###" before one would be no heading.
    tokens = _parser().parse(body.replace("\xa0", " "), {"steps": 0})
    top = current = Section("", 0, 1, len(lines), start + 1)
    for block in _nest(tokens):
        if block.kind != "heading":
            current.blocks.append(block)
            continue
        while current.parent and current.level >= block.level:
            current.end, current = block.line - 1, current.parent
        current.children.append(
            Section(block.text, block.level, block.line, len(lines), block.end + 1, current)
        )
        current = current.children[-1]
    return Outline(lines, top, front_matter)


def _nest(tokens: Iterable["Token"]) -> list[Block]:
    top = Block("quote", 0, 0)
    inside = [top]
    for token in tokens:
        if token.type == "inline":
            if inside[-1].kind == "row":
                inside[-1].cells.append(token.content)
            else:
                inside[-1].text = token.content
        elif token.nesting < 0:
            inside.pop()
        elif token.type in _KINDS and token.map:
            block = Block(_KINDS[token.type], token.map[0] + 1, token.map[1], token.content)
            block.level = int(token.tag[1]) if block.kind == "heading" else 0
            block.info = token.info.strip()
            inside[-1].children.append(block)
            if token.nesting:
                inside.append(block)
        elif token.nesting:
            inside.append(inside[-1])  # A table's head, body or cell is no block of ours.
    return top.children


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 4}).enable("table")
    parser.disable(["inline", "text_join", "reference"])
    parser.block.ruler.before("table", "budget", _spend, {"alt": ["paragraph", "blockquote", "list"]})
    return parser


def _spend(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """A rule that never matches. The parser tries it at each step, so it bounds the work on any input."""
    state.env["steps"] += 1
    if state.level > MAX_NESTING:
        cause = f"line {line + 1} nests lists or quotes more than {MAX_NESTING // 2} deep"
        raise Unreadable("too-deep", f"Not read: {cause}.")
    if state.env["steps"] > MAX_PARSER_STEPS or len(state.tokens) > MAX_TOKENS:
        raise Unreadable("too-complex", f"Not read: too many blocks or table cells by line {line + 1}.")
    return False


# Labelled fields: `**Location**: x`, `**Location:** x`, `**Severity: High**`, `- Run ID: x`.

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
    if ":" not in line and "：" not in line and "**" not in line:
        return None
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


@lru_cache(maxsize=1024)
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
