"""Each bot's markup, as a row. It is no contract, so a comment that fits no row is still a finding."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from sitegen.model.scales import Severity
from sitegen.readers.github.markup import without_code

_NEVER = re.compile(r"(?!)")


def _lines(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE | re.IGNORECASE)


def by_importance(score: int) -> Severity:
    """Qodo's and PR-Agent's score from 1 to 10, by their default thresholds."""
    return "high" if score >= 9 else "medium" if score >= 7 else "low"


@dataclass(frozen=True)
class Bot:
    name: str
    logins: re.Pattern[str] = _NEVER  # Without "[bot]".
    mark: re.Pattern[str] = _NEVER  # What only its comments have, for those whose author was not saved.
    # Its labels, which are cut from the text. The groups are `severity` and `category`.
    labels: re.Pattern[str] = _NEVER
    badge: re.Pattern[str] = _NEVER  # The text of an image that rates the comment. The group is `severity`.
    scale: Mapping[str, Severity] = field(default_factory=dict)  # Where its words are not the common ones.
    posted: re.Pattern[str] = _NEVER  # How many threads a review's body says that it opened.
    uncounted: re.Pattern[str] = _NEVER  # A summary that does not say whether it opened any.
    clean: re.Pattern[str] = _NEVER  # A comment that stands for a review with no findings.
    failed: re.Pattern[str] = _NEVER  # A notice that it did not review.


BOTS = (
    Bot(
        "coderabbit",
        logins=_lines(r"coderabbit(?:ai)?"),
        mark=_lines(
            r"<!-- coderabbit-ai-|comment by CodeRabbit|^_[^_\n]{1,60}_ \| _|^\*\*Actionable comments"
        ),
        # "_⚠️ Potential issue_ | _🟠 Major_ | _⚡ Quick win_", "**Major** · **Security** · **Quick win**".
        labels=_lines(
            r"\A(?:_(?P<category>[^_\n]{1,60})_(?: \| _(?P<severity>[^_\n]{1,40})_)?(?: \| _[^_\n]{1,60}_)*+"
            r"|\*\*(?P<severity_>[^*\n]{1,40})\*\* · \*\*(?P<category_>[^*\n]{1,60})\*\*"
            r"(?: · [^·\n]{1,60})*+) *$"
        ),
        scale={"none": "info"},
        posted=_lines(r"^\*\*Actionable comments posted: (\d{1,4})"),
        clean=_lines(r"^No actionable comments were generated"),
        failed=_lines(r"auto-generated comment: (?:rate limited|failure) by coderabbit"),
    ),
    Bot(
        "copilot",
        logins=_lines(r"copilot(?:-pull-request-reviewer)?"),
        mark=_lines(r"<!-- ccr-overview|^Copilot reviewed \d+ out of|^## Copilot review overview"),
        badge=_lines(r"(?P<severity>\w+) severity"),
        posted=_lines(r"(?:and generated|Comments generated:\*\*) (\d{1,4}) (?:comment|new)"),
        failed=_lines(
            r"\ACopilot (?:encountered an error|was(?:n't| not) able to review|was unable to review)"
        ),
    ),
    Bot(
        "codex",
        logins=_lines(r"chatgpt-codex-connector"),
        mark=_lines(r"!\[P\d Badge\]|^### \S{1,8} Codex Review"),
        badge=_lines(r"(?P<severity>P\d) Badge"),
        posted=_lines(r"^Here are some automated review suggestions()"),
        clean=_lines(r"\ACodex Review: Didn.{1,3}t find any"),
        failed=_lines(r"\AYou have reached your Codex usage limits|\ACodex Review: Something went wrong"),
    ),
    Bot(
        "claude",
        logins=_lines(r"claude"),
        mark=_lines(r"<summary>Extended reasoning|^<sub>- If this code review was useful"),
        # "🔴 The lock is never released", "🟡 nit (optional): …".
        labels=_lines(
            r"\A(?P<severity>[🔴🟡🟣]) *(?:\**(?:important|nit|pre-existing)(?: \(optional\))?\**(?::"
            r"| [—-])\**)?"
            r"(?: *\(optional\))?"
        ),
        scale={"🔴": "high", "🟡": "low"},
        clean=_lines(r"\ANo issues found\. Checked for"),
        failed=_lines(
            r"\A\**(?:Claude encountered an error|Code review (?:encountered an error|timed out))"
            r"|\A[#* ]*+(?:\w+ ){0,2}review in progress"
        ),
    ),
    Bot(
        "gemini",
        logins=_lines(r"gemini-code-assist"),
        mark=_lines(r"gstatic\.com/codereviewagent/"),
        badge=_lines(r"(?:(?P<category>security)-)?(?P<severity>critical|high|medium|low)"),
        uncounted=_lines(r"\A## Code Review(?!(?s:.*)\bno (?:\w+ ){0,2}(?:feedback|comments))"),
        failed=_lines(
            r"^> (?:You have reached your daily quota|Gemini (?:encountered an error|is unable to))"
        ),
    ),
    Bot(
        "cursor-bugbot",
        logins=_lines(r"cursor(?:-com)?"),
        mark=_lines(r"<!-- BUGBOT_|<!-- DESCRIPTION START -->"),
        labels=_lines(r"^\*\*(?P<severity>\w+) Severity\*\*$"),
        posted=_lines(r"Bugbot has reviewed your changes[^\n]{0,60}? found (\d{1,4})"),
        clean=_lines(r"Bugbot reviewed your changes and found no"),
        failed=_lines(r"\A\W*(?:<h3>)?Bugbot couldn.{1,3}t run"),
    ),
    Bot(
        "greptile",
        logins=_lines(r"greptile(?:-apps|ai)?"),
        mark=_lines(r"greptile-static-assets|<!-- greptile_|^(?:<h\d>|#+ )Greptile (?:Summary|Overview)"),
        labels=_lines(r"\A\**(?P<category>logic|syntax|style)(?::\**|\**:)"),
        badge=_lines(r"(?P<severity>P\d)"),
        posted=_lines(r"files? reviewed, (\d{1,4}) comment"),
        uncounted=_lines(r"\A(?!(?s:.*)files? reviewed, )"),
        clean=_lines(r"<!-- greptile_summary|Greptile Summary"),
    ),
    Bot(
        "qodo",
        logins=_lines(r"(?:qodo|codiumai|pr-agent)[\w-]*"),
        mark=_lines(
            r"^<h3>Code Review by Qodo|^## (?:Incremental )?PR (?:Reviewer Guide|Code Suggestions)"
            r"|^## PR Compliance Guide|, importance: \d+\]"
        ),
        # "**Suggestion:** … [possible issue, importance: 9]".
        labels=_lines(
            r"\A\*\*Suggestion:\*\*|\[(?P<category>[\w -]{1,40}), importance: (?P<severity>\d\d?)\]"
        ),
        badge=_lines(
            r"(?P<severity>Action required|(?:Remediation|Review) recommended|Advisory|Informational)"
        ),
        scale={
            "action required": "high",
            "remediation recommended": "medium",
            "review recommended": "medium",
            "advisory": "low",
            **{str(score): by_importance(score) for score in range(11)},
        },
        clean=_lines(r"^<h3>Code Review by Qodo|^## (?:Incremental )?PR Reviewer Guide"),
        failed=_lines(r"Qodo reviews are paused|\AFailed to (?:review|generate code suggestions)"),
    ),
    Bot(
        "devin",
        logins=_lines(r"devin-ai-integration"),
        mark=_lines(r"<!-- devin-review-"),
        labels=_lines(r"\A(?P<severity>[🔴🟡📝])"),
        scale={"🔴": "high", "🟡": "medium", "📝": "info"},
        posted=_lines(r"\A\*\*Devin Review\*\* found (\d{1,4})"),
    ),
)

# What people and other bots lead with: "[nitpick]", "**P1:**", "🔴 **High** —", "issue (blocking):".
_WORDS = (
    r"critical|blocker|(?:non-)?blocking|high|major|medium|warning|minor|low|nit(?:pick)?|suggestion|P[0-4]"
)
ANYONE = Bot(
    "",
    labels=_lines(
        rf"\A[^\w\s*\[`]{{0,3}} ?(?:\*{{0,2}}\[(?P<severity>{_WORDS})\](?:\*\*(?=[ :]))?:?"
        rf"|\*\*(?P<severity_>{_WORDS})(?::\*\*|\*\*(?::| [—-]|$))"
        rf"|(?:\w+ \()?(?P<severity__>{_WORDS})\)?(?::| [—-] ))"
    ),
    badge=_lines(r"(?P<severity>critical|high|medium|low|P[0-4])(?: (?:severity|priority|badge))?"),
)
# Claude's dots, by the names that its manual gives them.
DOT_NAMES = {"🔴": "Important", "🟡": "Nit", "🟣": "Pre-existing"}


def bot_named(login: str) -> Bot | None:
    return next((bot for bot in BOTS if bot.logins.fullmatch(login.removesuffix("[bot]"))), None)


def bot_that_wrote(text: str) -> Bot | None:
    """The bot whose markup the text has, outside any code that it quotes."""
    marked = [bot for bot in BOTS if bot.mark.search(text)]
    prose = without_code(text) if marked else ""
    return next((bot for bot in marked if bot.mark.search(prose)), None)
