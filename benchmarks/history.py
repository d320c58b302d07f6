"""An endless, seeded series of review runs, before they take any format."""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from benchmarks.real_text import RealText, Text
from benchmarks.wording import FAULTS, NOUNS, VERBS, Writer, identifier, subject_words

FINDINGS_PER_RUN = 20
FORMAT_SHARES = {"ultra": 40, "council": 20, "reviewctl": 15, "refactorstack": 15, "markdown": 10}
_SEVERITY_SHARES = (21, 244, 412, 165)  # From critical to low.
_KEPT_BY_NEXT_ROUND = 12
_SEEN_IN_EARLIER_REVIEWS = 4
_START = datetime(2024, 1, 8, 9, tzinfo=UTC)


@dataclass(frozen=True)
class Problem:
    path: str
    line: int
    language: str
    snippet: str
    rank: int  # 0 is critical, 3 is low.
    category: str
    fault: tuple[str, ...]
    symbol: str
    subject: tuple[str, ...]
    text: Text | None  # Real words for it, if there are any.


@dataclass(frozen=True)
class Claim:
    """One wording of a problem."""

    problem: Problem
    line: int
    title: str
    description: str
    fix: str


@dataclass(frozen=True)
class Review:
    number: int
    format: str
    branch: str
    round: int
    time: datetime
    commit: str
    claims: tuple[Claim, ...]
    """The findings, worst first."""
    drafts: tuple[Claim, ...]
    """The same problems as agents worded them for a judge or coordinator."""
    remarks: tuple[str, ...]


def reviews(seed: int = 1, real: RealText | None = None) -> Iterator[Review]:
    """Branches of one to three rounds. A longer history starts with the same runs as a shorter one."""
    random = Random(seed)
    numbers = itertools.count()
    backlog: deque[Problem] = deque(maxlen=2000)
    files = [_path(random) for _ in range(100)]
    time = _START
    while True:
        files += [_path(random) for _ in range(2)]
        touched = random.sample(files, 8)
        branch = f"feat/{len(files)}-{random.choice(VERBS)}-{random.choice(NOUNS)}"
        [format_name] = random.choices(list(FORMAT_SHARES), list(FORMAT_SHARES.values()))
        problems = random.sample(backlog, min(_SEEN_IN_EARLIER_REVIEWS, len(backlog)))
        for round_number in range(1, random.randint(1, 3) + 1):
            problems += [_problem(random, touched, real) for _ in range(FINDINGS_PER_RUN - len(problems))]
            problems.sort(key=lambda problem: problem.rank)
            time += timedelta(minutes=random.randint(10, 200))
            yield Review(
                number=next(numbers),
                format=format_name,
                branch=branch,
                round=round_number,
                time=time,
                commit=f"{random.getrandbits(160):040x}",
                claims=tuple(_claim(random, problem) for problem in problems),
                drafts=tuple(_claim(random, problem) for problem in problems),
                remarks=tuple(Writer(random, p.symbol, p.subject).remark() for p in problems),
            )
            problems = random.sample(problems, _KEPT_BY_NEXT_ROUND)
        backlog.extend(problem for problem in problems[:6] if problem not in backlog)


def _path(random: Random) -> str:
    package, folder, name = random.sample(NOUNS, 3)
    return (
        f"packages/{package}/src/{folder}/{random.choice(VERBS)}-{name}.{random.choice(('ts', 'ts', 'py'))}"
    )


def language_of(path: str) -> str:
    return "python" if path.endswith(".py") else "typescript"


def _problem(random: Random, files: list[str], real: RealText | None) -> Problem:
    path, symbol, subject = random.choice(files), identifier(random), subject_words(random)
    language = language_of(path)
    category = random.choice(list(FAULTS))
    code = Writer(random, symbol, subject).code(language, random.choice((2, 5, 5, 5, 5, 5)))
    text = real.draw(random, symbol) if real else None
    return Problem(
        path=path,
        line=random.randint(10, 600),
        language=language,
        snippet=text.code if text else code,
        rank=random.choices(range(4), _SEVERITY_SHARES)[0],
        category=category,
        fault=random.choice(FAULTS[category]),
        symbol=symbol,
        subject=subject,
        text=text,
    )


def _claim(random: Random, problem: Problem) -> Claim:
    writer = Writer(random, problem.symbol, problem.subject)
    line = problem.line + random.randint(-3, 3)
    if text := problem.text:
        title = f"{text.title} for {random.choice(problem.subject)}"
        return Claim(problem, line, title, f"{text.description} {writer.sentence()}", text.fix)
    return Claim(
        problem, line, writer.title(problem.fault), writer.description(), writer.fix(problem.language)
    )
