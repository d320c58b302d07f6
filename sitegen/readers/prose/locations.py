"""Places in the code, as people write them in prose."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from sitegen.model import Location, Snippet
from sitegen.readers.prose.blocks import Block

_LONGEST_PATH = 300

_SUFFIXES = """
    adoc asm aspx astro bash bat bazel bicep bzl c cabal cairo cc cfg cjs clj cljs cls cmake cmd conf cpp cr
    cs cshtml csproj css csv cts cu cue cuh cxx dart dhall dockerfile edn ejs el elm erb erl ex exs f90 fish
    fs fsx gd gdshader gemspec gleam glsl go gql gradle graphql groovy gs h haml hbs hcl heex hh hlsl hpp hrl
    hs htm html hxx ini inl ino ipynb j2 java jinja jl js json json5 jsonc jsonl jsonnet jsp jsx ksh kt kts ld
    lean less liquid lisp lock lua m md mdc mdx mjs mk ml mli mm mod move mts mustache nim nix njk odin pas
    pbxproj php pl plist pm prisma pro properties proto ps1 psm1 pug pxd py pyi pyx qml r rake razor rb rego
    resx rkt rmd rs rst sass sbt scala scm scss sh sln slnx sol sql storyboard styl sv svelte svg swift tcl
    tex tf tfvars tmpl toml tpl tres trigger ts tscn tsv tsx twig txt vb vhd vue vy wgsl xaml xcconfig xib xml
    xsd xslt yaml yml zig zsh
"""
_KNOWN_SUFFIXES = frozenset(_SUFFIXES.split())
_BARE_FILES = frozenset(
    {"Makefile", "Dockerfile", "Containerfile", "Jenkinsfile", "Gemfile", "Rakefile", "Procfile", "Justfile",
     "justfile", "Caddyfile", "CODEOWNERS", ".env", ".gitignore", ".dockerignore", ".npmrc", ".editorconfig",
     "go.mod", "go.sum", "Cargo.lock", "yarn.lock", "uv.lock", "poetry.lock", "Gemfile.lock"}
)  # fmt: skip
_PRODUCTS = frozenset(
    {"node.js", "next.js", "vue.js", "nuxt.js", "react.js", "three.js", "express.js", "nest.js", "chart.js",
     "d3.js", "alpine.js", "highlight.js", "auth.js", "pdf.js", "xterm.js", "nextauth.js",
     "transformers.js", "llama.cpp", "process.env"}
)  # fmt: skip
# Endings that are as often an attribute: "self.lock".
_ATTRIBUTES = frozenset({"m", "r", "cmd", "cr", "ld", "lean", "lock", "mod", "move", "trigger"})
_HOST_SUFFIXES = frozenset({"com", "org", "net", "io", "dev", "local", "internal", "app", "ai", "cloud"})

# A link to a file, "[a.py](../a.py#L3)"; a bare address; or a run of the characters that paths are made of.
# Only code marks can tell where a path with a space or in a script without spaces begins.
_TOKEN = re.compile(
    r"(?<=`)(?<![A-Za-z\d_)\]]`)(?P<quoted>(?:[A-Za-z]:)?(?:[\w.@~+-]{0,60}[/\\]"
    r"(?:(?:[\w@+-]{1,60} ){0,3}[\w.@+-]{1,60}[/\\]){0,20}(?:[A-Z][\w-]{0,40} ){0,3})?"
    r"[\w.@+-]{1,100}\.[A-Za-z]\w{0,9})(?=(?:[:#(][^`\n]{1,40})?`)"
    r"|\[(?P<text>[^\[\]\n]{0,300})\]\(<?(?P<link>[^()\s<>]{1,400})>?\)"
    r"|(?P<link2>[a-z]{3,5}://[^\s<>()`\"']+)"
    r"|(?P<path>(?:\b[A-Z]:(?=[\\/]))?(?:[A-Za-z0-9_.@~$+/\\À-ɏΆ-ӿ-]+|(?<=/)[\u3040-\u9fff가-힣]{1,40}(?=[\w-]{0,40}[/.][^\s.])"
    r"|\[{1,2}[\w.]{1,40}\]{1,2}(?=[/.]\S)"
    r"|(?<=/)\(\w{1,40}\)(?=/)|(?<=[\w/])%[0-9A-F]{2})+)"
)
# The dot before a file's ending: ".p" in "a.py".
_SIGN_OF_A_FILE = re.compile(r"\.\w")
# A line or range, maybe with a column: "12", "~L12-40", "12:5".
_SPAN = r"[~≈]?L?(\d{1,7})(?!\d)(?::\d{1,4}(?!\d))?(?: ?(?:[-–—~]|\.\.) ?[~L]?(\d{1,7})(?!\d))?"
_SPANS = rf"{_SPAN}(?:`?(?:,|, |/|、|,? and |,? y )`?:?{_SPAN}(?![.\w]\w| [a-z]{{3}}))*"
_LINE_WORD = r"(?:lines?|l[ií]neas?|строк[аие]?|стр\.|行号?|第|(?=L\d))"
# What follows a path: ":12", ":12-40,58", "#L12-L14", "`, line ~258", " (lines 3–9)", " 第12行", "(12,5)".
_LINES = re.compile(
    rf"(?:`?[:：#]|\((?=\d{{1,7}}(?:, ?\d{{1,4}})?\))|[`*]{{0,3}}[ ,，:—–-]{{0,3}}[(（]?"
    rf"(?:at |around |near |on )?\**{_LINE_WORD}[:：* ]{{0,4}}`?)"
    rf"(?P<spans>{_SPANS})",
    re.IGNORECASE,
)
_ONE_SPAN = re.compile(_SPAN)
# Where the path of an address ends: the "#" of "a.py#L3".
_PATH_END = re.compile(r"[#:?]")
# What follows a path in place of lines: "::Pool.open".
_SYMBOL = re.compile(r"::?([A-Za-z_][\w.]{0,80}\w)")
# A file on a forge: "https://github.com/o/r/blob/main/src/a.py".
_FORGE_FILE = re.compile(r"https?://[^/]+/[^/]+/[^/]+/(?:-/)?(?:blob|src)/[^/]+/(.+)")
# What precedes the repository in an absolute path: "/home/dev/projects/shop/", "C:/Users/dev/shop/".
_CHECKOUT = re.compile(
    r"(?:(?:[A-Za-z]:|/mnt/\w)?/(?:home|Users)/[^/]+|~|/root|/tmp|/workspaces?|[A-Za-z]:)/"
    r"(?:(?i:projects?|code|dev|developer|work|workspaces?|repos?|git|github|src|documents|desktop)/){0,3}[^/]+/"
)


@lru_cache(maxsize=256)
def locations_in(text: str) -> tuple[Location, ...]:
    """Each file that the text names, with its lines, in order. A name alone needs a known ending."""
    found = dict.fromkeys(_places(text))
    folders = {place.path.rpartition("/")[2]: place.path for place in found if "/" in place.path}
    with_line = {folders.get(place.path, place.path) for place in found if place.line}
    whole = (
        place.model_copy(update={"path": folders[place.path]}) if place.path in folders else place
        for place in found
        if place.line or not (place.path in with_line or place.path in folders)
    )
    return tuple(dict.fromkeys(whole))


def names_a_line(text: str) -> bool:
    return any(place.line for place in locations_in(text))


def lines_in(text: str) -> list[tuple[int, int | None]]:
    """The first and last line of each range in a text like "12-40, 58"."""
    spans = ((int(first), int(last or 0)) for first, last in _ONE_SPAN.findall(text))
    return [(first, last if last > first else None) for first, last in spans if first]


def leading_location(text: str) -> int:
    """How many characters at the start of plain text are one place; 0 if it starts with none."""
    if not _may_name_a_file(text):
        return 0
    quoted = text.startswith("`")
    token = _TOKEN.match(text, quoted)
    if not token or not (path := token["path"] or token["quoted"]):
        return 0
    lines = _LINES.match(text, token.end())
    if not _is_file(path.rstrip("."), bool(lines)):
        return 0
    end = lines.end() if lines else token.end()
    if quoted and text.count("`", 0, end) % 2:
        end = text.find("`", end) + 1
    return end + (text.count("(", 0, end) > text.count(")", 0, end) and text[end : end + 1] == ")")


def _may_name_a_file(text: str) -> bool:
    """Far quicker than finding where."""
    return _SIGN_OF_A_FILE.search(text) is not None or "file" in text or "CODEOWNERS" in text


def _places(text: str) -> Iterator[Location]:
    for token in _TOKEN.finditer(text) if "%" in text or _may_name_a_file(text) else ():
        if path := token["path"] or token["quoted"]:
            if "." in path or path.rpartition("/")[2] in _BARE_FILES:
                yield from _at(path, text, token.end())
            continue
        shown = list(_places(token["text"] or ""))
        linked = list(_linked(token["link"] or token["link2"]))
        # A link's address is relative to the review, so its text is the better path where it has one.
        if shown and linked and not shown[0].line:
            shown[0] = linked[0].model_copy(update={"path": shown[0].path})
        if shown and linked and linked[0].path.endswith(f"/{shown[0].path}") and "/" not in shown[0].path:
            shown[0] = shown[0].model_copy(update={"path": linked[0].path})
        yield from shown or linked


def _linked(address: str) -> Iterator[Location]:
    address = unquote(address[:400]).removeprefix("file://")
    if forge := _FORGE_FILE.match(address):
        address = forge[1]
    elif "://" in address:
        return
    path = _PATH_END.split(address, maxsplit=1)[0]
    yield from _at(path, address, len(path))


def _at(written: str, text: str, end: int) -> Iterator[Location]:
    path = written.rstrip(".")
    lines = _LINES.match(text, end) if path == written else None
    if text[end : end + 1] == "(" and not lines:
        return  # A call: response.json().
    start = end - len(written)
    is_a_glob = path.startswith((".", "_")) and text[start - 1] == "*" != text[start - 2]  # *_test.go
    if is_a_glob or not _is_file(path, bool(lines)):
        return
    path = _relative(path)
    spans = lines_in(lines["spans"]) if lines else []
    # In "a.cs(30,5)", as compilers write it, the second number is a column.
    is_compilers = lines is not None and lines.start("spans") == end + 1 and text[end] == "("
    for first, last in spans[:1] if is_compilers else spans:
        yield Location(path=path, line=first, end_line=last)
    if not spans:
        symbol = _SYMBOL.match(text, end)
        yield Location(path=path, symbol=symbol[1] if symbol else None)


def _is_file(path: str, has_line: bool) -> bool:
    name = path.replace("\\", "/").rpartition("/")[2]
    stem, _, suffix = name.rpartition(".")
    if len(path) > _LONGEST_PATH:
        return False
    if name in _BARE_FILES or name.startswith(("Dockerfile.", ".env.")):
        return True
    if not stem or not suffix[:1].isalpha() or path.startswith("//"):
        return False
    if suffix.lower() in _KNOWN_SUFFIXES:
        if has_line or "/" in path:
            return name.lower() not in _PRODUCTS or name.islower()
        return (
            path.lower() not in _PRODUCTS
            and suffix.islower()
            and suffix not in _ATTRIBUTES
            and not path.startswith(("self.", "this."))
            and len(stem) + len(suffix) > 2
        )
    return (
        (has_line or path.count("/") > 1)
        and suffix.isalnum()
        and suffix.islower()
        and len(suffix) <= 8
        and "/" in path
        and suffix not in _HOST_SUFFIXES
        and (has_line or (len(suffix) <= 4 and not path.startswith("/")))
    )


def _relative(path: str) -> str:
    path = path.replace("\\_", "_").replace("\\", "/")
    if checkout := _CHECKOUT.match(path):
        return path[checkout.end() :]
    parts = path.split("/")
    if path.startswith(("/home/", "/Users/", "~/")):
        return parts[-1]
    return "/".join(part for part in parts if part.strip("."))


# The code that a finding quotes.

# Fences that hold a session, a picture or a proposal, and so nothing that the code check could find.
_NOT_CODE = frozenset({"console", "log", "output", "mermaid", "suggestion", "diff", "patch", "text", "txt"})
# A comment that marks the code as it should be: "// FIX: guard it", "# After".
_PROPOSAL = re.compile(r"\W{1,8}(?:fix|fixed|after|should be|suggested|proposed|better)\b", re.IGNORECASE)
_COMMENT_STARTS = ("//", "#", "--", "/*", "<!--", ";")


def snippets_in(blocks: Iterable[Block], place: Location | None = None) -> tuple[Snippet, ...]:
    """Each fence of code in the blocks. It is at `place` unless its first line is a comment naming a file."""
    snippets: list[Snippet] = []
    for block in (inner for outer in blocks for inner in outer.walk()):
        language = block.info.partition(" ")[0].partition(":")[0].lower()[:20]
        if block.kind != "code" or not block.text.strip() or language in _NOT_CODE:
            continue
        first = block.text.lstrip().partition("\n")[0]
        if first.startswith(_COMMENT_STARTS) and _PROPOSAL.match(first):
            continue
        named = locations_in(first[:300]) if first.startswith(_COMMENT_STARTS) else ()
        at = named[0] if named else place
        snippets.append(
            Snippet(
                code=block.text.rstrip(),
                path=at.path if at else None,
                line=at.line if at and (named or not snippets) else None,
                language=language or None,
            )
        )
    return tuple(snippets)
