"""Each short cut gives what the long way gives."""

from random import Random

from markdown_it import MarkdownIt

from sitegen.render.markdown import converter
from sitegen.render.markdown.grammar import tokenize
from sitegen.render.markdown.simple import simple_blocks, simple_spans
from sitegen.render.markdown.text import convert_text

WORDS = [
    "a",
    "b c",
    " ",
    " ",
    "\n",
    "\n\n",
    "\n  ",
    "`x`",
    "` <y> `",
    "**a**",
    "**b:** ",
    "a_b",
    "é",
    "问",
    "1",
]
MARKS = [
    *'`*_~[]()<>&\\-#|=@:.,!?"：\t\xa0\u3000',
    *("**", "__", "``", "```", "~~", "  ", "\n    ", "- ", "1. ", "> ", "# ", "---", "\n|-|\n", "[a](b)"),
    *("&amp;", "<br>", "http://x.io", "www.x.io", "x@y.z"),
]
LINES = [
    "",
    "a",
    "|a|b|",
    "|-|-|",
    "a|b",
    "-|-",
    "---",
    "===",
    "***",
    "_ _ _",
    "```",
    "~~~",
    "# a",
    "2) a",
    "-",
]
OPENERS = ["", "", "", " ", "  ", "    ", "\t", "- ", "* ", "+ ", "1. ", "> ", ">"]


def prose(count):
    random = Random(1)
    pieces = WORDS * 8 + MARKS
    return ["".join(random.choices(pieces, k=random.randint(1, 8))) for _ in range(count)]


def test_simple_paragraphs_equal_the_converters(monkeypatch):
    monkeypatch.setattr(converter, "simple_spans", lambda text: None)
    taken = {text: html for text in prose(8000) if (html := simple_blocks(text))}
    assert len(taken) > 1000
    assert [text for text, html in taken.items() if convert_text(text) != html] == []


def test_simple_fences_and_lists_equal_the_converters(monkeypatch):
    monkeypatch.setattr(converter, "simple_spans", lambda text: None)
    random = Random(1)
    usual = ["", "a", "- a", "- **b:** `x`", "```py\n\tx = '<'\n\n```", "```\n\n- `a`\xa0\n```"]
    odd = [opener + line for opener in OPENERS for line in LINES] + ["- [x] a", "````", "```\n```", "``` "]
    lines = usual * 60 + odd + prose(100) + [f"- {text}" for text in prose(100)]
    texts = ("\n".join(random.choices(lines, k=random.randint(1, 6))) for _ in range(8000))
    taken = {text: html for text in texts if (html := simple_blocks(text))}
    assert sum("<ul>" in html and "<pre>" in html for html in taken.values()) > 100
    assert [text for text, html in taken.items() if convert_text(text) != html] == []


def test_simple_spans_equal_python_markdowns_in_every_block(monkeypatch):
    frames = ("- {}", "# {}", "|a|\n|-|\n|{}|")
    texts = [frames[n % 3].format(text) for n, text in enumerate(prose(3000)) if simple_spans(text)]
    quick = {text: convert_text(text) for text in texts}
    monkeypatch.setattr(converter, "simple_spans", lambda text: None)
    assert len(quick) > 1000
    assert [text for text, html in quick.items() if convert_text(text) != html] == []


def test_choosing_rules_by_first_character_finds_the_same_blocks():
    stock = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
    random = Random(1)
    for _ in range(1500):
        text = "\n".join("".join(random.choices(OPENERS, k=2)) + line for line in random.choices(LINES, k=5))
        ours, theirs = tokenize(text, folds=False)[0], stock.parse(text)
        assert [(t.type, t.map, t.content) for t in ours] == [(t.type, t.map, t.content) for t in theirs], (
            text
        )
