"""The verdict that a review states. Where it holds several rounds, the last wins."""

import re
from collections.abc import Iterator

from sitegen.model.scales import Verdict
from sitegen.readers.markdown.facts import Facts, Statement
from sitegen.readers.markdown.phrases import words_of
from sitegen.readers.markdown.vocabulary import Vocabulary
from sitegen.readers.prose import Outline, first_sentence, plain

# Where a verdict's words end: "Approved, with thanks".
_CLAUSE_END = re.compile(r"[.!;,:](?=\s|$)|[。；，：—–·(（]| - ")
# Bold words: "**not ready**".
_BOLD = re.compile(r"\*\*([^*]{1,200})\*\*")
# A question with its answer: "Ready for release: No".
_ANSWERED = re.compile(r"[^.:?—]{1,60}[:?] (no|not yet|with fixes)(?=$|[.,;]| [—–(-])", re.IGNORECASE)
# What parts a template's choices: "approve | reject".
_CHOICES = re.compile(r"[|/]| or ")
_NEGATIONS = frozenset(
    {"not", "no", "cannot", "t", "never", "until", "before", "once", "if", "не", "不", "未"}
)
_ANSWERS: dict[tuple[str, ...], Verdict] = {("yes",): "approve", ("no",): "request_changes"}


def stated_verdict(outline: Outline, facts: Facts, vocabulary: Vocabulary) -> tuple[Verdict, str] | None:
    """With its words. From the front matter, else a field called "verdict", else one that may hold it."""
    trailing = {
        item.line
        for item in facts.statements
        if item.label == "verdict" and facts.is_in_finding(item.line - 1)
    }
    # Where several findings each end in a verdict, those judge the findings.
    outside = [item for item in facts.statements if len(trailing) < 3 or item.line not in trailing]
    called = (_verdict_in(item.value, vocabulary, sure=True) for item in outside if item.label == "verdict")
    possible = (_verdict_in(item.value, vocabulary, sure=False) for item in outside if _may_hold_one(item))
    declared = (_verdict_in(item.value, vocabulary, sure=False) for item in outside if _is_declared(item))
    for found in (
        declared,
        called,
        possible,
        _in_tables(outline, vocabulary),
        _last_word(outline, vocabulary),
    ):
        if verdicts := list(filter(None, found)):
            return verdicts[-1]
    return None


def _is_declared(statement: Statement) -> bool:
    return statement.line == 0 and statement.label in ("verdict", "result", "status")


def _may_hold_one(statement: Statement) -> bool:
    if statement.label == "status":
        return statement.in_header
    is_about_a_check = words_of(statement.written) in (("result",), ("gate",)) and not statement.in_header
    return statement.label in ("result", "fix") and not is_about_a_check


def _verdict_in(value: str, vocabulary: Vocabulary, *, sure: bool) -> tuple[Verdict, str] | None:
    text = plain(value[:400])
    clause = next((part.strip() for part in _CLAUSE_END.split(text) if words_of(part)), "")
    if len({vocabulary.verdicts.leading(choice) for choice in _CHOICES.split(clause)} - {None}) > 1:
        return None  # A template's choices.
    words = words_of(clause)
    verdict, end = vocabulary.verdicts.at(words)
    if verdict == "approve" and (answer := _ANSWERED.match(text)):
        return "request_changes" if answer[1].lower() != "with fixes" else "comment", answer[0][:80]
    # "Pass the token" and "Clean design" start like verdicts.
    stands_out = (
        end == len(words) or clause.partition(" ")[0].isupper() or words[end] in ("with", "for", "to")
    )
    if verdict and (sure or stands_out):
        return verdict, clause[:80]
    if not sure:
        return None
    if words in _ANSWERS:
        return _ANSWERS[words], clause
    for phrase in [*_BOLD.findall(value[:400])[:2], first_sentence(text)]:
        words = words_of(phrase)
        for verdict, start, end in vocabulary.verdicts.spans(words):
            is_clear = end == len(words) or end - start > 1 or words[start] in ("approved", "approve")
            if is_clear and _NEGATIONS.isdisjoint(words[:start]):
                return verdict, " ".join(words[start:end])
    return None


def _in_tables(outline: Outline, vocabulary: Vocabulary) -> Iterator[tuple[Verdict, str] | None]:
    """A "Verdict" column beside a column of reviewers or under "Verdict", if all of its rows agree."""
    blocks = ((section, block) for section in outline.top.walk() for block in section.blocks)
    for section, table in (pair for pair in blocks if pair[1].kind == "table"):
        head, *rows = table.children
        labels = [vocabulary.labels.get(cell) for cell in head.cells]
        if "verdict" in labels and (
            "reviewer" in labels
            or "review" in vocabulary.kinds.within(head.cells[0])
            or vocabulary.labels.get(section.title) == "verdict"
        ):
            cells = (row.cells[labels.index("verdict")] for row in rows)
            found = [_verdict_in(cell, vocabulary, sure=False) for cell in cells]
            if len({verdict and verdict[0] for verdict in found}) == 1:
                yield found[-1]


def _last_word(outline: Outline, vocabulary: Vocabulary) -> Iterator[tuple[Verdict, str]]:
    """A file may end in a verdict and nothing else: "**LGTM**". Alone under a heading, it answers that."""
    *_, last = outline.top.walk()
    if len(last.blocks) > 1 and last.blocks[-1].kind == "paragraph" and last.blocks[-2].text[-1:] != ":":
        text = plain(last.blocks[-1].text[:80])
        if verdict := vocabulary.verdicts.get(text):
            yield verdict, text.rstrip(".。")
