"""Looks words up in the tables, with the project's own words added."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count
from typing import Generic, Literal, TypeVar

from sitegen.model.scales import SEVERITY_RANK, Severity, Source, worst
from sitegen.project.settings import Settings
from sitegen.project.settings import Vocabulary as OwnWords
from sitegen.readers.prose.inline import CODE_SPAN
from sitegen.readers.prose.locations import leading_location, names_a_line
from sitegen.readers.words import layout, scales
from sitegen.text.likeness import fold, uninflected

# Tables of phrases that are found whatever their case, punctuation and inflection.

Meaning = TypeVar("Meaning")
Words = tuple[str, ...]

LONGEST_TEXT = 300
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# A word, or one character of a script that has no spaces.
_WORD = re.compile(f"[{_UNSPACED}]|[^ {_UNSPACED}]+")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_FALSE_GAP = re.compile(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")


@lru_cache(maxsize=16_384)
def words_of(text: str) -> Words:
    """The start of the text as the tables know it: `Critical Issues!` is ("critical", "issue")."""
    folded = fold(text[:LONGEST_TEXT])
    is_spaced = folded.isascii() or not _UNSPACED_CHARACTER.search(folded)
    return tuple(uninflected(folded if is_spaced else " ".join(_WORD.findall(folded))).split())


def phrase_of(words: Words) -> str:
    """The words as a person would write them: with no spaces in a script that has none."""
    return _FALSE_GAP.sub("", " ".join(words))


class _Phrases(Generic[Meaning]):
    """A table of phrases. The longest that fits wins, so "not fixed" is never read as "fixed"."""

    def __init__(self, table: Mapping[Meaning, str], own: Mapping[str, Meaning] | None = None) -> None:
        phrases = [(phrase, meaning) for meaning, listed in table.items() for phrase in listed.split(",")]
        self._meanings = {words_of(phrase): meaning for phrase, meaning in [*phrases, *(own or {}).items()]}
        self._meanings.pop((), None)
        self._longest = {phrase[0]: len(phrase) for phrase in sorted(self._meanings, key=len)}
        self._openers = frozenset(self._longest)

    def __contains__(self, text: object) -> bool:
        return self.get(str(text)) is not None

    def get(self, text: str) -> Meaning | None:
        """What the whole text means."""
        return self._meanings.get(words_of(text))

    def at(self, words: Words, start: int = 0) -> tuple[Meaning | None, int]:
        """What the phrase that starts at this word means, and where it ends."""
        if start >= len(words) or not (longest := self._longest.get(words[start])):
            return None, start
        for end in range(min(start + longest, len(words)), start, -1):
            if (meaning := self._meanings.get(words[start:end])) is not None:
                return meaning, end
        return None, start

    def leading(self, text: str) -> Meaning | None:
        return self.at(words_of(text))[0]

    def trailing(self, words: Words) -> Meaning | None:
        return next((meaning for meaning, _, end in self.spans(words) if end == len(words)), None)

    def within(self, text: str) -> list[Meaning]:
        words = words_of(text)
        return [] if self._openers.isdisjoint(words) else [span[0] for span in self.spans(words)]

    def spans(self, words: Words) -> Iterator[tuple[Meaning, int, int]]:
        """Each phrase among the words, with its start and end."""
        end = 0
        for start in compress(count(), map(self._longest.__contains__, words)):
            if start >= end:
                meaning, end = self.at(words, start)
                if meaning is not None:
                    yield meaning, start, end

    def without(self, words: Words) -> Words:
        if self._openers.isdisjoint(words):
            return words
        taken = {index for _, start, end in self.spans(words) for index in range(start, end)}
        return tuple(word for index, word in enumerate(words) if index not in taken)


# Looks words up in the tables, with the project's own words added.

# The past tense, or a test's result: "修正した。", "対応済", "已改为", "PASS".
_REPORTED = re.compile(r"[済已了]|た(?=$|[\s。（(→])|PASS|[Gg]reen")
# Where a value's first phrase ends: "High (was Low)", "High — data loss".
_VALUE_END = re.compile(r"[(（,，;；:：.。—→|\n]| [-–] |->")
# "Medium → High" was raised. "High → Low" as often tells what a fix would do, so it stays high.
_ARROW = re.compile(r"[^(（,;:.—|]{1,24}(?:→|->)")
# Where a statement ends: "None. The rest is fine".
_SENTENCE_END = re.compile(r"[.!;](?=[\s*_]|$)|[。；—，]")
# What surrounds a word: "🔴 **", "**:".
_TRIMMINGS = re.compile(r"^[\W_]+|(?<=[^\W_])[\W_]+$")
# A choice that was struck out or left unticked: "~~Fixed~~", "[ ] Fixed".
_WITHDRAWN = re.compile(r"~~[^~]{1,100}~~|(?:\[ \]|☐)[^\[☐☑☒]{0,100}")
# Where a status's own clause ends: "Fixed. It runs once", "Fixed — it runs once".
_CLAUSE_END = re.compile(r"[.;:](?=[\s*]|$)|[。；：—–]| --? ")
_QUALIFIABLE = words_of(layout.QUALIFIABLE_LABELS)


class Labels(_Phrases[layout.Label]):
    def __init__(self, own: Mapping[str, layout.Label], severities: _Phrases[Severity]) -> None:
        super().__init__(layout.LABELS, own)
        self._severities = severities
        self._known = lru_cache(maxsize=4096)(self._label)

    def get(self, text: str) -> layout.Label | None:
        """What a field or column holds. A word may qualify it: "Simple fix", but not "Must fix"."""
        return self._known(text)

    def _label(self, text: str) -> layout.Label | None:
        words = words_of(text)
        is_qualified = len(words) == 2 and words[1] in _QUALIFIABLE and not self._severities.at(words)[0]
        return super().get(text) or (self.at(words, 1)[0] if is_qualified else None)

    def of_whole_review(self, text: str) -> layout.Label | None:
        """Any few words may stand around a verdict's label: "One-line verdict", "Gate decision"."""
        words = words_of(text)
        if (label := self.get(text)) or len(words) > 6:
            return label
        if "verdict" in self.within(text) and not any(word[-1].isdigit() for word in words):
            return "verdict"
        return "result" if len(words) < 5 and self.trailing(words) == "result" else None


@dataclass(frozen=True, slots=True)
class Rating:
    """A severity, with the words that gave it."""

    severity: Severity
    stated: str


class Vocabulary:
    def __init__(self, own: OwnWords, remapped: Mapping[str, Severity]) -> None:
        severities = {**own.severity, **remapped}
        self.severities = _Phrases(scales.SEVERITIES, severities)
        self.ratings = _Phrases(scales.RATINGS, severities)
        self._scale_names = _Phrases({True: scales.SCALE_NAMES})
        self._modals = _Phrases(scales.MODALS)
        self.statuses = _Phrases[scales.Status](scales.STATUSES, own.status)
        self._status_values = _Phrases[scales.Status](scales.STATUS_VALUES)
        self._answers = _Phrases[Literal["fixed", "open"]](scales.ANSWERS)
        self._qualifiers = _Phrases({True: scales.QUALIFIERS})
        self._near_qualifiers = _Phrases({True: scales.NEAR_QUALIFIERS})
        self.ordinary_statuses = _Phrases({True: scales.ORDINARY_STATUSES})
        self.turned_down = _Phrases({True: scales.TURNED_DOWN})
        self.not_done = _Phrases({True: scales.NOT_DONE})
        self.maybe_not_done = _Phrases({True: scales.MAYBE_NOT_DONE})
        self.goals = _Phrases({True: scales.GOALS})
        self.mended = _Phrases({True: scales.MENDED})
        self.conditions = _Phrases({True: scales.CONDITIONS})
        self._proposing = _Phrases({True: layout.PROPOSING})
        self._proposing_at_end = _Phrases({True: layout.PROPOSING_AT_END})
        self.unfinished = _Phrases({True: scales.UNFINISHED})
        self.verdicts = _Phrases(scales.VERDICTS, own.verdict)
        self.judgements = _Phrases(scales.JUDGEMENTS)
        self.labels = Labels(own.labels, self.severities)
        self.sections = _Phrases[layout.Role](layout.SECTIONS, own.sections)
        self.own_sections = _Phrases[layout.Role]({}, own.sections)
        self.kinds = _Phrases(layout.KINDS)
        self.subjects = _Phrases(layout.SUBJECTS)
        self._remapped = _Phrases[Severity]({}, severities)
        self.nouns = _Phrases({True: layout.FINDING_NOUNS})
        self.degrees = _Phrases({True: scales.DEGREES})
        self.everyday = _Phrases({True: scales.EVERYDAY})
        self.requirements = _Phrases({True: scales.REQUIREMENTS})
        self.advice = _Phrases({True: scales.ADVICE})
        self.prepositions = _Phrases({True: scales.AFTER_A_STATUS})
        self.linking = _Phrases({True: scales.BEFORE_A_STATUS})
        self.all = _Phrases({True: scales.ALL})
        self.looks_back = _Phrases({True: layout.LOOKING_BACK})
        self._proposal_or_report = _Phrases({True: layout.PROPOSAL_OR_REPORT})
        self.decisions = _Phrases({True: layout.DECISIONS})
        self.priorities = _Phrases({True: layout.PRIORITIES})
        self.revised = _Phrases({True: layout.REVISED})
        self.denials = _Phrases({True: scales.DENIALS})
        self.no_advice = _Phrases({True: layout.NO_ADVICE})
        self.worries = _Phrases({True: scales.WORRIES})
        self.complaints = _Phrases({True: scales.COMPLAINTS})
        self.approvals = _Phrases({True: scales.APPROVALS})
        self.fillers = _Phrases({True: layout.FILLERS})
        self.urgency = _Phrases({True: layout.URGENCY})
        self._nothing = _Phrases({True: layout.NOTHING})
        self._nothing_after = _Phrases({True: layout.NOTHING_AFTER})
        self.rating = lru_cache(maxsize=2048)(self._rating)
        self.signs = {word: meaning for word, meaning in severities.items() if not words_of(word)}

    def _rating(self, text: str) -> Rating | None:
        """The severity of a text that says nothing else: "P1 issues (3)". A range takes the higher."""
        words = self._scale_names.without(words_of(text))
        spans = list(self.severities.spans(words))
        if not spans or self.beyond_fillers(self.severities.without(words)):
            return None
        return Rating(worst(span[0] for span in spans), as_written(words[spans[0][1] : spans[-1][2]], text))

    def is_remapped(self, word: str) -> bool:
        """Whether the settings give it a severity, which then outranks a file's legend."""
        return word in self._remapped

    def field_label(self, written: str, value: str) -> layout.Label | None:
        """What a finding's field holds, where its label alone may not tell."""
        is_ambiguous = written in self._proposal_or_report
        if is_ambiguous and not (
            _REPORTED.search(value) or self.statuses.within(value[:20]) or self._status_values.leading(value)
        ):
            return "fix"
        label = self.labels.get(written)
        is_a_place = label == "id" and leading_location(value) and names_a_line(value[:LONGEST_TEXT])
        return "location" if is_a_place else label  # "Refs: a.py:3"

    def modal_rating(self, text: str) -> Rating | None:
        severity = self._modals.get(text)
        return Rating(severity, text.strip("*_ ")) if severity else None

    def stated_rating(self, value: str) -> Rating | None:
        """The severity that starts a field or cell which is meant to hold one: "Low (was High)"."""
        head, *others = _VALUE_END.split(value[:LONGEST_TEXT].strip("*_`[( "), maxsplit=2)
        if rating := self.rating(head):
            raised = self.rating(others[0]) if others and _ARROW.match(value) else None
            return min(rating, raised or rating, key=lambda each: SEVERITY_RANK[each.severity])
        words = words_of(value)
        severity, end = self.severities.at(words)
        if severity := severity or self.ratings.get(head):
            return Rating(severity, as_written(words[: end or None], head))
        return next((Rating(level, sign) for sign, level in self.signs.items() if sign in head), None)

    def status_in(self, value: str) -> scales.Status | None:
        """The status that starts a field or cell. One that is qualified, struck or unticked is open."""
        value = value[:LONGEST_TEXT]
        standing = _WITHDRAWN.sub("", value)
        status = self.statuses.leading(standing) or self._status_values.leading(standing)
        if status is None and standing != value:
            return "open" if self.statuses.leading(value) else None
        return "open" if status == "fixed" and self.is_qualified(standing) else status

    def answer_to(self, label: str, value: str) -> Literal["fixed", "open"] | None:
        """The status in a field or column that asks: "Fixed?", "Yes — added a test"."""
        if self.statuses.get(label) != "fixed":
            return None
        answer = self._answers.get(_VALUE_END.split(value[:LONGEST_TEXT].strip("*_ "), maxsplit=1)[0])
        return "open" if answer and self.is_qualified(value) else answer

    def is_qualified(self, statement: str) -> bool:
        """Whether a statement of a fix takes part of it back: "Fixed for GET only"."""
        text = CODE_SPAN.sub("x", statement[:LONGEST_TEXT])
        clause = _CLAUSE_END.split(text, maxsplit=1)[0]
        is_a_choice = "or" in words_of(clause)[:3]  # "Fixed or deferred"
        return is_a_choice or bool(
            self._qualifiers.within(text[:160]) or self._near_qualifiers.within(clause[:60])
        )

    def beyond_fillers(self, words: Words) -> Words:
        """The words that say something of their own."""
        return tuple(word for word in self.fillers.without(self.nouns.without(words)) if not word.isdigit())

    def says_nothing_found(self, text: str) -> bool:
        """True of "(none)" and "No critical issues remain.", but not of "No rate limit on login"."""
        sentence = _SENTENCE_END.split(text[:LONGEST_TEXT].lstrip("*_(（ "), maxsplit=1)[0]
        words = words_of(sentence)
        nothing, end = self._nothing.at(words)
        if nothing:
            rest = words[end:]
            if words[0] in ("none", "nothing") or not self.beyond_fillers(rest):
                return len(rest) < 12
            return self._names_findings(rest[:7])
        return len(words) < 16 and bool(self._nothing_after.trailing(words)) and self._names_findings(words)

    def complains(self, text: str) -> bool:
        """True of "The pool is never closed", but not of "The pool correctly never blocks"."""
        return bool(self.complaints.within(text)) and not self.approvals.within(text)

    def proposes(self, sentence: str) -> bool:
        """True of "Consider closing it."."""
        ending = words_of(sentence[-40:])
        return bool(self._proposing.leading(sentence) or self._proposing_at_end.trailing(ending))

    def _names_findings(self, words: Words) -> bool:
        graded = any(len(words[start]) > 1 for _, start, _ in self.severities.spans(words[:3]))
        return graded or any(self.nouns.spans(words))


def as_written(words: Words, text: str) -> str:
    """These words as the text spells them: "CRITICAL" in "🔴 **CRITICAL** issues"."""
    parts = text[:LONGEST_TEXT].replace("*", "").split()
    kept = [part for part in parts if not set(words).isdisjoint(words_of(part))]
    return _TRIMMINGS.sub("", " ".join(kept))[:40]


def vocabulary_for(settings: Settings, source: Source = "markdown") -> Vocabulary:
    return _built(settings.vocabulary.model_dump_json(), tuple(settings.severity.get(source, {}).items()))


def built_in() -> Vocabulary:
    """The words alone that need no settings, for telling formats apart."""
    return _built("{}", ())


@lru_cache(maxsize=4)
def _built(own: str, remapped: tuple[tuple[str, Severity], ...]) -> Vocabulary:
    return Vocabulary(OwnWords.model_validate_json(own), dict(remapped))
