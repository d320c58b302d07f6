"""Corrects an entry's standing by the entries around it."""

from sitegen.readers.markdown.entry import Entry, key_of
from sitegen.readers.markdown.repeats import grouped
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.prose import locations_in


def weigh_within_groups(entries: list[Entry], vocabulary: Vocabulary) -> None:
    """By the rest of its list or table, and by the review's own index."""
    _trust_everyday_words(entries)
    _drop_legends(entries)
    _drop_bare_remarks(entries, vocabulary)
    _drop_lone_items(entries)
    _drop_dividers(entries)
    _trust_index(entries)
    _keep_unclosed_rows_open(entries)


def without_recaps(findings: list[Entry]) -> list[Entry]:
    """Where nearly every finding is rated, a section of unrated, unplaced headings sums them up by topic."""
    rated = [entry for entry in findings if entry.rating]
    if len(rated) < 3 * (len(findings) - len(rated)):
        return findings
    with_findings = {id(entry.context) for entry in findings if not _is_a_topic(entry)}
    return [entry for entry in findings if id(entry.context) in with_findings]


def _is_a_topic(entry: Entry) -> bool:
    if entry.shape != "heading" or entry.standing == "firm" or entry.rating or entry.head.stated_id:
        return False
    return not (entry.labelled("location") or entry.cites_a_line)


def _trust_everyday_words(entries: list[Entry]) -> None:
    """In a list whose other items have a severity, "Important:" is one too."""
    for group in grouped(entry for entry in entries if entry.shape == "item" and entry.head.rating):
        if any(entry.standing == "loose" for entry in group):
            for entry in group:
                if entry.standing == "note" and entry.head.tentative and locations_in(entry.lead[:1000]):
                    entry.standing = "loose"


def _drop_dividers(entries: list[Entry]) -> None:
    """Among headings with ids, one with no mark and nothing under it only parts them by topic."""
    headings = [entry for entry in entries if entry.shape == "heading" and entry.standing != "note"]
    if 2 * sum(entry.head.stated_id is not None for entry in headings) > len(headings):
        for entry in headings:
            if not (entry.blocks or entry.head.is_marked):
                entry.standing = "note"


def _drop_legends(entries: list[Entry]) -> None:
    """A list with each severity once and nothing about the code defines the scale, or sums the review up."""
    for group in grouped(entry for entry in entries if entry.group and entry.head.rating):
        once_each = len({entry.rating for entry in group}) == len(group) >= 3
        is_specific = any(
            "`" in entry.text or entry.head.stated_id or entry.head.number or entry.labelled("location")
            for entry in group
        )
        if once_each and not is_specific and not group[0].context.lists_findings:
            for entry in group:
                entry.standing = "note"


def _drop_bare_remarks(entries: list[Entry], vocabulary: Vocabulary) -> None:
    """Plain bullets beside "No blocking issues" or a tick are what the reviewer saw, not what is wrong."""
    for group in grouped(entry for entry in entries if entry.shape == "item"):
        if any(entry.is_bare for entry in group) and any(
            entry.head.ticked or vocabulary.says_nothing_found(entry.lead) for entry in group
        ):
            for entry in group:
                entry.standing = "note" if entry.is_bare else entry.standing


def _drop_lone_items(entries: list[Entry]) -> None:
    """One plain item of a long list is no finding just for opening with a name ("R1") or citing a file."""
    for group in grouped(entry for entry in entries if entry.shape == "item"):
        claims = [entry for entry in group if entry.standing != "note"]
        is_plain = not any(entry.rating or entry.fields or entry.head.bold for entry in claims)
        if is_plain and len(group) > 2 * len(claims) and len(group) > 3:
            for entry in claims:
                entry.standing = "note"
        elif is_plain and 4 * sum(entry.standing == "firm" for entry in claims) < len(claims):
            for entry in claims:
                entry.standing = "fallback"


def _trust_index(entries: list[Entry]) -> None:
    """A heading with only an id is a finding if a table gives that id a severity."""
    rows = (entry.head for entry in entries if entry.shape == "row" and entry.standing != "note")
    # The dot tells the section "A.1" from the finding "A-01".
    rated = {
        (key_of(head.stated_id), "." in head.stated_id) for head in rows if head.stated_id and head.rating
    }
    for entry in entries:
        if entry.shape == "heading" and entry.context.role is None and (name := entry.head.stated_id):
            entry.standing = "firm" if (key_of(name), "." in name) in rated else entry.standing


def _keep_unclosed_rows_open(entries: list[Entry]) -> None:
    """Under "All fixed", a status column that says "fixed" of some rows means something else by the rest."""
    for table in grouped(entry for entry in entries if entry.shape == "row" and entry.labelled("status")):
        if table[0].context.status == "fixed" and any(row.head.status == "fixed" for row in table):
            for row in table:
                if not row.labelled("status")[0].value.startswith("✅"):
                    row.head.status = row.head.status or "open"
