"""Triage from the explorer."""

import shlex

from playwright.sync_api import expect

from tests.support import cli, load, write
from tests.support.verifying import review

RECORD_COPIES = "(navigator.clipboard ?? {}).writeText = async (text) => { window.copied = text; }"


def test_ticked_rows_give_one_command_and_owners_can_be_filtered(repo, visit):
    many = [
        {"title": f"Fault {n}", "severity": "low" if n else "high", "file": f"src/{n}.py"} for n in range(60)
    ]
    write(repo, {"docs/reviews/audit.json": review(*many)})
    cli("build")
    site = (repo / "site").as_uri()
    page = visit(f"{site}/issues/index.html", within=site, script=RECORD_COPIES)
    panel = page.get_by_role("region", name="Triage the ticked issues")
    page.get_by_label("Tick: Fault 0").check()
    page.get_by_role("button", name="Next").click()
    page.get_by_label("Tick: Fault 59").check()
    expect(panel).to_contain_text("2 issues ticked")
    expect(panel.get_by_role("button", name="Copy triage command")).to_be_disabled()
    panel.get_by_label("Decision").select_option(label="Accept the risk")
    for label, text in {"Reason": "It's rare", "Until": "2099-01-31", "Owner": "Ada L"}.items():
        panel.get_by_label(label).fill(text)
    panel.get_by_role("button", name="Copy triage command").click()
    assert cli(*shlex.split(page.evaluate("window.copied"))[1:]).exit_code == 0
    decided = [
        (each.title, each.state, each.decision.until, each.owner) for each in load().issues if each.decision
    ]
    assert decided == [(f"Fault {n}", "accepted", "2099-01-31", "Ada L") for n in (0, 59)]

    page.get_by_role("button", name="Tick all", exact=True).click()
    expect(panel).to_contain_text("60 issues ticked")
    panel.get_by_role("button", name="Untick all").click()
    expect(panel).to_be_hidden()

    cli("build")
    page.reload()
    page.get_by_role("group", name="Owner").get_by_label("Ada L").check()
    expect(page.locator(".sg-issues > li")).to_have_count(2)
    expect(page.locator(".sg-issues > li").first).to_contain_text("Owner: Ada L")
