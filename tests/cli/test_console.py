import io
import itertools
import subprocess
import sys
import types
from pathlib import Path

import pytest

from sitegen.cli import console as progress_module
from sitegen.cli.build import summarize
from sitegen.cli.console import describe, progress, readable_size
from sitegen.model import Diagnostic, Gate, History, Release
from tests.support.publishing import add_broken_review, add_review
from tests.support.records import finding, run


def test_a_diagnostic_can_steer_neither_a_terminal_nor_a_runner():
    message = "a\n::error::b \x1b[2J\x9b2J\u202e ##[add-mask]c ##vso[task.complete]"
    line = describe(Diagnostic(level="warning", code="x", message=message, root="docs", path="a.md", line=3))
    assert line == "WARN: docs/a.md:3: a ::error::b �[2J�2J� ## [add-mask]c ## vso[task.complete] [x]"


@pytest.mark.parametrize(
    ("size", "text"),
    [(1, "1 byte"), (999, "999 bytes"), (1500, "1.5 kB"), (2_340_000, "2.3 MB"), (10**9, "1.0 GB")],
)
def test_sizes_read_well(size, text):
    assert readable_size(size) == text


def start(command, stdout):
    words = [sys.executable, "-m", "sitegen", *command.split()]
    return subprocess.Popen(words, stdout=stdout, stderr=subprocess.PIPE)


@pytest.mark.parametrize(("command", "code"), [("export json", 0), ("gate", 0), ("check", 2)])
def test_a_reader_that_leaves_early_changes_no_exit_code(repo, command, code):
    add_review(repo, severity="low")
    if command == "check":
        add_broken_review(repo)
    with start(command, subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Broken pipe" not in process.stderr.read()
    assert process.returncode == code


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize("command", ["export json", "gate"])
def test_a_full_disk_does_not_pass_for_a_gate_that_blocks(repo, command):
    add_review(repo, severity="low")
    with Path("/dev/full").open("wb") as full, start(command, full) as process:
        assert process.stderr.read().startswith(b"Error: Cannot write to standard output")
    assert process.returncode == 2


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown_on_terminal(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setenv("TERM", "xterm")
    with progress("Writing pages") as advance:
        for done in range(1, 5):
            advance(done, 4)
    return sys.stderr.getvalue()


def test_a_terminal_gets_a_bar(monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    assert "100%" in shown_on_terminal(monkeypatch)


def test_ci_gets_a_plain_line_now_and_then(monkeypatch):
    monkeypatch.setenv("CI", "true")
    clock = types.SimpleNamespace(monotonic=itertools.count(step=2).__next__)
    monkeypatch.setattr(progress_module, "time", clock)
    assert shown_on_terminal(monkeypatch) == "Writing pages...\nWriting pages: 3 of 4\n"


def summary(capsys, *runs, **fields):
    summarize(History(runs=runs, **fields))
    return {line[2:14].strip(): line[15:] for line in capsys.readouterr().err.splitlines()}


def test_the_summary_counts_closed_findings_and_broken_runs_apart(capsys):
    error = Diagnostic(level="error", code="x", message="x")
    first = run("a", finding("A", "low"), finding("B"), finding("C", status="fixed"), diagnostics=(error,))
    assert summary(capsys, first, run("b"), newest_gate=Gate(passed=True), redactions=1200) == {
        "Runs": "2 (1 unfinished or not read in full)",
        "Findings": "2 (1 high, 1 low), and 1 fixed or rejected",
        "Open issues": "0",
        "Newest run": "passes the gate",
        "Problems": "1 error and 0 warnings in the artifacts",
        "Redactions": "1,200",
    }


def test_the_summary_gives_the_first_reasons_of_a_gate_that_blocks(capsys):
    blocked = Gate(passed=False, reasons=("One.", "Two.", "Three."))
    expected = "is blocked by the gate. One. Two. `sitegen gate` gives 1 more reason."
    assert summary(capsys, run("a"), newest_gate=blocked)["Newest run"] == expected


def test_the_summary_of_a_release_without_runs_claims_no_gate(capsys):
    rows = summary(capsys, release=Release(since="v1", date="2026-01-01", runs_left_out=3))
    assert rows["Runs"] == "0 since v1, 3 left out"
    assert "Newest run" not in rows
