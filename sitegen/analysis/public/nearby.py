"""Which words the withheld findings' titles have at each place in the code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sitegen.analysis.public.screen import words_of
from sitegen.model import Finding

_NEARBY_LINES = 3
_LONGEST_RANGE = 200
_BLOCK_LINES = 256
_ANY_WORD = ""

_Block = tuple[str, int | None]  # A file's name, and which of its blocks of lines; None where it has no line.


class Nearby:
    """Lines are the bits of a number for each block, so a range costs no more than a line."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._lines: dict[_Block, dict[str, int]] = defaultdict(dict)
        for finding in findings:
            words = {_ANY_WORD, *words_of(finding.title)}
            for block, lines in _blocks(finding, margin=_NEARBY_LINES):
                known = self._lines[block]
                known.update({word: known.get(word, 0) | lines for word in words})

    def touches(self, finding: Finding) -> bool:
        return self.most_shared(finding, {_ANY_WORD}) > 0

    def most_shared(self, finding: Finding, words: set[str]) -> int:
        """The most of these words that are at any one of the finding's places."""
        counts = (
            sum(bool(known.get(word, 0) & lines) for word in words)
            for block, lines in _blocks(finding, margin=0)
            if (known := self._lines.get(block))
        )
        return max(counts, default=0)


def _blocks(finding: Finding, margin: int) -> Iterator[tuple[_Block, int]]:
    """The lines that it covers, by file name alone, as agents disagree on where paths start."""
    for location in finding.locations:
        name = location.path.rpartition("/")[2]
        if location.line is None:
            yield (name, None), 1
            continue
        last = min(max(location.end_line or 0, location.line), location.line + _LONGEST_RANGE)
        block, first = divmod(location.line - margin, _BLOCK_LINES)
        covered = (2 ** (last - location.line + 2 * margin + 1) - 1) << first
        spill, lines = divmod(covered, 2**_BLOCK_LINES)
        yield (name, block), lines
        if spill:
            yield (name, block + 1), spill
