"""The marks around a finding's title, such as ids, tags and places, and how to keep them out of it."""

import re

from sitegen.readers.prose.locations import leading_location
from sitegen.readers.words.vocabulary import Rating, Vocabulary

# Standards and requirements, whose names look like ids: "AC5", "ADR-0015", "UTF-8".
NO_ID = r"(?:AC|ADR|RFC|UTF|SHA|AES|CWE|PR|N?FR|REQ|ISO|HTTP|TLS|ES|MD|EC|GPT)[-\d]"
# "F1", "SEC-001", "CR68-01", "SEC-C01", "T1–T5", "m2".
ID = (
    rf"(?!{NO_ID}|S3 \w|P[0-4](?![-.]?\d|-[A-Z]{{2}}))"
    r"(?:[A-Z][A-Z\d]{0,9}(?:[-_][A-Z][A-Z\d]{0,15}){0,4}[-_.]?|[mnА-Я]-?)"
    r"(?<!\d\d\d)\d{1,4}(?:[-.]\d{1,3})?[a-z]?"
    r"(?:–[A-Z]{0,4}\d{1,3})?(?![A-Za-z\d])"
    r"|P[0-4]-[A-Z](?=[:：.*（]| [—–·|\u3040-\u9fff-]|$)"
)
ONE_ID = re.compile(ID)
# What parts an id: the hyphen in "BLK-001".
ID_BREAK = re.compile(r"[-_.# ]")
# What follows an id that is the subject of a sentence: "D15 remains", "G12's".
SENTENCE_GOES_ON = re.compile(r"'s|[〜…のは]|(?:\*\*)? [a-zа-я]| \([a-z][^()]{12}")
# A remark between the marks and the title: "(in scope) — ".
ASIDE = re.compile(r"[(（][^()（）]{1,100}[)）](?= ?[—–:：.]| - )")
# A word with a number, which is an id if the word is a severity or names a finding: "High-1", "Issue #2".
NUMBERED_WORD = re.compile(r"([^\W\d_]{1,14})[- ]?[#№]?([A-Z]?-?\d{1,3}(?:[-.]\d{1,3})?)(?![^\W_])")
# After any word with a number, a tag that may be a severity: " — [MEDIUM]" in "Task 10 — [MEDIUM] title".
TAG_AFTER_NUMBER = re.compile(r"[ .:：—–*-]{1,5}[\[【]([^\[\]【】]{1,20})[\]】]")
# "3.", "#3", "1.2", "(3)", "12.4–12.11", "三、".
NUMBER = re.compile(
    r"(?:#(\d{1,3})\b|(\d{1,3}(?:\.\d{1,3}){1,2}(?:–[\d.]{1,7})?)(?=[\s.*:])"
    r"|\(?(\d{1,3})(?:[.)](?!\d)|[、：:]| [—–·-] ))"
    r"|[一二三四五六七八九十]{1,3}、"
)
# "[P1]", "(fixed)", "【中等】", "`HIGH`".
_BRACKETS = (
    r"\[([^\[\]]{1,80})\](?!\()|\(([^()]{1,80})\)|【([^【】]{1,80})】|（([^（）]{1,80})）"
    r"|`\[?([\w -]{1,32})\]?`"
)
TAG = re.compile(_BRACKETS)
LAST_TAG = re.compile(rf"(?:{_BRACKETS})[^\w`)\]]{{0,8}}$")
# A short field that ends a title: " · Effort: S".
LAST_FIELD = re.compile(r"[·|—] \w{3,12}: [\w/-]{1,12}$")
# What parts the marks in one bracket: "(Minor, fixed)".
TAG_PARTS = re.compile(r"[,，;；、|·—/→]| [-–] ")
# Where a remark follows a value: "Severity: Low (unlikely)".
VALUE_END = re.compile(r"[(（]")
# What stands between marks: dashes, colons, emphasis, emoji, a task's box.
GAP = re.compile(
    r"(?:\[[ xX]\]|:[a-z_]{3,20}:|[^\w`\[(（【\"'“«「#§@$<./-]|[-./](?![\w./-])|--(?= )|_(?=\W))*"
)
_SEPARATOR = r"[:：|·—–→]|\s-{1,2}\s|\*\*|~~|[.。](?:\s|$)"
# Up to three words that stand alone: "HIGH" in "HIGH: title".
PHRASE = re.compile(rf"(\w[\w/ -]{{0,28}}?) ?(?={_SEPARATOR}|[(（\[,]|$)")
# A severity that needs no separator: "P1 title", "HIGH title"; "P1/S title", with its size.
SHOUTED = re.compile(r"(P[0-4]|[A-Z]{3,10})(?:/[SML](?= )|(?= ))")
# A severity with a condition: "High for large tenants — title".
CONDITIONAL = re.compile(r"([A-Z]\w{1,9}) (?:for|if|when) [^—.:*]{1,50}(?= — )")
# What follows a title's last separator: "HIGH" in "title — HIGH".
LAST_PHRASE = re.compile(r"(?:[—–|·→:：]| --? |(?<=[^.])\. (?=[A-Z])|[✅🔴🟠🟡🟢🔵])([^—–|·→:：`.]{1,40})$")
_SIGNS = "🔴🟠🟡🟢🔵✅❌⛔⚠🚨"
# A shouted word after a last sign: "RESOLVED" in "name — it catches all ✅ RESOLVED".
AFTER_A_SIGN = re.compile(rf"[{_SIGNS}]\ufe0f? ?([A-Z][A-Z ]{{2,24}})$")
# "Severity: High" in the middle of a line.
INLINE_FIELD = re.compile(r"\b(\w{2,12}+)\**[:：][* ]{0,4}([^.;,)|]{1,30})")
# A number beside a severity, which makes it a count: "8 high", "High 0"; code: "`trivial`"; or an id.
COUNTS = re.compile(r"(?<![^\W_])\d|`|P\d-[A-Z]\b")
# A priority: "P2".
P_CODE = re.compile(r"P\d")


# Keeps places, severities and fields out of titles, as a finding holds those apart.

_MOST_LEADING_PLACES = 20
# What parts a place from the prose: " — ", ": ", " (`main`) — ", or the start of a new sentence.
_AFTER_PLACE = re.compile(
    r"(?: ?\([^()]{0,80}\))?(?: ?[—–：] ?| --? |[:.] | (?=[A-Z][a-z]* |`[^`/]{1,60}` [a-z]))(?=\S)"
)
# "[a.py:3] title".
_BRACKETED = re.compile(r"\[([^\[\]]{1,200})\] (?=\S)")
# What joins places: "a.py, b.py and c.py".
_BETWEEN_PLACES = re.compile(r",? and |[,;、] ?(?![ \d])| [/+&·] ")
# A remark in brackets, or a part between separators: "(High)", "[P1, fixed]", " · Effort: S", "— LOW".
_REMARK = re.compile(
    r" ?`?[(（\[【](?P<inside>[^()（）\[\]【】]{1,70})[)）\]】]`?(?![\w(])"
    rf"|(?:^| ?[—–|·] ?| --? |\. | (?=[{_SIGNS}]))(?P<part>[^—–|·`()][^—–|·`(){_SIGNS}]{{0,39}}?)"
    r"(?= ?[—–|·]| --? |$)"
)
_REMARK_PARTS = re.compile(r"[,，;；|·]| [-–—/] ")
# A label that opens a title: "Title: ", "问题：".
_LABEL = re.compile(r"([\w ]{1,20}?) ?[:：] ?(?=\S)")
# A numbering that gives no id, before a title: "1-2. ", "A) ", "(e) ".
_NUMBERING = re.compile(r"\A(?:\d{1,2}-\d{1,2}\.|\(?[A-Za-z]\)) (?=\S)")
# What is left at either end: separators, emoji and stray emphasis.
_EMOJI = "☀-➿⭐🌀-🫿\ufe0f"
_LEFT_OVER = re.compile(rf"^[\s:：—–|·*{_EMOJI}]+|(?<![\s:：—–|·{_EMOJI}])[\s:：—–|·{_EMOJI}]+$")
# Fields that rate the work, and say nothing of the problem.
_ESTIMATES = frozenset({"effort", "confidence", "impact", "risk", "likelihood", "cvss", "size", "difficulty"})
_CERTAINTIES = frozenset({"confirmed", "plausible", "suspected", "verified", "likely"})


def tidied(title: str, vocabulary: Vocabulary) -> tuple[str, Rating | None]:
    """The title without the marks that stand in or around it, and the severity that those give."""
    ratings: list[Rating] = []

    def is_a_mark(text: str) -> bool:
        label, colon, value = text.replace("：", ":").partition(":")
        if colon and (label.strip().lower() in _ESTIMATES or vocabulary.labels.get(label) == "status"):
            return len(value) < 20
        is_field = vocabulary.labels.get(label) == "severity"
        if is_field and not colon:
            return title.endswith(text)  # Its value is taken already.
        rating = vocabulary.stated_rating(value) if is_field else vocabulary.rating(text)
        if rating and not COUNTS.search(text) and text not in vocabulary.everyday:
            ratings.append(rating)
            return True
        is_a_status = (
            vocabulary.statuses.get(text) in ("fixed", "open") or text.strip().lower() in _CERTAINTIES
        )
        return is_a_status and text.isupper()

    def kept(remark: re.Match[str]) -> str:
        is_in_code = title.count("`", 0, remark.start()) % 2
        parts = _REMARK_PARTS.split(remark["inside"] or remark["part"])
        if is_in_code:
            return remark[0]
        are_marks = [is_a_mark(part) for part in parts]
        return "" if all(are_marks) else remark[0]

    title = _NUMBERING.sub("", _LEFT_OVER.sub("", _REMARK.sub(kept, title)))
    if (label := _LABEL.match(title)) and vocabulary.labels.get(label[1]) in ("title", "description"):
        title = title[label.end() :]
    return title, next(iter(ratings), None)


def without_places(text: str) -> str:
    """`a.py:3 — prose` and `title — a.py:3` without the place."""
    text = after_places(text)
    title, _, rest = text.partition(" — ")
    return title if len(title) > 15 and ":" in rest[: leading_location(rest)] else text


def after_places(text: str) -> str:
    """The prose after the places that open it. In "`a.py` leaks" the place is the subject, and stays."""
    text, start = text.lstrip(" :：—–-"), 0
    if (bracket := _BRACKETED.match(text)) and leading_location(bracket[1]):
        text = text[bracket.end() :]
    for _ in range(_MOST_LEADING_PLACES):
        if not (length := leading_location(text[start : start + 500])):
            break
        start += length
        if joined := _BETWEEN_PLACES.match(text, start):
            start = joined.end()
        elif parted := _AFTER_PLACE.match(text, start):
            text, start = text[parted.end() :], 0
        else:
            break
    return text


def is_a_place(title: str) -> bool:
    """Whether it only says where: "`a.py:3`, `b.py:9`"."""
    return all(
        leading_location(part) == len(part) for part in _BETWEEN_PLACES.split(title) if part[:1] != ":"
    )
