"""The filters of lists: what they match, and how far they reach."""

import pytest
from playwright.sync_api import expect

from sitegen.model import Diagnostic
from sitegen.project import open_project
from sitegen.publish.bundle import single_file
from sitegen.render import render_site
from tests.support.records import finding, run
from tests.support.site import analysed, render_into


def test_findings_are_filtered_by_what_they_say_and_not_by_the_pages_labels(repo, visit):
    only = run(
        "march",
        finding("Pool leaks", path="a.py", line=3, suggestion="Close it.", stated_id="DB-7"),
        finding("Slow café", path="b.py", description="Nobody knows why."),
    )
    site = render_into(repo / "site", analysed(only))
    page = visit((site / only.url).as_uri(), within=site.as_uri())
    results = {"why": ["Slow"], "triage": [], "db-7": ["Pool"], "suggested": [], "cafe": ["Slow"], "copy": []}
    for query, titles in {**results, "close a.py:3": ["Pool"], "where": []}.items():
        page.get_by_label("Filter findings").fill(query)
        expect(page.get_by_role("status"), query).to_have_text(f"{len(titles)} of 2 findings")
        assert [text[:4] for text in page.locator(".sg-what > b:visible").all_inner_texts()] == titles


@pytest.mark.parametrize("one_file", [False, True])
def test_the_filters_of_a_paged_list_reach_every_page(repo, visit, monkeypatch, one_file):
    monkeypatch.setattr("sitegen.render.pages.runs._RUNS_PER_PAGE", 2)
    runs = [run(f"round{day}", review=f"branch{day > 1}", date=f"2026-03-0{day}") for day in range(1, 6)]
    site = render_into(repo / "site", analysed(*runs))
    if one_file:
        (site / "index.html").write_bytes(b"".join(single_file(render_site(analysed(*runs), open_project()))))
    page = visit((site / "index.html").as_uri())
    page.get_by_role("link", name="Runs", exact=True).click()
    rows = page.locator(".sg-runs a:visible")
    expect(rows).to_have_text(["round5", "round4"])
    page.get_by_label("Sort").select_option("oldest-first")
    expect(rows).to_have_text([f"round{day}" for day in range(1, 6)])
    expect(page.get_by_role("navigation", name="Pages")).to_be_hidden()
    page.get_by_role("button", name="Reset").click()
    expect(rows).to_have_text(["round5", "round4"])
    page.get_by_label("Review", exact=True).select_option("branchFalse")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("1 of 5 runs")
    rows.click()
    expect(page.locator("h1")).to_have_text("round1")


def test_many_matches_come_a_part_at_a_time(repo, visit):
    problems = [Diagnostic(level="warning", code="loose-json", message=f"Slip {n % 2}x") for n in range(700)]
    site = render_into(repo / "site", analysed(run("march", diagnostics=tuple(problems))))
    page = visit(f"{site.as_uri()}/diagnostics/page-2.html?q=1x", within=site.as_uri())
    expect(page.get_by_role("status")).to_have_text("350 of 700 problems")
    expect(page.locator("[data-item]")).to_have_count(200)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("[data-item]")).to_have_count(350)


def test_an_hours_column_leads_to_that_hours_runs(repo, visit):
    times = ("09:59:59", "10:05:00", "10:40:30", "11:00:00")
    site = render_into(repo / "site", analysed(*(run(f"at {at}", date=f"2026-03-01T{at}Z") for at in times)))
    page = visit((site / "trends/index.html").as_uri(), within=site.as_uri())
    page.get_by_role("group", name="Review volume").first.locator("a").nth(1).click()
    expect(page.locator(".sg-runs a:visible")).to_have_text(["at 10:40:30", "at 10:05:00"])
    expect(page.get_by_label("From", exact=True)).to_have_value("2026-03-01T10:05")
