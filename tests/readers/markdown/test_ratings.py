"""Severities that a finding takes from the rest of its file."""

import pytest

from tests.readers.markdown.reviews import found, one, review
from tests.support import write
from tests.support.artifacts import codes

pytestmark = pytest.mark.usefixtures("repo")
LEAK = "The pool leaks a connection on timeout"
BODY = "- **Location:** `src/pool.py:3`\n- **Fix:** Close it.\n\n"


@pytest.mark.parametrize(
    ("heading", "severity"),
    [
        ("Priority 2 — Behaviour", "medium"),
        ("Highest severity", "high"),
        ("Part 2 — SHOULD FIX (polish)", "medium"),
        ("Minor items for a quiet day", "low"),
        ("Hygiene (lower priority, can wait)", "low"),
        ("二、中等严重度发现", "medium"),
        ("低严重度发现", "low"),
        ("P2 — Nice to have", "low"),
        ("IMPORTANT VIOLATIONS (P2) - BEST PRACTICES", "medium"),
        ("Correctness (most severe first)", "unknown"),
        ("Warning signs of haste", "unknown"),
    ],
)
def test_a_heading_rates_what_it_holds(heading, severity):
    assert one(f"## {heading}\n\n### F1. {LEAK}\n\n{BODY}").severity == severity


@pytest.mark.parametrize(
    ("written", "severity", "status"),
    [
        (f"F1. {LEAK} ⛔ CRITICAL", "critical", "open"),
        (f"F1. {LEAK} ✅ RESOLVED", "unknown", "fixed"),
        (f"F1. {LEAK} [중]", "medium", "open"),
        (f"P2/S {LEAK}", "medium", "open"),
        (f"1-2. {LEAK} — Severity: High", "high", "open"),
    ],
)
def test_marks_around_a_title_leave_it(written, severity, status):
    finding = one(f"## Findings\n\n### {written}\n\n{BODY}")
    assert (finding.title, finding.severity, finding.status) == (LEAK, severity, status)


def test_a_plural_that_ends_a_title_is_no_severity():
    finding = one(f"## Major\n\n### 1. Prompt injection - Suggestions\n\n{BODY}")
    assert (finding.title, finding.severity) == ("Prompt injection - Suggestions", "high")


def test_beside_major_important_is_the_next_grade():
    text = f"## Major\n\n### 1. {LEAK}\n\n{BODY}## Important\n\n### 2. Dates lose their zone\n\n{BODY}"
    assert found(text, "severity") == [("high",), ("medium",)]


def test_a_mark_after_a_dash_outranks_the_section():
    finding = one(f"## Critical issues\n\n### 1. Pool - it leaks on timeout 🔴 HIGH\n\n{BODY}")
    assert (finding.title, finding.severity) == ("Pool - it leaks on timeout", "high")


@pytest.mark.parametrize(
    ("signs", "severities"), [("🔴🟡", "critical medium"), ("🟡🟡", "critical critical")]
)
def test_colours_that_differ_outrank_the_section(signs, severities):
    text = "".join(
        f"### {sign} {n}. Leak number {n} in the pool\n\n{BODY}" for n, sign in enumerate(signs, 1)
    )
    assert [
        severity for (severity,) in found(f"## Critical issues\n\n{text}", "severity")
    ] == severities.split()


def test_the_settings_say_what_colours_that_differ_mean(repo):
    write(repo, {"sitegen.toml": '[severity.markdown]\n"🔴" = "high"'})
    text = "".join(
        f"### {sign} {n}. Leak number {n} in the pool\n\n{BODY}" for n, sign in enumerate("🔴🟡", 1)
    )
    assert found(f"## Critical issues\n\n{text}", "severity") == [("high",), ("medium",)]


def test_a_summary_table_rates_findings_that_it_rewords():
    text = (
        "## Findings\n\n### F1. Connections are never given back\n\n"
        f"The pool hands out sockets, and a timeout skips their release.\n\n{BODY}"
        f"### F2. Secrets reach the disk\n\nThe logger writes each bearer token.\n\n{BODY}"
        f"### F3. Dates lose their zone\n\nThey are stored as naive values.\n\n{BODY}"
        "## Summary\n\n| Severity | Issue |\n|-|-|\n"
        "| High | Sockets skip release on timeout: connections lost |\n"
        "| Low | Logger writes bearer token secrets |\n"
    )
    assert found(text, "stated_id", "severity") == [("F1", "high"), ("F2", "low"), ("F3", "unknown")]


def test_a_row_that_opens_with_its_priority_keeps_its_words():
    rows = "".join(f"| P0 pool {n} leaks | `a.py:{n}` |\n" for n in (1, 2))
    text = f"## Findings\n\n| ID | Location |\n|-|-|\n{rows}"
    assert found(text) == [("critical", "pool 1 leaks"), ("critical", "pool 2 leaks")]


@pytest.mark.parametrize(
    ("heading", "remark", "warns"),
    [
        ("Architect — must-fix 5 and should-fix 2", "", True),
        ("Findings", " (High UX)", True),
        ("Findings — none blocking", "", False),
        ("High-level findings", "", False),
    ],
)
def test_a_grave_word_that_rates_nothing_is_reported(heading, remark, warns):
    run = review(f"# Review\n\n## {heading}\n\n### F1{remark} {LEAK}\n\n{BODY}")
    assert [finding.severity for finding in run.findings] == ["unknown"]
    assert ("unread-severity" in codes(run)) == warns


@pytest.mark.parametrize("value", ["None", "N/A (positive finding)"])
def test_what_has_no_severity_among_rated_findings_is_no_finding(value):
    fine = f"### 1.2 The cursor is accessible\n\n- **Severity:** {value}\n- **File:** `a.py:3`\n"
    assert found(f"## Findings\n\n### 1.1 {LEAK}\n\n- **Severity:** Low\n{BODY}{fine}") == [("low", LEAK)]


def test_a_title_may_open_like_a_status():
    finding = one(f"## Findings\n\n### 1.5 TODOs in production code\n\n- **Severity:** Info\n{BODY}")
    assert finding.title == "TODOs in production code"


@pytest.mark.parametrize(
    ("columns", "cells", "severity"),
    [
        ("Original severity | Revised severity", "High | Low", "low"),
        ("Severidade inicial | Severidade final | Prioridade", "Baixo | Alto | P3", "high"),
        ("Severity | Residual severity", "Critical | Low", "critical"),
        ("Effort | Severity", "1 h | Medium → **High**", "high"),
        ("Effort | Severity", "1 h | High → Low", "high"),
        ("Priority | Severity", "P3 | High", "high"),
        ("Severity | Why this severity", "Low | High load is rare", "low"),
    ],
)
def test_of_several_columns_the_revised_severity_counts(columns, cells, severity):
    rule = "|-" * (3 + columns.count("|"))
    assert (
        one(f"## Findings\n\n| ID | Issue | {columns} |\n{rule}|\n| F1 | {LEAK} | {cells} |").severity
        == severity
    )


@pytest.mark.parametrize(
    ("heading", "severity"),
    [
        ("Problèmes critiques", "critical"),
        ("Problèmes mineurs", "low"),
        ("Riscos altos", "high"),
        ("Critical debts (1 total) ✅", "critical"),
        ("MENORES (P2)", "low"),
        ("Hallazgos P2 — Alta prioridad", "high"),
        ("🔴 高优先级 Bug 与问题", "high"),
        ("🟡 BUG — 轻度", "low"),
        ("🟧 Storage", "high"),
        ("🔴 Coverage is only 20%", "critical"),
        ("Storage: 4/10 🔴", "unknown"),
    ],
)
def test_headings_in_other_words_and_colours(heading, severity):
    assert one(f"## {heading}\n\n### F1. {LEAK}\n\n{BODY}").severity == severity


@pytest.mark.parametrize(("other", "severities"), [("🟡", ["medium", "low"]), ("🟢", ["unknown", "unknown"])])
def test_green_is_low_only_beside_yellow(other, severities):
    text = f"## Findings\n\n### {other} F1. {LEAK}\n\n{BODY}### 🟢 F2. Dates lose their zone\n\n{BODY}"
    assert [severity for (severity,) in found(text, "severity")] == severities


def test_a_plan_rates_the_finding_that_it_rewords():
    findings = f"## Findings\n\n### F1. {LEAK}\n\n{BODY}### F2. Dates lose their zone\n\n{BODY}"
    plan = "## Action plan\n\n### High priority\n\n- Release pool handles once any request hits its timeout\n"
    assert found(findings + plan, "severity") == [("high",), ("unknown",)]


def test_an_alert_before_one_critical_title_is_no_legend():
    text = f"## Findings\n\n### ⚠️ Critical: {LEAK}\n\n{BODY}### ⚠️ F2. Dates lose their zone\n\n{BODY}"
    assert found(text, "severity") == [("critical",), ("unknown",)]


def test_a_column_of_lines_holds_no_totals():
    rows = "| High | The pool leaks | 41 |\n| Low | A typo in `a.py` | 893 |"
    run = review(f"# Review\n\n## Findings\n\n| Severity | Issue | Line |\n|-|-|-|\n{rows}")
    assert (len(run.findings), run.declared_counts) == (2, None)
