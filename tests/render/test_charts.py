from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from sitegen.render.charts import Column, Series, column_chart
from sitegen.render.pages.hotspots import Box, tile
from sitegen.render.words import excerpt, gist, percent

SERIES = (Series("new", "New"), Series("fixed", "Fixed", downward=True), Series("unused", "Unused"))
COUNTS = st.integers(0, 100_000)


@given(st.lists(st.tuples(COUNTS, COUNTS), min_size=1, max_size=60))
def test_columns_stay_inside_the_axes_and_name_their_values(values):
    columns = [Column(str(n), "Day", {"new": up, "fixed": down}) for n, (up, down) in enumerate(values)]
    chart = column_chart("Moves", "Day", "Issues", SERIES, columns)
    assert SERIES[2] not in chart.series
    assert 2 <= len(chart.y_ticks) <= 7
    for mark, (up, _) in zip(chart.marks, values, strict=True):
        assert 0 <= mark.x <= mark.x + mark.width <= 100.01
        assert all(
            chart.top - 0.1 <= y and y + height <= chart.bottom + 0.2 for _, y, height in mark.segments
        )
        assert (f"{up:,} new" in mark.text) == bool(up)


def test_heights_are_in_proportion():
    chart = column_chart("", "", "", SERIES, [Column("a", "a", {"new": 10}), Column("b", "b", {"new": 40})])
    assert [mark.segments[0][2] for mark in chart.marks] == [45, 180]


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=20))
def test_a_treemap_gives_each_size_its_share_of_the_area(sizes):
    boxes = tile(sizes, Box(0, 0, 200, 50))
    assert [box.width * box.height for box in boxes] == approx([10_000 * size / sum(sizes) for size in sizes])


def test_a_share_is_never_rounded_to_all_or_none():
    assert [percent(count, 1000) for count in (0, 1, 500, 999, 1000)] == ["0%", "1%", "50%", "99%", "100%"]


@given(st.integers(1, 60))
def test_the_last_column_has_a_label(count):
    chart = column_chart("", "", "", SERIES, [Column(f"day {n}", "", {"new": 1}) for n in range(count)])
    assert chart.x_ticks[-1][1] == f"day {count - 1}"


def test_a_shortened_text_shows_no_raw_marks():
    assert excerpt("**Run `a ** b` or `grep -r x`** now", 25) == "**Run `a ** b` or `grep …`**"
    assert gist("**Why:** see [a](b.md)\nand `c**`.\n\n| x |\n|-|", 80) == "Why: see a and `c**`."
