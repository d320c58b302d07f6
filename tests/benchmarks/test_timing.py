import sys

import click
import pytest
from click.testing import CliRunner

from benchmarks.__main__ import main
from benchmarks.explorer import Responses
from benchmarks.measure import Cost, measure
from benchmarks.results import Result, tables
from tests.support import write


def test_both_builders_are_timed_on_one_history():
    result = CliRunner().invoke(main, ["--runs", "2"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    for row in (
        "| 2 | sitegen, cold |",
        "| 2 | sitegen, one new run |",
        "| 2 | mkdocs |",
        "Rebuild / mkdocs",
    ):
        assert row in result.stdout


def test_a_childs_memory_counts_and_a_runs_page_does_not(tmp_path):
    write(tmp_path / "site", {"runs/a/index.html": "x" * 90, "runs/index.html": "x" * 7, "a.js": "x" * 50})
    child = "import time; held = b'x' * 80_000_000; time.sleep(1)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    cost = measure([sys.executable, "-c", parent], tmp_path, {})
    assert cost.peak_memory > 80_000_000
    assert (cost.output_size, cost.largest_page) == (147, 7)


def test_a_failed_build_is_no_measurement(tmp_path):
    with pytest.raises(click.ClickException, match="no site"):
        measure([sys.executable, "-c", "raise SystemExit('no ' + 'site')"], tmp_path, {})


def test_ratios_are_held_to_their_aims():
    def cost(wall):
        return Cost(wall, cpu=wall, peak_memory=10**9, output_size=10**7, largest_page=10**5)

    text = tables(
        [
            Result(1000, cost(10), cost(8), cost(40)),
            Result(5000, cost(50), cost(20), None, Responses(2, 50, 101)),
            Result(10_000, cost(120), cost(50), None),
        ]
    )
    assert "| Cold build / mkdocs, wall time at 1,000 runs | 0.250 | at most 0.333: met |" in text
    assert "| Rebuild / mkdocs, wall time at 1,000 runs | 0.200 | at most 0.125: MISSED |" in text
    assert "| Time per run / that at 1,000, at 10,000 runs | 1.200 | at most 1.3: met |" in text
    assert "| Peak GB at 10,000 runs | 1.000 | at most 2: met |" in text
    assert "| Output GB at 5,000 runs | 0.010 | at most 1: met |" in text
    assert "slowest keystroke, ms, at 5,000 runs | 101.000 | at most 100: MISSED |" in text
