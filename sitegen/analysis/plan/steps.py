"""Words each group of problems as a step of the plan."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from sitegen.analysis.plan.prompt import write_prompt
from sitegen.analysis.plan.work import NO_FINDING, Eligibility, Work, rank, reasons, said_by_source
from sitegen.model import Finding, Recommendation
from sitegen.model.scales import SEVERITY_RANK, worst
from sitegen.text.phrases import adjective, by_severity, counted

# Puts related problems together, in groups that one person or agent can finish in one change.

Bond = Literal["withheld", "stated", "cause", "file", "none"]

# The same fix made over and over is less work than as many different ones.
_LARGEST: dict[Bond, int] = {"withheld": 25, "stated": 10, "cause": 10, "file": 5, "none": 1}
_FEWEST_TELLING_WORDS = 3
_CODE_SPAN = re.compile(r"`[^`]*`")  # "`retry`"


class _Group(NamedTuple):
    bond: Bond
    members: list[Work]  # By rank.


def _group(work: Iterable[Work]) -> list[_Group]:
    """The groups, by the rank of their first members. None mixes an agent's work with a person's."""
    ranked = sorted(work, key=rank)
    causes = [_cause(item) for item in ranked]
    places = Counter(cause for cause, _ in set(zip(causes, (item.path for item in ranked), strict=True)))
    groups: list[_Group] = []
    filling: dict[tuple[Bond, Hashable, str], _Group] = {}
    for item, cause in zip(ranked, causes, strict=True):
        bond, shared = _bond(item, cause if cause and places[cause] > 1 else None)
        key = (bond, shared, item.assignment.type)
        if key not in filling or not _has_room(filling[key], item):
            filling[key] = _Group(bond, [])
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


def _has_room(group: _Group, item: Work) -> bool:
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


# Words each group of problems as a step of the plan.

_BONDS = {
    "stated": "that their review planned as one step",
    "cause": "of one kind",
    "file": "in one file",
}


def make_steps(work: Iterable[Work], *, with_prompts: bool) -> tuple[Recommendation, ...]:
    return tuple(_step(priority, each, with_prompts) for priority, each in enumerate(_group(work), start=1))


def complete_stated_step(
    step: Recommendation, findings: Mapping[str, Finding], eligibility: Eligibility
) -> Recommendation:
    """A step of a run's own plan, with what its author left out."""
    named = [findings[name] for name in step.related_issue_ids if name in findings]
    assignments = [eligibility.of(finding, finding.severity) for finding in named] or [NO_FINDING]
    assignment = said_by_source(step) or max(assignments, key=lambda each: each.type == "human_only")
    kept = step.type and step.type_reason
    return step.model_copy(
        update={
            "type": step.type or assignment.type,
            "type_reason": step.type_reason if kept else assignment.reason,
            "severity": worst(item.severity for item in named)
            if step.severity == "unknown"
            else step.severity,
            "reasons": step.reasons or ("its place in the run's own plan",),
        }
    )


def _step(priority: int, group: _Group, with_prompt: bool) -> Recommendation:
    members, first = group.members, group.members[0]
    why = reasons(first)
    if len(members) > 1 and group.bond in _BONDS:
        why.append(f"{len(members)} issues {_BONDS[group.bond]}")
    return Recommendation(
        priority=priority,
        title=_title(group),
        description=_description(group),
        related_issue_ids=tuple(name for member in members for name in member.ids),
        type=first.assignment.type,
        severity=first.severity,
        reasons=tuple(why),
        type_reason=first.assignment.reason,
        prompt=write_prompt(members) if with_prompt and first.finding else "",
    )


def _title(group: _Group) -> str:
    first, more = group.members[0], len(group.members) - 1
    if first.finding is None:
        return counted(more + 1, f"withheld {adjective(first.severity)} issue")
    if not more:
        return first.finding.title
    if group.bond == "stated" and first.stated_step:
        return first.stated_step.title
    name = (first.path or "").rstrip("/").rpartition("/")[2].replace("`", "'")
    return f"{first.finding.title} (and {more} more {f'in `{name}`' if group.bond == 'file' else 'like it'})"


def _description(group: _Group) -> str:
    first = group.members[0]
    if first.finding is None:
        return "Only severity, state and dates are public."
    if len(group.members) == 1:
        return first.finding.suggestion or first.finding.agent_prompt or _own_description(first)
    if group.bond == "stated" and first.stated_step and first.stated_step.description:
        return first.stated_step.description
    counts = by_severity(member.severity for member in group.members)
    return f"Fix these {len(group.members)} issues {_BONDS[group.bond]} together: {counts}."


def _own_description(work: Work) -> str:
    if work.finding and work.finding.manual_steps:
        return "\n".join(
            f"{number}. {text}" for number, text in enumerate(work.finding.manual_steps, start=1)
        )
    return "The review suggests no fix."
