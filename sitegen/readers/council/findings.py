"""The run's findings and plan: the judge's entries and todos, filled from the reviewers' candidates."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sitegen.collect.files import Unreadable
from sitegen.model import Candidate, Detail, Finding, Location, Origin, Plan, Recommendation, Snippet
from sitegen.model.ids import FindingIds
from sitegen.model.scales import SEVERITY_RANK, FindingStatus
from sitegen.readers.council.stages import Stage
from sitegen.readers.departures import quoted
from sitegen.readers.fields import Fields, as_list, locations_of, title_of
from sitegen.readers.prose import locations_in, parse_outline, snippets_in
from sitegen.readers.severity import severity_of
from sitegen.text.likeness import MOST_RIVALS, best_pairs, claim_words, fold, likeness

# Finds the candidates behind each of the judge's entries, which have no id, file or evidence.

# The least likeness for a link: little where the judge names the reviewer, much where it names none.
_ENOUGH_IF_NAMED = 0.15
_ENOUGH = 0.5
# A reviewer and its finding in one word: "claude:F001", "codex-F2".
_QUALIFIED_ID = re.compile(r"([a-z]{1,30})[-:/#_. ]{1,3}(.+)", re.IGNORECASE)


@dataclass(slots=True)
class _Sources:
    """What an entry says of where it came from, and the candidates found so far."""

    title: str
    reason: str
    reviewers: dict[str, None] = field(default_factory=dict)
    ids: set[str] = field(default_factory=set)  # Those that several reviewers use.
    linked: dict[str, Candidate] = field(default_factory=dict)

    def link(self, candidate: Candidate) -> None:
        self.linked[candidate.id] = candidate
        self.reviewers[candidate.agents[0]] = None

    def lacks(self, reviewer: str) -> bool:
        named = reviewer in self.reviewers or not self.reviewers or bool(self.ids)
        return named and all(candidate.agents[0] != reviewer for candidate in self.linked.values())


class _Linker:
    def __init__(self, candidates: list[Candidate], reviewers: list[str]) -> None:
        self._candidates = candidates
        self._reviewers = {name.lower(): name for name in reviewers}
        self._by_id: dict[str, dict[str, Candidate]] = defaultdict(dict)
        self._by_title: dict[str, dict[str, Candidate]] = defaultdict(dict)
        for candidate in candidates:
            self._by_id[(candidate.stated_id or "").lower()].setdefault(candidate.agents[0], candidate)
            self._by_title[fold(candidate.title)].setdefault(candidate.agents[0], candidate)

    def stated(self, entry: Fields, title: str, reason: str) -> _Sources:
        """The links that an entry states: in `merged_from`, in `reviewer_ids`, or by the same title."""
        sources = _Sources(title, reason)
        for item in as_list(entry.value("merged_from")):
            source = entry.nested(item)
            parts = (source.text("reviewer_id", "reviewer"), source.text("original_finding_id", "id"))
            if word := item if isinstance(item, str) else ":".join(filter(None, parts)):
                self._follow(word, sources, entry)
        for word in entry.texts("reviewer_ids", "reviewers"):
            self._follow(word, sources, entry)
        twins = [c for name, c in self._by_title[fold(title)].items() if sources.lacks(name)]
        for twin in twins:
            sources.link(twin)
        return sources

    def add_reworded(self, entries: list[_Sources]) -> None:
        """Give each entry the likeliest candidate that is left, from each reviewer whom it names."""
        taken = {candidate_id for sources in entries for candidate_id in sources.linked}
        left: dict[str, list[Candidate]] = defaultdict(list)
        for candidate in self._candidates:
            if candidate.id not in taken and len(left[candidate.agents[0]]) < MOST_RIVALS:
                left[candidate.agents[0]].append(candidate)
        by_id = {candidate.id: candidate for rivals in left.values() for candidate in rivals}
        texts = {
            key: (claim_words(c.title), claim_words(f"{c.title} {c.description}")) for key, c in by_id.items()
        }
        scored = []
        for position, sources in enumerate(entries if left else ()):
            title, whole = claim_words(sources.title), claim_words(f"{sources.title} {sources.reason}")
            for reviewer in filter(sources.lacks, left):
                for candidate in left[reviewer]:
                    own_title, own_whole = texts[candidate.id]
                    score = likeness(title, own_title) + likeness(whole, own_whole) / 2
                    has_id = (candidate.stated_id or "").lower() in sources.ids
                    if score >= (_ENOUGH_IF_NAMED if has_id or reviewer in sources.reviewers else _ENOUGH):
                        scored.append((score + has_id, (position, reviewer), candidate.id))
        for (position, _), candidate_id in best_pairs(scored).items():
            entries[position].link(by_id[candidate_id])

    def _follow(self, word: str, sources: _Sources, entry: Fields) -> None:
        key = word.strip().lower()
        owners = self._by_id.get(key, {}) if key else {}
        qualified = _QUALIFIED_ID.fullmatch(key)
        if key in self._reviewers:
            sources.reviewers[self._reviewers[key]] = None
        elif len(owners) == 1:
            sources.link(*owners.values())
        elif owners:
            sources.ids.add(key)
        elif qualified and (reviewer := self._reviewers.get(qualified[1])):
            sources.reviewers[reviewer] = None
            if candidate := self._by_id.get(qualified[2], {}).get(reviewer):
                sources.link(candidate)
            else:
                _dangling(word, entry)
        elif not self._reviewers and key.isalpha():
            sources.reviewers[word] = None  # The verdict was kept without its reviewers.
        else:
            _dangling(word, entry)


def _dangling(word: str, entry: Fields) -> None:
    message = f"An entry names {quoted(word)}, which is no reviewer or candidate of this run."
    entry.intake.warn("dangling-reference", message, entry.file, entry.agent)


# The run's findings: the judge's entries, filled from their candidates.

_STATUSES: dict[str, FindingStatus] = {"confirmed": "open", "contested": "contested", "rejected": "rejected"}


def has_rulings(verdict: Fields) -> bool:
    return any(isinstance(verdict.value(f"{word}_findings"), list) for word in _STATUSES)


def unjudged(run_id: str, candidates: list[Candidate]) -> tuple[Finding, ...]:
    """Without a verdict, the candidates are the findings."""
    ids = FindingIds(run_id)
    return tuple(
        Finding.model_validate(
            {**dict(c), "id": ids.next(c.agents, c.stated_id, c.title), "status": "unverified"}
        )
        for c in candidates
    )


def judged(
    run_id: str, judge: Stage, candidates: list[Candidate], reviewers: list[str]
) -> tuple[Finding, ...]:
    linker, entries, origins = _Linker(candidates, reviewers), list(_entries(judge)), []
    for entry, _ in entries:
        reason = entry.text("reason") or ""
        origins.append(linker.stated(entry, title_of(entry, reason), reason))
    linker.add_reworded(origins)
    ids = FindingIds(run_id)
    return tuple(_finding(ids, *entry, sources) for entry, sources in zip(entries, origins, strict=True))


def _entries(judge: Stage) -> Iterator[tuple[Fields, FindingStatus]]:
    for word, status in _STATUSES.items():
        for entry in judge.output.objects(f"{word}_findings", gap=True):
            own = (entry.text("status") or word).lower()
            if own != word and own in _STATUSES:
                message = f"An entry among the {word} findings calls itself {own}, so it counts as contested."
                entry.intake.warn("verdict-mismatch", message, entry.file, entry.agent)
                yield entry, "contested"
            else:
                yield entry, "unverified" if judge.disowned and status == "open" else status


def _finding(ids: FindingIds, entry: Fields, status: FindingStatus, sources: _Sources) -> Finding:
    # The gravest candidate leads: its words are the finding's, and the others fill what it lacks.
    linked = sorted(sources.linked.values(), key=lambda candidate: SEVERITY_RANK[candidate.severity])
    agents = tuple(sorted(sources.reviewers))
    priority = entry.text("final_priority", "priority", "severity")
    severity = severity_of(priority, "review-council", entry.intake.settings)
    if severity == "unknown" and linked:
        severity, priority = linked[0].severity, priority or linked[0].stated_severity
    places = (*_stated_locations(entry), *(place for candidate in linked for place in candidate.locations))
    note = entry.text("contradiction_note")
    ruling = [sources.reason, note and f"**Where the reviewers disagreed:** {note}"]
    borrowed = {
        name: next(filter(None, (getattr(candidate, name) for candidate in linked)), None)
        for name in ("category", "stated_confidence", "description", "suggestion")
    }
    return Finding(
        id=ids.next(agents, None, sources.title),
        title=sources.title,
        severity=severity,
        stated_severity=priority,
        status=status,
        agents=agents,
        locations=tuple(dict.fromkeys(places)) or locations_in(f"{sources.title} {sources.reason}"),
        origin=Origin(path=entry.file.path),
        category=borrowed["category"],
        stated_confidence=borrowed["stated_confidence"],
        description=borrowed["description"] or "",
        suggestion=borrowed["suggestion"] or "",
        snippets=tuple(dict.fromkeys(snippet for candidate in linked for snippet in candidate.snippets)),
        details=(*(linked[0].details if linked else ()), *entry.rest()),
        candidates=tuple(candidate.id for candidate in linked),
        ruling="\n\n".join(filter(None, ruling)),
    )


# A reviewer's findings, which are candidates until the judge has ruled.


def read_candidates(output: Fields, reviewer: str, number: int, checkouts: Sequence[str]) -> list[Candidate]:
    listed = enumerate(output.objects("findings", gap=True), 1)
    return [_candidate(fields, reviewer, f"c{number}-{position}", checkouts) for position, fields in listed]


def _stated_locations(fields: Fields, checkouts: Sequence[str] = ()) -> tuple[Location, ...]:
    """From 0.2 on nothing is enforced, so `files` may hold plain paths, or give way to one `file`."""
    items = [
        fields.nested({"path": item} if isinstance(item, str) else item)
        for item in as_list(fields.value("files"))
    ]
    return tuple(dict.fromkeys(place for item in (*items, fields) for place in locations_of(item, checkouts)))


def _candidate(fields: Fields, reviewer: str, candidate_id: str, checkouts: Sequence[str]) -> Candidate:
    description, evidence = fields.text("description") or "", fields.text("evidence") or ""
    stated_severity = fields.text("severity", "priority")
    places = _stated_locations(fields, checkouts) or locations_in(evidence)
    return Candidate(
        id=candidate_id,
        title=title_of(fields, description),
        severity=severity_of(stated_severity, "review-council", fields.intake.settings),
        stated_severity=stated_severity,
        stated_id=fields.text("id"),
        agents=(reviewer,),
        locations=places,
        origin=Origin(path=fields.file.path),
        category=fields.text("category"),
        stated_confidence=fields.text("confidence"),
        description=description,
        suggestion=fields.text("recommended_fix", "suggestion") or "",
        snippets=_quoted_code(evidence, places),
        details=(*([Detail(label="Evidence", text=evidence)] if evidence else []), *fields.rest("reviewer")),
    )


def _quoted_code(evidence: str, places: tuple[Location, ...]) -> tuple[Snippet, ...]:
    if "```" in evidence:
        with suppress(Unreadable):  # The evidence is still shown as it stands.
            return snippets_in(parse_outline(evidence).top.all_blocks(), places[0] if places else None)
    return ()


# The judge's todos, as the run's own plan.

_ENOUGH_FOR_A_TODO = 0.3


class _Titles:
    """Finds the title that a text repeats or rewords."""

    def __init__(self, titles: Sequence[str], bodies: Sequence[str] = ()) -> None:
        self._titles = [claim_words(title) for title in titles]
        self._bodies = [claim_words(body) for body in bodies[:MOST_RIVALS]]
        self._exact = {
            title: position for position, title in reversed(list(enumerate(self._titles))) if title
        }

    def position_of(self, title: str, body: str = "") -> int | None:
        own_title, own_body = claim_words(title), claim_words(body)
        if own_title in self._exact:
            return self._exact[own_title]
        scores = [likeness(own_title, other) for other in self._titles[:MOST_RIVALS]]
        for position, other in enumerate(self._bodies):
            scores[position] += likeness(own_body, other) / 2
        return scores.index(max(scores)) if scores and max(scores) >= _ENOUGH_FOR_A_TODO else None


def read_plan(verdict: Fields, findings: tuple[Finding, ...]) -> Plan:
    """The todos in the judge's fix order, which names findings or todos. Those that it omits come after."""
    live = [finding for finding in findings if finding.is_live]
    known = _Titles([finding.title for finding in live], [f"{f.title} {f.ruling}" for f in live])
    order = verdict.texts("dependency_order")
    place_of_finding = {known.position_of(title): place for place, title in reversed(list(enumerate(order)))}
    in_order, steps = _Titles(order), []
    for todo in verdict.objects("todo_recommendations"):
        reason, word = todo.text("reason") or "", todo.text("priority")
        title = title_of(todo, reason)
        found = known.position_of(title, f"{title} {reason}")
        place = None if found is None else place_of_finding.get(found)
        place = in_order.position_of(title) if place is None else place
        reasons = [f"the judge rates it {word}"] if word else []
        step = Recommendation(
            priority=0,
            title=title,
            description=reason,
            related_issue_ids=() if found is None else (live[found].id,),
            severity=severity_of(word, "review-council", verdict.intake.settings),
            reasons=(*reasons, *([] if place is None else [f"step {place + 1} of the judge's fix order"])),
            details=todo.rest(),
        )
        steps.append((len(order) if place is None else place, step))
    steps.sort(key=lambda placed: placed[0])
    planned = {place for place, _ in steps}
    listed = "\n".join(f"{number}. {title}" for number, title in enumerate(order, 1))
    return Plan(
        prioritized_recommendations=tuple(
            step.model_copy(update={"priority": number}) for number, (_, step) in enumerate(steps, 1)
        ),
        stated=bool(steps),
        # The steps show the order already, unless it names something that no todo covers.
        details=() if planned.issuperset(range(len(order))) else (Detail(label="Fix order", text=listed),),
    )
