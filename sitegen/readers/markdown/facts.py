"""What a file says of itself: in its front matter, in its labelled fields and in its title."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact
from sitegen.readers.dates import parse_date
from sitegen.readers.markdown.passage import Passage
from sitegen.readers.prose import Block, Outline, Section, plain
from sitegen.readers.prose.blocks import split_label
from sitegen.readers.words.layout import Label
from sitegen.readers.words.vocabulary import Vocabulary

# What parts the fields of one line: "Date: x · Reviewer: y".
_FIELD_BREAK = re.compile(
    r" [|·•] (?=[^|·•:：]{1,40}[:：])|(?<=。)| (?=\*\*[^*:\n]{1,30}(?::\*\*|\*\*:))|(?<=\.) (?=\w{4,10}: )"
)
# The marks of a quote: "> > ".
_QUOTES = re.compile(r"^[>\s]+")
# A hash, which has a digit: "3f2a1c9", but not "defaced".
_COMMIT = re.compile(r"(?<![0-9A-Za-z])(?=[a-f]{0,39}\d)[0-9a-f]{7,40}(?![0-9A-Za-z])")
# What parts the ends of a range: "a..b", "a → b".
_RANGE = re.compile(r"\.\.|…|→")
# A name in code or alone: "`feat/x` at 3f2a1c9", "feat/x (local)".
_BRANCH = re.compile(r"`([^`\s]{1,200})`|^([\w./-]{1,200})(?:$| \()")
# What may hold the date of something else: "`v2026-01-02`", "notes/2026-01-02.md".
_CODE_OR_LINK = re.compile(r"`[^`]*`?|\S*(?:[^\W\d]/|/[^\W\d]|\.md)\S*")
# What dates something other than the review: "Next review: …", "Due …".
_OTHER_DAY = re.compile(
    r"\b(?:next(?!\.js)|due|deadline|until|expire\w*|target|previous|prior|supersede\w*|since)\b|下次|截止|上次",
    re.I,
)
# A ticked box: "[x] ".
_TICK = re.compile(r"^\[[xX]\] ")
# A date after a name: ", 2" in "Claude, 2026-03-31".
_SIGNED = re.compile(r"[,(（·] ?\d")
_LONGEST_LINE, _LONGEST_SIGN_OFF, _OPENING_BLOCKS = 2000, 300, 4


@dataclass(frozen=True, slots=True)
class Fact:
    """A labelled value outside any finding."""

    label: Label
    value: str
    line: int  # 0 in the front matter.
    in_header: bool  # In the front matter, or before the first section.
    written: str = ""


class Facts:
    def __init__(
        self, outline: Outline, front: dict[str, str], findings: list[Passage], vocabulary: Vocabulary
    ) -> None:
        self._outline, self._vocabulary = outline, vocabulary
        self._starts = [passage.line for passage in findings]
        self._ends = [passage.end for passage in findings]
        self.title = title_of(outline, front)
        first = next(iter(outline.top.children), None)
        self.header = [*outline.top.blocks, *(first.blocks if first else ())]
        self.statements = [
            Fact(label, value, 0, True, key)
            for key, value in front.items()
            if (label := vocabulary.labels.get(key))
        ]
        for section in outline.top.walk():
            self.statements += self._in_heading(section)
            self.statements += self._in_fields(section, section in (outline.top, first))
            self.statements += self._announced_verdicts(section)

    def values(self, label: Label, *, anywhere: bool = False) -> list[str]:
        return [
            item.value for item in self.statements if item.label == label and (item.in_header or anywhere)
        ]

    def is_in_finding(self, line: int) -> bool:
        index = bisect_right(self._starts, line)
        return index > 0 and line <= self._ends[index - 1]

    def date(self, *, anywhere: bool = False) -> str | None:
        values = self.values("date", anywhere=anywhere)
        signed = self.values("reviewer", anywhere=True) if anywhere else []
        return next(filter(None, map(parse_date, [*values, *filter(_SIGNED.search, signed)])), None)

    @property
    def date_in_passing(self) -> str | None:
        """A date under any label or in prose, at the top or in the sign-off, but not in code or a link."""
        opening = (inner for block in self.header[:_OPENING_BLOCKS] for inner in islice(block.walk(), 24))
        *_, last = self._outline.top.walk()
        closing = last.blocks[-1:] if self._ends_in_a_sign_off(last.blocks) else []
        blocks = (block for block in (*opening, *closing) if block.kind != "code")
        lines = (line for block in blocks for line in (" ".join(block.cells) or block.text).split("\n")[:12])
        prose = (_CODE_OR_LINK.sub("", line[:160]) for line in lines if not _OTHER_DAY.search(line[:160]))
        return next(filter(None, map(parse_date, prose)), None)

    @property
    def commit(self) -> str | None:
        """The commit that was reviewed: of a range, its end."""
        found = (
            _COMMIT.findall(_RANGE.split(value.partition("(")[0][:200])[-1])
            for value in self.values("commit")
        )
        return next((commits[-1] for commits in found if commits), None)

    @property
    def branch(self) -> str | None:
        found = filter(None, map(_BRANCH.search, self.values("branch")))
        return next((match[1] or match[2] for match in found), None)

    def _ends_in_a_sign_off(self, blocks: list[Block]) -> bool:
        """The last finding may hold the file's end. Then a rule or italics must set a sign-off apart."""
        if not blocks or len((last := blocks[-1]).text) > _LONGEST_SIGN_OFF:
            return False
        is_italic = last.text[:1] in ("*", "_") and last.text[:2] != "**"
        is_ruled_off = len(blocks) > 1 and blocks[-2].kind == "rule"
        return is_italic or is_ruled_off or not self.is_in_finding(last.line)

    def _in_heading(self, section: Section) -> Iterator[Fact]:
        name, _, value = plain(section.title).lstrip("0123456789. ").replace("：", ":").partition(":")
        label = self._vocabulary.labels.of_whole_review(name.partition("(")[0])
        if label and not self.is_in_finding(section.line):
            texts = (inner.text for block in section.blocks[:1] for inner in block.walk() if inner.text)
            # Of a form's boxes, the ticked one is the answer.
            opening = _TICK.sub("", next((text for text in texts if not text.startswith("[ ]")), ""))
            below = section.children[0].title if section.children and not section.blocks else ""
            yield Fact(label, value or opening or below, section.line, False, name)
            closing = section.blocks[-1] if len(section.blocks) > 1 else None
            if (
                label in ("verdict", "result")
                and closing
                and closing.text.startswith("**")
                and len(closing.text) < 60
            ):
                yield Fact(label, closing.text, closing.line, False, name)

    def _in_fields(self, section: Section, in_header: bool) -> Iterator[Fact]:
        labels = self._vocabulary.labels
        for block in (inner for outer in section.blocks for inner in outer.walk()):
            for line, text in _lines(block):
                if self.is_in_finding(line):
                    continue
                field = split_label(text, labels, strict=True) or split_label(
                    plain(text), labels, strict=True
                )
                field = field or (split_label(text, labels) if text.startswith("**") else None)
                if field and (label := labels.of_whole_review(field[0])):
                    yield Fact(label, field[2], line, in_header, field[1])

    def _announced_verdicts(self, section: Section) -> Iterator[Fact]:
        """One may stand in the block after its label. A list of several is a legend."""
        for block, below in pairwise(section.blocks):
            if block.kind != "paragraph" or not block.text.rstrip("*").endswith((":", "：")):
                continue
            name = plain(block.text).rstrip(":：")
            if self._vocabulary.labels.get(name) == "verdict" and not self.is_in_finding(block.line):
                first, *others = [plain(inner.text) for inner in below.walk() if inner.text] or [""]
                verdicts = self._vocabulary.verdicts
                if first in verdicts and not any(map(verdicts.leading, others)):
                    yield Fact("verdict", first, block.line, False, name)


def title_of(outline: Outline, front: dict[str, str]) -> str:
    return front.get("title") or next((plain(section.title) for section in outline.top.children), "")


def _lines(block: Block) -> Iterator[tuple[int, str]]:
    """Each stretch of the block that may be one field."""
    if block.kind == "row" and len(block.cells) == 2:
        yield block.line, f"{plain(block.cells[0]).rstrip(':：')}: {block.cells[1]}"
    elif block.kind == "paragraph":
        for number, line in enumerate(block.text.split("\n"), block.line):
            if ":" in line or "：" in line or "**" in line:
                for part in _FIELD_BREAK.split(line[:_LONGEST_LINE]):
                    yield number, _QUOTES.sub("", part)


# What front matter and sitegen.toml declare about a file. Both outrank anything that we infer.

_LONGEST_FRONT_MATTER = 20_000
_SUBJECTS: dict[str, Literal["code", "proposal"]] = {"code": "code", "proposal": "proposal"}
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(slots=True)
class Declared:
    is_review: bool | None = None
    date: str | None = None
    reviewer: str | None = None
    review: str | None = None
    subject: Literal["code", "proposal"] | None = None


def read_front_matter(text: str, intake: Intake, file: Artifact) -> dict[str, str]:
    """Its plain values as text, by lower-case key. A list of words is one text."""
    if not text:
        return {}
    import yaml

    try:
        # Nodes keep each value as it was written, and an alias is never expanded.
        top = yaml.compose(text[:_LONGEST_FRONT_MATTER], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        top = None
    if not isinstance(top, yaml.MappingNode):
        intake.warn(
            "invalid-front-matter", "The front matter is not valid YAML, so it was read line by line.", file
        )
        lines = (line.partition(":") for line in text.split("\n") if line[:1].isalpha())
        return {key.strip().lower(): value.strip(" \"'") for key, _, value in lines if value.strip()}
    values = {}
    for key, value in top.value:
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        words = [item.value.strip() for item in items[:20] if isinstance(item, yaml.ScalarNode)]
        if isinstance(key, yaml.ScalarNode) and any(words):
            values[key.value.lower()] = ", ".join(word[:2000] for word in words)
    return values


def declarations(front: dict[str, str], intake: Intake, file: Artifact) -> Declared:
    """The front matter's, then those of each rule in the settings that names the file."""
    declared = Declared(date=parse_date(front.get("date")), review=front.get("review"))
    declared.subject = _SUBJECTS.get(front.get("subject", "").lower())
    answer = front.get("is_review", "")
    # People also write `review: false`.
    if (declared.review or "").lower() in _ANSWERS:
        answer, declared.review = answer or front["review"], None
    declared.is_review = _ANSWERS.get(answer.lower())
    if answer and declared.is_review is None:
        intake.warn("unknown-value", "`is_review` in the front matter is neither true nor false.", file)
    for rule in intake.settings.files:
        if intake.root.matches(file.path, rule.path):
            for name, value in rule.model_dump(exclude={"path"}, exclude_none=True).items():
                setattr(declared, name, value)
    return declared
