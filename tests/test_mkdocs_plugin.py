import logging
import subprocess
import sys
import time
import types
from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from tests.support import commit_all, load, write
from tests.support.publishing import add_broken_review, add_review, contents, mentions
from tests.support.site import broken_links

TITLE = "Totals ignore the discount"
REPORT = (
    "# Code review\n\nDate: 2026-03-02\n\n## Findings\n\n### [P1] Refunds round down\n\nSee `pay.py:3`.\n"
)


@pytest.fixture
def docs(repo):
    return write(add_review(repo), {"docs/index.md": "# Home", "docs/reviews/stdout.log": "RAW-LOG"})


def mkdocs_build(folder, options=None, **settings):
    """A strict build in this process, with a theme that has nothing but the navigation."""
    theme = "{% for item in nav %}[{{ item.title }}]({{ item.url | url }}){% endfor %}{{ page.content }}"
    settings = {
        "site_name": "Shop docs",
        "theme": {"name": None, "custom_dir": "theme"},
        "plugins": [{"sitegen": options or {}}],
        **settings,
    }
    write(folder, {"mkdocs.yml": settings, "theme/main.html": theme})
    config = load_config(str(folder / "mkdocs.yml"), strict=True)
    build(config)
    return config


def home(folder):
    return (folder / "site/index.html").read_text(encoding="utf-8")


def test_a_strict_build_with_material_mounts_the_site_and_every_link_resolves(docs):
    settings = "site_name: Shop docs\ntheme: {name: material, font: false}\nplugins: [search, sitegen]\n"
    links = "# Home\n\n[Plan](reviews/plan/index.html) and [March](reviews/march.md)"
    write(docs, {"mkdocs.yml": settings + "use_directory_urls: false\n", "docs/index.md": links})
    write(add_broken_review(docs), {"docs/reviews/march.md": REPORT})
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    (docs / "site/404.html").unlink()  # Its links are absolute, since a host shows it at any path.
    assert not broken_links(docs / "site")
    assert 'href="reviews/index.html"' in home(docs)
    assert "index.html" in mentions(docs / "site/reviews", "Shop docs")
    assert mentions(docs / "site/reviews", TITLE)
    assert not mentions(docs / "site", "RAW-LOG")


def test_each_page_leads_back_to_the_docs_from_any_path(docs):
    mkdocs_build(docs, {"path": "/quality/ai/", "title": "AI reviews"})
    assert "[AI reviews](quality/ai/index.html)" in home(docs)
    page = (docs / "site/quality/ai/plan/index.html").read_text(encoding="utf-8")
    assert 'href="../../../index.html"' in page
    assert "Shop docs" in page
    assert not (docs / "site/reviews").exists()


def test_public_withholds_findings_from_the_whole_site(docs):
    write(docs, {"docs/reviews/march.md": REPORT, "docs/index.md": "[March](reviews/march.md)"})
    mkdocs_build(docs, {"public": True})
    assert (docs / "site/reviews/index.html").is_file()
    assert not mentions(docs / "site", TITLE) + mentions(docs / "site", "Refunds round down")


def test_links_and_navigation_entries_to_a_raw_report_lead_to_its_run(docs):
    write(docs, {"docs/reviews/march.md": REPORT, "docs/index.md": "[March](reviews/march.md)"})
    mkdocs_build(docs, nav=["index.md", "reviews/march.md"])
    url = "reviews/" + load().runs[-1].url.removesuffix("index.html")
    assert f'href="{url}"' in home(docs)
    assert f"[march]({url})" in home(docs)
    assert mentions(docs / "site" / url, "Refunds round down")


@pytest.mark.parametrize(
    ("options", "nav", "entries"),
    [
        ({}, [{"Quality": [{"Audits": "reviews/index.html"}]}, "index.md"], 0),
        ({}, ["reviews/index.html", "index.md"], 1),
        ({"title": ""}, ["index.md"], 0),
    ],
)
def test_no_navigation_entry_is_added_where_there_is_one_or_none_is_wanted(docs, options, nav, entries):
    mkdocs_build(docs, options, nav=nav)
    assert home(docs).count("[Reviews]") == entries


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_links_into_and_out_of_a_root_publish_nothing_raw(docs):
    write(docs, {"private/key.txt": "RAW-KEY"})
    (docs / "docs/alias").symlink_to(docs / "docs/reviews")
    (docs / "docs/reviews/out").symlink_to(docs / "private")
    mkdocs_build(docs)
    assert not mentions(docs / "site", "RAW-")


def test_roots_are_relative_to_mkdocs_yml_and_are_watched(docs, tmp_path, monkeypatch):
    website = write(docs / "website", {"docs/guide.md": "# Guide"})
    monkeypatch.chdir(tmp_path)
    config = mkdocs_build(website, {"roots": ["../docs/reviews/first.json"]})
    assert mentions(website / "site/reviews", TITLE)
    watched = []
    config.plugins.on_serve(types.SimpleNamespace(watch=watched.append), config=config, builder=None)
    config.plugins.on_shutdown()
    assert watched[0] == str(docs.resolve() / "docs/reviews")


def test_while_serving_a_commit_asks_for_a_rebuild(docs):
    commit_all(write(docs, {".gitignore": "site/"}))
    config, watched = mkdocs_build(docs), []
    config.plugins.on_startup(command="build", dirty=False)  # MkDocs keeps the plugin between tests.
    config.plugins.on_serve(types.SimpleNamespace(watch=watched.append), config=config, builder=None)
    try:
        signal = Path(watched[-1], "changed")
        time.sleep(1)
        assert not signal.exists()
        commit_all(docs)
        deadline = time.monotonic() + 30
        while not signal.exists():
            assert time.monotonic() < deadline
            time.sleep(0.05)
    finally:
        config.plugins.on_shutdown()


def test_a_site_in_a_sub_folder_finds_the_reviews_of_its_project(docs):
    website = write(docs / "website", {"docs/logo.txt": ""})
    mkdocs_build(website)
    assert mentions(website / "site/reviews", TITLE)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"path": "../out"}, "`path` must name a folder inside the site"),
        ({"path": "guide"}, "Your guide.md would be built in guide/"),
        ({"roots": ["docs"]}, "no folder that holds only reviews"),
        ({"roots": ["nowhere"]}, "does not exist"),
    ],
)
def test_a_mistake_stops_the_build_with_its_cause(docs, caplog, options, cause):
    with pytest.raises(Abort):
        mkdocs_build(write(docs, {"docs/guide.md": "# Guide"}), options)
    assert cause in caplog.text


def test_without_a_run_it_warns_and_still_keeps_raw_files_out(docs, caplog):
    (docs / "docs/reviews/first.json").unlink()
    with pytest.raises(Abort, match="strict mode"), caplog.at_level(logging.WARNING):
        mkdocs_build(docs)
    assert "No review run was found" in caplog.text
    assert not [path for path in contents(docs / "site") if path.startswith("reviews")]
    assert "Reviews" not in home(docs)


def test_the_feed_takes_its_address_from_the_docs(docs):
    mkdocs_build(docs, {"path": "quality/ai"}, site_url="https://acme.example/docs")
    assert mentions(docs / "site", "https://acme.example/docs/quality/ai/runs/") == ["quality/ai/feed.xml"]
