import pytest

from tests.support.artifacts import codes, only_run, places, read_files

pytestmark = pytest.mark.usefixtures("repo")
SLOW = {"title": "Slow query", "severity": "high"}
PLACED = {**SLOW, "file": "db.py"}


def finding_of(**fields):
    return only_run({"a.json": {"findings": [{**SLOW, **fields}]}}).findings[0]


def run_of(**fields):
    return only_run({"a.json": {"findings": [], **fields}})


@pytest.mark.parametrize(
    ("content", "severities"),
    [
        ([SLOW], ["high"]),
        ({"Issues": [SLOW]}, ["high"]),
        ({"review": {"findings": [SLOW]}}, ["high"]),
        ({"reviews": [{"findings": [SLOW]}, {"findings": [SLOW]}]}, ["high", "high"]),
        ({"findings": {"critical": [{"title": "A"}], "nits": [{"title": "B"}]}}, ["critical", "low"]),
        ({"comments": [{"body": "Slow.", "severity": "nit"}]}, ["low"]),
        ({"results": [PLACED]}, ["high"]),
        ({"security_issues": [SLOW], "style_issues": [SLOW]}, ["high", "high"]),
        ([{"file": "db.py", "line": 3, "summary": "Slow"}], ["unknown"]),
        ({"findings": [SLOW], "blockers": [SLOW], "agents": [{"findings": [SLOW]}]}, ["high"]),
        ({"findings": [], "top_issues": [PLACED]}, []),
        ({"verdict": "pass", "issues": []}, []),
    ],
)
def test_findings_are_found_once_in_each_layout(content, severities):
    run = only_run({"a.json": content})
    assert ([finding.severity for finding in run.findings], run.is_whole) == (severities, True)


@pytest.mark.parametrize(
    "content",
    [
        {"issues": [{"title": "Add dark mode", "priority": "high", "state": "open"}]},
        {"issues": []},
        {"rules": [PLACED]},
        {"tasks": [{"title": "Ship", "priority": "P1", "files": ["a.py"]}]},
        {"alerts": [SLOW]},
        {"findings": [{"title": "Sales rose in May"}]},
        {"findings": 3, "verdict": "pass"},
        {"properties": {"findings": {"type": "array"}}, "examples": [{"findings": [SLOW]}]},
        [{"level": "error", "message": "Disk full"}],
        [],
    ],
)
def test_json_of_another_shape_is_listed_as_not_read(content):
    found = read_files({"a.json": content})
    assert (found.runs, [record.fate for record in found.files]) == ((), ["not_understood"])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"file": "a.py", "line": "31-36"}, [("a.py", 31, 36)]),
        ({"filePath": "a.py", "startLine": 3, "endLine": 5}, [("a.py", 3, 5)]),
        ({"path": "a.py:7"}, [("a.py", 7, None)]),
        ({"file": "a.py", "lines": [3, 9]}, [("a.py", 3, None), ("a.py", 9, None)]),
        ({"file": "a.py", "line_range": [3, 9]}, [("a.py", 3, 9)]),
        ({"file": "a.py", "line": 0}, [("a.py", None, None)]),
        ({"file": "a.py:1, b.py:2"}, [("a.py", 1, None), ("b.py", 2, None)]),
        ({"location": "in `a.py:4`"}, [("a.py", 4, None)]),
        ({"locations": [{"file": "a.py", "line": 2, "snippet": "x"}, 5]}, [("a.py", 2, None)]),
        (
            {"code_location": {"path": "/srv/shop/a.py", "line_range": {"start": 4, "end": 6}}},
            [("a.py", 4, 6)],
        ),
        ({"evidence": ["a.py:53-60", "the log"]}, [("a.py", 53, 60)]),
        ({"file": "N/A"}, []),
        ({"file": "file:///srv/shop/a.py", "line": 2}, [("a.py", 2, None)]),
    ],
)
def test_places(fields, expected):
    assert places(finding_of(**fields)) == expected


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"status": "verified_closed"}, "fixed"),
        ({"status": "Fixed in 1a2b3c"}, "fixed"),
        ({"resolved": True}, "fixed"),
        ({"disposition": "false-positive"}, "rejected"),
        ({"status": "disputed"}, "contested"),
        ({"status": "Partially implemented"}, "open"),
        ({"status": "closed, won't fix"}, "open"),
        ({"status": "accepted"}, "open"),
        ({"status": "fixed, then regressed"}, "open"),
        ({"status": "implemented incorrectly"}, "open"),
    ],
)
def test_only_a_plain_word_closes_a_finding(fields, status):
    assert finding_of(**fields).status == status


@pytest.mark.parametrize(
    ("fields", "severity"),
    [
        ({"severity": "Must-Fix"}, "high"),
        ({"severity": None, "priority": "P0", "file": "a.py"}, "critical"),
        ({"severity": None, "priority": 2, "confidence_score": 0.9, "file": "a.py"}, "medium"),
        ({"severity": None, "title": "[P3] Slow", "file": "a.py"}, "low"),
        ({"severity": None, "priority": 1, "file": "a.py"}, "unknown"),
        ({"severity": 2}, "unknown"),
    ],
)
def test_a_number_rates_a_finding_only_where_its_scale_is_known(fields, severity):
    assert finding_of(**fields).severity == severity


@pytest.mark.parametrize(("stated", "expected"), [(0.85, (85, None)), (90, (90, None)), (7, (None, "7"))])
def test_confidence(stated, expected):
    finding = finding_of(confidence=stated)
    assert (finding.confidence, finding.stated_confidence) == expected


def test_a_long_summary_gives_a_title_and_stays_whole():
    summary = "The query has no index. " + "It scans the table. " * 9
    finding = finding_of(title=None, summary=summary, fix="Index it.", code_snippet="SELECT 1", owner="db")
    assert (finding.title, finding.description) == ("The query has no index", summary.strip())
    assert (finding.suggestion, finding.snippets[0].code, finding.details[0].text) == (
        "Index it.",
        "SELECT 1",
        "db",
    )


def test_a_holder_gives_its_file_its_reviewer_and_its_status():
    holder = {"path": "db.py", "reviewer": "codex", "issues": [SLOW], "resolved_issues": [SLOW]}
    run = only_run({"a.json": {"files": [holder]}})
    assert [(item.status, item.agents, places(item)) for item in run.findings] == [
        (status, ("codex",), [("db.py", None, None)]) for status in ("open", "fixed")
    ]


def test_several_reviewers_are_not_taken_to_agree_on_each_finding():
    run = run_of(reviewers=["claude", {"name": "codex"}], findings=[SLOW])
    assert ([agent.name for agent in run.agents], run.findings[0].agents) == (["claude", "codex"], ())


def test_a_run_is_described_by_its_metadata_and_its_name():
    content = {
        "meta": {"id": "r-9", "date": "March 1, 2026", "commit": "abc"},
        "summary": "Fine.",
        "strengths": ["Small functions"],
        "findings": [SLOW, {"title": "Good tests", "severity": "praise"}],
    }
    run = only_run({"login-round2-codex.json": content})
    assert (run.review, run.round, run.findings[0].agents) == ("login", 2, ("codex",))
    assert (run.stated_id, run.date, run.commit, run.summary) == ("r-9", "2026-03-01", "abc", "Fine.")
    assert ([item.text for item in run.praise], len(run.findings)) == (["Good tests", "Small functions"], 1)


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"verdict": "REQUEST_CHANGES"}, "request_changes"),
        ({"verdict": {"result": "PASS after fixes"}}, "approve"),
        ({"verdict": "failed"}, "request_changes"),
        ({"overall_correctness": "patch is incorrect"}, "request_changes"),
        ({"status": "timeout"}, "incomplete"),
        ({"error": "Rate limit"}, "incomplete"),
        ({"status": "completed"}, None),
    ],
)
def test_verdicts(fields, verdict):
    assert run_of(**fields).verdict == verdict


def test_words_and_dates_that_we_cannot_read_are_named():
    run = run_of(verdict="meh", date="03/04/2026", findings=[{**SLOW, "severity": "spicy"}])
    assert (run.verdict, run.date, codes(run)) == (
        None,
        None,
        ["wrong-type", "unknown-value", "unknown-value"],
    )


@pytest.mark.parametrize("findings", [None, ["It is slow"], [SLOW, "and leaks"]])
def test_findings_that_are_no_objects_leave_a_gap(findings):
    run = run_of(verdict="approve", findings=findings)
    assert (codes(run), run.has_gaps) == (["wrong-type"], True)


@pytest.mark.parametrize(
    "fields",
    [
        {"locations": [{"file": "db.py", "line": line} for line in range(1, 81)]},
        {"locations": [f"db.py:{line}" for line in range(1, 81)]},
        {"file": "db.py", "lines": list(range(1, 81))},
        {"file": "db.py", "lines": ", ".join(map(str, range(1, 81)))},
    ],
)
def test_every_listed_location_is_kept(fields):
    finding = finding_of(**fields)
    assert ([place.line for place in finding.locations], finding.details) == (list(range(1, 81)), ())


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"file": ", ".join(f"m{number}.py" for number in range(25))}, "m24.py"),
        ({"locations": [" ".join(f"m{number}.py" for number in range(25))]}, "m24.py"),
        ({"locations": ["db.py:3", "the retry loop"]}, "the retry loop"),
        ({"locations": [{"file": "db.py", "note": "Second call"}]}, "Second call"),
        ({"locations": [{"file": "a.py", "snippet": "one"}, {"file": "b.py", "snippet": "two"}]}, "two"),
    ],
)
def test_what_the_locations_cannot_hold_stays_as_a_detail(fields, kept):
    (detail,) = finding_of(**fields).details
    assert kept in detail.text


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "failure"},
        {"status": "timeout", "verdict": "approve"},
        {"error": "Rate limit", "verdict": "approve"},
        {"error": "Rate limit", "status": "pass"},
        {"errors": ["The model did not answer"]},
        {"errors": [{"level": "warn", "message": "Syntax error", "path": "a.py"}]},
        {"success": False},
        {"metadata": {"timedOut": True}},
        {"is_error": True},
    ],
)
def test_a_review_that_says_it_failed_is_not_clean(fields):
    run = run_of(**fields)
    assert (run.verdict, run.agents[0].state, run.findings) == ("incomplete", "failed", ())


@pytest.mark.parametrize(
    "fields",
    [
        {"errors": [], "error": None, "success": True, "summary": {"errors": 2, "error": 2}},
        {"status": "failed", "verdict": "request_changes", "findings": [SLOW]},
        {"success": False, "findings": [SLOW]},
    ],
)
def test_code_that_fails_is_no_failure_of_the_review(fields):
    assert run_of(**fields).is_whole


def test_a_tools_own_errors_are_not_taken_for_its_results():
    error = {"level": "warn", "message": "Syntax error", "path": "a.py"}
    assert read_files({"a.json": {"results": [{"extra": SLOW}], "errors": [error]}}).runs == ()
    run = only_run({"a.json": {"results": [PLACED], "errors": [error]}})
    assert ([item.title for item in run.findings], run.is_whole) == (["Slow query"], False)


@pytest.mark.parametrize(
    "other",
    [{"status": "timeout", "findings": []}, {"error": "Rate limit"}, {"findings": ["It leaks"]}],
)
@pytest.mark.parametrize("key", ["reviews", None])
def test_one_reviewer_of_several_may_fail(other, key):
    parts = [{"reviewer": "claude", "findings": [SLOW]}, {"reviewer": "codex", **other}]
    run = only_run({"a.json": {key: parts} if key else parts})
    assert ([item.title for item in run.findings], run.has_gaps) == (["Slow query"], True)


def test_the_holders_in_a_bare_list_give_their_file():
    run = only_run({"a.json": [{"file": "db.py", "issues": [SLOW]}, {"file": "api.py", "issues": []}]})
    assert (places(run.findings[0]), run.is_whole) == ([("db.py", None, None)], True)


@pytest.mark.parametrize(
    ("content", "severities"),
    [
        (
            {"issues": [{**SLOW, "severity": "nit"}], "blocking_issues": [{"title": "Leak"}]},
            ["low", "critical"],
        ),
        ({"issues": [SLOW], "blockers": [{"title": "Slow query", "file": "db.py"}]}, ["high"]),
        ({"issues": [SLOW], "high_priority_issues": [{"title": "It is slow"}]}, ["high"]),
        ({"critical_issues": [{"title": "Leak"}], "major_issues": [PLACED]}, ["critical", "high"]),
        ({"high_severity_issues": [{"title": "Leak"}]}, ["high"]),
    ],
)
def test_a_list_named_for_a_severity_counts_unless_it_restates(content, severities):
    assert [item.severity for item in only_run({"a.json": content}).findings] == severities


@pytest.mark.parametrize(
    "content",
    [
        {"critical_issues": ["It leaks"], "major_issues": [PLACED]},
        {"findings": {"critical": ["It leaks"], "major": [PLACED]}},
        {"findings": ["It leaks"], "suggestions": [PLACED]},
        {"findings": [], "critical_issues": ["It leaks"]},
        {"findings": [SLOW], "summary": {"total_findings": 3}},
    ],
)
def test_findings_that_are_promised_and_not_read_leave_a_gap(content):
    assert only_run({"a.json": content}).has_gaps


@pytest.mark.parametrize(
    ("word", "severity"),
    [
        ("P1 - High", "high"),
        ("Low/Medium", "medium"),
        ("Critical (9.8)", "critical"),
        ("not high", "unknown"),
    ],
)
def test_a_severity_of_several_words_takes_the_gravest(word, severity):
    assert finding_of(severity=word).severity == severity
