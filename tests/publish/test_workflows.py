"""The workflows that `init` writes, and the action. Only their shell steps can run outside GitHub."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from sitegen.publish.starter_files import starter_files
from tests.support import CHECKOUT, cli, commit_all, git, need_tool, write
from tests.support.packaging import lend_dependencies
from tests.support.publishing import add_broken_review, add_review, mentions

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text(encoding="utf-8"))
TITLE = "Totals ignore the discount"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the steps are tried with a Unix shell")


def run_step(step, context, variables):
    """Run a step as a runner does, with its expressions taken from the context."""
    own = {
        name: re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], value)
        for name, value in step.get("env", {}).items()
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    variables = {**os.environ, **{name: str(value) for name, value in variables.items()}, **own}
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)


@pytest.fixture
def actionlint():
    found = os.environ.get("ACTIONLINT") or shutil.which("actionlint")
    program = need_tool(found, "actionlint is not on PATH or in ACTIONLINT")

    def problems(folder):
        git(folder, "init")
        done = subprocess.run([program, "-oneline"], cwd=folder, capture_output=True, text=True, check=False)
        assert bool(done.returncode) == bool(done.stdout), done.stderr
        return done.stdout

    return problems


@pytest.mark.parametrize(
    ("inner", "source", "public"), [(".", "git+https://example.com/a@v1", True), ("my app", None, False)]
)
def test_the_workflows_pass_actionlint_and_put_no_expression_in_a_script(
    repo, actionlint, inner, source, public
):
    files = starter_files(repo / inner, repo, source=source, public=public, imports=public)
    assert actionlint(write(repo, files)) == ""
    workflows = [yaml.safe_load(text) for file, text in files.items() if file.suffix == ".yml"]
    steps = [step for workflow in workflows for job in workflow["jobs"].values() for step in job["steps"]]
    scripts = [step["run"] for step in (*steps, *ACTION["runs"]["steps"]) if "run" in step]
    assert scripts
    assert not [script for script in scripts if "${{" in script]


def test_the_action_passes_actionlint_as_a_workflow_that_another_calls(repo, actionlint):
    """actionlint reads no steps in an action.yml, and the two have the same syntax."""
    inputs = {name: {**rest, "type": "string"} for name, rest in ACTION["inputs"].items()}
    as_workflow = {
        "on": {"workflow_call": {"inputs": inputs}},
        "jobs": {"steps": {"runs-on": "ubuntu-latest", "steps": [*ACTION["runs"]["steps"], {"uses": "./"}]}},
    }
    write(
        repo, {".github/workflows/a.yml": yaml.safe_dump(as_workflow), "action.yml": yaml.safe_dump(ACTION)}
    )
    assert actionlint(repo) == ""


@pytest.fixture
def run_workflow(repo, tmp_path):
    """Runs a workflow's scripts after the install, with this sitegen and a `gh` that only takes notes."""
    runner = write(
        tmp_path / "runner", {"gh": '#!/bin/sh\necho "$*" >> gh.log\n[ "$2" != view ] || [ -e released ]'}
    )
    (runner / "gh").chmod(0o755)
    variables = {
        "PATH": os.pathsep.join((str(runner), sysconfig.get_path("scripts"), os.environ["PATH"])),
        "RUNNER_TEMP": runner,
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": runner / "summary.md",
    }
    cli("init", "--install-from", "https://example.com/sitegen")

    def run(name, tag="v1"):
        workflow = yaml.safe_load((repo / f".github/workflows/sitegen-{name}.yml").read_text())
        steps = [step for step in next(iter(workflow["jobs"].values()))["steps"] if "run" in step][1:]
        context = {"github.token": "token", "github.repository": "acme/shop", "github.ref_name": tag}
        return [run_step(step, context, variables) for step in steps]

    return run


def test_the_pages_workflow_builds_the_public_site(repo, tmp_path, run_workflow):
    add_review(repo)
    assert [step.returncode for step in run_workflow("pages")] == [0]
    assert (tmp_path / "runner/site/index.html").is_file()
    assert not mentions(tmp_path / "runner/site", TITLE)


def test_the_gate_workflow_blocks_what_a_branch_brings_and_not_old_debt(repo, tmp_path, run_workflow):
    git(repo, "update-ref", "refs/remotes/origin/main", commit_all(repo))
    add_review(repo)
    head = commit_all(repo)
    gate, summary = run_workflow("gate")
    assert (gate.returncode, summary.returncode) == (1, 0)
    assert re.search(f"(?m)^::error file=.*::{TITLE}$", gate.stdout)
    assert TITLE in (tmp_path / "runner/summary.md").read_text(encoding="utf-8")
    git(repo, "update-ref", "refs/remotes/origin/main", head)
    assert [step.returncode for step in run_workflow("gate")] == [0, 0]


def test_the_release_workflow_attaches_before_it_publishes(repo, tmp_path, run_workflow):
    commit_all(add_review(repo), "2026-03-02T12:00:00Z")
    git(repo, "tag", "v1$(touch${IFS}hacked)")
    assert [step.returncode for step in run_workflow("release", "v1$(touch${IFS}hacked)")] == [0, 0]
    _, create, publish = (repo / "gh.log").read_text().splitlines()
    assert "reviews.html --draft " in create
    assert publish.endswith("--draft=false")

    commit_all(write(add_review(repo, "second", date="2026-04-01"), {"released": ""}), "2026-04-02T12:00:00Z")
    git(repo, "tag", "v2-rc1")
    commit_all(repo, "2026-04-03T12:00:00Z")
    git(repo, "tag", "v2")
    bundling, _ = run_workflow("release", "v2")
    assert "1 since v1$(touch${IFS}hacked), 1 left out" in bundling.stderr
    assert (repo / "gh.log").read_text().splitlines()[-1].startswith("release upload v2 ")
    assert (tmp_path / "runner/reviews.zip").is_file()
    assert not (repo / "hacked").exists()


@pytest.fixture(scope="module")
def run_action(tmp_path_factory):
    """Runs the action's install step once, with no network, and then its last step with given inputs."""
    runner = tmp_path_factory.mktemp("runner")
    lend_dependencies(runner / "sitegen-venv")
    variables = {
        "RUNNER_TEMP": runner,
        "GITHUB_ACTION_PATH": CHECKOUT,
        "GITHUB_STEP_SUMMARY": "summary.md",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one the wrong way round.
    }
    install, work = (step for step in ACTION["runs"]["steps"] if "run" in step)
    done = run_step(install, {"steps.python.outputs.python-path": sys.executable}, variables)
    assert done.returncode == 0, done.stderr

    def run(**inputs):
        given = {
            f"inputs.{name}": inputs.get(name, rest["default"]) for name, rest in ACTION["inputs"].items()
        }
        return run_step(work, {**given, "steps.python.outputs.python-path": sys.executable}, variables)

    return run


@pytest.mark.parametrize(("before", "after"), [("", ""), ("/opt/own", ":/opt/own")])
def test_each_step_of_the_action_lets_its_python_find_its_library(repo, tmp_path, before, after):
    programs = ["tool cache/x64/bin/python", "sitegen-venv/bin/python", "sitegen-venv/bin/sitegen"]
    write(tmp_path, dict.fromkeys(programs, '#!/bin/sh\necho "$LD_LIBRARY_PATH"'))
    for program in programs:
        (tmp_path / program).chmod(0o755)
    context = {f"inputs.{name}": rest["default"] for name, rest in ACTION["inputs"].items()}
    context["steps.python.outputs.python-path"] = str(tmp_path / programs[0])
    variables = {"RUNNER_TEMP": tmp_path, "LD_LIBRARY_PATH": before}
    printed = [run_step(step, context, variables).stdout for step in ACTION["runs"]["steps"] if "run" in step]
    assert "".join(printed).splitlines() == [f"{tmp_path}/tool cache/x64/lib{after}"] * 3


def test_the_action_builds_a_public_site_by_default(repo, run_action):
    commit_all(add_review(repo))
    assert run_action().returncode == 0
    assert (repo / "site/index.html").is_file()
    assert not mentions(repo / "site", TITLE)


def test_the_action_takes_every_input_as_plain_text(repo, run_action):
    odd = "-my $(touch hacked) reviews"
    (add_review(repo) / "docs/reviews").rename(repo / odd)
    add_review(repo, "second", title="Refunds round down", date="2026-04-01")
    switches = {"public": "false", "summary": "true", "gate": "true"}
    done = run_action(
        roots=f" {odd}\r\n\ndocs/reviews\n", output="-a b", bundle="a b.zip", since="2026-03-15", **switches
    )
    assert done.returncode == 1, done.stderr
    assert mentions(repo / "-a b", TITLE)
    assert "Refunds round down" in (repo / "summary.md").read_text(encoding="utf-8")
    assert "1 since 2026-03-15" in done.stderr
    assert (repo / "a b.zip").is_file()
    assert not (repo / "hacked").exists()


def test_the_action_fails_when_strict_and_on_a_switch_that_it_does_not_know(repo, run_action):
    add_broken_review(add_review(repo))
    done = run_action(public="yes")
    assert (done.returncode, done.stdout) == (2, "::error::The input public must be true or false.\n")
    assert not (repo / "site").exists()
    assert "--strict fails" in run_action(strict="true").stderr
