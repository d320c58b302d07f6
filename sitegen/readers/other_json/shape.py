"""Finds the lists of findings in JSON of any layout. A finding that isn't there is worse than one missed."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sitegen.model import Detail
from sitegen.model.scales import GRAVE_SEVERITIES
from sitegen.readers.fields import as_markdown, label_of
from sitegen.readers.words.vocabulary import Vocabulary, built_in

# The keys that findings JSON uses, in the spelling that `snake` gives. Earlier names win.


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Lists.
MAIN_LISTS = _names("findings issues")
_OTHER_LISTS = frozenset(
    _names("findings issues comments problems violations vulnerabilities defects bugs concerns blockers nits")
)
# Words of a list's key that say nothing of its findings: "high_priority_issues" is "high".
_FILLER = _OTHER_LISTS | {"priority", "severity"}
# A list with one of these words in its key restates findings, or holds something else that looks like them.
_NOT_FINDINGS = frozenset(
    _names(
        "top key previous prior earlier known expected example examples sample schema properties template "
        "rules checks checklist criteria positive positives strengths praise recommendations actions action "
        "tasks todos steps plan roadmap risks tests cases scenarios requirements candidates raw duplicates "
        "events logs"
    )
)

# A finding's keys.
ID = _names("id finding_id issue_id")
TITLE = _names("title headline summary issue finding problem claim issue_text message")
DESCRIPTION = _names(
    "description body details detail explanation problem issue message comment summary finding text what"
)
SEVERITY = _names("severity issue_severity sev")
RANK = _names("priority level risk risk_level impact")  # These rate a finding only with a severity's word.
SUGGESTION = _names(
    "suggestion suggested_fix fix recommendation remediation recommended_fix proposed_fix required_fix "
    "required_change suggested_change solution"
)
STATUS = _names("status state disposition resolution verdict outcome")
RULING = _names("disposition resolution rejection_reason")
CATEGORY = _names("category type dimension area")
CONFIDENCE = _names("confidence confidence_score issue_confidence")
SNIPPET = _names("code_snippet snippet excerpt")
PATH = _names("file file_path path filename file_name filepath absolute_file_path relative_path")
LINE = _names("line start_line line_start line_number lines line_range line_numbers range start begin")
END_LINE = _names("end_line line_end end")
PLACES = _names("location locations code_location files affected_files where file_line")
REVIEWER = _names("reviewer reviewers reviewed_by agent agents found_by reported_by auditor tool")

# A run's keys.
FRAMES = _names("meta metadata review_metadata run_metadata run review summary review_range")
DATE = _names("date timestamp reviewed_at review_date generated_at created_at completed_at audit_date")
VERDICT = _names("verdict overall_verdict final_verdict decision overall_correctness")
OUTCOME = _names("status result recommendation overall")  # These give a verdict only with a verdict's word.
SUMMARY = _names("summary executive_summary overall_explanation overview overall_assessment")
COMMIT = _names("commit commit_sha reviewed_sha reviewed_commit head_sha sha head")
TOTAL = _names("total_findings findings_count finding_count total_issues issues_count issue_count")
PRAISE = _names("positives strengths praise positive_observations positive_findings")

PRAISE_WORDS = frozenset(_names("praise positive strength good"))


# A JSON object with no contract, in which any spelling of a key is as good as another.

# Where the words of a key meet: "startLine", "start-line", "Start line".
_JOINT = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+")


@lru_cache(maxsize=4096)
def snake(key: str) -> str:
    """One spelling for a key or a word, which keeps its words apart: `start_line`."""
    return _JOINT.sub("_", key[:200]).strip("_").lower()


class Record:
    """Values are taken out one by one, and what is left is shown as it stands."""

    def __init__(self, raw: object) -> None:
        items = raw.items() if isinstance(raw, dict) else ()
        self.left: dict[str, Any] = {snake(key): value for key, value in items if value not in (None, "")}

    def take(self, names: tuple[str, ...], kind: type | tuple[type, ...] = object) -> Any:
        """The first value of this type under one of the names."""
        for name in names:
            if name in self.left and isinstance(self.left[name], kind):
                return self.left.pop(name)
        return None

    def word(self, names: tuple[str, ...]) -> str | None:
        """A string or a number, on one line."""
        return " ".join(as_markdown(self.take(names, (str, int, float))).split()) or None

    def text(self, names: tuple[str, ...]) -> str:
        """Any value, as Markdown."""
        return as_markdown(self.take(names))

    def rest(self, ignored: Container[str] = ()) -> tuple[Detail, ...]:
        return tuple(
            Detail(label=label_of(key), text=text)
            for key, value in self.left.items()
            if key not in ignored and (text := as_markdown(value))
        )


# Tells a list of findings from any other list.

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
    return "." not in key and not _NOT_FINDINGS.isdisjoint(snake(key).split("_"))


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
    if not lists.keys().isdisjoint(("results", *MAIN_LISTS)):
        lists.pop("errors", None)  # They are the tool's own, however like findings they look.
    return lists


def _lists_in(holder: dict[str, Any], keys: tuple[str, ...]) -> list[FindingList]:
    # Under `findings`, keys only group: by severity, by file, by topic.
    grouped = bool(keys) and snake(keys[-1]) in MAIN_LISTS
    grouped = grouped and all(isinstance(value, list) for value in holder.values())
    lists = _all_lists(holder, keys)
    read = {name for name, listed in lists.items() if _are_findings(listed.items, name, grouped)}
    if main := next((name for name in MAIN_LISTS if name in read), None):
        # Beside the main list, only what it cannot hold adds to it: settled findings, or graver ones.
        added = {name for name in read if is_settled(status_word(name), built_in())}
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
    is_rated = status_word(name) in built_in().severities
    return name in MAIN_LISTS or (is_rated and (grouped or name.rpartition("_")[2] in _OTHER_LISTS))


def _is_grave(name: str) -> bool:
    return _promises_findings(name) and built_in().severities.get(status_word(name)) in GRAVE_SEVERITIES


def _are_minor(items: list[Any]) -> bool:
    stated = (Record(item).word((*SEVERITY, *RANK)) or "" for item in items)
    return all((built_in().severities.get(word) or "high") not in GRAVE_SEVERITIES for word in stated)


def is_severity(value: object) -> bool:
    """Whether the value is a severity's word and nothing more. A single letter could be anything."""
    vocabulary = built_in()
    return (
        isinstance(value, str)
        and not (len(value) == 1 and value.isascii())
        and (value in vocabulary.severities or value in vocabulary.ratings)
    )


def is_settled(word: str, vocabulary: Vocabulary) -> bool:
    """Whether the word is a status other than open, and no sentence."""
    is_a_word = word in vocabulary.statuses or "_" not in snake(word)
    return is_a_word and vocabulary.status_in(word) not in (None, "open", "passed")


def status_word(key: str) -> str:
    """What a list's key says of its findings: `resolved_issues` is "resolved"."""
    return "_".join(part for part in snake(key).split("_") if part not in _FILLER) or snake(key)


def _are_findings(items: list[Any], name: str, grouped: bool = False) -> bool:
    sample = [Record(item).left for item in items[:_SAMPLE] if isinstance(item, dict)]
    return 2 * sum(_is_finding(item, name, grouped) for item in sample) >= max(len(sample), 1)


def _is_finding(item: dict[str, Any], name: str, grouped: bool) -> bool:
    if not any(isinstance(item.get(key), str) for key in (*TITLE, *DESCRIPTION)):
        return False
    stated = any(key in item for key in SEVERITY)
    rated, ranked = _is_rated(item, SEVERITY), _is_rated(item, RANK)
    placed = any(key in item for key in (*PATH, *PLACES))
    evidenced = placed or "evidence" in item
    last = name.rpartition("_")[2]
    if last == "findings" or grouped or (last != name and _promises_findings(name)):
        return stated or ranked or placed or status_word(name) in built_in().severities
    if last in _OTHER_LISTS or name in built_in().severities:
        # A tracker's issues have a priority too, but no place in the code.
        return stated or (placed and (ranked or last != "comments")) or (ranked and evidenced)
    if not name:
        return rated or (placed and (ranked or ("line" in item and ("summary" in item or "title" in item))))
    return (rated or ranked) and evidenced


def _is_rated(item: dict[str, Any], keys: tuple[str, ...]) -> bool:
    return any(is_severity(item.get(key)) for key in keys)


def _unrated(holder: dict[str, Any], keys: tuple[str, ...]) -> Iterator[FindingList]:
    """The list of a clean review, or that of a review whose findings we cannot read."""
    signed = not set(map(snake, holder)).isdisjoint((*VERDICT, "reviewer", "reviewers"))
    for key, value in holder.items():
        if snake(key) in MAIN_LISTS and isinstance(value, list | None):
            clean = value == [] and (signed or (snake(key) == "findings" and not keys))
            if clean or (signed and not keys):
                promised = _promised(_all_lists(holder, keys))
                yield from (
                    FindingList(value, (*keys, key), holder),
                    *(p for p in promised if p.items is not value),
                )
                return
