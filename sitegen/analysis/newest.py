"""Finds every run that may be the newest. Where the order is in doubt, it takes one run too many."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cache

from sitegen.analysis.ordering import (
    Series,
    are_one_round,
    follows,
    is_before,
    says_it_follows,
    scope_of,
    series_of,
)
from sitegen.collect.commits import UNCOMMITTED, Arrival, Arrivals
from sitegen.model import Run
from sitegen.model.dates import moment
from sitegen.project import Project

# One commit may bring years of reviews, as when a project starts to keep them. Those are not one change.
_ONE_CHANGE = timedelta(days=7)
_MOST_COMPARED = 50  # Of a review's runs, from its last.
_SHORT_HASH = 7


class Order:
    """What is known of the runs' order: from the runs, and with a project from git too."""

    def __init__(self, runs: Sequence[Run], project: Project | None = None) -> None:
        self._runs = runs
        roots = self._roots = {root.name: root for root in project.roots} if project else {}
        # Through `self`, it would keep the runs alive.
        self._arrivals = cache(lambda name: Arrivals(roots[name]))
        self._reviews: dict[Series, list[Run]] = defaultdict(list)
        for run in runs:
            self._reviews[series_of(run)].append(run)

    def follows(self, later: Run, earlier: Run) -> bool:
        if (
            later is earlier
            or later.review != earlier.review
            or not scope_of(later).covers(scope_of(earlier))
        ):
            return False
        if not later.uncommitted and (self.is_hidden(later) or self.is_hidden(earlier)):
            return says_it_follows(later, earlier)
        if follows(later, earlier):
            return True
        if follows(earlier, later) or are_one_round(later, earlier):
            return False
        # Two runs of one day.
        ours, theirs = self._arrival(later), self._arrival(earlier)
        return bool(ours and theirs and later.root == earlier.root and ours.added < theirs.changed)

    def is_hidden(self, run: Run) -> bool:
        """Whether git would date it, were the clone not shallow or refused."""
        return run.date is None and not run.uncommitted and self._hides_commits(run)

    def is_last(self, run: Run) -> bool:
        """Whether no run of its review is known to follow it."""
        return not any(self.follows(other, run) for other in self._latest_beside(run))

    def newest(self) -> list[Run]:
        """In the history's order."""
        chosen = [*self._runs[-1:], *(run for run in self._runs if run.date is None), *self._latest_dated()]
        # A run can be edited, or misdated, to after the round that follows it.
        chosen += [
            other
            for run in chosen
            if not self.is_last(run)
            for other in self._latest_beside(run)
            if self.follows(other, run) and self.is_last(other)
        ]
        last = {run.id: run for run in chosen if self.is_last(run)}.values()
        ids = {run.id for run in (*last, *self._side_by_side(last))}
        # Runs that name each other as parents all seem to be followed.
        return [run for run in self._runs if run.id in ids and self.is_last(run)] or list(self._runs[-1:])

    def _latest_dated(self) -> list[Run]:
        dated = [run for run in self._runs if run.date]
        top = max(dated, key=lambda run: moment(run.date), default=None)
        return [
            run for run in dated if top and (not is_before(run.date, top.date) or self._came_with(run, top))
        ]

    def _came_with(self, run: Run, top: Run) -> bool:
        """Whether a run of an earlier date reached git with the latest one, or after it."""
        is_recent = moment(top.date) - moment(run.date) <= _ONE_CHANGE
        ours, theirs = self._arrival(run), self._arrival(top)
        if ours and ours.changed == UNCOMMITTED:
            return is_recent or not theirs or theirs.changed != UNCOMMITTED
        if self._hides_commits(run):
            return is_recent
        if not ours or not theirs:
            return False
        if run.root != top.root:
            return is_recent and not is_before(ours.date, theirs.date) and theirs.changed != UNCOMMITTED
        if is_recent:
            # From when the latest was added, so that a small edit to an old review hides no recent one.
            return ours.changed <= theirs.added
        # A rebased commit keeps its old date.
        return run.date == ours.date and ours.changed <= theirs.changed

    def _side_by_side(self, runs: Iterable[Run]) -> list[Run]:
        """The other runs of their files, of their rounds, and of the commits that they reviewed."""
        runs = list(runs)
        files = {(run.root, run.path) for run in runs}
        commits = {run.commit[:_SHORT_HASH] for run in runs if run.commit}
        reviews = defaultdict(list)
        for run in runs:
            reviews[run.review].append(run)
        return [
            other
            for other in self._runs
            if (other.root, other.path) in files
            or (other.commit or "")[:_SHORT_HASH] in commits
            or any(are_one_round(other, run) for run in reviews[other.review][-_MOST_COMPARED:])
        ]

    def _latest_beside(self, run: Run) -> list[Run]:
        return self._reviews[series_of(run)][: -_MOST_COMPARED - 1 : -1]

    def _arrival(self, run: Run) -> Arrival | None:
        return self._arrivals(run.root).of(run.path) if run.root in self._roots else None

    def _hides_commits(self, run: Run) -> bool:
        return run.root in self._roots and self._arrivals(run.root).is_hidden
