"""Builds pages and reads them without a browser. `broken_links` is the one link check of every site test."""

import posixpath
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sitegen.analysis.gate import add_gates
from sitegen.analysis.lifecycle import follow_issues
from sitegen.analysis.ordering import order_runs
from sitegen.analysis.plan import add_plans
from sitegen.model import History
from sitegen.project import open_project
from sitegen.project.settings import Settings
from sitegen.render import render_site
from tests.support import write


class Html(HTMLParser):
    """A page's elements, ids, links and text."""

    def __init__(self, file):
        super().__init__()
        self.elements, self._text = [], []
        self.feed(Path(file).read_text(encoding="utf-8"))
        self.ids = [attributes["id"] for _, attributes in self.elements if "id" in attributes]
        self.links = [
            a[name] for _, a in self.elements for name in ("href", "src") if a.get(name) is not None
        ]
        self.text = " ".join("".join(self._text).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._text.append(data)


def broken_links(folder):
    """Each local link or anchor that leads nowhere, each link to a folder, and each id used twice."""
    folder = Path(folder)
    files = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    pages = {path: Html(folder / path) for path in files if path.endswith(".html")}
    anchors = {path: set(page.ids) for path, page in pages.items()}
    broken = [
        f"{path}: an id is used twice" for path, page in pages.items() if len(page.ids) > len(anchors[path])
    ]
    for path, page in pages.items():
        for link in page.links:
            parts = urlsplit(link)
            if parts.scheme or parts.netloc:
                continue
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(parts.path)))
            target = target if parts.path else path
            if target not in files or (
                parts.fragment and unquote(parts.fragment) not in anchors.get(target, ())
            ):
                broken.append(f"{path}: {link}")
    return sorted(broken)


def render_into(folder, history, **options):
    """Write the site of a history that a test made up. The current folder is its project."""
    return write(folder, dict(render_site(history, open_project(), **options)))


def analysed(*runs, **fields):
    """A history of these runs, after the stages that need no files."""
    history = follow_issues(History(runs=tuple(order_runs(list(runs))), **fields))
    return add_plans(add_gates(history, Settings()), Settings())
