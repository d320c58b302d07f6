import csv
import html
import json
import re
import shlex

import pytest

from sitegen.analysis.triage.file import TRIAGE_NAME
from tests.support import cli, commit_all, load, write
from tests.support.verifying import RETRY, TOTAL, review

LOG = {"id": "H1", "title": "Card numbers are logged", "severity": "high", "file": "src/log.py"}
LINK = "https://example.com/tickets/42?a=1&b=2"
REVIEW = """\
# Code review, 2026-03-02

## Findings

### H1. [High] Prices come from the browser

- **Location:** `a.py:2`
"""


@pytest.fixture
def backlog(repo):
    old, new = review(RETRY, TOTAL, date="2025-03-01"), review(LOG, date="2026-03-01")
    write(repo, {"docs/reviews/pay.json": old, "docs/reviews/logging.json": new})
    return {issue.title: issue for issue in load().issues}


def triage(*words):
    return cli("triage", *words, "--reason", "Because")


def titles(state, *roots):
    return {issue.title for issue in load(*roots).issues if issue.state == state}


def test_takes_our_ids_the_reviewer_s_and_links_together(repo, backlog):
    retry, log = backlog[RETRY["title"]].id, backlog[LOG["title"]].id
    link = f"https://example.com/reviews/issues/{log}/index.html"
    assert triage(retry, "l1", link, retry, "accepted").exit_code == 0
    assert titles("accepted") == set(backlog)
    assert (repo / TRIAGE_NAME).read_text().count("[[decision]]") == 3


def test_an_id_of_two_issues_needs_its_run(repo, backlog):
    done = triage("L1", "H1", "fixed")
    assert (done.exit_code, (repo / TRIAGE_NAME).exists()) == (2, False)
    assert "in pay.json" in done.stderr
    assert "in logging.json" in done.stderr
    assert triage("H1", "fixed", "--run", "docs/reviews/logging.json").exit_code == 0
    assert titles("fixed") == {LOG["title"]}


@pytest.mark.parametrize(
    ("selectors", "chosen"),
    [
        (("--run", "pay.json"), (RETRY, TOTAL)),
        (("--run", "pay.json", "--run", "logging.json"), (RETRY, TOTAL, LOG)),
        (("--last-seen-before", "2026-03-01"), (RETRY, TOTAL)),
        (("--last-seen-before", "2026-03-02", "--run", "logging.json"), (LOG,)),
        (("--last-seen-before", "2026-03-01", "L1"), (TOTAL,)),
    ],
)
def test_selectors_can_be_tried_applied_and_undone(repo, backlog, selectors, chosen):
    wanted = {finding["title"] for finding in chosen}
    tried = cli("triage", *selectors, "rejected", "--dry-run")
    assert {line.split()[0] for line in tried.stdout.splitlines()} == {backlog[title].id for title in wanted}
    assert not (repo / TRIAGE_NAME).exists()
    assert triage(*selectors, "rejected").exit_code == 0
    assert titles("rejected") == wanted
    assert triage(*selectors, "open").exit_code == 0
    assert titles("rejected") == set()


def test_a_selector_leaves_closed_issues_alone(backlog):
    triage("L1", "rejected")
    triage("--run", "pay.json", "fixed")
    assert (titles("rejected"), titles("fixed")) == ({TOTAL["title"]}, {RETRY["title"]})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("fixed",), "Name an ID"),
        (("L1", "acepted"), "Did you mean 'accepted'?"),
        (("L1", "H9", "fixed"), "No finding has the id 'H9'"),
        (("fixed", "--run", "none.json"), "No run"),
        (("fixed", "--last-seen-before", "2020-01-01"), "No issue fits"),
        (("fixed", "--outlook", "likely_fixed"), "No issue fits"),
        (("L1", "fixed", "--link", "javascript:alert(1)"), "https://"),
    ],
)
def test_a_mistake_writes_nothing(repo, backlog, words, message):
    done = triage(*words)
    assert (done.exit_code, (repo / TRIAGE_NAME).exists()) == (2, False)
    assert message in done.stderr


def test_an_owner_and_a_link_are_shown_and_exported_and_change_no_state(repo, backlog):
    assert cli("triage", "L1", "--owner", "<b>Ada</b>", "--link", LINK).exit_code == 0
    (issue,) = (issue for issue in load().issues if issue.owner)
    assert (issue.owner, issue.link, issue.state, issue.decision) == ("<b>Ada</b>", LINK, "open", None)
    rows = csv.DictReader(cli("export", "csv").stdout.splitlines())
    assert [(row["owner"], row["link"]) for row in rows if row["owner"]] == [(issue.owner, LINK)]
    results = json.loads(cli("export", "sarif").stdout)["runs"][0]["results"]
    assert [each["workItemUris"] for each in results if "owner" in each["properties"]] == [[LINK]]
    assert LINK in cli("export", "refactorstack").stdout
    assert "Ada" not in cli("export", "json", "--public").stdout
    cli("build")
    for url in (issue.url.partition("#")[0], "issues/index.html", "plan/index.html"):
        page = (repo / "site" / url).read_text()
        assert "Owner: &lt;b&gt;Ada" in page
        assert f'href="{html.escape(LINK)}"' in page
    triage("L1", "accepted", "--owner", "")
    assert [(each.owner, each.link) for each in load().issues if each.link] == [(None, LINK)]


def test_an_assignment_by_hand_is_checked(repo, backlog):
    write(repo, {TRIAGE_NAME: '[[assignment]]\nfinding = "f-00"\nlink = "javascript:x"'})
    assert "assignment 1, link: write a web address" in cli("build").stderr
    write(repo, {TRIAGE_NAME: '[[assignment]]\nfinding = "f-00"\nowner = "ada"'})
    assert [each.code for each in load().diagnostics] == ["unmatched-decision"]


@pytest.mark.parametrize("folder", ["docs/reviews", "qa"])
def test_an_id_from_an_inner_project_is_written_to_that_project(repo, backlog, folder):
    files = {"examples/till/sitegen.toml": "", f"examples/till/{folder}/review.md": REVIEW}
    write(repo, {**files, "fixtures/sitegen.toml": "broken ["})
    done = triage(load(f"examples/till/{folder}").issues[0].id, "fixed")
    assert f"examples/till/{TRIAGE_NAME}" in done.stderr
    assert not (repo / TRIAGE_NAME).exists()
    assert len(titles("fixed", f"examples/till/{folder}")) == 1


@pytest.mark.parametrize("start", [".", "api", "web/docs"])
def test_a_page_s_command_tells_two_projects_with_one_id_apart(repo, monkeypatch, start):
    for name in ("api", "web"):
        write(repo / name, {"sitegen.toml": "", "docs/reviews/review.md": REVIEW})
    commit_all(repo)
    history = load("web")
    assert "each have such a finding" in triage(history.issues[0].id, "fixed").stderr
    cli("build", "web", "-o", "out")
    page = (repo / "out" / history.runs[0].url).read_text()
    command = html.unescape(re.search("<code>sitegen (triage .*?)</code>", page)[1])
    monkeypatch.chdir(repo / start)
    assert cli(*shlex.split(command.replace("STATE", "fixed"))).exit_code == 0
    assert (len(titles("fixed", repo / "web")), titles("fixed", repo / "api")) == (1, set())
