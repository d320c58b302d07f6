import pytest

from sitegen.collect.files import Unreadable
from sitegen.model import Location
from sitegen.readers.prose import blocks, fields_in, parse_outline, snippets_in


def fields(text, known=()):
    outline = parse_outline(text)
    return [(item.label, item.text) for item in fields_in(outline, outline.top.all_blocks(), known)]


def test_sections_nest_and_know_their_lines():
    outline = parse_outline("---\ndate: x\n---\n# A\ntext\n## B\n```\n# no\n```\n# C")
    assert outline.front_matter == "date: x"
    assert [(s.title, s.line, s.end) for s in outline.top.walk()][1:] == [
        ("A", 4, 9),
        ("B", 6, 9),
        ("C", 10, 10),
    ]


def test_a_rule_at_the_top_is_no_front_matter():
    assert parse_outline("---\nSome words\n\n---\n").front_matter == ""


def test_a_heading_between_rules_is_no_front_matter():
    outline = parse_outline("---\n# Review\n\nSome words\n\n---\n")
    assert (outline.front_matter, outline.top.children[0].title) == ("", "Review")


def test_comments_may_stand_before_the_first_key_of_front_matter():
    outline = parse_outline("\n---\n\n# Written by a script\ndate: 2026-03-31\n---\n# Review")
    assert outline.front_matter.endswith("date: 2026-03-31")
    assert [(section.title, section.line) for section in outline.top.children] == [("Review", 7)]


def test_lists_and_tables_keep_their_parts():
    items, table = parse_outline("3. one\n   - inner\n\n| a | b |\n|-|-|\n| 1 | 2 |").top.blocks
    assert (items.children[0].lead, items.children[0].info) == ("one", "3")
    assert [row.cells for row in table.children] == [["a", "b"], ["1", "2"]]


def test_too_many_blocks_are_refused(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_PARSER_STEPS", 10)
    with pytest.raises(Unreadable, match="too many blocks"):
        parse_outline("a\n\n" * 20)


@pytest.mark.parametrize(
    "text",
    ["**Fix:** x", "**Fix**: x", "*Fix:* x", "**Fix** (optional): x", "**Fix: x**", "**Fix.** x", "- Fix: x",
     "💡 **Fix** — x", "Fix：x", "### Fix\n\nx", "| Key | Value |\n|-|-|\n| Fix | x |"],
)  # fmt: skip
def test_each_spelling_of_a_label_is_read(text):
    assert fields(text, {"fix"})[-1] == ("fix", "x")


def test_only_a_bold_label_counts_unless_it_is_known():
    assert fields("Intro: a\n**Cause:** b\nmore\n*Aside:* c") == [
        ("", "Intro: a"),
        ("cause", "b\nmore\n*Aside:* c"),
    ]


def test_one_line_can_hold_several_fields():
    assert fields("**Sev:** High | **File:** a.py", {"file"}) == [("sev", "High"), ("file", "a.py")]


def test_options_under_a_field_belong_to_it():
    assert fields("**Fix:**\n\n- **Option A:** x") == [("fix", "- **Option A:** x")]


def test_no_blocks_have_no_fields():
    assert fields("") == []


def test_snippets_are_the_code_that_is_said_to_be_there():
    text = (
        "```py\na()\n```\n```diff\n-a\n```\n```go\n// FIX: so\nb()\n```\n```\n"
        "# b.py:7\nc()\n```\n```\nd()\n```"
    )
    snippets = snippets_in(parse_outline(text).top.blocks, Location(path="a.py", line=3))
    assert [(item.path, item.line, item.language) for item in snippets] == [
        ("a.py", 3, "py"), ("b.py", 7, None), ("a.py", None, None),
    ]  # fmt: skip
