"""Runs the user's agent on one prompt, within limits on its time and its output."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import IO, Any, NamedTuple

from sitegen.text.encoding import without_colours
from sitegen.text.phrases import counted
from sitegen.verify.tasks import Task

# How to run each well-known agent with a prompt on standard input, so that it can only read.

_quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
_GEMINI_POLICY = _quoted([str(Path(__file__).with_name("gemini-policy.toml"))])
_OPENCODE_AGENT = {"permission": {"*": "deny", "read": "allow", "grep": "allow", "glob": "allow"}}


class _Recipe(NamedTuple):
    command: str
    variables: Mapping[str, str] = {}


RECIPES = {
    "claude": _Recipe(
        "claude -p --output-format json --tools Read,Grep,Glob --strict-mcp-config --setting-sources user "
        "--no-session-persistence"
    ),
    "codex": _Recipe("codex exec --json --sandbox read-only --ephemeral --skip-git-repo-check"),
    "gemini": _Recipe(f"gemini --output-format json --approval-mode default --policy {_GEMINI_POLICY}"),
    # An agent of our own, since the settings of opencode's usual one outrank any general permission.
    "opencode": _Recipe(
        "opencode run --format json --pure --agent sitegen",
        {
            "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
            "OPENCODE_CONFIG_CONTENT": json.dumps({"agent": {"sitegen": _OPENCODE_AGENT}}),
        },
    ),
}


def recipe_for(agent: str) -> _Recipe:
    """The recipe of a bare name, which may have a model after it. Any other command is run as it is."""
    match agent.split():
        case [name] if name in RECIPES:
            return RECIPES[name]
        case [name, "--model", model] if name in RECIPES:
            return RECIPES[name]._replace(command=f"{RECIPES[name].command} --model {model}")
    return _Recipe(agent)


# The agent's process, from its start to its end or its limit.

MAX_OUTPUT_BYTES = 16 * 1024 * 1024
_SECONDS_BETWEEN_LOOKS = 0.05
_CANNOT_START = (126, 127, 9009)  # What a POSIX shell and cmd.exe exit with.
_LONGEST_CAUSE = 500


class Failed(Exception):
    """Why the agent gave no answer."""


class Missing(Failed):
    """The shell cannot start the command."""


@dataclass(frozen=True)
class Agent:
    recipe: _Recipe  # Its command is the user's own, and no word of a task is ever put in it.
    seconds: float
    stop: Event = field(default_factory=Event)  # Once set, it ends every call that is under way.

    def ask(self, task: Task) -> dict[str, Any]:
        """Its last answer, not checked yet. Raises `Failed`."""
        prompt = task.prompt
        code, output, errors = self._run(prompt, task.folder)
        # Some tools repeat the prompt, in which a review may have planted an answer.
        reply, planted = read_reply(output.replace(prompt.strip(), "")), read_reply(prompt).answers
        if code or (reply.errors and not reply.answers):
            reported = reply.errors[-1:] or read_reply(errors).errors[-1:]
            said = " ".join(reported or (errors.strip() or output.strip()).split("\n")[-3:])
            cause = said if len(said) <= _LONGEST_CAUSE else f"...{said[-_LONGEST_CAUSE:]}"
            failure = Missing if code in _CANNOT_START else Failed
            raise failure(f"the agent exited with {code}: {cause or 'it printed nothing'}")
        if answers := [answer for answer in reply.answers if answer not in planted]:
            return {"task": task.id, **answers[-1]}
        if reply.broken:
            raise Failed(f"its reply is not valid JSON: {reply.broken[0]}")
        raise Failed("its reply holds no answer as JSON" if output.strip() else "the agent printed nothing")

    def _run(self, prompt: str, folder: Path) -> tuple[int, str, str]:
        # Files, since a pipe blocks once it is full, and stays open while any child of the agent lives.
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
            given.write(prompt.encode("utf-8", "replace"))
            given.seek(0)
            process = subprocess.Popen(
                self.recipe.command,
                env={**os.environ, **self.recipe.variables},
                shell=True,
                cwd=folder,
                stdin=given,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
            try:
                self._wait(process, output, errors)
            finally:
                _end(process)
            return process.returncode, _text(output), _text(errors)

    def _wait(self, process: subprocess.Popen[bytes], *streams: IO[bytes]) -> None:
        deadline = time.monotonic() + self.seconds
        while True:
            has_ended = process.poll() is not None
            if sum(os.fstat(stream.fileno()).st_size for stream in streams) > MAX_OUTPUT_BYTES:
                raise Failed(f"the agent printed more than {MAX_OUTPUT_BYTES // 2**20} MiB")
            if has_ended:
                return
            if time.monotonic() > deadline:
                raise Failed(
                    f"the agent was stopped after {counted(round(self.seconds), 'second')} (--timeout)"
                )
            if self.stop.wait(_SECONDS_BETWEEN_LOOKS):
                raise Failed("it was interrupted")


def _end(process: subprocess.Popen[bytes]) -> None:
    """The shell, and all that it has started."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(
                ["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False
            )
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _text(stream: IO[bytes]) -> str:
    stream.seek(0)
    return without_colours(stream.read(MAX_OUTPUT_BYTES).decode("utf-8", "replace"))


# Finds the answers in what an agent printed: bare JSON, JSON among prose, or a tool's own wrapping.

_OBJECT_START = re.compile(r'\{\s*"')
_MOST_BROKEN_OBJECTS = 200  # Each costs a pass over the text.
_DEEPEST = 8
# Where a tool puts the model's last words: Claude Code's `result` and `structured_output`, Gemini CLI's
# `response`, and the `text` of Codex's `item` and of opencode's `part`.
_WRAPPERS = ("answers", "result", "structured_output", "response", "item", "part", "text")
_ANSWER_KEYS = frozenset({"task", "verdict", "is_review"})


@dataclass
class Reply:
    answers: list[dict[str, Any]] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)  # What is wrong with each object that is no JSON.
    errors: list[str] = field(default_factory=list)  # What the tool itself reports.
    is_list: bool = False  # It has the key `answers`, whatever that holds.


def read_reply(text: str) -> Reply:
    reply = Reply()
    _unwrap(text, reply, 0)
    return reply


def _unwrap(value: object, reply: Reply, depth: int) -> None:
    if depth > _DEEPEST:
        return
    if isinstance(value, str):
        value = list(_objects(value, reply.broken))
    if isinstance(value, list):
        for item in value:
            _unwrap(item, reply, depth + 1)
    elif isinstance(value, dict):
        if error := _error(value):
            reply.errors.append(error)
        elif isinstance(listed := value.get("answers"), list):
            reply.is_list = True
            reply.answers += [item if isinstance(item, dict) else {} for item in listed]
        elif value.keys() & _ANSWER_KEYS:
            reply.answers.append(value)
        elif value.get("type") != "reasoning":
            for key in _WRAPPERS:
                _unwrap(value.get(key), reply, depth + 1)


def _error(event: dict[str, Any]) -> str | None:
    if event.get("is_error") is True:
        return str(event.get("result") or event.get("subtype"))
    error = event if event.get("type") == "error" and "error" not in event else event.get("error")
    if not isinstance(error, dict):
        return None
    details = error["data"] if isinstance(error.get("data"), dict) else error
    return str(details.get("message") or error.get("name") or "an error")


def _objects(text: str, broken: list[str]) -> Iterator[dict[str, Any]]:
    """Each whole object. Inside a broken one, those that are whole are still found."""
    decoder, at = json.JSONDecoder(strict=False), 0
    while (start := _OBJECT_START.search(text, at)) and len(broken) < _MOST_BROKEN_OBJECTS:
        try:
            value, at = decoder.raw_decode(text, start.start())
            yield value
        except (ValueError, RecursionError) as error:
            broken.append(str(error))
            at = start.end()
