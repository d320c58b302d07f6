"""Lists the hits in Ruff's and Biome's raw output, and applies the contract's policy to each."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sitegen.collect.batch import Intake
from sitegen.collect.jsontext import parse_json
from sitegen.model import StaticHit
from sitegen.readers.code_paths import repository_path

# Every other family blocks: F, E and W by the contract, and those that it does not list.
_WARNING_FAMILIES = frozenset({"I", "SIM", "ARG", "UP", "B"})

_RULE = r"(?P<rule>[A-Z]{1,8}\d{1,5}\b|[a-z]{2,20}(?:-[a-z]{2,20}){1,8}(?=:)|SyntaxError)"
_PLACE = r"(?P<path>[^\s|].{0,400}?):(?:cell \d+:)?(?P<line>\d{1,7}):\d{1,7}"
_MESSAGE = r":? (?:\[\*\] )?(?P<message>.*)"
# "src/a.py:1:8: F401 [*] `os` imported but unused".
_RUFF_CONCISE = re.compile(rf"{_PLACE}: {_RULE}{_MESSAGE}")
# "F401 [*] `os` imported but unused" or "error[F401]: ...", over " --> src/a.py:1:8".
_RUFF_HEAD = re.compile(rf"(?:(?:error|warning)\[)?{_RULE}\]?(?:\[\*\])?{_MESSAGE}")
_RUFF_ARROW = re.compile(rf"--> {_PLACE}")
# An agent's own table of the output: "| SIM102 | 2 | Nested if statements |".
_RUFF_TALLY = re.compile(
    rf"\| ?`?{_RULE}`? {{0,40}}\| {{0,40}}(?P<count>\d{{1,6}}) {{0,40}}\|(?P<message>[^|]*)"
)
# "src/a.ts:3:1 lint/style/useConst  FIXABLE  ━━━━", "src/a.ts format ━━━━".
_BIOME_HEAD = re.compile(
    r"(?P<path>\S.{0,400}?)(?::(?P<line>\d{1,7}):\d{1,7})? "
    r"(?P<rule>(?:lint|assist|suppressions)/[\w/]{1,80}|format|parse|organizeImports)"
    r" {1,3}(?:[A-Z]{1,12} {1,3})?━"
)
# The message under it: "× Use const instead."
_BIOME_MESSAGE = re.compile(r"[×✖!⚠iℹ] (?P<message>.+)")
# A colour code, whose escape character was replaced on reading.
_COLOUR = re.compile("\ufffd\\[[0-9;]{0,20}m")
# Where JSON output starts: a line that opens a list of objects, or an object.
_JSON_START = re.compile(r'^(?:\[\s{0,200}\{|\{\s{0,200}")', re.MULTILINE)
# What each tool prints for no hit: "All checks passed!", "[]", "Checked 3 files in 9ms. No fixes applied."
_CLEAN = re.compile(
    r"^(?:All checks passed|\[\]$|Checked \d+ files? in \S+ No fixes (?:applied|needed)\.$)", re.M
)
# A total, which says that there were hits: "Found 2 errors."
_TOTAL = re.compile(r"Found \d")


def hits_in(tool: str, output: str, intake: Intake) -> list[StaticHit] | None:
    """None where the output is in no form that we know, so that it never passes for a clean one."""
    read_lines = {"ruff": _ruff_lines, "biome": _biome_lines}.get(tool)
    if read_lines is None:
        return None
    output = _COLOUR.sub("", output)
    found = list(_json_entries(output)) or list(read_lines([line.strip() for line in output.split("\n")]))
    hits = [_hit(tool, entry, intake) for entry in found]
    return hits if hits or (_CLEAN.search(output) and not _TOTAL.search(output)) else None


def _hit(tool: str, entry: dict[str, Any], intake: Intake) -> StaticHit:
    rule, path, line = str(entry.get("rule") or "syntax"), entry.get("path"), str(entry.get("line"))
    return StaticHit(
        rule=rule,
        message=str(entry.get("message") or "").strip(),
        path=repository_path(path, intake) if path and isinstance(path, str) else None,
        line=int(line) if line.isdecimal() and len(line) < 8 else None,
        blocking=tool != "ruff" or rule.rstrip("0123456789") not in _WARNING_FAMILIES,
        count=int(entry.get("count") or 1),
    )


def _ruff_lines(lines: list[str]) -> Iterator[dict[str, Any]]:
    tally, listed = [], False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if (arrow := _RUFF_ARROW.match(following)) and (head := _RUFF_HEAD.match(line)):
            listed = True
            yield head.groupdict() | arrow.groupdict()
        elif concise := _RUFF_CONCISE.match(line):
            listed = True
            yield concise.groupdict()
        elif (row := _RUFF_TALLY.match(line)) and int(row["count"]):
            tally.append(row.groupdict())
    yield from () if listed else tally


def _biome_lines(lines: list[str]) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines):
        if "━" in line and (head := _BIOME_HEAD.match(line)):
            message = next(filter(None, map(_BIOME_MESSAGE.match, lines[number + 1 : number + 4])), None)
            yield head.groupdict() | (message.groupdict() if message else {})


def _json_entries(output: str) -> Iterator[dict[str, Any]]:
    for start in islice(_JSON_START.finditer(output), 1):
        try:
            end = json.JSONDecoder().raw_decode(output, start.start())[1]
            value = parse_json(output[start.start() : end])[0]
        except (ValueError, RecursionError):
            return
        entries = _dig(value, "diagnostics") or value
        for entry in entries if isinstance(entries, list) else ():
            place = _dig(entry, "location")
            yield {
                "rule": _dig(entry, "code") or _dig(entry, "category"),
                "message": _dig(entry, "description") or _dig(entry, "message"),
                "path": _dig(entry, "filename") or _dig(place, "path", "file") or _dig(place, "path"),
                "line": _dig(place, "row") or _dig(place, "start", "line"),
            }


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
