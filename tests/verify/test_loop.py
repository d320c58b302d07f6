"""The README's path: verify, next, commit, build."""

import json
import shlex

from sitegen.analysis.clock import now
from tests.support import cli, commit_all, git, load, write
from tests.support.verifying import (
    CAPPED,
    LOOP,
    MENDED,
    PAY,
    RETRY,
    SUM,
    TOTAL,
    answer,
    record,
    review,
    scripted,
    tasks,
)


def standing(**options):
    return {issue.severity: (issue.state, issue.outlook) for issue in load(**options).issues}


def test_verify_next_commit_and_build(shop, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1775044800")  # All within one second, as in a script.
    assert standing() == {"high": ("open", "unchecked"), "low": ("open", "unchecked")}
    assert cli("verify", "--agent", scripted(shop, "print(json.dumps(good))")).exit_code == 0
    assert standing() == {"high": ("open", "confirmed"), "low": ("open", "confirmed")}
    assert cli("triage", "--outlook", "confirmed", "--dry-run").stdout.count("\n") == 2

    printed = cli("next").stdout
    assert "Not checked" not in printed
    assert "Still so." in printed.split("```")[1]
    command = next(line for line in printed.splitlines() if line.startswith("  git commit"))
    write(shop, {"src/pay.py": f"{PAY}# The gateway now gives up by itself.\n"})
    git(shop, "add", "-A")
    git(shop, *shlex.split(command)[1:], "-m", "Give up", date=now().isoformat())
    assert standing()["high"] == ("fixed", None)
    assert json.loads(cli("next", "--json").stdout)["step"]["title"] == TOTAL["title"]

    assert cli("build").exit_code == 0
    low = next(issue for issue in load().issues if issue.severity == "low")
    page = (shop / "site" / low.url.partition("#")[0]).read_text()
    assert "Still so." in page
    assert git(shop, "rev-parse", "HEAD~").strip()[:7] in page


def test_verdicts_change_states_and_lift_no_withholding(shop):
    write(shop, {"src/pay.py": MENDED})
    record(answer("H1", "fixed", "src/pay.py", CAPPED), answer("L1", "not_a_problem", "src/cart.py", SUM))
    assert [standing()[severity][0] for severity in ("high", "low")] == ["fixed", "needs_review"]
    assert (tasks(), cli("gate", "--all").exit_code) == ([], 0)
    public = cli("export", "json", "--public").stdout
    assert [text for text in (RETRY["title"], CAPPED, LOOP) if text in public] == []
    write(shop, {"src/pay.py": PAY})
    assert standing()["high"][0] == "open"
    assert [each.code for each in load().diagnostics] == ["lapsed-answer"]


def test_an_answer_outranks_the_review_that_is_committed_with_it(shop):
    write(shop, {"src/pay.py": MENDED, "docs/reviews/audit.json": review(RETRY, date=None)})
    record(answer("H1", "fixed", "src/pay.py", CAPPED))
    commit_all(shop, "2099-01-01T12:00:00Z")
    assert (standing()["high"][0], tasks()) == ("fixed", [])
