"""Holds an agent's verdict on an issue to the files and to git, when it is given and at every build."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path, PurePosixPath
from textwrap import dedent

from sitegen.analysis.answers.store import RecheckAnswer
from sitegen.analysis.redaction import Redactor
from sitegen.analysis.triage.file import TRIAGE_NAME
from sitegen.model import Finding, History, Issue, Run
from sitegen.model.dates import moment
from sitegen.model.history import findings_with_runs
from sitegen.model.ids import digest
from sitegen.project import ANSWERS_NAME, MANIFEST_NAME, Codebase, Project
from sitegen.project.git import COMMIT
from sitegen.project.inputs import note_file, note_status
from sitegen.text.encoding import decode, printable

LONGEST_QUOTE = 4000
_LARGEST_FILE = 2 * 1024 * 1024
_MOST_FILES_READ = 50  # A finding may name a whole folder.
_SHORTEST_QUOTE = 8  # In bytes, without whitespace.
_MOST_OCCURRENCES = 3  # Of a single line. One that stands more often shows no place.
_SHORTEST_REPORTED_CODE = 12
_COMMITS_SEARCHED, _CHANGES_SHOWN = 2000, 8
_VERBS = {"A": "adds", "D": "deletes or moves"}
_WORD = re.compile(r"\w+")
_LINE_SUFFIX = re.compile(r"(?::\d+(?:[-:]\d+)?|#L\d+)$")  # "src/a.py:12-14"
_REVERTS = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
# A line that only brings in other code: "import os", "use std::io;", "const a = require('a')".
_IMPORT = re.compile(r"\s*(?:import |from \S+ import |use \S+;|using \S+;|package \S+$|#include|#!)")
_ABOUT_IMPORTS = re.compile(r"import|include|depend|shebang", re.IGNORECASE)
# Words that any program has.
_COMMON_WORDS = frozenset(
    """
    0 1 __init__ __main__ __name__ and as async await bool break case catch class const continue def default
    do done e elif else end err error except exception export false fi finally fn for func function if in int
    is let main new nil none not null ok or pass private pub public raise result return self static str strict
    string super then this throw true try undefined use value var void while with
    """.split()  # noqa: SIM905
)


class Refused(Exception):
    """Why an answer does not count. The message repeats no word of the answer."""


class UnknownCommit(Refused):
    """It may be made up, or lost to a squash, a rebase or a shallow clone."""


@dataclass(frozen=True)
class Reported:
    """An issue with its findings and their runs, oldest first."""

    issue: Issue
    lead: Finding
    findings: tuple[Finding, ...]
    runs: tuple[Run, ...]

    @cached_property
    def paths(self) -> set[str]:
        named = (place.path for finding in self.findings for place in finding.locations)
        return {path.removeprefix("./").strip("/") for path in (*named, self.issue.path) if path}

    @property
    def text(self) -> str:
        return "\n".join(f"{each.title}\n{each.description}\n{each.suggestion}" for each in self.findings)

    def names(self, path: str) -> bool:
        """Reviewers often leave out the first folders, or name only a folder."""
        return any(f"/{named}/" in f"/{path}/" or named.endswith(f"/{path}") for named in self.paths)


@dataclass(frozen=True)
class Proof:
    """What an answer rests on. The quote is the file's own lines, redacted."""

    path: str = ""
    line: int | None = None
    quote: str = ""
    commit: str = ""


def reported_issues(history: History) -> dict[str, Reported]:
    found = findings_with_runs(history)
    return {
        issue.id: Reported(
            issue,
            found[issue.lead][0],
            tuple(found[name][0] for name in issue.findings),
            tuple(found[name][1] for name in issue.findings),
        )
        for issue in history.issues
    }


class _Paths:
    """Paths under each of their parts, so that an issue's are found without a pass over all."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_part: dict[str, list[str]] = {}
        for path in paths:
            for part in path.split("/"):
                self._by_part.setdefault(part, []).append(path)

    def named_by(self, reported: Reported) -> set[str]:
        near = (path for named in reported.paths for path in self._by_part.get(named.rpartition("/")[2], ()))
        return set(filter(reported.names, near))


class Checkouts:
    """The code of each repository that the reviews are about."""

    def __init__(self, history: History, project: Project) -> None:
        self._project = project
        folders = {root.name: root.folder for root in project.roots}
        reviews = {
            folders[file.root] / file.path
            for file in history.files
            if file.fate == "read" and file.root in folders
        }
        documents = {folders[each.root] / each.path for each in history.documents if each.root in folders}
        redactor = Redactor(project.settings)
        self._by_name = {
            codebase.name: Checkout(codebase, reviews - documents, documents, redactor)
            for codebase in project.codebases
        }

    def of(self, reported: Reported) -> "Checkout":
        return self._by_name[self._project.codebase(reported.runs[-1].root).name]


class Checkout:
    def __init__(
        self, codebase: Codebase, reviews: set[Path], documents: set[Path], redactor: Redactor
    ) -> None:
        self.folder, self._git = codebase.folder, codebase.git
        self._reviews, self._documents, self._redactor = reviews, documents, redactor
        self._texts: dict[str, str] = {}
        self._redacted = cache(redactor.text)

    @cached_property
    def head(self) -> str | None:
        return self._git.commit("HEAD")

    def prove(self, answer: RecheckAnswer, reported: Reported) -> Proof:
        """What the verdict rests on today. Raises `Refused` where that is not enough."""
        commit = self._commit(answer.commit) if answer.commit.strip() and answer.verdict == "fixed" else ""
        if not answer.quote.strip():
            if not commit:
                raise Refused("it quotes no code, and names no commit that removed the code")
            self._check_removal(commit, reported)
            return Proof(commit=commit)
        path = self._inside(answer.path)
        self._check_is_code(path, answer.verdict, reported)
        line, lines = self._find(answer.quote, path, reported)
        if answer.verdict == "fixed" and self._is_reported_code(answer.quote, path, reported):
            raise Refused("it quotes the code that was reported, which is no proof of a fix")
        if answer.verdict == "fixed" and self._is_untouched(path, reported):
            raise Refused("its file has not changed since before the review, so it is no proof of a fix")
        is_related = commit and any(
            file == self._git.prefix + path or reported.names(file) for file in self._touched(commit)
        )
        return Proof(path, line, lines, commit if is_related else "")

    def content(self, reported: Reported) -> str | None:
        """A hash of the files that the issue names, as far as they can be read."""
        texts = list(self._named_texts(reported))
        return digest(*texts, length=16) if texts else None

    def changes(self, reported: Reported) -> list[str]:
        """The latest commits to the issue's files, a line each, for an agent that may not run git."""
        touching = sorted(change for path in self._logged.named_by(reported) for change in self._log[path])
        return [self._redactor.text(line) for _, line in touching[:_CHANGES_SHOWN]]

    @cached_property
    def _logged(self) -> _Paths:
        return _Paths(self._log)

    @cached_property
    def _present(self) -> _Paths:
        return _Paths(self._listed)

    @cached_property
    def _log(self) -> dict[str, list[tuple[int, str]]]:
        """By path, what each commit did to it, and how many commits came later."""
        flags = (
            f"-{_COMMITS_SEARCHED}",
            "--format=%x00%h %cs%x09%<(120,trunc)%s",
            "--name-status",
            "--no-renames",
        )
        by_path: dict[str, list[tuple[int, str]]] = {}
        for age, entry in enumerate((self._git.ask("log", *flags, "HEAD", "--") or "").split("\0")):
            head, *files = entry.split("\n")
            commit, _, subject = head.partition("\t")
            for status, _, path in (line.partition("\t") for line in files if line):
                line = f"{commit} {_VERBS.get(status, 'changes')} {path}: {subject.strip()}"
                by_path.setdefault(path, []).append((age, line))
        return by_path

    def _named_texts(self, reported: Reported) -> Iterator[str]:
        for path in sorted(self._present.named_by(reported) or reported.paths)[:_MOST_FILES_READ]:
            try:
                yield self._read(self._inside(path))
            except Refused:
                continue

    def _inside(self, stated: str) -> str:
        """The path from the folder, of a file that is really in it."""
        path = _LINE_SUFFIX.sub("", stated.strip().replace("\\", "/"))
        if not path or not path.isprintable():
            raise Refused("it does not say which file holds the quote")
        note_status(self.folder / path)
        if not os.path.lexists(self.folder / path):
            path = path.removeprefix(self._git.prefix)
            note_status(self.folder / path)
        real = Path(os.path.realpath(self.folder / path))
        if not real.is_relative_to(self.folder) or ".git" in real.relative_to(self.folder).parts:
            raise Refused("its path is outside the project")
        if not os.path.isfile(real):  # noqa: PTH113 - unlike Path.is_file, it never raises
            raise Refused("its path is no file of the project")
        return real.relative_to(self.folder).as_posix()

    def _read(self, path: str) -> str:
        if path not in self._texts:
            note_file(file := self.folder / path)
            try:
                if file.stat().st_size > _LARGEST_FILE:
                    raise Refused("its file is too large to check")
                self._texts[path] = printable(decode(file.read_bytes())[0])
            except OSError as error:
                raise Refused(f"its file cannot be read: {error.strerror}") from None
        return self._texts[path]

    def _check_is_code(self, path: str, verdict: str, reported: Reported) -> None:
        file, above = self.folder / path, PurePosixPath(path).parents[:-1]
        is_ours = ANSWERS_NAME in PurePosixPath(path).parts or file.name == TRIAGE_NAME
        manifests = [self.folder / folder / MANIFEST_NAME for folder in above]
        for manifest in manifests:
            note_status(manifest)
        if is_ours or any(manifest.exists() for manifest in manifests):
            raise Refused("it quotes a file that sitegen wrote")
        # Only the review can show that one of its passages is no finding at all.
        if file in self._reviews and verdict != "not_a_problem":
            raise Refused("it quotes a review, not the code")
        if file in self._documents and verdict == "fixed" and not reported.names(path):
            raise Refused("it quotes a document among the reviews, not the code")
        if self._listed and path not in self._listed and file not in self._reviews | self._documents:
            in_submodule = any(folder.as_posix() in self._listed for folder in above)
            if not in_submodule:
                raise Refused("git ignores its file, so no other checkout could confirm the quote")

    @cached_property
    def _listed(self) -> set[str]:
        listing = self._git.ask("ls-files", "-z", "--cached", "--others", "--exclude-standard") or ""
        return {path.rstrip("/") for path in listing.split("\0") if path}

    def _find(self, quote: str, path: str, reported: Reported) -> tuple[int, str]:
        """The line where the quote starts, and the lines that it covers."""
        if len(quote) > 2 * LONGEST_QUOTE or len(_squashed(quote)) > LONGEST_QUOTE:
            raise Refused(f"its quote is over {LONGEST_QUOTE:,} characters")
        text = self._read(path)
        # A stored quote is redacted, and so is the review that an agent may have copied from.
        spans = _spans(quote, text) or _spans(quote, self._redacted(text))
        if not spans:
            raise Refused("its quote is not in that file")
        first, last = min(spans, key=lambda span: abs(span[0] - (reported.issue.line or 0)))
        if _is_boilerplate(quote, reported) or (first == last and len(spans) > _MOST_OCCURRENCES):
            raise Refused("its quote is boilerplate, which shows nothing. Quote more of the code around it")
        # The whole file is redacted, as the lines of a private key look harmless by themselves.
        lines = dedent("\n".join(self._redacted(text).split("\n")[first - 1 : last])).strip("\n")
        if len(lines) > LONGEST_QUOTE:
            if _squashed(quote) not in _squashed(lines):
                raise Refused("its quote is part of a secret on a very long line")
            return first, quote.strip()
        return first, lines

    def _is_reported_code(self, quote: str, path: str, reported: Reported) -> bool:
        squashed, snippets = _squashed(quote), _reported_code(reported)
        if any(squashed in snippet for snippet in snippets):
            return True
        # Else it must have stood there when the reviewer looked. A date leaves that in doubt, since a review
        # is often committed after its fix, so it counts only beside the code that the review quotes.
        run = reported.runs[0]
        then = self._by_hash(run.commit)
        if not then and run.date and any(snippet in squashed for snippet in snippets):
            then = self._last_before(moment(run.date))
        if not then or not reported.names(path):
            return False
        return squashed in _squashed(self._text_at(then, path))

    def _is_untouched(self, path: str, reported: Reported) -> bool:
        """Only a date that the review states will do, as it may have been committed after its fix."""
        run = reported.runs[0]
        if not run.date or run.date_from_git or not reported.names(path):
            return False
        start = moment(run.date) - timedelta(days=1)  # In any time zone.
        days = (line.split()[1] for _, line in self._log.get(self._git.prefix + path, ()))
        if max(days, default="") > start.date().isoformat():  # Spares git's time for nearly every true fix.
            return False
        then = self._last_before(start)
        if not then or self._git.ask("rev-list", "-1", f"{then}..HEAD", "--", path) != "":
            return False
        return _squashed(self._text_at(then, path)) == _squashed(self._read(path))

    def _by_hash(self, stated: str | None) -> str | None:
        """The commit with this hash. A name such as `HEAD` gives none."""
        return self._git.commit(stated) if stated and COMMIT.fullmatch(stated) else None

    def _last_before(self, when: datetime) -> str:
        before = f"--before={when.isoformat()}"
        return (self._git.ask("rev-list", "-1", "--first-parent", before, "HEAD", "--") or "").strip()

    def _text_at(self, commit: str, path: str) -> str:
        return self._git.ask("cat-file", "blob", f"{commit}:./{path}") or ""

    def _commit(self, stated: str) -> str:
        commit = self._by_hash(stated.strip())
        if not commit or self._git.ask("merge-base", "--is-ancestor", commit, "HEAD") is None:
            raise UnknownCommit(
                f"its commit is not in this branch's history. {self._git.problem}".rstrip(". ")
            )
        if self._is_reverted(commit):
            raise Refused("its commit was reverted")
        return commit

    def _is_reverted(self, commit: str) -> bool:
        """A revert that was itself reverted leaves the commit in force."""
        reverts = (
            revert for revert, target in self._reverts if commit.startswith(target) and revert != commit
        )
        return any(not self._is_reverted(revert) for revert in reverts)

    @cached_property
    def _reverts(self) -> list[tuple[str, str]]:
        log = self._git.ask("log", "-z", "--format=%H %B", "--grep=This reverts commit", "HEAD", "--") or ""
        return [(entry.split()[0], target) for entry in log.split("\0") for target in _REVERTS.findall(entry)]

    def _touched(self, commit: str) -> list[str]:
        plainly = ("--format=", "--name-only", "-z", "--no-renames", "--first-parent", "-m")
        return [path for path in (self._git.ask("show", *plainly, commit, "--") or "").split("\0") if path]

    def _check_removal(self, commit: str, reported: Reported) -> None:
        touched = self._touched(commit)
        if not any(reported.names(path) or PurePosixPath(path).name in reported.text for path in touched):
            raise Refused("its commit does not touch the finding's file")
        if self._is_older(commit, reported.runs[0]):
            raise Refused("its commit is older than the review")
        snippets = _reported_code(reported)
        texts = [_squashed(text) for text in self._named_texts(reported)]
        if snippets and all(any(snippet in text for text in texts) for snippet in snippets):
            raise Refused("the code that was reported is still there")

    def _is_older(self, commit: str, run: Run) -> bool:
        reviewed = self._by_hash(run.commit)
        if reviewed and self._git.ask("merge-base", "--is-ancestor", commit, reviewed) is not None:
            return True
        when = (self._git.ask("show", "--no-patch", "--format=%cI", commit, "--") or "").strip()
        if run.date and "T" not in run.date:  # In either zone, as the reviewer's is not known.
            return max(when[:10], moment(when).date().isoformat()) < run.date
        return moment(when) < moment(run.date)


def _squashed(text: str) -> str:
    """Without what a formatter would change."""
    return "".join(printable(text.replace("\r", "")).replace('"', "'").split())


def _spans(quote: str, text: str) -> list[tuple[int, int]]:
    """The first and last line of each place where the quote stands."""
    wanted, lines = _squashed(quote), [_squashed(line) for line in text.split("\n")]
    ends = list(accumulate(map(len, lines)))
    return [
        (bisect_right(ends, found.start()) + 1, bisect_right(ends, found.end() - 1) + 1)
        for found in re.finditer(re.escape(wanted), "".join(lines))
    ]


def _is_boilerplate(quote: str, reported: Reported) -> bool:
    lines = quote.split("\n")
    if not _ABOUT_IMPORTS.search(reported.text):
        lines = [line for line in lines if not _IMPORT.match(line)]
    rest = "\n".join(lines)
    is_short = len(_squashed(rest).encode("utf-8", "replace")) < _SHORTEST_QUOTE
    is_common = _COMMON_WORDS.issuperset(_WORD.findall(rest.lower()))
    # `except: pass` is all that there is to quote of a swallowed error.
    return is_short or (is_common and _squashed(rest) not in _reported_code(reported))


def _reported_code(reported: Reported) -> list[str]:
    """What the reviews quote as wrong. A snippet that their fix repeats may be that fix."""
    return [
        code
        for finding in reported.findings
        if finding.is_live
        for code in (_squashed(snippet.code) for snippet in finding.snippets)
        if len(code) >= _SHORTEST_REPORTED_CODE and code not in _squashed(finding.suggestion)
    ]
