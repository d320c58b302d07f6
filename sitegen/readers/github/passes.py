"""Sorts a pull request's threads, reviews and comments into each reviewer's passes."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from sitegen.model.dates import moment
from sitegen.readers.github.bodies import read_body
from sitegen.readers.github.bots import ANYONE, BOTS, Bot, bot_named, bot_that_wrote
from sitegen.readers.github.comment import Comment, read_comment
from sitegen.readers.github.markup import as_markdown, without_fences
from sitegen.readers.github.saved import Post, Pull
from sitegen.readers.prose import plain
from sitegen.text.likeness import fold

UNNAMED = "reviewer"
# Where no id ties them, what one reviewer posts within this time is one pass.
_ONE_PASS = timedelta(minutes=10)
# A comment that asks for nothing: "LGTM", "Nice!", "praise: neat".
_CHATTER = re.compile(
    r"praise\b.*|(?:(?:lgtm|nice|great|good|neat|cool|thanks?|thank you|love (?:it|this)"
    r"|looks good(?: to me)?"
    r"|work|catch|job|very|1) ?)*"
)
# A heading by which a bot's comment calls itself a review: "## Code review", "**PR Review**".
_REVIEW_HEADING = re.compile(r"^(?:#{1,4} |\*\*)[^\n]{0,60}\breview\b", re.IGNORECASE | re.MULTILINE)
# The bots under whose names an agent posts a review in its own words.
_FREE_WRITERS = frozenset({"claude", "github-actions"})
_NOT_FOR_READING = frozenset({"spam", "abuse", "off-topic", "off_topic"})


@dataclass
class Item:
    """A finding to be: a thread, or an entry in a body."""

    comment: Comment
    post: Post
    bot: Bot
    is_thread: bool = False
    replies: list[Post] = field(default_factory=list)


@dataclass
class Pass:
    """What one reviewer said at one time."""

    agent: str
    first: Post
    review: Post | None = None
    items: list[Item] = field(default_factory=list)
    prose: list[Post] = field(default_factory=list)  # Texts that follow no bot's layout.
    is_review: bool = False  # It is one even with no findings.
    failure: Post | None = None
    posted: int = 0  # The threads that it says it opened.
    may_have_posted: bool = False  # Its summary does not say.
    unread: int = 0
    lone_replies: int = 0  # Threads that were saved without their first comment.

    @property
    def counts(self) -> bool:
        return bool(self.items or self.prose or self.is_review or self.failure or self.lone_replies)


def author_of(post: Post) -> tuple[str, Bot]:
    """The agent's name, and whose markup to expect."""
    named = bot_named(post.login) if post.login and post.is_bot is not False else None
    named = named or next((bot for bot in BOTS if bot.name == post.bot), None)
    bot = named or bot_that_wrote(post.body) or ANYONE
    # A workflow posts for whichever tool it runs.
    is_own_name = not named and post.login not in (None, "github-actions")
    return (post.login if is_own_name else bot.name) or post.login or UNNAMED, bot


def passes_of(pull: Pull) -> list[Pass]:
    """Oldest first. Replies, walkthroughs and chatter make none."""
    passes = _Passes()
    reviews = sorted((post for post in pull.reviews if post.state != "PENDING"), key=_time)
    for item in _threads(pull):
        # A query for `comments(last: 1)` gives the answer in place of the finding.
        if (
            not item.post.id
            and not item.replies
            and (said := last_answer([item.post]))
            and said.says == "fixed"
        ):
            passes.of(item.post).lone_replies += 1
        else:
            passes.of(item.post).items.append(item)
    texts = [(post, passes.of(post)) for post in reviews if post.body or post.state != "COMMENTED"]
    texts += [(post, passes.of(post)) for post in sorted(pull.timeline, key=_time) if is_of_a_review(post)]
    known = _Known([item for each in passes.all for item in each.items])
    for post, each in sorted(texts, key=lambda pair: _time(pair[0])):
        _read_text(post, each, known)
    found = [each for each in passes.all if each.counts]
    return sorted(found, key=lambda each: _time(each.review or each.first))


def is_of_a_review(post: Post) -> bool:
    """Whether a comment on the pull request itself gives findings, or says how a review ended."""
    bot = author_of(post)[1]
    if bot.failed.search(post.body) or bot.clean.search(post.body) or _is_free_review(post):
        return True
    body = read_body(post.body, bot)
    return bool(body.comments or body.unread)


def _is_free_review(post: Post) -> bool:
    return post.login in _FREE_WRITERS and bool(_REVIEW_HEADING.search(post.body[:1000]))


def _time(post: Post) -> datetime:
    return moment(post.date)


def _threads(pull: Pull) -> list[Item]:
    posts = sorted((post for post in pull.inline if post.state != "PENDING"), key=_time)
    replies = defaultdict(list)
    for post in posts:
        replies[post.reply_to].append(post)
    items = []
    for post in replies.pop(None, ()):
        is_chatter = _CHATTER.fullmatch(fold(post.body)) and "```" not in post.body
        if not is_chatter and (post.hidden_as or "").lower() not in _NOT_FOR_READING:
            bot = author_of(post)[1]
            items.append(
                Item(read_comment(post.body, bot), post, bot, True, post.replies or replies.get(post.id, []))
            )
    return items


class _Passes:
    def __init__(self) -> None:
        self.all: list[Pass] = []
        self._by_agent: dict[str, list[Pass]] = defaultdict(list)

    def of(self, post: Post) -> Pass:
        agent = author_of(post)[0]
        own = self._by_agent[agent]
        same = [each for each in own if post.review and each.first.review == post.review]
        near = [each for each in own if _may_join(post, each)]
        found = min(same or near, key=lambda each: _apart(post, each.first), default=None)
        if found is None:
            found = Pass(agent, post)
            own.append(found)
            self.all.append(found)
        if post.state and not post.path:
            found.review = found.review or post
        return found


def _apart(post: Post, other: Post) -> timedelta:
    return abs(moment(post.date) - moment(other.date))


def _may_join(post: Post, each: Pass) -> bool:
    is_second_review = post.state and not post.path and each.review
    if (post.review and each.first.review) or is_second_review:
        return False
    return not (post.date and each.first.date) or _apart(post, each.first) <= _ONE_PASS


class _Known:
    """The findings so far. A bot's summary repeats its threads, and each pass the findings of the last."""

    def __init__(self, threads: list[Item]) -> None:
        self._by_thread = {item.post.id: item for item in threads if item.post.id}
        self._by_title: dict[tuple[str, str], list[Item]] = defaultdict(list)
        self.add(threads)

    def add(self, items: list[Item]) -> None:
        for item in items:
            self._by_title[item.bot.name, fold(item.comment.title)].append(item)
            if item.comment.thread:
                self._by_thread[item.comment.thread] = item

    def original_of(self, comment: Comment, bot: Bot) -> Item | None:
        if comment.thread:
            return self._by_thread.get(comment.thread)
        paths = {place.path for place in comment.locations}
        for item in self._by_title.get((bot.name, fold(comment.title)), ()):
            others = {item.post.path, *(place.path for place in item.comment.locations)} - {None}
            if not paths or not others or paths & others:
                return item
        return None


def _read_text(post: Post, each: Pass, known: _Known) -> None:
    bot = author_of(post)[1]
    body, new = read_body(post.body, bot), []
    for comment in body.comments:
        if original := known.original_of(comment, bot):
            _update(original.comment, comment, post)
        else:
            new.append(Item(comment, post, bot))
    known.add(new)
    each.items += new
    each.unread += body.unread
    if posted := bot.posted.search(post.body):
        each.posted = int(posted[1] or 1)
    each.may_have_posted |= bool(post.body and bot.uncounted.search(post.body))
    if bot.failed.search(post.body):
        each.failure = post
    elif post.state or bot.clean.search(post.body):
        # Bugbot also posts its bills as reviews.
        each.is_review |= bot.name != "cursor-bugbot" or bool(posted or bot.clean.search(post.body))
    is_free = bot is ANYONE or (bot.name == "claude" and not post.state and not body.comments)
    if not each.failure and post.body and is_free:
        each.prose.append(post)


def _update(original: Comment, later: Comment, post: Post) -> None:
    original.word = original.word or later.word
    if later.outcome or original.outcome == "resolved":
        original.outcome, original.outcome_quote = later.outcome, later.outcome_quote
        original.outcome_date = post.edited or post.date


# What a thread's replies say became of its finding.

Says = Literal["fixed", "rejected", "declined", "open"]

_LONGEST_QUOTE = 300
# What opens a reply and says nothing: "@coderabbitai", "✅", "Good catch, thanks!".
_COURTESY = re.compile(
    r"(?:[\W_]{0,8}(?:@[\w\[\]-]+|thanks?(?: you)?|(?:good|nice|great) (?:catch|point"
    r"|call)|agreed|yes|yep|ok(?:ay)?"
    r"|valid|you(?:'re| are) right|confirmed)(?![\w']))*+[\W_]*+",
    re.IGNORECASE,
)
_DONE = r"fixed|addressed|mended|corrected|applied|implemented|done"
_IS = r"(?:(?:this|that|it)(?: one)?(?: is| was|'s| has been) (?:an? |now |already )?)?"
# The first that matches the reply's opening sentence wins.
_STATEMENTS: dict[Says, re.Pattern[str]] = {
    "declined": re.compile(
        r"\b(?:won'?t[ -]?fix|will not (?:be )?fix|not (?:fixing|changing|going to)|out of scope|deferr"
        r"|(?:in|to|for|as) an? (?:follow[- ]?up|separate|later|future)\b|leaving (?:it |this )?as[- ]is)"
        r"|^(?:declin|skipp)(?:ed|ing)\b",
        re.IGNORECASE,
    ),
    "open": re.compile(
        rf"(?:\bnot|n't|\bnever)(?: yet| fully| really| been| be)* (?:{_DONE}|resolved)\b|\bpart(?:ly|ial)"
        r"|^(?:(?:this|it)(?: is|'s)? )?still\b|^re-?open|^(?:the fix was )?reverted\b",
        re.IGNORECASE,
    ),
    "rejected": re.compile(
        rf"^{_IS}(?:false (?:positive|alarm)|not (?:an? (?:real )?(?:bug|issue|problem)|applicable|valid)"
        r"|by design|intentional|working as intended|(?:invalid|incorrect|dismissed"
        r"|rejected)(?=$|[:,]| [—–-]))",
        re.IGNORECASE,
    ),
    "fixed": re.compile(
        rf"^{_IS}(?:already |now |i(?: have|'ve)? )?(?:{_DONE})"
        r"(?=$|[:,;(]| [(—–-]| (?:in|by|with|via|at|now|it|this|as)\b)"
        rf"|^{_IS}(?:resolved|removed|updated|changed|added) (?:in|by) (?:commit )?`?[0-9a-f]{{7,40}}\b"
        r"|^resolved: ",
        re.IGNORECASE,
    ),
}
# With one of these, the sentence does not settle it: "Fixed, but only for GET".
_DOUBT = re.compile(
    r"\b(?:but|except|however|only|mostly|maybe|probably|hopefully|i think|locally)\b|\?", re.I
)
_SENTENCE_END = re.compile(r"[.!](?:\s|$)|(?<=\?)")
# How CodeRabbit marks its answer to a reply: "<!-- <review_comment_addressed> -->".
_MARKER = re.compile(r"<!-- <review_comment_(addressed|withdrawn)> -->")


@dataclass(frozen=True)
class Answer:
    says: Says
    quote: str
    post: Post


def last_answer(replies: list[Post]) -> Answer | None:
    """The last reply that says plainly what became of the finding."""
    return next(filter(None, map(_answer, reversed(replies))), None)


def _answer(post: Post) -> Answer | None:
    lines = without_fences(as_markdown(post.body[:4000])).split("\n")
    said = next((line for line in lines if any(map(str.isalpha, line)) and not line.startswith(">")), "")
    said = plain(said).replace("’", "'")
    quote = said[:_LONGEST_QUOTE]
    if marker := _MARKER.search(post.body):
        return Answer("fixed" if marker[1] == "addressed" else "rejected", quote, post)
    courtesy = _COURTESY.match(said)
    sentence = _SENTENCE_END.split(said[courtesy.end() if courtesy else 0 :], maxsplit=1)[0]
    says = next((says for says, pattern in _STATEMENTS.items() if pattern.search(sentence)), None)
    if says is None or (says in ("fixed", "rejected") and _DOUBT.search(sentence)):
        return None
    return Answer(says, quote, post)
