"""What we know about the artifacts themselves."""

from typing import Literal

from sitegen.model.base import Frozen

Level = Literal["error", "warning"]
Fate = Literal["read", "skipped", "not_understood"]

# Every code that sitegen gives. mypy holds the source to this list, and a test holds docs/diagnostics.md.
DiagnosticCode = Literal[
    # Reading a file
    "unreadable", "not-followed", "too-large", "too-deep", "too-complex", "too-costly", "bad-encoding",
    "invalid-json", "repaired-json", "invalid-front-matter", "invalid-archive", "reader-failed",
    # Content
    "missing-artifact", "missing-section", "missing-field", "wrong-type", "loose-json", "unknown-value",
    "unknown-field", "duplicate-id", "id-mismatch", "dangling-reference", "unmatched-fix", "count-mismatch",
    "verdict-mismatch", "no-findings", "unread-severity", "agent-overruled",
    # Agents and runs
    "agent-failed", "agent-timeout", "agent-retried", "agent-missing", "run-unfinished",
    # One format's own
    "title-too-long", "snippet-too-long", "low-confidence", "unknown-category", "id-off-pattern",
    "verdict-in-prose", "candidate-dropped", "validation-failed", "agent-warning", "too-long",
    "missing-evidence", "deprecated-field", "recorded-error", "recorded-warning", "stale-verdict",
    "static-blocking", "static-warning", "tool-notification",
    # After reading
    "unmatched-decision", "invalid-answer", "lapsed-answer", "undated-run", "withheld",
]  # fmt: skip


class Diagnostic(Frozen):
    """An error or warning about an artifact. Its path is relative to its root."""

    level: Level
    code: str  # A `DiagnosticCode`, unless another version of sitegen archived it.
    message: str
    path: str | None = None
    agent: str | None = None
    recorded: bool = False  # Stored by the reviewing tool, not found by us.
    root: str | None = None
    line: int | None = None
    gap: bool = False  # Findings may be missing because of it, so its run must not look clean.


def warning(
    code: DiagnosticCode, message: str, path: str, *, root: str | None = None, line: int | None = None
) -> Diagnostic:
    """A warning from outside a reader. Readers give theirs through `Intake`."""
    return Diagnostic(level="warning", code=code, message=message, path=path, root=root, line=line)


class FileRecord(Frozen):
    """What became of one file under a root."""

    root: str
    path: str
    fate: Fate
    reason: str = ""
