import os
import pickle
import subprocess
import sys
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from sitegen.analysis.ordering import order_runs
from sitegen.model import Agent, History, Reference, Resolution
from sitegen.model.dates import moment
from tests.support import CHECKOUT, load, write
from tests.support.issues import follow
from tests.support.records import finding, run

TITLES = st.sampled_from(
    [
        "Connection leaks when the query times out",
        "Timed-out query leaks its connection",
        "Query timeout is not configurable",
        "Password is written to the log",
        "Log shows the password",
        "文件上传缺少大小限制",
        "???",
    ]
)
REFERENCES = st.builds(Reference, title=st.none() | TITLES, position=st.none() | st.integers(0, 3))
FINDINGS = st.builds(
    finding,
    TITLES,
    st.sampled_from(["critical", "low", "unknown"]),
    path=st.sampled_from([None, "db.py", "src/db.py", "api.py"]),
    line=st.sampled_from([None, 10, 90]),
    agents=st.sampled_from([(), ("claude",), ("codex",), ("claude", "codex")]),
    status=st.sampled_from(["open", "open", "open", "contested", "unverified", "fixed", "rejected"]),
    fingerprints=st.sampled_from([(), (), ("a",), ("b",)]),
    previous=st.none() | REFERENCES,
)


@st.composite
def runs(draw, name, **fields):
    resolution = st.builds(
        Resolution, subject=REFERENCES, outcome=st.sampled_from(["fixed", "open", "rejected"])
    )
    drawn = {
        "review": draw(st.sampled_from(["main", "main", "topic"])),
        "date": draw(st.sampled_from([None, "2026-01-01", "2026-01-02T10:00:00+02:00", "2026-01-03"])),
        "round": draw(st.none() | st.integers(1, 3)),
        "partial": draw(st.booleans()),
        "resolutions": tuple(draw(st.lists(resolution, max_size=2))),
    }
    return run(name, *draw(st.lists(FINDINGS, max_size=4)), **{**drawn, **fields})


HISTORIES = st.integers(1, 6).flatmap(lambda count: st.tuples(*(runs(f"run-{n}") for n in range(count))))


def analysed(unordered):
    return follow(*order_runs(unordered))


@given(HISTORIES, st.randoms(use_true_random=False))
def test_the_order_of_files_changes_nothing(history, random):
    assert analysed(random.sample(history, len(history))) == analysed(history)


@given(HISTORIES)
def test_each_finding_is_in_exactly_one_issue_and_one_event(history):
    history = analysed(history)
    stated = Counter((item.id, item.issue) for each in history.runs for item in each.findings)
    assert stated == Counter((item, issue.id) for issue in history.issues for item in issue.findings)
    for issue in history.issues:
        assert tuple(item for event in issue.events for item in event.findings) == issue.findings
        assert issue.id == issue.findings[0]
        assert sorted(link.finding for link in issue.links) == sorted(issue.findings[1:])
        assert {issue.lead, *(link.to for link in issue.links)} <= set(issue.findings)


@given(HISTORIES)
def test_no_agent_has_two_findings_of_one_run_in_an_issue(history):
    for each in analysed(history).runs:
        listed = [(agent, item.issue) for item in each.findings for agent in item.agents]
        assert len(listed) == len(set(listed))


@given(HISTORIES)
def test_events_run_forward_and_end_in_the_issues_state(history):
    history = analysed(history)
    for issue in history.issues:
        dates = [moment(event.date) for event in issue.events if event.date]
        assert dates == sorted(dates)
        assert (issue.events[-1].state, issue.events[-1].severity) == (issue.state, issue.severity)
    for each in history.runs:
        listed = [issue for _, value in each.changes if isinstance(value, tuple) for issue in value]
        assert len(listed) == len(set(listed))


@given(HISTORIES, runs("added"))
def test_adding_a_run_changes_no_run_or_finding_id(history, added):
    def ids(unordered):
        return {each.id: [item.id for item in each.findings] for each in analysed(unordered).runs}

    assert ids(history).items() < ids([*history, added]).items()


@given(HISTORIES, runs("added"))
def test_a_run_later_than_all_others_changes_no_old_link(history, added):
    def links(*ordered):
        followed = follow(*ordered)
        old = {item.id: item.issue for each in followed.runs[: len(history)] for item in each.findings}
        return old, [link for issue in followed.issues for link in issue.links if link.finding in old]

    assert links(*order_runs(history)) == links(*order_runs(history), added)


@given(HISTORIES, runs("failed", verdict="incomplete"))
def test_a_failed_run_closes_nothing(history, failed):
    for issue in follow(*order_runs(history), failed).issues:
        *before, last = issue.events
        if last.run == failed.id and before and before[-1].state in ("open", "needs_review"):
            assert issue.is_open


@given(HISTORIES, st.sampled_from(["failed", "invalid", "missing"]))
def test_a_run_whose_agents_all_broke_changes_no_issue(history, state):
    broken = run("broken", agents=tuple(Agent(name=name, state=state) for name in ("claude", "codex")))
    assert follow(*order_runs(history), broken).issues == analysed(history).issues


def test_an_older_file_changes_no_id_but_the_issues(repo):
    def report(day):
        return {"date": day, "findings": [{"severity": "high", "title": "Password is written to the log"}]}

    root = write(repo / "docs/reviews", {"b.json": report("2026-02-01")})
    (before,) = load(root).runs
    older, after = load(write(root, {"a.json": report("2026-01-01")})).runs
    assert (after.id, after.findings[0].id) == (before.id, before.findings[0].id)
    assert after.findings[0].issue == older.findings[0].id


def test_the_hash_seed_changes_nothing():
    words = ["cache", "token", "retry", "queue", "socket", "index", "lock"]
    history = [
        run(str(n), *(finding(" ".join((words * 2)[k : k + 3 + n % 3]), path="db.py") for k in range(n, 7)))
        for n in range(6)
    ]
    script = (
        "import pickle, sys; from sitegen.analysis.lifecycle import follow_issues; "
        "print(ascii(follow_issues(pickle.load(sys.stdin.buffer)).model_dump()))"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script],
            input=pickle.dumps(History(runs=tuple(history))),
            env={**os.environ, "PYTHONHASHSEED": seed},
            cwd=CHECKOUT,
            capture_output=True,
            check=True,
        ).stdout
        for seed in "12"
    }
    assert len(outputs) == 1
