"""Reads the settings and the triage file as TOML, and says what to change where one is wrong."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sitegen.errors import ConfigError
from sitegen.text.encoding import decode

# Reads the TOML that people write for us, and says what to change where it is not valid.

_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)  # "<<<<<<< HEAD"
_LINE = re.compile(r"at line (\d+)")  # "(at line 3, column 9)"
# What the faulty line holds, and the advice for it. The first that fits is given.
_ADVICE = {
    "[“”‘’\u00a0]": "That line has a typographic quote or space; write a plain one.",
    r"\\": "Write / in a path, or \\\\ for a backslash.",
    r"^\s*(?:date|until)": "Write a date like 2026-03-31.",
    r"^\s*```": "Delete the lines of the Markdown fence.",
    r"=\s*+(?:True|False|TRUE|FALSE|yes|no)\s*+(?:#|$)": "Write true or false, in lower case.",
}


def read_own_file(file: Path) -> str:
    """The text of a file that people write for us. Guessing at its bytes would change what they meant."""
    if not file.is_file():
        raise ConfigError(f"{file}: not a regular file")
    try:
        text, doubt = decode(file.read_bytes())
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None
    if doubt:
        raise ConfigError(f"{file}: not valid UTF-8. Save it again as UTF-8.")
    return text


def parse_toml(text: str, file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{file}: not valid TOML: {error}. {_advice(text, error)}".rstrip()) from None


def _advice(text: str, error: Exception) -> str:
    if _CONFLICT.search(text):
        return "It has a merge conflict: keep what both sides added, and delete git's markers."
    place = _LINE.search(str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    return next((advice for sign, advice in _ADVICE.items() if re.search(sign, line)), "")


# Puts pydantic's complaints about a settings or triage file in the words of that file.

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
