"""Tells the work that a coding agent can take from the work that needs a person, and says why."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sitegen.analysis.traits import Traits
from sitegen.model import Finding, Recommendation, Run
from sitegen.model.plan import WorkType
from sitegen.model.scales import Severity


class Assignment(NamedTuple):
    type: WorkType
    reason: str


AGENT = Assignment("agent_eligible", "The review says where it is and how to fix it.")
AGENT_BY_SOURCE = Assignment("agent_eligible", "The review marks it as work for an agent.")
HUMAN_BY_SOURCE = Assignment("human_only", "The review marks it as work for a person.")
MIXED = Assignment("human_only", "The review says that part of it needs a person.")
CRITICAL = Assignment("human_only", "A wrong fix would cost too much here, so a person should make it.")
SECURITY = Assignment(
    "human_only", "It may bear on security, where a fix can pass its tests and leave a hole."
)
ARCHITECTURE = Assignment("human_only", "It is a question of architecture.")
NO_LOCATION = Assignment("human_only", "The review does not say where it is.")
NO_FIX = Assignment("human_only", "The review gives no concrete fix.")
NO_FINDING = Assignment("human_only", "It names no finding to work from.")
WITHHELD = Assignment("human_only", "Its details are withheld.")

BY_SOURCE: dict[WorkType, Assignment] = {"agent_eligible": AGENT_BY_SOURCE, "human_only": HUMAN_BY_SOURCE}
_BY_FIX_TYPE = {"agent_prompt": AGENT_BY_SOURCE, "manual_steps": HUMAN_BY_SOURCE, "mixed": MIXED}

# In lower case: "Architecture", "architecture-review.md", "Circular dependency between a and b".
_ARCHITECTURE = re.compile(
    "architect|redesign|circular depend|dependency cycle|god class|god object|layering|layer violation"
    "|架构|架構|アーキテクチャ|архитектур|arquitect"
)
# The start of advice that leaves the fix open: "Investigate why it hangs", "No change needed".
_OPEN_ENDED = re.compile(
    r"[\W_]{0,8}(?:investigate|decide|discuss|evaluate|determine|revisit|rethink|reconsider|think about"
    r"|(?:consider|check|review|confirm|clarify|verify) (?:whether|if)|see (?:above|below)|same as"
    r"|no (?:immediate |code )?(?:action|changes?|fix)|none|n/a|tbd|acceptable)\b",
    re.IGNORECASE,
)
_SHORTEST_FIX = 8  # In bytes, since a few Chinese characters say as much as a few words.


def said_by_source(step: Recommendation) -> Assignment | None:
    """What a run's own step says of who can take it, as against what we filled in."""
    if step.type and step.type_reason in ("", BY_SOURCE[step.type].reason):
        return BY_SOURCE[step.type]
    return None


class Eligibility:
    """Judges each finding once, though it stands in its run's plan and in the overall one."""

    def __init__(self, runs: Iterable[Run], traits: Traits) -> None:
        self.traits = traits
        self._known: dict[tuple[str, bool], Assignment] = {}
        self._said: dict[str, Assignment] = {}
        for run in runs:
            for step in run.plan.prioritized_recommendations if run.plan.stated else ():
                if said := said_by_source(step):
                    for finding in step.related_issue_ids:
                        if self._said.get(finding) != HUMAN_BY_SOURCE:
                            self._said[finding] = said

    def of(self, finding: Finding, severity: Severity) -> Assignment:
        if finding.withheld:
            return WITHHELD
        key = (finding.id, severity == "critical")
        if key not in self._known:
            self._known[key] = self._stated(finding) or _by_rule(finding, self.traits, is_critical=key[1])
        return self._known[key]

    def _stated(self, finding: Finding) -> Assignment | None:
        """Where the finding and the run's plan disagree, the cautious one wins."""
        own, planned = _BY_FIX_TYPE.get(finding.fix_type or ""), self._said.get(finding.id)
        return planned if planned == HUMAN_BY_SOURCE else own or planned


def _by_rule(finding: Finding, traits: Traits, *, is_critical: bool) -> Assignment:
    if traits.is_about_security(finding):
        return SECURITY
    if is_critical:
        return CRITICAL
    if _is_about_architecture(finding):
        return ARCHITECTURE
    if not finding.locations:
        return NO_LOCATION
    fix = finding.agent_prompt or finding.suggestion or " ".join(finding.manual_steps)
    start = fix[:80].strip()
    return (
        NO_FIX if len(start.encode("utf-8", "replace")) < _SHORTEST_FIX or _OPEN_ENDED.match(start) else AGENT
    )


def _is_about_architecture(finding: Finding) -> bool:
    category = (finding.category or "").lower()
    labels = " ".join((category, finding.title, finding.origin.path.rpartition("/")[2], *finding.agents))
    return category == "design" or bool(_ARCHITECTURE.search(labels.lower()))
