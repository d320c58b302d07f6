"""Read-only questions to git, whose answers do not depend on the user's git settings."""

import hashlib
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from sitegen.project.inputs import Inputs, Question, note_status, noted

COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")  # "4171bec"

# `none`: the folder is in no repository. `refused`: it is, but git is missing or will not open it.
Access = Literal["full", "shallow", "none", "refused"]

_TIMEOUT_SECONDS = 120
_ASKED_AT_ONCE = 4
_MOST_COMMITS_SEARCHED = 5000
# Overridden one by one: to ignore the user's files would also drop `safe.directory` and `core.autocrlf`.
_SETTINGS = {
    "color.ui": "false",
    "color.diff": "false",
    "color.grep": "false",
    "core.fsmonitor": "false",  # It names a program for git to start.
    "core.quotepath": "false",
    "diff.algorithm": "myers",
    "diff.context": "3",
    "diff.ignoreSubmodules": "dirty",
    "diff.interHunkContext": "0",
    "diff.mnemonicPrefix": "false",
    "diff.noprefix": "false",
    "diff.srcPrefix": "a/",
    "diff.dstPrefix": "b/",
    "diff.orderFile": os.devnull,
    "diff.relative": "false",
    "diff.renameLimit": "1000",
    "diff.renames": "true",
    "diff.submodule": "short",
    "format.pretty": "medium",
    "grep.column": "false",
    "grep.fullName": "false",
    "grep.lineNumber": "false",
    "grep.patternType": "basic",
    "i18n.logOutputEncoding": "UTF-8",
    "log.abbrevCommit": "false",
    "log.date": "default",
    "log.decorate": "false",
    "log.diffMerges": "separate",
    "log.follow": "false",
    "log.showRoot": "true",
    "log.showSignature": "false",
    "submodule.recurse": "false",
    "trailer.separators": ":",
}
# These commands start the programs that settings name for comparing files, unless told not to.
_COMPARING = frozenset({"diff", "log", "show"})
# A hook inherits the first of these, which would aim every question at the hook's repository.
_VARIABLES_DROPPED = frozenset({
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",
    "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
})  # fmt: skip
_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}

# In a whole clone, what these say of HEAD or of a hash stays true for as long as HEAD stays.
_OF_COMMITS = frozenset({"log", "rev-list", "show", "blame", "ls-tree", "merge-base", "cat-file"})
_WHICH_HEAD = ("rev-parse", "--is-shallow-repository", "HEAD")

_SHALLOW = (
    "This clone is shallow, so git's history is cut short. "
    "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
)
_NOT_INSTALLED = "Git could not be started, so the repository's history is unknown. Install git."
_OTHER_OWNER = (
    "Git refuses this repository, as another user owns it (dubious ownership). "
    "If you trust it, add it to git's `safe.directory` setting."
)
_BROKEN = "Git cannot open this repository. Run `git status` in it to see why."


@dataclass(frozen=True)
class Git:
    """The repository around a folder, and how much of it git will show."""

    folder: Path
    access: Access
    top: Path | None = None  # Known even where git refuses.
    problem: str = ""  # With `shallow` and `refused`: the cause and the cure. It names no path.

    @classmethod
    def at(cls, folder: Path) -> "Git":
        done = _run(folder, ("rev-parse", "--is-shallow-repository", "--show-toplevel"))
        if done and done.returncode == 0:
            shallow, _, printed = os.fsdecode(done.stdout).removesuffix("\n").partition("\n")
            found = Path(printed).resolve()
            return (
                cls(folder, "shallow", found, _SHALLOW) if shallow == "true" else cls(folder, "full", found)
            )
        if (top := repository_top(folder)) is None:
            return cls(folder, "none")
        if done is None:
            return cls(folder, "refused", top, _NOT_INSTALLED)
        return cls(folder, "refused", top, _OTHER_OWNER if b"safe.directory" in done.stderr else _BROKEN)

    @property
    def answers(self) -> bool:
        return self.access in ("full", "shallow")

    @property
    def prefix(self) -> str:
        """The folder's path from the repository's top, such as `services/api/`. At the top it is empty."""
        if self.top is None or self.top == self.folder or not self.folder.is_relative_to(self.top):
            return ""
        return f"{self.folder.relative_to(self.top).as_posix()}/"

    def ask(self, *arguments: str, stdin: str = "") -> str | None:
        """What git prints when run in the folder, or None if it fails."""
        return ask_git(self.folder, *arguments, stdin=stdin) if self.answers else None

    def ask_bytes(self, *arguments: str, stdin: str = "") -> bytes | None:
        done = _run(self.folder, arguments, stdin) if self.answers else None
        return done.stdout if done and done.returncode == 0 else None

    def commit(self, name: str) -> str | None:
        """The full hash of the commit that a branch, tag or hash names."""
        found = self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}") or ""
        return found.strip() if COMMIT.fullmatch(found.strip()) else None

    @cached_property
    def renames(self) -> dict[str, str]:
        """The latest name of each file that a recent commit or the index renamed, from the top."""
        flags = ("--diff-filter=R", "--find-renames", "--name-status", "-z")
        staged = self.ask("diff-index", "--cached", *flags, "HEAD") or ""
        fields = f"{staged}{self._recent_changes(*flags)}".split("\0")
        names: dict[str, str] = {}
        for old, new in zip(fields[1::3], fields[2::3], strict=False):  # Newest first.
            names.setdefault(old, names.get(new, new))
        return names

    @cached_property
    def deleted(self) -> list[str]:
        """The paths that a recent commit deleted or renamed, from the folder."""
        log = self._recent_changes("--diff-filter=D", "--no-renames", "--name-only", "--relative", "-z")
        return sorted(set(log.split("\0")) - {""})

    def _recent_changes(self, *flags: str) -> str:
        oldest = (self.ask("rev-list", "-1", f"--skip={_MOST_COMMITS_SEARCHED}", "HEAD", "--") or "").split()
        since = (f"^{commit}" for commit in oldest)
        return self.ask("log", "--topo-order", "--format=", *flags, "HEAD", *since, "--") or ""


def repository_top(folder: Path) -> Path | None:
    """The nearest folder at or above this one that has a `.git`. Git is not asked."""
    for place in (folder, *folder.parents):
        note_status(place / ".git")
        if os.path.lexists(place / ".git"):
            return place
    return None


def ask_git(folder: Path, *arguments: str, stdin: str = "") -> str | None:
    """What git prints for these arguments when run in the folder, or None if it fails."""
    done = _run(folder, arguments, stdin)
    return done.stdout.decode("utf-8", "replace") if done and done.returncode == 0 else None


def answers_are_unchanged(inputs: Inputs) -> bool:
    def answer(question: Question) -> str:
        return _summary(_start(Path(question[0]), *question[1:]))

    with ThreadPoolExecutor(_ASKED_AT_ONCE) as pool:
        return list(pool.map(answer, inputs.answers)) == list(inputs.answers.values())


def _run(
    folder: Path, arguments: tuple[str, ...], stdin: str = ""
) -> subprocess.CompletedProcess[bytes] | None:
    if not (inputs := noted()):
        return _start(folder, arguments, stdin)
    # Whether git has an object can change with any fetch.
    is_lasting = arguments[0] in _OF_COMMITS and "--batch-check" not in arguments
    if is_lasting and (head := (str(folder), _WHICH_HEAD, "")) not in inputs.answers:
        inputs.answers[head] = _summary(_start(folder, _WHICH_HEAD))
    done = _start(folder, arguments, stdin)
    if not (is_lasting and done and not done.returncode and inputs.answers[head].startswith("false")):
        inputs.answers.setdefault((str(folder), arguments, stdin), _summary(done))
    return done


def _summary(done: subprocess.CompletedProcess[bytes] | None) -> str:
    """It starts with "false" where the answer does, as that of a clone that is not shallow."""
    if done is None:
        return "no answer"
    printed = done.stdout + (done.stderr if done.returncode else b"")
    return f"{'false ' * printed.startswith(b'false')}{done.returncode} {hashlib.sha256(printed).hexdigest()}"


def _start(
    folder: Path, arguments: tuple[str, ...], stdin: str = ""
) -> subprocess.CompletedProcess[bytes] | None:
    settings = [word for name, value in _SETTINGS.items() for word in ("-c", f"{name}={value}")]
    command, *rest = arguments
    plainly = ["--no-ext-diff", "--no-textconv"] if command in _COMPARING else []
    inherited = {name: value for name, value in os.environ.items() if name not in _VARIABLES_DROPPED}
    try:
        return subprocess.run(
            ["git", *settings, "--literal-pathspecs", "--no-replace-objects", command, *plainly, *rest],
            cwd=folder,
            input=stdin.encode("utf-8", "replace"),
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            env=inherited | _VARIABLES,
            check=False,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
