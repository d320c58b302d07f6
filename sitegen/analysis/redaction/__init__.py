"""Removes credentials, home folders and the user's own patterns from all that was read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Set
from functools import cache, partial
from operator import is_
from pathlib import PurePosixPath
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel

from sitegen.analysis.redaction.named import find_assigned, find_labelled
from sitegen.analysis.redaction.patterns import (
    Scan,
    Span,
    find_homes,
    find_placed,
    find_private_keys,
    find_tokens,
)
from sitegen.collect.batch import Collection
from sitegen.model import Document
from sitegen.model.ids import digest
from sitegen.model.urls import document_url
from sitegen.project.settings import Settings


def redact(collection: Collection, settings: Settings) -> tuple[Collection, int]:
    """The collection without its secrets, and how many were removed. Each record is redacted by itself."""
    redactor = Redactor(settings)
    records = _RecordRedactor(redactor)
    redacted = Collection(
        **{name: list(map(records.redact, items)) for name, items in vars(collection).items()}
    )
    return redacted, redactor.count


# Removes secrets, home folders and the user's own patterns from one text at a time.

MASK = "[redacted]"

# What an earlier pass left: "[redacted]", "redacted-1a2b3c".
_MASKED = re.compile(r"\[redacted\]|redacted-[0-9a-f]{6}")
# A stretch that could be a password, without the punctuation of the sentence around it.
_WORD = re.compile(r"""[^\s"'`,;:=<>()\[\]{}|\\]{8,}(?<![.?*])""")
# It passes for a route, unless its run also has it as "/Users/ada".
_LOWERED_HOME = re.compile(r"/users/[\w.-]*\w")
# A backslash that Markdown does not show: "ghp\_...".
_ESCAPE = re.compile(r"\\(?=[_.-])")
_SHORTEST_SECRET = len("/home/a")
# Removing one thing can bring another to light, such as a token that was glued to it.
_PASSES = 4


class Redactor:
    """Redacts texts and keeps count. Its result has as many lines as the text, and is redacted no further."""

    def __init__(self, settings: Settings) -> None:
        # Readers and branch names change the case of what they quote.
        self._patterns = [re.compile(pattern, re.IGNORECASE) for pattern in settings.redact.patterns]
        self._clean: set[str] = set()  # A run repeats its labels, paths and quotes many times.
        self.count = 0
        self.values: set[str] = set()  # What it has removed and no ordinary word could equal, in lower case.

    def text(self, text: str) -> str:
        return self._redact(text, keep_apart=False)

    def name(self, name: str) -> str:
        """A path, id or name. Two that differed still do, or their files and reviews would count as one."""
        return self._redact(name, keep_apart=True)

    def without(self, values: Set[str], text: str, keep_apart: bool = False) -> str:
        """The text without these values, where they stand with no context, or in another case."""
        words = (*_WORD.finditer(text), *_LOWERED_HOME.finditer(text))
        spans = [
            Span(*word.span(), "home" if word.re is _LOWERED_HOME else "secret")
            for word in words
            if word[0].lower() in values
        ]
        return self._replace(text, spans, keep_apart) if spans else text

    def _redact(self, text: str, keep_apart: bool) -> str:
        if text in self._clean or (len(text) < _SHORTEST_SECRET and not self._patterns):
            return text
        for _ in range(_PASSES):
            spans = list(self._find(text))
            if not spans or not (spans := _unmasked(spans, text)):
                self._clean.add(text)
                break
            text = self._replace(text, spans, keep_apart)
        return text

    def _find(self, text: str) -> Iterator[Span]:
        yield from self._find_as_written(text)
        if "\\" in text and (escapes := [match.start() for match in _ESCAPE.finditer(text)]):
            places = [at - before for before, at in enumerate(escapes)]  # In the text as it is shown.
            for start, end, kind in self._find_as_written(_ESCAPE.sub("", text)):
                yield Span(start + bisect_left(places, start), end + bisect_left(places, end), kind)

    def _find_as_written(self, text: str) -> Iterator[Span]:
        scan = Scan(text)
        for find in (find_tokens, find_private_keys, find_placed, find_assigned, find_labelled, find_homes):
            yield from find(scan)
        for pattern in self._patterns:
            yield from (Span(*match.span()) for match in pattern.finditer(text) if match[0].strip())

    def _replace(self, text: str, spans: list[Span], keep_apart: bool) -> str:
        pieces, done = [], 0
        for start, end, kind in _merged(spans):
            removed = text[start:end]
            mask = "~" if kind == "home" else f"redacted-{digest(removed, length=6)}" if keep_apart else MASK
            pieces += [text[done:start], mask, "\n" * removed.count("\n")]
            done = end
            self.count += 1
            if _is_unmistakable(removed, kind):
                self.values.add(removed.lower())
        return "".join((*pieces, text[done:]))


def _is_unmistakable(removed: str, kind: str) -> bool:
    if kind == "home":
        return removed.startswith("/Users/")
    return (
        bool(_WORD.fullmatch(removed)) and any(map(str.isdigit, removed)) and any(map(str.isalpha, removed))
    )


def _unmasked(spans: list[Span], text: str) -> list[Span]:
    masks = [(-1, -1), *(match.span() for match in _MASKED.finditer(text))]
    return [span for span in spans if masks[bisect_right(masks, (span.start, len(text))) - 1][1] < span.end]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
        elif span.end > merged[-1].end:
            merged[-1] = Span(merged[-1].start, span.end)
    return merged


# Redacts every string of a record. A field is redacted unless it is listed here, so a new one is safe.

Record = TypeVar("Record", bound=BaseModel)
_Role = Literal["text", "name", "key"]
_Change = Callable[[str], str]

# Made by us from hashes and numbers. A pattern of the user's that matched one would only break it.
_OURS = frozenset(
    {"Run.id", "Run.url", "Run.date", "Run.changes", "Finding.id", "Finding.issue", "Document.url"}
    | {"Recommendation.related_issue_ids", "Document.date"}
)
# Records find one another by these, and pages make anchors of them.
_KEYS = frozenset({"Candidate.id", "Finding.candidates"})
# Runs, files and agents are told apart by these.
_NAMES = frozenset(
    {"root", "path", "scope", "review", "branch", "stated_id", "parent", "name", "agent", "agents"}
    | {"fingerprints"}
)


class _RecordRedactor:
    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor

    def redact(self, record: Record) -> Record:
        """The record without its secrets: the same object, if it had none."""
        redactor = self._redactor
        redacted: Record = _walk(record, {"text": redactor.text, "name": redactor.name, "key": self._key})
        if redactor.values:
            text = partial(redactor.without, frozenset(redactor.values))
            redacted = _walk(redacted, {"text": text, "name": partial(text, keep_apart=True), "key": str})
            redactor.values.clear()
        if isinstance(record, Document) and isinstance(redacted, Document):
            place = PurePosixPath(redacted.root, redacted.path)
            if place != PurePosixPath(record.root, record.path):
                return redacted.model_copy(update={"url": document_url(place.as_posix())})
        return redacted

    def _key(self, key: str) -> str:
        return key if self._redactor.name(key) is key else f"redacted-{digest(key, length=6)}"


def _walk(value: Any, changes: dict[_Role, _Change], role: _Role = "text") -> Any:
    if isinstance(value, str):
        return changes[role](value)
    if isinstance(value, tuple):
        items = [_walk(item, changes, role) for item in value]
        return value if all(map(is_, items, value)) else tuple(items)
    if isinstance(value, dict):
        entries = {key: _walk(item, changes, role) for key, item in value.items()}
        return value if entries == value else entries
    if not isinstance(value, BaseModel):
        return value
    fields, update = value.__dict__, {}
    for name, field_role in _roles(type(value)):
        if (old := fields[name]) and (new := _walk(old, changes, field_role)) is not old:
            update[name] = new
    return value.model_copy(update=update) if update else value


@cache
def _roles(model: type[BaseModel]) -> tuple[tuple[str, _Role], ...]:
    roles: list[tuple[str, _Role]] = []
    for name, field in model.model_fields.items():
        full_name = f"{model.__name__}.{name}"
        if full_name not in _OURS and _can_hold_text(field.annotation):
            roles.append((name, "key" if full_name in _KEYS else "name" if name in _NAMES else "text"))
    return tuple(roles)


def _can_hold_text(annotation: Any) -> bool:
    if get_origin(annotation) is Literal or annotation in (int, float, bool, type(None), ...):
        return False
    return any(map(_can_hold_text, get_args(annotation))) if get_args(annotation) else True
