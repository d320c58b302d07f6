"""Filters on pages, things to copy, the keys and the theme."""

import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.support import CHECKOUT, cli, write

RECORD_COPIES = "(navigator.clipboard ?? {}).writeText = async (text) => { window.copied = text; }"


@pytest.fixture
def busy_run(history):
    return max(history.runs, key=lambda run: len(run.findings))


def test_a_run_page_filters_sorts_and_expands(open_url, busy_run):
    page = open_url(busy_run.url)
    findings, total = page.locator(".sg-finding:visible"), len(busy_run.findings)
    severity = busy_run.findings[0].severity
    count = sum(finding.severity == severity for finding in busy_run.findings)
    page.get_by_label("Severity", exact=True).select_option(severity)
    expect(findings).to_have_count(count)
    expect(page.get_by_role("status")).to_have_text(f"{count} of {total} findings")
    page.get_by_role("button", name="Reset").click()
    page.get_by_label("Sort").select_option("file")
    paths = [
        place.partition(":")[0]
        for place in findings.evaluate_all(
            "all => all.map(f => f.querySelector('summary .sg-path').textContent)"
        )
    ]
    assert paths == sorted(paths)
    page.get_by_role("button", name="Expand all").click()
    expect(page.locator(".sg-body:visible")).to_have_count(total)
    page.get_by_role("button", name="Collapse all").click()
    expect(page.locator(".sg-body:visible")).to_have_count(0)


def test_a_link_to_a_finding_opens_it_even_past_a_filter(open_url, busy_run):
    target = busy_run.findings[-1].id
    page = open_url(f"{busy_run.url}?q=nothing-has-this#{target}")
    expect(page.locator(f"#{target} .sg-body")).to_be_in_viewport()


def test_the_list_of_runs_filters_by_source_and_date(open_url, history):
    page = open_url("runs/index.html")
    rows = page.locator(".sg-runs tbody tr:visible")
    page.get_by_label("Source").select_option("Markdown")
    expect(rows).to_have_count(sum(run.source == "markdown" for run in history.runs))
    page.evaluate("history.back()")
    page.get_by_label("To", exact=True).fill(history.runs[0].date[:10])
    expect(rows).to_have_count(sum(run.date[:10] == history.runs[0].date[:10] for run in history.runs))


def test_a_finding_offers_its_link_a_prompt_and_a_safely_quoted_command(open_url, busy_run):
    finding = busy_run.findings[0]
    page = open_url(f"{busy_run.url}#{finding.id}", script=RECORD_COPIES)
    card = page.locator(f"#{finding.id}")

    def copied(button):
        card.get_by_role("button", name=button).click()
        return page.evaluate("window.copied")

    assert copied("Copy link").endswith(f"{busy_run.url}#{finding.id}")
    assert finding.locations[0].path in copied("Copy prompt")
    assert f"Fixes: {finding.id}" in page.evaluate("window.copied")
    reason = 'it\'s $(fine); `really` "so"'
    card.get_by_text("Triage", exact=True).click()
    expect(card.get_by_label("Decision")).to_have_value("")
    card.get_by_label("Decision").select_option(label="False positive")
    expect(card.get_by_role("button", name="Copy triage command")).to_be_disabled()
    in_checkout = ("--root", "examples/parcelpost") if (CHECKOUT / ".git").exists() else ()
    card.get_by_label("Reason").fill(reason)
    assert shlex.split(copied("Copy triage command")) == [
        *("sitegen", "triage", finding.id, "rejected", "--reason", reason, *in_checkout)
    ]


def test_a_step_copies_its_whole_prompt(open_url, history):
    page = open_url("plan/agent.html", script=RECORD_COPIES)
    page.get_by_role("button", name="Copy prompt").first.click()
    step = next(step for step in history.plan.prioritized_recommendations if step.type == "agent_eligible")
    assert page.evaluate("window.copied") == step.prompt


def test_the_keys(home, history):
    run = next(run for run in history.runs if run.changes.next and len(run.findings) > 3)
    home.get_by_role("link", name="Runs", exact=True).click()
    home.locator(f'.sg-runs a[href$="{run.url}"]').click()
    summaries = home.locator(".sg-finding > summary")
    expect(home.get_by_role("button", name="Expand all")).to_be_visible()
    for key in "jjk":
        home.keyboard.press(key)
    expect(summaries.first).to_be_focused()
    home.keyboard.press("?")
    expect(home.get_by_role("dialog")).to_contain_text("Next finding")
    home.keyboard.press("Escape")
    expect(home.get_by_role("dialog")).to_have_count(0)
    home.keyboard.press("]")
    expect(home).to_have_url(re.compile(run.changes.next))
    expect(home.get_by_label("Search issues and runs")).to_be_visible()
    home.keyboard.press("/")
    home.keyboard.type("jk?")
    expect(home.get_by_label("Search issues and runs")).to_have_value("jk?")


@pytest.mark.usefixtures("emulation")
def test_the_theme_follows_a_change_of_the_system(open_url):
    page = open_url("index.html")
    expect(page.locator("html")).to_have_css("color-scheme", re.compile("light|normal"))
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_the_theme_is_the_systems_until_it_is_chosen(open_url):
    page = open_url("index.html", color_scheme="dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_label("Switch between light and dark theme").click()
    expect(page.locator("html")).to_have_css("color-scheme", re.compile("light|normal"))


def test_a_chosen_theme_lasts_to_the_next_page(home):
    home.get_by_label("Switch between light and dark theme").click()
    home.get_by_role("link", name="Trends", exact=True).first.click()
    expect(home.get_by_role("heading", name="Trends")).to_be_visible()
    expect(home.locator("html")).to_have_css("color-scheme", "dark")


@pytest.mark.usefixtures("emulation")
def test_print_shows_each_finding_in_full_and_no_control(open_url, busy_run):
    page = open_url(busy_run.url, color_scheme="dark")
    page.emulate_media(media="print")
    assert page.locator(".sg-body").last.evaluate("body => body.checkVisibility()")
    expect(page.locator("button:visible, input:visible")).to_have_count(0)
    expect(page.locator("html")).to_have_css("color-scheme", re.compile("light|normal"))


@pytest.mark.usefixtures("emulation")
def test_a_printed_chart_keeps_its_dates(open_url):
    page = open_url("trends/index.html")
    page.emulate_media(media="print")
    expect(page.locator(".sg-tick").first).to_be_visible()


def test_pitfall_4_a_remote_image_is_a_link_and_no_request(repo, visit):
    text = "# Notes\n\n![diagram](https://example.com/a.png)\n\n<img src='https://example.com/b.png'>\n"
    review = {"findings": [{"title": "Slow", "severity": "low", "file": "a.py", "description": text}]}
    write(repo / "docs/reviews", {"notes.md": text, "review.json": review})
    assert cli("build").exit_code == 0
    for file in [*repo.glob("site/documents/*/index.html"), *repo.glob("site/runs/*/index.html")]:
        page = visit(file.as_uri(), within=(repo / "site").as_uri())
        expect(page.locator('a[href="https://example.com/a.png"]')).to_have_count(1)
        expect(page.locator("main img")).to_have_count(0)
