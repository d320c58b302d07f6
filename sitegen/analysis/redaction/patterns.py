"""Finds credentials and home folders in a text, by their shape or by where they stand."""

import re
import string
from collections.abc import Iterator
from typing import Literal, NamedTuple

# A text that is being searched for secrets, and the spans that are found in it.


class Span(NamedTuple):
    """A stretch of a text that must be removed."""

    start: int
    end: int
    kind: Literal["secret", "home"] = "secret"


class Scan:
    """Runs a pattern only where a plain search finds its first word, which is many times faster."""

    __slots__ = ("folded", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        # Only ASCII is folded, so that positions agree.
        self.folded = (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()

    def matches(self, word: str, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Each match of the pattern that starts where the lower-case word does, in any case."""
        at = self.folded.find(word)
        while at >= 0:
            if match := pattern.match(self.text, at):
                yield match
            at = self.folded.find(word, at + len(word))

    def before(self, at: int, length: int = 64) -> str:
        return self.text[max(0, at - length) : at]


# Tells what only stands in for a secret, and so must stay.

# What stands in for a secret: "${DB_PASSWORD}", "<token>", "...", "xxxx", "your-key-here".
_STAND_IN = re.compile(
    r"(?:\$[{(]|\$[A-Z_]+\Z|\$[a-z_]+\Z|[<{\[]|%[s(]|%\w+%|#\{|~/|\.{0,2}/[\w.-]+/|\w+://).*|.*\$\{.*"
    r"|[\W_xX]*|.{0,8}(?:\.\.\.|…|\*\*\*)|(?i:your[\w -]*|redacted.*)",
    re.DOTALL,
)
_NO_VALUE = frozenset(
    """
    true false null none nil undefined yes no on off string str int bool boolean number bytes text any unknown
    required optional empty unset missing value env include omit same-origin inherit read write
    password pass passwd pwd secret token key
    """.split()  # noqa: SIM905
)


def stands_in(value: str) -> bool:
    return value.lower() in _NO_VALUE or bool(_STAND_IN.fullmatch(value))


# Finds credentials that are known by their shape: providers' tokens and private keys.

# Prefixes that no word has, so whatever follows is a token.
_SHAPES = {
    "GitHub": r"gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}",
    "AWS": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}",
    "Google": r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}",
    "Stripe": r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{12,}|whsec_[A-Za-z0-9+/=]{20,}",
    "Slack": r"(?:xox[abeoprs]|xapp)-(?:\d|[A-Za-z0-9]{10})[A-Za-z0-9-]{10,}",
    "npm": r"npm_[A-Za-z0-9]{30,}",
    "PyPI": r"pypi-AgE[\w-]{20,}",
    "Hugging Face": r"hf_[A-Za-z0-9]{30,}",
    "Shopify": r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32,}",
    "DigitalOcean": r"do[opr]_v1_[a-f0-9]{32,}",
    "Databricks": r"dapi[a-f0-9]{32,}",
    "Twilio": r"SK[a-f0-9]{32}\b",
    "Mailgun": r"key-[a-f0-9]{32}\b",
    "Mailchimp": r"[a-f0-9]{32}-us\d{1,2}\b",
    "Discord": r"[MNO][\w-]{23,25}\.[\w-]{6}\.(?=[a-zA-Z_-]{0,26}\d)[\w-]{27,}",
    "Artifactory": r"AKCp[A-Za-z0-9]{40,}",
    "age": r"AGE-SECRET-KEY-1[A-Z0-9]{20,}",
    "SendGrid": r"SG\.[\w-]{16,64}\.[\w-]{16,}",
    "JSON Web Token": r"eyJ[\w-]{8,2000}+\.(?:eyJ[\w-]{4,}+(?:\.[\w-]+)*|[\w-]*+(?:\.[\w-]{8,})+)",
    "Telegram": r"(?:bot)?\d{8,10}:AA[\w-]{30,}",
}
# Prefixes that names can have too, as in `sk-learn-model-selection`. What follows must look random.
_PREFIXES = {
    "OpenAI, Anthropic and others": "sk- sk_",
    "GitLab": "glpat- glptt- glrt- gldt- gloas- glcbt-",
    "Google OAuth": "ya29.",
    "Groq, xAI, Perplexity, Replicate, NVIDIA": "gsk_ xai- pplx- r8_ nvapi-",
    "Docker, Vault, Doppler, Tailscale": "dckr_pat_ hvs. hvb. dp.pt. dp.st. tskey-",
    "Atlassian, Linear, Notion, Postman, Figma": "ATATT ATBB lin_api_ ntn_ PMAK- figd_",
    "Grafana, Sentry, Supabase": "glsa_ glc_ sntrys_ sntryu_ sbp_",
    "Square, RubyGems": "sq0atp- sq0csp- rubygems_",
}
_ANY_PREFIX = "|".join(re.escape(prefix) for spaced in _PREFIXES.values() for prefix in spaced.split())
# A token starts a word, or follows an escape: "\nghp_...", "%3Dghp_...". So "task-12-cron" holds none.
_TOKEN = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
    rf"(?:{'|'.join(_SHAPES.values())}|(?:{_ANY_PREFIX})(?P<body>[\w-]{{16,}}+(?:\.[\w-]{{2}}\.?\w{{7,}})?=*))",
    re.ASCII,
)
# Ten letters and digits in a row, with both among them or in mixed case: "a8f3k2m9x1", "QwErTyUiOp".
_RUN = re.compile(r"[A-Za-z0-9]{10,}")
_WORDS = re.compile(r"[a-z]{1,19}|[A-Z]?[a-z]{2,}+(?:[A-Z][a-z]{2,}+)++")
_LONG_RUN = b"a" * 18
_TOKEN_BYTES = (string.ascii_lowercase + string.digits + "_-.:+/=").encode()
_AS_RUNS = bytes(ord("a") if byte in _TOKEN_BYTES else ord(" ") for byte in range(256))

# Either edge of a key in PEM form: "-----BEGIN RSA PRIVATE KEY-----".
_EDGE = re.compile(r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
# What stands between the lines of a quoted key: line breaks, real or escaped, quotes and margins.
_BETWEEN = r"""(?:\\+[nr]|<br ?/?>|[\s"'+>#*|,\\-]|//|\d{1,5}[:|\s]){0,80}+"""
_BODY = re.compile(
    rf"(?:{_BETWEEN}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,80}}+"
    r"|(?=[A-Za-z0-9+/]{16}|MI[GHI]|b3Bl)[A-Za-z0-9+/=]++))++"
)
# A full line of a key, where its first edge is cut off or something odd stands before it.
_KEY_LINE = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{60,}")
_LONGEST_KEY = 16_000


def find_tokens(scan: Scan) -> Iterator[Span]:
    runs = scan.folded.encode().translate(_AS_RUNS) + b" "
    at = runs.find(_LONG_RUN)
    while at >= 0:
        end = runs.find(b" ", at)
        for match in _TOKEN.finditer(scan.text, at, end):
            if match["body"] is None or _is_random(match["body"]):
                yield Span(*match.span())
        at = runs.find(_LONG_RUN, end)


def _is_random(body: str) -> bool:
    if any(not _WORDS.fullmatch(run) for run in _RUN.findall(body)):
        return True
    return body not in (body.lower(), body.upper()) and any(map(str.isdigit, body))


def find_private_keys(scan: Scan) -> Iterator[Span]:
    """Whole keys and those cut off at either end. An edge that is only talked about is no key."""
    if "private key" not in scan.folded:
        return
    text = scan.text
    edges = list(_EDGE.finditer(text))
    for previous, edge in zip([None, *edges], edges, strict=False):
        if edge[1] == "BEGIN":
            if body := _BODY.match(text, edge.end()):
                yield Span(edge.start(), body.end())
            continue
        start = max(previous.end() if previous else 0, edge.start() - _LONGEST_KEY)
        start = max(start, text.rfind("```", start, edge.start()))
        line = _KEY_LINE.search(text, start, edge.start())
        if previous and previous[1] == "BEGIN" and start == previous.end():
            if line or _BODY.match(text, start):
                yield Span(previous.start(), edge.end())
        elif line:
            yield Span(line.start(), edge.end())


# Finds credentials by where they stand: in a URL, a header or a command.

# Each is tried where its word starts. The group `value` is the secret.
_PLACES = {
    # "postgres://app:hunter2@db", and a token that stands for the user: "https://3f9a...@host".
    "://": r"://(?:[^\s/:\"'`<>]{0,100}+:(?!\d{1,5}(?:[/?#,)\]]|\s))|(?=[\w-]{20,200}+@))"
    r"(?P<value>[^\s/\"`<>]{1,300}|[^\s@\"`<>]{1,100})@(?=[\w\[$<{])",
    # "Authorization: Bearer 3f9a...", "Authorization: Basic YTpi".
    "authorization": r"(?i:authorization)[\"'\]]{0,2} ?[:=,] ?[\"'`]?(?:(?i:basic|bearer|token|bot) )?"
    r"(?P<value>(?=[\w.~+/-]{0,40}[\d=]|(?<=Basic )\w{0,40}[a-z][A-Z])[\w.~+/-]{8,4000}+=*+)(?!\()",
    "bearer ": r"(?i:bearer) (?P<value>(?=[\w.~+/-]{0,40}\d)[\w.~+/-]{16,4000}+=*+)",
    "cookie: ": r"(?i:cookie): [\w.-]{1,60}=(?P<value>(?=[\w%.+/-]{0,40}\d)[\w%.+/=-]{16,4000}+)",
    # "curl -u ada:hunter2", "mysql -u root -phunter2".
    "curl ": r"curl (?:[^\n]{0,200}? )?(?:-u ?|--user[ =])[\"']?[\w.@-]{1,60}:(?P<value>[^\s\"'`]{1,200})",
    "mysql": r"mysql\w{0,5} (?:[^\n]{0,100}? )?-p[\"']?(?P<value>[^\s\"'`]{4,200})",
    # The secret end of a webhook's address, and the signature that makes a link work.
    "hooks.slack": r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<value>[A-Z][\w/]{16,200})",
    "/webhooks/": r"/webhooks/\d{15,22}/(?P<value>[\w-]{30,200})",
    "sig": r"(?<=[?&-])(?i:sig|signature)=(?P<value>[\w%+/=-]{24,1000})",
}
_PLACE_PATTERNS = {word: re.compile(pattern, re.ASCII) for word, pattern in _PLACES.items()}


def find_placed(scan: Scan) -> Iterator[Span]:
    for word, pattern in _PLACE_PATTERNS.items():
        if word in scan.folded:
            for match in scan.matches(word, pattern):
                if not stands_in(match["value"]):
                    yield Span(*match.span("value"))


# Finds home folders, whose names tell who ran a review.

_SLASH = r"(?:\\{0,4}/|\\{1,4}|%2[Ff]|%5[Cc])"
_NAME = r"\w(?:[\w.@~-]{0,62}\w)?"
# From the folder of homes to the end of the user's name: "home/ada", "Users\Ada Lovelace" before "\src".
_HOME = re.compile(rf"home{_SLASH}(?P<name>{_NAME})")
_USERS = re.compile(
    rf"(?i:users){_SLASH}(?P<name>{_NAME}(?:(?:(?: |%20)[A-Z][\w.'-]{{0,30}}){{1,3}}(?={_SLASH}))?)"
)
# What makes it the top of a disk: "/", "C:\", "/mnt/c/", "/var/". In "src/home/menu" it is not.
_TOP = re.compile(
    r"(?:(?<![\w.~)}\]/\\-])|(?<=://)|(?<=\\[nrt])|(?<=\s-[A-Za-z])|(?<=%[23][0-9A-F])|(?<=://file)|(?<=\.\.))"
    rf"(?:(?P<drive>/?[A-Za-z](?::|%3[Aa])|(?:/mnt|/cygdrive)?/[a-z]|\\\\wsl[\w.$]*\\[\w.-]+)"
    rf"|/var|/usr|/export|/System/Volumes/Data)?{_SLASH}\Z",
    re.ASCII,
)
# A home as coding agents spell it in a folder's name: "projects/-Users-ada-shop".
_FLATTENED = re.compile(r"(?<=[/\\])-(?:Users|home)-\w{1,40}|(?<=[/\\][A-Z]-)-Users-\w{1,40}")
# No person's home: shared folders, and the pages of a web site, such as "/home/index.html".
_NOBODY = re.compile(r"Shared|Public|Default|linuxbrew|index|.*\.(?:html?|php|aspx?|[jt]sx?|vue|css|png|svg)")


def find_homes(scan: Scan) -> Iterator[Span]:
    for word, pattern in (("home", _HOME), ("users", _USERS)):
        if word not in scan.folded:
            continue
        for match in scan.matches(word, pattern):
            top = _TOP.search(scan.text, max(0, match.start() - 48), match.start())
            # Without a drive, "/users/42" is a route.
            is_home = top and (top["drive"] or match[0].startswith(("home", "Users")))
            if top and is_home and not _NOBODY.fullmatch(match["name"]):
                yield Span(top.start(), match.end(), "home")
        for match in scan.matches("-" + word + "-", _FLATTENED):
            yield Span(*match.span(), "home")
