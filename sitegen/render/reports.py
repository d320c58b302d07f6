"""Whole Markdown files on a page, with their links to documents, runs, images and sources working."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from sitegen.model import Document, History, Run
from sitegen.model.ids import digest
from sitegen.project import Project
from sitegen.render import markdown
from sitegen.render.sources import Sources

DOCUMENT_PREFIX = "doc-"
MAX_IMAGE_BYTES = 10 * 1024 * 1024
# SVG is left out: it can hold scripts, and text that redaction never saw.
_IMAGE_STARTS = {
    ".png": b"\x89PNG",
    ".jpg": b"\xff\xd8",
    ".jpeg": b"\xff\xd8",
    ".gif": b"GIF8",
    ".webp": b"RIFF",
}
# A link to lines of code: "#L10", "#L10-L20", or "app.py:10" as agents write it.
_LINES = re.compile(r"(?:#L|:)(\d{1,9})(?:-L?(\d{1,9}))?$")


@dataclass(frozen=True, slots=True)
class ReportView:
    text: str
    prefix: str  # Before each id in it, since a page may hold several files.
    shift: int
    marks: tuple[int, ...]
    site_links: dict[str, str]
    source_links: dict[str, str]


def report_prefix(index: int) -> str:
    return f"r{index + 1}-"


def render_report(report: ReportView, link: Callable[[str], str]) -> markdown.RenderedDocument:
    links = {**{target: link(url) for target, url in report.site_links.items()}, **report.source_links}
    return markdown.render_document(
        report.text, prefix=report.prefix, shift=report.shift, marks=report.marks, links=links
    )


class Library:
    """Knows where each file under the roots is shown, and gathers the images that pages refer to."""

    def __init__(self, history: History, project: Project, sources: Sources | None) -> None:
        self._project, self._sources = project, sources
        self.images: dict[str, Path] = {}
        # By path in the project: the page, the prefix of its ids, and the text that they come from.
        self._places: dict[str, tuple[str, str, str]] = {}
        for document in history.documents:
            path = _joined(document.root, document.path)
            self._places[path] = (document.url, DOCUMENT_PREFIX, document.text)
            if posixpath.basename(path).lower() in ("readme.md", "index.md"):
                self._places.setdefault(posixpath.dirname(path), self._places[path])
        for run in history.runs:
            self._places[_joined(run.root, run.path)] = (run.url, "", "")
            for index, report in enumerate(run.reports):
                self._places[_joined(run.root, report.path)] = (run.url, report_prefix(index), report.text)

    def document(self, document: Document) -> ReportView:
        return self._view(document.root, document.path, document.text, None, DOCUMENT_PREFIX, 1, ())

    def report(self, run: Run, index: int) -> ReportView:
        report = run.reports[index]
        lines = {f.origin.line for f in run.findings if f.origin.line and f.origin.path == report.path}
        return self._view(run.root, report.path, report.text, run.commit, report_prefix(index), 2, lines)

    def _view(
        self,
        root: str,
        path: str,
        text: str,
        commit: str | None,
        prefix: str,
        shift: int,
        marks: set[int] | tuple[()],
    ) -> ReportView:
        view = ReportView(text, prefix, shift, tuple(sorted(marks)), {}, {})
        folder = posixpath.dirname(_joined(root, path))
        for target in sorted(set(markdown.local_targets(text))):
            name, _, fragment = unquote(target).partition("#")
            name = name.partition("?")[0]
            place = posixpath.normpath(name.lstrip("/")) if name.startswith("/") else _joined(folder, name)
            if url := self._page(place, fragment) or self._image(place):
                view.site_links[target] = url
            elif url := self._source(place + (f"#{fragment}" if fragment else ""), commit):
                view.source_links[target] = url
        return view

    def _page(self, place: str, fragment: str) -> str | None:
        if place not in self._places:
            return None
        url, prefix, text = self._places[place]
        if fragment and fragment.lower() in markdown.heading_anchors(text):
            return f"{url}#{prefix}{fragment.lower()}"
        return url

    def _image(self, place: str) -> str | None:
        suffix = posixpath.splitext(place)[1].lower()
        for root in self._project.roots if suffix in _IMAGE_STARTS else ():
            path = posixpath.relpath(f"/{place}", f"/{root.name}")
            if self._project.excludes(root, root.folder / path):
                continue
            try:
                file = (root.folder / path).resolve()
                if (
                    file.is_relative_to(root.folder)
                    and file.is_file()
                    and file.stat().st_size <= MAX_IMAGE_BYTES
                ):
                    with file.open("rb") as stream:
                        if stream.read(4).startswith(tuple(_IMAGE_STARTS.values())):
                            url = f"assets/images/{digest(place, length=16)}{suffix}"
                            self.images[url] = file
                            return url
            except (OSError, ValueError, RuntimeError):
                continue
        return None

    def _source(self, place: str, commit: str | None) -> str | None:
        """Only a file that the checkout has, since agents also link by paths of their own machines."""
        lines = _LINES.search(place)
        path = place[: lines.start()] if lines else place.partition("#")[0]
        start, end = (int(lines[1]), int(lines[2] or 0)) if lines else (None, None)
        url = self._sources and self._sources.file(path, commit, start, end)
        try:
            return url if url and (self._project.folder / path).exists() else None
        except (OSError, ValueError):
            return None


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))
