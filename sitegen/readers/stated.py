"""A claim's title, place and lists, from the JSON fields that state them."""

import re
from collections.abc import Sequence
from typing import Any

from sitegen.model import Location, Snippet
from sitegen.readers.code_paths import place_at, repository_path
from sitegen.readers.fields import Fields, as_markdown
from sitegen.readers.prose import first_sentence, fold, locations_in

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
