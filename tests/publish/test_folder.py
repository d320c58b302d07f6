import builtins
import errno
import json
import os
import subprocess
import sys
import threading

import pytest

from sitegen.errors import OutputError
from sitegen.project import MANIFEST_NAME, open_project
from sitegen.publish import folder
from sitegen.publish.folder import Written, output_folder, read_manifest, write_site
from tests.support import write
from tests.support.publishing import contents

OLD = {".nojekyll": b"", "index.html": b"old", "runs/a/index.html": b"a", "runs/b/index.html": b"b"}
NEW = {".nojekyll": b"", "index.html": b"new", "runs/a/index.html": b"a", "runs/c/index.html": b"c"}

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")


def build(files, output="site", **options):
    pairs = files.items() if isinstance(files, dict) else files
    return write_site(pairs, output, open_project(), **options)


def site(repo, output="site"):
    return {path: data for path, data in contents(repo / output).items() if path != MANIFEST_NAME}


def set_manifest(repo, paths):
    write(repo / "site", {MANIFEST_NAME: {"format": "sitegen-manifest", "version": 1, "files": paths}})


def test_a_rebuild_replaces_adds_and_removes_only_what_differs(repo):
    assert build(OLD) == Written(files=4, size=5, changed=4, removed=0)
    assert build(NEW) == Written(files=4, size=5, changed=2, removed=1)
    assert site(repo) == NEW
    assert read_manifest(repo / "site") == set(NEW)
    assert not (repo / "site/runs/b").exists()


def test_unchanged_files_are_not_rewritten(repo):
    build(OLD)
    files = [repo / "site" / path for path in (*OLD, MANIFEST_NAME)]
    for file in files:
        os.utime(file, (1, 1))
    build(OLD)
    assert {file.stat().st_mtime for file in files} == {1}


def test_each_file_is_on_disk_before_the_next_is_asked_for(repo):
    def pages():
        yield "a.html", b"first page"
        assert b"first page" in contents(repo / "site").values()
        yield "b.html", b"second page"

    assert build(pages()).files == 2


def test_the_output_of_the_settings_lies_in_the_project(repo, monkeypatch):
    write(repo, {"sitegen.toml": 'output = "public/reviews"'})
    monkeypatch.chdir(repo / "docs")
    assert output_folder(open_project()) == repo.resolve() / "public/reviews"


@pytest.mark.parametrize("output", [".", "..", "docs", "docs/reviews", "docs/reviews/../reviews"])
def test_pitfall_5_an_output_that_is_or_holds_a_root_is_refused(repo, output):
    before = contents(write(repo, {"docs/reviews/a.md": "mine"}))
    with pytest.raises(OutputError, match="is or holds the root docs/reviews"):
        build(NEW, output)
    assert contents(repo) == before


@needs_links
def test_pitfall_5_a_link_to_a_root_is_refused(repo):
    (repo / "out").symlink_to(repo / "docs")
    with pytest.raises(OutputError, match="is or holds the root"):
        build(NEW, "out")


def test_pitfall_5_other_peoples_files_are_written_around(repo):
    theirs = {"CNAME": b"example.com", ".git/HEAD": b"ref", "runs/b/notes.txt": b"mine", ".nojekyll": b"\n"}
    write(repo / "site", theirs)
    build(OLD)
    build(NEW)
    assert site(repo) == NEW | theirs


@pytest.mark.parametrize("theirs", ["index.html", "runs", "runs/c", "runs/c/index.html/inner"])
def test_pitfall_5_a_clash_is_refused_before_anything_is_written(repo, theirs):
    write(repo / "site", {theirs: "mine"})
    with pytest.raises(OutputError, match="is in the way"):
        build(NEW)
    assert contents(repo / "site") == {theirs: b"mine"}


def test_a_folder_of_reviews_inside_a_root_is_not_taken_over(repo):
    write(repo, {"docs/reviews/march/a.md": "mine"})
    with pytest.raises(OutputError, match="later builds would not read"):
        build(NEW, "docs/reviews/march")


def test_a_new_folder_inside_a_root_can_be_built_again(repo):
    build(OLD, "docs/reviews/site")
    build(NEW, "docs/reviews/site")
    assert site(repo, "docs/reviews/site") == NEW


@pytest.mark.parametrize("output", ["sitegen.toml", "sitegen.toml/site", "a\0b"])
def test_an_output_that_cannot_be_a_folder_is_refused(repo, output):
    with pytest.raises(OutputError, match=r"not a folder|Cannot write"):
        build(NEW, output)


@pytest.mark.parametrize("path", ["../x", "/x", "_x", "a/.x", "a\\b", "c:x", "CNAME", "index.html"])
def test_a_page_with_an_unsafe_or_repeated_name_is_refused(repo, path):
    with pytest.raises(OutputError, match="cannot have a file"):
        build([("index.html", b""), (path, b"")])
    assert not (repo / "site").exists()


def test_a_hostile_manifest_deletes_nothing_outside_the_site(repo):
    theirs = {"secret.txt": b"x", "site/CNAME": b"x", "site/.git/config": b"x", "site/folder/a.txt": b"x"}
    write(repo, theirs)
    climbing = ["../secret.txt", "a/../../secret.txt", "..\\secret.txt", str(repo / "secret.txt")]
    set_manifest(repo, [*climbing, "CNAME", ".git/config", "folder", "", ".", "x" * 999, "a\0", 7, None, []])
    assert build(NEW).removed == 0
    assert theirs.items() <= contents(repo).items()


@needs_links
def test_a_link_in_the_site_is_neither_deleted_through_nor_written_through(repo):
    write(repo, {"elsewhere/index.html": "mine"})
    set_manifest(repo, ["out/index.html", "page.html"])
    (repo / "site/out").symlink_to(repo / "elsewhere")
    (repo / "site/page.html").symlink_to(repo / "elsewhere/index.html")
    for path in ("out/index.html", "page.html"):
        with pytest.raises(OutputError, match="is in the way"):
            build({path: b"ours"})
    build(NEW)
    assert contents(repo / "elsewhere") == {"index.html": b"mine"}


@needs_links
def test_a_link_in_place_of_the_staging_folder_is_not_emptied(repo):
    write(repo, {"elsewhere/a.txt": "mine", "site/CNAME": ""})
    (repo / "site" / folder.STAGING_NAME).symlink_to(repo / "elsewhere")
    with pytest.raises(OutputError, match="is in the way"):
        build(NEW)
    assert contents(repo / "elsewhere") == {"a.txt": b"mine"}


@pytest.mark.parametrize(
    "text", ["", "[]", "[" * 9999, json.dumps({"format": "other", "files": []})], ids=len
)
def test_a_damaged_manifest_is_named(repo, text):
    write(repo / "site", {MANIFEST_NAME: text})
    with pytest.raises(OutputError, match=f"{MANIFEST_NAME} is damaged"):
        build(NEW)


def test_a_name_that_changes_only_in_case_keeps_its_file_on_any_disk(repo):
    build({"Logo.png": b"x"})
    build({"logo.png": b"x"})
    assert (repo / "site/logo.png").read_bytes() == b"x"


def test_a_full_disk_leaves_the_old_site_whole(repo, monkeypatch):
    build(OLD)
    before, real_open = contents(repo / "site"), open

    def open_on_full_disk(file, mode="r", **options):
        if mode == "xb" and file.endswith("/1"):
            real_open(file, mode).close()
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(file, mode, **options)

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", open_on_full_disk)
        with pytest.raises(OutputError, match="No space left on device"):
            build(NEW)
    assert contents(repo / "site") == before


KILLED_BUILD = f"""
import itertools, os, sys
from sitegen.project import open_project
from sitegen.publish.folder import write_site

steps = itertools.count()
def die_in_time(event, _):
    if event == "os.rename" and next(steps) == int(sys.argv[1]):
        os._exit(9)
sys.addaudithook(die_in_time)
write_site({NEW!r}.items(), "site", open_project())
"""


@pytest.mark.parametrize("step", range(4))
def test_a_killed_build_leaves_whole_files_and_the_next_mends_all(repo, step):
    build(OLD)
    assert subprocess.run([sys.executable, "-c", KILLED_BUILD, str(step)], check=False).returncode == 9
    pages = {(path, data) for path, data in site(repo).items() if not path.startswith(folder.STAGING_NAME)}
    assert pages <= OLD.items() | NEW.items()
    build({"index.html": b"third"})
    assert site(repo) == {"index.html": b"third"}
    assert sorted(file.name for file in (repo / "site").iterdir()) == ["index.html", MANIFEST_NAME]


def test_a_second_build_waits_for_the_first(repo):
    waiting = threading.Event()
    second = threading.Thread(target=build, args=(NEW,), kwargs={"on_wait": waiting.set})

    def first():
        second.start()
        assert waiting.wait(60)
        yield from OLD.items()

    build(first())
    second.join()
    assert site(repo) == NEW


def test_a_build_gives_up_on_one_that_never_ends(repo, monkeypatch):
    monkeypatch.setattr(folder, "_PATIENCE_SECONDS", 0.15)
    with folder.staging_folder(repo / "site"), pytest.raises(OutputError, match="Another build"):
        build(NEW)
