"""Gathers the findings that describe one problem, from strong evidence to weak.

Runs are taken in order. A finding joins one earlier problem or starts its own, and problems never merge,
so a finding that resembles two of them can't tie them together. As no run's joins depend on a later run,
they are cached, and a new run is all that has to be searched for.
"""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from pydantic_core import to_json

from sitegen.analysis.matching.compare import Match, best_match, explain
from sitegen.analysis.matching.index import ProblemIndex, Repeats
from sitegen.analysis.matching.places import SourceFiles
from sitegen.analysis.matching.problem import FindingTerms, Mention, Problem, profiles_of, terms_in
from sitegen.analysis.matching.references import Listing, continued_by, resolve
from sitegen.analysis.matching.wording import Wording
from sitegen.analysis.ordering import Series, scope_of, series_of
from sitegen.jobs.cache import Cache, content_key
from sitegen.model import Finding, Link, Run

# How far back in its review a run's references are looked for, besides in its parent.
_RUNS_RECALLED = 8


# A finding's number, that of the earlier one which it joined, why, and whether that was stated.
Join = tuple[int, int, str, bool]


class Matches(NamedTuple):
    """What one run speaks of, as issue ids."""

    findings: list[str]  # For each of its findings.
    resolutions: list[str | None]  # For each of its resolutions; None where it names nothing that we have.
    links: list[tuple[str, Link]]  # For each finding that is not the first of its issue.


def match_findings(
    runs: Sequence[Run],
    terms: Callable[[Finding], FindingTerms] = terms_in,
    files: SourceFiles | None = None,
    cache: Cache | None = None,
) -> list[Matches]:
    """The matches of each run. The runs are in order, and no run's matches depend on a later one."""
    files = files if files and len(runs) > 1 else SourceFiles()
    mentions = [_mentions(run, terms, files) for run in runs]
    cache = cache or Cache()
    keys = list(_keys(runs, mentions)) if cache.is_open else [b""] * len(runs)
    stored = list(map(cache.get, keys))
    new = (mention for own, known in zip(mentions, stored, strict=True) if not known for mention in own)
    matcher, matches = _Matcher(new if any(stored) else None), []
    for run, own, key, known in zip(runs, mentions, keys, stored, strict=True):
        matches.append(matcher.add(run, own, json.loads(known) if known else None))
        if not known:
            cache.put(key, json.dumps(matcher.joins).encode())
    # Problems and their members refer to each other. Parted, they free their memory for the next stage.
    for mention in chain.from_iterable(mentions):
        mention.problem = None
    return matches


def _keys(runs: Sequence[Run], mentions: list[list[Mention]]) -> Iterator[bytes]:
    """Each stands for its run and all before it, with the files that their paths mean today."""
    key = b""
    for run, own in zip(runs, mentions, strict=True):
        paths = [[mention.service, *(place.path for place in mention.places)] for mention in own]
        content = to_json(run.model_copy(update={"reports": ()}))
        yield (key := content_key(key, content, ascii(paths).encode()))


def _mentions(run: Run, terms: Callable[[Finding], FindingTerms], files: SourceFiles) -> list[Mention]:
    scope = scope_of(run)
    return [
        Mention(
            finding,
            profile,
            run.review,
            scope,
            files.places(run, finding.locations),
            files.service(run, finding.locations),
        )
        for finding, profile in zip(run.findings, profiles_of(run, terms), strict=True)
    ]


class _Matcher:
    def __init__(self, searching: Iterator[Mention] | None) -> None:
        self.joins: list[Join] = []  # Those of the last run, in order.
        self._mentions: list[Mention] = []
        self._wording = Wording()
        self._index = ProblemIndex(self._wording, searching)
        self._by_fingerprint = Repeats(_fingerprints)
        self._by_title = Repeats(_title_and_file)
        self._recent: dict[Series, deque[Listing]] = defaultdict(lambda: deque(maxlen=_RUNS_RECALLED))
        self._stating: dict[tuple[Series, str | None], Listing] = {}

    def add(self, run: Run, mentions: list[Mention], known: list[Join] | None) -> Matches:
        """With its joins `known`, nothing is searched for or compared."""
        self.joins = []
        for number, mention in enumerate(mentions, len(self._mentions)):
            mention.number = number
        self._mentions += mentions
        self._wording.add([mention.profile for mention in mentions])
        series = series_of(run)
        earlier = list(self._recent[series])
        parent = self._stating.get((series, run.parent)) if run.parent else None
        if parent and all(listing is not parent for listing in earlier):
            earlier.insert(0, parent)
        subjects = [resolve(entry.subject, entry.note, run, earlier) for entry in run.resolutions]
        closed = {
            subject.problem
            for entry, subject in zip(run.resolutions, subjects, strict=True)
            if subject and entry.outcome != "open"
        }
        for report in _reports(mentions):
            if known is None:
                self._link_stated(report, run, earlier)
                self._link_repeats(report, run)
                self._link_alike(report, run, closed)
            else:
                self._link_known(report, run, known)
            for mention in report:
                if mention.problem is None:
                    mention.problem = Problem((mention,), run.id, mention.profile.listers)
                self._index.add(mention.problem, mention)
            self._by_fingerprint.remember(report)
            self._by_title.remember(report)
        listing = self._stating[series, run.stated_id] = Listing(run, mentions)
        self._recent[series].append(listing)
        return Matches(
            findings=[mention.issue for mention in mentions],
            resolutions=[subject.issue if subject else None for subject in subjects],
            links=[(mention.issue, mention.link) for mention in mentions if mention.link],
        )

    def _link_stated(self, report: list[Mention], run: Run, earlier: list[Listing]) -> None:
        for mention in report:
            if other := continued_by(mention.finding, run, earlier):
                self._join(mention, other, run, "Its run says that it continues that finding.", stated=True)
        for mention, other in self._by_fingerprint.pairs(report, run.id):
            self._join(mention, other, run, "Their tool gave both the same fingerprint.", stated=True)

    def _link_repeats(self, report: list[Mention], run: Run) -> None:
        for mention, other in self._by_title.pairs(report, run.id):
            assert other.problem
            match = best_match(self._wording, mention, set(mention.profile.terms), other.problem)
            if match:
                self._join(mention, match.other, run, explain(match))

    def _link_alike(self, report: list[Mention], run: Run, closed: set[Problem | None]) -> None:
        matches: list[Match] = []
        for mention in report:
            if mention.problem is None:
                terms = set(mention.profile.terms)
                for problem in self._index.candidates(mention, run.id):
                    # What the run says is settled can't be what it goes on to report.
                    if problem in closed and mention.finding.is_live:
                        continue
                    if match := best_match(self._wording, mention, terms, problem):
                        matches.append(match)
        for match in sorted(matches, key=lambda match: -match.strength):
            if match.mention.problem is None:
                self._join(match.mention, match.other, run, explain(match))

    def _link_known(self, report: list[Mention], run: Run, known: list[Join]) -> None:
        ours = {mention.number: mention for mention in report}
        for finding, other, reason, stated in known:
            if finding in ours:
                self._join(ours[finding], self._mentions[other], run, reason, stated=stated)

    def _join(self, mention: Mention, other: Mention, run: Run, reason: str, *, stated: bool = False) -> None:
        if mention.problem is None and other.problem and other.problem.admits(mention, run.id):
            other.problem.take(mention, run.id, stated=stated)
            mention.link = Link(finding=mention.finding.id, to=other.finding.id, reason=reason)
            self.joins.append((mention.number, other.number, reason, stated))


def _reports(mentions: list[Mention]) -> list[list[Mention]]:
    """A run's findings, in lists within which no two can be one problem."""
    reports = defaultdict(list)
    for mention in mentions:
        reports[mention.profile.listers[0]].append(mention)
    return list(reports.values())


def _fingerprints(mention: Mention) -> list[Hashable]:
    within = mention.scope.repository, mention.scope.target, mention.service
    return [(mark, within) for mark in dict.fromkeys(mention.finding.fingerprints)]


def _title_and_file(mention: Mention) -> list[Hashable]:
    finding, scope = mention.finding, mention.scope
    path = mention.places[0].path if mention.places else ""
    rule = finding.rule and (finding.rule, scope.service)
    return [(finding.title, path, mention.service, rule, scope.repository, scope.target)]
