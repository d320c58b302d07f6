import pytest

from sitegen.analysis.agents import Share, agent_records
from sitegen.analysis.hotspots import hot_files, hot_folders
from sitegen.analysis.trends import MAX_PERIODS, TimeAxis, Trends
from sitegen.model import Agent, Candidate, Origin
from tests.support import EXAMPLE, load
from tests.support.records import finding, run
from tests.support.site import analysed

LEAK = finding("The pool leaks a connection on timeout", path="src/pool.py", line=4)
TYPO = finding("Misspelt flag in the help", "low", path="cli.py")


@pytest.mark.parametrize(
    ("first", "last", "unit", "label"),
    [
        ("2026-03-01T09:10:00Z", "2026-03-01T17:00:00+02:00", "hour", "2026-03-01 09:00"),
        ("2026-03-01T09:10:00Z", "2026-03-04T09:00:00Z", "6 hours", "2026-03-01 06:00"),
        ("2026-03-01", "2026-03-01T09:00:00Z", "day", "2026-03-01"),
        ("2026-03-01", "2026-09-01", "week", "2026-02-23"),
        ("2024-03-09", "2026-09-01", "month", "2024-03"),
        ("2016-05-01", "2026-09-01", "quarter", "2016-04"),
        ("0026-03-01", "9999-12-01", "200 years", "0001"),
    ],
)
def test_periods_fit_the_span(first, last, unit, label):
    timeline = TimeAxis([last, first])
    assert (timeline.unit, timeline.labels[0]) == (unit, label)
    assert timeline.index(last) == len(timeline.labels) - 1 < MAX_PERIODS


def test_issues_are_counted_as_they_open_close_and_come_back():
    rounds = [(LEAK, TYPO), (TYPO,), (LEAK, TYPO)]
    trends = Trends(
        analysed(*(run(f"r{n}", *found, date=f"2026-03-0{2 * n + 1}") for n, found in enumerate(rounds)))
    )
    assert [period.open_issues.total() for period in trends.periods] == [2, 2, 1, 1, 2]
    assert [+period.moves for period in trends.periods] == [{"new": 2}, {}, {"gone": 1}, {}, {"back": 1}]
    assert trends.seconds_to_close == {"high": [2 * 86400]}


def test_a_recheck_dated_before_its_parent_has_no_time_to_close():
    first = run("a", LEAK, date="2026-03-01T12:00:00Z", round=1)
    trends = Trends(analysed(first, run("b", date="2026-03-01T09:00:00Z", round=2, parent="a")))
    assert sum(period.closed for period in trends.periods) == 1
    assert trends.seconds_to_close == {}


def test_the_last_period_agrees_with_the_issues():
    history = load(EXAMPLE)
    periods = Trends(history).periods
    assert sorted(periods[-1].open_issues.elements()) == sorted(
        i.severity for i in history.issues if i.is_open
    )
    assert sum(period.opened - period.closed for period in periods) == periods[-1].open_issues.total()


def test_an_agents_shares_count_only_claims_that_could_be_judged_or_shared():
    claims = tuple(
        Candidate(id=key, title=key, severity="low", agents=(agent,), origin=Origin(path="a.json"))
        for key, agent in [("c1", "claude"), ("c2", "claude"), ("c3", "claude"), ("x1", "codex")]
    )
    judged = run(
        "judged",
        finding("Leak", agents=("claude", "codex"), candidates=("c1", "x1")),
        finding("Race", status="rejected", candidates=("c2",)),
        candidates=claims,
        agents=(
            Agent(name="claude", state="complete", attempts=3, duration_seconds=5),
            Agent(name="codex", state="complete"),
            Agent(name="judge", state="complete", role="judge"),
        ),
    )
    records = {
        record.name: record for record in agent_records(analysed(judged, run("alone", TYPO, review="b")))
    }
    claude, codex = records["claude"], records["codex"]
    assert (claude.confirmed, claude.rejected, claude.shared) == (Share(1, 3), Share(1, 3), Share(1, 2))
    assert (claude.retries, codex.retries) == (2, None)
    assert claude.findings == {"high": 1, "low": 1}


def test_hotspots_count_each_open_issue_once():
    other = finding("Unbounded queue", path="src/queue.py")
    closed = finding("Shadowed name", path="src/pool.py", status="fixed")
    files = hot_files(analysed(run("a", LEAK, TYPO, other, closed, finding("Nowhere"))).issues)
    assert [(f.path, f.counts.total(), f.closed) for f in files] == [
        *(("src/pool.py", 1, 1), ("src/queue.py", 1, 0), ("cli.py", 1, 0))
    ]
    assert [(folder.path, folder.counts.total()) for folder in hot_folders(files)] == [("src/", 2), ("", 1)]
