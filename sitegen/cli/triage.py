"""`sitegen triage`: records a person's decision on an issue."""

import os
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import get_args

import click

from sitegen.analysis.triage.clock import has_passed, now
from sitegen.analysis.triage.file import TRIAGE_NAME, Entry
from sitegen.analysis.triage.writing import sole_writer, with_entry
from sitegen.cli.console import one_line, readable_path, say
from sitegen.config import read_settings
from sitegen.errors import InputError
from sitegen.model import History, Issue
from sitegen.model.issue import TriageState
from sitegen.pipeline import load_history
from sitegen.project import Project, Root, find_project_folder, open_project
from sitegen.publish.files import replacing

_EXAMPLES = """\b
Examples:
  sitegen triage f-3fa9c1d27be604 fixed --reason 'Uses a bound parameter now'
  sitegen triage f-3fa9c1d27be604 accepted --reason 'Internal tool' --until 2027-03-31
  sitegen triage f-3fa9c1d27be604 rejected --reason 'The caller checks this' --root ../reviews
  sitegen triage f-3fa9c1d27be604 open --reason 'It still happens'
"""


@click.command("triage", epilog=_EXAMPLES)
@click.argument("finding", metavar="ID")
@click.argument("state", metavar="STATE", type=click.Choice(get_args(TriageState), case_sensitive=False))
@click.option("--reason", metavar="TEXT", required=True, help="Why. The site shows it.")
@click.option(
    "--until", metavar="DATE", type=click.DateTime(["%Y-%m-%d"]), help="The last day of an acceptance."
)
@click.option(
    "--root", "roots", metavar="ROOT", multiple=True, help="Where the reviews are, if outside the project."
)
def command(
    finding: str, state: TriageState, reason: str, until: datetime | None, roots: tuple[str, ...]
) -> None:
    """Record a decision in sitegen-triage.toml.

    ID is a finding's or an issue's, as the site and `sitegen gate` show it. The decision holds for the
    whole issue.

    \b
    STATE is one of:
      fixed     it is mended; a later report reopens it
      accepted  it is real, and we live with it
      rejected  it is no problem
      open      it is real and needs work; undoes an earlier decision
    """
    if not reason.strip():
        raise click.BadParameter("Say why, in a few words.", param_hint="--reason")
    if until and state != "accepted":
        raise click.UsageError("--until goes only with the state 'accepted'.")
    finding = finding.rpartition("#")[2].strip().lower()  # A link to the finding will do.
    project, history, issue = _find(finding, roots)
    lead = next(item for run in history.runs for item in run.findings if item.id == issue.lead)
    entry = Entry(
        finding=finding,
        state=state,
        reason=reason.encode("utf-8", "replace").decode(),
        date=now().isoformat(),
        until=until.date().isoformat() if until else None,
        title=lead.title,
        path=lead.locations[0].path if lead.locations else None,
        last_run=next((event.run for event in reversed(issue.events) if event.run), None),
    )
    _record(entry, project.folder / TRIAGE_NAME)
    say(one_line(f"Marked as {state}{f' until {entry.until}' if entry.until else ''}: {issue.title}"))
    if has_passed(entry.until):
        say(f"WARN: {entry.until} has passed, so the acceptance does not hold.")
    say(f"Commit {readable_path(project.folder / TRIAGE_NAME)}, and build again to see it on the site.")


def _find(finding: str, roots: tuple[str, ...]) -> tuple[Project, History, Issue]:
    folder = find_project_folder(Path.cwd().resolve())
    for project in [open_project(roots)] if roots else _usual_then_whole(folder):
        history = load_history(project)
        for issue in history.issues:
            if finding in issue.findings:
                return project, history, issue
    raise InputError(
        f"No finding in {', '.join(roots) or folder} has the id {one_line(finding)!r}. "
        "Copy the id from the site, and name a folder of reviews outside the project with --root."
    )


def _usual_then_whole(folder: Path) -> list[Project]:
    """The site may have been built from any folder of the project, and its command does not say which."""
    whole = Project(folder, read_settings(folder), (Root(".", folder),))
    try:
        return [open_project(), whole]
    except InputError:
        return [whole]


def _record(entry: Entry, named: Path) -> None:
    file = Path(os.path.realpath(named))
    with sole_writer(file):
        content = with_entry(file, entry)
        with replacing(file) as stream:
            stream.write(content)
            with suppress(OSError):
                shutil.copymode(file, stream.name)
