"""Finds quoted code in a file, though the reviewer shortened, re-indented or annotated it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from sitegen.model import Finding, Run, Snippet

# Where code was left out: "...", "…", "/* ... */", "[snip]", or was redacted: "[redacted token]".
_GAP = re.compile(r"/\* ?(?:\.\.\.|…)[^*]{0,80}\*/|\.{3,}|…|\[(?:snip|truncated|redacted)[^\]]{0,40}\]", re.I)
# The start of a comment or of a pointer: "x = 1  # why", "// note", "f() <-- here".
_REMARK = re.compile(r"(?:^|\s)(?://|#(?:\s|$)|/\*|<--|←|--\s)")
# A line number before the code: "12: ", "L12 | ", "  12→".
_GUTTER = re.compile(r"L?\d{1,6}(?: ?[:|→]|\t|  )")
_LOOSE_ENDS = ",;{}"  # A formatter adds or drops these, and a shortened line closes its block early.
_SHORTEST_PIECE = 3
_SHORTEST_VERBATIM = 20
_MOST_LINES = 60
_LONGEST_LINE = 500
TEXT_SEEN = 3000
_CODE_SPAN = re.compile(r"`([^`\n]{4,120})`")
# A name that no prose has: "max_size", "allSettled", "RateLimiter".
NAME = re.compile(r"\b(?:[A-Za-z][A-Za-z\d]*_\w+|[A-Za-z][a-z\d]+[A-Z]\w+)\b(?!\.[a-z]{1,4}\b(?!\()|/)")


class Source:
    """A version of a file. Whitespace never counts, so formatters and line ends change nothing."""

    def __init__(self, text: str) -> None:
        self._text = text.removeprefix("\ufeff")

    @cached_property
    def squashed(self) -> str:
        return _squash(self._text)

    @cached_property
    def lines(self) -> list[str]:
        return self._text.split("\n")

    def holds(self, piece: str) -> bool:
        return piece in self.squashed

    def names(self, name: str) -> bool:
        return name in self._text

    def line_naming(self, stated_id: str) -> str | None:
        """The first line that has the id as a word."""
        if stated_id not in self._text:
            return None
        whole = re.compile(rf"(?<![\w-]){re.escape(stated_id)}(?![\w-])")
        return next((line for line in self.lines if stated_id in line and whole.search(line)), None)

    def has_verbatim(self, snippet: Snippet) -> bool:
        code = snippet.code.strip()
        return len(code) >= _SHORTEST_VERBATIM and code in self._text

    def pieces(self) -> set[str]:
        """Its lines, as they would be if quoted whole."""
        lines = self._text.replace('"', "'").replace(" ", "").replace("\t", "").split()
        return {line.strip(_LOOSE_ENDS) for line in lines}


@dataclass(frozen=True)
class Quote:
    """Pieces of code without whitespace. Remarks are apart, as they are often the reviewer's own."""

    code: frozenset[str]
    remarks: frozenset[str]

    @property
    def pieces(self) -> frozenset[str]:
        return self.code | self.remarks

    def share_in(self, source: Source) -> float:
        """How much of it the source holds, from 0 to 1."""
        telling = self.code or self.remarks
        return sum(len(piece) for piece in telling if source.holds(piece)) / sum(map(len, telling))


def cited_names(finding: Finding, run: Run) -> list[str]:
    prose = f"{finding.title}\n{finding.description[:TEXT_SEEN]}"
    is_marked = run.inferred or "`" in prose
    return list(dict.fromkeys(NAME.findall(" ".join(_CODE_SPAN.findall(prose)) if is_marked else prose)))[:12]


def quote_of(snippets: Iterable[Snippet]) -> Quote | None:
    return quote_of_lines([line for snippet in snippets for line in _reviewed_lines(snippet)])


def quote_of_lines(lines: list[str]) -> Quote | None:
    """None where the lines hold nothing to look for."""
    code: set[str] = set()
    remarks: set[str] = set()
    for whole in lines[:_MOST_LINES]:
        line = whole[:_LONGEST_LINE]
        if remark := _REMARK.search(line):
            line, note = line[: remark.start()], line[remark.start() :]
            if not _GAP.search(note):
                remarks.update(_pieces(note))
        code.update(_pieces(line))
    return Quote(frozenset(code), frozenset(remarks)) if code or remarks else None


def _reviewed_lines(snippet: Snippet) -> list[str]:
    lines = [line for line in map(str.strip, snippet.code.split("\n", _MOST_LINES)[:_MOST_LINES]) if line]
    if snippet.language in ("diff", "patch") or (lines and lines[0].startswith(("@@ ", "--- a/"))):
        # The change under review or a fix for it? Only the lines that it leaves alone are sure.
        return [line for line in lines if not line.startswith(("+", "-", "@@"))]
    if all(_GUTTER.match(line) or _GAP.fullmatch(line) for line in lines):
        return [line[gutter.end() :] for line in lines if (gutter := _GUTTER.match(line))]
    return lines


def _pieces(text: str) -> Iterator[str]:
    for part in _GAP.split(text):
        piece = _squash(part).strip(_LOOSE_ENDS)
        if len(piece) >= _SHORTEST_PIECE and any(map(str.isalnum, piece)):
            yield piece


def _squash(text: str) -> str:
    return "".join(text.replace('"', "'").split())
