import json
import shutil

import pytest

from sitegen.project import open_project
from sitegen.publish import archive
from tests.support import EXAMPLE, cli, commit_all, git, load, write
from tests.support.planting import TOKEN
from tests.support.publishing import add_review, contents, mentions

ARCHIVE = "docs/reviews/sitegen-archive"


def only_file(repo):
    (file,) = (repo / ARCHIVE).iterdir()
    return file


def test_the_history_is_the_same_with_the_archive_and_once_the_raw_runs_are_gone(repo):
    shutil.copytree(EXAMPLE, repo, dirs_exist_ok=True)
    before = load()

    result = cli("archive")

    assert "git-ignored" in result.stderr
    assert len(contents(repo / ARCHIVE)) == len(before.runs) > 10
    assert load().runs == before.runs
    for entry in (repo / "docs/reviews").iterdir():
        if entry.name != "sitegen-archive":
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    after = load()
    assert all(run.archived for run in after.runs)
    assert [run.model_copy(update={"archived": False}) for run in after.runs] == list(before.runs)
    assert (after.issues, after.plan) == (before.issues, before.plan)


def test_archiving_twice_changes_nothing_even_with_other_line_ends(repo):
    add_review(repo)
    cli("archive")
    file = only_file(repo)
    assert not {"issue", "gate", "changes", "archived"} & set(file.read_text().split('"'))
    file.write_bytes(saved := file.read_bytes().replace(b"\n", b"\r\n"))
    assert "0 added, 0 updated, 1 unchanged" in cli("archive").stderr
    (repo / "docs/reviews/first.json").unlink()
    assert cli("archive", "--quiet").stderr == ""
    assert only_file(repo).read_bytes() == saved


def test_the_raw_run_wins_and_updates_the_archive(repo):
    add_review(repo)
    cli("archive")
    add_review(repo, title=f"Logs {TOKEN}")
    assert [run.findings[0].title for run in load().runs] == ["Logs [redacted]"]
    assert "1 updated" in cli("archive").stderr
    assert "Logs [redacted]" in only_file(repo).read_text()


def test_a_new_pattern_reaches_runs_that_are_only_in_the_archive(repo):
    add_review(repo, title="Acme is billed twice")
    cli("archive")
    (repo / "docs/reviews/first.json").unlink()
    write(repo, {"sitegen.toml": "redact.patterns = ['Acme']"})
    cli("archive")
    assert "Acme" not in only_file(repo).read_text()


def test_a_run_that_has_been_damaged_does_not_replace_its_copy(repo):
    report = "# Code review\n\n## Findings\n\n### [High] Totals ignore the discount\n\nIn `a.py:3`.\n"
    write(repo, {"docs/reviews/review.md": report})
    cli("archive")
    saved = only_file(repo).read_bytes()
    (run,) = load().runs
    damaged = run.model_copy(update={"verdict": "incomplete", "findings": ()})
    result = archive.write_archive([damaged], open_project())
    assert "less complete" in result.refused[0][1]
    assert only_file(repo).read_bytes() == saved


def test_a_damaged_file_is_mended_from_the_raw_run(repo):
    add_review(repo)
    cli("archive")
    file = only_file(repo)
    saved = file.read_bytes()
    file.write_bytes(saved[:200])
    assert "ERROR" in cli("archive").stderr
    assert only_file(repo).read_bytes() == saved


def test_a_file_of_a_newer_version_is_left_alone(repo):
    add_review(repo)
    cli("archive")
    only_file(repo).write_text(newer := json.dumps({"format": "sitegen-archive", "version": 2}))
    assert "is not archived: a newer sitegen wrote" in cli("archive").stderr
    assert only_file(repo).read_text() == newer


def test_a_folder_in_a_files_place_is_left_alone(repo):
    add_review(repo)
    (repo / ARCHIVE / f"{load().runs[0].id}.json").mkdir(parents=True)
    assert "not a plain file" in cli("archive").stderr


def test_a_run_too_large_to_read_back_is_not_written(repo, monkeypatch):
    add_review(repo)
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 100)
    assert "would be over the 100 bytes" in cli("archive").stderr
    assert not (repo / ARCHIVE).exists()


def test_a_full_disk_leaves_the_old_file_whole(repo, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    add_review(repo)
    cli("archive")
    saved = contents(repo / ARCHIVE)
    add_review(repo, title="Another problem")
    monkeypatch.setattr("os.fsync", full)
    result = cli("archive")
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)
    assert contents(repo / ARCHIVE) == saved


def test_a_link_out_of_the_project_is_refused(repo, tmp_path):
    add_review(repo)
    (tmp_path / "elsewhere").mkdir()
    (repo / ARCHIVE).symlink_to(tmp_path / "elsewhere")
    assert cli("archive").exit_code == 2
    assert contents(tmp_path / "elsewhere") == {}


@pytest.mark.parametrize("setting", ["roots = ['docs/reviews/first.json']", "exclude = ['sitegen-archive']"])
def test_settings_that_would_hide_the_archive_get_a_warning(repo, setting):
    add_review(repo)
    write(repo, {"sitegen.toml": setting})
    assert "Builds will not read the archive" in cli("archive").stderr


def review(title, *findings, date=None):
    sections = (f"### [High] {name}\n\nIn `{path}:3`, {name.lower()} each time.\n" for name, path in findings)
    dated = f"Date: {date}\n\n" if date else ""
    return f"# {title} code review\n\n{dated}## Findings\n\n" + ("\n".join(sections) or "No issues found.\n")


TOTALS, LOCK = ("Totals ignore the discount", "pay.py"), ("The ledger is read without its lock", "pay.py")
MENU, MAIL = ("The menu never closes", "menu.js"), ("Mail is sent twice", "mail.py")
REVIEW, LOG = "docs/reviews/REVIEW.md", "docs/reviews/NOTES.md"


def titles(history):
    return sorted([finding.title for finding in run.findings] for run in history.runs)


def identities(history):
    return sorted((run.id, run.review, [finding.id for finding in run.findings]) for run in history.runs)


def test_unrelated_reviews_saved_under_one_name_are_all_kept_and_close_nothing(repo):
    seen = []
    for day, finding in enumerate((TOTALS, MENU, MAIL), 1):
        write(repo, {REVIEW: review("Weekly", finding)})
        commit_all(repo, f"2026-03-0{day}T12:00:00Z")
        before = identities(load())
        assert "1 added, 0 updated" in cli("archive").stderr
        assert identities(load()) == before and all(each in before for each in seen)
        (repo / REVIEW).unlink()
        assert (seen := identities(load())) == before
    history = load()
    assert titles(history) == sorted([name] for name, _ in (TOTALS, MENU, MAIL))
    assert [issue.state for issue in history.issues] == ["open"] * 3


def test_the_latest_under_a_name_keeps_its_id_when_it_is_edited_or_an_earlier_one_is_forgotten(repo):
    for finding in (TOTALS, MENU):
        write(repo, {REVIEW: review("Weekly", finding)})
        cli("archive")
    first, second = sorted(load().runs, key=lambda run: not run.archived)
    write(repo, {REVIEW: review("Weekly", MENU, MAIL)})
    assert "0 added, 1 updated" in cli("archive").stderr
    (repo / ARCHIVE / f"{first.id}.json").unlink()
    assert [(run.id, len(run.findings)) for run in load().runs] == [(second.id, 2)]


@pytest.mark.parametrize("later", [(TOTALS,), ()])
def test_the_next_round_under_one_name_follows_the_archived_one(repo, later):
    write(repo, {REVIEW: review("Payments", TOTALS, LOCK, date="2026-03-01")})
    cli("archive")
    write(repo, {REVIEW: review("Payments", *later, date="2026-03-08")})
    states = {issue.title: issue.state for issue in load().issues}
    assert states == {TOTALS[0]: "open" if later else "gone", LOCK[0]: "gone"}


def test_a_failed_review_saved_over_an_archived_one_blocks_and_loses_nothing(repo):
    add_review(repo, severity="low")
    cli("archive")
    write(repo, {"docs/reviews/first.json": '{"findings": [{"title": "Cut'})
    assert ["Totals ignore the discount"] in titles(load())
    assert cli("gate").exit_code == 1


def test_nothing_is_overwritten_where_the_roots_leave_out_the_archive(repo):
    for finding in (TOTALS, MENU, MAIL):
        write(repo, {"audits/REVIEW.md": review("Weekly", finding)})
        write(repo, {"audits/NOTES.md": f"---\nis_review: false\n---\nF1 is fixed in {finding[1]}.\n"})
        assert "2 added" in cli("archive", "audits").stderr
    assert "2 unchanged" in cli("archive", "audits").stderr
    history = load("audits", "docs/reviews")
    assert (len(history.runs), len(history.documents)) == (3, 3)


def test_a_review_archived_before_its_first_commit_keeps_its_place_in_time(repo):
    write(repo, {"docs/reviews/old.md": review("Old", date="2026-01-05")})
    commit_all(repo, "2026-01-05T12:00:00Z")
    write(repo, {REVIEW: review("Payments", TOTALS)})
    cli("archive")
    commit_all(repo, "2026-02-01T12:00:00Z")
    dates = [run.date for run in load().runs]
    (repo / REVIEW).unlink()
    commit_all(repo, "2026-02-09T12:00:00Z")
    assert [run.date for run in load().runs] == dates and dates[1].startswith("2026-02-01")
    assert cli("gate").exit_code == 1
    write(repo, {"docs/reviews/new.md": review("New", date="2026-03-01")})
    commit_all(repo, "2026-03-01T12:00:00Z")
    assert cli("gate").exit_code == 0


def test_an_uncommitted_archive_file_is_as_new_as_its_review_was(repo):
    write(repo, {"docs/reviews/old.md": review("Old", date="2026-01-05")})
    commit_all(repo)
    write(repo, {REVIEW: review("Payments", TOTALS)})
    cli("archive")
    (repo / REVIEW).unlink()
    assert load().runs[-1].uncommitted and cli("gate").exit_code == 1


def test_an_undated_run_of_an_older_archive_is_dated_by_its_deleted_file(repo):
    write(repo, {REVIEW: review("Payments", TOTALS)})
    cli("archive")
    commit_all(repo, "2026-02-01T12:00:00Z")
    (repo / REVIEW).unlink()
    commit_all(repo, "2026-02-09T12:00:00Z")
    assert load().runs[0].date.startswith("2026-02-01")


def test_archiving_in_a_shallow_clone_takes_no_date_away(repo, tmp_path):
    write(repo, {REVIEW: review("Payments", TOTALS), LOG: "# Notes\n\nF1 is fixed.\n"})
    commit_all(repo)
    cli("archive")
    commit_all(repo)
    git(tmp_path, "clone", "--depth=1", repo.as_uri(), "shallow")
    assert "0 updated, 2 unchanged" in cli("archive", tmp_path / "shallow").stderr


def test_reports_left_behind_by_a_runs_json_make_no_second_run(repo):
    shutil.copytree(EXAMPLE, repo, dirs_exist_ok=True)
    write(repo, {"docs/reviews/refunds/runs/20260219-131000000-ebaadf4f/claude/stderr.log": "Done\n"})
    before = load()
    cli("archive")
    for file in set((repo / "docs/reviews").rglob("*.json")) - set((repo / ARCHIVE).iterdir()):
        file.unlink()
    after = load()
    assert [run.model_copy(update={"archived": False}) for run in after.runs] == list(before.runs)
    assert after.documents == before.documents
    assert "read from the archive" in next(file for file in after.files if "SUMMARY.md" in file.path).reason
    assert "0 added, 0 updated" in cli("archive").stderr


@pytest.mark.parametrize("pattern", ["private", "docs/reviews/private/*.md", "**/private/**"])
def test_exclude_reaches_what_was_archived(repo, pattern):
    add_review(repo)
    write(repo / "docs/reviews/private", {"a.md": review("Heron", MENU), "b.md": "# Heron\n\nF1 is fixed.\n"})
    cli("archive")
    saved = contents(repo / ARCHIVE)
    write(repo, {"sitegen.toml": f"exclude = ['{pattern}']"})
    cli("build")
    assert mentions(repo / "site", "Heron") == mentions(repo / "site", MENU[0]) == []
    cli("archive")
    assert contents(repo / ARCHIVE) == saved and len(saved) == 3


def test_exclude_reaches_one_file_of_an_archived_run(repo):
    shutil.copytree(EXAMPLE, repo, dirs_exist_ok=True)
    cli("archive")
    shutil.rmtree(repo / "docs/reviews/reviewctl")

    def files():
        runs = [run for run in load().runs if run.source == "reviewctl"]
        paths = [report.path for run in runs for report in run.reports]
        return {path.rpartition("/")[2] for path in paths + [f.origin.path for r in runs for f in r.findings]}

    before = files()
    write(repo, {"sitegen.toml": "exclude = ['*/reviewer_code-reviewer.md']"})
    assert before - files() == {"reviewer_code-reviewer.md"}
    assert cli("build").exit_code == 0


@pytest.mark.parametrize(
    "line", ["F1 was fixed in ab12cd3.", "- [x] RC-001", "问题一已修复", "F2 is reopened."]
)
def test_a_document_that_speaks_of_fixes_outlives_its_file_with_its_text_and_date(repo, line):
    add_review(repo)
    write(
        repo, {LOG: f"# Notes\n\n{line}\n\nKey: {TOKEN}\n", "docs/reviews/README.md": "# About\n\nHello.\n"}
    )
    commit_all(repo, "2026-03-04T12:00:00Z")
    before = load()
    assert "1 run and 1 document" in cli("archive").stderr
    assert load().documents == before.documents and mentions(repo / ARCHIVE, TOKEN) == []
    (repo / LOG).unlink()
    (repo / "docs/reviews/README.md").unlink()
    commit_all(repo, "2026-04-01T12:00:00Z")
    (kept,) = load().documents
    assert kept.date.startswith("2026-03-04") and kept.archived
    assert kept.model_copy(update={"date": None, "archived": False}) in before.documents
    cli("build")
    assert "From the archive" in (repo / "site" / kept.url).read_text()


def test_an_edited_fix_log_replaces_its_copy_and_a_new_one_stands_beside_it(repo):
    add_review(repo)
    start = "# Notes\n\nWhat we did after the review.\n\n"
    for entries, texts in (("F1 is fixed.\nF2 is fixed.", 1), ("F1 is fixed.", 1), ("F7 is fixed.", 2)):
        write(repo, {LOG: start + entries})
        cli("archive")
        assert len({document.url for document in load().documents}) == texts
    (repo / LOG).unlink()
    assert {document.text.removeprefix(start) for document in load().documents} == {
        "F1 is fixed.",
        "F7 is fixed.",
    }


def test_a_file_that_is_now_read_as_another_kind_counts_once(repo):
    write(repo, {REVIEW: review("Payments", TOTALS)})
    cli("archive")
    write(repo, {REVIEW: "---\nis_review: false\n---\n" + review("Payments", TOTALS)})
    history = load()
    assert (len(history.runs), len(history.documents)) == (0, 1)


@pytest.mark.parametrize(
    ("first", "runs"),
    [
        ("# Code review\n\nThe refund path worries me, and so does the ledger.\n", 2),
        ("API Error: 529 Overloaded\n", 1),
    ],
)
def test_an_unread_review_is_kept_beside_the_next_and_a_failed_attempt_gives_way(repo, first, runs):
    write(repo, {REVIEW: first})
    assert [(run.is_whole, run.findings) for run in load().runs] == [(False, ())]
    cli("archive")
    write(repo, {REVIEW: review("Weekly", MENU)})
    cli("archive")
    assert len(load().runs) == len(contents(repo / ARCHIVE)) == runs
