"""The text that CodeRabbit's and Codex's command lines print, as a run."""

import re
import textwrap
from dataclasses import dataclass, field

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact
from sitegen.model import Agent, Origin, Run
from sitegen.model.ids import FindingIds, path_run_id
from sitegen.model.scales import Source
from sitegen.model.urls import run_url
from sitegen.readers.code_paths import place_at, repository_path
from sitegen.readers.dates import date_in_path
from sitegen.readers.github.bots import ANYONE
from sitegen.readers.github.comment import Comment
from sitegen.readers.prose import first_sentence, plain, review_from_name
from sitegen.readers.words.vocabulary import built_in

# What a tool printed, as a run.

# A terminal's colours and links, whose escapes became U+FFFD when the file was read: "\x1b[1;31m".
_ESCAPE = re.compile(r"\ufffd(?:\[[0-9;?]{0,20}[A-Za-z]|\]8;;[^\ufffd\n]{0,2000}\ufffd\\?)")


@dataclass
class Output:
    tool: str
    comments: list[Comment] = field(default_factory=list)
    summary: str = ""
    failure: str | None = None  # Why it is unfinished, as a sentence.
    unread: int = 0  # Entries that do not follow the layout.


def without_colours(text: str) -> str:
    return _ESCAPE.sub("", text)


def run_of(output: Output, file: Artifact, intake: Intake) -> Run:
    source: Source = "markdown" if file.is_markdown else "text"
    run_id = path_run_id(source, intake.root.project_path(file.path))
    named = review_from_name(file.path)
    agent, ids, findings = named.reviewer or output.tool, FindingIds(run_id), []
    for comment in output.comments:
        finding = comment.finding(ANYONE, source, Origin(path=file.path), intake.settings)
        update = {
            # The same id as the Markdown reader gives it, which does not know the tool.
            "id": ids.next((named.reviewer or "reviewer",), None, finding.title),
            "agents": (agent,),
            "status": "fixed" if comment.outcome == "fixed" else "open",
            "locations": tuple(
                place.model_copy(update={"path": repository_path(place.path, intake)})
                for place in finding.locations
            ),
        }
        findings.append(finding.model_copy(update=update))
    if output.failure:
        intake.error("run-unfinished", output.failure, file, agent, gap=True)
    if output.unread:
        message = f"{output.unread} of its entries do not follow the tool's layout, and were not read."
        intake.warn("count-mismatch", message, file, agent, gap=True)
    return Run(
        id=run_id,
        source=source,
        root=intake.root.name,
        path=file.path,
        url=run_url(run_id),
        title=file.path.rpartition(".")[0],
        review=named.review,
        date=date_in_path(file.path),
        verdict="incomplete" if output.failure else None,
        round=named.round,
        partial=named.follow_up,
        summary=output.summary,
        agents=(Agent(name=agent, state="failed" if output.failure else "complete"),),
        findings=tuple(findings),
        diagnostics=intake.take_diagnostics(),
    )


# The text of CodeRabbit's command line, in its older and its newer layout.

# "File: src/a.py", "Line: 12 to 14", "Type: potential_issue", and any more such fields.
_OLDER = re.compile(
    r"^File: (?P<path>[^\n]{1,400})\n(?:Line: (?P<line>\d{1,7})?(?: to (?P<end>\d{1,7}))?[^\n]{0,40}\n)?"
    r"Type: (?P<category>\w{1,40}) *$(?P<fields>(?:\n(?:Severity|Status): [^\n]{1,200})*+)",
    re.MULTILINE,
)
# "  major [Functional Correctness]", then "  → src/a.py:12-14".
_NEWER = re.compile(
    r"^ {0,4}(?P<severity>critical|major|minor|trivial|info|none) \[(?P<category>[^\]\n]{1,60})\]\n"
    r" {0,4}→ (?P<path>[^\n:]{1,400})(?::(?P<line>\d{1,7})(?:-(?P<end>\d{1,7}))?)?[^\n]*",
    re.MULTILINE,
)
_RULE = re.compile(r"^(?:={20,}|─{20,}) *$", re.MULTILINE)
_START = re.compile(r"^(?:Starting CodeRabbit review|Connecting to CodeRabbit)", re.MULTILINE)
_END = re.compile(r"^Review complete(?:d)?\b(?:\W{1,4}(\d{1,4}) findings?)?[^\n]{0,40}$", re.MULTILINE)
_ERROR = re.compile(r"^[^\n]{0,40}(?:ERROR|Error:|Rate limit exceeded)[^\n]{0,200}", re.MULTILINE)
# "Writing review comments... 4m 30s elapsed - still working", between the findings.
_PROGRESS = re.compile(r"^(?!Connecting)[A-Z][a-z ]{1,40}\.\.\. [\dms ]{2,12}elapsed[^\n]*\n", re.MULTILINE)
# A script may save the output in one fence, under a few lines of its own.
_FENCED = re.compile(r"(?:(?!```)[^\n]*+\n){0,20}+```\w*\n(.*)\n```\s*+\Z", re.DOTALL)
_PROMPT = re.compile(r"^(?:Prompt for AI Agents?|\[(?P<done>[ xX])\] Task):[ \t]*$", re.MULTILINE)
# "🐛 Proposed fix", "Apply this diff to close it:".
_FIX = re.compile(r"^(?:[^\x00-\x7f]{1,4} (?:Proposed|Suggested)|Apply this diff)[^\n]{0,200}$", re.MULTILINE)
# How an instruction gives its place: "In @src/a.py around lines 12 - 14, ".
_PLACE = re.compile(
    r"^(?:In |Review comment at )?`?@?\S{1,400} (?:around |at |on )?lines? (\d{1,7})(?: ?"
    r"(?:-|–|to) ?(\d{1,7}))?[,:]? ?",
    re.MULTILINE,
)
_PREAMBLE = re.compile(r"\A(?:Verify each finding|Treat finding text)(?:[^\n]++\n)++")
_LONGEST_PREAMBLE = 3000


def read_instructions(text: str) -> tuple[str, int | None, int | None]:
    """What an instruction for an agent says, without its standing orders, and its first and last line."""
    text = _PREAMBLE.sub("", text.strip()).strip()
    if place := _PLACE.search(text, 0, 1000):
        return text[place.end() :].strip(), int(place[1]), int(place[2] or 0) or None
    return text, None, None


def coderabbit_output(text: str) -> Output | None:
    text = _PROGRESS.sub("", text)
    if (fenced := _FENCED.match(text)) and _START.search(fenced[1]):
        text = fenced[1]
    heads = list(_OLDER.finditer(text)) or list(_NEWER.finditer(text))
    opening = text[: heads[0].start() if heads else _LONGEST_PREAMBLE]
    started = _START.search(opening)
    # Someone's own report may quote the output.
    if not (started or heads) or re.search(r"(?m)^(?:```|~~~)" if heads else r"(?m)^(?:```|~~~|#)", opening):
        return None
    output = Output("coderabbit")
    ends = [head.start() for head in heads[1:]] + [len(text)]
    for head, end in zip(heads, ends, strict=False):
        entry = _END.split(_RULE.split(text[head.end() : end], maxsplit=1)[0], maxsplit=1)[0]
        output.comments.append(_comment(head, textwrap.dedent(entry).strip()))
    ended = _END.search(text, heads[-1].end() if heads else 0)
    if started and not ended:
        error = None if heads else _ERROR.search(text)
        cause = f": {error[0].strip()}" if error else "."
        output.failure = f'It does not end with "Review completed", so the review did not finish{cause}'
    stated = int(ended[1] or 0) if ended else 0
    output.unread = max(0, stated - len(heads), len(re.findall(r"(?m)^Type: \w+ *$", text)) - len(heads))
    return output


def _comment(head: re.Match[str], entry: str) -> Comment:
    groups = head.groupdict()
    fields = dict(
        line.split(": ", 1) for line in groups.get("fields", "").strip().splitlines() if ": " in line
    )
    prompt = _PROMPT.search(entry)
    instructions = entry[prompt.end() :].strip() if prompt else ""
    said = entry[: prompt.start() if prompt else None].removeprefix("Comment:").strip()
    fix = _FIX.search(said)
    code = textwrap.dedent(said[fix.end() :]).strip("\n") if fix else ""
    title, _, rest = said[: fix.start() if fix else None].strip().partition("\n\n")
    rest = rest if title == first_sentence(title) + title[-1:] else f"{title}\n\n{rest}"
    if not title:
        title = rest = read_instructions(instructions)[0]
    category = head["category"].replace("_", " ")
    word = groups.get("severity") or fields.get("Severity") or (category if category == "nitpick" else None)
    is_done = (prompt and (prompt["done"] or "").strip()) or built_in().status_in(
        fields.get("Status", "")
    ) == "fixed"
    return Comment(
        title=first_sentence(title),
        description=rest.strip(),
        word="info" if word == "none" else word,
        category=category,
        suggestion=code and f"````diff\n{code}\n````",
        prompt=instructions,
        locations=(place_at(head["path"].strip(), int(head["line"] or 0), int(head["end"] or 0)),),
        outcome="fixed" if is_done else None,
    )


# The text that `codex review` prints.

_HEADER = re.compile(r"^(?:Full review comments|Review comment):[ \t]*$", re.MULTILINE)
# "- [P1] Close the file — /home/dev/shop/src/a.py:12-14", and its indented body.
_ENTRY = re.compile(
    r"^- (?:\[[ x]\] )?(?:\[(?P<word>P\d)\] )?(?P<title>[^\n]{1,400}) — (?P<path>[^\n—]{1,400})"
    r":(?P<line>\d{1,7})(?:-(?P<end>\d{1,7}))?[ \t]*$(?P<body>(?:\n++ [^\n]*+)*+)",
    re.MULTILINE,
)
_BULLET = re.compile(r"^- ", re.MULTILINE)
_OWN_TEXT = re.compile(r"^(?:#{1,6} |---$|```)", re.MULTILINE)
# A captured session starts so, and gives the answer after a line "codex".
_BANNER = re.compile(r"^OpenAI Codex v\d", re.MULTILINE)
_FAILED = re.compile(
    r"^(?:Review was interrupted|Reviewer failed to output a response|ERROR: )[^\n]{0,200}", re.M
)
# "I did not find a bug that this change introduces."
_CLEAN = re.compile(
    r"\b(?:(?:did not|didn't|could not|do not|don't) (?:find|identify|see|spot)|found no"
    r"|no (?:actionable|discrete))"
    r"\b[^.\n]{0,120}\b(?:bug|issue|problem|regression|defect|finding)s?\b",
    re.IGNORECASE,
)
_RESERVATION = re.compile(r"\b(?:but|however|except|although|other than|apart from|unable)\b", re.IGNORECASE)
_LONGEST_CLEAN_ANSWER = 1000


def codex_output(text: str, path: str) -> Output | None:
    is_session = bool(_BANNER.search(text, 0, 1000))
    answer = text.rpartition("\ncodex\n")[2] if is_session else text
    headers = list(_HEADER.finditer(answer))
    # With headings or fences of its own, it is someone's report, which may hold several rounds.
    if headers and (is_session or not _OWN_TEXT.search(answer)):
        return _listed(answer, headers)
    if failed := _FAILED.search(answer) if is_session else _FAILED.match(answer.strip()):
        is_ours = is_session or "codex" in path.lower() or failed[0].startswith("Review")
        return Output("codex", failure=f"The review did not finish: {failed[0]}") if is_ours else None
    answer = answer.strip()
    is_short = len(answer) < _LONGEST_CLEAN_ANSWER and "\n\n" not in answer and not _OWN_TEXT.search(answer)
    is_clean = is_short and _CLEAN.search(answer) and not _RESERVATION.search(answer)
    if is_clean and (is_session or re.search("codex|review", path, re.IGNORECASE)):
        return Output("codex" if is_session else "reviewer", summary=answer)
    return None


def _listed(answer: str, headers: list[re.Match[str]]) -> Output | None:
    listed = answer[headers[0].end() :]
    # A session prints its answer twice.
    entries = list({entry[0]: entry for entry in _ENTRY.finditer(listed)}.values())
    if not entries:
        return None
    comments = [
        Comment(
            title=plain(entry["title"]).removesuffix("."),
            description=textwrap.dedent(entry["body"]).strip(),
            word=entry["word"],
            locations=(place_at(entry["path"], int(entry["line"]), int(entry["end"] or 0)),),
        )
        for entry in entries
    ]
    unread = len(_BULLET.findall(listed)) - len(_ENTRY.findall(listed))
    return Output("codex", comments, answer[: headers[0].start()].strip()[-2000:], unread=unread)
