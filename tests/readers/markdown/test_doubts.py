"""Files that were saved badly, reviews that failed, and readings that say how sure they are."""

import pytest

from tests.readers.markdown.reviews import found, one, review
from tests.support.artifacts import codes, read_files

pytestmark = pytest.mark.usefixtures("repo")
LEAK = "The pool leaks a connection on timeout"
FINDING = f"### F1 — Critical — {LEAK}\n\n- **Location:** `src/pool.py:3`\n- **Fix:** Close it.\n"
REVIEW = f"# Review\n\nDate: 2026-03-01\n\n## Findings\n\n{FINDING}"
TYPO = "### F0 — Low — The banner has a typo\n\n"


@pytest.mark.parametrize(
    "text",
    [
        f"```markdown\n{REVIEW}```\n",
        f"Here is my review.\n\n````\n{REVIEW}````\n\nAsk if you need more.\n",
        f"```markdown\n{REVIEW}",
        REVIEW.replace("F1 — Critical —", r"1\. \[Critical\]"),
        REVIEW.replace("Critical", "\x1b[31mCritical\x1b[0m"),
        REVIEW.replace("### F1", f"{TYPO}```py\nbanner = 'Helo'\n\n### F1"),
        REVIEW.replace("### F1", f"{TYPO}```py\nbanner = 'Helo'\n\n### F1") + "\n```py\nx = 1\n```\n",
        REVIEW.replace("# Review", "# Review log"),
    ],
)
def test_a_badly_saved_review_keeps_its_critical_finding(text):
    assert ("critical", LEAK) in [(finding.severity, finding.title) for finding in review(text).findings]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("login.md", 'API Error: 529 {"type":"error"}'),
        ("login.md", "You've hit your usage limit. It resets at 5pm."),
        ("login-round2.md", ""),
        ("login.md", f"{REVIEW}\nAPI Error: Connection error."),
    ],
)
def test_a_review_that_failed_is_a_failed_run(name, text):
    run = review(text, name)
    assert (run.verdict, codes(run), run.is_whole) == ("incomplete", ["agent-failed"], False)


def test_a_blocker_in_plain_prose_never_looks_clean():
    run = review("# Review\n\nDate: 2026-03-01\n\n## Release blocker\n\n`open()` leaks.\n\nSo.\n\nClose it.")
    assert run.counts["critical"] or not run.is_whole


def test_a_grave_mark_in_a_document_gets_a_warning_that_blocks():
    history = read_files({"README.md": f"# Reviews\n\n## Findings\n\n{FINDING}"})
    assert not history.runs
    assert [(item.code, item.line, item.gap) for item in history.diagnostics] == [
        ("unread-severity", 5, True)
    ]


def test_a_file_that_is_declared_a_document_gets_none():
    assert read_files({"README.md": f"---\nis_review: false\n---\n{REVIEW}"}).diagnostics == ()


def test_marked_findings_are_surer_than_bare_remarks():
    remarks = "# Review\n\nDate: 2026-03-01\n\n## Notes\n\n- The pool may leak.\n- No retry."
    assert review(remarks).sureness < review(REVIEW).sureness < 100


@pytest.mark.parametrize(
    ("stated", "expected"), [("proposal", ("proposal", False)), ("code", ("code", False))]
)
def test_front_matter_settles_the_subject(stated, expected):
    run = review(f"---\nsubject: {stated}\n---\n{REVIEW}")
    assert (run.subject, run.subject_guessed) == expected


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        (f"## Issues\n\n### 🔴 {LEAK}\n\nText.", "critical"),
        (f"Legend: 🔴 High · 🟡 Low\n\n## Issues\n\n### 🔴 {LEAK}\n\nText.", "high"),
        (f"Scale: S1 = High, S2 = Low\n\n## Findings\n\n### F1: {LEAK}\n\n**Severity:** S2", "low"),
        (f"## Findings\n\n### 1. {LEAK}\n**Medium, storage.** See `pool.py:3`.", "medium"),
    ],
)
def test_severity_comes_from_the_legend_and_the_colours(body, severity):
    assert found(body) == [(severity, LEAK)]


def test_a_file_that_is_one_finding_keeps_its_steps_inside_it():
    fields = "| Field | Value |\n|-|-|\n| Severity | high |\n| Affected files | `src/pool.py:3` |"
    steps = "## Resolution\n\n### Step 1 — Close it\n\nIn `src/pool.py:9`.\n\n### Step 2 — Test it"
    run = review(
        f"---\nis_review: true\n---\n# Finding 6: {LEAK}\n\n{fields}\n\n## Problem\n\nText.\n\n{steps}"
    )
    assert [(item.severity, item.title, item.status) for item in run.findings] == [("high", LEAK, "open")]


def test_a_section_that_says_fixed_in_this_pr_closes_its_findings():
    assert found(f"## Real — fixed in this PR\n\n- **F1 (High) — {LEAK}.** In `pool.py:3`.", "status") == [
        ("fixed",)
    ]


@pytest.mark.parametrize("fix", ["Consider closing it.", "建议在超时后关闭连接。", "Se recomienda cerrarla."])
def test_a_fix_with_no_label_is_found_in_any_language(fix):
    assert one(f"## Findings\n\n### High: {LEAK}\n\nIt stays open. {fix}").suggestion == fix


def test_a_lead_that_names_several_ids_gives_way_to_its_list():
    items = f"- **FE-6:** {LEAK}. Fix: close it.\n- **FE-7:** The cache is stale. Fix: clear it."
    body = f"## Findings\n\n**FE-6 / FE-7 — Smaller faults (Low)**\n{items}"
    assert found(body, "stated_id", "severity") == [("FE-6", "low"), ("FE-7", "low")]


def test_a_wrapped_field_stays_out_of_the_description():
    fields = (
        "- **Where:** `src/pool.py:3` (the branch that runs\n  on timeout)\n- **Problem:** It stays open."
    )
    finding = one(f"## Findings\n\n### F1 · CONFIRMED · High — {LEAK}\n\n{fields}")
    assert (finding.title, finding.description) == (LEAK, "It stays open.")


def test_a_checklists_ticks_are_no_fixed_findings():
    checks = "".join(f"- [x] **{name}:** `tests/kat.rs` covers it.\n" for name in ("Tails", "States", "Caps"))
    assert found(f"## Decoder\n\n{checks}") == []


@pytest.mark.parametrize(
    "rest",
    ["- Corrected .gitignore pattern needed", "## Earlier blockers\n\n- [x] BLK-001 the backup is whole now"],
)
def test_other_words_for_done_do_not_close_a_finding(rest):
    assert found(f"## Findings\n\n### High: {LEAK}\n\nIt stays open.\n\n{rest}", "status")[0] == ("open",)
