"""Measures how alike two findings are worded. Rare terms count for more, and so do those of titles."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, repeat
from math import inf, log
from typing import NamedTuple

from sitegen.analysis.matching.problem import TITLE_LENGTH, Mention, Profile, compared_text
from sitegen.analysis.matching.terms import Terms, is_pair, terms_of
from sitegen.model import Finding

# In a short history every term looks common, and most of all those of a repeated finding. So terms are
# counted as if among this many more findings.
_UNSEEN_FINDINGS = 100
# A text of a few words may lie within another by chance, so each counts as this much longer.
_CHANCE_TERMS = 4
_TITLE_SHARE = 0.25
# All terms are weighed anew only when the history has grown by this much, which keeps the time linear.
_GROWTH = 1.1
_LEAST_TEXT = 0.1  # Texts that share less are unrelated, whatever their titles.
# Each character is in two pairs, and half of the pairs are no words.
_PAIR_DISCOUNT = 4


class _Weights(dict[str, int]):
    """Each is worked out when it is first asked for."""

    def __init__(self, counts: Counter[str], total: int) -> None:
        self.total, self._counts = total, counts
        self._of_count = cache(lambda count: round(10 * log(1 + total / count) ** 2))

    def __missing__(self, term: str) -> int:
        weight = self._of_count(self._counts[term])
        self[term] = weight = weight if term.isascii() or not is_pair(term) else weight // _PAIR_DISCOUNT
        return weight


class Wording:
    """The weight of each term in the runs so far. No later run has a say, so none changes an earlier link.

    Weights are whole numbers, so no sum depends on its order.
    """

    def __init__(self) -> None:
        self.findings = 0
        self._counts: Counter[str] = Counter()
        self._weights = _Weights(self._counts, 0)
        self._weight = self._weights.__getitem__
        self._edition = 0

    def add(self, profiles: list[Profile]) -> None:
        """Take in the findings of the next run."""
        terms = list(chain.from_iterable(profile.terms for profile in profiles))
        self._counts.update(terms)
        self.findings += len(profiles)
        self._edition += 1
        if self.findings + _UNSEEN_FINDINGS > self._weights.total * _GROWTH:
            self._weights = _Weights(self._counts, self.findings + _UNSEEN_FINDINGS)
            self._weight = self._weights.__getitem__
        for term in self._weights.keys() & terms if self._weights else ():
            del self._weights[term]

    def rare(self, terms: Iterable[str], most: int) -> list[str]:
        """The terms that at most so many findings have."""
        counts = self._counts
        return [term for term in terms if counts[term] <= most]

    def rarest(self, terms: Terms, least: int = 1, most: float = inf) -> list[str]:
        """The terms that between so many findings have, rarest first."""
        counts = self._counts
        return sorted(
            [term for term in terms if least <= counts[term] <= most], key=self._weight, reverse=True
        )

    def likeness(self, ours: Mention, our_terms: set[str], theirs: Mention) -> float:
        """From 0 to 1: how much of the shorter text is in the longer, and of each title in the other's text.

        Two problems in one function share its name, but then one title says what the other finding doesn't.
        """
        our, their = ours.profile, theirs.profile
        if our.terms == their.terms and (our.terms or ours.finding.title == theirs.finding.title):
            return 1
        shared = our_terms.intersection(their.terms)
        if not shared:
            return 0
        for mention in (ours, theirs):
            if mention.edition != self._edition:
                mention.mass, mention.title_mass = map(
                    self._mass, (mention.profile.terms, mention.profile.title)
                )
                mention.edition = self._edition
        shorter = ours if ours.mass < theirs.mass else theirs
        count = len(shorter.profile.terms)
        text = self._mass(shared) / shorter.mass * count / (count + _CHANCE_TERMS)
        if text < _LEAST_TEXT:
            return 0
        title = min(
            self._mass(shared.intersection(our.title)) / (ours.title_mass or 1),
            self._mass(shared.intersection(their.title)) / (theirs.title_mass or 1),
        )
        return (1 - _TITLE_SHARE) * text + _TITLE_SHARE * title

    def _mass(self, terms: Iterable[str]) -> int:
        return sum(map(self._weight, terms))


# Tells how far a line of a document or commit is about a finding, by the words that they share.

_COMMONEST = 60  # A term in more titles than this leads to none of them.
# As if the project had this many more findings, so that weights mean the same in a small one.
_PADDING = 40
_FIRST_UNSPACED = "\u0e00"  # Thai. The scripts without spaces all come from here on.


class Likeness(NamedTuple):
    title: float  # The share of the finding's title that the line has.
    line: float  # The share of the line that the finding's text has.
    shared: float  # The weight of the title's words that it has. One rare word weighs 1.


class Words:
    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = {finding.id: finding for finding in findings}
        self._texts: dict[str, Terms] = {}

    @cached_property
    def _titles(self) -> dict[str, Terms]:
        """Sorted, to compare as sets do. A set for each finding would take five times the memory."""
        return {
            name: tuple(sorted(terms_of(item.title[:TITLE_LENGTH]))) for name, item in self.findings.items()
        }

    @cached_property
    def _bearers(self) -> dict[str, list[str]]:
        """A title that is reported run after run counts once, and its last report stands for it."""
        bearers = defaultdict(list)
        for title, name in {
            (title, self.findings[name].issue): name for name, title in self._titles.items()
        }.items():
            for term in title[0]:
                bearers[term].append(name)
        return bearers

    @cached_property
    def _weights(self) -> dict[str, float]:
        count = len({finding.issue for finding in self.findings.values()}) + _PADDING
        return {term: max(0.1, 1 - math.log(len(names), count)) for term, names in self._bearers.items()}

    @cached_property
    def _whole(self) -> Callable[[Terms | frozenset[str]], float]:
        """Weighs a line or a title, which come up many times. A cached method would keep `self` alive."""
        return lru_cache(maxsize=4096)(partial(_weight_of, self._weights))

    def like(self, terms: frozenset[str], most: int = 8) -> list[str]:
        """The findings whose titles share the most with these terms."""
        lists = (self._bearers.get(term, ()) for term in sorted(terms))
        counts = Counter(chain.from_iterable(names for names in lists if len(names) <= _COMMONEST))
        ranked = sorted(
            (-count / len(self._titles[name]), name) for name, count in counts.items() if count > 1
        )
        return [name for _, name in ranked[:most]]

    def likeness(self, terms: frozenset[str], name: str) -> Likeness:
        title = self._titles[name]
        if name not in self._texts:
            self._texts[name] = terms_of(compared_text(self.findings[name]))
        shared = _weight_of(self._weights, terms.intersection(title))
        line = _weight_of(self._weights, terms.intersection(self._texts[name])) / max(2.0, self._whole(terms))
        return Likeness(shared / max(2.0, self._whole(title)), line, shared)


def _weight_of(weights: dict[str, float], terms: Collection[str]) -> float:
    # Unspaced text gives about three terms for a word.
    if max(terms, default="") < _FIRST_UNSPACED:
        return math.fsum(map(weights.get, terms, repeat(1.0)))
    return math.fsum(weights.get(term, 1.0) * (0.35 if term >= _FIRST_UNSPACED else 1) for term in terms)
