import os
import subprocess
import sys

import pytest
from filelock import FileLock

from sitegen.analysis.triage import writing
from sitegen.analysis.triage.file import TRIAGE_NAME, read_entries
from tests.support import cli, load, write
from tests.support.planning import stack_issue, write_stack_run

LEAK = stack_issue("The cart handle leaks on error")


@pytest.fixture
def leak(repo):
    write_stack_run(repo / "docs/reviews", "one", 1, LEAK)
    return load().issues[0].id


def test_records_a_decision_from_anywhere_in_the_project(repo, leak, monkeypatch):
    monkeypatch.chdir(repo / "docs")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1775044800")
    reason = 'It\'s "fine" \\ for\nnow \x1b é'
    link = f"runs/x/index.html#{leak.upper()}"
    result = cli("triage", link, "Accepted", "--reason", reason, "--until", "2026-06-30")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Marked as accepted until 2026-06-30: The cart handle" in result.stderr
    assert read_entries(repo)[0].model_dump(exclude_none=True) == {
        "finding": leak,
        "state": "accepted",
        "reason": reason,
        "date": "2026-04-01T12:00:00+00:00",
        "until": "2026-06-30",
        "title": LEAK["issue_name"],
        "path": "src/cart.py",
        "severity": "high",
        "last_run": load().runs[0].id,
        "last_run_date": "2026-03-01T10:00:00+00:00",
        "line": 4,
    }
    assert load().plan.accepted == (leak,)
    assert sorted(file.name for file in repo.iterdir()) == ["docs", TRIAGE_NAME, "sitegen.toml"]


def test_fixed_passes_the_gate_until_it_is_reported_again(repo, leak):
    cli("triage", leak, "fixed", "--reason", "Closed in a finally")
    assert cli("gate").exit_code == 0
    write_stack_run(repo / "docs/reviews", "two", 2, LEAK)
    assert cli("gate").exit_code == 1
    assert load().issues[0].regressed


def test_an_acceptance_outlives_its_pruned_run(repo, leak):
    cli("triage", leak, "accepted", "--reason", "Rare")
    (repo / "docs/reviews/REFACTOR_WORKS_one.json").unlink()
    write_stack_run(repo / "docs/reviews", "two", 2, LEAK)
    assert load().issues[0].state == "accepted"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_layout_and_line_ends_survive(repo, leak, line_end):
    text = f"# Ours\nversion=1\n[[decision]]\n  finding='{leak}' # why\nstate='open'\nreason='x'\n# End\n"
    before = text.replace("\n", line_end).encode()
    file = write(repo, {TRIAGE_NAME: before}) / TRIAGE_NAME
    file.chmod(0o664)
    mode = file.stat().st_mode
    cli("triage", leak, "rejected", "--reason", "No")
    after = file.read_bytes()
    assert after.startswith(before)
    assert after.count(b"\n") == after.count(line_end.encode())
    assert file.stat().st_mode == mode
    assert [entry.state for entry in read_entries(repo)] == ["open", "rejected"]


def test_adds_to_a_list_that_is_written_inline(repo, leak):
    write(repo, {TRIAGE_NAME: f"decision = [\n  {{finding='{leak}', state='open', reason='x'}}, # Ours\n]\n"})
    cli("triage", leak, "rejected", "--reason", "No")
    assert [entry.state for entry in read_entries(repo)] == ["open", "rejected"]
    assert "# Ours" in (repo / TRIAGE_NAME).read_text()


@pytest.mark.parametrize("has_usual_root", [True, False])
def test_finds_reviews_in_a_folder_of_another_name(repo, has_usual_root):
    if not has_usual_root:
        (repo / "docs/reviews").rmdir()
    write_stack_run(repo / "qa/audits", "one", 1, LEAK)
    assert cli("triage", load("qa/audits").issues[0].id, "fixed", "--reason", "Done").exit_code == 0
    assert load("qa/audits").issues[0].state == "fixed"


def test_reviews_outside_the_project_are_named_with_root(repo):
    write_stack_run(repo.parent / "theirs", "one", 1, LEAK)
    command = ("triage", load("../theirs").issues[0].id, "fixed", "--reason", "Done")
    assert "--root" in cli(*command).stderr
    assert cli(*command, "--root", "../theirs").exit_code == 0
    assert load("../theirs").issues[0].state == "fixed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("f-00", "fixed", "--reason", "x"), "No finding"),
        ((None, "fixed", "--reason", " "), "Say why"),
        ((None, "fixed", "--reason", "x", "--until", "2030-01-01"), "only with"),
        ((None, "accepted", "--reason", "x", "--until", "01/02/2030"), "--until"),
    ],
)
def test_wrong_usage_writes_nothing(repo, leak, arguments, message):
    result = cli("triage", arguments[0] or leak, *arguments[1:])
    assert result.exit_code == 2
    assert message in result.stderr
    assert not (repo / TRIAGE_NAME).exists()


@pytest.mark.parametrize("epoch", ["-5", "1775044800000", "today"])
def test_a_time_that_cannot_date_a_decision_is_refused(leak, monkeypatch, epoch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
    assert "seconds since 1970" in cli("triage", leak, "fixed", "--reason", "x").stderr


def test_warns_of_an_acceptance_that_has_ended_already(leak):
    assert "has passed" in cli("triage", leak, "accepted", "--reason", "x", "--until", "2020-01-01").stderr


def test_a_broken_file_is_left_as_it_is(repo, leak):
    write(repo, {TRIAGE_NAME: "[[decision"})
    assert cli("triage", leak, "fixed", "--reason", "x").exit_code == 2
    assert (repo / TRIAGE_NAME).read_text() == "[[decision"


def test_a_full_disk_leaves_the_file_whole(repo, leak, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    cli("triage", leak, "fixed", "--reason", "x")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in cli("triage", leak, "open", "--reason", "x").stderr
    assert [entry.state for entry in read_entries(repo)] == ["fixed"]


def test_gives_up_on_a_writer_that_never_ends(repo, leak, monkeypatch):
    monkeypatch.setattr(writing, "_PATIENCE_SECONDS", 0)
    with FileLock(repo / f".{TRIAGE_NAME}.lock"):
        assert "still writing" in cli("triage", leak, "fixed", "--reason", "x").stderr


def test_writers_at_the_same_time_lose_no_decision(repo):
    script = """
import sys
from pathlib import Path
from sitegen.analysis.triage.file import TRIAGE_NAME, DecisionEntry
from sitegen.cli.triage import _record
sys.stdout.write("."); sys.stdout.flush(); sys.stdin.read()
for number in range(8):
    _record([DecisionEntry(finding=f"f-{sys.argv[1]}{number}", state="open", reason="x")], Path(TRIAGE_NAME))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, name], **pipes) for name in "abc"]
    assert [writer.stdout.read(1) for writer in writers] == [b"."] * 3
    for writer in writers:
        writer.stdin.close()
        writer.stdout.close()
    assert [writer.wait() for writer in writers] == [0] * 3
    assert len({entry.finding for entry in read_entries(repo)}) == 24
