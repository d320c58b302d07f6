import pytest

from tests.support import cli, load, write
from tests.support.planning import stack_issue, write_stack_run


@pytest.fixture
def reviews(repo):
    """An older run that blocks, and a newer one of another branch that does not."""
    folder = repo / "docs/reviews"
    write_stack_run(folder, "old", 1, stack_issue("Crash", "critical"), stack_issue("Slow", path=None))
    new = {
        "run_metadata": {"run_id": "new", "timestamp": "2026-03-02", "branch": "other"},
        "issues": [stack_issue("Typo", "medium", "b.py"), stack_issue("Odd", "whatever", "c.py")],
    }
    return write(folder, {"REFACTOR_WORKS_new.json": new})


def test_takes_the_newest_run_and_says_what_it_left_out(reviews):
    result = cli("gate")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        f"PASSED: run {load().runs[1].id} (docs/reviews/REFACTOR_WORKS_new.json)",
        "",
        "Not counted: 1 finding of unknown severity.",
        f"  {load().runs[1].findings[1].id}  unrated   Odd (c.py:4)",
        "",
        "Limits, from the defaults: 0 critical, 0 high.",
        "To make unrated findings block, set block_on_unrated = true under [gate] in sitegen.toml.",
    ]


@pytest.mark.parametrize(
    "name", [None, "old", "REFACTOR_WORKS_old.json", "./docs/reviews/REFACTOR_WORKS_old.json"]
)
def test_a_named_run_blocks_with_its_reasons_and_findings(reviews, name):
    old = load().runs[0]
    result = cli("gate", "--run", name or old.id)
    assert result.exit_code == 1
    assert "  - 1 critical finding, where the gate allows none.\n" in result.stdout
    assert f"  {old.findings[0].id}  critical  Crash (src/cart.py:4)\n" in result.stdout
    assert f"  {old.findings[1].id}  high      Slow\n" in result.stdout


def test_a_run_is_named_as_for_triage(reviews, monkeypatch):
    old = load().runs[0]
    monkeypatch.chdir(reviews.parent)
    for name in (f"reviews/{old.path}", reviews / old.path, f"https://example.com/{old.url}"):
        assert f"BLOCKED: run {old.id}" in cli("gate", "--run", name).stdout


def test_all_holds_every_open_issue_after_triage(reviews):
    assert cli("gate", "--all").exit_code == 1
    for issue in load().gate.blocking:
        cli("triage", issue, "accepted", "--reason", "Known")
    result = cli("gate", "--all")
    assert result.exit_code == 0
    assert "Not counted: 2 issues closed by triage." in result.stdout


def test_limits_come_from_the_settings(repo, reviews):
    write(repo, {"sitegen.toml": "[gate]\nmax_medium_issues = 0\nblock_on_high = false"})
    result = cli("gate")
    assert result.exit_code == 1
    assert "Limits, from the settings: 0 critical, 0 medium." in result.stdout


@pytest.mark.parametrize("flags", [(), ("--all",)])
def test_a_truncated_run_blocks_and_its_file_is_named(repo, flags):
    write(repo, {"docs/reviews/REFACTOR_WORKS_cut.json": '{"issues": [{"issue_id": "A", "issue_name": "B'})
    result = cli("gate", *flags)
    assert result.exit_code == 1
    assert "ERROR: docs/reviews/REFACTOR_WORKS_cut.json" in result.stderr


def test_a_long_list_is_cut_and_no_title_starts_a_line_of_its_own(repo):
    issues = [stack_issue(f"Bad {n}\n::error::\x1b[2J ##[error]", path=f"{n}.py") for n in range(23)]
    write_stack_run(repo / "docs/reviews", "many", 1, *issues)
    output = cli("gate").stdout
    assert "  and 3 more\n" in output
    assert "\x1b" not in output
    assert "##[" not in output
    assert not any(line.lstrip().startswith("::") for line in output.splitlines())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("--run", "nope"), "REFACTOR_WORKS_new"), (("--run", "old", "--all"), "not both")],
)
def test_wrong_usage_is_not_taken_for_a_result(reviews, arguments, message):
    result = cli("gate", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("flags", [(), ("--all",), ("--run", "a")])
def test_no_run_is_no_pass(repo, flags):
    assert cli("gate", *flags).exit_code == 2
