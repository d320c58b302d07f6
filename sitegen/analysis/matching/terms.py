"""Reduces text in any script to the terms by which findings are compared."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain

from sitegen.text.likeness import stem

# The words that say nothing of a problem, and those that reviewers use for one another.

_STOP_WORD_LIST = """
    a about after all also an and any are as at be because been before being both but by can cannot could did
    do does doesn don e each eg either else etc even for from g had has have here how however i ie if in
    instead into is isn it its itself just line lines may might more most must no nor not now of on once one
    only or other our out over per rather s same should since so some still such t than that the their them
    then there these they this those though through to too until up us use used uses using very via vs was we
    were what when where whether which while who why will with within without would yet you your
    absent lack lacking lacks missing never
    а без бы был была были было быть в во все где да для до его ее если есть же за и из или их к как когда ли
    на не нет ни но о об он она они от по под при с со так также то только у уже чем что чтобы это этот эта
    al como con cuando de del el en es esta este la las lo los o para pero por que se si sin su un una y
"""
_STOP_CHARACTERS = "的了和与或在是被将把也都而及其这那但・"

# Each line is one term. Its words stand for all their forms.
_SYNONYMS = """
    limit unlimited bound unbounded cap uncapped ceiling maximum max
    swallow ignore discard suppress
    error exception err
    handle unhandled
    catch caught uncaught
    test untested
    validate unvalidated sanitize unsanitized sanitise sanitization unchecked
    escape unescaped
    expose disclose disclosure reveal
    entire whole full
    delete remove destroy erase
    duplicate repeat redundant
    wrong incorrect
    stale outdated obsolete
    unused dead orphan
    race racy
    concurrent concurrency simultaneous parallel
    crash panic
    null nil
    database db
    directory dir folder
    parameter param argument arg
    function func method
    configuration config
    documentation doc undocumented docstring jsdoc
    authentication auth unauthenticated
    password passwd
    allow permit
    lose loss lost
    write written wrote
    build built
    send sent
"""

# "X has no test" and "X has no comment" say much of X, but are not what is wrong with X.
ASPECTS = (
    "test coverage тест покрытие prueba 测试 テスト",
    "documentation comment документация комментарий documentación comentario 文档 注释",
)


# Reduces text in any script to the terms by which findings are compared.

Terms = tuple[str, ...]

_STOP_WORDS = frozenset(_STOP_WORD_LIST.split())

# Stems are cut to a fixed length, which serves most alphabets: "проверки" and "проверка" give "провер".
_STEM_LENGTH = 6

# Scripts that put no space between words, or join particles to them. Hiragana mostly spells grammar.
_UNSPACED = "\u0e00-\u0eff\u30a0-\u30ff\u3400-\u9fff\uac00-\ud7af"
_HIRAGANA = "\u3040-\u309f"
_HAN = re.compile("[\u3400-\u9fff]")
_UNSPACED_LENGTH = 300  # It says as much as three times that in Latin letters.
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_NOT_SPACED_WORDS = re.compile(f"[{_UNSPACED}{_HIRAGANA}]+")
_TO_SPACES = dict.fromkeys(map(ord, _STOP_CHARACTERS), " ")
# A word, identifier or path, with the lines after it: "retry", "os.WriteFile", "src/db.py:12-40".
_TOKEN = re.compile(r"(\w[\w./\\-]*)(?::\d[\d,–-]*|#L\d[\dL-]*)?")
# A path that ends in a file name: "src/db.py".
_PATH = re.compile(r".*[/\\]([^/\\]+\.[A-Za-z]\w{0,5})")
_WORD = re.compile(r"\w+")
# The parts of an identifier: "HTTP", "Server", "2" in "HTTPServer_2".
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PUNCTUATION = "`*'\"()[]{}.,;:!?"
_LONGEST_TOKEN = 120
_MEMO_SIZE = 1 << 16


class _Memo(dict[str, Terms]):
    """Remembers a function's results. It is asked for every word, so it spares `lru_cache`'s bookkeeping."""

    def __init__(self, function: Callable[[str], Terms]) -> None:
        self._function = function

    def __missing__(self, text: str) -> Terms:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        terms = self[text] = self._function(text)
        return terms


def terms_of(text: str) -> Terms:
    """The text's distinct terms, in the order in which they first occur."""
    pairs: Iterator[str] = iter(())
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        if _NOT_SPACED_WORDS.search(text):
            pairs = _character_pairs(text)
            text = _NOT_SPACED_WORDS.sub(" ", text)
    return tuple(dict.fromkeys(chain(chain.from_iterable(map(_CHUNK_TERMS, text.split())), pairs)))


def is_pair(term: str) -> bool:
    """Whether it is two characters of unspaced text, which straddle two words as often as not."""
    return len(term) == 2 and _UNSPACED_RUN.match(term) is not None


def words_among(text: str, terms: set[str]) -> Iterator[str]:
    """The text's words, as it spells them, whose terms are among these."""
    for chunk in text.split():
        if chunk.isascii():
            yield from (word for word, term in _chunk_words(chunk) if term in terms)
            continue
        chunk = unicodedata.normalize("NFKC", chunk)
        for run in _UNSPACED_RUN.findall(chunk):
            marks = "".join("x" if pair in terms else " " for pair in map(str.__add__, run, run[1:]))
            yield from (run[found.start() : found.end() + 1] for found in _WORD.finditer(marks))
        yield from (word for word, term in _chunk_words(_NOT_SPACED_WORDS.sub(" ", chunk)) if term in terms)


@lru_cache(maxsize=1 << 14)
def file_term(path: str) -> str:
    """The term that a text has if it mentions this file."""
    return sys.intern(path.replace("\\", "/").rpartition("/")[2].casefold())


def _character_pairs(text: str) -> Iterator[str]:
    """Each pair of neighbours stands in for a word, as does each Chinese character."""
    runs = " ".join(_UNSPACED_RUN.findall(text))[:_UNSPACED_LENGTH].translate(_TO_SPACES)
    pairs = chain.from_iterable(map(str.__add__, run, run[1:]) for run in runs.split())
    return map(sys.intern, chain(pairs, _HAN.findall(runs)))


def _chunk_terms(chunk: str) -> Terms:
    """The terms of what stands between two spaces."""
    if (word := chunk.strip(_PUNCTUATION)).isalnum():
        return _WORD_TERMS(word[:_LONGEST_TOKEN])
    terms: list[str] = []
    for token in _TOKEN.findall(chunk):
        token = token[:_LONGEST_TOKEN].rstrip(".")
        if path := _PATH.fullmatch(token):
            # Its folders would make all findings in one file look alike.
            terms.append(file_term(path[1]))
            continue
        if "." in token:
            terms.append(file_term(token))
        for word in _WORD.findall(token):
            terms += _WORD_TERMS(word)
    return tuple(terms)


def _word_terms(word: str) -> Terms:
    """A word's stem, or an identifier whole and then its parts."""
    parts = _PART.findall(word) if word.isascii() else [word]
    if len(parts) > 1:
        return (sys.intern(word.replace("_", "").lower()), *chain.from_iterable(map(_WORD_TERMS, parts)))
    plain = "".join(parts).casefold().replace("ё", "е")
    if not plain or plain in _STOP_WORDS:
        return ()
    root = stem(plain)
    return (sys.intern(plain if plain.isdigit() else _SYNONYM.get(root, root)[:_STEM_LENGTH]),)


_SYNONYM = {stem(word): stem(line.split()[0]) for line in _SYNONYMS.splitlines() for word in line.split()}


@lru_cache(maxsize=1 << 14)
def _chunk_words(chunk: str) -> tuple[tuple[str, str], ...]:
    words = [word[:_LONGEST_TOKEN] for word in _WORD.findall(chunk)]
    return tuple((word, terms[0]) for word in words if not word.isdigit() and (terms := _WORD_TERMS(word)))


_CHUNK_TERMS = _Memo(_chunk_terms).__getitem__
_WORD_TERMS = _Memo(_word_terms).__getitem__
