"""A report's sections as the contract names them, and what their headings and lines mean."""

import re
from collections.abc import Iterator
from typing import Any

from sitegen.collect.jsontext import BadJson, parse_json
from sitegen.readers.fields import as_markdown
from sitegen.readers.prose import Outline, Section, fields_in, parse_outline, plain
from sitegen.readers.severity import COMMON_WORDS, LOOSE_WORDS
from sitegen.text.likeness import fold

_NAMES = {
    "meta": "Meta", "metadata": "Meta", "summary": "Summary", "findings": "Findings", "verdict": "Verdict",
    "test plan": "Test Plan", "tests": "Test Plan", "confidence": "Confidence", "statistics": "Statistics",
    "positive findings": "Praise", "positive observations": "Praise", "positives": "Praise",
    "strengths": "Praise",
}  # fmt: skip
_META_LABELS = frozenset({"run id", "agent", "agent name", "timestamp", "branch", "scope", "model"})
# A section's number: "2 " in "2. Summary", once folded.
_NUMBER = re.compile(r"\A\d+ ")
# What follows a section's name: ": HIGH", " (3)", " - PASS".
_AFTER_NAME = re.compile(r"[:：(]| [—–-] ")
# The contract's title: "Report: code-reviewer".
_TITLE = re.compile(r"report ?[:：] ?`?(\w[\w.-]{0,80})`?", re.IGNORECASE)
# A priority at the start of plain text: "P1-2: ", "Finding P0-1 - ", "[P2] ", "1. P1 ".
PRIORITY_LEAD = re.compile(
    r"\W{0,4}(?:\d{1,3}[.)] )?(?:finding:? )?[\[(`]?(?P<id>(?P<priority>P\d)(?P<number>[-.]\d{1,4}[a-z]?)?)\b"
    r"[\])`]?[\s:：.—–-]{0,6}",
    re.IGNORECASE,
)


class Sections:
    """A parsed report. Raises `Unreadable` where the text is too costly to parse."""

    def __init__(self, text: str) -> None:
        self.outline: Outline = parse_outline(text.replace("\xa0", " "))  # Pasted text brings these.
        self.names: dict[Section, str] = dict(_named(self.outline.top))
        self.first = {name: section for section, name in reversed(self.names.items())}
        self.json: dict[Section, Any] = {}
        self.bad_json: dict[Section, str] = {}
        for section in self.names:
            self._parse_fence(section)
        title = next(iter(self.outline.top.children), None)
        named = _TITLE.fullmatch(plain(title.title)) if title and title.level == 1 else None
        self.titled_agent = named[1] if named else None
        self.meta = self._meta()

    def text(self, name: str) -> str:
        """What a section says, as Markdown. Its heading may hold the value: "Confidence: HIGH"."""
        section = self.first.get(name)
        if section is None:
            return ""
        if section in self.json:
            return as_markdown(self.json[section])
        value = "".join(_AFTER_NAME.split(plain(section.title), 1)[1:]).strip(" )")
        # A rule parts the last section from the report's footer.
        end = next((block.line - 1 for block in section.blocks[1:] if block.kind == "rule"), section.end)
        return f"{value}\n\n{self.outline.source(section.body, end).removesuffix('---')}".strip()

    def _parse_fence(self, section: Section) -> None:
        """Only a fence that stands for a whole section is a structured field. Any other is evidence."""
        blocks = [block for block in section.blocks if block.kind != "rule"]
        alone = len(blocks) == 1 and all(child in self.names for child in section.children)
        if alone and blocks[0].kind == "code" and blocks[0].info.lower() == "json":
            try:
                self.json[section] = parse_json(blocks[0].text)[0]
            except BadJson as error:
                self.bad_json[section] = str(error)

    def _meta(self) -> dict[str, str]:
        section = self.first.get("Meta")
        if section is None:
            return {}
        if isinstance(value := self.json.get(section), dict):
            pairs = [
                (fold(key).replace("runid", "run id"), as_markdown(inner)) for key, inner in value.items()
            ]
        else:
            labels = fields_in(self.outline, section.blocks, _META_LABELS)
            pairs = [(field.label, field.value) for field in labels if field.label]
        return {label: text for label, value in pairs if (text := plain(value).strip("` "))}


def _named(parent: Section) -> Iterator[tuple[Section, str]]:
    for section in parent.children:
        title = plain(section.title)
        if PRIORITY_LEAD.match(title):
            continue  # A finding may have a "Verdict" of its own.
        words = _NUMBER.sub("", fold(_AFTER_NAME.split(title, 1)[0]))
        name = _NAMES.get(words)
        if name is None and section.level == 2:
            name = next((name for start, name in _NAMES.items() if words.startswith(f"{start} ")), None)
            name = None if name == "Findings" and "summary" in words else name
        if name:
            yield section, name
        yield from _named(section)


# What a heading or line of a report means: a priority, a group of findings, or that there are none.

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
