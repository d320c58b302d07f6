"""`sitegen bundle`: writes the site as one file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from sitegen.cli import options
from sitegen.cli.build import read, summarize
from sitegen.cli.console import progress, readable_size, say
from sitegen.project import open_project
from sitegen.publish.bundle import single_file, top_folder, zipped
from sitegen.publish.files import write_export
from sitegen.render import render_site

_ZIP_SUFFIX = ".zip"
_HTML_SUFFIX = ".html"
_SLOW_HTML_SIZE = 50 * 10**6
_RELEASE_ASSET_LIMIT = 2 * 2**30

_EXAMPLES = """\b
Examples:
  sitegen bundle -o reviews.zip
  sitegen bundle -o reviews.html --since v1.2.0
  sitegen bundle docs/reviews -o q2.html --since 2026-04-01 --public
"""


def _bundle_file(_context: click.Context, _option: click.Parameter, name: str) -> Path:
    if Path(name).suffix.lower() not in (_ZIP_SUFFIX, _HTML_SUFFIX):
        raise click.BadParameter("the name must end in .zip or .html.")
    return Path(name)


@click.command("bundle", epilog=_EXAMPLES)
@options.roots
@click.option(
    "-o", "--output", metavar="FILE", required=True, callback=_bundle_file, help="A .zip or .html file."
)
@click.option("--since", "start", metavar="REF|DATE", help="Keep what is new since this tag, commit or date.")
@options.public
@options.quiet
def command(roots: tuple[str, ...], output: Path, start: str | None, public: bool, quiet: bool) -> None:
    """Write the site as one file, for a release or to read offline.

    A .zip holds the site in one folder. A .html file is the whole site, and opens as it is.
    With --since, it opens on what was found, closed and left open since then.
    """
    project = open_project(roots)
    history, _ = read(project, public=public, quiet=quiet, since=start)
    is_zip = output.suffix.lower() == _ZIP_SUFFIX
    sizes: list[int] = []
    with progress("Writing pages", quiet=quiet) as advance:
        files = render_site(history, project, progress=advance)
        pieces = zipped(files, top_folder(project.title)) if is_zip else single_file(files)
        write_export(output, _measured(pieces, sizes), project)
    if not quiet:
        summarize(history, ("Bundle", f"{output} ({readable_size(sum(sizes))})"))
        _warn_of_size(sum(sizes), is_zip=is_zip)


def _measured(pieces: Iterable[bytes], sizes: list[int]) -> Iterator[bytes]:
    for piece in pieces:
        sizes.append(len(piece))
        yield piece


def _warn_of_size(size: int, *, is_zip: bool) -> None:
    if size >= _RELEASE_ASSET_LIMIT:
        say("WARN: GitHub refuses a release asset of 2 GiB or more. --since keeps fewer runs.")
    elif size > _SLOW_HTML_SIZE and not is_zip:
        say("WARN: A browser is slow to open a file this large. Write a .zip, or use --since.")
