import http.client
import os
import re
import subprocess
import sys
import time
import types
import webbrowser

import pytest

from sitegen.cli import serve
from sitegen.cli.serve import Rebuilder
from sitegen.publish.serve import open_server
from tests.support import cli, commit_all, git, load, write
from tests.support.publishing import add_review, mentions


@pytest.fixture
def server(repo, tmp_path):
    with open_server(tmp_path / "served", 0) as server:
        yield server


@pytest.fixture
def rebuilder(server):
    return Rebuilder(server, (), public=False, quiet=False)


def test_a_new_changed_or_deleted_review_is_built(repo, server, rebuilder):
    add_review(repo)
    rebuilder.refresh()
    for title in ("Refunds round down", "Refunds round upwards"):
        add_review(repo, "second", title=title)
        rebuilder.refresh()
        assert mentions(server.folder, title)
    (repo / "docs/reviews/second.json").unlink()
    rebuilder.refresh()
    assert not mentions(server.folder, "Refunds round")


def test_nothing_is_built_while_no_input_changes(repo, server, rebuilder):
    add_review(repo)
    rebuilder.refresh()
    edition = server.edition
    write(repo, {"src/app.py": "", "docs/reviews/.DS_Store": ""})
    rebuilder.refresh()
    assert server.edition == edition != ""


def test_a_triage_decision_is_built(repo, server, rebuilder):
    add_review(repo)
    rebuilder.refresh()
    assert cli("triage", load().issues[0].id, "accepted", "--reason", "Priced in by finance").exit_code == 0
    rebuilder.refresh()
    assert mentions(server.folder, "Priced in by finance")


def test_a_commit_that_fixes_an_issue_is_built(repo, server, rebuilder):
    commit_all(write(add_review(repo), {"src/first.py": "a = 1\n"}), "2026-03-01T12:00:00Z")
    rebuilder.refresh()
    edition, trailer = server.edition, f"Fixes: {load().issues[0].id}"
    git(repo, "commit", "--allow-empty", "-m", f"Apply the voucher\n\n{trailer}", date="2026-03-02T12:00:00Z")
    rebuilder.refresh()
    assert mentions(server.folder, "Apply the voucher")
    assert server.edition != edition


def test_a_change_to_cited_code_is_built_and_reloads_only_if_a_page_changes(repo, server, rebuilder):
    commit_all(write(add_review(repo), {"src/first.py": "a = 1\n"}), "2026-03-01T12:00:00Z")
    rebuilder.refresh()
    edition = server.edition
    write(repo, {"notes.txt": "Unrelated"})
    rebuilder.refresh()
    assert server.edition == edition
    (repo / "src/first.py").unlink()
    git(repo, "add", "-A")
    rebuilder.refresh()
    assert server.edition != edition


def test_an_acceptance_that_expires_is_built(repo, server, rebuilder, monkeypatch):
    add_review(repo)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1775044800")
    cli("triage", load().issues[0].id, "accepted", "--reason", "For now", "--until", "2026-04-01")
    rebuilder.refresh()
    edition = server.edition
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1775044800 + 86400))
    rebuilder.refresh()
    assert server.edition != edition


@pytest.mark.parametrize("name", ["sitegen.toml", "sitegen-triage.toml"])
def test_a_broken_file_of_ours_is_named_once_and_the_last_site_stays(repo, server, rebuilder, capsys, name):
    add_review(repo)
    rebuilder.refresh()
    write(repo, {name: "[oops"})
    rebuilder.refresh()
    rebuilder.refresh()
    assert capsys.readouterr().err.count("not valid TOML") == 1
    assert name in server.problem
    assert mentions(server.folder, "Totals ignore the discount")
    write(repo, {name: ""})
    rebuilder.refresh()
    assert server.problem == ""


def test_it_waits_for_the_first_run(repo, server, rebuilder):
    rebuilder.refresh()
    assert "No review run" in server.problem
    add_review(repo)
    rebuilder.refresh()
    assert (server.folder / "index.html").is_file()


def test_a_missing_root_ends_it_at_once(repo):
    result = cli("serve", "nowhere", "--port", "0")
    assert result.exit_code == 2
    assert "nowhere does not exist" in result.stderr


def test_it_opens_a_browser_rebuilds_and_ends_well_on_ctrl_c(repo, monkeypatch):
    add_review(repo)
    opened, pauses = [], []

    def sleep(seconds):
        if pauses:
            raise KeyboardInterrupt
        pauses.append(seconds)
        add_review(repo, "second")

    monkeypatch.setattr(serve, "time", types.SimpleNamespace(sleep=sleep, monotonic=time.monotonic))
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    result = cli("serve", "--port", "0", "--open")
    assert result.exit_code == 0
    assert f"Serving at {opened[0]}" in result.stderr
    assert "Rebuilt: 2 runs" in result.stderr
    assert not (repo / "site").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask a process to end")
def test_it_serves_the_public_site_and_leaves_nothing_when_told_to_end(repo, tmp_path):
    add_review(repo)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    command = [sys.executable, "-m", "sitegen", "serve", "--port", "0", "--quiet", "--public"]
    variables = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=variables) as process:
        try:
            port = re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1]
            connection = http.client.HTTPConnection("127.0.0.1", int(port), timeout=30)
            connection.request("GET", "/")
            assert connection.getresponse().status == 200
            assert not mentions(scratch, "Totals ignore the discount")
        finally:
            process.terminate()
    assert process.returncode == 0
    assert not list(scratch.iterdir())
