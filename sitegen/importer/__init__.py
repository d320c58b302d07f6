"""Saves pull requests' reviews from GitHub, as files that the GitHub reader reads."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

from sitegen.analysis.redaction import Redactor
from sitegen.errors import InputError, OutputError
from sitegen.importer import gh
from sitegen.importer.gh import GitHub
from sitegen.publish.files import replacing
from sitegen.readers.github.markup import HIDDEN, replace_in_prose
from sitegen.readers.github.passes import is_of_a_review
from sitegen.readers.github.run import commented_lines
from sitegen.readers.github.saved import gather

__all__ = ["GitHub", "Outcome", "changed_since", "fetch_pull", "save_pull"]

Json = dict[str, Any]
Outcome = Literal["added", "updated", "unchanged", "unreviewed"]

# The end of a pull request's address: "/acme/shop/pull/8".
_PULL_PATH = re.compile(r"/(\w[\w.-]*)/(?!\.\.?/)([\w.-]+)/pull/(\d+)$", re.ASCII)
# A hidden note longer than this is a bot's own state, in an encoding that redaction cannot see into.
_LONGEST_NOTE = 1000
_TEXTS = frozenset({"body", "title", "diffHunk"})
_NAMES = frozenset({"path", "headRefName", "login", "url"})


@contextmanager
def _whole_answers() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError):
        raise InputError("GitHub's answer lacks a part that was asked for. Run the command again.") from None


def changed_since(github: GitHub, since: datetime) -> list[int]:
    """The numbers of the pull requests that changed at that time or later."""
    numbers: dict[int, None] = {}
    with _whole_answers():
        page = partial(_ask, github, gh.CHANGED, ("repository", "pullRequests"))
        for pull in _items(page(), page):
            if datetime.fromisoformat(pull["updatedAt"]) < since:
                break
            numbers[pull["number"]] = None
    return list(numbers)


def fetch_pull(github: GitHub, number: int) -> Json:
    """The pull request, with every page of each list."""
    within = ("repository", "pullRequest")
    with _whole_answers():
        pull = _ask(github, gh.PULL, within, number=number)
        for name, query in gh.NEXT_PAGE.items():
            page = partial(_ask, github, query, (*within, name), number=number)
            pull[name] = {"nodes": list(_items(pull[name], page))}
        for thread in pull["reviewThreads"]["nodes"]:
            page = partial(_ask, github, gh.REPLIES, ("node", "comments"), id=thread.pop("id"))
            thread["comments"] = {"nodes": list(_items(thread["comments"], page))}
    return pull


def _ask(github: GitHub, query: str, keys: tuple[str, ...], **variables: str | int | None) -> Json:
    found = github.ask(query, **variables)
    for key in keys:
        found = found[key]
    return dict(found)


def _items(page: Json, next_page: Callable[..., Json]) -> Iterator[Json]:
    cursors = set()
    while True:
        yield from map(dict, page["nodes"])
        if not page["pageInfo"]["hasNextPage"]:
            return
        if (cursor := page["pageInfo"]["endCursor"]) in cursors:
            raise InputError("GitHub gave the same page twice. Run the command again.")
        cursors.add(cursor)
        page = next_page(after=cursor)


def save_pull(pull: Json, folder: Path, redactor: Redactor) -> Outcome:
    """Write `OWNER/NAME/pr-N.json` under the folder, unless it holds just that already."""
    with _whole_answers():
        address = _PULL_PATH.search(pull["url"])
        if address is None:
            raise ValueError(pull["url"])
        kept = _reviews_only(pull)
    file = folder / address[1].lower() / address[2].lower() / f"pr-{address[3]}.json"
    if not file.resolve().is_relative_to(folder.resolve()):
        raise OutputError(f"{file} is a link that leaves {folder}. Remove the link.")
    if not file.exists() and not any(kept[name]["nodes"] for name in gh.LISTS):
        return "unreviewed"
    content = {"data": {"repository": {"pullRequest": _redacted(kept, "", redactor)}}}
    data = f"{json.dumps(content, indent=1, ensure_ascii=False)}\n".encode(errors="replace")
    outcome: Outcome = "updated" if file.exists() else "added"
    # Git may have changed its line ends.
    if file.is_file() and file.read_bytes().replace(b"\r\n", b"\n") == data:
        return "unchanged"
    with replacing(file) as stream:
        stream.write(data)
    return outcome


def _reviews_only(pull: Json) -> Json:
    """Without chatter, the signed-in user's drafts, and code that no comment is on."""
    threads = []
    for thread in pull["reviewThreads"]["nodes"]:
        comments = [item for item in thread["comments"]["nodes"] if item.pop("state") != "PENDING"]
        for index, comment in enumerate(comments):
            hunk = comment.pop("diffHunk")
            if index == 0:
                lines = commented_lines(hunk, thread["originalLine"], thread["originalStartLine"])
                comment["diffHunk"] = "\n".join(lines)
        threads += [{**thread, "comments": {"nodes": comments}}] if comments else []
    return {
        **pull,
        "reviews": {"nodes": [item for item in pull["reviews"]["nodes"] if item["state"] != "PENDING"]},
        "reviewThreads": {"nodes": threads},
        "comments": {"nodes": list(filter(_is_read, pull["comments"]["nodes"]))},
    }


def _is_read(comment: Json) -> bool:
    return any(
        is_of_a_review(post) for pull in gather([comment], "").pulls.values() for post in pull.timeline
    )


def _redacted(value: Any, key: str, redactor: Redactor) -> Any:
    if isinstance(value, dict):
        return {name: _redacted(inner, name, redactor) for name, inner in value.items()}
    if isinstance(value, list):
        return [_redacted(inner, key, redactor) for inner in value]
    if not isinstance(value, str):
        return value
    if key in _TEXTS:
        return redactor.text(replace_in_prose(HIDDEN, _unless_long, value))
    return redactor.name(value) if key in _NAMES else value


def _unless_long(note: str) -> str:
    return note if len(note) <= _LONGEST_NOTE else ""
