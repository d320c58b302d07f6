"""Serves a built site to this machine alone, and tells open pages when it has been rebuilt."""

import json
import mimetypes
import os
import secrets
import socketserver
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jinja2 import Template

from sitegen.collect.files import Walk
from sitegen.errors import OutputError
from sitegen.model import Diagnostic, Document, History, Run
from sitegen.model.history import all_diagnostics
from sitegen.project import Project
from sitegen.publish.files import own_files
from sitegen.publish.folder import is_site_path
from sitegen.resources import resource_folder

RELOAD_SCRIPT, STATE_SCRIPT = "serve/reload.js", "serve/state.js"
_LOOPBACK = "127.0.0.1"
# A web page elsewhere can point its own name at loopback, but it cannot send one of these.
_OUR_HOSTS = frozenset({_LOOPBACK, "localhost"})
_USUAL_PORTS = range(8000, 8020)
_HTML, _SCRIPT = "text/html", "text/javascript"
# Python's own table: Windows' registry often calls a script plain text.
_TYPES = {**mimetypes.MimeTypes().types_map[True], ".js": _SCRIPT, ".webp": "image/webp"}
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    # The search data is a script, which any web page could otherwise load and read.
    "Cross-Origin-Resource-Policy": "same-origin",
}


class SiteServer(socketserver.ThreadingTCPServer):
    """The files of one folder, on loopback."""

    daemon_threads = True
    request_queue_size = 64
    # On Windows this flag would let us take a port that is in use.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, folder: Path, port: int) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.folder = folder
        self.edition = self.problem = ""
        self.gone: dict[str, bytes] = {}  # What stands in for the pages of earlier builds.

    @property
    def address(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}/"

    def announce_build(self) -> None:
        """Have open pages reload."""
        self.edition, self.problem = secrets.token_hex(8), ""


def open_server(folder: Path, port: int | None) -> SiteServer:
    """A server on this port, or on the first usual one that is free."""
    for candidate in _USUAL_PORTS if port is None else (port,):
        try:
            return SiteServer(folder, candidate)
        except OSError as error:
            cause = f"Cannot listen on port {candidate}: {error.strerror}."
    raise OutputError(f"{cause} Choose another with --port.")


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each request would bury the build's messages."""

    def do_GET(self) -> None:
        if self.headers.get("Host", "").partition(":")[0].lower() not in _OUR_HOSTS:
            return self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.address} instead")
        path = unquote(self.path.partition("?")[0]).removeprefix("/")
        if path == RELOAD_SCRIPT:
            return self._send(reload_script(), _SCRIPT)
        if path == STATE_SCRIPT:
            return self._send(state_script(self.server.edition, self.server.problem), _SCRIPT)
        return self._send_file(f"{path}index.html" if not path or path.endswith("/") else path)

    do_HEAD = do_GET

    def _send_file(self, path: str) -> None:
        # Taken before the file is read, so that a page can be too old for its edition only until it reloads.
        edition = self.server.edition
        status, kind, data = HTTPStatus.OK, _TYPES.get(Path(path).suffix.lower()), self._read(path)
        if data is None and self._read(f"{path}/index.html") is not None:
            return self._send(b"", _HTML, HTTPStatus.FOUND, Location=f"/{path}/")
        if data is None:
            status, kind, data = HTTPStatus.NOT_FOUND, _HTML, self.server.gone.get(path) or _missing_page("/")
        if kind == _HTML:
            data = reloading(data, "/", edition)
        return self._send(data, kind or "application/octet-stream", status)

    def _read(self, path: str) -> bytes | None:
        with suppress(OSError):
            if is_site_path(path):
                return (self.server.folder / path).read_bytes()
        return None

    def _send(self, data: bytes, kind: str, status: HTTPStatus = HTTPStatus.OK, **more: str) -> None:
        self.send_response(status)
        kind += "; charset=utf-8" if kind.startswith("text/") else ""
        for name, value in {"Content-Type": kind, "Content-Length": len(data), **_HEADERS, **more}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)


def reloading(page: bytes, top: str, edition: str) -> bytes:
    """The page, made to reload once the state names another edition."""
    # A parser moves what follows the end of a page into its body.
    return page + f'<script src="{top}{RELOAD_SCRIPT}" data-edition="{edition}"></script>'.encode()


def reload_script() -> bytes:
    return (resource_folder("templates") / "serve/reload.js").read_bytes()


def state_script(edition: str, problem: str = "") -> bytes:
    return f"sitegenServed({json.dumps({'edition': edition, 'problem': problem})});".encode()


# While a site is served, what stands in for a page that an earlier build had: what became of its file.

_CAUSES_SHOWN = 10


class GonePages:
    """Remembers the file or folder that each page came from."""

    def __init__(self) -> None:
        self._origins: dict[str, tuple[str, str]] = {}

    def after(self, history: History) -> Iterator[tuple[str, bytes]]:
        """The URL and stand-in of each page that this history lacks, and an earlier one had."""
        items: list[Run | Document] = [*history.runs, *history.documents]
        origins = {item.url: (item.root, item.path) for item in items}
        of_finding = {finding.id: origins[run.url] for run in history.runs for finding in run.findings}
        with_page = (one for one in history.issues if "#" not in one.url)
        origins |= {one.url: of_finding.get(one.lead, ("", "")) for one in with_page}
        self._origins |= origins
        for url, (root, path) in self._origins.items():
            if url in origins:
                continue
            files = [one for one in history.files if _lies_in(one.root, one.path, root, path)]
            problems = (one for one in all_diagnostics(history) if _lies_in(one.root, one.path, root, path))
            now = [item for item in items if _lies_in(item.root, item.path, root, path)]
            page = _missing_page(
                "../" * url.count("/"),
                # A public view does not name its files.
                origin=None if history.public or not path else f"{root}/{path}",
                exists=bool(files),
                causes=_causes(problems) or [one.reason for one in files if one.reason][:_CAUSES_SHOWN],
                now=[(item.url, item.title, _kind(item)) for item in now[:_CAUSES_SHOWN]],
            )
            yield url, page


def _causes(problems: Iterable[Diagnostic]) -> list[str]:
    """The first few, errors first, each with its file."""
    worst = sorted(problems, key=lambda one: one.level != "error")[:_CAUSES_SHOWN]
    return [f"{one.path}: {one.message}" if one.path else one.message for one in worst]


def _kind(item: Run | Document) -> str:
    if isinstance(item, Run):
        return "It is now read as the run"
    return "It no longer reads as a review, and is the document" if item.text.strip() else "It is empty:"


def _missing_page(top: str, **view: object) -> bytes:
    text = (resource_folder("templates") / "serve/missing.html").read_text(encoding="utf-8")
    template: Template = Template(text, autoescape=True)
    return template.render(top=top, **view).encode("utf-8", "replace")


def _lies_in(root: str | None, path: str | None, other_root: str, other_path: str) -> bool:
    return root == other_root and f"{path}/".startswith(f"{other_path}/")


# Tells whether anything that a site is built from has changed, without reading it.

Stamp = tuple[int, int, int] | None

_SHORTEST_PAUSE_SECONDS = 0.4
_PAUSE_PER_LOOK = 5


def pause_after(seconds: float) -> float:
    """How long to wait after a look that took this long, so that a huge history does not hold a core."""
    return max(_SHORTEST_PAUSE_SECONDS, _PAUSE_PER_LOOK * seconds)


def stamps(project: Project) -> dict[str, Stamp]:
    """A value that differs once a review or one of our own files is added, changed or removed."""
    return {file: stamp(file) for file in _inputs(project)}


def _inputs(project: Project) -> Iterator[str]:
    yield from map(str, own_files(project))
    for root in project.roots:
        for folder in Walk(root, project.settings.exclude).top.walk():
            yield from (artifact.disk for artifact in folder.files.values())


def stamp(file: str) -> Stamp:
    try:
        status = os.stat(file)  # noqa: PTH116 - there may be 100,000, and pathlib doubles the time
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
