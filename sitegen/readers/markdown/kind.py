"""Tells a review from the indexes, templates, plans and instructions that lie beside it."""

import re
from dataclasses import dataclass

from sitegen.readers.markdown.entry import Entry
from sitegen.readers.markdown.facts import Facts
from sitegen.readers.markdown.phrases import Words, words_of
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.markdown.words.layout import Kind

# A blank to fill in: "YYYY-MM-DD", "<title>", "{{date}}", "[Title]".
_BLANK = re.compile(r"[DMY\W]{0,8}YYYY.{0,12}|<[^<>]{1,60}>|\{{1,2}[^{}]{1,60}\}{1,2}|\[[^\[\]\d]{1,60}\]")
# Where a title stops saying what it is: "Review: login", "Review of the login".
_TITLE_PARTS = re.compile(r"[—–:：(（|]| (?:-|of|for|on|de) ")


@dataclass(frozen=True, slots=True)
class Signs:
    """What a file has in common with reviews, apart from findings."""

    has_verdict: bool
    says_clean: bool
    is_dated: bool
    cites_lines: bool
    has_unread_list: bool


def is_review(path: str, facts: Facts, findings: list[Entry], vocabulary: Vocabulary, signs: Signs) -> bool:
    """By what its name and title call it, then by what it holds."""
    *folders, name = path.split("/")
    name_words = _subject(name.rpartition(".")[0])
    # The last word tells: a "plan review" is a review, and a "review plan" is a plan.
    title_words = _subject(_TITLE_PARTS.split(facts.title)[0])
    endings = [vocabulary.kinds.trailing(words) for words in (name_words, title_words)]
    if _is_template(folders, endings, facts, findings, vocabulary):
        return False
    firm = any(entry.standing != "fallback" for entry in findings)
    bare_name = " ".join(vocabulary.fillers.without(name_words))
    if vocabulary.kinds.get(bare_name) == "index":
        # A review may be its folder's README, or a summary of nothing but itself.
        is_own_readme = bool(folders) and bare_name == "readme"
        return firm and (is_own_readme or (bare_name == "summary" and "review" in name_words))
    kinds = {*vocabulary.kinds.within(name), *vocabulary.kinds.within(facts.title)}
    is_called_one = "review" in kinds or "recheck" in kinds
    if "companion" in endings:
        return is_called_one and (signs.has_verdict or (bool(findings) and "review" in endings))
    if firm or (signs.says_clean and (signs.has_verdict or signs.is_dated)):
        return True
    if signs.has_verdict and (is_called_one or facts.values("reviewer")):
        return True
    is_a_record = signs.is_dated or any(facts.values(label) for label in ("reviewer", "commit", "scope"))
    return is_called_one and (is_a_record or signs.cites_lines or signs.has_unread_list or bool(findings))


def _subject(text: str) -> Words:
    return tuple(word for word in words_of(text) if not word[-1].isdigit())


def _is_template(
    folders: list[str],
    endings: list[Kind | None],
    facts: Facts,
    findings: list[Entry],
    vocabulary: Vocabulary,
) -> bool:
    if "template" in endings and not facts.date():
        return True
    if any(vocabulary.kinds.get(folder) == "template" for folder in folders):
        return True
    if any(_BLANK.fullmatch(value.strip("`*_ ")) for value in facts.values("date", anywhere=True)[:1]):
        return True
    return bool(findings) and all(_BLANK.fullmatch(entry.head.title) for entry in findings)
