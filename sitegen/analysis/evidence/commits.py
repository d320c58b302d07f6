"""What commits say of an issue: the reviewer's own id, or words like the finding's."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from sitegen.analysis.evidence.reports import LastReport
from sitegen.analysis.evidence.repository import Commit, Log
from sitegen.analysis.evidence.signs import Sign
from sitegen.analysis.matching.terms import terms_of
from sitegen.analysis.matching.wording import Likeness, Words
from sitegen.jobs.cache import Cache, content_key
from sitegen.model.statement import ReadStatements, Statement, spelled
from sitegen.text.encoding import plain_line
from sitegen.text.phrases import shortened

_MOST_IN_FILES = 40  # With more findings in its files, only those with like titles are compared.
# A commit that answers a review, or mends something, and builds no feature.
_MENDS = re.compile(
    r"fix|address|resolv|remediat|harden|review|audit|finding|clos|corri|修复|修正|审查|评审|исправ|수정",
    re.IGNORECASE,
)


class Messages:
    def __init__(
        self,
        reports: Sequence[LastReport],
        reviews: tuple[str, ...],
        read: ReadStatements,
    ) -> None:
        self._reports = {each.finding.id: each for each in reports if each.reviewed_state.since is not None}
        self._words = Words(report.finding for report in self._reports.values())
        self._reviews, self._read = reviews, read

    def signs(self, log: Log, cache: Cache) -> dict[str, list[Sign]]:
        """By issue. A commit that was reverted gives none."""
        if not self._reports:
            return {}
        start = min(report.reviewed_state.since or 0 for report in self._reports.values())
        edition = content_key(*(_key(report).encode() for report in self._reports.values()))
        signs = defaultdict(list)
        for block in log.blocks:
            later = [commit for commit in block if commit.time >= start]
            key = content_key(
                edition, bytes([log.lacks_objects]), *(commit.name.encode() for commit in later)
            )
            if (stored := cache.get(key)) is None:
                stored = json.dumps([found for commit in later for found in self._in(commit)]).encode()
                cache.put(key, stored)
            for issue, *sign in json.loads(stored):
                if sign[1] not in log.reverted:
                    signs[issue].append(Sign(*sign))
        return signs

    @cached_property
    def _by_id(self) -> dict[str, list[str]]:
        by_id = defaultdict(list)
        for name, report in self._reports.items():
            if report.finding.stated_id:
                by_id[spelled(report.finding.stated_id)].append(name)
        return by_id

    @cached_property
    def _by_file(self) -> dict[str, list[str]]:
        by_file = defaultdict(list)
        for name, report in self._reports.items():
            paths = {path for place in report.places for path in (place.old_path, place.path) if path}
            for path in paths:
                by_file[path].append(name)
        return by_file

    def _in(self, commit: Commit) -> Iterator[tuple[object, ...]]:
        paths = [path for _, *names in commit.changes for path in names]
        code = [path for path in paths if not path.startswith(self._reviews)]
        if paths and not code:
            return  # It adds or edits a review, and its message may well list the findings.
        touched = {name for path in code for name in self._by_file.get(path, ())}
        mends = _MENDS.search(commit.subject) is not None
        best: dict[tuple[str, str], tuple[float, str]] = {}
        for statement in self._read(commit.message, "message"):
            terms = frozenset(terms_of(statement.text))
            named = {name: self._by_id[each] for each in statement.ids for name in self._by_id.get(each, ())}
            near = touched if len(touched) <= _MOST_IN_FILES else ()
            for name in {*named, *near, *self._words.like(terms)}:
                if commit.time < (self._reports[name].reviewed_state.since or 0):
                    continue
                like = self._words.likeness(terms, name)
                clue = _Clue(
                    like, len(named.get(name, ())), name in touched, mends or statement.says == "fixed"
                )
                if kind := _kind_of(clue, statement, commit, self._reports[name]):
                    fit = like.title + like.line, statement.text
                    best[name, kind] = max(fit, best.get((name, kind), fit))
        put_off = {name for name, kind in best if kind == "put off"}
        for (name, kind), (strength, line) in sorted(best.items()):
            if name not in put_off or kind == "put off":
                quote = shortened(plain_line(line))
                yield self._reports[name].issue.id, kind, commit.name, quote, commit.date, None, strength


class _Clue(NamedTuple):
    like: Likeness
    bearers: int  # How many open findings have an id that the line names, if this is one.
    touches: bool
    mends: bool


def _kind_of(clue: _Clue, statement: Statement, commit: Commit, report: LastReport) -> str | None:
    like, added_in = clue.like, report.reviewed_state.added_in
    agrees = max(like.title, like.line) >= 0.3
    is_named = clue.bearers and (clue.touches or agrees or (clue.bearers == 1 and clue.mends))
    is_alike = like.title >= 0.55 and like.shared >= 2
    if statement.says in ("open", "rejected"):
        return "put off" if is_named or is_alike else None
    if is_named:
        return "id in commit"
    # Before the review's own commit, such a message more likely builds the feature that was reviewed.
    if added_in and commit.time < added_in.time and not clue.mends:
        return None
    is_close = like.title + like.line >= 0.9 and like.shared >= 1.5
    if not clue.touches:
        return "like other commit" if clue.mends and is_close else None
    if is_alike or (is_close and clue.mends):
        return "like commit"
    return "near commit" if like.title >= 0.3 and like.shared >= 1.5 else None


def _key(report: LastReport) -> str:
    finding, reviewed_state = report.finding, report.reviewed_state
    texts = (finding.title, finding.description[:900], finding.suggestion[:300], finding.agent_prompt[:300])
    places = [(place.old_path, place.path) for place in report.places]
    added = reviewed_state.added_in and reviewed_state.added_in.name
    return repr((report.issue.id, finding.id, finding.stated_id, texts, places, reviewed_state.since, added))
