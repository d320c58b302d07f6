"""The JSON of local tools, retold in the common shape so that one reader reads them all."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sitegen.readers.fields import value_at
from sitegen.readers.github.bodies import NO_CONCERN
from sitegen.readers.github.bots import by_importance
from sitegen.readers.json_stream import Stream
from sitegen.readers.prose import first_sentence
from sitegen.readers.tools.printed import read_instructions

Json = dict[str, Any]

_EVENTS = frozenset({"review_context", "status", "heartbeat", "finding", "complete", "error"})
# PR-Agent's short denial, worded as in its comments or as "false" or "None found".
_NO_CONCERN = re.compile(
    rf"(?={NO_CONCERN.pattern}|(?:false|none \w+)\.?\Z)(?:no|none|n/a|false)\b[^\n]{{0,60}}", re.IGNORECASE
)
# reviewdog's JSON may give a severity by its number.
_RD_SEVERITIES = {"1": "ERROR", "2": "WARNING", "3": "INFO", "0": None, "UNKNOWN_SEVERITY": None}


@dataclass(frozen=True)
class Report:
    tool: str
    content: Json | list[Any]
    failure: str | None = None  # Why it is unfinished, as a sentence.


def report_in(stream: Stream) -> Report | None:
    """A stream of objects and one list of them are the same thing."""
    items = [item for value in stream.values for item in (value if isinstance(value, list) else [value])]
    objects = [item for item in items if isinstance(item, dict)]
    return next(filter(None, (dialect(objects, items) for dialect in _DIALECTS)), None) if objects else None


def _text(value: object, *keys: str) -> str:
    found = value_at(value, *keys)
    return found.strip() if isinstance(found, str) else ""


def _each(items: object, retell: Callable[[Json], Json]) -> Any:
    """Whatever is no object stays, for the reader to report."""
    if not isinstance(items, list):
        return None
    return [retell(item) if isinstance(item, dict) else item for item in items]


def _coderabbit(objects: list[Json], items: list[Any]) -> Report | None:
    events = [event for event in objects if _text(event, "type") in _EVENTS]
    own_keys = ("codegenInstructions", "fileName", "reviewType", "errorType")
    if not any(key in event for event in events for key in own_keys) and not any(
        _text(event, "status") in ("review_completed", "review_skipped") for event in events
    ):
        return None
    last = {event["type"]: event for event in events}
    end = last.get("complete")
    failure = None
    if "error" in last and (end is None or events[-1] is last["error"]):
        failure = (
            f"CodeRabbit stopped with an error: {_text(last['error'], 'message') or 'no cause is given'}"
        )
    elif end is None:
        failure = "The stream has no `complete` event, so the review did not finish."
    elif _text(end, "status") not in ("", "review_completed") or _text(end, "outcome") == "failed":
        failure = f"CodeRabbit did not review it all: {_text(end, 'message') or _text(end, 'status')}"
    elif end.get("unreviewedFileCount"):
        failure = "CodeRabbit left some files unreviewed."
    content = {
        "findings": [_rabbit_finding(event) for event in events if event["type"] == "finding"],
        "branch": value_at(last, "review_context", "currentBranch"),
        "total_findings": value_at(end, "findings"),
    }
    return Report("coderabbit", content, failure)


def _rabbit_finding(event: Json) -> Json:
    instructions = _text(event, "codegenInstructions")
    said, line, end = read_instructions(instructions)
    text = _text(event, "comment") or said
    suggestions = event.get("suggestions")
    code = [item for item in suggestions if isinstance(item, str)] if isinstance(suggestions, list) else []
    return {
        "title": _text(event, "title") or first_sentence(text),
        "description": text,
        "severity": "info" if event.get("severity") == "none" else event.get("severity"),
        "file": event.get("fileName"),
        "line": event.get("startLine") or line,
        "end_line": event.get("endLine") or end,
        "suggestion": "\n\n".join(f"````\n{item}\n````" for item in code),
    }


def _is_diagnostic(item: Json) -> bool:
    has_range = isinstance(value_at(item, "location", "range", "start"), dict)
    return "message" in item and bool(_text(item, "location", "path")) and (has_range or "source" in item)


def _reviewdog(objects: list[Json], items: list[Any]) -> Report | None:
    top = objects[0]
    listed = top.get("diagnostics")
    if len(items) == 1 and isinstance(listed, list):
        if not _text(top, "source", "name") and not any(
            isinstance(d, dict) and _is_diagnostic(d) for d in listed
        ):
            return Report("reviewdog", {"findings": []}) if top == {"diagnostics": []} else None
    elif top.keys() <= {"source", "severity"} and _text(top, "source", "name") and len(items) == 1:
        listed = []  # Protocol buffers leave an empty list out.
    elif _is_diagnostic(top):
        listed = items
    else:
        return None

    def retell(item: Json) -> Json:
        stated = (item.get("severity"), top.get("severity") if listed is not items else None)
        words = (_RD_SEVERITIES.get(str(word), word) for word in stated)
        kept = {key: value for key, value in item.items() if key not in ("code", "source")}
        return {
            **kept,
            "severity": next(filter(None, words), None),
            "rule": value_at(item, "code", "value"),
            "documentation": value_at(item, "code", "url"),
        }

    names = {_text(item, "source", "name") for item in (top, *listed)} - {""}
    tool = _text(top, "source", "name") if listed is not items else ""
    return Report(
        tool or (names.pop() if len(names) == 1 else "reviewdog"), {"findings": _each(listed, retell)}
    )


def _code_quality(objects: list[Json], items: list[Any]) -> Report | None:
    if not all(key in objects[0] for key in ("description", "location")) or objects[0].keys().isdisjoint(
        ("check_name", "fingerprint")
    ):
        return None

    def retell(item: Json) -> Json:
        place = item.get("location")
        if isinstance(place, dict) and "positions" in place:
            item = {**item, "location": {"lines": place["positions"], **place, "positions": None}}
        # Every entry's type is "issue".
        categories = item.get("categories")
        category = categories[0] if isinstance(categories, list) and categories else item.get("category")
        return {**item, "type": None, "category": category}

    return Report("code-quality", _each(items, retell))


def _pr_agent(objects: list[Json], items: list[Any]) -> Report | None:
    review = objects[0].get("review", objects[0])
    suggestions = objects[0].get("code_suggestions")
    if isinstance(review, dict) and "key_issues_to_review" in review:
        listed = review["key_issues_to_review"]
        findings = (
            [] if not listed or _NO_CONCERN.fullmatch(str(listed).strip()) else _each(listed, _key_issue)
        )
        concern = _text(review, "security_concerns")
        if findings is not None and concern and not _NO_CONCERN.fullmatch(concern):
            findings.append(
                {"title": first_sentence(concern), "description": concern, "category": "Security"}
            )
        rest = {
            key: value
            for key, value in review.items()
            if key not in ("key_issues_to_review", "security_concerns")
        }
        return Report("pr-agent", {**rest, "findings": findings})
    if isinstance(suggestions, list) and all(
        "relevant_file" in item for item in suggestions if isinstance(item, dict)
    ):
        return Report("pr-agent", {"findings": _each(suggestions, _code_suggestion)})
    return None


def _key_issue(item: Json) -> Json:
    """Its header is a kind, such as "Possible Bug", which many findings share."""
    text = _text(item, "issue_content")
    return {
        "title": first_sentence(text) or _text(item, "issue_header"),
        "description": text,
        "category": item.get("issue_header"),
        "file": item.get("relevant_file"),
        "line": item.get("start_line"),
        "end_line": item.get("end_line"),
    }


def _code_suggestion(item: Json) -> Json:
    score, code = item.get("score"), _text(item, "improved_code")
    return {
        "title": _text(item, "one_sentence_summary"),
        "description": item.get("suggestion_content"),
        "severity": by_importance(score) if isinstance(score, int) else None,
        "category": item.get("label"),
        "file": item.get("relevant_file"),
        "line": item.get("relevant_lines_start"),
        "end_line": item.get("relevant_lines_end"),
        "suggestion": code and f"````\n{code}\n````",
    }


def _claude(objects: list[Json], items: list[Any]) -> Report | None:
    top = objects[0]
    is_wrapped = len(items) == 1 and isinstance(top.get("findings"), list)
    listed = top["findings"] if is_wrapped else items
    keys = {key for item in listed if isinstance(item, dict) for key in item}
    is_action = is_wrapped and isinstance(top.get("analysis_summary"), dict)
    # Other reviewers ask for a scenario too, but beside a title.
    is_list = keys >= {"summary", "failure_scenario"} or keys >= {"exploit_scenario", "recommendation"}
    if not (
        is_action
        or (is_list and keys.isdisjoint(("title", "id")))
        or top == {"level": top.get("level"), "findings": []}
    ):
        return None

    def retell(item: Json) -> Json:
        return (
            {"description": item.get("failure_scenario"), **item, "failure_scenario": None}
            if "description" not in item
            else item
        )

    findings = _each(listed, retell)
    is_unfinished = value_at(top, "analysis_summary", "review_completed") is False
    failure = "Its `review_completed` is false, so the review did not finish." if is_unfinished else None
    return Report("claude", {**top, "findings": findings} if is_wrapped else findings, failure)


_DIALECTS = (_coderabbit, _reviewdog, _code_quality, _pr_agent, _claude)
