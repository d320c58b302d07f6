import json

import pytest

from tests.readers.council.artifacts import RUN, bundle, candidate, findings, run_files, status, verdict
from tests.support.reading import codes, errors, mutations, read_one, states, truncations, without


def failing(stage="codex", log="", **recorded):
    files = {path: value for path, value in run_files().items() if f"/{stage}/" not in path}
    record = status(stage, **{"success": False, **recorded})
    return {**files, f"{RUN}/{stage}/status.json": record, f"{RUN}/{stage}/stderr.log": log}


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [
        ({"timed_out": True, "exit_code": 124}, ["agent-timeout"]),
        ({"failure_reason": "timeout", "success": None}, ["agent-timeout"]),
        ({"exit_code": 2, "attempts": 2}, ["agent-failed", "agent-retried"]),
        ({"missing_artifacts": ["findings.json"], "retried": True}, ["agent-retried", "missing-artifact"]),
        ({"validation_errors": [{"path": "$", "message": "Bad."}, None]}, ["validation-failed"]),
        (
            {"warnings": ["Slow.", {"message": "Quiet."}, ""]},
            ["agent-failed", "agent-warning", "agent-warning"],
        ),
    ],
)
def test_what_the_orchestrator_recorded_is_a_diagnostic_on_that_agent(repo, recorded, expected):
    run = read_one(repo, failing(**recorded))
    assert (codes(run), states(run)["codex"], run.is_whole) == (expected, "failed", False)
    assert {(d.agent, d.recorded, d.level) for d in run.diagnostics} == {("codex", True, "warning")}
    assert (
        run.verdict_basis.reasons[-1]
        == "The verdict rests on half the council: only claude gave a valid review."
    )
    assert errors(read_one(repo, failing(**recorded), checking=True))


def test_output_that_failed_validation_is_kept_and_its_agent_is_invalid(repo):
    record = status("judge", success=False, validation_errors=[{"path": "mood", "message": "Unknown key"}])
    run = read_one(repo, {**run_files(), f"{RUN}/judge/status.json": record})
    assert (states(run)["judge"], [found.status for found in run.findings]) == ("invalid", ["unverified"])
    assert [item.message for item in run.diagnostics] == ["`mood`: Unknown key"]


def test_a_judge_whom_no_reviewer_left_anything_is_skipped(repo):
    files = {
        path: value for path, value in failing(exit_code=1).items() if "/codex/" in path or "run.json" in path
    }
    run = read_one(repo, files)
    assert (run.verdict, states(run)) == (
        "incomplete",
        {"claude": "missing", "codex": "failed", "judge": "skipped"},
    )


@pytest.mark.parametrize(
    ("lost", "state", "code"),
    [
        (["done.json", "status.json"], "invalid", "missing-artifact"),
        (["findings.json"], "missing", "missing-artifact"),
        (["findings.json", "done.json", "status.json"], "failed", "agent-failed"),
    ],
)
def test_a_stage_that_lacks_files_is_not_complete(repo, lost, state, code):
    run = read_one(repo, without(run_files(), *(f"codex/{name}" for name in lost)))
    assert (states(run)["codex"], codes(run, "codex")) == (state, [code])


def test_a_sentinel_is_held_to_its_status_and_counts(repo):
    files = run_files()
    files[f"{RUN}/codex/done.json"]["finding_count"] = 5
    files[f"{RUN}/claude/done.json"]["status"] = "aborted"
    run = read_one(repo, files)
    assert (codes(run, "codex"), states(run)["codex"], states(run)["claude"]) == (
        ["count-mismatch"],
        "complete",
        "failed",
    )


@pytest.mark.parametrize("broken", [{}, [], {"summary": "Fine."}, {"findings": "none"}])
def test_output_without_its_list_never_looks_clean(repo, broken):
    run = read_one(
        repo,
        {**run_files(ruling=verdict([], overall_verdict="approve")), f"{RUN}/codex/findings.json": broken},
    )
    assert (run.has_gaps, states(run)["codex"] == "complete") == (True, False)


def test_the_check_fails_a_departure_only_in_the_version_that_enforces_its_schemas(repo):
    odd = [candidate(severity="critical", effort="small")]
    later = read_one(repo, without(run_files(claude=odd), "report.md"), checking=True)
    assert (codes(later, "claude"), errors(later)) == (
        ["missing-artifact", "unknown-field", "unknown-value"],
        [],
    )
    bound = run_files(claude=odd, review_id="labels", run_id=RUN)
    assert errors(read_one(repo, bound, checking=True)) == ["unknown-field", "unknown-value"]
    assert errors(read_one(repo, bound)) == []


def test_a_file_that_names_another_run_is_reported(repo):
    run = read_one(repo, {**run_files(), f"{RUN}/claude/findings.json": findings(run_id="earlier")})
    assert (codes(run, "claude"), run.stated_id) == (["id-mismatch"], RUN)


def test_only_the_tail_of_a_failed_stages_errors_is_kept(repo):
    log = "".join(f"line {number}\n" for number in range(50)) + "x" * 600 + "\n\x1b[31mquota spent\x1b[0m\n"
    run = read_one(repo, {**failing(log=log), f"{RUN}/claude/stderr.log": "chatter"})
    lines = run.agents[1].error_tail.split("\n")
    assert (len(lines), lines[-3:], run.agents[0].error_tail) == (
        20,
        ["line 49", "[600 characters]", "quota spent"],
        "",
    )


def test_a_tail_never_starts_inside_a_private_key(repo):
    log = "\n".join(
        ["-----BEGIN PRIVATE KEY-----", *["c2VjcmV0"] * 30, "-----END PRIVATE KEY-----", "denied"]
    )
    assert read_one(repo, failing(log=log)).agents[1].error_tail == "denied"


def test_pitfall_6_stages_that_differ_in_letter_case_stay_apart(repo):
    files = {**run_files(), f"{RUN}/Claude/findings.json": findings(listed=[candidate(title="Another")])}
    run = read_one(repo, files)
    if len(list((repo / "docs/reviews" / RUN).glob("[Cc]laude"))) < 2:
        pytest.skip("this disk ignores letter case")
    assert [c.agents[0] for c in run.candidates] == ["Claude", "claude", "claude", "codex", "codex"]


def test_pitfall_9_odd_bytes_in_logs_and_json_are_read(repo):
    text = json.dumps(findings(listed=[candidate(title="Half \ud83d")]))
    run = read_one(
        repo, {**failing(log=b"bad \x81\x8d byte"), f"{RUN}/claude/findings.json": text.encode("utf-16")}
    )
    assert run.candidates[0].title == "Half \ufffd"
    assert run.agents[1].error_tail.split()[::2] == ["bad", "byte"]


def test_pitfall_10_no_location_is_needed_and_half_a_file_fails_only_its_reviewer(repo):
    listed = [without(candidate(), "files"), candidate(2, files=[{"path": "post/a.py", "line": None}])]
    half = f"{RUN}/codex/findings.json"
    run = read_one(repo, {**run_files(claude=listed), half: json.dumps(findings("codex"))[:200]})
    assert [[place.line for place in c.locations] for c in run.candidates] == [[], [None]]
    assert (len(run.findings), states(run)["codex"], run.is_whole) == (1, "failed", False)
    assert [(d.path, "ends too early" in d.message) for d in run.diagnostics if d.gap] == [(half, True)]


@pytest.mark.parametrize("folder", [RUN, "any-name"])
def test_a_truncated_file_never_leaves_its_run_whole(repo, folder):
    files = {
        **run_files(folder),
        f"{folder}/bundle.json": bundle(),
        f"{folder}/judge/runtime.json": {"stage": "judge"},
    }
    assert read_one(repo, files).is_whole
    for path, damaged in truncations(files):
        assert not read_one(repo, damaged).is_whole, path


@pytest.mark.parametrize("files", [run_files(), {f"{RUN}/bundle.json": bundle()}])
def test_mutated_artifacts_always_give_their_run(repo, files):
    for number, mutant in enumerate(mutations(files, 40)):
        run = read_one(repo, mutant, checking=number % 2 == 0)
        assert all(found.title.strip() for found in run.findings)
