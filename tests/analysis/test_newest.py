import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sitegen.analysis.ordering import scope_of
from sitegen.model import Agent
from tests.support import cli, commit_all, git, load, write
from tests.support.exporting import analysed
from tests.support.gating import add, blocks, log, review, scan, shallow_clone
from tests.support.records import finding, run


@pytest.mark.parametrize(("strict", "lenient"), [("claude", "codex"), ("codex", "claude")])
@pytest.mark.parametrize("second_day", ["2026-03-05", "2026-03-20"])
def test_every_reviewer_of_a_round_counts_until_the_next_round(repo, strict, lenient, second_day):
    add(repo, {f"login-round1-{strict}.md": review("2026-03-05", sql="Critical")})
    add(repo, {f"login-round1-{lenient}.md": review(second_day)})
    assert blocks()
    add(repo, {f"login-round2-{lenient}.md": review("2026-03-21")})
    assert not blocks()


def test_every_run_of_a_log_counts(repo):
    first, second = scan("a", finds=True, time="2026-03-01T10:00:00Z"), scan("b", time="2026-03-02T10:00:00Z")
    add(repo, {"all.sarif": log(first, second)})
    assert blocks()


@pytest.mark.parametrize(("revision", "blocked"), [("4171bec", True), ("99aa001", False)])
def test_every_run_on_the_same_commit_counts(repo, revision, blocked):
    for tool, day, commit in (("a", 1, "4171bec00ff"), ("b", 2, revision)):
        source = {"versionControlProvenance": [{"revisionId": commit}]}
        add(repo, {f"2026-03-0{day}-{tool}.sarif": log(scan(tool, finds=tool == "a", **source))})
    assert blocks() is blocked


@pytest.mark.parametrize(
    ("date", "together", "blocked"), [("03-04", 1, True), ("03-04", 0, False), ("01-04", 1, False)]
)
def test_runs_that_were_committed_together_count_unless_one_is_much_older(repo, date, together, blocked):
    add(repo, {"api.md": review(f"2026-{date}", sql="High")}, None if together else 4)
    add(repo, {"web.md": review("2026-03-05")}, 5)
    assert blocks() is blocked


def test_an_undated_review_blocks_uncommitted_committed_and_in_a_shallow_clone(repo):
    add(repo, {"styles.md": review()}, 1)
    add(repo, {"login.md": review(sql="Critical")})
    assert blocks()
    assert [(item.path, item.uncommitted) for item in load().runs] == [
        ("styles.md", False),
        ("login.md", True),
    ]
    add(repo, {}, 2)
    assert blocks()
    result = cli("gate", shallow_clone(repo))
    assert result.exit_code == 1
    assert "git fetch --unshallow" in result.stdout


def test_a_refused_repository_blocks_and_says_why(repo, monkeypatch):
    add(repo, {"styles.md": review()}, 1)
    add(repo, {"login.md": review(sql="Critical")}, 2)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(repo / "none"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    result = cli("gate")
    assert (result.exit_code, "dubious ownership" in result.stdout) == (1, True)


def test_an_overwritten_review_is_dated_by_its_last_change_and_a_move_changes_nothing(repo):
    add(repo, {"review.md": review()}, 1)
    add(repo, {"styles.md": review()}, 2)
    add(repo, {"review.md": review(sql="Critical")}, 20)
    git(repo, "mv", "docs/reviews/styles.md", "docs/reviews/über css.md")
    add(repo, {}, 21)
    assert [(item.path, item.date[:10]) for item in load().runs] == [
        ("über css.md", "2026-03-02"),
        ("review.md", "2026-03-20"),
    ]
    assert blocks()


def test_a_small_edit_to_an_old_review_hides_no_recent_one(repo):
    add(repo, {"styles.md": review()}, 1)
    add(repo, {"login.md": review(sql="Critical")}, 10)
    add(repo, {"styles.md": review() + "\nThanks.\n"}, 11)
    assert blocks()


def test_an_uncommitted_review_counts_whatever_date_it_states(repo):
    add(repo, {"styles.md": review("2026-03-01")}, 1)
    add(repo, {"login.md": review("2024-01-01", sql="Critical")})
    assert blocks()


def test_git_tells_the_order_of_two_scans_of_one_day(repo):
    add(repo, {"2026-03-05-b.sarif": log(scan("lint", finds=True))}, 5)
    add(repo, {"2026-03-05-a.sarif": log(scan("lint"))}, 5)
    assert not blocks()
    assert blocks(shallow_clone(repo))


def test_a_failed_reviewer_is_not_made_up_for_by_another_of_its_round():
    failed = run("a", round=1, verdict="incomplete", agents=(Agent(name="codex", state="failed"),))
    history = analysed(failed, run("b", round=1, date="2026-03-01"))
    assert (history.newest_gate.passed, history.gate.passed, history.ship.answer) == (False, False, "unknown")


def test_an_approval_of_a_pull_request_hides_no_earlier_pass():
    passes = [
        run(name, *findings, source="github", partial=True, date=f"2026-03-0{name}")
        for name, findings in (("1", [finding("Leak")]), ("2", []))
    ]
    assert analysed(*passes).newest_gate.blocking == (passes[0].findings[0].id,)


def test_what_two_reviewers_both_report_counts_once():
    slow = "The cart query is slow"
    runs = [run(name, finding(slow, path="cart.py", agents=(name,)), round=1) for name in ("claude", "codex")]
    assert analysed(*runs).newest_gate.reasons == ("1 high finding, where the gate allows none.",)


@pytest.mark.parametrize(
    ("root", "path", "service"),
    [
        ("docs/reviews", "api/a.sarif", "api"),
        ("docs/reviews", "archive/2026-03-01/s3/run-12/a.sarif", "s3"),
        ("docs/reviews", "claude/4171bec/round 2/a.md", ""),
        ("services/web/docs/reviews", "2026/03/a.md", "services/web"),
    ],
)
def test_a_service_folder_is_one_that_does_not_just_file_runs(root, path, service):
    assert scope_of(run("a", root=root, path=path)).service == service


SEVERITIES = st.dictionaries(
    st.sampled_from(["sql", "race"]), st.sampled_from(["Critical", "Low"]), max_size=2
)
DATES = st.sampled_from([None, None, "2026-03-01", "2026-03-02", "2026-03-20"])


def passes(folder):
    history = load(folder, cache=False)
    return {
        "newest": history.newest_gate.passed,
        "all": history.gate.passed,
        "ship": history.ship.answer == "yes",
    }


@given(st.lists(st.tuples(DATES, SEVERITIES, DATES, SEVERITIES), min_size=1, max_size=2))
@example([("2026-03-01", {"sql": "Critical"}, "2026-03-01", {"sql": "Low"})])
def test_swapping_the_reviewers_file_names_within_a_round_changes_no_result(rounds):
    def result(first, second):
        files = {"sitegen.toml": ""}
        for number, (date, found, other_date, other_found) in enumerate(rounds, 1):
            files[f"docs/reviews/login-round{number}-{first}.md"] = review(date, reviewer="claude", **found)
            files[f"docs/reviews/login-round{number}-{second}.md"] = review(
                other_date, reviewer="codex", **other_found
            )
        with tempfile.TemporaryDirectory() as folder:
            return passes(write(folder, files))

    assert result("claude", "codex") == result("codex", "claude")


NAMES = st.sampled_from(
    ["login", "login-recheck", "login-round1", "login-round2", "login-codex", "cart", "a/cart", "old/login"]
)


@settings(max_examples=25)
@given(st.lists(st.tuples(NAMES, DATES, SEVERITIES, st.sampled_from([1, 2, 15])), min_size=2, max_size=4))
@example([("login", None, {}, 1), ("login-recheck", None, {}, 2), ("login", None, {"sql": "Critical"}, 15)])
@example([("login-round2", "2026-03-01", {}, 1), ("login", None, {"sql": "Critical"}, 15)])
def test_a_shallow_clone_never_passes_what_the_full_one_blocks(commits):
    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder, "shop")
        for name, date, found, day in commits:
            write(repo, {f"docs/reviews/{name}.md": review(date, **found)})
            commit_all(repo, f"2026-03-{day:02}T12:00:00Z")
        full, shallow = passes(repo), passes(shallow_clone(repo))
    assert [name for name in full if shallow[name] and not full[name]] == []
