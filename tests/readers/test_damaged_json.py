"""What reviewctl, RefactorStack, SARIF and other JSON come to when their files are damaged."""

import copy
import json
import random

import pytest

from tests.support.artifacts import issue, only_run, read_files, report, result, run_folder, sarif

pytestmark = pytest.mark.usefixtures("repo")
TITLE = "Café total is wrong"
SAMPLES = {
    "REFACTOR_WORKS_a.json": {
        "issues": [issue(name=TITLE, locations=[{"file_path": "a.py", "start_line": None}])],
        "summary_and_plan": {"ci_gate_definition": {"block_on_high": True}},
    },
    "scan.sarif": sarif(
        result(TITLE, locations=[{"physicalLocation": {"artifactLocation": {"uri": "a.py"}}}])
    ),
    "findings.json": {"verdict": "pass", "findings": [{"title": TITLE, "file": "a.py", "line": None}]},
}
RECORDS = {name: content for name, content in run_folder().items() if name.endswith(".json")}
ODD_VALUES = [None, "", " ", "x", -1, 1e308, 10**30, True, [], {}, [None], [[]], [{}], {"text": 1}, ["x", {}]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", [*SAMPLES, "report.md"])
def test_pitfall_9_any_encoding_is_read(name, encoding):
    loose = report(Findings=f"### P1-1: {TITLE}\nAt a.py:1").replace("\n", "\r\n")
    text = json.dumps(SAMPLES[name], ensure_ascii=False) if name in SAMPLES else loose
    run = only_run({name: text.encode(encoding)})
    assert run.findings[0].title == TITLE
    assert [item.code for item in run.diagnostics] == ["bad-encoding"] * (encoding == "cp1252")


@pytest.mark.parametrize("name", SAMPLES)
def test_pitfall_9_half_a_surrogate_pair_is_replaced(name):
    run = only_run({name: json.dumps(SAMPLES[name]).replace("\\u00e9", "\\ud83d")})
    assert run.findings[0].title == TITLE.replace("é", "\ufffd")


@pytest.mark.parametrize("name", SAMPLES)
def test_pitfall_10_a_finding_needs_no_line(name):
    run = only_run({name: SAMPLES[name]})
    assert ([(place.path, place.line) for place in run.findings[0].locations], run.is_whole) == (
        [("a.py", None)],
        True,
    )


@pytest.mark.parametrize("name", [*SAMPLES, *RECORDS])
def test_pitfall_10_a_truncated_file_is_named_its_run_is_not_clean_and_the_rest_is_read(name):
    others = {**SAMPLES, **run_folder()}
    text = json.dumps(others[name])
    for end in (0, 1, len(text) // 2, len(text) - 1):
        runs = read_files({**others, name: text[:end]}).runs
        (broken,) = (run for run in runs if not run.is_whole)
        assert len(runs) == 4
        assert (name, "invalid-json") in [(item.path, item.code) for item in broken.diagnostics]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_fence_and_a_trailing_comma_are_mended_with_a_warning(name):
    run = only_run({name: f"```json\n{json.dumps(SAMPLES[name])[:-1]},}}\n```\n"})
    assert (run.findings[0].title, [item.code for item in run.diagnostics]) == (TITLE, ["repaired-json"])


def _slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


@pytest.mark.parametrize("name", [*SAMPLES, *RECORDS])
def test_a_value_of_any_type_leaves_every_file_accounted_for(name):
    chance, files = random.Random(name), {**SAMPLES, **run_folder()}
    for _ in range(12):
        content = copy.deepcopy(files[name])
        holder, key = chance.choice(list(_slots(content)))
        holder[key] = chance.choice(ODD_VALUES)
        found = read_files({**files, name: content}, checking=True)
        assert sorted(record.path for record in found.files) == sorted(files)
        assert all(finding.title.strip() for run in found.runs for finding in run.findings)
