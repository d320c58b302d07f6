"""What makes two findings two problems, however alike their words. A decision must not pass between them."""

import re
from functools import lru_cache
from typing import NamedTuple

from sitegen.analysis.matching.places import WHOLE, Nearness, is_same_file, nearness
from sitegen.analysis.matching.problem import TITLE_LENGTH, Mention
from sitegen.analysis.matching.terms import ASPECTS, Terms, file_term, terms_of

# "CVE-2026-1234", "GHSA-jfh8-c2jp-5v3q", "RUSTSEC-2026-0001". Each list has its own name for one weakness.
_ADVISORY = re.compile(r"\b(CVE|GHSA|RUSTSEC|PYSEC|GO)-([0-9a-z]{4}(?:-[0-9a-z]{4,8}){1,2})\b", re.IGNORECASE)
# The package that a scanner's title ends in: "… (zlib)".
_PACKAGE = re.compile(r"\(([^()\s]+)\)\Z")
_CODE_WORD = re.compile(r"\w+")
_CODE_LENGTH = 1000


def are_distinct(ours: Mention, theirs: Mention) -> bool:
    our, their = ours.finding, theirs.finding
    if _name_other_advisories(f"{our.rule} {our.title}", f"{their.rule} {their.title}"):
        return True
    if _lie_in_two_services(ours, theirs):
        return True
    if our.agents == their.agents:
        # Had their tool meant one problem, its fingerprints would have linked them. A rename changes those.
        if our.fingerprints and their.fingerprints and not _is_renamed(ours, theirs):
            return True
        if our.rule and their.rule:
            return _differ_for_a_scanner(ours, theirs)
    return _are_namesakes(ours, theirs) or _quote_other_code(ours, theirs)


def quote_same_code(ours: Mention, theirs: Mention) -> bool:
    """Whether most of the shorter quote is in the longer: reviewers shorten what they quote."""
    our, their = ours.profile.code, theirs.profile.code
    return 2 * len(set(our).intersection(their)) > min(len(our), len(their))


def _lie_in_two_services(ours: Mention, theirs: Mention) -> bool:
    """Whether each means its own service's file by one path. `api/security/` is a part of `api/`."""
    if not (ours.service and theirs.service):
        return False
    outer, inner = sorted((f"{ours.service}/", f"{theirs.service}/"), key=len)
    is_one_file = ours.places[0].path == theirs.places[0].path and _both_exist(ours.places[0].path)
    stated = (each.finding.locations[0].path for each in (ours, theirs))
    return not inner.startswith(outer) and not is_one_file and is_same_file(*stated)


def _name_other_advisories(ours: str, theirs: str) -> bool:
    if not (our := _advisories(ours)) or not (their := _advisories(theirs)):
        return False
    return our.isdisjoint(their) and not {kind for kind, _ in our}.isdisjoint(kind for kind, _ in their)


@lru_cache(maxsize=1 << 12)
def _advisories(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(_ADVISORY.findall(text.upper()))


def _is_renamed(ours: Mention, theirs: Mention) -> bool:
    return bool(ours.places and theirs.places) and (
        ours.places[0].path == theirs.places[0].path
        and ours.finding.locations[0].path != theirs.finding.locations[0].path
    )


def _differ_for_a_scanner(ours: Mention, theirs: Mention) -> bool:
    """A scanner writes its rule, path and quote exactly, and the same way each time."""
    our, their = ours.finding, theirs.finding
    packages = {found[1] for title in (our.title, their.title) if (found := _PACKAGE.search(title))}
    if our.rule != their.rule or len(packages) > 1:
        return True
    if ours.places and theirs.places:
        paths = ours.places[0].path, theirs.places[0].path
        if paths[0] != paths[1]:
            # The code may have moved, unless both files are still there.
            return not quote_same_code(ours, theirs) or _are_namesakes(ours, theirs) or _both_exist(*paths)
        # Each service may be scanned from its own folder.
        if ours.scope.service != theirs.scope.service and not paths[0].startswith(WHOLE):
            return True
    if not (our.snippets and their.snippets) or quote_same_code(ours, theirs):
        return False
    return "".join(our.snippets[0].code.split()) != "".join(their.snippets[0].code.split())


def _both_exist(*paths: str) -> bool:
    return all(path.startswith(WHOLE) for path in paths)


def _are_namesakes(ours: Mention, theirs: Mention) -> bool:
    """Whether they lie in two files of one name, such as `api/db.py` and `web/db.py`, and in no other."""
    if not (ours.places and theirs.places):
        return False
    our, their = ours.places[0].path, theirs.places[0].path
    if our == their or file_term(our) != file_term(their) or "..." in our + their or "…" in our + their:
        return False
    if ours.finding.rule and theirs.finding.rule and ours.finding.agents == theirs.finding.agents:
        return is_same_file(our, their)  # A scanner shortens no path.
    has_moved = quote_same_code(ours, theirs) and not _both_exist(our, their)
    return not has_moved and nearness(ours.places, theirs.places)[0] is Nearness.APART


def _quote_other_code(ours: Mention, theirs: Mention) -> bool:
    """Whether one complaint is made of other code, elsewhere. Two reviewers may just quote other lines."""
    our, their = ours.finding, theirs.finding
    if not (our.snippets and their.snippets) or our.title != their.title:
        return False
    if not set(ours.profile.code).isdisjoint(theirs.profile.code):
        return False
    first, second = (set(_CODE_WORD.findall(each.snippets[0].code[:_CODE_LENGTH])) for each in (our, their))
    is_near = nearness(ours.places, theirs.places)[0] <= Nearness.NEAR
    return not is_near and 2 * len(first & second) < len(first | second)


# Tells look-alikes apart by what their titles are about.

# A name in the code, known by its quotes, brackets or spelling.
_NAME = re.compile(
    r"""[`'"]([\w.:/@-]+)(?:\(\))?[`'"]  # `os`, 'db.open()'
    | \b(\w+)\(\)  # close()
    | \b(?=\w*?(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2}|_|[A-Z]\d\d))(\w+)  # readFile, HTTPServer, read_file, E501
    """,
    re.ASCII | re.VERBOSE,
)
# What does not make a title one about tests or documents: `test-install.sh`, "(as documented)".
_ASIDE = re.compile(r"`[^`]*`|[(（][^()（）]*[)）]")
_REMARK = re.compile(r" \([a-z ]{1,30}\)\Z")  # " (minor)"
_NAME_PART = re.compile(r"\w+")
_UNSEARCHABLE = "`"  # Marks a name that is a stop word, such as `a` or `as`.
# Single Chinese characters are terms too, but say too little.
_ASPECTS = [frozenset(terms_of(words)) - frozenset(words) for words in ASPECTS]


class _Title(NamedTuple):
    frame: Terms  # What it says apart from its names.
    names: frozenset[str]


def fill_one_template(ours: Mention, theirs: Mention) -> bool:
    """Whether the titles differ in nothing but a name: "`os` is unused" and "`sys` is unused"."""
    our, their = (_read(_REMARK.sub("", each.finding.title)) for each in (ours, theirs))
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
    our, their = _topic(ours.finding.title), _topic(theirs.finding.title)
    return sum(aspect.isdisjoint(our) != aspect.isdisjoint(their) for aspect in _ASPECTS)


@lru_cache(maxsize=1 << 12)
def _topic(title: str) -> Terms:
    return terms_of(_ASIDE.sub(" ", title[:TITLE_LENGTH]))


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
