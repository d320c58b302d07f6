"""A round damages one file of each sample, and gives them all to the product as one project."""

import _thread
import random
import shutil
import signal
import threading
import traceback
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sitegen.analysis.public import public_view
from sitegen.pipeline import load_history, read_history
from sitegen.project import open_project
from sitegen.publish.exports import FORMATS, export
from sitegen.render import render_site
from tests.fuzz.mutations import CUTS, FOR_JSON, FOR_TEXT
from tests.fuzz.samples import samples
from tests.support import EXAMPLE, write

ROOT = "docs/reviews"
HANG_SECONDS = 60  # A round takes about one.
_PUBLISH_EVERY = 3
# With no limit on findings, only what could not be read can block.
_LAX_GATE = """[gate]
block_on_critical = false
block_on_high = false
block_on_verdict = false
max_medium_issues = 1000
"""
# Without it, a file that gives no run would stop the gate merely for want of any.
_OLD_CLEAN_RUN = {"old/findings.json": {"date": "2001-01-01", "verdict": "approve", "findings": []}}


class Fault(Exception):
    """The product went on, but with a wrong result."""


@dataclass
class Fuzzer:
    scratch: Path  # The projects that fail stay here.
    seed: int
    tally: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)
    _read_when_sound: dict = field(default_factory=dict)

    def run(self, count):
        while (left := count - self.tally["cases"]) > 0:
            self._play(self.tally["rounds"], left)
            self.tally["rounds"] += 1
        return self

    def _play(self, number, most):
        chance, files = random.Random(f"{self.seed}/{number}"), {}
        names = chance.sample(list(samples()), min(most, len(samples())))
        for name in names:
            sound = samples()[name]
            # Findings lie in the larger files.
            (path,) = chance.choices(list(sound), [len(data) + 200 for data in sound.values()])
            weights = FOR_JSON if _is_json(path) else FOR_TEXT
            (mutate,) = chance.choices(list(weights), list(weights.values()))
            damaged = {**sound, path: mutate(sound[path], chance)}
            files |= damaged
            if mutate in CUTS and _is_json(path) and path in self._files_read(name):
                self.tally["truncations"] += 1
                with self._project(f"{number}-cut-{len(files)}", {**_OLD_CLEAN_RUN, **damaged}) as project:
                    _demand_a_sign(_load(project), path)
        publish = number % _PUBLISH_EVERY == 0
        self.tally.update(cases=len(names), published=len(names) * publish)
        with self._project(str(number), files, with_sources=True) as project:
            history = _load(project)
            if publish:
                _demand_no_failure(read_history(project, checking=True, cache=False))
                _publish(history, project)
                _publish(public_view(history), project)

    def _files_read(self, name):
        if name not in self._read_when_sound:
            self._read_when_sound[name] = set()
            with self._project(f"sound-{len(self._read_when_sound)}", samples()[name]) as project:
                self._read_when_sound[name] = {f.path for f in _load(project).files if f.fate == "read"}
        return self._read_when_sound[name]

    @contextmanager
    def _project(self, name, files, with_sources=False):
        folder = write(self.scratch / name, {"sitegen.toml": _LAX_GATE})
        (folder / ROOT).mkdir(parents=True)
        write(folder / ROOT, {path: data for path, data in files.items() if data is not None})
        if with_sources:
            shutil.copytree(EXAMPLE / "src", folder / "src")
        try:
            with _watchdog():
                yield open_project([folder / ROOT])
        except Exception:
            self.faults.append((folder, traceback.format_exc(limit=-4)))
        else:
            shutil.rmtree(folder)


@contextmanager
def _watchdog():
    """An interrupt also stops a regular expression, and no `except Exception` swallows it."""
    timer = threading.Timer(HANG_SECONDS, lambda: (timer.finished.set(), _thread.interrupt_main()))
    # A shell starts a background job with interrupts ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        yield
    except KeyboardInterrupt as interrupt:
        if timer.finished.is_set():
            raise Fault(f"It hangs for over {HANG_SECONDS} seconds.") from interrupt
        raise
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


def _is_json(path):
    return path.endswith((".json", ".sarif"))


def _load(project):
    history = load_history(project, cache=False)
    _demand_no_failure(history)
    return history


def _publish(history, project):
    for pieces in (
        render_site(history, project, cache=False),
        *(export(f, history, project) for f in FORMATS),
    ):
        list(pieces)


def reader_failures(history):
    found = (item for holder in (history, *history.runs) for item in holder.diagnostics)
    return [f"{item.path}: {item.message}" for item in found if item.code == "reader-failed"]


def _demand_no_failure(history):
    if failures := reader_failures(history):
        raise Fault("\n".join(failures))


def _demand_a_sign(history, path):
    own = [run for run in history.runs if run.path not in _OLD_CLEAN_RUN]
    signs = {
        "its run is whole": any(run.is_whole for run in own if f"{path}/".startswith(f"{run.path}/")),
        "the gate passes": history.runs[-1].gate.passed,
        "the gate over all issues passes": history.gate.passed,
    }
    if wrong := [words for words, holds in signs.items() if holds]:
        raise Fault(f"{path} is cut short, yet {' and '.join(wrong)}.")
