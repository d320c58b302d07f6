"""Gathers pull requests from GitHub's JSON, whether REST, GraphQL or `gh pr view` gave it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from sitegen.readers.dates import parse_date
from sitegen.readers.fields import folded
from sitegen.readers.github.markup import HIDDEN

# "https://github.com/acme/shop/pull/8#discussion_r1", "https://api.github.com/repos/acme/shop/pulls/8".
_PULL_URL = re.compile(r"https?://[^\s#?]{1,200}?/([\w.-]+/[\w.-]+)/pulls?/(\d{1,9})(?:[/#]|$)", re.ASCII)
# The number that ends a comment's or a review's address.
_ID_IN_URL = re.compile(r"#(?:discussion_r|r|issuecomment-|pullrequestreview-)(\d{1,20})$", re.ASCII)
_WEB_URL = re.compile(r"https://(?!api\.)[\w.:-]+/[\w./#-]+/pull/[\w./#-]+", re.ASCII)
_REVIEW_STATES = frozenset({"APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"})
_COMMON_WORDS = 80  # A comment this short may stand in any pull request.
_TEAM = frozenset({"OWNER", "MEMBER", "COLLABORATOR"})
# Keys that findings of other formats have, and GitHub's comments never.
_FOREIGN = frozenset({"severity", "title", "priority"})


@dataclass
class Post:
    """A comment or a review. Any field may have been left out of the query that saved it."""

    file: str
    body: str = ""
    id: str | None = None
    url: str | None = None
    login: str | None = None
    bot: str | None = None  # The name of its bot, where a file tells that and no login.
    is_bot: bool | None = None
    on_team: bool | None = None
    date: str | None = None
    edited: str | None = None
    commit: str | None = None
    review: str | None = None  # The id of the review that it is, or belongs to.
    state: str | None = None  # A review's.
    hidden_as: str | None = None  # Why a maintainer folded it away.
    # Of a comment on the code.
    reply_to: str | None = None
    replies: "list[Post] | None" = None  # Where they were saved inside their thread.
    path: str | None = None
    line: int | None = None
    start_line: int | None = None
    hunk: str | None = None
    is_outdated: bool | None = None
    is_resolved: bool | None = None
    resolved_by: str | None = None

    @property
    def words(self) -> str:
        """How it starts, which stays as it is when its bot edits a hidden note or adds a line."""
        return HIDDEN.sub("", self.body).strip()[:300]


@dataclass
class Pull:
    repository: str | None = None
    number: int | None = None
    title: str | None = None
    branch: str | None = None
    state: str | None = None
    has_threads: bool = False  # A file holds its list of threads, so none is missing.
    inline: list[Post] = field(default_factory=list)
    reviews: list[Post] = field(default_factory=list)
    timeline: list[Post] = field(default_factory=list)

    @property
    def marks(self) -> set[str]:
        """What another file of it is likely to have too: the commits reviewed, and the threads' words."""
        commits = {post.commit for post in (*self.inline, *self.reviews) if post.commit}
        return commits | {words for post in self.inline if len(words := post.words) > _COMMON_WORDS}


@dataclass
class Saved:
    """What one file holds. A pull request that it does not name stands under None."""

    pulls: dict[tuple[str, int] | None, Pull] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  # What GitHub answered in place of data.
    has_more: dict[tuple[object, str], bool] = field(default_factory=dict)  # By the last page of each list.
    without_text: int = 0  # Threads and comments that were saved without a body.


class _Object:
    """A JSON object under either API's spelling of its keys. A value of the wrong type is missing."""

    def __init__(self, raw: object) -> None:
        self.values = folded(raw)

    def has(self, *keys: str) -> bool:
        return any(key in self.values for key in keys)

    def text(self, *keys: str) -> str | None:
        values = (self.values.get(key) for key in keys)
        return next((str(value) for value in values if type(value) in (str, int) and value != ""), None)

    def number(self, *keys: str) -> int | None:
        text = self.text(*keys) or ""
        return int(text) if text.isdecimal() and len(text) < 10 else None

    def flag(self, key: str) -> bool | None:
        return value if isinstance(value := self.values.get(key), bool) else None

    def inner(self, *keys: str) -> "_Object":
        return _Object(next(filter(None, map(self.values.get, keys)), None))

    def items(self, key: str) -> list["_Object"]:
        """A list, or a GraphQL connection's nodes."""
        value, connection = self.values.get(key), self.inner(key).values
        listed = connection.get("nodes", connection.get("edges")) if connection else value
        items = map(_Object, listed if isinstance(listed, list) else ())
        return [item.inner("node") if item.has("node") else item for item in items]

    @property
    def url(self) -> str:
        return self.text("htmlurl", "url") or ""

    @property
    def id(self) -> str | None:
        """REST's number, which GraphQL gives only in the address or under another key."""
        in_url, plain = _ID_IN_URL.search(self.url), self.text("fulldatabaseid", "databaseid", "id") or ""
        return in_url[1] if in_url else plain if plain.isdecimal() else None

    @property
    def pull(self) -> tuple[str, int] | None:
        named = _PULL_URL.match(self.url) or _PULL_URL.match(self.text("pullrequesturl") or "")
        return (named[1].lower(), int(named[2])) if named else None


def gather(values: list[Any], file: str) -> Saved:
    saved = Saved()
    for value in values:
        _visit(value, _Object(None), file, saved)
    return saved


def _visit(value: object, about: _Object, file: str, saved: Saved) -> None:
    """`about` is the pull request that the value lies in."""
    if isinstance(value, list):
        for item in value:
            _visit(item, about, file, saved)
    if not isinstance(value, dict):
        return
    item = _Object(value)
    saved.errors += _errors(item)
    if item.has("reviewthreads", "reviews", "latestreviews") or (item.has("number") and item.has("comments")):
        about = item
        _read_pull(item, saved)
    elif _read_post(item, about, file, saved):
        return
    for inner in value.values():
        _visit(inner, about, file, saved)


def _errors(item: _Object) -> Iterator[str]:
    if item.has("documentationurl") and (message := item.text("message")):
        yield message
    for error in item.items("errors"):
        if error.has("type", "path", "locations", "extensions") and (message := error.text("message")):
            yield message


def _read_pull(item: _Object, saved: Saved) -> None:
    for name in ("reviewthreads", "reviews", "comments"):
        if (has_more := item.inner(name).inner("pageinfo").flag("hasnextpage")) is not None:
            saved.has_more[item.text("number", "url"), name] = has_more
    if isinstance(item.values.get("reviewthreads"), dict | list):
        _pull(item.pull, item, saved).has_threads = True


def _pull(key: tuple[str, int] | None, about: _Object, saved: Saved) -> Pull:
    number = about.number("number")
    key = about.pull or key or (("", number) if number else None)
    pull = saved.pulls.setdefault(key, Pull())
    pull.repository, pull.number = (key[0] or None, key[1]) if key else (None, None)
    pull.title, pull.branch = about.text("title") or pull.title, about.text("headrefname") or pull.branch
    pull.state = about.text("state") or pull.state
    return pull


def _read_post(item: _Object, about: _Object, file: str, saved: Saved) -> bool:
    """Whether the object is a thread, a comment or a review."""
    if item.has(*_FOREIGN) or "/issues/" in item.url.partition("/issues/comments/")[0]:
        return False
    comments = item.items("comments")
    is_thread = item.has("isresolved", "isoutdated", "path")
    is_review = item.text("state") in _REVIEW_STATES and not item.has("path", "diffhunk")
    key = next(filter(None, (found.pull for found in (item, *comments))), None)
    if is_review and item.has("author", "user"):
        pull, review = _pull(key, about, saved), _post(item, file)
        review.review, review.state = item.id, item.text("state")
        pull.reviews.append(review)
        pull.inline += [_inline(comment, comment, file, review) for comment in comments]
    elif comments and (is_thread or comments[0].has("path")) and comments[0].has("body"):
        first, *replies = (_inline(comment, item, file) for comment in comments)
        first.replies = replies or None
        _pull(key, about, saved).inline.append(first)
    elif not isinstance(item.values.get("body"), str):
        is_bare = item.has("isresolved", "diffhunk") and item.has("id", "path", "comments")
        saved.without_text += is_bare
        return is_bare
    elif is_thread or "#discussion_r" in item.url:
        _pull(key, about, saved).inline.append(_inline(item, item, file))
    elif item.has("author", "user"):
        _pull(key, about, saved).timeline.append(_post(item, file))
    else:
        return False
    return True


def _post(item: _Object, file: str) -> Post:
    author, association = item.inner("author", "user"), item.text("authorassociation")
    login, kind = author.text("login") or item.text("author", "user"), author.text("type", "typename")
    return Post(
        file=file,
        body=(item.text("body") or "").replace("\r\n", "\n").strip(),
        id=item.id,
        url=item.url if _WEB_URL.fullmatch(item.url) else None,
        login=login and login.removesuffix("[bot]"),
        is_bot=kind == "Bot" if kind else (login or "").endswith("[bot]") or None,
        on_team=association in _TEAM if association else None,
        date=parse_date(item.text("submittedat", "createdat")),
        edited=parse_date(item.text("updatedat", "lasteditedat")),
        commit=item.text("originalcommitid", "commitid")
        or item.inner("originalcommit", "commit").text("oid"),
        hidden_as=item.text("minimizedreason"),
    )


def _inline(comment: _Object, thread: _Object, file: str, review: Post | None = None) -> Post:
    post, place = _post(comment, file), _Object({**comment.values, **thread.values})
    post.review = comment.text("pullrequestreviewid") or comment.inner("pullrequestreview").id
    if review:
        post.review, post.login, post.date = (
            review.review,
            post.login or review.login,
            post.date or review.date,
        )
    post.reply_to = comment.text("inreplytoid") or (
        (comment.inner("replyto").id or "?") if comment.values.get("replyto") else None
    )
    post.state = comment.text("state")
    post.path = place.text("path")
    post.is_resolved, post.is_outdated = thread.flag("isresolved"), thread.flag("isoutdated")
    post.resolved_by = thread.inner("resolvedby").text("login")
    if post.is_outdated is None and place.has("line") and place.number("originalline"):
        post.is_outdated = not place.number("line")
    is_original = place.number("originalline") and (post.is_outdated or not place.number("line"))
    if (place.text("subjecttype") or "").lower() != "file":
        post.line = place.number("originalline" if is_original else "line")
        post.start_line = place.number("originalstartline" if is_original else "startline")
    if post.line and place.text("side", "diffside") != "LEFT":
        post.hunk = comment.text("diffhunk")
    return post


Record = TypeVar("Record", Post, Pull)


def _fill(record: Record, other: Record) -> None:
    for name in (item.name for item in fields(record)):
        if getattr(record, name) is None:
            setattr(record, name, getattr(other, name))


def merged(parts: list[Pull]) -> Pull:
    """One pull request from all that its files say. Where two hold a comment, its last edit wins."""
    pull = Pull()
    for part in parts:
        _fill(pull, part)
        pull.has_threads |= part.has_threads
    pull.inline = _distinct([post for part in parts for post in part.inline])
    pull.reviews = _distinct([post for part in parts for post in part.reviews])
    pull.timeline = _distinct([post for part in parts for post in part.timeline])
    return pull


def _distinct(posts: list[Post]) -> list[Post]:
    by_words: dict[str, list[Post]] = defaultdict(list)
    kept: dict[object, Post] = {}
    keys: dict[int, object] = {}
    for post in sorted(posts, key=lambda post: post.id is None):
        # Not every query saves an id. Without one, it is another file's post with the same words.
        twins = (other for other in by_words[post.words] if _may_be(post, other))
        key = keys[id(post)] = post.id or next((keys[id(twin)] for twin in twins), id(post))
        by_words[post.words].append(post)
        if (other := kept.setdefault(key, post)) is not post:
            is_newer = (post.edited or "") > (other.edited or "")
            kept[key], older = (post, other) if is_newer else (other, post)
            _fill(kept[key], older)
    return list(kept.values())


def _may_be(post: Post, other: Post) -> bool:
    pairs = ((post.path, other.path), (post.date, other.date))
    return post.file != other.file and all(not one or not two or one == two for one, two in pairs)
