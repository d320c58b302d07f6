"""Turns a chosen entry into a finding."""

import re

from sitegen.model import Detail, Finding, Location, Origin
from sitegen.model.ids import FindingIds
from sitegen.readers.markdown.entry import Entry
from sitegen.readers.markdown.notes import reference_to
from sitegen.readers.markdown.titles import after_places, is_a_place, without_places
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.prose import Block, Field, first_sentence, locations_in, plain, snippets_in
from sitegen.readers.prose.labels import with_label
from sitegen.readers.prose.locations import lines_in

# A label in running prose: "… is lost. Suggested fix: lock it."
_LABEL_IN_PROSE = re.compile(
    r"(?:(?<=[.!?)`]\s)|(?<=[。；]))[*_]{0,2}([^\W\d]{1,16}(?:\s[^\W\d]{1,12})?)[*_]{0,2}[:：][*_]{0,2}"
)
# A confidence as a number: "85%", "85/100".
_PERCENT = re.compile(r"(100|\d\d?)(?: ?%|/100)")
_ONE_LINERS = ("severity", "location", "lines", "category", "confidence", "id")
_QUOTING = (*_ONE_LINERS, "title", "description", "code")
# A bold lead that ends where a sentence could: "**[P1] Title.**", "**major** —".
_BOLD_LEAD = re.compile(r"\W{0,4}\*\*[^*]{1,300}(?:[.:。：]\*\*|\*\*(?= ?(?:[:：—–\n]|- |$)))[ :：]*\n?")
# A line that opens or closes code: "```py".
_FENCE = re.compile(r"^ *```.*$", re.MULTILINE)


def finding_from(entry: Entry, path: str, agent: str, ids: FindingIds, vocabulary: Vocabulary) -> Finding:
    head, rating, status = entry.head, entry.rating, entry.status
    text, advice = _split_off_advice(_past_headline(entry), vocabulary)
    description = _joined([text, *(_as_description(label, item) for label, item in entry.fields)])
    title = (
        head.title if not is_a_place(head.title) else _first_prose(entry) or head.title or "Untitled finding"
    )
    locations = _locations(entry, description)
    fixes = entry.labelled("fix")
    confidence = _first_value(entry.labelled("confidence"))
    percent = _PERCENT.match(confidence or "")
    stated_id = head.stated_id or (head.number if "." in (head.number or "") else None)
    return Finding(
        id=ids.next((agent,), stated_id, title),
        title=title,
        severity=rating.severity if rating else "unknown",
        stated_severity=rating.stated if rating else None,
        stated_id=stated_id,
        agents=(agent,),
        locations=locations,
        origin=Origin(path=path, line=entry.line),
        category=_first_value(entry.labelled("category")) or head.category,
        confidence=int(percent[1]) if percent else None,
        stated_confidence=None if percent else confidence,
        description="" if plain(description).rstrip(".。") == title else description,
        suggestion=_joined([advice, *(item.text for item in fixes)]),
        snippets=snippets_in(_quoted_code(entry), next(iter(locations), None)),
        details=_details(entry),
        status="open" if status is None or status == "passed" else status,
        ruling=entry.ruling or _joined([item.text for item in entry.labelled("resolution")]),
        previous=reference_to(entry) if entry.context.role == "earlier" else None,
    )


def _past_headline(entry: Entry) -> str:
    """Its opening text without the bold marks and title, which the finding holds already."""
    bold = _BOLD_LEAD.match(entry.text) if entry.shape != "heading" else None
    if not bold or entry.head.category or len(bold[0]) > len(entry.head.title) + 60:
        return entry.text
    rest = entry.text[bold.end() :].lstrip()
    return rest if rest.startswith("- ") and "\n" in bold[0] else after_places(rest)


def _quoted_code(entry: Entry) -> list[Block]:
    """The code that it says is there: not that of a fix, an exploit or an example."""
    elsewhere = {
        line
        for label, item in entry.fields
        if label not in _QUOTING
        for line in range(item.line, item.end + 1)
    }
    blocks = (inner for block in entry.blocks for inner in block.walk() if inner.kind == "code")
    return [block for block in blocks if block.line not in elsewhere and block.line <= entry.end]


def _joined(texts: list[str]) -> str:
    return "\n\n".join(filter(None, texts))


def _first_value(fields: list[Field]) -> str | None:
    return (plain(fields[0].value)[:60] or None) if fields else None


def _first_prose(entry: Entry) -> str:
    texts = [*(item.text for item in entry.labelled("title", "description")), entry.text]
    prose = next((text for text in texts if text and not text.startswith("```")), "")
    return first_sentence(without_places(plain(prose.partition("\n\n")[0])))


def _split_off_advice(text: str, vocabulary: Vocabulary) -> tuple[str, str]:
    for match in _LABEL_IN_PROSE.finditer(text.partition("```")[0]):
        if vocabulary.labels.get(match[1]) == "fix":
            return text[: match.start()].rstrip(), text[match.end() :].strip()
    return text, ""


def _as_description(label: str | None, item: Field) -> str:
    """What a field adds to the description. Prose often follows a one-line field with no label of its own."""
    if label in ("fix", "resolution"):
        return ""
    if label in (*_ONE_LINERS, "status"):
        return item.text.partition("\n\n" if label == "location" and not item.value else "\n")[2].strip()
    if label in ("title", "description") or not item.written:
        return item.text
    return with_label(item)


def _details(entry: Entry) -> tuple[Detail, ...]:
    """The one-line fields that say more than we took from them."""
    return tuple(
        Detail(label=item.written, text=item.value)
        for label, item in entry.fields
        if item.value
        and (
            label == "status"
            or (label == "severity" and len(item.value.split()) > 2)
            or (label == "location" and not locations_in(item.value))
        )
    )


def _locations(entry: Entry, description: str) -> tuple[Location, ...]:
    """The places in a field, else those in the title and prose, else the file that heads its section."""
    given = "\n".join(item.text.partition("\n\n")[0] for item in entry.labelled("location"))
    places = (
        locations_in(given)
        or _in_prose(f"{entry.lead}\n{description}")
        or locations_in(_joined([item.text for item in entry.labelled("fix", "resolution")]))[:1]
        or locations_in(entry.context.topic)[:1]
    )
    spans = dict.fromkeys(span for item in entry.labelled("lines") for span in lines_in(item.value))
    if spans and places and not places[0].line:
        ranges = (Location(path=places[0].path, line=line, end_line=end) for line, end in spans)
        return (*ranges, *places[1:])
    return places


def _in_prose(text: str) -> tuple[Location, ...]:
    """Files outside fences. Where some come with a line, the others are only mentioned in passing."""
    places = locations_in("\n".join(_FENCE.split(text)[::2])) or locations_in(text)
    if not any(place.line for place in places):
        return places
    return (places[0], *(place for place in places[1:] if place.line))
