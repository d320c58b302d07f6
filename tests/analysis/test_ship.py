import pytest

from sitegen.analysis.public import public_view
from sitegen.model import Diagnostic, Event
from tests.support import cli
from tests.support.gating import add, review
from tests.support.issues import follow
from tests.support.planning import changed, planned
from tests.support.records import finding, run

GAP = Diagnostic(level="warning", code="unaccounted", message="Marks.", root="docs", path="a.md", gap=True)
LEAK = finding("Leak")


@pytest.mark.parametrize(
    ("one_run", "answer", "words", "passes"),
    [
        (run("a"), "yes", "No issue is open", True),
        (run("a", finding("Typo", "low")), "yes", "within the gate's limits: 1 low", True),
        (run("a", LEAK), "no", "1 high issue, where the gate allows none. `sitegen gate --all`", False),
        (run("a", finding("Odd", "unknown")), "unknown", "1 open issue has no severity", True),
        (run("a", verdict="incomplete"), "unknown", "`sitegen check`", False),
        (run("a", LEAK, verdict="incomplete"), "no", "incomplete", False),
        (run("a", LEAK, subject="proposal"), "yes", "No issue is open", True),
        (run("a", LEAK, subject="proposal", subject_guessed=True), "unknown", "about a plan", False),
    ],
)
def test_the_answer_and_its_reason(one_run, answer, words, passes):
    history = planned(follow(one_run))
    assert (history.ship.answer, history.gate.passed) == (answer, passes)
    assert words in " ".join(history.ship.reasons)
    assert public_view(history).ship == history.ship


def test_a_likely_fix_blocks_the_gate_and_leaves_the_answer_open():
    history = changed(follow(run("a", LEAK)), "Leak", outlook="likely_fixed")
    assert (planned(history).ship.answer, planned(history).gate.passed) == ("unknown", False)
    assert "1 high issue is only likely fixed. `sitegen verify`" in planned(history).ship.reasons[0]
    assert planned(history, block_on_high=False).ship.answer == "yes"


def test_a_fix_that_no_run_states_lifts_the_finding():
    history = follow(run("a", LEAK))
    events = (*history.issues[0].events, Event(kind="fixed", state="fixed", severity="high"))
    fixed = planned(changed(history, "Leak", state="fixed", events=events))
    assert (fixed.newest_gate.passed, fixed.runs[0].gate.passed, fixed.ship.answer) == (True, True, "yes")


def test_a_document_that_may_hold_findings_blocks_every_gate():
    history = planned(follow(run("a")).model_copy(update={"diagnostics": (GAP,)}))
    assert (history.newest_gate.passed, history.gate.passed, history.ship.answer) == (False, False, "unknown")


def test_no_run_is_no_yes():
    assert planned(follow()).ship.answer == "unknown"


def test_unrated_findings_block_once_the_setting_is_on():
    checked = run("a", finding("Odd", "unknown"))
    history = planned(follow(checked), block_on_unrated=True)
    assert history.newest_gate.reasons == ("1 unrated finding, where the gate allows none.",)
    assert history.newest_gate.blocking == history.gate.blocking == (checked.findings[0].id,)
    assert history.ship.answer == "unknown"


def test_the_summary_of_a_build_leads_with_the_answer(repo):
    add(repo, {"login.md": review("2026-03-01", sql="Critical")})
    first, second, *_ = (line for line in cli("build").stderr.splitlines() if line.startswith("  "))
    assert (first.split(), second.split()[:3]) == (["Can", "we", "ship?", "No"], ["1", "critical", "issue,"])
