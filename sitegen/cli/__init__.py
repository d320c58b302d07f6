"""The command line: thin commands over the pipeline, each in a module of its name."""

import importlib
import sys
from typing import Any

import click

from sitegen.cli.console import prepare_streams, say
from sitegen.errors import SitegenError
from sitegen.jobs.workers import collect_garbage_rarely

COMMANDS = (
    "build",
    "serve",
    "check",
    "gate",
    "verify",
    "next",
    "triage",
    "export",
    "bundle",
    "archive",
    "import",
    "init",
)

_INTERRUPTED = 130  # As shells have it. Click's own 1 would pass for a gate that blocks.
_EXAMPLES = """\b
Examples:
  sitegen build --open            see what your reviews say
  sitegen verify --agent claude   have your agent check what is still open
  sitegen next                    print what to fix first
  sitegen gate                    fail CI if the newest run blocks
  sitegen init                    publish on GitHub Pages
  sitegen bundle -o reviews.html  make one file for a release
  sitegen COMMAND --help          more on a command

Exit codes: 0 done, 1 the gate blocks, 2 wrong usage, settings or input.
"""


class _Commands(click.Group):
    """Imports a command only when it is called, and turns our errors into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"sitegen.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SitegenError as error:
            say(f"Error: {error}")
            sys.exit(2)
        except KeyboardInterrupt:
            say("Interrupted.")
            sys.exit(_INTERRUPTED)


@click.group(cls=_Commands, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="review-sitegen", prog_name="sitegen")
def sitegen() -> None:
    """Turn the runs of AI code reviewers into a static site."""


def main() -> None:
    prepare_streams()
    collect_garbage_rarely()
    sitegen(prog_name="sitegen")
