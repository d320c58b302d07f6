"""Chooses among the entries, so that each problem counts once however often the review restates it."""

from dataclasses import dataclass

from sitegen.model import Resolution
from sitegen.readers.markdown.complaints import trust_complaints
from sitegen.readers.markdown.entry import Entry, Standing, scale_letters
from sitegen.readers.markdown.neighbours import weigh_within_groups, without_recaps
from sitegen.readers.markdown.notes import apply_notes
from sitegen.readers.markdown.overview import without_overviews
from sitegen.readers.markdown.peers import weigh_against_findings
from sitegen.readers.markdown.repeats import without_repeats
from sitegen.readers.markdown.vocabulary import Rating, Vocabulary
from sitegen.readers.markdown.words.scales import ABOVE_CRITICAL, ID_LETTERS, THEN_HIGH


@dataclass(frozen=True)
class Selection:
    findings: list[Entry]
    resolutions: list[Resolution]


def select(entries: list[Entry], vocabulary: Vocabulary, *, is_later_round: bool) -> Selection:
    entries = [entry for entry in entries if entry.context.role != "ignored"]
    weigh_within_groups(entries, vocabulary)
    for entry in entries:
        entry.standing = _standing_in_context(entry)
    weigh_against_findings(entries)
    trust_complaints(entries, vocabulary)
    entries = entries if is_later_round else without_overviews(entries)
    claims, resolutions = apply_notes(entries, vocabulary, is_later_round=is_later_round)
    findings = without_recaps(_firmest(without_repeats(claims)))
    _rate_by_id(findings)
    _rank_grades(findings)
    return Selection(findings, resolutions)


def _standing_in_context(entry: Entry) -> Standing:
    role = entry.context.role
    if entry.head.status == "passed":
        return "note"
    if entry.standing == "note" or role in (None, "findings", "resolved", "earlier"):
        return entry.standing
    if entry.shape != "row" and entry.head.rating and (entry.labelled("severity", "location")):
        return "loose" if role == "plan" else entry.standing
    if role == "checks" and entry.shape == "heading" and entry.head.stated_id and entry.labelled("fix"):
        return entry.standing
    if role in ("plan", "summary"):
        return "fallback" if entry.rating or entry.is_bare or entry.standing == "firm" else "note"
    return entry.standing if entry.shape == "heading" and entry.head.rating else "note"


def _firmest(claims: list[Entry]) -> list[Entry]:
    """Applies each claim's standing. A loose one stays if it stands among firm ones."""
    firm = [entry for entry in claims if entry.standing == "firm"]
    loose = [entry for entry in claims if entry.standing == "loose"]
    # A callout, "> [!WARNING]", stresses one point of a list without making the others less.
    if all(entry.lead.startswith("[!") for entry in [*firm, *loose]):
        return [entry for entry in claims if entry.context.role != "plan"] or claims
    listed = sum(
        bool(entry.shape == "heading" or entry.context.role == "findings" or entry.head.stated_id)
        for entry in firm
    )
    if 2 * listed >= len(loose):
        beside_firm = {(id(entry.context), entry.shape) for entry in firm}
        loose = [
            entry for entry in loose if (id(entry.context), entry.shape) in beside_firm or _is_listed(entry)
        ]
    with_firmer = {id(entry.context) for entry in [*firm, *loose]}
    lists = {entry.group for entry in firm}
    # A list of its own beside firmer findings is their legend or their summary.
    unrated = [
        entry
        for entry in claims
        if _is_an_unrated_item(entry) and (id(entry.context) not in with_firmer or entry.group in lists)
    ]
    return sorted([*firm, *loose, *unrated], key=lambda entry: entry.line)


def _is_listed(entry: Entry) -> bool:
    """Whether it is a heading in a section such as "Gaps", or a titled item in one such as "Findings"."""
    context = entry.context
    is_titled = entry.shape == "heading" or (entry.head.bold and context.is_explicit)
    return is_titled and context.role == "findings" and not (context.is_vague or context.is_aside)


def _is_an_unrated_item(entry: Entry) -> bool:
    """Whether it has a title or a line, in a list such as "Gaps"."""
    is_listed = entry.shape == "item" and entry.context.role == "findings" and not entry.context.is_vague
    return is_listed and entry.standing == "fallback" and (entry.is_titled or entry.cites_a_line)


def _rate_by_id(findings: list[Entry]) -> None:
    for entry, letter in scale_letters(findings).items():
        if not entry.rating:
            entry.head.rating = Rating(ID_LETTERS[letter], letter)


def _rank_grades(findings: list[Entry]) -> None:
    if any(entry.rating and entry.rating.stated in ABOVE_CRITICAL for entry in findings):
        for entry in findings:
            if entry.rating and entry.rating.stated in THEN_HIGH and entry.rating.severity == "critical":
                entry.head.rating = Rating("high", entry.rating.stated)
