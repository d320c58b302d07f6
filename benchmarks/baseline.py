"""The same history as a site that MkDocs builds with Material: one page a run, with its findings and reports.

It is set up to be quick. Navigation is fixed, since the default makes output quadratic, and the Markdown is
ready beforehand. It has search, as we do. It has no candidates, issues, trends or plan.
"""

from collections.abc import Iterable
from pathlib import Path

from benchmarks.formats import files_of
from benchmarks.history import Review
from benchmarks.reports import full_finding

_CONFIG = """\
site_name: Reviews
theme: {name: material, font: false}
nav: [index.md]
not_in_nav: runs/*
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""


def page_of(review: Review) -> str:
    findings = (full_finding(n, claim) for n, claim in enumerate(review.claims, 1))
    reports = (content for content in files_of(review).values() if isinstance(content, str))
    return "\n".join([f"# {review.branch}, round {review.round}\n", *findings, *reports])


def write_mkdocs_project(folder: Path, pages: Iterable[str]) -> None:
    (folder / "docs/runs").mkdir(parents=True)
    (folder / "mkdocs.yml").write_bytes(_CONFIG.encode())
    index = ["# Reviews\n"]
    for number, page in enumerate(pages):
        (folder / f"docs/runs/{number}.md").write_bytes(page.encode())
        index.append(f"- [Review {number}](runs/{number}.md)")
    (folder / "docs/index.md").write_bytes("\n".join(index).encode())
