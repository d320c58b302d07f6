"""The linters and test runners of a run. The status that the tool stored stands."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact
from sitegen.collect.jsontext import parse_json
from sitegen.model import StaticHit, StaticTool
from sitegen.readers.code_paths import repository_path
from sitegen.readers.fields import Fields, value_at
from sitegen.readers.reviewctl.agents import Records, read_record

Status = Literal["pass", "fail", "unknown", "skipped", "pending"]
_STATUSES: dict[str, Status] = {
    "PASS": "pass", "DONE": "pass", "FAIL": "fail", "FAILED": "fail", "INVALID": "fail", "UNKNOWN": "unknown",
    "SKIP": "skipped", "SKIPPED": "skipped", "PENDING": "pending", "MISSING": "pending",
}  # fmt: skip
# A file that names a tool: "statics/ruff_status.json", "statics/ruff.md". "ruff-report.md" is a copy.
_TOOL_FILE = re.compile(r"statics/([^/]+)(?:_status\.json|(?<!-report)\.md)", re.IGNORECASE)
_RULES_NAMED = 5


def read_statics(intake: Intake, records: Records) -> tuple[StaticTool, ...]:
    planned = {(entry.text("name") or "").lower(): entry for entry in records.plan.objects("statics")}
    gated = {
        (e.text("tool") or "").lower(): e for e in records.final.object("static_gate").objects("required")
    }
    summed = records.final.object("statics")
    on_disk = [
        named[1] for file in intake.batch.files if (named := _TOOL_FILE.fullmatch(intake.name_of(file)))
    ]
    nothing = records.plan.nested(None)
    return tuple(
        _tool(intake, name, planned.get(name, nothing), gated.get(name) or summed.object(name), name in gated)
        for name in dict.fromkeys(name.lower() for name in (*planned, *gated, *on_disk, *summed.raw) if name)
    )


def _tool(intake: Intake, name: str, planned: Fields, final: Fields, gated: bool) -> StaticTool:
    record = read_record(intake, f"statics/{name}_status.json")
    file = intake.file(f"statics/{name}.md")
    hits = _hits_in(name, intake.text(file, gap=False) or "", intake) if file else None
    stated = record.text("status") or final.text("status")
    if stated and stated.upper() not in _STATUSES:
        where = (record or final).file
        intake.warn("unknown-value", f"{name} has the status {stated!r}, which is not known.", where)
    status = _STATUSES.get(stated.upper(), "unknown") if stated else _by_policy(hits, has_output=bool(file))
    flags = (planned.boolean("required"), record.boolean("required"))
    required = next((flag for flag in flags if flag is not None), gated)
    execution = record.object("execution")
    blocking, warning = execution.integer("blocking_issues"), execution.integer("warning_issues")
    if hits is not None:
        blocking, warning = (sum(hit.count for hit in hits if hit.blocking is kind) for kind in (True, False))
    elif status == "unknown":
        blocking = warning = None  # The tool stores zeros when it cannot read the output.
    tool = StaticTool(
        name=name,
        status=status,
        stated_status=stated,
        required=required,
        blocks=required and status not in ("pass", "skipped"),
        reason=execution.text("reason")
        or record.text("reason")
        or final.text("reason")
        or planned.text("reason")
        or "",
        blocking_count=blocking,
        warning_count=warning,
        hits=tuple(hits or ()),
    )
    if file and hits:
        _tell_policy(intake, tool, file)
    return tool


def _by_policy(hits: list[StaticHit] | None, has_output: bool) -> Status:
    if hits is None:
        return "unknown" if has_output else "pending"
    return "fail" if any(hit.blocking for hit in hits) else "pass"


def _tell_policy(intake: Intake, tool: StaticTool, file: Artifact) -> None:
    if tool.status == "pass" and tool.blocking_count:
        message = f"{tool.name} is stored as {tool.stated_status}, but its output has hits that block."
        intake.warn("verdict-mismatch", message, file)
    if not intake.checking:
        return
    # A hit is a fault of the code, not of the artifact, so it never fails the check.
    for blocking, count in ((True, tool.blocking_count), (False, tool.warning_count)):
        if rules := list(dict.fromkeys(hit.rule for hit in tool.hits if hit.blocking is blocking)):
            named = ", ".join(rules[:_RULES_NAMED]) + " and more" * (len(rules) > _RULES_NAMED)
            kind = "blocking" if blocking else "non-blocking"
            message = f"{tool.name} has {count} {kind} hit{'s' * (count != 1)}: {named}."
            intake.warn("static-blocking" if blocking else "static-warning", message, file)


# Lists the hits in Ruff's and Biome's raw output, and applies the contract's policy to each.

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


def _hits_in(tool: str, output: str, intake: Intake) -> list[StaticHit] | None:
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
        entries = value_at(value, "diagnostics") or value
        for entry in entries if isinstance(entries, list) else ():
            place = value_at(entry, "location")
            yield {
                "rule": value_at(entry, "code") or value_at(entry, "category"),
                "message": value_at(entry, "description") or value_at(entry, "message"),
                "path": value_at(entry, "filename")
                or value_at(place, "path", "file")
                or value_at(place, "path"),
                "line": value_at(place, "row") or value_at(place, "start", "line"),
            }
