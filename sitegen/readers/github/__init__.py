"""Reviews of pull requests, as GitHub's API gives them: a review for each, and a run for each pass."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Artifact, Folder
from sitegen.model import Document, Run
from sitegen.model.ids import digest, path_run_id, stated_run_id
from sitegen.readers.dates import in_utc
from sitegen.readers.excerpt import read_tool_text
from sitegen.readers.github.bots import BOTS, Bot, bot_named, bot_that_wrote
from sitegen.readers.github.markup import entries, without_fences
from sitegen.readers.github.passes import UNNAMED, Pass, passes_of
from sitegen.readers.github.run import name_of, run_of
from sitegen.readers.github.saved import Post, Pull, Saved, gather, merged
from sitegen.readers.json_stream import stream_in

# What only GitHub's data has, whichever fields were kept.
_OWN_KEYS = re.compile(
    r'"(?:pull_request_review_id|diff_hunk|diffHunk|reviewThreads|isResolved|isOutdated|authorAssociation'
    r'|author_association|submittedAt|documentation_url|pullRequest)"\s*:|\[bot\]"|"login"\s*:'
    r'|\A\s*\{\s*"data"\s*:\s*\{\s*"node"'
)
# The same, in a file that is cut short.
_REMAINS = re.compile(r'"(?:pull_request_review_id|diff_hunk|reviewThreads|submittedAt|pullRequest)"\s*:')
_STREAMS = (".jsonl", ".ndjson")
_LARGEST_STREAM = 16 * 2**20  # A longer one is an agent's log.
# A pull request's number in a path: "pr-8/threads.json", "PR8_comments.json".
_NUMBER = re.compile(r"(?<![a-z])(?:pr|pulls?)[-_/ ]?(\d{1,7})(?!\d)", re.IGNORECASE)

_Key = tuple[str, int] | str  # A file's path stands for a pull request that has no number.


def find(folder: Folder) -> Iterator[Batch]:
    for file in folder.take(filter(_is_pasted, folder.files.values())):
        yield Batch(_read_pasted, folder.root, file.path, (file,))
    for group in _groups(list(folder.files.values())):
        # The cache knows a file of lines by its end alone.
        hints = {file.name: digest(file.peek_text(), length=32) for file in group if file.suffix in _STREAMS}
        yield Batch(read, folder.root, group[0].path, folder.take(group), hints)


def _groups(files: list[Artifact]) -> list[list[Artifact]]:
    """Files that may share a pull request: its threads, reviews and comments come from separate calls."""
    first_with: dict[object, int] = {}
    leaders: dict[int, int] = {}

    def leader(index: int) -> int:
        while leaders[index] != index:
            index = leaders[index]
        return index

    for index, file in enumerate(files):
        if saved := _peek(file):
            leaders[index] = index
            keys = (_key(key, saved, file) for key in saved.pulls or [None])
            numbers = [key[1] for key in keys if not isinstance(key, str)]
            for mark in (
                *numbers,
                *(digest(mark, length=16) for pull in saved.pulls.values() for mark in pull.marks),
            ):
                leaders[leader(index)] = leader(first_with.setdefault(mark, index))
    groups = defaultdict(list)
    for index in leaders:
        groups[leader(index)].append(files[index])
    return list(groups.values())


def _peek(file: Artifact) -> Saved | None:
    """What the file holds, or None if it is none of GitHub's."""
    is_json = file.suffix == ".json" or (file.suffix in _STREAMS and file.size < _LARGEST_STREAM)
    if not is_json or not _OWN_KEYS.search(text := file.peek_text()):
        return None
    stream = stream_in(file)
    saved = gather(stream.values, file.path)
    is_cut_short = stream.broken_lines and _REMAINS.search(text)
    return saved if saved.pulls or saved.errors or saved.without_text or is_cut_short else None


def _key(key: tuple[str, int] | None, saved: Saved, file: Artifact) -> _Key:
    named = [other for other in saved.pulls if other]
    in_path = _NUMBER.search(file.path)
    return key or (named[0] if len(named) == 1 else ("", int(in_path[1])) if in_path else file.path)


def read(intake: Intake) -> Iterator[Run]:
    parts: dict[_Key, list[Pull]] = defaultdict(list)
    for file in intake.batch.files:
        saved = _saved_in(file, intake)
        for stated, pull in saved.pulls.items():
            key = _key(stated, saved, file)
            pull.number = None if isinstance(key, str) else key[1]
            parts[key].append(pull)
    _join_unplaced(parts)
    runs = [
        run
        for pulls in parts.values()
        for run in _runs(merged(pulls), Intake(intake.batch, intake.settings, intake.checking))
    ]
    for file in () if runs else intake.batch.files:
        intake.skip(file, "GitHub's data with no review in it")
    # Any pass may have had the threads that are lost. With no run, the faults are the history's.
    of_files = intake.take_diagnostics() if runs else ()
    yield from (run.model_copy(update={"diagnostics": of_files + run.diagnostics}) for run in runs)


def _saved_in(file: Artifact, intake: Intake) -> Saved:
    intake.text(file)
    stream = stream_in(file)
    saved = gather(stream.values, file.path)
    for line in stream.broken_lines[:1]:
        message = "Not valid JSON from here on: it may have been cut short. Save it again."
        intake.error("invalid-json", message, file, line=line, gap=True)
    for error in saved.errors[:1]:
        intake.error(
            "recorded-error", f"GitHub answered with an error: {error}", file, recorded=True, gap=True
        )
    if any(saved.has_more.values()):
        message = "GitHub has more pages than were saved. `sitegen import github` saves them all."
        intake.warn("missing-artifact", message, file, gap=True)
    if saved.without_text:
        message = "It has threads or comments that were saved without their `body`."
        intake.warn("missing-field", message, file, gap=True)
    return saved


def _join_unplaced(parts: dict[_Key, list[Pull]]) -> None:
    """Joins what lacks a repository or a number to the pull request that shares its number or its marks."""
    for key in [key for key in parts if isinstance(key, str) or not key[0]]:
        others = [other for other in parts if other != key]
        if isinstance(key, str):
            marks = {mark for pull in parts[key] for mark in pull.marks}
            same = [other for other in others if any(marks & pull.marks for pull in parts[other])]
            same = [other for other in same if not isinstance(other, str)] or same[:1]
        else:
            same = [other for other in others if other[1:] == key[1:]]
        if len(same) == 1:
            parts[same[0]] += parts.pop(key)


def _runs(pull: Pull, intake: Intake) -> Iterator[Run]:
    passes = passes_of(pull)
    for each in passes:
        if run := run_of(each, pull, _run_id(each, pull, intake, len(passes)), "github", intake):
            yield run


def _run_id(each: Pass, pull: Pull, intake: Intake, passes: int) -> str:
    post, path = each.first, intake.root.project_path(each.first.file)
    if each.agent == UNNAMED and passes == 1 and not pull.repository:
        return path_run_id("json", path)  # As any other list of findings, which is all that it shows.
    return stated_run_id(
        "github", name_of(pull) or path, each.agent, post.review or post.id or in_utc(post.date)
    )


# A bot's review, or its comments, pasted into a Markdown file.

# How the bots' bodies start. A file that starts otherwise is someone's own text, which may quote one.
_OPENING = re.compile(
    r"\s*+(?:<!-- ccr-overview|## (?:Pull request|Copilot review) overview|\*\*Actionable comments posted"
    r"|<h3>Code Review by Qodo|## (?:Incremental )?PR (?:(?:Reviewer|Compliance) Guide|Code Suggestions)"
    r"|### \S{1,8} Codex Review)",
    re.IGNORECASE,
)
# A heading that is only a place: "## `src/oven.py:12-14`".
_PLACE = re.compile(r"^(#{1,4}) `?([^\s`:]{1,400}):(\d{1,7})(?:-(\d{1,7}))?`? *$", re.MULTILINE)
_LOGIN = re.compile(r"(?<![\w-])([\w-]{1,40})\[bot\]")
_LONGEST_PREAMBLE = 500


def _is_pasted(file: Artifact) -> bool:
    return file.is_markdown and _pull_in(file.peek_text(), file) is not None


def _read_pasted(intake: Intake) -> Iterator[Run | Document]:
    return read_tool_text(intake, _pasted_run)


def _pasted_run(text: str, file: Artifact, intake: Intake) -> Run | None:
    pull = _pull_in(text, file) or Pull()
    run_id = path_run_id("markdown", intake.root.project_path(file.path))
    return next((run_of(each, pull, run_id, "markdown", intake) for each in passes_of(pull)), None)


def _pull_in(text: str, file: Artifact) -> Pull | None:
    if _OPENING.match(text) and (bot := bot_that_wrote(text)):
        return Pull(reviews=[Post(file.path, text.strip(), bot=bot.name, state="PASTED")])
    first = _PLACE.search(text)
    if not first or first.start() > _LONGEST_PREAMBLE or text.startswith("---"):
        return None
    sections = list(entries(_PLACE, text))
    login = _LOGIN.search(text, 0, first.start())
    bot = bot_named(login[1]) if login else _only_author([body for _, body in sections])
    headings = re.findall(rf"(?m)^#{{1,{len(first[1])}}} ", without_fences(text[first.start() :]))
    if bot is None or len(headings) != len(sections):
        return None
    return Pull(
        inline=[
            Post(
                file.path,
                body.strip(),
                bot=bot.name,
                path=at[2],
                start_line=int(at[3]),
                line=int(at[4] or at[3]),
            )
            for at, body in sections
        ]
    )


def _only_author(comments: list[str]) -> Bot | None:
    names = {bot and bot.name for bot in map(bot_that_wrote, comments)}
    return next((bot for bot in BOTS if {bot.name} == names), None)
