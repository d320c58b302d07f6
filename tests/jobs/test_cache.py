"""However a build is done, it gives the same bytes."""

import os
import shutil
import sqlite3
import subprocess
import sys
from itertools import count, islice

import pytest

from benchmarks.generate import write_runs
from benchmarks.history import reviews
from sitegen.analysis.traits import Traits, pack_traits
from sitegen.jobs import workers
from sitegen.jobs.cache import Cache
from sitegen.jobs.workers import JobInfo, results
from sitegen.model import base
from tests.support import EXAMPLE, cached_text, cli, load, write
from tests.support.records import finding

REVIEW = {"findings": [{"title": "Slow", "severity": "low", "file": "a.py", "description": "ticket-4711"}]}


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SITEGEN_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def build(tmp_path, cache_folder):
    project = shutil.copytree(EXAMPLE, tmp_path / "parcelpost")

    def built(*flags):
        site = tmp_path / "site"
        shutil.rmtree(site, ignore_errors=True)
        assert cli("build", project, "-o", site, *flags).exit_code == 0
        return contents(site)

    built.project = project
    return built


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_cold_cached_serial_and_parallel_builds_give_the_same_bytes(build, cache_folder, monkeypatch):
    monkeypatch.setenv("SITEGEN_JOBS", "1")
    serial = build("--no-cache")
    assert not cache_folder.exists()
    assert build() == serial
    with monkeypatch.context() as patch:
        patch.setattr("sitegen.collect.batch.Intake.read", None)
        patch.setattr("sitegen.render.markdown.render_document", None)
        assert build() == serial
    monkeypatch.setenv("SITEGEN_JOBS", "2")
    assert build("--no-cache") == serial


def test_the_hash_seed_changes_nothing_and_a_script_needs_no_main_guard(build, tmp_path):
    script = write(tmp_path, {"run.py": "import sitegen, sys\nsitegen.build(sys.argv[1], sys.argv[2])\n"})
    environment = {**os.environ, "PYTHONHASHSEED": "7", "SITEGEN_JOBS": "2"}
    command = [sys.executable, script / "run.py", build.project, tmp_path / "other"]
    subprocess.run(command, env=environment, check=True, timeout=300)
    assert contents(tmp_path / "other") == build("--no-cache")


def test_a_changed_input_is_never_answered_from_the_cache(build):
    before = build()
    write(build.project, {"docs/reviews/2027-01-01-review.json": REVIEW})
    for file in build.project.rglob("SUMMARY.json"):
        file.write_text(file.read_text().replace('"P1"', '"P3"'))
    assert before != build() == build("--no-cache")


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"junk", lambda data: data[: len(data) // 2], lambda data: data.replace(b"\xa7", b"\xa8")],
    ids=["replaced", "cut", "altered"],
)
def test_a_corrupt_cache_changes_nothing(build, cache_folder, spoil):
    expected = build()
    files = list(cache_folder.rglob("*.sqlite"))
    assert files
    for file in files:
        file.write_bytes(spoil(file.read_bytes()))
    assert build() == expected


def test_a_cache_that_is_in_use_or_cannot_be_made_is_done_without(build, cache_folder):
    expected = build()
    file = next(cache_folder.rglob("*.sqlite"))
    other_build = sqlite3.connect(file, isolation_level=None)
    other_build.execute("BEGIN EXCLUSIVE")
    assert build() == expected
    assert file.exists()
    other_build.close()
    shutil.rmtree(cache_folder)
    cache_folder.write_text("")
    assert build() == expected


def test_the_cache_holds_no_unredacted_text_even_after_a_pattern_is_added(repo, cache_folder):
    secret = "ghp_" + "a1B2c3" * 6
    write(repo, {"docs/reviews/review.json": {**REVIEW, "summary": f"Found {secret} in the log."}})
    cli("build")
    assert b"ticket-4711" in cached_text(cache_folder)
    assert secret.encode() not in cached_text(cache_folder)
    write(repo, {"sitegen.toml": "[redact]\npatterns = ['ticket-\\d+']"})
    cli("export", "json")
    assert b"ticket-4711" not in cached_text(cache_folder)


def test_the_cache_of_a_project_long_unused_is_removed(repo, cache_folder):
    old = write(cache_folder / f"project-{'0' * 16}", {"x.sqlite": ""})
    stranger = write(cache_folder / "not-ours", {"x": ""})
    for folder in (old, stranger):
        os.utime(folder, (0, 0))
    cli("export", "json")
    assert (old.exists(), stranger.exists()) == (False, True)


def test_work_goes_on_when_a_worker_dies(monkeypatch):
    parent = os.getpid()

    def work(job):
        if job == 3 and os.getpid() != parent:
            os._exit(1)
        return bytes([job])

    monkeypatch.setenv("SITEGEN_JOBS", "2")
    jobs = [(job, JobInfo(b"", 1_000_000)) for job in range(200)]
    assert list(results(work, jobs, Cache())) == [(job, bytes([job])) for job in range(200)]


def test_known_results_come_first_unless_they_are_wanted_in_order(tmp_path):
    jobs = [(job, JobInfo(job.encode(), 1)) for job in "abc"]
    for in_order, expected in (False, "bac"), (True, "abc"):
        cache = Cache(tmp_path / expected)
        cache.put(b"b", b"known")
        cache.close(prune=False)
        done = dict(results(str.encode, jobs, Cache(tmp_path / expected), in_order=in_order))
        assert ("".join(done), done["b"]) == (expected, b"known")


def test_workers_start_only_for_enough_work(monkeypatch):
    monkeypatch.delenv("SITEGEN_JOBS", raising=False)
    monkeypatch.setattr("loky.cpu_count", lambda: 64)
    assert [workers.worker_count(megabytes << 20) for megabytes in (1, 1000)] == [1, 8]


def test_what_is_worked_out_beside_the_reading_is_what_analysis_would_find():
    findings = [item for run in load(EXAMPLE).runs for item in run.findings]
    findings.append(finding("缓存 XSS\u00a0в `a b.py`", description="__init__ \u2003 ﬁle\tx.y"))
    packed, fresh = Traits({item.id: pack_traits(item) for item in findings}), Traits()
    for item in findings:
        assert packed.terms(item) == fresh.terms(item)
        assert packed.is_about_security(item) == fresh.is_about_security(item)


def test_a_large_history_keeps_repeated_text_once_and_is_the_same(monkeypatch):
    expected = load(EXAMPLE)
    monkeypatch.setattr("sitegen.collect.reading._WORTH_SHARING", 0)
    monkeypatch.setattr("sitegen.model.base._made", count())
    base._first_given.cache_clear()  # Earlier tests may have left a record there whose text has dropped out.
    history = load(EXAMPLE)
    assert history == expected
    first, second, *_ = next(run for run in history.runs if run.source == "ultra-review").findings
    assert first.origin is second.origin
    claims = [claim for run in history.runs for claim in (*run.findings, *run.candidates)]
    quoted = [snippet.code for claim in claims for snippet in claim.snippets]
    assert len(set(map(id, quoted))) == len(set(quoted)) < len(quoted)


def test_cached_matches_are_those_of_a_fresh_analysis_wherever_a_run_is_added(repo, monkeypatch):
    runs = list(islice(reviews(3), 14))
    write_runs(repo, runs[:4] + runs[5:12])
    load()
    for added in (runs[12:], runs[4:5]):
        write_runs(repo, added)
        assert load() == load(cache=False)
    expected = load(cache=False)
    assert sum(len(issue.links) for issue in expected.issues) > 50
    monkeypatch.setattr("sitegen.analysis.matching.best_match", None)
    assert load() == expected
