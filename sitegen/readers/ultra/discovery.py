"""Finds Ultra Review's runs: a folder each, or loose agent files that share a session."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sitegen.collect.artifact import Artifact
from sitegen.collect.batch import Batch
from sitegen.collect.tree import Folder
from sitegen.readers.code_paths import checkout_hint
from sitegen.readers.fields import has_key
from sitegen.readers.ultra import names
from sitegen.readers.ultra.index import Index, read_index
from sitegen.readers.ultra.run import read_run

_NOTE = "ultra-review index"
# These also work on JSON that is cut short: `"$schema": "ultra-review-findings-v1"`, `"session": "a"`.
_AGENT_SCHEMA = re.compile(rf'"\$schema"\s*:\s*"{names.AGENT_SCHEMA}', re.IGNORECASE)
_SESSION = re.compile(r'"session"\s*:\s*"([^"\n]{1,300})"', re.IGNORECASE)
# A key that only the coordinator writes: "agents_run".
_SUMMARY_KEY = re.compile(r'"(?:deduplicated_from|agents_run|reported_by)"', re.IGNORECASE)


def find(folder: Folder) -> Iterator[Batch]:
    yield from _find_index(folder)
    files = [file for file in folder.files.values() if file.suffix == ".json"]
    if not files:
        return
    index = folder.parent.notes.get(_NOTE) if folder.parent else None
    index = index if isinstance(index, Index) else None
    summary = folder.file(names.SUMMARY)
    if names.is_run_name(folder.name) or _lies_in_ultra(folder) or (index and folder.name in index.entries):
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
        index = Index(value)
        if _is_ultra_folder(folder) or any(map(names.is_run_name, [*index.entries, *folder.folders])):
            folder.notes[_NOTE] = index
            present = {name for name, child in folder.folders.items() if child.files}
            absent = [name for name in index.entries if name not in present]
            yield Batch(read_index, folder.root, file.path, folder.take([file]), {"absent": absent})


def _is_ultra_folder(folder: Folder) -> bool:
    return folder.name == "reviews" and (folder.root.folder / folder.path).parent.name == ".ultra"


def _lies_in_ultra(folder: Folder) -> bool:
    return folder.parent is not None and _is_ultra_folder(folder.parent)


def _is_summary(file: Artifact) -> bool:
    text = file.peek_text()
    return f'"{names.SUMMARY_SCHEMA}' in text or bool(_SESSION.search(text) and _SUMMARY_KEY.search(text))


def _is_agent_file(file: Artifact) -> bool:
    """Told by its `$schema`. A file that is broken before that is told by its name."""
    if _AGENT_SCHEMA.search(file.peek_text()):
        return True
    return names.agent_in_name(file) in names.KNOWN_AGENTS and file.peek_json() is None


def _is_likely_agent_file(file: Artifact) -> bool:
    """Enough for a file that lies beside an agent's."""
    value = file.peek_json()
    return file.name.lower().startswith("review-") if value is None else names.is_agent_output(value, file)


def _run_files(files: list[Artifact], by_name: bool) -> list[Artifact]:
    """A run's JSON files, broken ones too. Another tool's are left for the other readers."""
    own: list[Artifact] = []
    broken: list[Artifact] = []
    for file in files:
        if file.name.lower() in names.RUN_FILES or (
            by_name and names.agent_in_name(file) in names.KNOWN_AGENTS
        ):
            own.append(file)
        elif (value := file.peek_json()) is None:
            (own if _is_agent_file(file) else broken).append(file)
        elif names.is_agent_output(value, file):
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
        sessions[session] += [file for file in files if file.name.lower() in names.RUN_FILES]
    for session, group in sessions.items():
        fills_folder = len(sessions) == 1 and (len(group) == len(folder.files) or session == folder.name)
        is_folder = fills_folder and (len(group) > 1 or folder.parent is not None)
        index = folder.notes.get(_NOTE)
        path = folder.path if is_folder else group[0].path
        yield _batch(folder, path, group, session, index if isinstance(index, Index) else None)


def _batch(folder: Folder, path: str, files: list[Artifact], name: str, index: Index | None) -> Batch:
    hints = {"name": name, **checkout_hint(folder.parent or folder), **(index.hints(name) if index else {})}
    return Batch(read_run, folder.root, path, folder.take(sorted(files, key=lambda file: file.name)), hints)
