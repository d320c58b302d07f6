from random import Random

from sitegen.analysis.public.selection import Nearby
from sitegen.model import Location
from tests.support.records import finding


def at(title, line, end=None, path="src/a.py"):
    return finding(title, locations=(Location(path=path, line=line, end_line=end),))


def test_ranges_touch_within_three_lines_wherever_they_lie():
    random = Random(1)
    touching = 0
    for _ in range(2000):
        first, second = (random.randint(1, 600) for _ in range(2))
        first_end, second_end = (line + random.choice((0, 1, 40, 200)) for line in (first, second))
        expected = second <= first_end + 3 and first - 3 <= second_end
        assert Nearby([at("a", first, first_end)]).touches(at("b", second, second_end)) == expected
        touching += expected
    assert 200 < touching < 1800


def test_words_count_only_where_they_stand():
    nearby = Nearby([at("token leaks", 10), at("weak hash", 90), at("open port", None)])
    words = {"token", "leaks", "weak", "open"}
    assert nearby.most_shared(at("x", 13, path="lib/a.py"), words) == 2
    assert nearby.most_shared(at("x", 14), words) == 0
    assert nearby.most_shared(at("x", 10, path="src/b.py"), words) == 0
    assert nearby.most_shared(at("x", None), words) == 1
