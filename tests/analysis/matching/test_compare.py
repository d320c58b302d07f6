import pytest

from sitegen.analysis.matching import index
from sitegen.model import Agent, Location, Origin, Snippet
from tests.support.issues import follow, groups
from tests.support.records import finding, run

QUERY = (Snippet(code='sql = f"SELECT * FROM orders WHERE id = {order_id}"\nrows = cursor.execute(sql)'),)
SHORTENED = (Snippet(code="    ...\n    rows = cursor.execute( sql );"),)
INJECTION = {
    "title": "SQL injection in order lookup",
    "description": "The order id is formatted into the query string, so a crafted id runs arbitrary SQL.",
}
REWORDED = {
    "title": "Order lookup builds its SQL query by string formatting",
    "description": "A crafted order id lets a caller inject SQL. Bind it as a parameter.",
}


@pytest.fixture(autouse=True, params=["short history", "long history"])
def _both_efforts(request, monkeypatch):
    if request.param == "long history":
        monkeypatch.setattr(index, "_SHORT_HISTORY", 0)


def reason(first, second, **later):
    """Why two findings of successive runs are linked, or None."""
    links = [
        link for issue in follow(run("1", first), run("2", second, **later)).issues for link in issue.links
    ]
    return links[0].reason if links else None


@pytest.mark.parametrize(
    ("first", "second", "ground"),
    [
        (
            {"path": "src/db.py", "line": 40},
            {"path": "db.py", "line": 40},
            "Both point at the same line of db.py",
        ),
        ({"path": "db.py", "line": 40}, {"path": "db.py", "line": 46}, "Both point at nearby lines of db.py"),
        ({"path": "db.py", "line": 40}, {"path": "db.py", "line": 400}, "Both are in db.py"),
        ({"path": "db.py", "line": 1}, {"path": "db.py", "line": 1}, "Both are in db.py"),
        ({"path": "db.py", "line": 40}, {}, "At least one names no file"),
        ({}, {}, "At least one names no file"),
        (
            {"locations": (Location(path="db.py", line=9, symbol="find"),)},
            {"locations": (Location(path="api.py"), Location(path="db.py", line=90, symbol="find"))},
            "Both point at nearby lines of db.py",
        ),
        (
            {"path": "db.py", "snippets": QUERY},
            {"path": "db.py", "snippets": SHORTENED},
            "Both quote the same code",
        ),
        ({"path": "db.py"}, {"path": "api.py", "agents": ("codex",)}, "They name different files"),
        (
            {"path": "db.py", "snippets": QUERY},
            {"path": "orders.py", "snippets": QUERY},
            "Both quote the same code in different files",
        ),
    ],
)
def test_a_reworded_finding_is_linked_and_the_reason_says_on_what(first, second, ground):
    words = "“Order”, “lookup”, “SQL”, “query”, “string”"
    assert (
        reason(finding(**INJECTION, **first), finding(**REWORDED, **second))
        == f"{ground}, and both speak of {words}."
    )


def test_a_link_names_both_of_its_findings():
    runs = [run("1", finding(**INJECTION)), run("2", finding(**REWORDED), source="markdown", review="other")]
    (link,) = follow(*runs).issues[0].links
    assert (link.to, link.finding) == tuple(item.findings[0].id for item in runs)


@pytest.mark.parametrize(
    ("first", "second", "other"),
    [
        ("上传文件时没有限制大小，可能耗尽磁盘", "文件上传缺少大小限制导致磁盘耗尽", "上传文件的名称未转义"),
        (
            "タイムアウト時に接続が解放されない",
            "接続の解放がタイムアウトで漏れる",
            "接続文字列がログに出力される",
        ),
        (
            "Соединение не закрывается при тайм-ауте запроса",
            "При тайм-ауте запросов не закрываются соединения",
            "Пароль соединения пишется в журнал",
        ),
        (
            "La conexión no se cierra al expirar la consulta",
            "Consulta expirada: no cierra la conexión",
            "La consulta no usa índice",
        ),
    ],
)
def test_other_languages_are_matched_with_no_location(first, second, other):
    assert groups(run("1", finding(first)), run("2", finding(other), finding(second))) == [
        [first, second],
        [other],
    ]
    assert reason(finding(first), finding(other)) is None


SYNC = "sync_orders reads each pending order from the queue and posts it to the warehouse."


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("`os` imported but unused", "`sys` imported but unused"),
        ("'a' is defined but never used", "'i' is defined but never used"),
        ("Missing timeout in fetch_user()", "Missing timeout in fetch_order()"),
    ],
)
def test_one_message_about_two_names_is_two_problems(first, second):
    rest = {"path": "app.py", "line": 7, "description": "Remove it, as it only slows down the reader."}
    assert reason(finding(first, **rest), finding(second, **rest)) is None


@pytest.mark.parametrize(
    "title",
    [
        "No test for sync_orders dropping an order on failure",
        "Docstring of sync_orders omits the failure case",
        "Deadlock in sync_orders",
        "sync_refunds posts a refund twice on failure",
    ],
)
def test_another_complaint_about_the_same_code_is_another_problem(title):
    first = finding(
        "sync_orders drops an order on failure",
        path="sync.py",
        line=20,
        description=f"{SYNC} A rejected post is not retried, and the customer waits for ever.",
    )
    second = finding(
        title,
        path="sync.py",
        line=24,
        description="Orders come from the queue and go to the warehouse. Nobody would notice a change.",
    )
    assert reason(first, second) is None


@pytest.mark.parametrize("second", [INJECTION, REWORDED])
def test_one_reviewers_like_finding_in_another_file_is_another_problem(second):
    assert reason(finding(**INJECTION, path="a/db.py"), finding(**second, path="b/db.py")) is None


def test_copied_code_in_another_file_and_review_is_another_problem():
    first, second = (finding(**INJECTION, path=path, snippets=QUERY) for path in ("db.py", "orders.py"))
    assert reason(first, second, review="other") is None


def test_a_stock_title_over_unrelated_texts_links_nothing():
    first = (
        "A malformed header makes the parser throw, which ends the whole import halfway through the batch."
    )
    second = (
        "When the mail relay refuses a recipient, the worker thread dies and queued invoices stay unsent."
    )
    findings = (
        finding("Missing error handling", path="job.py", line=n, description=text)
        for n, text in [(9, first), (300, second)]
    )
    assert reason(*findings) is None


def test_titles_without_words_are_linked_only_where_they_are_equal():
    assert (
        reason(finding("???"), finding("???")) == "At least one names no file, and they have the same title."
    )
    assert reason(finding("???"), finding("!!!")) is None


def test_two_findings_that_one_agent_lists_are_two_problems():
    twice = [finding(**INJECTION, path="db.py", line=40, fingerprints=("x",))] * 2
    assert [len(group) for group in groups(run("1", *twice), run("2", *twice))] == [2, 2]
    overlapping = [finding(**INJECTION, agents=agents) for agents in [("claude", "codex"), ("codex",)]]
    assert len(groups(run("1", *overlapping))) == 2


def test_two_agents_of_one_run_are_linked():
    assert len(groups(run("1", finding(**INJECTION), finding(**REWORDED, agents=("codex",))))) == 1


def test_what_a_judge_lists_apart_stays_apart():
    judge = (Agent(name="judge", state="complete", role="judge"),)
    assert (
        len(groups(run("1", finding(**INJECTION), finding(**REWORDED, agents=("codex",)), agents=judge))) == 2
    )


def test_findings_with_no_agent_are_told_apart_by_their_report():
    unsigned = [
        finding(**INJECTION, agents=(), origin=Origin(path=path)) for path in ("a.md", "a.md", "b.md")
    ]
    assert sorted(map(len, groups(run("1", *unsigned)))) == [1, 2]


def test_the_closer_of_two_findings_gets_the_link():
    vague = finding("Order lookup query is formatted badly", description=INJECTION["description"])
    first = finding(**INJECTION, path="db.py", line=40)
    second = finding(**REWORDED, path="db.py", line=40)
    assert groups(run("1", first), run("2", vague, second)) == [[first.title, second.title], [vague.title]]


def test_small_steps_do_not_chain_distinct_problems():
    words = [
        "alpha",
        "bravo",
        "charlie",
        "delta",
        "echo",
        "foxtrot",
        "golf",
        "hotel",
        "india",
        "juliet",
        "kilo",
        "lima",
    ]
    titles = [" ".join(words[start : start + 6]) for start in range(7)]
    chained = groups(*(run(title, finding(title, path="db.py")) for title in titles))
    assert titles[1] in chained[0]
    assert titles[-1] not in chained[0]


def test_a_finding_that_covers_two_problems_does_not_join_them():
    both = finding("Retry loop never backs off and password is written to the log", agents=("codex",))
    first = run("1", finding("Retry loop never backs off"), finding("Password is written to the log"))
    assert sorted(map(len, groups(first, run("2", both)))) == [1, 2]


def test_titles_that_share_only_a_name_are_two_problems():
    text = "ServerConfig has fields for the transport, the command and the headers. Mutable, invalid."
    first = finding(
        "ServerConfig is mutable",
        path="types.ts",
        line=3,
        description=f"{text} Callers overwrite shared registry entries, surprising other sessions.",
    )
    second = finding(
        "ServerConfig can be invalid",
        path="types.ts",
        line=30,
        description=f"{text} A discriminated union would reject impossible combinations at compile time.",
    )
    assert reason(first, second) is None


@pytest.mark.parametrize("field", ["suggestion", "agent_prompt", "manual_steps"])
def test_a_fix_counts_as_wording_whichever_field_holds_it(field):
    fix = "Pass `timeout=(3, 20)` to `session.post`, and treat a timeout as a failed attempt."
    place = {"path": "src/labels.py", "line": 13}
    given = {field: (fix,) if field == "manual_steps" else fix}
    first = finding("Carrier request has no timeout", description="Workers run out.", **place)
    second = finding("Label purchase can hang on a silent carrier", suggestion=fix, **place)
    assert reason(first.model_copy(update=given), second).startswith("Both point at the same line")
    assert reason(first, second) is None


def test_a_finding_that_names_the_others_file_is_linked_on_fewer_words():
    first = finding(
        "Version is stale", path="CHANGELOG.md", description="The heading says Unreleased for 0.1.0."
    )

    def second(text):
        description = f"The heading of {text} is Unreleased, though 0.1.0 is tagged."
        return finding("Version disagrees", path="package.json", description=description, agents=("codex",))

    assert reason(first, second("CHANGELOG.md")).startswith("One is in CHANGELOG.md, which the other names")
    assert reason(first, second("the notes")) is None


@pytest.mark.parametrize(("review", "is_linked"), [("main", False), ("security", True)])
def test_two_reviews_that_name_no_reviewer_are_not_by_one(review, is_linked):
    first = finding(**INJECTION, path="db.py", agents=("reviewer",))
    second = finding(**REWORDED, path="api.py", agents=("reviewer",))
    assert bool(reason(first, second, review=review)) == is_linked


@pytest.mark.parametrize(
    ("first", "second", "is_linked"),
    [
        ("Order lookup allows SQL injection", "Order lookup allows SQL injection (as documented)", True),
        ("Order lookup allows SQL injection", "Order lookup allows SQL injection in `test mode`", True),
        ("Unwrap in `Priority::parse`", "Unwrap in `Signature::parse` (safe)", False),
        ("`acme/proxy` is pinned by tag", "`acme/cache` is pinned by tag", False),
    ],
)
def test_a_remark_or_a_quoted_name_is_not_taken_for_what_a_title_complains_of(first, second, is_linked):
    ours = finding(first, description="The input is not checked.")
    assert bool(reason(ours, finding(second, description="Callers pass any value."))) == is_linked
