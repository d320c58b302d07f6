"""The geometry of column charts. Widths are percentages and heights pixels, so text keeps its size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

_MIN_SLOTS = 10  # Fewer columns stay narrow instead of growing into slabs.
_LABEL_DISTANCE = 18
_LAST_MIDDLE = 92  # A label further right is moved in, to end with the axis.
_TOP = 18


@dataclass(frozen=True)
class Series:
    key: str  # Also the class that colours it.
    name: str
    downward: bool = False


@dataclass(frozen=True)
class Column:
    label: str  # On the axis.
    name: str  # In the tooltip and the table.
    values: Mapping[str, int]
    url: str | None = None
    note: str = ""  # Why the values may be too low; the column is flagged.


@dataclass(frozen=True)
class Mark:
    column: Column
    text: str
    x: float
    width: float
    top: float
    segments: tuple[tuple[str, float, float], ...]  # Series key, y and height.


@dataclass(frozen=True)
class Chart:
    title: str
    x_name: str
    y_name: str
    series: tuple[Series, ...]
    marks: tuple[Mark, ...]
    y_ticks: tuple[tuple[float, int], ...]
    x_ticks: tuple[tuple[float, str], ...]
    top: int
    bottom: int


def column_chart(
    title: str,
    x_name: str,
    y_name: str,
    series: Sequence[Series],
    columns: Sequence[Column],
    height: int = 180,
) -> Chart:
    used = tuple(one for one in series if any(column.values.get(one.key) for column in columns))
    above, below = (
        max((sum(c.values.get(s.key, 0) for s in used if s.downward == down) for c in columns), default=0)
        for down in (False, True)
    )
    step = _step(above + below, 3 if height < 150 else 4)
    steps_above, steps_below = max(-(-above // step), not below), -(-below // step)
    scale = height / ((steps_above + steps_below) * step)
    zero = _TOP + steps_above * step * scale
    slot = 100 / max(len(columns), _MIN_SLOTS)
    left = (100 - slot * len(columns)) / 2
    marks = tuple(_mark(c, used, left + i * slot, slot, zero, scale) for i, c in enumerate(columns))
    y_ticks = tuple(
        (round(zero - index * step * scale, 1), abs(index) * step)
        for index in range(-steps_below, steps_above + 1)
    )
    return Chart(title, x_name, y_name, used, marks, y_ticks, _x_ticks(marks), _TOP, _TOP + height)


def _step(span: int, ticks: int) -> int:
    steps: Iterator[int] = (base * 10**power for power in count() for base in (1, 2, 5))
    return next(step for step in steps if step * ticks >= span)


def _mark(
    column: Column, series: tuple[Series, ...], x: float, width: float, zero: float, scale: float
) -> Mark:
    segments, up, down = [], zero, zero
    shown = [(one, value) for one in series if (value := column.values.get(one.key))]
    for one, value in shown:
        height = max(value * scale, 1)
        up, down = (up, down + height) if one.downward else (up - height, down)
        segments.append((one.key, round(down - height if one.downward else up, 1), round(height, 1)))
    values = ", ".join(f"{value:,} {one.name.lower()}" for one, value in shown) or "none"
    text = f"{column.name}\n{values}" + (f"\n{column.note}" if column.note else "")
    return Mark(column, text, round(x, 3), round(width, 3), round(up, 1), tuple(segments))


def _x_ticks(marks: tuple[Mark, ...]) -> tuple[tuple[float, str], ...]:
    """Labels that keep their distance and never repeat, from the last column back. A time drops its year."""
    ticks: list[tuple[float, str]] = []
    for mark in reversed(marks):
        middle, label = round(mark.x + mark.width / 2, 2), mark.column.label
        text = label[len("2026-") :] if ":" in label else label
        if not ticks or (
            min(ticks[-1][0], _LAST_MIDDLE) - middle >= _LABEL_DISTANCE and text != ticks[-1][1]
        ):
            ticks.append((middle, text))
    return tuple(reversed(ticks))
