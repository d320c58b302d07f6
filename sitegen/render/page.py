"""A file of the site before it is rendered: all that its bytes depend on, and nothing else."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from sitegen.render.reports import ReportView
from sitegen.render.sources import Sources

Row = TypeVar("Row")

PAGE_ROWS = 200


@dataclass(frozen=True)
class Frame:
    """What every page shares. It holds no count or date, so that a new run leaves other pages as they are."""

    title: str
    color: str
    logo: str
    has_own_logo: bool
    stylesheets: tuple[str, ...]
    sources: Mapping[str, Sources | None]  # By root.
    has_documents: bool
    public: bool
    since: str | None
    way_back: tuple[str, str] | None
    triage_root: str  # The project's folder from its repository's top, where the two differ.


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    template: str
    title: str
    view: Mapping[str, Any]  # The template's variables.
    root: str = ""  # That of the run which it shows, for links to the right repository.
    linked: Mapping[str, ReportView] = field(default_factory=dict)  # Its texts that have local links.
    rows_of: str = ""  # Makes it a data script with the content of the page at this URL.


@dataclass(frozen=True, slots=True)
class Data:
    """A data script, made by a module-level function from plain values."""

    url: str
    make: Callable[[str, Any], bytes]
    view: Any


@dataclass(frozen=True)
class Pager:
    """One page's place in a long list."""

    number: int
    first: int
    last: int
    total: int
    links: tuple[tuple[int, str] | None, ...]  # Page numbers with their URLs; None where some are left out.
    rows: str  # With `-2.js` added, the script that has the second page's rows.


def page_url(first_url: str, number: int) -> str:
    stem = first_url.removesuffix(".html")
    return first_url if number == 1 else f"{stem.replace('/index', '/page')}-{number}.html"


def paged(
    url: str,
    template: str,
    title: str,
    rows: Sequence[Row],
    view: Mapping[str, Any],
    *,
    size: int = PAGE_ROWS,
    filtered: bool = False,
) -> Iterator[Page]:
    """The pages of a list, each with its `rows` and `pager`. An empty list still has one.

    If it is `filtered` and has several, each comes as data too, so that the filters reach every row.
    """
    scripts = f"data/{url.removesuffix('.html')}"
    count = max(1, -(-len(rows) // size))
    for number in range(1, count + 1):
        start = (number - 1) * size
        shown = rows[start : start + size]
        near = sorted({1, count, *range(max(1, number - 2), min(count, number + 2) + 1)})
        links: list[tuple[int, str] | None] = []
        for before, other in zip([0, *near], near, strict=False):
            links += [None] * (other - before > 1) + [(other, page_url(url, other))]
        pager = Pager(number, start + 1, start + len(shown), len(rows), tuple(links), scripts)
        name = title if number == 1 else f"{title}, page {number}"
        yield (page := Page(page_url(url, number), template, name, {**view, "rows": shown, "pager": pager}))
        if filtered and count > 1:
            yield replace(page, url=f"{scripts}-{number}.js", rows_of=page.url)
