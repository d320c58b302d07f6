import random
import re

import pytest

from sitegen.model.ids import path_run_id
from sitegen.model.urls import document_url
from tests.readers.markdown.reviews import is_run, review
from tests.support import CHECKOUT, write
from tests.support.artifacts import codes, only_run, read_files

pytestmark = pytest.mark.usefixtures("repo")
FINDING = "\n\n## Findings\n\n### High: The pool leaks\n\nText.\n"
MANUAL = (CHECKOUT / "docs/formats/markdown.md").read_text(encoding="utf-8")
TEMPLATE = re.search(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_the_template_in_the_manual_is_read_exactly():
    run = review(TEMPLATE, "any.md")
    (finding,), (resolution,) = run.findings, run.resolutions
    assert (run.date, run.review, run.round, run.verdict) == ("2026-03-31", "login", 2, "request_changes")
    assert (finding.stated_id, finding.severity, finding.agents) == ("F2", "high", ("claude",))
    assert (finding.title, finding.description) == (
        "The reset token never expires",
        "A leaked link works for ever.",
    )
    assert finding.locations[0].model_dump(exclude_none=True) == {
        "path": "src/auth/reset.py",
        "line": 41,
        "end_line": 48,
    }
    assert finding.suggestion.startswith("Store an expiry")
    assert (resolution.subject.stated_id, resolution.outcome) == ("F1", "fixed")
    assert (run.id, run.inferred) == (path_run_id("markdown", "docs/reviews/any.md"), True)
    assert ([report.text for report in run.reports], run.diagnostics) == ([TEMPLATE], ())


def test_the_settings_in_the_manual_work(repo):
    write(repo, {"sitegen.toml": re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]})
    audit = (
        "# Prüfung\n\nVerdict: freigegeben\n\n## Befunde\n\n### Kritisch: Leck (behoben)\n\nDatei: a.py\n\n"
        "## Anhang\n\n### Issues\n\n### High: Beispiel\n\nText."
    )
    history = read_files({"2026-q1-audit.md": audit, "notes/review.md": f"# Review{FINDING}"})
    (run,) = history.runs
    assert (run.date, run.review, run.agents[0].name, run.verdict) == (
        "2026-03-31",
        "payments",
        "codex",
        "approve",
    )
    assert [(f.severity, f.status) for f in run.findings] == [("critical", "fixed")]
    assert [document.path for document in history.documents] == ["notes/review.md"]


def test_severity_words_and_signs_can_be_remapped(repo):
    write(repo, {"sitegen.toml": '[severity.markdown]\nmajor = "medium"\n"🔴" = "critical"'})
    run = review("| Severity | Issue |\n|-|-|\n| Major | It leaks |\n| 🔴 | It breaks |")
    assert [finding.severity for finding in run.findings] == ["medium", "critical"]


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("a.md", "**Date:** February 11, 2026"),
        ("a.md", "> 日期：2026年2月11日。范围：全部"),
        ("a.md", "Reviewer: Ada · Date: 2026-02-11"),
        ("a.md", "| Field | Value |\n|-|-|\n| Date | 2026-02-11 |"),
        ("a.md", "Reviewed 2026-02-11 against `2025-01-01.md`."),
        ("a.md", "## Sign-off\n\n- Дата: 11.02.2026"),
        ("a.md", "Scope: all\nBranch: main\nNext look: 2026-05-01\nChecked: 2026-02-11"),
        ("a.md", "**Ngày:** 11.02.2026"),
        ("a.md", "As of 2026/02/11."),
        ("2026-02-11-a.md", "Text."),
        ("2025-01-01-a.md", "Date: 2026-02-11"),
    ],
)
def test_the_date_is_found(name, header):
    assert review(f"# Review\n\n{header}{FINDING}", name).date == "2026-02-11"


def test_the_date_may_be_in_the_sign_off():
    assert review(f"# Review{FINDING}\n## End\n\n*Written on 2026-02-11*").date == "2026-02-11"


def test_a_date_in_a_link_or_a_finding_is_not_the_runs():
    assert review(f"# Review\n\nSee old/2025-01-01.md.{FINDING}\nDate: 2024-01-01").date is None


@pytest.mark.parametrize(
    ("name", "header", "agent"),
    [
        ("a.md", "**Reviewer:** Claude Opus 4.5", "claude"),
        ("a.md", "**Auditor**: Security Engineer (contract)", "Security Engineer"),
        ("round1-codex.md", "Author: Ada", "codex"),
        ("a.md", "Text.", "reviewer"),
    ],
)
def test_the_reviewer_is_found(name, header, agent):
    assert review(f"# Review\n\n{header}{FINDING}", name).agents[0].name == agent


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("**Verdict:** APPROVED", "approve"),
        ("**Verdict: NO-GO** until it closes", "request_changes"),
        ("- **Вердикт: красный · цикл r1 · High: 1**", "request_changes"),
        ("Verdict: PASS-WITH-FIXES", "comment"),
        ("## Verdict\n\nBlocked.", "blocked"),
        ("## Verdict\n\nAll of it holds.\n\n**Green.**", "approve"),
        ("## Verdict\n\nThe change is **not ready**.", "request_changes"),
        ("**Ready to merge:** No", "request_changes"),
        ("**Overall**: APPROVED", "approve"),
        ("Verdict: changes-requested\n\n## Second look\n\nVerdict: approve", "approve"),
        ("| Reviewer | Verdict | N |\n|-|-|-|\n| a | GO | 1 |\n| b | GO | 1 |", "approve"),
        ("| Reviewer | Verdict | N |\n|-|-|-|\n| a | GO | 1 |\n| b | NO-GO | 1 |", None),
        ("Verdict: approve | changes-requested", None),
        ("Verdict: NO-GO\n\n## Second look\n\nFinal verdict:\n\n- **PASS**\n- Blockers: 0", "approve"),
        ("**Verdict:**\n\nBlocked", "blocked"),
        ("Verdict:\n\n- PASS\n- FAIL", None),
        ("Verdict:\n\n- Style: PASS\n- Tests: FAIL", None),
        ("verdict: PASS_WITH_WARNINGS", "comment"),
        ("Verdict: approved with two small follow-ups", "comment"),
        ("Verdict: approved with nits", "approve"),
        ("Verdict: approved with comments", "comment"),
        ("## Verdict\n\n**Status:** no changes required", "approve"),
        ("**Status:** 🟡 CONDITIONAL PASS for now", "comment"),
        ("**Result:** 12/12 PASS", "approve"),
        ("**Result:** 9/12 PASS", None),
        ("## Decision\n\nThe second stage is approved.", "approve"),
        ("## Conclusion\n\nThe branch is ready to merge after fixing the leak.", "comment"),
        ("## Conclusion\n\nThe branch is not ready to merge.", "request_changes"),
        ("## Conclusion\n\nIt will take a week to be ready to merge.", None),
        ("## Conclusion\n\nThe lint passes.", None),
        ("**Build status:** Clean", None),
        ("Verdict: patch it, then ship", None),
        ("Verdict: it cannot be approved", None),
        ("**Overall**: Clean design throughout", None),
        ("## Tests\n\nResult: PASS\n\nStatus: PASS", None),
    ],
)
def test_the_verdict_is_found(text, verdict):
    assert review(f"# Review\n\n{text}{FINDING}").verdict == verdict


def test_a_verdict_in_a_script_with_no_spaces_is_quoted_with_none():
    run = review(f"# Review\n\n## Verdict\n\n今回の変更は条件付きで進められます。{FINDING}")
    assert (run.verdict, run.verdict_basis.stated) == ("comment", "条件付き")


def test_a_verdict_after_the_last_finding_is_the_runs_unless_each_finding_has_one():
    run = review(f"# Review{FINDING}\n**Verdict:** changes-requested")
    assert (run.verdict, run.findings[0].description) == ("request_changes", "Text.")
    each = "".join(f"### F{n} — High — Leak\n\nVerdict: accept\n\n" for n in range(3))
    assert review(f"# Review\n\n{each}").verdict is None


def test_the_header_gives_round_commit_branch_summary_and_praise():
    run = review(
        "# Re-review of login\n\nBranch: `feat/login`\nCommit: 1a2b3c4..5d6e7f8\nRound: 3\n\n"
        f"## Summary\n\nSound.{FINDING}\n## What's done well\n\n- Small functions"
    )
    assert (run.round, run.commit, run.branch, run.partial) == (3, "5d6e7f8", "feat/login", True)
    assert (run.summary, [praise.text for praise in run.praise]) == ("Sound.", ["Small functions"])


def test_front_matter_outranks_the_text():
    front = "---\ntitle: Login\nreviewedAt: 2026-02-11\nreviewer: [Ada]\noutcome: approved\n---\n"
    run = review(f"{front}# Review\n\nDate: 2025-01-01\nVerdict: NO-GO{FINDING}")
    assert (run.title, run.date, run.agents[0].name, run.verdict) == ("Login", "2026-02-11", "Ada", "approve")


def test_broken_front_matter_is_reported_and_still_read():
    run = review(f"---\ntitle: Review: login\ndate: 2026-02-11\nis_review: maybe\n---{FINDING}")
    assert (run.date, sorted(codes(run))) == ("2026-02-11", ["invalid-front-matter", "unknown-value"])


@pytest.mark.parametrize(
    ("totals", "agrees"),
    [
        ("| Severity | Count |\n|-|-|\n| High | 1 |\n| Low | 0 |", True),
        ("| Severity | Count |\n|-|-|\n| High | 1 |\n| Low | 2 |", False),
        ("| Area | P1 | P2 |\n|-|-|-|\n| api | 1 | - |\n| web | 0 | 0 |", True),
        ("| Area | P1 | P2 |\n|-|-|-|\n| api | 1 | 0 |\n| Total | 1 | 2 |", False),
        ("Verdict: NO-GO · High: 1 · Medium: 0", True),
        ("We found 1 high and 2 minor findings.", False),
        ("The previous round had 4 high and 2 minor findings.", True),
        ("## Previous findings\n\n| Severity | Count |\n|-|-|\n| High | 4 |\n| Low | 2 |", True),
    ],
)
def test_the_reviews_own_totals_check_ours(totals, agrees):
    run = review(f"# Review\n\n{totals}{FINDING}")
    assert (list(codes(run)), run.is_whole) == ([] if agrees else ["count-mismatch"], agrees)


def test_a_mismatch_names_both_counts():
    (warning,) = review(f"# Review\n\nHigh: 1, Low: 2{FINDING}").diagnostics
    assert warning.message == "The review counts 2 low, but we read 0 low."


@pytest.mark.parametrize(
    ("body", "is_clean"),
    [
        ("Verdict: LGTM", True),
        ("I read it all. No issues were found.", True),
        ("## Findings\n\nNone.", True),
        ("## Critical\n\n(none)\n\n## Minor\n\n无。", True),
        ("P0=0 / P1=0", True),
        ("The pool leaks, and the cache is stale.", False),
        ("No critical issues, but the pool leaks.", False),
        ("Verdict: request changes\n\nNo new issues.", False),
    ],
)
def test_a_review_without_findings_looks_clean_only_if_it_says_so(body, is_clean):
    run = review(f"# Review\n\nDate: 2026-02-11\n\n{body}")
    assert (list(codes(run)), run.is_whole) == ([] if is_clean else ["no-findings"], is_clean)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("notes.md", FINDING, True),
        ("login/README.md", f"# Login{FINDING}", True),
        ("plan-review.md", f"# Plan review{FINDING}", True),
        ("audit-log.md", f"# Review of the audit log{FINDING}", True),
        ("rollout-plan.md", "# Review: rollout plan\n\nVerdict: approve", True),
        ("template-engine-review.md", f"# Template engine review{FINDING}", True),
        ("review.md", "# Review\n\nSee a.py:1, b.py:2 and c.py:3.", True),
        ("notes.md", "---\nis_review: true\n---\nText.", True),
        ("review.md", f"---\nreview: false\n---\n# Review{FINDING}", False),
        ("README.md", f"# Reviews{FINDING}", False),
        ("TEMPLATE.md", f"# Review{FINDING}", False),
        ("templates/code.md", f"# Review{FINDING}", False),
        ("review.md", f"# Review\n\nDate: YYYY-MM-DD{FINDING}", False),
        ("review.md", "# Review\n\n### F1 — High — <title>\n\nText.", False),
        ("review-plan.md", f"# Review plan{FINDING}", False),
        ("FIXES-2026-02-11.md", f"# Fixes{FINDING}", False),
        ("empty.md", "", False),
    ],
)
def test_reviews_are_told_from_documents(name, text, expected):
    assert is_run(name, text) == expected


def test_a_document_keeps_its_text():
    (document,) = read_files({"guides/How.MD": "# How *we* work\n"}).documents
    assert (document.title, document.text) == ("How we work", "# How *we* work\n")
    assert document.url == document_url("docs/reviews/guides/How.MD")


@pytest.mark.parametrize(
    ("text", "code"), [("> " * 100 + "x", "too-deep"), ("x" * 3_000_000, "too-large")], ids=["deep", "large"]
)
def test_a_file_past_a_limit_is_a_gap(text, code):
    history = read_files({"review.md": text})
    assert [(item.code, item.gap) for item in history.diagnostics] == [(code, True)]
    assert [record.fate for record in history.files] == ["not_understood"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    saved = only_run({"a.md": TEMPLATE.replace("\n", "\r\n").encode(encoding)})
    assert saved == only_run({"a.md": TEMPLATE})


def test_damaged_text_never_raises_or_leaves_a_blank_title():
    chance = random.Random(3)
    scraps = ["**", "`", "|", "\n", "\n- ", "\n### ", "(", "]", ":", "F0", "P1", "> ", "```", "~~", "✅", ""]
    files = {}
    for number in range(150):
        text = TEMPLATE
        for _ in range(8):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(scraps) + text[at + chance.randrange(12) :]
        files[f"{number}.md"] = text
    history = read_files(files)
    assert len(history.runs) + len(history.documents) == len(files)
    assert all(finding.title.strip() for run in history.runs for finding in run.findings)


def test_no_break_spaces_are_spaces():
    (finding,) = review(TEMPLATE.replace("### ", "###\xa0")).findings
    assert finding.title == "The reset token never expires"


def test_resolutions_do_not_excuse_findings_that_we_could_not_read():
    earlier = TEMPLATE.partition("## Findings")[0]
    assert codes(review(earlier)) == []
    assert codes(review(f"{earlier}## Findings\n\nThe token lives for ever.")) == ["no-findings"]
