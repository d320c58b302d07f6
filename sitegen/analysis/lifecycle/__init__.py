"""Follows each issue through the runs, and sets each run against the one before it in its review."""

from collections import defaultdict
from dataclasses import dataclass, field

from sitegen.analysis.lifecycle.absence import Absences, Round, rounds_of
from sitegen.analysis.lifecycle.timeline import IssueTimeline
from sitegen.analysis.matching import Matches, match_findings
from sitegen.analysis.matching.places import SourceFiles
from sitegen.analysis.ordering import Series, series_of
from sitegen.analysis.traits import Traits
from sitegen.jobs.cache import Cache
from sitegen.model import Changes, Diagnostic, Finding, History, Resolution, Run
from sitegen.model.diagnostic import warning
from sitegen.project import Project


@dataclass(slots=True)
class _Review:
    """What the runs of one review have said so far."""

    known: set[str] = field(default_factory=set)
    previous: str | None = None
    reported: list[str] = field(default_factory=list)  # By the previous run.


def follow_issues(
    history: History, traits: Traits | None = None, project: Project | None = None, cache: Cache | None = None
) -> History:
    """The history with its issues, each finding's issue and each run's changes. The runs are in order."""
    matches = match_findings(history.runs, (traits or Traits()).terms, SourceFiles(project), cache)
    rounds = rounds_of(history.runs, matches)
    timelines: dict[str, IssueTimeline] = {}
    reviews: dict[Series, _Review] = defaultdict(_Review)
    absences = Absences()
    runs = []
    for run, matched, round_, following in zip(
        history.runs, matches, rounds, _next_ids(history), strict=True
    ):
        review = reviews[series_of(run)]
        lists = _follow(run, matched, round_, review, absences, timelines)
        update = {
            "findings": tuple(map(_in_issue, run.findings, matched.findings)),
            "changes": Changes(previous=review.previous, next=following, **lists),
            "diagnostics": run.diagnostics + (_dangling(run, matched) if review.previous else ()),
        }
        review.previous = run.id
        runs.append(run.model_copy(update=update))
    del matches, rounds, reviews, absences  # The issues take their memory, and that of each timeline.
    issues = tuple(timelines.pop(issue).issue() for issue in list(timelines))
    return history.model_copy(update={"runs": tuple(runs), "issues": issues})


def _follow(
    run: Run,
    matched: Matches,
    round_: Round,
    review: _Review,
    absences: Absences,
    timelines: dict[str, IssueTimeline],
) -> dict[str, tuple[str, ...]]:
    """Moves each issue on by what the run says and leaves out. Gives the lists of the run's changes."""
    lists: dict[str, list[str]] = defaultdict(list)
    said = _by_issue(run, matched)
    for issue, (findings, resolutions) in said.items():
        timeline = timelines.get(issue) or timelines.setdefault(
            issue, IssueTimeline(len(timelines), findings[0], round_)
        )
        before = timeline.tracker.state
        timeline.add_run(run, round_, findings, resolutions)
        if timeline.tracker.events[-1].kind in ("back", "reopened"):
            lists["back"].append(issue)
        elif timeline.is_open:
            lists["unchanged" if issue in review.known else "new"].append(issue)
        elif timeline.tracker.state == "fixed" != before:
            lists["fixed"].append(issue)
        if not timeline.is_open:
            absences.forget(issue)
        for finding in findings:
            if finding.is_live:
                absences.add(issue, finding, run, timeline.path or "")
    for issue, link in matched.links:
        timelines[issue].links.append(link)
    missed = map(timelines.__getitem__, absences.missed_by(run, round_))
    for timeline in sorted(missed, key=lambda timeline: timeline.number):
        if timeline.is_open and timeline.id not in said:
            timeline.add_missing_run(run, round_)
            lists["gone"].append(timeline.id)
    lists["not_rechecked"] = [
        issue for issue in review.reported if issue not in said and timelines[issue].is_open
    ]
    review.reported = [issue for issue in said if timelines[issue].is_open]
    review.known.update(said)
    return {name: tuple(issues) for name, issues in lists.items()}


def _by_issue(run: Run, matched: Matches) -> dict[str, tuple[list[Finding], list[Resolution]]]:
    said: dict[str, tuple[list[Finding], list[Resolution]]] = defaultdict(lambda: ([], []))
    for finding, issue in zip(run.findings, matched.findings, strict=True):
        said[issue][0].append(finding)
    for resolution, subject in zip(run.resolutions, matched.resolutions, strict=True):
        if subject:
            said[subject][1].append(resolution)
    return said


def _in_issue(finding: Finding, issue: str) -> Finding:
    return finding.model_copy(update={"issue": issue})


def _next_ids(history: History) -> list[str | None]:
    later: dict[Series, str] = {}
    following = []
    for run in reversed(history.runs):
        following.append(later.get(series := series_of(run)))
        later[series] = run.id
    return following[::-1]


def _dangling(run: Run, matched: Matches) -> tuple[Diagnostic, ...]:
    """A warning for each earlier finding that the run calls settled and that we can't tell."""
    if run.inferred:
        return ()  # In prose, a list of passed checks reads just like a list of fixes.
    return tuple(
        warning(
            "dangling-reference",
            f"It says that {_name(resolution)} is {resolution.outcome}, but that is no single "
            "finding of an earlier run of this review, so nothing was closed.",
            run.path,
            root=run.root,
        )
        for resolution, subject in zip(run.resolutions, matched.resolutions, strict=True)
        if subject is None and resolution.outcome != "open"
    )


def _name(resolution: Resolution) -> str:
    subject = resolution.subject
    name = subject.title or subject.stated_id or (subject.position and f"#{subject.position}")
    return f'"{name}"' if name else "a finding"
