"""Gives a command the last analysis again while nothing that it rested on has changed.

The pipeline is imported only where it has to run, as loading it takes longer than all the rest.
"""

import json
from dataclasses import replace

from sitegen.analysis.freshness import are_unchanged
from sitegen.collect.files import Walk
from sitegen.jobs.cache import content_key, open_cache
from sitegen.model import History
from sitegen.project import Project, find_project_folder
from sitegen.project.inputs import Inputs, noting

_MOST_FINDINGS = 40_000  # A second copy of a longer history would take too much memory.


def current_history(project: Project) -> History:
    """What `load_history` gives."""
    project = replace(project)  # Without what it has already learnt from git, which would go unnoted.
    key = _reviews_key(project)
    with open_cache(project, "history") as remembered:
        stored = remembered.get(key)
    if stored:
        inputs, _, content = stored.partition(b"\n")
        if are_unchanged(_unpacked(inputs)):
            return History.model_validate_json(content)

    from sitegen.pipeline import load_history

    with noting() as noted:
        history = load_history(project)
    is_short = sum(len(run.findings) for run in history.runs) <= _MOST_FINDINGS
    # What changed meanwhile may be changed back, and would then pass for what was analysed.
    if is_short and key == _reviews_key(replace(project)) and are_unchanged(noted):
        with open_cache(project, "history") as remembered:
            content = history.model_dump_json(exclude_defaults=True).encode()
            remembered.put(key, b"%s\n%s" % (_packed(noted), content))
    return history


def _reviews_key(project: Project) -> bytes:
    """Of all that lies under the roots. The settings and our own code choose the cache's file."""
    parts = []
    for root in project.roots:
        around = (root.name, find_project_folder(root.folder), project.codebase(root.name).folder)
        parts.append(ascii(around).encode())
        walk = Walk(root, project.settings.exclude)
        parts += (record.model_dump_json().encode() for record in (*walk.left_out, *walk.diagnostics))
        for folder in walk.top.walk():
            parts.append(ascii((folder.path, [(f.path, f.size) for f in folder.files.values()])).encode())
            parts += (file.content_key() for file in folder.files.values())
    return content_key(*parts)


def _packed(inputs: Inputs) -> bytes:
    return json.dumps([inputs.statuses, inputs.files, list(inputs.answers.items()), inputs.day]).encode()


def _unpacked(packed: bytes) -> Inputs:
    statuses, files, pairs, day = json.loads(packed)
    answers = {(folder, tuple(arguments), stdin): answer for (folder, arguments, stdin), answer in pairs}
    return Inputs(statuses, files, answers, day)
