"""A text's blocks, as markdown-it's tokens. Their inline text stays as it was written.

Python-Markdown's own blocks want blank lines and four-space indents that reviewers don't write, and have no
line numbers. The readers use markdown-it too, so a page has the headings, items and rows that they saw.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it import rules_block as rules
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from sitegen.model.markdown_cost import MAX_DEPTH, MAX_LINES, MAX_NESTING, TooCostly
from sitegen.render.markdown.links import LABEL

References = dict[str, tuple[str, str]]  # By label: the target and the title.
Rule = Callable[[StateBlock, int, int, bool], bool]

_MAX_STEPS = 4 * MAX_LINES
_MAX_TOKENS = 6 * MAX_LINES
# The start of a line that may open another block than a paragraph: "- ", "1. ", "#", "```", an indent.
_BLOCK_START = re.compile(r"\n(?:[^\S\n]|[-+=_>|:<]|```|~~~|\[.*?\]:|\*(?!\*?[^\s*])|(?:#++|\d++[.)])(?!\S))")
# The marks and spaces that open a line: "> - ", "## ", "1. ".
_LINE_START = re.compile(r"^(?:[ \t\xa0>#*+|:-]|\d{1,9}[.)])++", re.MULTILINE)
# The box that opens a task: "[ ] ", "[x] ".
_TASK = re.compile(r"\[([ xX])\][ \t]+")
# The line that makes a quote an alert: "[!WARNING]".
_ALERT = re.compile(r"\[!(note|tip|important|warning|caution)\][ \t]*\n", re.IGNORECASE)
# A line that could underline a heading: "====", "> ---".
_UNDERLINE = re.compile(r"\n[> \t]*+(?:=++|-++)[ \t]*+(?![^\n])")
# A line of the HTML that folds a section: "<details>", "<details><summary>Logs</summary>", "</details>".
_FOLD = re.compile(
    r"(?!<details></)(<details(?: open)?>)? *+(?:<summary>(.{1,999})</summary>)? *+(</details>)? *+"
)
_WRAPPERS = ("div", "p", "center")
# A line of HTML that only arranges what it wraps: '<div align="center">', "</div>".
_WRAPPER = re.compile(r"""<(/?)(\w++)(?: align=["']?\w++["']?)?> *+""")


def only_paragraphs(text: str) -> list[str] | None:
    """The paragraphs of a text that can hold no other block, as most findings do. It needs no parser."""
    if _BLOCK_START.search(f"\n{text}"):
        return None
    return [paragraph for part in text.split("\n\n") if (paragraph := part.strip(" \t\n"))]


def parse(text: str, *, is_file: bool) -> tuple[list[Token], References]:
    """The blocks, with their inline text as written, and the links that the text defines."""
    if "\xa0" in text:  # Pasted from a chat. The readers take "###" before a no-break space for a heading.
        text = _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), text)
    env: dict[str, Any] = {
        "steps": 0,
        "labels": Counter(map(normalizeReference, LABEL.findall(text) if "]:" in text else ())),
        "folds": "</details>" in text,
        "comments": "-->" in text,
        # In a finding, such lines are more often code that lacks its fence.
        "wrappers": {name: 0 for name in _WRAPPERS if is_file and f"</{name}>" in text},
        "footnotes": set(),
        "underlines": _UNDERLINE.search(text),
    }
    tokens: list[Token] = []
    _parser().block.parse(text, _parser(), env, tokens)
    references = {label: (link["href"], link["title"]) for label, link in env.get("references", {}).items()}
    if "[" in text:
        tokens = list(_with_boxes_and_alerts(tokens))
    return _with_folds(tokens) if env["folds"] else tokens, references


def write(tokens: list[Token]) -> str:
    """The HTML of tokens whose text and code were replaced by `raw` ones."""
    for token in tokens:
        token.block = False  # No line end after each tag.
    html: str = _parser().renderer.render(tokens, _parser().options, {})
    return html


def raw(html: str) -> Token:
    return Token("html_block", "", 0, content=html)


def _with_boxes_and_alerts(tokens: list[Token]) -> Iterator[Token]:
    for at, token in enumerate(tokens):
        yield token
        if token.type not in ("list_item_open", "blockquote_open") or tokens[at + 1].type != "paragraph_open":
            continue
        text = tokens[at + 2]
        if token.tag == "li" and (task := _TASK.match(text.content)):
            token.attrs["class"], text.content = "task-list-item", text.content[task.end() :]
            state = 'aria-label="Not done"' if task[1] == " " else 'aria-label="Done" checked=""'
            yield raw(f'<input type="checkbox" disabled="" {state}>')
        elif token.tag == "blockquote" and (alert := _ALERT.match(text.content + "\n")):
            token.attrs["class"] = f"sg-alert sg-alert-{alert[1].lower()}"
            text.content = f"**{alert[1].title()}**  \n{text.content[alert.end() :]}".rstrip()


def _with_folds(tokens: list[Token]) -> list[Token]:
    """Folds start open, so that a link into one shows its target. One left open ends with its container."""
    folded: list[Token] = []
    open_folds = [0]  # In each container that we are in.
    for token in tokens:
        if token.type != "fold":
            if token.nesting > 0:
                open_folds.append(0)
            elif token.nesting < 0 and (left_open := open_folds.pop()):
                folded.append(raw("</details>" * left_open))
            folded.append(token)
            continue
        opens, summary, closes = token.meta["line"].groups()
        if opens:
            open_folds[-1] += 1
            if sum(open_folds) > MAX_DEPTH:
                raise TooCostly
            folded.append(Token("details_open", "details", 1, attrs={"open": ""}, map=token.map))
        if summary:
            names_fold = bool(folded) and folded[-1].type == "details_open"
            folded += _leaf("summary" if names_fold else "p", summary.strip(), token.map)
        if closes and open_folds[-1]:
            open_folds[-1] -= 1
            folded.append(raw("</details>"))
    return [*folded, raw("</details>" * open_folds[0])]


def _leaf(tag: str, text: str, lines: list[int] | None) -> Iterator[Token]:
    yield Token(f"{tag}_open", tag, 1, map=lines)
    yield Token("inline", "", 0, content=text)
    yield Token(f"{tag}_close", tag, -1)


def _definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A definition shows nothing, so `[P1]: crash` stays text unless a link needs it."""
    label = None if silent else LABEL.match(state.src, state.bMarks[line] + state.tShift[line])
    if not label or label[1][0] == "^" or state.env["labels"][normalizeReference(label[1])] < 2:
        return False
    return rules.reference(state, line, end, silent)


def _footnote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """It holds blocks, as a list's item does. One that nothing refers to stays text."""
    written = LABEL.match(state.src, state.bMarks[line] + state.tShift[line])
    if not written or written[1][0] != "^" or not state.src.startswith(":", written.end()):
        return False
    label, start = normalizeReference(written[1]), state.skipSpaces(written.end() + 1)
    is_used = state.env["labels"][label] > 1 and label not in state.env["footnotes"]
    if not is_used or start >= state.eMarks[line] or state.is_code_block(line):
        return False
    if not silent:
        state.env["footnotes"].add(label)
        state.push("footnote_open", "li", 1).meta["label"] = label
        before = state.bMarks[line], state.tShift[line], state.sCount[line], state.blkIndent
        state.blkIndent += 4
        state.bMarks[line], state.tShift[line], state.sCount[line] = start, 0, state.blkIndent
        state.md.block.tokenize(state, line, end)
        state.bMarks[line], state.tShift[line], state.sCount[line], state.blkIndent = before
        state.push("footnote_close", "li", -1)
    return True


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A comment on lines of its own. One that never ends stays text, where GitHub would hide all the rest."""
    if not state.env["comments"] or not _line(state, line).startswith("<!--") or state.is_code_block(line):
        return False
    for last in range(line, end):
        state.env["steps"] += 1
        if last > line and state.sCount[last] < state.blkIndent and not state.isEmpty(last):
            break
        _, closing, rest = _line(state, last).partition("-->")
        if closing:
            if not silent and not rest.strip():
                state.line = last + 1
            return not rest.strip()
    return False


def _wrapper(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    tag, depths = _WRAPPER.fullmatch(_line(state, line)), state.env["wrappers"]
    if not tag or tag[2] not in depths or (tag[1] and not depths[tag[2]]) or state.is_code_block(line):
        return False
    if not silent:
        depths[tag[2]] += -1 if tag[1] else 1
        state.line = line + 1
    return True


def _fold(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if not state.env["folds"] or state.is_code_block(line):
        return False
    match = _FOLD.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if match and not silent:
        fold = state.push("fold", "", 0)
        fold.meta["line"], fold.map = match, [line, line + 1]
        state.line = line + 1
    return match is not None


def _rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Each item of a list is tried as a rule, and its last character tells most of them apart."""
    return state.src[state.eMarks[line] - 1] in "-*_ \t" and rules.hr(state, line, end, silent)


# markdown-it would try every rule on every line, several times. A line's first character leaves a few.
_OPENERS: dict[str, tuple[Rule, ...]] = {
    **dict.fromkeys("`~", (rules.fence,)),
    **dict.fromkeys("-*", (_rule, rules.list_block)),
    **dict.fromkeys("+0123456789", (rules.list_block,)),
    ">": (rules.blockquote,),
    "_": (_rule,),
    "#": (rules.heading,),
    "[": (_footnote, _definition),
    "<": (_fold, _comment, _wrapper),
}


def _first_character(state: StateBlock, line: int) -> str:
    at = state.bMarks[line] + state.tShift[line]
    return state.src[at : at + 1]


def _marked_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Being tried at each step, this also bounds the parser's work."""
    state.env["steps"] += 1
    if state.level > 2 * MAX_NESTING or state.env["steps"] > _MAX_STEPS or len(state.tokens) > _MAX_TOKENS:
        raise TooCostly
    for rule in _OPENERS.get(_first_character(state, line), ()):  # noqa: SIM110 (a generator is slower)
        if rule(state, line, end, silent):
            return True
    return False


def _table_or_marked_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    may_be_table = line + 1 < end and _first_character(state, line + 1) in "|-:"
    return (may_be_table and rules.table(state, line, end, silent)) or _marked_block(state, line, end, silent)


def _any_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.is_code_block(line):
        return rules.code(state, line, end, silent)
    return (
        _table_or_marked_block(state, line, end, silent)
        or (state.env["underlines"] and rules.lheading(state, line, end, silent))
        or rules.paragraph(state, line, end, silent)
    )


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url  # Callers know a local target as it was written.


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("zero", {"maxNesting": 4 * MAX_NESTING, "xhtmlOut": False}).enable("code")
    ruler = parser.block.ruler
    ruler.before("table", "any", _any_block)
    # `alt` names the blocks that a rule may interrupt. Between a list's items only a rule can.
    ruler.push("table_or_marked", _table_or_marked_block, {"alt": ["paragraph", "reference"]})
    ruler.push("marked", _marked_block, {"alt": ["blockquote"]})
    ruler.push("rule", _rule, {"alt": ["list"]})
    return parser
