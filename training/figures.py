"""Compares what the reader makes of labelled files with their labels."""

from collections import Counter
from pathlib import PurePosixPath
from typing import Any

from sitegen.model import Finding, Run
from sitegen.model.scales import GRAVE_SEVERITIES
from sitegen.readers.markdown.weights import Weights
from training.samples import Sample

_SLACK = 2  # A finding matches a label if it starts within this many lines of it.


class Figures:
    def __init__(self) -> None:
        self._right: Counter[str] = Counter()
        self._tried: Counter[str] = Counter()
        self.misses: list[str] = []

    def __str__(self) -> str:
        rows = ((name, self._right[name], tried) for name, tried in sorted(self._tried.items()))
        return "\n".join(
            f"{name:26}{right:5} of {tried:<5}{right / tried:7.1%}" for name, right, tried in rows
        )

    def add(self, sample: Sample, weights: Weights) -> None:
        label, where = sample.label, f"{sample.repository}/{sample.path}"
        if label.get("arguable") or not sample.is_drawn:
            return
        reading, intake = sample.reading(weights)
        run = result if isinstance(result := reading.result(), Run) else None
        said, findings = (run.diagnostics, run.findings) if run else (intake.take_diagnostics(), ())
        self._count("read with no warning", not said, f"{where} {[item.code for item in said]}")
        if not label["is_review"]:
            self._count("documents are not", not run, where)
        else:
            self._add_review(label, run, where)
        self._add_findings(label, findings, where)
        if any(
            each["severity"] in GRAVE_SEVERITIES and each["status"] == "open" for each in label["findings"]
        ):
            is_read = any(finding.is_live and finding.severity in GRAVE_SEVERITIES for finding in findings)
            self._count("serious is never silent", is_read or any(item.gap for item in said), where)

    def _add_review(self, label: dict[str, Any], run: Run | None, where: str) -> None:
        self._count("reviews are runs", run, where)
        if label.get("date"):
            self._count("date", run and (run.date or "")[:10] == label["date"], where)
        if "verdict" in label:
            got = run and run.verdict
            self._count("verdict", run and got == label["verdict"], f"{where} {got}, not {label['verdict']}")
        if run and (subject := label.get("subject")):
            self._count(f"{subject} is {subject}", run.subject == subject, where)

    def _add_findings(self, label: dict[str, Any], findings: tuple[Finding, ...], where: str) -> None:
        read = {finding.origin.line or 0: finding for finding in findings}
        wanted = {each["line"]: each for each in label["findings"]}
        near = sorted((abs(a - b), a, b) for a in wanted for b in read if abs(a - b) <= _SLACK)
        for _, labelled_line, line in near:
            if labelled_line in wanted and line in read:
                self._add_pair(wanted.pop(labelled_line), read.pop(line), f"{where}:{line}")
        for line in wanted:
            self._count("recall", False, f"{where}:{line}")
        for line in sorted(read.keys() - set(label.get("optional_lines", ()))):
            self._count("precision", False, f"{where}:{line}")

    def _add_pair(self, label: dict[str, Any], finding: Finding, where: str) -> None:
        self._count("recall", True, where)
        self._count("precision", True, where)
        is_right = finding.severity == label["severity"]
        self._count("severity", is_right, f"{where} {finding.severity}, not {label['severity']}")
        if label["status"] == "fixed":
            self._count("fixed is fixed", finding.status == "fixed", where)
        else:
            self._count("open stays open", finding.is_live, where)
        if label["file"]:
            names = {PurePosixPath(place.path).name for place in finding.locations}
            self._count("location", PurePosixPath(label["file"]).name in names, f"{where} {label['file']}")

    def _count(self, name: str, is_right: object, where: str) -> None:
        self._tried[name] += 1
        if is_right:
            self._right[name] += 1
        else:
            self.misses.append(f"{name}: {where}")
