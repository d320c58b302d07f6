import pytest

from sitegen.analysis.redaction import redact
from sitegen.collect.batch import Collection
from sitegen.model import Document, Report, Run, Snippet
from sitegen.model.urls import document_url
from sitegen.project.settings import Settings
from tests.support import corpus_root, load, needs_corpus
from tests.support.planting import TOKEN, filled
from tests.support.records import finding, run


def settings(*patterns):
    return Settings.model_validate({"redact": {"patterns": patterns}})


def test_every_text_field_of_a_run_is_redacted():
    ours = {"id": "json-0", "url": "u", "date": None, "changes": {}, "issue": None, "related_issue_ids": ()}
    full = filled(Run, f"see {TOKEN} in /home/ada/x", **ours)
    candidate = full.candidates[0].model_copy(update={"id": full.findings[0].candidates[0]})
    full = full.model_copy(update={"candidates": (candidate,)})

    redacted, count = redact(Collection(runs=[full]), Settings())

    (result,) = redacted.runs
    assert TOKEN not in result.model_dump_json()
    assert "ada" not in result.model_dump_json()
    assert count > 2 * full.model_dump_json().count(TOKEN) - 5
    assert result.findings[0].candidates == (result.candidates[0].id,)
    assert redact(redacted, Settings()) == (redacted, 0)


def test_a_field_that_is_added_later_is_redacted_unasked():
    class Richer(Run):
        labels: dict[str, str]

    before = Richer(**dict(run("a")), labels={"key": TOKEN})
    assert redact(Collection(runs=[before]), Settings())[0].runs[0].labels == {"key": "[redacted]"}


def test_a_record_without_secrets_is_not_copied():
    clean, leaky = finding("Slow query"), finding(f"Leaks {TOKEN}")
    runs = [run("a", clean, declared_counts={"high": 1}), run("b", clean, leaky)]
    redacted, count = redact(Collection(runs=runs), Settings())
    assert redacted.runs[0] is runs[0]
    assert redacted.runs[1].findings[0] is runs[1].findings[0]
    assert count == 1


def test_a_pattern_cannot_break_ids_dates_or_scales():
    before = run("a", finding("A high wall"), date="2026-03-01")
    (after,) = redact(Collection(runs=[before]), settings(r"\d+", "high", "json"))[0].runs
    assert (after.id, after.url, after.date, after.source) == (before.id, before.url, before.date, "json")
    assert (after.findings[0].id, after.findings[0].severity) == (before.findings[0].id, "high")
    assert after.findings[0].title == "A [redacted] wall"


def test_a_password_also_goes_where_its_run_quotes_it_bare():
    leaky = finding("Rotate tr0ub4dor3.", snippets=(Snippet(code='PASSWORD = "tr0ub4dor3"'),))
    (after,) = redact(Collection(runs=[run("a", leaky)]), Settings())[0].runs
    assert after.findings[0].title == "Rotate [redacted]."


def test_a_secret_also_goes_where_a_reader_changed_its_case():
    text = "AKIA" + "Q7W4Z2Q7W4Z2Q7W4 in /Users/ada/shop"
    (after,) = redact(Collection(runs=[run("a", summary=text, mode=text.lower())]), Settings())[0].runs
    assert after.mode == after.summary == "[redacted] in ~/shop"


def test_a_findings_origin_still_names_its_report():
    path = "acme/review.md"
    before = run("a", finding("Slow", origin={"path": path}), reports=(Report(title="", path=path, text=""),))
    (after,) = redact(Collection(runs=[before]), settings("acme"))[0].runs
    assert after.findings[0].origin.path == after.reports[0].path != path


def test_a_documents_address_does_not_keep_what_its_path_lost():
    documents = [
        Document(root="docs", path=path, title="Notes", url=document_url(f"docs/{path}"))
        for path in ("acme1.md", "acme2.md", "other.md")
    ]
    urls = [item.url for item in redact(Collection(documents=documents), settings(r"acme\d"))[0].documents]
    assert "acme" not in "".join(urls)
    assert len(set(urls)) == 3
    assert urls[2] == documents[2].url


@needs_corpus
@pytest.mark.parametrize("name", ["json-tdd-playbook", "markdown-clawbench", "markdown-houseplan-card"])
def test_reviews_that_only_talk_of_passwords_and_tokens_lose_nothing(name):
    assert load(corpus_root(name)).redactions == 0
