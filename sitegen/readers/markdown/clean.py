"""Whether a review in which we read no findings says itself that it has none."""

import re
from collections.abc import Iterator

from sitegen.readers.markdown.sections import Context, enter, is_only_a_name
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.prose import Outline, Section

# The space after a sentence.
_SENTENCES = re.compile(r"(?<=[.!。])\s+")


def says_nothing_was_found(outline: Outline, vocabulary: Vocabulary) -> bool:
    """Each of its sections for findings says "None"; or, with no such section, some sentence says so of all.

    "No critical issues" alone is not enough, as it leaves room for others.
    """
    if lists := sections_for_findings(outline, vocabulary):
        return all(any(map(vocabulary.says_nothing_found, _sentences(section))) for section in lists)
    return any(
        vocabulary.says_nothing_found(sentence)
        and vocabulary.nouns.within(sentence)
        and not vocabulary.severities.within(sentence)
        for section in outline.top.walk()
        if not _is_one_of_several_topics(section, vocabulary)
        for sentence in _sentences(section)
    )


def _is_one_of_several_topics(section: Section, vocabulary: Vocabulary) -> bool:
    """Under "pool.py" or "Security", the words "No issues" say nothing of the other sections."""
    has_siblings = section.parent is not None and len(section.parent.children) > 1
    return has_siblings and not vocabulary.sections.within(section.title)


def has_unread_list(outline: Outline, vocabulary: Vocabulary) -> bool:
    """Whether a section for findings says that something is wrong, and never "None"."""
    texts = (list(_sentences(section)) for section in sections_for_findings(outline, vocabulary))
    return any(
        any(map(vocabulary.complains, sentences)) and not any(map(vocabulary.says_nothing_found, sentences))
        for sentences in texts
    )


def sections_for_findings(outline: Outline, vocabulary: Vocabulary) -> list[Section]:
    return [
        section
        for section in outline.top.walk()
        if section.blocks
        and is_only_a_name(section.title, vocabulary)
        and enter(Context(), section.title, vocabulary).lists_findings
    ]


def _sentences(section: Section) -> Iterator[str]:
    for block in section.blocks:
        for inner in block.walk():
            if inner.kind == "paragraph":
                yield from _SENTENCES.split(inner.text[:1000])
