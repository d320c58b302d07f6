import pytest

from sitegen.model import Agent, Decision, Diagnostic, GateDefinition, Plan, VerdictBasis
from tests.support.issues import follow
from tests.support.planning import changed, planned
from tests.support.records import finding, run

GAP = Diagnostic(level="error", code="invalid-json", message="Cut off.", path="a.json", gap=True)
MISCOUNT = Diagnostic(level="warning", code="count-mismatch", message="3, not 2.", path="a.md", gap=True)
LENIENT = Plan(ci_gate_definition=GateDefinition(block_on_high=False, max_medium_issues=1))


def gate_of(one_run, **settings):
    return planned(follow(one_run), **settings).runs[0].gate


def test_blocks_on_critical_and_high_and_names_the_gravest_first():
    checked = run("a", finding("Slow"), finding("Crash", "critical"), finding("Typo", "medium"))
    gate = gate_of(checked)
    assert not gate.passed
    assert gate.reasons == (
        "1 critical finding, where the gate allows none.",
        "1 high finding, where the gate allows none.",
    )
    assert gate.blocking == (checked.findings[1].id, checked.findings[0].id)
    assert gate.limits_from == "default"


@pytest.mark.parametrize(
    ("status", "passed"),
    [("open", False), ("contested", False), ("unverified", False), ("fixed", True), ("rejected", True)],
)
def test_counts_only_live_findings(status, passed):
    assert gate_of(run("a", finding("Slow", status=status))).passed is passed


def test_settings_override_the_runs_own_limits_key_by_key():
    checked = run("a", finding("Slow"), finding("Typo", "medium"), finding("Name", "medium"), plan=LENIENT)
    own = gate_of(checked)
    assert (own.reasons, own.limits_from) == (("2 medium findings, where the gate allows 1.",), "run")
    chosen = gate_of(checked, max_medium_issues=2)
    assert (chosen.passed, chosen.limits_from) == (True, "settings")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"verdict": "incomplete"}, "The run is incomplete."),
        ({"diagnostics": (MISCOUNT,)}, "The review's own totals differ from the findings that it lists."),
        ({"diagnostics": (MISCOUNT, GAP)}, "It may have findings that could not be read."),
        ({"diagnostics": (GAP,)}, "It may have findings that could not be read."),
        ({"diagnostics": (GAP.model_copy(update={"gap": False}),)}, "One of its artifacts has an error."),
        ({"agents": (Agent(name="codex", state="failed"),)}, "1 agent gave no valid report: codex."),
        ({"verdict": "request_changes"}, "The run's own verdict asks for changes."),
        ({"verdict": "blocked"}, "The run's own verdict blocks the change."),
    ],
)
def test_a_run_without_findings_can_block(fields, reason):
    assert gate_of(run("a", **fields)).reasons == (reason,)


def test_a_long_list_of_failed_agents_is_cut_short():
    agents = tuple(Agent(name=name, state="missing") for name in "abcdefgh")
    assert gate_of(run("a", agents=agents)).reasons[0].endswith("a, b, c, d, e and 3 more.")


def test_a_verdict_does_not_block_when_switched_off_or_computed():
    assert gate_of(run("a", verdict="blocked"), block_on_verdict=False).passed
    assert gate_of(run("a", verdict="blocked", verdict_basis=VerdictBasis(computed="blocked"))).passed


@pytest.mark.parametrize(
    ("state", "in_force", "passed"),
    [("fixed", True, True), ("accepted", True, True), ("accepted", False, False), ("open", True, False)],
)
def test_triage_lifts_a_finding_while_it_holds(state, in_force, passed):
    decision = Decision(finding="f-1", state=state, reason="Why", in_force=in_force)
    history = changed(follow(run("a", finding("Slow"))), "Slow", decision=decision)
    assert planned(history).runs[0].gate.passed is passed


def test_the_historys_gate_counts_each_open_issue_once():
    slow = finding("The cart query is slow", path="cart.py")
    history = planned(follow(run("a", slow), run("b", slow), run("c", review="other")))
    assert history.runs[-1].gate.passed
    assert history.gate.reasons == ("1 high issue, where the gate allows none.",)
    assert history.gate.blocking == (history.issues[0].id,)


def test_the_historys_gate_blocks_until_a_failed_review_is_run_again():
    failed = run("a", verdict="incomplete", date="2026-01-01")
    assert not planned(follow(failed, run("b", review="other"))).gate.passed
    assert not planned(follow(failed, run("b"))).gate.passed
    assert planned(follow(failed, run("b", date="2026-01-02"))).gate.passed


@pytest.mark.parametrize(
    ("gaps", "reason"),
    [
        ([GAP], "One review's last run is incomplete or could not be read in full."),
        ([GAP, GAP], "The last runs of 2 reviews are incomplete or could not be read in full."),
        ([MISCOUNT], "One review's own totals differ from the findings that it lists."),
        ([MISCOUNT, MISCOUNT], "In 2 reviews, the stated totals differ from the findings listed."),
    ],
)
def test_the_historys_gate_and_plan_say_why_reviews_may_have_more(gaps, reason):
    runs = (run(name, review=name, diagnostics=(gap,)) for name, gap in zip("ab", gaps, strict=False))
    history = planned(follow(*runs))
    assert history.gate.reasons == (reason,)
    assert reason in history.plan.executive_summary


def test_the_historys_gate_blocks_on_an_unread_file_of_no_run():
    history = planned(follow().model_copy(update={"diagnostics": (GAP,)}))
    assert history.gate.reasons == ("1 file of no run may have findings that could not be read.",)
