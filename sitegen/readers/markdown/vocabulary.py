"""Looks words up in the tables, with the project's own words added."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from sitegen.config import Settings
from sitegen.config import Vocabulary as OwnWords
from sitegen.model.scales import Severity, worst
from sitegen.readers.markdown.phrases import LONGEST_TEXT, Phrases, Words, words_of
from sitegen.readers.markdown.words import layout, scales, tone

# The past tense, or a test's result: "修正した。", "対応済", "已改为", "PASS".
_REPORTED = re.compile(r"[済已了]|た(?=$|[\s。（(→])|PASS|[Gg]reen")
# Where a value's first phrase ends: "High (was Low)", "High — data loss", "High → Low".
_VALUE_END = re.compile(r"[(（,，;；:：.。—→|\n]| [-–] |->")
# Where a statement ends: "None. The rest is fine".
_SENTENCE_END = re.compile(r"[.!;](?=[\s*_]|$)|[。；—，]")
# What surrounds a word: "🔴 **", "**:".
_TRIMMINGS = re.compile(r"^[\W_]+|(?<=[^\W_])[\W_]+$")
_QUALIFIABLE = words_of(layout.QUALIFIABLE_LABELS)


class Labels(Phrases[layout.Label]):
    def __init__(self, own: Mapping[str, layout.Label], severities: Phrases[Severity]) -> None:
        super().__init__(layout.LABELS, own)
        self._severities = severities

    def get(self, text: str) -> layout.Label | None:
        """What a field or column holds. A word may qualify it: "Simple fix", but not "Must fix"."""
        words = words_of(text)
        is_qualified = len(words) == 2 and words[1] in _QUALIFIABLE and not self._severities.at(words)[0]
        return super().get(text) or (self.at(words, 1)[0] if is_qualified else None)


@dataclass(frozen=True, slots=True)
class Rating:
    """A severity, with the words that gave it."""

    severity: Severity
    stated: str


class Vocabulary:
    def __init__(self, own: OwnWords, remapped: Mapping[str, Severity]) -> None:
        severities = {**own.severity, **remapped}
        self.severities = Phrases(scales.SEVERITIES, severities)
        self.ratings = Phrases(scales.RATINGS, severities)
        self._modals = Phrases(scales.MODALS)
        self.statuses = Phrases[scales.Status](scales.STATUSES, own.status)
        self.verdicts = Phrases(scales.VERDICTS, own.verdict)
        self.labels = Labels(own.labels, self.severities)
        self.sections = Phrases[layout.Role](layout.SECTIONS, own.sections)
        self.own_sections = Phrases[layout.Role]({}, own.sections)
        self.kinds = Phrases(layout.KINDS)
        self.nouns = Phrases({True: layout.FINDING_NOUNS})
        self.everyday = Phrases({True: scales.EVERYDAY})
        self.requirements = Phrases({True: scales.REQUIREMENTS})
        self.advice = Phrases({True: scales.ADVICE})
        self.prepositions = Phrases({True: scales.AFTER_A_STATUS})
        self.linking = Phrases({True: scales.BEFORE_A_STATUS})
        self.looks_back = Phrases({True: layout.LOOKING_BACK})
        self.surely_severity = Phrases({True: layout.SURELY_SEVERITY})
        self._proposal_or_report = Phrases({True: layout.PROPOSAL_OR_REPORT})
        self.worries = Phrases({True: tone.WORRIES})
        self._complaints = Phrases({True: tone.COMPLAINTS})
        self._approvals = Phrases({True: tone.APPROVALS})
        self.fillers = Phrases({True: layout.FILLERS})
        self.urgency = Phrases({True: layout.URGENCY})
        self._nothing = Phrases({True: layout.NOTHING})
        self._nothing_after = Phrases({True: layout.NOTHING_AFTER})
        self.rating = lru_cache(maxsize=2048)(self._rating)
        self._symbols = {word: meaning for word, meaning in severities.items() if not words_of(word)}

    def _rating(self, text: str) -> Rating | None:
        """The severity of a text that says nothing else: "P1 issues (3)". A range takes the higher."""
        words = words_of(text)
        spans = list(self.severities.spans(words))
        if not spans or self.beyond_fillers(self.severities.without(words)):
            return None
        return Rating(worst(span[0] for span in spans), as_written(words[spans[0][1] : spans[-1][2]], text))

    def field_label(self, written: str, value: str) -> layout.Label | None:
        """What a finding's field holds, where its label alone may not tell."""
        is_ambiguous = written in self._proposal_or_report
        if is_ambiguous and not (_REPORTED.search(value) or self.statuses.within(value[:20])):
            return "fix"
        return self.labels.get(written)

    def modal_rating(self, text: str) -> Rating | None:
        severity = self._modals.get(text)
        return Rating(severity, text.strip("*_ ")) if severity else None

    def stated_rating(self, value: str) -> Rating | None:
        """The severity that starts a field or cell which is meant to hold one: "Low (was High)"."""
        head = _VALUE_END.split(value[:LONGEST_TEXT].strip("*_`[( "), maxsplit=1)[0]
        if rating := self.rating(head):
            return rating
        words = words_of(value)
        severity, end = self.severities.at(words)
        if severity := severity or self.ratings.get(head):
            return Rating(severity, as_written(words[: end or None], head))
        return next((Rating(level, sign) for sign, level in self._symbols.items() if sign in head), None)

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
        return bool(self._complaints.within(text)) and not self._approvals.within(text)

    def _names_findings(self, words: Words) -> bool:
        graded = any(len(words[start]) > 1 for _, start, _ in self.severities.spans(words[:3]))
        return graded or any(self.nouns.spans(words))


def as_written(words: Words, text: str) -> str:
    """These words as the text spells them: "CRITICAL" in "🔴 **CRITICAL** issues"."""
    parts = text[:LONGEST_TEXT].replace("*", "").split()
    kept = [part for part in parts if not set(words).isdisjoint(words_of(part))]
    return _TRIMMINGS.sub("", " ".join(kept))[:40]


def vocabulary_for(settings: Settings) -> Vocabulary:
    return _built(settings.vocabulary.model_dump_json(), tuple(settings.severity.get("markdown", {}).items()))


@lru_cache(maxsize=4)
def _built(own: str, remapped: tuple[tuple[str, Severity], ...]) -> Vocabulary:
    return Vocabulary(OwnWords.model_validate_json(own), dict(remapped))
