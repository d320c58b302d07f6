"""GitHub's shapes, and how a pull request becomes runs."""

import json

import pytest

from sitegen.model.ids import FindingIds, path_run_id
from tests.support import cli, load, write
from tests.support.pulls import (
    COMMIT,
    LEAK,
    PULL,
    answer,
    comment,
    pull,
    remark,
    rest_comment,
    rest_review,
    review,
    thread,
)
from tests.support.reading import codes, details, mutations, read_all, read_one, states

MAJOR = f"_⚠️ Potential issue_ | _🟠 Major_\n\n**Refunds can be paid twice**\n\n{LEAK}"
OTHER = "**The ledger is read without its lock, so two workers can see the same balance and both spend it**"
LATER = "2026-03-03T10:00:00Z"
REST = [rest_comment(1, MAJOR), rest_comment(2, OTHER)]
THREADS = [thread(comment(1, MAJOR)), thread(comment(2, OTHER))]
PAGES = [answer(item) for item in THREADS]


def ids(history):
    return [(run.id, [item.id for item in run.findings]) for run in history.runs]


@pytest.mark.parametrize(
    "files",
    [
        {"a.json": [[item] for item in REST]},
        {"a.json": "".join(json.dumps([item]) for item in REST)},
        {"a.jsonl": "\n".join(map(json.dumps, REST))},
        {"a.json": json.dumps(REST).encode("utf-16")},
        {"a.json": answer(*THREADS)},
        {"a.json": PAGES},
        {"a.json": "".join(json.dumps(page, indent=1) for page in PAGES)},
        {"a.json": THREADS},
        {"a.json": {"reviewThreads": {"edges": [{"node": item} for item in THREADS]}}},
        {"a.json": {"data": {"repository": {"pullRequests": {"nodes": [pull(*THREADS)]}}}}},
        {"a.json": REST[:1], "b.json": REST[1:]},
        {"a.json": REST, "b.json": answer(*THREADS), "c.json": [rest_review("Two remarks.")]},
    ],
)
def test_every_way_of_saving_gives_the_same_run_and_ids(repo, files):
    history = read_all(repo, files)
    assert ids(history) == ids(read_all(repo, {"elsewhere.json": REST}, root="other"))
    (run,) = history.runs
    assert (run.review, run.commit, run.date, codes(run)) == (
        "acme/shop#8",
        COMMIT,
        "2026-03-02T10:00:00Z",
        [],
    )
    assert [item.thread.url for item in run.findings] == [f"{PULL}#discussion_r{n}" for n in (1, 2)]


def test_each_pass_is_a_run_and_replies_and_chatter_are_none(repo):
    saved = answer(
        thread(comment(1, MAJOR), comment(2, "Why?", "Ada", review=71)),
        thread(comment(3, "Rename `x`.", "Bo", review=72, date="2026-03-02T12:00:00Z")),
        thread(comment(4, "Nice catch, thanks!", "Cy", review=73)),
        thread(comment(5, "Buy watches", "Cy", review=73, minimizedReason="spam")),
        thread(comment(6, OTHER, review=74, date=LATER)),
        reviews=[
            review(70, "**Actionable comments posted: 1**", state="CHANGES_REQUESTED"),
            review(71, login="Ada"),
            review(75, "Looking now.", "Cy"),
            review(76, "Your trial ends soon.", "cursor"),
            review(77, login="Ada", state="APPROVED", date="2026-03-04T10:00:00Z"),
        ],
        comments=[remark(9, "## Walkthrough\n\nIt adds retries."), remark(10, "Ready?", "Ada")],
    )
    runs = read_all(repo, {"a.json": saved}).runs
    assert [(run.title, run.verdict, len(run.findings), run.agents[0].is_person) for run in runs] == [
        ("#8 Retry refunds (coderabbit)", "request_changes", 1, False),
        ("#8 Retry refunds (Bo)", None, 1, True),
        ("#8 Retry refunds (coderabbit)", None, 1, False),
        ("#8 Retry refunds (Ada)", "approve", 0, True),
    ]
    assert details(runs[0].findings[0]) == {"Reply by Ada": "Why?"}
    assert [issue.state for issue in load().issues] == ["open"] * 3


@pytest.mark.parametrize(("state", "subject"), [("CLOSED", "proposal"), ("MERGED", "code"), ("OPEN", "code")])
def test_a_pull_request_that_was_never_merged_is_only_a_proposal(repo, state, subject):
    assert read_one(repo, {"a.json": answer(*THREADS, state=state)}).subject == subject


def test_a_person_whose_login_is_a_bots_name_is_a_person(repo):
    (agent,) = read_one(repo, {"a.json": [rest_comment(1, login="cursor")]}).agents
    assert (agent.name, agent.is_person) == ("cursor", True)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"start_line": 29}, (29, 31, False)),
        ({"line": 40, "start_line": 38, "original_start_line": 29}, (38, 40, False)),
        ({"line": None, "original_start_line": 29}, (29, 31, True)),
        ({"subject_type": "file", "line": 1}, (None, None, False)),
    ],
)
def test_an_outdated_thread_keeps_its_original_lines(repo, fields, expected):
    (item,) = read_one(repo, {"a.json": [rest_comment(1, **fields)]}).findings
    assert (item.locations[0].line, item.locations[0].end_line, item.thread.outdated) == expected


def test_a_comment_on_removed_lines_quotes_no_code(repo):
    assert read_one(repo, {"a.json": answer(thread(comment(1), diffSide="LEFT"))}).findings[0].snippets == ()


def test_files_without_addresses_join_by_their_commit_or_their_words(repo):
    view = {"reviews": [{**review(70, "**Actionable comments posted: 2**"), "url": None, "id": "PRR_a"}]}
    bare = [{"isResolved": True, "comments": [{"body": f"<!-- moved -->{OTHER}"}]}]
    run = read_one(repo, {"comments.json": REST, "reviews.json": view, "threads.json": bare})
    assert ([item.thread.resolved for item in run.findings], run.verdict, codes(run)) == (
        [None, True],
        "comment",
        [],
    )


def test_a_number_in_the_path_names_the_pull_request(repo):
    bare = [{"path": "a.py", "body": "It leaks.", "user": "claude[bot]"}]
    runs = read_all(repo, {"pr-8-more.json": bare, "pr-9.json": bare, "x.json": REST}).runs
    assert sorted(run.review for run in runs) == ["#9", "acme/shop#8", "acme/shop#8"]


def test_the_later_of_two_copies_wins(repo):
    edited = rest_comment(1, f"{MAJOR}\n\n✅ Addressed in commit ab12cd3", updated_at=LATER)
    for files in ({"a.json": [edited], "b.json": REST[:1]}, {"a.json": REST[:1], "b.json": [edited]}):
        assert [item.thread.answer for item in read_one(repo, files).findings] == ["fixed"]


def test_a_bare_list_of_threads_keeps_the_ids_of_a_list_of_findings(repo):
    saved = {
        "findings": [{"path": "a.py", "line": None, "originalLine": 7, "body": LEAK, "isResolved": True}]
    }
    (item,) = read_one(repo, {"a.json": saved}).findings
    old_ids = FindingIds(path_run_id("json", "docs/reviews/a.json"))
    assert (item.id, item.locations[0].line) == (old_ids.next(("reviewer",), None, LEAK[:-1]), 7)


def test_other_json_that_mentions_github_is_not_taken(repo):
    rated = {"findings": [{**rest_comment(1), "severity": "high", "title": "Paid twice"}]}
    issue = [{"body": LEAK, "user": {"login": "ada"}, "html_url": "https://github.com/acme/shop/issues/3#x"}]
    history = read_all(repo, {"a.json": rated, "b.json": issue, "c.json": answer()})
    assert [run.source for run in history.runs] == ["json"]
    assert [record.fate for record in history.files] == ["read", "not_understood", "skipped"]


def test_findings_in_a_persons_or_an_agents_own_words_count(repo):
    listed = (
        "## Code review\n\n### Critical: Refunds can be paid twice\n\n`src/pay.py:31` retries blindly.\n\n"
        "### High: The key is logged\n\n`src/log.py:4` prints it."
    )
    saved = answer(
        thread(comment(1, login="Bo", review=72)),
        reviews=[
            review(71, "This needs a migration first.", "Ada", "CHANGES_REQUESTED"),
            review(72, listed, "Bo"),
        ],
        comments=[remark(2, listed, "claude"), remark(3, listed, "Cy")],
    )
    runs = read_all(repo, {"a.json": saved}).runs
    assert {run.agents[0].name: [item.title for item in run.findings] for run in runs} == {
        "Ada": ["This needs a migration first"],
        "Bo": [LEAK[:-1], "The key is logged"],
        "claude": ["Refunds can be paid twice", "The key is logged"],
    }
    assert all(run.inferred for run in runs)


@pytest.mark.parametrize(
    ("login", "body"),
    [
        ("chatgpt-codex-connector", "You have reached your Codex usage limits for code reviews."),
        (
            "coderabbitai",
            "<!-- This is an auto-generated comment: rate limited by coderabbit.ai -->\n> ## Wait",
        ),
        ("claude", "**Claude encountered an error** after 2m"),
    ],
)
def test_a_notice_that_a_bot_did_not_review_is_a_failed_run(repo, login, body):
    run = read_one(repo, {"a.json": answer(comments=[remark(1, body, login)])})
    assert (run.verdict, codes(run), list(states(run).values())) == (
        "incomplete",
        ["agent-failed"],
        ["failed"],
    )
    assert cli("gate").exit_code == 1


def test_a_review_that_says_it_failed_is_a_failed_run(repo):
    saved = [rest_review("Copilot encountered an error and was unable to review.", "Copilot")]
    assert read_one(repo, {"a.json": saved}).verdict == "incomplete"


def with_more(has_more, *threads):
    page = answer(*threads)
    page["data"]["repository"]["pullRequest"]["reviewThreads"]["pageInfo"] = {"hasNextPage": has_more}
    return page


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ([rest_review("**Actionable comments posted: 2**")], "missing-artifact"),
        ([rest_review("**Actionable comments posted: 2**"), REST[0]], "missing-artifact"),
        (with_more(True, *THREADS), "missing-artifact"),
        ({**answer(*THREADS), "errors": [{"type": "TIMEOUT", "message": "Too slow"}]}, "recorded-error"),
        ({"message": "Not Found", "documentation_url": "https://docs.github.com"}, "recorded-error"),
        (json.dumps(REST)[:-40], "invalid-json"),
        (json.dumps(PAGES[0]) + json.dumps(PAGES[1])[:99], "invalid-json"),
        ([{"isResolved": True, "comments": [{"body": "Fixed. It has a key now."}]}], "missing-field"),
        ({"reviewThreads": [{"id": "T", "isResolved": False}]}, "missing-field"),
    ],
)
def test_what_is_missing_is_named_and_blocks_the_gate(repo, content, code):
    history = read_all(repo, {"a.json": content})
    found = [*history.diagnostics, *(item for run in history.runs for item in run.diagnostics)]
    assert [(item.code, item.path, item.gap) for item in found] == [(code, "a.json", True)]
    assert cli("gate").exit_code != 0


def test_pages_that_end_are_whole_even_if_a_thread_was_deleted(repo):
    pages = [
        with_more(True, THREADS[0]),
        with_more(False),
        [rest_review("**Actionable comments posted: 2**")],
    ]
    assert read_one(repo, {"a.json": pages}).is_whole


def test_an_address_that_is_no_web_page_is_not_linked(repo):
    saved = [rest_comment(1, html_url="javascript:alert(1)//acme/shop/pull/8"), rest_comment(2, OTHER)]
    write(repo / "docs/reviews", {"a.json": saved})
    cli("build")
    pages = "".join(file.read_text() for file in (repo / "site/runs").rglob("*.html"))
    assert f'href="{PULL}#discussion_r2"' in pages and "javascript:" not in pages


def test_no_damage_makes_the_reader_fail(repo):
    replied = thread(comment(1, MAJOR), comment(2, "Done", "Ada"), resolvedBy={"login": "Ada"})
    files = {
        "a.json": answer(replied, reviews=[review(70, "Hm")], comments=[remark(3, "Hi")]),
        "b.json": REST,
    }
    for mutant in mutations(files, 60):
        assert "reader-failed" not in {item.code for item in read_all(repo, mutant).diagnostics}


@pytest.mark.parametrize(
    ("login", "body", "is_whole"),
    [
        ("gemini-code-assist[bot]", "## Code Review\n\nIt adds retries. I left a few notes.", False),
        ("gemini-code-assist[bot]", "## Code Review\n\nIt adds retries.\nI have no further feedback.", True),
        ("greptile-apps[bot]", "### Greptile Summary\n\nIt adds retries.", False),
        ("greptile-apps[bot]", "### Greptile Summary\n\n<sub>2 files reviewed, no comments</sub>", True),
    ],
)
def test_a_summary_saved_without_any_thread_is_clean_only_if_it_says_so(repo, login, body, is_whole):
    assert read_one(repo, {"alone.json": [rest_review(body, login)]}, root="a").is_whole == is_whole
    assert read_one(repo, {"all.json": answer(reviews=[review(70, body, login[:-5])])}, root="b").is_whole


def test_a_thread_asked_for_by_its_node_is_read_with_the_place_that_its_bot_noted(repo):
    place = json.dumps({"id": "B1", "file_path": "src/pay.py", "start_line": 3, "end_line": 5})
    note = f"<!-- devin-review-comment {place} -->"
    node = {"isResolved": False, "comments": {"nodes": [{"body": f"{note}\n\n🔴 **Refunds repeat**"}]}}
    (finding,) = read_one(repo, {"a.json": {"data": {"node": node}}}, root="a").findings
    assert [(at.path, at.line, at.end_line) for at in finding.locations] == [("src/pay.py", 3, 5)]
    bare = {"comments": {"nodes": [{"body": LEAK, "path": "src/pay.py", "line": 9}]}}
    assert len(read_one(repo, {"b.json": {"data": {"node": bare}}}, root="b").findings) == 1


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("**Critical: Refunds repeat.**\n\nOn a timeout.", "critical"),
        ("**WARNING:** Refunds repeat", "medium"),
    ],
)
def test_a_rating_that_leads_the_title_counts(repo, body, severity):
    assert read_one(repo, {"a.json": [rest_comment(1, body)]}).findings[0].severity == severity
