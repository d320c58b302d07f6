import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from benchmarks.__main__ import main
from benchmarks.measure import measure
from benchmarks.parts import RELEASE_1
from benchmarks.results import Figure, table
from tests.support import write
from training.samples import CHECKOUT


@pytest.mark.parametrize(
    ("part", "row"),
    [
        ("builds", "| 2 runs: rebuild's speed beside MkDocs |"),
        ("markdown", "| 2 Markdown reviews of "),
        ("reading", "| Reading 2 made-up reviews, CPU beside release 1.0 |"),
        ("commands", "| `triage` at 20 issues, beside release 1.0's `gate` |"),
        ("evidence", "| Evidence from 10 commits, CPU of a cold build |"),
    ],
)
def test_each_part_gives_its_figures(part, row):
    release = subprocess.run(["git", "cat-file", "-e", RELEASE_1], cwd=CHECKOUT, check=False)
    if "release 1.0" in row and release.returncode:
        pytest.skip("This clone lacks release 1.0.")
    arguments = ["--part", part, "--scale", "0.005", "--repeats", "1", "--made-up"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert row in result.stdout


def test_a_childs_memory_counts_and_a_runs_page_does_not(tmp_path):
    write(tmp_path / "site", {"runs/a/index.html": "x" * 90, "runs/index.html": "x" * 7, "a.js": "x" * 50})
    child = "import time; held = b'x' * 80_000_000; time.sleep(1)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    cost = measure([sys.executable, "-c", parent], tmp_path, {})
    assert cost.peak_memory > 80_000_000
    assert (cost.output_size, cost.largest_page) == (147, 7)


@pytest.mark.parametrize("may_block", [False, True])
def test_a_failed_command_is_no_measurement(tmp_path, may_block):
    with pytest.raises(click.ClickException, match="no site"):
        measure([sys.executable, "-c", "raise SystemExit('no ' + 'site')"], tmp_path, {}, may_block=may_block)


def test_figures_are_held_to_their_aims():
    figures = [
        Figure("Cold", 4, "times", at_least=3),
        Figure("Rebuild", 5, "times", at_least=8),
        Figure("Memory", 1, "GB", "in all", at_most=2),
        Figure("Evidence", 0.6, "s", at_most=0.5),
    ]
    assert table(figures).splitlines()[2:] == [
        "| Cold | 4.00 times |  | at least 3: met |",
        "| Rebuild | 5.00 times |  | at least 8: MISSED |",
        "| Memory | 1.00 GB | in all | at most 2: met |",
        "| Evidence | 0.60 s |  | at most 0.5: MISSED |",
    ]
