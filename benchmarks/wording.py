"""Made-up review prose and code, as long and as varied as a real project's.

The lengths, shares and punctuation follow the agents' findings in 29 Ultra Review runs of rocky2431/anima.
"""

import itertools
from collections.abc import Sequence
from random import Random

DESCRIPTION_LENGTH = (450, 120)  # Mean and standard deviation, in characters.
FIX_LENGTH = (320, 150)
SHARE_WITH_CODE_SPANS = 0.35
SHARE_OF_FIXES_WITH_CODE = 0.24

VERBS = [
    "load", "save", "parse", "build", "send", "fetch", "merge", "resolve", "validate", "schedule", "encode",
    "refresh", "register", "apply", "sync", "render", "publish", "cancel", "retry", "flush", "index",
    "track", "create", "update", "remove", "collect", "normalize", "dispatch", "restore",
]  # fmt: skip
NOUNS = [
    "order", "invoice", "session", "token", "queue", "cache", "payload", "account", "report", "schema",
    "channel", "message", "client", "record", "batch", "cursor", "config", "worker", "event", "profile",
    "route", "budget", "ledger", "snapshot", "bucket", "lease", "quota", "manifest", "webhook", "receipt",
    "tenant", "policy", "shipment", "coupon", "audit", "digest", "upload", "thread", "metric", "window",
    "handler", "store", "filter",
]  # fmt: skip
_COMMON = [
    "error", "value", "caller", "test", "type", "state", "field", "result", "input", "default", "failure",
    "request", "response", "path", "module", "function", "timeout", "limit", "check", "branch", "contract",
    "boundary", "retry", "log", "string", "number", "list", "key", "lock", "interface",
]  # fmt: skip
_SYLLABLES = [
    "ba", "con", "de", "fi", "gra", "hu", "in", "jo", "ka", "lo", "mer", "ne", "or", "pli", "qua", "re",
    "sto", "tra", "ul", "ven", "wi", "xe", "yo", "zan",
]  # fmt: skip
# Real reviews have a long tail of words that few findings use.
_RARE = ["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=3)][::3]
_VOCABULARY = _COMMON + NOUNS + _RARE
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(_VOCABULARY) + 1)))

# Each category's faults, each in several wordings.
FAULTS = {
    "security": (
        ("trusts unescaped", "does not escape", "passes on unsanitized"),
        ("skips the access check on", "has no access check for", "allows unchecked access to"),
    ),
    "error-handling": (
        ("swallows errors from", "silently ignores errors in", "hides errors of"),
        ("has no timeout for", "waits without timeout on", "lacks a timeout on"),
        ("returns null on a failed", "masks with null a failed", "gives null for a failed"),
    ),
    "test-quality": (
        ("has no test for", "is untested for", "lacks tests of"),
        ("is tested with a mocked", "only has mock tests of", "mocks away the"),
    ),
    "type-design": (("casts away the type of", "uses an unsafe cast on", "casts unchecked"),),
    "performance": (("loops over every", "rescans each", "does a full scan of"),),
    "simplification": (("duplicates the logic of", "repeats the code for", "has duplicate code for"),),
    "comments": (("has a stale comment on", "misdescribes", "keeps outdated docs of"),),
}
_CLAIMS = (
    "The {symbol} function reads the {own} {word} before the {word} is ready, so the {own} can be stale.",
    "When the {own} {word} fails, {symbol} goes on with an empty {word} and the caller never learns of it.",
    "This differs from {other}, which checks the {word} first (line {number}).",
    "Each {own} is written to the {word} {word} without its {own}, which breaks the {word} contract.",
    "With more than {number} {own} entries the {word} grows until the {word} {word} gives up.",
    "Nothing in {other} guards against a missing {own}, and the {word} treats it as a valid {word}.",
    "A second {word} that arrives during {symbol} overwrites the {own} {own} of the first.",
    "The declared type Promise<{Own}> suggests that the {word} is always present, but it is not.",
    "In production this shows as a {word} {word} with no trace of the {own} that caused it.",
    "The {own} and the {own} are compared as a {word}, although {other} stores them as a {word}.",
    "If {symbol}() throws (e.g., on a half-written {word}), the {own}'s {word} is left as '{word}'.",
    "The {own}_{word} field is typed as Record<string, {Own}[]> | null, yet {other}() indexes it directly.",
    "It runs {number} * {own}.length times per {word} -- see {word}-{own}.ts:{number} -- for no {word}.",
    'Callers pass {{ {own}: "{word}", {word}: [] }}, so the check `{own} >= {number} && !{word}` is dead.',
)
_ADVICE = (
    "Check the {own} {word} at the start of {symbol} and return a typed {word} error.",
    "Move the {own} handling into {other}, so that each {word} goes through one {word}.",
    "Add a test in which the {own} {word} fails after {number} attempts.",
    "Log the {own} with its {word} and {word} before passing it on.",
    "Replace the {word} with a {own} {word} that is bounded by MAX_{OWN}.",
    "Pass the {own} explicitly instead of reading it from the shared {word}.",
    "Use a union: `type {Own} = '{word}' | '{word}' | '{word}'`, and narrow it in {symbol}().",
    "Either (1) wrap it in try/catch, or (2) return Result<{Own}, Error>: {other}(() => {own}[0]).",
)
_TYPESCRIPT = (
    "const {own} = await this.{symbol}({word})",
    "if (!{own}?.{word}) {{",
    "  return {other}({own}, {number})",
    "}}",
    "for (const {word} of {own}.items) {{",
    "  this.{own}.set('{word}', {word})",
    "export function {symbol}({own}: {Own}): void {{",
    "}} catch (error) {{",
    "  // keep the {own} {word} for later",
    "  log.warn(`{word} ${{{own}.id}} failed`)",
)
_PYTHON = (
    "{own} = await self.{symbol}({word})",
    "if not {own}.{word}:",
    "    return {other}({own}, {number})",
    "for {word} in {own}.items():",
    '    self.{own}["{word}"] = {word}',
    "def {symbol}({own}: {Own}) -> None:",
    "    # keep the {own} {word} for later",
)
_CODE = {"typescript": _TYPESCRIPT, "python": _PYTHON}


def identifier(random: Random) -> str:
    return random.choice(VERBS) + random.choice(NOUNS).title() + random.choice(("", *_COMMON)).title()


def subject_words(random: Random) -> tuple[str, ...]:
    return (random.choice(NOUNS), random.choice(_RARE), random.choice(_COMMON), random.choice(_RARE))


class Writer:
    """Writes about one problem. Its symbol and subject words recur; all else is drawn anew."""

    def __init__(self, random: Random, symbol: str, subject: Sequence[str]) -> None:
        self._random, self._symbol, self._subject = random, symbol, subject
        self._tick = ""

    def title(self, fault: Sequence[str]) -> str:
        words = self._random.sample(self._subject, 3)
        return f"{self._symbol} {self._random.choice(fault)} {' '.join(words)}"[:80]

    def description(self) -> str:
        return self._prose(_CLAIMS, self._random.gauss(*DESCRIPTION_LENGTH))

    def fix(self, language: str) -> str:
        prose = self._prose(_ADVICE, self._random.gauss(*FIX_LENGTH))
        if self._random.random() >= SHARE_OF_FIXES_WITH_CODE:
            return prose
        code = self.code(language, self._random.randint(4, 12))
        # Reviewers seldom fence the code that they suggest.
        return (
            f"{prose}\n\n```{language}\n{code}\n```" if self._random.random() < 0.1 else f"{prose}\n\n{code}"
        )

    def remark(self) -> str:
        return self._prose(_CLAIMS, 135)

    def code(self, language: str, lines: int) -> str:
        self._tick = ""
        return "\n".join(line.format_map(self) for line in self._random.choices(_CODE[language], k=lines))

    def sentence(self) -> str:
        return self._prose(_CLAIMS, 1)

    def _prose(self, sentences: Sequence[str], length: float) -> str:
        self._tick = "`" if self._random.random() < SHARE_WITH_CODE_SPANS else ""
        text = ""
        while len(text) < max(length - 45, 1):  # The last sentence overshoots by half of itself.
            text += self._random.choice(sentences).format_map(self) + " "
        return text.rstrip()

    def __getitem__(self, slot: str) -> str:
        """Fills a slot of a sentence or a line of code."""
        if slot == "word":
            return self._random.choices(_VOCABULARY, cum_weights=_ZIPF)[0]
        if slot == "number":
            return str(self._random.randint(2, 400))
        if slot in ("symbol", "other"):
            return f"{self._tick}{self._symbol if slot == 'symbol' else identifier(self._random)}{self._tick}"
        own = self._random.choice(self._subject)
        return {"own": own, "Own": own.title(), "OWN": own.upper()}[slot]
