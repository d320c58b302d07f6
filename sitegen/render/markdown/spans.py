"""What is inside one paragraph, heading or cell. Python-Markdown renders it, and nh3 checks the result."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree.ElementTree import Element

from sitegen.model.markdown_cost import MAX_MARKS, MAX_PARAGRAPH_MARKS, TooCostly, count_marks
from sitegen.render.markdown.blocks import References
from sitegen.render.markdown.code import code_text, escape

_INDENT = re.compile(r"\n[ \t]+")
_LINE_END = re.compile(r"\n(?<!\\\n)(?<!  \n)")
# A line's end before a bold label: "\n**File:**", "\n**Fix**:".
_BEFORE_LABEL = re.compile(rf"{_LINE_END.pattern}(?=\*\*[^*\n]{{1,60}}(?:[:：]\*\*|\*\*[:：]))")
_WRAPPED_WIDTH = 50  # In bytes, which suits CJK's wide characters too.

_CODE = "\0"  # Stands for a code span.
# Markup whose words matter: an escape, a link, an address, a tag, an entity, or spaces that a break takes.
_WORDED = re.compile(
    r"\\|\]\(|://|\.(?<=[wW]{3}\.)|<(?:/|!--|(?i:br|img|source)\b|[\w.+-]++@)|&#?\w++;|\n(?<=   \n)"
)
# An underscore that could open emphasis and one that could close it: "_a", "b_".
_OPENING_UNDERSCORE = re.compile(r"_(?<![^\W_]_)")
_CLOSING_UNDERSCORE = re.compile(r"_(?![^\W_])")
# Stars and tildes, with the spaces and punctuation that decide what they mean: " **", ":** ".
_EMPHASIS = re.compile(r"((?:(?:  \n|[\W_])?[*~]++(?:  \n|[\W_](?<![*~]))?)++)")


@dataclass(slots=True)
class Spans:
    """Renders the paragraphs of one text."""

    adapt: Callable[[Element], None]  # Fits a paragraph's links and footnotes to the page.
    references: References = field(default_factory=dict)
    footnotes: Container[str] = ()
    is_file: bool = False
    marks: int = 0

    def render(self, text: str) -> str:
        text = "" if text.isspace() else _mark_breaks(text, in_file=self.is_file)
        html = self._by_shape(text)
        if html is None:
            self._spend(text)
            html = _convert(text, self)
        return html

    def _by_shape(self, text: str) -> str | None:
        """Python-Markdown is slow, and most paragraphs differ only in words that mean nothing to it.

        So it renders their shape, such as "**X:** X", once, and each paragraph's words and code are put in.
        """
        parts = text.split("`")
        prose = _CODE.join(parts[::2])
        if len(parts) % 2 == 0 or "``" in text or "\\`" in text or self._has_worded_markup(prose):
            return None
        if "*" in prose or "~~" in prose:
            shape, words = _shape_and_words(prose)
            self._spend(shape)
            html = _template(shape) % tuple(map(escape, words))
        else:
            html = escape(prose)
        html = html.replace("  \n", "<br>")
        if len(parts) == 1:
            return html
        parts[::2] = html.split(_CODE)
        parts[1::2] = [f"<code>{escape(code_text(code))}</code>" for code in parts[1::2]]
        return "".join(parts)

    def _has_worded_markup(self, prose: str) -> bool:
        return bool(
            _WORDED.search(prose)
            or ("[" in prose and (self.references or self.footnotes))
            or ("_" in prose and _OPENING_UNDERSCORE.search(prose) and _CLOSING_UNDERSCORE.search(prose))
        )

    def _spend(self, text: str) -> None:
        marks = count_marks(text)
        self.marks += marks
        if marks > MAX_PARAGRAPH_MARKS or self.marks > MAX_MARKS:
            raise TooCostly


def _shape_and_words(prose: str) -> tuple[str, list[str]]:
    end = max(prose.rfind("*"), prose.rfind("~")) + len("*  \n")  # The search is slow, so it stops here.
    pieces = _EMPHASIS.split(prose[:end])
    pieces[-1] += prose[end:]
    words = pieces[::2]
    pieces[::2] = [word and "X" for word in words]
    return "".join(pieces), [word for word in words if word]


@lru_cache(maxsize=4096)
def _template(shape: str) -> str:
    html = _convert(shape.replace(_CODE, "`code`"), Spans(adapt=lambda paragraph: None))
    return html.replace("<code>code</code>", _CODE).replace("%", "%%").replace("X", "%s")


def _convert(text: str, spans: Spans) -> str:
    from sitegen.render.markdown.extension import convert  # A build that renders nothing need not load it.

    return convert(text, spans)


def _mark_breaks(paragraph: str, *, in_file: bool) -> str:
    """The paragraph without indents, and with two spaces at each line end that is to show.

    GitHub joins the lines of a file, and keeps those of a comment. A finding's text may be either: prose
    that was wrapped, or steps and unfenced code, which can't be read once they are joined.
    """
    if "\n" not in paragraph:
        return paragraph
    flush = _INDENT.sub("\n", paragraph)
    joined = in_file or (flush == paragraph and _is_wrapped(flush))
    return (_BEFORE_LABEL if joined else _LINE_END).sub("  \n", flush)


def _is_wrapped(paragraph: str) -> bool:
    lines = paragraph.split("\n")[:-1]
    return all(len(line.encode()) >= _WRAPPED_WIDTH and line[-1] not in "{}" for line in lines)
