import importlib.metadata
import json
import types

import pytest

from sitegen.publish.starter_files import InstallSource, installed_source, named_source
from tests.support import cli, commit_all, git, write


@pytest.fixture
def installed(monkeypatch):
    def pretend(record):
        distribution = types.SimpleNamespace(read_text=lambda _: record and json.dumps(record))
        monkeypatch.setattr(importlib.metadata, "distribution", lambda _: distribution)

    return pretend


@pytest.mark.parametrize(
    ("name", "requirement", "warning"),
    [
        ("git+https://example.com/a/b@v1", "git+https://example.com/a/b@v1", ""),
        ("https://example.com/a/b.git", "git+https://example.com/a/b.git", ""),
        ("https://example.com/b-1.0-py3-none-any.whl", "https://example.com/b-1.0-py3-none-any.whl", ""),
        ("git+https://me:p@ss@example.com/a/b@v1", "git+https://example.com/a/b@v1", "may be a secret"),
        ("https://token@example.com/a/b", "git+https://example.com/a/b", "may be a secret"),
        (
            "https://example.com/b.tar.gz?sig=abc#sha256=1",
            "https://example.com/b.tar.gz#sha256=1",
            "a secret",
        ),
        ("git@example.com:a/b.git", "git+ssh://git@example.com/a/b.git", "need a key"),
        ("review-sitegen==1.0.0", "review-sitegen==1.0.0", "package index"),
        ("/opt/sitegen", "/opt/sitegen", "only a runner that has that path"),
        ("git+file:///opt/sitegen", "git+file:///opt/sitegen", "only a runner that has that path"),
    ],
)
def test_a_named_source_loses_its_secrets_and_nothing_goes_unsaid(repo, name, requirement, warning):
    source = named_source(name, repo)
    assert source.requirement == requirement
    assert len(source.warnings) == bool(warning)
    assert warning in " ".join(source.warnings)


def test_a_git_install_is_pinned_to_its_commit(repo, installed):
    vcs = {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}
    installed({"url": "https://example.com/a/b", "vcs_info": vcs, "subdirectory": "tool"})
    assert installed_source(repo) == InstallSource("git+https://example.com/a/b@abc123#subdirectory=tool")


def test_a_copy_inside_the_repository_is_named_from_its_top(repo, installed):
    write(repo, {"vendor/my tool.whl": ""})
    installed({"url": (repo / "vendor/my tool.whl").as_uri(), "archive_info": {}})
    assert "Commit vendor/my tool.whl" in installed_source(repo.resolve()).warnings[0]
    commit_all(repo)
    assert installed_source(repo.resolve()) == InstallSource("./vendor/my tool.whl")


def test_a_local_clone_stands_for_its_origin(repo, tmp_path, installed):
    clone = write(tmp_path / "clone", {"pyproject.toml": ""})
    commit = commit_all(clone)
    installed({"url": clone.as_uri(), "dir_info": {"editable": True}})
    git(clone, "remote", "add", "origin", "/home/me/mirror")
    assert installed_source(repo).requirement is None
    git(clone, "remote", "set-url", "origin", "https://me:hunter2@example.com/a/b.git")
    assert installed_source(repo).requirement == f"git+https://example.com/a/b.git@{commit}"


@pytest.mark.parametrize("record", [None, ["odd"], {"url": "file:///home/me/Downloads/sitegen.whl"}])
def test_a_source_that_github_cannot_reach_is_left_to_a_variable(repo, installed, record):
    installed(record)
    assert "WARN: This sitegen was not installed from a place that GitHub can reach" in cli("init").stderr
    text = (repo / ".github/workflows/sitegen-gate.yml").read_text()
    assert "${{ vars.SITEGEN_SOURCE }}" in text
    assert "/home/me" not in text
