import json

from tests.support import cli, load, write
from tests.support.verifying import RETRY, TOTAL, lay_out, review

FIX = {"suggestion": "Cap the attempts at three."}


def test_prints_the_first_step_its_prompt_and_how_to_record_the_fix(repo):
    write(lay_out(repo), {"docs/reviews/audit.json": review(TOTAL, RETRY | FIX)})
    step = load().plan.prioritized_recommendations[0]
    (name,) = step.related_issue_ids
    cli("triage", name, "--owner", "ada")
    done = cli("next")
    assert done.exit_code == 0
    assert done.stdout.splitlines()[0].endswith(RETRY["title"])
    assert done.stdout.splitlines()[1].startswith(
        f"Severity: {step.severity}. This step is for a coding agent."
    )
    assert step.prompt.startswith("Fix a problem")
    for part in (step.prompt.strip(), f"--trailer 'Fixes: {name}'", "assigned: ada", "sitegen verify"):
        assert part in done.stdout
    data = json.loads(cli("next", "--json").stdout)
    assert (data["step"]["prompt"], data["trailers"], data["steps"]) == (step.prompt, [f"Fixes: {name}"], 2)
    assert data["issues"][0]["path"] == "src/pay.py"


def test_a_person_s_step_asks_the_agent_to_propose_and_names_a_trailer_for_each_issue(repo):
    grave = {"severity": "critical", "category": "money", "file": "src/pay.py"}
    write(lay_out(repo), {"docs/reviews/audit.json": review(RETRY | grave, TOTAL | grave)})
    (step,) = load().plan.prioritized_recommendations
    assert step.type == "human_only"
    assert step.prompt.startswith("Investigate 2 problems")
    assert "change no file" in step.prompt
    assert "First check that the problem is still there" in step.prompt
    assert step.prompt.splitlines()[-2:] == [f"Fixes: {name}" for name in step.related_issue_ids]
    assert [step.prompt for step in load(public=True).plan.prioritized_recommendations] == [""]


def test_a_review_cannot_steer_the_terminal_or_the_log(repo):
    hostile = RETRY | {"title": "Loop \x1b[2J ##[error]x", "description": "\x9b1m ##[error]y"}
    write(repo, {"docs/reviews/audit.json": review(hostile)})
    printed = cli("next").stdout
    assert [mark for mark in ("\x1b", "\x9b", "##[") if mark in printed] == []


def test_an_empty_plan_does_not_hide_what_is_left(repo):
    write(repo, {"docs/reviews/audit.json": review(RETRY | {"status": "unverified"})})
    done = cli("next")
    assert done.exit_code == 0
    assert "no step" in done.stdout
    assert "1 issue needs a person" in done.stdout
    assert json.loads(cli("next", "--json").stdout)["step"] is None


def test_no_run_is_an_error(repo):
    assert cli("next").exit_code == 2


def test_a_long_plan_s_later_pages_leave_out_people_s_prompts(repo):
    many = [{"title": f"Fault{n}", "severity": "critical", "file": f"src/{n}.py"} for n in range(102)]
    write(repo, {"docs/reviews/audit.json": review(*many)})
    cli("build")
    pages = [(repo / f"site/plan/page-{number}.html").read_text() for number in (4, 5)]
    assert [(page.count('class="sg-step"'), page.count("Investigate")) for page in pages] == [
        (25, 25),
        (2, 0),
    ]
