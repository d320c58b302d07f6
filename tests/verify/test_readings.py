import pytest

from tests.support import cli, load, write
from tests.support.verifying import asked, record, scripted, stored, tasks

PROSE = """\
# Review of the checkout, 2026-03-02

I went through it on the train.

The coupon is taken off twice when the page is reloaded,
which costs us money. See `src/cart.py:2`.

That is all.
"""
LISTED = """\
# Code review, 2026-03-02

## Findings

### [Critical] Prices come from the browser

- **Location:** `src/cart.py:2`
- **Fix:** Look them up.

### [Low] A name is misspelt

- **Location:** `src/cart.py:1`
- **Fix:** Rename it.
"""
FILE = "docs/reviews/review-checkout.md"
COUPON = {"line": 5, "end_line": 6, "severity": "high", "status": "open"}


def reading(*findings, **more):
    (task,) = (task for task in tasks("--again", FILE) if task["kind"] == "read")
    return {"task": task["id"], "is_review": True, "subject": "code", "findings": findings, **more}


def read_titles():
    return [(each.title, each.severity) for run in load().runs if run.inferred for each in run.findings]


def test_a_doubtful_file_comes_first_with_its_lines_numbered(shop):
    write(shop, {FILE: PROSE})
    first = tasks()[0]
    assert (first["kind"], first["path"]) == ("read", FILE)
    assert "\n5| The coupon is taken off twice" in first["prompt"]


def test_a_file_that_we_are_sure_of_is_read_only_with_all(repo):
    write(repo, {"docs/reviews/README.md": "---\nis_review: false\n---\n# About\n"})
    assert tasks() == []
    assert [task["path"] for task in tasks("--all")] == ["docs/reviews/README.md"]


def test_a_reading_holds_until_the_file_changes(shop):
    write(shop, {FILE: PROSE})
    before = read_titles()
    given = reading(COUPON, {**COUPON, "severity": "low"}, title="Made up")
    assert record(given).exit_code == 0
    ((title, severity),) = read_titles()
    assert (title.startswith("The coupon is taken off twice"), severity) == (True, "high")
    write(shop, {FILE: PROSE.replace("\n", "\r\n")})
    assert read_titles() == [(title, "high")]
    assert {task["kind"] for task in tasks("--all")} == {"recheck"}
    write(shop, {FILE: f"{PROSE}\nThanks.\n"})
    assert read_titles() == before
    assert tasks("--all")[0]["kind"] == "read"
    assert "unknown task" in record(given).stderr


@pytest.mark.parametrize(
    ("finding", "more", "cause"),
    [
        ({"line": 9, "end_line": 9}, {}, "line 9 is outside the file, which has 8 lines"),
        ({"end_line": 80}, {}, "line 80 is outside"),
        ({"end_line": 3}, {}, "ends before it starts"),
        ({"line": 4}, {}, "line 4 is blank"),
        ({"line": 0}, {}, "findings.0.line"),
        ({"line": True}, {}, "findings.0.line"),
        ({"severity": "awful"}, {}, "findings.0.severity"),
        ({}, {"is_review": False}, "calls no review"),
    ],
)
def test_a_false_reading_is_refused(shop, finding, more, cause):
    write(shop, {FILE: PROSE})
    done = record(reading(COUPON | finding, **more))
    assert (done.exit_code, stored(shop)) == (2, [])
    assert cause in done.stderr


def test_a_reading_that_leaves_out_its_findings_is_no_clean_review(shop):
    write(shop, {FILE: LISTED})
    given = reading()
    del given["findings"]
    assert "findings" in record(given).stderr
    assert stored(shop) == []


@pytest.mark.parametrize(
    ("findings", "more", "change"),
    [
        ([], {}, "drops"),
        ([], {"is_review": False}, "drops"),
        ([{"line": 5, "severity": "low"}], {}, "lowers"),
        ([{"line": 5, "severity": "critical", "status": "fixed"}], {}, "closes"),
    ],
)
def test_a_reading_that_weakens_a_serious_finding_is_told_of(shop, findings, more, change):
    write(shop, {FILE: LISTED})
    assert f"{change} the critical finding" in record(reading(*findings, **more)).stderr


def test_the_agent_rechecks_what_it_has_just_read(repo):
    write(repo, {FILE: PROSE})
    read = f"dict(is_review=True, findings=[{COUPON}])"
    body = f"print(json.dumps({read} if task.startswith('read') else dict(verdict='unknown')))"
    done = cli("verify", "--agent", scripted(repo, body), "--all")
    assert done.exit_code == 0
    assert [name.split("-")[0] for name in asked(repo)] == ["read", "recheck"]
    assert "[2/2] unknown" in done.stderr


def test_a_sentence_inside_a_finding_that_an_agent_takes_for_one_has_a_title(repo):
    write(repo, {FILE: LISTED.replace("Rename it.\n", "Rename it.\n\nThe total is rounded twice (High).\n")})
    assert record(reading({"line": 15, "severity": "high", "status": "open"})).exit_code == 0
    assert read_titles() == [("The total is rounded twice", "high")]
    assert load().runs[0].findings[0].stated_severity == "High"
