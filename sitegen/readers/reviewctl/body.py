"""What stands under a finding's title: its places, its code, its description and its fix."""

from collections.abc import Sequence
from typing import NamedTuple

from sitegen.config import Settings
from sitegen.model import Finding, Origin
from sitegen.readers.prose import Block, Field, first_sentence, locations_in, plain, snippets_in
from sitegen.readers.prose.labels import with_label
from sitegen.readers.severity import severity_of
from sitegen.readers.stated import is_long_list

ROLES = {
    label: role
    for role, labels in {
        "place": "location, locations, file, files, where",
        "description": ", description, issue, problem, details",
        "fix": "fix, suggested fix, suggestion, recommendation, remediation, simplified, simplification, "
        "after",
        "priority": "priority, severity",
        "category": "category",
        "confidence": "confidence",
        "other": "evidence, code, current, impact, risk, note, verdict",
    }.items()
    for label in labels.split(", ")
}
LABELS = frozenset(ROLES) - {""}


class Head(NamedTuple):
    title: str
    priority: str | None
    stated_id: str | None
    line: int


def finding_from(
    head: Head, fields: list[Field], blocks: Sequence[Block], path: str, settings: Settings
) -> Finding:
    title, priority, stated_id, line = head

    def of(*roles: str) -> list[Field]:
        return [field for field in fields if ROLES.get(field.label, "other") in roles]

    def word(role: str) -> str | None:
        return next((plain(field.value) for field in of(role)), None) or None

    claims = of("description", "other")
    locations = locations_in("\n".join(field.text for field in of("place"))) or locations_in(
        "\n".join((title, *(field.text for field in claims)))
    )
    # Code under a fix is a proposal, which the working tree would never hold.
    proposed = {number for field in of("fix") for number in range(field.line, field.end + 1)}
    fences = [b for outer in blocks for b in outer.walk() if b.kind == "code" and b.line not in proposed]
    snippets = snippets_in(fences, locations[0] if locations else None)
    quoted = {snippet.code.strip() for snippet in snippets}
    prose = [field for field in claims if "\n".join(field.text.split("\n")[1:-1]).strip() not in quoted]
    prose += [] if locations and not is_long_list(locations) else of("place")
    description = "\n\n".join(map(_labelled, prose))
    stated = (priority and priority.upper()) or (word("priority") or "").partition(" ")[0] or None
    return Finding(
        id="",
        title=title.strip() or first_sentence(description) or stated_id or "A finding with no title",
        severity=severity_of(stated, "reviewctl", settings),
        stated_severity=stated,
        stated_id=stated_id,
        locations=locations,
        origin=Origin(path=path, line=line),
        category=word("category"),
        stated_confidence=word("confidence"),
        description=description,
        suggestion="\n\n".join(field.text for field in of("fix")),
        snippets=snippets,
    )


def _labelled(field: Field) -> str:
    return field.text if ROLES.get(field.label) == "description" else with_label(field)
