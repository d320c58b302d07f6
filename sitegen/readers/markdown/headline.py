"""Takes apart the line that opens a finding: `R1 — HIGH — title`, `**[P1] title**: prose`."""

import re
from dataclasses import dataclass

from sitegen.readers.markdown import marks
from sitegen.readers.markdown.marks import is_a_place, without_places
from sitegen.readers.markdown.sections import group_rating
from sitegen.readers.prose import first_sentence, plain
from sitegen.readers.prose.inline import CODE_SPAN
from sitegen.readers.words.scales import Status
from sitegen.readers.words.vocabulary import Rating, Vocabulary, words_of

_LONGEST_LEAD = 700
_LONGEST_HEADING = 200
_MOST_MARKS = 7
# A mark that was turned into a tick: "❌→✅".
_MENDED = re.compile(r"[❌🔴🟠🟡⚠]\W{0,2}(?:→|->) ?✅")
_TICKS = ("✅", "✔", "✓", "[x]", "[X]")


@dataclass(slots=True)
class Headline:
    title: str = ""
    stated_id: str | None = None
    number: str | None = None
    rating: Rating | None = None
    status: Status | None = None
    category: str | None = None
    tentative: bool = False  # Its severity word could be ordinary prose.
    named: bool = False  # Its id says that it is a finding: "Issue 2".
    mention: bool = False  # Its id is the subject of a sentence, so it speaks of a finding stated elsewhere.
    field_led: bool = False  # It opens with "Severity:", so it may be a field of the heading above.
    bold: bool = False  # Its title is set off in bold.
    ticked: bool = False

    @property
    def is_surely_rated(self) -> bool:
        return self.rating is not None and not self.tentative

    @property
    def is_marked(self) -> bool:
        """Whether it has a severity or an id of its own."""
        return bool(self.rating or (self.stated_id and not self.mention))


def read_headline(text: str, vocabulary: Vocabulary, *, whole: bool = False) -> Headline:
    """The marks and title of a lead. With `whole`, all of the text is a title, as in a heading."""
    return _HeadlineParser(" ".join(text[:_LONGEST_LEAD].split()), vocabulary).read(whole)


class _HeadlineParser:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary, self.head = text, vocabulary, Headline()

    def read(self, whole: bool) -> Headline:
        head, text = self.head, self.text
        at = _past_gap(text, 0)
        for _ in range(_MOST_MARKS):
            if not (end := self._mark(at)):
                break
            at = _past_gap(text, end)
        head.ticked = any(tick in text[:at] for tick in _TICKS)
        if (text.startswith("~~") or _MENDED.search(text, 0, at)) and not head.status:
            head.status = "fixed"
        rest = text[at:]
        if whole:
            title = without_places(self._without_last_marks(plain(rest)))
            head.title = title if len(title) <= _LONGEST_HEADING else first_sentence(title)
        else:
            head.title = self._title_in_prose(rest, in_bold=text.count("**", 0, at) % 2 == 1)
            self._inline_severity(rest)
        return head

    def _mark(self, at: int) -> int:
        """Record the mark that starts here, and give its end; 0 where the title starts."""
        head, text = self.head, self.text
        if not (head.number or head.stated_id) and (number := marks.NUMBER.match(text, at)):
            head.number = number[1] or number[2] or number[3]
            return number.end()
        if tag := marks.TAG.match(text, at):
            content = tag[tag.lastindex or 0]
            is_subject = text[at] == "`" and marks.SENTENCE_GOES_ON.match(text, tag.end()) is not None
            if (marks.ONE_ID.fullmatch(content) or marks.NUMBERED_WORD.fullmatch(content)) and self._id(
                content, 0
            ):
                head.mention = is_subject
                return tag.end()
            if not is_subject and self._tag(content):
                head.tentative = False
                return tag.end()
            if text[at] in "[【" and not head.rating and (rating := self.vocabulary.modal_rating(content)):
                head.rating = rating
                return tag.end()
            if text[at] in "[【" and len(content) < 25 and not head.category and "." not in content:
                head.category = content
                return tag.end()
        if aside := marks.ASIDE.match(text, at):
            return aside.end() if head.stated_id or head.rating else 0
        if end := self._id(text, at):
            return end
        if phrase := marks.PHRASE.match(text, at):
            if self.vocabulary.labels.get(phrase[1]) == "severity":
                head.field_led = not head.stated_id
                return phrase.end()
            if self._announces_a_severity(phrase):
                return phrase.end()
            joined = text[phrase.end() : phrase.end() + 1] == ","
            if not (joined and not head.stated_id and not text.startswith("**")) and self._tag(phrase[1]):
                return phrase.end()
        if phrase and not head.rating and text[phrase.end() :][:1] in (":", "："):
            head.rating = group_rating(phrase[1], self.vocabulary)  # "Medium contract issue: title"
            if head.rating:
                return phrase.end()
        shouted = marks.CONDITIONAL.match(text, at) or marks.SHOUTED.match(text, at)
        if shouted and not head.rating and (rating := self.vocabulary.rating(shouted[1])):
            head.rating, head.tentative = rating, not (head.stated_id or head.number or " " in shouted[0])
            return shouted.end()
        return 0

    def _announces_a_severity(self, phrase: re.Match[str]) -> bool:
        """As "Finding" does in "Finding: P2 — title"."""
        if phrase[1] not in self.vocabulary.nouns:
            return False
        following = marks.PHRASE.match(self.text, _past_gap(self.text, phrase.end()))
        return following is not None and following[1] in self.vocabulary.severities

    def _id(self, text: str, at: int) -> int:
        head, severities = self.head, self.vocabulary.severities
        if head.stated_id:
            return 0
        match = marks.NUMBERED_WORD.match(text, at)
        tag = marks.TAG_AFTER_NUMBER.match(text, match.end()) if match else None
        is_rated = tag and match and len(match[1]) > 2 and self.vocabulary.rating(tag[1])
        if match and (match[1] in self.vocabulary.nouns or match[1] in severities or is_rated):
            if _is_count(text, match):
                return 0
            head.named = True
        elif not (match := marks.ONE_ID.match(text, at)) or (
            head.rating and marks.SENTENCE_GOES_ON.match(text, match.end())
        ):
            return 0
        head.stated_id, head.mention = match[0], bool(marks.SENTENCE_GOES_ON.match(text, match.end()))
        for part in marks.ID_BREAK.split(match[0]):
            word = part if part in severities else part.rstrip("0123456789")
            if not head.rating and (severity := severities.get(word)):
                head.rating = Rating(severity, word)
        return match.end()

    def _tag(self, content: str) -> bool:
        return _record_tag(self.head, self.vocabulary, content)

    def _without_last_marks(self, title: str) -> str:
        """Marks may stand before one last remark, which stays: "title — HIGH (multi-user)"."""
        shorter = self._peeled(title)
        tail = max(0, len(title) - 100)
        remark = (not title[-1:].isalnum() and marks.LAST_TAG.search(title, tail)) or (
            ": " in title and marks.LAST_FIELD.search(title, tail)
        )
        if shorter == title and remark and "`" not in remark[0]:
            before = title[: remark.start()].rstrip()
            shorter = title if (peeled := self._peeled(before)) == before else f"{peeled} {remark[0]}"
        if not title.isascii() and (signed := marks.AFTER_A_SIGN.search(shorter, tail)):
            self._tag(signed[1])
        self.head.ticked |= shorter.endswith(_TICKS)
        return shorter.strip(" :：")

    def _peeled(self, title: str) -> str:
        for _ in range(3):
            tail = max(0, len(title) - 100)
            tag = marks.LAST_TAG.search(title, tail) if not title[-1:].isalnum() else None
            # "Retries stop at `low`" ends in code, not in a severity.
            is_code = tag and tag[0].startswith("`") and title[: tag.start()].rstrip()[-1:].isalnum()
            if tag and not is_code and self._tag(content := tag[tag.lastindex or 0]):
                title = title[: tag.start()]
                if tag[0][0] in "(（" and content in self.vocabulary.requirements:
                    break
            elif (last := marks.LAST_PHRASE.search(title, tail)) and self._last_phrase(last[1]):
                title = title[: last.start()]
            else:
                break
            self.head.tentative = False
            title = title.rstrip(" —–-|·:：✅🔴🟠🟡🟢🔵")
        return title.rstrip()

    def _last_phrase(self, phrase: str) -> bool:
        """In "Injection - Suggestions", the plural names a part of the product."""
        return not (phrase.endswith("s") and phrase in self.vocabulary.everyday) and self._tag(phrase)

    def _title_in_prose(self, rest: str, in_bold: bool) -> str:
        if in_bold:
            bold, _, after = rest.partition("**")
            title = self._without_last_marks(without_places(plain(bold).rstrip(".。")))
            self._marks_after_title(after)
            self.head.bold = not is_a_place(title)
            if self.head.bold and not _names_a_topic(title, after):
                return first_sentence(title) if len(title) > _LONGEST_HEADING else title
            if self.head.bold:
                self.head.category = self.head.category or title or None
            rest = after
        return self._without_last_marks(first_sentence(without_places(plain(rest))))

    def _marks_after_title(self, after: str) -> None:
        """As in `**Title** (High) — prose` and `**Title** — fixed`."""
        after = after[:200].replace(".**", "**")
        at = _past_gap(after, 0)
        if tag := marks.TAG.match(after, at):
            self.head.tentative &= not self._tag(tag[tag.lastindex or 0])
            at = _past_gap(after, tag.end())
        if (phrase := marks.PHRASE.match(after, at)) and phrase[1] not in self.vocabulary.everyday:
            _record_word(self.head, self.vocabulary, phrase[1])

    def _inline_severity(self, rest: str) -> None:
        if self.head.rating or (":" not in rest and "：" not in rest):
            return
        for field in marks.INLINE_FIELD.finditer(CODE_SPAN.sub("", rest)):
            if self.vocabulary.labels.get(field[1]) == "severity":
                self.head.rating = self.head.rating or self.vocabulary.stated_rating(field[2])


def _past_gap(text: str, at: int) -> int:
    gap = marks.GAP.match(text, at)
    return gap.end() if gap else at


def _is_count(text: str, word: re.Match[str]) -> bool:
    """`High 2, Low 1` counts findings, where `High 2: title` names one."""
    return " " in word[0] and text[word.end() : word.end() + 2].strip() in (",", "/", "、", "·")


def _names_a_topic(bold: str, after: str) -> bool:
    """In `**Security** prose`, one bold word is too little for a title."""
    return (len(words_of(bold)) < 2 or (bold.isascii() and " " not in bold.strip())) and len(after) > 20


# Reads the severity and status that stand beside a title: `(Minor, fixed)`, `Resolved P2`.


def _record_word(head: Headline, vocabulary: Vocabulary, phrase: str) -> bool:
    """Record a phrase that is a severity, a status or both ("Resolved P2"), and nothing more."""
    if status := vocabulary.statuses.get(phrase):
        head.status = head.status or status
        return True
    first, _, rest = phrase.strip().partition(" ")
    status = vocabulary.statuses.get(first)
    if marks.COUNTS.search(phrase) or not (rating := vocabulary.rating(rest if status else phrase)):
        return False
    head.status = head.status or status
    if not head.rating:
        head.rating = rating
        head.tentative = phrase in vocabulary.everyday and not (head.stated_id or head.number)
    elif (
        not head.stated_id
        and marks.P_CODE.fullmatch(head.rating.stated)
        and rating.stated.lower() == rating.severity
    ):
        # In "P2 — HIGH", P2 is the second finding on performance.
        head.stated_id, head.rating = head.rating.stated, rating
    return True


def _record_tag(head: Headline, vocabulary: Vocabulary, content: str) -> bool:
    """Record the marks in brackets: "Minor, acceptable", "fixed in 3f2a1c", "Severity: High"."""
    if _record_word(head, vocabulary, content):
        return True  # Whole, as "Low/Medium" is one range.
    found, had_status = False, head.status is not None
    for part in () if "`" in content[:12] else marks.TAG_PARTS.split(content):
        label, colon, value = part.replace("：", ":").partition(":")
        is_field = colon and vocabulary.labels.get(label) in ("severity", "status")
        found |= _record_word(
            head, vocabulary, marks.VALUE_END.split(value)[0] if is_field else part
        ) or _record_dated_status(head, vocabulary, part)
    if not had_status and head.status == "fixed" and vocabulary.is_qualified(content):
        head.status = "open"
    return found


def _record_dated_status(head: Headline, vocabulary: Vocabulary, text: str) -> bool:
    """`Fixed in 3f2a1c` is a status, and `fixed size buffer` is not."""
    words = words_of(text)
    status, end = vocabulary.statuses.at(words)
    if not status or status == "passed" or end == len(words):
        return False
    if status == "open" and text.split()[0].endswith("s"):
        return False  # "TODOs in production code"
    is_shouted = text.split()[0].isupper() and not text.isupper() and status == "fixed"
    if not (is_shouted or vocabulary.prepositions.at(words, end)[0] or words[end].isdigit()):
        return False
    head.status = head.status or status
    return True
