"""Each question of the design is answered within two clicks of home, however the site is opened."""

import re

import pytest
from playwright.sync_api import expect

# The links to click, and the headings or words that answer the questions there.
ROUTES = [
    (["Runs"], ["Verdict", "Findings", "Changes requested"]),
    (["Trends"], ["Findings per run", "Open issues", "New against closed", "Review volume", "By category"]),
    (
        ["Agents"],
        ["Warnings by agent and kind", "Warnings over time", "Retries", "Median time", "Also found"],
    ),
    (["Agents", "codex"], ["Confirmed", "Rejected", "Failures", "Warnings and errors"]),
    (["Plan"], ["Summary", "Why here", "For a person"]),
    (["Plan", "For a coding agent"], ["For an agent", "Copy prompt"]),
    (["Plan", "Needs a human look"], ["Only contested or unverified"]),
    (["Plan", "Likely fixed"], ["That is a guess"]),
    (["Plan", "Accepted"], ["accept"]),
    (["Issues"], ["Severity", "Reset"]),
    (["Hotspots"], ["Files", "Folders"]),
    (["Diagnostics"], ["Each problem, errors first"]),
    (["Diagnostics", "Skipped"], ["Why"]),
    (["Documents"], ["README.md"]),
]


def click(page, name):
    page.get_by_role("link", name=re.compile(rf"^{name}( [\d,]+)?$")).first.click()


def test_the_home_page_answers_on_its_first_screen(home):
    for question in ("Can we ship?", "Fix first", "Are we getting better?", "Can I trust this data?"):
        card = home.locator(".sg-card", has=home.get_by_role("heading", name=question))
        expect(card.locator(".sg-headline, .sg-answer, .sg-first li").first).to_be_in_viewport(ratio=1)


def test_pitfall_2_and_3_every_answer_is_two_clicks_from_home(home):
    for clicks, answers in ROUTES:
        for name in clicks:
            click(home, name)
        for words in answers:
            expect(home.locator("main").get_by_text(words).filter(visible=True).first).to_be_visible()
        click(home, "Overview")


def test_a_run_tells_what_changed_and_what_the_judge_rejected(home, history):
    run = next(
        run for run in history.runs if any(f.status == "rejected" and f.candidates for f in run.findings)
    )
    rejected = next(finding for finding in run.findings if finding.status == "rejected")
    click(home, "Runs")
    home.locator(f'.sg-runs a[href$="{run.url}"]').click()
    for heading in ("Verdict", "Gate", "Findings", "Plan", "Agents", "Reports"):
        expect(home.get_by_role("heading", name=heading, exact=True).first).to_be_visible()
    home.get_by_role("button", name="Expand all").click()
    expect(home.locator(f"#{rejected.id} .sg-ruling")).to_be_visible()
    expect(home.locator(f"#{rejected.id} .sg-candidate").first).to_be_visible()


def test_a_recurring_issue_tells_why_its_findings_were_linked(home, history):
    issue = next(issue for issue in history.issues if issue.links and issue.is_open)
    click(home, "Issues")
    home.locator(f'.sg-explorer a[href$="{issue.url}"]').click()
    expect(home.get_by_text("Why linked").first).to_be_visible()
    home.get_by_role("link", name="In its run").click()
    expect(home.locator(f"#{issue.lead} .sg-body")).to_be_in_viewport()


def test_a_chart_mark_shows_its_values_and_leads_to_its_run(home, history):
    click(home, "Trends")
    mark = home.get_by_role("group", name="Findings per run").first.locator("a").last
    newest = history.runs[-1]
    for show in (mark.hover, mark.focus):
        home.mouse.move(0, 0)
        show()
        expect(home.get_by_role("tooltip")).to_contain_text(f"{newest.counts['high']} high")
    mark.click()
    expect(home).to_have_url(re.compile(re.escape(newest.url)))


@pytest.mark.parametrize("place", [".sg-map svg:not(.sg-folder) a", "[aria-label=Files] a"])
def test_a_hotspot_leads_to_its_issues(open_url, history, place):
    page = open_url("hotspots/index.html")
    page.locator(place).first.click()
    path = page.get_by_label("Path", exact=True).input_value()
    count = sum(issue.is_open and issue.path == path for issue in history.issues)
    assert count
    expect(page.get_by_role("status")).to_have_text(f"{count} of {len(history.issues)} issues")
