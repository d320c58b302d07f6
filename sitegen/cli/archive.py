"""`sitegen archive`: saves the runs where they can be committed."""

import click

from sitegen.cli import options
from sitegen.cli.console import full_path, name_errors, one_line, readable_path, say
from sitegen.pipeline import read_history
from sitegen.project import Project, open_project
from sitegen.publish.archive import ARCHIVE_PATH, write_archive
from sitegen.text.phrases import counted

_EXAMPLES = """\b
Examples:
  sitegen archive
  sitegen archive .ultra/reviews && git add docs/reviews/sitegen-archive
"""


@click.command("archive", epilog=_EXAMPLES)
@options.roots
@options.quiet
def command(roots: tuple[str, ...], quiet: bool) -> None:
    """Save the runs, so that they outlive their artifacts.

    A JSON file for each goes to docs/reviews/sitegen-archive, redacted, and is read like any other run.
    Documents that speak of fixes are saved too. While a run's own artifacts exist, they are read instead.
    """
    project = open_project(roots)
    history = read_history(project)
    name_errors(history)
    result = write_archive(history.runs, project, history.documents)
    for run, reason in result.refused:
        say(one_line(f"WARN: {full_path(run.root, run.path)} is not archived: {reason}."))
    if quiet:
        return
    total = result.added + result.updated + result.unchanged
    saved = counted(total - result.documents, "run")
    saved += f" and {counted(result.documents, 'document')}" if result.documents else ""
    say(
        f"{saved} in {readable_path(project.folder / ARCHIVE_PATH)}: {result.added:,} added, "
        f"{result.updated:,} updated, {result.unchanged:,} unchanged; "
        f"{counted(history.redactions, 'redaction')}."
    )
    if total:
        say(
            "Committing these files shares their findings with everyone who can read the repository, "
            "even findings that were git-ignored until now."
        )
        if not _is_read_by_default(project):
            say(f"WARN: Builds will not read the archive. Let `roots` and `exclude` take in {ARCHIVE_PATH}.")


def _is_read_by_default(project: Project) -> bool:
    folder = project.folder / ARCHIVE_PATH
    roots = [(project.folder / root).resolve() for root in project.settings.roots]
    excluded = any(project.excludes(root, folder) for root in project.roots)
    return not excluded and (not roots or any(map(folder.is_relative_to, roots)))
