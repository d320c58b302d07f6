"""The files of reviewers and linters that run on one's own machine or in CI."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Artifact, Folder, Unreadable
from sitegen.model import Document, Run
from sitegen.model.ids import digest
from sitegen.readers.code_paths import checkout_hint
from sitegen.readers.excerpt import Excerpt, read_tool_text, signed_by
from sitegen.readers.json_stream import stream_in
from sitegen.readers.other_json import read as read_findings
from sitegen.readers.other_json.shape import finding_lists
from sitegen.readers.prose import review_from_name
from sitegen.readers.tools.printed import Output, coderabbit_output, codex_output, run_of, without_colours
from sitegen.readers.tools.reports import Report, report_in

_JSON = frozenset({".json", ".jsonl", ".ndjson", ".rdjson", ".rdjsonl"})
_TEXT = frozenset({".txt", ".log", ".out"})
# A key of one of the tools' JSON. Only a file that has one is parsed.
_OWN_KEYS = re.compile(
    r'"(?:codegenInstructions|reviewType|errorType|review_completed|review_skipped|diagnostics|location|source'
    r'|key_issues_to_review|code_suggestions|failure_scenario|exploit_scenario|level)"'
)
_OWN_WORDS = re.compile(r"CodeRabbit|Type: |→ |eview comment|Codex v")
_SHORT = 1000  # A text of this length may be a tool's whole answer.
_EMPTY_LIST = re.compile(r"\s*+(?:```\w*\s*+)?\[\s*+\]\s*+(?:```\s*+)?")
# The tools whose clean report is a bare list, by a word of its path.
_BY_PATH = {
    "code-quality": re.compile(r"code[-_ ]?(?:quality|climate)|gitlab", re.IGNORECASE),
    "claude": re.compile(r"claude", re.IGNORECASE),
    "reviewdog": re.compile(r"reviewdog|rdjson", re.IGNORECASE),
}


def find(folder: Folder) -> Iterator[Batch]:
    empty, unsigned, texts, tools = [], [], [], {}
    has_results = "claudecode-results.json" in folder.files
    for file in list(folder.files.values()):
        if file.suffix not in _JSON and file.suffix not in _TEXT and not file.is_markdown:
            continue
        # Logs can be huge, so their end must show what they are.
        if file.suffix in (".log", ".jsonl") and file.size > 2**20 and not _may_be_a_tools(file):
            continue
        text = file.peek_text()
        if _EMPTY_LIST.fullmatch(text) or (file.suffix == ".rdjsonl" and not file.size):
            empty.append(file)
        elif report := _report_in(file, text):
            tools[file.path] = report.tool
            yield _batch(read_report, folder, file)
        elif file.suffix not in _JSON and (output := _output_in(text, file)):
            texts.append(file)
            tools |= {file.path: output.tool} if output.comments else {}
        elif len(text) < _SHORT and file.suffix == ".json" and file.peek_json() == {"findings": []}:
            unsigned.append(file)
    # A clean report does not name its tool, yet must count as that tool's next round.
    for file in texts:
        yield _batch(read_text, folder, file, tools.get(file.path) or _tool_of_rounds(file, tools))
    for file in unsigned:
        if tool := _tool_of_rounds(file, tools):
            yield _batch(read_empty, folder, file, tool)
    for file in empty:
        named = (tool for tool, pattern in _BY_PATH.items() if pattern.search(file.path))
        # The action writes an empty list beside its results even when it fails.
        read = read_copy if has_results and file.name == "findings.json" else read_empty
        yield _batch(read, folder, file, _tool_of_rounds(file, tools) or next(named, ""))


def _may_be_a_tools(file: Artifact) -> bool:
    try:
        tail = file.tail()
    except Unreadable:
        return False
    return bool(_OWN_KEYS.search(tail) or _OWN_WORDS.search(tail))


def _batch(
    read: Callable[[Intake], Iterable[Run | Document]], folder: Folder, file: Artifact, tool: str = ""
) -> Batch:
    # The cache knows a log by its end alone.
    content = digest(file.peek_text(), length=32) if file.suffix in (".log", ".jsonl") else ""
    hints = {**checkout_hint(folder), "content": content, "tool": tool}
    return Batch(read, folder.root, file.path, folder.take([file]), hints)


def _report_in(file: Artifact, text: str) -> Report | None:
    is_fenced = file.is_markdown and text.lstrip().startswith(("```", "[", "{")) and file.peek_json()
    if not (is_fenced or (not file.is_markdown and _OWN_KEYS.search(text))):
        return None
    if file.suffix in _TEXT and not text.lstrip().startswith(("{", "[")):
        return None
    stream = stream_in(file)
    if report := report_in(stream):
        return report
    return Report("reviewer", is_fenced) if is_fenced and finding_lists(is_fenced) else None


def _output_in(text: str, file: Artifact) -> Output | None:
    if len(text) > _SHORT and not _OWN_WORDS.search(text):
        return None
    text = without_colours(text)
    return coderabbit_output(text) or codex_output(text, file.path)


def _tool_of_rounds(file: Artifact, tools: dict[str, str]) -> str:
    """The tool that wrote the other rounds of the file's review."""
    review = review_from_name(file.path).review
    rounds = {tool for path, tool in tools.items() if review_from_name(path).review == review}
    return rounds.pop() if len(rounds) == 1 else ""


def read_copy(intake: Intake) -> Iterable[Run]:
    intake.skip(intake.batch.files[0], "the list that claudecode-results.json holds too")
    return ()


def read_text(intake: Intake) -> Iterator[Run | Document]:
    def run_in(text: str, file: Artifact, intake: Intake) -> Run | None:
        output = _output_in(text, file)
        if output is None:
            return None
        return run_of(replace(output, tool=intake.batch.hints["tool"] or output.tool), file, intake)

    return read_tool_text(intake, run_in)


def read_report(intake: Intake) -> Iterator[Run]:
    (file,) = intake.batch.files
    report = _report_in(file, intake.text(file) or "")
    assert report
    if file.peek_json() is not None and not file.is_markdown:
        intake.json(file)  # For its warnings of what had to be mended.
    for line in stream_in(file).broken_lines[:1]:
        intake.error("invalid-json", "Not valid JSON, so a finding may be lost.", file, line=line, gap=True)
    yield _run(report, file, intake)


def read_empty(intake: Intake) -> Iterator[Run]:
    (file,) = intake.batch.files
    intake.text(file)
    if tool := intake.batch.hints["tool"]:
        yield _run(Report(tool, {"findings": []}), file, intake)
    else:
        intake.reject(file, "an empty list of no known tool")
        message = (
            "It is an empty list, which is a clean review only if its tool is known. "
            "Put `claude`, `code-quality` or `reviewdog` in its name."
        )
        intake.warn("no-findings", message, file)


def _run(report: Report, file: Artifact, intake: Intake) -> Run:
    content = report.content
    if isinstance(content, dict) and not finding_lists(content):
        # Only in a signed report do items with no severity and no place count as findings.
        content = {"reviewer": None, **content}
    (run,) = read_findings(Excerpt(intake, file, content))
    if report.failure:
        intake.error("run-unfinished", report.failure, file, gap=True)
    own = intake.take_diagnostics()
    run = run.model_copy(update={"diagnostics": own + run.diagnostics})
    if any(item.gap for item in own):
        agents = tuple(agent.model_copy(update={"state": "failed"}) for agent in run.agents)
        run = run.model_copy(update={"verdict": "incomplete", "agents": agents})
    return signed_by(run, report.tool) if [agent.name for agent in run.agents] == ["reviewer"] else run
