"""The frozen records that flow through the pipeline."""

from sitegen.model.base import Detail
from sitegen.model.diagnostic import Diagnostic, FileRecord
from sitegen.model.finding import Candidate, Claim, Finding, Location, Origin, Reference, Snippet, Thread
from sitegen.model.history import Document, EarlierFinding, History, Release, Ship
from sitegen.model.issue import Decision, Event, Evidence, Issue, Link
from sitegen.model.plan import Gate, GateDefinition, Plan, Recommendation
from sitegen.model.run import (
    Agent,
    Changes,
    Drift,
    Praise,
    Report,
    Resolution,
    Run,
    StaticHit,
    StaticTool,
    VerdictBasis,
)

__all__ = [
    "Agent",
    "Candidate",
    "Changes",
    "Claim",
    "Decision",
    "Detail",
    "Diagnostic",
    "Document",
    "Drift",
    "EarlierFinding",
    "Event",
    "Evidence",
    "FileRecord",
    "Finding",
    "Gate",
    "GateDefinition",
    "History",
    "Issue",
    "Link",
    "Location",
    "Origin",
    "Plan",
    "Praise",
    "Recommendation",
    "Reference",
    "Release",
    "Report",
    "Resolution",
    "Run",
    "Ship",
    "Snippet",
    "StaticHit",
    "StaticTool",
    "Thread",
    "VerdictBasis",
]
