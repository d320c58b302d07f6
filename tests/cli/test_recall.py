"""A remembered analysis is given only while it is the one that would be made anew."""

import io
import os
import shutil
import subprocess
import sys

import pytest

from sitegen import pipeline
from sitegen.cli.recall import current_history
from sitegen.project import open_project
from sitegen.project.inputs import noting
from tests.support import EXAMPLE, cli, commit_all, gating, git, load, write
from tests.support.gating import add, shallow_clone
from tests.support.verifying import (
    CART,
    MENDED,
    PAY,
    RETRY,
    SUM,
    TOTAL,
    answer,
    lay_out,
    record,
    review,
    stored,
)

DAY = 24 * 3600
APRIL_FIRST = 1775044800


@pytest.fixture
def analyses(monkeypatch):
    """Grows by one with each analysis that is made anew."""
    made = []
    monkeypatch.setattr(pipeline, "load_history", lambda project: made.append(1) or load())
    return made


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(APRIL_FIRST))
    lay_out(repo)
    assert record(answer("L1", "open", "src/cart.py", SUM)).exit_code == 0
    return repo


def current():
    return current_history(open_project())


def retry_id():
    return next(issue.id for issue in load(cache=False).issues if issue.title == RETRY["title"])


def edit_unseen(file, old, new):
    """With the same size and time, as `cp -p` may leave it."""
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(old, new))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "a review is edited": lambda shop: edit_unseen(shop / "docs/reviews/audit.json", b"never", b"oddly"),
    "a review is added": lambda shop: write(shop, {"docs/reviews/b.json": review(TOTAL, date="2026-03-02")}),
    "a review is renamed": lambda shop: (shop / "docs/reviews/audit.json").rename(
        shop / "docs/reviews/a.json"
    ),
    "a skipped file appears": lambda shop: write(shop, {"docs/reviews/.gitkeep": ""}),
    "the code is mended": lambda shop: write(shop, {"src/pay.py": MENDED}),
    "the code is deleted": lambda shop: (shop / "src/pay.py").unlink(),
    "a rename is staged": lambda shop: git(shop, "mv", "src/pay.py", "src/charge.py"),
    "an answer's quote goes": lambda shop: write(shop, {"src/cart.py": CART.replace("sum(", "max(")}),
    "a trailer is committed": lambda shop: git(
        shop, "commit", "--allow-empty", "-m", f"Cap it\n\nFixes: {retry_id()}", date="2026-03-05T12:00:00Z"
    ),
    "a decision is made": lambda shop: cli("triage", "H1", "rejected", "--reason", "It does end."),
    "an answer is added": lambda shop: record(answer("H1", "open", "src/pay.py", RETRY["snippet"])),
    "an answer is damaged": lambda shop: edit_unseen(stored(shop)[0], b"{", b"["),
    "an answer is deleted": lambda shop: stored(shop)[0].unlink(),
    "the settings change": lambda shop: write(shop, {"sitegen.toml": 'exclude = ["*.json"]'}),
    "the repository goes": lambda shop: (shop / ".git").rename(shop.parent / "gone"),
}


def test_an_unchanged_project_is_analysed_once(shop, analyses):
    write(shop, {"sitegen-triage.toml": ""})
    assert current() == current() == load(cache=False)
    assert len(analyses) == 1


def test_the_example_comes_back_whole(tmp_path, monkeypatch, analyses):
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "example"))
    assert current().model_dump_json() == current().model_dump_json()
    assert len(analyses) == 1


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_seen(shop, change):
    before = current()
    CHANGES[change](shop)
    assert before != current() == load(cache=False)


def test_code_that_turns_up_in_a_new_file_is_seen(shop):
    write(shop, {"src/pay.py": MENDED})
    before = current()
    write(shop, {"src/charge.py": PAY})
    assert before != current() == load(cache=False)


def test_an_acceptance_expires(shop, monkeypatch):
    cli("triage", "H1", "accepted", "--reason", "For now.", "--until", "2026-04-01")
    assert cli("gate").exit_code == cli("gate").exit_code == 0
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(APRIL_FIRST + DAY))
    assert cli("gate").exit_code == 1


def test_a_deepened_clone_is_seen(shop, monkeypatch):
    CHANGES["a trailer is committed"](shop)
    commit_all(shop, "2026-03-06T12:00:00Z")
    monkeypatch.chdir(clone := shallow_clone(shop))
    before = current()
    git(clone, "fetch", "--deepen", "2")
    assert before != current() == load(cache=False)


def test_a_commit_that_is_fetched_later_is_seen(shop, monkeypatch):
    git(shop, "clone", shop.as_uri(), str(clone := shop.with_name("clone")))
    commit = commit_all(shop, "2026-03-02T12:00:00Z")
    monkeypatch.chdir(write(clone, {"docs/reviews/audit.json": review(RETRY, commit=commit)}))
    before = current()
    git(clone, "fetch")
    assert before != current() == load(cache=False)


def test_what_changes_during_an_analysis_is_not_remembered(shop, monkeypatch):
    file, expected = shop / "docs/reviews/audit.json", load(cache=False)

    def after_an_edit(project):
        edit_unseen(file, b"never", b"oddly")
        return load()

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "load_history", after_an_edit)
        assert current() != expected
    edit_unseen(file, b"oddly", b"never")
    assert current() == expected


def test_analysis_notes_every_file_that_it_looks_at(shop, monkeypatch):
    """If this fails, call `note_file` or `note_status` where the file that it names is looked at."""
    write(shop, {"src/pay.py": MENDED, "src/charge.py": PAY})
    CHANGES["a decision is made"](shop)
    project, seen = open_project(), set()

    def spy(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path, *a, **k: seen.add(str(path)) or real(path, *a, **k))

    for module, name in ((os, "stat"), (os, "lstat"), (io, "open")):
        spy(module, name)
    with noting() as inputs:
        pipeline.load_history(project, cache=False)
    monkeypatch.undo()
    files = {path for path in seen if path.startswith(str(shop)) and not os.path.isdir(path)}  # noqa: PTH112
    assert str(shop / "src/charge.py") in files
    in_the_key = ("/docs/reviews/", "/sitegen.toml", "/.git")
    others = {path for path in files if not any(part in path for part in in_the_key)}
    assert others <= {*inputs.files, *inputs.statuses}


def test_a_remembered_answer_loads_no_reader(shop):
    script = "import sys; from sitegen.cli import sitegen\n"
    script += "sitegen(['next'], standalone_mode=False); sys.exit('sitegen.readers' in sys.modules)"
    command = [sys.executable, "-c", script]
    assert [subprocess.run(command, capture_output=True, check=False).returncode for _ in "12"] == [1, 0]


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_trailer_does_not_pass_to_the_problem_that_overwrites_its_review(repo, is_staged):
    add(repo, {"a.md": gating.review(sql="High")}, day=1)
    git(
        repo,
        "commit",
        "--allow-empty",
        "-m",
        f"Mend\n\nFixes: {load().issues[0].id}",
        date="2026-03-02T12:00:00Z",
    )
    assert [issue.state for issue in current().issues] == ["fixed"]
    add(repo, {"a.md": gating.review(race="High")})
    if is_staged:
        git(repo, "add", "-A")
    assert [issue.state for issue in current().issues] == ["open"]
