"""Finds the few earlier problems that a finding is worth comparing with, in bounded time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from sitegen.analysis.matching.problem import Mention, Problem
from sitegen.analysis.matching.terms import file_term
from sitegen.analysis.matching.wording import Wording


class _Effort(NamedTuple):
    title_terms: int
    text_terms: int
    problems_per_key: int
    candidates: int
    share_of_best: float  # Of the keys that the best candidate has, how many another must exceed.


# Most histories are short, and there a wide search costs nothing that anyone would notice.
_WIDE = _Effort(title_terms=10, text_terms=24, problems_per_key=24, candidates=10, share_of_best=0)
_NARROW = _Effort(title_terms=4, text_terms=5, problems_per_key=5, candidates=3, share_of_best=0.5)
_SHORT_HISTORY = 2500
_RARE = 60  # How many findings may have a term that is worth searching by.
_CODE_LINES = 2

Key = str | int | tuple[str, str | int]


class ProblemIndex:
    """The latest problems under each rare term, quoted line, place, and title term in a file or review."""

    def __init__(self, wording: Wording, searching: Iterable[Mention] | None = None) -> None:
        """If only some findings will search it, the keys that none of them can have are left out."""
        self._wording = wording
        self._asked: set[str] | None = None
        if searching is not None:
            texts = ((_scope(each), *each.profile.title, *each.profile.terms) for each in searching)
            self._asked = set(chain.from_iterable(texts))
        self._problems: dict[Key, tuple[Problem, ...]] = {}

    @property
    def _effort(self) -> _Effort:
        return _WIDE if self._wording.findings <= _SHORT_HISTORY else _NARROW

    def _keys(self, mention: Mention, *, to_search: bool) -> list[Key]:
        """A term that no other finding has finds nothing, but a later finding may have it."""
        profile, places, effort = mention.profile, mention.places, self._effort
        scope, asked = _scope(mention), self._asked
        if to_search:
            title = self._wording.rarest(profile.title, 2)[: effort.title_terms]
            text = self._wording.rarest(profile.terms, 2, _RARE)[: effort.text_terms]
            text += self._wording.rarest(tuple(title), 2, _RARE)
        else:
            is_asked = asked is None or scope in asked
            title = self._wording.rarest(profile.title)[: 2 * effort.title_terms] if is_asked else []
            terms = profile.terms if asked is None else asked.intersection(profile.terms)
            text = self._wording.rare(terms, _RARE)
        keys: list[Key] = [*text, *profile.code[:_CODE_LINES], *((scope, term) for term in title)]
        if places and places[0].line:
            keys.append((scope, places[0].line))
        return keys

    def candidates(self, mention: Mention, run: str) -> list[Problem]:
        """Of the problems that the finding may join, those that share about the most keys with it."""
        keys, effort = self._keys(mention, to_search=True), self._effort
        shared = Counter(chain.from_iterable(filter(None, map(self._problems.get, keys))))
        found: list[Problem] = []
        floor = 0.0
        for problem in sorted(shared, key=shared.__getitem__, reverse=True):
            if len(found) == effort.candidates or shared[problem] <= floor:
                break
            if problem.admits(mention, run):
                found.append(problem)
                floor = floor or shared[problem] * effort.share_of_best
        return found

    def add(self, problem: Problem, mention: Mention) -> None:
        most = self._effort.problems_per_key
        alone = (problem,)  # Most keys have one problem, and share this.
        for key in self._keys(mention, to_search=False):
            problems = self._problems.setdefault(key, alone)
            if problem not in problems:
                self._problems[key] = (problems + alone)[-most:]


def _scope(mention: Mention) -> str:
    """In a long history no term is rare, but it still is within one file or review."""
    return file_term(mention.places[0].path) if mention.places else mention.review


# Pairs findings with the earlier ones that had the same key. A linter repeats one by the hundred.

Pair = tuple[Mention, Mention]

# How many problems stay under a key when the latest report with that key has left them out.
_REMEMBERED = 20
# What tells repeats apart, surest first.
_MARKS: tuple[Callable[[Mention], Hashable], ...] = (
    lambda mention: mention.profile.code or None,
    lambda mention: mention.profile.terms,
    lambda mention: True,
)


class Repeats:
    """The latest finding of each problem, under the keys that a function gives it."""

    def __init__(self, keys: Callable[[Mention], Iterable[Hashable]]) -> None:
        self._keys = keys
        self._latest: dict[Hashable, list[Mention]] = {}

    def pairs(self, mentions: list[Mention], run: str) -> Iterator[Pair]:
        """Findings with an earlier one each. The caller may join a pair before it asks for the next."""
        for key, ours in self._by_key(mentions).items():
            theirs = self._latest.get(key, ())
            for mark in _MARKS if len(ours) + len(theirs) > 2 else _MARKS[-1:]:
                ours = [mention for mention in ours if mention.problem is None]
                if not ours or not theirs:
                    break
                theirs = [other for other in theirs if other.problem and other.problem.admits(ours[0], run)]
                marked = _grouped(theirs, mark)
                for value, group in _grouped(ours, mark).items():
                    yield from _by_line(group, marked.get(value, []))

    def remember(self, mentions: list[Mention]) -> None:
        for key, ours in self._by_key(mentions).items():
            repeated = {mention.problem for mention in ours}
            left_out = [other for other in self._latest.get(key, ()) if other.problem not in repeated]
            self._latest[key] = left_out[-_REMEMBERED:] + ours

    def _by_key(self, mentions: list[Mention]) -> dict[Hashable, list[Mention]]:
        by_key = defaultdict(list)
        for mention in mentions:
            for key in self._keys(mention):
                by_key[key].append(mention)
        return by_key


def _grouped(
    mentions: Iterable[Mention], mark: Callable[[Mention], Hashable]
) -> dict[Hashable, list[Mention]]:
    groups = defaultdict(list)
    for mention in mentions:
        if (value := mark(mention)) is not None:
            groups[value].append(mention)
    return groups


def _by_line(ours: list[Mention], theirs: list[Mention]) -> Iterator[Pair]:
    """Pairs them in the order of their lines. The longer list skips those that have a nearer neighbour."""
    if len(ours) > len(theirs):
        yield from ((our, their) for their, our in _by_line(theirs, ours))
        return
    waiting = sorted(theirs, key=_line, reverse=True)
    spare = len(theirs) - len(ours)
    for mention in sorted(ours, key=_line):
        line = _line(mention)
        while spare and abs(_line(waiting[-2]) - line) <= abs(_line(waiting[-1]) - line):
            waiting.pop()
            spare -= 1
        yield mention, waiting.pop()


def _line(mention: Mention) -> int:
    places = mention.finding.locations
    return (places[0].line or 0) if places else 0
