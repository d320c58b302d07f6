import pytest

from sitegen.analysis.plan import add_plans
from sitegen.analysis.public import public_view
from sitegen.analysis.release import narrow
from sitegen.errors import InputError
from sitegen.model import Event, FileRecord
from sitegen.pipeline import load_baseline
from sitegen.project import open_project
from sitegen.project.settings import Settings
from tests.support import commit_all, git, write
from tests.support.exporting import analysed
from tests.support.records import finding, run


def since(history, project, start, prepare=lambda history: history):
    return narrow(prepare(history), load_baseline(history, project, start))


def problem(name, severity="medium", **fields):
    return finding(f"{name} breaks", severity, path=f"src/{name}.py", line=3, fingerprints=(name,), **fields)


@pytest.fixture
def history():
    old = [problem(name) for name in ("stays", "mended", "early", "returns")]
    runs = (
        run("undated", review="other"),
        run(
            "side", problem("backlog", description="Open to SQL injection."), review="side", date="2026-01-01"
        ),
        run("one", *old, date="2026-01-02"),
        run("two", *old[:2], date="2026-01-03"),
        run(
            "three", old[0], old[3], problem("fresh"), problem("noise", status="rejected"), date="2026-03-01"
        ),
    )
    files = tuple(FileRecord(root="docs/reviews", path=f"{item.path}/a.json", fate="read") for item in runs)
    return analysed(*runs).model_copy(update={"files": files})


def names(history, ids):
    return {issue.title.split()[0] for issue in history.issues if issue.id in ids}


def test_a_release_tells_what_it_found_closed_and_left_open(history, repo):
    narrowed = since(history, open_project(), "2026-02-01")
    release = narrowed.release
    assert [item.title for item in narrowed.runs] == ["three"]
    assert names(narrowed, release.found) == {"fresh", "returns"}
    assert names(narrowed, release.closed) == {"mended"}
    assert names(narrowed, release.left_open) == {"backlog", "stays", "fresh", "returns"}
    assert (release.since, release.date, release.runs_left_out) == ("2026-02-01", "2026-02-01", 4)
    assert [file.path for file in narrowed.files] == ["three/a.json"]
    assert [(item.code, item.path) for item in narrowed.diagnostics] == [("undated-run", "undated")]


@pytest.mark.parametrize("prepare", [lambda history: history, public_view])
def test_nothing_names_what_is_left_out(history, repo, prepare):
    narrowed = since(history, open_project(), "2026-02-01", prepare)
    (kept,) = narrowed.runs
    findings, issues = {item.id for item in kept.findings}, {issue.id for issue in narrowed.issues}
    assert kept.changes.previous is None
    assert {key for _, ids in kept.changes if ids for key in ids} <= issues
    assert {item.issue for item in kept.findings} <= issues
    for issue in narrowed.issues:
        assert issue.title
        assert issue.lead in issue.findings or (issue.lead, issue.findings) == ("", ())
        assert issue.url == f"issues/{issue.id}/index.html" or issue.url.startswith(kept.url)
        assert {event.run for event in issue.events} <= {kept.id, None}
        named = [key for event in issue.events for key in event.findings] + [link.to for link in issue.links]
        assert {*issue.findings, *named} <= findings


def test_an_issue_whose_findings_are_left_out_is_withheld_in_public(history, repo):
    assert "backlog" not in public_view(since(history, open_project(), "2026-02-01")).model_dump_json()


@pytest.mark.parametrize(("date", "closed"), [("2026-02-10", True), ("2026-01-10", False), (None, False)])
def test_a_decision_counts_by_its_date(repo, date, closed):
    history = analysed(run("one", problem("risk"), date="2026-01-01"))
    (issue,) = history.issues
    decided = Event(kind="accepted", state="accepted", severity="medium", date=date)
    issue = issue.model_copy(update={"state": "accepted", "events": (*issue.events, decided)})
    history = add_plans(history.model_copy(update={"issues": (issue,)}), Settings())
    narrowed = since(history, open_project(), "2026-02-01")
    assert narrowed.release.closed == narrowed.plan.accepted == ((issue.id,) if closed else ())


def test_runs_that_git_ignores_are_compared_with_the_time_of_the_commit(repo):
    dates = ["2026-01-31", "2026-02-01", "2026-02-01T11:59:00Z", "2026-02-01T12:01:00Z"]
    write(repo, {".gitignore": "docs/reviews"} | {f"docs/reviews/{date}": "" for date in dates})
    commit_all(repo, "2026-02-01T14:00:00+02:00")
    git(repo, "tag", "-a", "v1.2.0", "-m", "Release", date="2026-06-01T00:00:00Z")
    narrowed = since(analysed(*(run(date, date=date) for date in dates)), open_project(), "v1.2.0")
    assert narrowed.release.date == "2026-02-01T12:00:00Z"
    assert [item.date for item in narrowed.runs] == [dates[1], dates[3]]


@pytest.mark.parametrize("word", ["v9", "--all", "", "2026-13-01", "0001-01-01T00:00:00+09:00"])
def test_an_unknown_start_is_refused(history, repo, word):
    commit_all(repo)
    with pytest.raises(InputError, match="neither a tag or commit"):
        since(history, open_project(), word)
