"""Turns the stored answers of the user's agent into evidence, as far as they still hold for today's code."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from sitegen.analysis.answers.proof import (
    Checkout,
    Checkouts,
    Proof,
    Refused,
    Reported,
    UnknownCommit,
    reported_issues,
)
from sitegen.analysis.answers.store import StoredRecheck, read_store
from sitegen.analysis.identity import Found, Identities
from sitegen.analysis.redaction import Redactor
from sitegen.model import Diagnostic, Evidence, History
from sitegen.model.diagnostic import warning
from sitegen.model.finding import place_text
from sitegen.project import ANSWERS_NAME, Project
from sitegen.text.encoding import plain_line

_SAYS: dict[str, Literal["open", "fixed", "rejected"]] = {
    "open": "open",
    "fixed": "fixed",
    "not_a_problem": "rejected",
}


class Standing(NamedTuple):
    """The latest answer about an issue, with its proof, or else why it has lapsed."""

    reported: Reported
    answer: StoredRecheck
    found: Found  # It tells which of the runs came after the answer.
    proof: Proof | None
    lapse: str = ""


def agent_evidence(
    history: History, project: Project, diagnostics: list[Diagnostic]
) -> Iterator[tuple[str, int, Evidence]]:
    """Each live answer, with its issue and how many of that issue's events the agent knew of.

    Adds a warning to the list for each fix that has lapsed.
    """
    redactor = Redactor(project.settings)
    for reported, answer, found, proof, lapse in standings(history, project):
        if proof is None and answer.verdict == "fixed" and reported.issue.is_open:
            message = f"An agent's answer that {reported.issue.id} is fixed no longer counts: {lapse}."
            diagnostics.append(warning("lapsed-answer", message, ANSWERS_NAME))
        if proof and answer.verdict in _SAYS:
            evidence = Evidence(
                source="agent",
                says=_SAYS[answer.verdict],
                firm=True,
                date=answer.date,
                ref=place_text(redactor.name(proof.path), proof.line) if proof.path else proof.commit,
                quote=proof.quote,
                note=plain_line(redactor.text(answer.reason)),
                commit=answer.checked_at,
            )
            yield reported.issue.id, found.known, evidence


def standings(history: History, project: Project) -> Iterator[Standing]:
    """One for each issue that has an answer. An earlier answer never comes back into force."""
    answers = read_store(project.folder).rechecks
    if not answers:
        return
    issues, checkouts = reported_issues(history), Checkouts(history, project)
    identities, latest = Identities(history, project), {}
    for answer in answers:
        found = identities.find(answer.finding, answer.subject, answer.date)
        if found.issue:
            latest[found.issue.id] = answer, found
    for name, (answer, found) in latest.items():
        reported = issues[name]
        try:
            if found.repeated and answer.verdict == "fixed":
                raise Refused("its review has been written anew, and reports it again")
            yield Standing(reported, answer, found, _proof(answer, reported, checkouts.of(reported)))
        except Refused as cause:
            yield Standing(reported, answer, found, None, str(cause))


def _proof(answer: StoredRecheck, reported: Reported, checkout: Checkout) -> Proof:
    if answer.verdict == "unknown":
        if answer.content != checkout.content(reported):
            raise Refused("its file has changed")
        return Proof()
    try:
        return checkout.prove(answer, reported)
    except UnknownCommit:
        if not answer.quote:
            raise
        # A squash or a shallow clone loses the commit, and leaves the quote as good as it was.
        return checkout.prove(answer.model_copy(update={"commit": ""}), reported)
