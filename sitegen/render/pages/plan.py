"""The plan for the whole history, and the lists that stand beside it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sitegen.model import Issue, Recommendation
from sitegen.render.catalog import Catalog, IssueRow, issue_row
from sitegen.render.evidence import freshness
from sitegen.render.page import Page, page_url, paged
from sitegen.render.reports import Library, ReportView
from sitegen.render.words import excerpt, gist

_STEPS_PER_PAGE = 25
_STEPS_WITH_PROMPTS = 4 * _STEPS_PER_PAGE
_ISSUES_PER_STEP = 25
_PROBLEM_LENGTH = 900


@dataclass(frozen=True, slots=True)
class StepView:
    step: Recommendation
    issues: list[IssueRow]
    problem: str  # Markdown: what the review says is wrong, where the step is about one issue.
    prompt_url: str | None = None  # Where its prompt is, if not beside it.


def step_view(step: Recommendation, catalog: Catalog) -> StepView:
    issues = [
        catalog.issues[key] for key in step.related_issue_ids[:_ISSUES_PER_STEP] if key in catalog.issues
    ]
    problems = [_problem(issue, catalog) for issue in issues]
    if len(issues) == 1:
        return StepView(
            step, [issue_row(issues[0], freshness(issues[0]))], excerpt(problems[0], _PROBLEM_LENGTH)
        )
    rows = [
        replace(issue_row(issue, freshness(issue)), problem=gist(problem, 240))
        for issue, problem in zip(issues, problems, strict=True)
    ]
    return StepView(step, rows, "")


def _problem(issue: Issue, catalog: Catalog) -> str:
    if earlier := catalog.earlier.get(issue.id):
        return earlier.finding.description
    return catalog.findings[issue.lead][1].description if issue.lead in catalog.findings else ""


def pages(catalog: Catalog, library: Library) -> Iterator[Page]:
    plan = catalog.history.plan
    steps = plan.prioritized_recommendations
    for_agents = tuple(step for step in steps if step.type == "agent_eligible")
    prompt_urls = {
        step.priority: page_url("plan/agent.html", index // _STEPS_PER_PAGE + 1)
        for index, step in enumerate(for_agents)
    }
    step_lists = {
        "index": ("Plan", steps),
        "agent": ("For a coding agent", for_agents),
    }
    issue_lists = {
        "needs-review": ("Needs a human look", plan.needs_review),
        "probably-fixed": ("Likely fixed", plan.probably_fixed),
        "proposals": ("About proposals", plan.proposals),
        "accepted": ("Accepted", plan.accepted),
    }
    lists = {**step_lists, **issue_lists}
    tabs = [
        (name, "All steps" if name == "index" else title, len(rows)) for name, (title, rows) in lists.items()
    ]
    shared = {"tabs": tabs, "summary": plan.executive_summary, "gate": catalog.history.gate}
    for name, (title, listed) in step_lists.items():
        view = {**shared, "tab": name}
        for page in paged(f"plan/{name}.html", "plan.html", title, listed, view, size=_STEPS_PER_PAGE):
            # Made a page at a time, as they hold excerpts of every open issue.
            views = [step_view(step, catalog) for step in page.view["rows"]]
            # Prompts are most of a long plan's bytes, so later ones stand in the agents' list alone.
            if name == "index" and page.view["pager"].first > _STEPS_WITH_PROMPTS:
                views = [_without_prompt(each, prompt_urls.get(each.step.priority)) for each in views]
            linked = dict(_linked_texts(views, catalog, library))
            yield replace(page, view={**page.view, "rows": views}, linked=linked)
    for name, (title, ids) in issue_lists.items():
        issues = [catalog.issues[key] for key in ids if key in catalog.issues]
        rows = [issue_row(issue, _why_listed(issue)) for issue in issues]
        yield from paged(f"plan/{name}.html", "plan.html", title, rows, {**shared, "tab": name})


def _without_prompt(view: StepView, url: str | None) -> StepView:
    return replace(view, step=view.step.model_copy(update={"prompt": ""}), prompt_url=url)


def _linked_texts(
    views: list[StepView], catalog: Catalog, library: Library
) -> Iterator[tuple[str, ReportView]]:
    """A step's description is often its first issue's suggested fix, links and all."""
    for view in views:
        key = next(iter(view.step.related_issue_ids), "")
        if key in catalog.issues and (found := catalog.findings.get(catalog.issues[key].lead)):
            yield from library.linked_texts(found[0], [found[1]], view.problem).items()


def _why_listed(issue: Issue) -> str:
    if issue.state == "accepted" and (decision := issue.decision):
        return f"{f'Until {decision.until}' if decision.until else 'With no end date'}: {decision.reason}"
    judged = [item for item in issue.evidence if item.source == "agent" and item.says == "rejected"]
    if judged:
        return f"An agent judged it to be no problem. {judged[-1].note}"
    return freshness(issue) if issue.outlook == "likely_fixed" else ""
