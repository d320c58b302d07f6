"""Real documents, held to what markdown-it-py makes of them by itself."""

import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from sitegen.model.markdown_cost import too_costly
from sitegen.readers.prose.blocks import parse_outline
from sitegen.render.markdown import render_document
from sitegen.text.front_matter import split_front_matter
from tests.support import CORPUS, needs_corpus

pytestmark = needs_corpus
BLOCK = re.compile(r"<(/?(?:h[1-6]|ul|ol|li|table|tr|th|td|pre|blockquote|p|hr))\b")
SPAN = re.compile(r"<(/?(?:strong|em|code))\b")
# The HTML in these files that GitHub shows no word for.
UNSEEN = re.compile(r"^<!--.*-->$|<br>", re.MULTILINE)


@pytest.fixture(scope="module")
def texts():
    files = sorted(CORPUS.glob("markdown-*/**/*.md"))
    assert len(files) > 100
    return [split_front_matter(file.read_text(encoding="utf-8"))[1] for file in files]


@pytest.fixture(scope="module")
def ours(texts):
    return [str(render_document(text, prefix="", shift=0).html) for text in texts]


def share_alike(texts, ours, view):
    yardstick = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    shown = (yardstick.render(UNSEEN.sub("", text)) for text in texts)
    alike = [view(own) == view(html) for html, own in zip(shown, ours, strict=True)]
    return sum(alike) / len(alike)


def test_blocks_nest_as_on_github(texts, ours):
    assert share_alike(texts, ours, BLOCK.findall) >= 0.98


def test_emphasis_and_words_are_as_on_github(texts, ours):
    def view(html):
        words = unescape(re.sub(r"<[^>]*>", "", html))
        return SPAN.findall(html), re.sub(r"\s|\[[ xX]\]", "", words)

    assert share_alike(texts, ours, view) >= 0.98


def test_no_real_document_is_too_costly(texts, ours):
    assert not any(map(too_costly, texts))
    assert not any("sg-plain" in html for html in ours)


def test_each_heading_item_and_row_that_the_reader_saw_is_one_on_the_page(texts):
    tags = {"heading": r"h\d[^>]*><span", "item": "li[^>]*", "row": "tr"}
    for text in texts:
        seen = (block for top in parse_outline(text).top.all_blocks() for block in top.walk())
        # Reversed, so that the outermost block of a line stays.
        kinds = {block.line: block.kind for block in reversed([one for one in seen if one.kind != "list"])}
        kinds = {line: kind for line, kind in kinds.items() if kind in ("heading", "item", "row")}
        html = str(render_document(text, prefix="", shift=0, marks=kinds).html)
        shown = {
            int(line): kind for kind, tag in tags.items() for line in re.findall(f'<{tag} id="L(\\d+)"', html)
        }
        assert shown == kinds
