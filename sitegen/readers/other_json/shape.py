"""Finds the lists of findings in JSON of any layout. A finding that isn't there is worse than one missed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sitegen.model.scales import GRAVE_SEVERITIES
from sitegen.readers.other_json import words
from sitegen.readers.other_json.record import Record, snake

_DEEPEST = 3
_SAMPLE = 50


@dataclass(frozen=True)
class FindingList:
    items: Any  # A list, unless the file is at fault.
    keys: tuple[str, ...] = ()  # From the top of the file down to the list, as written.
    holder: dict[str, Any] = field(default_factory=dict)  # The object that it stands in.


def finding_lists(content: object) -> list[FindingList]:
    """The lists nearest to the top, since deeper ones restate them. None means that this is no review."""
    if isinstance(content, list) and _are_findings(content, ""):
        return [FindingList(content)]
    level = list(_objects(content, ()))
    empty: list[FindingList] = []
    for depth in range(_DEEPEST):
        if found := _lists_at(level):
            return found
        if depth < 2:
            empty += [listed for keys, holder in level for listed in _unrated(holder, keys)]
        level = [
            inner
            for keys, holder in level
            for key, value in holder.items()
            if not _is_something_else(key)
            for inner in _objects(value, (*keys, key))
        ]
    return empty


def _objects(value: object, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    return (
        (keys, item) for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)
    )


def _is_something_else(key: str) -> bool:
    return "." not in key and not words.NOT_FINDINGS.isdisjoint(snake(key).split("_"))


def _lists_at(level: list[tuple[tuple[str, ...], dict[str, Any]]]) -> list[FindingList]:
    """Where one of several reviewers or files has findings, the others count too: one may have failed."""
    found = [(keys, holder, _lists_in(holder, keys)) for keys, holder in level]
    homes = {keys for keys, _, lists in found if lists}
    return [
        listed
        for keys, holder, lists in found
        if keys in homes
        for listed in lists or _promised(_all_lists(holder, keys)) or [FindingList([], (*keys, ""), holder)]
    ]


def _all_lists(holder: dict[str, Any], keys: tuple[str, ...]) -> dict[str, FindingList]:
    lists = {
        snake(key): FindingList(value, (*keys, key), holder)
        for key, value in holder.items()
        if isinstance(value, list) and not _is_something_else(key)
    }
    if not lists.keys().isdisjoint(("results", *words.MAIN_LISTS)):
        lists.pop("errors", None)  # They are the tool's own, however like findings they look.
    return lists


def _lists_in(holder: dict[str, Any], keys: tuple[str, ...]) -> list[FindingList]:
    # Under `findings`, keys only group: by severity, by file, by topic.
    grouped = bool(keys) and snake(keys[-1]) in words.MAIN_LISTS
    grouped = grouped and all(isinstance(value, list) for value in holder.values())
    lists = _all_lists(holder, keys)
    read = {name for name, listed in lists.items() if _are_findings(listed.items, name, grouped)}
    if main := next((name for name in words.MAIN_LISTS if name in read), None):
        # Beside the main list, only what it cannot hold adds to it: settled findings, or graver ones.
        added = {name for name in read if status_word(name) in words.STATUSES}
        if (graver := set(filter(_is_grave, lists))) and _are_minor(lists[main].items):
            added |= graver
        return [listed for name, listed in lists.items() if name == main or name in added]
    return [
        listed
        for name, listed in (lists.items() if read else ())
        if name in read or (listed.items and _promises_findings(name, grouped))
    ]


def _promised(lists: dict[str, FindingList]) -> list[FindingList]:
    return [listed for name, listed in lists.items() if listed.items and _promises_findings(name)]


def _promises_findings(name: str, grouped: bool = False) -> bool:
    """Whether a list of this name holds findings, whatever its items look like: `critical_issues`."""
    is_rated = status_word(name) in words.SEVERITIES
    return name in words.MAIN_LISTS or (
        is_rated and (grouped or name.rpartition("_")[2] in words.OTHER_LISTS)
    )


def _is_grave(name: str) -> bool:
    return _promises_findings(name) and words.SEVERITIES.get(status_word(name)) in GRAVE_SEVERITIES


def _are_minor(items: list[Any]) -> bool:
    stated = (Record(item).word((*words.SEVERITY, *words.RANK)) or "" for item in items)
    return all(words.SEVERITIES.get(snake(word), "high") not in GRAVE_SEVERITIES for word in stated)


def status_word(key: str) -> str:
    """What a list's key says of its findings: `resolved_issues` is "resolved"."""
    return "_".join(part for part in snake(key).split("_") if part not in words.FILLER) or snake(key)


def _are_findings(items: list[Any], name: str, grouped: bool = False) -> bool:
    sample = [Record(item).left for item in items[:_SAMPLE] if isinstance(item, dict)]
    return 2 * sum(_is_finding(item, name, grouped) for item in sample) >= max(len(sample), 1)


def _is_finding(item: dict[str, Any], name: str, grouped: bool) -> bool:
    if not any(isinstance(item.get(key), str) for key in (*words.TITLE, *words.DESCRIPTION)):
        return False
    stated = any(key in item for key in words.SEVERITY)
    rated, ranked = _is_rated(item, words.SEVERITY), _is_rated(item, words.RANK)
    placed = any(key in item for key in (*words.PATH, *words.PLACES))
    evidenced = placed or "evidence" in item
    last = name.rpartition("_")[2]
    if last == "findings" or grouped or (last != name and _promises_findings(name)):
        return stated or ranked or placed or status_word(name) in words.SEVERITIES
    if last in words.OTHER_LISTS or name in words.SEVERITIES:
        # A tracker's issues have a priority too, but no place in the code.
        return stated or (placed and (ranked or last != "comments")) or (ranked and evidenced)
    if not name:
        return rated or (placed and (ranked or ("line" in item and ("summary" in item or "title" in item))))
    return (rated or ranked) and evidenced


def _is_rated(item: dict[str, Any], keys: tuple[str, ...]) -> bool:
    return any(isinstance(item.get(key), str) and snake(item[key]) in words.SEVERITIES for key in keys)


def _unrated(holder: dict[str, Any], keys: tuple[str, ...]) -> Iterator[FindingList]:
    """The list of a clean review, or that of a review whose findings we cannot read."""
    signed = not set(map(snake, holder)).isdisjoint((*words.VERDICT, "reviewer", "reviewers"))
    for key, value in holder.items():
        if snake(key) in words.MAIN_LISTS and isinstance(value, list | None):
            clean = value == [] and (signed or (snake(key) == "findings" and not keys))
            if clean or (signed and not keys):
                promised = _promised(_all_lists(holder, keys))
                yield from (
                    FindingList(value, (*keys, key), holder),
                    *(p for p in promised if p.items is not value),
                )
                return
