"""One comment's text, as a finding."""

import re
from dataclasses import dataclass, field
from typing import Literal

from sitegen.model import Detail, Finding, Location, Origin
from sitegen.model.scales import Severity, Source
from sitegen.project.settings import Settings
from sitegen.readers.code_paths import place_at
from sitegen.readers.github.bots import ANYONE, DOT_NAMES, Bot
from sitegen.readers.github.markup import (
    as_markdown,
    folds,
    image_words,
    line_of,
    outside,
    replace_in_prose,
    without_fences,
)
from sitegen.readers.prose import first_sentence
from sitegen.readers.prose.inline import MAX_TITLE_LENGTH
from sitegen.readers.severity import LOOSE_WORDS, severity_of

# A title: "### Title", "**Title.**" before the prose or alone, Qodo's "1\. Title `🐞 Bug`".
_TITLE = re.compile(
    r"#{1,6} +(?:Bug: )?(?P<heading>[^\n]+)"
    r"|(?:[^\x00-\x7f]{1,2} )?\*\*(?P<bold>(?:`[^`\n]{1,200}`|[^*\n]"
    r"|\*(?!\*)){1,400}+)\*\*(?P<after>:?[ \t]*)"
    r"|\d{1,3}\\\. (?P<numbered>[^\n]+)"
)
# Qodo's tags after a title: "`🐞 Bug`", "`✓ Resolved`".
_TAG = re.compile(r" ?`[^\x00-\x7f]{1,8} ([^`]{1,40})`")
# What comes before a label's word: "🟠 ", also where a console garbled it.
_ICON = re.compile(r"\A[^A-Za-z0-9]*(?:[^\x00-\x7f]\S* )?")
# Lines that ask for a rating, or advertise.
_FOOTER = re.compile(
    r"^(?:Useful\? React with|\*?Was this helpful\?|<su[bp]>|\[Dismiss ↗|_?Copilot uses AI"
    r"|.{0,8}Copy this prompt)"
    r"[^\n]*",
    re.MULTILINE,
)
# CodeRabbit adds this to its own comment: "✅ Addressed in commit 3f2a1c9".
_ADDRESSED = re.compile(
    r"^[^\x00-\x7f]{1,4} (?:Addressed in commits? \w{7}|Confirmed as addressed|Resolved in \w{7})[^\n]*",
    re.MULTILINE,
)
# Bugbot's other places: "<!-- LOCATIONS START\nsrc/a.py#L12-L14\nLOCATIONS END -->".
_LOCATIONS = re.compile(r"<!-- LOCATIONS START\n([^<>]{1,4000})LOCATIONS END")
_LOCATION = re.compile(r"^([^#\n]+)#L(\d{1,7})(?:-L(\d{1,7}))?", re.MULTILINE)
# Bugbot once hid its rating: "<!-- **High Severity** -->".
_HIDDEN_RATING = re.compile(r"^<!-- \*\*\w+ Severity\*\* -->", re.MULTILINE)
# Devin's note of its place: '"file_path": "src/a.py", "start_line": 12, "end_line": 14'.
_NOTED_PLACE = re.compile(
    r'\A<!-- [\w-]{1,40} \{[^\n]{0,400}?"file_path": "([^"\n]{1,400})", '
    r'"start_line": (\d{1,7}), "end_line": (\d{1,7})'
)
_SUGGESTED = re.compile(r"^(`{3,}+)suggestion[^\n]*+\n((?:(?!\1)[^\n]*+\n)*+)\1[ \t]*$", re.MULTILINE)
_PARAGRAPH_END = re.compile(r"\n\n|\x00+")  # Or a blanked fence.
_FENCE_LINE = re.compile(r"\A\s*`{3,}[^\n]*\n|\n`{3,}\s*\Z")
# What a fold holds, by its label. The first match wins, and any other fold is kept as a detail.
_FOLDS = {
    "prompt": re.compile(r"prompt", re.IGNORECASE),
    "nothing": re.compile(
        r"analysis chain|committable|learnings|tools$|^code$|relevance|additional locations|importance", re.I
    ),
    "description": re.compile(r"^description$", re.IGNORECASE),
    "suggestion": re.compile(r"\b(?:fix|propos|suggest|refactor|patch|diff)", re.IGNORECASE),
}

Outcome = Literal["fixed", "rejected", "declined", "resolved"]


@dataclass
class Comment:
    """What one comment, or one entry of a review's body, says."""

    title: str
    description: str = ""
    word: str | None = None  # Its severity, as stated.
    category: str | None = None
    suggestion: str = ""
    prompt: str = ""
    details: list[Detail] = field(default_factory=list)
    locations: tuple[Location, ...] = ()
    outcome: Outcome | None = None  # What its own author has since added to it.
    outcome_quote: str = ""
    outcome_date: str | None = None
    thread: str | None = None  # The id of the thread that it only points to.

    def finding(self, bot: Bot, source: Source, origin: Origin, settings: Settings) -> Finding:
        """It has no id or agent yet."""
        return Finding(
            id="",
            title=self.title or "A comment with no text",
            severity=_severity(self.word, bot, source, settings),
            stated_severity=DOT_NAMES.get(self.word or "", self.word) if bot.name == "claude" else self.word,
            locations=self.locations,
            origin=origin,
            category=self.category,
            description=self.description,
            suggestion=self.suggestion,
            agent_prompt=self.prompt,
            details=tuple(self.details),
        )


def read_comment(text: str, bot: Bot) -> Comment:
    comment = Comment("")
    if places := _LOCATIONS.search(text):
        listed = _LOCATION.findall(places[1])
        comment.locations = tuple(place_at(path, int(line), int(end or 0)) for path, line, end in listed)
    elif noted := _NOTED_PLACE.match(text):
        comment.locations = (place_at(noted[1], int(noted[2]), int(noted[3])),)
    if addressed := _ADDRESSED.search(without_fences(text)):
        comment.outcome, comment.outcome_quote = "fixed", addressed[0].partition(" ")[2]
        text = replace_in_prose(_ADDRESSED, "", text)
    text = replace_in_prose(_HIDDEN_RATING, lambda hidden: hidden.strip("<!-> "), _take_folds(text, comment))
    for row in (bot, ANYONE):
        _read_badges(text, row, comment)
    text = as_markdown(replace_in_prose(_FOOTER, "", text))
    for row in (bot, ANYONE):
        text = _take_labels(text, row, comment)
    if suggested := _SUGGESTED.search(text):
        code = (
            f"{suggested[1]}\n{suggested[2]}{suggested[1]}" if suggested[2].strip() else "Remove the lines."
        )
        comment.suggestion = comment.suggestion or code
        text = (text[: suggested.start()] + text[suggested.end() :]).strip()
    _take_title(text, comment)
    if comment.word is None and (label := ANYONE.labels.match(comment.title)):
        _note(label, comment)
    return comment


def read_tags(title: str, comment: Comment) -> str:
    """The title without the tags after it, which give the comment's category and outcome."""
    for tag in _TAG.findall(title):
        if tag.lower() in ("resolved", "dismissed"):
            comment.outcome = "fixed" if tag.lower() == "resolved" else "rejected"
            comment.outcome_quote = f"Its reviewer marks it as {tag.lower()}."
        elif tag.lower() != "new":
            comment.category = tag
    return _TAG.sub("", title).strip()


def _take_folds(text: str, comment: Comment) -> str:
    found, described = folds(text), []
    for fold in found:
        label = _ICON.sub("", fold.label)
        kind = next((kind for kind, pattern in _FOLDS.items() if pattern.search(label)), None)
        body = as_markdown(replace_in_prose(_FOOTER, "", outside(fold.body, folds(fold.body))))
        if kind == "prompt":
            comment.prompt = _FENCE_LINE.sub("", body)
        elif kind == "description":
            described.append(body)
        elif kind == "suggestion":
            comment.suggestion = f"{comment.suggestion}\n\n{body}".strip()
        elif kind is None and body:
            comment.details.append(Detail(label=label.rstrip(".…") or "Details", text=body))
    return "\n\n".join((outside(text, found), *described))


def _read_badges(text: str, bot: Bot, comment: Comment) -> None:
    for badge in filter(None, map(bot.badge.fullmatch, image_words(without_fences(text)))):
        _note(badge, comment)


def _take_labels(text: str, bot: Bot, comment: Comment) -> str:
    for label in list(bot.labels.finditer(without_fences(text)))[:2]:
        _note(label, comment)
        text = text.replace(label[0], "**" if label[0].count("**") == 1 else "", 1)
    return text.strip()


def _note(label: re.Match[str], comment: Comment) -> None:
    """A pattern's groups need names of their own, so a second `severity` is `severity_`."""
    stated = {
        name.rstrip("_"): _ICON.sub("", word) or word for name, word in label.groupdict().items() if word
    }
    category = stated.get("category")
    is_nit = (category or "").startswith("Nitpick")
    comment.word = comment.word or stated.get("severity") or ("Nitpick" if is_nit else None)
    comment.category = comment.category or category


def _take_title(text: str, comment: Comment) -> None:
    match = _TITLE.match(text)
    title = line_of(match["heading"] or match["bold"] or match["numbered"]) if match else ""
    rest = text[match.end() :] if match else text
    # Bold words that the sentence goes on from are no title: "**Bug:** the loop", "**Never** log it".
    runs_on = match and match["bold"] and rest[:1] not in ("", "\n")
    if not match or (runs_on and (len(title.split()) < 3 or rest[0].islower() or ":" in match[0][-4:])):
        paragraphs = (
            part for part in _PARAGRAPH_END.split(without_fences(text)) if any(map(str.isalnum, part))
        )
        lead = next(paragraphs, "")
        comment.title = first_sentence(lead) or ("Apply the suggested change" if comment.suggestion else "")
        comment.description = text
        return
    title = read_tags(title, comment) if match["numbered"] else title
    is_long = len(title) > MAX_TITLE_LENGTH
    comment.title = first_sentence(title) if is_long else title.rstrip(".:。")
    comment.description = text if is_long else rest.strip()


def _severity(word: str | None, bot: Bot, source: Source, settings: Settings) -> Severity:
    key = (word or "").casefold()
    named = DOT_NAMES.get(key, key).casefold() if bot.name == "claude" else key
    return (
        settings.severity.get(source, {}).get(named)
        or bot.scale.get(key)
        or LOOSE_WORDS.get(key.replace("-", " "))
        or severity_of(word, source, settings)
    )
