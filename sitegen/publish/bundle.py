"""The site as one file: a page that holds all others, or a zip."""

import base64
import hashlib
import html
import io
import json
import re
import stat
import zipfile
from collections.abc import Iterable, Iterator

from sitegen.render.search_data import json_of
from sitegen.render.theme import ADDRESS_SCRIPT, SITE_SCRIPT, static_text

# Folds a site into one HTML file. Only the script that owns the address differs from the site's.

_IMAGE_TYPES = {"svg": "svg+xml", "jpg": "jpeg", "jpeg": "jpeg", "png": "png", "gif": "gif", "webp": "webp"}
# What a style element must not hold, in a stylesheet of the user's: </style>
_CLOSING_TAG = re.compile(r"</(?=style)", re.IGNORECASE)
# Nobody can subscribe to a part of a file.
_FEED_LINK = re.compile(r'<span class="sg-feed">.*?</span>', re.DOTALL)
_NO_SCRIPT = "This file needs JavaScript to show its pages. The zip bundle reads without it."


def single_file(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """The file, in pieces. A site gives its stylesheets and scripts before its first page."""
    styles: list[str] = []
    scripts = [static_text("js/single-file.js")]
    waiting: list[bytes] = []
    started = False
    for path, content in files:
        if path.endswith(".css"):
            styles.append(_CLOSING_TAG.sub(r"<\\/", _as_parsed(content)))
        elif path == SITE_SCRIPT:
            scripts.append(_as_parsed(content))
        elif path != ADDRESS_SCRIPT and (value := _as_json(path, content)):
            value = value.replace("</", "<\\/").replace("<!--", "\\u003c!--")
            waiting.append(f'<script type="application/json" data-file="{path}">{value}</script>\n'.encode())
            if path.endswith(".html") and not started:
                started = True
                yield _head(content.decode(), styles, scripts)
            if started:
                yield from waiting
                waiting.clear()
    yield f"</head>\n<body><noscript>{_NO_SCRIPT}</noscript></body>\n</html>\n".encode()


def _as_parsed(content: bytes) -> str:
    """The text as a browser will see it, since that is what the policy's hashes must match."""
    text = content.decode("utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


def _as_json(path: str, content: bytes) -> str | None:
    suffix = path.rpartition(".")[2]
    if suffix in _IMAGE_TYPES:
        return json.dumps(f"data:image/{_IMAGE_TYPES[suffix]};base64,{base64.b64encode(content).decode()}")
    text = content.decode()
    if suffix == "js":
        return json_of(text)
    if suffix == "html":
        title = html.unescape(_between(text, "<title>", "</title>"))
        body = text.partition("<body>")[2].rpartition("</body>")[0]
        body = _FEED_LINK.sub("", body)
    elif suffix == "txt":
        title, body = (
            "Licences",
            f'<main class="sg-width"><pre class="sg-log">{html.escape(text)}</pre></main>',
        )
    else:
        return None
    return json.dumps({"title": title, "body": body}, ensure_ascii=False)


def _between(text: str, start: str, end: str) -> str:
    return text.partition(start)[2].partition(end)[0]


def _head(page: str, styles: list[str], scripts: list[str]) -> bytes:
    policy = (
        f"default-src 'none'; script-src {_hashes(scripts)}; style-src {_hashes(styles)}; "
        "img-src data:; base-uri 'none'"
    )
    lines = [
        page.partition("<head>")[0] + "<head>",
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width,initial-scale=1">',
        '<meta name="referrer" content="no-referrer">',
        f"<title>{_between(page, '<title>', '</title>')}</title>",
        '<link rel="icon" href="data:,">',
        *(f"<style>{style}</style>" for style in styles),
        *(f"<script>{script}</script>" for script in scripts),
    ]
    return "\n".join([*lines, ""]).encode()


def _hashes(texts: list[str]) -> str:
    return " ".join(
        f"'sha256-{base64.b64encode(hashlib.sha256(t.encode()).digest()).decode()}'" for t in texts
    )


# The site as a zip file, whose bytes depend on nothing but the site's.

# A word of a title that is safe in a folder's name on every disk: "parcelpost".
_WORD = re.compile(r"[a-z0-9]+")
_TITLE_LENGTH = 32
_UNIX = 3  # Else Python records the system that it runs on.
_PLAIN_FILE = (stat.S_IFREG | 0o644) << 16


def top_folder(title: str) -> str:
    """The name of the zip's one folder. It is not the file's own, so that renaming changes no byte."""
    name = "-".join(_WORD.findall(title.lower()))[:_TITLE_LENGTH].rstrip("-")
    return name if name.endswith("reviews") else f"{name}-reviews".lstrip("-")


def zipped(files: Iterable[tuple[str, bytes]], folder: str) -> Iterator[bytes]:
    """The zip piece by piece, so that only one file is in memory at a time."""
    pieces = _Pieces()
    with zipfile.ZipFile(pieces, "w") as archive:
        for path, data in files:
            entry = zipfile.ZipInfo(f"{folder}/{path}", date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
            yield pieces.take()
    yield pieces.take()


class _Pieces(io.BytesIO):
    """A stream that is emptied as it goes. It refuses to seek, so zipfile writes each byte once."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def take(self) -> bytes:
        piece = self.getvalue()
        self.seek(0)
        self.truncate()
        return piece
