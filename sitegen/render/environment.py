"""Renders a page's template. Every link inside the site goes through `link`."""

from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sitegen.analysis.phrases import counted
from sitegen.model import Claim, Snippet, urls
from sitegen.model.finding import place_text
from sitegen.model.scales import ISSUE_STATES, SEVERITIES, SEVERITY_RANK
from sitegen.render import markdown, words
from sitegen.render.page import Data, Frame, Page
from sitegen.render.quick_jinja import QuickEnvironment
from sitegen.render.reports import render_report
from sitegen.resources import resource_folder

_current: ContextVar[tuple[str, Frame]] = ContextVar("page")


def render(frame: Frame, page: Page | Data) -> bytes:
    if isinstance(page, Data):
        return page.make(page.url, page.view)
    _current.set(("../" * page.url.count("/"), frame))
    template = _environment().get_template(page.template)
    return template.render(page.view, frame=frame, page=page).encode("utf-8", "replace")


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
    sources = _current.get()[1].sources
    return sources.file(path, commit, line, end) if sources else None


def _unshown_code(claim: Claim, beside: Claim | None = None) -> list[Snippet]:
    """Its snippets, but for those that stand fenced in its own text or in the finding beside it."""
    texts = (claim.description, claim.suggestion, *(detail.text for detail in claim.details))
    shown = [text for text in texts if "```" in text] + [
        one.code for one in (beside.snippets if beside else ())
    ]
    return [snippet for snippet in claim.snippets if not any(snippet.code in text for text in shown)]


@cache
def _environment() -> Environment:
    environment = QuickEnvironment(
        loader=FileSystemLoader(resource_folder("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        prose=markdown.render_text,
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
        by_severity=words.by_severity,
        severity_phrase=words.severity_phrase,
        unshown_code=_unshown_code,
        agent_url=urls.agent_url,
    )
    environment.globals.update(
        remembered=lru_cache(maxsize=256),
        link=link,
        open_issues_link=open_issues_link,
        source_link=source_link,
        highlight=markdown.highlight,
        render_report=lambda report: render_report(report, link),
        SEVERITIES=SEVERITIES,
        SEVERITY_RANK=SEVERITY_RANK,
        ISSUE_STATES=ISSUE_STATES,
        CODE_STATES=words.CODE_STATES,
    )
    return environment
