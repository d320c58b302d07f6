"""A text's blocks, fitted to the page that shows them: as a passage among others, or as a whole document."""

import re
import textwrap
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from html import unescape
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement

from markdown_it.token import Token

from sitegen.render.markdown import blocks
from sitegen.render.markdown.blocks import raw
from sitegen.render.markdown.code import MAX_COLOURED, escape, highlight
from sitegen.render.markdown.links import literal_target, resolve_links
from sitegen.render.markdown.spans import Spans
from sitegen.text.front_matter import KEY, split_front_matter

# A fence's language: the "rust" of "rust,ignore" or "rust title=x".
_LANGUAGE = re.compile(r"[\w+#.-]*")
# What GitHub may drop from a heading to make its id.
_NOT_WORD = re.compile(r"[^\w -]")
_TAG = re.compile(r"""<(?:[^<>"]++|"[^"]*+")*+>""")
_TABLE = '<div class="sg-scroll" tabindex="0"><table>'
_TABLE_END = "</table></div>"
# Tokens that start on a line, where a link to that line is better led to another.
_NO_PLACE = frozenset({"", "ul", "ol", "table", "thead", "tbody"})


class Heading(NamedTuple):
    level: int  # After the shift.
    text: str
    anchor: str  # The element's id, with the prefix.


class Passage:
    """A finding's text or a summary. It stands among others, so it has no ids and no real headings."""

    def __init__(self, links: Mapping[str, str]) -> None:
        self._addresses = {literal_target(target): address for target, address in links.items()}
        self._spans = Spans(self._adapt)
        self._referred: list[
            str
        ] = []  # The footnotes' labels, in the order in which the text refers to them.
        self._numbers: dict[str, int] = {}
        self._all_numbered = False
        self._code_seen = 0

    def render(self, text: str) -> str:
        if (paragraphs := blocks.only_paragraphs(text)) is not None:
            return "".join([f"<p>{self._spans.render(paragraph)}</p>" for paragraph in paragraphs])
        tokens, self._spans.references = blocks.parse(text, is_file=False)
        for token in tokens:
            if token.type in ("heading_open", "heading_close"):
                token.type, token.content = (
                    "html_block",
                    "<p><strong>" if token.nesting > 0 else "</strong></p>",
                )
        return self._with_footnotes(tokens)

    def _with_footnotes(self, tokens: list[Token]) -> str:
        body, notes = _split_footnotes(tokens)
        self._spans.footnotes = notes
        html = self._html(body)
        if not notes:
            return html
        items = []
        for number, label in enumerate(self._referred, 1):  # It grows, as a note may refer to another.
            items.append(self._footnote(number, self._html(notes[label])))
        self._all_numbered = True
        # One that only code mentions is shown too.
        items += [
            f"<li>{self._html(note)}</li>" for label, note in notes.items() if label not in self._numbers
        ]
        return f'{html}<ol class="sg-footnotes">{"".join(items)}</ol>'

    def _footnote(self, number: int, html: str) -> str:
        return f"<li>{html}</li>"

    def _html(self, tokens: list[Token]) -> str:
        for token in tokens:
            match token.type:
                case "inline":
                    html = self._spans.render(token.content)
                case "fence" | "code_block":
                    html = self._code(token)
                case "table_open" | "table_close":
                    html = _TABLE if token.nesting > 0 else _TABLE_END
                case "th_open" | "td_open" if token.attrs:  # The pages' policy forbids inline styles.
                    token.attrs = {"class": str(token.attrs["style"]).replace("text-align:", "align-")}
                    continue
                case _:
                    continue
            token.type, token.content = "html_block", html
        return blocks.write(tokens)

    def _code(self, token: Token) -> str:
        self._code_seen += len(token.content)
        language = _LANGUAGE.match(token.info.strip()) if self._code_seen <= MAX_COLOURED else None
        return highlight(token.content, language=language[0] if language else None)

    def _adapt(self, paragraph: Element) -> None:
        resolve_links(paragraph, self._address)
        for mark in paragraph.findall(".//sup[@note]"):
            label = mark.attrib.pop("note")
            if self._all_numbered:
                mark.text = f"[{label.lower()}]"
                continue
            if is_first := label not in self._numbers:
                self._referred.append(label)
            self._refer(mark, self._numbers.setdefault(label, len(self._referred)), is_first=is_first)

    def _address(self, target: str) -> str | None:
        return self._addresses.get(target)

    def _refer(self, mark: Element, number: int, *, is_first: bool) -> None:
        mark.text = f"[{number}]"


class Document(Passage):
    """A whole file. Its headings, named places, footnotes and marked lines have ids."""

    def __init__(self, links: Mapping[str, str], prefix: str, shift: int, marks: list[int]) -> None:
        super().__init__(links)
        self._prefix, self._shift, self._marks = prefix, shift, marks
        self._spans.is_file = True
        self._slugs: dict[str, int] = {}  # Each with the repeats that it has had.
        self._places: set[str] = set()  # The names of `<a id>` that are yet to be given.
        self.headings: list[Heading] = []

    def render(self, text: str) -> str:
        yaml, text = split_front_matter(text)
        tokens, self._spans.references = blocks.parse(text, is_file=True)
        if yaml:
            tokens.insert(0, raw(f"{_TABLE}<tbody>{_front_matter_rows(yaml)}</tbody>{_TABLE_END}"))
        self._find_ids(tokens)
        return self._with_footnotes(self._marked(tokens))

    def _find_ids(self, tokens: list[Token]) -> None:
        """Before all else, since a link may lead to a heading or a named place further down."""
        named: list[Element] = []
        labels = {token.meta["label"] for token in tokens if token.type == "footnote_open"}
        spans = Spans(
            lambda one: named.extend(_named_places(one)), self._spans.references, labels, is_file=True
        )
        for at, token in enumerate(tokens):
            if token.type == "heading_open":
                text = tokens[at + 1]
                html = spans.render(text.content)
                self._name(token, tokens[at + 2], html)
                if "<" not in text.content and "[" not in text.content and "<a " not in html:
                    text.type, text.content = "html_block", html  # It has no link, so this is final.
            elif token.type == "inline" and "</a>" in token.content.lower():
                spans.render(token.content)
        self._places = {place.attrib["anchor"].lower() for place in named} - {"", *self._slugs}
        self._slugs |= dict.fromkeys(self._places, 0)

    def _name(self, opening: Token, closing: Token, html: str) -> None:
        text = unescape(_TAG.sub("", html)).replace("\n", " ").strip()
        slug = stem = _slug(text)
        while slug in self._slugs:
            self._slugs[stem] += 1
            slug = f"{stem}-{self._slugs[stem]}"
        self._slugs[slug] = 0
        level = min(max(int(opening.tag[1]) + self._shift, 1), 6)
        opening.tag = closing.tag = f"h{level}"
        opening.attrs["id"] = self._prefix + slug
        self.headings.append(Heading(level, text, self._prefix + slug))

    def _marked(self, tokens: list[Token]) -> list[Token]:
        """Each marked line's id goes to the outermost block that starts there, or to the last one before."""
        starts = {0: -1}  # By line, the index of the block's token.
        for at, token in enumerate(tokens if self._marks else ()):
            if token.map and token.tag not in _NO_PLACE:
                starts.setdefault(token.map[0] + 1, at)
        lines = list(starts)
        anchors: dict[int, str] = defaultdict(str)  # By the index of the token that they go before.
        for line in self._marks:
            at, name = starts[lines[bisect_right(lines, line) - 1]], f"{self._prefix}L{line}"
            block = tokens[at] if at >= 0 else None
            if block and block.tag != "code" and not block.hidden and "id" not in block.attrs:
                block.attrs["id"] = name
            else:
                inside = at + block.nesting + (block.tag == "tr") if block else 0
                anchors[inside] = f'<span id="{name}"></span>{anchors[inside]}'
        marked: list[Token] = []
        for start, end in pairwise([0, *sorted(anchors), len(tokens) + 1]):
            marked += [*tokens[start:end], raw(anchors[end])]
        return marked

    def _adapt(self, paragraph: Element) -> None:
        for place in _named_places(paragraph):
            if (name := place.attrib["anchor"].lower()) in self._places:
                self._places.remove(name)
                place.tag, place.attrib = "span", {"id": self._prefix + name}
        super()._adapt(paragraph)

    def _address(self, target: str) -> str | None:
        if not target.startswith("#"):
            return super()._address(target)
        slug = unquote(target[1:]).lower().removeprefix("user-content-")
        return f"#{self._prefix}{slug}" if slug in self._slugs else None

    def _refer(self, mark: Element, number: int, *, is_first: bool) -> None:
        SubElement(mark, "a", href=f"#{self._prefix}FN{number}").text = f"[{number}]"
        if is_first:
            mark.set("id", f"{self._prefix}FNREF{number}")

    def _footnote(self, number: int, html: str) -> str:
        back = f'<a href="#{self._prefix}FNREF{number}" class="sg-back" title="Back to the text">↩</a>'
        end = "</p>" if html.endswith("</p>") else ""
        return f'<li id="{self._prefix}FN{number}">{html.removesuffix(end)}{back}{end}</li>'


def _split_footnotes(tokens: list[Token]) -> tuple[list[Token], dict[str, list[Token]]]:
    notes: dict[str, list[Token]] = {}
    inside: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == "footnote_open":
            inside.append(notes.setdefault(token.meta["label"], []))
        elif token.type == "footnote_close":
            inside.pop()
        else:
            inside[-1].append(token)
    return inside[0], notes


def _named_places(paragraph: Element) -> list[Element]:
    return paragraph.findall(".//*[@anchor]")


def _slug(text: str) -> str:
    """GitHub keeps letters, digits and the marks that combine with them."""
    kept = _NOT_WORD.sub(lambda m: m[0] if unicodedata.category(m[0])[0] == "M" else "", text.lower())
    return kept.replace(" ", "-") or "section"


def _front_matter_rows(yaml: str) -> str:
    """A row for each key. The YAML is never evaluated."""
    _, *entries = KEY.split(yaml)
    return "".join(
        f'<tr><th scope="row">{escape(_unquoted(key))}</th><td>{_shown(value)}</td></tr>'
        for key, value in zip(entries[::2], entries[1::2], strict=True)
    )


def _shown(value: str) -> str:
    first, _, rest = value.partition("\n")
    if not rest.strip():
        return escape(_unquoted(first))
    if first.strip():
        return escape(" ".join((rest if first.strip() in ("|", "|-", ">", ">-") else value).split()))
    return highlight(textwrap.dedent(rest), language="yaml")


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
