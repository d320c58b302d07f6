"""Holds counts of findings to a gate's limits."""

from collections.abc import Mapping

from sitegen.model.plan import GateDefinition
from sitegen.model.scales import Severity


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
