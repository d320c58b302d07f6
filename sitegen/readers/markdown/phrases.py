"""Tables of phrases that are found whatever their case, punctuation and inflection."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from sitegen.readers.prose import fold

Meaning = TypeVar("Meaning")
Words = tuple[str, ...]

LONGEST_TEXT = 300
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# A word, or one character of a script that has no spaces.
_WORD = re.compile(f"[{_UNSPACED}]|[^ {_UNSPACED}]+")
_ACCENTS = str.maketrans("áéíóúё", "aeiouе")
# What inflection adds: "finding-s", "высок-ий". The noun "исправлени-е" stays apart from "исправлен-о".
_ENDING = re.compile(
    r"(?<=[a-z]{2}[a-rt-z])s$|(?<=[а-я]{3})(?!(?<=[еа]н)и)(?:[ыиое][йехм]|[аяи]я|ого|[аяыиоеуюьй])$"
)


@lru_cache(maxsize=4096)
def words_of(text: str) -> Words:
    """The start of the text as the tables know it: `Critical Issues!` is ("critical", "issue")."""
    return tuple(map(_stem, _WORD.findall(fold(text[:LONGEST_TEXT]))))


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    return _ENDING.sub("", word.translate(_ACCENTS))


class Phrases(Generic[Meaning]):
    """A table of phrases. The longest that fits wins, so "not fixed" is never read as "fixed"."""

    def __init__(self, table: Mapping[Meaning, str], own: Mapping[str, Meaning] | None = None) -> None:
        phrases = [(phrase, meaning) for meaning, listed in table.items() for phrase in listed.split(",")]
        self._meanings = {words_of(phrase): meaning for phrase, meaning in [*phrases, *(own or {}).items()]}
        self._meanings.pop((), None)
        self._longest = {phrase[0]: len(phrase) for phrase in sorted(self._meanings, key=len)}

    def __contains__(self, text: object) -> bool:
        return self.get(str(text)) is not None

    def get(self, text: str) -> Meaning | None:
        """What the whole text means."""
        return self._meanings.get(words_of(text))

    def at(self, words: Words, start: int = 0) -> tuple[Meaning | None, int]:
        """What the phrase that starts at this word means, and where it ends."""
        longest = self._longest.get(words[start], 0) if start < len(words) else 0
        for end in range(min(start + longest, len(words)), start, -1):
            if (meaning := self._meanings.get(words[start:end])) is not None:
                return meaning, end
        return None, start

    def leading(self, text: str) -> Meaning | None:
        return self.at(words_of(text))[0]

    def trailing(self, words: Words) -> Meaning | None:
        return next((meaning for meaning, _, end in self.spans(words) if end == len(words)), None)

    def within(self, text: str) -> list[Meaning]:
        return [meaning for meaning, _, _ in self.spans(words_of(text))]

    def spans(self, words: Words) -> Iterator[tuple[Meaning, int, int]]:
        """Each phrase among the words, with its start and end."""
        end = 0
        for start, word in enumerate(words):
            if start >= end and word in self._longest:
                meaning, end = self.at(words, start)
                if meaning is not None:
                    yield meaning, start, end

    def without(self, words: Words) -> Words:
        if self._longest.keys().isdisjoint(words):
            return words
        taken = {index for _, start, end in self.spans(words) for index in range(start, end)}
        return tuple(word for index, word in enumerate(words) if index not in taken)
