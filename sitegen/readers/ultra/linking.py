"""Links a summary's findings to the agents' candidates, and a recheck's to those of its parent."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sitegen.model import Candidate, Claim, Detail, Finding, Resolution
from sitegen.model.ids import FindingIds
from sitegen.readers.fields import Fields, as_markdown, locations_of
from sitegen.readers.ultra.findings import ListedFinding, reference_to, status_in
from sitegen.text.likeness import MOST_RIVALS, best_pairs, claim_words, likeness

_NEAR_LINES = 5  # The coordinator merges claims that lie a few lines apart.
_ENOUGH = 0.5
_AT_ALL_ALIKE = 0.2  # Asked of a lone agent's claim, which was only reworded, not merged.
# What a summary leaves out of a finding to save room.
_BORROWED = ("locations", "snippets", "description", "suggestion", "category", "confidence")


def link_candidates(entries: list[ListedFinding], candidates: list[Candidate]) -> list[list[Candidate]]:
    """Each entry's candidates: those that it names, the same claim, then the nearest in place and words."""
    links: list[dict[str, Candidate]] = [{} for _ in entries]
    by_id: dict[str | None, list[Candidate]] = defaultdict(list)
    by_claim: dict[tuple[object, ...], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        by_id[candidate.stated_id].append(candidate)
        by_claim[_claim_key(candidate)].append(candidate)
    for entry, linked in zip(entries, links, strict=True):
        for stated_id in entry.source_ids:
            named = [c for c in by_id[stated_id][:MOST_RIVALS] if _may_be_source(c, entry.claim)]
            if len(named) == 1:
                linked[named[0].id] = named[0]
    taken = {candidate_id for linked in links for candidate_id in linked}
    for entry, linked in zip(entries, links, strict=True):
        twins = by_claim[_claim_key(entry.claim)][:MOST_RIVALS]
        for twin in sorted(twins, key=lambda twin: twin.stated_id != entry.claim.stated_id):
            if twin.id not in taken and _lacks_source(entry.claim, linked, twin.agents[0]):
                linked[twin.id] = twin
                taken.add(twin.id)
    _link_reworded(entries, links, [candidate for candidate in candidates if candidate.id not in taken])
    taken.update(candidate_id for linked in links for candidate_id in linked)
    _link_merged(entries, links, [candidate for candidate in candidates if candidate.id not in taken])
    return [list(linked.values()) for linked in links]


def as_findings(
    run_id: str, entries: list[ListedFinding], links: list[list[Candidate]]
) -> tuple[Finding, ...]:
    ids, findings = FindingIds(run_id), []
    for entry, sources in zip(entries, links, strict=True):
        claim = dict(entry.claim)
        for name in _BORROWED:
            claim[name] = claim[name] or next(filter(None, (getattr(s, name) for s in sources)), claim[name])
        agents = entry.claim.agents or tuple(dict.fromkeys(source.agents[0] for source in sources))
        claim.update(
            id=ids.next(agents, entry.claim.stated_id, entry.claim.title),
            agents=agents,
            status=entry.status,
            candidates=tuple(source.id for source in sources),
            ruling=entry.ruling,
            previous=entry.previous,
        )
        findings.append(Finding.model_validate(claim))
    return tuple(findings)


def _place(claim: Claim) -> tuple[str | None, int | None]:
    return (claim.locations[0].path, claim.locations[0].line) if claim.locations else (None, None)


def _claim_key(claim: Claim) -> tuple[object, ...]:
    return (*_place(claim), claim.title)


def _may_be_source(candidate: Candidate, claim: Claim) -> bool:
    return not claim.agents or candidate.agents[0] in claim.agents


def _lacks_source(claim: Claim, linked: dict[str, Candidate], agent: str) -> bool:
    """A finding has one candidate from each agent that reported it; one in all, where it names no agent."""
    if not claim.agents:
        return not linked
    return agent in claim.agents and all(source.agents[0] != agent for source in linked.values())


def _link_reworded(
    entries: list[ListedFinding], links: list[dict[str, Candidate]], left: list[Candidate]
) -> None:
    rivals: dict[str | None, list[Candidate]] = defaultdict(list)
    for candidate in left:
        rivals[_place(candidate)[0]].append(candidate)
    titles = {candidate.id: claim_words(candidate.title) for candidate in left}
    scored = []
    for position, entry in enumerate(entries):
        claim, linked = entry.claim, links[position]
        if not left or (linked and len(linked) >= len(claim.agents)):
            continue
        title = claim_words(claim.title)
        # A merged claim may lie in another file, so those of the same file only come first.
        pool = {c.id: c for c in (*rivals[_place(claim)[0]][:MOST_RIVALS], *left[:MOST_RIVALS])}
        for candidate in pool.values():
            if _lacks_source(claim, linked, agent := candidate.agents[0]):
                alike = likeness(title, titles[candidate.id])
                score = alike + _nearness(claim, candidate)
                if score >= _ENOUGH and (alike >= _AT_ALL_ALIKE or len(claim.agents) > 1):
                    scored.append((score, (position, agent if claim.agents else ""), candidate.id))
    by_id = {candidate.id: candidate for candidate in left}
    for (position, _), candidate_id in best_pairs(scored).items():
        links[position][candidate_id] = by_id[candidate_id]


def _link_merged(
    entries: list[ListedFinding], links: list[dict[str, Candidate]], left: list[Candidate]
) -> None:
    """Two claims of one agent are merged where they share a category and lie side by side."""
    rivals: dict[tuple[str | None, str | None], list[int]] = defaultdict(list)
    for position, entry in enumerate(entries if left else ()):
        rivals[_place(entry.claim)[0], entry.claim.category].append(position)
    for candidate in left:
        for position in rivals[_place(candidate)[0], candidate.category][:MOST_RIVALS]:
            claim = entries[position].claim
            if (
                links[position]
                and candidate.agents[0] in claim.agents
                and _nearness(claim, candidate) == _ENOUGH
            ):
                links[position][candidate.id] = candidate
                break


def _nearness(claim: Claim, candidate: Candidate) -> float:
    (path, line), (other_path, other_line) = _place(claim), _place(candidate)
    if path is None or path != other_path:
        return 0
    return _ENOUGH if line and other_line and abs(line - other_line) <= _NEAR_LINES else _ENOUGH / 2


# What a recheck says became of its parent's findings. Bare counts are shown, and close nothing.

Outcome = Literal["fixed", "open", "rejected"]

# Each list of earlier findings, and what it means for an item that has no status of its own.
_LISTS: dict[str, Outcome] = {
    "resolved": "fixed",
    "fixed": "fixed",
    "unchanged": "open",
    "downgraded": "open",
    "remaining": "open",
    "resolution_details": "open",
}
_LOG = re.compile(
    r"(?:p[0-3]_)?(?:resolution_log|resolutions|fix_log|fixes_applied|(?:resolved|fixed)_findings)", re.I
)
_PARENT_KEYS = ("parent_session", "previous_session", "parent")
_NOTE_KEYS = ("resolution", "evidence", "note", "reason", "fix")
_SAME_TITLE = 0.7
# A key for an id in the parent: "id", "previous_id", "iter1_id".
_ID_KEY = re.compile(r"(?:(?:iter\d{1,4}|previous|original|finding)_?)?id", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Recheck:
    stated: bool = False  # The summary calls its run a recheck or a delta.
    parent: str | None = None
    resolutions: tuple[Resolution, ...] = ()
    details: tuple[Detail, ...] = ()


def read_recheck(summary: Fields, totals: Fields, entries: list[ListedFinding]) -> Recheck:
    """Read all three shapes. An entry that continues a finding named as still open gets its reference."""
    blocks = [summary.object("delta"), summary.object("recheck"), totals.object("recheck")]
    parents = [parent for owner in (summary, *blocks) if (parent := owner.text(*_PARENT_KEYS))]
    resolutions = [resolution for block in blocks for resolution in _resolutions(block)]
    counts = [f"- {d.label}: {d.text}".replace("\n", "\n  ") for block in blocks for d in block.rest()]
    return Recheck(
        stated=any(blocks) or any(entry.previous for entry in entries),
        parent=next(iter(parents), None),
        resolutions=_apart_from(entries, resolutions),
        details=(Detail(label="Recheck", text="\n".join(counts)),) if counts else (),
    )


def read_logs(summary: Fields) -> Iterator[Resolution]:
    """Agents add lists such as `p0_resolution_log` to a summary, once they have fixed its findings."""
    for key in [key for key, value in summary.raw.items() if _LOG.fullmatch(key) and isinstance(value, list)]:
        outcome: Outcome = "open" if "resolution" in key.lower() else "fixed"
        yield from filter(None, (_resolution(summary, item, outcome) for item in summary.value(key)))


def apply_log(
    findings: tuple[Finding, ...], logged: list[Resolution]
) -> tuple[tuple[Finding, ...], list[Resolution]]:
    """The run's own findings with the status that its log gives them, and the entries about others."""
    updated, others = list(findings), []
    for entry in logged:
        title = claim_words(entry.subject.title or "")
        fits = [
            index
            for index, finding in enumerate(findings)
            if (
                likeness(title, claim_words(finding.title)) >= _SAME_TITLE
                if title
                else finding.stated_id == entry.subject.stated_id
            )
            and entry.subject.stated_id in (None, finding.stated_id or entry.subject.stated_id)
        ]
        if len(fits) != 1 or not (title or entry.subject.stated_id):
            others.append(entry)
        elif entry.outcome != "open":
            updated[fits[0]] = findings[fits[0]].model_copy(
                update={"status": entry.outcome, "ruling": entry.note}
            )
    return tuple(updated), others


def _resolutions(block: Fields) -> Iterator[Resolution]:
    lists = {key.lower(): key for key, value in block.raw.items() if isinstance(value, list)}
    for key, outcome in _LISTS.items():
        for item in block.value(lists[key]) if key in lists else ():
            if resolution := _resolution(block, item, outcome):
                yield resolution
            else:
                message = f"An item of `{key}` names no finding."
                block.intake.warn("dangling-reference", message, block.file, block.agent)


def _resolution(block: Fields, item: object, outcome: Outcome) -> Resolution | None:
    if not isinstance(item, dict):
        text = as_markdown(item)
        subject = reference_to("", title=text) if " " in text else reference_to(text)
        return Resolution(subject=subject, outcome=outcome) if subject else None
    fields = block.nested(item)
    # Beside a `previous_id`, a plain `id` is the finding's new one.
    id_keys = sorted(filter(_ID_KEY.fullmatch, item), key=len, reverse=True)
    places = locations_of(fields)
    subject = reference_to(
        fields.text(*id_keys) or "", title=fields.text("title"), path=places[0].path if places else None
    )
    if status := fields.text("status"):
        closed = status_in(status)
        outcome = closed if closed == "fixed" or closed == "rejected" else "open"
    notes = list(filter(None, map(fields.text, _NOTE_KEYS)))
    notes += [f"{detail.label}: {detail.text}" for detail in fields.rest("severity", *id_keys)]
    return Resolution(subject=subject, outcome=outcome, note="\n\n".join(notes)) if subject else None


def _apart_from(entries: list[ListedFinding], resolutions: list[Resolution]) -> tuple[Resolution, ...]:
    """The resolutions that no entry continues."""
    titles = [claim_words(entry.claim.title) for entry in entries[:MOST_RIVALS]] if resolutions else []
    scored = []
    for number, resolution in enumerate(resolutions):
        subject, title = resolution.subject, claim_words(resolution.subject.title or "")
        for position, own_title in enumerate(titles if resolution.outcome == "open" else ()):
            previous = entries[position].previous
            if previous is None:
                score = likeness(title, own_title)
            else:
                same_id = previous.stated_id and previous.stated_id == subject.stated_id
                score = 2 if same_id or (previous.position and previous.position == subject.position) else 0
            if score >= _SAME_TITLE:
                scored.append((score, number, position))
    continued = best_pairs(scored)
    for number, position in continued.items():
        entry, resolution = entries[position], resolutions[number]
        entry.previous, entry.ruling = resolution.subject, entry.ruling or resolution.note
    return tuple(resolution for number, resolution in enumerate(resolutions) if number not in continued)
