"""`sitegen import`: saves the reviews that live elsewhere."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from sitegen.analysis.redaction import Redactor
from sitegen.cli import options
from sitegen.cli.console import one_line, progress, readable_path, say
from sitegen.errors import InputError, OutputError
from sitegen.importer import GitHub, Outcome, changed_since, fetch_pull, save_pull
from sitegen.model.dates import moment
from sitegen.project import DEFAULT_ROOTS, find_project_folder
from sitegen.project.settings import Settings, read_settings
from sitegen.text.phrases import counted

_EXAMPLES = """\b
Examples:
  sitegen import github                     what changed in the last 30 days
  sitegen import github --pr 8 --pr 12
  sitegen import github --since 2026-01-01
"""
_USUAL_SPAN = "30d"
_DAYS = re.compile(r"([0-9]{1,4})d")
_REPOSITORY = re.compile(r"\w[\w.-]*/[\w.-]+", re.ASCII)


def _time(text: str) -> datetime:
    if days := _DAYS.fullmatch(text):
        return datetime.now(UTC) - timedelta(days=int(days[1]))
    try:
        return moment(text)
    except (ValueError, OverflowError):
        raise click.BadParameter(
            "Write a day like 2026-01-31, or a span like 90d.", param_hint="--since"
        ) from None


@click.command("import", epilog=_EXAMPLES)
@click.argument("service", type=click.Choice(["github"]), metavar="github")
@click.option(
    "--pr",
    "numbers",
    type=click.IntRange(1, 2**31 - 1),
    multiple=True,
    metavar="N",
    help="This pull request.",
)
@click.option("--since", metavar="DATE", help="Those that changed since a day, or in the last days: 90d.")
@click.option("--repo", metavar="OWNER/NAME", help="The repository, if not the one that this is a clone of.")
@options.quiet
def command(service: str, numbers: tuple[int, ...], since: str | None, repo: str | None, quiet: bool) -> None:
    """Save the reviews of pull requests, through GitHub's `gh`.

    Each pull request becomes one redacted file under docs/reviews/github, which builds then read.
    No other command reaches the network, though the agent that `verify` starts may.
    """
    if repo is not None and not _REPOSITORY.fullmatch(repo):
        raise click.BadParameter("Write it as OWNER/NAME.", param_hint="--repo")
    start = _time(_USUAL_SPAN if since is None else since) if since is not None or not numbers else None
    project = find_project_folder(Path.cwd().resolve())
    settings = read_settings(project)
    folder, github, redactor = _folder(project, settings), GitHub(project, repo), Redactor(settings)
    outcomes: Counter[Outcome] = Counter()
    with progress("Importing pull requests", quiet=quiet) as advance:
        wanted = list(dict.fromkeys([*numbers, *(changed_since(github, start) if start else ())]))
        for done, number in enumerate(wanted):
            advance(done, len(wanted))
            try:
                outcomes[save_pull(fetch_pull(github, number), folder, redactor)] += 1
            except InputError as error:
                before = f" {done:,} before it went well." if done else ""
                raise InputError(
                    one_line(f"Pull request {number} was not imported.{before} {error}")
                ) from None
    if not quiet:
        _report(outcomes, folder, redactor.count)


def _folder(project: Path, settings: Settings) -> Path:
    """Under docs/reviews, or under the first root where the settings leave that out."""
    usual = project / DEFAULT_ROOTS[0]
    roots = [project / root for root in settings.roots if not (project / root).is_file()]
    folder = (roots[0] if roots and not any(map(usual.is_relative_to, roots)) else usual) / "github"
    if not folder.resolve().is_relative_to(project) or folder.resolve().is_relative_to(project / ".git"):
        raise OutputError(f"{folder} leads out of the project's files, so nothing is saved there.")
    return folder


def _report(outcomes: Counter[Outcome], folder: Path, redactions: int) -> None:
    if not outcomes:
        say("No pull request changed in that time. Try an earlier --since.")
        return
    say(
        f"{counted(outcomes.total(), 'pull request')} for {readable_path(folder)}: "
        f"{outcomes['added']:,} added, {outcomes['updated']:,} updated, {outcomes['unchanged']:,} unchanged, "
        f"{outcomes['unreviewed']:,} with no review; {counted(redactions, 'redaction')}."
    )
