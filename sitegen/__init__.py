"""Turns the runs of AI code reviewers into a static site.

    history = sitegen.load("docs/reviews")
    sitegen.build("docs/reviews", "site")

The model's classes, such as `History`, `Run` and `Finding`, are here too. All else is private.
"""

import importlib
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from sitegen.errors import SitegenError

if TYPE_CHECKING:
    from sitegen.model import *  # noqa: F403
    from sitegen.model import History
    from sitegen.project import Project

    __version__: str

_Path = str | os.PathLike[str]


def load(roots: _Path | Iterable[_Path] = (), *, public: bool = False) -> "History":
    """The runs under these folders or files, and all that follows from them.

    With no root, the project's usual ones are read. A broken artifact becomes a diagnostic;
    a missing root or a wrong setting raises `SitegenError`.
    """
    from sitegen.pipeline import load_history

    return load_history(_open(roots), public=public)


def build(
    roots: _Path | Iterable[_Path] = (), output: _Path | None = None, *, public: bool = False
) -> "History":
    """Write the site as `sitegen build` does, and return the history that it shows.

    Also raises `SitegenError` where there is no run, or the output cannot be written safely.
    """
    from sitegen.pipeline import load_history
    from sitegen.project import require_runs
    from sitegen.publish.folder import output_folder, write_site
    from sitegen.render import render_site

    project = _open(roots)
    folder = output_folder(project, output)
    history = load_history(project, public=public, for_pages=True)
    require_runs(history, project)
    write_site(render_site(history, project, any_order=True), folder, project)
    return history


def _open(roots: _Path | Iterable[_Path]) -> "Project":
    from sitegen.project import open_project

    return open_project([roots] if isinstance(roots, str | os.PathLike) else list(roots))


def __getattr__(name: str) -> object:
    """Loads the rest on first use, since every command and worker process imports this module."""
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("review-sitegen")
    if name == "__all__" or name[:1].isupper():
        model = importlib.import_module("sitegen.model")
        if name == "__all__":
            return [SitegenError.__name__, build.__name__, load.__name__, *model.__all__]
        if name in model.__all__:
            return getattr(model, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
