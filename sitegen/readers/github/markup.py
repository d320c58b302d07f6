"""The Markdown and HTML that bots write their comments in."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sitegen.readers.prose import plain
from sitegen.readers.prose.inline import CODE_SPAN

# A line that opens or closes a fence, in a quote or not: "> ```diff".
_FENCE = re.compile(r"^[ \t>]*+(`{3,}+|~{3,}+)([^`\n]*)$", re.MULTILINE)
_NOT_A_LINE_END = re.compile(r"[^\n]")
_FOLD_TAG = re.compile(r"<(/?)details(?: [^<>]{0,80})?>")
_SUMMARY = re.compile(r"[\s>]*+<summary>(.{0,4000}?)</summary>", re.DOTALL)
_QUOTE = re.compile(r"^> ?", re.MULTILINE)
# "<!-- fingerprint -->", "[//]: # (fingerprint)".
HIDDEN = re.compile(r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->|^\[//\]: #[^\n]*", re.MULTILINE)
# An image and its alternative text: '<img alt="P1" src="…">', "![high](…)".
_IMAGE = re.compile(r"<img\b[^<>]{0,2000}>|!\[([^\[\]\n]{0,100})\]\([^()\s]{0,2000}\)")
_ALT = re.compile(r"""\balt=["']([^"']{0,100})""")
# What only lays a comment out: "<blockquote>", '<a href="…">', "</td>".
_LAYOUT = re.compile(
    r"</?(?:a|blockquote|picture|source|su[bp]|div|p|pre|ins|s|hr|dl|dd|t[dr]|table|tbody|thead|h[1-6])"
    r"(?: [^<>]*+)?/?>"
)
# Tags that Markdown has a mark for. Qodo sets names in bold italics.
_MARKED = re.compile(r"<b><i>|</i></b>|</?(?:code|b|strong)>|<br ?/?>")
_MARKS = {"<b><i>": "`", "</i></b>": "`", "<code>": "`", "</code>": "`"}
_ENTITY = re.compile(r"&#?\w{2,8};")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n){2,}")
# A rule at either end, which parted the text from what was taken out.
_LOOSE_RULE = re.compile(r"\A(?:[-_]{3,}+\s*+)+|\n[-_]{3,}+\Z")


@dataclass(frozen=True, slots=True)
class Fold:
    """A `<details>` block, and where it lies in its text."""

    summary: str
    body: str
    start: int
    end: int

    @property
    def label(self) -> str:
        return line_of(self.summary)


def without_fences(text: str) -> str:
    """The text with its fenced code blanked, so that a place in one is the same place in the other."""
    pieces, done, opened = [], 0, None
    for fence in _FENCE.finditer(text):
        if opened is None:
            opened = fence
        elif _closes(fence, opened):
            code = text[opened.start() : fence.end()]
            pieces += [text[done : opened.start()], _NOT_A_LINE_END.sub("\0", code)]
            done, opened = fence.end(), None
    return "".join((*pieces, text[done:]))


def _closes(fence: re.Match[str], opened: re.Match[str]) -> bool:
    # A diff of a Markdown file has that file's fences, set in by a space.
    is_quoted = opened[2] == "diff" and fence.start(1) - fence.start() > opened.start(1) - opened.start()
    return fence[1].startswith(opened[1]) and not fence[2].strip() and not is_quoted


def without_code(text: str) -> str:
    """Likewise, with code spans blanked too."""
    lines = without_fences(text).split("\n")
    return "\n".join(CODE_SPAN.sub(lambda span: "\0" * len(span[0]), line) for line in lines)


def replace_in_prose(pattern: re.Pattern[str], by: str | Callable[[str], str], text: str) -> str:
    """The text with each match outside code replaced."""
    pieces, done = [], 0
    for match in pattern.finditer(without_code(text)) if pattern.search(text) else ():
        pieces += [text[done : match.start()], by if isinstance(by, str) else by(match[0])]
        done = match.end()
    return "".join((*pieces, text[done:]))


def folds(text: str) -> list[Fold]:
    """The outermost folds. One that is never closed runs to the end."""
    found, depth, opening = [], 0, None
    for tag in _FOLD_TAG.finditer(without_code(text)) if "<details" in text else ():
        if not tag[1]:
            opening, depth = opening or tag, depth + 1
        elif opening and not (depth := depth - 1):
            found.append(_fold(text, opening, tag.start(), tag.end()))
            opening = None
    return [*found, _fold(text, opening, len(text), len(text))] if opening else found


def _fold(text: str, opening: re.Match[str], close: int, end: int) -> Fold:
    inside, start = text[opening.end() : close], opening.start()
    before = text[max(0, start - 4) : start].rpartition("\n")[2]
    if before.strip() == ">":
        inside, start = _QUOTE.sub("", inside), start - len(before)
    summary = _SUMMARY.match(inside)
    return Fold(summary[1] if summary else "", inside[summary.end() if summary else 0 :], start, end)


def folds_named(label: re.Pattern[str], text: str, depth: int = 3) -> Iterator[tuple[re.Match[str], Fold]]:
    """The folds with such a label, also inside others."""
    for fold in folds(text):
        if match := label.search(fold.label):
            yield match, fold
        elif depth > 1:
            yield from folds_named(label, fold.body, depth - 1)


def outside(text: str, taken: list[Fold]) -> str:
    """The text without these folds."""
    starts, ends = [0, *(fold.end for fold in taken)], [*(fold.start for fold in taken), len(text)]
    return "\n".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def entries(opening: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each match outside fences, with the text from its end to the next."""
    matches = list(opening.finditer(without_fences(text)))
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        yield match, text[match.end() : following.start() if following else len(text)]


def image_words(text: str) -> list[str]:
    """The alternative text of each image, which is where most bots state a severity."""
    alts = (image[1] or "".join(_ALT.findall(image[0])[:1]) for image in _IMAGE.finditer(text))
    return [alt for alt in alts if alt]


def as_markdown(text: str) -> str:
    """What a reader of the comment sees, less its badges and buttons. The site shows HTML as written."""
    for unseen in (HIDDEN, _IMAGE, _LAYOUT):
        text = replace_in_prose(unseen, "", text)
    text = replace_in_prose(_ENTITY, html.unescape, text)
    text = replace_in_prose(_MARKED, lambda tag: _MARKS.get(tag, " " if "br" in tag else "**"), text)
    return _LOOSE_RULE.sub("", replace_in_prose(_BLANK_LINES, "\n\n", text).strip()).strip()


def line_of(text: str) -> str:
    """Markup as plain text on one line."""
    return plain(as_markdown(text[:4000]))
