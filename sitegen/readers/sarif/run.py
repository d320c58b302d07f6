"""Each of a log's `runs`, as a run."""

from collections import Counter
from collections.abc import Iterator

from sitegen.collect.batch import Intake
from sitegen.model import Agent, Detail, Run, VerdictBasis
from sitegen.model.dates import moment
from sitegen.model.ids import path_run_id, stated_run_id
from sitegen.model.urls import run_url
from sitegen.readers.dates import date_in_path, in_utc
from sitegen.readers.fields import Fields
from sitegen.readers.sarif.messages import message_text
from sitegen.readers.sarif.notifications import relay_notifications
from sitegen.readers.sarif.places import Places
from sitegen.readers.sarif.results import read_results
from sitegen.readers.sarif.rules import Rules

_UNNAMED_TOOL = "unnamed tool"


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
    target = ", ".join(filter(None, (category.strip("/"), branch)))
    review = f"{tool} ({target})" if target else tool if expects_results else path
    # Two runs in one log looked at different things: neither is a later round of the other.
    reviews[review] += 1
    review += f", part {reviews[review]}" if reviews[review] > 1 else ""

    start, end = _times(invocations, "startTimeUtc"), _times(invocations, "endTimeUtc")
    date = min(start or end, key=moment, default=None)
    stated_id = instance or automation.text("guid")
    run_id = (
        stated_run_id("sarif", review, stated_id, in_utc(date))
        if stated_id
        else path_run_id("sarif", intake.root.project_path(path) + (f"#{position}" if position > 1 else ""))
    )
    places = Places(run, invocations)
    findings = read_results(run, run_id, Rules(run.object("tool"), invocations), places)
    relay_notifications(run.object("tool"), invocations, places)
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
