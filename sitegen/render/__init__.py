"""A history in, the files of its site out."""

from collections.abc import Callable, Iterator
from functools import partial

from pydantic_core import to_json

from sitegen.analysis.redaction import Redactor
from sitegen.errors import InputError
from sitegen.jobs.cache import content_key, open_cache
from sitegen.jobs.workers import JobInfo, results, warm_up
from sitegen.model import Document, History, Issue, Run
from sitegen.project import Project, readable_name
from sitegen.project.git import repository_top

_BYTES_PER_FINDING = 1000  # Of the pages that even a rebuild makes anew.


def render_site(
    history: History,
    project: Project,
    *,
    progress: Callable[[int, int], None] | None = None,
    way_back: tuple[str, str] | None = None,
    cache: bool = True,
    any_order: bool = False,
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and bytes. `way_back` is a label and a link, from our top, to a site around ours.

    With `any_order`, which is quicker, the order of the pages depends on what the cache holds.
    """
    from sitegen.render import theme
    from sitegen.render.environment import render
    from sitegen.render.page import Frame
    from sitegen.render.pages import all_pages
    from sitegen.render.reports import Library
    from sitegen.render.sources import find_sources

    frame = Frame(
        title=project.title,
        color=project.settings.site.color,
        logo=theme.logo_url(project),
        has_own_logo=bool(project.settings.site.logo),
        stylesheets=theme.stylesheet_urls(project),
        sources=find_sources(project),
        has_documents=bool(history.documents),
        public=history.public,
        since=history.release.since if history.release else None,
        way_back=way_back,
        triage_root=_folder_in_repository(project),
    )
    yield ".nojekyll", b""
    yield from theme.assets(project)
    library = Library(history, project, frame.sources)
    shared = to_json(frame)
    jobs = ((page, _job_info(shared, page)) for page in all_pages(history, project, library))
    stage = "-".join(["pages", *["public"] * history.public, *["release"] * bool(history.release)])
    # Pages are made as they are needed, so only those of single runs, documents and issues are counted.
    shown: list[Run | Document | Issue] = [*history.runs, *history.documents, *history.issues]
    counted = {item.url for item in shown if "#" not in item.url}
    done = 0
    with open_cache(project, stage, enabled=cache) as remembered:
        for page, content in results(partial(render, frame), jobs, remembered, in_order=not any_order):
            yield page.url, content
            if progress and page.url in counted:
                done += 1
                progress(done, len(counted))
    for url, file in sorted(library.images.items()):
        try:
            yield url, file.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}. Build again.") from None


def _folder_in_repository(project: Project) -> str:
    top = repository_top(project.folder)
    if top is None or top == project.folder:
        return ""
    return Redactor(project.settings).name(readable_name(project.folder.relative_to(top).as_posix()))


def prepare_workers(history: History) -> None:
    """Have workers get ready for pages while a large history is analysed, which takes only one core."""
    paths = (code.path for run in history.runs[-20:] for item in run.findings for code in item.snippets)
    one_of_each_kind = {path.rpartition(".")[2]: path for path in paths if path}
    size = _BYTES_PER_FINDING * sum(len(run.findings) for run in history.runs)
    warm_up(partial(_load, list(one_of_each_kind.values())), size)


def _load(code_paths: list[str]) -> None:
    from sitegen.render.environment import load_all

    load_all(code_paths)


def _job_info(shared: bytes, page: object) -> JobInfo:
    content = to_json(page, fallback=lambda function: function.__name__)
    return JobInfo(content_key(shared, content), len(content))
