import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sitegen.analysis.public import public_view
from sitegen.model import Diagnostic
from sitegen.publish.exports.markdown import prose
from tests.support.exporting import analysed, exported
from tests.support.records import finding, run

pytestmark = pytest.mark.usefixtures("repo")

HOSTILE = [
    "@octocat", "@org/team", "#12", "a/b#12", "GH-12", "<img src=x>", "<!--", "![a](b)", "[a]: b", "**",
    "~~a~~", "`", "``", "`@bot`", "\\", "&commat;a", "&#35;1", "https://example.com", "www.example.com",
    "a@example.com", ":tada:", "$x$", "_a_", "3f9a0c1", "\n# a", " ", "|",
]  # fmt: skip
FIRES = re.compile(r"@\w|#\d|GH-\d|://|www\.|:\w+:|\b[0-9a-f]{7,40}\b")


@given(st.lists(st.sampled_from(HOSTILE), max_size=6).map("".join))
def test_a_reviewers_words_stay_text_and_fire_nothing(text):
    source = f"a {prose(text, 500)} b"
    _, inline, _ = MarkdownIt("commonmark").enable("strikethrough").parse(source)
    assert {token.type for token in inline.children} <= {"text", "code_inline"}
    assert not any(FIRES.search(token.content) for token in inline.children if token.type == "text")
    assert not re.search(r"[@<]\w", source)
    shown = "".join(token.content for token in inline.children)
    assert re.sub(r"[\s`\u200b]", "", shown) == re.sub(r"[\s`]", "", f"a{text}b")


def test_the_summary_leads_with_the_ship_answer_and_the_newest_run():
    stays = finding("Totals ignore `discount`", path="src/cart.py", line=3)
    mended = finding("Stock goes negative", "medium", path="src/stock.py", line=9)
    text = exported(
        "markdown",
        analysed(
            run(
                "side", finding("Unclear name", "info", status="contested"), review="side", date="2026-01-01"
            ),
            run("one", stays, mended, date="2026-02-01"),
            run("two", stays, mended.model_copy(update={"status": "fixed"}), date="2026-03-01"),
        ),
    )
    assert text.startswith("## Code review: shop\n\n**Can we ship? No.**\n\n- 1 high issue")
    assert "**The newest run is blocked by the gate.**\n\n- 1 high finding" in text
    assert "previous run: 1 unchanged, 1 fixed." in text
    assert "| Open issues after 3 runs | 0 | 1 | 0 | 0 | 1 | 2 |" in text
    assert "newest run\n\n- **High** Totals ignore `discount` (`src/cart.py:3`)" in text
    assert "earlier runs\n\n- **Info** Unclear name (needs a human look)" in text
    assert "Fixed in the newest run\n\n- **Medium** Stock goes negative" in text


def test_it_fits_in_a_comment_however_much_there_is():
    def many(name):
        return [finding(f"{name}{n} " + "&" * 900, path=f"{name}{n}" + "@" * 900) for n in range(200)]

    text = exported("markdown", analysed(run("a", *many("a"), review="a"), run("&" * 900, *many("b"))))
    assert len(text.encode()) < 65_536
    assert "- and 380 more" in text


def test_a_broken_run_does_not_look_clean():
    error = Diagnostic(level="error", code="invalid-json", message="Cut.", gap=True)
    text = exported("markdown", analysed(run("one", diagnostics=(error,))))
    assert "There may be more" in text
    assert "1 error" in text


def test_it_says_how_much_is_withheld():
    text = exported("markdown", public_view(analysed(run("one", finding("Grave")))))
    assert "Withheld: 1 open issue (1 high)." in text
