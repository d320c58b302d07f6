"""Severity words, and what each source means by them."""

from sitegen.model.scales import Severity, Source
from sitegen.project.settings import Settings

_WORDS: dict[Severity, tuple[str, ...]] = {
    "critical": ("critical", "p0", "blocker"),
    "high": ("high", "p1", "major", "important", "error"),
    "medium": ("medium", "p2", "moderate", "warning", "med"),
    "low": ("low", "p3", "p4", "minor", "nit", "suggestion", "note"),
    "info": ("info", "informational"),
}
COMMON_WORDS: dict[str, Severity] = {word: severity for severity, words in _WORDS.items() for word in words}
# What agents write where no contract holds them to a scale: in JSON of their own, or over a group.
_LOOSE: dict[Severity, tuple[str, ...]] = {
    "critical": ("blocking", "blockers", "bloqueante"),
    "high": ("must fix", "importante"),
    "medium": ("warn", "warnings", "should fix"),
    "low": (
        "nitpick",
        "nits",
        "trivial",
        "suggestions",
        "nice to have",
        "non blocking",
        "non critical",
        "menor",
    ),
}
LOOSE_WORDS: dict[str, Severity] = {word: severity for severity, words in _LOOSE.items() for word in words}
_OWN_WORDS: dict[Source, dict[str, Severity]] = {
    "reviewctl": LOOSE_WORDS,
    "review-council": {"p1": "critical", "p2": "high", "p3": "low", "nice to have": "low"},
}


def severity_of(word: str | None, source: Source, settings: Settings) -> Severity:
    """What the word counts as: by the user's remapping, else by the source's scale, else `unknown`."""
    key = (word or "").strip().casefold()
    return (
        settings.severity.get(source, {}).get(key)
        or _OWN_WORDS.get(source, {}).get(key)
        or COMMON_WORDS.get(key, "unknown")
    )
