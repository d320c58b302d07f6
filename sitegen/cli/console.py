"""Printing: data to standard output, messages to standard error."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from sitegen.analysis.phrases import counted
from sitegen.encoding import plain_line, printable
from sitegen.errors import OutputError
from sitegen.model import Diagnostic, History
from sitegen.model.finding import place_text
from sitegen.model.history import all_diagnostics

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
    return _LOG_COMMAND.sub("## ", plain_line(text))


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
