import json
import re
import subprocess

import graphql
import pytest
import yaml

from sitegen.importer import gh
from tests.support import CHECKOUT, cli, load, write
from tests.support.planting import TOKEN
from tests.support.publishing import contents
from tests.support.pulls import LEAK, PULL, comment, pull, remark, review, thread

FILE = "docs/reviews/github/acme/shop/pr-8.json"


def numbered(number, changed):
    """Another pull request, with one thread."""
    text = json.dumps(pull(thread(comment(number)), number=number, updatedAt=changed))
    return json.loads(text.replace(PULL, f"{PULL[:-1]}{number}"))


def large():
    threads = [thread(comment(n, f"**Fault number {n} of the ledger.**"), line=n) for n in range(1, 231)]
    replies = [comment(1000 + n, f"Reply {n}", "Ada") for n in range(130)]
    threads[205]["comments"]["nodes"] += [*replies, comment(2000, "Fixed in ab12cd3.", "Ada")]
    reviews = [review(100 + n, login="Ada") for n in range(104)] + [
        review(300, login="Ada", state="APPROVED")
    ]
    remarks = [remark(n, "Ping", "Ada") for n in range(110)]
    remarks.append(remark(500, "Codex Review: Didn't find any major issues.", "chatgpt-codex-connector"))
    return pull(*threads, reviews=reviews, comments=remarks)


def test_the_queries_follow_githubs_schema_and_use_nothing_deprecated(schema):
    rules = [*graphql.specified_rules, graphql.NoDeprecatedCustomRule]
    for query in (gh.CHANGED, gh.PULL, gh.REPLIES, *gh.NEXT_PAGE.values()):
        assert graphql.validate(schema, graphql.parse(query), rules) == []
    assert graphql.validate(schema, graphql.parse(gh.PULL.replace("isResolved", "resolved")), rules)


def test_every_page_of_threads_replies_reviews_and_comments_is_saved(repo, github):
    github.pulls = [large()]
    result = cli("import", "github", "--pr", 8)
    assert result.exit_code == 0, result.stderr
    assert "Importing pull requests" in result.stderr and "1 added" in result.stderr
    history = load()
    runs = {run.agents[0].name: run for run in history.runs}
    assert {name: len(run.findings) for name, run in runs.items()} == {
        "coderabbit": 230,
        "Ada": 0,
        "codex": 0,
    }
    assert [item.stated_id for item in runs["coderabbit"].findings if item.thread.answer] == [
        "discussion_r206"
    ]
    assert all(run.is_whole for run in history.runs)
    assert runs["coderabbit"].findings[0].snippets[0].code == "    retry(send, order)"


def test_a_second_import_rewrites_only_what_changed_and_keeps_the_ids(repo, github):
    github.pulls = [numbered(8, "2026-03-05T00:00:00Z"), numbered(9, "2026-03-04T00:00:00Z")]
    cli("import", "github", "--since", "2026-03-01")
    before, other = load(), repo / FILE.replace("8", "9")
    written = other.stat().st_ino
    github.pulls[0]["reviewThreads"]["nodes"][0]["isResolved"] = True
    assert "1 updated, 1 unchanged" in cli("import", "github", "--since", "2026-03-01").stderr
    after = load()
    assert other.stat().st_ino == written
    assert [run.findings[0].id for run in after.runs] == [run.findings[0].id for run in before.runs]
    assert {run.review: run.findings[0].thread.resolved for run in after.runs} == {
        "acme/shop#8": True,
        "acme/shop#9": False,
    }


def test_since_takes_the_pull_requests_that_changed_and_stops_paging_there(repo, github):
    github.pulls = [numbered(n, "2025-01-01T00:00:00Z") for n in range(10, 260)]
    github.pulls += [numbered(8, "2026-03-01T00:00:00Z"), pull(number=7, updatedAt="2026-04-01T00:00:00Z")]
    github.pulls[-1]["url"] = f"{PULL[:-1]}7"
    result = cli("import", "github", "--since", "2026-03-01", "--pr", 10)
    assert "2 added" in result.stderr and "1 with no review" in result.stderr
    assert sorted(contents(repo / "docs/reviews/github/acme/shop")) == ["pr-10.json", "pr-8.json"]
    assert sum("pullRequests" in request["query"] for request in github.requests) == 1


def test_with_no_flag_it_takes_the_last_days(repo, github):
    github.pulls = [numbered(8, "2001-01-01T00:00:00Z")]
    assert "No pull request changed" in cli("import", "github").stderr
    github.pulls.append(numbered(9, "2999-01-01T00:00:00Z"))
    assert (cli("import", "github", "-q").stderr, len(load().runs)) == ("", 1)


def test_it_stores_no_secret_chatter_draft_or_hidden_state(repo, github):
    write(repo, {"sitegen.toml": '[redact]\npatterns = ["Operation Heron"]'})
    body = f"{LEAK} It logs {TOKEN} for Operation Heron.\n<!-- {'c3RhdGU' * 200} -->"
    github.pulls = [
        pull(
            thread(comment(1, body, diffHunk=f"@@ -1 +1,2 @@\n unrelated = 1\n+key = '{TOKEN}'")),
            thread(comment(2, "My draft", "Ada", state="PENDING")),
            reviews=[review(71, "My draft", "Ada", state="PENDING")],
            comments=[remark(3, "Lunch at noon?", "Ada"), remark(4, "## Walkthrough\nIt adds retries.")],
        )
    ]
    assert "3 redactions" in cli("import", "github", "--pr", 8).stderr
    text = (repo / FILE).read_text()
    assert LEAK in text
    for left_out in (TOKEN, "Heron", "c3RhdGU", "unrelated", "draft", "Lunch", "Walkthrough", "pageInfo"):
        assert left_out not in text


def test_the_repository_can_be_named(repo, github, monkeypatch):
    github.pulls = [pull(thread(comment(1)))]
    monkeypatch.delenv("GH_REPO")
    result = cli("import", "github", "--pr", 8)
    assert result.exit_code == 2 and "--repo OWNER/NAME" in result.stderr
    assert cli("import", "github", "--pr", 8, "--repo", "acme/shop").exit_code == 0
    assert "does not know it" in cli("import", "github", "--pr", 8, "--repo", "acme/2048").stderr
    assert github.requests[-1]["variables"]["name"] == "2048"


def test_it_saves_under_the_root_that_the_settings_name(repo, github):
    write(repo, {"sitegen.toml": 'roots = ["audits"]'})
    github.pulls = [pull(thread(comment(1)))]
    cli("import", "github", "--pr", 8)
    assert [(run.root, run.path) for run in load().runs] == [("audits", "github/acme/shop/pr-8.json")]


RATE_LIMITED = {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit already exceeded for user"}]}
FAULTS = {
    "rate limit": (lambda whole: (200, RATE_LIMITED, 1), "rate limit is used up"),
    "secondary limit": (
        lambda whole: (403, {"message": "You have exceeded a secondary rate limit"}, 1),
        "rate limit is used up",
    ),
    "no permission": (
        lambda whole: (403, {"message": "Resource not accessible by integration"}, 1),
        "pull-requests: read",
    ),
    "partial answer": (
        lambda whole: (200, {**whole, "errors": [{"message": "Something went wrong"}]}, 1),
        "only in part. Run the command again. gh said: Something went wrong",
    ),
    "cut in the body": (lambda whole: (200, whole, 0.5), "connection to GitHub failed"),
    "cut before the answer": (lambda whole: (200, whole, 0), "connection to GitHub failed"),
    "bad gateway": (lambda whole: (502, {"message": "Server Error"}, 1), "connection to GitHub failed"),
    "no data": (lambda whole: (200, {"data": {"repository": None}}, 1), "lacks a part"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failure_on_a_later_page_is_explained_and_leaves_every_file_whole(repo, github, fault):
    github.pulls = [pull(thread(comment(1))), numbered(9, "2026-03-01T00:00:00Z")]
    cli("import", "github", "--pr", 8)
    before, (answer, explanation) = (repo / FILE).read_bytes(), FAULTS[fault]
    github.pulls[0] = pull(*(thread(comment(n)) for n in range(1, 103)))
    github.fault = lambda request: "after" in request["variables"] and answer(github.answer(request))
    result = cli("import", "github", "--pr", 9, "--pr", 8)
    assert result.exit_code == 2
    assert "Pull request 8 was not imported. 1 before it" in result.stderr and explanation in result.stderr
    assert (repo / FILE).read_bytes() == before
    assert sorted(contents((repo / FILE).parent)) == ["pr-8.json", "pr-9.json"]


def test_a_server_that_repeats_a_page_does_not_hang_it(repo, github):
    github.pulls = [pull(*(thread(comment(n)) for n in range(1, 103)))]
    github.fault = lambda request: request["variables"].pop("after", None) and None
    assert "same page twice" in cli("import", "github", "--pr", 8).stderr


def test_without_a_sign_in_it_says_how_to_sign_in(repo, github, monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "another-made-up-token")
    assert "refused the sign-in. Run `gh auth login`" in cli("import", "github", "--pr", 8).stderr
    monkeypatch.delenv("GH_ENTERPRISE_TOKEN")
    result = cli("import", "github", "--pr", 8)
    assert result.exit_code == 2 and "Run `gh auth login`" in result.stderr
    assert contents(repo / "docs") == {}


def test_a_gh_that_knows_no_host_is_not_signed_in(repo, monkeypatch):
    """The real one says so only where GH_HOST is unset, and it would then not be held to the stand-in."""
    monkeypatch.setattr(gh.shutil, "which", lambda name: name)
    monkeypatch.setattr(gh.subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], 4, "", ""))
    assert "gh is not signed in" in cli("import", "github", "--pr", 8).stderr


def test_an_unknown_number_is_named(repo, github):
    result = cli("import", "github", "--pr", 404)
    assert result.exit_code == 2 and "PullRequest with the number of 404" in result.stderr


def test_a_users_settings_for_colour_do_not_break_it(repo, github, monkeypatch):
    github.pulls = [pull(thread(comment(1)))]
    monkeypatch.setenv("CLICOLOR_FORCE", "1")
    monkeypatch.setenv("GH_FORCE_TTY", "80")
    assert cli("import", "github", "--pr", 8).exit_code == 0


def test_without_gh_it_says_where_to_get_it(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = cli("import", "github")
    assert result.exit_code == 2 and "cli.github.com" in result.stderr


@pytest.mark.parametrize(
    ("error", "words"),
    [(subprocess.TimeoutExpired("gh", 1), "did not answer"), (OSError(8, "Exec format error"), "Cannot run")],
)
def test_a_gh_that_hangs_or_cannot_start_is_an_error(repo, monkeypatch, error, words):
    def run(*arguments, **options):
        raise error

    monkeypatch.setattr(gh.shutil, "which", lambda name: name)
    monkeypatch.setattr(gh.subprocess, "run", run)
    assert words in cli("import", "github", "--pr", 8).stderr


@pytest.mark.parametrize("flags", [("--since", "soon"), ("--since", ""), ("--repo", "shop"), ("--pr", "0")])
def test_a_wrong_flag_is_refused_before_any_request(repo, github, flags):
    result = cli("import", "github", *flags)
    assert (result.exit_code, github.requests) == (2, []) and flags[0] in result.stderr


@pytest.mark.parametrize("link", ["docs/reviews/github", "docs/reviews/github/acme"])
def test_it_does_not_write_through_a_link_that_leaves_the_project(repo, github, tmp_path, link):
    github.pulls = [pull(thread(comment(1)))]
    (outside := tmp_path / "outside").mkdir()
    (repo / link).parent.mkdir(exist_ok=True)
    (repo / link).symlink_to(outside)
    assert (cli("import", "github", "--pr", 8).exit_code, contents(outside)) == (2, {})


def test_no_other_command_can_reach_the_network():
    way_out = re.compile(
        r"sitegen\.importer|urlopen|http\.client|create_connection|import (?:requests|httpx)"
    )
    source = CHECKOUT / "sitegen"
    users = {file for file in source.rglob("*.py") if way_out.search(file.read_text(encoding="utf-8"))}
    assert users == {source / "cli/import.py", source / "importer/__init__.py"}


@pytest.mark.parametrize(("name", "job"), [("pages", "build"), ("release", "bundle")])
def test_init_offers_workflows_that_import_before_they_build(repo, github, name, job):
    file = repo / f".github/workflows/sitegen-{name}.yml"
    assert "sitegen init --import" in cli("init").stderr and "sitegen import" not in file.read_text()
    file.unlink()
    (repo / "docs/reviews").rmdir()
    cli("init", "--import")
    workflow = yaml.safe_load(file.read_text())
    scripts = [step["run"] for step in workflow["jobs"][job]["steps"] if "run" in step]
    assert workflow["permissions"]["pull-requests"] == "read" and f"sitegen {job}" in scripts[2]
    github.pulls = [numbered(8, "2999-01-01T00:00:00Z")]
    assert cli(*scripts[1].split()[1:]).exit_code == 0
    assert [issue.title for issue in load().issues] == [LEAK[:-1]]
