"""Ultra Review's files, as its producer says that they are written."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationInfo

from sitegen.readers.departures import Closed, Count, Open, Rule, Timestamp

Priority = Literal["P0", "P1", "P2", "P3"]
AgentName = Literal[
    "review-code", "review-tests", "review-errors", "review-types", "review-comments", "review-simplify",
    "review-design", "review-ac-drift",
]  # fmt: skip
Category = Literal[
    "security", "error-handling", "code-quality", "test-quality", "type-design", "comments", "simplification",
    "performance", "architecture", "forbidden-pattern", "integration", "scope-drift", "spec-compliance",
]  # fmt: skip
Axis = Literal["spec_fidelity", "engineering_standards"]
VerdictV1 = Literal["APPROVE", "COMMENT", "REQUEST_CHANGES"]

# Each key's code and complaint, where its value breaks a limit.
RULES: dict[str, Rule] = {
    "id": ("id-off-pattern", "is not the agent's name and three digits"),
    "title": ("title-too-long", "is over 80 characters"),
    "code_snippet": ("snippet-too-long", "is over 5 lines"),
    "confidence": ("low-confidence", "is not from 75 to 100"),
    "category": ("unknown-category", "is {value}, which is no category of the contract"),
    "verdict": ("verdict-in-prose", "is {value}, not one of the contract's words"),
    "agent": ("unknown-value", "is {value}, which is no agent of the contract"),
    "severity": ("unknown-value", "is {value}, not P0, P1, P2 or P3"),
    "file": ("unknown-value", "is not a path from the top of the repository"),
}


def _of_its_agent(stated_id: str, info: ValidationInfo) -> str:
    if info.context and stated_id.rpartition("-")[0] != info.context:
        raise ValueError("an id starts with its agent's name")
    return stated_id


RelativePath = Annotated[str, Field(pattern=r"^[^/~]")]
Line = Annotated[int, Field(ge=1)]


class FindingV1(Closed):
    id: Annotated[str, Field(pattern=r"^.+-[0-9]{3}$"), AfterValidator(_of_its_agent)]
    """The agent's name and three digits."""
    severity: Priority
    confidence: Annotated[int, Field(ge=75, le=100)]
    category: Category
    subcategory: str | None = None
    title: Annotated[str, Field(max_length=80)]
    file: RelativePath
    line: Line
    line_end: Line | None = None
    code_snippet: Annotated[str, Field(pattern=r"^[^\n]*(\n[^\n]*){0,4}\n?$")]
    """At most five lines."""
    description: str
    suggestion: str
    claude_md_rule: str | None = None


class ScopeV1(Closed):
    files_analyzed: list[str]
    total_lines_analyzed: Count | None = None
    diff_only: bool | None = None


class TotalsV1(Closed):
    total_findings: Count
    by_severity: dict[Priority, Count]
    verdict: VerdictV1


class Metadata(Open):
    duration_ms: Count | None = None
    model: str | None = None
    turns_used: Count | None = None


class AgentFileV1(Closed):
    """One agent's findings in Ultra Review v1: `review-<name>.json`."""

    schema_name: Literal["ultra-review-findings-v1"] = Field(alias="$schema")
    agent: AgentName
    session: str
    timestamp: Timestamp
    scope: ScopeV1
    summary: TotalsV1
    findings: list[FindingV1]
    positive_observations: list[str]
    metadata: Metadata


class SummaryFinding(Open):
    severity: Annotated[str, Field(pattern=r"^P[0-3](-RESOLVED)?$")]
    title: str
    file: RelativePath
    reported_by: list[str] = Field(default_factory=list)
    original_ids: list[str] = Field(default_factory=list)
    merged_from: list[str] = Field(default_factory=list)


class SummaryV1(Open):
    """The coordinator's `SUMMARY.json` in Ultra Review v1. It is often edited by hand after fixes."""

    session: str
    timestamp: Timestamp
    verdict: VerdictV1
    findings: list[SummaryFinding] = Field(default_factory=list)
    """The run's findings. Where the list is missing, the agents' own stand."""
    positive_observations: list[str] = Field(default_factory=list)


class LaterFinding(Open):
    id: str
    axis: Axis
    severity: Priority
    category: str
    title: str
    file: RelativePath
    line: Line
    line_end: Line | None = None
    trigger: str
    impact: str
    evidence: str
    suggestion: str


class LaterScope(Open):
    head: str
    range: str
    files_analyzed: list[str]


class LaterAgentFile(Open):
    """One agent's findings in Ultra Review v2 to v4."""

    schema_name: Literal[
        "ultra-review-findings-v2", "ultra-review-findings-v3", "ultra-review-findings-v4"
    ] = Field(alias="$schema")
    agent: str
    axis: Axis
    session: str
    timestamp: Timestamp
    scope: LaterScope
    status: str
    findings: list[LaterFinding]
    positive_observations: list[str]
    limitations: list[str]


class AxisResult(Open):
    verdict: Literal["PASS", "FAIL", "INCOMPLETE"]
    evidence_refs: list[str]


class Axes(Open):
    spec_fidelity: AxisResult
    engineering_standards: AxisResult


class Workers(Open):
    completed: list[str]
    failed: list[str]
    skipped: list[str]


class LaterSummary(Open):
    """The coordinator's `SUMMARY.json` in Ultra Review v2 to v4."""

    schema_name: Literal["ultra-review-summary-v2", "ultra-review-summary-v3", "ultra-review-summary-v4"] = (
        Field(alias="$schema")
    )
    session: str
    head: str
    status: str
    verdict: Literal["APPROVE", "REQUEST_CHANGES", "INCOMPLETE"]
    axes: Axes
    workers: Workers
    findings: list[LaterFinding]


class Session(Open):
    id: str
    branch: str
    iteration: Line
    mode: Literal["full", "all", "quick", "security", "tests", "recheck", "delta"]
    parent: str | None = None


class IndexFile(Open):
    """Ultra Review v1's `index.json`. It may omit runs, and list runs that have no folder."""

    sessions: list[Session]


SCHEMAS: dict[str, type[BaseModel]] = {
    "ultra-review-findings-v1": AgentFileV1,
    "ultra-review-summary-v1": SummaryV1,
    "ultra-review-findings-v2": LaterAgentFile,
    "ultra-review-summary-v2": LaterSummary,
    "ultra-review-index": IndexFile,
}


def fails_check(code: str, place: str) -> bool:
    """A finding that lacks a field or has an invalid one is an error. The limits of style are not."""
    return place.startswith("findings") and code in ("missing-field", "wrong-type", "unknown-value")
