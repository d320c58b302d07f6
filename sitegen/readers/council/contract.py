"""review-council's files. 0.1.0 binds each to its review and run; later versions drop that and add keys."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from sitegen.readers.departures import Closed, Count, Open, Timestamp

Priority = Literal["p1", "p2", "p3"]
Reviewer = Literal["claude", "codex", "other"]


class Bound(Closed):
    review_id: str
    run_id: str


class Unbound(Closed):
    review_id: str | None = None
    run_id: str | None = None


class File(Closed):
    path: str
    line: Annotated[int, Field(ge=1)] | None = None


class ReviewerFinding(Closed):
    id: str
    title: str
    severity: Priority
    confidence: Literal["high", "medium", "low"]
    category: str
    description: str
    evidence: str
    recommended_fix: str
    files: list[File]


class Findings(Unbound):
    """A reviewer's `findings.json` in review-council, before 0.1 and from 0.2."""

    reviewer: Reviewer
    target: str
    generated_at: Timestamp
    summary: str
    findings: list[ReviewerFinding]


class BoundFindings(Bound, Findings):
    """A reviewer's `findings.json` in review-council 0.1.0."""


class Ruling(Closed):
    title: str
    status: Literal["confirmed", "contested", "rejected"]
    reason: str
    reviewer_ids: list[str] = Field(default_factory=list)
    """The names of the reviewers who reported it."""
    final_priority: Priority | None = None


class Source(Closed):
    reviewer_id: str
    original_finding_id: str


class MergedRuling(Ruling):
    merged_from: list[Source] = Field(default_factory=list)
    contradiction_note: str | None = None


class Todo(Closed):
    title: str
    priority: Priority
    reason: str


class VerdictHead(Closed):
    target: str
    generated_at: Timestamp
    overall_verdict: Literal["approve", "needs-fixes", "blocked", "incomplete"]
    summary_markdown: str
    todo_recommendations: list[Todo]


class JudgeVerdict(Unbound, VerdictHead):
    """The judge's `verdict.json` in review-council, before 0.1 and from 0.2."""

    confirmed_findings: list[MergedRuling]
    contested_findings: list[MergedRuling]
    rejected_findings: list[MergedRuling]
    dependency_order: list[str] = Field(default_factory=list)
    """Titles, in the order in which to fix them."""


class BoundJudgeVerdict(Bound, VerdictHead):
    """The judge's `verdict.json` in review-council 0.1.0."""

    confirmed_findings: list[Ruling]
    contested_findings: list[Ruling]
    rejected_findings: list[Ruling]


class Sentinel(Unbound):
    status: Literal["complete"]
    completed_at: Timestamp


class ReviewerDone(Sentinel):
    """A reviewer's `done.json` in review-council, before 0.1 and from 0.2."""

    reviewer: Reviewer
    finding_count: Count


class BoundReviewerDone(Bound, ReviewerDone):
    """A reviewer's `done.json` in review-council 0.1.0."""


class JudgeDone(Sentinel):
    """The judge's `done.json` in review-council, before 0.1 and from 0.2."""

    reviewer: Literal["judge"]
    confirmed_count: Count
    contested_count: Count
    rejected_count: Count


class BoundJudgeDone(Bound, JudgeDone):
    """The judge's `done.json` in review-council 0.1.0."""


class ValidationError(Open):
    path: str
    message: str


class Status(Open):
    """A stage's `status.json` in review-council 0.1.0 to 0.5."""

    stage: str
    success: bool
    timed_out: bool
    exit_code: int | None = None
    started_at: Timestamp | None = None
    finished_at: Timestamp | None = None
    attempts: Annotated[int, Field(ge=1)] | None = None
    retried: bool | None = None
    failure_reason: (
        Literal["process_failed", "timeout", "missing_artifacts", "schema_validation_failed"] | None
    ) = None
    missing_artifacts: list[str] = Field(default_factory=list)
    validation_errors: list[ValidationError] | None = None


class Bundle(Open):
    """review-council's `bundle.json`, which its renderer derives from the other files of a run."""

    candidate_findings: list[dict[str, Any]]
    judge_verdict: dict[str, Any] | None = None
    status: dict[str, dict[str, Any] | None]
    reports: dict[str, str | None]
    artifact_status: dict[str, Literal["ok", "missing", "malformed"]]


SCHEMAS: dict[str, type[BaseModel]] = {
    "review-council-findings": Findings,
    "review-council-verdict": JudgeVerdict,
    "review-council-reviewer-done": ReviewerDone,
    "review-council-judge-done": JudgeDone,
    "review-council-0.1-findings": BoundFindings,
    "review-council-0.1-verdict": BoundJudgeVerdict,
    "review-council-0.1-reviewer-done": BoundReviewerDone,
    "review-council-0.1-judge-done": BoundJudgeDone,
    "review-council-status": Status,
    "review-council-bundle": Bundle,
}
IN_VERSION_0_1: dict[type[BaseModel], type[BaseModel]] = {
    Findings: BoundFindings,
    JudgeVerdict: BoundJudgeVerdict,
    ReviewerDone: BoundReviewerDone,
    JudgeDone: BoundJudgeDone,
}
