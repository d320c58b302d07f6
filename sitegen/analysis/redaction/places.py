"""Finds credentials by where they stand: in a URL, a header or a command."""

import re
from collections.abc import Iterator

from sitegen.analysis.redaction.scan import Scan, Span
from sitegen.analysis.redaction.stand_ins import stands_in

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
