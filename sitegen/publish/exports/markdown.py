"""A summary for a pull-request comment, a job summary or release notes."""

from collections import Counter
from collections.abc import Iterator

from sitegen.analysis.gate import doubts_of_reviews
from sitegen.analysis.phrases import adjective, by_severity, counted
from sitegen.model import History, Issue, Run
from sitegen.model.dates import moment
from sitegen.model.finding import place_text
from sitegen.model.history import all_diagnostics
from sitegen.model.scales import SEVERITIES, SOURCE_NAMES
from sitegen.project import Project
from sitegen.publish.exports.comment_text import code, prose
from sitegen.publish.exports.leads import with_leads

# Escaping can make text five times as long, and GitHub refuses a comment of over 65,536 characters.
_MOST_ISSUES = 20
_MOST_FIXED = 10
_TITLE_LENGTH = 160
_PATH_LENGTH = 120
_REASON_LENGTH = 300


def export_markdown(history: History, project: Project) -> Iterator[bytes]:
    blocks = [f"## Code review: {prose(project.title, _TITLE_LENGTH)}"]
    if history.runs:
        newest = history.runs[-1]
        blocks += [*_verdict(newest), *_counts(history, newest), *_caveats(history)]
        blocks += [*_open_issues(history, newest), *_fixed_issues(history, newest)]
    else:
        blocks += ["No review run was found.", *_caveats(history)]
    yield ("\n\n".join(blocks) + "\n").encode()


def _verdict(run: Run) -> Iterator[str]:
    if run.gate:
        yield f"**The newest run {'passes' if run.gate.passed else 'is blocked by'} the gate.**"
        if run.gate.reasons:
            yield "\n".join(f"- {prose(reason, _REASON_LENGTH)}" for reason in run.gate.reasons)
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


def _counts(history: History, run: Run) -> Iterator[str]:
    rows = {
        "Findings of the newest run": run.counts,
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


def _caveats(history: History) -> Iterator[str]:
    sentences = doubts_of_reviews(history)
    if errors := sum(item.level == "error" for item in all_diagnostics(history)):
        sentences.append(f"The artifacts have {counted(errors, 'error')}: see `sitegen check`.")
    if sentences:
        yield f"> **There may be more.** {' '.join(sentences)}"


def _open_issues(history: History, run: Run) -> Iterator[str]:
    still_open = [issue for issue in history.issues if issue.is_open]
    issues = [issue for issue, *_ in with_leads(history, still_open) if not issue.withheld]
    # A pull request is about its own run, so the backlog must not crowd that out.
    reported = {finding.issue for finding in run.findings}
    own = [issue for issue in issues if issue.id in reported]
    yield from _section("Open in the newest run", own, _MOST_ISSUES)
    earlier = [issue for issue in issues if issue.id not in reported]
    yield from _section("Open from earlier runs", earlier, max(_MOST_ISSUES - len(own), _MOST_ISSUES // 4))
    if withheld := [issue.severity for issue in still_open if issue.withheld]:
        yield f"Withheld: {counted(len(withheld), 'open issue')} ({by_severity(withheld)})."


def _fixed_issues(history: History, run: Run) -> Iterator[str]:
    ids = set(run.changes.fixed)
    fixed = [
        issue for issue in history.issues if issue.id in ids and issue.state == "fixed" and not issue.withheld
    ]
    yield from _section("Fixed in the newest run", fixed, _MOST_FIXED)


def _section(heading: str, issues: list[Issue], most: int) -> Iterator[str]:
    if issues:
        yield f"### {heading}"
        rest = [f"- and {len(issues) - most:,} more"] if len(issues) > most else []
        yield "\n".join([*map(_item, issues[:most]), *rest])


def _item(issue: Issue) -> str:
    notes = []
    if issue.path:
        path = issue.path if len(issue.path) <= _PATH_LENGTH else f"…{issue.path[-_PATH_LENGTH:]}"
        notes.append(code(place_text(path, issue.line), _TITLE_LENGTH))
    if issue.is_open:
        flags = {
            "came back": issue.regressed,
            "needs a human look": issue.state == "needs_review",
            "probably fixed": issue.code in ("changed", "missing"),
        }
        notes += [flag for flag, holds in flags.items() if holds]
    line = f"- **{adjective(issue.severity).capitalize()}** {prose(issue.title, _TITLE_LENGTH)}"
    return f"{line} ({', '.join(notes)})" if notes else line
