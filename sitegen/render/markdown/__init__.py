"""Markdown and code as HTML that reads as on GitHub, and in which untrusted text stays text.

A text takes three steps, and only strings and markdown-it's tokens pass between them:

1. `blocks` finds its paragraphs, lists, tables and code with markdown-it, as the readers do.
2. `spans` has Python-Markdown render what is inside each paragraph, with our `extension`.
3. `document` adds what the page needs, such as ids and footnotes, and has markdown-it write the HTML.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from markupsafe import Markup

from sitegen.model.markdown_cost import MAX_PARAGRAPH_MARKS, TooCostly, too_costly
from sitegen.render.markdown.code import CODE_SPAN, as_written, code_text, highlight, normalize
from sitegen.render.markdown.document import Document, Heading, Passage
from sitegen.render.markdown.links import definitions, local_targets, with_definitions

__all__ = [
    "Heading",
    "RenderedDocument",
    "definitions",
    "heading_anchors",
    "highlight",
    "local_targets",
    "render_document",
    "render_text",
    "render_title",
    "with_definitions",
]

_ID = re.compile(r'<(?:h\d|span) id="([^"]*)"')


class RenderedDocument(NamedTuple):
    html: Markup
    headings: tuple[Heading, ...]


@lru_cache(maxsize=4096)
def render_title(text: str) -> Markup:
    """Plain text in which only backticks mark code."""
    text = normalize(text)
    if not 1 < text.count("`") <= MAX_PARAGRAPH_MARKS:
        return Markup.escape(text)
    parts = CODE_SPAN.split(text)
    html = [Markup.escape(parts[0])]
    for code, after in zip(parts[2::3], parts[3::3], strict=True):
        html.append(Markup(f"<code>{Markup.escape(code_text(code))}</code>{Markup.escape(after)}"))
    return Markup("".join(html))


@lru_cache(maxsize=1024)
def render_text(text: str, links: tuple[tuple[str, str], ...] = ()) -> Markup:
    """A text among others on a page. A local link or image works if `links` pairs it with an address."""
    text = normalize(text)
    try:
        return as_written(text) if too_costly(text) else Markup(Passage(dict(links)).render(text))
    except TooCostly:
        return as_written(text)


def render_document(
    text: str, *, prefix: str, shift: int, marks: Iterable[int] = (), links: Mapping[str, str] | None = None
) -> RenderedDocument:
    """The report with its headings `shift` levels down, and `prefix` before each id.

    Each line number in `marks` gets the id `{prefix}L{line}` at its block. `links` gives the address of a
    local target as written; other local links and images become text.
    """
    text, lines = normalize(text), sorted(set(marks))
    if not too_costly(text):
        with suppress(TooCostly):
            document = Document(links or {}, prefix, shift, lines)
            return RenderedDocument(Markup(document.render(text)), tuple(document.headings))
    return RenderedDocument(_unrendered(text, prefix, lines), ())


@lru_cache(maxsize=64)
def heading_anchors(text: str) -> frozenset[str]:
    """The ids that `render_document` gives the headings and named places, without the prefix."""
    return frozenset(map(unescape, _ID.findall(str(render_document(text, prefix="", shift=0).html))))


def _unrendered(text: str, prefix: str, marks: list[int]) -> Markup:
    """The text as it is, cut into blocks at the marks."""
    lines = text.split("\n")
    starts = [max(line - 1, 0) for line in marks]
    anchors = [Markup(), *(Markup('<span id="{}L{}"></span>').format(prefix, line) for line in marks)]
    parts = ("\n".join(lines[start:end]) for start, end in zip([0, *starts], [*starts, None], strict=True))
    return Markup().join(
        anchor + (as_written(part) if part else "") for anchor, part in zip(anchors, parts, strict=True)
    )
