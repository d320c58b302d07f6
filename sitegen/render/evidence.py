"""An issue's evidence in the order and words that the pages show it."""

from sitegen.model import Evidence, Issue
from sitegen.render.words import day

OUTLOOKS = {
    "confirmed": "Something shows it in today's code.",
    "unchecked": "Nobody has checked it against today's code.",
    "likely_fixed": "There are signs of a fix, but nothing firm.",
}


def beside_events(issue: Issue) -> list[Evidence]:
    """What no event of the timeline stands for: the signs, and firm words that changed nothing."""
    told = {event.evidence for event in issue.events}
    others = (
        item
        for index, item in enumerate(issue.evidence)
        if index not in told and item.source != "triage" and not _is_of_a_run(item)
    )
    # One line may speak of several of the issue's findings.
    return list({(item.source, item.says, item.ref, item.quote, item.note): item for item in others}.values())


def _is_of_a_run(item: Evidence) -> bool:
    """A release shows one step for all of the runs that it leaves out."""
    return item.source == "review" and item.firm and "/" not in item.ref


def freshness(issue: Issue) -> str:
    """How old our knowledge of an open issue is, as a sentence."""
    reported = f"Last reported on {day(issue.last_seen)}." if issue.last_seen else "Its review has no date."
    checks = [item for item in issue.evidence if item.source in ("agent", "triage") and item.says == "open"]
    if issue.outlook == "confirmed" and checks:
        who = "An agent found it in the code" if checks[-1].source == "agent" else "A person confirmed it"
        return f"{who} on {day(checks[-1].date)}." if checks[-1].date else f"{who}."
    if issue.outlook == "confirmed":
        return f"{reported} Its file has not changed since."
    wanted = "fixed" if issue.outlook == "likely_fixed" else "open"
    signs = [item.note for item in issue.evidence if not item.firm and item.says == wanted and item.note]
    if issue.outlook == "likely_fixed":
        return " ".join(signs[:2])
    return f"{reported} {signs[0] if signs else 'Not checked since.'}"
