"""GitHub's blocks as elements."""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown_it.token import Token

from sitegen.render.markdown.code import MAX_COLOURED, highlight
from sitegen.render.markdown.tree import BARE, Html, Tree, scrolling_table

# The box that opens a task: "[ ] ", "[x] ".
_TASK = re.compile(r"\[([ xX])\][ \t]+")
# The line that makes a quote an alert: "[!WARNING]".
_ALERT = re.compile(r"\[!(note|tip|important|warning|caution)\][ \t]*\n", re.IGNORECASE)
# Tags for emphasis in a summary, where Markdown's own does not work: "<b>".
_SUMMARY_TAG = re.compile(r"</?(?:b|strong|i|em|code)>")
# A fence's language: the "rust" of "rust,ignore" or "rust title=x".
_LANGUAGE = re.compile(r"[\w+#.-]*")


def nest(tokens: list[Token]) -> Tree:
    tree = Tree()
    inside = [tree.root]
    code_seen = 0
    for token in tokens:
        if token.nesting < 0:
            while inside.pop().tag == "details":  # A fold that was left open ends with its container.
                pass
        elif token.type == "inline":
            inside[-1].text = token.content
            tree.leaves.append(inside[-1])
            if token.content[:1] == "[":
                _read_box_or_alert(inside[-1], inside[-2])
        elif token.tag == "code":
            code_seen += len(token.content)
            language = _LANGUAGE.match(token.info.strip()) if code_seen <= MAX_COLOURED else None
            html = highlight(token.content, language=language[0] if language else None)
            _add(token, inside[-1], tree).text = Html(html)
        elif token.type == "fold":
            _fold(token.meta["line"], inside, tree)
        else:
            element = _add(token, inside[-1], tree)
            if token.nesting:
                inside.append(element)
    return tree


def _add(token: Token, parent: Element, tree: Tree) -> Element:
    if token.tag == "table":
        return scrolling_table(parent)
    element = SubElement(parent, BARE if token.hidden or token.tag == "code" else token.tag)
    if token.type == "heading_open":
        tree.headings.append(element)
    elif token.tag == "ol" and token.attrs:
        element.set("start", str(token.attrs["start"]))
    elif token.attrs:
        element.set("class", str(token.attrs["style"]).replace("text-align:", "align-"))
    if token.map and token.tag not in ("ul", "ol", "thead", "tbody"):
        tree.starts.setdefault(token.map[0] + 1, element)
    return element


def _read_box_or_alert(paragraph: Element, parent: Element) -> None:
    if len(parent) > 1 or paragraph.tag not in ("p", BARE):
        return
    text = paragraph.text or ""
    if parent.tag == "li" and (task := _TASK.match(text)):
        state = {"aria-label": "Not done"} if task[1] == " " else {"aria-label": "Done", "checked": ""}
        parent.set("class", "task-list-item")
        parent.insert(0, Element("input", {"type": "checkbox", "disabled": "", **state}))
        paragraph.text = text[task.end() :]
    elif parent.tag == "blockquote" and (alert := _ALERT.match(text + "\n")):
        parent.set("class", f"sg-alert sg-alert-{alert[1].lower()}")
        paragraph.text = f"**{alert[1].title()}**  \n{text[alert.end() :]}".rstrip()


def _fold(line: re.Match[str], inside: list[Element], tree: Tree) -> None:
    """Folds start open, so that a link to a finding inside one shows it."""
    opens, summary, closes = line.groups()
    if opens:
        inside.append(SubElement(inside[-1], "details", open=""))
    if summary:
        names_fold = inside[-1].tag == "details" and len(inside[-1]) == 0
        tree.leaves.append(SubElement(inside[-1], "summary" if names_fold else "p"))
        tree.leaves[-1].text = _SUMMARY_TAG.sub("", summary).strip()
    if closes and inside[-1].tag == "details":
        inside.pop()
