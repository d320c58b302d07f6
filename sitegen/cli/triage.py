"""`sitegen triage`: records a person's decision on issues, and who looks after them."""

import difflib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import get_args

import click

from sitegen.analysis.clock import has_passed, now
from sitegen.analysis.identity import Identities
from sitegen.analysis.naming import Named, NotFound, issue_named, runs_named
from sitegen.analysis.triage.file import TRIAGE_NAME, Assignment, DecisionEntry, web_address
from sitegen.analysis.triage.writing import sole_writer, with_entries
from sitegen.cli import options
from sitegen.cli.console import one_line, printing_data, readable_path, say
from sitegen.cli.recall import current_history
from sitegen.errors import ConfigError, InputError
from sitegen.model import History, Issue
from sitegen.model.issue import Outlook, TriageState
from sitegen.project import Project, Root, find_project_folder, open_project
from sitegen.project.git import repository_top
from sitegen.project.settings import CONFIG_NAME, read_settings
from sitegen.publish.files import replacing
from sitegen.text.phrases import adjective, counted, listed

_STATES: dict[str, TriageState] = {state: state for state in get_args(TriageState)}
_DAY = click.DateTime(["%Y-%m-%d"])
_TITLES_SHOWN = 20
_EXAMPLES = """\b
Examples:
  sitegen triage f-3fa9c1d27be604 fixed --reason 'Uses a bound parameter now'
  sitegen triage SEC-1 SEC-4 accepted --reason 'Internal tool' --until 2027-03-31
  sitegen triage H2 rejected --run docs/reviews/login.md --reason 'The caller checks this'
  sitegen triage fixed --outlook likely_fixed --last-seen-before 2026-01-01 --dry-run
  sitegen triage f-3fa9c1d27be604 --owner ada --link https://example.com/tickets/42
"""


@dataclass(frozen=True)
class Selection:
    """The issues that a command line means."""

    names: Sequence[str]
    runs: Sequence[str]
    outlook: str | None
    before: str | None
    undoes: bool  # Then selectors also take what a decision has closed.

    def among(self, history: History, project: Project) -> list[Named]:
        runs = []
        for name in self.runs:
            if not (named := runs_named(name, history, project.folder)):
                raise NotFound(f"No run has the id or path {one_line(name)!r}.")
            runs += named
        if self.names:
            chosen = [issue_named(name, history, runs or None) for name in self.names]
        else:
            chosen = [Named(issue, issue.id) for issue in history.issues if self._is_undecided(issue)]
        in_runs = {finding.issue for run in runs for finding in run.findings}
        fitting = (
            each for each in chosen if self._fits(each.issue) and (not runs or each.issue.id in in_runs)
        )
        return list({each.issue.id: each for each in fitting}.values())

    def _is_undecided(self, issue: Issue) -> bool:
        return issue.is_open or (self.undoes and issue.decision is not None and issue.decision.in_force)

    def _fits(self, issue: Issue) -> bool:
        is_old = not self.before or (issue.last_seen is not None and issue.last_seen[:10] < self.before)
        return is_old and self.outlook in (None, issue.outlook)


@click.command("triage", epilog=_EXAMPLES)
@click.argument("words", metavar="[ID]... STATE", nargs=-1)
@click.option("--reason", metavar="TEXT", help="Why. The site shows it. Required with a STATE.")
@click.option("--until", metavar="DATE", type=_DAY, help="The last day of an acceptance.")
@click.option("--owner", metavar="NAME", help="Who looks after it. '' takes the owner away.")
@click.option("--link", metavar="URL", help="Its entry in your tracker. '' takes the link away.")
@click.option("--run", "runs", metavar="RUN", multiple=True, help="Select the open issues of this run.")
@click.option("--outlook", type=click.Choice(get_args(Outlook)), help="Select the issues with this outlook.")
@click.option(
    "--last-seen-before", "before", metavar="DATE", type=_DAY, help="Select those not reported since."
)
@click.option("--dry-run", is_flag=True, help="List the issues, and write nothing.")
@options.root
def command(
    words: tuple[str, ...],
    reason: str | None,
    until: datetime | None,
    owner: str | None,
    link: str | None,
    runs: tuple[str, ...],
    outlook: str | None,
    before: datetime | None,
    dry_run: bool,
    roots: tuple[str, ...],
) -> None:
    """Record a decision or an owner in sitegen-triage.toml.

    ID is a finding's or an issue's, the reviewer's own id, or a link to its page. A decision holds for
    the whole issue. Selectors narrow the IDs, or with no ID all open issues.

    \b
    STATE is one of these, and can be left out with --owner or --link:
      fixed     it is mended; a later report reopens it
      accepted  accept the risk: it is real, and we live with it
      rejected  a false positive: it is no problem
      open      it is real and needs work; undoes an earlier decision
    """
    state = _STATES.get(words[-1].lower()) if words else None
    names, assigns = words[:-1] if state else words, owner is not None or link is not None
    if not state and (reason or not (assigns or dry_run)):
        near = difflib.get_close_matches("".join(words[-1:]).lower(), list(_STATES), n=1)
        advice = f" Did you mean {near[0]!r}?" if near else ""
        raise click.UsageError(f"End the ids with a STATE: fixed, accepted, rejected or open.{advice}")
    if not (names or runs or outlook or before):
        raise click.UsageError("Name an ID, or select issues with --run, --outlook or --last-seen-before.")
    if state and not dry_run and not (reason or "").strip():
        raise click.BadParameter("Say why, in a few words.", param_hint="--reason")
    if until and state != "accepted":
        raise click.UsageError("--until goes only with the state 'accepted'.")
    try:
        link = link and web_address(_as_text(link))
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--link") from None
    last_day = until.date().isoformat() if until else None
    selection = Selection(
        names, runs, outlook, before.date().isoformat() if before else None, state == "open"
    )
    project, history, chosen = _find(selection, roots)
    file = project.folder / TRIAGE_NAME
    if not chosen:
        raise InputError("No issue fits, so nothing was written.")
    if dry_run:
        with printing_data():
            for issue, _ in chosen:
                print(one_line(f"{issue.id} ({adjective(issue.severity)}, {issue.state}) {issue.title}"))
        say(f"Without --dry-run, {counted(len(chosen), 'issue')} would be written to {readable_path(file)}.")
        return
    identities, date = Identities(history, project), now().isoformat()
    entries: list[DecisionEntry | Assignment] = []
    for issue, finding in chosen:
        about = {"finding": finding, **identities.describe(issue).model_dump()}
        if state:
            entries.append(
                DecisionEntry(**about, state=state, reason=_as_text(reason or ""), date=date, until=last_day)
            )
        if assigns:
            entries.append(Assignment(**about, owner=owner and _as_text(owner), link=link))
    _record(entries, file)
    done = f"Marked as {state}{f' until {last_day}' if last_day else ''}" if state else "Assigned"
    for issue, _ in chosen[:_TITLES_SHOWN]:
        say(one_line(f"{done}: {issue.title}"))
    if len(chosen) > _TITLES_SHOWN:
        say(f"And {len(chosen) - _TITLES_SHOWN:,} more.")
    if has_passed(last_day):
        say(f"WARN: {last_day} has passed, so the acceptance does not hold.")
    say(f"Commit {readable_path(file)}, and build again to see it on the site.")


def _as_text(argument: str) -> str:
    """A shell can pass bytes that are no UTF-8."""
    return argument.encode("utf-8", "replace").decode()


Match = tuple[Project, History, list[Named]]


def _find(selection: Selection, roots: tuple[str, ...]) -> Match:
    """The project that the site was built from. It may lie inside the current one, or use any folder."""
    places = [_from_here_or_top(root) for root in roots]
    folder = find_project_folder(places[0].resolve() if places else Path.cwd().resolve())
    usual = [open_project(places)] if places else _usual(folder)
    searches = not places or [place.resolve() for place in places] == [folder]
    missing: list[NotFound] = []
    if found := _matches(selection, usual, missing):
        return found[0]
    if searches and (selection.names or selection.runs):
        inner = [match for each in _projects_inside(folder) for match in _inner_matches(selection, each)]
        if len(inner) > 1:
            names = listed([readable_path(project.folder) for project, _, _ in inner])
            raise InputError(f"The projects {names} each have such a finding. Name one with --root.")
        if found := inner or _matches(selection, [_whole(folder)], missing):
            return found[0]
    raise InputError(
        f"{missing[0] if missing else f'{folder} has no usual folder of reviews.'} Nothing was written. "
        "Copy the id from the site, and name a folder of reviews outside the project with --root."
    )


def _matches(selection: Selection, projects: list[Project], missing: list[NotFound]) -> list[Match]:
    """In the first of these that has all that is named."""
    for project in projects:
        history = current_history(project)
        try:
            return [(project, history, selection.among(history, project))]
        except NotFound as error:
            missing.append(error)
    return []


def _inner_matches(selection: Selection, folder: Path) -> list[Match]:
    try:
        return _matches(selection, [*_usual(folder), _whole(folder)], [])
    except ConfigError:
        return []  # A fixture or a vendored project must not stop the search.


def _from_here_or_top(root: str) -> Path:
    """A page's command gives its project from the repository's top, wherever it is then run."""
    top = repository_top(Path.cwd().resolve())
    return top / root if top and not os.path.lexists(root) and os.path.lexists(top / root) else Path(root)


def _usual(folder: Path) -> list[Project]:
    try:
        return [open_project([] if folder == find_project_folder(Path.cwd().resolve()) else [folder])]
    except InputError:
        return []


def _whole(folder: Path) -> Project:
    return Project(folder, read_settings(folder), (Root(".", folder),))


def _projects_inside(top: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(top):
        if Path(folder) != top and {CONFIG_NAME, ".git"} & {*folders, *files}:
            yield Path(folder)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")


def _record(entries: Sequence[DecisionEntry | Assignment], named: Path) -> None:
    file = Path(os.path.realpath(named))
    with sole_writer(file):
        content = with_entries(file, entries)
        with replacing(file) as stream:
            stream.write(content)
            with suppress(OSError):
                shutil.copymode(file, stream.name)
