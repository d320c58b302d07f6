"""Decides which issues are withheld, and which others could give them away."""

from collections.abc import Iterable, Iterator

from sitegen.analysis.public.nearby import Nearby
from sitegen.analysis.public.screen import Screen, words_of
from sitegen.analysis.security import is_about_security
from sitegen.model import Claim, Finding, History, Issue
from sitegen.model.scales import GRAVE_SEVERITIES

_SETTLED = ("fixed", "rejected")
# Two titles at one place tell of one problem if they share this many words, and this part of them.
_SHARED_WORDS = 3
_SHARED_PART = 0.6


class Selection:
    def __init__(self, history: History) -> None:
        self._findings = {finding.id: finding for run in history.runs for finding in run.findings}
        sensitive = {issue.id for issue in history.issues if self._is_sensitive(issue)}
        by_rule = [i for i in history.issues if i.id in sensitive and i.state not in _SETTLED]
        sources = list(self._findings_of(by_rule))
        titles = [item.title for item in sources]
        self._nearby = Nearby(sources)

        self.issues = {issue.id for issue in by_rule}
        quotes = Screen(titles, ()).quotes_title
        others = [issue for issue in history.issues if issue.id not in self.issues]
        # Matching can miss that a second report, rated lower or rejected as a duplicate, is the same problem.
        self.issues |= {
            issue.id
            for issue in others
            if any(quotes(item.title) or self._is_twin(item) for item in self._findings_of([issue]))
        }
        shown = [issue for issue in others if issue.id not in self.issues]
        # The account of a weakness that was fixed would lead to the one that is still open beside it.
        self.title_only = {
            issue.id
            for issue in shown
            if issue.id in sensitive and any(map(self._is_neighbour, self._findings_of([issue])))
        }
        self.shown = {issue.id for issue in shown}
        in_full = self._findings_of(issue for issue in shown if issue.id not in self.title_only)
        self.screen = Screen(titles, _paths(sources) - _paths(in_full))

    def withholds(self, finding: Finding) -> bool:
        return finding.issue not in self.shown

    def _is_sensitive(self, issue: Issue) -> bool:
        findings = list(self._findings_of([issue]))
        return (
            issue.severity in (*GRAVE_SEVERITIES, "unknown")
            or issue.id not in issue.findings  # A release has left out findings that we would have to read.
            or any(
                finding.severity in GRAVE_SEVERITIES or _speaks_of_security(finding) for finding in findings
            )
        )

    def _findings_of(self, issues: Iterable[Issue]) -> Iterator[Finding]:
        return (self._findings[finding] for issue in issues for finding in issue.findings)

    def _is_neighbour(self, finding: Finding) -> bool:
        """Without lines, a file in common says little, unless the subject is security."""
        has_lines = any(location.line for location in finding.locations)
        return self._nearby.touches(finding) and (has_lines or _speaks_of_security(finding))

    def _is_twin(self, finding: Finding) -> bool:
        words = {word for word in words_of(finding.title) if len(word.encode()) > 2}
        return self._nearby.most_shared(finding, words) >= max(_SHARED_WORDS, _SHARED_PART * len(words))


def is_harmless(claim: Claim) -> bool:
    return claim.severity not in (*GRAVE_SEVERITIES, "unknown") and not is_about_security(claim)


def _speaks_of_security(finding: Finding) -> bool:
    more = (finding.ruling, finding.agent_prompt, *finding.manual_steps)
    if any(more):
        finding = finding.model_copy(update={"description": "\n".join((finding.description, *more))})
    return is_about_security(finding)


def _paths(findings: Iterable[Finding]) -> set[str]:
    return {location.path for finding in findings for location in finding.locations}
