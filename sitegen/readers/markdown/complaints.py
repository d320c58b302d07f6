"""Takes unmarked entries under a heading that we do not know for findings, by what they say."""

from collections import defaultdict

from sitegen.readers.markdown.entry import Entry
from sitegen.readers.markdown.phrases import words_of
from sitegen.readers.markdown.vocabulary import Vocabulary

_LONGEST_TOPIC = 8  # Words. A longer heading is a sentence, which may use any word.


def trust_complaints(entries: list[Entry], vocabulary: Vocabulary) -> None:
    """Where most of a list, or of a section's headings, says that something is wrong, all of it may be."""
    groups: dict[tuple[int, int], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.shape in ("item", "heading") and entry.context.role in (None, "findings"):
            groups[id(entry.context), entry.group].append(entry)
    for group in groups.values():
        if len(group) > 1 and all(map(_is_unclaimed, group)) and _are_complaints(group, vocabulary):
            for entry in group:
                entry.standing, entry.is_by_tone = "fallback", True


def _is_unclaimed(entry: Entry) -> bool:
    head = entry.head
    return entry.standing == "note" and not (head.ticked or head.mention or head.status not in (None, "open"))


def _are_complaints(group: list[Entry], vocabulary: Vocabulary) -> bool:
    topic = group[0].context.topic
    is_a_worry = len(words_of(topic)) <= _LONGEST_TOPIC and bool(vocabulary.worries.within(topic))
    # Plain numbered items are as often the steps of an argument.
    if not all(
        entry.is_titled or (is_a_worry and entry.head.number) or entry.cites_a_line for entry in group
    ):
        return False
    complaints = sum(_complains(entry, vocabulary) for entry in group)
    return is_a_worry or 3 * complaints >= 2 * len(group)


def _complains(entry: Entry, vocabulary: Vocabulary) -> bool:
    """A heading must do so itself: the prose under any topic has such words."""
    opening = entry.head.title if entry.shape == "heading" else entry.lead
    return entry.head.status == "open" or vocabulary.complains(opening)
