"""Asks GitHub through its own command line, which owns the sign-in. No other module reaches the network."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from sitegen.errors import InputError
from sitegen.text.encoding import plain_line

_SECONDS_FOR_AN_ANSWER = 120
_NOT_SIGNED_IN = 4  # gh's exit code.
_SIGN_IN = "Run `gh auth login`, or set GH_TOKEN."
# What gh or GitHub says, and what to do about it. The first match wins.
_ADVICE = {
    r"rate limit|RATE_LIMITED|HTTP 429": "GitHub's rate limit is used up. Run the command again later.",
    r"HTTP 401|Bad credentials": f"GitHub refused the sign-in. {_SIGN_IN}",
    r"not accessible|HTTP 403": "The token may not read this. In a workflow, grant `pull-requests: read`.",
    r"git remote|not a git repository|determine (?:the )?(?:base|current) repo|placeholder": (
        "gh cannot tell which repository this is. Name it with --repo OWNER/NAME."
    ),
    r"Could not resolve to a": "GitHub does not know it. Check the number and the repository.",
    r"\bEOF\b|connect|timeout|reset by peer|broken pipe|unexpected end|HTTP 5\d\d": (
        "The connection to GitHub failed. Run the command again."
    ),
}


class GitHub:
    """One repository: the named one, else the one that gh finds from the folder's remotes."""

    def __init__(self, folder: Path, repository: str | None) -> None:
        program = shutil.which("gh")
        if program is None:
            raise InputError(
                "The import needs GitHub's command line, `gh`. Install it from https://cli.github.com, "
                "and run `gh auth login`."
            )
        self._program, self._folder = program, folder
        owner, _, name = (repository or "").partition("/")
        # Only a typed field has its braces filled in, and only a raw one keeps a name like "2048" as text.
        self._repository = (
            ["-f", f"owner={owner}", "-f", f"name={name}"]
            if repository
            else ["-F", "owner={owner}", "-F", "name={repo}"]
        )

    def ask(self, query: str, **variables: str | int | None) -> Any:
        """The answer's data. An answer with any error is refused whole, as its data may lack parts."""
        command = [self._program, "api", "graphql", "-f", f"query={query}"]
        command += self._repository if "$owner" in query else []
        for name, value in variables.items():
            if value is not None:
                command += ["-F" if isinstance(value, int) else "-f", f"{name}={value}"]
        done = self._run(command)
        try:
            answer = json.loads(done.stdout)
        except ValueError:
            answer = None
        if done.returncode or not isinstance(answer, dict) or answer.get("errors"):
            raise InputError(_explain(done, answer))
        return answer.get("data")

    def _run(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        # A user's own settings must not colour the JSON, or have gh wait for an answer.
        environment = {**os.environ, "GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1"}
        for name in ("GH_FORCE_TTY", "CLICOLOR_FORCE"):
            environment.pop(name, None)
        try:
            return subprocess.run(
                command,
                cwd=self._folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS_FOR_AN_ANSWER,
            )
        except subprocess.TimeoutExpired:
            raise InputError(
                f"GitHub did not answer within {_SECONDS_FOR_AN_ANSWER} seconds. Run the command again."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot run {self._program}: {error.strerror}.") from None


def _explain(done: subprocess.CompletedProcess[str], answer: object) -> str:
    if done.returncode == _NOT_SIGNED_IN:
        return f"gh is not signed in. {_SIGN_IN}"
    said = plain_line(done.stderr).removeprefix("gh: ")[:400]
    is_partial = isinstance(answer, dict) and answer.get("errors")
    otherwise = (
        "GitHub answered only in part. Run the command again."
        if is_partial
        else "The answer from GitHub was cut short or is no JSON. Run the command again."
    )
    advice = next((text for sign, text in _ADVICE.items() if re.search(sign, said, re.IGNORECASE)), otherwise)
    return f"{advice} gh said: {said}" if said else advice


# All that the import asks GitHub. Of the answers, it stores these fields and no others.

_PAGE = "pageInfo { hasNextPage endCursor }"
_POST = "url body author { __typename login } authorAssociation"
_COMMENT = f"{_POST} createdAt updatedAt minimizedReason"
_THREAD_COMMENT = f"{_COMMENT} state diffHunk originalCommit {{ oid }} pullRequestReview {{ url }}"
_THREAD = (
    "id path line startLine originalLine originalStartLine diffSide subjectType isResolved isOutdated "
    f"resolvedBy {{ login }} comments(first: 20) {{ {_PAGE} nodes {{ {_THREAD_COMMENT} }} }}"
)
# A pull request's lists, and the fields of their items.
LISTS = {
    "reviews": f"{_POST} state submittedAt commit {{ oid }}",
    "reviewThreads": _THREAD,
    "comments": _COMMENT,
}


def _list(name: str) -> str:
    return f"{name}(first: 100, after: $after) {{ {_PAGE} nodes {{ {LISTS[name]} }} }}"


def _of_pull(fields: str) -> str:
    return (
        "query($owner: String!, $name: String!, $number: Int!, $after: String) { "
        f"repository(owner: $owner, name: $name) {{ pullRequest(number: $number) {{ {fields} }} }} }}"
    )


# The pull requests, with the last changed first.
CHANGED = (
    "query($owner: String!, $name: String!, $after: String) { repository(owner: $owner, name: $name) { "
    "pullRequests(first: 100, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}) { "
    f"{_PAGE} nodes {{ number updatedAt }} }} }} }}"
)
# A pull request with the first page of each list, which is all that most have.
PULL = _of_pull(f"number title url state headRefName {' '.join(map(_list, LISTS))}")
NEXT_PAGE = {name: _of_pull(_list(name)) for name in LISTS}
REPLIES = (
    "query($id: ID!, $after: String) { node(id: $id) { ... on PullRequestReviewThread { "
    f"comments(first: 100, after: $after) {{ {_PAGE} nodes {{ {_THREAD_COMMENT} }} }} }} }} }}"
)
