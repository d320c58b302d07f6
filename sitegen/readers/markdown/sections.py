"""What a heading says of the blocks under it."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from sitegen.readers.markdown.marks import ONE_ID, P_CODE
from sitegen.readers.prose import plain
from sitegen.readers.prose.inline import CODE_SPAN
from sitegen.readers.words.layout import SECTIONS, Role
from sitegen.readers.words.scales import Status
from sitegen.readers.words.vocabulary import Rating, Vocabulary, as_written, words_of

# "2.", "2.1", "B)", "IV.", "四、".
_NUMBERING = re.compile(
    r"^\W{0,4}(?:\d{1,2}(?:\.\d{1,2}){0,2}[.)、]? |[A-Z][.)] |[IVX]{1,4}\. |[一二三四五六七八九十]{1,3}、)"
)
# Brackets with no title after them: "(by Codex)", but not "(tests): no retry (a.py)".
_ASIDE = re.compile(r"[(（](?!.*[)）] ?[:：—–]).*[)）]")
# Where a heading's parts meet: "Low — when convenient (3)".
_PARTS = re.compile(r"[(（)）\[\]【】—–:：,，·|]| -{1,2} ")
# An earlier round, by its number: "Round 1 findings", "из r1".
_ROUND = re.compile(r"\b(?:round[- ]?|r)\d\b", re.IGNORECASE)
# What joins two names: "Issues and advice".
_AND = re.compile(r" (?:and|и|y) |[&/与和及と]")
# A count of some findings, but not of all or of none: "3 false positives", "2 of 5 fixed".
_SOME = re.compile(r"^\W*(?:\d{1,3}\b(?![-.]\d)|some\b|most\b)\W*\w", re.IGNORECASE)
# Says that the rejected ones are not listed: "false positives removed", "after dismissing duplicates".
_ABSENT = re.compile(r"remov|skip|exclud|filter|dropp|omit|without|after|\bno\b|排除|剔除", re.IGNORECASE)
_ROLES = list(SECTIONS)
_AFTER_A_NAME = ((), ("to",), ("and",), ("y",), ("и",), ("と",))
_ITEMS = ("item", "point", "priority", "severity")
_RESTATING = ("plan", "summary", "earlier")


@dataclass(frozen=True, slots=True)
class Context:
    """What the headings above a block say of it."""

    role: Role | None = None
    rating: Rating | None = None
    status: Status | None = None
    is_aside: bool = False  # Only a caption in some other section says so, such as "**Problems:**".
    is_vague: bool = False  # Its heading only mentions findings: "Sources of findings".
    is_explicit: bool = False  # Its heading calls them findings or problems, not "gaps" or "residuals".
    topic: str = ""  # The nearest heading that is none of these; it may name a file.

    @property
    def lists_findings(self) -> bool:
        return self.role in ("findings", "resolved") or (self.role is None and self.rating is not None)


def enter(context: Context, title: str, vocabulary: Vocabulary) -> Context:
    """The context under a heading that is no finding."""
    if context.role == "ignored":
        return context
    name = _name(title)
    rating = group_rating(title, vocabulary)
    role = _role(name, vocabulary)
    if rating and role in ("plan", "checks", "summary") and vocabulary.rating(_PARTS.split(name)[0]):
        role = None  # "Minor (follow-up)" is still a list of findings.
    if role is None and rating is None:
        # As in "Not fixed", "Fixed this round" and "Storage (fixed)".
        parts = _PARTS.split(name)
        said = name in vocabulary.statuses or any(
            _is_a_status(part, vocabulary) for part in parts[1:] or parts
        )
        own = _status(name, vocabulary) if said else None
        return replace(context, topic=title, status=own or context.status)
    status = _status(name, vocabulary) if role in (None, "findings", "resolved", "earlier") else None
    is_a_part = role == "plan" and context.role == "checks"
    if role is None or is_a_part or (role == "findings" and context.role in _RESTATING):
        role = context.role
    kept = context if role == context.role else Context()
    status = status or ("fixed" if role == "resolved" else kept.status)
    return Context(
        role,
        rating or kept.rating,
        status,
        is_vague=role == "findings" and _is_vague(title, vocabulary),
        is_explicit=role in ("findings", "summary") and bool(vocabulary.nouns.within(name)),
    )


@lru_cache(maxsize=2048)
def group_rating(title: str, vocabulary: Vocabulary) -> Rating | None:
    """The severity of a heading over findings: "Major issues", "Findings (P1)", "Low — when convenient"."""
    parts = [part for part in _PARTS.split(_name(title)) if words_of(part)]
    if not parts:
        return None
    ratings = [rating for part in parts if (rating := vocabulary.rating(part))]
    words = words_of(parts[0])
    # In "Suggestions (P2)", the code is the more exact.
    code = next((other for other in ratings if P_CODE.fullmatch(other.stated)), None)
    if rating := vocabulary.rating(parts[0]) or vocabulary.modal_rating(parts[0]):
        return code or rating
    if code and vocabulary.severities.at(words)[0] and len(words) == 2:  # "Important violations (P2)"
        return code
    if ratings and (vocabulary.sections.within(parts[0]) or _is_urgency(parts[0], vocabulary)):
        return ratings[0]
    # "Critical security issues", but not "High-level issues" or "中间件问题".
    severity, end = vocabulary.severities.at(words)
    names_findings = vocabulary.nouns.trailing(words) or vocabulary.nouns.at(words, end)[0]
    names_findings = names_findings or vocabulary.sections.get(" ".join(words[end:])) == "findings"
    if severity and len(words) < 7 and names_findings and words[end : end + 1] != ("level",):
        return Rating(severity, as_written(words[:end], parts[0])) if end > 1 or len(words[0]) > 1 else None
    if severity and words[end : end + 1] == ("before",):  # "Must fix before the demo"
        return Rating(severity, as_written(words[:end], parts[0]))
    bare = vocabulary.statuses.without(words)
    return vocabulary.rating(" ".join(bare)) if bare != words else None


def rating_in_passing(title: str, vocabulary: Vocabulary) -> Rating | None:
    """The one severity of a heading, where that is a part of it or stands beside a word for findings."""
    name = _name(title)
    if len(set(vocabulary.severities.within(name))) != 1:
        return None
    for part in _PARTS.split(name):
        words = words_of(part)
        for severity, start, end in vocabulary.severities.spans(words):
            beside = [" ".join(words[end : end + 1]), " ".join(words[max(0, start - 1) : start])]
            is_of_findings = any(
                word in _ITEMS or vocabulary.sections.get(word) == "findings" for word in beside
            )
            stated = as_written(words[start:end], part)
            is_whole = vocabulary.rating(part) and not _SOME.search(part)
            if (is_whole or is_of_findings) and stated not in vocabulary.everyday and len(stated) > 1:
                return Rating(severity, stated)
    return None


@lru_cache(maxsize=2048)
def is_only_a_name(title: str, vocabulary: Vocabulary) -> bool:
    """Whether a heading names a part of a review and says nothing of the code, as a finding's title would."""
    name = _name(title)
    first, *others = [part for part in _PARTS.split(name) if words_of(part)] or [""]
    words = () if vocabulary.modal_rating(first) else words_of(first)
    for table in (vocabulary.sections, vocabulary.severities, vocabulary.statuses):
        words = table.without(words)
    if words == words_of(first) or vocabulary.beyond_fillers(words):
        return name in vocabulary.labels
    rest = " ".join(others)
    if _is_urgency(rest, vocabulary) or (len(words_of(rest)) < 4 and vocabulary.says_nothing_found(rest)):
        return True
    # "Findings (by Codex)" is a name, while "High: …" and "Bug: …" open a finding.
    is_aside = _ASIDE.fullmatch(name.partition(first)[2].strip()) is not None
    return is_aside or first.strip().lower().endswith(("findings", "issues"))


def _is_vague(title: str, vocabulary: Vocabulary) -> bool:
    """True of "Sources of findings", but not of "Test gaps to close" or "Findings and fixes"."""
    words = words_of(_PARTS.split(_name(title))[0])
    is_short = len(words) < 8 or (len(words) < 20 and len(words[-1]) == 1)
    ends = [end for role, _, end in vocabulary.sections.spans(words) if role == "findings"]
    names_a_list = any(words[end : end + 1] in _AFTER_A_NAME for end in ends)
    return not ((names_a_list and is_short and "of" not in words) or is_only_a_name(title, vocabulary))


def _is_urgency(text: str, vocabulary: Vocabulary) -> bool:
    words = words_of(text)
    for table in (vocabulary.severities, vocabulary.statuses, vocabulary.sections):
        words = table.without(words)
    rest = vocabulary.beyond_fillers(vocabulary.urgency.without(words))
    return not rest or (len(rest) < 4 and bool(vocabulary.urgency.leading(text)))


@lru_cache(maxsize=256)
def _name(title: str) -> str:
    return _NUMBERING.sub("", CODE_SPAN.sub("x", plain(title[:300])))


@lru_cache(maxsize=2048)
def _role(name: str, vocabulary: Vocabulary) -> Role | None:
    if own := vocabulary.own_sections.within(name):
        return own[0]
    if _ROUND.search(name) and vocabulary.looks_back.within(name):
        return "earlier"
    # What follows a dash or bracket is an aside, unless the start says nothing.
    for text in (_PARTS.split(name)[0], name.partition(";")[0]):
        if roles := vocabulary.sections.within(text):
            if "findings" in roles and set(roles) <= {"findings", "plan", "checks"}:
                # "Issue matrix" is a plan; "Prioritized issues" and "Issues and advice" hold findings.
                return "findings" if _AND.search(text) else roles[-1]
            return min(roles, key=_ROLES.index)
    return None


def _is_a_status(text: str, vocabulary: Vocabulary) -> bool:
    """True of "fixed" and "fixed in this PR", but not of "fixed delays"."""
    words = words_of(text)
    status, end = vocabulary.statuses.at(words)
    return bool(status and (end == len(words) or vocabulary.prepositions.at(words, end)[0]))


def _status(name: str, vocabulary: Vocabulary) -> Status | None:
    """A part that counts or names some is not about all: "Issues (3 false positives)", "Low (L1 fixed)"."""
    parts = [part for part in _PARTS.split(name) if not (_SOME.search(part) or ONE_ID.match(part.strip()))]
    found = {status for part in parts for status in vocabulary.statuses.within(part) if status != "passed"}
    if any(len(words_of(part)) == 1 and vocabulary.status_in(part) == "open" for part in parts[1:]):
        found.add("open")  # "Gaps (documented)"
    if "rejected" in found and _ABSENT.search(name):
        return None
    if found == {"fixed"} and vocabulary.is_qualified(name):
        return "open"
    return found.pop() if len(found) == 1 else "open" if found else None


def role_of(title: str, vocabulary: Vocabulary) -> Role | None:
    return _role(_name(title), vocabulary)
