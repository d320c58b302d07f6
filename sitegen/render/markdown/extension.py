"""Python-Markdown, set to GitHub's rules for one paragraph, with nh3 behind it.

A tag that reviewers use for looks becomes an element of our own, so no HTML reaches a page as it was
written. It counts only if it is closed and has harmless attributes: `List<b>` and quoted attacks stay text.
"""

import re
import string
import threading
from contextvars import ContextVar
from functools import cache
from html import unescape
from html.entities import html5
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement

import nh3
from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.extensions import Extension
from markdown.inlinepatterns import InlineProcessor, SubstituteTagInlineProcessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString
from markdown_it.common.utils import normalizeReference

from sitegen.model.markdown_cost import MAX_DEPTH, TooCostly
from sitegen.render.markdown.code import CODE_SPAN, code_text, normalize
from sitegen.render.markdown.links import BARE, DESTINATION, literal_target, may_lead_somewhere

if TYPE_CHECKING:
    from sitegen.render.markdown.spans import Spans

Read = tuple[Element, int] | None  # The element that starts at a match, and where it ends.

# A link's text, with one level of brackets inside it: "[a [b] c]".
_LINK_TEXT = re.compile(r"\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]")
# What follows it in an inline link: "(a.md)", '(<a b.md> "title")'.
_TARGET = re.compile(rf"""\(\s*+{DESTINATION}(?:\s++("[^"]*+"|'[^']*+'|\([^()]*+\)))?\s*+\)""")
# What follows it in a reference: "[label]", "[]".
_LABEL = re.compile(r"\[([^\[\]]*+)\]")
# An index and a call, which GitHub would take for a link: the "[0](event)" of "handlers[0](event)".
_CALL = re.compile(r"(?<=[\w)\]])\[[^\[\]]*+\]\([^/#()]*+\)", re.ASCII)

_CODE = "samp"  # Becomes `code` once its escapes are undone, which Python-Markdown does not do in code.
# Each tag, and the element that it becomes.
_PAIRED = {
    **{name: name for name in ("a", "kbd", "sub", "sup", "ins", "mark", "small")},
    **dict.fromkeys(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6"), "strong"),
    **dict.fromkeys(("i", "em", "var"), "em"),
    **dict.fromkeys(("code", "tt", "samp"), _CODE),
    **dict.fromkeys(("del", "s", "strike"), "del"),
    **dict.fromkeys(("p", "center", "picture"), BARE),
}
_SINGLE = {"br": "br", "img": "img", "source": BARE}
_HARMLESS = "href|src|srcset|alt|title|width|height|align|media|name|id|target|rel"
# An attribute, with its value in one of three groups: href="a", alt='b', width=10.
_ATTRIBUTE = rf"""\s++({_HARMLESS})=(?:"([^"<>]*+)"|'([^'<>]*+)'|([^\s"'<>]++))"""
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.IGNORECASE)
_TAG = rf"(?ai:<({'|'.join([*_PAIRED, *_SINGLE])})((?:{_ATTRIBUTE})*+)\s*+/?>)"
_LINE_END = re.compile(r" *+\n")
# How far an end is looked for. The bounds keep the time linear.
_MAX_LENGTH = 5000
_MAX_TAG_DEPTH = 4

_CLEANER = nh3.Cleaner(
    tags={*_PAIRED.values(), *_SINGLE.values(), "code", "span"} - {BARE, _CODE},
    attributes={"a": {"href", "title"}, "img": {"src", "alt", "title"}, "span": {"id"}, "sup": {"id"}},
    url_schemes={"http", "https", "mailto"},
)
_spans: ContextVar["Spans"] = ContextVar("spans")
_converting = threading.Lock()


def convert(text: str, spans: "Spans") -> str:
    """The HTML inside a paragraph. The `<p>` around it is not on nh3's list, and so goes."""
    _spans.set(spans)
    with _converting:
        try:
            return _CLEANER.clean(_markdown().reset().convert(text))
        except RecursionError:
            raise TooCostly from None


@cache
def _markdown() -> Markdown:
    return Markdown(
        extensions=["pymdownx.betterem", "pymdownx.tilde", "pymdownx.magiclink", _GitHub()],
        extension_configs={"pymdownx.tilde": {"subscript": False}},
    )


class _GitHub(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.ESCAPED_CHARS = list(string.punctuation)
        md.preprocessors.deregister("normalize_whitespace")
        md.preprocessors.deregister("html_block")
        md.parser.blockprocessors.register(_Paragraph(md.parser), "whole_paragraph", 1000)
        md.treeprocessors.deregister("prettify")
        md.treeprocessors.register(_Finish(md), "finish", -10)
        for name in ("reference", "image_reference", "short_reference", "short_image_ref"):
            md.inlinePatterns.deregister(name)
        for name in ("automail", "magic-mail", "html"):
            md.inlinePatterns.deregister(name)
        # The highest goes first. Stock patterns read escapes at 180, addresses at 85 and emphasis at 60.
        add = md.inlinePatterns.register
        add(_Code(r"\\.|`+", md), "backtick", 190)
        add(_Comment("<!--", md), "comment", 186)
        add(
            _Autolink(r"<(?<!\\<)(https?://[^\s<>]++|[\w.+-]++@[\w-]++(?:\.[\w-]++)++)>", md), "autolink", 183
        )
        for level in range(_MAX_TAG_DEPTH):  # What a pattern has matched is read only by those after it.
            add(_Tag(_TAG, md), f"tag{level}", 175 - level)
        add(_Footnote(r"\[(\^[^\[\]\s]++)\]", md), "footnote", 165)
        add(_Link(r"\[(?<!!\[)", md), "link", 160)
        add(_Link(r"!\[", md), "image_link", 150)
        add(SubstituteTagInlineProcessor(r"(?:(?<! ) {2,}+|\\)\n", "br"), "linebreak", 100)
        # An address may follow CJK punctuation, once that is set apart.
        add(_Literal(r"[：，。（](?=https?://|www\.)", md), "before_address", 90)
        add(_Entity(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,32});", md), "entity", 80)
        # Keeps `__init__.py` a name, where GitHub would show a bold "init".
        add(_Literal(r"__(?<!\w__)[a-z][a-z\d]*+(?:_[a-z\d]++)*+__(?!\w)", md), "dunder", 70)


class _Paragraph(BlockProcessor):
    """The text is one paragraph, however it begins: its blocks were found already."""

    def test(self, parent: Element, block: str) -> bool:
        return True

    def run(self, parent: Element, blocks: list[str]) -> None:
        SubElement(parent, "p").text = blocks.pop(0)


class _Finish(Treeprocessor):
    def run(self, root: Element) -> None:
        _spans.get().adapt(root)
        self._spell(root, 0)

    def _spell(self, element: Element, depth: int) -> None:
        """Entities were read already, and the serializer would pass `&lt;` on as one."""
        if depth > MAX_DEPTH:
            raise TooCostly
        element.tag = "code" if element.tag == _CODE else element.tag
        element.text = (element.text or "").replace("&", "&amp;")
        element.tail = (element.tail or "").replace("&", "&amp;")
        element.attrib = {name: value.replace("&", "&amp;") for name, value in element.items()}
        for child in element:
            self._spell(child, depth + 1)


def _final(tag: str, text: str, **attributes: str) -> Element:
    """An element whose text no later pattern reads."""
    element = Element(tag, attributes)
    element.text = AtomicString(text)
    return element


class _Pattern(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element | None, int | None, int | None]:  # type: ignore[override]
        found = self.read(m, data)
        return (found[0], m.start(), found[1]) if found else (None, None, None)

    def read(self, m: re.Match[str], data: str) -> Read:
        raise NotImplementedError


class _Literal(_Pattern):
    def read(self, m: re.Match[str], data: str) -> Read:
        return _final(BARE, m[0]), m.end()


class _Entity(_Pattern):
    def read(self, m: re.Match[str], data: str) -> Read:
        is_known = m[0][1] == "#" or m[0][1:] in html5
        return (_final(BARE, normalize(unescape(m[0]))), m.end()) if is_known else None


class _Code(_Pattern):
    """Closes a span only with as many backticks as opened it."""

    def read(self, m: re.Match[str], data: str) -> Read:
        span = CODE_SPAN.match(data, m.start())
        return (_final("code", code_text(span[2])), span.end()) if span else None


class _Autolink(_Pattern):
    def read(self, m: re.Match[str], data: str) -> Read:
        address = self.unescape(m[1])
        return _final("a", address, href=address if "://" in address else f"mailto:{address}"), m.end()


class _Footnote(_Pattern):
    def read(self, m: re.Match[str], data: str) -> Read:
        label = normalizeReference(m[1])
        return (Element("sup", note=label), m.end()) if label in _spans.get().footnotes else None


class _Link(_Pattern):
    """Links and images, inline or by reference, in linear time. The stock patterns take quadratic."""

    def read(self, m: re.Match[str], data: str) -> Read:
        text = _LINK_TEXT.match(data, m.end() - 1)
        found = text and not _CALL.match(data, m.start()) and self._target(text, data)
        if not text or not found:
            return None
        target, title, end = found
        if m[0] == "[":
            element = Element("a", href=target)
            element.text = text[1]
        else:
            element = Element("img", src=target, alt=self.unescape(text[1]))
        if title:
            element.set("title", title)
        return element, end

    def _target(self, text: re.Match[str], data: str) -> tuple[str, str, int] | None:
        if inline := _TARGET.match(data, text.end()):
            target, title = inline[1] or inline[2] or "", (inline[3] or "")[1:-1]
            return literal_target(self.unescape(target)), literal_target(self.unescape(title)), inline.end()
        label = _LABEL.match(data, text.end())
        defined = _spans.get().references.get(normalizeReference(label[1] if label and label[1] else text[1]))
        return (*defined, (label or text).end()) if defined else None


class _Comment(_Pattern):
    def read(self, m: re.Match[str], data: str) -> Read:
        end = data.find("-->", m.end(), m.end() + _MAX_LENGTH)
        return None if end < 0 or data.endswith("\\", 0, m.start()) else (Element(BARE), end + 3)


class _Tag(_Pattern):
    def read(self, m: re.Match[str], data: str) -> Read:
        name = m[1].lower()
        found = _ATTRIBUTES.findall(m[2])
        given = {key.lower(): unescape(self.unescape("".join(value))) for key, *value in found}
        element = _element(name, given)
        if element is None:
            return None
        if name in _SINGLE:
            line_end = name == "br" and _LINE_END.match(data, m.end())
            return element, (line_end or m).end()
        if not (closing := _closing(name, data, m.end())):
            return None
        element.text = data[m.end() : closing.start()]
        return element, closing.end()


def _element(name: str, given: dict[str, str]) -> Element | None:
    if name == "a" and given and "href" not in given:  # A place to link to, which shows nothing.
        return Element(BARE, anchor=given.get("name") or given.get("id", ""))
    if name in ("a", "img"):
        key = "href" if name == "a" else "src"
        kept = {key: given[key] for key in (key, "alt", "title") if key in given}
        return Element(name, kept) if may_lead_somewhere(given.get(key, "")) else None
    return Element(_PAIRED[name] if name in _PAIRED else _SINGLE[name])


def _closing(name: str, data: str, start: int) -> re.Match[str] | None:
    depth = 1
    for tag in re.compile(rf"(?i)<(?:(/){name}>|{name}[\s>])").finditer(data, start, start + _MAX_LENGTH):
        depth += -1 if tag[1] else 1
        if not 0 < depth <= _MAX_TAG_DEPTH:
            return None if depth else tag
    return None
