"""Prints the CPU seconds, git's included, that evidence takes here: `python -m benchmarks.evidence`."""

import time
from typing import Any
from unittest.mock import patch

from benchmarks.measure import children_cpu
from sitegen.analysis import evidence
from sitegen.jobs.workers import collect_garbage_rarely
from sitegen.model import History
from sitegen.pipeline import load_history
from sitegen.project import open_project


def main() -> None:
    add_evidence = evidence.add_evidence

    def timed(*arguments: Any) -> History:
        start = time.process_time() + children_cpu()
        history = add_evidence(*arguments)
        print(time.process_time() + children_cpu() - start)
        return history

    collect_garbage_rarely()
    with patch("sitegen.pipeline.add_evidence", timed):
        load_history(open_project())


if __name__ == "__main__":
    main()
