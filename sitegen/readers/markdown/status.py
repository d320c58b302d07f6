"""The status that a finding gives itself, in its headline or its fields."""

import re

from sitegen.readers.markdown.entry import Entry
from sitegen.readers.markdown.phrases import words_of
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.markdown.words.scales import Status

# Who wrote a value: "_(Author)_ resolved".
_OPENING_ASIDE = re.compile(r"^[-*_ ]{0,5}(?:\([^()]{1,40}\)[*_ ]{0,4})?")
# The space before a new sentence: "It leaks. Fixed in 3f2a1c9".
_SENTENCE_BREAK = re.compile(r"(?<=[.。])\s(?=[\s*]{0,3}[A-ZА-Я])")
# A release: "4.2".
_VERSION = re.compile(r"\d\.\d")
# What a report of a fix points to: a commit, a pull request, a file, "this pass".
_OCCASION = re.compile(
    r"#\d|\b[0-9a-f]{7,40}\b|^\W{0,2}\w{1,12} (?:in|en|в) `|\bthis (?:pass|PR|commit|review)"
)


def stated_status(entry: Entry, vocabulary: Vocabulary) -> Status | None:
    """The status in its last field that gives one, else in its headline."""
    for label, item in reversed(entry.fields):
        value = _OPENING_ASIDE.sub("", (item.value or item.text)[:300])
        status = vocabulary.statuses.leading(value)
        if label == "resolution":
            status = _resolved(value, vocabulary)
        elif label in ("status", "result", "verdict"):
            status = _in_status_field(entry, value, vocabulary)
            # "**Fixed:** it closes now" reports a fix, where "**Fixed:** no" answers a question.
            if not status and len(words_of(value)) > 2 and not vocabulary.says_nothing_found(value):
                status = "fixed" if entry.shape != "row" and vocabulary.statuses.get(item.written) else None
        elif label is None:
            status = "fixed" if vocabulary.statuses.get(item.written) == "fixed" else None
        elif not (label == "fix" and entry.shape == "row" and status == "fixed"):
            status = None
        if status:
            return status
    return entry.head.status or _closing_remark(entry, vocabulary)


def _closing_remark(entry: Entry, vocabulary: Vocabulary) -> Status | None:
    """Its last paragraph or sentence may report the fix: "Fixed in 3f2a1c", but not "Fixed in 4.2"."""
    label, text = (entry.fields[-1][0], entry.fields[-1][1].text) if entry.fields else (None, entry.text)
    for remark in text.split("\n\n")[1:][-1:] + _SENTENCE_BREAK.split(text[-200:])[1:][-1:]:
        if not _OCCASION.search(remark := remark[:60]):
            continue
        words = words_of(remark)
        status, end = vocabulary.statuses.at(words)
        is_report = status == "fixed" and vocabulary.prepositions.at(words, end)[0]
        is_advice = label == "fix" and "**" not in remark
        if is_report and not is_advice and not _VERSION.search(remark):
            return "fixed"
    return None


def _in_status_field(entry: Entry, value: str, vocabulary: Vocabulary) -> Status | None:
    status = vocabulary.statuses.leading(value)
    if status == "passed" or (words_of(value) in ((), ("yes",)) and value.startswith(("✅", "✔", "Y", "y"))):
        # A tick says "done" of a problem, and "fine" of a check.
        return "fixed" if entry.rating or "fixed" in vocabulary.statuses.within(value[:40]) else "passed"
    if ("open" in vocabulary.statuses.within(value[:40]) and status is None) or value.startswith("❌"):
        return status or "open"
    return status


def _resolved(value: str, vocabulary: Vocabulary) -> Status | None:
    """A resolution reports a fix, unless it says otherwise or only gives advice."""
    status = vocabulary.statuses.leading(value)
    if words_of(value)[:1] in (("accepted",), ("acknowledged",)):
        return "fixed" if vocabulary.statuses.within(value[:40])[1:2] == ["fixed"] else status
    if status and status != "passed":
        return status
    return "fixed" if words_of(value) and not vocabulary.advice.leading(value) else None
