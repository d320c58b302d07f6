"""Small reviews and scans on disk, for the tests of the gate and of `--since`."""

from tests.support import cli, commit_all, git, write

PROBLEMS = {
    "sql": ("SQL injection in the login query", "src/login.py:12"),
    "race": ("Two workers can charge one order twice", "src/pay.py:40"),
    "leak": ("The export never closes its cursor", "src/export.py:7"),
}


def review(date=None, *, reviewer=None, **severities):
    """A Markdown review with those of the problems above that are named."""
    lines = [
        "# Code review",
        f"**Date:** {date}" if date else "",
        f"**Reviewer:** {reviewer}" if reviewer else "",
    ]
    lines.append("## Findings" if severities else "**Verdict:** approve\n\n## Findings\n\nNo findings.")
    for number, (name, severity) in enumerate(severities.items(), 1):
        title, place = PROBLEMS[name]
        lines += [f"### F{number} — {severity} — {title}", f"- **Location:** `{place}`\n- **Fix:** Mend it."]
    return "\n\n".join(filter(None, lines)) + "\n"


def scan(tool, *, finds=False, time=None, **fields):
    """One run of a SARIF log."""
    result = {"ruleId": "sql", "level": "error", "message": {"text": "A query is built from text"}}
    times = {"invocations": [{"startTimeUtc": time, "executionSuccessful": True}]} if time else {}
    return {"tool": {"driver": {"name": tool}}, "results": [result] * finds, **times, **fields}


def log(*runs):
    return {"version": "2.1.0", "runs": runs}


def add(repo, files, day=None):
    """Write the reviews, and commit them on that day of March 2026."""
    write(repo / "docs/reviews", files)
    return commit_all(repo, f"2026-03-{day:02}T12:00:00Z") if day else None


def blocks(*arguments):
    result = cli("gate", *arguments)
    assert result.exit_code in (0, 1), result.stderr
    return result.exit_code == 1


def shallow_clone(repo, depth=1):
    clone = repo.with_name(f"{repo.name}-{depth}")
    git(repo, "clone", "--depth", str(depth), "--no-single-branch", repo.as_uri(), str(clone))
    return clone
