"""Puts runs in order: by date across reviews, and within a review by what its runs say of each other."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from sitegen.model import Run
from sitegen.model.dates import DAY_LENGTH, moment
from sitegen.project import ARCHIVE_FOLDER, DEFAULT_ROOTS

_AFTER_ALL = datetime(9999, 1, 1, tzinfo=UTC)
# A folder that files runs by time or by number, and names no part of the code.
_FILING_FOLDER = re.compile(
    r"""[._]?(?:sitegen-)?archived?s? | old(?:er)? | history | past | previous | done | latest | current
    | .*(?:19|20)\d\d[-_.]?[01]\d.* | (?:19|20)\d\d(?:[-_]?[qwh]\d+)?  # 2026-03-01-nightly, 2026-Q1
    | (?:run|scan|build|job|ci|nightly|audit|attempt|review|sprint|week|[rvq])?[-_ ]?\d[\d._-]*  # run-12, 03
    | (?=[a-f-]*\d)[0-9a-f][0-9a-f-]{6,}  # 4171bec, a UUID
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What a folder's name says of a round: "-round2" in "login-round2".
_ROUND_WORD = re.compile(r"[-_ ]?(?:(?:round|pass|iteration)[-_ ]?\d+|follow[-_ ]?ups?|re-?checks?)(?![a-z])")
_ONE_FILE_SOURCES = ("json", "sarif", "refactorstack")


class Scope(NamedTuple):
    """What a run looked at. Its silence says nothing of another scope."""

    repository: str | None
    service: str
    target: str | None
    branch: str | None

    def covers(self, other: "Scope") -> bool:
        """Reviewers do not name the branch in every round, so one that is not named may be any."""
        return self[:-1] == other[:-1] and (self.branch == other.branch or not (self.branch and other.branch))


Series = tuple[str | None, ...]


def scope_of(run: Run) -> Scope:
    # A name that was read from the path holds its folders already. The other tools lay out their own.
    path = run.path if run.source in _ONE_FILE_SOURCES else run.review if run.inferred else ""
    return Scope(run.repository, "/".join(named_folders(run, path)), run.target, run.branch)


def named_folders(run: Run, path: str) -> list[str]:
    """The folders above this path under the run's root that may name a part of the code, in lower case."""
    own_names = frozenset(name.casefold() for name in (run.stated_id or "", *_agents(run)))
    return [part for part in _service_folders(run.root, path.rpartition("/")[0]) if part not in own_names]


def series_of(run: Run) -> Series:
    """What the runs share that are rounds of one another: two services' scans may have one name."""
    return run.review, *scope_of(run)[:-1]


@lru_cache(maxsize=4096)
def _service_folders(root: str, folder: str) -> tuple[str, ...]:
    for usual in DEFAULT_ROOTS:
        root = f"{root}/".replace(f"{usual}/", "")
    parts = _ROUND_WORD.sub("", f"{root}/{folder}".casefold()).split("/")
    return tuple(part for part in parts if part not in ("", ".") and not _FILING_FOLDER.fullmatch(part))


def is_before(first: str | None, second: str | None) -> bool:
    """Whether the dates leave no doubt. A bare day may mean any of its hours, in the other date's zone."""
    if first is None or second is None:
        return False
    if len(first) > DAY_LENGTH and len(second) > DAY_LENGTH:
        return moment(first) < moment(second)
    return max(_days(first)) < min(_days(second))


def _days(date: str) -> tuple[str, str]:
    return date[:DAY_LENGTH], moment(date).date().isoformat()


def are_one_round(first: Run, second: Run) -> bool:
    """Whether two runs of a review looked at it side by side, so that neither overrules the other."""
    if (first.review, first.round, first.parent) != (second.review, second.round, second.parent):
        return False
    ours, theirs = _agents(first), _agents(second)
    if first.round is not None:
        return ours.isdisjoint(theirs)
    if not (ours and theirs and ours.isdisjoint(theirs)) or first.partial != second.partial:
        return False
    return not (first.date and second.date) or abs(moment(first.date) - moment(second.date)) < timedelta(1)


def follows(later: Run, earlier: Run) -> bool:
    """Whether one run is known to come after another of its review and scope."""
    if later.review != earlier.review or are_one_round(later, earlier):
        return False
    if not scope_of(later).covers(scope_of(earlier)) or says_it_follows(earlier, later):
        return False
    if says_it_follows(later, earlier) or is_before(earlier.date, later.date):
        return True
    if later.uncommitted != earlier.uncommitted:
        return later.uncommitted
    # "login-recheck.md" and "login-round2.md" follow "login.md", unless the dates say otherwise.
    is_sequel = (later.partial or (later.round or 0) > 1) and not earlier.partial and earlier.round is None
    return is_sequel and not is_before(later.date, earlier.date)


def says_it_follows(later: Run, earlier: Run) -> bool:
    """By its parent or its round, which hold where dates are missing or wrong."""
    if later.review != earlier.review:
        return False
    if earlier.parent is not None and earlier.parent == later.stated_id:
        return False
    if later.parent is not None and later.parent == earlier.stated_id:
        return True
    if later.round is None or earlier.round is None or later.round <= earlier.round:
        return False
    # Rounds are counted from 1 again when a tool prunes old runs. Such a tool dates each run itself.
    return earlier.inferred or earlier.round > 1 or not is_before(later.date, earlier.date)


def _agents(run: Run) -> set[str]:
    return {agent.name for agent in run.agents}


def order_runs(runs: Iterable[Run]) -> list[Run]:
    """Oldest first, with undated runs before them and uncommitted ones after.

    No run comes before one that it follows in its review.
    """
    reviews: dict[str, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=_by_date):
        reviews[run.review].append(run)
    placed: list[tuple[datetime, str, int, Run]] = []
    for review, members in reviews.items():
        latest = moment(None)
        for step, run in enumerate(_in_sequence(members)):
            # Agents misdate their runs. One dated before the run that it follows stands right after that.
            latest = max(latest, _moment_of(run))
            placed.append((latest, review, step, run))
    return [run for *_, run in sorted(placed)]


def _by_date(run: Run) -> tuple[datetime, bool, bool, int, str, str, str]:
    return _moment_of(run), not _is_put_away(run), run.partial, run.round or 0, run.path, run.root, run.id


def _moment_of(run: Run) -> datetime:
    return _AFTER_ALL if run.uncommitted and not _is_put_away(run) else moment(run.date)


def _is_put_away(run: Run) -> bool:
    return any(map(ARCHIVE_FOLDER.fullmatch, run.path.split("/")[:-1]))


def _in_sequence(runs: list[Run]) -> Iterator[Run]:
    """One review's runs, given by date, in the order of stated parent, then round, then date."""
    ranks = list(_ranks(runs))
    stating = {run.stated_id: place for place, run in enumerate(runs) if run.stated_id}
    children: dict[int | None, list[int]] = defaultdict(list)
    for place, run in enumerate(runs):
        children[stating.get(run.parent or "")].append(place)
    done: set[int] = set()
    ready = sorted(ranks[place] for place in children[None])
    by_rank = iter(sorted(ranks))
    while len(done) < len(runs):
        # With none ready, the rest name each other as parents in a circle.
        *_, place = heapq.heappop(ready) if ready else next(by_rank)
        if place not in done:
            done.add(place)
            yield runs[place]
            for child in children[place]:
                heapq.heappush(ready, ranks[child])


def _ranks(runs: list[Run]) -> Iterator[tuple[int, int, int]]:
    """Each run's series, round and place by date. A run with no round stays where its date puts it."""
    series = highest = 0
    taken: set[tuple[int, str]] = set()
    for place, run in enumerate(runs):
        if run.round is not None:
            turns = {(run.round, name) for name in [agent.name for agent in run.agents] or [""]}
            # Tools that prune old runs count a long-lived branch's rounds from 1 again.
            if run.round < highest and run.round <= 1 and not taken.isdisjoint(turns):
                series, highest, taken = series + 1, 0, set()
            taken |= turns
            highest = max(highest, run.round)
        yield series, highest if run.round is None else run.round, place
