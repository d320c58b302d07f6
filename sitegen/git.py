"""Read-only questions to git. Without git or a repository, the answer is None."""

import os
import re
import subprocess
from pathlib import Path

COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")  # "4171bec"

_TIMEOUT_SECONDS = 120


def ask_git(folder: Path, *arguments: str, stdin: str = "") -> str | None:
    """What git prints for these arguments when run in the folder."""
    # A repository's own config could otherwise name a program for git to start.
    command = ["git", "-c", "core.fsmonitor=false", "-c", "core.quotepath=false", "--literal-pathspecs"]
    try:
        done = subprocess.run(
            [*command, *arguments],
            cwd=folder,
            input=stdin.encode("utf-8", "replace"),
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            env={**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"},
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return done.stdout.decode("utf-8", "replace")


def has_full_history(folder: Path) -> bool:
    """Whether the folder lies in a repository that is not a shallow clone."""
    return (ask_git(folder, "rev-parse", "--is-shallow-repository") or "").strip() == "false"
