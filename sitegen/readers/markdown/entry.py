"""What a heading, paragraph, list item or table row says, once it is taken for a possible finding."""

import re
from dataclasses import dataclass, field
from typing import Literal

from sitegen.readers.markdown.headline import Headline
from sitegen.readers.markdown.sections import Context
from sitegen.readers.markdown.vocabulary import Rating
from sitegen.readers.markdown.words.layout import Label
from sitegen.readers.markdown.words.scales import ID_LETTERS, Status
from sitegen.readers.prose import Block, Field, names_a_line

Shape = Literal["heading", "paragraph", "item", "row"]
# How sure we are that an entry is a finding of its own:
#   firm      it is, unless it repeats another
#   loose     it is, unless the review lists its findings elsewhere
#   fallback  it is only where the review has nothing firmer
#   note      it is not, but it may say what became of one
Standing = Literal["firm", "loose", "fallback", "note"]

# The letter of "H2", "M-01" or "SEC-C01".
_ID_LETTER = re.compile(r"(?:[A-Z][A-Z\d]{0,9}-)?([A-Z])-?\d{1,3}")
# The parts of an id: "H" and "01" in "H-01".
_ID_PARTS = re.compile(r"\d+|[^\W\d_]+")


@dataclass(slots=True, eq=False)
class Entry:
    shape: Shape
    line: int
    end: int
    lead: str  # The Markdown that opens it.
    head: Headline
    context: Context
    text: str = ""  # The Markdown before its first field.
    fields: list[tuple[Label | None, Field]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    standing: Standing = "note"
    is_bare: bool = False  # Only its section makes it a finding, and it may as well be a remark.
    is_by_tone: bool = False  # Only its wording makes it a finding.
    group: int = 0  # The first line of its list or table.
    ruling: str = ""  # Markdown: the later note that gave it its status.

    def labelled(self, *labels: Label) -> list[Field]:
        return [item for label, item in self.fields if label in labels]

    @property
    def rating(self) -> Rating | None:
        return self.head.rating or self.context.rating

    @property
    def status(self) -> Status | None:
        return self.head.status or self.context.status

    @property
    def is_titled(self) -> bool:
        return self.shape == "heading" or self.head.bold

    @property
    def cites_a_line(self) -> bool:
        """Whether its opening names a line of code: a heading's prose, or an item's first words."""
        opening = self.text[:1000] if self.shape == "heading" else self.lead[:400]
        return names_a_line(opening)

    @property
    def is_laid_out_as_finding(self) -> bool:
        """Whether its fields are two of: what is wrong, where, and what to do."""
        parts: list[tuple[Label, ...]] = [("title", "description", "rating"), ("location",), ("fix",)]
        return sum(bool(self.labelled(*labels)) for labels in parts) >= 2


def scale_letters(entries: list[Entry]) -> dict[Entry, str]:
    """The letters of their ids, where those form a scale: C1, H1, L1. C1 to C9 alone may just be "code"."""
    matches = ((entry, _ID_LETTER.fullmatch(entry.head.stated_id or "")) for entry in entries)
    letters = {entry: match[1] for entry, match in matches if match}
    used = set(letters.values())
    return letters if used <= ID_LETTERS.keys() and used & {"H", "M", "L"} else {}


def key_of(stated_id: str) -> tuple[str, ...]:
    """One spelling for "H-01", "H1" and "h 1"."""
    return tuple(part.lstrip("0") for part in _ID_PARTS.findall(stated_id))
