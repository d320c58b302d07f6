"""Inline Markdown as plain text."""

import html
import re
from functools import lru_cache

from sitegen.text.likeness import LONGEST_TEXT

MAX_TITLE_LENGTH = 140

# A code span: `x`, ``a ` b``.
CODE_SPAN = re.compile(r"(``[^\n]{1,400}?``|`[^`]{1,400}`)")
# A link or image: [text](address).
_LINK = re.compile(r"!?\[((?:[^\[\]]|\[[^\[\]]{0,40}\]){0,300})\]\([^()\s]{0,400}(?: \"[^\"]{0,200}\")?\)")
# Marks of emphasis, and the tags that stand for them: **, ~~, <b>, <br/>.
_MARKS = re.compile(r"\*{2,3}|~~|</?(?:b|i|em|strong|summary|details|sub|sup|span|a)(?: [^<>]{0,200})?>")
# A break in HTML: "<br>", "</p>".
_BREAK = re.compile(r"<br ?/?>|</?p>")
# Emphasis that only a pair makes: *word*, _two words_, __two words__ (but __init__ is a name).
_PAIRED = re.compile(r"(?<![\w*\\])(\*|_|__(?!\w{1,40}__))(?=[^\s*_])([^*_]{1,300})(?<=\S)\1(?![\w*])")
# Any character that may open markup: the "*" of "*word*".
_MARKUP = re.compile(r"[*~<\\&\[\ue000]")
_OPENING_UNDERSCORE = re.compile(r"_(?<![^\W_]_)")
# An escaped mark: "\*".
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
# "&amp;", "&#39;".
_ENTITY = re.compile(r"&#?\w{2,8};")
# The end of a sentence, but not that of "e.g." or "vs.".
_FULL_STOP = re.compile(
    r"[.!?。！？](?:(?<=[。！？])|(?=\s|$)(?<!e\.g.)(?<!i\.e.)(?<!\bvs.)(?<!\betc.)(?<!\bcf.)(?<!\..))"
)
# Where a long sentence may be cut: "a; b", "a — b".
_CLAUSE_END = re.compile(r"[;:,](?=\s)| [—–(]| --? |[；：，、（]")
_HIDDEN = "\ue000"  # Stands for a code span, so that no rule for prose touches it.


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """The start of the text on one line, without links or emphasis. Backticks stay."""
    text = text[:LONGEST_TEXT]
    if not (_MARKUP.search(text) or ("_" in text and _OPENING_UNDERSCORE.search(text))):
        return " ".join(text.split())
    parts = CODE_SPAN.split(text.replace(_HIDDEN, ""))
    prose = _HIDDEN.join(parts[::2])
    prose = _LINK.sub(r"\1", prose) if "](" in prose else prose
    prose = _MARKS.sub("", _BREAK.sub(" ", prose) if "<" in prose else prose)
    prose = _PAIRED.sub(r"\2", prose) if "*" in prose or "_" in prose else prose
    prose = _ESCAPE.sub(r"\1", prose) if "\\" in prose else prose
    prose = _ENTITY.sub(lambda entity: html.unescape(entity[0]), prose) if "&" in prose else prose
    spans = iter(parts[1::2])
    return " ".join(re.sub(_HIDDEN, lambda _: next(spans, ""), prose).split())


def first_sentence(text: str) -> str:
    """A title for prose that has none: its first sentence, cut at a clause or word where it is long."""
    text = plain(text)
    masked = CODE_SPAN.sub(lambda span: "x" * len(span[0]), text)
    stop = _FULL_STOP.search(masked, 8)
    end = stop.start() + (stop[0] in "?？") if stop else len(text)
    if end <= MAX_TITLE_LENGTH:
        return text[:end].rstrip(" :：.。")
    clauses = [m.start() for m in _CLAUSE_END.finditer(masked, MAX_TITLE_LENGTH // 3, MAX_TITLE_LENGTH)]
    whole = [at for at in clauses if masked.count("(", 0, at) == masked.count(")", 0, at)]
    strong = [at for at in whole if masked[at] not in ",，、"]
    if strong:
        return text[: strong[-1]].rstrip()
    space = masked.rfind(" ", MAX_TITLE_LENGTH // 3, MAX_TITLE_LENGTH)
    cut = text[: whole[-1] if whole else space if space > 0 else MAX_TITLE_LENGTH - 2].rstrip()
    return f"{cut}{'`' * (cut.count('`') % 2)}…"


def ends_in_a_colon(markdown: str) -> bool:
    """True of "Risks:" and "**Risks:**"."""
    return markdown.rstrip("*").endswith((":", "："))
