"""A link that someone has shared still leads to its finding once the review is moved or edited."""

import pytest
from playwright.sync_api import expect

from tests.support import cli, git, load
from tests.support.gating import add

TITLE = "SQL injection in the login query"


def review(title=TITLE, head=""):
    finding = "- **Location:** `src/login.py:12`\n- **Problem:** The user name is joined into the statement."
    top = f"# Review: login\n\n**Date:** 2026-03-05\n\n{head}"
    return f"{top}\n\n## Findings\n\n### Critical — {title}\n\n{finding}\n"


@pytest.fixture
def link(repo):
    add(repo, {"login.md": review()}, 5)
    return load().issues[0].url


@pytest.fixture
def follow(repo, visit):
    def build_and_open(url):
        assert cli("build", "-o", repo / "out").exit_code == 0
        site = (repo / "out").as_uri()
        return visit(f"{site}/{url}", within=site)

    return build_and_open


def test_a_link_survives_a_reviewers_name_and_two_moves(repo, link, follow):
    add(repo, {"login.md": review(head="**Reviewer:** codex")}, 6)
    expect(follow(link).locator(".sg-target")).to_contain_text(TITLE)
    for old, new in [("login.md", "auth.md"), ("auth.md", "sign-in.md")]:
        git(repo, "mv", f"docs/reviews/{old}", f"docs/reviews/{new}")
        expect(follow(link).locator(".sg-target")).to_contain_text(TITLE)
        add(repo, {}, 7)
    expect(follow(link.partition("#")[0]).locator(".sg-finding")).to_contain_text(TITLE)


def test_the_link_of_a_triaged_finding_survives_a_rewording_and_a_move_that_git_has_not_seen(
    repo, link, follow
):
    assert cli("triage", link, "accepted", "--reason", "Internal").exit_code == 0
    (repo / "docs/reviews/login.md").unlink()
    add(repo, {"auth/sign-in.md": review("Login is injectable")})
    expect(follow(link).locator(".sg-target")).to_contain_text("Login is injectable")


def test_a_link_that_cannot_be_followed_lands_on_its_review_and_says_why(repo, link, follow):
    git(repo, "mv", "docs/reviews/login.md", "docs/reviews/auth.md")
    add(repo, {}, 6)
    add(repo, {"auth.md": review("Login is injectable")})
    page = follow(link)
    expect(page.get_by_role("alert")).to_contain_text("reworded or removed")
    expect(page.locator(".sg-finding")).to_contain_text("Login is injectable")


def test_the_page_of_an_issue_survives_a_move_of_its_first_review(repo, link, follow):
    add(repo, {"login-round2.md": review(head="A second look.")}, 6)
    url = load().issues[0].url
    (repo / "docs/reviews/archive").mkdir()
    git(repo, "mv", "docs/reviews/login.md", "docs/reviews/archive")
    expect(follow(url).get_by_role("heading", level=1)).to_have_text(TITLE)


def test_a_files_link_survives_its_becoming_a_document_and_a_review_again(repo, link, follow):
    add(repo, {"login.md": f"---\nis_review: false\n---\n{review()}", "other.md": review()}, 6)
    (document,) = load().documents
    assert follow(link.partition("#")[0]).url.endswith(document.url)
    add(repo, {"login.md": review()}, 7)
    expect(follow(document.url).locator(".sg-finding")).to_contain_text(TITLE)
