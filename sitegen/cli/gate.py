"""`sitegen gate`: says whether a change may pass, by its exit code and in words."""

import sys
from collections.abc import Iterator, Sequence

import click

from sitegen.analysis.gate import unfinished_reviews, waived_issues
from sitegen.analysis.phrases import counted
from sitegen.cli import options
from sitegen.cli.console import describe, full_path, one_line, printing_data, say
from sitegen.errors import InputError
from sitegen.model import Finding, Gate, History, Issue, Run
from sitegen.model.finding import place_text
from sitegen.model.limits import allowances
from sitegen.pipeline import load_history, require_runs
from sitegen.project import open_project

_MOST_LISTED = 20
_LIMITS_FROM = {"settings": "the settings", "run": "the run's own definition", "default": "the defaults"}
_EXAMPLES = """\b
Examples:
  sitegen gate
  sitegen gate docs/reviews --run ultra-review-5d41402abc4b
  sitegen gate --all

Exit codes: 0 it passes, 1 it blocks, 2 wrong usage or settings, or no run.
"""


@click.command("gate", epilog=_EXAMPLES)
@options.roots
@click.option("--run", "run_name", metavar="ID", help="One run: its id, the id that it states, or its path.")
@click.option("--all", "everything", is_flag=True, help="Every open issue, from whatever run.")
def command(roots: tuple[str, ...], run_name: str | None, everything: bool) -> None:
    """Apply the CI gate to the newest run.

    It blocks on critical and high findings that triage has not closed, on a run that is incomplete, and
    on a run whose own verdict asks for changes. [gate] in sitegen.toml sets other limits.
    """
    if everything and run_name is not None:
        raise click.UsageError("Give --run or --all, not both.")
    project = open_project(roots)
    history = load_history(project)
    run = None
    if history.runs and not everything:
        run = history.runs[-1] if run_name is None else _named(run_name, history.runs)
    concerned = [each for each in history.runs if not run or each is run or (each.has_gaps and not each.date)]
    for diagnostic in (*history.diagnostics, *(d for each in concerned for d in each.diagnostics)):
        if diagnostic.level == "error" or diagnostic.gap or diagnostic.code == "unmatched-decision":
            say(describe(diagnostic))
    require_runs(history, project)
    gate = run.gate if run else history.gate
    assert gate
    with printing_data():
        click.echo("\n".join(_report(gate, run, history)))
    if not gate.passed:
        sys.exit(1)


def _named(name: str, runs: Sequence[Run]) -> Run:
    path = name.replace("\\", "/").removeprefix("./").rstrip("/")
    found = [run for run in runs if name == run.id] or [
        run for run in runs if name == run.stated_id or path in (run.path, _place(run))
    ]
    if len(found) == 1:
        return found[0]
    problem = f"{len(found)} runs go by {name!r}" if found else f"No run goes by {name!r}"
    choices = "".join(
        f"\n  {run.id}  {one_line(_place(run))}" for run in (found or runs)[::-1][:_MOST_LISTED]
    )
    raise InputError(f"{problem}. Name one by its id, such as:{choices}")


def _report(gate: Gate, run: Run | None, history: History) -> Iterator[str]:
    subject = one_line(f"run {run.id} ({_place(run)})") if run else "all open issues"
    yield f"{'PASSED' if gate.passed else 'BLOCKED'}: {subject}"
    yield from (f"  - {one_line(reason)}" for reason in gate.reasons)
    items: dict[str, Finding | Issue] = {item.id: item for item in (run.findings if run else history.issues)}
    if gate.blocking:
        yield ""
    for name in gate.blocking[:_MOST_LISTED]:
        yield f"  {name}  {items[name].severity:<8}  {one_line(_describe(items[name]))}"
    if len(gate.blocking) > _MOST_LISTED:
        yield f"  and {len(gate.blocking) - _MOST_LISTED:,} more"
    yield ""
    yield from _notes(gate, run, history)


def _notes(gate: Gate, run: Run | None, history: History) -> Iterator[str]:
    """What the result rests on, and what it leaves out."""
    words = ", ".join(f"{limit} {severity}" for severity, limit in allowances(gate.limits).items())
    yield f"Limits, from {_LIMITS_FROM[gate.limits_from]}: {words or 'none'}."
    waived = waived_issues(history.issues)
    if run:
        live = [finding for finding in run.findings if finding.is_live]
        severities = [finding.severity for finding in live if finding.issue not in waived]
        noun, closed = "finding", len(live) - len(severities)
    else:
        severities = [issue.severity for issue in history.issues if issue.is_open]
        noun, closed = "issue", len(waived)
        for unfinished in unfinished_reviews(history)[:_MOST_LISTED]:
            yield one_line(f"Incomplete: run {unfinished.id} ({_place(unfinished)}).")
    if closed:
        yield f"Not counted: {counted(closed, noun)} closed by triage."
    if unrated := severities.count("unknown"):
        yield f"Not counted: {counted(unrated, noun)} of unknown severity."
    if gate.blocking:
        yield "To record a decision: sitegen triage ID fixed|accepted|rejected --reason TEXT"


def _describe(item: Finding | Issue) -> str:
    place = item if isinstance(item, Issue) else next(iter(item.locations), None)
    if place is None or place.path is None:
        return item.title
    return f"{item.title} ({place_text(place.path, place.line)})"


def _place(run: Run) -> str:
    return full_path(run.root, run.path) or "."
