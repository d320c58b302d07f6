"""What to do next, in RefactorStack's shape, and whether the gate lets a change through."""

from collections.abc import Mapping
from typing import Literal

from sitegen.model.base import Detail, Frozen
from sitegen.model.scales import Severity

WorkType = Literal["agent_eligible", "human_only"]


class GateDefinition(Frozen):
    """The limits that a gate applies. `required_categories` is shown, and never decides."""

    block_on_critical: bool = True
    block_on_high: bool = True
    max_medium_issues: int | None = None
    required_categories: tuple[str, ...] = ()


class Gate(Frozen):
    """A gate's result, with each reason that it blocks as a plain sentence."""

    passed: bool
    reasons: tuple[str, ...] = ()
    blocking: tuple[str, ...] = ()  # Finding ids for a run, issue ids for the whole history.
    unrated: tuple[str, ...] = ()  # Likewise, those with no severity. They block only if the settings say so.
    runs: tuple[str, ...] = ()  # Only in the history's `newest_gate`: the runs that it judges.
    limits: GateDefinition = GateDefinition()
    limits_from: Literal["settings", "run", "default"] = "default"


class Recommendation(Frozen):
    """One step of a plan. It names issues in the overall plan and findings in a run's."""

    priority: int
    title: str
    description: str = ""  # Markdown.
    related_issue_ids: tuple[str, ...] = ()
    type: WorkType | None = None  # None only between a reader and the planner, where the source is silent.
    severity: Severity = "unknown"
    reasons: tuple[str, ...] = ()  # Why it stands where it does, as short plain phrases.
    type_reason: str = ""  # Why a person must do it, or why an agent may.
    prompt: str = ""  # Self-contained; only in the overall plan, and not on withheld steps.
    details: tuple[Detail, ...] = ()


class Plan(Frozen):
    """Ranked recommendations, and the issues that are kept out of the ranking."""

    executive_summary: str = ""  # Markdown.
    prioritized_recommendations: tuple[Recommendation, ...] = ()
    ci_gate_definition: GateDefinition | None = None
    stated: bool = False  # The recommendations are the run's own, not ours.
    needs_review: tuple[str, ...] = ()
    probably_fixed: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()
    proposals: tuple[str, ...] = ()  # Issues of a plan or design, which no code may have.
    details: tuple[Detail, ...] = ()


# Holds counts of findings to a gate's limits.


def allowances(definition: GateDefinition) -> dict[Severity, int]:
    """How many may pass, for each severity that has a limit, gravest first."""
    limits: dict[Severity, int | None] = {
        "critical": 0 if definition.block_on_critical else None,
        "high": 0 if definition.block_on_high else None,
        "medium": definition.max_medium_issues,
    }
    return {severity: limit for severity, limit in limits.items() if limit is not None}


def breaches(
    definition: GateDefinition, counts: Mapping[Severity, int], noun: str = "finding"
) -> list[tuple[Severity, str]]:
    """Each severity that is over its limit, gravest first, with a sentence that says so."""
    return [
        (severity, f"{count} {severity} {noun}{'s' * (count > 1)}, where the gate allows {limit or 'none'}.")
        for severity, limit in allowances(definition).items()
        if (count := counts.get(severity, 0)) > max(limit, 0)
    ]
