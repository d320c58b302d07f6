"""Finds credentials that are known by their shape: providers' tokens and private keys."""

import re
import string
from collections.abc import Iterator

from sitegen.analysis.redaction.scan import Scan, Span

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
