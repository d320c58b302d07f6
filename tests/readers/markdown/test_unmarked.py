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
def test_complaints_under_any_heading_are_findings_and_leave_a_gap(body):
    run = dated(body)
    assert [finding.title for finding in run.findings] == [LEAK, STALE]
    assert (codes(run), run.is_whole) == (["missing-section"], False)


@pytest.mark.parametrize("heading", ["Risks for the launch", "Code smells", "上线风险"])
def test_under_a_heading_that_worries_the_items_need_not_complain(heading):
    assert titles(f"## {heading}\n\n1. One pool for all tenants\n2. Retries in a loop") == [
        "One pool for all tenants",
        "Retries in a loop",
    ]


@pytest.mark.parametrize(
    "body",
    [
        "## Storage\n\n- **One pool.** It holds ten.\n- **One cache.** It is never shared.",
        "## Storage\n\n- **The pool** correctly never blocks.\n- **The cache** no longer leaks.",
        "## Storage\n\n- ✅ **The pool never leaks.**\n- ✅ **The cache is never stale.**",
        "## Storage\n\n1. The pool is not shared.\n2. So it cannot leak.",
        "## 1. Pools\n\nThey should be small.\n\n## 2. Caches\n\nThey should be warm.",
        f"## Methodology\n\n{TITLED}",
    ],
)
def test_descriptions_and_checks_are_no_complaints(body):
    assert titles(body) == []


def test_complaints_yield_to_a_list_of_findings():
    assert titles(f"{RATED}## Storage\n\n{TITLED}") == ["No limit on uploads"]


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


@pytest.mark.parametrize(("number", "expected"), [(3, ["One queue for all"]), (1, [])])
def test_a_list_that_counts_on_holds_more_findings(number, expected):
    later = f"## To settle\n\n{number}. **One queue for all.** Text."
    assert titles(f"## Problems\n\n{TITLED}\n\n{later}") == [LEAK, STALE, *expected]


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
        ("Verdict: approve\n\n## Issues\n\n- The pool is never closed after a retry", False),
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


@pytest.mark.parametrize(("letters", "severities"), [("HML", ["high", "medium", "low"]), ("ABC", [])])
def test_items_whose_ids_form_a_scale_are_findings_under_any_topic(letters, severities):
    items = "\n".join(f"- **{letter}1.** Part {letter} was looked at." for letter in letters)
    assert [severity for (severity,) in found(f"## Storage\n\n{items}", "severity")] == severities


@pytest.mark.parametrize(
    ("sibling", "expected"),
    [
        (f"## {STALE}\n\nLocation: `b.py:9`\n\nText.", [(STALE, "open")]),
        (f"## 2. {STALE} — fixed\n\n**Fix applied:** It is cleared.", [(STALE, "fixed")]),
        ("## The cache\n\nLocation: `b.py`\n\nText.", []),
    ],
)
def test_a_heading_beside_findings_is_one_if_it_has_a_line_or_a_fix(sibling, expected):
    body = f"## 1. P1: {LEAK}\n\nText.\n\n{sibling}"
    assert found(body, "title", "status") == [(LEAK, "open"), *expected]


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
        (f"## Storage\n\n### A1 — {LEAK} · HIGH · Effort: S\n\nText.", [("high", f"{LEAK} · Effort: S")]),
        ("## Findings\n\n- **P1-A 连接池在重试时泄漏。** 正文。", [("high", "连接池在重试时泄漏")]),
        (f"## Issues\n\n- **High:** {LEAK}\n- `b.py:9`: {STALE}", [("high", LEAK), ("unknown", STALE)]),
    ],
)
def test_less_common_layouts(body, expected):
    assert found(body) == expected


@pytest.mark.parametrize(("name", "expected"), [("C2", [LEAK, STALE]), ("T1", [LEAK]), ("C2 ✅", [LEAK])])
def test_a_heading_in_the_series_of_a_rated_one_is_a_finding(name, expected):
    assert (
        titles(f"## Storage\n\n### C1 — {LEAK} — Low\n\nText.\n\n### {name} — {STALE}\n\nText.") == expected
    )


@pytest.mark.parametrize(("second", "count"), [(2, 2), (1, 0)])
def test_headings_that_are_counted_through_several_topics_are_one_list(second, count):
    body = f"## Pools\n\n### 1. Old loops\n\n`a.py:3`\n\n## Caches\n\n### {second}. Long names\n\n`b.py:9`"
    assert len(titles(body)) == count
