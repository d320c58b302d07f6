import json

import pytest

from tests.support import CHECKOUT, load, write

# Written by version 1, and never to be written again: every later release must open it.
VERSION_1 = CHECKOUT / "tests/fixtures/version-1/archived-run.json"


@pytest.fixture
def document():
    return json.loads(VERSION_1.read_bytes())


def archived(repo, content, name=None):
    name = name or f"sitegen-archive/{json.loads(VERSION_1.read_bytes())['run']['id']}.json"
    return load(write(repo / "docs/reviews", {name: content}))


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_a_version_1_file_opens_with_every_value(repo, document):
    history = archived(repo, VERSION_1.read_bytes())
    (run,) = history.runs
    assert holds(run.model_dump(mode="json"), document["run"])
    assert run.archived
    assert history.diagnostics == ()


def test_a_file_is_known_outside_the_archive_folder_and_a_namesake_is_not_taken(repo, document):
    other = {"findings": [{"title": "Slow query", "severity": "low"}]}
    write(repo / "docs/reviews", {"json-0123456789ab.json": other})
    runs = archived(repo, document, f"old/{document['run']['id']}.json").runs
    assert sorted(run.archived for run in runs) == [False, True]


def test_what_only_analysis_may_say_is_not_taken_from_the_file(repo, document):
    document["run"] |= {"url": "../../x.html", "changes": {"previous": "nothing"}}
    document["run"]["findings"][0] |= {"issue": "other", "withheld": True}
    (run,) = archived(repo, document).runs
    assert (run.url, run.changes.previous) == (f"runs/{run.id}/index.html", None)
    assert (run.findings[0].issue, run.findings[0].withheld) == (run.findings[0].id, False)


def test_todays_severity_settings_apply(repo, document):
    write(repo, {"sitegen.toml": "[severity.review-council]\np1 = 'low'"})
    assert archived(repo, document).runs[0].findings[0].severity == "low"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file.update(version=2), "a newer sitegen"),
        (lambda file: file.update(format="other"), "not a run that sitegen archived"),
        (lambda file: file["run"].update(id="../up"), "run's id"),
        (lambda file: file["run"].update(date="yesterday"), "ISO 8601"),
        (lambda file: file["run"].update(verdict=3), "run.verdict"),
        (lambda file: file["run"].update(findings=[]), "a finding that it does not hold"),
        (lambda file: file["run"].update(candidates=[]), "a candidate that it does not hold"),
        (lambda file: file["run"].update(findings=file["run"]["findings"] * 2), "one id"),
        (lambda file: file["run"]["findings"][0].update(id="x y"), "finding's id"),
        (lambda file: file["run"]["agents"][0].update(duration_seconds="inf"), "duration"),
    ],
)
def test_a_damaged_file_is_named_with_its_cause_and_does_not_look_clean(repo, document, damage, cause):
    damage(document)
    (run,) = archived(repo, document).runs
    assert cause in run.diagnostics[0].message
    assert run.has_gaps
    assert not run.gate.passed


def test_a_cut_file_of_no_known_run_is_an_error_of_the_history(repo):
    history = archived(repo, VERSION_1.read_bytes()[:300], "sitegen-archive/copy.json")
    assert [(item.code, item.gap) for item in history.diagnostics] == [("invalid-json", True)]


@pytest.mark.parametrize(
    ("damage", "cause"), [({"url": "../x.html"}, "address"), ({"date": "May"}, "ISO 8601")]
)
def test_a_damaged_document_is_an_error_that_names_its_cause(repo, damage, cause):
    fields = {"root": "docs/reviews", "path": "a.md", "title": "A", "url": "documents/a/index.html", **damage}
    file = {"format": "sitegen-archive", "version": 1, "document": fields}
    history = archived(repo, file, "sitegen-archive/document-0123456789ab.json")
    assert history.documents == () and cause in history.diagnostics[0].message
