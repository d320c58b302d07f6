"""Finds home folders, whose names tell who ran a review."""

import re
from collections.abc import Iterator

from sitegen.analysis.redaction.scan import Scan, Span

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
