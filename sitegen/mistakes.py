"""Puts pydantic's complaints about a settings or triage file in the words of that file."""

import difflib
import re
from pathlib import Path
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

_QUOTED = re.compile(r"'([^']+)'")  # Each choice in "'github' or 'gitlab'".
_PLAIN_WORDS = {
    "missing": "it is missing",
    "string_type": "should be text, in quotes",
    "tuple_type": "should be a list, in square brackets",
    "dict_type": "should be a table",
    "model_type": "should be a table",
}


def explain_mistakes(error: ValidationError, model: type[BaseModel], file: Path, prefix: str = "") -> str:
    """A line for each mistake, with its file, its key and the nearest valid name."""
    lines = []
    for mistake in error.errors():
        key = ".".join(str(part) for part in mistake["loc"] if part != "[key]")
        lines.append(f"{file}: {prefix}{key}: {_explain(mistake, model)}")
    return "\n".join(lines)


def _explain(mistake: ErrorDetails, model: type[BaseModel]) -> str:
    if mistake["type"] == "extra_forbidden":
        *tables, key = (part for part in mistake["loc"] if isinstance(part, str))
        known = key_paths(model)
        here = [path[-1] for path in known if list(path[:-1]) == tables]
        elsewhere = [".".join(path) for path in known if path[-1] == key]
        advice = _nearest(key, elsewhere, cutoff=0) or _nearest(key, here)
        return f"unknown setting.{advice or ' Valid here: ' + ', '.join(here) + '.'}"
    if mistake["type"] == "literal_error":
        expected = str(mistake["ctx"]["expected"])
        given = str(mistake["input"])
        if given == expected:
            return f"write {expected} without quotes"
        return f"{given!r} is not {expected}.{_nearest(given, _QUOTED.findall(expected))}"
    if mistake["type"] == "tuple_type" and isinstance(mistake["input"], dict):
        return f"should be a list. Above each table of one, write [[{mistake['loc'][-1]}]] in double brackets"
    return _PLAIN_WORDS.get(mistake["type"]) or mistake["msg"].removeprefix("Value error, ")


def _nearest(word: str, choices: list[str], cutoff: float = 0.6) -> str:
    close = difflib.get_close_matches(word.lower(), choices, n=1, cutoff=cutoff)
    return f" Did you mean {close[0]!r}?" if close else ""


def key_paths(model: type[BaseModel]) -> list[tuple[str, ...]]:
    """Every key and table that the file may have, each with the tables above it."""
    keys: list[tuple[str, ...]] = []
    for name, field in model.model_fields.items():
        keys.append((name,))
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                keys += [(name, *inner) for inner in key_paths(kind)]
    return keys
