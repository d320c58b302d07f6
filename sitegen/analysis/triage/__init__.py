"""Applies `sitegen-triage.toml`: its decisions become evidence, and its assignments give issues owners."""

from collections.abc import Callable, Iterator

from sitegen.analysis.identity import Found, Identities
from sitegen.analysis.lifecycle.state import Observation
from sitegen.analysis.redaction import Redactor
from sitegen.analysis.triage.file import TRIAGE_NAME, DecisionEntry, read_entries, read_triage
from sitegen.model import Decision, Diagnostic, Evidence, History, Issue
from sitegen.model.diagnostic import warning
from sitegen.project import Project
from sitegen.text.encoding import plain_line, printable

_CAUSES = {
    "gone": "no finding has its id, or fits its description. Delete it if its run is gone for good",
    "reused": "its review was overwritten, and the id now belongs to another problem. You can delete it",
    "ambiguous": "its finding is gone and {} issues have its title and path. Triage each of them anew",
}


class Triage:
    """The decisions on each issue, in the file's order. One that finds no issue is a warning."""

    def __init__(self, project: Project, identities: Callable[[], Identities]) -> None:
        redactor = Redactor(project.settings)
        self._by_issue: dict[str, list[tuple[DecisionEntry, Found]]] = {}
        unmatched: dict[str, Diagnostic] = {}
        for entry in (_redacted(entry, redactor) for entry in read_entries(project.folder)):
            found = identities().find(entry.finding, entry, entry.date)
            if found.issue:
                self._by_issue.setdefault(found.issue.id, []).append((entry, found))
            else:
                unmatched[entry.finding] = _warning(entry, found)
        self.diagnostics, self.redactions = list(unmatched.values()), redactor.count

    def observations(self, issue: Issue) -> Iterator[tuple[int, Observation]]:
        """Each decision, with how many of the runs' events its author knew of."""
        known = 0
        for entry, found in self._by_issue.get(issue.id, ()):
            # With nothing to tell when it was made, only `fixed` yields to the reports after its finding.
            is_timeless = not (entry.date or entry.last_run or entry.state == "fixed" or found.risen_in)
            known = len(issue.events) if is_timeless else max(found.known, known)
            evidence = Evidence(
                source="triage",
                says="open" if entry.state == "accepted" else entry.state,
                firm=True,
                date=entry.date,
                ref=entry.finding,
                quote=entry.reason,
                note="Accepted as a risk." if entry.state == "accepted" else "",
            )
            observation = Observation(evidence, entry.state, entry.date, entry.reason, until=entry.until)
            yield known, observation._replace(risen_in=found.risen_in, is_repeated=found.repeated)

    def decision(self, issue: Issue, *, in_force: bool) -> Decision | None:
        """The last one."""
        for entry, _ in self._by_issue.get(issue.id, ())[-1:]:
            stated = entry.model_dump(include={"finding", "state", "reason", "date", "until"})
            return Decision(**stated, in_force=in_force)
        return None


def _redacted(entry: DecisionEntry, redactor: Redactor) -> DecisionEntry:
    texts = entry.model_dump(include={"reason", "title"}, exclude_none=True)
    update = {key: printable(redactor.text(text)) for key, text in texts.items()}
    return entry.model_copy(update={**update, "path": entry.path and redactor.name(entry.path)})


def _warning(entry: DecisionEntry, found: Found) -> Diagnostic:
    title = f' ("{entry.title}")' if entry.title else ""
    cause = _CAUSES[found.why_not or "gone"].format(found.rivals)
    if found.why_not == "reused" and not entry.title:
        cause = "its finding's review is dated after it. If that is still the same problem, triage it anew"
    return warning(
        "unmatched-decision", f"The decision on {entry.finding}{title} has no effect: {cause}.", TRIAGE_NAME
    )


# Gives issues the owners and tracker links that the triage file assigns.


def assign_owners(history: History, project: Project) -> History:
    """The last word on each of the two holds, and an empty one takes it away."""
    assignments = read_triage(project.folder).assignment
    if not assignments:
        return history
    identities, redactor = Identities(history, project), Redactor(project.settings)
    updates: dict[str, dict[str, str | None]] = {}
    unmatched: dict[str, Diagnostic] = {}
    for entry in assignments:
        if issue := identities.find(entry.finding, entry).issue:
            given = entry.model_dump(include={"owner", "link"}, exclude_none=True)
            shown = {key: plain_line(redactor.text(text)) or None for key, text in given.items()}
            updates.setdefault(issue.id, {}).update(shown)
        else:
            message = f"The assignment of {entry.finding} has no effect: no single issue is that problem."
            unmatched[entry.finding] = warning("unmatched-decision", message, TRIAGE_NAME)
    issues = (
        each.model_copy(update=updates[each.id]) if each.id in updates else each for each in history.issues
    )
    return history.model_copy(
        update={
            "issues": tuple(issues),
            "diagnostics": (*history.diagnostics, *unmatched.values()),
            "redactions": history.redactions + redactor.count,
        }
    )
