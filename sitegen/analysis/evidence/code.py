"""Compares each issue with the working tree: is the code that it speaks of still there?"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from sitegen.analysis.evidence.quotes import (
    NAME,
    TEXT_SEEN,
    Quote,
    Source,
    cited_names,
    quote_of,
    quote_of_lines,
)
from sitegen.analysis.evidence.reports import LastReport, Place
from sitegen.analysis.evidence.repository import Repository, Version
from sitegen.analysis.evidence.signs import KINDS, Sign
from sitegen.analysis.matching.places import is_same_file
from sitegen.jobs.cache import Cache, content_key
from sitegen.model import Snippet
from sitegen.model.finding import place_text
from sitegen.model.scales import CodeState
from sitegen.text.encoding import plain_line
from sitegen.text.phrases import shortened

# What one file shows of one issue, now and as its reviewer saw it.

# Of a quote that no commit holds either, this much must be left for the rest to be the reviewer's paraphrase.
_ENOUGH_LEFT = 0.75
_RECOGNISABLE = 0.5
_LINES_AFTER_A_BARE_LINE = 2


@dataclass(eq=False)
class _FileCheck:
    report: LastReport
    place: Place
    state: CodeState = "unknown"
    found: dict[str, str] = field(default_factory=dict)  # Each kind of sign, with the code that shows it.

    @property
    def is_main(self) -> bool:
        return self.place is self.report.main_place

    @cached_property
    def snippets(self) -> tuple[Snippet, ...]:
        stated = self.place.location.path
        own = self.report.finding.snippets
        return tuple(item for item in own if (is_same_file(item.path, stated) if item.path else self.is_main))

    @cached_property
    def quote(self) -> Quote | None:
        return quote_of(self.snippets)

    @property
    def versions(self) -> list[Version]:
        commits = self.report.reviewed_state.commits[0 if self.quote else -1 :]
        paths = {self.place.old_path, self.place.path or self.place.old_path}
        return [(commit, path) for commit in commits for path in paths]

    def key(self) -> str:
        """All that the result depends on, but for the file."""
        finding, reviewed_state, place = self.report.finding, self.report.reviewed_state, self.place
        texts = (finding.title, finding.description, finding.suggestion[:TEXT_SEEN])
        code = [(item.code, item.language, item in self.snippets) for item in finding.snippets]
        where = (place.old_path, place.path, place.location.line, place.location.end_line)
        return repr(
            (
                texts,
                code,
                where,
                finding.stated_id,
                reviewed_state.commits,
                reviewed_state.is_ours,
                self.report.run.inferred,
            )
        )

    def mark_deleted(self) -> None:
        if self.report.reviewed_state.is_ours:
            self.found["deleted"] = ""

    def look_at(self, now: Source) -> None:
        """Go by the working tree alone."""
        if self.quote:
            share = 1.0 if all(map(now.has_verbatim, self.snippets)) else self.quote.share_in(now)
            if share >= _ENOUGH_LEFT:
                self.found["quote present"] = self._quoted()
            elif self.report.reviewed_state.is_ours:
                self.found["quote missing"] = self._quoted()
        if proposed := [name for name in self._proposed_names if now.names(name)]:
            self.found["fix present"] = ", ".join(proposed[:5])
        stated_id = self.report.finding.stated_id or ""
        if len(stated_id) > 3 and not stated_id[0].isdigit() and (line := now.line_naming(stated_id)):
            self.found["id in code"] = line

    def compare(self, commit: str, then: Source, now: Source) -> None:
        """Weigh one earlier version of the file. The order of such calls does not matter."""
        pieces = self.quote.pieces if self.quote else frozenset()
        if any(then.holds(piece) and not now.holds(piece) for piece in pieces):
            self.found["quote gone"] = self._quoted()
        if commit != self.report.reviewed_state.commits[-1]:
            return
        if self.quote and self.quote.share_in(then) >= _RECOGNISABLE:
            self.found["quote known"] = ""
        self.found["seen"] = ""
        if then.squashed == now.squashed:
            self.found["untouched"] = ""
            return
        self._compare_lines(then, now)
        if vanished := [name for name in self._cited_names if then.names(name) and not now.names(name)]:
            self.found["name gone"] = ", ".join(vanished[:5])
        wanted = [*self._proposed_names, *self._cited_names]
        if appeared := [name for name in wanted if now.names(name) and not then.names(name)]:
            self.found["fix appeared"] = ", ".join(appeared[:5])

    def _compare_lines(self, then: Source, now: Source) -> None:
        """What stood at the location. An edit elsewhere in the file fixes nothing."""
        first = self.place.location.line
        if not first or first < 1:
            return
        last = max(self.place.location.end_line or first + _LINES_AFTER_A_BARE_LINE, first)
        lines = [line for line in then.lines[first - 1 : last][:60] if line.strip()]
        if not (cited := quote_of_lines(lines)):
            return
        gone = [line for line in lines if (own := quote_of_lines([line])) and own.share_in(now) < 1]
        if gone:
            kind = "lines changed" if cited.share_in(now) < _ENOUGH_LEFT else "lines touched"
            self.found[kind] = gone[0]
        elif now.holds(Source("".join(then.lines[max(0, first - 4) : last + 8])).squashed):
            self.found["lines kept"] = lines[0]
        else:
            self.state = "present"  # But a fix often only adds lines, so that is no sign either way.

    def conclude(self) -> None:
        """A missing quote outranks a file that is as it was: the fix may be older than the first commit."""
        found = self.found
        was_seen, is_known = found.pop("seen", None) is not None, found.pop("quote known", None) is not None
        # With no earlier version, the names of its fix are new if they are there at all.
        if (proposed := found.pop("fix present", None)) and not was_seen:
            found["fix appeared"] = proposed
        if "quote gone" in found:
            for weaker in ("quote missing", "quote present", "untouched", "lines kept"):
                found.pop(weaker, None)
        elif "quote missing" in found and (is_known or (was_seen and self.report.run.inferred)):
            # It is a paraphrase, or prose quotes the fix that it proposes.
            del found["quote missing"]
            found.update({"quote present": self._quoted()} if is_known else {})
        elif "quote missing" in found:
            found.pop("untouched", None)
            found.pop("lines kept", None)
        if "deleted" in found:
            self.state = "missing"
        elif found.keys() & {"quote gone", "quote missing"}:
            self.state = "changed"
        elif "quote present" in found:
            self.state = "present"
            # The quote is surer than a line number.
            found.pop("lines changed", None)
            found.pop("lines touched", None)
        elif found.keys() & {"lines changed", "lines touched"}:
            self.state = "changed"
        elif found.keys() & {"lines kept", "untouched"}:
            self.state = "present"

    def _quoted(self) -> str:
        return shortened(self.snippets[0].code, 200)

    @cached_property
    def _cited_names(self) -> list[str]:
        return cited_names(self.report.finding, self.report.run)

    @cached_property
    def _proposed_names(self) -> list[str]:
        """Those that only its fix has."""
        finding = self.report.finding
        told = " ".join([finding.title, finding.description, *(item.code for item in finding.snippets)])
        names = dict.fromkeys(NAME.findall(finding.suggestion[:TEXT_SEEN]))
        return [name for name in names if name not in told][:12]


# Compares each issue with the working tree: is the code that it speaks of still there?

_ANYWHERE = ("fix appeared", "name gone", "id in code")  # These mean as much in any file that it cites.
_FILES_KEPT = 16  # The work goes file by file.


class Checked(NamedTuple):
    state: CodeState
    is_unchanged: bool  # Its file is as it was at the commit that its run states.
    signs: list[Sign]


def check_code(
    reports: Sequence[LastReport], repository: Repository, reviews: tuple[str, ...], cache: Cache
) -> dict[str, Checked]:
    """By issue. `reviews` are the folders that quote code without being it."""
    checks = {
        report.issue.id: [
            _FileCheck(report, place) for place in report.places[: None if report.issue.is_open else 1]
        ]
        for report in reports
    }
    every = [check for own in checks.values() for check in own]
    keys = {check: content_key(check.key().encode(), repository.stamp(check.place.path)) for check in every}
    fresh = []
    for check, key in keys.items():
        if stored := cache.get(key):
            check.state, check.found = json.loads(stored)
        else:
            fresh.append(check)
    _examine(fresh, repository)
    for check in fresh:
        check.found = {
            kind: code and shortened(plain_line(repository.redact(code[:TEXT_SEEN])))
            for kind, code in check.found.items()
        }
        if not repository.log.lacks_objects:
            cache.put(keys[check], json.dumps([check.state, check.found]).encode())
    _find_moved(every, repository, reviews, cache)
    return {issue: _checked(own, repository) for issue, own in checks.items() if own}


def _examine(checks: list[_FileCheck], repository: Repository) -> None:
    @lru_cache(maxsize=_FILES_KEPT)
    def current(path: str) -> Source | None:
        text = repository.read(path)
        return None if text is None else Source(text)

    asked = []
    for check in sorted(checks, key=lambda check: check.place.path or ""):
        if (path := check.place.path) is None:
            check.mark_deleted()
        elif now := current(path):
            check.look_at(now)
            asked += [(version, (check, path, version[0])) for version in check.versions]
    for askers, then in repository.read_versions(asked):
        for check, path, commit in askers:
            if now := current(path):
                check.compare(commit, then, now)
    for check in checks:
        check.conclude()


def _checked(checks: list[_FileCheck], repository: Repository) -> Checked:
    signs = []
    for check in checks:
        reviewed_state, place = check.report.reviewed_state, check.place
        changes = repository.commits_of(place.path or place.old_path)
        start = reviewed_state.added_in.time if reviewed_state.added_in else reviewed_state.since
        later = [commit for commit in changes if start is not None and commit.time >= start]
        # We know that the file changed, but not in which commit, so the first is a guess at the date.
        date = (later[0] if place.path else later[-1]).date if later else None
        ref = place_text(place.path or place.old_path, place.location.line if place.path else None)
        for kind, quote in sorted(check.found.items()):
            if not check.is_main and kind not in _ANYWHERE:
                kind = "other file changed" if KINDS[kind].weight > 0 else ""
            if kind == "quote moved":
                signs.append(Sign(kind, quote))
            elif kind:
                signs.append(Sign(kind, ref, quote, date if KINDS[kind].weight > 0 else None))
    first = checks[0]
    is_unchanged = first.report.reviewed_state.is_stated and "untouched" in first.found
    return Checked(
        first.state if first.is_main else "unknown", is_unchanged and first.state == "present", signs
    )


# Looks for code that has left its file: moving a problem does not fix it.

_SHORTEST_TELLING_CODE = 20
_MOST_HOMES = 3  # Code that stands in more files is boilerplate.
_MOST_BYTES_SEARCHED = 50_000_000


def _find_moved(
    checks: Sequence[_FileCheck], repository: Repository, reviews: tuple[str, ...], cache: Cache
) -> None:
    """Mark as present each check whose quote is now in a file that lacked it at the time of the run."""
    lost = [check for check in checks if check.state in ("changed", "missing") and _can_be_traced(check)]
    homes = {
        (check, path)
        for check, paths in _homes(lost, repository, reviews, cache).items()
        if len(paths) <= _MOST_HOMES
        for path in paths
    }
    keys = {home: content_key(b"held", home[0].key().encode(), ascii(home[1]).encode()) for home in homes}
    held = {home: cache.get(key) for home, key in keys.items()}
    unknown = [home for home, answer in held.items() if answer is None]
    found = _held_then(unknown, repository)
    for home in unknown:
        held[home] = answer = b"%d" % (home in found)
        if not repository.log.lacks_objects:
            cache.put(keys[home], answer)
    for check, path in sorted((home for home in homes if held[home] == b"0"), key=lambda home: home[1]):
        check.state, check.found = "present", {"quote moved": path}


def _held_then(homes: list[tuple[_FileCheck, str]], repository: Repository) -> set[tuple[_FileCheck, str]]:
    """Those whose file had the quote already when the reviewer looked."""
    asked = (
        ((commit, path), (check, path))
        for check, path in homes
        for commit in check.report.reviewed_state.commits
    )
    return {
        (check, path)
        for askers, then in repository.read_versions(asked)
        for check, path in askers
        if _holds(then, check)
    }


def _can_be_traced(check: _FileCheck) -> bool:
    quote = check.quote if check.report.reviewed_state.commits else None
    return quote is not None and sum(map(len, quote.code)) >= _SHORTEST_TELLING_CODE


def _homes(
    checks: list[_FileCheck], repository: Repository, reviews: tuple[str, ...], cache: Cache
) -> dict[_FileCheck, list[str]]:
    """One pass over the files of the same kinds, looking each line up among the quotes' longest."""
    by_line: dict[str, list[_FileCheck]] = {}
    for check in checks:
        if check.quote:
            by_line.setdefault(max(sorted(check.quote.code), key=len), []).append(check)
    kinds = tuple({PurePosixPath(check.place.old_path).suffix for check in checks} - {""})
    wanted = content_key(*map(str.encode, sorted(by_line)))
    homes: dict[_FileCheck, list[str]] = {}
    budget = _MOST_BYTES_SEARCHED
    # The reviews quote the code too.
    for path in sorted(
        path for path in repository.files if path.endswith(kinds) and not path.startswith(reviews)
    ):
        if (budget := budget - repository.size(path)) < 0:
            break
        key = content_key(wanted, repository.stamp(path))
        if (stored := cache.get(key)) is None:
            stored = json.dumps(
                sorted(Source(repository.read(path) or "").pieces() & by_line.keys())
            ).encode()
            cache.put(key, stored)
        rivals = [check for line in json.loads(stored) for check in by_line[line] if path != check.place.path]
        source = Source(repository.read(path) or "" if rivals else "")
        for check in rivals:
            if len(homes.get(check, ())) <= _MOST_HOMES and _holds(source, check):
                homes.setdefault(check, []).append(path)
    return homes


def _holds(source: Source, check: _FileCheck) -> bool:
    return check.quote is not None and all(map(source.holds, check.quote.code))
