"""Renders a page's template. Every link inside the site goes through `link`."""

import re
import shlex
from collections.abc import MutableMapping
from contextvars import ContextVar
from functools import cache, lru_cache
from itertools import cycle
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup, escape

from sitegen.model import Claim, Evidence, Snippet, urls
from sitegen.model.finding import place_text
from sitegen.model.scales import ISSUE_STATES, SEVERITIES, SEVERITY_RANK, SURE_ENOUGH
from sitegen.render import markdown, words
from sitegen.render.evidence import OUTLOOKS
from sitegen.render.page import Data, Frame, Page
from sitegen.render.reports import render_linked, render_report
from sitegen.render.search_data import script
from sitegen.render.sources import Sources
from sitegen.resources import resource_folder
from sitegen.text.phrases import counted

_CELL = re.compile(r"<t[dh]\b")
_INDENT = re.compile(r"^ +", re.MULTILINE)
_current: ContextVar[tuple[str, Sources | None, Page]] = ContextVar("page")
_triage_root: ContextVar[str] = ContextVar("triage_root")


def render(frame: Frame, page: Page | Data) -> bytes:
    if isinstance(page, Data):
        return page.make(page.url, page.view)
    sources = frame.sources.get(page.root, frame.sources[""])
    _current.set(("../" * (page.rows_of or page.url).count("/"), sources, page))
    _triage_root.set(frame.triage_root)
    template = _environment().get_template(page.template)
    html = template.render(page.view, frame=frame, page=page, sources=sources)
    if page.rows_of:
        return script(page.url, html[html.index("<main ") : html.rindex("<footer ")])
    return html.encode("utf-8", "replace")


def load_all(code_paths: list[str]) -> None:
    """Load now what the first pages would wait for: templates, Markdown, and the lexers of these files."""
    markdown.render_text("- item")
    for path in code_paths:
        markdown.highlight("x", path=path)
    for name in _environment().list_templates(["html"]):
        _environment().get_template(name)


def link(url: str, **query: Any) -> str:
    """A URL of the site, as seen from the page being rendered."""
    return _current.get()[0] + url + (f"?{urlencode(query, doseq=True, safe='/')}" if query else "")


def open_issues_link(**query: Any) -> str:
    return link("issues/index.html", state=("open", "needs_review"), **query)


def source_link(path: str, commit: str | None, line: int | None = None, end: int | None = None) -> str | None:
    sources = _current.get()[1]
    return sources.file(path, commit, line, end) if sources else None


def evidence_link(item: Evidence) -> str | None:
    """To the page that quotes it, or to its commit or code."""
    sources = _current.get()[1]
    if item.url or not (sources and item.ref) or item.source in ("review", "document"):
        return item.url and link(item.url)
    return sources.commit(item.ref) or sources.place(item.ref)


def _prose(text: str) -> Markup:
    linked = _current.get()[2].linked.get(text)
    return render_linked(linked, link) if linked else markdown.render_text(text)


def _named_cells(rows: Markup, head: tuple[str, ...]) -> Markup:
    """Each cell with its column's name, which a phone shows in place of the table's head."""
    names = cycle(escape(name.removeprefix("#")) for name in head)
    return Markup(_CELL.sub(lambda cell: f'{cell[0]} data-name="{next(names)}"', rows))


def _unshown_code(claim: Claim, beside: Claim | None = None) -> list[Snippet]:
    """Its snippets, but for those that stand fenced in its own text or in the finding beside it."""
    texts = (claim.description, claim.suggestion, *(detail.text for detail in claim.details))
    shown = [text for text in texts if "```" in text] + [
        one.code for one in (beside.snippets if beside else ())
    ]
    return [snippet for snippet in claim.snippets if not any(snippet.code in text for text in shown)]


class _Unindented(Extension):
    """A template's indents are for those who read it. They reach no page, so formatting changes none."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _INDENT.sub("", source)


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain copy is quicker than Jinja's live view, and all are set before a template is loaded."""
        return {**self.globals, **(d or {})}


@cache
def _environment() -> Environment:
    environment = _Environment(
        loader=FileSystemLoader(resource_folder("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        extensions=[_Unindented],
        auto_reload=False,
    )
    environment.filters.update(
        prose=_prose,
        inline=markdown.render_title,
        label=words.label,
        number=words.number,
        percent=words.percent,
        plural=counted,
        day=words.day,
        when=words.when,
        duration=words.duration,
        place=place_text,
        clip=words.clip,
        shell_word=shlex.quote,
        by_severity=words.by_severity,
        severity_phrase=words.severity_phrase,
        named_cells=_named_cells,
        unshown_code=_unshown_code,
        agent_url=urls.agent_url,
    )
    environment.globals.update(
        remembered=lru_cache(maxsize=256),
        link=link,
        triage_root=_triage_root.get,
        open_issues_link=open_issues_link,
        source_link=source_link,
        highlight=markdown.highlight,
        render_report=lambda report: render_report(report, link),
        evidence_link=evidence_link,
        OUTLOOKS=OUTLOOKS,
        SEVERITIES=SEVERITIES,
        SURE_ENOUGH=SURE_ENOUGH,
        SEVERITY_RANK=SEVERITY_RANK,
        ISSUE_STATES=ISSUE_STATES,
        CODE_STATES=words.CODE_STATES,
    )
    return environment
