"""RefactorStack's import format as it is written. The reader accepts more, and reports what departs."""

from typing import Literal

from pydantic import BaseModel, Field

from sitegen.model.finding import FixType
from sitegen.model.plan import WorkType
from sitegen.readers.departures import Open

StatedSeverity = Literal["critical", "high", "medium", "low"]
ExtraSeverity = Literal["info", "unknown"]


class RunMetadata(Open):
    run_id: str | None = None
    timestamp: str | None = None
    """ISO 8601."""
    repository: str | None = None
    branch: str | None = None
    commit_sha: str | None = None
    tool_version: str | None = None


class _Span(Open):
    start_line: int | None = Field(None, ge=1)
    end_line: int | None = Field(None, ge=1)


class Place(_Span):
    file_path: str
    symbol: str | None = None


class Evidence(_Span):
    file_path: str | None = None
    language: str | None = None
    snippet: str


class SuggestedFix(Open):
    fix_type: FixType
    agent_prompt: str | None = None
    manual_steps: list[str] = Field(default=[])


class Issue(Open):
    issue_id: str = Field(min_length=1)
    """Unique in its file."""
    issue_name: str = Field(min_length=1)
    severity: StatedSeverity
    sitegen_severity: ExtraSeverity | None = None
    """Written by sitegen beside `low`, for the severities that the format lacks."""
    sitegen_state: Literal["needs_review"] | None = None
    """Written by sitegen for an issue that only contested or unverified findings speak for."""
    category_group: str | None = None
    category_name: str | None = None
    explanation: str | None = None
    agentic_ai_impact: str | None = None
    locations: list[Place] = Field(default=[])
    evidence_snippets: list[Evidence] = Field(default=[])
    suggested_fix: SuggestedFix | None = None


class Recommendation(Open):
    priority: int = Field(ge=1)
    """A rank: 1 comes first."""
    title: str
    description: str | None = None
    related_issue_ids: list[str] = Field(default=[])
    type: WorkType | None = None


class GateDefinition(Open):
    block_on_critical: bool = True
    block_on_high: bool = True
    max_medium_issues: int | None = Field(None, ge=0)
    required_categories: list[str] = Field(default=[])


class SummaryAndPlan(Open):
    """A RefactorStack plan, alone or inside a final file."""

    executive_summary: str | None = None
    prioritized_recommendations: list[Recommendation] = Field(default=[])
    ci_gate_definition: GateDefinition | None = None


class RefactorStackFile(Open):
    """A RefactorStack file of issues: a first pass, the validated set, or the final file."""

    run_metadata: RunMetadata | None = None
    issues: list[Issue]
    summary_and_plan: SummaryAndPlan | None = None


SCHEMAS: dict[str, type[BaseModel]] = {
    "refactorstack": RefactorStackFile,
    "refactorstack-plan": SummaryAndPlan,
}
