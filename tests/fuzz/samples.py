"""Sound artifacts of every format and layout. A sample is one run's files, by their paths in a root."""

import json
from functools import cache

from tests.readers.council import artifacts as council
from tests.readers.ultra import artifacts as ultra
from tests.support import CHECKOUT, EXAMPLE, load
from tests.support.artifacts import issue, report, result, run_folder, sarif

ARCHIVED = CHECKOUT / "tests/fixtures/version-1/archived-run.json"

_RULE = {
    "id": "S608",
    "shortDescription": {"text": "SQL built from a string"},
    "messageStrings": {"M1": {"text": "Query built from {0}"}},
    "defaultConfiguration": {"level": "error"},
    "helpUri": "https://example.com/rules/S608",
    "properties": {"security-severity": "8.1", "tags": ["security"]},
}
_REGION = {"startLine": 4, "endLine": 6, "snippet": {"text": "run(query + name)"}}
_SARIF = sarif(
    result("Café import is unused", level="note", ruleId="F401", suppressions=[{"kind": "inSource"}]),
    result(
        message={"id": "M1", "arguments": ["name"]},
        ruleIndex=0,
        baselineState="new",
        partialFingerprints={"hash/v1": "4be1c09a"},
        locations=[{"physicalLocation": {"artifactLocation": {"index": 0}, "region": _REGION}}],
        fixes=[{"description": {"text": "Bind the value."}}],
    ),
    driver={"version": "1.2.0", "rules": [_RULE]},
    artifacts=[{"location": {"uri": "rates.py", "uriBaseId": "SRC"}}],
    originalUriBaseIds={"SRC": {"uri": "src/"}},
    invocations=[{"executionSuccessful": True, "endTimeUtc": "2026-03-02T08:00:00Z"}],
    versionControlProvenance=[{"revisionId": ultra.HEAD, "branch": "main"}],
)
_FINDINGS = [
    {"id": "R1", "title": "Café total is wrong", "severity": "high", "file": "src/rates.py", "line": 7},
    {"message": "Slow", "priority": "P3", "location": "src/bulk.py:3-9", "status": "fixed", "confidence": 80},
]
_PROSE = """# Review of the rates, round 2

**Date:** 5 March 2026, 6:00 PM UTC
**Verdict:** Request changes (1 critical, 2 minor)

| # | Severity | Finding | Where | Confidence | Status |
|---|---|---|---|---|---|
| 1 | Critical | Rates are cached for ever | `src/rates.py:4-9` | 90% | Open |
| 2 | Minor | Zones are guessed | src/rates.py#L12 | 7/10 | Fixed in 4be1c09 |

## Minor issues (1)

1. **[P3] The label has no date** (`src/labels.py`, lines 3, 8)
   - Fix: print it.

## Resolved since round 1

- [x] ~~#3 Refunds round down~~
"""


@cache
def samples():
    """Each sample's files as bytes, under the run's path."""
    return {**_of_the_example(), **made_samples()}


def made_samples():
    """Those of the formats and layouts that the example lacks."""
    made = [
        {"scans/lint.sarif": _SARIF},
        {"notes/codex.json": {"reviewer": "codex", "date": "2026-03-03", "findings": _FINDINGS}},
        {"notes/2026-03-04.json": _FINDINGS},
        {"notes/REFACTOR_WORKS_small.json": {"issues": [issue(), issue("A-2", "Slow", "low")]}},
        {"notes/rates-round-2.md": _PROSE},
        {"loose/reviewer_security.md": report(run="run_20260302_0a1b2c3e")},
        {"loose/review-code.json": ultra.agent_file(session="alone")},
        run_folder(),
        {**ultra.run_files(f"indexed/{ultra.SESSION}"), "indexed/index.json": _index()},
        *map(_later_ultra, (2, 3, 4)),
        *map(_council, ("20260401-101500-review-council", council.RUN, "20260403-101500-9c3e")),
        {"bundled/bundle.json": {**council.bundle(run_id="bundled"), "run": council.setup(run_id="bundled")}},
        {"sitegen-archive/kept.json": ARCHIVED.read_bytes()},
    ]
    encoded = [{path: _as_bytes(content) for path, content in files.items()} for files in made]
    return {min(files, key=len): files for files in encoded}


def _of_the_example():
    root = EXAMPLE / "docs/reviews"
    paths = sorted(file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file())
    history = load(root, cache=False)
    return {
        item.path: {
            path: (root / path).read_bytes() for path in paths if f"{path}/".startswith(f"{item.path}/")
        }
        for item in (*history.runs, *history.documents)
    }


def _index():
    return ultra.index({"id": ultra.SESSION, "branch": "feat/refunds", "verdict": "COMMENT"})["index.json"]


def _later_ultra(version):
    text = json.dumps(ultra.later_run_files(change_id="refunds", mode="change"))
    return json.loads(text.replace("-v4", f"-v{version}").replace("refunds-final", f"refunds-v{version}"))


def _council(name):
    ruling = council.verdict(
        contested=[council.entry("Weight is rounded down", ["claude"], "contested")],
        rejected=[council.entry("Tracking numbers can collide", ["codex"], "rejected")],
        todo_recommendations=[council.todo("Unpaid orders are given labels")],
        dependency_order=["Unpaid orders are given labels"],
    )
    return json.loads(json.dumps(council.run_files(ruling=ruling)).replace(council.RUN, name))


def _as_bytes(content):
    text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1, ensure_ascii=False)
    return text.encode() if isinstance(text, str) else text
