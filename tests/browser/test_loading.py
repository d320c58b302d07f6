"""Pages that arrive slowly, or not at all."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support import cli, write
from tests.support.publishing import add_review
from tests.support.records import finding, run
from tests.support.site import analysed, render_into

NOTE_TOGGLE = "addEventListener('toggle', () => (window.toggled = true), true)"


@pytest.mark.parametrize("cut", [b"<code>sitegen triage", b'<div class="sg-body">'])
def test_a_page_that_stalls_inside_an_open_finding_gets_its_controls(repo, visit, cut):
    only = run("march", finding("Pool leaks", path="a.py"))
    site = render_into(repo / "site", analysed(only))
    go_on = threading.Event()

    class Stalling(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            start, mark, rest = source.read().partition(cut if self.path.endswith(only.url) else b"\0")
            output.write(start)
            if mark:
                go_on.wait(60)
            output.write(mark + rest)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Stalling, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        top = f"http://127.0.0.1:{server.server_port}/"
        page = visit(f"{top}index.html", script=NOTE_TOGGLE)
        page.goto(top + only.url, wait_until="commit")
        while not page.evaluate("window.toggled || document.readyState !== 'loading'"):
            page.wait_for_timeout(50)
        page.keyboard.press("/")
        go_on.set()
        expect(page.get_by_role("button", name="Copy link")).to_be_visible()
        page.close()
        server.shutdown()


@pytest.mark.parametrize(
    "missing", ["runs/gone/index.html#f-1", "a/b/c/d.html", "data/index.js", "badge.svg"]
)
def test_the_single_file_says_that_it_lacks_a_page_and_goes_on_working(visit, moved_bundles, missing):
    page = visit(f"{moved_bundles['single']}#/{missing}", within=moved_bundles["single"])
    expect(page.get_by_role("alert")).to_contain_text(f"no page {missing.partition('#')[0]}")
    page.get_by_role("link", name="Trends", exact=True).first.click()
    expect(page.locator("h1")).to_have_text("Trends")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_issue_from_before_a_release_keeps_its_text_and_place(repo, visit):
    old = {
        "title": "Pool leaks",
        "severity": "high",
        "file": "db.py",
        "line": 7,
        "description": "Never closed.",
    }
    write(
        add_review(repo, date="2026-05-01"),
        {"docs/reviews/old.json": {"date": "2026-01-01", "findings": [old]}},
    )
    assert cli("bundle", "--since", "2026-04-01", "-o", "release.html").exit_code == 0
    page = visit((repo / "release.html").as_uri())
    page.get_by_label("Search issues and runs").fill("never closed")
    page.locator(".sg-results a").click()
    expect(page.locator("[data-subject]")).to_contain_text(re.compile(r"db\.py:7.*Never closed", re.DOTALL))
    assert cli("bundle", "--since", "2026-04-01", "--public", "-o", "public.html").exit_code == 0
    assert "Never closed" not in (repo / "public.html").read_text(encoding="utf-8")
