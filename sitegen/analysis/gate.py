"""Decides whether a run, the newest runs or all that is open may pass CI, and whether we can ship.

Reasons hold counts and agents' names, and no word of a finding or file, so they are safe on a public site.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from sitegen.analysis.newest import Order
from sitegen.analysis.ordering import are_one_round, is_before
from sitegen.model import Finding, Gate, GateDefinition, History, Issue, Run, Ship
from sitegen.model.history import findings_with_runs
from sitegen.model.plan import breaches
from sitegen.model.scales import BROKEN_AGENT_STATES, Severity, worst
from sitegen.project import Project
from sitegen.project.settings import GateSettings, Settings
from sitegen.text.phrases import by_severity, counted, listed

# `proposal`: we only guess that it is about a plan. `unordered`: closed, but maybe before it was reported.
_Standing = Literal["open", "likely_fixed", "proposal", "unordered"]


_BLOCKING_VERDICTS = {"request_changes": "asks for changes", "blocked": "blocks the change"}
_NO_RUN = "No review run was found."
_UNREAD = "It may have findings that could not be read."
_MISCOUNTED = "The review's own totals differ from the findings that it lists."


class Counted(NamedTuple):
    """A finding or an issue, as a gate counts it."""

    id: str
    severity: Severity


def add_gates(history: History, settings: Settings, project: Project | None = None) -> History:
    """The history with its ship answer, and a gate for each run, for the newest runs and for all issues."""
    gates = Gates(history, settings.gate, project)
    runs = tuple(run.model_copy(update={"gate": gates.of_run(run)}) for run in history.runs)
    overall, ship = gates.of_all()
    return history.model_copy(
        update={"runs": runs, "gate": overall, "newest_gate": gates.of_newest(), "ship": ship}
    )


def waived_issues(issues: Iterable[Issue]) -> dict[str, Issue]:
    """The issues that triage has closed, by id."""
    return {
        issue.id: issue
        for issue in issues
        if issue.state == "accepted"
        or (issue.decision and issue.decision.in_force and issue.decision.state != "open")
    }


def shortfalls(run: Run) -> list[str]:
    """Why the run is not whole."""
    if run.is_whole:
        return []
    reasons = ["The run is incomplete."] if run.verdict == "incomplete" else []
    if broken := [agent.name for agent in run.agents if agent.state in BROKEN_AGENT_STATES]:
        reasons.append(f"{counted(len(broken), 'agent')} gave no valid report: {listed(broken)}.")
    if run.has_gaps:
        only_totals = all(item.code == "count-mismatch" for item in run.diagnostics if item.gap)
        reasons.append(_MISCOUNTED if only_totals else _UNREAD)
    return reasons or ["One of its artifacts has an error."]


def is_only_miscounted(run: Run) -> bool:
    has_errors = any(item.level == "error" and not item.gap for item in run.diagnostics)
    return shortfalls(run) == [_MISCOUNTED] and not has_errors


def unfinished_reviews(history: History, order: Order | None = None) -> list[Run]:
    """The runs that may have missed findings. A run that is known to follow one makes up for it."""
    broken = [run for run in history.runs if not run.is_whole]
    return list(filter((order or Order(history.runs)).is_last, broken)) if broken else []


def doubts_of_reviews(history: History, order: Order | None = None) -> list[str]:
    """Why the unfinished reviews may have more findings, in a sentence for each cause."""
    causes = Counter(map(is_only_miscounted, unfinished_reviews(history, order)))
    unread, miscounted = causes[False], causes[True]
    sentences = []
    if unread:
        runs = "One review's last run is" if unread == 1 else f"The last runs of {unread:,} reviews are"
        sentences.append(f"{runs} incomplete or could not be read in full.")
    if miscounted == 1:
        sentences.append("One review's own totals differ from the findings that it lists.")
    elif miscounted:
        sentences.append(f"In {miscounted:,} reviews, the stated totals differ from the findings listed.")
    return sentences


def unread_files(history: History) -> set[tuple[str | None, str | None]]:
    """The root and path of each file that gave no run, and may hold findings."""
    return {(item.root, item.path) for item in history.diagnostics if item.gap}


def of_unread_files(count: int) -> list[str]:
    return [f"{counted(count, 'file')} of no run may have findings that could not be read."] if count else []


class Gates:
    def __init__(self, history: History, settings: GateSettings, project: Project | None = None) -> None:
        self._history, self._settings = history, settings
        self.order = Order(history.runs, project)
        self._runs = {run.id: run for run in history.runs}
        self._issues = {issue.id: issue for issue in history.issues}
        self._waived = waived_issues(history.issues)

    @cached_property
    def _newest(self) -> list[Run]:
        return self.order.newest()

    def of_run(self, run: Run) -> Gate:
        """As it stood: a later run lifts nothing."""
        reasons = shortfalls(run)
        if run is self._history.runs[-1]:
            reasons += self._of_newer_runs()
        live = [Counted(f.id, f.severity) for f in run.findings if f.is_live and not self.is_lifted(f, run)]
        return self.judge(live, "finding", reasons + self._verdicts([run]), [run])

    def of_newest(self) -> Gate | None:
        if not (runs := self._newest):
            return None
        # Each pass over a pull request sees only the new commits, so the earlier passes still stand.
        pulls = {run.review for run in runs if run.source == "github"}
        ids = {run.id for run in runs}
        passes = [run for run in self._history.runs if run.review in pulls and run.id not in ids]
        findings = [
            [
                finding
                for finding in run.findings
                if finding.is_live
                and not self.is_lifted(finding, run)
                and not self.is_overruled(self._issues.get(finding.issue or ""), run)
            ]
            for run in (*runs, *passes)
        ]
        reasons = of_broken_runs(runs, [run for run in runs if not run.is_whole])
        reasons += self._of_newer_runs() + self._verdicts(runs)
        gate = self.judge(once_each(findings), "finding", reasons, runs)
        return gate.model_copy(update={"runs": tuple(run.id for run in runs)})

    def of_all(self) -> tuple[Gate, Ship]:
        history = self._history
        reports = findings_with_runs(history)
        items = []
        severities: dict[_Standing, list[Severity]] = {standing: [] for standing in get_args(_Standing)}
        for issue in history.issues:
            if counts_as := self._standing(issue, [reports[key] for key in issue.findings if key in reports]):
                standing, severity = counts_as
                severities[standing].append(severity)
                items.append(Counted(issue.id, severity))
        doubts = doubts_of_reviews(history, self.order) + of_unread_files(len(unread_files(history)))
        gate = self.judge(items, "issue", doubts, self._newest)
        return gate, _ship_answer(severities, gate.limits, doubts if history.runs else [*doubts, _NO_RUN])

    def _standing(
        self, issue: Issue, reports: list[tuple[Finding, Run]]
    ) -> tuple[_Standing, Severity] | None:
        """How the issue counts, if it does, and as what."""
        runs = [run for _, run in reports]
        is_proposal = bool(runs) and all(run.subject == "proposal" for run in runs)
        if issue.id in self._waived or (is_proposal and not any(run.subject_guessed for run in runs)):
            return None
        # A report stands, whatever the issue's state and severity, until a run is known to come after it.
        last = self._runs.get(issue.events[-1].run or "") if issue.events else None
        standing = [
            finding.severity
            for finding, run in reports
            if finding.is_live and run is not last and self._is_unordered(run, last, is_open=issue.is_open)
        ]
        if not issue.is_open:
            return ("unordered", worst(standing)) if standing else None
        severity = worst([issue.severity, *standing])
        if is_proposal:
            return "proposal", severity
        return "likely_fixed" if issue.outlook == "likely_fixed" else "open", severity

    def _is_unordered(self, run: Run, last: Run | None, *, is_open: bool) -> bool:
        if self.order.is_hidden(run):
            return last is None or not self.order.follows(last, run)
        return is_open and last is not None and are_one_round(run, last)

    def is_lifted(self, finding: Finding, run: Run) -> bool:
        """Whether triage has closed its issue, or something firm that is no run, such as a trailer."""
        issue = self._issues.get(finding.issue or "")
        if issue is None or issue.id in self._waived:
            return issue is not None
        return not issue.is_open and issue.events[-1].run is None and not self.order.is_hidden(run)

    def is_overruled(self, issue: Issue | None, run: Run) -> bool:
        """Whether a run that is known to come after this one has closed the issue."""
        closer = self._runs.get(issue.events[-1].run or "") if issue and not issue.is_open else None
        if issue is None or closer is None:
            return False
        is_stated_later = issue.state != "gone" and is_before(run.date, closer.date)
        return self.order.follows(closer, run) or (is_stated_later and not are_one_round(closer, run))

    def judge(self, items: Sequence[Counted], noun: str, reasons: list[str], runs: Sequence[Run]) -> Gate:
        own = [_own_limits(run) for run in runs]
        chosen = self._settings.model_dump(include=set(GateDefinition.model_fields), exclude_none=True)
        limits = _strictest([each or GateDefinition() for each in own]).model_copy(update=chosen)
        over = dict(breaches(limits, Counter(item.severity for item in items), noun))
        unrated = tuple(item.id for item in items if item.severity == "unknown")
        if unrated and self._settings.block_on_unrated:
            over["unknown"] = f"{counted(len(unrated), f'unrated {noun}')}, where the gate allows none."
        return Gate(
            passed=not over and not reasons,
            reasons=(*over.values(), *reasons),
            blocking=tuple(item.id for gravest in over for item in items if item.severity == gravest),
            unrated=unrated,
            limits=limits,
            limits_from="settings"
            if chosen or self._settings.block_on_unrated
            else "run"
            if any(own)
            else "default",
        )

    def _of_newer_runs(self) -> list[str]:
        """A broken file can lose its date, or give no run at all. An older run must not pass in its place."""
        undated = (run for run in self._history.runs[:-1] if run.date is None and run.has_gaps)
        count = len(
            unread_files(self._history) | {(r.root, r.path) for r in undated if self.order.is_last(r)}
        )
        return (
            [f"A newer run may lie in {counted(count, 'artifact')} that could not be read."] if count else []
        )

    def _verdicts(self, runs: Sequence[Run]) -> list[str]:
        stated = [run.verdict for run in runs if self._settings.block_on_verdict and _states_its_verdict(run)]
        whose = (
            "The run's own verdict" if len(runs) == 1 else f"In {{}} of the {len(runs):,} runs, the verdict"
        )
        return [
            f"{whose.format(count)} {words}."
            for verdict, words in _BLOCKING_VERDICTS.items()
            if (count := sum(each == verdict for each in stated))
        ]


def of_broken_runs(runs: Sequence[Run], broken: Sequence[Run]) -> list[str]:
    if len(runs) == 1 or not broken:
        return [reason for run in broken for reason in shortfalls(run)]
    verb = "is" if len(broken) == 1 else "are"
    return [f"{len(broken):,} of the {len(runs):,} runs {verb} incomplete or could not be read in full."]


def once_each(findings_by_run: Iterable[Iterable[Finding]]) -> list[Counted]:
    """What several runs report at one severity counts once."""
    chosen: dict[tuple[str, Severity, int], Counted] = {}
    for findings in findings_by_run:
        seen: Counter[tuple[str, Severity]] = Counter()
        for finding in findings:
            key = finding.issue or finding.id, finding.severity
            seen[key] += 1
            chosen[*key, seen[key]] = Counted(finding.id, finding.severity)
    return list(chosen.values())


def _states_its_verdict(run: Run) -> bool:
    """A verdict that we computed only repeats the counts, and knows nothing of triage."""
    basis = run.verdict_basis
    return bool(basis.stated or basis.stated_by) or basis.computed != run.verdict


def _own_limits(run: Run) -> GateDefinition | None:
    # The planner copies the defaults into a plan that has no limits; they don't become the run's by that.
    return None if run.gate and run.gate.limits_from == "default" else run.plan.ci_gate_definition


def _strictest(limits: Sequence[GateDefinition]) -> GateDefinition:
    if len(limits) <= 1:
        return limits[0] if limits else GateDefinition()
    mediums = [each.max_medium_issues for each in limits if each.max_medium_issues is not None]
    return GateDefinition(
        block_on_critical=any(each.block_on_critical for each in limits),
        block_on_high=any(each.block_on_high for each in limits),
        max_medium_issues=min(mediums, default=None),
    )


# Answers "Can we ship?" for the whole project. Each reason names the command that would settle it.

SHIP_WORDS = {"yes": "Yes", "no": "No", "unknown": "Can't tell"}

_UNSETTLED: dict[_Standing, str] = {
    "likely_fixed": "only likely fixed. `sitegen verify` has your agent check the code.",
    "proposal": "from reviews that seem to be about a plan, not the code. `sitegen verify` settles which.",
    "unordered": "closed in an order that only git's whole history can confirm. Run `git fetch --unshallow`.",
}


def _ship_answer(
    severities: Mapping[_Standing, Sequence[Severity]], limits: GateDefinition, doubts: Sequence[str]
) -> Ship:
    """From the severities of the issues that count, and the reasons to think that there are more."""
    counts = Counter(severity for group in severities.values() for severity in group)
    too_many = {severity for severity, _ in breaches(limits, counts)}
    over = [text for _, text in breaches(limits, Counter(severities["open"]), "issue")]
    reasons = [f"{' '.join(over)} `sitegen gate --all` lists what blocks."] if over else []
    for standing, rest in _UNSETTLED.items():
        if serious := [severity for severity in severities[standing] if severity in too_many]:
            reasons.append(
                f"{by_severity(serious)} {'issue is' if len(serious) == 1 else 'issues are'} {rest}"
            )
    if unrated := counts["unknown"]:
        reasons.append(
            f"{counted(unrated, 'open issue has', 'open issues have')} no severity. "
            "Rate each in its review, or close it with `sitegen triage`."
        )
    reasons += [f"{doubt} `sitegen check` tells why." for doubt in doubts]
    if reasons:
        return Ship(answer="no" if over else "unknown", reasons=tuple(reasons))
    within = f"What is open is within the gate's limits: {by_severity(counts.elements())}." if counts else ""
    return Ship(answer="yes", reasons=(within or "No issue is open.", "Every review's last run is whole."))
