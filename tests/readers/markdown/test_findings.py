import pytest

from sitegen.readers.markdown.candidates import candidates_in
from sitegen.readers.prose import parse_outline
from sitegen.readers.words.vocabulary import built_in
from tests.readers.markdown.reviews import found, one, review
from tests.support.artifacts import places

pytestmark = pytest.mark.usefixtures("repo")
TWO = (
    "## Findings\n\n### F1 — High — The pool leaks\n\nText.\n\n### F2 — Low — The cache is stale\n\nText.\n\n"
)


def test_each_field_lands_in_its_place():
    finding = one("""
        ### SEC-1: The pool leaks
        - **Severity:** MAJOR (it was minor before)
        - **File:** `db/pool.py`
        - **Lines:** 12-14, 30
        - **Category:** resources
        - **Confidence:** 80%
        - **Problem:** Each retry opens a connection.

        ```python
        connect()
        ```

        **Attack scenario:**
        ```sh
        flood
        ```

        **Suggested fix:** Close it:
        ```python
        close()
        ```

        #### Aside

        More.
    """)
    assert (finding.stated_id, finding.stated_severity, finding.origin.line) == ("SEC-1", "MAJOR", 4)
    assert [(place.line, place.end_line) for place in finding.locations] == [(12, 14), (30, None)]
    assert (finding.category, finding.confidence) == ("resources", 80)
    assert finding.description.startswith("Each retry opens a connection.")
    assert "**Attack scenario:**" in finding.description
    assert finding.description.endswith("#### Aside\n\nMore.")
    assert finding.suggestion == "Close it:\n```python\nclose()\n```"
    assert [(snippet.code, snippet.path) for snippet in finding.snippets] == [("connect()", "db/pool.py")]
    assert [detail.text for detail in finding.details] == ["MAJOR (it was minor before)"]


def test_an_item_is_parted_into_prose_and_advice():
    finding = one("- **major** — `a.py:3` — The pool leaks. It is slow. Suggested fix: close it.")
    assert (finding.description, finding.suggestion) == ("The pool leaks. It is slow.", "close it.")


def test_a_heading_that_only_says_where_takes_its_title_from_the_prose():
    assert one("### F1 — minor — `a.py:3`\n\nThe pool leaks. Close it.").title == "The pool leaks"


def test_one_bold_word_is_a_category_and_no_title():
    finding = one("## Major\n\n- **Reliability** `a.py` — The pool leaks on each retry.")
    assert (finding.category, finding.title) == ("Reliability", "The pool leaks on each retry")


def test_places_come_from_the_prose_and_then_from_the_section():
    in_prose = one("### High: Leak\n\nSee `a.py:3`, and `notes.md`, and b.py:9.\n\n```\nrun c.py:1\n```")
    assert [place.path for place in in_prose.locations] == ["a.py", "b.py"]
    assert [place.path for place in one("## `src/a.py`\n\n- **High**: It leaks.").locations] == ["src/a.py"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (" (fixed in 3f2a1c)", "fixed"),
        (" — RESOLVED; retested", "fixed"),
        (" (verified)", "open"),
        ("\n**Status:** ✅ Fixed", "fixed"),
        ("\n**Status:** ✅", "fixed"),
        ("\n**Status:** ❌", "open"),
        ("\n**Status:** ✅ Confirmed", "open"),
        ("\n**Status:** not fixed", "open"),
        ("\n**Status:** partially resolved", "open"),
        ("\n**Status:** false positive", "rejected"),
        ("\n**Status:** disputed", "contested"),
        ("\n> **Fix status (pass 2): FIXED.** It closes now.", "fixed"),
        ("\nResolution: the pool closes it now.", "fixed"),
        ("\n**Resolution:** _(Author)_ wontfix", "open"),
        ("\n**Resolution:** Accepted risk.", "open"),
        ("\n**Resolution:** Accepted; fixed in 3f2a1c.", "fixed"),
        ("\n**Resolution:** Add a `finally`.", "open"),
        ("\n**Fixed:** it closes now.", "fixed"),
        ("\n**Исправлено:** закрывается.", "fixed"),
        ("\nText.\n\n**Verdict:** Rejected", "open"),
    ],
)
def test_a_finding_states_its_status(text, status):
    assert one(f"### F1 — High — The pool leaks{text}\n\nText.").status == status


@pytest.mark.parametrize(
    "text",
    [
        "## Resolved findings\n\n- **High**: The pool leaks",
        "## High (fixed before release)\n\n- The pool leaks",
        "## High\n\n- [x] The pool leaks",
        "### ~~High: The pool leaks~~\n\nText.",
        "### Resolved P1 — The pool leaks\n\nText.",
        "| Sev | Issue |\n|-|-|\n| ~~High~~ closed | The pool leaks |",
        "| Sev | Issue | Fix |\n|-|-|-|\n| High | The pool leaks | Fixed in 3f2a1c |",
        "### High: The pool leaks\n\n**Recommendation:** ✅ FIXED - It closes each connection",
        "### High: The pool leaks\n\n- Location: `pool.py`\n- Change made: each connection is closed.",
        "### High: The pool leaks\n\n**Status:** Fixed (it closes on a timeout or an error)",
        "### High: The pool leaks\n\n**Status:** FIXED -- it warns if a connection is not closed",
        "## High — 모두 반영\n\n### F1: The pool leaks\n\nText.",
    ],
)
def test_other_ways_to_say_fixed(text):
    assert found(text, "severity", "status", "title") == [("high", "fixed", "The pool leaks")]


@pytest.mark.parametrize(
    ("notes", "statuses"),
    [
        ("## Later\n\n**F1 (major) — resolved.** It closes now.", ["fixed", "open"]),
        ("## Later\n\nF1 and F2 are resolved.", ["fixed", "fixed"]),
        ("## Later\n\n- **F2:** false positive", ["open", "rejected"]),
        ("## Later\n\n| ID | Status |\n|-|-|\n| F1 | Fixed |\n| F2 | Deferred |", ["fixed", "open"]),
        ("## Later\n\n- F1: fixed\n\n## Later still\n\n- F1: reopened", ["open", "open"]),
        ("## Later\n\n### F1 — fixed\n\nIt closes now.", ["fixed", "open"]),
        ("## Later\n\nAll findings are fixed.\n\n1. Done: ran the tests", ["open", "open"]),
    ],
)
def test_a_later_note_gives_the_status(notes, statuses):
    assert [status for (status,) in found(TWO + notes, "status")] == statuses


def test_a_note_can_name_a_finding_by_its_position():
    text = (
        "## Findings\n\n- **High**: It leaks\n- **Low**: It is stale\n\n## Reply\n"
        "\n**Finding 2 — fixed.** Yes."
    )
    assert found(text, "status", "ruling") == [("open", ""), ("fixed", "**Finding 2 — fixed.** Yes.")]


def test_a_reused_id_is_a_new_finding():
    again = "## Round 2 findings\n\n### F1 — High — Uploads have no limit at all (fixed)\n\n**File:** a.py"
    assert found(TWO + again, "stated_id", "status") == [("F1", "open"), ("F2", "open"), ("F1", "fixed")]
    assert len(set(found(TWO + again, "id"))) == 3


@pytest.mark.parametrize(
    "restated",
    [
        "## Matrix\n\n| ID | Severity | Title |\n|-|-|-|\n"
        "| F1 | High | Connections | \n| F2 | Low | Old data |",
        "## Other\n\n| Severity | Issue |\n|-|-|\n| High | Leaks in the pool |\n| Low | Stale cache |",
        "## Action plan\n\n### High priority\n\n1. Close connections in `a.py:3`",
        "## Top 3\n\n1. **[HIGH]** Close connections",
        "## Storage\n\n**Problems:**\n\n- **P1** Connections pile up",
    ],
)
def test_a_restatement_is_no_second_finding(restated):
    assert found(TWO + restated, "stated_id") == [("F1",), ("F2",)]


def test_a_summary_table_completes_the_findings_and_adds_its_own():
    run = review("""
        # Review
        ## Summary
        | ID | Severity | Finding | Where | Status |
        |-|-|-|-|-|
        | F1 | High | Leak | a.py:3 | fixed |
        | F2 | Low | Typo | b.py:4 | open |
        ## Storage
        ### F1 — The pool leaks
        Text.
    """)
    assert [(f.title, f.severity, f.status) for f in run.findings] == [
        ("Typo", "low", "open"),
        ("The pool leaks", "high", "fixed"),
    ]
    assert places(run.findings[1])[0][:2] == ("a.py", 3)


def test_a_plan_is_read_where_it_is_all_there_is():
    assert found("## Recommendations\n\n### High priority\n\n- Close the pool") == [
        ("high", "Close the pool")
    ]


def test_alike_findings_in_two_sections_are_two():
    text = "## High\n\n- No timeout in the mail client\n\n## Low\n\n- No timeout in the search client"
    assert found(text, "severity") == [("high",), ("low",)]


def test_a_later_round_resolves_earlier_findings_and_carries_open_ones():
    run = review(
        """
        # Review
        ## Status of round 1
        | Item | Severity | Status |
        |-|-|-|
        | F1 pool leak | High | ✅ |
        | F2 stale cache | Low | Still open |
        ## Notes
        - F3 and F4: withdrawn

        ### F5 — closed, and tested
        Text.
        ## Findings
        ### F1 — High — Uploads have no limit
        Text.
        """,
        "login-r2.md",
    )
    assert [(item.subject.stated_id, item.outcome) for item in run.resolutions] == [
        ("F1", "fixed"), ("F3", "rejected"), ("F4", "rejected"), ("F5", "fixed"),
    ]  # fmt: skip
    assert [(f.stated_id, f.status, f.previous and f.previous.stated_id) for f in run.findings] == [
        ("F2", "open", "F2"),
        ("F1", "open", None),
    ]
    assert run.partial


@pytest.mark.parametrize(
    "fields",
    [
        "**Files:** " + ", ".join(f"`src/part{number}.py:{number}`" for number in range(1, 91)),
        "It is at " + " and ".join(f"`pool.py:{number}`" for number in range(1, 91)),
        "**File:** `pool.py:" + ", ".join(map(str, range(1, 91))) + "`",
        "**File:** `pool.py`\n**Lines:** " + ", ".join(map(str, range(1, 91))),
    ],
    ids=["field", "prose", "ranges", "lines"],
)
def test_a_finding_keeps_every_place_that_it_names(fields):
    finding = one(f"### HIGH: The pool leaks\n\n{fields}")
    assert [place.line for place in finding.locations] == list(range(1, 91))


@pytest.mark.parametrize(
    ("claim", "statuses"),
    [
        ("**Result:** 2 findings, all fixed", ["fixed", "fixed"]),
        ("**Resolution:** All two findings were addressed on the branch `mend`.", ["fixed", "fixed"]),
        ("> **Fixed (2026-03-02):** the findings below were resolved in 3f2a1c9.", ["fixed", "fixed"]),
        ("全部 2 项已修复。", ["fixed", "fixed"]),
        ("All 1 high findings are fixed.", ["fixed", "open"]),
        ("All 3 findings are fixed.", ["open", "open"]),
        ("All 2 previous findings are fixed.", ["open", "open"]),
        ("All 2 findings must be fixed.", ["open", "open"]),
        ("The findings below should be addressed.", ["open", "open"]),
        ("Not all 2 findings are fixed.", ["open", "open"]),
        ("All 2 findings were fixed, then reverted.", ["open", "open"]),
        ("All 2 findings are partly fixed.", ["open", "open"]),
        ("Type errors: 2, all fixed.", ["open", "open"]),
        ("The findings above were fixed.", ["open", "open"]),
        ("`All 2 findings are fixed` is what it prints.", ["open", "open"]),
    ],
)
def test_a_claim_closes_only_the_findings_that_it_counts_or_points_at(claim, statuses):
    assert [status for (status,) in found(f"{claim}\n\n{TWO}", "status")] == statuses


def test_a_claim_yields_to_a_findings_own_status_and_is_kept_as_the_ruling():
    text = f"{TWO}**Status:** deferred\n\n## Outcome\n\nThe findings above were fixed."
    assert found(text, "status", "ruling") == [("fixed", "The findings above were fixed."), ("open", "")]


@pytest.mark.parametrize(
    ("name", "heading"), [("login-round2.md", "## Findings"), ("login-review.md", "## New findings")]
)
def test_in_a_recheck_a_claim_is_about_the_round_before(name, heading):
    run = review(f"# Review\n\nAll 2 findings are fixed.\n\n{TWO.replace('## Findings', heading)}", name)
    assert [finding.status for finding in run.findings] == ["open", "open"]


@pytest.mark.parametrize(
    ("field", "severity"),
    [
        ("**Impact:** Low — it only slows the tests.", "low"),
        ("**Impact:** High memory use under load.", "unknown"),
        ("**Risk:** Low, as the change is small.", "unknown"),
        ("**Priorität:** hoch", "high"),
        ("**Sévérité :** mineure", "low"),
    ],
)
def test_a_field_gives_the_severity_where_nothing_else_does(field, severity):
    assert one(f"## Findings\n\n### F1: The pool leaks\n\n{field}").severity == severity


def test_a_suggestion_ranks_below_low_in_a_file_that_has_both():
    third = "### F3 — Suggestion — The name is long\n\nText."
    assert found(TWO + third, "severity")[2] == ("info",)
    assert found(TWO.replace("Low", "Medium") + third, "severity")[2] == ("low",)


def test_among_the_p3s_is_no_legend():
    assert found("P3 中 1 项可以稍后处理。\n\n" + TWO.replace("Low", "P3"), "severity")[1] == ("low",)


def test_a_section_with_only_an_id_takes_its_title_and_severity_from_the_table():
    text = """
        ## Findings

        | ID | Severity | Summary |
        |---|---|---|
        | F1 | High | The pool leaks |
        | F2 | Low | The cache is stale |

        ### F1 details

        `pool.py:3` never closes a connection that failed.

        **Fix:** Close it.

        ### F2 details

        `cache.py:9` keeps an entry for ever.

        **Fix:** Expire it.
    """
    assert found(text, "severity", "title", "suggestion") == [
        ("high", "The pool leaks", "Close it."),
        ("low", "The cache is stale", "Expire it."),
    ]


@pytest.mark.parametrize("clear", ["No issues", "問題なし"])
def test_a_topic_with_no_issues_is_no_finding(clear):
    text = f"{TWO}### F3 — Sessions — {clear}\n\nThey expire."
    assert found(text, "stated_id") == [("F1",), ("F2",)]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("**Yes** — it closes now", "fixed"),
        ("Yes (see the log)", "fixed"),
        ("Yes, partly", "open"),
        ("No — it needs a pass of its own", "open"),
    ],
)
def test_a_column_that_asks_takes_yes_or_no(answer, status):
    table = f"| ID | Severity | Issue | Fixed? |\n|-|-|-|-|\n| F1 | High | The pool leaks | {answer} |"
    assert found(f"## Findings\n\n{table}", "status") == [(status,)]


def test_a_qualified_issue_column_gives_the_title_and_an_empty_row_nothing():
    table = """
        ## Findings

        | ID | Severity | Deferred issue | Plan |
        |---|---|---|---|
        | F1 | High | The pool leaks on each retry | Give the pool an owner who closes it in the next pass |
        | F2 | Low | The cache is stale after a deploy | Put the release into each key, and expire the rest |
        | | | | |
    """
    assert found(table, "title") == [
        ("The pool leaks on each retry",),
        ("The cache is stale after a deploy",),
    ]


def test_a_row_that_tallies_a_severity_is_no_finding():
    table = (
        "| Severity | Count | Meaning |\n|-|-|-|\n| High | One at least | The pool can run dry in a day. |"
    )
    assert found(f"## Findings\n\n{table}\n\n{TWO}", "stated_id") == [("F1",), ("F2",)]


def test_a_description_does_not_repeat_the_title():
    table = "| ID | Severity | Issue | Impact |\n|-|-|-|-|\n| F1 | High | The pool leaks | Requests hang |"
    assert found(f"## Findings\n\n{table}", "description") == [("**Impact:** Requests hang",)]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (
            "## Findings\n\n### F1 — High — It leaks\n\n- Refs: `src/pool.py:3`\n- Fix: Close it.",
            "src/pool.py",
        ),
        ("| Ref | Severity | Issue |\n|-|-|-|\n| `src/pool.py:3` | High | The pool leaks |", "src/pool.py"),
        ("## Findings\n\n### F1 — High — It leaks\n\n- **File:** `Billing.cls`", "Billing.cls"),
        (
            "## Findings\n\n### F1 — High — It leaks\n\nSee `a.py` and `self.cls`.\n\n- Refs: `adr/7.md`",
            "a.py",
        ),
    ],
)
def test_less_common_places(text, path):
    assert [place.path for place in one(text).locations] == [path]


def test_a_caption_after_the_praise_is_no_part_of_it():
    text = "**Strengths:**\n\n- Small functions\n\n**Where it falls short:**\n\n- It leaks\n"
    passages = candidates_in(parse_outline(text), built_in())
    assert [(each.line, each.parent and each.parent.line) for each in passages] == [
        (1, None),
        (3, 1),
        (5, None),
        (7, 5),
    ]


def test_an_id_that_links_to_a_file_is_still_an_id():
    table = "| ID | Severity | Issue |\n|-|-|-|\n| [F1](findings/f1.md) | High | The pool leaks |"
    assert found(table, "stated_id", "locations") == [("F1", ())]
