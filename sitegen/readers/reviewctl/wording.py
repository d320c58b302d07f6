"""What a heading or line of a report means: a priority, a group of findings, or that there are none."""

import re

from sitegen.readers.prose import fold, plain
from sitegen.readers.reviewctl.sections import PRIORITY_LEAD
from sitegen.readers.severity import COMMON_WORDS, LOOSE_WORDS

_SEVERITY_WORDS = sorted(COMMON_WORDS | LOOSE_WORDS, key=len, reverse=True)
# A heading made of these words alone gathers findings and is none: "P1 (Important)", "Minor issues".
_GROUP_WORDS = frozenset(" ".join(_SEVERITY_WORDS).split()) | {
    "issue", "issues", "finding", "findings", "priority", "before", "merge", "found",
}  # fmt: skip
# In such a heading, once folded: "p0"; "minor", "must fix".
_PRIORITY = re.compile(r"\bp\d\b")
_SEVERITY = re.compile(rf"\b(?:{'|'.join(_SEVERITY_WORDS)})\b")
# A priority anywhere in a title: "Open door (P0)", "[Critical] Open door".
_TAG = re.compile(r"[\[(](P\d|critical|high|medium|low|major|minor)[\])]", re.IGNORECASE)
# What stands in for findings, once folded: "None.", "No P0 findings", "N/A", "Sin hallazgos".
# "No access check on issues" and "No issue limit" are findings.
_NONE = re.compile(
    r"(?:none|nothing|n a|0|ningun[oa])(?: (?:found|identified|detected|to report))?$"
    rf"|(?:no|zero|0|sin) (?:(?:new|open|other|remaining|{'|'.join(_SEVERITY_WORDS)}) )?p\d\b"
    r"|(?:no|zero|0|sin) (?:(?:evidence|signs?) of )?"
    r"(?:(?!(?:on|of|for|in|to|at|by|per|from|with|when|if|before|after) )\w+ ){0,3}"
    r"(?:hallazgos|(?:finding|issue|problem|concern|blocker)"
    r"(?:s|$| (?:was|is|found|identified|detected|in|at|with|here|to|of)))\b"
)
# Where a remark on that begins: "None. I read it all", "None (see below)".
_REMARK = re.compile(r"[.;] | [—–(-]")
# Where a sentence ends, for finding one that says "no findings".
_SENTENCE_END = re.compile(r"[.\n]|\b(?=(?:no|zero) )", re.IGNORECASE)


def says_none(text: str) -> bool:
    return any(_NONE.match(fold(part)) for part in (text, _REMARK.split(text, 1)[0]))


def says_none_anywhere(text: str) -> bool:
    return any(says_none(part.rpartition(":")[2]) for part in _SENTENCE_END.split(text))


def numbered(text: str) -> re.Match[str] | None:
    """The priority and number that lead the text: "P1-2"."""
    lead = PRIORITY_LEAD.match(plain(text))
    return lead if lead and lead["number"] else None


def group_priority(title: str) -> str | None:
    """The priority of the findings that a plain title gathers, if that is all that it does."""
    lead = PRIORITY_LEAD.match(title)
    rest = title[lead.end() :] if lead else title
    words = [word for word in fold(rest).split() if not word.isdecimal()]
    if not (_GROUP_WORDS.issuperset(words) or (lead and rest.startswith("(") and rest.endswith(")"))):
        return None
    if lead:
        return None if lead["number"] else lead["priority"]
    found = _PRIORITY.search(text := " ".join(words)) or _SEVERITY.search(text)
    return found[0] if found else None


def tagged_priority(title: str) -> str | None:
    return tag[1] if (tag := _TAG.search(title)) else None
