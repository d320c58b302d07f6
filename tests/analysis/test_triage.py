import shutil
from pathlib import Path

import pytest
import tomlkit

from sitegen.analysis.triage.file import SCHEMAS, TRIAGE_NAME, read_entries
from sitegen.errors import ConfigError
from tests.support import write
from tests.support.issues import follow, with_evidence
from tests.support.records import finding, run

VERSION_1 = Path(__file__).parent / "fixtures/triage-v1" / TRIAGE_NAME
APRIL_FIRST = "1775044800"
TITLE = "The cart total overflows on large orders"
ENTRY = '[[decision]]\nfinding = "f-1a"\nstate = "accepted"\nreason = "Café"\n'


@pytest.fixture(autouse=True)
def _today(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", APRIL_FIRST)


def report(day, **fields):
    return run(f"day{day}", finding(TITLE, path="src/cart.py", line=4, **fields), date=f"2026-03-{day:02}")


def triaged(runs, *decisions):
    """Each decision is on the first finding, unless it names another."""
    entries = [{"finding": runs[0].findings[0].id, "reason": "Why", **decision} for decision in decisions]
    write(".", {TRIAGE_NAME: tomlkit.dumps({"decision": entries})})
    return with_evidence(follow(*runs))


def course(history):
    [issue] = history.issues
    assert issue.state == issue.events[-1].state
    return [(event.kind, event.state, event.date and event.date[5:10]) for event in issue.events]


def test_a_version_1_file_opens(repo):
    shutil.copy(VERSION_1, repo)
    findings = [
        finding("Cart total overflows"),
        finding("Slow checkout query"),
        finding("Retry loop never ends", path="src/retry.py"),
        finding("Typo in the receipt", status="unverified"),
    ]
    history = with_evidence(follow(run("a", *findings)))
    assert [issue.state for issue in history.issues] == ["fixed", "accepted", "rejected", "open"]
    assert history.issues[1].decision.until == "2026-06-30"
    assert history.diagnostics == ()


@pytest.mark.parametrize("state", ["fixed", "accepted", "rejected"])
def test_a_decision_on_one_finding_holds_for_its_issue(repo, state):
    history = triaged([report(1), report(2)], {"state": state, "date": "2026-03-02"})
    assert course(history)[1:] == [("reported", "open", "03-02"), (state, state, "03-02")]
    [issue] = history.issues
    assert (issue.events[-1].run, issue.events[-1].note, issue.decision.in_force) == (None, "Why", True)


def test_an_issue_keeps_its_findings_anchor(repo):
    assert triaged([report(1)], {"state": "fixed"}).issues[0].url == follow(report(1)).issues[0].url


@pytest.mark.parametrize(
    "known", [{"date": "2026-03-05"}, {"date": "2026-12-31", "last_run": report(1).id}, {}], ids=str
)
def test_a_later_report_reopens_what_was_marked_fixed(repo, known):
    history = triaged([report(1), report(9)], {"state": "fixed", **known})
    assert [kind for kind, _, _ in course(history)] == ["reported", "fixed", "back"]
    [issue] = history.issues
    assert (issue.state, issue.regressed, issue.decision.in_force) == ("open", True, False)
    assert (history.runs[1].changes.back, history.runs[1].changes.unchanged) == ((issue.id,), ())
    dates = [event.date for event in issue.events]
    assert dates == sorted(dates)


def test_a_report_dated_in_the_future_does_not_undo_a_decision_that_knew_it(repo):
    history = triaged(
        [report(1), report(9)], {"state": "fixed", "date": "2026-03-05", "last_run": report(9).id}
    )
    assert course(history)[-1] == ("fixed", "fixed", "03-09")


@pytest.mark.parametrize("state", ["accepted", "rejected"])
def test_a_later_report_reopens_nothing_else(repo, state):
    history = triaged([report(1), report(9)], {"state": state, "date": "2026-03-05"})
    assert course(history)[1:] == [(state, state, "03-05"), ("reported", state, "03-09")]


def test_an_accepted_issue_can_still_be_fixed_and_has_nothing_left_to_expire(repo):
    decision = {"state": "accepted", "date": "2026-03-05", "until": "2026-03-20"}
    assert course(triaged([report(1), report(9, status="fixed")], decision))[-1] == (
        "fixed",
        "fixed",
        "03-09",
    )


def test_an_acceptance_holds_through_its_last_day_and_then_ends(repo):
    assert triaged([report(1)], {"state": "accepted", "until": "2026-04-01"}).issues[0].state == "accepted"
    runs = [report(1), report(9), report(20)]
    history = triaged(runs, {"state": "accepted", "date": "2026-03-05", "until": "2026-03-09"})
    assert course(history)[2:] == [
        ("reported", "accepted", "03-09"),
        ("reopened", "open", "03-10"),
        ("reported", "open", "03-20"),
    ]
    assert not history.issues[0].decision.in_force


def test_the_last_decision_holds_and_the_earlier_stay_in_the_timeline(repo):
    history = triaged([report(1)], {"state": "rejected"}, {"state": "open"})
    assert [kind for kind, _, _ in course(history)] == ["reported", "rejected", "reopened"]
    assert (history.issues[0].state, history.issues[0].regressed) == ("open", False)


def test_open_overrules_a_judge_until_a_run_closes_the_issue(repo):
    decision = {"state": "open", "date": "2026-03-05"}
    assert triaged([report(1, status="rejected")], decision).issues[0].state == "open"
    assert triaged([report(1), report(9, status="fixed")], decision).issues[0].state == "fixed"


def test_a_decision_outlives_its_run_by_title_and_path(repo):
    decision = {"finding": "f-00", "state": "accepted", "title": TITLE.upper(), "path": ".\\src\\cart.py"}
    assert triaged([report(9)], decision).issues[0].state == "accepted"


@pytest.mark.parametrize(
    ("path", "cause"), [("other.py", "no finding has"), ("src/cart.py", "2 issues have")]
)
def test_a_decision_that_finds_no_single_issue_is_a_warning(repo, path, cause):
    twins = run("a", *(finding(TITLE, path="src/cart.py", line=line) for line in (4, 400)))
    history = triaged([twins], {"finding": "f-00", "state": "accepted", "title": TITLE, "path": path})
    [warning] = history.diagnostics
    assert (warning.level, warning.code, warning.path) == ("warning", "unmatched-decision", TRIAGE_NAME)
    assert cause in warning.message
    assert {issue.state for issue in history.issues} == {"open"}


def test_reasons_and_titles_are_redacted(repo):
    text = "See /home/maria/notes.txt"
    history = triaged(
        [report(1)], {"state": "fixed", "reason": text}, {"finding": "f-0", "state": "open", "title": text}
    )
    assert "maria" not in history.model_dump_json()
    assert history.redactions == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_the_file_as_windows_saves_it_and_people_type_it(repo, encoding):
    text = ENTRY.replace("accepted", " Accepted").replace("f-1a", "F-1A") + 'until = "2026-05-01 10:00"\n'
    write(repo, {TRIAGE_NAME: text.replace("\n", "\r\n").encode(encoding)})
    [entry] = read_entries(repo)
    assert (entry.finding, entry.state, entry.reason, entry.until) == (
        "f-1a",
        "accepted",
        "Café",
        "2026-05-01",
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ENTRY.encode("cp1252"), "Save it again as UTF-8"),
        (f"version = 2\n{ENTRY}", "later sitegen"),
        (ENTRY + ENTRY.replace("accepted", "acepted"), "decision 2, state: .* Did you mean 'accepted'"),
        (ENTRY.replace("reason", "Reason"), "reason: it is missing\n.* Did you mean 'reason'"),
        (ENTRY.replace("[[decision]]", "[[decisions]]"), "Did you mean 'decision'"),
        (ENTRY.replace("[[decision]]", "[decision]"), "double brackets"),
        (ENTRY.replace("f-1a", "SEC-1"), "no finding's id"),
        (ENTRY.replace("Café", " "), "must not be empty"),
        (ENTRY.replace('"Café"', "“Café”"), "line 4.*typographic"),
        (ENTRY + 'path = "src\\cart.py"', "backslash"),
        (ENTRY + 'until = "01/02/2026"', "like 2026-03-31"),
        (ENTRY + "until = 01/02/2026\n", "like 2026-03-31"),
        (ENTRY + "date = 0001-01-01T00:00:00+09:00", "not a likely date"),
        (ENTRY.replace("accepted", "fixed") + "until = 2026-05-01", "decision 1: `until` goes only"),
        (f"<<<<<<< HEAD\n{ENTRY}", "merge conflict"),
        ("version = ", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_cause(repo, content, message):
    write(repo, {TRIAGE_NAME: content})
    with pytest.raises(ConfigError, match=f"(?s){TRIAGE_NAME}.*{message}"):
        read_entries(repo)


def test_a_wrong_source_date_epoch_is_named(repo, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "yesterday")
    with pytest.raises(ConfigError, match="SOURCE_DATE_EPOCH"):
        triaged([report(1)], {"state": "accepted", "until": "2026-04-01"})


def test_the_schema_requires_a_finding_a_state_and_a_reason():
    schema = SCHEMAS["sitegen-triage"].model_json_schema()
    assert schema["$defs"]["DecisionEntry"]["required"] == ["finding", "state", "reason"]
