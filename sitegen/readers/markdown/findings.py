"""Turns a chosen passage into a finding."""

import re

from sitegen.model import Detail, Finding, Location, Origin
from sitegen.model.ids import FindingIds
from sitegen.readers.markdown.marks import after_places, is_a_place, tidied, without_places
from sitegen.readers.markdown.outcomes import reference_to
from sitegen.readers.markdown.passage import Passage, upwards
from sitegen.readers.markdown.sections import group_rating
from sitegen.readers.prose import Block, Field, first_sentence, locations_in, plain, snippets_in
from sitegen.readers.prose.blocks import with_label
from sitegen.readers.prose.inline import CODE_SPAN
from sitegen.readers.prose.locations import lines_in
from sitegen.readers.words.vocabulary import Vocabulary

# A label in running prose: "… is lost. Suggested fix: lock it."
_LABEL_IN_PROSE = re.compile(
    r"(?:(?<=[.!?)`*;—→]\s)|(?<=[。；，）\n])|(?<=<br>))[*_]{0,2}"
    r"([^\W\d]{1,16}(?:\s[^\W\d]{1,12}){0,2})[*_]{0,2} ?[:：][*_]{0,2}"
)
# Where findings were carried over from, not where they lie: "docs/reviews/round1.md", "api-review.md".
_OTHER_REVIEW = re.compile(r"(?<![a-z])(?:reviews?|audits?)(?![a-z]).{0,200}\.md\Z", re.IGNORECASE)
# A confidence as a number: "85%", "85/100".
_PERCENT = re.compile(r"(100|\d\d?)(?: ?%|/100)")
# Between two sentences, paragraphs or items.
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。；])|\n\s*(?:\n|[-*] )")
# A line, and each next one that goes on with it: it is indented, or starts in lower case or with code.
_WRAPPED = re.compile(r".*(?:\n(?: +(?![-*+] |```|\d+\. )\S|[a-z(]|`(?!``)(?<![.!?]\n`)).*)*")
_SHORTEST_TITLE, _LONGEST_TOPIC = 2, 60
_ONE_LINERS = ("severity", "location", "lines", "category", "confidence", "id")
_QUOTING = (*_ONE_LINERS, "title", "description", "code")
# A bold lead that ends where a sentence could: "**[P1] Title.**", "**major** —".
_BOLD_LEAD = re.compile(r"\W{0,4}\*\*[^*]{1,300}(?:[.:。：]\*\*|\*\*(?= ?(?:[:：—–\n]|- |$)))[ :：]*\n?")
# A line that opens or closes code: "```py".
_FENCE = re.compile(r"^ *```.*$", re.MULTILINE)


def finding_from(passage: Passage, path: str, agent: str, ids: FindingIds, vocabulary: Vocabulary) -> Finding:
    head, status = passage.head, passage.status
    text, advice = _split_off_advice(_past_headline(passage), vocabulary)
    description = _joined([text, *(_as_description(label, item) for label, item in passage.fields)])
    is_untitled = is_a_place(head.title) or (passage.is_name and passage.shape == "heading")
    written = (_first_prose(passage) if is_untitled else head.title) or head.title or "Untitled finding"
    title, rating = tidied(written, vocabulary)
    if len(title) < _SHORTEST_TITLE and title != written:
        title = tidied(_first_prose(passage), vocabulary)[0] or written
    title = f"{topic}: {title}" if (topic := _topic_of_row(passage)) else title
    rating = head.rating or rating or passage.rating
    rating = rating or (group_rating(passage.lead, vocabulary) if passage.is_name else None)
    locations = _locations(passage, description)
    fixes = passage.labelled("fix")
    confidence = _first_value(passage.labelled("confidence"))
    percent = _PERCENT.match(confidence or "")
    stated_id = head.stated_id or (head.number if "." in (head.number or "") else None)
    opening, _, rest = description.partition("\n\n")
    return Finding(
        # By the title as written, so that an id outlasts any better tidying of it.
        id=ids.next((agent,), stated_id, written),
        title=title,
        severity=rating.severity if rating else "unknown",
        stated_severity=(rating.stated or None) if rating else None,
        stated_id=stated_id,
        agents=(agent,),
        locations=locations,
        origin=Origin(path=path, line=passage.line, end_line=passage.end),
        category=_first_value(passage.labelled("category")) or head.category,
        confidence=int(percent[1]) if percent else None,
        stated_confidence=None if percent else confidence,
        description=rest if plain(opening).rstrip(".。") == title else description,
        suggestion=_joined([advice, *(item.text for item in fixes)]) or _proposals(description, vocabulary),
        snippets=snippets_in(_quoted_code(passage), next(iter(locations), None)),
        details=_details(passage),
        status="open" if status is None or status == "passed" else status,
        ruling=passage.ruling or _joined([item.text for item in passage.labelled("resolution")]),
        previous=reference_to(passage) if passage.context.role == "earlier" else None,
    )


def _topic_of_row(passage: Passage) -> str:
    """Under "Aspect | Evidence", the evidence alone does not say what it is about."""
    if not (columns := passage.columns) or not columns.title or not passage.fields:
        return ""
    label, first = passage.fields[0]
    is_a_topic = label in (None, "category") and first.written == plain(columns.headings[0])
    is_needed = columns.labels[columns.title] in ("code", "remark") and len(first.value) <= _LONGEST_TOPIC
    return plain(first.value) if is_a_topic and is_needed else ""


def _past_headline(passage: Passage) -> str:
    """Its opening text without the bold marks and title, which the finding holds already."""
    bold = _BOLD_LEAD.match(passage.text) if passage.shape != "heading" else None
    if not bold or passage.head.category or len(bold[0]) > len(passage.head.title) + 60:
        return passage.text
    rest = passage.text[bold.end() :].lstrip()
    return rest if rest.startswith("- ") and "\n" in bold[0] else after_places(rest)


def _quoted_code(passage: Passage) -> list[Block]:
    """The code that it says is there: not that of a fix, an exploit or an example."""
    elsewhere = {
        line
        for label, item in passage.fields
        if label not in _QUOTING
        for line in range(item.line, item.end + 1)
    }
    blocks = (inner for block in passage.blocks for inner in block.walk() if inner.kind == "code")
    return [block for block in blocks if block.line not in elsewhere and block.line <= passage.end]


def _joined(texts: list[str]) -> str:
    return "\n\n".join(filter(None, texts))


def _first_value(fields: list[Field]) -> str | None:
    return (plain(fields[0].value)[:60] or None) if fields else None


def _first_prose(passage: Passage) -> str:
    texts = [*(item.text for item in passage.labelled("title", "description")), passage.text]
    prose = next((text for text in texts if text and not text.startswith("```")), "")
    return first_sentence(without_places(plain(prose.partition("\n\n")[0])))


def _split_off_advice(text: str, vocabulary: Vocabulary) -> tuple[str, str]:
    for match in _LABEL_IN_PROSE.finditer(text.partition("```")[0]):
        if vocabulary.labels.get(match[1]) == "fix":
            return text[: match.start()].rstrip(), text[match.end() :].strip()
    return text, ""


def _proposals(description: str, vocabulary: Vocabulary) -> str:
    """The sentences that propose a fix with no label. They stay in the description too."""
    prose = "\n\n".join(_FENCE.split(description[:5000])[::2])
    sentences = (" ".join(sentence.split()) for sentence in _SENTENCE_BREAK.split(prose))
    return " ".join(text for text in sentences if vocabulary.proposes(text) and not text.endswith(":"))


def _as_description(label: str | None, item: Field) -> str:
    """What a field adds to the description. Prose often follows a one-line field with no label of its own."""
    if label in ("fix", "resolution"):
        return ""
    if label in (*_ONE_LINERS, "status"):
        if label == "location" and not item.value:
            return item.text.partition("\n\n")[2].strip()
        return item.text[len(_wrapped(item)) :].strip()
    if label in ("title", "description") or not item.written:
        return item.text
    return with_label(item)


def _wrapped(item: Field) -> str:
    """The value of a one-line field, with the lines that it was wrapped onto."""
    lines = _WRAPPED.match(item.text)
    return lines[0] if lines and item.value else ""


def _details(passage: Passage) -> tuple[Detail, ...]:
    """The one-line fields that say more than we took from them."""
    return tuple(
        Detail(label=item.written, text=value)
        for label, item in passage.fields
        if (value := _wrapped(item))
        and (
            label == "status"
            or (label == "severity" and len(value.split()) > 2)
            or (label == "location" and (not locations_in(value) or _says_more(value)))
            or (label in ("category", "confidence") and len(value) > 60)
        )
    )


def _says_more(places: str) -> bool:
    return len(CODE_SPAN.sub("", plain(places)).split()) > 8


def _locations(passage: Passage, description: str) -> tuple[Location, ...]:
    """The places in a field, else those in the title and prose, else the file that heads its section."""
    given = "\n".join(item.text.partition("\n\n")[0] for item in passage.labelled("location"))
    places = (
        locations_in(given)
        or _in_prose(f"{passage.lead}\n{description}")
        or locations_in(_joined([item.text for item in passage.labelled("fix", "resolution")]))[:1]
        or locations_in(passage.context.topic)[:1]
    )
    # Under a heading that names one file, a name with no line is more likely only mentioned.
    if not given and not any(place.line for place in places) and (topic := _places_from_above(passage)):
        places = tuple(dict.fromkeys((*topic, *places))) if topic[0].path not in passage.lead else places
    spans = dict.fromkeys(span for item in passage.labelled("lines") for span in lines_in(item.value))
    if spans and places and not places[0].line:
        ranges = (Location(path=places[0].path, line=line, end_line=end) for line, end in spans)
        return (*ranges, *places[1:])
    return places


def _places_from_above(passage: Passage) -> tuple[Location, ...]:
    """A file that a heading or item above names for all that it holds."""
    for above in upwards(passage.parent):
        fields = (item.value for item in above.labelled("location") if item.line < passage.line)
        if named := locations_in(above.lead[:300]) or locations_in(next(fields, "")):
            return named if len(named) == 1 and not _OTHER_REVIEW.search(named[0].path) else ()
    return ()


def _in_prose(text: str) -> tuple[Location, ...]:
    """Files outside fences. Where some come with a line, the others are only mentioned in passing."""
    places = locations_in("\n".join(_FENCE.split(text)[::2])) or locations_in(text)
    if not any(place.line for place in places):
        return places
    return (places[0], *(place for place in places[1:] if place.line))
