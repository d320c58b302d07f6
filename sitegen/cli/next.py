"""`sitegen next`: prints the first step of the plan, ready to hand to a coding agent."""

import json
import shlex
from collections.abc import Iterator

import click

from sitegen.analysis.plan.prompt import trailer
from sitegen.cli import options
from sitegen.cli.console import name_errors, one_line, printing_data, without_log_commands
from sitegen.cli.recall import current_history
from sitegen.model import History, Issue, Recommendation
from sitegen.project import open_project, require_runs
from sitegen.text.phrases import adjective, counted

_EXAMPLES = """\b
Examples:
  sitegen next
  sitegen next --json | jq -r .step.prompt
"""
_ISSUE_KEYS = {"id", "title", "severity", "outlook", "path", "line", "owner", "link", "url"}


@click.command("next", epilog=_EXAMPLES)
@options.roots
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def command(roots: tuple[str, ...], as_json: bool) -> None:
    """Print what to fix first, with a prompt for a coding agent.

    Commit the fix with the trailers that it names, and the next call prints the step after it.
    """
    project = open_project(roots)
    history = current_history(project)
    name_errors(history)
    require_runs(history, project)
    steps = history.plan.prioritized_recommendations
    step = steps[0] if steps else None
    by_id = {issue.id: issue for issue in history.issues}
    issues = [by_id[name] for name in step.related_issue_ids] if step else []
    if as_json:
        data = {
            "step": step and step.model_dump(mode="json"),
            "issues": [issue.model_dump(mode="json", include=_ISSUE_KEYS) for issue in issues],
            "trailers": [trailer(issue.id) for issue in issues],
            "steps": len(steps),
        }
        text = json.dumps(data, indent=2)
    else:
        text = "\n".join(_step(step, issues, len(steps), roots) if step else _no_step(history))
    with printing_data():
        print(text if as_json else without_log_commands(text))


def _step(step: Recommendation, issues: list[Issue], steps: int, roots: tuple[str, ...]) -> Iterator[str]:
    where = "".join(f" --root {shlex.quote(root)}" for root in roots)
    who = "a coding agent" if step.type == "agent_eligible" else "a person"
    yield f"Step 1 of {steps:,}, in the review's words: {one_line(step.title)}"
    yield one_line(f"Severity: {adjective(step.severity)}. This step is for {who}. {step.type_reason}")
    yield one_line(f"Why it is first: {', '.join(step.reasons)}.")
    for issue in issues:
        if issue.owner or issue.link:
            yield one_line(f"{issue.id} is assigned: {', '.join(filter(None, (issue.owner, issue.link)))}")
    if unchecked := [issue.id for issue in issues if issue.outlook != "confirmed"]:
        check = f"sitegen verify --agent NAME {' '.join(unchecked)}{where}"
        yield f"Not checked against today's code. To check: {check}"
    yield from ("", "--- Prompt ---", step.prompt.rstrip(), "--- End of the prompt ---", "")
    yield "To record the fix, commit it with the trailer of each issue that it fixes:"
    yield "  git commit " + " ".join(f"--trailer '{trailer(issue.id)}'" for issue in issues)
    yield f"If an issue needs no fix: sitegen triage ID fixed|accepted|rejected --reason TEXT{where}"


def _no_step(history: History) -> Iterator[str]:
    plan = history.plan
    yield "The plan has no step."
    if plan.needs_review:
        count = counted(len(plan.needs_review), "issue needs", "issues need")
        yield f"{count} a person's decision. `sitegen triage` records it."
    if plan.probably_fixed:
        count = counted(len(plan.probably_fixed), "issue is", "issues are")
        yield f"{count} only likely fixed. `sitegen verify` has your agent check the code."
    if history.ship and history.ship.answer != "yes":
        yield from map(one_line, history.ship.reasons)
