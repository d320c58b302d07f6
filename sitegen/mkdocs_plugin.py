"""Mounts the review site inside an MkDocs site, and keeps the raw artifacts out of it."""

import os
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation

from sitegen.analysis.freshness import are_unchanged
from sitegen.errors import ConfigError, InputError, SitegenError
from sitegen.model import Document, History, Run
from sitegen.pipeline import load_history
from sitegen.project import DEFAULT_ROOTS, Project, find_project_folder, open_project, require_runs
from sitegen.project.inputs import Inputs, noting
from sitegen.publish.files import own_files
from sitegen.publish.folder import is_site_path, read_manifest, write_site
from sitegen.publish.serve import (
    RELOAD_SCRIPT,
    STATE_SCRIPT,
    GonePages,
    pause_after,
    reload_script,
    reloading,
    stamp,
    state_script,
)
from sitegen.render import render_site

_HOME = "index.html"

log = get_plugin_logger("sitegen")


class SitegenConfig(Config):  # type: ignore[no-untyped-call]
    roots = config_options.ListOfItems(config_options.Type(str), default=[])
    path = config_options.Type(str, default="reviews")
    title = config_options.Type(str, default="Reviews")
    public = config_options.Type(bool, default=False)


class SitegenPlugin(BasePlugin[SitegenConfig]):  # type: ignore[no-untyped-call]
    """`plugins: [sitegen]` in mkdocs.yml."""

    _project: Project

    def __init__(self) -> None:
        self._gone: GonePages | None = None  # Only while serving.
        self._noted = Inputs()
        self._stopped = threading.Event()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this event also makes MkDocs keep the plugin from one build to the next."""
        self._gone = GonePages() if command == "serve" else None
        self._stopped.clear()

    def on_shutdown(self) -> None:
        self._stopped.set()

    @property
    def _mount(self) -> str:
        return self.config.path.strip("/")

    # Early, so that no other plugin gets to see a raw artifact.
    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        try:
            self._project = _open_project(self.config.roots, config)
            raw = _take_raw_files(files, self._project)
            self._refuse_clashes(files)
            with noting() as noted:
                history = load_history(self._project, public=self.config.public)
            self._noted = noted
            if self._report(history):
                self._add_site(history, files, config)
                self._redirect_reports(raw, history, files, config)
        except SitegenError as error:
            raise PluginError(f"sitegen: {error}") from None
        return files

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> Navigation:
        home = f"{self._mount}/{_HOME}"
        ours = [page for page in nav.pages if page.file.dest_uri.startswith(f"{self._mount}/")]
        for page in ours:
            # MkDocs takes a missing title from the Markdown, and these have none.
            page.title = page.title or (page.file.dest_uri == home and self.config.title) or page.file.name
        is_listed = any(page.file.dest_uri == home for page in ours)
        if self.config.title and not is_listed and files.get_file_from_path(home):
            nav.items.append(Link(self.config.title, home))
        return nav

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., object]
    ) -> LiveReloadServer:
        for root in self._project.roots:
            if root.folder.exists():
                server.watch(str(root.folder))
        # MkDocs cannot watch git or a file that is yet to be written, so a folder of ours changes with those.
        signal = TemporaryDirectory(prefix="sitegen-", ignore_cleanup_errors=True)
        server.watch(signal.name)
        threading.Thread(target=self._pass_on_changes, args=(signal, self._stamps()), daemon=True).start()
        return server

    def _stamps(self) -> object:
        return [stamp(str(file)) for file in own_files(self._project)]

    def _pass_on_changes(self, signal: "TemporaryDirectory[str]", seen: object) -> None:
        outdated, pause = None, pause_after(0)
        with signal:
            while not self._stopped.wait(pause):
                started, now, noted = time.monotonic(), self._stamps(), self._noted
                # Each analysis is reported once, as it stays the last until the next build is done.
                if now != seen or (noted is not outdated and not are_unchanged(noted)):
                    seen, outdated = now, noted
                    Path(signal.name, "changed").write_text(str(started))
                pause = pause_after(time.monotonic() - started)

    def _refuse_clashes(self, files: Files) -> None:
        if not is_site_path(self._mount):
            raise ConfigError(f"`path` must name a folder inside the site, not {self.config.path!r}.")
        for file in files:
            is_built = file.inclusion is not InclusionLevel.EXCLUDED
            if is_built and f"{file.dest_uri}/".startswith(f"{self._mount}/"):
                raise ConfigError(
                    f"Your {file.src_uri} would be built in {self._mount}/, where the reviews go. "
                    "Give the plugin another `path`."
                )

    def _report(self, history: History) -> bool:
        """Log what the user should know, and tell whether there is a site to build."""
        try:
            require_runs(history, self._project)
        except InputError as error:
            log.warning(error)
            return False
        # Not warnings, or one reviewer's broken file would stop a strict build of all the docs.
        if broken := sum(not run.is_whole for run in history.runs):
            log.info(f"{broken} of {len(history.runs)} runs are unfinished or broken: see `sitegen check`.")
        if not history.public:
            log.info("Every finding is shown. If this site is public, set `public: true`.")
        return True

    def _add_site(self, history: History, files: Files, config: MkDocsConfig) -> None:
        """Write straight into MkDocs' output, which it allows, so that no site need fit in memory."""
        folder = Path(config.site_dir, self._mount)
        pages = render_site(history, self._published(config), way_back=self._way_back(files, config))
        if self._gone:
            pages = _served(pages, dict(self._gone.after(history)))
        write_site(pages, folder, self._project)
        for path in sorted(read_manifest(folder)):
            uri = f"{self._mount}/{path}"
            files.append(File.generated(config, uri, abs_src_path=str(folder / path)))

    def _published(self, config: MkDocsConfig) -> Project:
        """The project, with the address that MkDocs' `site_url` gives its pages."""
        if not config.site_url:
            return self._project
        settings = self._project.settings
        site = settings.site.model_copy(update={"url": f"{config.site_url}{quote(self._mount)}/"})
        return replace(self._project, settings=settings.model_copy(update={"site": site}))

    def _way_back(self, files: Files, config: MkDocsConfig) -> tuple[str, str] | None:
        pages = files.documentation_pages()
        if not pages:
            return None
        home = next((page for page in pages if page.dest_uri == _HOME), pages[0])
        return config.site_name, "../" * (self._mount.count("/") + 1) + quote(home.dest_uri)

    def _redirect_reports(
        self, raw: dict[Path, File], history: History, files: Files, config: MkDocsConfig
    ) -> None:
        """Make the docs' links to a raw report lead to our page for it, by way of an empty stand-in."""
        folders = {root.name: root.folder for root in self._project.roots}
        items: list[Document | Run] = [*history.documents, *history.runs]
        urls = {
            folders[item.root] / item.path: item.url for item in items if item.root in folders and item.path
        }
        for place, file in raw.items():
            if file.is_documentation_page():
                url = next((urls[at] for at in (place, *place.parents) if at in urls), _HOME)
                stand_in = File.generated(config, file.src_uri, content="", inclusion=InclusionLevel.EXCLUDED)
                stand_in.dest_uri = f"{self._mount}/{url}"
                files.append(stand_in)


def _served(files: Iterable[tuple[str, bytes]], gone: dict[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """With our own way to reload, since the pages' security policy refuses MkDocs' inline script."""
    edition = secrets.token_hex(8)
    for path, content in files:
        gone.pop(path, None)  # A moved review has a page that leads on.
        yield (
            path,
            reloading(content, "../" * path.count("/"), edition) if path.endswith(".html") else content,
        )
    yield from ((path, reloading(page, "../" * path.count("/"), edition)) for path, page in gone.items())
    yield RELOAD_SCRIPT, reload_script()
    yield STATE_SCRIPT, state_script(edition)


def _open_project(roots: list[str], config: MkDocsConfig) -> Project:
    """The project around mkdocs.yml, wherever MkDocs was started."""
    here = Path(config.config_file_path or "mkdocs.yml").absolute().parent.resolve()
    if roots:
        project = open_project([here / root for root in roots])
    else:
        has_reviews = any((here / name).is_dir() for name in DEFAULT_ROOTS)
        above = find_project_folder(here)
        project = open_project([above if here.is_relative_to(above) and not has_reviews else here])
    docs = Path(config.docs_dir).resolve()
    for root in project.roots:
        if root.only is None and (docs.is_relative_to(root.folder) or here.is_relative_to(root.folder)):
            raise InputError(
                "There is no folder that holds only reviews, such as docs/reviews. "
                "Name one in the plugin's `roots`."
            )
    return project


def _take_raw_files(files: Files, project: Project) -> dict[Path, File]:
    """Remove every file that lies in a root, read or not, and return them by where they lie."""
    places = {
        root.folder / name for root in project.roots for name in ((".",) if root.only is None else root.only)
    }
    raw = {}
    for file in list(files):
        if file.abs_src_path and (place := _place_in(places, Path(file.abs_src_path))):
            files.remove(file)
            raw[place] = file
    return raw


def _place_in(roots: set[Path], file: Path) -> Path | None:
    """MkDocs follows links, so any step of a file's path may lead into a root, or out of it again."""
    for step in (file, *file.parents):
        real = Path(os.path.realpath(step))
        if real in roots or not roots.isdisjoint(real.parents):
            return real / file.relative_to(step)
    return None
