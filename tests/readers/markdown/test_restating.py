"""Overviews, recaps and marks that stand apart from the finding which they speak of."""

import pytest

from tests.readers.markdown.reviews import found, one, review

pytestmark = pytest.mark.usefixtures("repo")

TITLES = ["The pool leaks a connection on timeout", "Tokens are written to the log", "Retries never back off"]
LEAK = TITLES[0]
TOLD = "## High\n\n" + "".join(f"### F{n}. {title}\n\nSo it is.\n\n" for n, title in enumerate(TITLES, 1))


def table(head, *rows):
    lines = [head, "|".join("-" * (head.count("|") + 1)), *rows]
    return "".join(f"| {line} |\n" for line in lines) + "\n"


def test_a_table_of_every_id_above_the_findings_gives_their_statuses():
    above = table("ID | Status | Change", "F1 | Fixed | Closed it", "F2 | Open | Later", "F3 | Fixed | Waits")
    assert found(f"## Fix status\n\n{above}{TOLD}", "status") == [("fixed",), ("open",), ("fixed",)]


def test_a_table_of_some_ids_may_be_an_earlier_rounds():
    above = table("ID | Status | Change", "F1 | Fixed | Closed it", "F2 | Fixed | Renamed it")
    assert found(f"## Fix status\n\n{above}{TOLD}", "status") == [("open",)] * 3


@pytest.mark.parametrize(("title", "status"), [(LEAK, "fixed"), ("Dates lose their zone", "open")])
def test_a_titled_row_above_closes_only_the_same_problem(title, status):
    above = table("ID | Finding | Status", f"F1 | {title} | Fixed")
    assert found(f"## Resolution status\n\n{above}{TOLD}", "status")[0] == (status,)


def test_a_lettered_section_is_not_the_finding_with_its_number():
    rows = table("ID | Severity | Issue", f"A-01 | Minor | {LEAK}")
    assert found(f"### A.1 Module layout\n\nIt is tidy.\n\n### A.2 Findings\n\n{rows}") == [("low", LEAK)]


def test_bold_marks_that_open_a_section_belong_to_its_heading():
    text = f"## Findings\n\n### 1. {LEAK}\n**Medium, storage. Fixed at once.** See `pool.py:3`."
    assert found(text, "title", "severity", "status") == [(LEAK, "medium", "fixed")]


def test_the_one_titled_item_under_a_described_severity_is_the_finding():
    first, *others = [f"- **{title}** `a.py:3` — So it is.\n  Fix: mend it.\n" for title in TITLES]
    groups = f"### 🔴 Critical — it loses data, fix before release\n\n{first}\n### 🟡 Major — fix soon\n\n"
    assert found(f"## Findings\n\n{groups}{''.join(others)}")[0] == ("critical", LEAK)


def test_prose_under_a_heading_for_one_finding_is_that_finding():
    prose = (
        "`Pool.take` never gives a connection back after a timeout, so the service stops within an hour.\n\n"
        "The test hides this, as it mocks the pool and does not count connections.\n\n"
        "The release should wait until `take` closes the connection on every path."
    )
    (finding,) = review(f"# Review\n\nVerdict: request changes\n\n## Release blocker\n\n{prose}").findings
    assert (finding.severity, finding.origin.line) == ("critical", 5)
    assert finding.title.startswith("`Pool.take` never gives") and "every path" in finding.description


def test_a_rated_paragraph_under_a_topic_is_its_own_finding():
    assert found(f"## Findings\n\n### 1. Storage\n\n**High — {LEAK}.** See `pool.py:3`.") == [("high", LEAK)]


def test_a_severity_heading_may_name_any_deadline():
    assert one(f"## Must fix before the demo\n\n### 1. {LEAK}\n\nAlways.").severity == "high"


def test_what_was_found_and_fixed_is_fixed():
    assert one(f"## Found and fixed\n\n### F1. {LEAK}\n\nIt closes now.").status == "fixed"


def test_a_severity_may_follow_a_topic_in_its_cell():
    assert (
        one("## Findings\n\n" + table("Area / severity | Issue", f"Pool / MAJOR | {LEAK}")).severity == "high"
    )


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("## Assessment\n\n**Ready for handover: No — two things remain.**", "request_changes"),
        ("## Assessment\n\n**Ready for handover? With fixes.**", "comment"),
        ("## Assessment\n\n**Ready to ship: no issues remain.**", "approve"),
        ("**Current verdict:** approved", "approve"),
    ],
)
def test_a_verdict_that_is_a_question_takes_its_answer(text, verdict):
    assert review(f"# Review\n\nDate: 2026-03-01\n\n{text}").verdict == verdict


@pytest.mark.parametrize("line", ["Reviewer: Codex · 1 March 2026", "Date/time: 2026-03-01"])
def test_a_date_in_a_later_header(line):
    assert review(f"# Archive\n\nKept as it was.\n\n# Review\n\n{line}\n\n{TOLD}").date == "2026-03-01"


def test_an_index_without_titles_gives_severities():
    index = table("# | Severity | Where", "F1 | Low (load) | `pool.py:3`")
    assert found(f"## Findings\n\n{index}### F1. {LEAK}\n\nAlways.") == [("low", LEAK)]


def test_one_item_that_opens_with_a_name_does_not_hide_its_list():
    items = "".join(f"- `{name}.py` never closes its connection.\n" for name in "abcd")
    assert len(found(f"## Findings\n\n{items}- D-16: the decision is still to be confirmed.")) == 5


def test_a_review_in_korean():
    rows = table("# | 문제 | 심각도 | 위치 | 상태", "1 | 연결 누수 | 높음 | `pool.py:3` | 수정 완료")
    run = review(f"# 코드 리뷰\n\n작성일: 2026-03-01\n\n판정: 수정 필요\n\n## 발견 사항\n\n{rows}")
    assert (run.date, run.verdict) == ("2026-03-01", "request_changes")
    assert [(f.severity, f.status, f.locations[0].line) for f in run.findings] == [("high", "fixed", 3)]


def test_a_plain_severity_over_a_table_is_its_caption():
    rows = table("ID | Problem", f"D-1 | {LEAK}")
    assert found(f"## Findings\n\nMINOR (for later)\n\n{rows}") == [("low", LEAK)]


def test_a_milestone_that_introduces_a_list_is_no_finding():
    assert found("## Required changes\n\nM3 must:\n\n- read the graph") == []


def test_a_bold_status_after_the_title_may_end_in_a_full_stop():
    assert one(f"## Medium\n\n**M1 — {LEAK}** — **fixed.** It closes now.").status == "fixed"


def test_notes_under_a_status_heading_take_its_status():
    notes = "## Afterwards\n\n### Fixed\n\n- **F1 (pool).** It closes.\n- **F2 (log), partly.** Some remain."
    assert found(TOLD + notes, "status") == [("fixed",), ("open",), ("open",)]


def test_a_heading_does_not_close_a_row_whose_status_says_otherwise():
    rows = table("Severity | Issue | Status", f"Low | {LEAK} | Fixed", f"Low | {TITLES[1]} | Next quarter")
    assert found(f"## Issues (all fixed)\n\n{rows}", "status") == [("fixed",), ("open",)]


@pytest.mark.parametrize(
    ("first", "second", "statuses"),
    [
        ("Done", "Deferred", ["fixed", "open", "open"]),
        ("✅", "Deferred", ["fixed", "open", "open"]),
        ("✅", "✅", ["open", "open", "open"]),
    ],
)
def test_a_table_of_some_ids_on_top_counts_where_its_words_agree(first, second, statuses):
    rows = f"F1 connection timeout | {first} | #12", f"F2 tokens in log | {second} | #13"
    text = f"## Since then\n\n{table('# | Status | Where', *rows)}{TOLD}"
    assert [status for (status,) in found(text, "status")] == statuses


def test_a_later_row_with_another_title_closes_nothing():
    rows = table("ID | Finding | Status", "F1 | Dates lose their zone | Fixed", f"F2 | {TITLES[1]} | Fixed")
    assert found(f"{TOLD}## Afterwards\n\n{rows}", "status") == [("open",), ("fixed",), ("open",)]


def test_a_condition_for_release_closes_nothing():
    assert found(f"{TOLD}## Before release\n\n1. **F1** fixed or waived.", "status") == [("open",)] * 3


def test_a_note_may_name_a_finding_by_its_priority_and_number():
    told = "## P1\n\n" + "".join(f"### {n}. {title}\n\nSo it is.\n\n" for n, title in enumerate(TITLES, 1))
    notes = table("ID | Status", "P1-2 | Fixed", "P2-3 | Fixed")
    assert found(f"{told}## Afterwards\n\n{notes}", "status") == [("open",), ("fixed",), ("open",)]


def test_a_cross_that_became_a_tick_is_a_fix():
    items = f"1. ❌→✅ **{LEAK}** in `a.py:3`.\n2. ❌ **{TITLES[1]}** in `b.py:4`."
    assert found(f"## High\n\n{items}", "status") == [("fixed",), ("open",)]


@pytest.mark.parametrize(
    ("cells", "severities"), [("Major Minor", "high low"), ("High Low", "unknown unknown")]
)
def test_a_column_of_unknown_name_rates_only_with_words_for_severity(cells, severities):
    rows = (f"F{n} | {cell} | {TITLES[n]}" for n, cell in enumerate(cells.split(), 1))
    text = f"## Findings\n\n{table('ID | Gewicht | Issue', *rows)}"
    assert [severity for (severity,) in found(text, "severity")] == severities.split()


def test_the_one_finding_without_a_mark_under_fixed_stays_open():
    marked = "".join(f"### F{n}. {title} ✅ FIXED\n\nSo it was.\n\n" for n, title in enumerate(TITLES, 1))
    text = f"## High (fixed)\n\n{marked}### F4. Dates lose their zone\n\nNext month."
    assert found(text, "status") == [("fixed",)] * 3 + [("open",)]


def test_a_resolution_that_offers_options_reports_no_fix():
    text = f"### F1 — High — {LEAK}\n\n**Resolution:** Two ways. Option A closes it, and Option B pools it."
    assert one(text).status == "open"


@pytest.mark.parametrize(("legend", "severity"), [("P2 = Minor", "low"), ("P2 = must fix", "medium")])
def test_a_legend_counts_where_it_gives_a_code_a_grade(legend, severity):
    assert one(f"{legend}.\n\n## Findings\n\n### F1 — P2 — {LEAK}\n\nSo it is.").severity == severity


def test_a_scorecard_lists_only_its_weak_rows_under_their_topics():
    rows = table(
        "Aspect | Score | Evidence | Recommendation",
        "Tool timeouts | A | `tool.py:3` — it waits 30 s | No change needed.",
        "Provider calls | F | `api.py:9` — the client has no timeout | Add a timeout.",
        "Worker calls | D | `job.py:4` — errors are silently lost | Log each error.",
    )
    assert found(f"## Findings\n\n{rows}", "title") == [
        ("Provider calls: the client has no timeout",),
        ("Worker calls: errors are silently lost",),
    ]
