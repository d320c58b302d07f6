"""When a list item or a paragraph is a finding, and where such a paragraph's finding ends."""

import re
from itertools import takewhile

from sitegen.readers.markdown.entry import Entry, Standing
from sitegen.readers.markdown.headline import Headline, read_headline
from sitegen.readers.markdown.phrases import words_of
from sitegen.readers.markdown.sections import Context
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.markdown.words.layout import Label
from sitegen.readers.prose import Block, locations_in
from sitegen.readers.prose.labels import split_label

# A title that only counts: "3", "2 findings", "0 · Medium: 1".
_COUNT = re.compile(
    r"\W{0,3}\d{1,4}(?:$|\W{0,2}[(（,，/·;|—–.件个项条]| \w+$| (?:issue|finding|item|open|found))"
)
# A start that may hold an id: "Finding 2".
_EARLY_DIGIT = re.compile(r"\D{0,24}\d")
# A line that is all bold: "**Storage**".
_ALL_BOLD = re.compile(r"\*\*[^*`\n]{1,80}\*\*")
# Also the ids that could be a requirement's: "FR-04".
_ANY_ID = re.compile(r"\W{0,3}[A-Z]{1,6}-\d")
_FLAGS = ("[ ]", "⚠", "❌")
_OPENING_LABELS = ("title", "severity", "fix", "location", "category")


def headline_of(lead: str, vocabulary: Vocabulary) -> Headline:
    """Of a paragraph, as far as the first of its later lines that is a field."""
    first, *others = lead[:1000].split("\n")
    prose = takewhile(lambda line: not label_of(line, vocabulary), others)
    return read_headline(" ".join([first, *prose]), vocabulary)


def is_field(lead: str, head: Headline, vocabulary: Vocabulary) -> bool:
    """`**Fix:** x` continues a finding, while `**Issue:** x (High)` opens one."""
    label = label_of(lead, vocabulary)
    if label is None or head.stated_id:
        return False
    return not (label in _OPENING_LABELS and head.is_surely_rated)


def opening(paragraph: str, context: Context, vocabulary: Vocabulary) -> Headline | None:
    """The headline of a paragraph that opens an entry, as a heading would."""
    is_set_off = "**" in paragraph[:12] or paragraph.startswith(("[", "【"))
    if not (is_set_off or context.lists_findings or _EARLY_DIGIT.match(paragraph)):
        return None  # Most paragraphs are plain prose, and this spares reading them.
    if vocabulary.sections.leading(paragraph[:40]) == "ignored":
        return None  # "Legend: …"
    head = headline_of(paragraph, vocabulary)
    opens = (
        head.stated_id
        or (head.number and head.status)
        or (head.is_surely_rated and (is_set_off or context.lists_findings))
        or (head.bold and head.number and context.is_explicit)
        or (head.bold and context.lists_findings and (head.number or (context.rating and not head.category)))
    )
    if not context.lists_findings and not head.stated_id and label_of(paragraph, vocabulary) == "fix":
        return None  # "**Required change:**" is a severity only in a list of findings.
    return head if opens and not is_field(paragraph, head, vocabulary) else None


def is_topic(paragraph: Block, following: list[Block], vocabulary: Vocabulary) -> bool:
    """Whether a bold line such as "**Storage**" only groups the findings that are listed under it."""
    if not (following and following[0].kind == "list" and _ALL_BOLD.fullmatch(paragraph.text)):
        return False
    head, leads = read_headline(paragraph.text, vocabulary), [item.lead for item in following[0].children]
    if _is_counted(head) or label_of(paragraph.text, vocabulary) or vocabulary.sections.within(head.title):
        return False
    if any(label_of(lead, vocabulary) for lead in leads):
        return False
    return len(words_of(head.title)) < 3 or all(map(_ANY_ID.match, leads))


def ends(opened: Headline, block: Block, context: Context, vocabulary: Vocabulary) -> bool:
    """Whether the block is past the end of the entry that a paragraph opened."""
    if block.kind == "list":
        first = headline_of(block.children[0].lead, vocabulary)
        return bool(first.stated_id or (first.is_surely_rated and first.title))
    if block.kind != "paragraph":
        return block.kind == "rule"
    if label := label_of(block.text, vocabulary):
        return label in ("verdict", "result")
    following = opening(block.text, context, vocabulary)
    # Under "**H1: title**", a paragraph that merely starts in bold is part of H1.
    return following is not None and (_is_counted(following) or not _is_counted(opened))


def standing(entry: Entry, vocabulary: Vocabulary) -> Standing:
    head, context = entry.head, entry.context
    is_keyed = bool(head.stated_id or entry.labelled("severity"))
    if _claims_nothing(entry, is_keyed, vocabulary):
        return "note"
    if not context.lists_findings:
        return _standing_under_a_topic(entry, is_keyed)
    if entry.rating or head.stated_id or entry.is_laid_out_as_finding:
        return "loose" if context.is_aside and not is_keyed else "firm"
    if context.is_vague:
        return "fallback" if locations_in(entry.lead[:400]) else "note"
    if head.bold and head.number:
        return "loose"
    if head.bold or head.number or locations_in(entry.lead[:400]):
        return "fallback"
    entry.is_bare = entry.shape == "item" and context.is_explicit and not context.is_aside
    return "fallback" if entry.is_bare and len(words_of(head.title)) > 4 else "note"


def _standing_under_a_topic(entry: Entry, is_keyed: bool) -> Standing:
    head, context = entry.head, entry.context
    if head.is_surely_rated:
        return "firm" if is_keyed else "loose"
    if head.stated_id and head.bold and entry.labelled("location", "fix") and context.role is None:
        return "firm"
    if entry.is_laid_out_as_finding:
        return "loose"
    if head.named or (context.rating and context.role in ("plan", "summary")):
        return "fallback"
    if context.is_explicit and head.bold and head.number:  # Under "Top issues".
        entry.is_bare = True
        return "fallback"
    is_flagged = context.role is None and entry.lead.startswith(_FLAGS)
    return "fallback" if is_flagged and locations_in(entry.lead[:400]) else "note"


def _claims_nothing(entry: Entry, is_keyed: bool, vocabulary: Vocabulary) -> bool:
    """A mention of another finding, a check that passed, a count, or "None."."""
    head = entry.head
    if (head.mention and not entry.rating) or (head.ticked and not head.status and not head.rating):
        return True
    if head.mention and entry.shape == "paragraph" and entry.lead.endswith(":") and " " not in head.title:
        return True  # "M3 must:"
    if not head.title or head.field_led:
        return not (entry.is_laid_out_as_finding or (head.stated_id and entry.end > entry.line))
    is_empty = _COUNT.match(head.title) or (not entry.fields and vocabulary.says_nothing_found(head.title))
    return bool(is_empty) and not is_keyed


def _is_counted(head: Headline) -> bool:
    return head.is_marked or head.number is not None


def label_of(text: str, vocabulary: Vocabulary) -> Label | None:
    """What the label that opens the text means."""
    field = split_label(text.partition("\n")[0].strip(), vocabulary.labels, strict=True)
    return vocabulary.labels.get(field[0]) if field else None
