"""`sitegen serve`: serves the site on loopback and rebuilds it on change."""

import signal
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import click

from sitegen.analysis.freshness import are_unchanged
from sitegen.cli import options
from sitegen.cli.build import read, show, summarize, write
from sitegen.cli.console import say
from sitegen.errors import SitegenError
from sitegen.project import open_project
from sitegen.project.inputs import Inputs, noting
from sitegen.publish.serve import GonePages, SiteServer, open_server, pause_after, stamps
from sitegen.text.phrases import counted

_EXAMPLES = """\b
Examples:
  sitegen serve --open
  sitegen serve ../api/docs/reviews --port 9000
  sitegen serve --public
"""


@click.command("serve", epilog=_EXAMPLES)
@options.roots
@click.option(
    "--port",
    metavar="PORT",
    type=click.IntRange(0, 65535),
    help="The port; 0 takes any.  [default: the first free one from 8000]",
)
@options.public
@options.open_browser
@options.quiet
def command(roots: tuple[str, ...], port: int | None, public: bool, open_browser: bool, quiet: bool) -> None:
    """Serve the site on this machine, and rebuild it on change.

    Open pages reload when a review, a decision, a commit, the cited code or a setting changes the site.
    It is built in a temporary folder, so your output folder stays as it is.
    """
    open_project(roots)  # A mistake in the command itself should end it, not be waited out.
    with (
        tempfile.TemporaryDirectory(prefix="sitegen-", ignore_cleanup_errors=True) as folder,
        open_server(Path(folder), port) as server,
        suppress(KeyboardInterrupt),
    ):
        # So that `kill` too removes the folder, which holds unfixed findings.
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            rebuilder = Rebuilder(server, roots, public=public, quiet=quiet)
            rebuilder.refresh()
            say(f"Serving at {server.address} until you press Ctrl+C.")
            if open_browser:
                show(server.address)
            while True:
                time.sleep(rebuilder.pause)
                rebuilder.refresh()
        finally:
            server.shutdown()
            signal.signal(signal.SIGTERM, before)


class Rebuilder:
    """Keeps a server's site in step with its input. A build that fails leaves the last good one."""

    def __init__(self, server: SiteServer, roots: tuple[str, ...], *, public: bool, quiet: bool) -> None:
        self._server, self._roots, self._public, self._quiet = server, roots, public, quiet
        self._seen: object = None
        self._noted = Inputs()
        self._gone = GonePages()
        self.pause = pause_after(0)

    def refresh(self) -> None:
        """Build, if anything differs from the last time."""
        try:
            self._build_if_changed()
        except SitegenError as error:
            if self._server.problem != str(error):
                say(f"Error: {error}")
            self._server.problem = str(error)

    def _build_if_changed(self) -> None:
        started = time.monotonic()
        # Forgotten first, so that undoing a mistake in the settings counts as a change.
        seen, self._seen = self._seen, None
        project = open_project(self._roots)
        self._seen = (project, stamps(project))
        is_current = self._seen == seen and are_unchanged(self._noted)
        self.pause = pause_after(time.monotonic() - started)
        if is_current:
            return
        is_first = not self._server.edition
        quiet = self._quiet or not is_first
        with noting() as self._noted:
            history, _ = read(project, public=self._public, quiet=quiet)
            written = write(history, project, self._server.folder, quiet=quiet)
        # Most edits to code change no page, and a reload would only disturb the reader.
        if self._seen == seen and not (written.changed or written.removed or self._server.problem):
            return
        self._server.gone = dict(self._gone.after(history))
        self._server.announce_build()
        if not quiet:
            summarize(history)
        elif not self._quiet:
            say(f"Rebuilt: {counted(len(history.runs), 'run')}, {counted(written.changed, 'file')} changed.")
