"""Ultra Review: a folder per run, with a JSON file per agent and the coordinator's summary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Artifact, Folder
from sitegen.model import Run
from sitegen.readers.code_paths import checkout_hint
from sitegen.readers.departures import report_departures
from sitegen.readers.fields import Fields, folded, has_key
from sitegen.readers.ultra.contract import IndexFile
from sitegen.readers.ultra.files import (
    AGENT_SCHEMA,
    KNOWN_AGENTS,
    RUN_FILES,
    SUMMARY,
    SUMMARY_SCHEMA,
    agent_in_name,
    is_agent_output,
    is_run_name,
    parse_run_name,
)
from sitegen.readers.ultra.run import read_run

# `index.json`: each run's branch, mode and parent. Its counts and verdicts go stale, and are not used.

_KEYS = ("id", "branch", "mode", "parent")


class _Index:
    """The index, looked up while folders are offered, so that a run's batch carries only its own facts."""

    def __init__(self, value: Any) -> None:
        listed = folded(value).get("sessions")
        entries = [
            {key: text.strip() for key in _KEYS if isinstance(text := entry.get(key), str) and text.strip()}
            for entry in map(folded, listed if isinstance(listed, list) else ())
        ]
        self.entries = {entry["id"]: entry for entry in entries if "id" in entry}
        self._branches: dict[str, set[str]] = defaultdict(set)
        self._child_branch: dict[str, str] = {}
        self._reviews: dict[str, str | None] = {}
        for entry in self.entries.values():
            if branch := entry.get("branch"):
                self._branches[branch.replace("/", "-")].add(branch)
                self._child_branch.setdefault(entry.get("parent", ""), branch)

    def hints(self, name: str) -> dict[str, str]:
        known = {**self.entries.get(name, {}), "branch": self._branch(name), "review": self._review(name)}
        return {key: text for key, text in known.items() if text and key != "id"}

    def _branch(self, name: str) -> str | None:
        """A run that the index omits takes the one listed branch that its folder's name spells."""
        if branch := self.entries.get(name, {}).get("branch"):
            return branch
        parsed = parse_run_name(name)
        for slug in (parsed.branch_slug, f"{parsed.branch_slug}-iter{parsed.iteration}"):
            if len(branches := self._branches.get(slug or "", ())) == 1:
                return min(branches)
        return None

    def _review(self, name: str) -> str | None:
        """The branch of the first run in its chain of parents."""
        chain = {name: None}
        while name not in self._reviews:
            parent = self.entries.get(name, {}).get("parent")
            if parent and parent not in chain:
                name, chain[parent] = parent, None
            else:
                self._reviews[name] = self._branch(name) or self._child_branch.get(name)
        self._reviews.update(dict.fromkeys(chain, self._reviews[name]))
        return self._reviews[name]


def _read_index(intake: Intake) -> Iterable[Run]:
    """Account for the index, and for the runs in it that began and left nothing."""
    (file,) = intake.batch.files
    index = Fields(intake.json(file, gap=False), intake, file)
    if intake.checking:
        report_departures(index, IndexFile)
    absent = set(intake.batch.hints["absent"])
    for entry in index.objects("sessions"):
        if (name := entry.text("id")) in absent and (entry.text("verdict") or "").lower() == "pending":
            intake.warn("run-unfinished", f"Run {name} is pending and left no files.", file, recorded=True)
    return ()


# Finds Ultra Review's runs: a folder each, or loose agent files that share a session.

_NOTE = "ultra-review index"
# These also work on JSON that is cut short: `"$schema": "ultra-review-findings-v1"`, `"session": "a"`.
_AGENT_SCHEMA = re.compile(rf'"\$schema"\s*:\s*"{AGENT_SCHEMA}', re.IGNORECASE)
_SESSION = re.compile(r'"session"\s*:\s*"([^"\n]{1,300})"', re.IGNORECASE)
# A key that only the coordinator writes: "agents_run".
_SUMMARY_KEY = re.compile(r'"(?:deduplicated_from|agents_run|reported_by)"', re.IGNORECASE)


def find(folder: Folder) -> Iterator[Batch]:
    yield from _find_index(folder)
    files = [file for file in folder.files.values() if file.suffix == ".json"]
    if not files:
        return
    index = folder.parent.notes.get(_NOTE) if folder.parent else None
    index = index if isinstance(index, _Index) else None
    summary = folder.file(SUMMARY)
    if is_run_name(folder.name) or _lies_in_ultra(folder) or (index and folder.name in index.entries):
        if taken := _run_files(files, by_name=summary is not None):
            taken += [file for file in folder.files.values() if file.is_markdown]
            yield _batch(folder, folder.path, taken, folder.name, index)
    elif summary and (_is_summary(summary) or any(map(_is_agent_file, files))):
        taken = [*_run_files(files, by_name=False), *filter(None, [folder.file("summary.md")])]
        yield _batch(folder, folder.path, taken, folder.name, index)
    else:
        yield from _find_loose(folder, files)


def _find_index(folder: Folder) -> Iterator[Batch]:
    file = folder.file("index.json")
    if file and has_key(value := file.peek_json(), "sessions"):
        index = _Index(value)
        if _is_ultra_folder(folder) or any(map(is_run_name, [*index.entries, *folder.folders])):
            folder.notes[_NOTE] = index
            present = {name for name, child in folder.folders.items() if child.files}
            absent = [name for name in index.entries if name not in present]
            yield Batch(_read_index, folder.root, file.path, folder.take([file]), {"absent": absent})


def _is_ultra_folder(folder: Folder) -> bool:
    return folder.name == "reviews" and (folder.root.folder / folder.path).parent.name == ".ultra"


def _lies_in_ultra(folder: Folder) -> bool:
    return folder.parent is not None and _is_ultra_folder(folder.parent)


def _is_summary(file: Artifact) -> bool:
    text = file.peek_text()
    return f'"{SUMMARY_SCHEMA}' in text or bool(_SESSION.search(text) and _SUMMARY_KEY.search(text))


def _is_agent_file(file: Artifact) -> bool:
    """Told by its `$schema`. A file that is broken before that is told by its name."""
    if _AGENT_SCHEMA.search(file.peek_text()):
        return True
    return agent_in_name(file) in KNOWN_AGENTS and file.peek_json() is None


def _is_likely_agent_file(file: Artifact) -> bool:
    """Enough for a file that lies beside an agent's."""
    value = file.peek_json()
    return file.name.lower().startswith("review-") if value is None else is_agent_output(value, file)


def _run_files(files: list[Artifact], by_name: bool) -> list[Artifact]:
    """A run's JSON files, broken ones too. Another tool's are left for the other readers."""
    own: list[Artifact] = []
    broken: list[Artifact] = []
    for file in files:
        if file.name.lower() in RUN_FILES or (by_name and agent_in_name(file) in KNOWN_AGENTS):
            own.append(file)
        elif (value := file.peek_json()) is None:
            (own if _is_agent_file(file) else broken).append(file)
        elif is_agent_output(value, file):
            own.append(file)
    return own and own + broken


def _find_loose(folder: Folder, files: list[Artifact]) -> Iterator[Batch]:
    sessions: dict[str, list[Artifact]] = defaultdict(list)
    unnamed: list[Artifact] = []
    certain = set(filter(_is_agent_file, files))
    for file in files if certain else ():
        if file in certain or _is_likely_agent_file(file):
            stated = _SESSION.search(file.peek_text())
            (sessions[stated[1]] if stated else unnamed).append(file)
    if len(sessions) > 1:
        sessions.update({file.name: [file] for file in unnamed})
    elif sessions or unnamed:
        session = next(iter(sessions), folder.name)
        sessions[session] += unnamed
        sessions[session] += [file for file in files if file.name.lower() in RUN_FILES]
    for session, group in sessions.items():
        fills_folder = len(sessions) == 1 and (len(group) == len(folder.files) or session == folder.name)
        is_folder = fills_folder and (len(group) > 1 or folder.parent is not None)
        index = folder.notes.get(_NOTE)
        path = folder.path if is_folder else group[0].path
        yield _batch(folder, path, group, session, index if isinstance(index, _Index) else None)


def _batch(folder: Folder, path: str, files: list[Artifact], name: str, index: _Index | None) -> Batch:
    hints = {"name": name, **checkout_hint(folder.parent or folder), **(index.hints(name) if index else {})}
    return Batch(read_run, folder.root, path, folder.take(sorted(files, key=lambda file: file.name)), hints)
