"""SARIF 2.1.0, which linters and scanners write."""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import shorten

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Artifact, Folder
from sitegen.model import Agent, Detail, Run, VerdictBasis
from sitegen.model.dates import moment
from sitegen.model.ids import path_run_id, stated_run_id
from sitegen.model.urls import run_url
from sitegen.readers.code_paths import checkout_hint
from sitegen.readers.dates import date_in_path, in_utc
from sitegen.readers.fields import Fields, has_key
from sitegen.readers.sarif.places import Places
from sitegen.readers.sarif.results import message_text, plain_message, read_results
from sitegen.readers.sarif.rules import Rules

# What only a log has: "$schema": ".../sarif-2.1.0.json", or "tool": {"driver":.
_OWN_KEYS = re.compile(r'"\$schema"\s*:\s*"[^"]{0,200}sarif|"tool"\s*:\s*\{\s*"(?:driver|extensions)"', re.I)


def find(folder: Folder) -> Iterator[Batch]:
    for file in folder.take(filter(_is_log, folder.files.values())):
        yield Batch(read, folder.root, file.path, (file,), checkout_hint(folder))


def _is_log(file: Artifact) -> bool:
    if file.name.lower().endswith((".sarif", ".sarif.json")):
        return True
    if file.suffix != ".json" or not _OWN_KEYS.search(file.peek_text()):
        return False
    content = file.peek_json()
    return content is None or has_key(content, "runs")


# Each of a log's `runs`, as a run.

_UNNAMED_TOOL = "unnamed tool"
# What changes from one build of an image to the next: ":v1.2-rc1", ":latest", ":4171bec", "@sha256:…".
_IMAGE_VERSION = re.compile(r"(?::(?:latest|v?\d[\w.+-]*|(?:[\w.]+-)?(?:[0-9a-f]{7,}|\d+)))?(?:@[\w:]+)?\Z")


def read(intake: Intake) -> Iterator[Run]:
    file = intake.batch.files[0]
    raw = intake.json(file)
    log = Fields(raw, intake, file)
    version = log.text("version") or "2.1.0"
    runs = []
    if not version.startswith("2.1"):
        intake.error("unknown-value", f"Only SARIF 2.1.0 is read, and this is {version}.", file, gap=True)
    elif raw is not None and not (runs := log.objects("runs", gap=True)):
        intake.error("missing-field", "The log has no `runs`, so no scan is on record.", file, gap=True)
    reviews: Counter[str] = Counter()
    for position, run in enumerate(runs or [log.nested(None)], 1):
        yield _run(run, position, reviews, expects_results=bool(runs))


def _run(run: Fields, position: int, reviews: Counter[str], expects_results: bool) -> Run:
    intake, path = run.intake, run.file.path
    driver = run.object("tool").object("driver")
    tool = run.agent = " ".join((driver.text("name") or "").split()) or _UNNAMED_TOOL
    invocations, automation = run.objects("invocations"), run.object("automationDetails")
    source = next(iter(run.objects("versionControlProvenance")), run.nested(None))
    branch = (source.text("branch") or "").removeprefix("refs/heads/") or None
    category, _, instance = (automation.text("id") or "").rpartition("/")
    image = _IMAGE_VERSION.sub("", (run.object("properties").text("imageName") or "")[:300]) or None
    # Stored ids are made from the name without the image.
    name = _review(tool, (category.strip("/"), branch), reviews) if expects_results else path
    review = _review(tool, (category.strip("/"), branch, image), reviews) if image else name

    start, end = _times(invocations, "startTimeUtc"), _times(invocations, "endTimeUtc")
    date = min(start or end, key=moment, default=None)
    stated_id = instance or automation.text("guid")
    run_id = (
        stated_run_id("sarif", name, stated_id, in_utc(date))
        if stated_id
        else path_run_id("sarif", intake.root.project_path(path) + (f"#{position}" if position > 1 else ""))
    )
    places = Places(run, invocations)
    findings = read_results(run, run_id, Rules(run.object("tool"), invocations), places)
    _relay_notifications(run.object("tool"), invocations, places)
    failure = _failure(run, invocations) if expects_results else "The log could not be read."
    if failure and expects_results:
        intake.error("agent-failed", failure, run.file, tool, gap=True)
    seconds = (max(map(moment, end)) - moment(date)).total_seconds() if start and end else -1
    details = {
        "Tool version": driver.text("semanticVersion", "version"),
        "Repository": source.text("repositoryUri"),
    }
    return Run(
        id=run_id,
        source="sarif",
        root=intake.root.name,
        path=path,
        url=run_url(run_id),
        title=f"Scan by {review}" if expects_results else path,
        review=review,
        date=date or date_in_path(path),
        verdict="incomplete" if failure else None,
        verdict_basis=VerdictBasis(computed="incomplete", reasons=(failure,)) if failure else VerdictBasis(),
        stated_id=stated_id,
        # On a pull request, CodeQL reports only what lies in the changed lines.
        partial="diff-informed" in (run.object("properties").text("incrementalMode") or ""),
        branch=branch,
        target=image,
        commit=source.text("revisionId"),
        summary=message_text(automation.object("description")),
        agents=(
            Agent(
                name=tool,
                state="failed" if failure else "complete",
                duration_seconds=seconds if seconds >= 0 else None,
            ),
        ),
        findings=findings,
        details=tuple(Detail(label=label, text=text) for label, text in details.items() if text),
        diagnostics=intake.take_diagnostics(),
    )


def _review(tool: str, parts: tuple[str | None, ...], reviews: Counter[str]) -> str:
    scanned = ", ".join(filter(None, parts))
    review = f"{tool} ({scanned})" if scanned else tool
    # Two runs in one log looked at different things: neither is a later round of the other.
    reviews[review] += 1
    return f"{review}, part {reviews[review]}" if reviews[review] > 1 else review


def _times(invocations: list[Fields], key: str) -> list[str]:
    return [date for invocation in invocations if (date := invocation.date(key))]


def _failure(run: Fields, invocations: list[Fields]) -> str | None:
    for invocation in invocations:
        if invocation.boolean("executionSuccessful") is False:
            code = invocation.integer("exitCode")
            return f"{run.agent} says that it failed{'' if code is None else f', with exit code {code}'}."
    if run.object("externalPropertyFileReferences").value("results"):
        return "Its results are kept in external property files, which are not read."
    if not isinstance(run.value("results"), list):
        return f"{run.agent} left no list of `results`, which means that it did not finish."
    return None


# What a tool says of its own run, as diagnostics.

_LISTS = ("toolExecutionNotifications", "toolConfigurationNotifications")
_MOST_NOTIFICATIONS = 50
_LONGEST_NOTIFICATION = 300


def _relay_notifications(tool: Fields, invocations: list[Fields], places: Places) -> None:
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
