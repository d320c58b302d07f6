"""The open issues and the plan in RefactorStack's import format. Keys that it lacks start with `sitegen_`."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from pydantic_core import to_json

from sitegen.analysis.plan.prompt import write_prompt
from sitegen.analysis.plan.work import AGENT, Work
from sitegen.model import Finding, History, Issue, Plan
from sitegen.model.ids import digest
from sitegen.model.scales import SEVERITY_RANK
from sitegen.project import Project
from sitegen.publish.exports import leads_of

Json = dict[str, Any]

_NO_SUCH_SEVERITY = ("info", "unknown")


def export_refactorstack(history: History, project: Project) -> Iterator[bytes]:
    issues = sorted(
        (item for item in history.issues if item.is_open), key=lambda i: SEVERITY_RANK[i.severity]
    )
    leads = leads_of(history)
    steps = history.plan.prioritized_recommendations
    for_agents = {name for step in steps if step.type == "agent_eligible" for name in step.related_issue_ids}
    yield b'{\n"run_metadata": ' + to_json(_metadata(history, issues, project)) + b',\n"issues": ['
    for index, issue in enumerate(issues):
        lead = None if issue.withheld else leads[issue.id][0]
        yield (b",\n" if index else b"\n") + to_json(_issue(issue, lead, issue.id in for_agents))
    yield b'\n],\n"summary_and_plan": ' + to_json(_plan(history.plan), indent=1) + b"\n}\n"


def _metadata(history: History, issues: list[Issue], project: Project) -> Json:
    """The issues come from many commits and branches, so it names none."""
    date = history.runs[-1].date if history.runs else None
    content = (*(run.id for run in history.runs), *(issue.id for issue in issues))
    return _filled(
        run_id=f"sitegen-{digest(*content, length=12)}",
        timestamp=f"{date}T00:00:00Z" if date and "T" not in date else date,
        repository=project.title,
        tool_version=f"sitegen {version('review-sitegen')}",
    )


def _issue(issue: Issue, lead: Finding | None, for_agent: bool) -> Json:
    lacking = issue.severity in _NO_SUCH_SEVERITY
    basics = _filled(
        issue_id=issue.id,
        issue_name=(lead and issue.title) or ("Untitled" if lead else "Withheld"),
        severity="low" if lacking else issue.severity,
        sitegen_severity=issue.severity if lacking else None,
        sitegen_state=issue.state if issue.state != "open" else None,
    )
    if lead is None:
        return basics
    details = {detail.label: detail.text for detail in lead.details}
    # The code check has followed the first file through renames.
    renamed = {place.path: issue.path for place in lead.locations[:1] if issue.path}
    return basics | _filled(
        sitegen_code=issue.code if issue.code in ("changed", "missing") else None,
        sitegen_outlook=None if issue.outlook == "unchecked" else issue.outlook,
        sitegen_owner=issue.owner,
        sitegen_link=issue.link,
        category_group=issue.category,
        category_name=details.get("Category name"),
        explanation=lead.description,
        agentic_ai_impact=details.get("Impact on AI agents"),
        locations=[
            _filled(
                file_path=renamed.get(at.path, at.path),
                start_line=at.line,
                end_line=at.end_line,
                symbol=at.symbol,
            )
            for at in lead.locations
        ],
        evidence_snippets=[
            _filled(file_path=code.path, start_line=code.line, language=code.language, snippet=code.code)
            for code in lead.snippets
            if code.code
        ],
        suggested_fix=_fix(issue, lead, for_agent),
    )


def _fix(issue: Issue, lead: Finding, for_agent: bool) -> Json | None:
    if not (lead.suggestion or lead.agent_prompt or lead.manual_steps):
        return None
    kind = lead.fix_type or ("agent_prompt" if for_agent else "manual_steps")
    prompt, steps = lead.agent_prompt, lead.manual_steps
    if kind != "manual_steps" and not prompt:
        prompt = write_prompt([Work((issue.id,), issue.severity, AGENT, lead, issue.path)])
    if kind != "agent_prompt" and not steps:
        steps = (lead.suggestion or prompt,)
    return _filled(fix_type=kind, description=lead.suggestion, agent_prompt=prompt, manual_steps=steps)


def _plan(plan: Plan) -> Json:
    fields = {"priority", "title", "description", "related_issue_ids", "type"}
    limits = plan.ci_gate_definition
    return {
        "executive_summary": plan.executive_summary,
        "prioritized_recommendations": [
            step.model_dump(include=fields) for step in plan.prioritized_recommendations
        ],
        **_filled(ci_gate_definition=limits.model_dump(exclude_none=True) if limits else None),
    }


def _filled(**values: object) -> Json:
    return {key: value for key, value in values.items() if value}
