import json
from collections import Counter
from functools import cache

from tests.support import CORPUS, corpus_root, load, needs_corpus

pytestmark = needs_corpus


@cache
def history_of(name):
    return load(corpus_root(name))


def test_rechecks_close_the_findings_that_they_name_and_no_others():
    history = history_of("ultra-anima")
    runs = {run.id: run for run in history.runs}
    findings = {finding.id: finding for run in history.runs for finding in run.findings}
    closed = [
        (runs[issue.events[-1].run], findings[issue.id])
        for issue in history.issues
        if not issue.is_open and issue.events[-1].run and runs[issue.events[-1].run].partial
    ]
    assert Counter(run.review.split("-")[1] for run, _ in closed) == {"12": 16, "24": 4}
    for run, finding in closed:
        # A recheck shortens titles, but keeps their first two words or the finding's id.
        assert any(
            entry.subject.stated_id == finding.stated_id
            or entry.subject.title.split()[:2] == finding.title.split()[:2]
            for entry in run.resolutions
            if entry.outcome == "fixed"
        ), finding.title


def test_the_table_in_a_rechecks_summary_closes_the_findings_that_it_names():
    issues = history_of("ultra-anima").issues
    closing = [issue.evidence[issue.events[-1].evidence].ref for issue in issues if issue.state == "fixed"]
    assert sum("task-20" in ref and "SUMMARY.md" in ref for ref in closing) == 12


def test_labelled_pairs_are_linked_or_kept_apart():
    right, total = Counter(), Counter()
    for answers in sorted(CORPUS.glob("*/answers.json")):
        for pair in json.loads(answers.read_text(encoding="utf-8")).get("pairs", []):
            first, second = (issue_at(answers.parent.name, *pair[side]) for side in "ab")
            total[pair["same"]] += 1
            right[pair["same"]] += (first is not None and first == second) == pair["same"]
    assert total == {True: 26, False: 22}
    assert right[True] >= 22
    assert right[False] >= 21


def issue_at(name, path, line):
    findings = [f for run in history_of(name).runs for f in run.findings if f.origin.path == path]
    nearest = min(findings, key=lambda finding: abs(finding.origin.line - line))
    return nearest.issue if abs(nearest.origin.line - line) <= 2 else None
