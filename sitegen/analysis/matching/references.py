"""Finds the earlier finding that a run names by id, title or place in a list, any of which may be wrong."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sitegen.analysis.matching.places import is_same_file
from sitegen.analysis.matching.problem import TITLE_LENGTH, Mention
from sitegen.analysis.matching.terms import terms_of
from sitegen.model import Claim, Finding, Reference, Run
from sitegen.text.likeness import likeness

# Each sign adds to the likeness of the titles, which is from 0 to 1. Ids are renumbered and reused, so a
# title that agrees outweighs them.
_ENOUGH = 0.6
_OWN_ID = 0.45
_CANDIDATE_ID = 0.4
_POSITION = 0.4
_OTHER_FILE = -0.2
_BEARERS = 8
_SAME_TITLE = 0.1
_ECHO = 0.2


@dataclass
class Listing:
    """An earlier run's findings, under the ids and titles that they and their candidates had."""

    run: Run
    mentions: list[Mention]

    @cached_property
    def claims(self) -> list[tuple[Claim, frozenset[str], Mention]]:
        candidates = {candidate.id: candidate for candidate in self.run.candidates}
        return [
            (claim, frozenset(terms_of(claim.title)), mention)
            for mention in self.mentions
            for claim in (mention.finding, *filter(None, map(candidates.get, mention.finding.candidates)))
        ]

    @cached_property
    def _bearers(self) -> dict[tuple[str, object], list[int]]:
        bearers = defaultdict(list)
        position = 0
        for place, (claim, terms, mention) in enumerate(self.claims):
            keys: list[tuple[str, object]] = [("id", _plain(claim.stated_id)), ("title", claim.title)]
            if claim is mention.finding:
                position += 1
                keys.append(("position", position))
            for key in (*keys, *(("term", term) for term in terms)):
                bearers[key].append(place)
        return bearers

    def scores(self, reference: Reference, hint: str, *, trust_ids: bool) -> Iterator[tuple[float, Mention]]:
        """The findings that the reference may mean. Without a title, the hint chooses among them."""
        title_terms = terms_of(reference.title or "")
        terms = frozenset(title_terms or terms_of(hint[:TITLE_LENGTH]))
        by_id = self._bearing("id", _plain(reference.stated_id)) if reference.stated_id else []
        by_position = self._bearing("position", reference.position)
        places = {*by_id, *by_position, *self._bearing("title", reference.title)}
        if title_terms:
            places.update(place for term in terms for place in self._bearing("term", term))
        for place in sorted(places):
            claim, title, mention = self.claims[place]
            own_id = _OWN_ID if claim is mention.finding else _CANDIDATE_ID
            signs = max(own_id * (place in by_id), _POSITION * (place in by_position))
            # In prose, what follows an id often tells of the fix, in words from the finding's text.
            echo = min(_ECHO, len(terms.intersection(mention.profile.terms)) / (len(terms) or 1))
            score = signs + max(likeness(terms, title), echo)
            score += _SAME_TITLE * (claim.title == reference.title)
            if reference.path and claim.locations:
                score += _OTHER_FILE * all(
                    not is_same_file(reference.path, at.path) for at in claim.locations
                )
            if score >= _ENOUGH if title_terms else trust_ids:
                yield score, mention

    def _bearing(self, kind: str, value: object) -> list[int]:
        return self._bearers.get((kind, value), [])[:_BEARERS]


def _plain(stated_id: str | None) -> str:
    """An id without what varies in its spelling: "#F-1" and "f1" are one."""
    return "".join(character for character in (stated_id or "").casefold() if character not in "#-_ ")


def continued_by(finding: Finding, run: Run, earlier: list[Listing]) -> Mention | None:
    """The earlier finding that this one says it continues. Its own title can correct a wrong id."""
    if finding.previous is None:
        return None
    titled = finding.previous.model_copy(update={"title": finding.previous.title or finding.title})
    return resolve(titled, "", run, earlier) or resolve(finding.previous, finding.title, run, earlier)


def resolve(reference: Reference, hint: str, run: Run, earlier: list[Listing]) -> Mention | None:
    """The one finding that the reference means, among the earlier runs of the review, oldest first."""
    agents = {agent.name for agent in run.agents}
    ranked: list[tuple[tuple[float, bool, bool, bool, int], Mention]] = []
    for step, listing in enumerate(earlier):
        other = listing.run
        is_parent = run.parent is not None and other.stated_id == run.parent
        closeness = (
            is_parent,
            run.round is None or other.round != run.round,
            any(agent.name in agents for agent in other.agents),
            step if other.round is None else other.round,
        )
        # Ids restart in each run, so a bare one means nothing outside the parent that the run names.
        scores = listing.scores(reference, hint, trust_ids=is_parent or run.parent is None)
        ranked += [((score, *closeness), mention) for score, mention in scores]
    if not ranked:
        return None
    best, mention = max(ranked, key=lambda entry: entry[0])
    is_ambiguous = any(rank == best and other.problem is not mention.problem for rank, other in ranked)
    return None if is_ambiguous else mention
