"""Tells where a Markdown file's YAML front matter ends, so that its reader and its page agree."""

import re

# A key at the top level, up to its colon: "date: 2026-03-31".
KEY = re.compile(r"^([\w\"'$@][^:\n]{0,80}):(?!\S)", re.MULTILINE)
# The YAML between its fences, which only blank lines may precede.
_FENCED = re.compile(
    r"(?:[^\S\n]*+\n)*+---[^\S\n]*+\n(.*?)\n(?:---|\.\.\.)[^\S\n]*+$", re.DOTALL | re.MULTILINE
)
# The comments and the blank line that may stand before the first key.
_LEAD = re.compile(r"(?:\n?(?:#(?!#).*+\n)++)?\n?")


def split_front_matter(text: str) -> tuple[str, str]:
    """The YAML, and the text with blank lines in its place, so that lines keep their numbers."""
    fenced = _FENCED.match(text)
    if not fenced or not KEY.match(_LEAD.sub("", fenced[1], count=1)):
        return "", text
    return fenced[1], "\n" * fenced[0].count("\n") + text[fenced.end() :]
