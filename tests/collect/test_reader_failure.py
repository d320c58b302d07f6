"""A bug in a reader costs the files that it was reading, and nothing else."""

import pytest

from sitegen.readers import other_json
from sitegen.readers import other_json as json_run
from tests.support import load, write

REVIEW = {"findings": [{"title": "Slow", "severity": "low"}]}
FILES = {"a/review.json": REVIEW, "a/notes.md": "# Notes", "b/scan.sarif": {"runs": [{"results": []}]}}


def fail(*_, **__):
    raise KeyError("title")


@pytest.mark.parametrize(
    ("module", "function", "named"),
    [
        (json_run, "Run", "a/review.json"),
        (other_json, "finding_lists", "a/review.json"),
        (other_json, "checkout_hint", "a"),
    ],
    ids=["reading", "recognising a file", "after taking it"],
)
def test_an_unforeseen_exception_is_a_gap_and_the_rest_is_built(repo, monkeypatch, module, function, named):
    monkeypatch.setattr(module, function, fail)
    write(repo / "docs/reviews", FILES)
    history = load(cache=False)
    (failure,) = history.diagnostics
    assert (failure.level, failure.code, failure.path, failure.gap) == ("error", "reader-failed", named, True)
    assert "KeyError: 'title'" in failure.message
    assert [(file.path, file.fate) for file in history.files] == [
        ("a/notes.md", "read"),
        ("a/review.json", "not_understood"),
        ("b/scan.sarif", "read"),
    ]
    assert not history.runs[-1].gate.passed


def test_the_cause_is_one_redacted_line(repo, monkeypatch):
    def quote_the_input(*_, **__):
        raise ValueError("bad \x1b\ud83d Project-Falcon\nsecond line")

    monkeypatch.setattr(json_run, "Run", quote_the_input)
    write(repo, {"docs/reviews/review.json": REVIEW, "sitegen.toml": 'redact.patterns = ["Project-Falcon"]'})
    message = load(cache=False).diagnostics[0].message
    assert "ValueError: bad \ufffd? " in message
    assert "Falcon" not in message
    assert "second line" not in message
