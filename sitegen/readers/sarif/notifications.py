"""What a tool says of its own run, as diagnostics."""

from collections.abc import Iterator
from textwrap import shorten

from sitegen.readers.fields import Fields
from sitegen.readers.sarif.messages import plain_message
from sitegen.readers.sarif.places import Places
from sitegen.readers.sarif.rules import Rules

_LISTS = ("toolExecutionNotifications", "toolConfigurationNotifications")
_MOST_NOTIFICATIONS = 50
_LONGEST_NOTIFICATION = 300


def relay_notifications(tool: Fields, invocations: list[Fields], places: Places) -> None:
    """An error means that some code was not analysed, even where the tool calls its run a success."""
    described = Rules(tool, invocations, "notification")
    notes = sorted(_troubles(invocations, described), key=lambda entry: not entry[0])
    for is_error, note in notes[:_MOST_NOTIFICATIONS]:
        place = next(filter(None, map(places.of, note.objects("locations"))), None)
        where = f" for {place.path}" if place else ""
        message = f"{tool.agent} reports{where}: {shorten(_cause(note, described), _LONGEST_NOTIFICATION)}"
        tool.intake.warn("tool-notification", message, tool.file, tool.agent, recorded=True, gap=is_error)
    if left_out := notes[_MOST_NOTIFICATIONS:]:
        message = f"The log holds {len(left_out)} more notifications."
        tool.intake.warn("tool-notification", message, tool.file, tool.agent, recorded=True)


def _troubles(invocations: list[Fields], described: Rules) -> Iterator[tuple[bool, Fields]]:
    """Each error and warning, and whether it is an error."""
    for index, invocation in enumerate(invocations):
        for note in (note for key in _LISTS for note in invocation.objects(key)):
            level = note.text("level") or described.default_level(
                described.named(note.object("descriptor")), index
            )
            if level.lower() in ("error", "warning"):
                yield level.lower() == "error", note


def _cause(note: Fields, described: Rules) -> str:
    message = note.object("message")
    template = described.message(described.named(note.object("descriptor")), message.text("id") or "")
    return plain_message(message, template) or note.object("exception").text("message") or "no cause is given"
