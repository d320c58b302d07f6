"""Checks an agent's answer to a task, and stores it if it holds."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from sitegen.analysis.answers.proof import Proof, Refused
from sitegen.analysis.answers.store import (
    ReadAnswer,
    RecheckAnswer,
    Stored,
    StoredRead,
    StoredRecheck,
    as_file,
    mistakes_in,
    read_store,
)
from sitegen.analysis.clock import now
from sitegen.analysis.redaction import Redactor
from sitegen.errors import OutputError
from sitegen.model.scales import LIVE_STATUSES, SEVERITY_RANK
from sitegen.project import ANSWERS_NAME, Project
from sitegen.publish.files import replacing
from sitegen.text.encoding import plain_line
from sitegen.verify.tasks import ReadTask, RecheckTask, Task

_LONGEST_REASON = 1000


class Recorder:
    def __init__(self, project: Project) -> None:
        self.folder = project.folder / ANSWERS_NAME
        if self.folder.is_symlink() or self.folder.is_file():
            raise OutputError(f"{self.folder} is a link or a file. Remove it, so that answers can be stored.")
        self._store, self._redactor = read_store(project.folder), Redactor(project.settings)

    def record(self, task: Task, given: Mapping[str, Any]) -> Stored:
        """The answer as it is stored. Raises `Refused` with the cause."""
        answer: Stored
        try:
            if isinstance(task, ReadTask):
                answer = _checked_reading(task, ReadAnswer.model_validate(given))
            else:
                answer = self._checked_verdict(task, RecheckAnswer.model_validate(given))
        except ValidationError as error:
            raise Refused("; ".join(mistakes_in(error))) from None
        earlier = list(self._answers_to(task))
        if earlier and _gist(earlier[-1]) == _gist(answer):
            return earlier[-1]
        answer = answer.model_copy(update={"number": max((each.number for each in earlier), default=0) + 1})
        name, content = as_file(answer)
        with replacing(self.folder / name) as stream:
            stream.write(content)
        self._store.add(answer)
        return answer

    def _answers_to(self, task: Task) -> Iterator[Stored]:
        if isinstance(task, ReadTask):
            return (each for each in self._store.reads if each.content == task.content)
        return (each for each in self._store.rechecks if each.finding in task.reported.issue.findings)

    def _checked_verdict(self, task: RecheckTask, answer: RecheckAnswer) -> StoredRecheck:
        reported, checkout, is_unknown = task.reported, task.checkout, answer.verdict == "unknown"
        proof = Proof() if is_unknown else checkout.prove(answer, reported)
        lead, reason = reported.lead, answer.reason.encode("utf-8", "replace").decode()
        return StoredRecheck(
            date=now().isoformat(),
            task=task.id,
            verdict=answer.verdict,
            path=proof.path,
            quote=proof.quote,
            commit=proof.commit,
            reason=plain_line(self._redactor.text(reason))[:_LONGEST_REASON],
            finding=lead.id,
            subject=task.identities.describe(reported.issue),
            checked_at=checkout.head,
            content=checkout.content(reported) if is_unknown else None,
        )


def _gist(answer: Stored) -> tuple[object, ...]:
    """An answer that is recorded twice in a day is stored once."""
    return answer.date[:10], answer.model_dump(exclude={"date", "number"})


def _checked_reading(task: ReadTask, answer: ReadAnswer) -> StoredRead:
    lines = task.lines
    if answer.is_review and "findings" not in answer.model_fields_set:
        raise Refused("it has no list of findings, not even an empty one")
    if answer.findings and not answer.is_review:
        raise Refused("it lists findings in a file that it calls no review")
    for finding in answer.findings:
        last = finding.end_line or finding.line
        if max(finding.line, last) > len(lines):
            raise Refused(f"line {max(finding.line, last)} is outside the file, which has {len(lines)} lines")
        if last < finding.line:
            raise Refused(f"the finding on line {finding.line} ends before it starts")
        if not lines[finding.line - 1].strip():
            raise Refused(f"line {finding.line} is blank, so no finding starts there")
    # A line can start only one finding, so the gravest that is open stands for all on it.
    mildest_first = sorted(
        answer.findings, key=lambda each: (each.status in LIVE_STATUSES, -SEVERITY_RANK[each.severity])
    )
    by_line = {finding.line: finding for finding in mildest_first}
    return StoredRead(
        date=now().isoformat(),
        task=task.id,
        is_review=answer.is_review,
        subject=answer.subject,
        findings=tuple(by_line[line] for line in sorted(by_line)),
        file=task.path,
        content=task.content,
    )
