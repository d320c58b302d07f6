import json

import pytest

from tests.support import SHARED, needs_corpus
from tests.support.artifacts import FINDING, RUN, codes, only_run, places, read_files, report

pytestmark = pytest.mark.usefixtures("repo")


def loose(**changes):
    return only_run({"security.md": report(**changes)})


def fenced(text):
    return f"```json\n{text if isinstance(text, str) else json.dumps(text)}\n```"


@needs_corpus
def test_the_example_of_the_contract_is_valid_with_one_warning():
    contract = (SHARED / "specs/reviewctl-report-contract.txt").read_text(encoding="utf-8")
    run = only_run({"report.md": contract.split("```markdown\n")[1].split("```")[0]}, checking=True)
    assert [(item.level, item.message) for item in run.diagnostics] == [
        ("warning", "Missing recommended section: Statistics")
    ]
    assert (run.counts, run.agents[0].state, run.agents[0].stated_verdict) == (
        {"high": 2},
        "complete",
        "FAIL",
    )
    assert places(run.findings[0]) == [("src/app/api/users/route.ts", 45, None)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        *(({name: None}, f"Missing required section: {name}") for name in ("Meta", "Summary", "Verdict")),
        ({"Findings": None, "Summary": "No findings."}, "Missing required section: Findings"),
        ({"Meta": "Agent: a\nTimestamp: 2026-03-01"}, "Missing required field in Meta: Run ID"),
        ({"Meta": "Run ID: r\nTimestamp: 2026-03-01"}, "Missing required field in Meta: Agent"),
        ({"Meta": "Run ID: r\nAgent: a"}, "Missing required field in Meta: Timestamp"),
        ({"Summary": ""}, "The Summary is empty"),
        ({"Verdict": "The tests pass."}, "The Verdict says neither PASS nor FAIL"),
        ({"Statistics": fenced('{"P1": ')}, "Malformed JSON in section Statistics"),
        ({"Findings": fenced("[{")}, "Malformed JSON in section Findings"),
    ],
)
def test_each_error_rule_makes_the_report_invalid(changes, message):
    run = loose(**changes)
    (diagnostic,) = run.diagnostics
    assert (diagnostic.level, diagnostic.recorded, run.agents[0].state) == ("error", False, "invalid")
    assert diagnostic.message.startswith(message)
    assert {finding.status for finding in run.findings} <= {"unverified"}


@pytest.mark.parametrize("ending", ["", "\n"])
@pytest.mark.parametrize(
    ("lines", "messages"), [(120, []), (121, ["Report exceeds 120 lines (actual: 121)"])]
)
def test_lines_are_counted_as_an_editor_does(lines, messages, ending):
    text = report() + "\n".join(["more"] * (lines - report().count("\n"))) + ending
    assert [item.message for item in only_run({"a.md": text}).diagnostics] == messages


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"Test_Plan": None}, "Missing recommended section: Test Plan"),
        ({"Confidence": None}, "Missing recommended section: Confidence"),
        ({"Statistics": None}, "Missing recommended section: Statistics"),
        ({"Findings": "### P1-1: Vague\n- **Location**: `pay.py`"}, 'Finding "Vague" lacks proper evidence'),
        ({"Findings": "### P3-1: Tiny\nAt pay.py:1"}, 'Finding "Tiny" has no priority of P0, P1 or P2'),
        ({"Findings": ""}, "No findings sections found"),
        ({"Verdict": "PASS"}, "The Verdict has no justification"),
        ({"Meta": "Run ID: r\nAgent: a\nTimestamp: today"}, "The Timestamp is not"),
        ({"Statistics": "- P0: 1\n- P1: 0"}, "Its Statistics section counts 1 P0 and 0 P1, but the report"),
    ],
)
def test_each_warn_rule_leaves_the_report_valid(changes, message):
    run = loose(**changes)
    (diagnostic,) = run.diagnostics
    assert (diagnostic.level, run.agents[0].state, run.has_gaps) == ("warning", "complete", False)
    assert diagnostic.message.startswith(message)


def test_broken_json_in_quoted_evidence_is_no_error():
    assert loose(Findings=f"{FINDING}\n{fenced('{oops')}").diagnostics == ()


@pytest.mark.parametrize(
    "text",
    [
        "No findings.",
        "### P0 (Blocking)\nNone\n### P1\n- No P1 issues found",
        "- P0: none",
        fenced([]),
        "### P0: None",
        "### P0\nNo critical security issues in `pay.py:1-40`.",
        "- P0: No issue was found",
        "P0: None. I read pay.py:1-40.",
        "### P0\n- None (I read pay.py:1-40)",
    ],
)
def test_a_report_may_say_that_it_found_nothing(text):
    run = loose(Findings=text)
    assert (run.findings, run.diagnostics) == ((), ())


def test_prose_in_place_of_findings_does_not_look_clean():
    run = loose(Findings="The loop in pay.py has no cap, which is bad.")
    assert (codes(run), run.has_gaps) == (["no-findings"], True)


@pytest.mark.parametrize(
    "text",
    [
        "### P1 (Important)\n#### P1-1: Loop\n- **Location**: `pay.py:12`",
        "### P1 Findings\n- Loop, in short\n#### Finding P1-1: Loop\n**Location:** pay.py:12",
        "### Payments\n#### [P1] Loop\nSee pay.py:12.",
        "### P1 - Important\n#### 1. Loop\nFile: pay.py:12",
        "### Important issues\n#### Loop\nAt pay.py:12",
        "### Loop\n- Priority: P1 (important)\n- Location: pay.py:12",
        "- **P1-1**: Loop\n  - Location: pay.py:12",
        "**P1-1: Loop**\n\n- Location: pay.py:12\n- Fix: cap it",
        "### P1\n1. Loop\n   - Location: pay.py:12\n\n- Note: seen before",
        "| Priority | Issue | Location |\n|-|-|-|\n| P1 | Loop | pay.py:12 |\n| P2 | None | |",
        "**P1**: Loop\nIt is at pay.py:12.",
        "### P1\n**Loop**\nLocation: pay.py:12",
        "### P1\n**Loop**\n\n- Location: pay.py:12\n- Fix: cap it",
        "### Must fix\n- Loop\n  It is at pay.py:12.",
        "### P1\n**P1-1: Loop**\n\n**Why it matters** is shown at pay.py:12",
        "### P1\n**Loop**\nAt pay.py:12\n\n**Cause**: see pay.py:12",
        "### Tests\n#### P1-1: Loop\nAt pay.py:12",
        "- P1-1: Loop (pay.py:12)\n### P1-1: Loop\nAt pay.py:12",
        "### P1\nAll are in pay.py:1-40.\n\n- Loop\n  - Location: pay.py:12",
        fenced([{"priority": "P1", "title": "Loop", "location": {"file": "pay.py", "line": 12}}]),
    ],
)
def test_each_layout_of_a_finding(text):
    (finding,) = loose(Findings=text).findings
    assert (finding.title, finding.severity, places(finding)) == ("Loop", "high", [("pay.py", 12, None)])


@pytest.mark.parametrize(
    "text",
    [
        "### P0: No access check on issues\nAt api.py:3",
        "- P0-1: No issue ownership check (api.py:3)",
        "### P0\n- No limit for findings per page, api.py:3",
        "| Priority | Issue | Location |\n|-|-|-|\n| P0 | No lock when issues close | api.py:3 |",
        "### No access check (P0)\n- Location: api.py:3",
        "### [Critical] Open door\nAt api.py:3",
        "### P0\n#### Metadata: never checked\n- Location: api.py:3",
        "### Blocking\n- Open door at api.py:3",
    ],
)
def test_a_grave_finding_is_not_lost_for_its_wording(text):
    (finding,) = loose(Findings=text).findings
    assert (finding.severity, places(finding)) == ("critical", [("api.py", 3, None)])


@pytest.mark.parametrize(
    "text",
    [
        "- P0: Open door at api.py:3\n### P2-1: Noise\nAt log.py:5",
        "P0-1: Open door at api.py:3\nP2-1: Noise at log.py:5",
        "**P0 (Critical)**\n- Open door at api.py:3\n\n**P1**\n- None\n\n**P2:**\n- Noise at log.py:5",
        "### Critical (P0)\n**Open door** at api.py:3\n### Should fix\n- Noise at log.py:5",
    ],
)
def test_one_report_may_mix_layouts(text):
    assert [(item.severity, places(item)) for item in loose(Findings=text).findings] == [
        ("critical", [("api.py", 3, None)]),
        ("medium", [("log.py", 5, None)]),
    ]


@pytest.mark.parametrize("heading", ["Non-critical issues", "Non-blocking", "Nice to have"])
def test_a_group_that_does_not_block_is_low(heading):
    assert loose(Findings=f"### {heading}\n- Noise at log.py:5").counts == {"low": 1}


@pytest.mark.parametrize(
    ("text", "has_gaps"),
    [
        ("### P0\nNone\n### Payments\nThe loop at pay.py:12 has no cap.", True),
        (f"### P0\nThe door at api.py:3 is open.\n{FINDING}", True),
        (f"### P0\nI read api.py:1-30 and saw no issues.\n{FINDING}", False),
        (f"{FINDING}\n### Scope\nI read api.py:1-30.", False),
        ("No findings.\n### Scope\nI read api.py:1-30.", False),
    ],
)
def test_prose_about_a_line_leaves_a_gap_where_a_finding_should_stand(text, has_gaps):
    assert loose(Findings=text).has_gaps is has_gaps


def test_a_finding_that_slipped_a_heading_level_is_its_own():
    run = loose(Findings=f"{FINDING}\n#### P2-1: Log is noisy\nAt log.py:3")
    assert [(item.stated_id, len(item.locations)) for item in run.findings] == [("P1-1", 1), ("P2-1", 1)]


def test_the_fields_of_a_finding():
    text = (
        "### P0-1: Loop\n- **Location**: `pay.py:41,59-60`\n- **Code**:\n  ```python\n  while True:\n  ```\n"
        "- **Verdict**: FAIL for now\n- **Fix**:\n  ```python\n  for _ in range(3):\n  ```"
    )
    run = loose(Findings=text, Positive_Findings="1. **P0-2** is fixed\n2. Small functions")
    (finding,) = run.findings
    assert (finding.origin.line, places(finding)) == (12, [("pay.py", 41, None), ("pay.py", 59, 60)])
    assert [snippet.code for snippet in finding.snippets] == ["while True:"]
    assert (finding.description, "range(3)" in finding.suggestion) == ("**Verdict:** FAIL for now", True)
    assert (run.agents[0].stated_verdict, len(run.praise)) == ("PASS", 2)


def test_sections_may_be_json_or_hold_their_value_in_the_heading():
    meta = fenced({"run_id": "r-1", "agent": "a", "timestamp": "2026-03-01"})
    text = report(Meta=meta, Confidence=None, Verdict=fenced({"result": "FAIL"})) + "## Confidence: HIGH\n"
    run = only_run({"a.md": text})
    assert (run.stated_id, run.agents[0].stated_verdict, run.diagnostics) == ("r-1", "FAIL", ())
    assert {item.label: item.text for item in run.agents[0].details}["Confidence"] == "HIGH"


def test_loose_reports_form_runs_by_their_run_id_across_folders():
    found = read_files(
        {
            "march/security/report.md": report(),
            "march/style/report.md": report("style"),
            "march/style/resent.md": report("style"),
            "other.md": report(run="r-2").replace("# Report: security", "# Payments"),
        }
    )
    assert {run.stated_id: (run.path, len(run.findings)) for run in found.runs} == {
        RUN: ("march", 2),
        "r-2": ("other.md", 1),
    }
    assert {run.verdict for run in found.runs} == {"incomplete"}
    assert [record.path for record in found.files if record.fate == "skipped"] == ["march/style/resent.md"]


@pytest.mark.parametrize(
    "text",
    [
        report("<agent>", "<run id>"),
        f"# How to report\n\n```markdown\n{report()}```\n",
        "# Report: the state of our tests\n\nThey are slow.",
        "# Report: deep\n\n" + ">" * 100,
    ],
)
def test_templates_and_other_reports_are_not_ours(text):
    assert "reviewctl" not in [run.source for run in read_files({"a.md": text}).runs]


def test_no_break_spaces_count_as_spaces():
    run = only_run({"a.md": report().replace("1: Retry", "1:\xa0Retry").replace("### ", "###\xa0")})
    assert (run.findings[0].title, run.diagnostics) == ("Retry loop never ends", ())


def test_a_location_field_with_more_places_than_are_read_stays_in_the_description():
    written = ", ".join(f"m{number}.py" for number in range(25))
    (finding,) = loose(Findings=f"### P1-1: Slow\n\n- **Location**: {written}\n- **Fix**: Cache it.").findings
    assert written in finding.description
