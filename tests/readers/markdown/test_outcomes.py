"""What a review says became of its own findings, and what only looks like that."""

import pytest

from sitegen.project.settings import Settings
from sitegen.readers.statements import read_statements
from tests.readers.markdown.reviews import found, one
from tests.readers.markdown.test_restating import LEAK, TITLES, TOLD, table

pytestmark = pytest.mark.usefixtures("repo")


def statuses(text):
    return " ".join(status for (status,) in found(text, "status"))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("> All findings (F1 through F3) were resolved.", "fixed fixed fixed"),
        ("Status note: F1 + F3 fixed in the working tree.", "fixed open fixed"),
        ("已修复：`F1`、`F2`", "fixed fixed open"),
        ("F1, F2 and F3 are partly fixed.", "open open open"),
        ("Hold until F1, F2 are fixed.", "open open open"),
        ("The earlier review's long list of troubles with caches is fixed, like F1.", "open open open"),
    ],
)
def test_prose_closes_the_findings_that_it_names(sentence, expected):
    assert statuses(f"{sentence}\n\n{TOLD}") == expected


def test_a_condition_is_no_report_in_any_document():
    said = [
        read_statements(Settings(), f"{words} F1, F2 are fixed.", "other") for words in ("Hold until", "Now")
    ]
    assert [[each.says for each in statements] for statements in said] == [[], ["fixed"]]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("It leaks. Fixed by closing it in `finally`.", "fixed"),
        ("It leaks: **Fixed in review** — it closes now.", "fixed"),
        ("**Закрыто.**\n\nIt leaked.", "fixed"),
        ("It leaks.\n\n#### Done — 27 July\n\nIt closes now.", "fixed"),
        ("> **✅ 已修復（2026-07-09）**：改為關閉。", "fixed"),
        ("**Fix:** Added a `finally` block.", "fixed"),
        ("**Fix:** Add a `finally` block.", "open"),
        ("It leaks. **Fixed delays** make it worse.", "open"),
        ("- **Documented:** it closes.\n- **Implemented:** it never does.", "open"),
        ("**Disposition:** On the roadmap for May.", "open"),
        ("**Disposition:** Fixed in 3f2a1c9.", "fixed"),
        ("**Status:** Confirmed\n\n**Resolution:** A `finally` block around the call.", "open"),
        ("**Resolution:** 🚫 Intentional, as the pool is short-lived.", "open"),
    ],
)
def test_a_finding_reports_its_own_fix(body, status):
    assert one(f"## High\n\n### F1. {LEAK}\n\n{body}").status == status


def test_a_heading_that_names_the_fixed_ones_closes_no_other():
    assert statuses(TOLD.replace("## High", "## High (F9 fixed; the rest can wait)")) == "open open open"


def test_an_id_of_another_series_is_no_position():
    told = "## High\n\n" + "".join(f"### {n}. {title}\n\nSo it is.\n\n" for n, title in enumerate(TITLES, 1))
    assert statuses(f"{told}## Indexes\n\n{table('ID | Status', 'GSI1 | Done')}") == "open open open"


def test_an_earlier_rounds_row_with_the_same_id_closes_nothing():
    rows = table("ID | Status", "F1 (dates lose their zone) | Resolved")
    assert statuses(f"{TOLD}## Previous findings\n\n{rows}") == "open open open"


def test_a_column_that_only_confirms_leaves_the_headings_status():
    rows = table("# | Verdict | Fix", "F1 | Valid | It closes now", "F2 | Valid | They are masked now")
    assert statuses(f"{TOLD}## Author resolution (all fixed)\n\n{rows}") == "fixed fixed open"


def test_a_row_on_top_for_a_finding_that_stays_is_no_second_finding():
    rows = table("ID | Severity | Finding | Status", f"F1 | High | {LEAK} | No change")
    assert found(f"## Resolution status\n\n{rows}{TOLD}", "stated_id") == [("F1",), ("F2",), ("F3",)]


def test_what_is_only_documented_stays_open_under_a_heading_for_fixes():
    gaps = "### Gaps (documented)\n\n#### F4. Dates lose their zone\n\nSo it is."
    assert statuses(f"## Issues found and fixed\n\n### F1. {LEAK}\n\nSo it was.\n\n{gaps}") == "fixed open"


def test_a_fix_may_be_written_over_a_severity():
    rows = table("ID | Issue | Priority", f"F1 | {LEAK} | High", f"F2 | {TITLES[1]} | **Fixed** — masked")
    assert statuses(f"## Findings\n\n{rows}") == "open fixed"


def test_a_later_table_may_use_the_same_ids_for_findings_of_its_own():
    gaps = ["No tests for uploads", "Dates lose their zone", "Empty lists crash the chart"]
    rows = table("ID | Issue | Priority", *(f"F{n} | {gap} | Low" for n, gap in enumerate(gaps, 2)))
    assert found(f"{TOLD}## Other findings (not fixed)\n\n{rows}", "title") == [
        (title,) for title in [*TITLES, *gaps]
    ]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("It leaks. Fixed with a `finally` block, this would be safe.", "open"),
        ("**Fix:** `3f2a1c9` — it closes now.", "fixed"),
        ("**Fix:** `3f2a1c9` introduced this; revert it.", "open"),
        ("**Correção aplicada:** fecha a ligação.", "fixed"),
        ("It leaks. ✅ Fixed\n- Reverted in 3f2a1c9", "open"),
        ("**Status:** closed (a documented deferral)", "open"),
    ],
)
def test_more_ways_to_report_a_fix_or_none(body, status):
    assert one(f"## Findings\n\n### F1 — High — {LEAK}\n\n`src/pool.py:3`\n\n{body}").status == status


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("All three findings in this audit were addressed.", "fixed fixed fixed"),
        ("All three findings in the last audit were addressed.", "open open open"),
        ("This can be merged when the following holds at last: F1, F3 are fixed.", "open open open"),
    ],
)
def test_an_update_on_top_closes_what_it_names(sentence, expected):
    assert statuses(f"{sentence}\n\n{TOLD}") == expected


@pytest.mark.parametrize(
    ("heading", "status"), [("Fixed this round", "fixed"), ("Fixed delays", "open"), ("Resolved: no", "open")]
)
def test_a_heading_may_say_when_its_findings_were_fixed(heading, status):
    assert one(f"## {heading}\n\n### F1 — High — {LEAK}\n\n`src/pool.py:3`").status == status


@pytest.mark.parametrize(
    "after",
    [
        "## Sign-off\n\n**Order of work:**\n1. **First:** F1, F2, F3\n\n**Status:** ✅ Validated",
        "## Estimates\n\n| ID | Hours | Reason |\n|-|-|-|\n| F1 | 16h | ✅ Confirmed |",
        "## Audit\n\nAll 3 findings were resolved or mitigated.",
        "## Success criteria\n\n### Ready when:\n\n✅ **All 3 findings closed:**\n1. F1\n2. F2",
        "## Acceptance criteria\n\n- F1, F2 and F3 are fixed",
    ],
)
def test_an_approval_or_a_goal_closes_no_finding(after):
    assert statuses(f"{TOLD}\n\n{after}") == "open open open"


@pytest.mark.parametrize(
    ("words", "status"), [("Fixed 2026-03-31", "fixed"), ("Fixed 30-second delay", "open")]
)
def test_only_a_date_may_follow_fixed(words, status):
    assert (
        one(f"## Findings\n\n### F1 — High — {LEAK}\n\nIt is in `src/pool.py:3`. {words}.").status == status
    )


@pytest.mark.parametrize(
    ("section", "said"),
    [
        ("## Done when\n\n**Gaps closed:**\n1. Backups are tested", []),
        ("## Tests\n\n### For each resolved issue\n\n| ID | Test |\n|-|-|\n| F1 | Restore a backup |", []),
        ("## Acceptance criteria\n\n- [x] F1: backups are tested", ["fixed"]),
        ("## For each finding\n\n- F1: fixed", ["fixed"]),
        ("## Gaps closed\n\n1. Backups are tested", ["fixed", "fixed"]),
    ],
)
def test_a_goal_is_no_report_in_any_document(section, said):
    assert [each.says for each in read_statements(Settings(), f"# Plan\n\n{section}", "other")] == said
