import re
import sys

import pytest
import yaml

from sitegen.project.settings import Settings, read_settings
from tests.support import cli, commit_all, git, write
from tests.support.publishing import add_review, contents

SOURCE = "git+https://example.com/acme/sitegen@v1"
PAGES = ".github/workflows/sitegen-pages.yml"


def init(*options):
    return cli("init", "--install-from", SOURCE, *options)


def workflow(repo):
    return yaml.safe_load((repo / PAGES).read_text(encoding="utf-8"))


def test_it_writes_settings_that_block_unrated_findings_and_three_workflows(repo):
    (repo / "sitegen.toml").unlink()
    assert init().exit_code == 0
    assert sorted(contents(repo / ".github/workflows")) == [
        f"sitegen-{name}.yml" for name in ("gate", "pages", "release")
    ]
    assert read_settings(repo) == Settings(gate={"block_on_unrated": True})
    assert workflow(repo)["jobs"]["build"]["steps"][2]["env"] == {"SITEGEN_SOURCE": SOURCE}


def test_every_setting_that_it_suggests_is_valid(repo):
    file = repo / "sitegen.toml"
    file.unlink()
    init()
    file.write_text(re.sub(r"(?m)^# (?=\w+ = )", "", file.read_text()))
    assert read_settings(repo).gate.max_medium_issues == 10


def test_it_overwrites_nothing(repo):
    write(repo, {PAGES: "mine", "sitegen.toml": "output = 'mine'"})
    init()
    before = contents(repo)
    assert (before[PAGES], before["sitegen.toml"]) == (b"mine", b"output = 'mine'")
    result = cli("init", "--install-from", "https://example.com/other")
    assert (result.exit_code, result.stderr.count("Kept ")) == (0, 4)
    assert "install sitegen from" not in result.stderr
    assert contents(repo) == before


@pytest.mark.parametrize("options", [(), ("--no-public",)])
def test_it_warns_that_pages_is_public_and_withholds_unless_told_otherwise(repo, options):
    assert "WARN: A GitHub Pages site is public" in init(*options).stderr
    assert ("--public" in workflow(repo)["jobs"]["build"]["steps"][3]["run"]) == (not options)


def test_settings_in_pyproject_are_not_hidden_by_a_new_file(repo):
    (repo / "sitegen.toml").unlink()
    write(repo, {"pyproject.toml": "[tool.sitegen]\noutput = 'mine'"})
    assert "Left out sitegen.toml" in init().stderr
    assert read_settings(repo).output == "mine"


def test_a_site_that_is_on_pages_already_is_not_replaced(repo):
    write(
        repo, {".github/workflows/a.yml": "run: make", ".github/workflows/docs.yaml": "run: mkdocs gh-deploy"}
    )
    assert "docs.yaml deploys to Pages already" in init().stderr
    assert not (repo / PAGES).exists()


def test_it_warns_of_reviews_that_a_workflow_would_not_find(repo):
    (repo / "docs/reviews").rmdir()
    assert "fail until there is a review" in init().stderr
    commit_all(write(add_review(repo), {".gitignore": ".ultra", ".ultra/reviews/a.json": "{}"}))
    assert re.findall(r"Git holds no file of (\S+),", init().stderr) == [".ultra/reviews"]


@pytest.mark.parametrize(
    ("commands", "branch"),
    [
        ([("checkout", "-b", "feature")], "main"),
        ([("branch", "-m", "c++")], "c\\+\\+"),
        ([("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")], "trunk"),
    ],
)
def test_pages_follows_the_default_branch(repo, commands, branch):
    commit_all(repo)
    for command in commands:
        git(repo, *command)
    init()
    triggers = workflow(repo)[True]  # YAML 1.1 reads `on` so.
    assert triggers["push"] == {"branches": [branch]}


def test_the_workflows_of_an_inner_project_lie_at_the_top_and_run_in_it(repo):
    git(repo.parent, "init")
    init()
    assert workflow(repo.parent)["jobs"]["build"]["defaults"] == {"run": {"working-directory": "shop"}}


@pytest.mark.parametrize("source", ["https://example.com/${{ github.token }}", "https://example.com/a\nb: c"])
def test_a_source_that_would_not_stay_text_is_refused(repo, source):
    assert cli("init", "--install-from", source).exit_code == 2
    assert not (repo / ".github").exists()


def test_a_password_is_neither_written_nor_printed(repo):
    result = cli("init", "--install-from", "https://me:hunter2@example.com/acme/sitegen")
    assert "was left out of the workflows" in result.stderr
    assert "hunter2" not in result.stderr + str(contents(repo))


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_it_does_not_write_through_a_link_out_of_the_repository(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (repo / ".github").symlink_to(tmp_path / "elsewhere")
    assert init().exit_code == 2
    assert not contents(tmp_path / "elsewhere")
