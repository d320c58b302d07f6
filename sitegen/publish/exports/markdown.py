"""A summary for a pull-request comment, a job summary or release notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from sitegen.analysis.gate import SHIP_WORDS, doubts_of_reviews
from sitegen.analysis.release import new_to_project
from sitegen.model import History, Issue, Release, Run
from sitegen.model.dates import moment
from sitegen.model.finding import place_text
from sitegen.model.history import all_diagnostics
from sitegen.model.scales import SEVERITIES, SEVERITY_RANK, SOURCE_NAMES
from sitegen.project import Project
from sitegen.publish.exports import with_leads
from sitegen.text.encoding import plain_line
from sitegen.text.phrases import adjective, by_outlook, by_severity, counted

# Escaping can make text five times as long, and GitHub refuses a comment of over 65,536 characters.
_MOST_ISSUES = 20
_MOST_FIXED = 10
_TITLE_LENGTH = 160
_PATH_LENGTH = 120
_REASON_LENGTH = 300


def export_markdown(history: History, project: Project) -> Iterator[bytes]:
    blocks = [f"## Code review: {prose(project.title, _TITLE_LENGTH)}"]
    blocks += _ship(history)
    if history.release:
        blocks += _since(history, history.release)
    elif history.runs:
        newest = history.runs[-1]
        judged = history.newest_gate.runs if history.newest_gate else (newest.id,)
        runs = [run for run in history.runs if run.id in judged]
        blocks += [*_gate(history), *_newest(runs[-1]), *_counts(history, runs), *_caveats(history)]
        blocks += [*_open_issues(history, runs), *_fixed_issues(history, runs)]
    else:
        blocks += ["No review run was found.", *_caveats(history)]
    yield ("\n\n".join(blocks) + "\n").encode()


def _ship(history: History) -> Iterator[str]:
    if history.ship and (history.runs or history.release):
        yield f"**Can we ship? {SHIP_WORDS[history.ship.answer]}.**"
        yield _bullets(history.ship.reasons)


def _bullets(reasons: Iterable[str]) -> str:
    return "\n".join(f"- {prose(reason, _REASON_LENGTH)}" for reason in reasons)


def _since(history: History, release: Release) -> Iterator[str]:
    """A status report: what a bundle with the same `--since` opens on."""
    lists = {"Found": release.found, "Worse": release.worse, "Closed": release.closed}
    totals = ", ".join(f"{len(ids):,} {name.lower()}" for name, ids in lists.items())
    yield (
        f"**Since {code(release.since, _PATH_LENGTH)}:** {counted(len(history.runs), 'new run')}. "
        f"Issues: {totals}, {len(release.left_open):,} left open."
    )
    yield from _caveats(history)
    changed = {key for ids in lists.values() for key in ids}
    lists["Still open from before"] = tuple(key for key in release.left_open if key not in changed)
    issues = {issue.id: issue for issue in history.issues if not issue.withheld}
    for heading, ids in lists.items():
        own = sorted((issues[key] for key in ids if key in issues), key=_urgency)
        yield from _section(heading, own, _MOST_ISSUES if heading == "Found" else _MOST_FIXED, states=True)
    yield from _withheld(history)


def _urgency(issue: Issue) -> tuple[bool, int]:
    return not issue.is_open, SEVERITY_RANK[issue.severity]


def _gate(history: History) -> Iterator[str]:
    if gate := history.newest_gate:
        subject, passes, blocked = "The newest run", "passes", "is blocked by"
        if len(gate.runs) > 1:
            subject, passes, blocked = (
                f"The {len(gate.runs):,} runs that may be the newest",
                "pass",
                "are blocked by",
            )
        yield f"**{subject} {passes if gate.passed else blocked} the gate.**"
        if gate.reasons:
            yield _bullets(gate.reasons)


def _newest(run: Run) -> Iterator[str]:
    date = moment(run.date).date().isoformat() if run.date else "undated"
    verdict = (run.verdict or "none given").replace("_", " ")
    title = prose(run.title, _TITLE_LENGTH)
    yield f"Newest run: {title} ({SOURCE_NAMES[run.source]}, {date}). Verdict: {verdict}."
    if run.changes.previous:
        changes = run.changes
        lists = {
            "new": changes.new,
            "back": changes.back,
            "unchanged": changes.unchanged,
            "fixed": changes.fixed,
            "not reported again": changes.gone,
            "not rechecked": changes.not_rechecked,
        }
        parts = ", ".join(f"{len(ids):,} {name}" for name, ids in lists.items() if ids)
        yield f"Issues since the review's previous run: {parts or 'none'}."
    else:
        new = counted(len(new_to_project(run)), "issue is", "issues are")
        yield f"This review has no earlier run. {new} new to the project."


def _counts(history: History, runs: list[Run]) -> Iterator[str]:
    rows = {
        f"Findings of {_the_newest(runs)}": sum((run.counts for run in runs), Counter()),
        f"Open issues after {counted(len(history.runs), 'run')}": Counter(
            issue.severity for issue in history.issues if issue.is_open
        ),
    }
    shown = [name for name in SEVERITIES if name in SEVERITIES[:4] or any(row[name] for row in rows.values())]
    table = [
        ["", *(adjective(name).capitalize() for name in shown), "Total"],
        [":--", *["--:"] * (len(shown) + 1)],
        *([label, *(f"{row[name]:,}" for name in shown), f"{row.total():,}"] for label, row in rows.items()),
    ]
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in table)
    if outlooks := by_outlook(issue.outlook for issue in history.issues):
        yield f"Of the open issues: {outlooks}."


def _caveats(history: History) -> Iterator[str]:
    sentences = doubts_of_reviews(history)
    if errors := sum(item.level == "error" for item in all_diagnostics(history)):
        sentences.append(f"The artifacts have {counted(errors, 'error')}: see `sitegen check`.")
    if sentences:
        yield f"> **There may be more.** {' '.join(sentences)}"


def _the_newest(runs: list[Run]) -> str:
    return "the newest runs" if len(runs) > 1 else "the newest run"


def _open_issues(history: History, runs: list[Run]) -> Iterator[str]:
    still_open = [issue for issue in history.issues if issue.is_open]
    issues = [issue for issue, *_ in with_leads(history, still_open) if not issue.withheld]
    # A pull request is about its own run, so the backlog must not crowd that out.
    reported = {finding.issue for run in runs for finding in run.findings}
    own = [issue for issue in issues if issue.id in reported]
    yield from _section(f"Open in {_the_newest(runs)}", own, _MOST_ISSUES)
    earlier = [issue for issue in issues if issue.id not in reported]
    yield from _section("Open from earlier runs", earlier, max(_MOST_ISSUES - len(own), _MOST_ISSUES // 4))
    yield from _withheld(history)


def _withheld(history: History) -> Iterator[str]:
    if withheld := [issue.severity for issue in history.issues if issue.is_open and issue.withheld]:
        yield f"Withheld: {counted(len(withheld), 'open issue')} ({by_severity(withheld)})."


def _fixed_issues(history: History, runs: list[Run]) -> Iterator[str]:
    ids = {key for run in runs for key in run.changes.fixed}
    fixed = [
        issue for issue in history.issues if issue.id in ids and issue.state == "fixed" and not issue.withheld
    ]
    yield from _section(f"Fixed in {_the_newest(runs)}", fixed, _MOST_FIXED)


def _section(heading: str, issues: list[Issue], most: int, *, states: bool = False) -> Iterator[str]:
    if issues:
        yield f"### {heading}"
        rest = [f"- and {len(issues) - most:,} more"] if len(issues) > most else []
        yield "\n".join([*(_item(issue, states) for issue in issues[:most]), *rest])


def _item(issue: Issue, with_state: bool) -> str:
    notes = []
    if issue.path:
        path = issue.path if len(issue.path) <= _PATH_LENGTH else f"…{issue.path[-_PATH_LENGTH:]}"
        notes.append(code(place_text(path, issue.line), _TITLE_LENGTH))
    if issue.is_open:
        flags = {
            "came back": issue.regressed,
            "needs a human look": issue.state == "needs_review",
            "likely fixed": issue.outlook == "likely_fixed",
            "confirmed": issue.outlook == "confirmed",
        }
        notes += [flag for flag, holds in flags.items() if holds]
    elif with_state:
        notes.append("not reported again" if issue.state == "gone" else issue.state)
    line = f"- **{adjective(issue.severity).capitalize()}** {prose(issue.title, _TITLE_LENGTH)}"
    return f"{line} ({', '.join(notes)})" if notes else line


# A reviewer's words as Markdown that a forge shows as written, and that notifies and links nothing.

# Backslashes don't stop mentions and references, which are found after rendering. This character does.
_BREAK = "\u200b"
_CODE_SPAN = re.compile(r"`([^`]+)`")  # "`retry()`"
_PUNCTUATION = re.compile(r"[\\`*_\[\]|~$]")  # What Markdown takes for markup: the "*" of "*args".
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Where to part what would become a link or picture: "#12", "!12", "GH-12", "www.", "://", ":+1:", a commit.
_LINKING = re.compile(
    r"(?<=[#!%])(?=\w)|(?<=[A-Za-z]-)(?=\d)|(?<=www)(?=\.)|(?<=:)(?=[\w+/-])"
    r"|(?<=\b[0-9a-f]{4})(?=[0-9a-f]{3,36}\b)",
    re.IGNORECASE,
)
# Bots search a comment's source for their name, so these are parted even in code: "@dependabot", "<!--".
_SUMMONING = re.compile(r"(?<=[@<])(?=\S)")


def prose(text: str, limit: int) -> str:
    """One line that does not start the line it stands in. Backticks mark code."""
    parts = _CODE_SPAN.split(_one_line(text, limit))
    pieces = [code(part, limit) if odd % 2 else _escaped(part) for odd, part in enumerate(parts)]
    # Two spans that touch would read as one with a longer fence.
    return "".join(piece or _BREAK * (0 < at < len(pieces) - 1) for at, piece in enumerate(pieces))


def code(text: str, limit: int) -> str:
    shown = _SUMMONING.sub(_BREAK, _one_line(text, limit)).replace("`", "'")
    return f"`{shown or ' '}`"


def _one_line(text: str, limit: int) -> str:
    line = plain_line(text)
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def _escaped(text: str) -> str:
    text = _LINKING.sub(_BREAK, text.replace("@", f"@{_BREAK}"))
    return _PUNCTUATION.sub(r"\\\g<0>", text).translate(_ENTITIES)
