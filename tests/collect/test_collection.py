import json
import os
import shutil

import pytest

from sitegen.collect.files import MAX_FILE_BYTES, MAX_FOLDER_DEPTH
from tests.support import EXAMPLE, cli, commit_all, git, load, write

REVIEW = {"findings": [{"title": "Café is slow", "severity": "low", "file": "a.py"}]}


def fates(history):
    return {file.path: file.fate for file in history.files}


def test_every_file_of_the_example_is_accounted_for():
    root = EXAMPLE / "docs/reviews"
    on_disk = {file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file()}
    assert sorted(file.path for file in load(EXAMPLE).files) == sorted(on_disk)


def test_files_are_read_skipped_or_not_understood(repo):
    files = {
        "a/b/c/review.json": REVIEW,
        "a.log": "",
        "a.xyz": "",
        "other.json": [1],
        "old/review.json": REVIEW,
    }
    write(repo / "docs/reviews", {**files, ".DS_Store": "", "node_modules/x.json": REVIEW})
    write(repo, {"sitegen.toml": "exclude = ['docs/reviews/old/']"})
    assert fates(load()) == {
        "a/b/c/review.json": "read",
        **dict.fromkeys(["a.log", "old", ".DS_Store", "node_modules"], "skipped"),
        **dict.fromkeys(["a.xyz", "other.json"], "not_understood"),
    }


def test_a_named_file_is_read_alone(repo):
    write(repo / "docs/reviews", {"one.json": REVIEW, "two.json": REVIEW})
    assert [run.path for run in load("docs/reviews/two.json").runs] == ["two.json"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_pitfall_9_any_unicode_encoding_gives_the_clean_result(repo, encoding):
    write(repo, {"docs/reviews/review.json": json.dumps(REVIEW, ensure_ascii=False).encode(encoding)})
    (run,) = load().runs
    assert (run.findings[0].title, run.diagnostics) == ("Café is slow", ())


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_that_leave_or_loop_and_pipes_are_named_and_not_read(repo):
    root = write(repo / "docs/reviews", {"real/review.json": REVIEW, "../outside.json": REVIEW})
    (root / "out.json").symlink_to(root.parent / "outside.json")
    (root / "up").symlink_to(root.parent)
    (root / "again").symlink_to(root)
    (root / "loop.json").symlink_to(root / "loop.json")
    (root / "out.md").symlink_to(root.parent / "outside.json")
    for name in ("pipe.json", "pipe.sarif", "pipe.log"):
        os.mkfifo(root / name)
    history = load()
    assert [run.path for run in history.runs if run.findings] == ["real/review.json"]
    found = [*history.diagnostics, *(one for run in history.runs for one in run.diagnostics)]
    assert {one.path: one.gap for one in found if one.code == "not-followed"} == {
        "out.json": True,
        "out.md": True,
        "up": False,
        "loop.json": True,
        "pipe.json": True,
        "pipe.sarif": True,
        "pipe.log": False,
    }


def test_past_a_limit_that_file_is_named_and_the_rest_is_built(repo):
    root = write(
        repo / "docs/reviews", {"review.json": REVIEW, "d/" * (MAX_FOLDER_DEPTH + 1) + "x.json": REVIEW}
    )
    with (root / "huge.json").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    result = cli("build")
    assert result.exit_code == 0
    assert "huge.json: Not read" in result.stderr
    assert "[too-deep]" in result.stderr


def test_an_identical_copy_counts_once_and_a_different_run_is_told_apart(repo):
    original = next(run for run in load(EXAMPLE).runs if run.source == "review-council" and run.findings)
    root = repo / "docs/reviews"
    for name in ("a", "b", "c"):
        shutil.copytree(EXAMPLE / "docs/reviews" / original.path, root / name / original.path)
    for file in (root / "c").rglob("*.json"):
        file.write_text(file.read_text().replace(original.findings[0].title, "Something else"))
    history = load()
    assert [run.path[0] for run in history.runs] == ["a", "c"]
    assert history.runs[0].id == original.id != history.runs[1].id
    assert {fate for path, fate in fates(history).items() if path[0] == "b"} == {"skipped"}
    ids = [finding.id for run in history.runs for finding in run.findings]
    assert len(set(ids)) == len(ids)


def test_pitfall_11_a_date_comes_from_the_first_commit_and_never_from_a_shallow_clone(repo):
    write(repo, {"docs/reviews/review.json": REVIEW})
    assert load().runs[0].date is None
    commit_all(repo, date="2026-02-03T10:00:00+01:00")
    git(repo, "mv", "docs/reviews/review.json", "docs/reviews/renamed.json")
    commit_all(repo, date="2026-05-01T10:00:00Z")
    assert load().runs[0].date == "2026-02-03T10:00:00+01:00"
    git(repo.parent, "clone", "--depth=1", repo.as_uri(), "shallow")
    assert load(repo.parent / "shallow").runs[0].date is None


def test_a_run_whose_path_is_redacted_is_still_dated_by_its_commit(repo):
    write(repo, {"docs/reviews/falcon/review.json": REVIEW, "sitegen.toml": 'redact.patterns = ["falcon"]'})
    commit_all(repo, date="2026-02-03T10:00:00+01:00")
    (run,) = load().runs
    assert ("falcon" in run.path, run.date) == (False, "2026-02-03T10:00:00+01:00")
