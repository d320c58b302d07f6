"""reviewctl's JSON records as the tool writes them, for the published schemas. The reader accepts more."""

from typing import Literal

from pydantic import BaseModel, Field, NonNegativeInt

from sitegen.readers.departures import Open

StaticStatus = Literal["PASS", "FAIL", "UNKNOWN", "SKIP", "PENDING", "MISSING", "DONE", "SKIPPED"]


class RunRecord(Open):
    """reviewctl's `run.json`."""

    run_id: str
    branch: str
    base_branch: str
    created_at: str
    target_branch: str | None = None
    base_sha: str | None = None
    target_sha: str | None = None
    drift_status: str | None = None


class PlannedTool(Open):
    name: str
    required: bool


class PlanRecord(Open):
    """reviewctl's `plan.json`."""

    required_agents: list[str]
    optional_agents: list[str] = Field(default=[])
    statics: list[PlannedTool] = Field(default=[])


class Validation(Open):
    valid: bool
    errors: list[str] = Field(default=[])
    warnings: list[str] = Field(default=[])
    line_count: NonNegativeInt | None = None


class AgentStatus(Open):
    """reviewctl's `tasks/<agent>/status.json`."""

    status: Literal["PENDING", "DONE", "INVALID", "PASS", "FAIL"]
    """PASS and FAIL tell whether the report is valid, not what it concludes."""
    validation: Validation | None = None


class Execution(Open):
    issues: NonNegativeInt | None = None
    blocking_issues: NonNegativeInt | None = None
    warning_issues: NonNegativeInt | None = None
    reason: str | None = None


class ToolStatus(Open):
    """reviewctl's `statics/<tool>_status.json`."""

    status: StaticStatus
    required: bool = False
    reason: str | None = None
    execution: Execution | None = None


class Statistics(Open):
    p0_total: NonNegativeInt
    p1_total: NonNegativeInt
    p2_total: NonNegativeInt
    warnings_total: NonNegativeInt | None = None


class DriftRecord(Open):
    status: str
    override_used: bool | None = None


class FinalRecord(Open):
    """reviewctl's `final.json`. With a verdict other than PASS or FAIL it may be a stub."""

    verdict: Literal["PASS", "FAIL", "INVALID", "INCOMPLETE", "STALE", "ERROR"]
    statistics: Statistics | None = None
    warnings_by_agent: dict[str, NonNegativeInt] | None = None
    """Absent is not zero."""
    drift: DriftRecord | None = None
    missing_agents: list[str] = Field(default=[])
    invalid_agents: list[str] = Field(default=[])
    invalid_details: dict[str, list[str]] = Field(default={})


SCHEMAS: dict[str, type[BaseModel]] = {
    "reviewctl-run": RunRecord,
    "reviewctl-plan": PlanRecord,
    "reviewctl-agent-status": AgentStatus,
    "reviewctl-static-status": ToolStatus,
    "reviewctl-final": FinalRecord,
}
