"""Histories and projects for the tests of the gate, the plan, triage and the code check."""

from sitegen.analysis.gate import add_gates
from sitegen.analysis.plan import add_plans
from sitegen.project.settings import Settings
from tests.support import write


def planned(history, **gate):
    settings = Settings(gate=gate)
    return add_plans(add_gates(history, settings), settings)


def changed(history, title, **fields):
    """The history with other values on the issue of this title."""
    issues = [issue.model_copy(update=fields) if issue.title == title else issue for issue in history.issues]
    assert issues != list(history.issues)
    return history.model_copy(update={"issues": tuple(issues)})


def stack_issue(name, severity="high", path="src/cart.py", **fields):
    places = [{"file_path": path, "start_line": 4}] if path else []
    return {"issue_id": name, "issue_name": name, "severity": severity, "locations": places, **fields}


def write_stack_run(folder, name, day, *issues, **plan):
    """A RefactorStack run of a day in March 2026."""
    content = {
        "run_metadata": {"run_id": name, "timestamp": f"2026-03-{day:02}T10:00:00Z", "branch": "main"},
        "issues": issues,
        **({"summary_and_plan": plan} if plan else {}),
    }
    write(folder, {f"REFACTOR_WORKS_{name}.json": content})
