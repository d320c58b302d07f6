"""`sitegen check`: holds artifacts to their written contracts, and tells what became of each file."""

import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from sitegen.analysis.redaction import redact
from sitegen.cli import options
from sitegen.cli.console import describe, full_path, one_line, printing_data, say
from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import MAX_MARKDOWN_BYTES, Artifact
from sitegen.model import Diagnostic, History
from sitegen.model.history import all_diagnostics
from sitegen.model.scales import SOURCE_NAMES
from sitegen.pipeline import read_history
from sitegen.project import Root, find_project_folder, open_project
from sitegen.project.settings import read_settings
from sitegen.readers.reviewctl import read_loose
from sitegen.text.phrases import counted

_EXAMPLES = """\b
Examples:
  sitegen check                          the project's usual folders
  sitegen check _ctx/review_runs         one folder
  sitegen check reviewer_security.md     one reviewctl report
  cat report.md | sitegen check -        the same, from standard input
"""
_FILES_NAMED = 10
_REASONS_NAMED = 8
_STDIN = "stdin.md"


@click.command("check", epilog=_EXAMPLES)
@options.roots
@options.quiet
def command(roots: tuple[str, ...], quiet: bool) -> None:
    """Hold review artifacts to their contracts.

    Prints an ERROR: or WARN: line for each problem, with its file and cause, and then tells what became
    of the files. A ROOT of - reads one reviewctl report from standard input.

    Exits with 2 if there is an error, and otherwise with 0, also where there are warnings.
    """
    if "-" in roots and len(roots) > 1:
        raise click.UsageError("- stands for one report on standard input, and takes no other ROOT.")
    history = None if "-" in roots else read_history(open_project(roots), checking=True)
    diagnostics = _check_standard_input() if history is None else all_diagnostics(history)
    with printing_data():
        for diagnostic in diagnostics:
            if diagnostic.level == "error" or not quiet:
                click.echo(describe(diagnostic))
    levels = Counter(diagnostic.level for diagnostic in diagnostics)
    if not quiet:
        for line in _account(history) if history else ():
            say(line)
        say(f"{counted(levels['error'], 'error')}, {counted(levels['warning'], 'warning')}.")
    if levels["error"]:
        sys.exit(2)


def _check_standard_input() -> list[Diagnostic]:
    project = find_project_folder(Path.cwd().resolve())
    settings = read_settings(project)
    data = sys.stdin.buffer.read(MAX_MARKDOWN_BYTES + 1)
    # Readers take files, with their limits and encodings, so the report becomes one.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, _STDIN)
        copy.write_bytes(data)
        files = (Artifact(_STDIN, str(copy), len(data)),)
        batch = Batch(read_loose, Root(".", Path(folder)), _STDIN, files, {"checkout": project.as_posix()})
        collection, _ = redact(Intake(batch, settings, checking=True).read(), settings)
    return [item.model_copy(update={"path": "<stdin>"}) for item in collection.runs[0].diagnostics]


def _account(history: History) -> list[str]:
    fates = Counter(record.fate for record in history.files)
    sources = Counter(SOURCE_NAMES[run.source] for run in history.runs)
    lines = [
        f"{counted(len(history.files), 'file')}: {fates['read']:,} read, {fates['skipped']:,} skipped, "
        f"{fates['not_understood']:,} not understood.",
        _row("Runs", ", ".join(f"{count:,} {name}" for name, count in sources.most_common()) or "none"),
    ]
    if history.documents:
        lines.append(_row("Documents", f"{len(history.documents):,} (Markdown that is no review)"))
    # With no run, the user came here to learn why: name the files that they took for reviews.
    if not history.runs:
        lines += _listed([full_path(item.root, item.path) for item in history.documents], _FILES_NAMED)
    if skipped := Counter(record.reason for record in history.files if record.fate == "skipped"):
        lines.append(_row("Skipped", f"{fates['skipped']:,}"))
        lines += _listed([f"{reason}: {n:,}" for reason, n in skipped.most_common()], _REASONS_NAMED)
    if unread := [record for record in history.files if record.fate == "not_understood"]:
        lines.append(_row("Not understood", f"{len(unread):,}"))
        causes = [f"{full_path(item.root, item.path)}: {item.reason}" for item in unread]
        lines += _listed(causes, _FILES_NAMED)
    if history.documents and not history.runs:
        lines.append(
            "To read a document as a review, give it a [[files]] rule with is_review = true in sitegen.toml."
        )
    return lines


def _row(label: str, text: str) -> str:
    return f"  {label:<15} {text}"


def _listed(items: Sequence[str], most: int) -> list[str]:
    more = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return [f"    {one_line(item)}" for item in (*items[:most], *more)]
