import pytest

from sitegen.readers.dates import date_in_path, parse_date


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2026-02-11", "2026-02-11"),
        ("2026年2月11日", "2026-02-11"),
        ("February 11th, 2026 at 6:05 PM PST", "2026-02-11T18:05:00-08:00"),
        ("11 de febrero de 2026", "2026-02-11"),
        ("Stand: 11. März 2026", "2026-03-11"),
        ("11 de outubro de 2026", "2026-10-11"),
        ("11 juillet 2026", "2026-07-11"),
        ("11.02.2026", "2026-02-11"),
        ("2/28/2026", "2026-02-28"),
        ("2026-02-11 18:00", "2026-02-11T18:00:00Z"),
        ("2026-02-11T18:00:00.250+01:00", "2026-02-11T18:00:00.250+01:00"),
        ("2026-02-11 18:00 CST", "2026-02-11"),
        ("2026-02-11 25:00", "2026-02-11"),
        ("20260218-020000-main", "2026-02-18T02:00:00Z"),
        ("1771372800000", "2026-02-18T00:00:00Z"),
        ("3/4/2026", None),
        ("2026-02-30", None),
        ("20261341", None),
        (None, None),
    ],
)
def test_a_date_is_read_where_it_has_one_meaning(text, date):
    assert parse_date(text) == date


def test_the_nearest_date_in_a_path_wins():
    assert date_in_path("2026-01-01/2026-02-02-review.md") == "2026-02-02"
    assert date_in_path("2026/02/11/review.md") == "2026-02-11"
