"""A small project with a review, and ways to answer its tasks."""

import json
import shlex
import sys

from sitegen.analysis.answers import agent_evidence
from sitegen.analysis.lifecycle import follow_issues
from sitegen.analysis.traits import Traits
from sitegen.pipeline import read_history
from sitegen.project import open_project
from tests.support import cli, commit_all, write

LOOP = "while not gateway.charge(order):"
CAPPED = "for attempt in range(MAX_ATTEMPTS):"
PAY = f"import gateway\n\n\ndef pay(order):\n    {LOOP}\n        wait(order.delay)\n    return None\n"
MENDED = PAY.replace(LOOP, CAPPED)
SUM = "total = sum(line.price for line in lines)"
CART = f"def total_of(lines):\n    {SUM}\n    return total\n"
RETRY = {
    "id": "H1",
    "title": "The retry loop never ends",
    "severity": "high",
    "file": "src/pay.py",
    "line": 5,
    "snippet": LOOP,
}
TOTAL = {
    "id": "L1",
    "title": "The total leaves out the tax",
    "severity": "low",
    "file": "src/cart.py",
    "line": 2,
}


def review(*findings, date="2026-03-01", **more):
    return {"date": date, "findings": list(findings), **more}


def lay_out(repo):
    write(repo, {"src/pay.py": PAY, "src/cart.py": CART})
    commit_all(repo, "2026-02-01T12:00:00Z")
    write(repo, {"docs/reviews/audit.json": review(TOTAL, RETRY)})
    commit_all(repo, "2026-03-01T12:00:00Z")
    return repo


def tasks(*arguments):
    done = cli("verify", "--tasks", *arguments)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)["tasks"]


def record(*answers):
    return cli("verify", "--record", "-", stdin=json.dumps({"answers": answers}))


def answer(name, verdict, path=None, quote=None, **more):
    (task,) = tasks("--again", name)
    return {
        "task": task["id"],
        "verdict": verdict,
        "path": path,
        "quote": quote,
        "reason": "I looked.",
        **more,
    }


def evidence(diagnostics=None):
    """What the stored answers say, in the order in which they were first given."""
    project = open_project()
    history = follow_issues(read_history(project), Traits(), project)
    return [
        item for _, _, item in agent_evidence(history, project, [] if diagnostics is None else diagnostics)
    ]


def stored(repo):
    return sorted((repo / "sitegen-answers").glob("*"))


def scripted(repo, body):
    """A command that runs this Python with `prompt`, and `good`, which is a true answer to it."""
    script = f"""\
import json, os, pathlib, re, subprocess, sys, time
prompt = sys.stdin.read()
is_retry = "retry loop" in prompt
task = re.findall(r'"task": "(.+?)"', prompt)[-1]
path, quote = ("src/pay.py", {LOOP!r}) if is_retry else ("src/cart.py", {SUM!r})
good = dict(task=task, verdict="open", path=path, quote=quote, reason="Still so.")
with open("../asked", "a") as log:
    print(task, file=log)
{body}
"""
    write(repo.parent, {"agent.py": script})
    return shlex.join([sys.executable, str(repo.parent / "agent.py")])


def asked(repo):
    return (repo.parent / "asked").read_text().split()
