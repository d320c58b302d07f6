"""The findings that a bot lists in a review's body or a comment of its own, outside any thread."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from sitegen.model import Location
from sitegen.readers.code_paths import place_at
from sitegen.readers.github.bots import Bot
from sitegen.readers.github.comment import Comment, read_comment, read_tags
from sitegen.readers.github.markup import (
    Fold,
    as_markdown,
    entries,
    folds,
    folds_named,
    image_words,
    line_of,
    outside,
    without_fences,
)
from sitegen.readers.prose import first_sentence


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE | re.IGNORECASE)


# The end of a place: "12" or "12-14".
_LINES = r"(?P<line>\d{1,7})(?:-[LR]?(?P<end>\d{1,7}))?"
_BLOB = rf"https://[^/\s]+/[^/\s]+/[^/\s]+/blob/\w+/(?P<path>[^#\s]{{1,400}})#L{_LINES}"
_COUNT = re.compile(r" \((\d{1,4})\)$")

# CodeRabbit: "🧹 Nitpick comments (3)", a fold for each file, and "`12-14`: **Title**". Its "Additional
# comments" are approvals.
_RABBIT_GROUP = _pattern(
    r"(?:(nitpick|critical|major|minor|trivial)|outside diff range|duplicate|other)[a-z ]{0,24}"
    r"comments \(\d+\)|comments failed to post \(\d+\)"
)
_RABBIT_ENTRY = _pattern(rf"^(?:Line range hint )?`?{_LINES}`?: ?")
_RABBIT_PLACE = _pattern(rf"^`(?P<path>[^`\n]{{1,400}}):{_LINES}`")
_RABBIT_FILE = re.compile(r"(?P<path>\S{1,400}?)(?:-\d+-\d+)?(?: \(\d+\))?")

# Copilot: "Suppressed comments (2)" over "**src/a.py:14**", and the lists of its overview.
_SUPPRESSED = _pattern(r"(?:suppressed comments|comments suppressed[a-z ]{0,40}) \((\d{1,4})\)")
_SUPPRESSED_ENTRY = _pattern(rf"^\*\*(?P<path>[^*\n]{{1,400}}):{_LINES}\*\*\s*+(?:\* )?")
_SUPPRESSED_END = _pattern(r"^(?:</details>|- \*\*Files reviewed|\*\*Previously missed)")
_COPILOT_LIST = _pattern(r"^(?:\d+ )?(open|resolved since|previously missed)")
_COPILOT_LINK = _pattern(r"^- (.{0,2000}?)\[(.{1,400})\]\(\S{0,300}?#discussion_r(\d+)\)")
_COPILOT_PLACE = _pattern(rf"\A\s*`(?P<path>[^`\n]{{1,400}}?)(?::{_LINES})?`[ \t]*$")

# Greptile: "1. `src/a.py`, line 12-14 ([link](…))", or "**`src/a.py`**".
_GREPTILE_GROUP = _pattern(r"^(?:comments outside diff|additional comments) \(\d+\)")
_GREPTILE_ENTRY = _pattern(
    rf"^(?:\d+\. |\*\*)`(?P<path>[^`\n]{{1,400}})`(?:\*\*)?(?:, line {_LINES})?(?: \(\[link\][^\n]*)? *$"
)

# Codex links to the lines that it could not comment on.
_CODEX_ENTRY = _pattern(rf"^{_BLOB}\s*$")

# Bugbot once listed its findings as folds: "Bug: Title".
_BUGBOT_ENTRY = re.compile(r"\ABug: ")

# Claude Code's review command: "Found 2 issues:", and numbered paragraphs that end in a link to the lines.
_CLAUDE_COUNT = _pattern(r"^Found (\d{1,3}) issues?:")
_CLAUDE_ENTRY = _pattern(r"^\d{1,3}\. ")
_CLAUDE_PLACE = _pattern(rf"^ *{_BLOB}\s*$")
_CLAUDE_END = _pattern(r"^\S{0,8} ?Generated with \[")

# Qodo: "1. Title", with "[src/a.py[R12-14]](…)" inside. Earlier results follow a marker.
_QODO_EARLIER = _pattern(r"<!-- (?:FOLDED_SECTION_START|qodo-previous-reviews)|^#+ Previous suggestions")
_QODO_NUMBER = re.compile(r"\d{1,3}\. ")
_QODO_PLACE = _pattern(rf"(?:[\[>]|↗ )(?P<path>[^\s\[\]<>]{{1,400}}?) ?\\?\[[RL]?{_LINES}\\?\]")
_QODO_PLACE_LINE = _pattern(
    r"^(?:<code>)?\[[^\n]{1,400}\]\([^\n]{1,400}#diff-[^\n]*|^- \[[ x]\] \*\*Apply[^\n]*"
    r"|^`\[To ensure code accuracy[^\n]*"
)
_QODO_SCORE = _pattern(r"Suggestion importance\[1-10\]: (\d\d?)")
# PR-Agent: "<a href='…#diff-0a1bR12-R14'><strong>Possible Issue</strong></a>", then the text.
_FOCUS_AREAS = re.compile(r"<strong>Recommended focus areas for review</strong>|<strong>Key issues to review")
_FOCUS = _pattern(r"(?:<a href=[^<>]{1,600}>)?<strong>(?P<header>[^<>]{1,200})</strong>(?:</a>)?(?:<br>)?")
_SECURITY = _pattern(r"<strong>Security concerns</strong>((?:[^<]|<(?!/td>))*+)")
# "No. The change only …", "No new security concerns". "No check of the token" is a concern.
NO_CONCERN = _pattern(
    r"\A(?:(?:no|none|n/a)(?:[.,:]|\Z| [—-] )|no (?:\w+ ){0,3}(?:concerns|issues|vulnerabilities)\b)"
    r"(?!(?s:.*)\b(?:but|however)\b)"
)
# The compliance guide has a fold for each check. A concern has a description, and a broken rule has links.
_CONCERN = _pattern(r"(?:<b>|\*\*)Description:(?:</b>|\*\*)")
_BREACH = _pattern(r"<a href=[^<>]{1,600}><strong>(?P<title>[^<>]{1,200})</strong></a>: ")
_COMPLIANCE_HELP = _pattern(r"^> Learn more about[^\n]*")


@dataclass
class Body:
    comments: list[Comment] = field(default_factory=list)
    unread: int = 0  # How many more its groups say that they hold.

    def add(self, group: list[Comment], label: str) -> None:
        self.comments += group
        if stated := _COUNT.search(label):
            self.unread += max(0, int(stated[1]) - len(group))


def read_body(text: str, bot: Bot) -> Body:
    body = Body()
    if layout := _LAYOUTS.get(bot.name):
        layout(text, bot, body)
    return body


def _placed(comment: Comment, place: re.Match[str] | None, path: str | None = None) -> Comment:
    if place:
        # Copilot lets a long path wrap with a space of no width.
        path = (path or place["path"]).replace("\u200b", "")
        comment.locations = (_place(path, place),)
    return comment


def _place(path: str, lines: re.Match[str]) -> Location:
    return place_at(path, int(lines["line"] or 0), int(lines["end"] or 0))


def _coderabbit(text: str, bot: Bot, body: Body) -> None:
    for group, fold in folds_named(_RABBIT_GROUP, text):
        comments = [comment for file in folds(fold.body) for comment in _rabbit_entries(file, bot)]
        for comment in comments:
            comment.word = comment.word or group[1]
        body.add(comments, fold.label)


def _rabbit_entries(fold: Fold, bot: Bot) -> Iterator[Comment]:
    """A fold is a file with its entries, or one entry that names its place."""
    text = fold.body.strip().removeprefix("<blockquote>")
    if file := _RABBIT_FILE.fullmatch(fold.summary.strip()):
        for lines, entry in entries(_RABBIT_ENTRY, text):
            yield _placed(read_comment(entry, bot), lines, file["path"])
    else:
        for place, entry in entries(_RABBIT_PLACE, text):
            yield _placed(read_comment(entry.lstrip(": \n"), bot), place)


def _copilot(text: str, bot: Bot, body: Body) -> None:
    for group, listed in entries(_SUPPRESSED, text):
        comments = []
        for place, entry in entries(_SUPPRESSED_ENTRY, listed):
            end = _SUPPRESSED_END.search(without_fences(entry))
            comments.append(_placed(read_comment(entry[: end.start() if end else None], bot), place))
        body.add(comments, group[0])
    for kind, fold in folds_named(_COPILOT_LIST, text):
        comments = [
            Comment(line_of(title), word=_badge(badge, bot), thread=thread)
            for badge, title, thread in _COPILOT_LINK.findall(outside(fold.body, folds(fold.body)))
        ]
        for item in folds(fold.body):
            at = _COPILOT_PLACE.match(item.body)
            comments.append(comment := _placed(read_comment(item.body[at.end() if at else 0 :], bot), at))
            comment.title, comment.word = item.label, _badge(item.summary, bot)
        for comment in comments if kind[1].lower() == "resolved since" else ():
            comment.outcome, comment.outcome_quote = "resolved", "Copilot lists it as resolved."
        body.add(comments, fold.label)


def _badge(text: str, bot: Bot) -> str | None:
    """The last rating among the images."""
    ratings = [badge["severity"] for badge in map(bot.badge.fullmatch, image_words(text)) if badge]
    return ratings[-1] if ratings else None


def _greptile(text: str, bot: Bot, body: Body) -> None:
    for _, fold in folds_named(_GREPTILE_GROUP, text):
        listed = entries(_GREPTILE_ENTRY, fold.body)
        body.add([_placed(read_comment(textwrap.dedent(entry), bot), at) for at, entry in listed], fold.label)


def _codex(text: str, bot: Bot, body: Body) -> None:
    for place, entry in entries(_CODEX_ENTRY, outside(text, folds(text))):
        body.comments.append(_placed(read_comment(entry, bot), place, unquote(place["path"])))


def _bugbot(text: str, bot: Bot, body: Body) -> None:
    for _, fold in folds_named(_BUGBOT_ENTRY, text):
        body.comments.append(read_comment(f"### {fold.label}\n\n{fold.body}", bot))


def _claude(text: str, bot: Bot, body: Body) -> None:
    """Any other layout is left to the Markdown reader."""
    for count, listed in entries(_CLAUDE_COUNT, _CLAUDE_END.split(text, maxsplit=1)[0]):
        items = [(entry, _CLAUDE_PLACE.search(entry)) for _, entry in entries(_CLAUDE_ENTRY, listed)]
        if len(items) == int(count[1]) and any(place for _, place in items):
            for entry, place in items:
                comment = read_comment(_CLAUDE_PLACE.sub("", entry, count=1), bot)
                body.comments.append(_placed(comment, place, place and unquote(place["path"])))


def _qodo(text: str, bot: Bot, body: Body) -> None:
    text = _QODO_EARLIER.split(text, maxsplit=1)[0]
    if "PR Compliance Guide" in text[:200]:
        body.comments += _compliance_guide(text)
        return
    guide, _, suggestions = text.partition("## PR Code Suggestions")
    body.comments += _reviewer_guide(guide) if "PR Reviewer Guide" in guide else _hosted(guide, bot, None, 3)
    body.comments += _suggestions(suggestions, bot)


def _hosted(text: str, bot: Bot, word: str | None, depth: int) -> Iterator[Comment]:
    """Numbered folds, each rated by the last image before it. Some lie in a fold such as "View medium"."""
    done = 0
    for fold in folds(text):
        word, done = _badge(text[done : fold.start], bot) or word, fold.end
        if number := _QODO_NUMBER.match(fold.label):
            comment = _qodo_entry(fold, bot)
            comment.title, comment.word = read_tags(fold.label[number.end() :], comment), word
            yield comment
        elif depth:
            yield from _hosted(fold.body, bot, word, depth - 1)


def _qodo_entry(fold: Fold, bot: Bot) -> Comment:
    return _placed(read_comment(_QODO_PLACE_LINE.sub("", fold.body), bot), _QODO_PLACE.search(fold.body))


def _suggestions(text: str, bot: Bot) -> Iterator[Comment]:
    for fold in folds(text):
        if score := _QODO_SCORE.search(fold.body):
            comment = _qodo_entry(fold, bot)
            comment.description = as_markdown(_QODO_PLACE_LINE.sub("", outside(fold.body, folds(fold.body))))
            comment.title, comment.word = fold.label.removeprefix("✅").strip(), score[1]
            if fold.label.startswith("✅"):
                comment.outcome, comment.outcome_quote = "fixed", "Its reviewer marks it as applied."
            yield comment


def _reviewer_guide(text: str) -> Iterator[Comment]:
    """Its links name a file by a hash, so its findings have no place."""
    if (
        (concern := _SECURITY.search(text))
        and (said := as_markdown(concern[1]))
        and not NO_CONCERN.match(said)
    ):
        yield Comment(first_sentence(said), said, category="Security")
    areas = "".join(_FOCUS_AREAS.split(text, maxsplit=1)[1:]).partition("</td></tr>")[0]
    for area, entry in entries(_FOCUS, areas):
        said = as_markdown(re.sub(r"</?(?:details|summary)>", "", entry))
        yield Comment(first_sentence(said.partition("\n\n")[0]), said, category=area["header"])


def _compliance_guide(text: str) -> Iterator[Comment]:
    for check in folds(text):
        prose = _COMPLIANCE_HELP.sub("", outside(check.body, folds(check.body)))
        for _, said in entries(_CONCERN, prose):
            concern = Comment(check.label, as_markdown(said), category="Security")
            yield _placed(concern, _QODO_PLACE.search(said))
        for breach, said in entries(_BREACH, prose):
            yield Comment(line_of(breach["title"]), as_markdown(said), category=check.label)


_LAYOUTS: dict[str, Callable[[str, Bot, Body], None]] = {
    "coderabbit": _coderabbit,
    "copilot": _copilot,
    "greptile": _greptile,
    "codex": _codex,
    "claude": _claude,
    "cursor-bugbot": _bugbot,
    "qodo": _qodo,
}
