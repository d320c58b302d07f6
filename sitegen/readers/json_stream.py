"""JSON values that follow one another in one file: a line each, or a page each as `gh api` prints them."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from sitegen.collect.files import Artifact
from sitegen.collect.jsontext import BadJson, parse_json

_DECODER = json.JSONDecoder(strict=False)
_NOT_BLANK = re.compile(r"\S")
# The start of a line that opens a value: "\n{".
_NEXT_VALUE = re.compile(r"\n(?=[{\[])")
# Each fault costs a pass over the text before it.
_MOST_FAULTS = 100


@dataclass
class Stream:
    values: list[Any] = field(default_factory=list)
    broken_lines: list[int] = field(default_factory=list)  # Where a value starts that is not valid.


def stream_in(file: Artifact) -> Stream:
    """Each object or list in the file. Text between them, such as a program's messages, is passed over."""
    if (whole := file.peek_json()) is not None:
        return Stream([whole])
    text, stream, at = file.peek_text(), Stream(), 0
    while (found := _NOT_BLANK.search(text, at)) and len(stream.broken_lines) < _MOST_FAULTS:
        start = found.start()
        if found[0] in "{[":
            try:
                at = _DECODER.raw_decode(text, start)[1]
                stream.values.append(parse_json(text[start:at])[0])
                continue
            except (BadJson, ValueError, RecursionError):
                stream.broken_lines.append(text.count("\n", 0, start) + 1)
        following = _NEXT_VALUE.search(text, start)
        at = following.end() if following else len(text)
    return stream
