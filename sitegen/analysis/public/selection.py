"""Decides which issues are withheld, and which others could give them away."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from sitegen.analysis.security import (
    is_about_security,
    is_in_unknown_script,
    labels_name_security,
    text_speaks_of_security,
)
from sitegen.model import Claim, Evidence, Finding, History, Issue, Origin, Run
from sitegen.model.scales import GRAVE_SEVERITIES
from sitegen.model.statement import ids_in, spelled

_SETTLED = ("fixed", "rejected")
# Two titles at one place tell of one problem if they share this many words, and this part of them.
_SHARED_WORDS = 3
_SHARED_PART = 0.6


class Selection:
    def __init__(self, history: History) -> None:
        self._findings = {finding.id: finding for run in history.runs for finding in run.findings}
        self._doubtful = {key for run in history.runs for key in _doubtful_findings(run)}
        sensitive = {issue.id for issue in history.issues if self._is_sensitive(issue)}
        by_rule = [i for i in history.issues if i.id in sensitive and not _is_settled(i)]
        sources = list(self._findings_of(by_rule))
        titles = [item.title for item in sources]
        self._nearby = Nearby(sources)

        self.issues = {issue.id for issue in by_rule}
        quotes = _Screen(titles, ()).quotes_title
        others = [issue for issue in history.issues if issue.id not in self.issues]
        # Matching can miss that a second report, rated lower or rejected as a duplicate, is the same problem.
        self.issues |= {
            issue.id
            for issue in others
            if any(quotes(item.title) or self._is_twin(item) for item in self._findings_of([issue]))
        }
        shown = [issue for issue in others if issue.id not in self.issues]
        # The account of a weakness that was fixed would lead to the one that is still open beside it.
        self.title_only = {
            issue.id
            for issue in shown
            if issue.id in sensitive and any(map(self._is_neighbour, self._findings_of([issue])))
        }
        self.shown = {issue.id for issue in shown}
        in_full = self._findings_of(issue for issue in shown if issue.id not in self.title_only)
        self.screen = _Screen(titles, _paths(sources) - _paths(in_full))
        hidden = [issue for issue in history.issues if issue.id in self.issues]
        self._shared = {item.ref for issue in hidden for item in issue.evidence if item.source != "code"}
        self._ids = {spelled(item.stated_id) for item in self._findings_of(hidden) if item.stated_id}

    def can_show(self, evidence: Evidence) -> bool:
        """Whether it is sure to say nothing of a withheld issue."""
        words = f"{evidence.quote}\n{evidence.note if evidence.source == 'agent' else ''}"
        told = Claim(id="", title="", severity="low", origin=Origin(path=""), description=words)
        return (
            evidence.ref not in self._shared
            and self._ids.isdisjoint(ids_in(words))
            and self.screen.passes(words, evidence.ref.partition(":")[0])
            and not (self.issues and _may_be_about_security(told))
        )

    def withholds(self, finding: Finding) -> bool:
        return finding.issue not in self.shown

    def _is_sensitive(self, issue: Issue) -> bool:
        findings = list(self._findings_of([issue]))
        return (
            issue.severity in (*GRAVE_SEVERITIES, "unknown")
            or issue.id not in issue.findings  # A release has left out findings that we would have to read.
            or not self._doubtful.isdisjoint(issue.findings)
            or any(
                finding.severity in GRAVE_SEVERITIES or _speaks_of_security(finding) for finding in findings
            )
        )

    def _findings_of(self, issues: Iterable[Issue]) -> Iterator[Finding]:
        return (self._findings[finding] for issue in issues for finding in issue.findings)

    def _is_neighbour(self, finding: Finding) -> bool:
        """Without lines, a file in common says little, unless the subject is security."""
        has_lines = any(location.line for location in finding.locations)
        return self._nearby.touches(finding) and (has_lines or _speaks_of_security(finding))

    def _is_twin(self, finding: Finding) -> bool:
        words = {word for word in _words_of(finding.title) if len(word.encode()) > 2}
        return self._nearby.most_shared(finding, words) >= max(_SHARED_WORDS, _SHARED_PART * len(words))


def _is_settled(issue: Issue) -> bool:
    """A guess never publishes a weakness: it takes a review's own word, a trailer or triage."""
    if issue.state not in _SETTLED:
        return False
    if issue.decision and issue.decision.in_force:
        return True
    silent = {event.run for event in issue.events if event.kind == "gone"}
    firm = [item for item in issue.evidence if item.firm and item.ref not in silent]
    closing = takewhile(lambda item: item.says != "open", reversed(firm))
    return any(item.source in ("review", "commit", "triage") for item in closing)


def is_harmless(claim: Claim) -> bool:
    return claim.severity not in (*GRAVE_SEVERITIES, "unknown") and not _may_be_about_security(claim)


def _may_be_about_security(claim: Claim) -> bool:
    return is_about_security(claim) or is_in_unknown_script(claim.title, claim.description)


def _speaks_of_security(finding: Finding) -> bool:
    more = (finding.ruling, finding.agent_prompt, *finding.manual_steps)
    if any(more):
        finding = finding.model_copy(update={"description": "\n".join((finding.description, *more))})
    return _may_be_about_security(finding)


def _paths(findings: Iterable[Finding]) -> set[str]:
    return {location.path for finding in findings for location in finding.locations}


# Tells whether a text that is otherwise fit to publish quotes a withheld finding.

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# A word, or one character of a script that has no spaces.
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}]")
# What could be a path: "src/api/login.ts", "src\api".
_PATH = re.compile(r"[\w@.+/\\-]+")
_WORDS_COMPARED = 8  # Whoever quotes a long title often cuts it short.
_SHORTEST_TITLE = 10  # In bytes. "Typo" quotes nothing.
_FOLDERS_COMPARED = 12


def _words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


class _Screen:
    def __init__(self, titles: Iterable[str], paths: Iterable[str]) -> None:
        openings = {tuple(_words_of(title)[:_WORDS_COMPARED]) for title in set(titles)}
        self._openings = {words for words in openings if len("".join(words).encode()) >= _SHORTEST_TITLE}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for words in self._openings:
            self._lengths[words[0]].add(len(words))
        self._paths = {path for path in paths if "/" in path or "." in path}

    def quotes_title(self, text: str) -> bool:
        words = _words_of(text) if self._openings else []
        return any(
            tuple(words[at : at + length]) in self._openings
            for at, word in enumerate(words)
            if word in self._lengths
            for length in self._lengths[word]
        )

    def names_path(self, text: str) -> bool:
        for word in _PATH.findall(text) if self._paths else ():
            if "/" in word or "." in word:
                parts = word.replace("\\", "/").rstrip(".").split("/")[-_FOLDERS_COMPARED:]
                if any("/".join(parts[start:]) in self._paths for start in range(len(parts))):
                    return True
        return False

    def passes(self, *texts: str | None) -> bool:
        return not any(self.quotes_title(text) or self.names_path(text) for text in texts if text)

    def text(self, text: str | None) -> str:
        """All of it or none: a gap in a quoted line would show just where to look."""
        return text if text and self.passes(text) else ""


# Which words the withheld findings' titles have at each place in the code.

_NEARBY_LINES = 3
_LONGEST_RANGE = 200
_BLOCK_LINES = 256
_ANY_WORD = ""

_Block = tuple[str, int | None]  # A file's name, and which of its blocks of lines; None where it has no line.


class Nearby:
    """Lines are the bits of a number for each block, so a range costs no more than a line."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._lines: dict[_Block, dict[str, int]] = defaultdict(dict)
        for finding in findings:
            words = {_ANY_WORD, *_words_of(finding.title)}
            for block, lines in _blocks(finding, margin=_NEARBY_LINES):
                known = self._lines[block]
                known.update({word: known.get(word, 0) | lines for word in words})

    def touches(self, finding: Finding) -> bool:
        return self.most_shared(finding, {_ANY_WORD}) > 0

    def most_shared(self, finding: Finding, words: set[str]) -> int:
        """The most of these words that are at any one of the finding's places."""
        counts = (
            sum(bool(known.get(word, 0) & lines) for word in words)
            for block, lines in _blocks(finding, margin=0)
            if (known := self._lines.get(block))
        )
        return max(counts, default=0)


def _blocks(finding: Finding, margin: int) -> Iterator[tuple[_Block, int]]:
    """The lines that it covers, by file name alone, as agents disagree on where paths start."""
    for location in finding.locations:
        name = location.path.rpartition("/")[2]
        if location.line is None:
            yield (name, None), 1
            continue
        last = min(max(location.end_line or 0, location.line), location.line + _LONGEST_RANGE)
        block, first = divmod(location.line - margin, _BLOCK_LINES)
        covered = (2 ** (last - location.line + 2 * margin + 1) - 1) << first
        spill, lines = divmod(covered, 2**_BLOCK_LINES)
        yield (name, block), lines
        if spill:
            yield (name, block + 1), spill


# What a report says of each finding, whether or not the reader took it in.

_HEADING = re.compile(r" {0,3}(#{1,6})\s")
_FENCE = re.compile(r"\s*(?:```|~~~)")
# The id that opens a statement: the "INF-4" of "### INF-4: ...", "| **INF-4** | ..." or "1. [INF-4] ...".
_OPENING_ID = re.compile(r"[\W_]*+(?:\d{1,3}[.)]\s[\W_]*+)?([A-Za-z]{1,12}+[-_.]?\d[\w-]{0,12}+(?:\.\d+)*+)")
# A heading or bold paragraph that opens with an id, but not with a priority: "**INF-4", "### F2", no "## P1".
_ACCOUNT = re.compile(r"(?:#{1,6} |\*\*)[\W_]*+(?!P\d)")
_SHORTEST_BODY = 80  # Characters below a title. Fewer are a severity or a place.


def _doubtful_findings(run: Run) -> Iterator[str]:
    """The ids of the findings whose section speaks of security, or was not read."""
    by_report: dict[str, list[Finding]] = defaultdict(list)
    for finding in run.findings:
        if finding.origin.line:
            by_report[finding.origin.path].append(finding)
    texts = {report.path: report.text for report in run.reports}
    for path, findings in by_report.items():
        if path in texts:
            sections = _Sections(texts[path], findings)
            yield from (finding.id for finding in findings if sections.is_doubtful(finding))
        elif run.inferred:
            yield from (finding.id for finding in findings)


class _Sections:
    def __init__(self, text: str, findings: list[Finding]) -> None:
        self._lines = text.split("\n")
        self._starts = sorted(finding.origin.line or 0 for finding in findings)
        self._levels: dict[int, int] = {}  # Of the headings, by line.
        self._statements: dict[str, list[int]] = defaultdict(list)  # The lines that open with an id.
        self._under_security: set[int] = set()
        self._accounts: set[int] = set()  # The headings and paragraphs among those.
        self._outline()
        self._breaks = sorted({*self._levels, *(at for lines in self._statements.values() for at in lines)})

    def is_doubtful(self, finding: Finding) -> bool:
        start = finding.origin.line or 0
        own = self._section(start, finding.origin.end_line)
        was_read = finding.description or finding.suggestion or finding.details or finding.snippets
        if not was_read and len("".join(own[1:]).strip()) >= _SHORTEST_BODY:
            return True
        # A summary's row and the full account below it are one finding, and either may be the one read.
        others = [line for line in self._statements.get(finding.stated_id or "", ()) if line != start]
        return not self._under_security.isdisjoint((start, *others)) or text_speaks_of_security(
            *own, *self._account(start), *(text for line in others for text in self._section(line, None))
        )

    def _account(self, line: int) -> list[str]:
        """All that stands under one id around the line. The reader may have cut it into several findings."""
        after = bisect_right(self._breaks, line)
        if not after or (start := self._breaks[after - 1]) not in self._accounts:
            return []
        return self._lines[start - 1 : self._breaks[after] - 1 if after < len(self._breaks) else None]

    def _outline(self) -> None:
        security_level, fenced = None, False
        for number, line in enumerate(self._lines, 1):
            fenced ^= bool(_FENCE.match(line))
            if not fenced and (heading := _HEADING.match(line)):
                level = self._levels[number] = len(heading[1])
                if security_level is None or level <= security_level:
                    # The title of a whole report often lists all that was looked at.
                    security_level = level if level > 1 and labels_name_security(line) else None
            if security_level:
                self._under_security.add(number)
            if not fenced and (opening := _OPENING_ID.match(line)):
                self._statements[opening[1].rstrip("_-")].append(number)
                if _ACCOUNT.match(line):
                    self._accounts.add(number)

    def _section(self, start: int, end: int | None) -> list[str]:
        """With no end given: a row alone, or else up to the next finding or a heading beside it."""
        if end is None:
            following = bisect_right(self._starts, start)
            last = self._starts[following] - 1 if following < len(self._starts) else len(self._lines)
            is_row = "".join(self._lines[start - 1 : start]).lstrip().startswith("|")
            level = self._levels.get(start, 6)
            ends = (line for line in range(start, last) if is_row or self._levels.get(line + 1, 7) <= level)
            end = next(ends, last)
        return self._lines[start - 1 : end]
