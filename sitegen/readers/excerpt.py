"""What the readers of other tools share: they lean on the readers of Markdown and of findings JSON."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact
from sitegen.model import Document, Run
from sitegen.model.ids import FindingIds
from sitegen.readers import markdown


class Excerpt(Intake):
    """An intake whose one file holds this text or JSON value."""

    def __init__(self, intake: Intake, file: Artifact, content: Any) -> None:
        super().__init__(
            replace(intake.batch, path=file.path, files=(file,)), intake.settings, intake.checking
        )
        self._content = content

    def text(self, file: Artifact, agent: str | None = None, *, gap: bool = True) -> str:
        return str(self._content)

    def json(self, file: Artifact, agent: str | None = None, *, gap: bool = True) -> Any:
        return self._content


def read_tool_text(
    intake: Intake, reader: Callable[[str, Artifact, Intake], Run | None]
) -> Iterator[Run | Document]:
    """A file of a tool's own text. What the settings declare about it outranks what the reader finds."""
    (file,) = intake.batch.files
    declared = {
        name: value
        for rule in intake.settings.files
        if intake.root.matches(file.path, rule.path)
        for name, value in rule.model_dump(exclude_none=True).items()
    }
    run = None if declared.get("is_review") is False else reader(intake.text(file) or "", file, intake)
    if run:
        run = run.model_copy(update={name: declared[name] for name in ("date", "review") if name in declared})
        yield signed_by(run, declared["reviewer"], anew=True) if "reviewer" in declared else run
    elif file.is_markdown:
        yield from markdown.read(intake)
    else:
        intake.skip(file, "no review, by the settings")


def signed_by(run: Run, name: str, *, anew: bool = False) -> Run:
    """The run of one agent, under this name. Unless `anew`, its findings keep the ids that users may hold."""
    ids = FindingIds(run.id)
    findings = tuple(
        finding.model_copy(
            update={
                "agents": (name,),
                "id": ids.next((name,), finding.stated_id, finding.title) if anew else finding.id,
            }
        )
        for finding in run.findings
    )
    agents = tuple(agent.model_copy(update={"name": name}) for agent in run.agents)
    diagnostics = tuple(item.model_copy(update={"agent": name}) for item in run.diagnostics)
    return run.model_copy(update={"agents": agents, "findings": findings, "diagnostics": diagnostics})
