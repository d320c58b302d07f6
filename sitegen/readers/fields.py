"""Lenient access to a JSON object that an agent wrote. Nothing is guessed or dropped without a word."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact
from sitegen.model import Detail, Location, Snippet
from sitegen.readers.code_paths import place_at, repository_path
from sitegen.readers.dates import parse_date
from sitegen.readers.prose import first_sentence, locations_in
from sitegen.text.likeness import fold

# A number inside a string: "45", " 4.5 ".
_NUMBER = re.compile(r"\s*-?[0-9]{1,15}(\.[0-9]{1,15})?\s*")
_LARGEST_NUMBER = 10**15
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


@lru_cache(maxsize=4096)
def fold_key(key: str) -> str:
    """One spelling for `issue_id`, `issueId` and `Issue ID`."""
    return key.lower().replace("_", "").replace("-", "").replace(" ", "")


def has_key(value: object, *names: str) -> bool:
    """Whether the value is an object with one of these keys, in any spelling. For telling formats apart."""
    return isinstance(value, dict) and not set(map(fold_key, names)).isdisjoint(map(fold_key, value))


def folded(value: object) -> dict[str, Any]:
    """A JSON object under one spelling of each key, for a look that must record nothing."""
    return {fold_key(key): inner for key, inner in value.items()} if isinstance(value, dict) else {}


def value_at(value: object, *keys: str) -> Any:
    """What lies under these keys, each inside the last. None where the way ends early."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


class Fields:
    """One JSON object. Each getter takes a key and its aliases, and gives None or nothing for a missing one.

    A value of the wrong type is converted where its meaning is certain, and otherwise left for `rest`;
    both come with a warning.
    """

    def __init__(self, raw: object, intake: Intake, file: Artifact, agent: str | None = None) -> None:
        self.raw: Mapping[str, Any] = raw if isinstance(raw, dict) else {}
        self.intake, self.file, self.agent = intake, file, agent
        self._used: set[str] = set()
        self._folded: dict[str, str] | None = None

    def __bool__(self) -> bool:
        return bool(self.raw)

    def value(self, *names: str) -> Any:
        """The value as it stands."""
        key = self._key(names)
        return None if key is None else self.raw[key]

    def text(self, *names: str) -> str | None:
        """Stripped text, or None where it is blank. Any other value is spelled out as Markdown."""
        value = self.value(*names)
        return (value.strip() if isinstance(value, str) else as_markdown(value)) or None

    def number(self, *names: str) -> float | None:
        value = self.value(*names)
        if isinstance(value, str) and _NUMBER.fullmatch(value):
            self.intake.warn("loose-json", "A number is written as a string.", self.file, self.agent)
            return float(value)
        if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST_NUMBER:
            return value
        self._wrong(names, value, "a number")
        return None

    def integer(self, *names: str) -> int | None:
        number = self.number(*names)
        if number is None or number == int(number):
            return None if number is None else int(number)
        self._wrong(names, number, "a whole number")
        return None

    def boolean(self, *names: str) -> bool | None:
        value = self.value(*names)
        if isinstance(value, str) and value.strip().lower() in _BOOLEANS:
            self.intake.warn("loose-json", "True or false is written as a string.", self.file, self.agent)
            return _BOOLEANS[value.strip().lower()]
        return value if isinstance(value, bool) else self._wrong(names, value, "true or false")

    def date(self, *names: str) -> str | None:
        text = self.text(*names)
        return parse_date(text) or self._wrong(names, text, "an unambiguous date")

    def texts(self, *names: str) -> tuple[str, ...]:
        """A list of texts. A lone value counts as a list of one."""
        return tuple(filter(None, map(as_markdown, as_list(self.value(*names)))))

    def object(self, *names: str) -> "Fields":
        """A nested object; an empty one where it is missing."""
        value = self.value(*names)
        if not isinstance(value, dict):
            self._wrong(names, value, "an object")
        return self.nested(value)

    def objects(self, *names: str, gap: bool = False) -> list["Fields"]:
        """A list of objects. With `gap`, whatever else stands there is an error: it may be a lost finding."""
        value = self.value(*names)
        items = as_list(value)
        found = [self.nested(item) for item in items if isinstance(item, dict)]
        if gap and (len(found) < len(items) or not isinstance(value, list | None)):
            message = f"`{names[0]}` is not a list of objects, so some of it could not be read."
            self.intake.error("wrong-type", message, self.file, self.agent, gap=True)
            self._used.discard(self._key(names) or "")
            return found if isinstance(value, list) else []
        if len(found) < len(items):
            self._wrong(names, value, "a list of objects")
        return found

    def nested(self, raw: Any) -> "Fields":
        """Another object of the same file."""
        return Fields(raw, self.intake, self.file, self.agent)

    def rest(self, *ignored: str) -> tuple[Detail, ...]:
        """Whatever no getter has used, so that the page can still show it."""
        left_out = set(map(fold_key, ignored))
        return tuple(
            Detail(label=label_of(key), text=text)
            for key, value in self.raw.items()
            if key not in self._used and fold_key(key) not in left_out and (text := as_markdown(value))
        )

    def _key(self, names: tuple[str, ...]) -> str | None:
        for name in names:
            if self.raw.get(name) is not None:
                self._used.add(name)
                return name
        if self._folded is None:
            self._folded = {fold_key(key): key for key, value in self.raw.items() if value is not None}
        for name in names:
            if (key := self._folded.get(fold_key(name))) is not None:
                self.intake.warn(
                    "loose-json", "A key is spelled in another letter case.", self.file, self.agent
                )
                self._used.add(key)
                return key
        return None

    def _wrong(self, names: tuple[str, ...], value: Any, expected: str) -> Any:
        if value is not None and value != "":
            self.intake.warn("wrong-type", f"`{names[0]}` is not {expected}.", self.file, self.agent)
            self._used.discard(self._key(names) or "")
        return None


def label_of(key: str) -> str:
    """A key as a label: `verdict_note` is "Verdict note"."""
    words = key.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def as_markdown(value: Any) -> str:
    """Any JSON value as Markdown that a person can read: objects and lists become bullets."""
    if isinstance(value, dict):
        items = [(f"{label_of(key)}: ", inner) for key, inner in value.items()]
    elif isinstance(value, list):
        items = [("", inner) for inner in value]
    else:
        return "" if value is None else value.strip() if isinstance(value, str) else json.dumps(value)
    lines = []
    for label, inner in items:
        if text := as_markdown(inner):
            if isinstance(inner, dict) and not label and "\n" not in text.replace("\n- ", ""):
                text = text.removeprefix("- ").replace("\n- ", "; ")
            elif isinstance(inner, dict | list) and label:
                label, text = label.rstrip(), f"\n{text}"
            lines.append(f"- {label}{text}".replace("\n", "\n  "))
    return "\n".join(lines)


# A claim's title, place and lists, from the JSON fields that state them.

# What stands in place of a path, once folded.
_NO_FILE = frozenset({"", "n a", "na", "none", "null", "unknown", "multiple", "various", "general", "global"})
_LONGEST_NO_FILE = max(map(len, _NO_FILE)) + 2
# With one of these, "fixed" is not the whole story: "fixed partially", "closed, won't fix".
DOUBTS = frozenset(
    {"not", "partial", "partially", "partly", "part", "pending", "wont", "won", "wontfix", "deferred", "but",
     "unverified", "regressed", "reopened", "incorrectly", "incomplete"}
)  # fmt: skip
_LONG_LIST = 13
# Lines after a path: the ":45-47" of "src/a.ts:45-47".
_LINES_AFTER_PATH = re.compile(r":([0-9]{1,7})(?:-([0-9]{1,7})|:[0-9]{1,4})?$")


def title_of(fields: Fields, body: str) -> str:
    """The title on one line; without one, the start of the body."""
    return " ".join((fields.text("title") or "").split()) or first_sentence(body) or "Untitled finding"


def locations_of(fields: Fields, checkouts: Sequence[str] = ()) -> tuple[Location, ...]:
    """The places under `file` or `path`. `checkouts` are where the tool says that the repository lay."""
    written = fields.value("file", "path")
    if not isinstance(written, str):
        return tuple(place for item in as_list(written) for place in locations_in(as_markdown(item)))
    written, line, end = (
        written.strip("` \t\n"),
        fields.integer("line"),
        fields.integer("line_end", "end_line"),
    )
    if lines := _LINES_AFTER_PATH.search(written):
        written, line, end = written[: lines.start()], line or int(lines[1]), end or int(lines[2] or 0)
    if is_no_file(written):
        return ()
    return (place_at(repository_path(written, fields.intake, checkouts), line, end),)


def is_no_file(written: str) -> bool:
    """Whether a word such as "N/A" stands where a path should."""
    return len(written) <= _LONGEST_NO_FILE and fold(written) in _NO_FILE


def is_long_list(places: Sequence[Location]) -> bool:
    """Whether the text that gave these places is kept as written too."""
    return len(places) >= _LONG_LIST


def as_list(value: Any) -> list[Any]:
    """A list whose items may be texts or objects. A lone value counts as a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def snippet_at(place: Location | None, code: str) -> Snippet:
    return Snippet(code=code, path=place.path, line=place.line) if place else Snippet(code=code)
