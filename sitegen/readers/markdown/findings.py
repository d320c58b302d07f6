"""Turns a chosen passage into a finding."""

import re
from collections import Counter, defaultdict

from sitegen.model import Detail, Finding, Location, Origin
from sitegen.model.ids import FindingIds
from sitegen.model.scales import SEVERITIES, Severity
from sitegen.readers.markdown.marks import after_places, is_a_place, tidied, without_places
from sitegen.readers.markdown.passage import Passage, up_to_title, upwards
from sitegen.readers.markdown.repeats import reference_to
from sitegen.readers.markdown.sections import group_rating
from sitegen.readers.prose import Block, Field, first_sentence, locations_in, plain, snippets_in
from sitegen.readers.prose.blocks import with_label
from sitegen.readers.prose.inline import CODE_SPAN
from sitegen.readers.prose.locations import lines_in
from sitegen.readers.words.scales import COLOURS, GRADES_BELOW, ID_LETTERS
from sitegen.readers.words.vocabulary import Rating, Vocabulary, words_of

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
_SHORTEST_TITLE = 2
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
    rating = passage.rating or rating or (group_rating(passage.lead, vocabulary) if passage.is_name else None)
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


# Severities that follow from the file as a whole: its legend, its coloured marks and its scale of ids.

_COLOUR = "[🔴🟠🟡🟢🔵⚪🟣🟥🟧🟨🟩🟦🚨⛔❗⚠💡ℹ❌]"
# A code on a scale that only a legend can explain: "P1", "S2", "Sev-3".
_CODE = r"(?<![\w-])(?:P|S|(?i:sev)[- ]?)[0-5](?![\w-]|\.\d)"
_SIGN = re.compile(f"{_COLOUR}|{_CODE}")
_MAY_HOLD_A_SIGN = re.compile(f"[PSvV -][0-5]|{_COLOUR}")  # A quick first look.
# A sign and the words beside it: "🔴 **Critical**", "| S1 | High |", "P2 = should fix", "High (P1)".
_EXPLAINED = re.compile(
    rf"(?P<sign>{_COLOUR}|{_CODE})(?=[\ufe0f *`_|=:：—–(（\[/-]{{0,8}}(?P<after>\w[\w -]{{0,24}}))"
)
_EXPLAINING = re.compile(rf"(?<!\w)(?P<before>[^\W\d]{{1,12}})\** ?[(（/](?P<sign>{_CODE})")
_REMARK, _PRIORITY = re.compile(r"\([^()`]{3,150}\)"), re.compile(r"(?<=[a-z] )P[0-3](?![\w.-])")
_GRADE_END = re.compile(r"[.,;(—–]| - ")
# The letter of "H2", "M-01" or "SEC-C01".
_ID_LETTER = re.compile(r"(?:[A-Z][A-Z\d]{0,9}-)?([A-Z])-?\d{1,3}[a-z]?")


def rate(findings: list[Passage], text: str, vocabulary: Vocabulary) -> None:
    """Give each finding the severity that the file means, where its own words do not."""
    needs_one = any(not passage.rating or not passage.rating.stated.isalpha() for passage in findings)
    legend = _legend(text, vocabulary) if needs_one else {}
    letters = _scale_letters(findings)
    for passage in findings:
        stated = passage.rating
        if stated and stated.severity != "unknown":
            if (meant := legend.get(stated.stated.upper())) and not vocabulary.is_remapped(stated.stated):
                passage.head.rating = Rating(meant, stated.stated)
        elif letter := letters.get(passage):
            passage.head.rating = Rating(ID_LETTERS[letter], letter)
        else:
            passage.head.rating = (
                _by_sign(passage, legend, vocabulary)
                or _rating_from_above(passage)
                or _in_brackets(passage)
                or _by_impact(passage, vocabulary)
                or stated
            )
    _rank_grades(findings, vocabulary)


def _legend(text: str, vocabulary: Vocabulary) -> dict[str, Severity]:
    """What each sign stands for: the severity that nearly always stands beside it, in a legend or in use."""
    votes: dict[str, Counter[Severity]] = defaultdict(Counter)
    text = "\n".join(line for line in text.split("\n") if _MAY_HOLD_A_SIGN.search(line))
    pairs = [(match["sign"], match["after"]) for match in _EXPLAINED.finditer(text)]
    pairs += [(match["sign"], match["before"]) for match in _EXPLAINING.finditer(text)]
    for sign, phrase in pairs:
        words = words_of(phrase)
        severity, end = vocabulary.severities.at(words)
        after = words[end : end + 1]
        is_among = words[:1] == ("中",) and after not in ((), ("危",), ("级",), ("优",), ("风",))  # "P3 中的"
        if not severity or vocabulary.beyond_fillers(after) or is_among:
            continue
        # "P1 — must fix" says how soon, and "P1 / P2" names two. Neither says how grave.
        is_a_grade = words[0].startswith(severity[:3]) or words[0] in ("minor", "major", "高", "中", "低")
        if not sign[0].isalpha() or is_a_grade:
            votes[sign.upper()][severity] += 1
    best = ((sign, *counts.most_common(1)[0], counts.total()) for sign, counts in votes.items())
    return {sign: severity for sign, severity, count, total in best if 3 * count > 2 * total}


def _by_sign(passage: Passage, legend: dict[str, Severity], vocabulary: Vocabulary) -> Rating | None:
    """By a mark in its severity's field or cell, in its opening, or in a heading above it."""
    texts = [
        passage.rating.stated if passage.rating else "",
        *(f.value[:20] for f in passage.labelled("severity")),
    ]
    texts += [item.value for _, item in passage.fields if passage.columns and len(item.value) < 4]
    for above in up_to_title(passage):
        texts += [above.lead[:24], above.lead[-8:]]
    for sign in (sign for text in texts for sign in _SIGN.findall(text)):
        if severity := vocabulary.signs.get(sign) or legend.get(sign.upper()) or COLOURS.get(sign):
            return Rating(severity, sign)
    return None


def _in_brackets(passage: Passage) -> Rating | None:
    """The gravest priority in a remark on who raised it: "(security P1, testing P2)"."""
    remark = _REMARK.search(passage.lead[:250])
    code = min(_PRIORITY.findall(remark[0]), default=None) if remark else None
    return Rating(SEVERITIES[int(code[1])], code) if code else None


def _by_impact(passage: Passage, vocabulary: Vocabulary) -> Rating | None:
    """As in "Impact: Low — it only slows the tests". "Risk: Low" as often rates the fix."""
    fields = (item for item in passage.labelled("rating") if "risk" not in item.label)
    grades = (_GRADE_END.split(plain(item.value[:60]))[0] for item in fields)
    return next(filter(None, map(vocabulary.rating, grades)), None)


def _rating_from_above(passage: Passage) -> Rating | None:
    """A heading that is rated like a finding may turn out to hold several."""
    for above in up_to_title(passage.parent):
        if above.head.rating and (above.is_marked or len(above.labelled("severity")) == 1):
            return above.head.rating if all(_is_unrated(child) for child in above.children) else None
    return None


def _is_unrated(passage: Passage) -> bool:
    return (
        not passage.is_marked
        or not passage.head.rating
        or passage.label == "severity"
        or not passage.head.title
    )


def _scale_letters(passages: list[Passage]) -> dict[Passage, str]:
    """The letters of their ids, where those form a scale: C1, H1, L1. C1 to C9 alone may just be "code"."""
    matches = ((passage, _ID_LETTER.fullmatch(passage.head.stated_id or "")) for passage in passages)
    letters = {passage: match[1] for passage, match in matches if match}
    used = set(letters.values())
    return letters if used <= ID_LETTERS.keys() and used & {"H", "M", "L"} else {}


def _rank_grades(findings: list[Passage], vocabulary: Vocabulary) -> None:
    """Two words for one severity are two grades in a file that uses both."""
    used = {passage.rating.stated.lower() for passage in findings if passage.rating}
    lowered = {
        word: grade for upper, lower, grade in GRADES_BELOW if not used.isdisjoint(upper) for word in lower
    }
    for passage in findings:
        stated = passage.rating.stated if passage.rating else ""
        if (grade := lowered.get(stated.lower())) and not vocabulary.is_remapped(stated):
            passage.head.rating = Rating(grade, stated)
