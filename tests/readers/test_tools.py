"""The files of local reviewers and linters."""

import json

import pytest

from sitegen.model.ids import FindingIds, path_run_id
from tests.support import SHARED, cli, load, write
from tests.support.reading import codes, mutations, read_all, read_one, states

LEAK = "The refund is sent twice"
RULE = "=" * 76
START = {"type": "review_context", "reviewType": "all", "currentBranch": "retry"}
FOUND = {
    "type": "finding",
    "severity": "major",
    "fileName": "src/pay.py",
    "codegenInstructions": f"Verify each finding first.\n\nIn @src/pay.py around lines 31 - 33, {LEAK}.",
    "suggestions": ["send_once()"],
}
END = {"type": "complete", "status": "review_completed", "findings": 1}
OLDER = f"{RULE}\nFile: src/pay.py\nLine: 31 to 33\nType: potential_issue\nSeverity: major\n\n"
NEWER = f"{'─' * 72}\n  major [Payments]\n  → src/pay.py:31-33\n\n  {LEAK}.\n\n  It retries.\n\n"
BANNER = "Starting CodeRabbit review in plain text mode...\n\nReviewing\n\n"
CODEX = (
    f"One fault.\n\nReview comment:\n\n- [P1] {LEAK} — /home/runner/work/shop/shop/src/pay.py:31-33\n  Why.\n"
)
SPAN = {"start": {"line": 31}, "end": {"line": 33}}
DIAGNOSTIC = {"message": LEAK, "location": {"path": "src/pay.py", "range": SPAN}}
POSITIONS = {"path": "src/pay.py", "positions": {"begin": SPAN["start"], "end": SPAN["end"]}}
QUALITY = {"description": LEAK, "check_name": "twice", "severity": "major", "location": POSITIONS}
CLAUDE = {"file": "src/pay.py", "line": 31, "summary": LEAK, "failure_scenario": "It retries."}
KEY_ISSUE = {"relevant_file": "src/pay.py\n", "issue_content": LEAK, "start_line": 31, "end_line": 33}
SUGGESTION = {
    "relevant_file": "src/pay.py",
    "one_sentence_summary": LEAK,
    "score": 9,
    "relevant_lines_start": 31,
    "relevant_lines_end": 33,
}


def lines(*values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


@pytest.mark.parametrize(
    ("name", "content", "agent"),
    [
        ("a.jsonl", lines(START, {"type": "heartbeat"}, FOUND, END), "coderabbit"),
        ("a.json", f"A new version is out\n{lines(START, FOUND, END)}", "coderabbit"),
        ("a.txt", lines(START, FOUND, END), "coderabbit"),
        ("a.json", [START, FOUND, END], "coderabbit"),
        ("a.txt", f"{BANNER}{OLDER}Comment:\n{LEAK}.\n\nIt retries.\n\nReview completed ✔", "coderabbit"),
        ("a.md", f"{OLDER}Prompt for AI Agent:\nIn src/pay.py at line 31, {LEAK}.", "coderabbit"),
        ("a.log", NEWER.replace("major", "\x1b[1;31mmajor\x1b[0m"), "coderabbit"),
        (
            "a.md",
            f"# Gate\n\n```\nConnecting to CodeRabbit... 7s elapsed\n{NEWER}"
            "Review complete\n1 finding ✔\n```\n",
            "coderabbit",
        ),
        ("a.txt", CODEX, "codex"),
        ("a.md", CODEX.replace("\n", "\r\n"), "codex"),
        ("a.log", f"OpenAI Codex v0.9\n# thinking\ncodex\n{CODEX}{CODEX}", "codex"),
        (
            "a.json",
            {"source": {"name": "paylint"}, "severity": "ERROR", "diagnostics": [DIAGNOSTIC]},
            "paylint",
        ),
        ("a.rdjsonl", lines({**DIAGNOSTIC, "severity": 1, "source": {"name": "paylint"}}), "paylint"),
        ("a.json", [QUALITY], "code-quality"),
        ("a.json", {"code_suggestions": [SUGGESTION]}, "pr-agent"),
    ],
)
def test_each_tools_file_gives_the_finding_whole(repo, name, content, agent):
    run = read_one(repo, {name: content})
    (item,) = run.findings
    assert (item.title, item.severity, item.agents) == (LEAK, "high", (agent,))
    assert [(at.path, at.line, at.end_line) for at in item.locations] == [("src/pay.py", 31, 33)]
    assert (states(run), codes(run), cli("gate").exit_code) == ({agent: "complete"}, [], 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", [CLAUDE]),
        ("a.json", {"level": "high", "findings": [CLAUDE]}),
        ("a.md", f"```json\n{json.dumps([CLAUDE])}\n```\n"),
    ],
)
def test_claudes_list_is_unrated_and_described_by_its_scenario(repo, name, content):
    (item,) = read_one(repo, {name: content}).findings
    assert (item.title, item.severity, item.description, item.agents) == (
        LEAK,
        "unknown",
        "It retries.",
        ("claude",),
    )


def test_pr_agents_security_concern_is_a_finding_unless_it_says_no(repo):
    for concern, titles in (("No", [LEAK]), ("The key is logged.", [LEAK, "The key is logged"])):
        review = {"review": {"key_issues_to_review": [KEY_ISSUE], "security_concerns": concern}}
        assert [item.title for item in read_one(repo, {"a.json": review}).findings] == titles


@pytest.mark.parametrize(
    ("concern", "count"),
    [
        ("false", 0),
        ("No security concerns", 0),
        ("None found", 0),
        ("No check of the token on the admin route", 1),
        ("No, but the token is logged in plain text", 1),
    ],
)
def test_pr_agents_security_concern_may_start_with_no(repo, concern, count):
    review = {"review": {"key_issues_to_review": [], "security_concerns": concern}}
    assert len(read_one(repo, {"a.json": review}).findings) == count


@pytest.mark.parametrize(
    "report",
    [
        {"key_issues_to_review": [], "security_concerns": "The key is logged."},
        {"key_issues_to_review": [{"issue_header": "Bug", "issue_content": "The key is logged."}]},
        {"findings": [{"title": "The key is logged"}], "analysis_summary": {"review_completed": True}},
    ],
)
def test_a_known_tools_finding_needs_no_severity_or_place(repo, report):
    assert [item.title for item in read_one(repo, {"a.json": report}).findings] == ["The key is logged"]


def test_coderabbits_text_keeps_its_fix_and_prompt_and_a_ticked_task(repo):
    text = f"{OLDER}Comment:\n{LEAK}.\n\nIt retries.\n\n🐛 Proposed fix\n\n-a\n+b\n\n[x] Task:\nAdd a key."
    (item,) = read_one(repo, {"a.txt": text}).findings
    assert (item.description, item.agent_prompt, item.status) == ("It retries.", "Add a key.", "fixed")
    assert "-a\n+b" in item.suggestion


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", lines(START, {**END, "findings": 0})),
        ("a.txt", f"{BANNER}Review completed: No findings ✔"),
        ("codex.txt", "I did not identify any regressions in this patch."),
        ("a.json", {"source": {"name": "paylint"}, "diagnostics": []}),
        ("a.rdjson", {"source": {"name": "paylint"}}),
        ("a.rdjsonl", ""),
        ("a.json", {"key_issues_to_review": [], "security_concerns": "No"}),
        ("a.json", {"findings": [], "analysis_summary": {"review_completed": True}}),
        ("gl-code-quality-report.json", []),
        ("claude/a.json", []),
    ],
)
def test_a_clean_report_is_a_clean_run(repo, name, content):
    run = read_one(repo, {name: content})
    assert (run.findings, run.is_whole, cli("gate").exit_code) == ((), True, 0)


@pytest.mark.parametrize(
    ("suffix", "first", "clean"),
    [
        ("json", [QUALITY], []),
        ("json", [CLAUDE], {"findings": []}),
        ("md", CODEX, "I did not find a bug in this change."),
    ],
)
def test_a_clean_round_that_names_no_tool_follows_the_round_before(repo, suffix, first, clean):
    write(repo / "docs/reviews", {f"review-round1.{suffix}": first, f"review-round2.{suffix}": clean})
    assert [issue.state for issue in load().issues] == ["gone"]


def test_a_bare_list_of_no_known_tool_is_a_warning_and_no_run(repo):
    history = read_all(repo, {"a.json": []})
    assert (history.runs, [(item.code, item.path) for item in history.diagnostics]) == (
        (),
        [("no-findings", "a.json")],
    )


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsonl": lines(START)},
        {"a.jsonl": lines(START, {"type": "error", "message": "Rate limit"})},
        {"a.jsonl": lines(START, {"type": "complete", "status": "review_skipped"})},
        {"a.jsonl": lines(START, {**END, "findings": 0, "unreviewedFileCount": 3})},
        {"a.jsonl": lines(START, END)},
        {"a.jsonl": lines({**DIAGNOSTIC, "severity": "INFO"}, DIAGNOSTIC)[:-20]},
        {"a.txt": f"{BANNER}ERROR: Rate limit exceeded"},
        {"a.txt": f"{BANNER}{OLDER.replace('major', 'minor')}Comment:\nCut"},
        {"a.txt": f"{BANNER}Review completed: 2 findings"},
        {"a.txt": "Review was interrupted. Please re-run /review."},
        {"a.txt": f"{CODEX.replace('P1', 'P3')}\n- Another, with no place\n"},
        {"claudecode-results.json": {"findings": [], "analysis_summary": {"review_completed": False}}},
        {"claude/claudecode-results.json": {"error": "Timed out"}, "claude/findings.json": []},
    ],
)
def test_an_unfinished_report_never_looks_clean(repo, files):
    assert (read_one(repo, files).is_whole, cli("gate").exit_code) == (False, 1)


@pytest.mark.parametrize(
    "text",
    [
        "I did not find a bug in the parser, but the writer loses data.",
        f"# How we review\n\n```\n{OLDER}```",
        f"# Notes\n\n{CODEX}",
        "Review comment:\n\nPlease keep them short.",
    ],
)
def test_other_text_is_left_alone(repo, text):
    assert read_all(repo, {"review.txt": text}).runs == ()


@pytest.mark.parametrize(
    ("name", "content", "source"), [("a.json", [QUALITY], "json"), ("a.md", CODEX, "markdown")]
)
def test_knowing_the_tool_changes_no_id(repo, name, content, source):
    run, run_id = read_one(repo, {name: content}), path_run_id(source, f"docs/reviews/{name}")
    assert (run.id, run.findings[0].id) == (run_id, FindingIds(run_id).next(("reviewer",), None, LEAK))


def test_the_settings_outrank_what_the_text_shows(repo):
    rules = '[[files]]\npath = "a.*"\nis_review = false\n'
    rules += '[[files]]\npath = "b.md"\nreviewer = "ada"\nreview = "pay"'
    (repo / "sitegen.toml").write_text(rules)
    history = read_all(repo, {"a.md": CODEX, "a.txt": CODEX, "b.md": CODEX})
    assert [(run.review, run.findings[0].agents) for run in history.runs] == [("pay", ("ada",))]
    assert [document.path for document in history.documents] == ["a.md"]


def test_an_edit_far_from_the_end_of_a_long_stream_is_not_hidden_by_the_cache(repo):
    for word, severity in (("major", "high"), ("minor", "low")):
        stream = lines(START, {**FOUND, "severity": word}, *[{"type": "heartbeat"}] * 50_000, END)
        write(repo / "docs/reviews", {"a.jsonl": stream})
        assert load().issues[0].severity == severity


def test_no_damage_makes_the_reader_fail(repo):
    files = {
        "a.json": [START, FOUND, END],
        "b.json": {"source": {"name": "paylint"}, "diagnostics": [DIAGNOSTIC]},
        "c.json": [QUALITY],
        "d.json": {"key_issues_to_review": [KEY_ISSUE], "code_suggestions": [SUGGESTION]},
        "e.json": {"findings": [CLAUDE], "analysis_summary": {}},
    }
    for mutant in mutations(files, 60):
        assert "reader-failed" not in {item.code for item in read_all(repo, mutant).diagnostics}


SAMPLES = SHARED / "formats/reviewer-samples"
# How many findings each sample has, where that is not two. None stands for a run that is not whole.
COUNTS = {
    **dict.fromkeys(("code-review-clean.json", "review-clean.md", "clean.json", "rdjson-clean.json"), 0),
    **dict.fromkeys(("security-review-one.md", "plugin-adversarial.json", "review-one.md"), 1),
    **dict.fromkeys(("review-body-v2-missed.md", "positions.json"), 1),
    **dict.fromkeys(("claudecode-results-error.json", "claudecode-results-unfinished.json"), None),
    **dict.fromkeys(("pr-view.json", "rest-reviews.json"), None),
}


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples are not beside this checkout")
def test_every_sample_of_another_reviewer_is_read(repo):
    for number, sample in enumerate(sorted(SAMPLES.glob("*/*"))):
        name = sample.relative_to(SAMPLES).as_posix()
        run = read_one(repo, {name: sample.read_bytes()}, root=str(number))
        assert (len(run.findings) if run.is_whole else None) == COUNTS.get(sample.name, 2), name
        assert {at.path for item in run.findings for at in item.locations} <= {"src/oven.py", "src/timer.py"}
