"""Text that is shown as it was written. Code gets Pygments' short classes, which Material's CSS colours."""

import re
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Some lexers' time grows with the square of the text or of a line. Past these, code has no colours.
MAX_CODE = 8_000
MAX_LINE = 400
MAX_COLOURED = 64_000  # Characters of code in one text. What follows has no colours.
# Classes that would double the bytes for little or no colour, or would paint a cut-off snippet red.
_UNCOLOURED = frozenset({"", "w", "n", "nx", "x", "p", "o", "err"})
# A code span: `x`, ``a ` b``.
CODE_SPAN = re.compile(r"(`(?<!``)`*+)(.+?)(?<!`)\1(?!`)", re.DOTALL)
# Control characters but for tab and newline, and halves of surrogate pairs. Python-Markdown marks its
# placeholders with two of them, and nh3 refuses the halves.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")

# Pygments' name for a lexer, and the other names, file extensions and file names that call for it.
# A fixed list gives the same bytes whichever plugins are installed.
_NAMES = {
    "bash": "sh shell zsh ksh env",
    "c": "h",
    "clojure": "clj cljs",
    "console": "shell-session",
    "cpp": "c++ cc cxx hpp hh",
    "csharp": "c# cs",
    "css": "",
    "dart": "",
    "diff": "patch",
    "docker": "dockerfile",
    "elixir": "ex exs",
    "erlang": "erl",
    "go": "golang",
    "graphql": "gql",
    "groovy": "gradle",
    "haskell": "hs",
    "html": "htm vue svelte",
    "ini": "cfg",
    "java": "",
    "javascript": "js mjs cjs",
    "json": "jsonc json5 jsonl",
    "jsx": "",
    "kotlin": "kt kts",
    "lua": "",
    "make": "makefile mk",
    "nix": "",
    "objective-c": "objc",
    "php": "",
    "powershell": "ps1 pwsh",
    "protobuf": "proto",
    "python": "py pyi python3",
    "r": "",
    "ruby": "rb gemfile",
    "rust": "rs",
    "scala": "",
    "scss": "",
    "solidity": "sol",
    "sql": "postgresql mysql sqlite",
    "swift": "",
    "terraform": "tf hcl",
    "toml": "",
    "tsx": "",
    "typescript": "ts mts cts",
    "xml": "svg",
    "yaml": "yml",
    "zig": "",
}
LEXERS = {name: lexer for lexer, others in _NAMES.items() for name in (lexer, *others.split())}
_SEPARATOR = re.compile(r"[./\\]")


def normalize(text: str) -> str:
    """The text with `\\n` line ends, and U+FFFD for what no page can hold."""
    if text.isprintable() or not _UNPRINTABLE.search(text):
        return text
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def escape(text: str) -> str:
    """The text as an element's content, spelled as nh3 spells it."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\xa0", "&nbsp;")


def as_written(text: str) -> Markup:
    """A whole text that is not rendered."""
    return Markup(f'<pre class="sg-plain"><code>{escape(text)}</code></pre>')


def code_text(code: str) -> str:
    """What a code span shows: one line, less a space of padding at both ends."""
    code = code.replace("\n", " ")
    return code[1:-1] if code[0] == code[-1] == " " and code.strip(" ") else code


def highlight(
    code: str, *, language: str | None = None, path: str | None = None, first_line: int | None = None
) -> Markup:
    """A block of code, in the stated language or else that of the path. `first_line` numbers its lines."""
    code, name = normalize(code).rstrip("\n"), _lexer_name(language, path)
    is_small = len(code) <= MAX_CODE and max(map(len, code.split("\n"))) <= MAX_LINE
    html = _colour(code, name) if name and is_small else escape(code)
    if first_line is not None:
        lines = enumerate(html.split("\n"), first_line)
        html = "\n".join(f'<i data-n="{number}"></i>{line}' for number, line in lines)
    return Markup(f'<div class="highlight"><pre><code>{html}</code></pre></div>')


def _lexer_name(language: str | None, path: str | None) -> str | None:
    """A stated language decides, even one that we don't know, such as "text"."""
    return LEXERS.get((language or _SEPARATOR.split(path or "")[-1]).strip().lower())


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
def _opening_tag(kind: Any) -> str:
    from pygments.token import STANDARD_TYPES

    name = next(STANDARD_TYPES[known] for known in reversed(kind.split()) if known in STANDARD_TYPES)
    return "" if name in _UNCOLOURED else f'<span class="{name}">'


@cache
def _lexer(name: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(name, startinline=True)  # A snippet of PHP seldom starts with its tag.
