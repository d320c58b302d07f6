"""Silence closes an issue only within the scope that reported it."""

import pytest

from sitegen.pipeline import load_history
from sitegen.project import open_project
from tests.support import commit_all, write
from tests.support.gating import add, blocks, log, review, scan


def states(*roots):
    return [issue.state for issue in load_history(open_project(roots), cache=False).issues]


@pytest.mark.parametrize(
    ("first", "second", "state"),
    [
        ("api", "web", "open"),
        ("api", ".", "open"),
        ("api", "api", "gone"),
        ("api/archive", "api", "gone"),
        ("archive/api", "api", "gone"),
        ("2026-03-01", "2026-03-02", "gone"),
        ("api/nightly-41", "api/nightly-42", "gone"),
        ("api-round1", "api-round2", "gone"),
        ("4171bec", "9c1d27b", "gone"),
    ],
)
def test_a_clean_scan_closes_only_what_its_own_service_reported(repo, first, second, state):
    add(repo, {f"{first}/a.sarif": log(scan("Semgrep", finds=True, time="2026-03-01T10:00:00Z"))})
    add(repo, {f"{second}/b.sarif": log(scan("Semgrep", time="2026-03-02T10:00:00Z"))})
    assert states() == [state]
    assert (load_history(open_project()).runs[1].changes.previous is None) == (state == "open")


@pytest.mark.parametrize(
    ("scans", "state"),
    [
        ("main! feature! feature", "open"),
        ("main! feature", "open"),
        ("feature! main! feature", "open"),
        ("main! feature! main", "open"),
        ("main! feature! feature main", "gone"),
        ("feature! main! main", "gone"),
        ("main! develop! develop", "open"),
    ],
)
def test_an_issue_stays_while_the_last_scan_of_another_branch_reports_it(repo, scans, state):
    for day, name in enumerate(scans.split(), 1):
        source = [{"repositoryUri": "https://example.com/shop", "branch": name.rstrip("!")}]
        run = scan("scan", finds=name.endswith("!"), versionControlProvenance=source)
        add(repo, {f"2026-03-0{day}.sarif": log(run)})
    assert (states(), blocks("--all")) == ([state], state == "open")


@pytest.mark.parametrize(("image", "state"), [("shop/api:2", "gone"), ("shop/web:1", "open")])
def test_a_clean_scan_closes_only_what_its_own_image_had(repo, image, state):
    add(repo, {"2026-03-01.sarif": log(scan("Trivy", finds=True, properties={"imageName": "shop/api:1"}))})
    add(repo, {"2026-03-02.sarif": log(scan("Trivy", properties={"imageName": image}))})
    assert states() == [state]


@pytest.mark.parametrize("later", ["No findings.", "| Finding | Status |\n|---|---|\n| F1 | Fixed |"])
def test_a_review_of_one_repository_closes_nothing_in_another(tmp_path, monkeypatch, later):
    monkeypatch.chdir(tmp_path)
    second = f"# Code review\n\n**Date:** 2026-03-09\n\n**Verdict:** approve\n\n## Findings\n\n{later}\n"
    for name, number, text in [("api", 1, review("2026-03-01", sql="High")), ("web", 2, second)]:
        write(tmp_path / name, {f"docs/reviews/login-round{number}.md": text})
        commit_all(tmp_path / name, "2026-03-10T12:00:00Z")
    assert states("api", "web") == ["open"]


@pytest.mark.parametrize("dates", [("2026-03-05", "2026-03-09"), (None, None)])
@pytest.mark.parametrize("first", ["login-round1.md", "login.md"])
def test_to_move_a_round_into_the_archive_changes_no_state(repo, dates, first):
    add(repo, {first: review(dates[0], sql="Critical", leak="Low")}, 5)
    add(repo, {"login-round2.md": review(dates[1], leak="Low")}, 9)
    assert states() == ["gone", "open"]
    (repo / "docs/reviews/archive").mkdir()
    (repo / "docs/reviews" / first).rename(repo / "docs/reviews/archive" / first)
    assert states() == ["gone", "open"]
    add(repo, {}, 12)
    assert (states(), blocks()) == (["gone", "open"], False)


@pytest.mark.parametrize(
    "names",
    [
        ("login-2026-05-03-0207.md", "login-round2-2026-05-03-0229.md"),
        ("login-round1/review.md", "login-round2/review.md"),
    ],
)
def test_rounds_are_one_review_wherever_the_path_says_so(repo, names):
    add(repo, {names[0]: review(sql="High"), names[1]: review()})
    assert states() == ["gone"]


@pytest.mark.parametrize(("branch", "state"), [("", "gone"), ("**Branch:** `other`", "open")])
def test_a_round_that_names_no_branch_is_on_that_of_its_review(repo, branch, state):
    def on(line, text):
        return text.replace("\n\n", f"\n\n{line}\n\n", 1)

    add(repo, {"login-round1.md": on("**Branch:** `login`", review("2026-03-01", sql="High"))})
    add(repo, {"login-round2.md": on(branch, review("2026-03-09"))})
    assert states() == [state]


def test_a_finding_that_is_carried_over_from_a_named_review_joins_its_issue(repo):
    carried = (
        "# Code review\n\n**Date:** 2026-03-09\n\n## Findings\n\n"
        "These remain from `docs/reviews/login-round1.md`:\n\n"
        "1. **HIGH:** SQL injection in the login query\n2. **LOW:** The export never closes its cursor\n"
    )
    add(repo, {"login-round1.md": review("2026-03-01", sql="High", leak="Low"), "login-round2.md": carried})
    issues = load_history(open_project()).issues
    assert [(issue.path, len(issue.findings)) for issue in issues] == [
        ("src/login.py", 2),
        ("src/export.py", 2),
    ]
