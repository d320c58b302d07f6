"""The Markdown files that are no reviews."""

from collections.abc import Iterator

from sitegen.render.catalog import Catalog
from sitegen.render.page import Page, paged
from sitegen.render.reports import Library


def pages(catalog: Catalog, library: Library) -> Iterator[Page]:
    documents = sorted(catalog.history.documents, key=lambda document: (document.root, document.path))
    rows = [(document.url, document.title, f"{document.root}/{document.path}") for document in documents]
    yield from paged("documents/index.html", "documents.html", "Documents", rows, {}, filtered=True)
    for document, (url, title, path) in zip(documents, rows, strict=True):
        values = {"path": path, "archived": document.archived, "report": library.document(document)}
        yield Page(url, "document.html", title, values)
