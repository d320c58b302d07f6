"""The example shows what its README says it does."""

from collections import Counter

import pytest

from sitegen.analysis.answers import standings
from sitegen.analysis.lifecycle import follow_issues
from sitegen.analysis.traits import Traits
from sitegen.pipeline import read_history
from sitegen.project import open_project
from tests.support import EXAMPLE, load


@pytest.fixture(scope="module")
def history():
    return load(EXAMPLE / "docs/reviews")


def test_it_has_each_format_and_nothing_unread(history):
    sources = {"ultra-review", "reviewctl", "review-council", "refactorstack", "markdown"}
    assert {run.source for run in history.runs} == sources
    assert len(history.runs) == 15
    assert [document.path for document in history.documents] == ["README.md"]
    assert not history.diagnostics


def test_two_agents_fail_and_a_judge_rejects_a_claim(history):
    failed = {agent.name for run in history.runs for agent in run.agents if agent.state == "failed"}
    assert failed == {"codex", "review-tests"}
    assert [f.status for run in history.runs for f in run.findings].count("rejected") == 1


def test_two_problems_come_back(history):
    assert sorted(issue.severity for issue in history.issues if issue.regressed) == ["critical", "high"]


def test_the_newest_run_quotes_the_sources(history):
    for finding in max(history.runs, key=lambda run: run.date).findings:
        [location], [snippet] = finding.locations, finding.snippets
        lines = (EXAMPLE / location.path).read_text(encoding="utf-8").split("\n")[location.line - 1 :]
        assert " ".join(" ".join(lines).split()).startswith(" ".join(snippet.code.split()))


def test_its_stored_answers_all_hold():
    project = open_project([EXAMPLE])
    history = follow_issues(read_history(project), Traits(), project)
    verdicts = Counter(each.answer.verdict for each in standings(history, project) if each.proof)
    assert verdicts == {"open": 5, "fixed": 2, "unknown": 1}
