import pytest

from sitegen.readers.prose import ReviewName, first_sentence, locations_in, plain, review_from_name
from sitegen.readers.prose.inline import MAX_TITLE_LENGTH
from sitegen.readers.prose.locations import leading_location
from sitegen.text.likeness import fold


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**A** [link](x.md) _so_ &amp; \\*<br>b", "A link so & * b"),
        ("`**a**` and __init__ and snake_case_name", "`**a**` and __init__ and snake_case_name"),
        ("Cast to  List<User>\nnow", "Cast to List<User> now"),
    ],
)
def test_plain_drops_markup_and_keeps_code(text, expected):
    assert plain(text) == expected


def test_fold_keeps_only_the_words():
    assert fold("**Suggested-fix:** Ｐ１") == "suggested fix p1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It leaks, e.g. in `a. b`. Close it.", "It leaks, e.g. in `a. b`"),
        ("Why is it open? Close it.", "Why is it open?"),
        ("连接池在重试时泄漏。请关闭。", "连接池在重试时泄漏"),
        ("word " * 12 + "end; " + "more " * 40, "word " * 12 + "end"),
    ],
)
def test_a_title_is_the_first_sentence(text, expected):
    assert first_sentence(text) == expected


@pytest.mark.parametrize("text", ["word " * 99, "字" * 300, f"`{'x' * 300}`"])
def test_a_long_title_is_cut_with_its_code_closed(text):
    title = first_sentence(text)
    assert (title[-1], title.count("`") % 2) == ("…", 0)
    assert len(title) <= MAX_TITLE_LENGTH


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("src/a.py:12", [("src/a.py", 12, None)]),
        ("`a.py:12–40,58`", [("a.py", 12, 40), ("a.py", 58, None)]),
        ("`a.py`, line ~258", [("a.py", 258, None)]),
        ("a.py (lines 3-9)", [("a.py", 3, 9)]),
        ("a.py 第12行", [("a.py", 12, None)]),
        ("a.ts:3:14", [("a.ts", 3, None)]),
        ("[a.py](../../src/a.py#L3-L5)", [("src/a.py", 3, 5)]),
        ("[here](https://github.com/o/r/blob/main/src/a.py#L3)", [("src/a.py", 3, None)]),
        ("/home/dev/projects/shop/src/a.py:3", [("src/a.py", 3, None)]),
        ("/home/dev/a.py", [("a.py", None, None)]),
        ("C:\\Users\\dev\\shop\\src\\a.cs:3", [("src/a.cs", 3, None)]),
        ("app/[id]/page.tsx and Dockerfile", [("app/[id]/page.tsx", None, None), ("Dockerfile", None, None)]),
        ("src/a.py, and later a.py:9", [("src/a.py", 9, None)]),
        ("web%2Dshop/run.sh:8 fails 20%", [("web%2Dshop/run.sh", 8, None)]),
        ("lib/a.odd:3", [("lib/a.odd", 3, None)]),
        ("Node.js calls response.json() at https://example.com/a.js, e.g. v1.2 of *.test.ts", []),
    ],
)
def test_places_are_read_as_people_write_them(text, expected):
    assert [(place.path, place.line, place.end_line) for place in locations_in(text)] == expected


def test_a_place_keeps_its_symbol():
    assert locations_in("tests/a.py::test_leak")[0].symbol == "test_leak"


@pytest.mark.parametrize(
    ("text", "place"),
    [("`a.py:3` leaks", "`a.py:3`"), ("a.py (line 3) leaks", "a.py (line 3)"), ("It leaks", ""), ("[x]", "")],
)
def test_a_leading_place_is_measured(text, place):
    assert text[: leading_location(text)] == place


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("login/round2-codex.md", ReviewName("login", 2, "codex")),
        ("login-r2.md", ReviewName("login", 2)),
        ("login-v3.md", ReviewName("login", 3)),
        ("login-follow-up.md", ReviewName("login", follow_up=True)),
        ("review_critic.md", ReviewName("review", reviewer="critic")),
        ("claude-api-review.md", ReviewName("api-review", reviewer="claude")),
        ("add-codex-adapter.md", ReviewName("add-codex-adapter")),
        ("R3-resume.md", ReviewName("R3-resume")),
        ("2026-07-19-r6-radio.md", ReviewName("2026-07-19-r6-radio")),
        ("v1.7-review.md", ReviewName("v1.7-review")),
    ],
)
def test_a_name_gives_its_review_round_and_reviewer(path, expected):
    assert review_from_name(path) == expected
