"""Parses JSON as agents write it, mending only what has one possible meaning."""

import json
import re
from typing import Any

MAX_JSON_DEPTH = 100  # Far above what real reviewers write; docs/limits.md states it.

# A whole file inside one Markdown fence: "```json\n{...}\n```".
_FENCED = re.compile(r"\s*(`{3,}|~{3,})[ \t]*\w*[ \t]*\n(.*)\n[ \t]*\1\s*", re.DOTALL)
# A string, to be kept, or a comma before a closing bracket: `[1, 2,]`.
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])', re.DOTALL)
# Escapes to keep, then those that no page or terminal can carry: half a surrogate pair, a control character.
_ESCAPE = re.compile(
    r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2}|\\u000[0-8bcef]|\\u001[0-9a-f])",
    re.IGNORECASE,
)
_CONTAINERS = (dict, list)


class BadJson(ValueError):
    """Text that is not JSON, with the cause and place."""


def parse_json(text: str) -> tuple[Any, list[str]]:
    """The value, and what had to be mended to get it."""
    if not text.strip():
        raise BadJson("the file is empty")
    if "\\u" in text:
        text = _ESCAPE.sub(lambda escape: "\\ufffd" if escape[1] else escape[0], text)
    try:
        return _load(text, strict=True), []
    except json.JSONDecodeError as error:
        first_error = error
    repairs = []
    if fenced := _FENCED.fullmatch(text):
        text = "\n" * text.count("\n", 0, fenced.start(2)) + fenced[2]
        repairs.append("a Markdown fence around it")
    without_commas = _STRING_OR_TRAILING_COMMA.sub(lambda found: found[1] or " ", text)
    if without_commas != text:
        repairs.append("a trailing comma")
    for strict, more in ((True, []), (False, ["a raw line break in a string"])):
        try:
            return _load(without_commas, strict), repairs + more
        except json.JSONDecodeError as error:
            first_error = error if repairs else first_error
    cut_short = first_error.pos >= len(text.rstrip()) or first_error.msg.startswith("Unterminated")
    cause = "it ends too early" if cut_short else first_error.msg.removesuffix(" at")
    raise BadJson(f"{cause} (line {first_error.lineno}, column {first_error.colno})")


def _load(text: str, strict: bool) -> Any:
    try:
        value = json.loads(text, strict=strict, object_pairs_hook=_object, parse_constant=lambda _: None)
    except RecursionError:
        raise BadJson(f"it nests deeper than {MAX_JSON_DEPTH} levels") from None
    except (json.JSONDecodeError, BadJson):
        raise
    except ValueError:
        raise BadJson("it holds a number with thousands of digits") from None
    _check_depth(value)
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if merged[key] != value:
                raise BadJson(f"the key {key[:60]!r} stands twice in one object, with different values")
    return merged


def _check_depth(value: Any) -> None:
    level = [value] if isinstance(value, _CONTAINERS) else []
    for _ in range(MAX_JSON_DEPTH):
        if not level:
            return
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, _CONTAINERS)
        ]
    if level:
        raise BadJson(f"it nests deeper than {MAX_JSON_DEPTH} levels")
