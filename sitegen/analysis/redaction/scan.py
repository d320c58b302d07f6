"""A text that is being searched for secrets, and the spans that are found in it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple


class Span(NamedTuple):
    """A stretch of a text that must be removed."""

    start: int
    end: int
    kind: Literal["secret", "home"] = "secret"


class Scan:
    """Runs a pattern only where a plain search finds its first word, which is many times faster."""

    __slots__ = ("folded", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        # Only ASCII is folded, so that positions agree.
        self.folded = (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()

    def matches(self, word: str, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Each match of the pattern that starts where the lower-case word does, in any case."""
        at = self.folded.find(word)
        while at >= 0:
            if match := pattern.match(self.text, at):
                yield match
            at = self.folded.find(word, at + len(word))

    def before(self, at: int, length: int = 64) -> str:
        return self.text[max(0, at - length) : at]
