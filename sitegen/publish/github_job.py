"""A gate's result as GitHub Actions shows it: annotations on the code, and a summary on the job's page."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from sitegen.errors import OutputError
from sitegen.model import Finding, Gate, Issue, Run
from sitegen.model.finding import place_text
from sitegen.project import Project
from sitegen.publish.exports import places_of
from sitegen.publish.exports.markdown import code, prose
from sitegen.text.encoding import plain_line
from sitegen.text.phrases import adjective

_MOST_ANNOTATIONS = 10  # GitHub shows no more of one level for a step.
_MOST_ROWS = 50
_TEXT_LENGTH = 300
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class Item(NamedTuple):
    """A finding or issue that a gate names."""

    id: str
    issue: Issue
    finding: Finding
    run: Run
    note: str = ""  # Such as "came back".


def annotations(gate: Gate, blocking: list[Item], unrated: list[Item], project: Project) -> Iterator[str]:
    """Workflow commands, one a line."""
    for level, items in (("error", blocking), ("warning", unrated)):
        for item in items[:_MOST_ANNOTATIONS]:
            place = places_of(item.issue, item.finding, item.run, project)[0]
            title = f"{adjective(item.issue.severity).capitalize()} review finding {item.id}"
            properties = {"file": place.path, "line": place.line, "title": title}
            listed = ",".join(
                f"{key}={plain_line(str(value)).translate(_IN_PROPERTY)}"
                for key, value in properties.items()
                if value
            )
            yield f"::{level} {listed}::{_message(item.issue.title)}"
    if not gate.passed and not blocking:
        yield f"::error title=Review gate::{_message(' '.join(gate.reasons))}"


def _message(text: str) -> str:
    return plain_line(text)[:_TEXT_LENGTH].translate(_IN_MESSAGE)


def write_summary(subject: str, gate: Gate, items: list[Item], notes: list[str]) -> bool:
    """Add to the job's summary, and tell whether there is one."""
    if not (file := os.environ.get("GITHUB_STEP_SUMMARY")):
        return False
    blocks = [
        f"## The review gate {'passes' if gate.passed else 'blocks'}",
        f"Judged: {prose(subject, _TEXT_LENGTH)}.",
        "\n".join(f"- {prose(reason, _TEXT_LENGTH)}" for reason in gate.reasons),
        "\n".join(map(_row, items[:_MOST_ROWS])),
        f"And {len(items) - _MOST_ROWS:,} more." if len(items) > _MOST_ROWS else "",
        *(f"Note: {prose(note, _TEXT_LENGTH)}" for note in notes),
    ]
    try:
        with open(file, "a", encoding="utf-8") as summary:  # noqa: PTH123
            summary.write("\n\n".join(filter(None, blocks)) + "\n\n")
    except OSError as error:
        raise OutputError(f"Cannot write the job summary to {file}: {error.strerror}.") from None
    return True


def _row(item: Item) -> str:
    issue = item.issue
    place = code(place_text(issue.path, issue.line), _TEXT_LENGTH) if issue.path else ""
    notes = ", ".join(filter(None, (place, item.note, f"`{item.id}`")))
    return f"1. **{adjective(issue.severity).capitalize()}** {prose(issue.title, _TEXT_LENGTH)} ({notes})"
