import json

import pytest

from sitegen.analysis.public import public_view
from sitegen.model import Diagnostic, Location
from sitegen.publish.exports import sarif
from tests.support import commit_all, load, write
from tests.support.exporting import analysed, exported
from tests.support.records import finding, run

pytestmark = pytest.mark.usefixtures("repo")


def sarif_run(history):
    (only,) = json.loads(exported("sarif", history))["runs"]
    return only


def result(item):
    return sarif_run(analysed(run("one", item)))["results"][0]


def place(location):
    return location["physicalLocation"]["artifactLocation"]["uri"], location["physicalLocation"]["region"]


def test_open_issues_have_all_that_code_scanning_shows():
    findings = [
        finding("Slow query", "low", path="src/a b.py", line=4, suggestion="Add an index."),
        finding("SQL injection", "critical", path="src/db.py"),
        finding("Old bug", status="fixed"),
    ]
    history = analysed(run("one", *findings))
    log = sarif_run(history)
    rules = {rule["id"]: rule for rule in log["tool"]["driver"]["rules"]}
    grave, mild = log["results"]
    assert (grave["level"], mild["level"]) == ("error", "note")
    assert rules[grave["ruleId"]]["properties"]["security-severity"] == "9.5"
    assert "security-severity" not in rules[mild["ruleId"]]["properties"]
    assert all(
        rule[key]["text"]
        for rule in rules.values()
        for key in ("shortDescription", "fullDescription", "help")
    )
    assert place(grave["locations"][0]) == ("src/db.py", {"startLine": 1})
    assert place(mild["locations"][0]) == ("src/a%20b.py", {"startLine": 4})
    assert mild["message"]["text"] == "Slow query\n\nSuggested fix: Add an index."
    assert mild["partialFingerprints"]["sitegenIssue/v1"] == history.issues[0].id


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("~/work/shop/src/a.py", "src/a.py"),
        ("C:/shop/src/a.py", "src/a.py"),
        ("./src/a.py", "src/a.py"),
        ("../elsewhere/b.py", "docs/reviews/report.json"),
        (None, "docs/reviews/report.json"),
    ],
)
def test_every_result_lies_in_the_repository(repo, path, uri):
    write(repo, {"src/a.py": ""})
    assert place(result(finding("Slow", path=path))["locations"][0])[0] == uri


def test_further_places_are_related_locations():
    found = result(
        finding("Slow", locations=(Location(path="a.py", line=1), Location(path="b.py", line=2, end_line=5)))
    )
    assert [place(item) for item in found["relatedLocations"]] == [("b.py", {"startLine": 2, "endLine": 5})]


def test_a_message_makes_no_link_and_no_placeholder_and_fits(monkeypatch):
    assert result(finding("[a](1) {0}"))["message"]["text"] == r"\[a\](1) {{0}}"
    monkeypatch.setattr(sarif, "_TEXT_BUDGET", 10)
    assert result(finding("退款跳过账本"))["message"]["text"] == "退款跳…"


def test_an_unfinished_review_does_not_look_clean():
    gap = Diagnostic(level="error", code="invalid-json", message="Cut.", gap=True)
    history = analysed(run("one", verdict="incomplete")).model_copy(update={"diagnostics": (gap,)})
    assert len(sarif_run(history)["invocations"][0]["toolExecutionNotifications"]) == 2


def test_a_withheld_issue_still_counts():
    (found,) = sarif_run(public_view(analysed(run("one", finding("SQL injection", path="db.py")))))["results"]
    assert (found["ruleId"], found["message"]["text"]) == ("review/high", "Withheld")
    assert place(found["locations"][0])[0] == "docs/reviews"


def test_our_own_reader_reads_it_back(repo):
    history = analysed(run("one", finding("Slow query", "high", path="a.py", line=4)))
    write(repo, {"docs/reviews/out.sarif": exported("sarif", history)})
    assert [(issue.severity, issue.path, issue.line) for issue in load().issues] == [("high", "a.py", 4)]


def fingerprints(*findings):
    results = sarif_run(analysed(run("one", *findings)))["results"]
    return [item["partialFingerprints"]["primaryLocationLineHash"] for item in results]


def test_the_fingerprint_follows_the_line_and_not_its_number_or_indentation(repo):
    write(repo, {"a.py": "pay(order)\n"})
    before = fingerprints(finding("Pays twice", path="a.py", line=1))
    write(repo, {"a.py": "if order:\r\n\tpay( order )\r\n"})
    assert fingerprints(finding("Charges again", path="a.py", line=2)) == before
    assert fingerprints(finding("Pays twice", path="a.py", line=1)) != before


def test_the_fingerprint_of_an_empty_file_is_the_one_that_github_computes(repo):
    write(repo, {"a.py": ""})
    assert fingerprints(finding("Empty", path="a.py")) == ["c129715d7a2bc9a3:1"]


def test_issues_on_one_line_or_in_no_file_have_fingerprints_of_their_own(repo):
    write(repo, {"a.py": "pay(order)\n"})
    places = {"Pays twice": "a.py", "Ignores the currency": "a.py", "Slow": "gone.py", "Vague": None}
    assert len(set(fingerprints(*(finding(title, path=path, line=1) for title, path in places.items())))) == 4


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("src/a.py", "shop/src/a.py"),
        ("shop/src/a.py", "shop/src/a.py"),
        ("/ci/src/a.py", "shop/src/a.py"),
        ("../lib/b.py", "lib/b.py"),
        ("lib/b.py", "lib/b.py"),
        ("src/gone.py", "shop/src/gone.py"),
        (None, "shop/docs/reviews/report.json"),
    ],
)
def test_paths_start_at_the_top_of_the_repository(repo, path, uri):
    commit_all(write(repo.parent, {"shop/src/a.py": "", "lib/b.py": ""}))
    assert place(result(finding("Slow", path=path))["locations"][0])[0] == uri
