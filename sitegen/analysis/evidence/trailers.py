"""Reads `Fixes:` trailers as people type them, and tells whether one is meant for this project."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sitegen.analysis.evidence.repository import Commit, Log, Repository
from sitegen.project import DEFAULT_ROOTS, Codebase
from sitegen.project.settings import CONFIG_NAME

# "Fixes: …", "**Fixes:** …", and the indented lines that go on with its list. A squash makes it an item.
_TRAILER = re.compile(
    r"^[ \t*-]*+fixes\**+ ?:\**+((?:[^\n]*,\n[ \t]++(?=\W?f-))*+[^\n]*)", re.IGNORECASE | re.MULTILINE
)
# "F-1234" is a ticket.
_ID = re.compile(r"(?<![\w-])(?:f-[0-9a-f]{4,}+|(?i:f-[0-9a-f]{14}))(?![\w-])")
# "[The pool leaks](https://…)", "https://…/issues/f-…/index.html", "issues/f-…/".
_LINK = re.compile(r"\[[^\[\]]{0,300}\]\([^()\s]++\)|(?<![^\s,(])[^\s,(/]*+/(?!f-)[^\s,]++|issues/[^\s,]++")
_ASIDE = re.compile(r"\((?!f-)[^()]*\)")
# What stands before an id of the list, and not before one that a title or a remark mentions.
_LISTS = re.compile(r"(?:^|[,;&+/]|\band\b|#\d+)[\s`'\"*<(\[#]*+$|^[\W_]*+$")
_HEDGE = re.compile(
    r"\b(?:part(?:ly|ial(?:ly)?|s? of| \d)|in part|half|mostly|only|except|but|maybe|probably|wip|still"
    r"|not (?:yet|fully|really|quite|completely|fixed))\b|\?(?!\w)",
    re.IGNORECASE,
)
_LONGEST = 4000


class Trailer(NamedTuple):
    commit: Commit
    line: str
    ids: list[str]  # Any may be shortened.
    hedges: list[str]  # Words such as "partly". They may also be those of a title.


def trailers_in(log: Log) -> Iterator[Trailer]:
    """Those that name a finding, in commits that were not reverted."""
    for commit in log.commits:
        for trailer in _TRAILER.finditer(commit.message) if "f-" in commit.message.lower() else ():
            said = _LINK.sub(_id_in_link, " ".join(trailer[1][:_LONGEST].split()))
            if (ids := list(_listed(_ASIDE.sub(" ", said)))) and commit.name not in log.reverted:
                line = " ".join(trailer[0].replace("**", "").lstrip(" \t*-").split())
                yield Trailer(commit, line, ids, _HEDGE.findall(said.lower()))


def _id_in_link(link: re.Match[str]) -> str:
    return next(reversed(_ID.findall(link[0])), link[0])


def _listed(said: str) -> Iterator[str]:
    done = 0
    for name in _ID.finditer(said):
        if not _LISTS.search(said[done : name.start()]):
            return
        yield name[0].lower()
        done = name.end()


class Neighbours:
    """The repository's other projects and folders of reviews, whose ids we do not know."""

    def __init__(self, codebase: Codebase, repository: Repository, reviews: tuple[str, ...]) -> None:
        self._codebase, self._repository, self._reviews = codebase, repository, reviews

    def may_own(self, commit: Commit) -> bool:
        """Whether its trailer may be about their reviews. The project nearest to a changed file owns it."""
        if any(root.only for root in self._codebase.roots):
            return True
        ours = {self._codebase.git.prefix, *filter(None, map(_home_of, self._reviews))}
        homes = sorted(ours | self._homes, key=len, reverse=True)
        owners = {
            next((home for home in homes if path.startswith(home)), None)
            for _, *paths in commit.changes
            for path in paths
        }
        is_shared = bool(self._homes or self._codebase.git.prefix)
        return is_shared and not (owners and owners <= ours - self._homes)

    @cached_property
    def _homes(self) -> set[str]:
        own = (*self._reviews, self._codebase.git.prefix + CONFIG_NAME)
        homes = (_home_of(path) for path in self._repository.files if not path.startswith(own))
        return {home for home in homes if home is not None}


def _home_of(path: str) -> str | None:
    """The folder of the project that a file of reviews or settings belongs to, such as "services/api/"."""
    for mark in (*DEFAULT_ROOTS, CONFIG_NAME):
        if (start := f"/{path}/".find(f"/{mark}/")) >= 0:
            return path[:start]
    return None
