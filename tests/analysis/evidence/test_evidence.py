"""What documents and commits say of an issue, from the files to the state, the plan and the public view."""

import json
import shutil

import pytest

import sitegen
from sitegen.jobs.cache import Cache
from sitegen.model.statement import ids_in
from tests.support import cli, commit_all, git, write

LEAK, TOKEN, RETRY = (
    "The pool leaks a connection on timeout",
    "Reset tokens never expire",
    "Retries hammer the gateway without a pause",
)
TITLES = (LEAK, TOKEN, RETRY)
FILES = ("src/pool.py", "src/reset.py", "src/retry.py")
CODE = {path: "".join(f"step_{n} = work({n}, {path!r})\n" for n in range(40)) for path in FILES}
LATER = "2026-03-05T10:00:00Z"
FIX_LOG = "---\nis_review: false\n---\n# Fixes\n\n"


def review(titles=TITLES, day="2026-03-01", stem="SEC-", front=""):
    files = dict(zip(TITLES, FILES, strict=True))
    findings = "".join(
        f"### {stem}{number} — High — {title}\n\n- **Location:** `{files.get(title, 'ui.py')}`\n\n"
        for number, title in enumerate(titles, 1)
    )
    return f"---\nis_review: true\ndate: {day}\n{front}---\n# Review\n\n## Findings\n\n{findings}"


@pytest.fixture
def shop(repo):
    write(repo, CODE)
    commit_all(repo, "2026-02-01T09:00:00Z")
    write(repo, {"docs/reviews/api-review.md": review()})
    commit_all(repo, "2026-03-01T12:00:00Z")
    return repo


def issues(**options):
    return {issue.title: issue for issue in sitegen.load(**options).issues}


def states():
    return [issues()[title].outlook or issues()[title].state for title in TITLES]


def commit(folder, message, *paths, date=LATER):
    for path in paths:
        (folder / path).write_text((folder / path).read_text() + "more = 1\n")
    commit_all(folder, date)
    git(folder, "commit", "--amend", "--allow-empty", "-m", message, date=date)
    return git(folder, "rev-parse", "HEAD").strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CON-5–CON-7 and F1", ("CON-5", "CON-6", "CON-7", "F-1")),
        ("H-01..03, m2, M2", ("H-1", "H-2", "H-3", "m-2", "M-2")),
        ("SEC-1/2 and P1-4", ("SEC-1", "SEC-2", "P-1-4")),
        ("F1 — 3 callers, v1.2", ("F-1",)),
    ],
)
def test_ids_are_found_in_ranges_and_lists(text, expected):
    assert ids_in(text) == expected


@pytest.mark.parametrize(
    "body",
    [
        "| ID | Status |\n|-|-|\n| SEC-1 | Fixed |\n| SEC-2 | Deferred |",
        "| ID | Status |\n|-|-|\n| SEC-01 | ✅ |\n| SEC-02 | ❌ |",
        "## Resolved\n\n- SEC-1: closes it now\n\n## Still open\n\n- SEC-2",
        "### SEC-1\n\n**Status:** fixed in 3f2a1c9\n\n### SEC-2\n\n**Status:** partially fixed",
        "SEC-1 is fixed. SEC-2 is deferred to the next release.",
        "| ID | Fixed? |\n|-|-|\n| SEC-1 | **Yes** — it escapes now |\n| SEC-2 | No — needs a release |",
        "- SEC-1: fixed by closing it\n- SEC-2: fixed for GET only",
        "- [x] SEC-1\n- [ ] SEC-2",
        f"| Finding | Status |\n|-|-|\n| {LEAK} | RESOLVED -- closed in finally |\n| {TOKEN} | Open |",
        "| 编号 | 状态 |\n|-|-|\n| SEC-1 | 已修复 |\n| SEC-2 | 部分修复 |",
    ],
)
def test_a_fix_log_closes_what_it_plainly_calls_fixed(shop, body):
    write(shop, {"docs/reviews/notes.md": FIX_LOG + body})
    assert states() == ["fixed", "unchecked", "unchecked"]


@pytest.mark.parametrize(
    "body",
    [
        "All fixed.",
        "## Plan\n\n- SEC-1 will be fixed next week\n- ✅ Day 2: SEC-2",
        "| ID | Status |\n|-|-|\n| SEC-1 | Fixed, then reverted |\n| SEC-2 | Rejected |",
        "```\nSEC-1 is fixed\n```",
    ],
)
def test_a_plan_a_denial_or_a_blanket_claim_closes_nothing(shop, body):
    write(shop, {"docs/reviews/notes.md": FIX_LOG + body})
    assert all(issue.is_open for issue in issues().values())


@pytest.mark.parametrize(
    ("claim", "outlook"),
    [
        ("**Result:** 3 findings, all fixed", "fixed"),
        ("**Status:** APPROVED — all findings resolved", "likely_fixed"),
        ("**Status:** Resolved", "likely_fixed"),
        ("All findings have been addressed.", "likely_fixed"),
        ("**Status:** Completed", "unchecked"),
        ("All critical findings are fixed.", "unchecked"),
        ("All lint errors are fixed.", "unchecked"),
        ("**Tests:** all fixed", "unchecked"),
        ("All previous findings are fixed.", "unchecked"),
        ("All 7 findings are fixed.", "unchecked"),
        ("All findings must be resolved.", "unchecked"),
        ("Not all findings are fixed.", "unchecked"),
    ],
)
def test_a_reviews_word_on_all_of_its_findings_is_a_sign_unless_it_counts_them(shop, claim, outlook):
    write(shop, {"docs/reviews/api-review.md": review().replace("# Review\n", f"# Review\n\n{claim}\n")})
    assert states() == [outlook] * 3


def test_a_range_closes_each_id_and_the_fix_has_its_lines_date(shop):
    write(shop, {"docs/reviews/status.md": FIX_LOG + "- SEC-1–SEC-2: fixed\n"})
    commit_all(shop, LATER)
    write(shop, {"docs/reviews/status.md": FIX_LOG + "- SEC-1–SEC-2: fixed\n- SEC-3: fixed\n"})
    commit_all(shop, "2026-04-01T10:00:00Z")
    found = issues()
    assert [found[title].events[-1].date[:10] for title in TITLES] == [
        "2026-03-05",
        "2026-03-05",
        "2026-04-01",
    ]
    evidence = found[RETRY].evidence[-1]
    assert (evidence.source, evidence.firm, evidence.ref) == ("document", True, "docs/reviews/status.md:7")
    assert evidence.quote == "SEC-3: fixed"


@pytest.mark.parametrize(
    ("name", "opening", "closed"),
    [("api-fixes.md", "", True), ("notes.md", "On `api-review.md`.\n\n", True), ("notes.md", "", False)],
)
def test_an_id_that_two_reviews_have_needs_its_review(shop, name, opening, closed):
    other = "The banner has a typo in its second word"
    files = {"ui-review.md": review([other]), name: f"{FIX_LOG}{opening}- SEC-1: fixed"}
    write(shop / "docs/reviews", files)
    assert (issues()[LEAK].is_open, issues()[other].is_open) == (not closed, True)


def test_a_fix_log_follows_its_review_whatever_its_date_and_yields_to_a_later_round(shop):
    write(shop, {"docs/reviews/2026-01-01-api-fixes.md": FIX_LOG + "- SEC-1: fixed\n- SEC-2: fixed"})
    assert [(issue.state, issue.regressed) for issue in issues().values()][:2] == [("fixed", False)] * 2
    write(shop, {"docs/reviews/api-review-round2.md": review([TOKEN], "2026-03-09", "R")})
    assert (issues()[LEAK].is_open, issues()[TOKEN].state, issues()[TOKEN].regressed) == (False, "open", True)


@pytest.mark.parametrize("name", ["api-review.md", "2026-04-01-api-review.md"])
def test_an_old_fix_log_does_not_close_a_new_finding_with_its_id(shop, name):
    write(shop, {"docs/reviews/api-fixes.md": FIX_LOG + "- SEC-1: fixed"})
    commit_all(shop, LATER)
    (shop / "docs/reviews/api-review.md").unlink()
    write(shop, {f"docs/reviews/{name}": review([TOKEN], "2026-04-01")})
    assert issues()[TOKEN].is_open
    commit_all(shop, "2026-04-01T10:00:00Z")
    assert issues()[TOKEN].is_open


def test_a_fix_log_outlasts_an_edit_of_its_review(shop):
    write(shop, {"docs/reviews/api-fixes.md": FIX_LOG + "- SEC-1: fixed"})
    commit_all(shop, LATER)
    write(shop, {"docs/reviews/api-review.md": review() + "## Notes\n\nSee the fix log.\n"})
    assert issues()[LEAK].state == "fixed"


def test_a_dated_fix_log_answers_the_last_review_before_it(repo):
    files = {
        "2026-03-01-api-review.md": review([LEAK], stem="F"),
        "2026-03-08-api-review.md": review([TOKEN], "2026-03-08", "F"),
        "2026-03-09-api-fixes.md": FIX_LOG + "- F1: fixed",
        "2026-03-15-api-review.md": review([RETRY], "2026-03-15", "F"),
    }
    write(repo / "docs/reviews", files)
    assert states() == ["unchecked", "fixed", "unchecked"]


def test_a_stated_fix_that_fits_no_finding_is_a_warning(shop):
    write(shop, {"docs/reviews/notes.md": FIX_LOG + "- SEC-1: fixed\n- SEC-9: fixed"})
    assert [(item.code, item.line) for item in sitegen.load().diagnostics] == [("unmatched-fix", 7)]


def test_an_archived_fix_log_keeps_its_issue_closed(shop):
    write(shop, {"docs/reviews/api-fixes.md": FIX_LOG + "- SEC-1: fixed"})
    commit_all(shop, LATER)
    assert cli("archive").exit_code == 0
    for name in ("api-fixes.md", "api-review.md"):
        (shop / "docs/reviews" / name).unlink()
    assert issues()[LEAK].state == "fixed"


def test_a_trailer_closes_its_issue_until_it_is_reverted(shop):
    name = commit(shop, f"Tidy up\n\nFixes: {issues()[LEAK].id}", FILES[0])
    issue = issues()[LEAK]
    assert (issue.state, issue.events[-1].date[:10], issue.evidence[-1].ref) == ("fixed", "2026-03-05", name)
    revert = commit(shop, f'Revert "Tidy up"\n\nThis reverts commit {name}.', FILES[0])
    assert issues()[LEAK].is_open
    commit(shop, f"Reapply\n\nThis reverts commit {revert}.", FILES[0])
    assert issues()[LEAK].state == "fixed"


@pytest.mark.parametrize(
    ("message", "path", "outlook"),
    [
        ("fix: close what is open (SEC-1)", FILES[0], "likely_fixed"),
        ("Stop the pool leaking a connection on timeout", FILES[0], "likely_fixed"),
        ("Stop the pool leaking a connection on timeout", FILES[1], "unchecked"),
        ("Close SEC-1, which was previously deferred", FILES[0], "likely_fixed"),
        ("SEC-1: the loader now skips a row that it doesn't know", FILES[0], "likely_fixed"),
        ("Tidy up\n\nSkip SEC-1", FILES[0], "unchecked"),
        ("Tidy up\n\nSEC-1: left for later", FILES[0], "unchecked"),
        ("Tidy up\n\nThis doesn't fix SEC-1 in any of the callers", FILES[0], "unchecked"),
        ("Tidy up\n\nDeferred:\n- SEC-1", FILES[0], "unchecked"),
        ("Tidy up\n\nThis does not fix SEC-1.", FILES[0], "unchecked"),
        ("Add a size setting to the pool", FILES[0], "unchecked"),
    ],
)
def test_a_commit_is_a_sign_and_never_closes(shop, message, path, outlook):
    commit(shop, message, path)
    history, issue = sitegen.load(), issues()[LEAK]
    ranked = [name for step in history.plan.prioritized_recommendations for name in step.related_issue_ids]
    assert (issue.state, issue.outlook) == ("open", outlook)
    assert (issue.id in ranked, issue.id in history.plan.probably_fixed) == (
        outlook == "unchecked",
        outlook != "unchecked",
    )
    assert issue.id in history.gate.blocking


def test_the_commit_that_adds_the_review_may_hold_its_fix(repo):
    write(repo, CODE)
    commit_all(repo, "2026-02-01T09:00:00Z")
    write(repo, {"docs/reviews/api-review.md": review()})
    commit(repo, "Address SEC-2 from the review", FILES[1], date="2026-03-01T12:00:00Z")
    assert states() == ["unchecked", "likely_fixed", "unchecked"]


def test_a_person_or_an_unchanged_file_confirms(shop):
    commit(shop, "fix: SEC-1", FILES[0])
    assert cli("triage", issues()[LEAK].id, "open", "--reason", "Still there").exit_code == 0
    head = git(shop, "rev-parse", "HEAD").strip()
    write(shop, {"docs/reviews/api-review.md": review(front=f"commit: {head}\n")})
    commit(shop, "Tidy up", FILES[2])
    assert states() == ["confirmed", "confirmed", "unchecked"]


def test_a_proposals_issues_stand_apart(shop):
    write(shop, {"docs/reviews/api-review.md": review(front="subject: proposal\n")})
    plan = sitegen.load().plan
    assert (plan.prioritized_recommendations, len(plan.proposals)) == ((), 3)


@pytest.mark.parametrize("damage", ["none", "shallow", "objects"])
def test_less_git_gives_less_evidence_and_one_notice(shop, tmp_path, monkeypatch, damage):
    commit(shop, f"Tidy up\n\nFixes: {issues()[LEAK].id}", FILES[0])
    old = git(shop, "rev-parse", f"HEAD:{FILES[1]}").strip()
    git(shop, "mv", FILES[1], "src/tokens.py")
    commit(shop, "Move it", "src/tokens.py")
    write(shop, {"docs/reviews/api-fixes.md": FIX_LOG + "- SEC-3: fixed"})
    commit_all(shop, LATER)
    assert sitegen.load().notices == ()
    if damage == "none":
        shutil.move(shop / ".git", tmp_path / "aside")
        write(shop, {"sitegen.toml": ""})
    elif damage == "shallow":
        git(tmp_path, "clone", "--depth", "1", shop.as_uri(), "shallow")
        monkeypatch.chdir(tmp_path / "shallow")
    else:
        (shop / ".git/objects" / old[:2] / old[2:]).unlink()
        monkeypatch.setenv("SITEGEN_CACHE_DIR", str(tmp_path / "fresh"))
    assert len(sitegen.load().notices) == 1
    assert states() == ["fixed" if damage == "objects" else "unchecked", "unchecked", "fixed"]


def test_in_public_only_a_review_a_trailer_or_triage_lifts_the_withholding(shop):
    ids = [issues()[title].id for title in TITLES]
    write(shop, {"docs/reviews/api-fixes.md": FIX_LOG + f"- SEC-2 ({TOKEN}): fixed"})
    commit(shop, f"fix: SEC-3, {RETRY}", FILES[2])
    both = commit(shop, f"Mend the pool, and note that {TOKEN.lower()}\n\nFixes: {ids[0]}", FILES[0])
    public = sitegen.load(public=True)
    shown = {issue.id: issue for issue in public.issues}
    assert [(shown[name].state, shown[name].withheld) for name in ids] == [
        ("fixed", False),
        ("fixed", True),
        ("open", True),
    ]
    assert cli("build", "--public").exit_code == 0
    pages = "".join(file.read_text(errors="replace") for file in (shop / "site").rglob("*") if file.is_file())
    for secret in (TOKEN, RETRY, "SEC-2", "SEC-3", FILES[1], FILES[2], both):
        assert secret.lower() not in (pages + public.model_dump_json()).lower()


def test_pages_and_exports_show_the_evidence_as_text(shop):
    git(shop, "remote", "add", "origin", "https://github.com/team/shop.git")
    write(shop, {"docs/reviews/api-fixes.md": FIX_LOG + "- SEC-2: fixed <img src=x onerror=go()>"})
    name = commit(shop, "fix: SEC-1 <script>go()</script> with token=ghp_" + "a1B2" * 9, FILES[0])
    assert cli("build").exit_code == 0
    history = sitegen.load()
    page = (shop / "site" / history.runs[0].url).read_text()
    assert f"https://github.com/team/shop/commit/{name}" in page
    assert "fix: SEC-1 &lt;script&gt;" in page
    assert "<img src=x" not in page and "a1B2a1B2" not in page
    assert history.documents[0].url in page
    assert "1 likely fixed" in (shop / "site/index.html").read_text()
    assert LEAK in (shop / "site/plan/probably-fixed.html").read_text()
    assert "Last reported on 2026-03-01" in (shop / "site/plan/index.html").read_text()
    assert "1 unchecked, 1 likely fixed" in cli("export", "markdown").stdout
    assert ",likely_fixed" in cli("export", "csv").stdout
    assert json.loads(cli("export", "json").stdout)["issues"][0]["evidence"][-1]["ref"] == name


def test_a_summarys_own_log_closes_a_finding_of_its_run(repo):
    found = [{"id": f"RC-00{n}", "severity": "P1", "title": title} for n, title in enumerate(TITLES[:2], 1)]
    log = [{"id": "RC-001", "status": "RESOLVED", "title": LEAK}, {"id": "RC-002", "status": "DEFERRED"}]
    agent = {
        "$schema": "ultra-review-findings-v1",
        "agent": "review-code",
        "status": "complete",
        "findings": found,
    }
    summary = {
        "session": "20260309-100000-main-iter1",
        "summary": {"total_findings": 2},
        "p1_resolution_log": log,
    }
    files = {"review-code.json": json.dumps(agent), "SUMMARY.json": json.dumps(summary)}
    write(repo / "docs/reviews/20260309-100000-main-iter1", files)
    assert [issue.state for issue in issues().values()] == ["fixed", "open"]


def test_a_log_that_repeats_a_range_gives_its_evidence_once(shop):
    write(shop, {"docs/reviews/api-fixes.md": FIX_LOG + "- SEC-1–SEC-5: fixed\n" * 50})
    assert [len(issue.evidence) for issue in issues().values()] == [2, 2, 2]
    assert sitegen.load().diagnostics == ()


def test_a_secret_in_a_commit_or_in_old_code_reaches_neither_the_export_nor_the_cache(shop, monkeypatch):
    secret, stored, put = "ghp_" + "a1B2" * 9, [], Cache.put
    monkeypatch.setattr(Cache, "put", lambda self, key, value: stored.append(value) or put(self, key, value))
    write(shop, {FILES[0]: f"login('{secret}')\n"})
    commit_all(shop, "2026-03-02T09:00:00Z")
    write(shop, {"docs/reviews/api-review.md": review(day="2026-03-03").replace("pool.py", "pool.py:1")})
    write(shop, {FILES[0]: "login(from_vault())\n"})
    commit(shop, f"fix: SEC-1, drop {secret}")
    history = sitegen.load()
    assert {"code", "commit"} <= {item.source for item in issues()[LEAK].evidence}
    assert secret not in history.model_dump_json()
    assert stored and not any(secret.encode() in value for value in stored)
