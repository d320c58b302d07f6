import subprocess
import sys

import pytest

from tests.support import load, write
from tests.support.artifacts import codes, only_run, places, read_files, result, sarif

pytestmark = pytest.mark.usefixtures("repo")
FAULTY = "import os\nimport subprocess\n\n\ndef run(command):\n    subprocess.call(command, shell=True)\n"


def scan(*results, **run):
    return only_run({"scan.sarif": sarif(*results, **run)})


def output_of(repo, *command):
    write(repo, {"src/my job.py": FAULTY})
    return subprocess.run([sys.executable, "-m", *command], capture_output=True, check=False).stdout


def test_the_real_output_of_ruff(repo):
    flags = ["--isolated", "--no-cache", "--select", "F", "--output-format", "sarif"]
    run = only_run({"ruff.json": output_of(repo, "ruff", "check", *flags, "src")})
    (finding,) = run.findings
    assert (run.source, run.review, run.diagnostics) == ("sarif", "ruff", ())
    assert (finding.title, finding.severity, finding.category) == ("`os` imported but unused", "low", "F401")
    assert (places(finding), finding.suggestion) == (
        [("src/my job.py", 1, None)],
        "Remove unused import: `os`",
    )


def test_the_real_output_of_bandit(repo):
    write(repo, {"src/broken.py": "def ("})
    run = only_run({"bandit.sarif": output_of(repo, "bandit", "-q", "-r", "src", "-f", "sarif")})
    assert [(item.severity, item.category, places(item)) for item in run.findings] == [
        ("low", "security", [("src/my job.py", 2, None)]),
        ("high", "security", [("src/my job.py", 6, None)]),
    ]
    assert "shell=True" in run.findings[1].snippets[0].code
    assert (codes(run), run.is_whole, bool(run.date)) == (["tool-notification"], False, True)


def test_a_level_falls_back_to_the_override_then_the_rule_then_warning():
    rules = [{"id": name, "defaultConfiguration": {"level": "note"}} for name in "AB"]
    overrides = [{"descriptor": {"index": 0}, "configuration": {"level": "error"}}]
    results = [
        result(ruleId="A", level="none"),
        *(result(ruleId=name) for name in "ABC"),
        result(level="odd"),
    ]
    run = scan(*results, driver={"rules": rules}, invocations=[{"ruleConfigurationOverrides": overrides}])
    assert [item.severity for item in run.findings] == ["info", "high", "low", "medium", "unknown"]
    assert codes(run) == ["unknown-value"]


@pytest.mark.parametrize(
    ("score", "severity"),
    [("9.0", "critical"), (8.9, "high"), ("4", "medium"), ("0.1", "low"), ("High", "high"), ("n/a", "low")],
)
def test_the_security_severity_of_a_rule_wins(score, severity):
    rules = [{"id": "A", "properties": {"security-severity": score}}]
    (finding,) = scan(result(ruleIndex=0, level="note"), driver={"rules": rules}).findings
    assert (finding.severity, finding.category) == (severity, "security")


@pytest.mark.parametrize(
    "reference",
    [
        {"rule": {"index": 0, "toolComponent": {"index": 0}}},
        {"rule": {"index": 0, "toolComponent": {"name": "pack"}}},
        {"rule": {"guid": "g-1"}},
        {"ruleId": "py/sql"},
        {"ruleId": "py/sql/concat"},
        {"ruleId": "py/sql", "ruleIndex": 0},
    ],
)
def test_a_rule_is_found_in_an_extension(reference):
    rule = {"id": "py/sql", "guid": "g-1", "helpUri": "https://example.com/sql"}
    tool = {
        "driver": {"name": "ql", "rules": [{"id": "other"}]},
        "extensions": [{"name": "pack", "rules": [rule]}],
    }
    (finding,) = scan(result(**reference), tool=tool).findings
    assert (finding.category, finding.details[0].text) == ("py/sql", "[`py/sql`](https://example.com/sql)")


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"suppressions": [{"kind": "inSource"}]}, "rejected"),
        ({"suppressions": [{"status": "accepted", "justification": "A test."}]}, "rejected"),
        ({"baselineState": "absent"}, "fixed"),
        ({"suppressions": []}, "open"),
        ({"suppressions": [{"status": "accepted"}, {"status": "underReview"}]}, "open"),
        ({"suppressions": [{}, {"status": "rejected"}]}, "open"),
        ({"baselineState": "unchanged"}, "open"),
    ],
)
def test_pitfall_13_suppressed_and_absent_results_are_not_open(repo, fields, status):
    history = load(write(repo / "docs/reviews", {"scan.sarif": sarif(result(**fields))}))
    assert history.runs[0].findings[0].status == status
    assert (
        history.runs[0].counts.total() == sum(item.is_open for item in history.issues) == (status == "open")
    )


def test_checks_that_passed_are_no_findings():
    run = scan(result(kind="pass"), result(kind="notApplicable"), result(kind="review"))
    assert [item.severity for item in run.findings] == ["info"]


@pytest.mark.parametrize(
    ("message", "title"),
    [
        ({"id": "own", "arguments": ["x", 2]}, "x is read 2 times {in a loop}"),
        ({"id": "shared"}, "Shared text {0}"),
        ({"text": "Use {0}", "arguments": ["a lock"]}, "Use a lock"),
        ({"text": "Keep {{ name }} and __init__ and *args"}, "Keep {{ name }} and __init__ and *args"),
        ({"text": "It depends on a [user's value](1)."}, "It depends on a user's value"),
        ({"text": "Package: zlib\nInstalled Version: 1.2"}, "Heap overflow (zlib)"),
        ({"markdown": "A **bold** claim"}, "A bold claim"),
        ("A bare string", "A bare string"),
        (None, "Heap overflow"),
    ],
)
def test_a_message_becomes_a_title(message, title):
    strings = {"own": {"text": "{0} is read {1} times {{in a loop}}"}}
    rule = {"id": "A", "shortDescription": {"text": "Heap overflow"}, "messageStrings": strings}
    driver = {"rules": [rule], "globalMessageStrings": {"shared": {"text": "Shared text {0}"}}}
    assert scan({"ruleId": "A", "message": message}, driver=driver).findings[0].title == title


@pytest.mark.parametrize(
    ("uri", "base", "path"),
    [
        ("src/my%20caf%C3%A9.py", "%SRCROOT%", "src/my café.py"),
        ("a.py", "SRC", "src/a.py"),
        ("main.tf", "CI", "infra/main.tf"),
        ("a.py", "WEB", "a.py"),
        ("a.py", "LOOP", "x/a.py"),
        ("file:///srv/build/src/a.py", None, "src/a.py"),
        ("file:///home/runner/work/api/api/src/a.py", None, "src/a.py"),
        ("file:///C%3A/code/shop/src/a.py", None, "src/a.py"),
        ("file:///Users/dev/projects/api/src/a.py", None, "src/a.py"),
        (".\\src\\a.py", None, "src/a.py"),
    ],
)
def test_paths_are_relative_to_the_repository(uri, base, path):
    bases = {
        "TOP": {"uri": "file:///srv/build/"},
        "SRC": {"uri": "src/", "uriBaseId": "TOP"},
        "CI": {"uri": "file:///github/workspace/infra/"},
        "WEB": {"uri": "https://example.com/shop/"},
    } | ({"LOOP": {"uri": "x/", "uriBaseId": "LOOP"}} if base == "LOOP" else {})
    run = scan(result(uri=uri, base=base), originalUriBaseIds=bases)
    assert places(run.findings[0]) == [(path, 3, None)]
    assert codes(run) == ["dangling-reference"] * (base == "LOOP")


def test_a_file_may_be_named_by_its_index_and_a_flow_is_kept():
    place = {"physicalLocation": {"artifactLocation": {"index": 0}}, "message": {"text": "source"}}
    flows = [{"threadFlows": [{"locations": [{"location": place}] * 31}]}]
    logical = {"logicalLocations": [{"name": "charge"}]}
    found = result(locations=[place, logical], codeFlows=flows, relatedLocations=[{}])
    (finding,) = scan(found, artifacts=[{"location": {"uri": "pay.py"}}]).findings
    symbol, flow = finding.details
    assert (places(finding), symbol.text) == ([("pay.py", None, None)], "charge")
    assert flow.text == "1. `pay.py` source\n" * 30 + "1. and 1 more"


def test_only_fingerprints_that_tell_results_apart_are_kept():
    run = scan(
        result(fingerprints={"matchBasedId/v1": "requires login"}),
        *[result(fingerprints={"context/v1": "same"})] * 2,
        *(result(uri=name, partialFingerprints={"lineHash": "1a"}) for name in ("a.py", "b.py")),
        result(correlationGuid="c-1"),
    )
    assert [len(item.fingerprints) for item in run.findings] == [0, 0, 0, 1, 1, 1]


def test_each_run_of_a_log_is_a_run_with_its_own_review():
    described = {
        "automationDetails": {"id": "backend/42"},
        "versionControlProvenance": [{"branch": "refs/heads/main", "revisionId": "abc123"}],
        "invocations": [{"startTimeUtc": "2026-03-01T10:00:00Z", "endTimeUtc": "2026-03-01T10:01:30Z"}],
    }
    log = {"runs": [*sarif()["runs"] * 2, *sarif(**described)["runs"]]}
    runs = read_files({"all.sarif.json": log}).runs
    assert [run.review for run in runs] == ["lint", "lint, part 2", "lint (backend, main)"]
    assert all(run.is_whole for run in runs)
    assert (runs[2].commit, runs[2].stated_id, runs[2].agents[0].duration_seconds) == ("abc123", "42", 90)


@pytest.mark.parametrize(
    ("log", "code"),
    [
        (sarif(results=None), "agent-failed"),
        (sarif(invocations=[{"executionSuccessful": False, "exitCode": 2}]), "agent-failed"),
        (sarif(externalPropertyFileReferences={"results": [{}]}), "agent-failed"),
        ({"version": "2.1.0", "runs": []}, "missing-field"),
        ({**sarif(), "version": "1.0.0"}, "unknown-value"),
    ],
)
def test_a_scan_that_failed_is_not_a_clean_one(log, code):
    run = only_run({"scan.sarif": log})
    assert (run.verdict, run.agents[0].state, codes(run)) == ("incomplete", "failed", [code])


def test_notifications_are_recorded_warnings_up_to_a_limit():
    notes = [{"message": {"text": f"Slow rule {n}"}} for n in range(53)] + [{"level": "note"}]
    run = scan(invocations=[{"toolExecutionNotifications": notes}])
    assert (len(run.diagnostics), run.diagnostics[0].recorded, run.is_whole) == (51, True, True)
    assert run.diagnostics[-1].message == "The log holds 3 more notifications."


@pytest.mark.parametrize(
    ("note", "is_whole"),
    [
        ({"descriptor": {"id": "crash"}}, False),
        ({"descriptor": {"index": 0}}, False),
        ({"descriptor": {"id": "crash"}, "level": "warning"}, True),
        ({"descriptor": {"id": "slow"}}, True),
    ],
)
def test_a_notification_takes_its_level_and_message_from_its_descriptor(note, is_whole):
    described = [
        {"id": name, "defaultConfiguration": {"level": level}, "messageStrings": {"m": {"text": "No {0}."}}}
        for name, level in (("crash", "error"), ("slow", "warning"))
    ]
    notes = [{**note, "message": {"id": "m", "arguments": ["__memory__"]}}]
    run = scan(driver={"notifications": described}, invocations=[{"toolExecutionNotifications": notes}])
    assert (run.is_whole, run.diagnostics[0].message) == (is_whole, "lint reports: No __memory__.")


def test_an_invocation_may_override_the_level_of_a_notification():
    invocation = {
        "notificationConfigurationOverrides": [
            {"descriptor": {"id": "a"}, "configuration": {"level": "error"}}
        ],
        "toolConfigurationNotifications": [{"descriptor": {"id": "a"}, "exception": {"message": "No rules"}}],
    }
    run = scan(invocations=[invocation])
    assert (run.has_gaps, run.diagnostics[0].message) == (True, "lint reports: No rules")


@pytest.mark.parametrize(
    ("uri", "top", "working", "path"),
    [
        ("src/shop/a.py", "file:///app/", None, "src/shop/a.py"),
        ("shop/a.py", "file:///", None, "shop/a.py"),
        ("a.py", "file:///home/dev/shop/src/", None, "src/a.py"),
        ("src/a.py", "file://builder/work/", None, "src/a.py"),
        ("file://ci.example.com/work/src/a.py", "file://ci.example.com/work/", None, "src/a.py"),
        ("file:///app/src/shop/a.py", None, "file:///app/", "src/shop/a.py"),
        ("file:///home/dev/shop/src/a.py", None, "file:///home/dev/shop/src/", "src/a.py"),
        ("file://src/a.py", None, None, "src/a.py"),
    ],
)
def test_a_path_loses_only_what_lies_above_the_scanned_folder(uri, top, working, path):
    run = scan(
        result(uri=uri, base="TOP"),
        originalUriBaseIds={"TOP": {"uri": top}},
        invocations=[{"workingDirectory": {"uri": working}}],
    )
    assert places(run.findings[0]) == [(path, 3, None)]


@pytest.mark.parametrize(
    ("tool", "tags"),
    [("Gitleaks", []), ("lint", ["secret"]), ("lint", ["external/cwe/cwe-798"]), ("lint", ["CWE-259: Any"])],
)
def test_the_secret_that_a_scanner_quotes_is_not_kept(tool, tags):
    found = result("A key is committed", ruleId="key", properties={"match": "plum-otter-91"})
    found["locations"][0]["physicalLocation"]["region"]["snippet"] = {"text": "plum-otter-91"}
    run = scan(found, driver={"name": tool, "rules": [{"id": "key", "properties": {"tags": tags}}]})
    assert "plum-otter-91" not in run.model_dump_json()
    assert (run.findings[0].category, places(run.findings[0])) == ("security", [("src/a.py", 3, None)])


@pytest.mark.parametrize(("mode", "state"), [(None, "gone"), ("overlay,diff-informed", "open")])
def test_a_scan_of_the_diff_alone_makes_nothing_gone(repo, mode, state):
    logs = {
        "2026-03-01.sarif": sarif(result()),
        "2026-03-02.sarif": sarif(properties={"incrementalMode": mode}),
    }
    assert load(write(repo / "docs/reviews", logs)).issues[0].state == state


@pytest.mark.parametrize("zero", ["0.0", "0", 0])
def test_a_score_of_zero_is_no_score(zero):
    rules = [{"id": "A", "properties": {"security-severity": zero}}]
    (finding,) = scan(result(ruleIndex=0, level="error"), driver={"rules": rules}).findings
    assert (finding.severity, finding.stated_severity, finding.rule) == ("high", "error", "A")


@pytest.mark.parametrize(
    ("tool", "fields", "severity"),
    [
        ("ruff", {"ruleId": "E501", "level": "error"}, "low"),
        ("ruff", {"ruleId": "SIM102", "level": "error"}, "low"),
        ("ruff", {"ruleId": "S608", "level": "error"}, "medium"),
        ("ruff", {"ruleId": "F821", "level": "error"}, "medium"),
        ("Gitleaks", {}, "high"),
        ("TruffleHog", {"level": "note"}, "low"),
        ("ESLint", {"level": "error"}, "high"),
    ],
)
def test_a_tool_with_one_level_for_all_has_its_own_default(tool, fields, severity):
    assert scan(result(**fields), driver={"name": tool}).findings[0].severity == severity


def test_a_remapped_level_outranks_a_tools_default(repo):
    write(repo, {"sitegen.toml": '[severity.sarif]\nerror = "critical"'})
    assert scan(result(level="error"), driver={"name": "ruff"}).findings[0].severity == "critical"


@pytest.mark.parametrize(
    ("image", "target"),
    [
        ("shop/api:1.4.2-rc1", "shop/api"),
        ("localhost:5000/api:latest", "localhost:5000/api"),
        ("shop/api:sha-4171bec", "shop/api"),
        ("shop/api@sha256:00ff", "shop/api"),
        ("shop:worker", "shop:worker"),
    ],
)
def test_an_image_is_a_review_of_its_own_whatever_its_version_and_changes_no_id(image, target):
    stated = {"automationDetails": {"id": "nightly/7"}, "driver": {"name": "Trivy"}}
    run = scan(properties={"imageName": image}, **stated)
    assert (run.target, run.review, run.id) == (target, f"Trivy (nightly, {target})", scan(**stated).id)
