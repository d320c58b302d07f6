"""Weighs whether two findings are one problem. The more else they share, the fewer words must agree."""

from itertools import islice
from typing import NamedTuple

from sitegen.analysis.matching.distinct import (
    are_distinct,
    aspects_apart,
    differ_in_complaint,
    differ_in_subject,
    fill_one_template,
    quote_same_code,
)
from sitegen.analysis.matching.places import Nearness, nearness
from sitegen.analysis.matching.problem import Mention, Problem, compared_text
from sitegen.analysis.matching.terms import file_term, words_among
from sitegen.analysis.matching.wording import Wording


class Threshold(NamedTuple):
    """How alike two findings' words must be, given what else they share."""

    likeness: float
    phrase: str


_BY_PLACE = {
    Nearness.LINE: Threshold(0.22, "Both point at the same line of {path}"),
    Nearness.NEAR: Threshold(0.3, "Both point at nearby lines of {path}"),
    Nearness.FILE: Threshold(0.35, "Both are in {path}"),
    Nearness.UNKNOWN: Threshold(0.35, "At least one names no file"),
    Nearness.APART: Threshold(0.5, "They name different files"),
}
_SAME_CODE = Threshold(0.28, "Both quote the same code")
_MOVED_CODE = Threshold(0.5, "Both quote the same code in different files")
_NAMED_FILE = Threshold(0.4, "One is in {path}, which the other names")
_LEAST_LIKENESS = _BY_PLACE[Nearness.LINE].likeness

# What is asked on top where the titles are at odds.
_OTHER_SUBJECT = 0.1
_OTHER_COMPLAINT = 0.2
_OTHER_ASPECT = 0.25
# Of two matches that are about as good, the one from the same review is taken.
_SAME_REVIEW = 0.05
# What a finding must still share with an anchor of its problem, so that small steps can't lead far away.
_KINSHIP = 0.15
_WORDS_SHOWN = 5
_UNNAMED = "reviewer"  # The agent of every review that names none.


class Match(NamedTuple):
    strength: float
    mention: Mention
    other: Mention
    threshold: Threshold
    path: str


def best_match(wording: Wording, mention: Mention, terms: set[str], problem: Problem) -> Match | None:
    """The member of the problem that the finding matches best, if it belongs to the problem."""
    members = problem.anchors + problem.recent
    likenesses = [wording.likeness(mention, terms, other) for other in problem.anchors]
    if max(likenesses) < _KINSHIP:
        return None
    likenesses += [wording.likeness(mention, terms, other) for other in problem.recent]
    best = None
    for other, likeness in zip(members, likenesses, strict=True):
        match = _weigh(mention, other, likeness) if likeness >= _LEAST_LIKENESS else None
        if match and (best is None or match.strength >= best.strength):
            best = match
    # A vague member, such as one with no file, must not be a bridge between two that differ.
    return None if best is None or any(are_distinct(mention, other) for other in members) else best


def explain(match: Match) -> str:
    """The match in a sentence that a reader can check against the two findings."""
    ours, theirs = match.mention.finding, match.other.finding
    threshold = match.threshold.phrase.format(path=match.path)
    if ours.title == theirs.title:
        return f"{threshold}, and they have the same title."
    words = words_among(compared_text(ours), set(match.other.profile.terms))
    shown = "”, “".join(dict.fromkeys(islice(words, _WORDS_SHOWN)))
    return f"{threshold}, and both speak of “{shown}”." if shown else f"{threshold}, and are worded alike."


def _weigh(ours: Mention, theirs: Mention, likeness: float) -> Match | None:
    near, path = nearness(ours.places, theirs.places)
    same_code, same_review = quote_same_code(ours, theirs), ours.review == theirs.review
    threshold = _BY_PLACE[near]
    if near is Nearness.APART:
        if _is_other_instance(ours, theirs) and not (same_code and same_review):
            return None
        if same_code:
            threshold = _MOVED_CODE
        elif path := _file_in_text(ours, theirs) or _file_in_text(theirs, ours):
            threshold = _NAMED_FILE
    elif same_code:
        threshold = min(threshold, _SAME_CODE)
    margin = likeness - threshold.likeness
    if margin >= 0 and ours.finding.title != theirs.finding.title:
        if fill_one_template(ours, theirs):
            return None
        margin -= _OTHER_SUBJECT * differ_in_subject(ours, theirs)
        margin -= _OTHER_COMPLAINT * differ_in_complaint(ours, theirs)
        margin -= _OTHER_ASPECT * aspects_apart(ours, theirs)
    return Match(margin + _SAME_REVIEW * same_review, ours, theirs, threshold, path) if margin >= 0 else None


def _is_other_instance(ours: Mention, theirs: Mention) -> bool:
    """Two reviewers may place one problem in two files. One reviewer who does has found another like it."""
    our, their = ours.finding, theirs.finding
    reviewers = set(our.agents).intersection(their.agents)
    if ours.review != theirs.review:
        reviewers.discard(_UNNAMED)
    return our.title == their.title or bool(reviewers)


def _file_in_text(placed: Mention, other: Mention) -> str:
    path = placed.finding.locations[0].path
    return path if file_term(path) in other.profile.terms else ""
