"""Short texts that stand among others on a page: a finding's title, its description, a summary."""

from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement

from markupsafe import Markup

from sitegen.model.markdown_cost import MAX_PARAGRAPH_MARKS, too_costly
from sitegen.render.markdown.characters import normalize
from sitegen.render.markdown.links import resolve_links
from sitegen.render.markdown.simple import CODE_SPAN, code_text, simple_blocks
from sitegen.render.markdown.tree import TooCostly, Tree, as_written


@lru_cache(maxsize=1024)
def render_text(text: str) -> Markup:
    """Blocks without ids or real headings, in which only links to the web stay links."""
    text = normalize(text)
    if too_costly(text):
        return Markup(as_written(text))
    return Markup(simple_blocks(text) or convert_text(text))


def convert_text(text: str) -> str:
    from sitegen.render.markdown.converter import convert

    try:
        return convert(text, _fit_among_others, is_file=False)
    except TooCostly:
        return as_written(text)


@lru_cache(maxsize=4096)
def render_title(text: str) -> Markup:
    """Plain text in which only backticks mark code."""
    text = normalize(text)
    if not 1 < text.count("`") <= MAX_PARAGRAPH_MARKS:
        return Markup.escape(text)
    parts = CODE_SPAN.split(text)
    html = [Markup.escape(parts[0])]
    for code, after in zip(parts[2::3], parts[3::3], strict=True):
        html.append(Markup(f"<code>{Markup.escape(code_text(code))}</code>{Markup.escape(after)}"))
    return Markup("".join(html))


def _fit_among_others(tree: Tree) -> None:
    resolve_links(tree, lambda target: None)
    for heading in tree.headings:
        _make_small(heading)


def _make_small(heading: Element) -> None:
    text, children = heading.text, list(heading)
    heading.clear()
    heading.tag = "p"
    strong = SubElement(heading, "strong")
    strong.text = text
    strong.extend(children)
