"""The one meaning of "since": which runs are new, and how each issue stood before them.

A tag or commit is compared by the reviews that it holds, whatever their dates.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path

from sitegen.analysis.gate import Gates, of_broken_runs, of_unread_files, once_each, unread_files
from sitegen.analysis.newest import Order
from sitegen.analysis.ordering import order_runs
from sitegen.analysis.triage.file import TRIAGE_NAME
from sitegen.collect.commits import Arrivals, project_at
from sitegen.errors import InputError
from sitegen.model import Event, Finding, Gate, History, Issue, Run
from sitegen.model.dates import DAY_LENGTH, moment
from sitegen.model.history import issues_by_finding
from sitegen.model.scales import OPEN_STATES, SEVERITY_RANK
from sitegen.project import ANSWERS_NAME, Project
from sitegen.project.git import Git

# In a diff, a decision's or an answer's date: '+date = 2026-03-11', '-  "date": "2026-03-11T09:30:00Z"'.
_CHANGED_DATE = re.compile(r"""^([+-])[ \t]*"?date"? *[=:] *["']?(\d[\dTZ:.+-]+)""", re.MULTILINE)


@dataclass(frozen=True)
class Stages:
    """The pipeline's own, as the earlier reviews are read and followed in the same way."""

    read: Callable[[Project], History]
    follow: Callable[[History], History]


@dataclass
class Baseline:
    since: str  # As the user wrote it.
    date: str
    history: History
    new: list[Run]
    replay: History  # The earlier runs as they were, and then the new ones.
    carried: set[str] = field(default_factory=set)  # Findings that an edited review had already.
    undated: list[Run] = field(default_factory=list)  # Only a date could tell whether these are new.
    late: set[tuple[str, str | None]] = field(default_factory=set)  # Events merged since, by issue and date.
    unread: int = 0  # New files that gave no run, and may hold findings.
    problem: str = ""  # Why git's history cannot be relied on.

    @cached_property
    def new_ids(self) -> set[str]:
        return {run.id for run in self.new}

    @cached_property
    def _replayed(self) -> dict[str, Issue]:
        return issues_by_finding(self.replay)

    def replayed(self, finding_id: str) -> Issue | None:
        return self._replayed.get(finding_id)

    def split(self, issue: Issue) -> tuple[list[Event], list[Event]]:
        """Its events before the start, and since."""
        before: list[Event] = []
        during: list[Event] = []
        for event in issue.events:
            if event.run:
                inside = event.run in self.new_ids
            else:
                # A decision without a date is at least as late as the step before it.
                inside = bool(during) or is_after(event.date, self.date)
            (during if inside else before).append(event)
        while before and before[-1].run is None and (issue.id, before[-1].date) in self.late:
            during.insert(0, before.pop())
        return before, during

    def then(self, issue: Issue, finding_id: str | None = None) -> Event | None:
        """The last that was known of the issue at the start, or of the problem that this finding reports."""
        before = self.split(issue)[0]
        if self.replay is self.history or (before and before[-1].run is None):
            return before[-1] if before else None
        for replayed in filter(None, map(self.replayed, [finding_id] if finding_id else issue.findings)):
            if earlier := [event for event in replayed.events if event.run and event.run not in self.new_ids]:
                return earlier[-1]
        return None

    def change(self, finding: Finding, issue: Issue) -> str | None:
        """`new`, `back` or `worse`, for a live finding of a new run that is no old debt."""
        if (then := self.then(issue, finding.id)) is None:
            return "new"
        # A decision or trailer may have closed it since, and before this report.
        steps = zip(issue.events, issue.events[1:], strict=False)
        if then.state not in OPEN_STATES or any(
            step.run is None and step.state not in OPEN_STATES and after.run in self.new_ids
            for step, after in steps
        ):
            return "back"
        return "worse" if SEVERITY_RANK[finding.severity] < SEVERITY_RANK[then.severity] else None


def find_baseline(history: History, project: Project, since: str, stages: Stages) -> Baseline:
    """A name that git knows is taken for a commit, before it is taken for a date."""
    gits = {root.name: Git.at(root.folder) for root in project.roots}
    commits = {name: commit for name, git in gits.items() if (commit := git.commit(since))}
    known = next(((gits[name], commit) for name, commit in commits.items()), None)
    if known is None and (commit := (git := Git.at(project.folder)).commit(since)):
        known = git, commit
    problem = next((git.problem for git in gits.values() if git.problem), "")
    if known is None:
        date = _as_date(since, problem)
        new = [run for run in history.runs if run.uncommitted or is_after(run.date, date)]
        undated = [run for run in history.runs if run.date is None and not run.uncommitted]
        unread = len(unread_files(history))
        return Baseline(since, date, history, new, history, undated=undated, unread=unread, problem=problem)
    for name, git in gits.items():
        if name not in commits and git.access != "none":
            raise InputError(
                f"The repository of {name} has no tag or commit {since!r}. {git.problem}".strip()
            )
    date = _as_date((known[0].ask("log", "-1", "--format=%cI", known[1], "--") or "").strip(), problem)
    baseline = Baseline(since, date, history, [], history, problem=problem)
    _compare(baseline, project, gits, commits, stages)
    baseline.late = set(_merged_late(baseline, project))
    return baseline


def is_after(date: str | None, start: str) -> bool:
    if date is None:
        return False
    # A bare day may mean any of its hours, and a run too many is better than one missing.
    if len(date) == DAY_LENGTH or len(start) == DAY_LENGTH:
        return moment(date).date() >= moment(start).date()
    return moment(date) > moment(start)


def _as_date(text: str, problem: str) -> str:
    try:
        if len(text := text.strip()) <= DAY_LENGTH:
            return datetime.fromisoformat(text).date().isoformat()
        return moment(text).isoformat().replace("+00:00", "Z")
    except (ValueError, OverflowError):
        raise InputError(
            f"{text!r} is neither a tag or commit of this repository nor a date like 2026-03-31. "
            + (problem or "If it is a branch or tag of the remote, fetch it first.")
        ) from None


def _compare(
    baseline: Baseline, project: Project, gits: dict[str, Git], commits: dict[str, str], stages: Stages
) -> None:
    history = baseline.history
    former, unread = _read_at(project, commits, history, stages)
    held = _pair(history.runs, former)
    rest = [run for run in history.runs if run.id not in held]
    # What the other branch has changed or deleted since this one left it is not this one's doing.
    forks = {name: (gits[name].ask("merge-base", c, "HEAD") or c).strip() for name, c in commits.items()}
    shared: list[Run] = []
    if forks != commits and (rest or unread):
        shared, unread_at_fork = _read_at(project, forks, history, stages)
        unread &= unread_at_fork
        unchanged = _pair(rest, [run for run in shared if run.id not in held])
        rest = [run for run in rest if run.id not in unchanged]
    # No commit holds what git ignores, so there only the date can tell.
    ignored = {name: _ignored(git) for name, git in gits.items()} if rest else {}
    unheld = [run for run in rest if run.root not in commits or run.path in ignored.get(run.root, ())]
    baseline.undated = [run for run in unheld if run.date is None]
    early = {run.id: run for run in unheld if not is_after(run.date, baseline.date)}
    baseline.new = [run for run in rest if run.id not in early]
    baseline.unread = len(unread)
    baseline.carried = set(_carried(baseline.new, [*shared, *former]))

    today = {run.id: run for run in history.runs}
    kept = {old: today[new] for new, old in held.items()}
    roots = {root.name: root for root in project.roots}
    arrivals = cache(lambda name: Arrivals(roots[name], commits[name]))
    earlier = [kept.get(run.id) or _as_former(run, arrivals(run.root), project) for run in former]
    runs = (*order_runs([*earlier, *early.values()]), *baseline.new)
    if [run.id for run in runs] != list(today):
        baseline.replay = stages.follow(History(runs=runs))


def _merged_late(baseline: Baseline, project: Project) -> Iterator[tuple[str, str | None]]:
    """The fixes and decisions that the commit does not hold. One made on a branch may be older than it."""
    commits: dict[str, datetime] = {}
    stored: set[datetime] = set()
    for folder in {project.folder, *(codebase.folder for codebase in project.codebases)}:
        git = Git.at(folder)
        if git.access == "full" and (start := git.commit(baseline.since)):
            log = git.ask("log", "--format=%H %cI", f"{start}..HEAD", "--") or ""
            commits |= {name: moment(date) for name, date in map(str.split, log.splitlines())}
            diff = git.ask("diff", "-U0", f"{start}...HEAD", "--", TRIAGE_NAME, ANSWERS_NAME) or ""
            stored |= _dates_added(diff)
    # A document's line has the date of its commit.
    dates = {"triage": stored, "agent": stored, "document": set(commits.values()) - {moment(baseline.date)}}
    for issue in baseline.history.issues:
        for event in issue.events:
            if event.run is None and event.evidence is not None:
                item = issue.evidence[event.evidence]
                if item.ref in commits or moment(item.date) in dates.get(item.source, ()):
                    yield issue.id, event.date


def _dates_added(diff: str) -> set[datetime]:
    """A line that was only moved or respelled adds none."""
    counts: Counter[datetime] = Counter()
    for sign, date in _CHANGED_DATE.findall(diff):
        with suppress(ValueError, OverflowError):
            counts[moment(date)] += 1 if sign == "+" else -1
    return set(+counts)


def _read_at(
    project: Project, commits: dict[str, str], history: History, stages: Stages
) -> tuple[list[Run], set[tuple[str | None, str | None]]]:
    """The runs that the commits hold, and today's unread files that they do not."""
    with project_at(project, commits) as copy:
        folders = {root.name: (root.folder, root.original) for root in copy.roots}
        new = {
            (root, path)
            for root, path in unread_files(history)
            if not (root in folders and path and _are_equal(path, *folders[root]))
        }
        return list(stages.read(copy).runs) if copy.roots else [], new


def _are_equal(path: str, copy: Path, original: Path | None) -> bool:
    try:
        then, now = ((folder / path).read_bytes() for folder in (copy, original or copy))
    except (OSError, ValueError):
        return False
    return then.splitlines() == now.splitlines()


def _ignored(git: Git) -> set[str]:
    """Those files, and the folders that hold nothing else."""

    def with_folders(*flags: str) -> set[str]:
        paths = [Path(path) for path in (git.ask("ls-files", "-z", *flags) or "").split("\0") if path]
        return {place.as_posix() for path in paths for place in (path, *path.parents)}

    others = ("--others", "--exclude-standard")
    return with_folders("--ignored", *others) - with_folders("--cached", *others)


def _pair(runs: Iterable[Run], former: list[Run]) -> dict[str, str]:
    """The former id of each run that says what it said then, in its place or moved."""
    today = {run.id: run for run in runs}
    pairs = {}
    moved: dict[Hashable, list[Run]] = defaultdict(list)
    for old in former:
        if (run := today.get(old.id)) is None:
            moved[_substance(old)].append(old)
        elif old.date in (None, run.date) and _substance(old) == _substance(run):
            pairs[run.id] = old.id
    for run in today.values() if moved else ():
        twins = [] if run.id in pairs else moved.get(_substance(run), [])
        if twin := next((old for old in twins if old.date in (None, run.date)), None):
            twins.remove(twin)
            pairs[run.id] = twin.id
    return pairs


def _substance(run: Run) -> Hashable:
    """What a run says, apart from its prose. Of one that was not read in full, the prose may say more."""
    prose = () if run.is_whole else tuple(report.text for report in run.reports)
    stated = run.source, run.stated_id, run.commit, run.verdict, run.is_whole
    return stated, tuple(map(_gist, run.findings)), len(run.resolutions), prose


def _gist(finding: Finding) -> Hashable:
    places = tuple((place.path, place.line) for place in finding.locations)
    return finding.title, finding.severity, finding.status, finding.rule, places


def _carried(new: list[Run], former: list[Run]) -> Iterator[str]:
    """To mark one finding of an old review as fixed does not report the others again."""
    versions = {run.id: run for run in former}
    for run in new:
        if (old := versions.get(run.id)) and old.date in (None, run.date):
            had = Counter(map(_gist, old.findings))
            for finding in run.findings:
                had[gist := _gist(finding)] -= 1
                if had[gist] >= 0:
                    yield finding.id


def _as_former(run: Run, arrivals: Arrivals, project: Project) -> Run:
    """An overwritten or deleted run, with its date of then, under ids that today's version does not have."""
    arrival = arrivals.of(run.path)
    update = {
        "id": f"{run.id}-then",
        "date": run.date or (arrival.date if arrival else None),
        "uncommitted": False,
        "repository": project.codebase(run.root).name if len(project.codebases) > 1 else None,
        "findings": tuple(
            finding.model_copy(update={"id": f"{finding.id}-then"}) for finding in run.findings
        ),
    }
    return run.model_copy(update=update)


def gate_since(baseline: Baseline, project: Project) -> tuple[Gate, dict[str, str]]:
    """The gate over what the new runs bring, and whether each such finding is new, back or worse."""
    history, settings = baseline.history, project.settings.gate
    gates, replayed = Gates(history, settings, project), Gates(baseline.replay, settings, project)
    issues = {issue.id: issue for issue in history.issues}
    runs = [*baseline.undated, *baseline.new]
    changes: dict[str, str] = {}
    for run in runs:
        for finding in run.findings:
            if not finding.is_live or finding.id in baseline.carried or gates.is_lifted(finding, run):
                continue
            # In the replay only a new run can come after this one, so no clean review of main excuses it.
            issue = baseline.replayed(finding.id)
            if not replayed.is_overruled(issue, run):
                change = baseline.change(finding, issues[finding.issue or ""])
                # Without the history, nothing shows that an old issue was not closed in between.
                if change := change or (
                    "unsure" if baseline.problem or run.id not in baseline.new_ids else None
                ):
                    changes[finding.id] = change
    order = Order(runs, project)
    reasons = of_broken_runs(runs, [run for run in runs if not run.is_whole and order.is_last(run)])
    items = once_each([finding for finding in run.findings if finding.id in changes] for run in runs)
    gate = gates.judge(items, "finding", reasons + of_unread_files(baseline.unread), runs)
    return gate.model_copy(update={"runs": tuple(run.id for run in runs)}), changes
