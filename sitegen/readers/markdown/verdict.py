"""The verdict that a review states. Where it holds several rounds, the last wins."""

import re
from collections.abc import Iterator

from sitegen.model.scales import Verdict
from sitegen.readers.markdown.facts import Fact, Facts
from sitegen.readers.prose import Outline, Section, first_sentence, plain
from sitegen.readers.words.vocabulary import Vocabulary, Words, phrase_of, words_of

# Where a verdict's words end: "Approved, with thanks".
_CLAUSE_END = re.compile(r"[.!;,:](?=\s|$)|[。；，：—–·(（]| - ")
# Bold words: "**not ready**".
_BOLD = re.compile(r"\*\*([^*]{1,200})\*\*")
# A question with its answer: "Ready for release: No".
_ANSWERED = re.compile(r"[^.:?—]{1,60}[:?] (no|not yet|with fixes)(?=$|[.,;]| [—–(-])", re.IGNORECASE)
# What parts a template's choices: "approve | reject".
_CHOICES = re.compile(r"[|/]| or ")
# What an approval comes with: "with two follow-ups", but not "with no changes".
_CONDITION = re.compile(
    r"(?:\b(?:with|after|pending|subject to|once|con|com)\b|[带附有需])(?![ -]no\b)([^.;:—。；]{1,40})", re.I
)
# What may stand before the verdict itself: "Status: ", "10/10 ".
_OPENING = re.compile(r"^(?:(?:status|result|recommendation|decision): |(\d+)/\1 )", re.IGNORECASE)
# A demand that holds up the whole: "Fix the critical issues before merging".
_DEMAND = re.compile(
    r"\b(?:fix|address|resolve|must be (?:fixed|addressed|resolved))\b[^.:]{0,70}"
    r" before (?:merg(?:e|ing)|this (?:can be merged|merges|ships)|shipping)\b",
    re.IGNORECASE,
)
# The answer to a heading or field that asks: "Ready for production: ❌ No".
_YES_OR_NO = re.compile(r"[:?]\W{1,8}(yes|no)\b(?! \w)", re.IGNORECASE)
_SENTENCE_BREAK = re.compile(r"(?<=[.!])\**\s+|(?<=。)|\n(?=\*\*)")
_LONGEST_SUMMARY = 800
_OF_ANOTHER = frozenset(words_of("previous previously prior earlier original initial"))
_SHOUTED = re.compile(r"\W*[A-ZА-Я]{2,}(?![^\W_])")
_GOES_ON = ("with", "for", "to", "con", "para")
_NEVER_ORDINARY = ("approved", "approve", "lgtm")
_ENDINGS = (words_of("passes"), words_of("通过"))
_OF_CHECKS = frozenset(words_of("tests check suite lint build ci 测"))
_NEGATIONS = frozenset(
    {"not", "no", "cannot", "t", "never", "until", "before", "once", "if", "then", "be", "не", "不", "未"}
)
_ANSWERS: dict[tuple[str, ...], Verdict] = {
    ("yes",): "approve",
    ("merge",): "approve",
    ("no",): "request_changes",
}


def stated_verdict(outline: Outline, facts: Facts, vocabulary: Vocabulary) -> tuple[Verdict, str] | None:
    """With its words. From the front matter, else a field called "verdict", else one that may hold it."""
    trailing = {
        item.line
        for item in facts.statements
        if item.label == "verdict" and facts.is_in_finding(item.line - 1)
    }
    # Where several findings each end in a verdict, those judge the findings.
    outside = [item for item in facts.statements if len(trailing) < 3 or item.line not in trailing]
    outside = [item for item in outside if _OF_ANOTHER.isdisjoint(words_of(item.written))]
    outside = [item for item in outside if not _offers_choices(item, vocabulary)]
    called = [item.value for item in outside if item.label == "verdict"]
    for found in (
        (_verdict_in(item.value, vocabulary, sure=False) for item in outside if _is_declared(item)),
        (_verdict_in(value, vocabulary, sure=True) for value in called),
        (_verdict_in(item.value, vocabulary, sure=False) for item in outside if _may_hold_one(item)),
        (_in_prose(value, vocabulary, sure=True) for value in called),
        _in_tables(outline, vocabulary),
        _last_word(outline, vocabulary),
        _set_apart(outline, facts, vocabulary),
        (_in_prose(item.value, vocabulary, sure=False) for item in outside if _concludes(item, vocabulary)),
        _in_passing(outline, facts, vocabulary),
    ):
        if verdicts := list(filter(None, found)):
            return verdicts[-1]
    return None


def _offers_choices(statement: Fact, vocabulary: Vocabulary) -> bool:
    """As a template does: "approve | reject"."""
    choices = _CHOICES.split(_first_clause(plain(statement.value[:400])))
    return len(choices) > 1 and len(set(map(vocabulary.verdicts.leading, choices)) - {None}) > 1


def _first_clause(text: str) -> str:
    return next((part.strip() for part in _CLAUSE_END.split(text) if words_of(part)), "")


def _is_declared(statement: Fact) -> bool:
    return statement.line == 0 and statement.label in ("verdict", "result", "status")


def _may_hold_one(statement: Fact) -> bool:
    if statement.label == "status":
        return statement.in_header and _OF_CHECKS.isdisjoint(words_of(statement.written))
    is_about_a_check = words_of(statement.written)[-1:] in (("result",), ("gate",))
    is_about_a_check &= not statement.in_header and "overall" not in statement.written.lower()
    return statement.label in ("result", "fix") and not is_about_a_check


def _concludes(statement: Fact, vocabulary: Vocabulary) -> bool:
    """True of "Conclusion", but not of "Risk assessment" or of one check's "Result"."""
    is_of_one = words_of(statement.written) in (("result",), ("assessment",)) and not statement.in_header
    return vocabulary.labels.get(statement.written) == "result" and not is_of_one


def _verdict_in(value: str, vocabulary: Vocabulary, *, sure: bool) -> tuple[Verdict, str] | None:
    text = _OPENING.sub("", plain(value[:400]))
    clause = _first_clause(text)
    words = words_of(clause)
    verdict, end = vocabulary.verdicts.at(words)
    if verdict == "approve" and (answer := _ANSWERED.match(text)):
        return "request_changes" if answer[1].lower() != "with fixes" else "comment", answer[0][:80]
    # "Pass the token" and "Clean design" start like verdicts.
    stands_out = end == len(words) or _SHOUTED.match(clause) or words[end] in _GOES_ON
    if verdict and (sure or stands_out):
        return _with_conditions(verdict, text, vocabulary), clause[:80]
    return (_ANSWERS[words], clause) if words == ("merge",) or (sure and words in _ANSWERS) else None


def _with_conditions(verdict: Verdict, text: str, vocabulary: Vocabulary) -> Verdict:
    condition = _CONDITION.search(text[:120].replace("_", " ")) if verdict == "approve" else None
    is_conditional = condition and condition.start() < 30 and vocabulary.conditions.within(condition[1])
    return "comment" if is_conditional else verdict


def _in_prose(value: str, vocabulary: Vocabulary, *, sure: bool) -> tuple[Verdict, str] | None:
    """Of a section that may only conclude, it takes a statement: "Phase 2 is approved", "… passes."."""
    for phrase in [*_BOLD.findall(value[:400])[:2], first_sentence(plain(value[:400]))]:
        words = words_of(phrase)
        for verdict, start, end in vocabulary.verdicts.spans(words):
            is_set_off = end == len(words) or end - start > 1
            is_clear = is_set_off if sure else _is_stated(words, start, end, vocabulary)
            if (is_clear or words[start] in _NEVER_ORDINARY) and _NEGATIONS.isdisjoint(words[:start]):
                rest = " ".join(words[start:])
                return _with_conditions(verdict, rest, vocabulary), phrase_of(words[start:end])
    return None


def _is_stated(words: Words, start: int, end: int, vocabulary: Vocabulary) -> bool:
    """True of "It is ready to merge" and "It passes", but not of "The lint passes"."""
    is_linked = start > 0 and (words[start - 1] == "and" or words[start - 1] in vocabulary.linking)
    is_a_phrase = is_linked and end - start > 1 and words[start] != "no"
    return (is_a_phrase or words[start:] in _ENDINGS) and _OF_CHECKS.isdisjoint(words[:start])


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


def _set_apart(
    outline: Outline, facts: Facts, vocabulary: Vocabulary
) -> Iterator[tuple[Verdict, str] | None]:
    """Where no field gives one: "## Status: PASS", or "**Approved.**" in a summary or the last section."""
    sections = list(outline.top.walk())
    for section in sections:
        if facts.is_in_finding(section.line):
            continue
        label, _, value = plain(section.title).partition(":")
        if section.level <= 2 and vocabulary.labels.get(label) in ("status", "result"):
            yield _verdict_in(value, vocabulary, sure=False)
        concludes = vocabulary.labels.of_whole_review(label) in ("result", "verdict")
        for block in section.blocks if concludes or (section is sections[-1] and section.level <= 2) else ():
            if block.kind == "paragraph" and (bold := _BOLD.match(block.text)):
                name, _, stated = bold[1].rpartition(":")
                if not name or vocabulary.labels.of_whole_review(name) in ("status", "result", "verdict"):
                    yield _verdict_in(stated, vocabulary, sure=False)


def _in_passing(
    outline: Outline, facts: Facts, vocabulary: Vocabulary
) -> Iterator[tuple[Verdict, str] | None]:
    """Words that only ever judge a whole, in a heading, the opening, a summary or the last section."""
    sections = list(outline.top.walk())
    for section in (each for each in sections if not facts.is_in_finding(each.line)):
        texts = [section.title]
        if section in (*sections[:2], sections[-1]) or _sums_up(section, vocabulary):
            blocks = (inner for block in section.blocks for inner in block.walk())
            texts += (
                block.text
                for block in blocks
                if block.kind == "paragraph" and block.text[:1] != "[" and not facts.is_in_finding(block.line)
            )
        sentences = (each for text in texts for each in _SENTENCE_BREAK.split(text[:_LONGEST_SUMMARY]))
        yield from (_judgement_in(sentence, vocabulary) for sentence in sentences)


def _sums_up(section: Section, vocabulary: Vocabulary) -> bool:
    return any(
        "summary" in vocabulary.sections.within(each.title)
        or vocabulary.labels.of_whole_review(each.title.partition(":")[0]) in ("result", "verdict")
        for each in (section, section.parent)
        if each and each.level > 1
    )


def _judgement_in(sentence: str, vocabulary: Vocabulary) -> tuple[Verdict, str] | None:
    words = words_of(sentence)
    if len(set(vocabulary.judgements.within(sentence))) > 1 or " | " in sentence:
        return None  # A legend, or a template's choices.
    demand = _DEMAND.search(sentence)
    if demand and not vocabulary.denials.within(sentence[: demand.start()]):
        return "request_changes", plain(demand[0])[:80]
    for verdict, start, end in vocabulary.judgements.spans(words):
        before = words[:start]
        if not (_NEGATIONS | _OF_ANOTHER | _OF_CHECKS).isdisjoint(before) or words[end : end + 1] == ("by",):
            return None
        if answer := _YES_OR_NO.search(sentence):
            verdict = "approve" if answer[1].lower() == "yes" else "request_changes"
        return _with_conditions(verdict, " ".join(words[start:]), vocabulary), first_sentence(sentence)
    return None
