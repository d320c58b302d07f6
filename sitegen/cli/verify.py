"""`sitegen verify`: has the user's own coding agent settle what we cannot tell."""

import json
import os
import signal
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, BinaryIO

import click

from sitegen.analysis.answers.proof import Refused
from sitegen.analysis.answers.store import StoredRead
from sitegen.analysis.redaction import Redactor
from sitegen.cli import options
from sitegen.cli.console import describe, one_line, printing_data, readable_path, say
from sitegen.errors import InputError
from sitegen.model.history import all_diagnostics
from sitegen.pipeline import load_history, read_history
from sitegen.project import Project, open_project, require_runs
from sitegen.text.encoding import decode
from sitegen.text.phrases import counted, listed
from sitegen.verify.agent import RECIPES, Agent, Failed, Missing, read_reply, recipe_for
from sitegen.verify.record import Recorder
from sitegen.verify.tasks import ReadTask, Task, Tasks

_FAILURES_IN_A_ROW = 10  # With one cause, such as a lapsed login or a spent quota.
_NOTHING = "Nothing to ask: each of these has an answer that still holds, or is closed. --again asks anew."
_EXAMPLES = """\b
Examples:
  sitegen verify --agent claude --limit 20
  sitegen verify --agent 'claude --model sonnet' --jobs 4
  sitegen verify --agent './ask-model.sh' f-3fa9c1d27be604
  sitegen verify --tasks --limit 10 > tasks.json
  sitegen verify --record answers.json
"""


@click.command("verify", epilog=_EXAMPLES)
@click.argument("names", metavar="[ID]...", nargs=-1)
@click.option(
    "--agent",
    metavar="COMMAND",
    help="claude, codex, gemini, opencode, or any command that reads a prompt and prints the answer.",
)
@click.option("--tasks", "lists_tasks", is_flag=True, help="Print the tasks as JSON, and run nothing.")
@click.option("--record", metavar="FILE", type=click.File("rb"), help="Check and store these answers.")
@click.option(
    "--all", "all_files", is_flag=True, help="Read every Markdown file, not only the doubtful ones."
)
@click.option("--again", is_flag=True, help="Also ask what has been answered.")
@click.option("--limit", metavar="N", type=click.IntRange(min=0), help="Only the N most urgent tasks.")
@click.option("--jobs", metavar="N", type=click.IntRange(1, 64), default=1, help="Run N tasks at once.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.IntRange(min=1),
    default=600,
    help="For each task. Default: 600.",
)
@options.root
def command(
    names: tuple[str, ...],
    agent: str | None,
    lists_tasks: bool,
    record: BinaryIO | None,
    all_files: bool,
    again: bool,
    limit: int | None,
    jobs: int,
    timeout: int,
    roots: tuple[str, ...],
) -> None:
    """Have your coding agent check what is still open.

    It rereads the Markdown files that sitegen is unsure of, then rechecks each open issue against the
    code. Answers are checked, and stored in sitegen-answers/ for committing.

    ID limits it to an issue, or to a run or file and its issues.
    """
    if sum(map(bool, (agent, lists_tasks, record))) > 1:
        raise click.UsageError("Give only one of --agent, --tasks and --record.")
    if record and (names or limit is not None):
        raise click.UsageError("--record takes every answer in its file, so it has no ID and no --limit.")
    project = open_project(roots)
    history = load_history(project)
    if not history.documents:
        require_runs(history, project)
    tasks = Tasks(history, project)
    if record:
        return _record(record.read(), tasks)

    def due(tasks: Tasks) -> list[Task]:
        return tasks.due(names, all_files=all_files, again=again)

    waiting = due(tasks)
    agent = (agent or os.environ.get("SITEGEN_AGENT", "")).strip()
    if lists_tasks:
        with printing_data():
            print(json.dumps({"tasks": [task.as_json() for task in waiting[:limit]]}, indent=2))
        say(f"Listed {_in_words(waiting[:limit])}." if waiting else _NOTHING)
    elif not waiting:
        say(_NOTHING)
    elif not agent:
        raise click.UsageError(
            f"Waiting: {_in_words(waiting)}. "
            "Name your agent with --agent or SITEGEN_AGENT, or print the tasks with --tasks."
        )
    else:
        _ask(Agent(recipe_for(agent), timeout), jobs, waiting, limit, project, due)
    return None


class _Tally:
    """Stores each answer as it comes, and tells what became of it."""

    def __init__(self, project: Project) -> None:
        self._project, self._recorder, self._redactor = project, Recorder(project), Redactor(project.settings)
        self._stored: Counter[str] = Counter()
        self._read: set[tuple[str, str]] = set()
        self._lost = 0
        self.total = 0

    @property
    def done(self) -> int:
        return self._stored.total() + self._lost

    def take(self, task: Task, given: Mapping[str, Any]) -> None:
        try:
            if given["task"] != task.id:
                raise Refused("it answers another task")
            answer = self._recorder.record(task, given)
        except Refused as cause:
            return self.lose(f"Refused {task.id} ({task.label}): {cause}.")
        if isinstance(answer, StoredRead):
            kind, outcome = (
                "read",
                counted(len(answer.findings), "finding") if answer.is_review else "no review",
            )
        else:
            kind = outcome = answer.verdict.replace("_", " ")
        if isinstance(task, ReadTask):
            self._read.add((task.read_as.root, task.read_as.path))
        self._stored[kind] += 1
        return self._report(f"{outcome}: {task.label}")

    def lose(self, message: str) -> None:
        self._lost += 1
        self._report(self._redactor.text(message))

    def _report(self, message: str) -> None:
        say(one_line(f"[{self.done}/{self.total}] {message}"))

    def sum_up(self) -> None:
        if self._read:
            for diagnostic in all_diagnostics(read_history(self._project)):
                if diagnostic.code == "agent-overruled" and (diagnostic.root, diagnostic.path) in self._read:
                    say(describe(diagnostic))
        if self._stored:
            kinds = listed([f"{count:,} {kind}" for kind, count in sorted(self._stored.items())])
            lost = f" {self._lost:,} failed or were refused." if self._lost else ""
            say(f"Stored {counted(self._stored.total(), 'answer')}: {kinds}.{lost}")
            say(f"Commit {readable_path(self._recorder.folder)}, and build again to see it on the site.")

    def require_answers(self) -> None:
        if self._lost and not self._stored:
            raise InputError("No task was answered, and nothing has changed.")


def _record(data: bytes, tasks: Tasks) -> None:
    reply, known, tally = read_reply(decode(data)[0]), tasks.by_id(), _Tally(tasks.project)
    if not (reply.answers or reply.broken or reply.is_list):
        raise InputError('The file holds no answer. It must be JSON like {"answers": [{"task": ...}]}.')
    causes = list(dict.fromkeys(reply.broken))  # An object fails where one inside it does.
    tally.total = len(reply.answers) + len(causes)
    for cause in causes:
        tally.lose(f"Refused a part that is not valid JSON: {cause}.")
    for given in reply.answers:
        name = str(given.get("task", ""))
        if name in known:
            tally.take(known[name], given)
        elif name:
            tally.lose(
                f"Refused {name[:80]}: unknown task. Its id is wrong, or its review has changed since."
            )
        else:
            tally.lose("Refused an answer that names no task.")
    tally.sum_up()
    tally.require_answers()


def _ask(
    agent: Agent,
    jobs: int,
    waiting: list[Task],
    limit: int | None,
    project: Project,
    due: Callable[[Tasks], list[Task]],
) -> None:
    tally, chosen = _Tally(project), waiting[:limit]
    reads: list[Task] = [task for task in chosen if isinstance(task, ReadTask)]
    tally.total = len(chosen)
    left_out = f" --limit leaves {len(waiting) - len(chosen):,} for later." if waiting != chosen else ""
    say(f"Running {_in_words(chosen)}.{left_out} Ctrl+C stops, and loses no answer.")
    if agent.recipe.command.startswith(tuple(RECIPES)):
        say(one_line(f"The agent is: {agent.recipe.command}"))
    # The agents are in sessions of their own, so they would outlive us.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if _run_all(agent, jobs, reads or chosen, tally) and reads and len(reads) != limit:
            after = due(Tasks(load_history(project), project))
            rechecks: list[Task] = [task for task in after if not isinstance(task, ReadTask)]
            rechecks = rechecks[: limit and limit - len(reads)]
            if len(reads) + len(rechecks) != tally.total:
                say(f"The readings changed the issues. Still to run: {_in_words(rechecks)}.")
            tally.total = len(reads) + len(rechecks)
            _run_all(agent, jobs, rechecks, tally)
    finally:
        signal.signal(signal.SIGTERM, usual)
        tally.sum_up()
    tally.require_answers()


def _run_all(agent: Agent, jobs: int, tasks: Sequence[Task], tally: _Tally) -> bool:
    """False if it gave up, as the agent does not work at all."""
    queue = iter(tasks)
    running: dict[Future[dict[str, Any]], Task] = {}
    failures: list[str] = []
    goes_on = True
    with ThreadPoolExecutor(jobs) as pool:
        try:
            while True:
                for task in islice(queue, jobs - len(running) if goes_on else 0):
                    running[pool.submit(agent.ask, task)] = task
                if not running:
                    return goes_on
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    task = running.pop(future)
                    try:
                        tally.take(task, future.result())
                        failures.clear()
                    except Failed as cause:
                        tally.lose(f"Failed {task.id} ({task.label}): {str(cause).rstrip('.')}.")
                        failures.append(str(cause))
                        is_stuck = failures[-_FAILURES_IN_A_ROW:] == [str(cause)] * _FAILURES_IN_A_ROW
                        if goes_on and (is_stuck or isinstance(cause, Missing)):
                            say(f"Stopping, as the agent does not work. Try it by hand in {task.folder}.")
                            goes_on = False
        except BaseException:
            agent.stop.set()
            raise


def _in_words(tasks: Sequence[Task]) -> str:
    reads = sum(isinstance(task, ReadTask) for task in tasks)
    parts = ((reads, "file", "read"), (len(tasks) - reads, "issue", "recheck"))
    kinds = [f"{counted(count, noun)} to {verb}" for count, noun, verb in parts if count]
    return counted(len(tasks), "task") + (f" ({listed(kinds)})" if kinds else "")
