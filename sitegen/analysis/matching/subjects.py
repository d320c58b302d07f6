"""Tells look-alikes apart by what their titles are about."""

import re
from functools import lru_cache
from typing import NamedTuple

from sitegen.analysis.matching.problem import Mention
from sitegen.analysis.matching.profile import TITLE_LENGTH
from sitegen.analysis.matching.terms import Terms, terms_of
from sitegen.analysis.matching.vocabulary import ASPECTS

# A name in the code, known by its quotes, brackets or spelling.
_NAME = re.compile(
    r"""[`'"]([\w.:-]+)(?:\(\))?[`'"]  # `os`, 'db.open()'
    | \b(\w+)\(\)  # close()
    | \b(?=\w*?(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2}|_|[A-Z]\d\d))(\w+)  # readFile, HTTPServer, read_file, E501
    """,
    re.ASCII | re.VERBOSE,
)
_NAME_PART = re.compile(r"\w+")
_UNSEARCHABLE = "`"  # Marks a name that is a stop word, such as `a` or `as`.
# Single Chinese characters are terms too, but say too little.
_ASPECTS = [frozenset(terms_of(words)) - frozenset(words) for words in ASPECTS]


class _Title(NamedTuple):
    frame: Terms  # What it says apart from its names.
    names: frozenset[str]


def fill_one_template(ours: Mention, theirs: Mention) -> bool:
    """Whether the titles differ in nothing but a name: "`os` is unused" and "`sys` is unused"."""
    our, their = _read(ours.finding.title), _read(theirs.finding.title)
    return our.frame == their.frame and not (our.names <= their.names or their.names <= our.names)


def differ_in_subject(ours: Mention, theirs: Mention) -> bool:
    """Whether each title has a name that the other finding never mentions, or one has only such names."""
    our, their = _mentioned(ours, by=theirs), _mentioned(theirs, by=ours)
    return (False in our and False in their) or {False} in (our, their)


def differ_in_complaint(ours: Mention, theirs: Mention) -> bool:
    """Whether the titles share a name and nothing else, or what one says is nowhere in the other finding."""
    our, their = _read(ours.finding.title), _read(theirs.finding.title)
    if our.names & their.names and our.frame and their.frame and set(our.frame).isdisjoint(their.frame):
        return True
    return _is_unheard(ours, by=theirs) or _is_unheard(theirs, by=ours)


def _is_unheard(titled: Mention, by: Mention) -> bool:
    frame = _read(titled.finding.title).frame
    return bool(frame) and set(frame).isdisjoint(by.profile.terms)


def aspects_apart(ours: Mention, theirs: Mention) -> int:
    """Of how many aspects, such as tests or documentation, only one of the titles speaks."""
    return sum(
        aspect.isdisjoint(ours.profile.title) != aspect.isdisjoint(theirs.profile.title)
        for aspect in _ASPECTS
    )


def _mentioned(titled: Mention, by: Mention) -> set[bool]:
    return {
        term in by.profile.terms
        for term in _read(titled.finding.title).names
        if not term.startswith(_UNSEARCHABLE)
    }


@lru_cache(maxsize=1 << 12)
def _read(title: str) -> _Title:
    words: list[str] = []
    names: list[str] = []
    for chunk in title[:TITLE_LENGTH].split():
        if chunk.isalpha() and chunk.islower():
            words.append(chunk)
        else:
            rest, found = _split_names(chunk)
            words.append(rest)
            names += found
    return _Title(terms_of(" ".join(words)), frozenset(names))


@lru_cache(maxsize=1 << 14)
def _split_names(chunk: str) -> tuple[str, Terms]:
    """What stands between two spaces, without its names, and the term for each name."""
    names = [part for groups in _NAME.findall(chunk) for part in _NAME_PART.findall("".join(groups))]
    return _NAME.sub(" ", chunk), tuple(next(iter(terms_of(name)), _UNSEARCHABLE + name) for name in names)
