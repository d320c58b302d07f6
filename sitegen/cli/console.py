"""Printing: data to standard output, and messages and progress to standard error."""

import io
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from sitegen.errors import OutputError
from sitegen.model import Diagnostic, History
from sitegen.model.finding import place_text
from sitegen.model.history import all_diagnostics
from sitegen.text.encoding import plain_line, printable
from sitegen.text.phrases import counted

# CI runners take these for commands, even in the middle of a line: "##[error]", "##vso[task.setvariable".
_LOG_COMMAND = re.compile(r"##(?=(?:vso)?\[)", re.IGNORECASE)


def prepare_streams() -> None:
    """Let a console that lacks a character print an escape for it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(message: str) -> None:
    try:
        click.echo(printable(message), err=True)
    except OSError:
        _silence(sys.stderr)  # Nobody is listening, and the work goes on.


@contextmanager
def printing_data() -> Iterator[None]:
    """For writing to standard output. A reader that leaves early, as `head` does, changes no exit code."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        _silence(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise OutputError(f"Cannot write to standard output: {error.strerror}.") from None


def _silence(stream: TextIO) -> None:
    """Python flushes once more as it exits, and would complain then."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def one_line(text: str) -> str:
    """Untrusted text as part of one line, which can neither steer a terminal nor pose as a line of ours."""
    return without_log_commands(plain_line(text))


def without_log_commands(text: str) -> str:
    return _LOG_COMMAND.sub("## ", text)


def full_path(root: str | None, path: str | None) -> str:
    """An artifact's path with its root's before it."""
    return "/".join(part for part in (root, path) if part and part != ".")


def describe(diagnostic: Diagnostic) -> str:
    """A diagnostic as one `ERROR:` or `WARN:` line, with its file and cause."""
    place = place_text(full_path(diagnostic.root, diagnostic.path), diagnostic.line)
    level = "ERROR" if diagnostic.level == "error" else "WARN"
    return one_line(f"{level}: {place + ': ' if place else ''}{diagnostic.message} [{diagnostic.code}]")


def name_errors(history: History) -> int:
    """Print each error in the artifacts, and return how many there are."""
    errors = [diagnostic for diagnostic in all_diagnostics(history) if diagnostic.level == "error"]
    for error in errors:
        say(describe(error))
    return len(errors)


def readable_size(size: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return counted(size, "byte")


def readable_path(path: Path) -> str:
    """A path as short as it can be written without climbing out of the current folder."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


# Shows how far a build is: a bar on a terminal, and a few plain lines anywhere else.

Advance = Callable[[int, int], None]

_SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def progress(label: str, *, quiet: bool = False) -> Iterator[Advance]:
    """One stage of the work. Call the result with how much is done, and of how much, once that is known."""
    if quiet:
        yield lambda done, total: None
    elif _can_redraw():
        with _bar(label) as advance:
            yield advance
    else:
        yield _lines(label)


def _can_redraw() -> bool:
    return sys.stderr.isatty() and not os.environ.get("CI") and os.environ.get("TERM") != "dumb"


@contextmanager
def _bar(label: str) -> Iterator[Advance]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (TextColumn(label, markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _lines(label: str) -> Advance:
    say(f"{label}...")
    last = time.monotonic()

    def advance(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            say(f"{label}: {done:,} of {total:,}")

    return advance
