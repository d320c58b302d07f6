"""`sitegen build`: writes the site."""

import webbrowser
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from sitegen.analysis.gate import SHIP_WORDS
from sitegen.cli import options
from sitegen.cli.console import name_errors, one_line, progress, readable_path, readable_size, say
from sitegen.errors import InputError
from sitegen.model import History
from sitegen.model.history import all_diagnostics
from sitegen.model.scales import SEVERITIES, Severity
from sitegen.pipeline import load_history
from sitegen.project import Project, open_project, require_runs
from sitegen.publish.folder import Written, output_folder, write_site
from sitegen.render import render_site
from sitegen.text.phrases import by_outlook, counted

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


def read(
    project: Project, *, public: bool, cache: bool = True, quiet: bool = False, since: str | None = None
) -> tuple[History, int]:
    """A history with at least one run, and the number of errors in its artifacts, each of which is named."""
    with progress("Reading reviews", quiet=quiet):
        history = load_history(project, public=public, cache=cache, for_pages=True, since=since)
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


# What a command says of the history that it has just published.

_REASONS_SHOWN = 2


def summarize(history: History, *more: tuple[str, str]) -> None:
    """Print a short table, which ends with the caller's own rows."""
    ship = history.ship
    rows = [
        ("Can we ship?", SHIP_WORDS[ship.answer] if ship else ""),
        *(("", one_line(reason)) for reason in (ship.reasons if ship and ship.answer != "yes" else ())),
        ("Runs", _runs(history)),
        ("Findings", _findings(history)),
        ("Open issues", _by_severity(issue.severity for issue in history.issues if issue.is_open)),
        ("", by_outlook(issue.outlook for issue in history.issues)),
        ("Newest run", _gate(history)),
        ("Problems", _problems(history)),
        *(("Evidence", notice) for notice in history.notices),
        ("Redactions", f"{history.redactions:,}"),
        ("Withheld", _withheld(history)),
        *more,
    ]
    for label, text in rows:
        if text:
            say(f"  {label:<12} {text}")


def _runs(history: History) -> str:
    text = f"{len(history.runs):,}"
    if broken := sum(not run.is_whole for run in history.runs):
        text += f" ({broken:,} unfinished or not read in full)"
    if history.release:
        text += f" since {one_line(history.release.since)}, {history.release.runs_left_out:,} left out"
    return text


def _findings(history: History) -> str:
    findings = [finding for run in history.runs for finding in run.findings]
    text = _by_severity(finding.severity for finding in findings if finding.is_live)
    closed = sum(not finding.is_live for finding in findings)
    return f"{text}, and {closed:,} fixed or rejected" if closed else text


def _by_severity(severities: Iterable[Severity]) -> str:
    counts = Counter(severities)
    parts = ", ".join(f"{counts[severity]:,} {severity}" for severity in SEVERITIES if counts[severity])
    return f"{counts.total():,} ({parts})" if parts else "0"


def _gate(history: History) -> str:
    if (gate := history.newest_gate) is None:
        return ""
    passes, is_blocked = "passes", "is blocked by"
    if len(gate.runs) > 1:
        passes, is_blocked = (
            f"{len(gate.runs):,} may be it, and they {verb}" for verb in ("pass", "are blocked by")
        )
    if gate.passed:
        return f"{passes} the gate"
    text = one_line(" ".join((f"{is_blocked} the gate.", *gate.reasons[:_REASONS_SHOWN])))
    rest = len(gate.reasons) - _REASONS_SHOWN
    return f"{text} `sitegen gate` gives {counted(rest, 'more reason')}." if rest > 0 else text


def _problems(history: History) -> str:
    levels = Counter(diagnostic.level for diagnostic in all_diagnostics(history))
    if not levels:
        return "none"
    return f"{counted(levels['error'], 'error')} and {counted(levels['warning'], 'warning')} in the artifacts"


def _withheld(history: History) -> str:
    if not history.public:
        return ""
    withheld = sum(issue.withheld for issue in history.issues)
    return f"{withheld:,} of {counted(len(history.issues), 'issue')}, and all reports, documents and logs"
