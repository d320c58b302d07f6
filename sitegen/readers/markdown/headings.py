"""When a heading is a finding, and when it only groups some."""

import re
from dataclasses import replace

from sitegen.readers.markdown.entry import Entry, Standing
from sitegen.readers.markdown.leads import label_of
from sitegen.readers.markdown.phrases import words_of
from sitegen.readers.markdown.sections import Context, group_rating
from sitegen.readers.markdown.titles import is_a_place
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.prose import first_sentence

# A short bold opening: "**Medium, security.**".
_BOLD_OPENING = re.compile(r"\*\*([^*]{1,60})\*\*")
_SIGNALS = ("🔴", "🟠", "🟡", "🔵", "⚠", "❌", "🚨", "🐛")


def standing(entry: Entry, under: Context) -> Standing:
    """By its own marks first, then by the section above it, then by its fields."""
    head, context, laid_out = entry.head, entry.context, entry.is_laid_out_as_finding
    if not entry.blocks and not entry.rating:
        return "note"
    if head.rating and (laid_out or context.lists_findings or head.stated_id or head.number):
        return "firm"
    if head.is_surely_rated:
        # "Ownership tests (CRITICAL)" over a table rates a topic, not a problem.
        return "note" if _opening(entry) in ("table", "heading") and len(entry.fields) < 2 else "firm"
    if head.named or (head.stated_id and (context.lists_findings or laid_out or entry.labelled("fix"))):
        return "firm"
    if context.lists_findings and (context.rating or laid_out):
        return "firm"
    is_placed = entry.labelled("location") or entry.cites_a_line
    if context.role == "findings" and (head.number or is_placed or entry.lead.startswith(_SIGNALS)):
        return "loose"
    if laid_out and entry.labelled("fix", "title"):
        return "firm" if context.role is None else "fallback"
    if context.role == "findings":
        return (
            "fallback" if entry.text and under.role == "findings" and len(head.title.split()) > 4 else "note"
        )
    return "fallback" if head.stated_id and is_placed and under.role is None else "note"


def is_group(entry: Entry, inner: list[Entry], vocabulary: Vocabulary, *, is_marked: bool) -> bool:
    """Whether the entries under a heading are the findings. `is_marked` is of its title alone."""
    head = entry.head
    found = [item for item in inner if item.standing != "note"]
    if len(rated_at := [item.line for item in entry.labelled("severity")]) == 1:
        # The heading's own fields can look like a finding too: "**File:** a.py | **Severity:** Low".
        found = [
            item
            for item in found
            if item.head.stated_id or not (label_of(item.lead, vocabulary) or item.line in rated_at)
        ]
    marked = [
        item for item in found if item.head.is_marked or (item.head.bold and item.is_laid_out_as_finding)
    ]
    subheadings = [item for item in found if item.shape == "heading"]
    if any(item.head.rating or item.is_laid_out_as_finding for item in subheadings):
        return len(subheadings) > 1 or not entry.labelled("severity")
    if marked and not is_marked:
        # The fields that made it look like a finding may be those of a finding inside it.
        own = entry.labelled("severity", "location", "fix")
        return not own or marked[0].line <= own[0].line or len(marked) > 2
    if found and _explains_a_grade(entry, found, vocabulary):
        return True
    if head.stated_id or entry.labelled("severity") or entry.is_laid_out_as_finding or not found:
        return False
    if subheadings or len(marked) > 1 or (not is_marked and any(item.shape == "row" for item in found)):
        return True
    if head.number:
        return False
    # "P1: storage" over a list names a group, where "P1: the pool leaks" names a finding.
    length = len(words_of(head.title))
    if is_marked:
        is_short = length < 3 or vocabulary.nouns.trailing(words_of(head.title)) is not None
        is_a_topic = is_short and group_rating(entry.lead, vocabulary) is not None
    else:
        is_a_topic = length < 4 or is_a_place(head.title)
    are_titled = len(found) > 1 and all(item.head.bold and item.head.number for item in found)
    if are_titled:
        return is_a_topic or not is_marked
    return is_a_topic and _opening(entry) in ("list", "table")


def _explains_a_grade(entry: Entry, found: list[Entry], vocabulary: Vocabulary) -> bool:
    """Over nothing but titled items, "Minor — little risk, worth a look" says how urgent those are."""
    head = entry.head
    if not head.rating or head.stated_id or head.number or "`" in entry.lead:
        return False
    if any(block.kind not in ("list", "rule") for block in entry.blocks):
        return False
    leads = [item.lead for block in entry.blocks for item in block.children]
    are_titled = len(leads) == len(found) and all(lead.startswith("**") for lead in leads)
    return are_titled and bool(vocabulary.urgency.leading(head.title.rpartition(", ")[2]))


def take_as_one_finding(entry: Entry, under: Context, inner: list[Entry], vocabulary: Vocabulary) -> bool:
    """Prose about the code under a heading such as "Release blocker" is one finding, titled by its start."""
    if not under.lists_findings or under.rating is entry.context.rating or entry.lead in vocabulary.everyday:
        return False
    found = [item for item in inner if item.standing != "note"]
    paragraphs = sum(block.kind == "paragraph" for block in entry.blocks)
    # A plain list in the midst of prose is a part of it, unless most of its items have places of their own.
    is_plain = not any(item.head.bold or item.head.is_marked or item.shape != "item" for item in found)
    if found and (
        paragraphs < 3 or not is_plain or 2 * sum(item.cites_a_line for item in found) > len(found) > 3
    ):
        return False
    text = entry.text or "".join(item.text for item in entry.labelled("title", "description")[:1])
    speaks_of_code = entry.is_laid_out_as_finding or (_opening(entry) == "paragraph" and "`" in text)
    if not speaks_of_code or vocabulary.says_nothing_found(text):
        return False
    entry.head = replace(entry.head, title=first_sentence(text), rating=under.rating)
    entry.context, entry.standing = under, "firm"
    return True


def take_opening_marks(entry: Entry, inner: list[Entry], vocabulary: Vocabulary) -> bool:
    """Under a heading that states a problem, a lone "**Medium, security. Fixed.**" rates that problem."""
    found = [item for item in inner if item.standing != "note"]
    if len(found) != 1 or entry.head.rating or not entry.blocks or len(words_of(entry.head.title)) < 5:
        return False
    opening = found[0]
    if opening.shape != "paragraph" or opening.line != entry.blocks[0].line or opening.head.stated_id:
        return False
    if not opening.head.rating or not (bold := _BOLD_OPENING.match(opening.lead)):
        return False
    statuses = (vocabulary.statuses.leading(part) for part in bold[1].split(". ")[1:])
    status = opening.head.status or next((status for status in statuses if status != "passed"), None)
    entry.head = replace(entry.head, rating=opening.head.rating, status=entry.head.status or status)
    entry.standing = "firm"
    return True


def _opening(entry: Entry) -> str | None:
    return entry.blocks[0].kind if entry.blocks else None
