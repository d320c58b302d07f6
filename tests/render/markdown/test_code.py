import pytest

from sitegen.render.markdown import highlight, render_text
from sitegen.render.markdown.code import LEXERS, MAX_CODE, MAX_COLOURED, MAX_LINE

KEYWORD = '<span class="k">return</span>'


@pytest.mark.parametrize(
    "options",
    [{"language": "Python"}, {"path": "a.b\\c.TS"}, {"language": "go", "path": "a.txt"}, {"path": "a.php"}],
)
def test_the_language_or_the_path_picks_the_lexer(options):
    assert KEYWORD in highlight("return x", **options)


@pytest.mark.parametrize("options", [{}, {"language": "text", "path": "a.py"}, {"path": "bin/run"}])
def test_a_lexer_is_never_guessed(options):
    assert highlight("#!/usr/bin/python\nreturn x\n", **options) == (
        '<div class="highlight"><pre><code>#!/usr/bin/python\nreturn x</code></pre></div>'
    )


def test_numbered_lines_each_hold_their_own_spans():
    html = highlight("/* a\n\nb */", language="c", first_line=12)
    assert html.split("<code>")[1] == (
        '<i data-n="12"></i><span class="cm">/* a</span>\n'
        '<i data-n="13"></i>\n'
        '<i data-n="14"></i><span class="cm">b */</span></code></pre></div>'
    )


@pytest.mark.parametrize("language", sorted(set(LEXERS.values())))
def test_pitfall_1_code_reads_literally_in_every_language(language):
    code = 'if (a < b && c) { "</script><!--" } &amp; é'
    assert highlight(code, language=language).striptags() == code


@pytest.mark.parametrize("code", ["return x\n" * (MAX_CODE // 8), "return " + "x" * MAX_LINE], ids=len)
def test_huge_code_has_no_colours(code):
    assert "<span" not in highlight(code, language="python")


def test_a_text_colours_only_so_much_code():
    block = "return x\n" + "# a comment\n" * 500
    html = render_text(f"```py\n{block}```\n" * 20)
    assert html.count(KEYWORD) == MAX_COLOURED // len(block)
    assert html.count("return") == 20
