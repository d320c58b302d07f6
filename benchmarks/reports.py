"""Findings as the Markdown that reviewers write."""

import textwrap
from collections.abc import Iterable, Sequence

from benchmarks.history import Claim, Review

SEVERITIES = ("critical", "high", "medium", "low")


def place(claim: Claim) -> str:
    return f"`{claim.problem.path}:{claim.line}`"


def fenced_snippet(claim: Claim) -> str:
    return f"```{claim.problem.language}\n{claim.problem.snippet}\n```"


def listed_finding(label: str, claim: Claim) -> str:
    """A finding whose fields are a list's items."""
    return (
        f"### {label} {claim.title}\n\n- **Location**: {place(claim)}\n"
        f"- **Category**: {claim.problem.category}\n- **Description**: {claim.description}\n"
        f"- **Fix**: {textwrap.indent(claim.fix, '  ').lstrip()}\n"
    )


def full_finding(number: int, claim: Claim) -> str:
    """A finding in paragraphs, with its code."""
    return (
        f"### {number}. [{SEVERITIES[claim.problem.rank].title()}] {claim.title}\n\n"
        f"**Location:** {place(claim)}\n\n{claim.description}\n\n{fenced_snippet(claim)}\n\n"
        f"**Fix:** {claim.fix}\n"
    )


def severity_table(claims: Sequence[Claim]) -> str:
    ranks = [claim.problem.rank for claim in claims]
    rows = (f"| {name.title()} | {ranks.count(rank)} |\n" for rank, name in enumerate(SEVERITIES))
    return "| Severity | Count |\n|---|---|\n" + "".join(rows)


def long_review(review: Review) -> str:
    """The findings with an index, background, praise and an action plan, as thorough agents write."""
    claims = list(enumerate(review.claims, 1))
    parts = [
        *(full_finding(n, claim) for n, claim in claims),
        "## Overview\n\n| # | Severity | Finding | Where |\n|---|---|---|---|",
        *(
            f"| {n} | {SEVERITIES[c.problem.rank].title()} | {c.title.replace('|', '/')} | {place(c)} |"
            for n, c in claims
        ),
        "\n## Background\n",
        *(f"{draft.description}\n" for draft in review.drafts[::2]),
        "## What is done well\n",
        *(
            f"- **{c.problem.symbol}** — {remark}"
            for (_, c), remark in zip(claims, review.remarks, strict=True)
        ),
        "\n## Action plan\n",
        *(f"{n}. [ ] {claim.title} (#{n})" for n, claim in claims),
    ]
    return report(f"Code review: {review.branch}", review, review.claims, parts) + "\n"


def report(title: str, review: Review, claims: Sequence[Claim], findings: Iterable[str]) -> str:
    head = f"# {title}\n\n- **Date**: {review.time:%Y-%m-%d}\n- **Branch**: {review.branch}\n"
    summary = f"## Summary\n\n{review.remarks[0]}\n\n{severity_table(claims)}"
    return "\n".join([head, summary, "## Findings\n", *findings])
