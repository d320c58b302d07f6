from zipfile import ZipFile

import feedparser
import pytest

from sitegen.render import feed
from tests.support import EXAMPLE, cli, load, write
from tests.support.publishing import add_broken_review, add_review

TOTALS, LOCK = "Totals ignore the discount", "The ledger is read without its lock"


def read(repo, *flags):
    assert cli("build", *flags).exit_code == 0
    parsed = feedparser.parse((repo / "site/feed.xml").read_bytes())
    assert (parsed.bozo, parsed.version) == (False, "atom10")
    assert len({entry.id for entry in parsed.entries}) == len(parsed.entries)
    return parsed


def changes(parsed):
    return [(entry.updated[:10], entry.title) for entry in parsed.entries if entry.tags[0].term != "run"]


def add_round(repo, number, *findings):
    listed = [
        {"title": title, "severity": severity, "file": f"{len(title)}.py", "line": 3, "description": title}
        for title, severity in findings
    ]
    review = {"reviewer": "claude", "date": f"2026-03-0{number}", "findings": listed}
    write(repo, {f"docs/reviews/pay-round{number}.json": review})


def test_it_tells_of_each_run_and_of_serious_issues_as_they_open_and_close(repo):
    add_round(repo, 1, (TOTALS, "high"), (LOCK, "medium"), ("A typo in the footer", "low"))
    add_round(repo, 2, (TOTALS, "high"), (LOCK, "critical"))
    add_round(repo, 3, (LOCK, "critical"))
    add_round(repo, 4, (TOTALS, "high"), (LOCK, "critical"))
    parsed = read(repo)
    assert changes(parsed) == [
        ("2026-03-04", f"Back (high): {TOTALS}"),
        ("2026-03-03", f"No longer reported (high): {TOTALS}"),
        ("2026-03-02", f"Worse (critical): {LOCK}"),
        ("2026-03-01", f"Opened (high): {TOTALS}"),
    ]
    assert len(parsed.entries) == 8 and parsed.feed.updated == "2026-03-04T00:00:00Z"
    assert parsed.entries[0].summary == "Findings: 1 critical and 1 high. The gate blocks it."


def test_entries_keep_their_ids_as_runs_and_decisions_are_added(repo):
    add_round(repo, 1, (TOTALS, "high"))
    before = {entry.id: entry.title for entry in read(repo).entries}
    add_round(repo, 2, (TOTALS, "high"))
    cli("triage", load().issues[0].id, "fixed", "--reason", "Mended")
    after = {entry.id: entry.title for entry in read(repo).entries}
    assert before.items() < after.items() and f"Fixed (high): {TOTALS}" in after.values()


def test_in_public_a_withheld_issue_has_no_entry_until_it_is_fixed(repo):
    add_review(repo, "discount-bug")
    parsed = read(repo, "--public")
    assert [entry.title for entry in parsed.entries] == ["Review: Unnamed review 1, run 1"]
    assert b"discount" not in (repo / "site/feed.xml").read_bytes()
    cli("triage", load().issues[0].id, "fixed", "--reason", "Mended")
    assert len(changes(read(repo, "--public"))) == 2


def test_every_link_leads_to_a_page_and_is_whole_where_the_address_is_set(repo):
    links = [entry.link for entry in read(repo, EXAMPLE, "-o", "site").entries]
    assert len(links) > 20 and all((repo / "site" / link.partition("#")[0]).is_file() for link in links)
    write(add_review(repo), {"sitegen.toml": "site.url = 'https://acme.example/shop'"})
    parsed = read(repo)
    links = [link.href for item in (parsed.feed, *parsed.entries) for link in item.links]
    assert len(links) == 4 and all(link.startswith("https://acme.example/shop/") for link in links)


def test_a_reviews_markup_stays_text(repo):
    add_review(repo, title="`<script>a</script>` & ]]> \uffff stay")
    entry = read(repo).entries[-1]
    assert "<script>a</script>` & ]]>" in entry.title and entry.title_detail.type == "text/plain"


def test_a_broken_undated_run_neither_looks_clean_nor_dated(repo):
    add_broken_review(repo)
    (entry,) = read(repo).entries
    assert (
        entry.summary
        == "It did not finish, or was not read in full. The gate blocks it. Its date is unknown."
    )


def test_a_large_audit_does_not_push_out_the_runs(repo, monkeypatch):
    monkeypatch.setattr(feed, "_MOST_CHANGES", 1)
    add_round(repo, 1, (TOTALS, "high"))
    add_round(repo, 2, (TOTALS, "high"), (LOCK, "high"))
    parsed = read(repo)
    assert (len(parsed.entries), changes(parsed)) == (3, [("2026-03-02", f"Opened (high): {LOCK}")])


@pytest.mark.parametrize("name", ["reviews.zip", "reviews.html"])
def test_a_release_announces_nothing_from_before_it_and_one_file_offers_no_feed(repo, name):
    add_round(repo, 1, (TOTALS, "high"))
    add_round(repo, 3, (TOTALS, "high"), (LOCK, "high"))
    assert cli("bundle", "--since", "2026-03-02", "-o", name).exit_code == 0
    if name.endswith(".html"):
        assert "feed.xml" not in (repo / name).read_text(encoding="utf-8")
    else:
        with ZipFile(repo / name) as bundle:
            (path,) = (path for path in bundle.namelist() if path.endswith("feed.xml"))
            assert changes(feedparser.parse(bundle.read(path))) == [("2026-03-03", f"Opened (high): {LOCK}")]
