"""Each short cut gives what the long way gives."""

from random import Random

from markdown_it import MarkdownIt

from sitegen.render.markdown import blocks, spans
from sitegen.render.markdown.document import Passage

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
    *(
        "&amp;",
        "<br>",
        "<Br>",
        "<b>",
        "</b>",
        "<!--",
        "-->",
        "<img src=a>",
        "[^1]",
        "http://x.io",
        "www.x.io",
        "x@y.z",
    ),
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


def prose(count, more=()):
    random = Random(1)
    pieces = [*WORDS * 8, *MARKS, *more]
    return ["".join(random.choices(pieces, k=random.randint(1, 8))) for _ in range(count)]


def render(text):
    return Passage({}).render(text)


def test_words_put_into_a_shape_equal_the_whole_paragraph_rendered(monkeypatch):
    texts = prose(4000, more=["*", "**", "~~", "X", "%s", "。"] * 4)
    quick = {text: render(text) for text in texts}
    assert spans._template.cache_info().currsize > 500
    monkeypatch.setattr(spans.Spans, "_by_shape", lambda self, text: None)
    assert [text for text, html in quick.items() if render(text) != html] == []


def test_paragraphs_found_without_the_parser_equal_its_own(monkeypatch):
    random = Random(1)
    lines = LINES + prose(300) + ["[a]: b", "[a]", "[^1]: a", "#1", "*a", "~a", "1.a"] * 3
    texts = prose(3000) + ["\n".join(random.choices(lines, k=3)) for _ in range(3000)]
    quick = {text: render(text) for text in texts if blocks.only_paragraphs(text)}
    assert len(quick) > 1000
    monkeypatch.setattr(blocks, "only_paragraphs", lambda text: None)
    assert [text for text, html in quick.items() if render(text) != html] == []


def test_choosing_rules_by_first_character_finds_the_same_blocks():
    stock = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
    random = Random(1)
    for _ in range(1500):
        text = "\n".join("".join(random.choices(OPENERS, k=2)) + line for line in random.choices(LINES, k=5))
        ours, theirs = blocks.parse(text, is_file=False)[0], stock.parse(text)
        assert [(t.type, t.map, t.content) for t in ours] == [(t.type, t.map, t.content) for t in theirs], (
            text
        )
