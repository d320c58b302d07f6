"""The measurements as Markdown tables, with the ratios that we hold ourselves to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.explorer import Responses
from benchmarks.measure import Cost

_MB = 1_000_000
_BASE_RUNS = 1000
# By figure and number of runs. 5,000 runs have 100,000 findings.
_AIMS = {
    ("Cold build / mkdocs, wall time", 1000): 1 / 3,
    ("Rebuild / mkdocs, wall time", 1000): 1 / 8,
    ("Output GB", 5000): 1,
    ("Explorer's slowest keystroke, ms,", 5000): 100,
    ("Time per run / that at 1,000,", 10_000): 1.3,
    ("Peak GB", 10_000): 2,
}


@dataclass(frozen=True)
class Result:
    runs: int
    cold: Cost
    rebuild: Cost
    mkdocs: Cost | None
    explorer: Responses | None = None


def tables(results: Sequence[Result]) -> str:
    costs = ["| Runs | Build | Wall s | CPU s | Peak MB | Output MB | Largest other page MB |"]
    costs += ["|--:|---|--:|--:|--:|--:|--:|", *(row for result in results for row in _cost_rows(result))]
    ratios = ["| Measure | Result | Aim |", "|---|--:|---|", *_ratio_rows(results)]
    return "\n".join([*costs, "", *ratios])


def _cost_rows(result: Result) -> Iterator[str]:
    builds = {"sitegen, cold": result.cold, "sitegen, one new run": result.rebuild, "mkdocs": result.mkdocs}
    for name, cost in builds.items():
        if cost:
            yield (
                f"| {result.runs:,} | {name} | {cost.wall:.1f} | {cost.cpu:.1f} "
                f"| {cost.peak_memory / _MB:,.0f} | {cost.output_size / _MB:,.1f} "
                f"| {cost.largest_page / _MB:.2f} |"
            )


def _ratio_rows(results: Sequence[Result]) -> Iterator[str]:
    base = next((result for result in results if result.runs == _BASE_RUNS), results[0])
    for result in results:
        for name, value in _figures(result, base):
            yield _row(f"{name} at {result.runs:,} runs", value, _AIMS.get((name, result.runs)))
    yield _row("Largest page that is no run's own, MB", max(r.cold.largest_page for r in results) / _MB, 1)


def _figures(result: Result, base: Result) -> Iterator[tuple[str, float]]:
    cold, scale = result.cold, result.runs / base.runs
    if result.mkdocs:
        yield "Cold build / mkdocs, wall time", cold.wall / result.mkdocs.wall
        yield "Rebuild / mkdocs, wall time", result.rebuild.wall / result.mkdocs.wall
    if result.runs > base.runs:
        yield f"Time per run / that at {base.runs:,},", cold.wall / base.cold.wall / scale
        yield f"Output per run / that at {base.runs:,},", cold.output_size / base.cold.output_size / scale
        yield "Peak GB", max(cold.peak_memory, result.rebuild.peak_memory) / _MB / 1000
        yield "Output GB", cold.output_size / _MB / 1000
    if result.explorer:
        yield "Explorer's load, s,", result.explorer.load_seconds
        yield "Explorer's median keystroke, ms,", result.explorer.median_ms
        yield "Explorer's slowest keystroke, ms,", result.explorer.slowest_ms


def _row(label: str, value: float, aim: float | None) -> str:
    verdict = "" if aim is None else f"at most {aim:.3g}: {'met' if value <= aim else 'MISSED'}"
    return f"| {label} | {value:.3f} | {verdict} |"
