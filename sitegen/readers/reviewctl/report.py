"""One agent's report: what it says, and where it breaks the contract."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sitegen.collect.batch import Intake
from sitegen.collect.files import Artifact, Unreadable
from sitegen.model import Detail, Finding
from sitegen.model.diagnostic import DiagnosticCode, Level
from sitegen.readers.dates import parse_date
from sitegen.readers.fields import label_of
from sitegen.readers.prose import Section, names_a_line, plain
from sitegen.readers.reviewctl.findings import FindingReader
from sitegen.readers.reviewctl.sections import Sections, group_priority, says_none, says_none_anywhere
from sitegen.text.likeness import fold

MAX_LINES = 120
PRIORITIES = ("P0", "P1", "P2")
_REQUIRED = ("Meta", "Summary", "Findings", "Verdict")
_RECOMMENDED = ("Test Plan", "Confidence", "Statistics")
_META_FIELDS = {"Run ID": ("run id",), "Agent": ("agent", "agent name"), "Timestamp": ("timestamp",)}

# "**FAIL** - why". In a sentence only capitals count, since "the tests pass" is no verdict.
_VERDICT = re.compile(
    r"\A[\W_]{0,12}(?i:(?:(?:result|verdict)\W{1,6})?(pass|fail))(?i:ed)?(?![^\W_])|\b(PASS|FAIL)\b"
)
# A count of one priority: "| P1 | 3 |", "- P1 (Important): 3", "P0 count: 0".
_COUNT = re.compile(
    r"\b(P[012])(?:[ _](?:count|total|findings))?\*{0,2}(?: \([^()\n]{1,30}\))?"
    r"\*{0,2} {0,20}[|:=][ *]{0,20}(\d{1,4})\b",
    re.I,
)


@dataclass(frozen=True)
class Violation:
    """A breach of the contract, in the tool's own words where it has any."""

    level: Level
    code: DiagnosticCode
    message: str
    line: int | None = None
    gap: bool = False


@dataclass(frozen=True)
class AgentReport:
    file: Artifact
    text: str
    sections: Sections
    findings: list[Finding]

    @property
    def verdict(self) -> str | None:
        stated = _VERDICT.search(self.sections.text("Verdict"))
        return (stated[1] or stated[2]).upper() if stated else None

    @property
    def stated_counts(self) -> dict[str, int]:
        return {name.upper(): int(count) for name, count in _COUNT.findall(self.sections.text("Statistics"))}

    @property
    def praise(self) -> list[str]:
        section = self.sections.first.get("Praise")
        blocks = section.all_blocks() if section else []
        items = [item.lead for block in blocks if block.kind == "list" for item in block.children]
        return [text for text in items or [self.sections.text("Praise")] if text and not says_none(text)]

    @property
    def details(self) -> list[Detail]:
        shown = {
            label: text for label, text in self.sections.meta.items() if label not in ("run id", "agent")
        }
        shown |= {name.lower(): self.sections.text(name) for name in ("Verdict", "Confidence", "Test Plan")}
        return [Detail(label=label_of(label), text=text) for label, text in shown.items() if text]

    def violations(self) -> Iterator[Violation]:
        """The whole written contract, which asks more than the tool itself does."""
        if (lines := len(self.sections.outline.lines) - self.text.endswith("\n")) > MAX_LINES:
            yield Violation("error", "too-long", f"Report exceeds {MAX_LINES} lines (actual: {lines})")
        for name in (name for name in _REQUIRED if name not in self.sections.first):
            yield Violation("error", "missing-section", f"Missing required section: {name}")
        for section, cause in self.sections.bad_json.items():
            name = self.sections.names[section]
            message = f"Malformed JSON in section {name}: {cause}"
            yield Violation("error", "invalid-json", message, section.blocks[0].line, gap=name == "Findings")
        yield from self._missing_parts()
        for name in (name for name in _RECOMMENDED if name not in self.sections.first):
            yield Violation("warning", "missing-section", f"Missing recommended section: {name}")
        for finding in self.findings:
            line = finding.origin.line
            if not any(place.line for place in finding.locations):
                message = f'Finding "{finding.title}" lacks proper evidence (file:line format)'
                yield Violation("warning", "missing-evidence", message, line)
            if (finding.stated_severity or "").upper() not in PRIORITIES:
                message = f'Finding "{finding.title}" has no priority of P0, P1 or P2'
                yield Violation("warning", "unknown-value", message, line)
        yield from list(self._silence()) or self._unread()

    def _missing_parts(self) -> Iterator[Violation]:
        sections = self.sections
        at = {
            name: section.line for name, section in sections.first.items() if section not in sections.bad_json
        }
        for name, labels in _META_FIELDS.items():
            if "Meta" in at and sections.meta.keys().isdisjoint(labels):
                yield Violation(
                    "error", "missing-field", f"Missing required field in Meta: {name}", at["Meta"]
                )
        if "timestamp" in sections.meta and not parse_date(sections.meta["timestamp"]):
            yield Violation("warning", "wrong-type", "The Timestamp is not an unambiguous date", at["Meta"])
        if "Summary" in at and not sections.text("Summary"):
            yield Violation("error", "missing-field", "The Summary is empty", at["Summary"])
        if "Verdict" in at and self.verdict is None:
            yield Violation("error", "missing-field", "The Verdict says neither PASS nor FAIL", at["Verdict"])
        elif "Verdict" in at and " " not in fold(sections.text("Verdict")):
            yield Violation("warning", "missing-field", "The Verdict has no justification", at["Verdict"])

    def _silence(self) -> Iterator[Violation]:
        """A report with no findings must say so. Other text in their place may be findings that we missed."""
        section = self.sections.first.get("Findings")
        if self.findings or section in self.sections.bad_json:
            return
        if section in self.sections.json and not self.sections.json[section]:
            return
        blocks = [inner for block in (section.all_blocks() if section else ()) for inner in block.walk()]
        written = [block for block in blocks if block.kind in ("paragraph", "code", "row")]
        text = self.sections.text("Findings") if written else self.text
        if not says_none_anywhere(text):
            message = 'No findings sections found (P0/P1/P2). A clean report should say "No findings"'
            yield Violation(
                "warning", "no-findings", message, section.line if section else None, bool(written)
            )

    def _unread(self) -> Iterator[Violation]:
        """Prose about a line of code, where a finding should stand. "None" speaks for its own heading."""
        findings = self.sections.first.get("Findings")
        if findings is None:
            return
        starts = {finding.origin.line for finding in self.findings}
        is_accounted_for = starts or says_none_anywhere(self._own_text(findings))
        for section in findings.children:
            title, text = plain(section.title), self._own_text(section)
            if section in self.sections.names or not starts.isdisjoint(range(section.line, section.end + 1)):
                continue
            is_due = group_priority(title) or not is_accounted_for
            if is_due and names_a_line(text) and not says_none_anywhere(f"{title}\n{text}"):
                message = f'No finding could be read from the text under "{title}"'
                yield Violation("warning", "no-findings", message, section.line, gap=True)

    def _own_text(self, section: Section) -> str:
        return self.sections.outline.source(section.body, section.blocks[-1].end) if section.blocks else ""


def read_report(intake: Intake, file: Artifact, agent: str | None) -> AgentReport | None:
    """None after an error."""
    text = intake.text(file, agent)
    if text is None:
        return None
    try:
        sections = Sections(text)
    except Unreadable as problem:
        intake.reject(file, str(problem))
        intake.error(problem.code, str(problem), file, agent, gap=True)
        return None
    return AgentReport(file, text, sections, FindingReader(sections, intake, file).read())
