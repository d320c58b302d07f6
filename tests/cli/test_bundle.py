import os
import shutil
import zipfile

import pytest

from sitegen.cli import bundle
from sitegen.cli.console import readable_size
from sitegen.project import MANIFEST_NAME
from tests.support import cli, commit_all, git, load
from tests.support.publishing import add_review, contents, mentions, run_sitegen
from tests.support.site import broken_links


def unzip(file):
    with zipfile.ZipFile(file) as archive:
        archive.extractall(file.with_suffix(""))
    (top,) = file.with_suffix("").iterdir()
    return top


def test_the_zip_is_the_site_in_one_folder_and_its_size_is_printed(repo):
    result = cli("bundle", "-o", "out/r.zip", add_review(repo))
    assert f"r.zip ({readable_size((repo / 'out/r.zip').stat().st_size)})" in result.stderr
    cli("build")
    (repo / "site" / MANIFEST_NAME).unlink()
    top = unzip(repo / "out/r.zip")
    assert top.name == "shop-reviews"
    assert contents(top) == contents(repo / "site")


@pytest.mark.parametrize("suffix", ["zip", "html"])
def test_two_bundles_of_the_same_input_are_the_same_bytes(repo, tmp_path, suffix):
    add_review(add_review(repo), "second", title="Refunds round down", date="2026-04-01")
    copy = shutil.copytree(repo, tmp_path / "elsewhere/shop")
    for file in copy.rglob("*"):
        os.utime(file, (10**9, 10**9))
    run_sitegen("bundle", repo, "-o", f"a.{suffix}", PYTHONHASHSEED="1", TZ="Asia/Tokyo")
    run_sitegen("bundle", copy, "-o", f"b.{suffix}", PYTHONHASHSEED="2", TZ="America/Lima")
    assert (repo / f"a.{suffix}").read_bytes() == (repo / f"b.{suffix}").read_bytes()


@pytest.mark.parametrize("options", [("--since", "v1"), ("--since", "2026-03-15", "--public")])
def test_since_keeps_the_later_runs_and_breaks_no_link(repo, options):
    commit_all(add_review(repo), "2026-03-15T12:00:00Z")
    git(repo, "tag", "v1")
    commit_all(
        add_review(repo, "second", title="Refunds round down", date="2026-04-01"), "2026-04-02T12:00:00Z"
    )
    result = cli("bundle", "-o", "r.zip", *options)
    assert f"1 since {options[1]}, 1 left out" in result.stderr
    top = unzip(repo / "r.zip")
    assert (top / load().runs[-1].url).is_file()
    assert not broken_links(top)
    assert bool(mentions(top, "Refunds round down")) != ("--public" in options)


def test_a_release_without_a_new_run_still_gets_its_bundle(repo):
    assert cli("bundle", "-o", "r.zip", "--since", "2026-06-01", add_review(repo)).exit_code == 0
    assert not broken_links(unzip(repo / "r.zip"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("-o", "r.tar"), "must end in .zip or .html"),
        (("-o", "r.htm"), "must end in .zip or .html"),
        (("-o", "docs/reviews/r.html"), "lies in docs/reviews"),
        (("-o", "r.zip", "--since", "v9"), "v9"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(repo, options, cause):
    before = contents(add_review(repo))
    result = cli("bundle", *options)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert contents(repo) == before


def test_it_warns_of_a_file_too_large_for_its_use(repo, monkeypatch):
    add_review(repo)
    monkeypatch.setattr(bundle, "_SLOW_HTML_SIZE", 10)
    assert "slow to open" in cli("bundle", "-o", "r.HTML").stderr
    assert "WARN" not in cli("bundle", "-o", "r.zip").stderr
    monkeypatch.setattr(bundle, "_RELEASE_ASSET_LIMIT", 10)
    assert "2 GiB" in cli("bundle", "-o", "r.zip").stderr
    assert cli("bundle", "-o", "r.zip", "--quiet").stderr == ""
