import os
import subprocess
import sys
import threading
import webbrowser

import pytest

from sitegen.cli import COMMANDS, build
from sitegen.publish.folder import staging_folder
from tests.support import cli, write
from tests.support.publishing import add_broken_review, add_review, contents, mentions, run_sitegen


def test_it_writes_the_site_and_sums_it_up_on_standard_error(repo):
    result = cli("build", add_review(repo))
    assert (result.exit_code, result.stdout) == (0, "")
    assert mentions(repo / "site", "Totals ignore the discount")
    assert "Open issues  1 (1 high)" in result.stderr
    assert "is blocked by the gate" in result.stderr
    assert f"Site         site{os.sep}index.html (" in result.stderr


def test_a_rebuild_says_what_changed(repo):
    add_review(add_review(repo), "second", title="Refunds round down")
    cli("build")
    assert "; 0 changed)" in cli("build", "--no-cache").stderr
    (repo / "docs/reviews/second.json").unlink()
    assert " removed)" in cli("build").stderr


def test_quiet_prints_errors_only(repo):
    add_review(repo)
    assert cli("build", "--quiet").stderr == ""
    add_broken_review(repo)
    (line,) = cli("build", "--quiet").stderr.splitlines()
    assert line.startswith("ERROR: docs/reviews/broken.json")


def test_a_broken_artifact_fails_only_a_strict_build_and_the_rest_is_built(repo):
    assert cli("build", "--strict", add_review(repo)).exit_code == 0
    assert cli("build", add_broken_review(repo)).exit_code == 0
    result = cli("build", "--strict", "-o", "strict")
    assert result.exit_code == 2
    assert "--strict fails on the 1 error above" in result.stderr
    assert mentions(repo / "strict", "Totals ignore the discount")
    assert cli("build", "--strict", "--public").exit_code == 2


def test_a_public_build_leaves_nothing_of_a_full_one_behind(repo):
    cli("build", add_review(repo))
    assert "Withheld     1 of 1 issue" in cli("build", "--public").stderr
    assert not mentions(repo / "site", "Totals ignore the discount")


def test_no_run_is_an_error_and_writes_nothing(repo):
    result = cli("build")
    assert result.exit_code == 2
    assert "No review run was found in docs/reviews" in result.stderr
    assert not (repo / "site").exists()


def test_a_site_inside_a_root_is_not_read_back(repo):
    add_review(repo)
    cli("build", "-o", "docs/reviews/site")
    before = contents(repo / "docs/reviews/site/runs")
    assert "Runs         1\n" in cli("build", "-o", "docs/reviews/site").stderr
    assert contents(repo / "docs/reviews/site/runs") == before


@pytest.mark.parametrize("found", [True, False])
def test_open_shows_the_home_page_or_says_where_it_is(repo, monkeypatch, found):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or found)
    result = cli("build", "--open", add_review(repo))
    assert opened == [(repo / "site/index.html").resolve().as_uri()]
    assert ("No browser was found" in result.stderr) != found


@pytest.mark.parametrize(("limit", "word"), [(10**9, "near"), (10, "over")])
def test_it_warns_of_the_size_limit_of_pages(repo, monkeypatch, limit, word):
    assert "GitHub Pages" not in cli("build", add_review(repo)).stderr
    monkeypatch.setattr(build, "_NEAR_PAGES_LIMIT", 8)
    monkeypatch.setattr(build, "_PAGES_LIMIT", limit)
    assert f", {word} the " in cli("build").stderr


def test_it_says_that_it_waits_for_another_build(repo, monkeypatch):
    add_review(repo)
    said, waiting = [], threading.Event()
    monkeypatch.setattr(build, "say", lambda message: (said.append(message), waiting.set()))
    second = threading.Thread(target=cli, args=("build",))
    with staging_folder(repo / "site"):
        second.start()
        assert waiting.wait(60)
    second.join()
    assert said[0].startswith("Waiting for another build")
    assert (repo / "site/index.html").is_file()


def test_ctrl_c_is_not_taken_for_a_gate_that_blocks(repo, monkeypatch):
    def interrupted(*_, **__):
        yield "index.html", b""
        raise KeyboardInterrupt

    monkeypatch.setattr(build, "render_site", interrupted)
    assert cli("build", add_review(repo)).exit_code == 130
    assert not (repo / "site").exists()


def test_pitfall_8_no_name_in_the_site_is_one_that_pages_drops(repo):
    findings = [
        {"title": f"Unused import in {path}", "severity": "low", "file": path, "line": 1}
        for path in ("pkg/__init__.py", ".github/ci.yml")
    ]
    review = {"reviewer": "_claude", "findings": findings}
    write(repo, {"docs/reviews/_a.json": review, "docs/reviews/_notes/.plan.md": "# Notes"})
    assert cli("build").exit_code == 0
    assert mentions(repo / "site", "__init__.py")
    assert [file.name for file in (repo / "site").rglob("[_.]*")] == [".nojekyll"]


def test_pitfall_9_a_cp1252_console_gets_escapes_and_no_traceback(repo):
    add_broken_review(add_review(repo), "审查")
    done = run_sitegen("build", "-o", "站点", PYTHONIOENCODING="cp1252:strict")
    assert done.returncode == 0
    assert rb"ERROR: docs/reviews/\u5ba1\u67e5.json" in done.stderr
    assert (repo / "站点/index.html").is_file()


def test_the_build_goes_on_when_nobody_reads_its_messages(repo):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "sitegen", "build", add_review(repo)]
    done = subprocess.run(command, stderr=writer, check=False)
    os.close(writer)
    assert done.returncode == 0
    assert (repo / "site/index.html").is_file()


@pytest.mark.parametrize("words", [(), *((name,) for name in COMMANDS)], ids=["group", *COMMANDS])
def test_help_has_examples(words):
    examples = cli(*words, "--help").stdout.partition("Examples:")[2]
    assert " ".join(("sitegen", *words)) in examples


def test_an_unknown_command_is_wrong_usage():
    result = cli("console")
    assert result.exit_code == 2
    assert "No such command" in result.stderr
