import pytest

from sitegen.model import Location, Praise, Snippet
from sitegen.model.ids import path_run_id, stated_run_id
from tests.readers.ultra.artifacts import SESSION, agent_file, finding, run_files, summary
from tests.support.reading import codes, details, errors, read_one, states, without

SUMMARY = f"{SESSION}/SUMMARY.json"
CODE = f"{SESSION}/review-code.json"


def alone(repo, *findings, **changes):
    return read_one(repo, {CODE: agent_file(findings=list(findings), **changes)})


def test_a_sound_run_is_read_in_full_with_no_diagnostic(repo):
    run = read_one(repo, {**run_files(), f"{SESSION}/SUMMARY.md": "# Review"}, checking=True)
    assert (run.id, run.path) == (stated_run_id("ultra-review", SESSION), SESSION)
    assert (run.title, run.review, run.round, run.date) == (
        "feat-refunds",
        "feat-refunds",
        1,
        "2026-03-10T09:05:00Z",
    )
    assert (run.verdict, run.is_whole, run.diagnostics) == ("comment", True, ())
    assert run.verdict_basis.reasons == (
        "Ultra Review's rule gives COMMENT: 1 P1 finding is open, and no P0.",
    )
    assert run.declared_counts == {"critical": 0, "high": 1, "medium": 0, "low": 0}
    agent, coordinator = run.agents
    assert (agent.model, agent.duration_seconds, agent.scope) == ("model-a", 1.5, ("shop/gateway.py",))
    assert (coordinator.role, run.reports[0].agent) == ("coordinator", coordinator.name)
    assert run.praise == (Praise(text="Amounts are integers", agent="review-code"),)
    (found,), (candidate,) = run.findings, run.candidates
    assert (found.severity, found.stated_severity, found.confidence) == ("high", "P1", 90)
    assert found.snippets == (
        Snippet(code="    except GatewayError:\n        pass", path="shop/gateway.py", line=40),
    )
    assert (found.candidates, found.origin.path, candidate.origin.path) == ((candidate.id,), SUMMARY, CODE)


def test_without_a_summary_the_agents_findings_stand_under_the_rule(repo):
    run = alone(repo, finding())
    assert (run.verdict, run.verdict_basis.stated, run.date) == ("comment", None, "2026-03-10T09:04:00Z")
    assert ([f.status for f in run.findings], run.candidates, codes(run)) == (["open"], (), [])


@pytest.mark.parametrize(
    ("priorities", "verdict"),
    [
        ("", "approve"),
        ("P2 P3", "approve"),
        ("P1 P1 P1", "comment"),
        ("P1 P1 P1 P1", "request_changes"),
        ("P0", "request_changes"),
        ("P0-RESOLVED", "approve"),
        ("P2 dire", "incomplete"),
    ],
)
def test_the_rule(repo, priorities, verdict):
    findings = [finding(number, severity=word) for number, word in enumerate(priorities.split())]
    assert alone(repo, *findings).verdict == verdict


def test_remapping_changes_the_severity_and_not_the_rule(repo):
    (repo / "sitegen.toml").write_text('[severity.ultra-review]\nP1 = "critical"')
    run = read_one(repo, run_files())
    assert (run.counts, run.declared_counts["critical"], codes(run)) == ({"critical": 1}, 1, [])


@pytest.mark.parametrize("findings", [None, []])
def test_a_summary_that_declares_findings_and_lists_none_gives_way_to_the_agents(repo, findings):
    edited = {**summary(top_findings=[finding(title="An excerpt")]), "findings": findings}
    run = read_one(repo, {**run_files(), SUMMARY: edited})
    assert [found.title for found in run.findings] == ["Gateway errors are swallowed"]
    assert "missing-section" in codes(run)
    assert (run.is_whole, details(run)) == (True, {})


def test_an_excerpt_alone_is_shown_and_is_never_the_findings(repo):
    run = read_one(repo, {SUMMARY: without(summary(), "findings") | {"top_findings": [finding()]}})
    assert (run.findings, run.has_gaps, states(run)["review-code"]) == ((), True, "missing")
    assert "Gateway errors" in details(run)["Top findings"]


def test_a_summary_edited_after_fixes_keeps_its_verdict_and_is_counted_from_its_list(repo):
    edited = summary([finding(severity="P0")], verdict="APPROVE", verdict_note="Fixed by hand.")
    edited["summary"] |= {"by_severity": {"P0": 0, "P0_resolved": 1}, "resolution_notes": "See the commit."}
    run = read_one(repo, {**run_files(), SUMMARY: edited})
    assert (run.verdict, run.verdict_basis.computed) == ("approve", "request_changes")
    assert (run.counts, run.declared_counts) == ({"critical": 1}, {"critical": 0})
    assert codes(run, "review-coordinator") == ["count-mismatch", "verdict-mismatch"]
    assert (run.summary, details(run)) == ("Fixed by hand.\n\nSee the commit.", {"P0 resolved": "1"})


def test_the_rule_stands_in_for_a_verdict_that_is_no_word_of_the_format(repo):
    run = read_one(repo, run_files(verdict="RESOLVED"))
    assert (run.verdict, run.verdict_basis.stated, codes(run)) == (
        "comment",
        "RESOLVED",
        ["verdict-in-prose"],
    )


@pytest.mark.parametrize(
    ("stated", "verdict"),
    [("ERROR", "incomplete"), ("timed_out", "incomplete"), ("REJECT", "request_changes")],
)
def test_the_rule_never_approves_what_the_coordinator_did_not(repo, stated, verdict):
    assert read_one(repo, run_files(agents=[], findings=[], verdict=stated)).verdict == verdict


@pytest.mark.parametrize(
    ("stated", "state"),
    [("INCOMPLETE", "failed"), ("ERROR", "failed"), ("Error paths are sound", "complete")],
)
def test_an_agent_may_give_its_failure_as_its_verdict(repo, stated, state):
    run = alone(repo, verdict=stated)
    assert (states(run)["review-code"], run.is_whole) == (state, state == "complete")


def test_a_summary_in_prose_is_shown_and_its_flat_counts_are_checked(repo):
    run = read_one(repo, run_files(summary="All but one fixed.", p0=0, p1=0, total=1))
    assert (run.summary, run.declared_counts) == ("All but one fixed.", {"critical": 0, "high": 0})
    assert codes(run) == ["count-mismatch"]


@pytest.mark.parametrize(
    ("marks", "status"),
    [
        ({"severity": "P1-RESOLVED"}, "fixed"),
        ({"status": "Fixed in iter2"}, "fixed"),
        ({"resolved": True}, "fixed"),
        ({"status": "false_positive"}, "rejected"),
        ({"status": "not fixed"}, "open"),
        ({"status": "fixed partially"}, "open"),
        ({"status": "resolved in part"}, "open"),
        ({"status": "Fixed in iter2, but regressed"}, "open"),
        ({"status": "Rejected by me: not a bug"}, "rejected"),
        ({"severity": "P1 (deferred)"}, "open"),
    ],
)
def test_a_finding_may_be_marked_after_the_review(repo, marks, status):
    (found,) = read_one(repo, run_files(findings=[finding(**marks)])).findings
    assert (found.severity, found.status) == ("high", status)


@pytest.mark.parametrize("failed", ["review-tests", {"agent": "review-tests", "reason": "No turns left"}])
def test_a_failed_agent_shows_only_in_the_summary(repo, failed):
    run = read_one(repo, run_files(failed=[failed]))
    assert (states(run)["review-tests"], run.verdict, run.is_whole) == ("failed", "comment", False)
    assert [(d.code, d.agent, d.recorded) for d in run.diagnostics] == [
        ("agent-failed", "review-tests", True)
    ]


@pytest.mark.parametrize(("count", "whole"), [(0, True), (2, False)])
def test_failed_agents_that_are_only_counted_still_count(repo, count, whole):
    assert read_one(repo, run_files(summary={"agents_run": 1, "agents_failed": count})).is_whole is whole


def test_an_agent_that_ran_and_left_no_file_is_missing(repo):
    run = read_one(repo, run_files(ran=["code", "review-tests"]))
    assert states(run) == {
        "review-code": "complete",
        "review-tests": "missing",
        "review-coordinator": "complete",
    }


def test_a_summary_kept_alone_speaks_for_its_agents(repo):
    run = read_one(repo, run_files(agents=[]))
    assert (len(run.findings), run.is_whole, codes(run, "review-code")) == (1, True, ["missing-artifact"])


@pytest.mark.parametrize("broken", [[], {"findings": None}, {"findings": "none"}, {"findings": ["text"]}])
def test_an_agent_file_without_its_list_never_looks_clean(repo, broken):
    value = broken and {**agent_file(findings=[], verdict="APPROVE"), **broken}
    run = read_one(repo, {**run_files(findings=[], verdict="APPROVE"), CODE: value})
    assert run.has_gaps
    assert errors(run)


@pytest.mark.parametrize("broken", [{}, [], '{"session": "'])
def test_a_broken_summary_leaves_the_agents_findings_and_an_incomplete_run(repo, broken):
    run = read_one(repo, {**run_files(), SUMMARY: broken})
    assert (run.verdict, len(run.findings), states(run)["review-coordinator"]) == ("incomplete", 1, "failed")
    assert run.id == stated_run_id("ultra-review", SESSION)


def test_a_run_of_which_nothing_can_be_read_is_dated_and_named_by_its_folder(repo):
    run = read_one(repo, {CODE: "{"})
    assert (run.verdict, run.date, run.review) == ("incomplete", "2026-03-10T09:00:00Z", "feat-refunds")
    assert run.id == path_run_id("ultra-review", f"docs/reviews/{SESSION}")


@pytest.mark.parametrize(
    ("stated", "place"),
    [
        ({"file": ".\\shop\\a.py", "line_end": 44}, Location(path="shop/a.py", line=40, end_line=44)),
        ({"file": "shop/a.py:7-9", "line": None}, Location(path="shop/a.py", line=7, end_line=9)),
        ({"file": "/home/dev/shop/api/a.py", "line": "12"}, Location(path="api/a.py", line=12)),
        ({"file": ["shop/a.py"], "line": None}, Location(path="shop/a.py")),
        ({"line": 0}, Location(path="shop/gateway.py")),
        ({"file": "N/A"}, None),
    ],
)
def test_places_as_agents_write_them(repo, stated, place):
    assert alone(repo, finding(**stated)).findings[0].locations == ((place,) if place else ())


def test_nothing_that_an_agent_wrote_is_lost(repo):
    odd = finding(
        confidence="high", code_snippet=["a", " b"], claude_md_rule="errors", effort="small", title=" "
    )
    run = alone(repo, odd, summary="Mostly sound.", limitations=["Tests were not run."])
    (found,), (agent,) = run.findings, run.agents
    assert (found.confidence, found.stated_confidence, found.snippets[0].code) == (None, "high", "a\n b")
    assert found.title == "A declined refund looks like a paid one"
    assert details(found) == {"CLAUDE.md rule": "errors", "Effort": "small"}
    assert (agent.summary, details(agent)) == ("Mostly sound.", {"Limitations": "- Tests were not run."})


def test_praise_that_the_coordinator_left_out_stays_with_its_agent(repo):
    run = read_one(repo, run_files(positive_observations=["Money is handled well"]))
    assert run.praise == (Praise(text="Money is handled well"),)
    assert details(run.agents[0]) == {"Also liked": "- Amounts are integers"}
