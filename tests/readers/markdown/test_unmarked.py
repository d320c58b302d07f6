"""Findings with no severity of their own, and reviews that must not pass for clean."""

import pytest

from tests.readers.markdown.reviews import found, is_run, review
from tests.support.artifacts import codes

pytestmark = pytest.mark.usefixtures("repo")
LEAK, STALE = "The pool leaks", "The cache is stale"
TITLED = f"1. **{LEAK}.** On each retry.\n2. **{STALE}.** After a rename."
RATED = "## High\n\n- No limit on uploads\n\n"


def titles(body):
    return [title for (title,) in found(body, "title")]


def dated(body):
    return review(f"# Review\n\nDate: 2026-02-11\n\n{body}")


@pytest.mark.parametrize(
    "body",
    [
        f"## Storage\n\n{TITLED}",
        f"## Storage\n\n- `a.py:3`: {LEAK}.\n- `b.py:9`: {STALE}.",
        f"## Storage\n\n### 1. {LEAK}\n\nOn retry.\n\n### 2. {STALE}\n\nAfter a rename.",
    ],
)
def test_complaints_under_any_heading_are_findings(body):
    run = dated(body)
    assert [finding.title for finding in run.findings] == [LEAK, STALE]
    assert run.sureness < 100


@pytest.mark.parametrize(
    "body",
    [
        "## Storage\n\n- **One pool.** It holds ten.\n- **One cache.** It is never shared.",
        "## Storage\n\n- ✅ **The pool never leaks.**\n- ✅ **The cache is never stale.**",
        "## 1. Pools\n\nThey should be small.\n\n## 2. Caches\n\nThey should be warm.",
    ],
)
def test_descriptions_and_checks_are_no_complaints(body):
    assert titles(body) == []


def test_an_approval_keeps_its_complaints_and_leaves_no_gap():
    run = dated(f"Verdict: approve\n\n## Storage\n\n{TITLED}")
    assert (len(run.findings), codes(run)) == (2, [])


@pytest.mark.parametrize(
    "body",
    [
        f"## Gaps\n\n- **{LEAK}.** On retry.\n- `b.py:9`: {STALE}.",
        f"## Findings\n\n### 1. {LEAK}\n\nText.\n\n### 2. {STALE}\n\nText.",
    ],
)
def test_unrated_findings_stay_beside_rated_ones(body):
    assert titles(RATED + body) == ["No limit on uploads", LEAK, STALE]


def test_a_legend_above_rated_findings_is_none():
    legend = "- **Design error:** the plan is wrong.\n- **Open choice:** the plan is silent."
    assert titles(f"## Findings\n\n{legend}\n\n### F1 — High — {LEAK}\n\nText.") == [LEAK]


@pytest.mark.parametrize(
    ("heading", "status"), [("Storage", "open"), ("Fixed in this round", "fixed"), ("Incidencias", "open")]
)
def test_a_column_of_findings_needs_no_severity(heading, status):
    table = f"| # | Finding | Answer |\n|-|-|-|\n| 1 | {LEAK} | Soon |"
    assert found(f"## {heading}\n\n{table}", "title", "status") == [(LEAK, status)]


def test_a_review_with_its_answers_is_a_review():
    text = f"# Review and response\n\n| Finding | Answer |\n|-|-|\n| {LEAK} | Soon |"
    assert is_run("storage-review.md", text)


@pytest.mark.parametrize(
    ("heading", "severity"),
    [
        ("Fix list", "unknown"),
        ("Should be fixed", "medium"),
        ("Problemas críticos detectados", "critical"),
        ("필수", "high"),
    ],
)
def test_more_names_for_a_list_of_findings(heading, severity):
    assert found(f"## {heading}\n\n1. {LEAK}") == [(severity, LEAK)]


def test_a_title_between_two_remarks_is_a_finding():
    heading = f"2. Major (from the checklist): {LEAK} (a.py:3)"
    assert found(f"## Findings\n\n### {heading}\n\nText.", "severity") == [("high",)]


def test_a_critical_review_rates_nothing():
    run = review(f"# Critical review\n\n## Background notes\n\nText.\n\n## Minor\n\n- {LEAK}")
    assert [(finding.severity, finding.title) for finding in run.findings] == [("low", LEAK)]


@pytest.mark.parametrize(
    ("body", "is_clean"),
    [
        ("Verdict: approve\n\n## Findings\n\nThe pool is never closed.", False),
        ("Verdict: approve\n\n## Findings\n\nNone. The pool cannot leak.", True),
        ("Verdict: approve\n\n## Findings\n\nThe pool closes as the plan says.", True),
        ("## cache.py\n\nNo issues.\n\n## pool.py\n\nIt is never closed.", False),
        ("## pool.py\n\nI read it.\n\n## Conclusion\n\nNo issues.", True),
    ],
)
def test_unread_findings_never_look_clean(body, is_clean):
    assert codes(dated(body)) == ([] if is_clean else ["no-findings"])


def test_an_undated_review_whose_findings_were_not_read_is_no_document():
    assert codes(review("# Review\n\n## Findings\n\nThe pool is never closed.")) == ["no-findings"]


@pytest.mark.parametrize(
    ("column", "cell", "count"),
    [
        ("Failure and cure", "The pool leaks one connection on each retry", 1),
        ("问题与影响", "连接池在每次重试时泄漏", 1),
        ("Issue tracker", "The pool", 0),
        ("Design", "The pool holds ten connections for each tenant", 0),
    ],
)
def test_a_column_of_sentences_that_names_a_problem_holds_findings(column, cell, count):
    assert len(titles(f"## Storage\n\n| Topic | {column} |\n|-|-|\n| Pool | {cell} |")) == count


def test_a_numbered_heading_that_is_done_closes_no_finding_of_its_number():
    body = f"## Findings\n\n### 1. High: {LEAK}\n\nText.\n\n## Features\n\n### 1. Login — done\n\nText."
    assert found(body, "title", "status") == [(LEAK, "open")]


def test_a_struck_severity_still_rates_its_finding():
    heading = f"B-01 | ~~HIGH~~ | ~~{LEAK}~~ — **RESOLVED**"
    assert found(f"## Issues\n\n### {heading}\n\nText.", "severity", "title", "status") == [
        ("high", LEAK, "fixed")
    ]


@pytest.mark.parametrize(("second", "verdict"), [("FAIL", "request_changes"), ("PASS", None)])
def test_a_table_under_verdict_gives_one_if_its_rows_agree(second, verdict):
    table = f"| Part | Verdict |\n|-|-|\n| Pool | FAIL |\n| Cache | {second} |"
    assert dated(f"## Verdict\n\n{table}").verdict == verdict


def test_items_with_places_of_their_own_are_no_part_of_the_prose_around_them():
    parts = (
        f"*Topic {n}*\n\n- `a.py:{n}` — part {n} leaks\n- `b.py:{n}` — pool {n} hangs" for n in (1, 2, 3)
    )
    assert found("## Important (by all agents)\n\n" + "\n\n".join(parts), "severity") == [("high",)] * 6


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            f"## Low / Polish\n\n- **{LEAK}** on retry.\n- **{STALE}** at night.",
            [("low", LEAK), ("low", STALE)],
        ),
        (f"## Top 2 issues\n\n**1. {LEAK}**\n- **Where:** `a.py:3`\n- **Severity:** High", [("high", LEAK)]),
        (f"## Findings\n\n| Area | Failure |\n|-|-|\n| Storage | {LEAK} |", [("unknown", LEAK)]),
        (f"## Findings\n\nLegend: 🔴 bug · 🟡 nice to have\n\n### F1: {LEAK}\n\nText.", [("unknown", LEAK)]),
        (f"## Storage\n\n### A1 — {LEAK} · HIGH · Effort: S\n\nText.", [("high", LEAK)]),
        ("## Findings\n\n- **P1-A 连接池在重试时泄漏。** 正文。", [("high", "连接池在重试时泄漏")]),
        (f"## Issues\n\n- **High:** {LEAK}\n- `b.py:9`: {STALE}", [("high", LEAK), ("unknown", STALE)]),
    ],
)
def test_less_common_layouts(body, expected):
    assert found(body) == expected
