"""Resolves each statement in a file under a root to the review and the finding that it speaks of."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from pydantic_core import to_json

from sitegen.analysis.matching.terms import terms_of
from sitegen.analysis.matching.wording import Likeness, Words
from sitegen.analysis.ordering import is_before
from sitegen.jobs.cache import Cache, content_key
from sitegen.model import Finding, History, Run
from sitegen.model.statement import Statement, ids_in, spelled

# What may name a review: "api-review.md", "20260221-005723-feat-login".
_NAME = re.compile(r"[\w.-]{6,}")
_WORD = re.compile(r"[a-z]+\d*|\d+")
# Words by which a review's name and that of its answer differ.
_ROLE = re.compile(
    r"review|audit|finding|report|fix|remedi|resol|respon|repl|status|verif|dispos|follow|up$|log$|summar|md$|code$"
)
_DAY = re.compile(r"(20\d\d)-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
# A number that is no part of a date or a name.
_COUNT = re.compile(r"(?<![\w.#/-])\d{1,3}(?= )")
_HEAD_LENGTH = 2500
_CLEAR_LEAD = 0.15


class Text(NamedTuple):
    """A document, or a Markdown file of a run."""

    root: str
    path: str
    url: str
    text: str
    run: Run | None
    is_fix_log: bool
    date: str | None  # Where git can't tell: that of its run, or of its archived copy.


class Match(NamedTuple):
    statement: Statement
    finding: Finding
    run: Run
    is_sure: bool  # It names that one finding beyond doubt.
    by_id_alone: bool = False  # Its words do not bear that out.


def texts_in(history: History) -> Iterator[Text]:
    for each in history.documents:
        yield Text(each.root, each.path, each.url, each.text, None, each.is_fix_log, each.date)
    for run in history.runs:
        for report in run.reports:
            yield Text(run.root, report.path, run.url, report.text, run, False, run.date)


class Resolver:
    def __init__(self, history: History, cache: Cache) -> None:
        self._runs, self._cache = history.runs, cache
        self._run_of = {finding.id: run for run in history.runs for finding in run.findings}
        self._words = Words(finding for run in history.runs for finding in run.findings)

    @cached_property
    def _by_id(self) -> dict[str, dict[str, list[str]]]:
        """The findings under each id, or each number in a list, by run."""
        by_id: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for run in self._runs:
            candidates = {each.id: each.stated_id for each in run.candidates}
            for finding in run.findings:
                stated = [finding.stated_id] if finding.stated_id else map(candidates.get, finding.candidates)
                for name in {spelled(each) for each in stated if each}:
                    by_id[name][run.id].append(finding.id)
        return by_id

    @cached_property
    def _by_name(self) -> dict[str, list[Run]]:
        by_name = defaultdict(list)
        for run in self._runs:
            path = PurePosixPath(run.path)
            for name in {path.name, path.stem if run.inferred else path.name, run.stated_id or path.name}:
                by_name[name.lower()].append(run)
        return by_name

    @cached_property
    def _by_subject(self) -> dict[frozenset[str], list[Run]]:
        by_subject = defaultdict(list)
        for run in self._runs:
            by_subject[_subject_of(run.path)].append(run)
        return by_subject

    @cached_property
    def _runs_key(self) -> bytes:
        return content_key(
            *(content_key(to_json(run.model_copy(update={"reports": ()}))) for run in self._runs)
        )

    def matches(self, text: Text, statements: list[Statement]) -> list[Match]:
        own = [(f.origin.line or 0, f.origin.end_line or 0) for f in _findings_in(text)]
        inside = {line for start, end in own for line in range(start, max(start, end) + 1)}
        said = [each for each in statements if each.line not in inside and (each.says or text.is_fix_log)]
        if not said:
            return []
        places = {each: index for index, each in enumerate(said)}
        about = ascii((text.root, text.path, text.run and text.run.id, said)).encode()
        key = content_key(b"resolved", self._runs_key, about, text.text.encode())
        if (stored := self._cache.get(key)) is None:
            found = [(places[m.statement], m.finding.id, *m[3:]) for m in self._resolved(text, said)]
            self._cache.put(key, stored := json.dumps(found).encode())
        return [
            Match(said[index], self._words.findings[name], self._run_of[name], *flags)
            for index, name, *flags in json.loads(stored)
        ]

    def _resolved(self, text: Text, said: list[Statement]) -> Iterator[Match]:
        terms = {each: frozenset(terms_of(each.text)) for each in said}
        answered = self._answered_by(text, terms)
        told: dict[str, tuple[object, ...]] = {}
        for statement in said:
            if statement.is_of_all:
                for finding in _covered_by(statement, text):
                    yield Match(statement, finding, self._run_of[finding.id], is_sure=False)
                continue
            named = self._named_in(f"{statement.text}\n{statement.context}", text)
            scope = answered | dict.fromkeys(named, 0.6)
            # A long list of ids adds nothing where it repeats what the text has last said of them.
            gist = (statement.says, statement.is_plain, *sorted(named))
            ids = [each for each in statement.ids if len(statement.ids) < 4 or told.get(each) != gist]
            told.update(dict.fromkeys(statement.ids, gist))
            found = [self._by_its_id(statement, terms[statement], each, text, scope) for each in ids]
            if not any(found) and len(ids) == len(statement.ids):
                found = [self._by_its_words(statement, terms[statement], text, scope)]
            yield from filter(None, found)

    def _answered_by(self, text: Text, terms: dict[Statement, frozenset[str]]) -> dict[str, float]:
        """How likely the text is to be about each run: by its name, by what it names, and by its titles."""
        scope = dict.fromkeys(self._named_in(text.text, text), 0.15)
        alike = [run for run in self._by_subject.get(_subject_of(text.path), ()) if run is not text.run]
        # Of several reviews of one thing, it answers the last that its name's date does not precede.
        day = _DAY.search(text.path)
        earlier = [run for run in alike if not (day and day[0] < (run.date or "")[:10])] or alike
        last = earlier[-1].date if day and earlier else None
        if _subject_of(text.path) or day:
            scope.update({run.id: 0.35 for run in earlier if not is_before(run.date, last)})
        opening = self._named_in(text.text[:_HEAD_LENGTH], text)
        scope.update(dict.fromkeys(opening, 0.35))
        votes = Counter(
            run
            for statement, own in terms.items()
            for each in statement.ids[:2]
            for run, names in list(self._by_id.get(each, {}).items())[-40:]
            if max(self._words.likeness(own, names[0])[:2]) >= 0.5
        )
        for run, count in votes.items():
            if count > 1:
                scope[run] = scope.get(run, 0.15) + 0.2
        if text.run and _findings_in(text):
            scope[text.run.id] = 0.5
        return scope

    def _named_in(self, words: str, text: Text) -> list[str]:
        named = []
        for name in {name.strip(".").lower() for name in _NAME.findall(words)} & self._by_name.keys():
            runs = [run for run in self._by_name[name] if run is not text.run]
            # Of several files with one name, it means the one beside it.
            beside = [run for run in runs if run.path.rpartition("/")[0] == text.path.rpartition("/")[0]]
            named += [run.id for run in (runs if len(runs) == 1 else beside)]
        return named

    def _by_its_id(
        self, statement: Statement, terms: frozenset[str], stated: str, text: Text, scope: dict[str, float]
    ) -> Match | None:
        """Ids are short, collide between reviews and get renumbered, so the words or the scope must agree."""
        by_run = self._by_id.get(stated, {})
        runs = list(by_run) if len(by_run) <= 40 else [run for run in scope if run in by_run]
        names = [name for run in runs for name in by_run[run]]
        if not (best := self._best(names, terms, text, scope)):
            return None
        name, like, has_rival = best
        in_scope = scope.get(self._run_of[name].id, 0) >= 0.35
        is_telling = len(stated.partition("-")[0]) > 1 and len({self._issue_of(each) for each in names}) == 1
        agrees = like.title >= 0.4 or (like.line >= 0.35 and len(terms) > 5)
        # A line that says much, and nothing that the finding does, is about another with that id.
        disagrees = len(statement.ids) == 1 and len(terms) > 8 and like.line < 0.12
        if not (agrees or in_scope or is_telling) or (disagrees and not in_scope):
            return None
        # An id far into a sentence is only mentioned.
        is_subject = stated in ids_in(statement.text[:40]) or len(terms) < 4 * len(statement.ids) + 4
        is_sure = not has_rival and not disagrees and is_subject
        return Match(statement, self._words.findings[name], self._run_of[name], is_sure, not agrees)

    def _by_its_words(
        self, statement: Statement, terms: frozenset[str], text: Text, scope: dict[str, float]
    ) -> Match | None:
        if not (best := self._best(self._words.like(terms), terms, text, scope)):
            return None
        name, like, has_rival = best
        in_scope = scope.get(self._run_of[name].id, 0) >= 0.35
        is_alike = like.shared >= 2 and (like.title >= 0.55 or (like.title >= 0.3 and like.line >= 0.5))
        if not (is_alike or (in_scope and like.shared >= 1.5 and like.title >= 0.35)):
            return None
        is_sure = not has_rival and like.shared >= 2 and like.title >= (0.7 if in_scope else 0.85)
        return Match(statement, self._words.findings[name], self._run_of[name], is_sure)

    def _best(
        self, names: list[str], terms: frozenset[str], text: Text, scope: dict[str, float]
    ) -> tuple[str, Likeness, bool] | None:
        """The finding that fits best, how well, and whether another issue fits about as well."""
        ranked = []
        for name in names:
            run = self._run_of[name]
            if not (text.run and is_before(text.run.date, run.date)):
                like = self._words.likeness(terms, name)
                ranked.append((max(like.title, like.line) + scope.get(run.id, 0), name, like))
        if not ranked:
            return None
        score, name, like = max(ranked)
        rivals = (other for near, other, _ in ranked if near > score - _CLEAR_LEAD)
        return name, like, any(self._issue_of(other) != self._issue_of(name) for other in rivals)

    def _issue_of(self, name: str) -> str | None:
        return self._words.findings[name].issue


def _covered_by(claim: Statement, text: Text) -> list[Finding]:
    """In a header, "All fixed" is about the file's findings. Further down it is about those above it."""
    own = _findings_in(text)
    covered = [each for each in own if (each.origin.line or 0) < claim.line] or own
    # A recheck counts the findings of the round before. We may count a few more or fewer than their writer.
    gaps = [abs(int(count) - len(covered)) for count in _COUNT.findall(claim.text)]
    return covered if 5 * min(gaps, default=0) <= len(covered) else []


def _findings_in(text: Text) -> list[Finding]:
    return [item for item in text.run.findings if item.origin.path == text.path] if text.run else []


def _subject_of(path: str) -> frozenset[str]:
    """What "R2-fix-loading.md" and "R2-loading-review.md" have in common."""
    return frozenset(word for word in _WORD.findall(_DAY.sub("", path).lower()) if not _ROLE.match(word))
