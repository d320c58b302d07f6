"""Severities that follow from the file as a whole: its legend, coloured marks, scale of ids and tables."""

import re
from collections import Counter, defaultdict
from heapq import nlargest

from sitegen.model.scales import SEVERITIES, Severity
from sitegen.readers.markdown.passage import Passage, up_to_title
from sitegen.readers.markdown.repeats import grouped, terms_of, terms_of_body
from sitegen.readers.markdown.sections import rating_in_passing
from sitegen.readers.prose import plain
from sitegen.readers.words.scales import COLOURS, GRADES_BELOW, ID_LETTERS
from sitegen.readers.words.vocabulary import Rating, Vocabulary, words_of

_COLOUR = "[🔴🟠🟡🟢🔵⚪🟣🟥🟧🟨🟩🟦🚨⛔❗⚠💡ℹ❌]"
# A code on a scale that only a legend can explain: "P1", "S2", "Sev-3".
_CODE = r"(?<![\w-])(?:P|S|(?i:sev)[- ]?)[0-5](?![\w-]|\.\d)"
_SIGN = re.compile(f"{_COLOUR}|{_CODE}")
_MAY_HOLD_A_SIGN = re.compile(f"[PSvV -][0-5]|{_COLOUR}")  # A quick first look.
# A sign and the words beside it: "🔴 **Critical**", "| S1 | High |", "P2 = should fix", "High (P1)".
_EXPLAINED = re.compile(
    rf"(?P<sign>{_COLOUR}|{_CODE})(?=[\ufe0f *`_|=:：—–(（\[/-]{{0,8}}(?P<after>\w[\w -]{{0,24}}))"
)
_EXPLAINING = re.compile(rf"(?<!\w)(?P<before>[^\W\d]{{1,12}})\** ?[(（/](?P<sign>{_CODE})")
_YELLOW_HEADING = re.compile(r"^#.{0,200}🟡", re.MULTILINE)
# These signs call for attention at any severity, so "### ⚠️ Critical: title" is no legend.
_ALERT_IN_A_HEADING = re.compile(r"^#+ [⚠❌❗].*: .*", re.MULTILINE)
_REMARK, _PRIORITY = re.compile(r"\([^()`]{3,150}\)"), re.compile(r"(?<=[a-z] )P[0-3](?![\w.-])")
# In a heading such as "Tests: 4/10 🔴", the colour grades the topic and not each finding.
_SCORE = re.compile(r"\d ?/ ?10\b")
_GRADE_END = re.compile(r"[.,;(—–]| - ")
_GRADES = ("minor", "major", "nice", "nit", "menor", "menore")
# How well a row must fit a finding, and how much better than it fits the next.
_FITS, _LEAD = 0.4, 0.4
_MOST_USERS = 20
# The letter of "H2", "M-01" or "SEC-C01".
_ID_LETTER = re.compile(r"(?:[A-Z][A-Z\d]{0,9}-)?([A-Z])-?\d{1,3}[a-z]?")


def rate(findings: list[Passage], others: list[Passage], text: str, vocabulary: Vocabulary) -> None:
    """Give each finding the severity that the file means, where its own words do not."""
    needs_one = any(not passage.rating or not passage.rating.stated.isalpha() for passage in findings)
    legend = _legend(text, vocabulary) if needs_one else {}
    letters = _scale_letters(findings)
    _prefer_own_colours(findings, legend, vocabulary)
    for passage in findings:
        stated = passage.rating
        if stated and stated.severity != "unknown":
            if (meant := legend.get(stated.stated.upper())) and not vocabulary.is_remapped(stated.stated):
                passage.head.rating = Rating(meant, stated.stated)
        elif letter := letters.get(passage):
            passage.head.rating = Rating(ID_LETTERS[letter], letter)
        else:
            passage.head.rating = (
                _by_sign(passage, legend, vocabulary)
                or _rating_from_above(passage)
                or _in_brackets(passage)
                or _by_impact(passage, vocabulary)
                or stated
            )
    _rate_from_summaries(findings, others)
    for passage in findings:
        passage.head.rating = passage.rating or _in_a_heading_above(passage, vocabulary)
    _rank_grades(findings, vocabulary)


def _legend(text: str, vocabulary: Vocabulary) -> dict[str, Severity]:
    """What each sign stands for: the severity that nearly always stands beside it, in a legend or in use."""
    votes: dict[str, Counter[Severity]] = defaultdict(Counter)
    # Alone, green marks what is fine. Beside yellow headings it is the last of a traffic light's grades.
    green: dict[str, Severity] = {"🟢": "low"} if _YELLOW_HEADING.search(text) else {}
    text = "\n".join(line for line in text.split("\n") if _MAY_HOLD_A_SIGN.search(line))
    text = _ALERT_IN_A_HEADING.sub("", text)
    pairs = [(match["sign"], match["after"]) for match in _EXPLAINED.finditer(text)]
    pairs += [(match["sign"], match["before"]) for match in _EXPLAINING.finditer(text)]
    for sign, phrase in pairs:
        words = words_of(phrase)
        severity, end = vocabulary.severities.at(words)
        after = words[end : end + 1]
        is_among = words[:1] == ("中",) and after not in ((), ("危",), ("级",), ("优",), ("风",))  # "P3 中的"
        opens_a_sentence = vocabulary.beyond_fillers(after) and not vocabulary.fillers.at(words, end)[0]
        if not severity or opens_a_sentence or is_among:
            continue
        # "P1 — must fix" says how soon, and "P1 / P2" names two. Neither says how grave.
        is_a_grade = words[0].startswith(severity[:3]) or words[0] in _GRADES
        if not sign[0].isalpha() or is_a_grade or words[0] in vocabulary.degrees:
            votes[sign.upper()][severity] += 1
    best = ((sign, *counts.most_common(1)[0], counts.total()) for sign, counts in votes.items())
    return green | {sign: severity for sign, severity, count, total in best if 3 * count > 2 * total}


def _by_sign(passage: Passage, legend: dict[str, Severity], vocabulary: Vocabulary) -> Rating | None:
    """By a mark in its severity's field or cell, in its opening, or in a heading above it."""
    texts = [
        passage.rating.stated if passage.rating else "",
        *(f.value[:20] for f in passage.labelled("severity")),
    ]
    texts += [item.value for _, item in passage.fields if passage.columns and len(item.value) < 4]
    for above in up_to_title(passage):
        if above is passage or not _SCORE.search(above.lead[:120]):
            texts += [above.lead[:24], above.lead[-8:]]
    for sign in (sign for text in texts for sign in _SIGN.findall(text)):
        if rating := _meaning_of(sign, legend, vocabulary):
            return rating
    return None


def _meaning_of(sign: str, legend: dict[str, Severity], vocabulary: Vocabulary) -> Rating | None:
    """By the settings, else by the file's legend, else by its colour."""
    severity = vocabulary.signs.get(sign) or legend.get(sign.upper()) or COLOURS.get(sign)
    return Rating(severity, sign) if severity else None


def _prefer_own_colours(findings: list[Passage], legend: dict[str, Severity], vocabulary: Vocabulary) -> None:
    """Under "Critical issues", findings that are marked 🔴, 🟠 and 🟡 are not all critical."""
    for group in grouped(each for each in findings if each.context.rating and not each.head.rating):
        signs = {each: sign for each in group for sign in COLOURS if sign in each.lead[:8]}
        for passage, sign in signs.items() if len(set(signs.values())) > 1 else ():
            passage.head.rating = _meaning_of(sign, legend, vocabulary)


def _rate_from_summaries(findings: list[Passage], others: list[Passage]) -> None:
    """A summary table or a plan rewords its findings. A word tells the more, the fewer of them use it."""
    unrated = {each for each in findings if not each.rating or each.rating.severity == "unknown"}
    entries = (each for each in others if each.columns or (each.shape == "item" and not each.level))
    listing = (row for row in entries if row.context.role not in ("earlier", "praise"))
    rows = [(row, row.rating) for row in listing if row.rating and row.rating.severity != "unknown"]
    if not (unrated and rows):
        return
    users: dict[str, dict[Passage, float]] = defaultdict(dict)
    for passage in findings:
        for terms, weight in ((terms_of_body(passage), 0.4), (terms_of(passage.head.title), 1.0)):
            for term in terms:
                users[term][passage] = weight
    best: dict[Passage, float] = {}
    for row, rating in rows:
        terms = terms_of(" ".join([row.lead[:200], *(item.value[:100] for _, item in row.fields)]))
        fits: dict[Passage, float] = defaultdict(float)
        for term in sorted(terms & users.keys()):
            for passage, weight in users[term].items() if len(users[term]) <= _MOST_USERS else ():
                fits[passage] += weight / len(users[term]) / (len(terms) + 3) ** 0.5
        first, *rivals = nlargest(2, fits, key=fits.__getitem__) or [row]
        is_clear = all(fits[rival] < (1 - _LEAD) * fits[first] for rival in rivals)
        if first in unrated and is_clear and fits[first] > best.get(first, _FITS):
            best[first], first.head.rating = fits[first], rating


def _in_a_heading_above(passage: Passage, vocabulary: Vocabulary) -> Rating | None:
    """A heading may say more than its severity: "Part 2 — SHOULD FIX", "Minor points for a quiet day"."""
    for above in up_to_title(passage.parent):
        if above.shape == "heading" and (rating := rating_in_passing(above.lead, vocabulary)):
            return rating
    return None


def _in_brackets(passage: Passage) -> Rating | None:
    """The gravest priority in a remark on who raised it: "(security P1, testing P2)"."""
    remark = _REMARK.search(passage.lead[:250])
    code = min(_PRIORITY.findall(remark[0]), default=None) if remark else None
    return Rating(SEVERITIES[int(code[1])], code) if code else None


def _by_impact(passage: Passage, vocabulary: Vocabulary) -> Rating | None:
    """As in "Impact: Low — it only slows the tests". "Risk: Low" as often rates the fix."""
    fields = (item for item in passage.labelled("rating") if "risk" not in item.label)
    grades = (_GRADE_END.split(plain(item.value[:60]))[0] for item in fields)
    return next(filter(None, map(vocabulary.rating, grades)), None)


def _rating_from_above(passage: Passage) -> Rating | None:
    """A heading that is rated like a finding may turn out to hold several."""
    for above in up_to_title(passage.parent):
        if above.head.rating and (above.is_marked or len(above.labelled("severity")) == 1):
            return above.head.rating if all(_is_unrated(child) for child in above.children) else None
    return None


def _is_unrated(passage: Passage) -> bool:
    return (
        not passage.is_marked
        or not passage.head.rating
        or passage.label == "severity"
        or not passage.head.title
    )


def _scale_letters(passages: list[Passage]) -> dict[Passage, str]:
    """The letters of their ids, where those form a scale: C1, H1, L1. C1 to C9 alone may just be "code"."""
    matches = ((passage, _ID_LETTER.fullmatch(passage.head.stated_id or "")) for passage in passages)
    letters = {passage: match[1] for passage, match in matches if match}
    used = set(letters.values())
    return letters if used <= ID_LETTERS.keys() and used & {"H", "M", "L"} else {}


def _rank_grades(findings: list[Passage], vocabulary: Vocabulary) -> None:
    """Two words for one severity are two grades in a file that uses both."""
    used = {passage.rating.stated.lower() for passage in findings if passage.rating}
    lowered = {
        word: grade for upper, lower, grade in GRADES_BELOW if not used.isdisjoint(upper) for word in lower
    }
    for passage in findings:
        stated = passage.rating.stated if passage.rating else ""
        if (grade := lowered.get(stated.lower())) and not vocabulary.is_remapped(stated):
            passage.head.rating = Rating(grade, stated)
