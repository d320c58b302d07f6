"""`sitegen gate`: says whether a change may pass, by its exit code and in words."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import click

from sitegen.analysis.gate import unfinished_reviews, waived_issues
from sitegen.analysis.naming import runs_named
from sitegen.cli import options
from sitegen.cli.console import describe, full_path, one_line, printing_data, say
from sitegen.cli.recall import current_history
from sitegen.errors import InputError
from sitegen.model import Gate, History, Run
from sitegen.model.finding import place_text
from sitegen.model.history import findings_with_runs
from sitegen.model.plan import allowances
from sitegen.project import Project, open_project, require_runs
from sitegen.project.git import Git
from sitegen.publish.github_job import Item, annotations, write_summary
from sitegen.text.phrases import adjective, counted

_MOST_LISTED = 20
_LIMITS_FROM = {"settings": "the settings", "run": "the run's own definition", "default": "the defaults"}
_CHANGES = {"new": "new", "back": "came back", "worse": "worse", "unsure": "may be new or back"}
_EXAMPLES = """\b
Examples:
  sitegen gate
  sitegen gate --since origin/main
  sitegen gate docs/reviews --run ultra-review-5d41402abc4b
  sitegen gate --all

Exit codes: 0 it passes, 1 it blocks, 2 wrong usage or settings, or no run.
"""


@dataclass
class _Result:
    gate: Gate
    subject: str
    runs: list[Run]  # Those that it judged; none where it judged the issues.
    everything: bool = False
    changes: dict[str, str] = field(default_factory=dict)  # By finding, since a commit.


@click.command("gate", epilog=_EXAMPLES)
@options.roots
@click.option("--run", "run_name", metavar="ID", help="One run: its id, the id that it states, or its path.")
@click.option("--all", "everything", is_flag=True, help="Every open issue, from whatever run.")
@click.option("--since", metavar="REF|DATE", help="Only what is new, back or worse since this branch or tag.")
@click.option("--github", is_flag=True, help="Also write annotations and a job summary for GitHub Actions.")
def command(
    roots: tuple[str, ...], run_name: str | None, everything: bool, since: str | None, github: bool
) -> None:
    """Apply the CI gate to every run that may be the newest.

    It blocks on critical and high findings that triage has not closed, on a run that is incomplete, and
    on a run whose own verdict asks for changes. [gate] in sitegen.toml sets other limits.
    """
    given = {"--run": run_name is not None, "--all": everything, "--since": since is not None}
    if len(flags := [flag for flag, is_given in given.items() if is_given]) > 1:
        raise click.UsageError(f"Give {flags[0]} or {flags[1]}, not both.")
    project = open_project(roots)
    history = current_history(project)
    result = _judge(history, project, run_name, everything, since) if history.runs else None
    concerned = history.runs if everything or not result else result.runs
    for diagnostic in (*history.diagnostics, *(d for run in concerned for d in run.diagnostics)):
        if diagnostic.level == "error" or diagnostic.gap or diagnostic.code == "unmatched-decision":
            say(describe(diagnostic))
    require_runs(history, project)
    assert result
    gate = result.gate
    blocking = _items(gate.blocking, result, history)
    unrated = _items(() if project.settings.gate.block_on_unrated else gate.unrated, result, history)
    notes = list(_notes(result, history, project, has_unrated=bool(unrated)))
    with printing_data():
        click.echo("\n".join(_report(result, blocking, unrated, notes)))
        for line in annotations(gate, blocking, unrated, project) if github else ():
            click.echo(one_line(line))
    if github and not write_summary(result.subject, gate, blocking + unrated, notes):
        say("WARN: GITHUB_STEP_SUMMARY is not set, so no job summary was written.")
    if not gate.passed:
        sys.exit(1)


def _judge(
    history: History, project: Project, run_name: str | None, everything: bool, since: str | None
) -> _Result:
    assert history.gate
    assert history.newest_gate
    if everything:
        return _Result(history.gate, "all open issues", [], everything=True)
    by_id = {run.id: run for run in history.runs}
    if since is not None:
        from sitegen.analysis.baseline import gate_since
        from sitegen.pipeline import load_baseline

        gate, changes = gate_since(load_baseline(history, project, since), project)
        subject = f"{counted(len(gate.runs), 'new run') if gate.runs else 'no new run'} since {since}"
        return _Result(gate, subject, [by_id[key] for key in gate.runs], changes=changes)
    runs = [by_id[key] for key in history.newest_gate.runs]
    gate = history.newest_gate
    if run_name is not None:
        runs = [_named(run_name, history, project)]
        gate = runs[0].gate or gate
    subject = f"{len(runs):,} runs that may be the newest" if runs[1:] else _name(runs[0])
    return _Result(gate, subject, runs)


def _named(name: str, history: History, project: Project) -> Run:
    runs = history.runs
    found = [run for run in runs if name == run.id] or runs_named(name, history, project.folder)
    if len(found) == 1:
        return found[0]
    problem = f"{len(found)} runs go by {name!r}" if found else f"No run goes by {name!r}"
    choices = "".join(
        f"\n  {run.id}  {one_line(_place(run))}" for run in (found or runs)[::-1][:_MOST_LISTED]
    )
    raise InputError(f"{problem}. Name one by its id, such as:{choices}")


def _items(ids: Sequence[str], result: _Result, history: History) -> list[Item]:
    issues = {issue.id: issue for issue in history.issues}
    reports = findings_with_runs(history)
    items = []
    for key in ids:
        finding, run = reports[issues[key].lead if result.everything else key]
        issue = issues[finding.issue or ""]
        if not result.everything:
            # As this run reports it, which a later one may have changed.
            place = finding.locations[0] if finding.locations else None
            own = {"path": place and place.path, "line": place and place.line}
            issue = issue.model_copy(update={"title": finding.title, "severity": finding.severity, **own})
        note = "likely fixed" if issue.outlook == "likely_fixed" else ""
        items.append(Item(key, issue, finding, run, _CHANGES.get(result.changes.get(key, ""), note)))
    return items


def _report(result: _Result, blocking: list[Item], unrated: list[Item], notes: list[str]) -> Iterator[str]:
    gate = result.gate
    yield f"{'PASSED' if gate.passed else 'BLOCKED'}: {one_line(result.subject)}"
    yield from (f"  - {one_line(reason)}" for reason in gate.reasons)
    if blocking:
        yield ""
        yield from _cut([_describe(item) for item in blocking])
    if result.runs and result.subject != _name(result.runs[0]):
        yield "\nRuns:"
        # Those that block come first, as a long list is cut.
        runs = sorted(result.runs, key=lambda run: bool(run.gate and run.gate.passed))
        yield from _cut([f"{run.id}  {one_line(_place(run))}{_remark(run)}" for run in runs])
    if unrated:
        noun = "issue" if result.everything else "finding"
        yield f"\nNot counted: {counted(len(unrated), noun)} of unknown severity."
        yield from _cut([_describe(item) for item in unrated])
    yield ""
    yield from map(one_line, notes)


def _notes(result: _Result, history: History, project: Project, *, has_unrated: bool) -> Iterator[str]:
    """What the result rests on, and what it leaves out."""
    gate = result.gate
    limits = [f"{limit} {severity}" for severity, limit in allowances(gate.limits).items()]
    limits += ["0 unrated"] * project.settings.gate.block_on_unrated
    yield f"Limits, from {_LIMITS_FROM[gate.limits_from]}: {', '.join(limits) or 'none'}."
    waived = waived_issues(history.issues)
    if result.everything:
        noun, closed = "issue", len(waived)
        for unfinished in unfinished_reviews(history)[:_MOST_LISTED]:
            yield f"Incomplete: {_name(unfinished)}."
    else:
        findings = (finding for run in result.runs for finding in run.findings)
        noun, closed = "finding", sum(finding.is_live and finding.issue in waived for finding in findings)
    if closed:
        yield f"Not counted: {counted(closed, noun)} closed by triage."
    if has_unrated:
        yield "To make unrated findings block, set block_on_unrated = true under [gate] in sitegen.toml."
    if len(history.runs) > 1:
        for problem in dict.fromkeys(Git.at(root.folder).problem for root in project.roots):
            if problem:
                yield f"{problem} Until then, whatever may be the newest or still open is counted."
    if gate.blocking:
        yield "To record a decision: sitegen triage ID fixed|accepted|rejected --reason TEXT"


def _cut(lines: list[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_MOST_LISTED])
    if len(lines) > _MOST_LISTED:
        yield f"  and {len(lines) - _MOST_LISTED:,} more"


def _describe(item: Item) -> str:
    issue = item.issue
    notes = ", ".join(filter(None, (issue.path and place_text(issue.path, issue.line), item.note)))
    text = f"{issue.title} ({notes})" if notes else issue.title
    return f"{item.id}  {adjective(issue.severity):<8}  {one_line(text)}"


def _remark(run: Run) -> str:
    remarks = {
        "not committed": run.uncommitted,
        "no date": run.date is None and not run.uncommitted,
        "incomplete": not run.is_whole,
        "asks for changes": run.verdict in ("request_changes", "blocked"),
    }
    text = ", ".join(remark for remark, holds in remarks.items() if holds)
    return f" ({text})" if text else ""


def _name(run: Run) -> str:
    return f"run {run.id} ({_place(run)})"


def _place(run: Run) -> str:
    return full_path(run.root, run.path) or "."
