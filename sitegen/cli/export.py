"""`sitegen export`: writes the history as data."""

import sys
from pathlib import Path

import click

from sitegen.cli import options
from sitegen.cli.console import name_errors, printing_data, say
from sitegen.model import History
from sitegen.pipeline import load_history
from sitegen.project import open_project
from sitegen.publish.exports import FORMATS, export
from sitegen.publish.files import write_export
from sitegen.text.phrases import counted

_EXAMPLES = """\b
Examples:
  sitegen export json > history.json
  sitegen export sarif -o reviews.sarif
  sitegen export csv docs/reviews -o issues.csv
  sitegen export markdown --since 2026-04-01
  sitegen export markdown --public >> "$GITHUB_STEP_SUMMARY"
"""


@click.command("export", epilog=_EXAMPLES)
@click.argument("format_name", metavar="FORMAT", type=click.Choice(FORMATS, case_sensitive=False))
@options.roots
@click.option("-o", "--output", metavar="FILE", help="Write this file instead of standard output.")
@click.option("--since", metavar="REF|DATE", help="Keep what is new since this tag, commit or date.")
@options.public
def command(
    format_name: str, roots: tuple[str, ...], output: str | None, since: str | None, public: bool
) -> None:
    """Write the history as data.

    \b
    FORMAT is one of:
      json           everything: runs, findings, issues and the plan
      refactorstack  the open issues and the plan, for RefactorStack's import
      sarif          the open issues, for code scanning
      csv            every issue, for a spreadsheet
      markdown       a summary for a pull request or release notes
    """
    project = open_project(roots)
    history = load_history(project, public=public, since=since)
    name_errors(history)
    if history.redactions:
        say(f"Made {counted(history.redactions, 'redaction')}.")
    if format_name == "sarif":
        _warn_of_limit(history)
    pieces = export(format_name, history, project)
    if output is None or output == "-":
        with printing_data():
            sys.stdout.buffer.writelines(pieces)
    else:
        write_export(Path(output), pieces, project)


def _warn_of_limit(history: History) -> None:
    from sitegen.publish.exports.sarif import MAX_RESULTS

    if (count := sum(issue.is_open for issue in history.issues)) > MAX_RESULTS:
        say(
            f"WARN: Code scanning takes {MAX_RESULTS:,} results, so only the gravest of {count:,} are listed."
        )
