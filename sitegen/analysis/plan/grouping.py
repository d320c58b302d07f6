"""Puts related problems together, in groups that one person or agent can finish in one change."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from sitegen.analysis.plan.work import Work, rank
from sitegen.model.scales import SEVERITY_RANK

Bond = Literal["withheld", "stated", "cause", "file", "none"]

# The same fix made over and over is less work than as many different ones.
_LARGEST: dict[Bond, int] = {"withheld": 25, "stated": 10, "cause": 10, "file": 5, "none": 1}
_FEWEST_TELLING_WORDS = 3
_CODE_SPAN = re.compile(r"`[^`]*`")  # "`retry`"


class Group(NamedTuple):
    bond: Bond
    members: list[Work]  # By rank.


def group(work: Iterable[Work]) -> list[Group]:
    """The groups, by the rank of their first members. None mixes an agent's work with a person's."""
    ranked = sorted(work, key=rank)
    causes = [_cause(item) for item in ranked]
    places = Counter(cause for cause, _ in set(zip(causes, (item.path for item in ranked), strict=True)))
    groups: list[Group] = []
    filling: dict[tuple[Bond, Hashable, str], Group] = {}
    for item, cause in zip(ranked, causes, strict=True):
        bond, shared = _bond(item, cause if cause and places[cause] > 1 else None)
        key = (bond, shared, item.assignment.type)
        if key not in filling or not _has_room(filling[key], item):
            filling[key] = Group(bond, [])
            groups.append(filling[key])
        filling[key].members.append(item)
    return groups


def _bond(item: Work, cause: Hashable) -> tuple[Bond, Hashable]:
    if item.finding is None:
        return "withheld", item.severity
    if item.stated_step and len(item.stated_step.related_issue_ids) > 1:
        return "stated", id(item.stated_step)
    if cause:
        return "cause", cause
    # Nothing grave may hide behind the title of an unrelated problem that happens to share its file.
    kind = item.finding.category if item.severity == "critical" else None
    if not item.path or (item.severity == "critical" and not kind):
        return "none", None
    return "file", (item.path, kind, item.assignment if item.assignment.type == "human_only" else None)


def _has_room(group: Group, item: Work) -> bool:
    """A step takes in what is one grade milder than its first problem, but no nit rides on a blocker."""
    first = group.members[0].severity
    near = SEVERITY_RANK[item.severity] - SEVERITY_RANK[first] <= 1 and item.severity != "unknown"
    return len(group.members) < _LARGEST[group.bond] and (
        near or item.severity == first or group.bond == "stated"
    )


def _cause(item: Work) -> tuple[str, str] | None:
    """Titles that differ only in the code that they name tell of one cause."""
    wording = _wording(item.finding.title) if item.finding else ""
    return (wording, item.severity) if wording else None


@lru_cache(maxsize=16384)
def _wording(title: str) -> str:
    words = (_CODE_SPAN.sub(" ", title) if "`" in title else title).split()
    plain = [word for word in words if word.isalpha() and (word.islower() or word.istitle())]
    if len(plain) < _FEWEST_TELLING_WORDS or len(plain) * 2 <= len(words):
        # Too little is left to go by, as in a language without spaces or capitals.
        return title.lower() if len(words) > 1 or not title.isascii() else ""
    return " ".join(plain).lower()
