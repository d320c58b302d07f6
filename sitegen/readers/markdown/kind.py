"""What a file is: a review, a recheck, a fix log or another document, and whether it judges a proposal."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sitegen.readers.markdown.facts import Facts
from sitegen.readers.markdown.features import terms_in
from sitegen.readers.markdown.passage import Passage
from sitegen.readers.markdown.weights import Weights
from sitegen.readers.words.vocabulary import Vocabulary, Words, words_of

# A blank to fill in: "YYYY-MM-DD", "<title>", "{{date}}", "[Title]".
_BLANK = re.compile(r"[DMY\W]{0,8}YYYY.{0,12}|<[^<>]{1,60}>|\{{1,2}[^{}]{1,60}\}{1,2}|\[[^\[\]\d]{1,60}\]")
# Where a title stops saying what it is: "Review: login", "Review of the login".
_TITLE_PARTS = re.compile(r"[—–:：(（|]| (?:-|of|for|on|de) ")
# What a review of code cites, what a review of a proposal does, and how a file tells of work done or to do.
_HABITS = {
    "cites lines": re.compile(r"\.(?!md)[a-z]{1,4}:\d"),
    "names sources": re.compile(r"\.(?:py|[jt]sx?|mjs|go|rs|java|kt|swift|c|cs|cpp|h|rb|php|sh|dart|vue)\b"),
    "cites prose": re.compile(r"§|\.md\b|section \d"),
    "lists work": re.compile(r"\n\W{0,8}(?:added|fixed|implemented|created|updated|removed|changed)\b"),
    "asks": re.compile(r"\? *[\n|]"),
}
# The same, by single words. Those of scripts without spaces, and marks, are counted wherever they stand.
_WORDS = {
    "cites proposals": "plan spec design proposal adr prd rfc draft план diseño",
    "looks ahead": "will would propose proposes proposed specify specifies specified",
    "reports work": "added fixed implemented changed removed now updated",
    "advises": "should recommend recommended recommendation recommendations consider missing",
    "instructs": "you your please focus look ensure flag whether",
    "observes": "found identified reviewed verified confirmed observed",
    "rates": "critical high medium low major minor p0 p1 p2 p3 severity",
    "plans": "step phase task acceptance deliverable deliverables",
}
_MARKS = {
    "cites proposals": "方案 设计 计划 规格 設計 計画 仕様 설계",
    "reports work": "已",
    "advises": "建议 缺",
    "instructs": "请 你",
    "observes": "发现",
    "ticks": "✅ [x]",
}
_NAME_PARTS = re.compile(r"[-_. ]")
_WORD = re.compile(r"\w+")
# The tokens that are a file's own wording, and not its shape or what it is called.
WORDING = ("opening ", "topic ", "finding ")
_TEXT_SEEN = 8_000
# Chosen by cross-validation.
_THRESHOLDS = {"review": 0.45, "recheck": 0.7, "fix_log": 0.4, "proposal": 0.36}


@dataclass(frozen=True, slots=True)
class Kind:
    is_review: bool
    is_recheck: bool
    is_fix_log: bool
    is_proposal: bool
    is_template: bool
    sureness: float  # That it is a review, or that it is none.


def kind_of(tokens: set[str], weights: Weights) -> Kind:
    chances = {name: model.chance(tokens) for name, model in weights.kinds.items()}
    chances["review"] = weights.review.chance(dict.fromkeys(tokens, 1))
    says = {name: chance > _THRESHOLDS[name] for name, chance in chances.items()}
    is_template = "template" in tokens
    is_review = says["review"] and not is_template
    return Kind(
        is_review,
        says["recheck"],
        says["fix_log"] and not is_template,
        says["proposal"],
        is_template,
        1.0 if is_template else chances["review"] if is_review else 1 - chances["review"],
    )


def tokens_of_file(
    path: str,
    text: str,
    facts: Facts,
    passages: list[Passage],
    findings: list[Passage],
    signs: dict[str, bool],
    vocabulary: Vocabulary,
) -> set[str]:
    """What its name and title call it, its headings and opening words, and what it seems to hold."""
    *folders, name = path.split("/")
    name = name.rpartition(".")[0]
    subjects = {"name": _subject(name), "title": _subject(_TITLE_PARTS.split(facts.title)[0])}
    tokens = {f"has {sign} {value}" for sign, value in signs.items()}
    for part, called in {"name": name, "title": facts.title, "folder": " ".join(folders)}.items():
        tokens.update(f"{where} {term}" for term in terms_in(called) for where in (part, "called"))
        tokens.update(f"{part} says {kind}" for kind in vocabulary.kinds.within(called))
        tokens.update(f"{part} names {topic}" for topic in vocabulary.subjects.within(called))
    for part, words in subjects.items():
        # The last word tells: a "plan review" is a review, and a "review plan" is a plan.
        tokens.update([f"{part} ends as {vocabulary.kinds.trailing(words)}", f"{part} ends in {words[-1:]}"])
    tokens.add(f"is named {vocabulary.kinds.get(' '.join(vocabulary.fillers.without(subjects['name'])))}")
    tokens.update(f"states {item.label}" for item in facts.statements if item.in_header)
    opening = [passage for passage in passages[:14] if passage.shape != "heading"]
    tokens.update(f"opening {term}" for passage in opening for term in terms_in(passage.lead)[:30])
    headings = [passage for passage in passages if passage.shape == "heading" and passage.score < 0.3][1:40]
    tokens.update(f"topic {term}" for passage in headings for term in terms_in(passage.lead)[:6])
    tokens.update(f"section {passage.context.role}" for passage in passages)
    tokens.update(f"field {item.label}" for passage in findings[:20] for _, item in passage.fields[:8])
    tokens.update(f"finding {term}" for passage in findings[:12] for term in terms_in(passage.text)[:40])
    tokens.update(_amounts(text, passages, findings, vocabulary))
    # "TEMPLATE-review" is one, while "template-engine-review" is not.
    is_called_one = "TEMPLATE" in _NAME_PARTS.split(name) and not name.isupper()
    if is_called_one or _is_template(folders, tokens, facts, findings, vocabulary):
        tokens.add("template")
    return tokens


def _amounts(
    text: str, passages: list[Passage], findings: list[Passage], vocabulary: Vocabulary
) -> Iterator[str]:
    """Each count as a token for every power of two that it reaches, so that the model can rise with it."""
    topics = [topic for passage in passages[:40] for topic in vocabulary.subjects.within(passage.lead)]
    counts = {
        "entries": len(passages),
        "findings": len(findings),
        "sure findings": sum(passage.score > 0.85 for passage in findings),
        "rated": sum(bool(passage.rating) for passage in findings),
        "fixed": sum(passage.head.status == "fixed" for passage in passages),
        "fixed share": 8 * sum(passage.status == "fixed" for passage in findings) // max(1, len(findings)),
        "boxes": sum(passage.lead.startswith("[ ]") for passage in passages),
        "links": sum("](" in passage.lead for passage in passages),
        "questions": sum("?" in passage.lead for passage in passages),
        "blanks": sum(bool(_BLANK.fullmatch(passage.head.title)) for passage in passages),
        "of proposals": topics.count("proposal"),
        "of code": topics.count("code"),
    }
    seen = text[:_TEXT_SEEN].lower()
    habits = _habits_in(seen)
    counts.update({name: count * _TEXT_SEEN // max(len(seen), 2000) for name, count in habits.items()})
    of_code = 1 + habits["names sources"] + habits["cites lines"]
    counts["prose over code"] = 4 * (habits["cites prose"] + habits["cites proposals"]) // of_code
    # The doubt, not the score, so that the steps are finest where most files lie.
    doubts = [1 - passage.score for passage in findings] or [1]
    counts["doubt"], counts["least doubt"] = int(64 * sum(doubts) / len(doubts)), int(128 * min(doubts))
    for name, count in counts.items():
        yield from (f"{name} reach {2**power}" for power in range(min(count.bit_length(), 8)))


def _habits_in(text: str) -> Counter[str]:
    words = Counter(_WORD.findall(text))
    habits = Counter({name: len(habit.findall(text)) for name, habit in _HABITS.items()})
    habits.update({name: sum(words[word] for word in listed.split()) for name, listed in _WORDS.items()})
    habits.update({name: sum(map(text.count, listed.split())) for name, listed in _MARKS.items()})
    return habits


def _subject(text: str) -> Words:
    return tuple(word for word in words_of(text) if not word[-1].isdigit())


def _is_template(
    folders: list[str], tokens: set[str], facts: Facts, findings: list[Passage], vocabulary: Vocabulary
) -> bool:
    if {"name ends as template", "title ends as template"} & tokens and not facts.date():
        return True
    if any(vocabulary.kinds.get(folder) == "template" for folder in folders):
        return True
    if any(_BLANK.fullmatch(value.strip("`*_ ")) for value in facts.values("date", anywhere=True)[:1]):
        return True
    return bool(findings) and all(_BLANK.fullmatch(passage.head.title) for passage in findings)
