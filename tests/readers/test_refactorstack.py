import json

import pytest

from sitegen.readers.refactorstack.contract import SCHEMAS
from tests.support import SHARED, cli, load, needs_corpus, write
from tests.support.artifacts import codes, issue, only_run, places, read_files

pytestmark = pytest.mark.usefixtures("repo")
FINAL = "REFACTOR_WORKS_shop.json"
GATE = {"block_on_critical": True, "block_on_high": False, "max_medium_issues": 1}


def final(*issues, **plan):
    return {FINAL: {"issues": list(issues), "summary_and_plan": plan}}


@needs_corpus
def test_the_example_of_the_spec_keeps_the_contract_and_is_blocked_by_its_own_gate():
    spec = (SHARED / "specs/refactorstack-import.txt").read_text(encoding="utf-8")
    example = json.JSONDecoder().raw_decode(spec, spec.index("{"))[0]
    SCHEMAS["refactorstack"].model_validate(example)
    run = only_run({FINAL: example}, checking=True)
    assert (run.verdict, run.counts, run.diagnostics) == ("request_changes", {"critical": 1, "medium": 1}, ())
    assert (run.review, run.date) == ("my-org/my-app on main", "2024-01-15T10:30:00Z")
    assert run.plan.prioritized_recommendations[0].related_issue_ids == (run.findings[1].id,)


def test_every_field_of_an_issue_is_kept():
    full = issue(
        category_group="Reliability",
        category_name="Retries",
        explanation="It spins.",
        agentic_ai_impact="Agents copy it.",
        locations=[{"file_path": "./src/pay.py", "start_line": 4, "end_line": 9, "symbol": "charge"}],
        evidence_snippets=[{"file_path": "src/pay.py", "start_line": 4, "snippet": "  while True:\n"}],
        suggested_fix={"fix_type": "mixed", "agent_prompt": "Cap it.", "manual_steps": ["Pick a cap"]},
        effort="small",
    )
    (finding,) = only_run(final(full)).findings
    assert (finding.category, finding.description) == ("Reliability", "It spins.")
    assert (places(finding), finding.locations[0].symbol) == ([("src/pay.py", 4, 9)], "charge")
    assert finding.snippets[0].code == "  while True:"
    assert (finding.fix_type, finding.agent_prompt, finding.manual_steps) == (
        "mixed",
        "Cap it.",
        ("Pick a cap",),
    )
    assert [detail.text for detail in finding.details] == ["Retries", "Agents copy it.", "small"]


def test_working_files_are_stages_of_one_run_and_never_added_up():
    kept, dropped, late = issue("1", "Kept"), issue("2", "Dropped"), issue("3", "Dropped late")
    run = only_run(
        {
            "findings_pass1.json": [kept, dropped, issue("4", "Vague")],
            "findings_validated.json": {"issues": [kept, late]},
            "REFACTOR_STACK_final.json": {"issues": [issue("2", "Kept"), issue("4", "Reworded")]},
            "summary_and_plan.json": {"executive_summary": "Two left."},
        }
    )
    assert (run.path, run.plan.executive_summary) == ("REFACTOR_STACK_final.json", "Two left.")
    assert [(item.title, item.note) for item in run.candidates] == [
        ("Kept", None),
        ("Dropped", "not in the validated set"),
        ("Vague", None),
        ("Dropped late", "not in the final file"),
    ]
    assert [finding.candidates for finding in run.findings] == [("c-1",), ("c-3",)]


def test_issues_of_one_name_keep_their_own_candidates():
    first, dropped, third = (issue(number, "Long method") for number in "123")
    run = only_run({"findings_pass1.json": [first, dropped, third], FINAL: [first, third]})
    assert [finding.candidates for finding in run.findings] == [("c-1",), ("c-3",)]
    assert [item.note for item in run.candidates] == [None, "not in the validated set", None]


def test_a_first_pass_alone_is_unverified():
    run = only_run({"findings_pass1.json": [issue()]})
    assert (run.findings[0].status, codes(run)) == ("unverified", ["run-unfinished"])


def test_validation_may_drop_every_issue():
    run = only_run({"findings_pass1.json": [issue()], "findings_validated.json": []})
    assert (run.path, run.findings, len(run.candidates)) == ("findings_validated.json", (), 1)


def test_final_files_and_other_run_ids_are_other_runs():
    runs = read_files(
        {
            "REFACTOR_WORKS_a.json": {"run_metadata": {"run_id": "a"}, "issues": [issue(name="First")]},
            "REFACTOR_WORKS_b.json": {"run_metadata": {"run_id": "b"}, "issues": [issue(name="Second")]},
            "findings_pass1.json": [issue(name="First")],
            "findings_validated.json": {"run_metadata": {"run_id": "c"}, "issues": [issue(name="Third")]},
        }
    ).runs
    assert [(run.stated_id, len(run.candidates)) for run in runs] == [("a", 1), ("b", 0), ("c", 0)]


@pytest.mark.parametrize(
    ("name", "content", "source"),
    [
        ("audit.json", [issue()], "refactorstack"),
        ("audit.json", {"run_metadata": {}, "issues": []}, "refactorstack"),
        ("findings_validated.json", {"findings": [{"title": "Slow", "severity": "low"}]}, "json"),
        (FINAL, {"issues": [{"issue_id": "1", "title": "Slow", "severity": "low"}]}, "json"),
    ],
)
def test_content_decides_the_format(name, content, source):
    assert only_run({name: content}).source == source


def test_the_plan_is_ranked_and_names_findings():
    steps = [
        {"priority": 2, "title": "Later", "related_issue_ids": ["A-1", "gone"], "type": "robot"},
        {"priority": 1, "description": "Start here. Then go on.", "type": "Human-Only"},
    ]
    run = only_run(final(issue(), prioritized_recommendations=steps, score=7))
    first, second = run.plan.prioritized_recommendations
    assert (first.title, first.type, second.type) == ("Start here", "human_only", None)
    assert (second.related_issue_ids, second.severity) == ((run.findings[0].id,), "medium")
    assert codes(run) == ["dangling-reference", "unknown-value"]
    assert (run.verdict, run.plan.stated, run.plan.details[0].label) == (None, True, "Score")


@pytest.mark.parametrize(
    ("severities", "verdict"),
    [(["high", "medium"], "approve"), (["medium"] * 2, "request_changes"), (["critical"], "request_changes")],
)
def test_the_gate_stands_in_for_a_verdict(severities, verdict):
    gate = {**GATE, "required_categories": ["Security", "Style"]}
    issues = [issue(str(n), severity=word, category_group="security") for n, word in enumerate(severities)]
    run = only_run(final(*issues, ci_gate_definition=gate))
    assert (run.verdict, run.verdict_basis.computed, run.verdict_basis.stated) == (verdict, verdict, None)
    assert run.plan.details[0].text == f"- Security: {len(issues)}\n- Style: none"


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (final(issue(), {"issue_name": "No id", "severity": "low"}), "missing-field"),
        (final({"issue_id": "1", "severity": "low"}), "missing-field"),
        (final(issue(severity=None)), "missing-field"),
        (final(issue(severity="dire")), "unknown-value"),
        (final(issue(), issue()), "duplicate-id"),
        ({FINAL: {"findings": [issue()]}}, "missing-field"),
    ],
)
def test_a_breach_of_the_contract_warns_a_build_and_fails_a_check(files, code):
    for checking, level in ((False, "warning"), (True, "error")):
        assert [(item.level, item.code) for item in only_run(files, checking).diagnostics] == [(level, code)]


def test_loose_spellings_are_read_with_a_warning():
    loose = {
        "issueId": 7,
        "issueName": "Slow",
        "Severity": "High",
        "locations": ["src/a.py:3", {"file_path": "b.py", "start_line": "8"}, {"start_line": 2}],
        "evidence_snippets": ["sleep(9)", {"language": "python"}],
        "suggested_fix": "Do not sleep.",
    }
    run = only_run({"audit.json": {"Issues": [loose]}}, checking=True)
    (finding,) = run.findings
    assert (finding.stated_id, finding.severity, finding.suggestion) == ("7", "high", "Do not sleep.")
    assert places(finding) == [("src/a.py", 3, None), ("b.py", 8, None)]
    assert [snippet.code for snippet in finding.snippets] == ["sleep(9)"]
    assert {item.level for item in run.diagnostics} == {"warning"}


def test_our_extra_severity_holds_until_someone_rates_the_issue():
    issues = [issue(word, severity=word, sitegen_severity="info") for word in ("low", "high")]
    assert [finding.severity for finding in only_run(final(*issues)).findings] == ["info", "high"]


def test_our_own_export_reads_back_to_the_same_issues(repo):
    findings = [
        {"title": "Token is logged", "severity": "high", "file": "auth.py", "line": 3, "fix": "Mask it."},
        {"title": "Odd name", "severity": "info", "status": "contested"},
        {"title": "Cache may be stale", "file": "cache.py"},
    ]
    before = load(write(repo / "docs/reviews", {"review.json": {"findings": findings}}))
    write(repo / "back", {"export.json": cli("export", "refactorstack").stdout})
    after = load(repo / "back")
    assert [(i.title, i.severity, i.state, i.path, i.line) for i in after.issues] == [
        (i.title, i.severity, i.state, i.path, i.line) for i in before.issues
    ]
    assert cli("check", "back").stdout == ""


def test_a_broken_final_file_falls_back_to_the_stage_before_it():
    run = only_run({FINAL: '{"issues": [', "findings_validated.json": [issue()]})
    assert (run.path, len(run.findings), run.verdict) == ("findings_validated.json", 1, "incomplete")
    assert (run.diagnostics[0].path, run.has_gaps) == (FINAL, True)


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({FINAL: {"run_metadata": {"run_id": "a"}}}, "missing-field"),
        ({FINAL: {"issues": "none", "summary_and_plan": {"ci_gate_definition": GATE}}}, "wrong-type"),
        ({"summary_and_plan.json": {"ci_gate_definition": GATE}}, "missing-artifact"),
    ],
)
def test_a_run_with_no_list_of_issues_is_not_clean(files, code):
    run = only_run(files)
    assert (run.verdict, run.agents[0].state, codes(run)) == ("incomplete", "failed", [code])


def test_a_text_with_more_places_than_are_read_is_kept():
    written = ", ".join(f"m{number}.py" for number in range(25))
    (finding,) = only_run(final(issue(locations=[written]))).findings
    assert written in [detail.text for detail in finding.details]
