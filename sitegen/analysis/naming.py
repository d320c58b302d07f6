"""Finds the issues and runs that a user names on the command line."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sitegen.errors import InputError
from sitegen.model import History, Issue, Run
from sitegen.model.history import issues_by_finding
from sitegen.text.encoding import plain_line
from sitegen.text.phrases import listed

_OUR_ID = re.compile(r"\bf-[0-9a-f]{14}\b")  # Alone or in a link: "issues/f-3fa9c1d27be604/index.html".


class NotFound(InputError):
    """Nothing in these roots has the name. Other roots may."""


class Named(NamedTuple):
    issue: Issue
    finding: str  # The id of the finding by which it was named.


def issue_named(word: str, history: History, runs: Iterable[Run] | None = None) -> Named:
    """By our id, a link that holds one, or the reviewer's own id. `runs` are where the last may stand."""
    issue_of = issues_by_finding(history)
    ours = [word.strip().lower(), *reversed(_OUR_ID.findall(word.lower()))][:2]
    if found := next((name for name in ours if name in issue_of), None):
        return Named(issue_of[found], found)
    matches = {
        issue_of[finding.id].id: (finding.id, run)
        for run in (history.runs if runs is None else runs)
        for finding in run.findings
        if finding.stated_id and _bare(finding.stated_id) == _bare(word)
    }
    if len(matches) > 1:
        choices = listed([f"{finding} in {run.path}" for finding, run in matches.values()])
        raise InputError(
            plain_line(f"{word!r} is the id of {len(matches)} issues: {choices}. Name one of those.")
        )
    if not matches:
        raise NotFound(f"No finding has the id {plain_line(word)!r}.")
    ((finding, _),) = matches.values()
    return Named(issue_of[finding], finding)


def runs_named(word: str, history: History, project_folder: Path) -> list[Run]:
    """By our id, the id that a run states, or its path from the root, the project or the current folder."""
    spellings = path_spellings(word, project_folder)
    return [
        run
        for run in history.runs
        if word in (run.id, run.stated_id)
        or run.url in word
        or spellings & {run.path, PurePosixPath(run.root, run.path).as_posix()}
    ]


def path_spellings(word: str, project_folder: Path) -> set[str]:
    """A path as it was typed, and as seen from the project."""
    typed = PurePosixPath(word.replace("\\", "/")).as_posix()
    whole = Path(typed).resolve()
    return (
        {typed, whole.relative_to(project_folder).as_posix()}
        if whole.is_relative_to(project_folder)
        else {typed}
    )


def _bare(stated_id: str) -> str:
    return stated_id.strip(" #[]").casefold()
