"""The working records of matching: what it knows of each finding, and the problems that they form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from sitegen.analysis.matching.terms import Terms, terms_of
from sitegen.analysis.ordering import Scope
from sitegen.model import Finding, Link, Location, Run

# What matching needs to know of each finding. It depends on the finding's own run and on nothing else.

# Reviewers state the problem first. The rest of a long text is proof, and would drown it.
TITLE_LENGTH = 300
_DESCRIPTION_LENGTH = 900
_FIX_LENGTH = 300
# Shorter lines, such as "} else {" and "return None", are found all over a file.
_TELLING_LINE_LENGTH = 14
_CODE_LENGTH = 1000

FindingTerms = tuple[Terms, Terms]  # Of its title, and of all that is compared.


class Profile(NamedTuple):
    title: Terms
    terms: Terms  # Of the title, description and fix.
    code: tuple[int, ...]  # A checksum of each telling line that it quotes.
    listers: tuple[str, ...]  # Whoever listed it. Two findings of a run that share one are two problems.


def profiles_of(run: Run, terms: Callable[[Finding], FindingTerms]) -> list[Profile]:
    """A profile for each of the run's findings."""
    # A judge's or coordinator's report is one list, whichever reviewers its entries are credited to.
    by_report = any(agent.role != "reviewer" for agent in run.agents) or not all(
        finding.agents for finding in run.findings
    )
    return [
        profile_of(
            finding, terms(finding), (finding.origin.path, *finding.agents) if by_report else finding.agents
        )
        for finding in run.findings
    ]


def compared_text(finding: Finding) -> str:
    # Some formats give the fix only as a prompt or as steps.
    fix = finding.suggestion or finding.agent_prompt or " ".join(finding.manual_steps)
    return f"{finding.title[:TITLE_LENGTH]} {finding.description[:_DESCRIPTION_LENGTH]} {fix[:_FIX_LENGTH]}"


def terms_in(finding: Finding) -> FindingTerms:
    return terms_of(finding.title[:TITLE_LENGTH]), terms_of(compared_text(finding))


def profile_of(finding: Finding, terms: FindingTerms, listers: tuple[str, ...]) -> Profile:
    code = _checksums(finding.snippets[0].code) if finding.snippets else ()
    return Profile(*terms, code, listers)


def _checksums(code: str) -> tuple[int, ...]:
    lines = code[:_CODE_LENGTH].encode("utf-8", "replace").translate(None, b" \t;").splitlines()
    return tuple([crc32(line) for line in lines if len(line) >= _TELLING_LINE_LENGTH])


# The working records of matching: findings with their weights, gathered into problems.

_RECENT_KEPT = 2


@dataclass(slots=True, eq=False)
class Mention:
    """A finding as matching sees it."""

    finding: Finding
    profile: Profile
    review: str
    scope: Scope
    places: tuple[Location, ...]  # Its locations, by the files' names of today.
    service: str = ""  # Where its first path alone does not tell the file.
    number: int = 0  # Its place among the findings of all runs.
    # The weights of all its terms and of its title's, and the edition of the weights that gave them.
    mass: int = 0
    title_mass: int = 0
    edition: int = -1
    problem: "Problem | None" = None
    link: Link | None = None  # Why it joined its problem, unless it is the first.

    @property
    def issue(self) -> str:
        return (self.problem.anchors[0] if self.problem else self).finding.id


@dataclass(slots=True, eq=False)
class Problem:
    """The findings of one issue so far, and who has listed it in the latest run that did."""

    # Its first finding, and the latest that was stated to be the same. A new member must be akin to one.
    anchors: tuple[Mention, ...]
    run: str
    listers: tuple[str, ...]
    recent: tuple[Mention, ...] = ()  # The latest few that joined by their words.

    def admits(self, mention: Mention, run: str) -> bool:
        """Whether both are about one codebase, and nobody who lists the finding has listed the problem."""
        ours, theirs = mention.scope, self.anchors[0].scope
        if ours.repository != theirs.repository or (ours.target and theirs.target not in (None, ours.target)):
            return False
        return self.run != run or set(self.listers).isdisjoint(mention.profile.listers)

    def take(self, mention: Mention, run: str, *, stated: bool) -> None:
        mention.problem = self
        self.listers = self.listers + mention.profile.listers if self.run == run else mention.profile.listers
        self.run = run
        if stated:
            self.anchors = (self.anchors[0], mention)
        else:
            self.recent = (*self.recent, mention)[-_RECENT_KEPT:]
