"""`sitegen init`: writes a config and the GitHub workflows."""

from pathlib import Path

import click

from sitegen.cli.console import one_line, readable_path, say
from sitegen.errors import InputError
from sitegen.project import find_project_folder, open_project
from sitegen.project.git import repository_top
from sitegen.project.settings import CONFIG_NAME, Settings, read_settings
from sitegen.publish.starter_files import (
    PAGES_WORKFLOW,
    create,
    installed_source,
    named_source,
    starter_files,
    uncommitted_roots,
    workflows_that_deploy_pages,
)

_PAGES_IS_PUBLIC = "A GitHub Pages site is public, even when its repository is private."
_WITHHOLDS = (
    "The Pages workflow builds with --public, which withholds open issues that are critical, high, unrated "
    "or about security. `sitegen serve --public` shows what is left."
)
_OFFER = "To publish pull requests' reviews too, delete the workflows and run `sitegen init --import`."
_SHOWS_ALL = "With --no-public, anyone can read every unfixed vulnerability there, with its code."

_EXAMPLES = """\b
Examples:
  sitegen init
  sitegen init --install-from git+https://github.com/OWNER/sitegen@v1.0.0
  sitegen init --no-public
  sitegen init --import
"""


@click.command("init", epilog=_EXAMPLES)
@click.option(
    "--install-from",
    metavar="SOURCE",
    help="The address or path from which the workflows install sitegen.  [default: where this one came from]",
)
@click.option(
    "--public/--no-public",
    default=True,
    show_default=True,
    help="Whether the Pages site withholds serious open issues.",
)
@click.option(
    "--import", "imports", is_flag=True, help="Have the workflows import pull requests' reviews first."
)
def command(install_from: str | None, public: bool, imports: bool) -> None:
    """Write a config and the GitHub workflows.

    One workflow publishes the site on Pages, one attaches bundles to each release, and one applies the gate
    to pull requests. No file is overwritten. Delete any that you do not want.
    """
    folder = find_project_folder(Path.cwd().resolve())
    top = repository_top(folder) or folder
    source = named_source(install_from, top) if install_from else installed_source(top)
    files = starter_files(folder, top, source=source.requirement, public=public, imports=imports)
    reasons = _reasons_to_leave_out(folder, top)
    written = set()
    for file, text in files.items():
        if file.name in reasons and not file.exists():
            say(f"Left out {readable_path(file)}: {reasons[file.name]}")
        elif create(file, text, top):
            written.add(file.name)
            say(f"Wrote {readable_path(file)}")
        else:
            say(f"Kept {readable_path(file)}, which exists already.")
    warnings = _input_warnings(imports)
    if written - {CONFIG_NAME}:
        warnings += source.warnings
        if source.requirement:
            say(f"The workflows install sitegen from {source.requirement}")
    if PAGES_WORKFLOW in written:
        say('Next, set Settings > Pages > Source to "GitHub Actions", then commit these files and push.')
        if not imports:
            say(_OFFER)
        warnings.append(f"{_PAGES_IS_PUBLIC} {_WITHHOLDS if public else _SHOWS_ALL}")
    for warning in warnings:
        say(f"WARN: {one_line(warning)}")


def _reasons_to_leave_out(folder: Path, top: Path) -> dict[str, str]:
    reasons = {}
    if read_settings(folder) != Settings():
        reasons[CONFIG_NAME] = "it would hide your settings in pyproject.toml."
    if others := workflows_that_deploy_pages(top):
        reasons[PAGES_WORKFLOW] = (
            f"{one_line(others[0])} deploys to Pages already, and ours would replace that site. Add "
            f"`sitegen build --public -o FOLDER/reviews` to it, or use the MkDocs plugin. {_PAGES_IS_PUBLIC}"
        )
    return reasons


def _input_warnings(imports: bool) -> list[str]:
    try:
        project = open_project()
    except InputError as error:
        if imports:
            return ["The gate's workflow reads only committed reviews, and fails until there is one."]
        return [f"The workflows fail until there is a review to read. {error}"]
    return [
        f"Git holds no file of {name}, so the workflows will not see its runs. "
        "Commit them, or run `sitegen archive` and commit what it saves."
        for name in uncommitted_roots(project)
    ]
