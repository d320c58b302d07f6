"""What the benchmark measures. Each part makes its own project in an empty folder, and gives figures."""

import compileall
import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click

from benchmarks.baseline import page_of, write_mkdocs_project
from benchmarks.explorer import time_explorer
from benchmarks.generate import write_runs
from benchmarks.history import Review, reviews
from benchmarks.measure import Cost, measure
from benchmarks.real_text import RealText, real_reviews
from benchmarks.reports import long_review
from benchmarks.repository import commit_a_fix, write_repository
from benchmarks.results import MB, Figure, of_build
from sitegen.pipeline import load_history, read_history
from sitegen.project import open_project
from training.samples import CHECKOUT

RELEASE_1 = "0b5b1a6"


@dataclass(frozen=True)
class Bench:
    scratch: Path
    seed: int
    real: RealText | None
    clones: Path | None
    repeats: int  # Of each short measurement. The median counts.
    scale: float  # Of every size.

    def sized(self, size: int) -> int:
        return max(2, round(size * self.scale))

    def reviews(self, count: int | None = None) -> Iterator[Review]:
        return itertools.islice(reviews(self.seed, self.real), count)

    def variables(self, code: Path = CHECKOUT, *, cold: bool = False) -> dict[str, str]:
        cache = tempfile.mkdtemp(dir=self.scratch) if cold else self.scratch / f"cache-{code.name}"
        return {"PYTHONPATH": str(code), "SITEGEN_CACHE_DIR": str(cache)}

    def sitegen(self, *arguments: str, code: Path = CHECKOUT, cold: bool = False, jobs: str = "") -> Cost:
        command = [sys.executable, "-m", "sitegen", *arguments]
        variables = self.variables(code, cold=cold) | ({"SITEGEN_JOBS": jobs} if jobs else {})
        return measure(command, self.scratch / "project", variables, may_block=arguments[0] == "gate")

    def mkdocs(self, pages: Iterable[str]) -> Cost:
        write_mkdocs_project(self.scratch / "mkdocs", pages)
        return measure([sys.executable, "-m", "mkdocs", "build"], self.scratch / "mkdocs", {})

    def release_1(self) -> Path:
        """Its code, compiled as an installer would leave it."""
        folder = self.scratch / "release-1"
        folder.mkdir()
        archive = subprocess.run(
            ["git", "archive", RELEASE_1], cwd=CHECKOUT, capture_output=True, check=False
        )
        if archive.returncode:
            raise click.ClickException(
                f"This clone lacks release 1.0 ({RELEASE_1}). Run `git fetch --unshallow`."
            )
        subprocess.run(["tar", "-x", "-f", "-"], cwd=folder, input=archive.stdout, check=True)
        compileall.compile_dir(folder / "sitegen", quiet=1)
        return folder


def builds(bench: Bench) -> Iterator[Figure]:
    """A cold build, and a rebuild after one new run, beside MkDocs."""
    size = bench.sized(400)
    cold, rebuild = _build_twice(bench, size)
    mkdocs = bench.mkdocs(map(page_of, bench.reviews(size)))
    yield from _beside_mkdocs(f"{size:,} runs", cold, rebuild, mkdocs, aims=(3, 8))


def markdown(bench: Bench) -> Iterator[Figure]:
    """The same for a folder of long Markdown reviews, which MkDocs gets as they are."""
    new, *texts = map(long_review, bench.reviews(bench.sized(100) + 1))
    _write_markdown(bench, texts)
    cold = bench.sitegen("build")
    _write_markdown(bench, [*texts, new])
    name = f"{len(texts)} Markdown reviews of {sum(map(len, texts)) / len(texts) / 1000:.0f} KB"
    yield from _beside_mkdocs(name, cold, bench.sitegen("build"), bench.mkdocs(texts))


def reading(bench: Bench) -> Iterator[Figure]:
    """`sitegen check` on Markdown reviews, on one core with an empty cache, beside release 1.0."""
    count, release = bench.sized(200), bench.release_1()
    real = real_reviews(bench.clones, count) if bench.clones else []
    _write_markdown(bench, real or map(long_review, bench.reviews(count)))
    rounds = [
        [bench.sitegen("check", code=code, cold=True, jobs="1").cpu for code in (CHECKOUT, release)]
        for _ in range(bench.repeats)
    ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    name = f"Reading {count} {'real' if real else 'made-up'} reviews, CPU beside release 1.0"
    yield Figure(name, ours / theirs, "times", f"{ours:.2f} s and {theirs:.2f} s", at_most=1.5)


def commands(bench: Bench) -> Iterator[Figure]:
    """Commands on a repository that has not changed since the last one, beside release 1.0's `gate`."""
    project, release = bench.scratch / "project", bench.release_1()
    write_repository(project, _runs_with(bench, bench.sized(750)), bench.sized(500))
    issues = load_history(open_project([project]), cache=False).issues
    triage = ("triage", issues[0].id, "accepted", "--reason", "It is rare.")
    times: dict[str, list[float]] = {"1.0": [], "gate": [], "next": [], "triage": []}
    for _ in range(bench.repeats):
        (project / "sitegen-triage.toml").unlink(missing_ok=True)
        for code in (release, CHECKOUT):
            bench.sitegen("gate", code=code)
        times["1.0"].append(bench.sitegen("gate", code=release).wall)
        for arguments in (("gate",), ("next",), triage):
            times[arguments[0]].append(bench.sitegen(*arguments).wall)
    theirs = median(times.pop("1.0"))
    for command, own in times.items():
        name = f"`{command}` at {len(issues):,} issues, beside release 1.0's `gate`"
        yield Figure(
            name, median(own) / theirs, "times", f"{median(own):.2f} s and {theirs:.2f} s", at_most=0.5
        )
    yield Figure("`gate` after that decision", bench.sitegen("gate").wall, "s")


def evidence(bench: Bench) -> Iterator[Figure]:
    """The CPU time of the stage that asks commits, fix logs and the code what is fixed."""
    runs, commits = _runs_with(bench, bench.sized(1000)), bench.sized(2000)
    sample = read_history(open_project([bench.scratch / "sample"]), cache=False)
    ids = {finding.title: finding.id for run in sample.runs for finding in run.findings}

    def cpu(project: Path, *, cold: bool = False) -> float:
        command = [sys.executable, "-m", "benchmarks.evidence"]
        variables = bench.variables(cold=cold) | {"SITEGEN_JOBS": "1"}
        return float(subprocess.check_output(command, cwd=project, env=os.environ | variables))

    write_repository(short := bench.scratch / "short", runs, commits, ids)
    cold, later = cpu(short), []
    for claim in runs[-1].claims[: bench.repeats]:
        commit_a_fix(short, claim)
        later.append(cpu(short))
    write_repository(long := bench.scratch / "long", runs, 10 * commits, ids)
    longer = cpu(long)
    yield Figure(f"Evidence from {commits:,} commits, CPU of a cold build", cold, "s", at_most=5)
    yield Figure("Evidence after one new commit, CPU", median(later), "s", at_most=0.5)
    yield Figure("Evidence from ten times the commits", longer / cold, "times", f"{longer:.1f} s", at_most=10)


def large(bench: Bench) -> Iterator[Figure]:
    """A very long history, and its explorer in Chromium."""
    size = bench.sized(10_000)
    cold, rebuild = _build_twice(bench, size)
    yield of_build(f"{size:,} runs: cold build", cold)
    yield of_build(f"{size:,} runs: rebuild", rebuild)
    peak = max(cold.peak_memory, rebuild.peak_memory)
    yield Figure(f"{size:,} runs: peak memory", peak / MB / 1000, "GB", at_most=2)
    yield Figure(f"{size:,} runs: largest page that is no run's own", cold.largest_page / MB, "MB", at_most=1)
    if explorer := time_explorer(bench.scratch / "project/site"):
        detail = f"median {explorer.median_ms:.0f} ms, loaded in {explorer.load_seconds:.1f} s"
        yield Figure(f"{size:,} runs: explorer's slowest keystroke", explorer.slowest_ms, "ms", detail)


def _build_twice(bench: Bench, size: int) -> tuple[Cost, Cost]:
    history = bench.reviews()
    write_runs(bench.scratch / "project", itertools.islice(history, size))
    cold = bench.sitegen("build")
    write_runs(bench.scratch / "project", [next(history)])
    return cold, bench.sitegen("build")


def _beside_mkdocs(
    name: str, cold: Cost, rebuild: Cost, mkdocs: Cost, aims: tuple[float | None, float | None] = (None, None)
) -> Iterator[Figure]:
    ours = {"cold build": cold, "rebuild": rebuild}
    yield from (of_build(f"{name}: {kind}", cost) for kind, cost in {**ours, "MkDocs": mkdocs}.items())
    for (kind, cost), aim in zip(ours.items(), aims, strict=True):
        yield Figure(f"{name}: {kind}'s speed beside MkDocs", mkdocs.wall / cost.wall, "times", at_least=aim)


def _write_markdown(bench: Bench, texts: Iterable[str]) -> None:
    folder = bench.scratch / "project/docs/reviews"
    folder.mkdir(parents=True, exist_ok=True)
    (bench.scratch / "project/sitegen.toml").touch()
    for number, text in enumerate(texts):
        (folder / f"review-{number:03}.md").write_bytes(text.encode())


def _runs_with(bench: Bench, issues: int) -> list[Review]:
    """The shortest history with so many problems. It is also written to the folder `sample`."""
    runs, problems = [], set[object]()
    for review in bench.reviews():
        runs.append(review)
        problems.update(claim.problem for claim in review.claims)
        if len(problems) >= issues:
            break
    write_runs(bench.scratch / "sample", runs)
    return runs
