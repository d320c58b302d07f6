import json

import pytest

from tests.support import cli, commit_all, git, load, write
from tests.support.gating import PROBLEMS, add, blocks, log, review, scan, shallow_clone
from tests.support.verifying import answer, record


@pytest.fixture
def branch(repo):
    """A branch off a main that has one critical and one low finding open."""
    add(repo, {"login-round1.md": review("2026-03-01", sql="Critical", leak="Low")}, 1)
    git(repo, "switch", "-c", "feature")
    return repo


def on_main(repo, files, day):
    git(repo, "switch", "main")
    add(repo, files, day)
    git(repo, "switch", "feature")


def release(start):
    history = json.loads(cli("export", "json", "--since", start).stdout)
    names = {title: name for name, (title, _) in PROBLEMS.items()}
    titles = {issue["id"]: names[issue["title"]] for issue in history["issues"]}
    lists = {key: sorted(map(titles.get, history["release"][key])) for key in ("found", "worse", "closed")}
    return [run["path"] for run in history["runs"]], {key: ids for key, ids in lists.items() if ids}


def test_old_debt_does_not_block_even_when_it_is_reported_again(branch):
    assert "PASSED: no new run since main" in cli("gate", "--since", "main").stdout
    add(branch, {"login-round2.md": review("2026-03-02", sql="Critical")}, 2)
    assert blocks()
    assert not blocks("--since", "main")


@pytest.mark.parametrize(("found", "word"), [({"race": "High"}, "new"), ({"leak": "High"}, "worse")])
@pytest.mark.parametrize("name", ["login-round2.md", "login-round1.md", "cart.md"])
def test_what_a_branch_brings_or_worsens_blocks(branch, found, word, name):
    add(branch, {name: review("2026-03-02", sql="Critical", **found)})
    result = cli("gate", "--since", "main")
    assert result.exit_code == 1
    assert f", {word})" in result.stdout
    assert "SQL injection" not in result.stdout


def test_what_main_has_closed_comes_back(branch):
    on_main(branch, {"login-round2.md": review("2026-03-09")}, 9)
    add(branch, {"cart.md": review("2026-03-02", sql="Critical")}, 2)
    assert ", came back)" in cli("gate", "--since", "main").stdout


def test_what_triage_has_closed_comes_back_unless_it_was_accepted(branch):
    key = load().issues[0].id
    cli("triage", key, "fixed", "--reason", "Done")
    add(branch, {"login-round2.md": review("2099-03-02", sql="Critical")}, 2)
    assert ", came back)" in cli("gate", "--since", "main").stdout
    cli("triage", key, "accepted", "--reason", "Known")
    assert not blocks("--since", "main")


def test_a_later_clean_scan_of_main_excuses_nothing_and_one_of_the_branch_does(branch):
    add(branch, {"2026-03-02.sarif": log(scan("lint", finds=True))}, 2)
    on_main(branch, {"2026-03-09.sarif": log(scan("lint"))}, 9)
    git(branch, "merge", "main", "-m", "Merge")
    assert blocks("--since", "main")
    add(branch, {"2026-03-10.sarif": log(scan("lint"))}, 10)
    assert not blocks("--since", "main")


def test_a_new_run_that_failed_blocks_and_an_old_one_does_not(branch):
    broken = {"2026-03-02.sarif": log(scan("lint", results=None)), "codex.json": '{"date": "2026-0'}
    for name, content in broken.items():
        add(branch, {name: content}, 2)
        assert blocks("--since", "HEAD^")
        assert not blocks("--since", "HEAD")


def test_moving_or_editing_an_old_review_brings_nothing(branch):
    add(branch, {"login-round2.md": review("2026-03-02")}, 2)
    git(branch, "tag", "v1")
    add(branch, {"login-round1.md": review("2026-03-01", sql="Critical")})
    assert not blocks("--since", "v1")
    git(branch, "restore", ".")
    git(branch, "mv", "docs/reviews/login-round1.md", "docs/reviews/first.md")
    assert release("v1") == ([], {})


def test_what_main_has_overwritten_since_the_fork_is_not_the_branchs(branch):
    on_main(branch, {"login-round1.md": review("2026-03-09")}, 9)
    assert not blocks("--since", "main")


def test_a_shallow_clone_excuses_no_finding_of_a_new_run(branch):
    add(branch, {"login-round2.md": review("2026-03-02", sql="Critical")}, 2)
    clone = shallow_clone(branch)
    result = cli("gate", clone, "--since", "origin/main")
    assert (result.exit_code, "may be new or back" in result.stdout) == (1, True)
    missing = cli("gate", clone, "--since", "v1")
    assert (missing.exit_code, "--unshallow" in missing.stderr) == (2, True)


def test_a_tag_is_compared_by_the_reviews_that_it_holds_and_not_by_their_dates(repo):
    add(repo, {"login-round1.md": review("2026-03-25", sql="Critical", leak="Low")}, 10)
    git(repo, "tag", "v1")
    add(repo, {"audit.md": review("2026-01-05", race="High")}, 11)
    assert release("v1") == (["audit.md"], {"found": ["race"]})
    add(repo, {"login-round2.md": review("2026-03-26", leak="High")}, 26)
    assert release("v1")[1] == {"found": ["race"], "worse": ["leak"], "closed": ["sql"]}
    status = cli("export", "markdown", "--since", "v1").stdout
    assert "**Since `v1`:** 2 new runs. Issues: 1 found, 1 worse, 1 closed, 2 left open." in status
    assert "### Closed\n\n- **Critical** SQL injection in the login query (`src/login.py:12`, not" in status
    assert "workers" not in cli("export", "markdown", "--since", "v1", "--public").stdout


def test_an_overwritten_review_finds_only_what_its_former_text_lacked(repo):
    add(repo, {"review.md": review("2026-03-01", sql="Critical")}, 1)
    add(repo, {"review.md": review("2026-03-08", race="High", sql="Critical")}, 8)
    assert release("HEAD^") == (["review.md"], {"found": ["race"]})


def test_by_a_date_the_gate_counts_an_undated_run(repo):
    add(repo, {"old.md": review("2026-01-01", sql="Critical")})
    assert not blocks("--since", "2026-02-01")
    add(repo, {"cart.md": review(race="High")})
    assert blocks("--since", "2026-02-01")


def test_each_repository_must_have_the_commit(tmp_path):
    for name in ("api", "web"):
        commit_all(write(tmp_path / name, {"docs/reviews/a.md": review(sql="Critical")}))
    git(tmp_path / "api", "tag", "v1")
    roots = tmp_path / "api", tmp_path / "web"
    assert "has no tag or commit 'v1'" in cli("gate", *roots, "--since", "v1").stderr
    assert not blocks(*roots, "--since", "main")
    add(tmp_path / "web", {"b.md": review(race="High")})
    assert blocks(*roots, "--since", "main")


def test_a_reviews_words_stay_text_in_annotations_and_the_summary(branch, tmp_path, monkeypatch):
    place = {"physicalLocation": {"artifactLocation": {"uri": "a,b::c.py"}, "region": {"startLine": 3}}}
    result = {"level": "error", "message": {"text": "100%0A <b>@team</b>"}, "locations": [place]}
    add(branch, {"a.sarif": log(scan("lint", results=[result]))})
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    assert "no job summary" in cli("gate", "--since", "main", "--github").stderr
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    line = cli("gate", "--since", "main", "--github").stdout.splitlines()[-1]
    assert line.startswith("::error file=a%2Cb%3A%3Ac.py,line=3,title=High review finding f-")
    assert "::100%250A " in line
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert summary.startswith("## The review gate blocks")
    assert "<b>" not in summary
    assert "@team" not in summary


def test_a_block_with_no_finding_is_annotated_too(branch, monkeypatch):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    add(branch, {"a.sarif": log(scan("lint", results=None))})
    assert (
        "::error title=Review gate::The run is incomplete."
        in cli("gate", "--since", "main", "--github").stdout
    )


@pytest.mark.parametrize("way", ["trailer", "decision", "answer", "fix log"])
def test_a_fix_that_is_merged_late_is_closed_in_the_release_that_brings_it(branch, monkeypatch, way):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1772625600")  # 4 March.
    sql = next(issue.id for issue in load().issues if issue.severity == "critical")
    write(branch, {"src/login.py": "rows = run(QUERY, (name,))\n"})
    if way == "decision":
        cli("triage", sql, "fixed", "--reason", "Bound")
    elif way == "answer":
        record(answer(sql, "fixed", "src/login.py", "rows = run(QUERY, (name,))"))
    elif way == "fix log":
        add(branch, {"fixes.md": f"# Fixes for login-round1.md\n\n- F1 {PROBLEMS['sql'][0]}: fixed\n"})
    git(branch, "add", "-A")
    git(
        branch, "commit", "-m", "Bind" + f"\n\nFixes: {sql}" * (way == "trailer"), date="2026-03-04T12:00:00Z"
    )
    git(branch, "switch", "main")
    first = add(branch, {}, 6)
    git(branch, "merge", "--no-ff", "feature", "-m", "Merge", date="2026-03-08T12:00:00Z")
    second = add(branch, {}, 9)
    assert release(first) == ([], {"closed": ["sql"]})
    assert release(second) == ([], {})
    public = json.loads(cli("export", "json", "--since", first, "--public").stdout)
    assert next(issue for issue in public["issues"] if issue["id"] == sql)["events"][0]["state"] == "open"


def test_a_decision_whose_line_ends_changed_is_not_new(branch, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1772625600")
    cli("triage", "F1", "rejected", "--reason", "Bound")
    start, file = add(branch, {}, 6), branch / "sitegen-triage.toml"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    add(branch, {}, 7)
    assert release(start) == ([], {})
