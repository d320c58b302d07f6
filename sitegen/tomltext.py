"""Reads the TOML that people write for us, and says what to change where it is not valid."""

import re
import tomllib
from pathlib import Path
from typing import Any

from sitegen.encoding import decode
from sitegen.errors import ConfigError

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
        text, exact = decode(file.read_bytes())
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None
    if not exact:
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
