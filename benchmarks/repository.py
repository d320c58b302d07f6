"""A git repository around a made-up history: the code that it reviews, and commits that edit and mend it."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from random import Random

from benchmarks.formats import files_of
from benchmarks.history import Claim, Review, language_of
from benchmarks.wording import NOUNS, VERBS, Writer, identifier, subject_words

_LINES = 620
_SHARE_OF_FIXES = 0.15  # Of the commits. They name a finding in their own words.
_SHARE_WITH_TRAILER = 0.1  # Of the fixes.
_SHARE_WITH_FIX_LOG = 0.2  # Of the runs.


def write_repository(
    folder: Path, reviews: Sequence[Review], commits: int, ids: Mapping[str, str] | None = None
) -> None:
    """So many commits, among which the reviews arrive. `ids` are findings' by title, for trailers."""
    folder.mkdir(parents=True)
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "fast-import", "--quiet", stdin=b"".join(_commits(reviews, commits, ids or {})))
    git(folder, "reset", "--quiet", "--hard")


def commit_a_fix(folder: Path, claim: Claim) -> None:
    with (folder / claim.problem.path).open("ab") as file:
        file.write(b"checkFirst()\n")
    git(folder, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "-am", f"fix: {claim.title}")


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> None:
    author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0")
    subprocess.run(["git", *author, *arguments], cwd=folder, input=stdin, check=True)


def _commits(reviews: Sequence[Review], count: int, ids: Mapping[str, str]) -> Iterator[bytes]:
    random = Random(1)
    code = _code(random, reviews)
    paths, waiting = sorted(code), list(reversed(reviews))
    start, end = reviews[0].time - timedelta(days=1), reviews[-1].time + timedelta(days=1)
    reported: list[Claim] = []
    for number in range(count):
        time = start + (end - start) * number / max(1, count - 1)
        writer = Writer(random, identifier(random), subject_words(random))
        message = f"{random.choice(VERBS).title()} the {random.choice(NOUNS)}\n\n{writer.remark()}"
        files: dict[str, str] = {}
        if not number:
            changed, files = paths, {"sitegen.toml": "", ".gitignore": "site/\n"}
        elif waiting and waiting[-1].time <= time:
            changed, message = [], "Add reviews"
            while waiting and waiting[-1].time <= time:
                reported += waiting[-1].claims
                files |= _review_files(random, waiting.pop())
        elif reported and random.random() < _SHARE_OF_FIXES:
            claim = random.choice(reported)
            changed, message = [claim.problem.path], f"fix: {claim.title}\n\n{claim.fix[:200]}"
            code[claim.problem.path][claim.problem.line - 1] = writer.code(claim.problem.language, 1)
            if claim.title in ids and random.random() < _SHARE_WITH_TRAILER:
                message += f"\n\nFixes: {ids[claim.title]}"
        else:
            changed = random.sample(paths, 2)
            for path in changed:
                code[path][random.randrange(_LINES)] = writer.code(language_of(path), 1)
        files |= {path: "\n".join(code[path]) + "\n" for path in changed}
        author = f"Benchmark <benchmark@example.com> {time.timestamp():.0f} +0000"
        yield f"commit refs/heads/main\ncommitter {author}\n".encode() + _data(message)
        yield from (f"M 644 inline {path}\n".encode() + _data(text) for path, text in files.items())


def _code(random: Random, reviews: Sequence[Review]) -> dict[str, list[str]]:
    """Each file's lines, with every problem's code where its review says."""
    problems = defaultdict(list)
    for review in reviews:
        for claim in review.claims:
            problems[claim.problem.path].append(claim.problem)
    code = {}
    for path, own in problems.items():
        writer = Writer(random, identifier(random), subject_words(random))
        lines = code[path] = writer.code(language_of(path), _LINES).split("\n")
        for problem in own:
            quoted = problem.snippet.split("\n")
            lines[problem.line - 1 : problem.line - 1 + len(quoted)] = quoted
    return code


def _review_files(random: Random, review: Review) -> dict[str, str]:
    files = {
        f"docs/reviews/{path}": content if isinstance(content, str) else json.dumps(content, indent=2)
        for path, content in files_of(review).items()
    }
    if random.random() < _SHARE_WITH_FIX_LOG:
        rows = "".join(f"- Fixed: {claim.title}\n" for claim in review.claims[::3])
        head = f"# Fixes after the review of {review.branch}\n\nDate: {review.time:%Y-%m-%d}\n\n"
        files[f"docs/reviews/fixes/{review.number}-fix-log.md"] = head + rows
    return files


def _data(text: str) -> bytes:
    return b"data %d\n%s\n" % (len(text.encode()), text.encode())
