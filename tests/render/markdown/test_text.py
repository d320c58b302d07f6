import pytest

from sitegen.render.markdown import render_text, render_title

REL = 'rel="noopener noreferrer"'


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("", ""),
        ("Steps:\n- a\n  - b", "<p>Steps:</p><ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("3. a\n\n4. b", '<ol start="3"><li><p>a</p></li><li><p>b</p></li></ol>'),
        ("> a\nb\n\n---", "<blockquote><p>a<br>b</p></blockquote><hr>"),
        ("#12 is open", "<p>#12 is open</p>"),
        ("## A *b*", "<p><strong>A <em>b</em></strong></p>"),
        ("A\n===", "<p><strong>A</strong></p>"),
        ("a  \nb\\\nc", "<p>a<br>b<br>c</p>"),
        ("**File:** a\n**Fix**: b", "<p><strong>File:</strong> a<br><strong>Fix</strong>: b</p>"),
        ("~~a~~ ~5 ***b***", "<p><del>a</del> ~5 <em><strong>b</strong></em></p>"),
        ("**5%** of *X*%s", "<p><strong>5%</strong> of <em>X</em>%s</p>"),
        ("max_line_length, 2 * 3 * 4", "<p>max_line_length, 2 * 3 * 4</p>"),
        ("src/__init__.py and __a b__", "<p>src/__init__.py and <strong>a b</strong></p>"),
        ("`` a`b `` ``c` \\`d`", "<p><code>a`b</code> ``c<code> \\</code>d`</p>"),
        ("\\*a\\* \\&amp; C:\\temp", "<p>*a* &amp;amp; C:\\temp</p>"),
        ("&copy; &#42;a&#42; &copyright; `&lt;`", "<p>© *a* &amp;copyright; <code>&amp;lt;</code></p>"),
        ("[P1]: crash", "<p>[P1]: crash</p>"),
        ("[^a-z] b\n\n[^1]: why", "<p>[^a-z] b</p><p>[^1]: why</p>"),
        ("a[^n]\n\n[^N]: why", '<p>a<sup>[1]</sup></p><ol class="sg-footnotes"><li><p>why</p></li></ol>'),
        (
            "<kbd><kbd>Ctrl</kbd>+C</kbd> H<SUB>*2*</SUB>",
            "<p><kbd><kbd>Ctrl</kbd>+C</kbd> H<sub><em>2</em></sub></p>",
        ),
        ("a<br>\nb<Br/>c `<br>` \\<br>", "<p>a<br>b<br>c <code>&lt;br&gt;</code> &lt;br&gt;</p>"),
        (
            "Vec<S> and <code> or <b onclick=x>y</b>",
            "<p>Vec&lt;S&gt; and &lt;code&gt; or &lt;b onclick=x&gt;y&lt;/b&gt;</p>",
        ),
        ("<a href='javascript:x'>a</a>", "<p>&lt;a href='javascript:x'&gt;a&lt;/a&gt;</p>"),
        ("a <!-- `b` -->c `<!-- d -->`", "<p>a c <code>&lt;!-- d --&gt;</code></p>"),
        ("a\n<!--\n# b\n\nc\n-->\n<!-- d --> e", "<p>a</p><p> e</p>"),
        ("<sub><code>a&amp;b</code></sub>", "<p><sub><code>a&amp;b</code></sub></p>"),
        ("<!-- only this -->", ""),
        ("- <!-- a\n\nb -->", "<ul><li>&lt;!-- a</li></ul><p>b --&gt;</p>"),
        ("<div>\n</div>", "<p>&lt;div&gt;<br>&lt;/div&gt;</p>"),
        (
            "<details>\n<summary>a</summary>\n\nb\n</details>",
            '<details open=""><summary>a</summary><p>b</p></details>',
        ),
        ("handlers[0](event) [a](b, c)", "<p>handlers[0](event) [a](b, c)</p>"),
    ],
)
def test_text_reads_as_its_writer_meant(text, html):
    assert render_text(text) == html


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ('[a](https://x.io/b_(c) "T")', f'<a href="https://x.io/b_(c)" title="T" {REL}>a</a>'),
        ("(https://x.io/a_b_).", f'(<a href="https://x.io/a_b" {REL}>https://x.io/a_b</a>_).'),
        ('<a href="https://x.io/?a&amp;b" id=c>d</a>', f'<a href="https://x.io/?a&amp;b" {REL}>d</a>'),
        ('<img alt="a" src="https://x.io/b.png" />', f'<a href="https://x.io/b.png" {REL}>a</a>'),
        ("[a<sup>2</sup>](https://x.io)", f'<a href="https://x.io" {REL}>a<sup>2</sup></a>'),
        ("见：https://x.io", f'见：<a href="https://x.io" {REL}>https://x.io</a>'),
        ("[a](https://x.io/?b&amp;lt;)", f'<a href="https://x.io/?b&amp;lt;" {REL}>a</a>'),
        ("www.x.io", f'<a href="http://www.x.io" {REL}>www.x.io</a>'),
        ("<https://x.io>", f'<a href="https://x.io" {REL}>https://x.io</a>'),
        ("<a@x.io>", f'<a href="mailto:a@x.io" {REL}>a@x.io</a>'),
        ("[a][B]\n\n[b]: https://x.io", f'<a href="https://x.io" {REL}>a</a>'),
        ("[](https://x.io)", f'<a href="https://x.io" {REL}>https://x.io</a>'),
        ("[`a.py`](src/a.py) [b](#c) ![d](e.png)", "<code>a.py</code> b d"),
    ],
)
def test_only_links_to_the_web_stay_links(text, html):
    assert render_text(text) == f"<p>{html}</p>"


@pytest.mark.parametrize(
    "target",
    [
        "javascript:alert(1)",
        "JaVa&#115;cript:x",
        "data:text/html,x",
        "file:///etc/hosts",
        "//x.io",
        "http://",
    ],
)
def test_a_link_with_another_scheme_is_text(target):
    assert render_text(f"[a]({target}) ![b]({target})") == "<p>a b</p>"


def test_pitfall_4_a_remote_image_becomes_a_link():
    assert (
        render_text("![chart](https://x.io/a.png)") == f'<p><a href="https://x.io/a.png" {REL}>chart</a></p>'
    )
    badge = "[![build](https://x.io/a.svg)](https://x.io/ci)"
    assert render_text(badge) == f'<p><a href="https://x.io/ci" {REL}>build</a></p>'


@pytest.mark.parametrize(
    "frame", ["{}", "- {}", "# {}", "`{}`", "*a* {}", "```html\n{}\n```", "|a|\n|-|\n|{}|"]
)
@pytest.mark.parametrize(
    "text", ["List<User>", "</script><!--", "<img src=x onerror=y>", "<details></details>"]
)
def test_pitfall_1_angle_brackets_read_literally(frame, text):
    assert text in render_text(frame.format(text)).striptags()


def test_a_table_scrolls_and_aligns_by_class():
    html = render_text("Counts:\n| a | b | c |\n|:-|:-:|-:|\n| x<br>**y<br/>z** | `<br>` | 1 \\| 2 |")
    assert html.startswith('<p>Counts:</p><div class="sg-scroll" tabindex="0"><table>')
    assert '<td class="align-left">x<br><strong>y<br>z</strong></td>' in html
    assert '<td class="align-center"><code>&lt;br&gt;</code></td><td class="align-right">1 | 2</td>' in html
    assert "style" not in html


def test_lines_are_kept_unless_they_are_wrapped_prose():
    assert render_text("if (a) {\n  // b\n  c()\n}") == "<p>if (a) {<br>// b<br>c()<br>}</p>"
    line = "This sentence was wrapped by its writer at about this"
    assert render_text(f"{line}\nwidth.") == f"<p>{line}\nwidth.</p>"


def test_a_task_has_a_named_box():
    html = render_text("- [x] a\n- [ ] b\n\n[x] c")
    assert 'aria-label="Done" checked="">a' in html
    assert 'aria-label="Not done">b' in html
    assert "<p>[x] c</p>" in html


def test_an_alert_has_its_title():
    expected = (
        '<blockquote class="sg-alert sg-alert-warning"><p><strong>Warning</strong><br>a</p></blockquote>'
    )
    assert render_text("> [!WARNING]\n> a") == expected


def test_a_fence_in_a_list_is_highlighted_even_when_left_open():
    assert '<li>a<div class="highlight">' in (html := render_text("1. a\n   ```rust,ignore\n   fn b()"))
    assert '<span class="k">fn</span>' in html


def test_odd_characters_are_replaced():
    assert render_text("*a*\ud83d\x02b\x03\r\nc") == "<p><em>a</em>\ufffd\ufffdb\ufffd<br>c</p>"


def test_only_backticks_mark_a_title():
    assert render_title('*a* `List<T>` "b" ``c`d`` `e') == (
        "*a* <code>List&lt;T&gt;</code> &#34;b&#34; <code>c`d</code> `e"
    )
    assert render_title("Cast to List<User>") == "Cast to List&lt;User&gt;"
