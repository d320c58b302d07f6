"""What could not be read or was left out, and what became of every file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sitegen.model import Diagnostic, Run
from sitegen.model.diagnostic import Fate
from sitegen.render.catalog import Catalog, RunRow
from sitegen.render.page import Page, paged

_PROBLEMS_PER_PAGE = 300
_FILES_PER_PAGE = 1000
_FATES: dict[Fate, str] = {"not_understood": "Not understood", "skipped": "Skipped", "read": "Read"}


@dataclass(frozen=True)
class Kind:
    code: str
    is_error: bool
    count: int
    agents: int
    example: str


def kinds_of(diagnostics: Iterable[Diagnostic]) -> list[Kind]:
    """Errors first, then the most common."""
    groups: dict[str, list[Diagnostic]] = defaultdict(list)
    for diagnostic in diagnostics:
        groups[diagnostic.code].append(diagnostic)
    kinds = [
        Kind(
            code,
            any(one.level == "error" for one in group),
            len(group),
            len({one.agent for one in group if one.agent}),
            group[-1].message,
        )
        for code, group in groups.items()
    ]
    return sorted(kinds, key=lambda kind: (not kind.is_error, -kind.count, kind.code))


def problem_rows(
    problems: Iterable[tuple[Run | None, Diagnostic]], catalog: Catalog
) -> list[tuple[RunRow | None, Diagnostic]]:
    rows = [(catalog.run_rows[run.id] if run else None, diagnostic) for run, diagnostic in problems]
    return sorted(rows, key=lambda row: (row[1].level != "error", not row[1].gap))


def pages(catalog: Catalog) -> Iterator[Page]:
    history = catalog.history
    problems = problem_rows(
        [(None, one) for one in history.diagnostics]
        + [(run, one) for run in reversed(history.runs) for one in run.diagnostics],
        catalog,
    )
    fates = Counter(file.fate for file in history.files)
    tabs = [("index", "Problems", len(problems))]
    tabs += [(fate.replace("_", "-"), name, fates[fate]) for fate, name in _FATES.items()]
    shared = {"tabs": tabs, "files": len(history.files), "redactions": history.redactions}
    view = {**shared, "tab": "index", "kinds": kinds_of(diagnostic for _, diagnostic in problems)}
    yield from paged(
        "diagnostics/index.html",
        "diagnostics.html",
        "Diagnostics",
        problems,
        view,
        size=_PROBLEMS_PER_PAGE,
        filtered=True,
    )
    for (tab, name, _), fate in zip(tabs[1:], _FATES, strict=True):
        files = [file for file in history.files if file.fate == fate]
        view = {**shared, "tab": tab}
        yield from paged(
            f"diagnostics/{tab}.html",
            "diagnostics.html",
            name,
            files,
            view,
            size=_FILES_PER_PAGE,
            filtered=True,
        )
