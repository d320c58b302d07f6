"""How a review ended: its verdict, and any sign that it failed or that findings are missing."""

from sitegen.collect.batch import Intake
from sitegen.model.scales import Verdict
from sitegen.readers.other_json import words
from sitegen.readers.other_json.record import Record, snake

_LONGEST_VERDICT = 3  # In words: "patch is incorrect".
# Beside findings, these speak of the code. With none, they speak of the reviewer.
_FAILED = ("failed", "failure")


def read_verdict(about: Record, intake: Intake, has_findings: bool) -> tuple[str | None, Verdict | None]:
    """The verdict as written, and what it means. A review that failed approves nothing."""
    stated, verdict = _stated_verdict(about, intake)
    if verdict != "incomplete" and (key := sign_of_failure(about, has_findings)):
        intake.error("agent-failed", f"Its `{key}` says that the review failed.", None, gap=True)
        verdict = verdict if verdict in ("request_changes", "blocked") else "incomplete"
    return stated, verdict


def sign_of_failure(record: Record, has_findings: bool) -> str | None:
    """The key that says that the reviewer did not finish."""
    values = record.left
    error, status = values.get("error"), snake(str(values.get("status")))
    signs = {
        "error": isinstance(error, str | dict) and error not in ({}, "none", "None"),
        "errors": isinstance(values.get("errors"), list) and values["errors"],
        "is_error": values.get("is_error") is True,
        "timed_out": values.get("timed_out") is True,
        "success": values.get("success") is False and not has_findings,
        "status": words.VERDICTS.get(status) == "incomplete" and not (has_findings and status in _FAILED),
    }
    return next((key for key, holds in signs.items() if holds), None)


def check_total(about: Record, listed: int, intake: Intake) -> None:
    for key in words.TOTAL:
        if isinstance(total := about.left.get(key), int) and total > listed:
            intake.warn("count-mismatch", f"Its `{key}` is {total}, but it lists {listed}.", None, gap=True)


def _stated_verdict(about: Record, intake: Intake) -> tuple[str | None, Verdict | None]:
    if nested := about.take(words.VERDICT, dict):
        inner = Record(nested)
        about.left["verdict"] = inner.word((*words.VERDICT, *words.OUTCOME))
        about.left["verdict_notes"] = inner.left
    if stated := about.word(words.VERDICT):
        parts = snake(stated).split("_")
        starts = ("_".join(parts[:length]) for length in range(_LONGEST_VERDICT, 0, -1))
        verdict = next((words.VERDICTS[start] for start in starts if start in words.VERDICTS), None)
        if verdict is None:
            intake.warn("unknown-value", f"The verdict {stated!r} is not known.", None)
        # As a verdict it is the code that failed. As a status it is the reviewer.
        return stated, "request_changes" if parts[0] in _FAILED else verdict
    for key in words.OUTCOME:
        if isinstance(about.left.get(key), str) and (verdict := words.VERDICTS.get(snake(about.left[key]))):
            return about.word((key,)), verdict
    return None, None
