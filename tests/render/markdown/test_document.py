import re

import pytest

from sitegen.render.markdown import Heading, heading_anchors, local_targets, render_document


def render(text, **options):
    return render_document(text, **{"prefix": "r-", "shift": 0, **options})


def test_headings_move_down_and_get_githubs_ids():
    document = render("# Use `a<b>` & *go*!\n\n###### 问题: один", shift=2)
    assert document.headings == (
        Heading(3, "Use a<b> & go!", "r-use-ab--go"),
        Heading(6, "问题: один", "r-问题-один"),
    )
    assert document.html.startswith('<h3 id="r-use-ab--go">Use <code>')


def test_repeated_headings_get_distinct_ids():
    text = "# A\n# A\n# A 1\n# ✅\n# हिन्दी"
    assert [h.anchor for h in render(text).headings] == ["r-a", "r-a-1", "r-a-1-1", "r-section", "r-हिन्दी"]
    assert heading_anchors(text) == {"a", "a-1", "a-1-1", "section", "हिन्दी"}


def test_a_link_within_the_page_follows_its_heading_or_becomes_text():
    html = render("[a](#Caf%C3%A9) [b](#nowhere)\n\n# Café").html
    assert re.match(r'<p><a href="#r-café"[^>]*>a</a> b</p>', html)


def test_local_links_and_images_work_only_where_they_are_known():
    text = "[a](a\\_b.md#x) [b](b.md) ![](<c d.png>) ![e](e.png) ![f](f.md) [g]\n\n[g]: é.md"
    assert list(local_targets(text)) == ["a\\_b.md#x", "b.md", "c d.png", "e.png", "f.md", "é.md"]
    links = {"a\\_b.md#x": "../a.html#x", "c d.png": "../c.png", "f.md": "../f.html", "é.md": "../g.html"}
    assert str(render(text, links=links).html).replace(' rel="noopener noreferrer"', "") == (
        '<p><a href="../a.html#x">a</a> b <img alt="c d.png" src="../c.png"> e '
        '<a href="../f.html">f</a> <a href="../g.html">g</a></p>'
    )


def test_local_targets_are_neither_remote_nor_repeated():
    text = "[a](https://x.io) [b](#c) [d](//x.io) [e](mailto:a@x.io) [f]() [g](a.py:12) [h](a.py:12)"
    assert list(local_targets(text)) == ["a.py:12"]


def test_the_last_check_drops_an_unsafe_address_from_the_caller():
    assert "javascript" not in render("[a](b)", links={"b": "javascript:x"}).html


def test_each_mark_is_at_its_block():
    text = "---\ndate: 1\n---\n# A\n\n- b\n- c\n  d\n\n|e|\n|-|\n|f|\n\n```\ng\n```"
    html = render(text, marks=[4, 7, 8, 12, 15]).html
    assert '<h1 id="r-a"><span id="r-L4"></span>A</h1>' in html
    assert '<li id="r-L7"><span id="r-L8"></span>c' in html
    assert '<tr id="r-L12"><td>f' in html
    assert '<span id="r-L15"></span><div class="highlight">' in html


@pytest.mark.parametrize(
    "text", ["", " \n", "a", "\n\n|a|\n|-|\n|b|", "a\n" + "[a](" * 9000 + "\nb"], ids=len
)
def test_every_mark_has_exactly_one_element(text):
    marks = [0, 1, 2, 2, 3, 5, 6, 99]
    ids = re.findall(r'id="r-L(\d+)"', render(text, marks=marks).html)
    assert sorted(map(int, ids)) == sorted(set(marks))


def test_front_matter_is_a_table_of_text():
    html = render('---\ntitle: "<b>"\nnote: >\n  one\n  two\nfiles:\n  - a.py\n---\nBody').html
    assert '<th scope="row">title</th><td>&lt;b&gt;</td>' in html
    assert '<th scope="row">note</th><td>one two</td>' in html
    assert html.striptags().endswith("- a.pyBody")


def test_front_matter_may_follow_blank_lines():
    text = "---\ndate: 2026-03-31\n---\nBody"
    assert render(f"\n \t\n{text}").html == render(text).html
    assert "<table" not in render(f"Prose\n\n{text}").html


def test_lines_are_joined_but_before_a_label():
    assert render("a\nb\n**Fix:** c").html == "<p>a\nb<br><strong>Fix:</strong> c</p>"


def test_rules_around_prose_are_no_front_matter():
    assert render("---\nSome prose\n\n---").html == "<hr><p>Some prose</p><hr>"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (
            "<details>\n<summary><b>Logs</b></summary>\n\na\n</details>\nb",
            '<details open=""><summary><strong>Logs</strong></summary><p>a</p></details><p>b</p>',
        ),
        (
            "> <details>\n> a\n\n</details>\nb",
            '<blockquote><details open=""><p>a</p></details></blockquote><p>b</p>',
        ),
        ('<div align="center">\na\n</div>\n\n</div>', "<p>a</p><p>&lt;/div&gt;</p>"),
        (
            "<details> is a tag, as is\n<b></details>",
            "<p>&lt;details&gt; is a tag, as is\n&lt;b&gt;&lt;/details&gt;</p>",
        ),
    ],
)
def test_a_fold_on_its_own_lines_folds(text, html):
    assert render(text).html == html


def test_footnotes_are_numbered_by_first_use_and_lead_both_ways():
    text = "[^b]: Two[^c]\n[^a]: One\nlazy\n\n    More\n\n"
    text += "x[^a] y[^b] z[^a] `[^d]`\n\n[^c]: Three\n[^d]: Four[^a]"
    html = render(text, marks=[1]).html
    assert html.striptags() == "x[1] y[2] z[1] [^d]One lazyMore↩Two[3]↩Three↩Four[^a]"
    ids = re.findall(r'id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
    assert {*re.findall(r'href="#([^"]+)"', html)} == {*ids} - {"r-L1"}


def test_a_named_place_can_be_linked_to():
    text = '## <a id="F1"></a> Leak\n\n[a](#f1) <a name="leak"></a>'
    assert heading_anchors(text) == {"leak", "f1"}
    assert 'href="#r-f1"' in render(text).html


def test_a_finding_that_names_a_fold_is_marked_there():
    html = render("a\n\n<details><summary>Leak</summary>\n\nb\n</details>", marks=[3]).html
    assert '<details open="" id="r-L3"><summary>Leak' in html


def test_a_no_break_space_after_a_mark_opens_the_block_that_the_reader_saw():
    assert render("##\xa0A\n1.\xa0b\xa0c").html == '<h2 id="r-a">A</h2><ol><li>b&nbsp;c</li></ol>'


def test_a_heading_keeps_its_words_alone():
    (heading,) = render('# [a](https://x.io "b > c") d[^1]\n\n[^1]: e').headings
    assert heading == Heading(1, "a d", "r-a-d")
