import re

import pytest

from sitegen.model import Agent, Diagnostic, Drift, Release, StaticHit, StaticTool, VerdictBasis
from sitegen.model.urls import agent_url
from sitegen.project import MANIFEST_NAME
from sitegen.render.catalog import Catalog
from tests.support import EXAMPLE, cli, load
from tests.support.hostile import MARKUP, hostile_history
from tests.support.records import finding, run
from tests.support.site import Html, analysed, broken_links, render_into


@pytest.fixture
def site_of(repo):
    return lambda *runs, **fields: render_into(repo / "site", analysed(*runs, **fields))


@pytest.mark.parametrize("flags", [[], ["--public"]])
def test_pitfall_3_every_link_and_anchor_of_the_example_resolves(tmp_path, flags):
    assert cli("build", EXAMPLE, "-o", tmp_path, *flags).exit_code == 0
    assert broken_links(tmp_path) == []
    for each in load(EXAMPLE).runs:
        assert {finding.id for finding in each.findings} <= set(Html(tmp_path / each.url).ids)


def test_the_link_check_notices_what_is_broken(tmp_path):
    (tmp_path / "a.html").write_text(
        '<a href="b.html"></a><a href="#x"></a><a id="y" href="."></a><p id="y">'
    )
    assert broken_links(tmp_path) == [
        "a.html: #x",
        "a.html: .",
        "a.html: an id is used twice",
        "a.html: b.html",
    ]


def test_pitfall_1_markup_in_any_field_reads_literally(repo):
    history = hostile_history()
    site = render_into(repo / "site", history)
    for file in [*site.rglob("*.html"), *site.rglob("*.svg")]:
        elements = Html(file).elements
        assert not [tag for tag, found in elements if tag in ("hostile", "user", "img") or "onerror" in found]
        assert all("src" in found for tag, found in elements if tag == "script")
        assert not [found for _, found in elements if "style" in found]
    assert not [file for file in site.glob("data/*") if b"<" in file.read_bytes()]
    for url in (
        "index.html",
        "trends/index.html",
        "hotspots/index.html",
        agent_url(MARKUP),
        history.runs[0].url,
    ):
        assert MARKUP in Html(site / url).text
    assert broken_links(site) == []


def test_pitfall_6_and_7_and_8_names_are_distinct_short_and_plain(site_of):
    agents = ["Claude", "claude", "con", "a:b", "_hidden", ".dot", "審査", "x" * 180]
    branches = ["feat/login", "feat-login", "b" * 180]
    places = ["__init__.py", ".github/ci.yml"]
    site = site_of(
        *(
            run(f"id:{b}", *(finding(p, path=p, agents=(a,)) for a in agents for p in places), review=b)
            for b in branches
        )
    )
    paths = [file.relative_to(site).as_posix() for file in site.rglob("*") if file.is_file()]
    assert len(list(site.glob("agents/*/index.html"))) == len(agents)
    assert len(list(site.glob("runs/*/index.html"))) == len(branches)
    for path in set(paths) - {".nojekyll", MANIFEST_NAME}:
        assert re.fullmatch(r"[a-z0-9][a-z0-9-]*(/[a-z0-9][a-z0-9-]*)*\.[a-z]+", path), path
        assert len(path) <= 100
        assert "/con/" not in path
    assert "x" * 180 in Html(site / agent_url("x" * 180)).text


def test_pitfall_10_a_failed_run_never_looks_clean(site_of):
    gap = Diagnostic(
        level="error", code="invalid-json", message="It ends too early.", path="a.json", gap=True
    )
    broken = run("broken", verdict="approve", diagnostics=(gap,), date="2026-03-02")
    site = site_of(run("first", finding("Somewhere"), date="2026-03-01"), broken)
    text = Html(site / broken.url).text
    assert "This run is incomplete" in text
    assert "It ends too early. a.json" in text
    assert "reported no findings" not in text
    assert "No 1 high issue, where the gate allows none." in Html(site / "index.html").text
    assert "Approved Incomplete" in Html(site / "runs/index.html").text
    assert "so there may be more" in Html(site / "trends/index.html").text
    assert "No location" in Html(site / run("first").url).text
    assert "blocked" in (site / "badge.svg").read_text()


def test_a_clean_history_says_so(site_of):
    site = site_of(run("clean", verdict="approve", date="2026-03-01"))
    assert "Yes No issue is open." in Html(site / "index.html").text
    assert "passing, 0 open" in (site / "badge.svg").read_text()
    assert broken_links(site) == []


def test_a_passing_newest_run_does_not_hide_older_open_issues(site_of):
    site = site_of(
        run("old", finding("Leak"), date="2026-03-01"), run("new", date="2026-03-02", review="docs")
    )
    assert re.search("Can we ship.* No 1 high issue.*The newest run passes", Html(site / "index.html").text)


def test_pitfall_11_an_undated_run_is_listed_and_kept_off_the_time_axis(site_of):
    undated, dated = (
        run("undated", finding("A leak")),
        run("dated", date="2026-03-01T23:30:00-02:00", review="b"),
    )
    site = site_of(undated, dated)
    assert "No date" in Html(site / "runs/index.html").text
    assert "2026-03-02 01:30" in Html(site / "runs/index.html").text
    on_the_axis, _, apart = (site / "trends/index.html").read_text().partition("Runs with no date")
    assert undated.url not in on_the_axis
    assert undated.url in apart


def test_a_run_page_shows_how_the_review_itself_went(site_of):
    hit = StaticHit(rule="F821", message="Undefined name", path="a.py", line=3, blocking=True)
    shown = run(
        "full",
        finding("Leak", stated_severity="P1"),
        verdict="approve",
        verdict_basis=VerdictBasis(stated="PASS", stated_by="final.json", computed="request_changes"),
        declared_counts={"high": 4},
        agents=(
            Agent(name="claude", state="failed", attempts=3, duration_seconds=600, error_tail="rate limit"),
        ),
        static_tools=(StaticTool(name="ruff", status="fail", blocks=True, hits=(hit,)),),
        drift=Drift(stated_status="DRIFTED", drifted=True, override_used=True),
    )
    text = Html(site_of(shown) / shown.url).text
    for words in (
        "Stated by final.json as “PASS”",
        "own rule gives: Changes requested",
        "declares 4 high",
        "10 min",
        "rate limit",
        "Fails the run",
        "F821 a.py:3",
        "The check was overridden",
        "P1",
    ):
        assert words in text


def test_long_lists_are_paged_and_long_charts_bucketed(site_of):
    runs = [
        run(
            f"r{n}",
            finding(f"Fault{n}", path=f"f{n}.py"),
            review=f"v{n}",
            date=f"{2020 + n // 100}-03-{n % 28 + 1:02}",
        )
        for n in range(520)
    ]
    site = site_of(*runs)
    listed = {link for page in site.glob("runs/*.html") for link in Html(page).links}
    assert {f"../{each.url}" for each in runs} <= listed
    assert "501 to 520 of 520" in Html(site / "runs/page-2.html").text
    assert "the newest 60 of 520" in Html(site / "trends/index.html").text
    assert max(file.stat().st_size for file in site.rglob("*.html")) < 1_000_000
    assert broken_links(site) == []


def test_a_release_opens_on_what_it_found_closed_and_left_open(repo):
    history = analysed(run("after", finding("Leak in the pool"), date="2026-03-02"))
    ids = (history.issues[0].id,)
    release = Release(since="v1.2.0", date="2026-03-01", found=ids, left_open=ids, runs_left_out=3)
    site = render_into(
        repo / "site", history.model_copy(update={"release": release}), way_back=("Docs", "#top")
    )
    assert re.search(
        "Since v1.2.0.*Found: 1.*Closed: 0.*Left open: 1.*Can we ship", Html(site / "index.html").text
    )
    assert "Leak in the pool" in Html(site / "release/left-open.html").text


def test_a_review_that_miscounts_is_not_called_unfinished(site_of):
    differ = Diagnostic(level="warning", code="count-mismatch", message="It declares 3.", gap=True)
    miscounted = run("a", finding("Leak"), diagnostics=(differ,), date="2026-03-01")
    site = site_of(miscounted, run("b", date="2026-03-01", review="b"), run("c", review="c"))
    assert "own totals differ" in Html(site / miscounted.url).text
    assert "Totals differ" in Html(site / "runs/index.html").text
    home = Html(site / "index.html").text
    assert "3 runs may be the newest" in home
    assert "1 never rechecked" in home
    assert "2 of 3 runs complete" in home
    assert "1 run whose own totals differ" in home


@pytest.mark.parametrize("description", ["", "The pool runs dry."])
def test_a_step_labels_its_fix_with_or_without_a_problem_text(site_of, description):
    site = site_of(run("a", finding("Leak", description=description, suggestion="Close it.")))
    assert re.search(rf"{description}\s*What to do\s*Close it", Html(site / "plan/index.html").text)


def test_an_issue_opens_once_whatever_review_reports_it_again():
    leak = finding("The pool leaks a connection on timeout", path="pool.py", category="Security")
    history = analysed(run("a", leak, date="2026-03-01"), run("b", leak, date="2026-03-02", review="b"))
    assert [row.opened for row in Catalog(history).run_rows.values()] == [1, 0]
    assert history.issues[0].category == "security"


def test_an_issue_seen_once_tells_its_fate_in_its_finding(site_of):
    first = run("a", finding("Leak", path="pool.py"), date="2026-03-01")
    site = site_of(first, run("b", date="2026-03-02"))
    assert "Gone 2026-03-02 b" in Html(site / first.url).text
    assert not list(site.glob("issues/*/index.html"))


def test_a_public_site_gives_no_share_that_it_cannot_count(tmp_path):
    for flags, has_shares in ([], True), (["--public"], False):
        cli("build", EXAMPLE, "-o", tmp_path, *flags)
        assert ("%" in Html(tmp_path / "agents/index.html").text) == has_shares


@pytest.mark.parametrize("public", [False, True])
def test_the_agents_pages_explain_their_shares(site_of, public):
    site = site_of(run("a", finding("Leak", "low")), public=public)
    for url in ("agents/index.html", agent_url("claude")):
        page = (site / url).read_text(encoding="utf-8")
        assert "they are not accuracy" in page
        assert ("The public view leaves these two out" in page) == public
