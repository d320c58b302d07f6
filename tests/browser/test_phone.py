"""On a phone, what matters is in view without scrolling sideways."""

import pytest
from playwright.sync_api import expect

from sitegen.model.scales import SEVERITIES
from tests.support.records import finding, run
from tests.support.site import analysed, render_into

PHONE = {"width": 360, "height": 700}
SCROLLING = """() => {
    document.querySelectorAll("details").forEach((fold) => (fold.open = true));
    return [...document.querySelectorAll(".sg-scroll, .sg-card")]
        .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.innerText.slice(0, 40));
}"""


@pytest.fixture
def phone(repo, visit):
    findings = [
        finding(
            f"Slip{n}", SEVERITIES[n % 6], path=f"packages/part{n % 30}/m{n}.py", category="error-handling"
        )
        for n in range(120)
    ]
    runs = [run(f"day{day}", *findings[day:], date=f"2026-03-{day:02}") for day in range(1, 21)]
    site = render_into(repo / "site", analysed(*runs), way_back=("The Parcelpost handbook", "index.html"))
    return lambda url, size=PHONE: visit((site / url).as_uri(), within=site.as_uri(), viewport=size)


def test_trends_fit_and_name_the_newest_run(phone):
    for size in (PHONE, {"width": 1280, "height": 720}):
        page = phone("trends/index.html", size)
        assert page.evaluate(SCROLLING) == []
        chart = page.get_by_role("group", name="Findings per run").first
        expect(chart.locator(".sg-tick:visible").last).to_have_text("2026-03-20")


def test_the_map_fits_and_folders_come_before_files(phone):
    page = phone("hotspots/index.html")
    expect(page.locator(".sg-map:visible")).to_have_count(1)
    folders, files = (page.get_by_role("heading", name=name, exact=True) for name in ("Folders", "Files"))
    assert 0 < files.bounding_box()["y"] - folders.bounding_box()["y"] < 1.5 * PHONE["height"]
    assert page.evaluate(SCROLLING) == []


def test_the_way_back_to_the_surrounding_site_can_be_read(phone):
    link = phone("index.html").get_by_role("link", name="The Parcelpost handbook")
    assert link.evaluate("link => link.scrollWidth <= link.clientWidth")
