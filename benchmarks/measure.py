"""What one command costs, with every process that it starts."""

import contextlib
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

_SAMPLE_SECONDS = 0.25
# A run's own page, in our site or in MkDocs': "runs/ultra-review-1a2b/index.html".
_RUN_PAGE = re.compile(r"runs/[^/]+/.+")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_memory: int
    output_size: int = 0
    largest_page: int = 0  # Among those that are no run's own.


def measure(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], *, may_block: bool = False
) -> Cost:
    """Run a command in the folder, where it may build `site`. A gate that blocks exits with 1."""
    with tempfile.TemporaryFile() as log:
        cpu_before, start = children_cpu(), time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env={**os.environ, **environment}, stdout=log, stderr=log
        )
        sampler = _Sampler(process.pid)
        sampler.start()
        try:
            process.wait()
            wall = time.perf_counter() - start
        finally:
            sampler.finished.set()
            sampler.join()
        log.seek(0)
        printed = log.read().decode(errors="replace")
        if process.returncode and not (may_block and "BLOCKED: " in printed):
            raise click.ClickException(f"{' '.join(command)} failed:\n{printed}")
    # The system's count is exact, but Windows has none, and it omits workers that nobody waited for.
    cpu = max(children_cpu() - cpu_before, sum(sampler.cpu.values()))
    site = folder / "site"
    sizes = {f.relative_to(site).as_posix(): f.stat().st_size for f in site.rglob("*") if f.is_file()}
    pages = (size for path, size in sizes.items() if path.endswith(".html") and not _RUN_PAGE.fullmatch(path))
    return Cost(wall, cpu, sampler.peak_memory, sum(sizes.values()), max(pages, default=0))


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


class _Sampler(threading.Thread):
    def __init__(self, pid: int) -> None:
        super().__init__()
        self._process = psutil.Process(pid)
        self.finished = threading.Event()
        self.peak_memory = 0
        self.cpu: dict[int, float] = {}

    def run(self) -> None:
        while not self.finished.wait(_SAMPLE_SECONDS):
            with contextlib.suppress(psutil.Error):
                family = [self._process, *self._process.children(recursive=True)]
                self.peak_memory = max(self.peak_memory, sum(map(self._sample, family)))

    def _sample(self, process: psutil.Process) -> int:
        """Its resident memory. Counting shared pages once would take enough of a core to slow the build."""
        try:
            times = process.cpu_times()
            self.cpu[process.pid] = times.user + times.system
            return int(process.memory_info().rss)
        except psutil.Error:  # It has just ended.
            return 0
