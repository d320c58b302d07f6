"""The measurements as a Markdown table, beside the aims that we hold ourselves to."""

from collections.abc import Iterable
from typing import NamedTuple

from benchmarks.measure import Cost

MB = 1_000_000


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    detail: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def aim(self) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most:g}: {'met' if self.value <= self.at_most else 'MISSED'}"
        if self.at_least is not None:
            return f"at least {self.at_least:g}: {'met' if self.value >= self.at_least else 'MISSED'}"
        return ""


def of_build(name: str, cost: Cost) -> Figure:
    memory, output = cost.peak_memory / MB, cost.output_size / MB
    return Figure(
        name, cost.wall, "s", f"{cost.cpu:.1f} s of CPU, {memory:,.0f} MB peak, {output:,.0f} MB site"
    )


def table(figures: Iterable[Figure]) -> str:
    rows = (
        f"| {each.name} | {each.value:.2f} {each.unit} | {each.detail} | {each.aim} |" for each in figures
    )
    return "\n".join(["| Measure | Result | Detail | Aim |", "|---|--:|---|---|", *rows])
