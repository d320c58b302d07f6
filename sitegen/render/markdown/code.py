"""Code as HTML, in Pygments' short classes, which Material's stylesheet colours."""

from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from markupsafe import Markup

from sitegen.render.markdown.characters import escape, normalize
from sitegen.render.markdown.languages import lexer_name

if TYPE_CHECKING:
    from pygments.lexer import Lexer
    from pygments.token import _TokenType

# Some lexers' time grows with the square of the text or of a line. Past these, code has no colours.
MAX_CODE = 8_000
MAX_LINE = 400
MAX_COLOURED = 64_000  # Characters of code in one text. What follows has no colours.
# Classes that would double the bytes for little or no colour, or would paint a cut-off snippet red.
_UNCOLOURED = frozenset({"", "w", "n", "nx", "x", "p", "o", "err"})


def highlight(
    code: str, *, language: str | None = None, path: str | None = None, first_line: int | None = None
) -> Markup:
    """A block of code, in the stated language or else that of the path. `first_line` numbers its lines."""
    code, name = normalize(code).rstrip("\n"), lexer_name(language, path)
    is_small = len(code) <= MAX_CODE and max(map(len, code.split("\n"))) <= MAX_LINE
    html = _colour(code, name) if name and is_small else escape(code)
    if first_line is not None:
        lines = enumerate(html.split("\n"), first_line)
        html = "\n".join(f'<i data-n="{number}"></i>{line}' for number, line in lines)
    return Markup(f'<div class="highlight"><pre><code>{html}</code></pre></div>')


@lru_cache(maxsize=1024)  # A snippet comes again in reports, in later rounds and on its issue's page.
def _colour(code: str, name: str) -> str:
    """No span crosses the end of a line."""
    tokens = _lexer(name).get_tokens_unprocessed(code + "\n")
    parts = []
    for tag, run in groupby(tokens, lambda token: _opening_tag(token[1])):
        text = escape("".join([token[2] for token in run]))
        parts.append(
            "\n".join([line and f"{tag}{line}</span>" for line in text.split("\n")]) if tag else text
        )
    return "".join(parts).removesuffix("\n")


@cache
def _opening_tag(kind: "_TokenType") -> str:
    from pygments.token import STANDARD_TYPES

    name = next(STANDARD_TYPES[known] for known in reversed(kind.split()) if known in STANDARD_TYPES)
    return "" if name in _UNCOLOURED else f'<span class="{name}">'


@cache
def _lexer(name: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(name, startinline=True)  # A snippet of PHP seldom starts with its tag.
