"""A run's folders and files, and what they say of each stage: its output, its report and how it ended."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact, Unreadable
from sitegen.model import Agent, Report
from sitegen.model.dates import moment
from sitegen.model.scales import AgentState
from sitegen.readers.council import contract
from sitegen.readers.departures import quoted, report_departures
from sitegen.readers.fields import Fields, as_list, as_markdown

# The names of review-council's folders and files.

JUDGE = "judge"
STAGES = ("claude", "codex", "other", JUDGE)
RUN_FILES = ("run.json", "bundle.json", "index.html", "follow-ups.md")

# "20261225-100217933-6bf85ff5", "20261225-101500-9c3e", "20261225-100215-review-council".
RUN_NAME = re.compile(r"\d{8}-(?:\d{9}-[0-9a-f]{8}|\d{6}-(?:[0-9a-f]{4}|review-council))", re.IGNORECASE)

_SKIPPED = {
    "a prompt": ("judge.md", "prompt.md", "-review-export.md"),
    "a log": (".log", ".jsonl", "runtime.json"),
    "the tool's own page for this run": ("index.html",),
}


def output_name(stage: str) -> str:
    return "verdict.json" if stage == JUDGE else "findings.json"


def report_name(stage: str) -> str:
    return "summary.md" if stage == JUDGE else "report.md"


def reason_to_skip(name: str) -> str | None:
    return next((reason for reason, endings in _SKIPPED.items() if name.lower().endswith(endings)), None)


# A run's own files, `run.json` and `bundle.json`, and the way in to each stage's.


class Records:
    """Opens a run's JSON files. The bundle is derived from the others, and only stands in for a lost one."""

    def __init__(self, intake: Intake) -> None:
        self.intake = intake
        self._folders: dict[str, str] = intake.batch.hints["stages"]
        self._bundled: dict[str, list[object]] = defaultdict(list)
        self.bundle = self._open(intake.file("bundle.json"))
        self.run = self._open(intake.file("run.json")) or self.bundle.object("run")
        self.is_version_0_1 = bool(self.run.text("review_id") or self.bundle.text("review_id"))
        if self.bundle and intake.checking:
            report_departures(self.bundle, contract.Bundle)
        for candidate in self.bundle.objects("candidate_findings", gap=not self._folders):
            reviewer = (candidate.text("reviewer") or "").lower()
            is_known = reviewer in (*STAGES, *map(str.lower, self._folders)) and reviewer != JUDGE
            self._bundled[reviewer if is_known else "other"].append(candidate.raw)

    def stages(self) -> list[str]:
        """Every stage that has a folder or is spoken of, the judge last."""
        tables = [self.bundle.object(key).raw for key in ("artifact_status", "status")]
        spoken = {*self._bundled, *([JUDGE] if self.bundle.value("judge_verdict") else [])}
        for name in STAGES:
            if self.is_on(name) is not None or any(t.get(name) not in (None, "missing") for t in tables):
                spoken.add(name)
        names = {*self._folders, *spoken.difference(map(str.lower, self._folders))}
        return sorted(names, key=lambda name: (name.lower() == JUDGE, name))

    def is_on(self, stage: str) -> bool | None:
        """Whether the run was set up with this stage; None where it does not say."""
        for key in ("command_templates", "stage_executions"):
            if stage in (table := self.run.object(key).raw):
                return bool(table[stage])
        keys = (f"{stage}_enabled", f"{stage}_command_template")
        return next((bool(self.run.raw[key]) for key in keys if key in self.run.raw), None)

    def file(self, stage: str, name: str) -> Artifact | None:
        if stage not in self._folders:
            return None
        # Two stages may differ only in letter case, which the intake's own look-up ignores.
        path = f"{self._folders[stage]}{name}"
        found = self.intake.file(path)
        if found is None or self.intake.name_of(found).startswith(self._folders[stage]):
            return found
        return next((file for file in self.intake.batch.files if self.intake.name_of(file) == path), None)

    def open(self, stage: str, name: str, *, gap: bool = False) -> Fields:
        """A stage's file; empty where it is missing or broken."""
        return self._open(self.file(stage, name), agent_name(stage), gap)

    def bundled(self, stage: str, key: str) -> Fields:
        """The bundle's copy of a stage's object under this key."""
        return self._of_stage(self.bundle.object(key).raw.get(stage.lower()), stage)

    def bundled_output(self, stage: str) -> Fields:
        stage = stage.lower()
        if stage == JUDGE:
            return self._of_stage(self.bundle.value("judge_verdict"), stage)
        is_known = stage in self._bundled or self.bundle.object("artifact_status").raw.get(stage) == "ok"
        return self._of_stage({"findings": self._bundled.get(stage, [])} if is_known else None, stage)

    def hold_to(self, fields: Fields, model: type[BaseModel]) -> None:
        """Only 0.1.0 enforces its schemas, so only there does a departure fail the check."""
        bound = self.is_version_0_1 or bool(fields.raw.get("review_id"))
        model = contract.IN_VERSION_0_1[model] if bound else model
        report_departures(fields, model, fails_check=lambda code, place: bound)

    def _of_stage(self, raw: object, stage: str) -> Fields:
        return Fields(raw, self.intake, self.bundle.file, agent_name(stage))

    def _open(self, file: Artifact | None, agent: str | None = None, gap: bool = False) -> Fields:
        value = self.intake.json(file, agent, gap=gap) if file else None
        if file and value is not None and not (value and isinstance(value, dict)):
            self.intake.error("wrong-type", "It holds no JSON object with keys.", file, agent, gap=gap)
        return Fields(value, self.intake, file or self.intake.batch.files[0], agent)


def agent_name(stage: str) -> str:
    return JUDGE if stage.lower() == JUDGE else stage


# What the orchestrator recorded of a stage. Its commands and absolute paths are never kept.

_TIMEOUT_EXIT_CODE = 124
_TAIL_LINES = 20
_LONGEST_LINE = 500
# The model in a shell command: "--model 'gpt-5.4'", "'--model' 'opus'", "--model=opus".
_MODEL = re.compile(r"""--model['"]?[ =]['"]?(\w[\w.:/\[\]-]{0,60})(?=['" ]|$)""")
# A terminal's colour code, whose escape character may already have been replaced: "\x1b[31m".
_COLOUR = re.compile(r"[\x1b\ufffd]\[[0-9;]{0,20}[mK]")


@dataclass(frozen=True, slots=True)
class _Outcome:
    success: bool | None  # None where nothing was recorded.
    rejected: bool  # It finished, and its output did not pass validation.
    attempts: int | None
    seconds: float | None
    model: str | None


def _read_status(status: Fields) -> _Outcome:
    """The outcome, with a recorded diagnostic for each thing that went wrong."""
    intake, where = status.intake, (status.file, status.agent)
    if status and intake.checking:
        report_departures(status, contract.Status)
    reason, exit_code = status.text("failure_reason"), status.integer("exit_code")
    timed_out = status.boolean("timed_out") or reason == "timeout" or exit_code == _TIMEOUT_EXIT_CODE
    crashed = bool(exit_code) or reason == "process_failed"
    missing, mistakes = status.texts("missing_artifacts"), _validation_errors(status)
    success = status.boolean("success")
    if success is None and (reason or timed_out or crashed or missing or mistakes):
        success = False
    started, finished = status.date("started_at"), status.date("finished_at")
    seconds = (moment(finished) - moment(started)).total_seconds() if started and finished else None
    # History is not ours to mend, so a failure stops no strict build. It does break the contract.
    report = intake.error if intake.checking and success is False else intake.warn
    if timed_out:
        report("agent-timeout", "It was stopped at its time limit.", *where, recorded=True)
    elif crashed:
        report("agent-failed", f"It failed with exit code {exit_code or 'unknown'}.", *where, recorded=True)
    elif success is False and not (missing or mistakes):
        cause = f": {quoted(reason)}" if reason else ", and no cause was recorded"
        report("agent-failed", f"It failed{cause}.", *where, recorded=True)
    if missing:
        report("missing-artifact", f"It did not write {', '.join(missing)}.", *where, recorded=True)
    for mistake in mistakes:
        report("validation-failed", mistake, *where, recorded=True)
    attempts = status.integer("attempts")
    if status.boolean("retried") or (attempts or 0) > 1:
        message = f"It was tried {attempts} times." if (attempts or 0) > 1 else "It was tried again."
        intake.warn("agent-retried", message, *where, recorded=True)
    for warning in as_list(status.value("warnings")):
        if message := status.nested(warning).text("message") or as_markdown(warning):
            intake.warn("agent-warning", message, *where, recorded=True)
    model = _MODEL.search(status.text("command") or "")
    return _Outcome(
        success=success,
        rejected=bool(mistakes or reason == "schema_validation_failed") and not (timed_out or crashed),
        attempts=attempts if attempts and attempts > 0 else None,
        seconds=round(seconds, 3) if seconds is not None and seconds >= 0 else None,
        model=model[1] if model else None,
    )


def _error_tail(log: Artifact | None) -> str:
    """The log's last lines. None is cut and no key is halved, as part of a secret would escape redaction."""
    text = ""
    with suppress(Unreadable):
        text = log.tail() if log else ""
    lines = _COLOUR.sub("", text).strip().splitlines()[-_TAIL_LINES:]
    marks = [number for number, line in enumerate(lines) if "PRIVATE KEY-----" in line]
    if marks and "-----BEGIN" not in lines[marks[0]]:
        lines = lines[marks[0] + 1 :]
    return "\n".join(line if len(line) <= _LONGEST_LINE else f"[{len(line):,} characters]" for line in lines)


def _validation_errors(status: Fields) -> list[str]:
    messages = []
    for item in as_list(status.value("validation_errors")):
        mistake = status.nested(item)
        place, message = mistake.text("path"), mistake.text("message") or as_markdown(item)
        if message:
            messages.append(f"`{place}`: {message}" if place and place != "$" else message)
    return messages


# One stage of a run: its output, its report, and whether it finished.

# Each count in `done.json`, and the list that it counts.
_COUNTS = {
    "finding_count": "findings",
    "confirmed_count": "confirmed_findings",
    "contested_count": "contested_findings",
    "rejected_count": "rejected_findings",
}
HEADER_KEYS = ("review_id", "run_id", "reviewer", "target", "generated_at")


@dataclass(slots=True)
class Stage:
    agent: Agent
    output: Fields  # Its findings or its verdict; empty where there is none.
    records: tuple[Fields, ...]  # Its other JSON files, which may also name the run.
    report: Report | None
    disowned: bool  # The orchestrator did not accept its output.


def read_stage(records: Records, stage: str, had_input: bool = True) -> Stage:
    """`had_input` is false for a judge whom no reviewer left anything to rule on."""
    name = agent_name(stage)
    is_judge = name == JUDGE
    status = records.open(stage, "status.json") or records.bundled(stage, "status")
    outcome, done = _read_status(status), records.open(stage, "done.json")
    own = records.open(stage, output_name(name), gap=True)
    if own and (records.intake.checking or not outcome.rejected):
        records.hold_to(own, contract.JudgeVerdict if is_judge else contract.Findings)
    if done:
        records.hold_to(done, contract.JudgeDone if is_judge else contract.ReviewerDone)
    output = own or records.bundled_output(stage)
    _check_counts(done, output)
    report = _report(records, stage)
    if output:
        state = _state_with_output(records, stage, outcome, output, done)
    else:
        state = _state_without_output(
            records, stage, outcome, started=bool(done or report), had_input=had_input
        )
    if state == "complete" and report is None and records.intake.checking:
        records.intake.warn("missing-artifact", f"It has no {report_name(name)}.", output.file, name)
    agent = Agent(
        name=name,
        state=state,
        role="judge" if is_judge else "reviewer",
        stated_verdict=output.text("overall_verdict") if is_judge else None,
        model=outcome.model,
        duration_seconds=outcome.seconds,
        attempts=outcome.attempts,
        summary="" if is_judge else output.text("summary") or "",
        error_tail=_error_tail(records.file(stage, "stderr.log")) if state in ("failed", "invalid") else "",
        details=() if is_judge else output.rest(*HEADER_KEYS, "findings"),
    )
    return Stage(agent, output, (done, status), report, disowned=outcome.success is False)


def _state_with_output(
    records: Records, stage: str, outcome: _Outcome, output: Fields, done: Fields
) -> AgentState:
    intake, name = records.intake, agent_name(stage)
    key = "confirmed_findings" if name == JUDGE else "findings"
    has_list = isinstance(output.value(key), list)
    if not has_list:
        intake.error("missing-section", f"It has no list of `{key}`.", output.file, name, gap=True)
    if outcome.success is False:
        return "invalid" if outcome.rejected else "failed"
    if (status := done.text("status")) and status.lower() not in ("complete", "completed"):
        intake.warn("agent-failed", f"Its status is {quoted(status)}.", done.file, name, recorded=True)
        return "failed"
    vouched_for = outcome.success or done or output.file.name.lower() == "bundle.json"
    if not vouched_for and not records.file(stage, "done.json"):
        report = intake.error if intake.checking else intake.warn
        report("missing-artifact", "It has no done.json, so it may not have finished.", output.file, name)
    return "complete" if has_list and vouched_for else "invalid"


def _state_without_output(
    records: Records, stage: str, outcome: _Outcome, started: bool, had_input: bool
) -> AgentState:
    intake, name = records.intake, agent_name(stage)
    wanted = output_name(name)
    if records.file(stage, wanted) or outcome.success is False:
        return "failed"
    if records.bundle.object("artifact_status").raw.get(stage) == "malformed":
        intake.error(
            "invalid-json",
            f"Its {wanted} was not valid JSON.",
            records.bundle.file,
            name,
            recorded=True,
            gap=True,
        )
        return "failed"
    if outcome.success or records.file(stage, "done.json"):
        intake.error("missing-artifact", f"It finished, but its {wanted} is gone.", None, name, gap=True)
        return "missing"
    if not started and (records.is_on(stage.lower()) is False or not had_input):
        return "skipped"
    log = records.file(stage, "stderr.log")
    if started or (log and log.size):
        intake.warn("agent-failed", f"It began, and wrote no {wanted}.", None, name)
        return "failed"
    intake.warn("agent-missing", f"It was to run, and left no {wanted}.", None, name)
    return "missing"


def _check_counts(done: Fields, output: Fields) -> None:
    wrong = [
        f"`{count_key}` is {count}, but {len(listed)} are listed."
        for count_key, list_key in _COUNTS.items()
        if (count := done.integer(count_key)) is not None
        and isinstance(listed := output.value(list_key), list)
        and count != len(listed)
    ]
    if wrong:
        done.intake.warn("count-mismatch", " ".join(wrong), done.file, done.agent)


def _report(records: Records, stage: str) -> Report | None:
    name = agent_name(stage)
    if file := records.file(stage, report_name(name)):
        text = records.intake.text(file, name, gap=False)
    else:
        file, text = records.bundle.file, records.bundle.object("reports").text(stage.lower())
    title = "Judge's summary" if name == JUDGE else f"Report by {name}"
    return Report(title=title, path=file.path, text=text, agent=name) if text else None
