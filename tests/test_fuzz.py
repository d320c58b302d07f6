"""A quick share of `make fuzz`, proof that it notices faults, and the faults that it has found."""

import threading

import pytest

from sitegen.model import Run
from sitegen.readers import other_json
from tests.fuzz import rounds
from tests.fuzz.rounds import Fuzzer
from tests.fuzz.samples import samples
from tests.support import cli, load, write

CLEAN = {"date": "2026-01-05", "verdict": "approve", "findings": []}


def causes(folder, count):
    return "\n".join(cause for _, cause in Fuzzer(folder, seed=2).run(count).faults)


def test_the_samples_are_sound_and_of_every_format(repo):
    for files in samples().values():
        write(repo / "docs/reviews", files)
    history = load()
    assert len(history.runs) + len(history.documents) == len(samples())
    assert (len({run.source for run in history.runs}), history.diagnostics) == (7, ())
    assert any(run.archived for run in history.runs)


def test_mutated_artifacts_give_no_traceback_and_truncated_ones_never_look_clean(tmp_path):
    fuzzer = Fuzzer(tmp_path, seed=2).run(500)
    assert fuzzer.faults == []
    assert fuzzer.tally["cases"] == 500
    assert min(fuzzer.tally["truncations"], fuzzer.tally["published"]) > 20


def test_the_fuzzer_counts_a_failed_reader_as_a_crash(tmp_path, monkeypatch):
    monkeypatch.setattr(other_json, "read", lambda _: 1 / 0)
    assert "ZeroDivisionError" in causes(tmp_path, len(samples()))


def test_the_fuzzer_notices_a_truncated_run_that_looks_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(Run, "is_whole", True)
    assert "cut short, yet its run is whole" in causes(tmp_path, 2 * len(samples()))


def test_the_fuzzer_notices_a_hang(tmp_path, monkeypatch):
    def never_end(*_, **__):
        while not threading.Event().wait(0.01):
            pass

    monkeypatch.setattr(rounds, "HANG_SECONDS", 0.05)
    monkeypatch.setattr(rounds, "load_history", never_end)
    assert "It hangs" in causes(tmp_path, 1)


@pytest.mark.parametrize("name", ["codex.json", "findings.json", "scan.sarif", "sitegen-archive/a.json"])
def test_an_older_run_does_not_pass_in_the_place_of_a_truncated_one(repo, name):
    write(repo / "docs/reviews", {"old/review.json": CLEAN})
    assert cli("gate").exit_code == 0
    write(repo / "docs/reviews", {name: '{"date": "2026-0'})
    blocked = cli("gate")
    assert blocked.exit_code == 1
    assert "A newer run may lie in 1 artifact that could not be read." in blocked.stdout
    assert name in blocked.stderr
    cli("build")
    assert "blocked by the gate" in (repo / "site/index.html").read_text(encoding="utf-8")
