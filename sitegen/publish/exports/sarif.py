"""The open issues as one SARIF 2.1.0 run, within the limits of GitHub's code scanning."""

import os
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from pydantic_core import to_json

from sitegen.analysis.gate import doubts_of_reviews
from sitegen.analysis.security import is_about_security
from sitegen.model import Finding, History, Issue, Location
from sitegen.model.ids import digest
from sitegen.model.scales import Severity
from sitegen.project import Project
from sitegen.publish.exports import places_of, with_leads
from sitegen.text.phrases import adjective

MAX_RESULTS = 25_000

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# All messages together, in bytes. That keeps a file under 10 MB gzipped, however badly they compress.
_TEXT_BUDGET = 8_000_000
_LONGEST_MESSAGE = 8_000
_LAST_LINE = 2**31 - 1
# Per severity: SARIF's level, and a score in the band that GitHub gives that name.
_GRADES: dict[Severity, tuple[str, str | None]] = {
    "critical": ("error", "9.5"),
    "high": ("error", "8.0"),
    "medium": ("warning", "5.5"),
    "low": ("note", "2.0"),
    "info": ("note", "0.1"),
    "unknown": ("warning", None),
}
# What SARIF reads as an argument's place, and as the end of a link's text: "{0}", "](".
_PLACEHOLDER = re.compile(r"\{\d+\}")
_LINK_MIDDLE = "]("


class _Rule(NamedTuple):
    """Reviewers have no rules, and ids must last. `security-severity` is set per rule, hence these twelve."""

    security: bool
    severity: Severity

    @property
    def id(self) -> str:
        return f"{'security' if self.security else 'review'}/{self.severity}"

    def descriptor(self) -> dict[str, Any]:
        level, score = _GRADES[self.severity]
        name = f"{adjective(self.severity).capitalize()} {'security' if self.security else 'review'} issue"
        properties: dict[str, Any] = {"tags": ["code-review", *["security"] * self.security]}
        if self.security and score:
            properties["security-severity"] = score
        return {
            "id": self.id,
            "name": name.title().replace(" ", ""),
            "shortDescription": {"text": name},
            "fullDescription": {"text": f"{name} that a code reviewer reported, and that is still open."},
            "help": {"text": "Fix what the message describes, or record a decision with `sitegen triage`."},
            "defaultConfiguration": {"level": level},
            "properties": properties,
        }


def export_sarif(history: History, project: Project) -> Iterator[bytes]:
    still_open = with_leads(history, (issue for issue in history.issues if issue.is_open))
    listed = still_open[:MAX_RESULTS]
    rules = [_Rule(is_about_security(lead), issue.severity) for issue, lead, _ in listed]
    room = min(_LONGEST_MESSAGE, _TEXT_BUDGET // max(len(listed), 1))
    driver = {
        "name": "sitegen",
        "semanticVersion": version("review-sitegen"),
        "rules": [rule.descriptor() for rule in sorted(set(rules))],
    }
    notes = [{"level": "warning", "message": {"text": text}} for text in _caveats(history, len(still_open))]
    places = [places_of(*item, project) for item in listed]
    fingerprints = _fingerprints_of(
        _Result(issue.id, rule.id, project.codebase(run.root).top, own[0].path, _start(own[0]))
        for (issue, _, run), rule, own in zip(listed, rules, places, strict=True)
    )
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [
            _result(issue, _message(issue, lead, room), rule, own, fingerprints[issue.id])
            for (issue, lead, _), rule, own in zip(listed, rules, places, strict=True)
        ],
    }
    yield to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + b"\n"


def _caveats(history: History, open_issues: int) -> Iterator[str]:
    if open_issues > MAX_RESULTS:
        yield f"Only the gravest {MAX_RESULTS:,} of {open_issues:,} open issues are listed."
    yield from doubts_of_reviews(history)
    if any(diagnostic.gap for diagnostic in history.diagnostics):
        yield "Some files could not be read, and may hold more findings."


def _result(issue: Issue, text: str, rule: _Rule, places: list[Location], fingerprint: str) -> dict[str, Any]:
    first, *others = map(_location, places)
    result = {
        "ruleId": rule.id,
        "level": _GRADES[issue.severity][0],
        "message": {"text": text},
        "locations": [first],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint, "sitegenIssue/v1": issue.id},
        "properties": {"severity": issue.severity, "state": issue.state}
        | ({"outlook": issue.outlook} if issue.outlook else {})
        | ({"owner": issue.owner} if issue.owner else {}),
    }
    if issue.link:
        result["workItemUris"] = [quote(issue.link, safe="%/:?#[]@!$&'()*+,;=")]
    if others:
        result["relatedLocations"] = [{"id": number, **place} for number, place in enumerate(others, 1)]
    return result


def _message(issue: Issue, lead: Finding, room: int) -> str:
    fix = lead.suggestion and f"Suggested fix: {lead.suggestion}"
    text = "\n\n".join(filter(None, (issue.title, lead.description, fix))) or "Untitled issue"
    if len(data := text.encode()) > room:
        text = data[:room].decode(errors="ignore") + "…"
    if _PLACEHOLDER.search(text):
        text = text.replace("{", "{{").replace("}", "}}")
    if _LINK_MIDDLE in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return text


def _location(place: Location) -> dict[str, Any]:
    region = {"startLine": _start(place)}
    if place.end_line and _start(place) < place.end_line <= _LAST_LINE:
        region["endLine"] = place.end_line
    return {"physicalLocation": {"artifactLocation": {"uri": quote(place.path)}, "region": region}}


def _start(place: Location) -> int:
    return place.line if place.line and 0 < place.line <= _LAST_LINE else 1


# The `primaryLocationLineHash` by which code scanning knows an alert again.
#
# GitHub's upload action works out the same value and warns of any other, so this follows its recipe: a
# polynomial hash of the 100 UTF-16 units from the start of the line, without spaces and tabs.

_UNITS = 100
_BASE = 37
_END_OF_FILE = "\uffff"
_LARGEST_FILE = 2 * 1024 * 1024
_LINE_END = re.compile(r"\r\n?")


class _Result(NamedTuple):
    issue: str
    rule: str
    top: Path
    path: str
    line: int


def _fingerprints_of(results: Iterable[_Result]) -> dict[str, str]:
    """By issue. Without a line to hash, or where an issue of the rule has that line, it is made of the id."""
    by_file = defaultdict(list)
    for result in results:
        by_file[result.top / result.path].append(result)
    fingerprints = {}
    for file, own in by_file.items():
        text = _read(file)
        hashes = {} if text is None else line_hashes(text, {result.line for result in own})
        taken = set()
        for result in own:
            is_free = result.line in hashes and (result.rule, result.line) not in taken
            taken.add((result.rule, result.line))
            fingerprints[result.issue] = (
                hashes[result.line] if is_free else f"{digest(result.issue, length=16)}:1"
            )
    return fingerprints


def line_hashes(text: str, wanted: set[int]) -> dict[int, str]:
    """Each hash ends in how many lines so far have had it."""
    squeezed = _LINE_END.sub("\n", text).replace(" ", "").replace("\t", "") + _END_OF_FILE
    seen: Counter[str] = Counter()
    hashes, start = {}, 0
    for number, line in enumerate(squeezed.split("\n")[: max(wanted)], 1):
        window = squeezed[start : start + _UNITS]
        seen[window] += 1
        start += len(line) + 1
        if number in wanted:
            value = 0
            for unit in array("H", window.ljust(_UNITS, "\0").encode("utf-16"))[1 : _UNITS + 1]:
                value = (value * _BASE + unit) % 2**64
            hashes[number] = f"{value:x}:{seen[window]}"
    return hashes


def _read(file: Path) -> str | None:
    """A review chooses the path, so no link may lead it out of the repository."""
    try:
        if Path(os.path.realpath(file)) != file or not file.is_file() or file.stat().st_size > _LARGEST_FILE:
            return None
        return file.read_bytes().decode("utf-8", "replace")
    except (OSError, ValueError):
        return None
