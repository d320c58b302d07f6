"""Open pages follow their files, under `sitegen serve` and `mkdocs serve`."""

import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support import cli, load, write
from tests.support.publishing import add_review

REBUILD = {"timeout": 60_000}
REVIEW = (
    "# Code review\n\nDate: 2026-03-02\n\n## Findings\n\n### [P1] Refunds round down\n\nSee `pay.py:3`.\n"
)


@contextmanager
def serving(browser, *arguments):
    """A page, and the address that the command says it serves."""
    command = [sys.executable, "-m", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, browser.new_page() as page:
        try:
            line = next(line for line in server.stderr if "Serving" in line)
            yield page, re.search(r"http\S+", line)[0]
        finally:
            server.terminate()


@pytest.fixture
def served(repo, browser):
    with serving(browser, "sitegen", "serve", "--port", "0", "-q", str(add_review(repo))) as started:
        yield started


def test_an_open_page_shows_a_failed_rebuild_and_reloads_after_a_good_one(repo, served):
    page, address = served
    page.goto(address)
    write(repo, {"sitegen.toml": "[site]\ntitel = 'x'"})
    expect(page.get_by_role("alert")).to_contain_text("Did you mean", **REBUILD)
    write(repo, {"sitegen.toml": "[site]\ntitle = 'Mended'"})
    expect(page).to_have_title(re.compile("Mended"), **REBUILD)


@pytest.mark.parametrize(
    ("name", "whole", "cause"),
    [
        (
            "second.json",
            {"run_id": "r7", "findings": [{"title": "Refunds round down", "severity": "low"}]},
            '{"a',
        ),
        ("second-review.md", REVIEW, ""),
    ],
    ids=["broken", "emptied"],
)
def test_an_open_run_says_what_became_of_its_file(repo, served, name, whole, cause):
    page, address = served
    file, main = f"docs/reviews/{name}", page.locator("main")
    write(repo, {file: whole})
    page.goto(address + next(run.url for run in load().runs if run.path == name))
    expect(main).to_contain_text("Refunds round down", **REBUILD)
    write(repo, {file: cause})
    expect(main).to_contain_text(re.compile("JSON" if cause else "empty"), **REBUILD)
    expect(main).to_contain_text(name)
    (repo / file).unlink()
    expect(main).to_contain_text(f"{file}, which was deleted", **REBUILD)
    write(repo, {file: whole})
    expect(main).to_contain_text("Refunds round down", **REBUILD)


def test_under_mkdocs_a_page_reloads_for_a_review_and_for_the_first_triage_file(repo, browser):
    settings = "site_name: Shop\ntheme: {name: material, font: false}\nplugins: [sitegen]\n"
    write(add_review(repo), {"mkdocs.yml": settings, "docs/index.md": "# Home"})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with serving(browser, "mkdocs", "serve", "--livereload", "-a", f"127.0.0.1:{port}") as (page, address):
        page.goto(f"{address}reviews/issues/index.html?state=open")
        expect(page.get_by_role("status")).to_have_text("1 of 1 issues")
        assert cli("triage", load().issues[0].id, "accepted", "--reason", "Known").exit_code == 0
        expect(page.get_by_role("status")).to_have_text("0 of 1 issues", **REBUILD)
        add_review(repo, "second", title="Sessions never expire")
        expect(page.get_by_role("status")).to_have_text("1 of 2 issues", **REBUILD)
        page.get_by_role("link", name="Sessions never expire").click()
        (repo / "docs/reviews/second.json").unlink()
        expect(page.locator("main")).to_contain_text("second.json, which was deleted", **REBUILD)
