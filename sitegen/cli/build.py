"""`sitegen build`: writes the site."""

import webbrowser
from pathlib import Path

import click

from sitegen.analysis.phrases import counted
from sitegen.cli import options
from sitegen.cli.console import name_errors, readable_path, readable_size, say
from sitegen.cli.progress import progress
from sitegen.cli.summary import summarize
from sitegen.errors import InputError
from sitegen.model import History
from sitegen.pipeline import load_history, require_runs
from sitegen.project import Project, open_project
from sitegen.publish.folder import Written, output_folder, write_site
from sitegen.render import render_site

_PAGES_LIMIT = 10**9
_NEAR_PAGES_LIMIT = 8 * 10**8

_EXAMPLES = """\b
Examples:
  sitegen build --open
  sitegen build docs/reviews ../api/docs/reviews -o /tmp/reviews
  sitegen build --public --strict
"""


@click.command("build", epilog=_EXAMPLES)
@options.roots
@click.option("-o", "--output", metavar="FOLDER", help="Where to write the site.  [default: site]")
@click.option("--strict", is_flag=True, help="Exit with 2 if an artifact has an error.")
@options.public
@options.no_cache
@options.open_browser
@options.quiet
def command(
    roots: tuple[str, ...],
    output: str | None,
    strict: bool,
    public: bool,
    no_cache: bool,
    open_browser: bool,
    quiet: bool,
) -> None:
    """Write the site.

    Each ROOT is a folder or file of reviews. With none, we read whichever exist of docs/reviews,
    .ultra/reviews and _ctx/review_runs. A broken artifact is reported, and the rest is built.
    """
    project = open_project(roots)
    folder = output_folder(project, output)
    history, errors = read(project, public=public, cache=not no_cache, quiet=quiet)
    written = write(history, project, folder, cache=not no_cache, quiet=quiet)
    home = folder / "index.html"
    if not quiet:
        summarize(history, ("Site", f"{readable_path(home)} ({_tally(written)})"))
        _warn_of_size(written.size)
    if strict and errors:
        raise InputError(f"The site is written, but --strict fails on the {counted(errors, 'error')} above.")
    if open_browser:
        show(home.resolve().as_uri())


def read(project: Project, *, public: bool, cache: bool = True, quiet: bool = False) -> tuple[History, int]:
    """A history with at least one run, and the number of errors in its artifacts, each of which is named."""
    with progress("Reading reviews", quiet=quiet):
        history = load_history(project, public=public, cache=cache, for_pages=True)
    errors = name_errors(history)
    require_runs(history, project)
    return history, errors


def write(
    history: History, project: Project, folder: Path, *, cache: bool = True, quiet: bool = False
) -> Written:
    def on_wait() -> None:
        say(f"Waiting for another build to finish with {readable_path(folder)}...")

    with progress("Writing pages", quiet=quiet) as advance:
        files = render_site(history, project, progress=advance, cache=cache, any_order=True)
        return write_site(files, folder, project, on_wait=None if quiet else on_wait)


def show(address: str) -> None:
    if not webbrowser.open(address):
        say(f"No browser was found. Open {address} yourself.")


def _tally(written: Written) -> str:
    text = f"{counted(written.files, 'file')}, {readable_size(written.size)}"
    if written.changed < written.files:
        text += f"; {written.changed:,} changed"
    return f"{text}; {written.removed:,} removed" if written.removed else text


def _warn_of_size(size: int) -> None:
    if size >= _NEAR_PAGES_LIMIT:
        say(
            f"WARN: The site is {readable_size(size)}, {'over' if size > _PAGES_LIMIT else 'near'} the "
            f"{readable_size(_PAGES_LIMIT)} that GitHub Pages allows. "
            "To publish it there, leave old runs out with `exclude` in sitegen.toml."
        )
