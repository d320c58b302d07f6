"""What a file's path says of its review."""

import re
from dataclasses import dataclass

from sitegen.project import ARCHIVE_FOLDER

REVIEWERS = (
    "claude", "codex", "gemini", "copilot", "coderabbit", "cursor", "chatgpt", "gpt", "opus", "sonnet",
    "haiku", "fable", "grok", "deepseek", "qwen", "kimi", "glm", "mistral", "devin", "greptile", "opencode",
    "critic",
)  # fmt: skip


def _word(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", re.IGNORECASE)


# "round2", "round-2", "pass-3", "iter2", "第2轮".
_ROUND = _word(
    r"(?:round|ronda|раунд|pass|iter|iteration|cycle|rev|attempt)[-_ ]?(\d{1,3})|第(\d{1,3})[轮回]"
)
# "-r2" or "-v2" after a name. At the start it is a topic's number, and "v1.7" is a release.
_SHORT_ROUND = re.compile(r"(?<=[^\W_])[-_. ](?:r(\d{1,2})(?=$|[-_ ])|v(\d{1,2})$)", re.IGNORECASE)
# "follow-up", "recheck", "复审".
_FOLLOW_UP = _word(r"follow[-_ ]?up|re[-_]?(?:check|review|audit|verify)|delta|复审|复查|再レビュー")
# "codex", "gpt-5.2", "claude-opus".
_REVIEWER = _word(rf"(?:{'|'.join(REVIEWERS)})(?:-?\d(?:\.\d)?o?)?(?:-(?:opus|sonnet|haiku))?")
# What a word leaves when it is cut out: "--" in "login--review".
_SEPARATORS = re.compile(r"[-_. ]{2,}")
# "2026-03-31", "20260331".
_DAY = re.compile(r"20\d\d-?\d\d-?\d\d")
# A time of day after a date: "-0207" in "login-2026-05-03-0207".
_STAMP = re.compile(r"20\d\d-?\d\d-?\d\d[-_T](?:[01]\d|2[0-3])-?[0-5]\d(?:-?[0-5]\d)?Z?(?![^\W_])")
_GENERIC = frozenset({"", "review", "reviews", "code-review", "code_review"})


@dataclass(frozen=True, slots=True)
class ReviewName:
    """Only rounds and reviewers of one target share a `review`."""

    review: str
    round: int | None = None
    reviewer: str | None = None
    follow_up: bool = False


def review_from_name(path: str) -> ReviewName:
    """Read a path relative to its root, such as `login/round2-codex.md`.

    A date stays in the name: files that differ by date alone usually review different changes.
    One with a time of day is a tool's stamp on a round, and goes where a subject is left without it.
    """
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    number, reviewer, follow_up = None, None, False
    kept = []
    for part in (*(folder for folder in folders if not ARCHIVE_FOLDER.fullmatch(folder)), stem):
        if match := _ROUND.search(part):
            number, part = int(match[1] or match[2]), _without(part, match)
        if match := _FOLLOW_UP.search(part):
            follow_up, part = True, _without(part, match)
        if match := _reviewer(part):
            reviewer, part = match[0].lower(), _without(part, match)
        match = _SHORT_ROUND.search(part)
        if number is None and match and _DAY.sub("", part[: match.start()]).strip("-_. "):
            number, part = int(match[1] or match[2]), _without(part, match)
        if (match := _STAMP.search(part)) and _names_a_subject(_without(part, match)):
            part = _without(part, match)
        kept.append(part)
    review = "/".join(part for part in kept[:-1] if part)
    if not review or kept[-1].lower() not in _GENERIC:
        review = f"{review}/{kept[-1]}".strip("/")
    return ReviewName(review or "review", number, reviewer, follow_up)


def _names_a_subject(name: str) -> bool:
    return name.lower() not in _GENERIC and not name.lower().startswith(("audit", "run", "report"))


def _reviewer(part: str) -> re.Match[str] | None:
    """A name at either end, or beside "review". Elsewhere it is the subject: `add-codex-adapter`."""
    for match in _REVIEWER.finditer(part):
        before = _DAY.sub("", part[: match.start()]).strip("-_. ").lower()
        after = _DAY.sub("", part[match.end() :]).strip("-_. ").lower()
        if (
            not after
            or after.startswith(("review", "audit", "code-review"))
            or before.endswith(("review", "by"))
        ):
            return match
        if not before and after.endswith(("review", "audit", "findings")) and len(after) < 20:
            return match
    return None


def _without(part: str, match: re.Match[str]) -> str:
    return _SEPARATORS.sub("-", part[: match.start()] + part[match.end() :]).strip("-_. ")
