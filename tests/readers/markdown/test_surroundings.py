"""Entries that are findings, or are not, because of what stands around them."""

import pytest

from tests.readers.markdown.reviews import found, one, review

pytestmark = pytest.mark.usefixtures("repo")
LEAK, RACE = "The pool leaks on every retry", "Two workers race for one job"


@pytest.mark.parametrize(("heading", "severity"), [("Must", "high"), ("Should", "medium"), ("Could", "low")])
def test_a_modal_verb_rates_its_section_or_its_item(heading, severity):
    assert found(f"## {heading}\n\n- {LEAK}.") == [(severity, LEAK)]
    assert found(f"- [{heading.upper()}] {LEAK}.") == [(severity, LEAK)]


@pytest.mark.parametrize(
    ("heading", "severity", "stated_id"),
    [
        (f"Task 7 — [LOW] {LEAK}", "low", "Task 7"),
        (f"Finding: P2 — {LEAK}", "medium", None),
        (f"P1-B: {LEAK}", "high", "P1-B"),
        (f"High for large tenants — {LEAK}", "high", None),
        (f"{LEAK} 【重要度: 中（推測）】", "medium", None),
        (f"З4. {LEAK} (P3)", "low", "З4"),
    ],
)
def test_marks_in_rarer_places(heading, severity, stated_id):
    finding = one(f"### {heading}\n\nIt opens a connection each time.")
    assert (finding.severity, finding.stated_id, finding.title) == (severity, stated_id, LEAK)


def test_the_second_grade_is_high_only_beside_a_fatal_one():
    grave = f"## 重大\n\n- {RACE}\n"
    assert found(grave) == [("critical", RACE)]
    assert found(f"## 致命的\n\n- {LEAK}\n\n{grave}") == [("critical", LEAK), ("high", RACE)]


def test_an_id_with_a_place_is_a_finding_under_any_topic():
    assert found(f"## Speed\n\n**PERF-1 — {LEAK}**\nFile: `pool.py`") == [("unknown", LEAK)]


def test_a_new_id_with_a_line_joins_its_siblings_but_one_without_does_not():
    text = f"## High\n\n- A1 {LEAK}.\n\n## Workers\n\n- A2 {RACE} in `job.py:4`.\n- A3 Reads well."
    assert found(text, "stated_id") == [("A1",), ("A2",)]


def test_one_item_that_opens_with_a_name_is_no_finding():
    assert found("## Residual\n\n- Porting\n- R2 boards are late\n- Packaging\n- Manuals") == []


@pytest.mark.parametrize("caption", ["**Storage**", "**Where the work is handed over**"])
def test_a_caption_only_groups_the_findings_under_it(caption):
    findings = found(f"## Major\n\n{caption}\n\n- FR-1 {LEAK}\n- FR-2 {RACE}")
    assert findings == [("high", f"FR-1 {LEAK}"), ("high", f"FR-2 {RACE}")]


def test_an_empty_heading_among_ids_only_groups_them():
    text = f"## Low\n\n### L1 {LEAK}\n\nOften.\n\n### Work in the background\n\n### L2 {RACE}\n\nRarely."
    assert found(text, "stated_id") == [("L1",), ("L2",)]


def test_a_numbered_list_goes_on_after_an_example():
    text = f"**Top issues**\n\n1. **{LEAK}.**\n\nFor example:\n\n```\nopen()\n```\n\n2. **{RACE}.**"
    assert found(text, "title") == [(LEAK,), (RACE,)]


@pytest.mark.parametrize("heading", ["What is missing", "Test gaps to close", "改善点"])
def test_other_names_for_a_list_of_findings(heading):
    assert found(f"## {heading}\n\n1. **{LEAK}.** Close it.", "title") == [(LEAK,)]


def test_work_still_to_do_is_no_finding():
    assert found("## Remaining work\n\n### P0\n\n#### Port the driver\n\nIt needs a board.") == []


def test_a_phase_in_a_table_is_no_severity():
    assert (
        found("| Item | When |\n|---|---|\n| Login | now |\n| Search | now |\n| P3: billing | later |") == []
    )


def test_rows_with_ids_and_a_severity_count_beside_other_findings():
    text = f"""
        | Item | Severity |
        |---|---|
        | R1: {LEAK} | P2 |
        | R2: Odd rounding | No defect |

        ### [P1] {RACE}

        Both run it.
    """
    assert found(text) == [("medium", LEAK), ("high", RACE)]


def test_a_required_change_is_a_fix_outside_a_list_of_findings():
    assert found("## Pool\n\nIt grows.\n\n**Required change:** bound it.") == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("Исправление: закрывать соединение.", "open"),
        ("Исправлено: соединение закрывается.", "fixed"),
        ("**対応:** 接続を閉じる", "open"),
        ("**対応:** 接続を閉じるようにした。", "fixed"),
        ("It grows.\n\nFixed in `3f2a1c9`: it closes now. A test covers it.", "fixed"),
        ("It grows. **Fixed by #12**", "fixed"),
        ("It grows.\n\nFixed in `4.2.1`, so upgrade.", "open"),
        ("**Fix:** Copy the other pool. Fixed in `other.py` long ago.", "open"),
    ],
)
def test_advice_leaves_a_finding_open_and_a_report_closes_it(body, status):
    assert one(f"### [P1] {LEAK}\n\n{body}").status == status


def test_a_numbered_row_closes_only_the_finding_that_it_restates():
    text = f"""
        1. **High — {LEAK}.**
        2. **Low — {RACE}.**

        ## Afterwards

        | # | Finding | Outcome |
        |---|---|---|
        | 1 | The pool leaks on retry | Fixed |
        | 2 | Changelog | Done |
    """
    assert found(text, "status") == [("fixed",), ("open",)]


@pytest.mark.parametrize("lead", ["**`a.py:3,9` and `b.py:4`** — ", "[a.py:3] ", "**db-pool** — "])
def test_places_and_topics_are_no_title(lead):
    assert found(f"## High\n\n- {lead}{LEAK}.", "title") == [(LEAK,)]


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ("It reads well.\n\n**LGTM**", "approve"),
        ("The tests say:\n\nPASS", None),
        ("## Verdict\n\n- [ ] Approve\n- [x] Request changes", "request_changes"),
        ("**Verdict:** Partially passed", "comment"),
    ],
)
def test_a_verdict_as_the_last_word_or_a_ticked_box(ending, verdict):
    assert review(f"# Review\n\nDate: 2026-03-01\n\n{ending}").verdict == verdict


@pytest.mark.parametrize("line", ["Reviewer: Codex, 2026-03-01", "- Updated 2026-03-01"])
def test_a_date_beside_the_reviewer_or_in_an_opening_list(line):
    assert review(f"# Review\n\n{line}\n\n## High\n\n- {LEAK}.").date == "2026-03-01"


def test_totals_may_follow_the_codes_in_the_ids():
    run = review(f"# Review\n\nP1: 0, P2: 1\n\n### P2-DATA-001: {LEAK}\n\n**Severity:** major")
    assert ([finding.severity for finding in run.findings], run.diagnostics) == (["high"], ())
