"""Markdown files and findings' texts with working links to documents, runs, images and sources."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from markupsafe import Markup

from sitegen.model import Claim, Document, Finding, History, Run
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

    def addresses(self, link: Callable[[str], str]) -> dict[str, str]:
        return {**{target: link(url) for target, url in self.site_links.items()}, **self.source_links}


def report_prefix(index: int) -> str:
    return f"r{index + 1}-"


def render_report(report: ReportView, link: Callable[[str], str]) -> markdown.RenderedDocument:
    return markdown.render_document(
        report.text,
        prefix=report.prefix,
        shift=report.shift,
        marks=report.marks,
        links=report.addresses(link),
    )


def render_linked(text: ReportView, link: Callable[[str], str]) -> Markup:
    return markdown.render_text(text.text, tuple(text.addresses(link).items()))


class Library:
    """Knows where each file under the roots is shown, and gathers the images that pages refer to."""

    def __init__(self, history: History, project: Project, sources: Mapping[str, Sources | None]) -> None:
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

    def linked_texts(self, run: Run, claims: Iterable[Claim], *others: str) -> dict[str, ReportView]:
        """The claims' texts, and `others` of the run, whose links need the file that they came from."""
        reports = {report.path: report.text for report in run.reports}
        texts = [(claim.origin.path, text) for claim in claims for text in _texts(claim)]
        texts += [(next(iter(reports), run.path), text) for text in others]
        defined: dict[str, dict[str, str]] = {}
        views = {}
        for path, text in texts:
            if "]" in text or "<a " in text or "<img " in text:
                if path not in defined:
                    defined[path] = markdown.definitions(reports.get(path, ""))
                whole = markdown.with_definitions(text, defined[path])
                view = self._view(run.root, path, whole, run.commit, "", 0, (), is_part=True)
                if whole != text or view.site_links or view.source_links:
                    views[text] = view
        return views

    def _view(
        self,
        root: str,
        path: str,
        text: str,
        commit: str | None,
        prefix: str,
        shift: int,
        marks: set[int] | tuple[()],
        *,
        is_part: bool = False,
    ) -> ReportView:
        view = ReportView(text, prefix, shift, tuple(sorted(marks)), {}, {})
        folder = posixpath.dirname(_joined(root, path))
        for target in sorted(set(markdown.local_targets(text, anchors=is_part))):
            name, _, fragment = unquote(target).partition("#")
            name = name.partition("?")[0] or posixpath.basename(path)
            place = posixpath.normpath(name.lstrip("/")) if name.startswith("/") else _joined(folder, name)
            if url := self._page(place, fragment) or self._image(place):
                view.site_links[target] = url
            elif target[0] != "#":
                # Agents often start at the repository's top, wherever their report is saved.
                found = (
                    self._source(root, posixpath.dirname(path), at, fragment, commit)
                    for at in (name, f"/{name}")
                )
                if url := next(filter(None, found), None):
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

    def _source(self, root: str, folder: str, name: str, fragment: str, commit: str | None) -> str | None:
        """Only a file that the checkout has, since agents also link by paths of their own machines."""
        codebase, sources = self._project.codebase(root), self._sources.get(root, self._sources[""])
        # The root of another repository has a name that is not its path there.
        own = (each.folder for each in codebase.roots if each.name == root)
        inside = (
            at.relative_to(codebase.folder).as_posix() for at in own if at.is_relative_to(codebase.folder)
        )
        start_at = "" if name.startswith("/") else _joined(next(inside, root), folder)
        place = _joined(start_at, name.lstrip("/")) + (f"#{fragment}" if fragment else "")
        lines = _LINES.search(place)
        path = place[: lines.start()] if lines else place.partition("#")[0]
        start, end = (int(lines[1]), int(lines[2] or 0)) if lines else (None, None)
        url = sources and sources.file(path, commit, start, end)
        try:
            return url if url and (codebase.folder / path).exists() else None
        except (OSError, ValueError):
            return None


def _texts(claim: Claim) -> list[str]:
    own = (claim.ruling, *claim.manual_steps) if isinstance(claim, Finding) else ()
    return [claim.description, claim.suggestion, *(detail.text for detail in claim.details), *own]


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))
