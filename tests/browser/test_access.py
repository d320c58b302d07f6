"""Every kind of page: to axe, on a phone, and without scripts."""

from typing import get_args

import pytest
from playwright.sync_api import expect

from sitegen.model.urls import agent_url
from sitegen.project.settings import Color
from tests.support import CHECKOUT, need_tool
from tests.support.records import finding, run
from tests.support.site import analysed, render_into

AXE = CHECKOUT / ".venv/tools/axe/node_modules/axe-core/axe.min.js"
OPEN_ALL = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"
VIOLATIONS = """async (rules) => (await axe.run({preload: false, runOnly: rules ?? undefined})).violations
    .filter((found) => ["serious", "critical"].includes(found.impact))
    .map((found) => `${found.id}: ${found.nodes[0].html.slice(0, 200)} ${found.nodes[0].failureSummary}`)"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
SCROLLING = """[...document.querySelectorAll(".sg-scroll:has(.sg-table)")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.ariaLabel)"""


@pytest.fixture
def axe():
    need_tool(AXE.is_file(), "axe-core is not installed; `make test` installs it with npm")
    return AXE.read_text(encoding="utf-8")


@pytest.fixture
def urls(history):
    """A page of each kind, and a run of each format."""
    parts = ("runs", "trends", "agents", "plan", "issues", "hotspots", "diagnostics", "documents")
    return [
        "index.html",
        *(f"{part}/index.html" for part in parts),
        *("plan/agent.html", "plan/needs-review.html", "diagnostics/skipped.html"),
        *{run.source: run.url for run in history.runs}.values(),
        next(run.url for run in history.runs if not run.is_whole),
        next(issue.url for issue in history.issues if issue.links),
        agent_url("codex"),
        history.documents[0].url,
    ]


def settled(page, site, url):
    page.goto(f"{site.as_uri()}/{url}")
    expect(page.locator("[data-explorer]:not(.sg-explorer)")).to_have_count(0)
    page.evaluate(OPEN_ALL)
    return page


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(open_url, site, urls, axe, scheme):
    page = open_url("index.html", script=axe, color_scheme=scheme)
    found = {url: settled(page, site, url).evaluate(VIOLATIONS) for url in urls}
    page.get_by_label("Search issues and runs").fill("refund")
    expect(page.locator(".sg-results a").first).to_be_visible()
    found["search results"] = page.evaluate(VIOLATIONS)
    assert {url: faults for url, faults in found.items() if faults} == {}


def test_the_header_is_legible_in_every_colour(open_url, axe):
    page = open_url("documents/index.html", script=axe)
    for colour in get_args(Color):
        page.evaluate("(colour) => (document.documentElement.dataset.mdColorPrimary = colour)", colour)
        assert page.evaluate(VIOLATIONS, ["color-contrast"]) == [], colour


def test_no_page_scrolls_sideways_on_a_phone(open_url, site, urls):
    page = open_url("index.html", viewport={"width": 375, "height": 700})
    assert [url for url in urls if settled(page, site, url).evaluate(OVERFLOW) > 0] == []


def test_no_table_of_ours_hides_columns_on_a_phone(open_url, site, urls):
    page = open_url("index.html", viewport={"width": 375, "height": 700})
    assert {url: names for url in urls if (names := settled(page, site, url).evaluate(SCROLLING))} == {}


def test_endless_words_wrap_on_a_phone(repo, visit):
    word = "W" * 180
    wide = finding(
        word, path=f"{word}/{word}.py", agents=(word,), category=word, description=f"{word} `{word}`"
    )
    runs = [run(name + word, wide, review=word, branch=word, date=f"2026-03-0{name}") for name in "12"]
    site = render_into(repo / "site", analysed(*runs))
    page = visit((site / "index.html").as_uri(), viewport={"width": 375, "height": 700})
    pages = [file.relative_to(site).as_posix() for file in site.rglob("*.html")]
    assert [url for url in pages if settled(page, site, url).evaluate(OVERFLOW) > 0] == []


def test_without_scripts_every_finding_can_be_read_and_no_control_is_dead(open_url, site, history, urls):
    page = open_url("index.html", java_script_enabled=False, color_scheme="dark")
    for url in urls:
        page.goto(f"{site.as_uri()}/{url}")
        assert page.locator("button, input:not([disabled]), select").count() == 0, url
    # Forced, since without scripts Firefox gives Playwright no frames to wait for.
    for each in history.runs:
        page.get_by_role("link", name="Runs", exact=True).first.click(force=True)
        page.wait_for_url("**/runs/index.html")
        page.locator(f'.sg-runs a[href$="{each.url}"]').click(force=True)
        page.wait_for_url(f"**/{each.url}")
        assert page.locator(".sg-finding > summary:visible").count() == len(each.findings)
    card = page.locator(".sg-finding").last
    if card.get_attribute("open") is None:
        card.locator("summary").first.click(force=True)
    assert card.locator(".sg-body").is_visible()
