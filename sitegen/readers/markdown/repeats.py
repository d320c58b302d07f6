"""Finds where a review tells a finding again, as in a summary table or an action plan."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from sitegen.readers.markdown.passage import Passage, key_of
from sitegen.readers.words.vocabulary import words_of
from sitegen.text.likeness import containment

# The share of the shorter title's words that both titles have. Less is needed where ids or numbers agree.
ALIKE, LOOSELY_ALIKE = 0.6, 0.3
_COMMONEST_WORD = 40  # A word in more titles than this tells none of them apart.
_MOST_TWINS = 4

Twins = dict[Passage, list[tuple[Passage, float]]]


def grouped(passages: Iterable[Passage]) -> list[list[Passage]]:
    """The passages of each list or table, and the headings or paragraphs under one parent."""
    groups: dict[tuple[str, int], list[Passage]] = defaultdict(list)
    for passage in passages:
        groups[passage.shape, passage.group].append(passage)
    return list(groups.values())


@lru_cache(maxsize=2048)
def terms_of(text: str) -> frozenset[str]:
    """The words that start a text; for scripts without spaces, each pair of characters."""
    words = words_of(text)
    pairs = (a + b for a, b in pairwise(words) if len(a + b) == 2)
    stems = [word[:6] for word in words if len(word) > 2]
    if not text.isascii():  # A Korean word mostly has two syllables, and then its endings.
        stems = [stem for stem in stems if stem < "가"] + [
            word[:2] for word in words if word >= "가" and word[1:]
        ]
    return frozenset([*stems, *pairs])


def terms_of_body(passage: Passage) -> frozenset[str]:
    return terms_of(passage.text).union(*(terms_of(item.text) for _, item in passage.fields[:6]))


def likeness(first: Passage, second: Passage) -> float:
    return containment(terms_of(first.head.title), terms_of(second.head.title))


def name_of(passage: Passage) -> tuple[str, ...]:
    """Its id, or else its number, in one spelling."""
    return key_of(passage.head.stated_id or passage.head.number or "")


def twins_among(passages: list[Passage]) -> Twins:
    """For each passage, the others that may tell the same problem, the likest first, with how alike they are.

    A shared id counts as much as shared words. Siblings are never twins, nor are a passage and its parts.
    """
    by_term: dict[object, list[Passage]] = defaultdict(list)
    keys = {passage: _keys(passage) for passage in passages}
    for passage in passages:
        for key in keys[passage]:
            by_term[key].append(passage)
    twins: Twins = {}
    for passage in passages:
        lists = (by_term[key] for key in keys[passage])
        sharing = Counter(other for listed in lists if len(listed) <= _COMMONEST_WORD for other in listed)
        apart = [other for other, _ in sharing.most_common(16) if are_apart(passage, other)]
        scored = [(other, _sameness(passage, other)) for other in apart]
        twins[passage] = sorted((pair for pair in scored if pair[1] >= 0.25), key=lambda pair: -pair[1])
        del twins[passage][_MOST_TWINS:]
    return twins


def complete(original: Passage, repeat: Passage) -> None:
    """A summary table often holds the severity, place or fix that the full telling leaves out."""
    if not original.rating or original.rating.severity == "unknown":
        original.head.rating = repeat.rating or original.rating
    for label in ("location", "fix"):
        if not original.labelled(label):
            original.fields += [(label, item) for item in repeat.labelled(label)]


def _keys(passage: Passage) -> list[object]:
    # An id is listed more than once, so that its passages are among those that share the most.
    named = [(name_of(passage), weight) for weight in range(4 if passage.head.stated_id else 1)]
    return [*sorted(terms_of(passage.head.title)), *(named if name_of(passage) else ())]


def are_apart(first: Passage, second: Passage) -> bool:
    """Whether they are no siblings, and neither is a part of the other."""
    are_siblings = (first.shape, first.group) == (second.shape, second.group)
    return not (are_siblings or first.holds(second) or second.holds(first))


def _sameness(first: Passage, second: Passage) -> float:
    alike = likeness(first, second)
    if name_of(first) and name_of(first) == name_of(second):
        return min(1.0, alike + (0.6 if first.head.stated_id else 0.3 * bool(alike)))
    return alike / 2 if first.head.stated_id and second.head.stated_id else alike
