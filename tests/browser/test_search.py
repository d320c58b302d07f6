"""The explorer and the header's search box."""

import re

import pytest
from playwright.sync_api import expect

from sitegen.project import open_project
from sitegen.publish.bundle import single_file
from sitegen.render import render_site
from tests.support import cli, write
from tests.support.hostile import MARKUP, hostile_history
from tests.support.records import finding, run
from tests.support.site import analysed, render_into

NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked'); }})"
# From a timer, since a page that is left at once cannot answer the call.
BACK = "setTimeout(() => history.back())"
SEARCH = "Search text, or a path:line"


@pytest.fixture
def explorer(repo, visit):
    filler = [finding(f"Slip{n} in part{n}", "low", path=f"lib/m{n}.py", agents=("bot",)) for n in range(600)]
    site = render_into(
        repo / "site",
        analysed(
            run(
                "march",
                finding("缓存失效导致数据不一致", "critical", path="src/cache.go", category="data"),
                finding("Утечка соединения", path="src/pool.go", description="Never calls `releaseConn`."),
                finding("Pool is unbounded", path="src/pool.gold", agents=("codex",)),
                date="2026-03-05",
            ),
            run("may", *filler, date="2026-05-01", review="other"),
        ),
    )
    page = visit((site / "issues/index.html").as_uri(), within=site.as_uri())
    expect(page.get_by_role("status")).to_have_text("603 of 603 issues")
    return page


def titles(page):
    return page.locator(".sg-explorer .sg-issues a")


def test_text_is_found_in_titles_paths_and_descriptions_in_any_script(explorer):
    for query, title in [
        ("数据", "缓存失效导致数据不一致"),
        ("УТЕЧК", "Утечка соединения"),
        ("easeconn", "Утечка соединения"),
        ("src/cache.go", "缓存失效导致数据不一致"),
        ("unbounded pool", "Pool is unbounded"),
        ("slip599", "Slip599 in part599"),
    ]:
        explorer.get_by_label(SEARCH).fill(query)
        expect(titles(explorer)).to_have_text([title])
    explorer.get_by_label(SEARCH).fill("((")
    expect(explorer.get_by_text("No issue matches")).to_be_visible()


def test_filters_combine_and_show_what_each_choice_would_give(explorer):
    explorer.get_by_role("checkbox", name="High").check()
    expect(explorer.get_by_role("status")).to_have_text("2 of 603 issues")
    expect(explorer.get_by_role("checkbox", name="Low 600")).to_be_visible()
    explorer.get_by_role("checkbox", name="codex 1").check()
    expect(titles(explorer)).to_have_text(["Pool is unbounded"])
    explorer.get_by_role("button", name="Remove the filter Agent: codex").click()
    expect(titles(explorer)).to_have_count(2)


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("path=src/pool.go", 1),
        ("path=POOL", 2),
        ("folder=src/", 3),
        ("from=2026-04-01", 600),
        ("to=2026-03-05", 3),
        ("category=data", 1),
        ("review=other&source=json&state=open", 600),
        ("severity=nonsense&sort=__proto__&page=-4", 0),
    ],
)
def test_a_link_carries_its_filters(explorer, query, count):
    explorer.goto(f"{explorer.url}?{query}")
    expect(explorer.get_by_role("status")).to_have_text(f"{count} of 603 issues")


def test_results_are_sorted_and_paged(explorer):
    expect(titles(explorer).first).to_have_text("缓存失效导致数据不一致")
    explorer.get_by_label("Sort").select_option("path")
    expect(titles(explorer).first).to_have_text("Slip0 in part0")
    explorer.get_by_role("button", name="Next").click()
    expect(explorer.get_by_text("Page 2 of 13")).to_be_visible()
    expect(explorer).to_have_url(re.compile(r"\?sort=path&page=2$"))


def test_back_undoes_a_filter_and_a_whole_typed_word(home, history):
    total, high = len(history.issues), sum(issue.severity == "high" for issue in history.issues)
    home.get_by_role("link", name="Issues", exact=True).click()
    home.get_by_role("checkbox", name="High").check()
    home.get_by_label(SEARCH).press_sequentially("zzzz")
    expect(home.get_by_role("status")).to_have_text(f"0 of {total} issues")
    home.evaluate(BACK)
    expect(home.get_by_role("status")).to_have_text(f"{high} of {total} issues")
    titles(home).first.click()
    expect(home.locator(".sg-explorer")).to_have_count(0)
    home.evaluate(BACK)
    expect(home.get_by_role("checkbox", name="High")).to_be_checked()
    home.evaluate(BACK)
    expect(home.get_by_role("status")).to_have_text(f"{total} of {total} issues")
    home.evaluate(BACK)
    expect(home.get_by_role("heading", name="Can we ship?")).to_be_visible()


def test_pitfall_12_filters_live_in_the_url_and_need_no_storage(open_url, history):
    total, fixed = len(history.issues), sum(issue.state == "fixed" for issue in history.issues)
    page = open_url("issues/index.html", script=NO_STORAGE)
    page.get_by_role("group", name="State").get_by_role("checkbox", name="Fixed").check()
    page.get_by_label("Switch between light and dark theme").click()
    assert page.url.endswith("?state=fixed")
    page.reload()
    expect(page.get_by_role("status")).to_have_text(f"{fixed} of {total} issues")
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_role("status")).to_have_text(f"{total} of {total} issues")


def test_the_header_search_reaches_issues_and_runs(home, history):
    issue, newest = history.issues[-1], history.runs[-1]
    box = home.get_by_label("Search issues and runs")
    box.fill(issue.title)
    home.locator(f'.sg-results a[href$="{issue.url}"]').click()
    expect(home).to_have_url(re.compile(re.escape(issue.url)))
    box.fill(newest.id)
    expect(home.locator(".sg-results a")).to_have_count(1)
    box.press("ArrowDown")
    home.keyboard.press("Enter")
    expect(home).to_have_url(re.compile(re.escape(newest.url) + "$"))
    box.fill("refund")
    expect(home.locator(".sg-results")).to_contain_text("Issues")
    box.press("Enter")
    expect(home.get_by_label(SEARCH)).to_have_value("refund")


def test_data_loads_on_first_use(open_url):
    page = open_url("index.html")
    expect(page.locator('script[src*="data/"]')).to_have_count(0)
    page.keyboard.press("/")
    expect(page.locator('script[src*="data/words-0.js"]')).to_have_count(1)


@pytest.mark.parametrize("one_file", [False, True])
def test_pitfall_1_markup_stays_text_in_search_results(repo, visit, one_file):
    site = render_into(repo / "site", hostile_history())
    if one_file:
        files = render_site(hostile_history(), open_project())
        (site / "index.html").write_bytes(b"".join(single_file(files)))
    page = visit((site / "index.html").as_uri())
    page.get_by_label("Search issues and runs").fill("List<User>")
    expect(page.locator(".sg-results a").first).to_contain_text(MARKUP)
    page.keyboard.press("Enter")
    expect(titles(page).first).to_have_text(MARKUP)
    expect(page.locator("hostile, main img")).to_have_count(0)


@pytest.fixture
def written(repo, visit):
    """A site from files, with a finding for each way in which a query can be missed."""
    places = {
        "Conexión sin límite": "packages/hub/src/hub.ts:28-40",
        "İşlem iptal edilemiyor": "packages/hub/src/hub.ts:310",
        "Straße ohne Prüfung": "packages/src/hub/other.ts:31",
        "Słowo ΟΔΟΣ كَتَبَ がぎ": "app/[id]/(auth)/page.tsx:5",
    }
    findings = [
        {"title": title, "severity": "high", "file": place, "description": "It is wrong."}
        for title, place in places.items()
    ]
    findings[0]["suggestion"] = "Wrap it in a semaphore, with a rate limit."
    findings[2]["description"] = r"Called from lib\queue.py:77."
    files = {
        "review.json": {"date": "2026-03-01", "findings": findings},
        "README.md": "# Index\n\nAsk the café's quartermaster.\n",
        "2026-03-02-review.md": "# Code review\n\nA zeppelin was used.\n\n## Findings\n\n"
        "### F1 [High] Totals ignore the discount\n\n**File:** `pay.py:3`\n\n**Fix:** Subtract it.\n",
    }
    write(repo / "docs/reviews", files)
    assert cli("build").exit_code == 0
    return visit((repo / "site/issues/index.html").as_uri(), within=(repo / "site").as_uri())


def expect_results(page, results):
    for query, starts in results.items():
        page.get_by_label(SEARCH).fill(query)
        expect(titles(page), query).to_have_text([re.compile(f"^{start}") for start in starts])


def test_accents_and_letter_case_do_not_matter(written):
    results = {"conexion": ["Con"], "işlem": ["İş"], "ISLEM": ["İş"], "CONEXIO\u0301N": ["Con"]}
    results |= {"strasse prufung": ["Str"], "slowo οδοσ كتب がぎ": ["Sł"], "か": [], "ışlem": ["İş"]}
    expect_results(written, results)
    expect(written.locator("mark")).to_have_text(["İşlem"])


def test_a_path_is_found_as_a_whole_and_a_line_within_its_range(written):
    expect_results(
        written,
        {
            "packages/hub/src/hub.ts": ["Con", "İş"],
            "packages/hub/src/hub.ts:31": ["Con"],
            "./packages/hub/src/hub.ts:310:7": ["İş"],
            "hub.ts#L39-L50": ["Con"],
            "hub.ts:41": [],
            r"src\hub\other.ts": ["Str"],
            "app/[id]/(auth)/page.tsx:5": ["Sł"],
            "lib/queue.py:77": ["Str"],
        },
    )


def test_a_suggested_fix_is_searched(written):
    expect_results(written, {"semaphore": ["Con"], "subtract": ["Totals"], "rate-limit": ["Con"]})


@pytest.mark.parametrize(
    ("query", "part", "title"), [("cafe quarterm", "Documents", "Index"), ("zeppelin", "Runs", "Code review")]
)
def test_the_text_of_documents_and_reviews_is_searched(written, query, part, title):
    written.get_by_role("link", name=part, exact=True).click()
    written.get_by_label(f"Filter {part.lower()}").fill(query)
    expect(written.get_by_role("status")).to_contain_text("1 of")
    expect(written.locator("[data-item]:visible")).to_contain_text([title])
    written.get_by_label("Search issues and runs").fill(query)
    expect(written.locator(".sg-results")).to_contain_text(f"{part}: 1{title}")
    written.keyboard.press("Enter")
    expect(written.locator("h1")).to_contain_text(title)


def test_what_is_likely_fixed_comes_after_the_other_open_issues(repo, visit):
    history = analysed(run("march", finding("Pool leaks", "critical"), finding("Typo in help", "low")))
    outlooks = {"critical": "likely_fixed", "low": "unchecked"}
    issues = tuple(issue.model_copy(update={"outlook": outlooks[issue.severity]}) for issue in history.issues)
    site = render_into(repo / "site", history.model_copy(update={"issues": issues}))
    page = visit((site / "issues/index.html").as_uri(), within=site.as_uri())
    expect(titles(page)).to_have_text(["Typo in help", "Pool leaks"])
