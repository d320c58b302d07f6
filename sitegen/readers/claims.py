"""Reads what a text says of all of a review's findings at once: "All 16 findings were fixed"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitegen.model.scales import Severity
from sitegen.readers.prose.inline import CODE_SPAN
from sitegen.readers.words.scales import NUMBERS
from sitegen.readers.words.vocabulary import Vocabulary, Words, words_of

_POINTING = {"below": 1, "above": -1}
# A quick first look for a word that means "all" or points.
_MAY_CLAIM = re.compile(r"[Aa]ll |ALL |below|above|全|所有|均|すべて|모두|전부|[Вв]се |[Tt]od[oa]s ")
# Where a claim starts and ends: "Result: 3 findings, all fixed. Tests pass (12)".
_BREAKS = re.compile(r"[.;:!](?=[\s*_]|$)|[。；：—–(（)）]| - ")
_OF_THIS_FILE = re.compile(r" (?:in|from|of) this (?:review|audit|report|document)\b")
_STATUS_LABELS = ("status", "resolution", "result")
_LONGEST_TEXT = 600


class Claim(NamedTuple):
    total: int | None
    severities: set[Severity]  # None of them means all.
    direction: int  # 1 for "the findings below", -1 for those above, else 0.


def claims_in(markdown: str, vocabulary: Vocabulary) -> Iterator[Claim]:
    if not _MAY_CLAIM.search(markdown, 0, _LONGEST_TEXT):
        return
    text = _OF_THIS_FILE.sub("", CODE_SPAN.sub("x", markdown[:_LONGEST_TEXT]))
    clauses = _BREAKS.split(text)
    for index, clause in enumerate(clauses):
        if not (_MAY_CLAIM.search(clause) and (claim := _claim_in(words_of(clause), vocabulary))):
            continue
        # In "Tests: all fixed", the subject came before.
        before = (vocabulary.labels.get(each) for each in clauses[:index] if words_of(each))
        is_of_findings = vocabulary.nouns.within(clause) or all(label in _STATUS_LABELS for label in before)
        if is_of_findings and not vocabulary.is_qualified(text[text.find(clause) :]):
            yield claim


def _claim_in(words: Words, vocabulary: Vocabulary) -> Claim | None:
    """Any word of its own before "fixed" narrows it: "All 3 lint errors fixed", "All 3 must be fixed"."""
    statuses = list(vocabulary.statuses.spans(words))
    if {status for status, _, _ in statuses} != {"fixed"}:
        return None
    _, start, end = statuses[0]
    if words[end : end + 1] == ("or",):  # "All were fixed or mitigated"
        return None
    subject = vocabulary.linking.without(vocabulary.all.without(words[:start]))
    counts = [count for word in subject if (count := _number(word))]
    direction = sum(_POINTING.get(word, 0) for word in subject)
    rest = tuple(word for word in subject if word not in NUMBERS and word not in _POINTING)
    is_narrowed = vocabulary.beyond_fillers(vocabulary.severities.without(rest))
    if is_narrowed or any(vocabulary.urgency.spans(rest)) or words[start] in vocabulary.ordinary_statuses:
        return None
    if not (any(vocabulary.all.spans(words[:end])) or (direction and any(vocabulary.nouns.spans(rest)))):
        return None
    return Claim(sum(counts) or None, {span[0] for span in vocabulary.severities.spans(rest)}, direction)


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) < 4 else NUMBERS.get(word)
