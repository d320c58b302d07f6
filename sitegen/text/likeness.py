"""Cuts words to their stems, and measures how alike two texts' words are.

There are three depths of cut. Only `stem` may be tuned, since finding ids follow from the other two.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Set
from functools import cache, lru_cache
from typing import TypeVar

LONGEST_TEXT = 2000  # Only the start of a text can name or title anything.

# Letters and digits: "fix" in "**fix_**".
_WORD = re.compile(r"[^\W_]+")
_LOWER_OR_SPACE = bytes(bytes([code]).lower()[0] if bytes([code]).isalnum() else 32 for code in range(256))


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The words alone, in one case, for looking up: `**Suggested-fix:**` is "suggested fix"."""
    text = text[:LONGEST_TEXT]
    spaced = text if text.isascii() else text.replace("—", " ").replace("–", " ").replace("→", " ")
    if spaced.isascii():  # The same, several times as quick.
        return " ".join(spaced.encode().translate(_LOWER_OR_SPACE).decode().split())
    return " ".join(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


_ACCENTS = str.maketrans("áéíóúё", "aeiouе")
# What inflection adds: "finding-s", "высок-ий". The noun "исправлени-е" stays apart from "исправлен-о".
_PLURAL = re.compile(r"s(?![^ ])(?<=[a-z]{2}[a-rt-z]s)")
_RUSSIAN_ENDING = re.compile(r"(?<=[а-я]{3})(?!(?<=[еа]н)и)(?:[ыиое][йехм]|[аяи]я|ого|[аяыиоеуюьй])$")


def uninflected(folded: str) -> str:
    """The lightest cut of each word, for looking up. The Markdown reader's weights are trained on it."""
    return _PLURAL.sub("", folded) if folded.isascii() else " ".join(map(_uninflected, folded.split()))


@cache
def _uninflected(word: str) -> str:
    return _RUSSIAN_ENDING.sub("", _PLURAL.sub("", word.translate(_ACCENTS)))


_FILLER = """
    a an and are as at be by can could do does fix for from has have if in into is it its may no not of on or
    should that the this through to when which while will with without
"""
_FILLER_WORDS = frozenset(_FILLER.split())
# The ending of "refunds", "checked" or "escaping".
_PLAIN_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)\b")
# Two characters of a script that has no spaces: "退款".
_CHARACTER_PAIR = re.compile(r"(?=([\u3040-\u9fff]{2}))")


def claim_words(text: str) -> frozenset[str]:
    """The stems that carry meaning, by which a reader finds the claim that a judge or coordinator reworded.

    A finding may take its agent from that claim, and its id from the agent.
    """
    kept = " ".join(word for word in fold(text).split() if word not in _FILLER_WORDS)
    return frozenset([*_PLAIN_ENDING.sub("", kept).split(), *_CHARACTER_PAIR.findall(kept)])


# Endings that leave a word's meaning as it is: "valid-ation", "valid-ates", "проверк-и".
_ENDING = re.compile(
    r"(?<=...)(?:at(?:ions?|e[sd]?|ing|ors?)|ions?|ings?|i?e[sd]|ly|ments?|(?<![su])s|[ey]"
    r"|[аяиыуюое](?:ми|го|му)|[аеиоуыяю][хмвйяею]|[аеиоуыяюьй])$"
)
# What an ending doubled: "logg" from "logging".
_DOUBLED = re.compile(r"([bdglmnprt])\1$")


def stem(word: str) -> str:
    """The deepest cut, by which findings of different runs are compared."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


def likeness(first: Set[str], second: Set[str]) -> float:
    """From 0, for no word in common, to 1."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def containment(first: Set[str], second: Set[str]) -> float:
    """The share of the shorter text's words that the other has. One word alone is at most half."""
    return len(first & second) / max(2, min(len(first), len(second)))


# No claim is compared with more rivals than this, which keeps the work linear.
MOST_RIVALS = 100

First = TypeVar("First", bound=Hashable)
Second = TypeVar("Second", bound=Hashable)


def best_pairs(scored: Iterable[tuple[float, First, Second]]) -> dict[First, Second]:
    """Pair one to one, the highest score first. Of equal scores, the earlier wins."""
    pairs: dict[First, Second] = {}
    taken: set[Second] = set()
    for _, first, second in sorted(scored, key=lambda pair: -pair[0]):
        if first not in pairs and second not in taken:
            pairs[first] = second
            taken.add(second)
    return pairs
