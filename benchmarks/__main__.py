"""Time sitegen beside MkDocs: `python -m benchmarks`."""

import itertools
import os
import platform
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks.baseline import write_mkdocs_project
from benchmarks.explorer import time_explorer
from benchmarks.generate import write_runs
from benchmarks.history import reviews
from benchmarks.measure import Cost, measure
from benchmarks.results import Result, tables

_SIZE = click.IntRange(min=1)


@click.command()
@click.option("--runs", type=_SIZE, multiple=True, help="A size at which to time both. May be repeated.")
@click.option("--alone", type=_SIZE, multiple=True, help="A size at which to time sitegen and its explorer.")
@click.option("--seed", type=int, default=1, show_default=True)
def main(runs: tuple[int, ...], alone: tuple[int, ...], seed: int) -> None:
    """Print what builds cost. The default is --runs 100 --runs 1000 --alone 5000 --alone 10000."""
    if not runs and not alone:
        runs, alone = (100, 1000), (5000, 10_000)
    results = []
    for size in sorted({*runs, *alone}):
        with tempfile.TemporaryDirectory(prefix="sitegen-bench-") as scratch:
            results.append(_time_builds(Path(scratch), size, seed, beside_mkdocs=size in runs))
    click.echo(
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, MkDocs {version('mkdocs')}, "
        f"Material {version('mkdocs-material')}, seed {seed}\n"
    )
    click.echo(tables(results))


def _time_builds(scratch: Path, size: int, seed: int, *, beside_mkdocs: bool) -> Result:
    def build(program: str, name: str) -> Cost:
        command = [sys.executable, "-m", program, "build"]
        cost = measure(command, scratch / program, {"SITEGEN_CACHE_DIR": str(scratch / "cache")})
        click.echo(f"{size:,} runs, {name}: {cost.wall:.1f} s", err=True)
        return cost

    history = reviews(seed)
    write_runs(scratch / "sitegen", itertools.islice(history, size))
    cold = build("sitegen", "cold build")
    write_runs(scratch / "sitegen", [next(history)])
    rebuild = build("sitegen", "rebuild")
    if not beside_mkdocs:
        return Result(size, cold, rebuild, None, time_explorer(scratch / "sitegen/site"))
    write_mkdocs_project(scratch / "mkdocs", itertools.islice(reviews(seed), size))
    return Result(size, cold, rebuild, build("mkdocs", "mkdocs"))


if __name__ == "__main__":
    main()
