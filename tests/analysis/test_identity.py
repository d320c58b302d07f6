"""A decision stays with its problem, through the commands that people use."""

import tomllib
from functools import partial

import pytest
import tomlkit

from sitegen.analysis.identity import Identities
from sitegen.analysis.triage.file import TRIAGE_NAME
from sitegen.model.ids import FindingIds
from sitegen.pipeline import load_history, read_history
from sitegen.project import open_project
from tests.support import cli, commit_all, git, write
from tests.support.gating import add, blocks, log, shallow_clone

SQL = ("SQL injection in the login query", "src/login.py:12", "The user name is joined into the statement.")
REWORDED = ("The login query can be injected with SQL", "src/login.py:15", "A user name is joined to it.")
LOGGED = ("The login query logs the password", "src/login.py:12", "Debug output holds the secret.")
TYPO = ("Typo in the banner", "src/ui.py:2", "It says welcom.")


def review(*problems, severity="Critical", date="2026-03-05", head="", ids=True):
    sections = [
        f"### {f'F{number} — ' * ids}{severity} — {title}\n\n- **Location:** `{place}`\n- **Problem:** {text}"
        for number, (title, place, text) in enumerate(problems, 1)
    ]
    return "\n\n".join(
        ["# Review: login", f"**Date:** {date}" if date else "", head, "## Findings", *sections]
    )


def scan(*results, **fields):
    return log({"tool": {"driver": {"name": "scan"}}, "results": results, **fields})


def result(path="app/calc.py", line=10, code=None, rule="S307", text="Use of eval is unsafe", **fields):
    region = {"startLine": line, **({"snippet": {"text": code}} if code else {})}
    place = {"physicalLocation": {"artifactLocation": {"uri": path}, "region": region}}
    return {"ruleId": rule, "level": "error", "message": {"text": text}, "locations": [place], **fields}


def history():
    return load_history(open_project(), cache=False)


def decide(state, number=0):
    name = history().issues[number].id
    assert cli("triage", name, state, "--reason", "Why").exit_code == 0
    return name


def states():
    return [issue.state for issue in history().issues]


def keep_only(repo, *keys):
    """The decision as release 1.0 or a person would have written it."""
    [entry] = tomllib.loads((repo / TRIAGE_NAME).read_text())["decision"]
    kept = {key: entry[key] for key in ("finding", "state", "reason", *keys)}
    write(repo, {TRIAGE_NAME: tomlkit.dumps({"decision": [kept]})})


@pytest.fixture(params=["today", "release 1.0"])
def stored(request, repo):
    def store(state):
        decide(state)
        if request.param != "today":
            keep_only(repo, "date", "title", "path", "last_run")

    return store


@pytest.mark.parametrize(
    ("old", "new"), [(TYPO, SQL), (SQL, LOGGED), (SQL, (SQL[0], "src/admin.py:3", "So."))]
)
def test_a_decision_does_not_pass_to_the_next_bearer_of_its_id(repo, stored, old, new):
    add(repo, {"review.md": review(old)})
    stored("rejected")
    add(repo, {"review.md": review(new, date="2026-04-01")})
    assert states() == ["open"]
    assert blocks()
    assert "belongs to another problem" in history().diagnostics[0].message


@pytest.mark.parametrize(
    ("heading", "states_now"),
    [("No Alarms (Low Impact)", ["accepted", "open"]), ("No Alarms", ["open", "open"])],
)
def test_a_decision_of_release_1_holds_where_its_title_is_now_read_without_marks(repo, heading, states_now):
    """That release read the whole heading as the title. Without those words, the file has been rewritten."""
    title, body = "No Alarms (Low Impact)", "- **Problem:** Nobody is told.\n- **Fix:** Add one."
    text = f"# Review\n\n## Findings\n\n### 1. {heading}\n\n{body}\n\n### 2. No Backups\n\n{body}"
    add(repo, {"review.md": text})
    [run] = history().runs
    assert run.findings[0].title == "No Alarms"
    name = FindingIds(run.id).next(run.findings[0].agents, None, title)
    entry = {"finding": name, "state": "accepted", "reason": "Why", "title": title, "last_run": run.id}
    write(repo, {TRIAGE_NAME: tomlkit.dumps({"version": 1, "decision": [entry]})})
    by_lead = {issue.lead: issue.state for issue in history().issues}
    assert [by_lead[finding.id] for finding in run.findings] == states_now


@pytest.mark.parametrize(("path", "state"), [("docs/login.md", "accepted"), ("src/admin.py", "open")])
def test_a_decision_holds_where_another_of_the_findings_files_was_read_as_its_place(repo, path, state):
    add(repo, {"review.md": review((*SQL[:2], "It is built as `docs/login.md` says."))})
    [issue] = history().issues
    entry = {"finding": issue.lead, "state": "accepted", "reason": "Why", "title": SQL[0], "path": path}
    write(repo, {TRIAGE_NAME: tomlkit.dumps({"version": 1, "decision": [entry]})})
    assert states() == [state]


def test_a_decision_follows_its_problem_to_another_number(repo, stored):
    add(repo, {"review.md": review(TYPO)})
    stored("rejected")
    add(repo, {"review.md": review(SQL, TYPO)})
    assert states() == ["open", "rejected"]


def test_a_decision_with_only_an_id_is_not_about_a_review_that_is_dated_after_it(repo, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1773000000")
    add(repo, {"review.md": review(TYPO)})
    decide("rejected")
    keep_only(repo, "date")
    assert states() == ["rejected"]
    add(repo, {"review.md": review(SQL, date="2026-04-01")})
    assert states() == ["open"]
    assert "dated after it" in history().diagnostics[0].message


@pytest.mark.parametrize("ids", [True, False])
def test_a_decision_survives_a_reviewers_name_a_move_and_a_rewording(repo, stored, ids):
    add(repo, {"login.md": review(SQL, LOGGED, ids=ids)})
    stored("accepted")
    (repo / "docs/reviews/login.md").unlink()
    for name, problem in [("login.md", SQL), ("old/login.md", SQL), ("old/login.md", REWORDED)]:
        add(repo, {name: review(problem, LOGGED, head="**Reviewer:** codex", ids=ids)})
        assert states() == ["accepted", "open"]
        (repo / "docs/reviews" / name).unlink()


def test_a_decision_survives_a_wholly_new_title_over_the_same_text(repo):
    add(repo, {"login.md": review(SQL, ids=False)})
    decide("accepted")
    add(repo, {"login.md": review(("Unescaped input reaches the database", *SQL[1:]), ids=False)})
    assert states() == ["accepted"]


@pytest.mark.parametrize("name", ["a-round1.md", "a-round2.md"], ids=["overwritten", "next round"])
@pytest.mark.parametrize(
    ("decision", "then", "now", "state"),
    [
        ("accepted", "Low", "Critical", "open"),
        ("accepted", "High", "Critical", "open"),
        ("accepted", "Critical", "High", "accepted"),
        ("rejected", "Low", "Critical", "rejected"),
    ],
)
def test_an_acceptance_lapses_when_the_severity_rises(repo, name, decision, then, now, state):
    add(repo, {"a-round1.md": review(SQL, severity=then)})
    decide(decision)
    add(repo, {name: review(SQL, severity=now, date="2026-04-01")})
    [issue] = history().issues
    assert (issue.state, issue.decision.in_force, blocks()) == (state, state != "open", state == "open")
    decide("accepted")
    assert states() == ["accepted"]


@pytest.mark.parametrize("keys", [(), ("title", "path", "last_run")])
def test_an_acceptance_that_states_no_severity_lapses_too(repo, keys):
    add(repo, {"a-round1.md": review(SQL, severity="Low")})
    decide("accepted")
    keep_only(repo, *keys)
    add(repo, {"a-round2.md": review(SQL, date="2026-04-01")})
    assert blocks()


@pytest.mark.parametrize(
    ("first", "second", "state"),
    [
        (review(SQL), review(SQL, date="2026-04-01"), "open"),
        (review(SQL), review(SQL, TYPO), "fixed"),
        (review(SQL, date=None), review(SQL, TYPO, date=None), "fixed"),
        (review(SQL, date=None), review(REWORDED, date=None), "open"),
    ],
)
def test_a_report_that_overwrites_its_forerunner_reopens_a_fix_and_an_edit_does_not(
    repo, first, second, state
):
    add(repo, {"review.md": first}, 5)
    decide("fixed")
    add(repo, {"review.md": second}, 9)
    assert states()[0] == state


def test_a_scan_that_overwrites_its_forerunner_reopens_a_fix_in_a_shallow_clone_too(repo, monkeypatch):
    add(repo, {"scan.sarif": scan(result())}, 1)
    decide("fixed")
    assert not blocks()
    add(repo, {"scan.sarif": scan(result(line=11))}, 3)
    assert blocks()
    monkeypatch.chdir(shallow_clone(repo))
    assert blocks()


OTHERS = {
    "rule": (result(), result(rule="S102")),
    "advisory": (result(rule="CVE-2025-1111"), result(rule="CVE-2026-2222")),
    "code": (result(code='eval("1+1")'), result(line=240, code='return eval(request.args["formula"])')),
    "file with the same ending": (result(), result("vendor/app/calc.py")),
    "fingerprint": (result(fingerprints={"a": "1"}), result(line=240, fingerprints={"a": "2"})),
}


@pytest.mark.parametrize("name", ["2026-03-01.sarif", "2026-03-03.sarif"], ids=["overwritten", "next scan"])
@pytest.mark.parametrize("other", OTHERS)
def test_a_decision_does_not_pass_to_another_result_of_a_scanner(repo, name, other):
    add(repo, {"2026-03-01.sarif": scan(OTHERS[other][0])})
    decide("rejected")
    add(repo, {name: scan(OTHERS[other][1])})
    assert states()[-1] == "open"


def test_a_decision_does_not_pass_to_another_image(repo):
    add(repo, {"scan.sarif": scan(result(), properties={"imageName": "shop/tools:1"})})
    decide("accepted")
    add(repo, {"scan.sarif": scan(result(), properties={"imageName": "shop/tools:2"})})
    assert states() == ["accepted"]
    add(repo, {"scan.sarif": scan(result(), properties={"imageName": "shop/web:2"})})
    assert states() == ["open"]


def test_a_decision_stays_with_its_code_when_a_twin_takes_its_place_in_the_list(repo):
    harmless, harmful = result(code="total = eval('1+1')"), result(line=3, code="eval(request.args['q'])")
    add(repo, {"scan.sarif": scan(harmless)})
    decide("rejected")
    add(repo, {"scan.sarif": scan(harmful, harmless)})
    assert states() == ["open", "rejected"]


@pytest.mark.parametrize("name", ["2026-03-01.sarif", "2026-03-03.sarif"], ids=["overwritten", "next scan"])
@pytest.mark.parametrize("committed", [True, False])
def test_a_decision_survives_a_renamed_source_file(repo, stored, name, committed):
    write(repo, {"app/old.py": "eval(text)\n"})
    add(repo, {"2026-03-01.sarif": scan(result("app/old.py"))}, 1)
    stored("rejected")
    git(repo, "mv", "app/old.py", "app/new.py")
    add(repo, {name: scan(result("app/new.py"))}, 3 if committed else None)
    assert states() == ["rejected"]


def title_at(name, commit):
    identities = Identities(history(), open_project(), partial(read_history, cache=False))
    issue = identities.at_commit(name, commit).issue
    return issue and issue.title


def test_a_trailer_is_about_the_problem_that_had_the_id_in_its_commit(repo):
    commit = add(repo, {"review.md": review(TYPO)}, 5)
    name = history().issues[0].id
    assert title_at(name, commit) == TYPO[0]
    add(repo, {"review.md": review(SQL)})
    assert title_at(name, commit) is None
    add(repo, {"review.md": review(SQL, TYPO)}, 7)
    assert title_at(name, commit) == TYPO[0]
    git(repo, "mv", "docs/reviews/review.md", "docs/reviews/march.md")
    assert title_at(name, commit) == TYPO[0]
    assert title_at("f-00", commit) is None


def test_a_trailer_may_come_before_its_review_is_committed(repo):
    write(repo, {"src/ui.py": "welcome\n"})
    commit = commit_all(repo, "2026-03-04T12:00:00Z")
    add(repo, {"review.md": review(TYPO)})
    name = history().issues[0].id
    assert title_at(name, commit) == TYPO[0]
    add(repo, {}, 5)
    assert title_at(name, commit) == TYPO[0]
    add(repo, {"review.md": review(SQL)}, 7)
    assert title_at(name, commit) is None
