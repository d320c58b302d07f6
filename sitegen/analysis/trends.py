"""How findings and issues moved over time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sitegen.model import History, Issue, Run
from sitegen.model.dates import moment
from sitegen.model.issue import Outlook
from sitegen.model.scales import OPEN_STATES, Severity


@dataclass
class Period:
    label: str
    runs: list[Run] = field(default_factory=list)
    findings: Counter[Severity] = field(default_factory=Counter)
    open_issues: Counter[Severity] = field(default_factory=Counter)  # At its end.
    outlooks: Counter[Outlook] = field(default_factory=Counter)  # Of those, by what was known then.
    moves: Counter[str] = field(default_factory=Counter)  # "new", "back", or the state that closed one.

    @property
    def opened(self) -> int:
        return self.moves["new"] + self.moves["back"]

    @property
    def closed(self) -> int:
        return self.moves.total() - self.opened


class Trends:
    """The history by period. Runs and issues with no date are counted apart."""

    def __init__(self, history: History) -> None:
        dates = {run.date for run in history.runs} | {e.date for i in history.issues for e in i.events}
        dates.update(_known_since(issue) for issue in history.issues)
        # A release begins with what was open then.
        self._start = history.release.date if history.release else None
        axis = self._axis = TimeAxis(self._from_start(date) for date in dates if date)
        self.unit = axis.unit
        self.periods = [Period(label) for label in axis.labels]
        self.undated_runs = [run for run in history.runs if not run.date]
        self.undated_issues = 0
        # From an issue's opening until it was fixed or gone, where the dates allow that to be told.
        self.seconds_to_close: dict[Severity, list[float]] = defaultdict(list)
        for run in history.runs:
            if run.date:
                period = self.periods[axis.index(self._from_start(run.date))]
                period.runs.append(run)
                period.findings.update(run.counts)
        for issue in history.issues:
            self._follow(issue)
        for earlier, period in zip(self.periods, self.periods[1:], strict=False):
            period.open_issues.update(earlier.open_issues)
            period.outlooks.update(earlier.outlooks)
        for period in self.periods:
            period.outlooks["unchecked"] = period.open_issues.total() - period.outlooks.total()

    def _from_start(self, date: str) -> str:
        return max(date, self._start or date, key=moment)

    def _follow(self, issue: Issue) -> None:
        """Book each change in its period. `open_issues` holds differences until they are summed."""
        now: str | None = None
        opened: str | None = None
        counted: Severity | None = None
        was_open = False
        for event in issue.events:
            # Rounds outrank timestamps, so an event may be dated before the one that it follows.
            if event.date and (now is None or moment(event.date) > moment(now)):
                now = event.date
            if now is None:
                continue
            period = self.periods[self._axis.index(self._from_start(now))]
            if counted:
                period.open_issues[counted] -= 1
            counted = event.severity if event.state in OPEN_STATES else None
            if counted:
                period.open_issues[counted] += 1
                if opened is None:
                    is_inherited = self._start and event.kind == "reported" and not event.run
                    period.moves["back" if was_open else "new"] += not is_inherited
                    opened, was_open = now, True
            elif opened is not None:
                period.moves[event.state] += 1
                if event.date and event.state in ("fixed", "gone"):
                    took = (moment(event.date) - moment(opened)).total_seconds()
                    if took > 0 or (took == 0 and "T" not in event.date):
                        self.seconds_to_close[event.severity].append(took)
                opened = None
        self.undated_issues += now is None
        if now and issue.outlook and issue.outlook != "unchecked":
            since = _known_since(issue)
            index = self._axis.index(self._from_start(max(now, since, key=moment))) if since else -1
            self.periods[index].outlooks[issue.outlook] += 1


def _known_since(issue: Issue) -> str | None:
    """The date of the evidence for its outlook. A change that is not committed has none."""
    if issue.outlook == "likely_fixed":
        signs = [item for item in issue.evidence if not item.firm and item.says == "fixed" and item.date]
        # A commit or a document tells when, while the code only shows that.
        first = min(signs, key=lambda item: (item.source == "code", moment(item.date)), default=None)
        return first.date if first else None
    checks = (item.date for item in issue.evidence if item.firm and item.says == "open")
    return max(checks, key=moment, default=None) if issue.outlook == "confirmed" else None


# Cuts a span of time into few enough periods to draw.

MAX_PERIODS = 60


@dataclass(frozen=True)
class Unit:
    """A length of period. Periods are numbered, so that the next one is one more."""

    name: str
    number: Callable[[datetime], int]
    start: Callable[[int], datetime]
    label_length: int  # So much of its start's ISO form names a period.
    most: int = MAX_PERIODS


def _of_hours(name: str, hours: int, label_length: int, most: int = MAX_PERIODS) -> Unit:
    """Counted from 1 January of the year 1, which is a Monday."""
    return Unit(
        name,
        lambda when: ((when.toordinal() - 1) * 24 + when.hour) // hours,
        lambda number: datetime.min + timedelta(hours=number * hours),
        label_length,
        most,
    )


def _of_months(name: str, months: int, label_length: int) -> Unit:
    return Unit(
        name,
        lambda when: (when.year * 12 + when.month - 13) // months,
        lambda number: datetime(number * months // 12 + 1, number * months % 12 + 1, 1),
        label_length,
    )


_WITHIN_A_DAY = (_of_hours("hour", 1, 16, most=36), _of_hours("6 hours", 6, 16, most=20))
_WHOLE_DAYS = (
    _of_hours("day", 24, 10),
    _of_hours("week", 7 * 24, 10),
    _of_months("month", 1, 7),
    _of_months("quarter", 3, 7),
    _of_months("year", 12, 4),
    _of_months("200 years", 2400, 4),  # Only a mistyped date gets here.
)


class TimeAxis:
    """The periods from the first of these dates to the last, in UTC."""

    def __init__(self, dates: Iterable[str]) -> None:
        known = set(dates)
        timed = len(known) > 1 and all("T" in text for text in known)
        units = (*_WITHIN_A_DAY, *_WHOLE_DAYS) if timed else _WHOLE_DAYS
        self._unit, self._numbers = units[0], range(0)
        if known:
            first, last = min(map(moment, known)), max(map(moment, known))
            self._unit = next(unit for unit in units if unit.number(last) - unit.number(first) < unit.most)
            self._numbers = range(self._unit.number(first), self._unit.number(last) + 1)
        self.unit = self._unit.name
        self.labels = [self._unit.start(n).isoformat(" ")[: self._unit.label_length] for n in self._numbers]

    def index(self, when: str) -> int:
        return self._unit.number(moment(when)) - self._numbers.start
