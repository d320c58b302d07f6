"""The wrappings are those of Claude Code 2.1, Codex 0.177, Gemini CLI 0.72 and opencode 1.19, cut short."""

import json
import os
import shlex
import tomllib
from pathlib import Path

import pytest

from sitegen.verify.agent import RECIPES, read_reply, recipe_for
from tests.support import CHECKOUT, cli, write
from tests.support.verifying import LOOP, evidence

GOOD = {"verdict": "open", "path": "src/pay.py", "quote": LOOP}
SAID = f"I looked at {{it}}.\n```json\n{json.dumps(GOOD)}\n```"
READ = json.dumps({"verdict": "fixed"})  # In a file that the agent opened, or in its thoughts.
WRAPPED = {
    "claude": [{"type": "result", "is_error": False, "usage": {"input_tokens": 4}, "result": SAID}],
    "codex": [
        {"type": "item.completed", "item": {"type": "error", "message": "Model metadata not found."}},
        {"type": "item.completed", "item": {"type": "agent_message", "text": SAID}},
        {"type": "item.completed", "item": {"type": "command_execution", "aggregated_output": READ}},
        {"type": "item.completed", "item": {"type": "reasoning", "text": READ}},
        {"type": "turn.completed", "usage": {}},
    ],
    "gemini": [{"session_id": "1", "response": SAID, "stats": {"models": {}}}],
    "opencode": [
        {"type": "text", "part": {"type": "text", "text": SAID}},
        {"type": "tool_use", "part": {"type": "tool", "state": {"output": READ}}},
        {"type": "step_finish", "part": {"type": "step-finish"}},
    ],
}


@pytest.mark.parametrize("name", RECIPES)
def test_a_name_runs_its_recipe_and_unwraps_the_answer(shop, tmp_path, monkeypatch, name):
    script = '#!/bin/sh\necho "$* $OPENCODE_CONFIG_CONTENT" > "$0.called"\ncat "$0.output"\n'
    write(tmp_path, {f"bin/{name}": script, f"bin/{name}.output": "\n".join(map(json.dumps, WRAPPED[name]))})
    (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    assert cli("verify", "--agent", f"{name} --model small", "H1").exit_code == 0
    assert [item.says for item in evidence()] == ["open"]
    called = (tmp_path / f"bin/{name}.called").read_text()
    limit = {
        "claude": "Read,Grep,Glob",
        "codex": "read-only",
        "gemini": "--policy",
        "opencode": '"*": "deny"',
    }
    assert limit[name] in called
    assert "--model small" in called


@pytest.mark.parametrize(
    "event",
    [
        {"type": "result", "is_error": True, "result": "No credit"},
        {"type": "turn.failed", "error": {"message": "No credit"}},
        {"type": "error", "message": "No credit"},
        {"error": {"type": "Error", "message": "No credit", "code": 400}},
        {"type": "error", "error": {"name": "APIError", "data": {"message": "No credit"}}},
    ],
)
def test_a_tool_s_own_error_is_found(event):
    assert read_reply(json.dumps(event, indent=2)).errors == ["No credit"]


def test_a_command_with_flags_of_its_own_is_left_as_it_is():
    assert recipe_for("claude -p").command == "claude -p"


def test_gemini_s_policy_allows_only_reading():
    rules = tomllib.loads(Path(shlex.split(RECIPES["gemini"].command)[-1]).read_text())["rule"]
    assert [
        (rule["toolName"], rule["decision"]) for rule in sorted(rules, key=lambda rule: rule["priority"])
    ] == [
        ("*", "deny"),
        (["read_file", "list_directory", "glob", "grep_search"], "allow"),
    ]


def test_the_manual_shows_each_recipe():
    manual = (CHECKOUT / "docs/verify.md").read_text(encoding="utf-8")
    for recipe in RECIPES.values():
        assert recipe.command.partition(" --policy")[0] in manual
        assert all(value in manual for value in recipe.variables.values())
