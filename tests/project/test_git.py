import pytest

from sitegen.project import open_project
from sitegen.project.git import Git
from tests.support import commit_all, git, write


def test_a_full_clone_a_shallow_one_and_no_repository_are_told_apart(tmp_path):
    origin = write(tmp_path / "origin", {"api/a.py": "1"})
    assert Git.at(origin).access == "none"
    head = commit_all(origin)
    found = Git.at(origin / "api")
    assert (found.access, found.top, found.prefix, found.problem) == ("full", origin, "api/", "")
    assert (found.commit("main"), found.commit("--all"), found.commit("v9")) == (head, None, None)
    git(tmp_path, "clone", "--depth", "1", origin.as_uri(), "clone")
    assert Git.at(tmp_path / "clone").access == "shallow"
    assert "--unshallow" in Git.at(tmp_path / "clone").problem


@pytest.mark.parametrize(
    ("variable", "value", "cure"),
    [("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", "safe.directory"), ("PATH", "", "Install git")],
)
def test_a_refusal_names_its_cure(tmp_path, monkeypatch, variable, value, cure):
    commit_all(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv(variable, value)
    found = Git.at(tmp_path)
    assert (found.access, found.top, found.ask("log")) == ("refused", tmp_path, None)
    assert cure in found.problem


def test_a_users_settings_and_a_hooks_variables_change_no_answer(tmp_path, monkeypatch):
    folder = write(tmp_path / "shop", {"a.txt": "one\n", "é.txt": "two\n"})
    commit_all(folder)
    git(folder, "mv", "a.txt", "b.txt")
    commit_all(folder)
    plain = Git.at(folder).ask("log", "-p", "--", ".")
    settings = """
        [log]\nshowRoot = false\ndecorate = full\ndate = relative\nfollow = true
        [diff]\nrenames = false\nnoprefix = true\norderFile = missing
        [color]\nui = always
        [format]\npretty = oneline
        [i18n]\nlogOutputEncoding = UTF-16
    """
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(tmp_path, {"config": settings}) / "config"))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other"))
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    assert "rename to b.txt" in plain
    assert Git.at(folder).ask("log", "-p", "--", ".") == plain


def test_roots_of_two_repositories_each_have_their_own_codebase(tmp_path):
    for name in ("api", "web"):
        commit_all(write(tmp_path / name, {"docs/reviews/a.md": "x"}))
    project = open_project([tmp_path / "api", tmp_path / "web"])
    owners = [project.codebase(root.name) for root in project.roots]
    assert [(each.name, each.git.top) for each in owners] == [(n, tmp_path / n) for n in ("api", "web")]
    assert project.title == "api, web"


def test_reviews_in_a_repository_of_their_own_are_about_the_code_around_them(repo):
    commit_all(write(repo / "docs/reviews", {"a.md": "x"}))
    assert [each.folder for each in open_project().codebases] == [repo]
