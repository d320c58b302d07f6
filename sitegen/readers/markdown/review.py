"""One Markdown file, read as far as to say whether it is a review, and then as a run."""

import re
from dataclasses import replace

from sitegen.collect.artifact import Artifact
from sitegen.collect.batch import Intake
from sitegen.model import Agent, Finding, Praise, Report, Run, VerdictBasis
from sitegen.model.ids import FindingIds, path_run_id
from sitegen.model.urls import run_url
from sitegen.readers.dates import date_in_path, parse_date
from sitegen.readers.markdown.clean import has_unread_list, says_nothing_was_found, sections_for_findings
from sitegen.readers.markdown.declarations import declarations, read_front_matter
from sitegen.readers.markdown.facts import Facts, title_of
from sitegen.readers.markdown.findings import finding_from
from sitegen.readers.markdown.kind import Signs, is_review
from sitegen.readers.markdown.scan import Scan
from sitegen.readers.markdown.sections import is_only_a_name
from sitegen.readers.markdown.selection import select
from sitegen.readers.markdown.totals import disagreement, fullest, stated_totals
from sitegen.readers.markdown.verdict import stated_verdict
from sitegen.readers.markdown.vocabulary import vocabulary_for
from sitegen.readers.prose import Outline, locations_in, plain, review_from_name
from sitegen.readers.prose.names import REVIEWERS

UNNAMED_REVIEWER = "reviewer"
# Where a name ends: "Ada (lead)", "Ada, 2026-03-31".
_NAME_END = re.compile(r"[(（,;，—]| [-/+] ")
# "Login, round 2", "第 2 轮".
_ROUND_IN_TITLE = re.compile(r"\b(?:round|раунд|ronda)[- ](\d{1,2})\b|第 ?(\d{1,2}) ?[轮回]", re.IGNORECASE)
# The value of a field "Round": "2", "**r2** of 3".
_ROUND_IN_FIELD = re.compile(r"\W{0,3}[rR]?(\d{1,2})\b")
# A word without its version: "gpt" in "gpt5.2".
_LETTERS = re.compile(r"[a-z]+")
_LONGEST_SUMMARY = 1500


class Reading:
    def __init__(self, outline: Outline, intake: Intake, file: Artifact) -> None:
        self._outline, self._intake, self._file = outline, intake, file
        self._vocabulary = vocabulary = vocabulary_for(intake.settings)
        self._front = read_front_matter(outline.front_matter, intake, file)
        self._declared = declarations(self._front, intake, file)
        self._name = review_from_name(file.path)
        self.title = title_of(outline, self._front) or file.name
        self._is_recheck = self._name.follow_up or "recheck" in vocabulary.kinds.within(self.title)
        in_title = _ROUND_IN_TITLE.search(self.title)
        self._round = self._name.round or (int(in_title[1] or in_title[2]) if in_title else None)
        self._scan = Scan(outline, vocabulary)
        is_later_round = self._is_recheck or (self._round or 0) > 1
        self._selection = select(self._scan.entries, vocabulary, is_later_round=is_later_round)
        self._facts = Facts(outline, self._front, self._selection.findings, vocabulary)
        self._verdict = stated_verdict(outline, self._facts, vocabulary)
        self._approves = self._verdict is not None and self._verdict[0] == "approve"
        if self._approves:
            # Under an approval, plain bullets are observations.
            kept = [entry for entry in self._selection.findings if not entry.is_bare]
            self._selection = replace(self._selection, findings=kept)
        self._totals = stated_totals(outline, self._facts, vocabulary)

    @property
    def is_review(self) -> bool:
        if self._declared.is_review is not None:
            return self._declared.is_review
        findings = self._selection.findings
        signs = Signs(
            has_verdict=self._verdict is not None,
            says_clean=not findings and self._says_it_found_nothing(),
            is_dated=self._date() is not None,
            cites_lines=not findings and sum(bool(p.line) for p in locations_in(self._text()[:20_000])) > 2,
            has_unread_list=not findings and has_unread_list(self._outline, self._vocabulary),
        )
        return is_review(self._file.path, self._facts, findings, self._vocabulary, signs)

    def run(self) -> Run:
        root, path = self._intake.root, self._file.path
        run_id = path_run_id("markdown", root.project_path(path))
        agent, ids = self._agent(), FindingIds(run_id)
        findings = tuple(
            finding_from(entry, path, agent.name, ids, self._vocabulary) for entry in self._selection.findings
        )
        self._warn_of_gaps(findings, agent.name)
        verdict, stated = self._verdict or (None, None)
        in_field = next(filter(None, map(_ROUND_IN_FIELD.match, self._facts.values("round"))), None)
        return Run(
            id=run_id,
            source="markdown",
            root=root.name,
            path=path,
            url=run_url(run_id),
            title=self.title,
            review=self._declared.review or self._name.review,
            date=self._date(),
            verdict=verdict,
            verdict_basis=VerdictBasis(stated=stated, stated_by="the review" if stated else None),
            round=int(in_field[1]) if in_field else self._round,
            partial=self._is_recheck or bool(self._selection.resolutions),
            inferred=True,
            branch=self._facts.branch,
            commit=self._facts.commit,
            summary=self._summary(),
            declared_counts=fullest(self._totals) if self._totals else None,
            agents=(agent,),
            findings=findings,
            resolutions=tuple(self._selection.resolutions),
            praise=tuple(Praise(text=text, agent=agent.name) for text in self._scan.praise),
            reports=(Report(title=self.title, path=path, text=self._text(), agent=agent.name),),
            diagnostics=self._intake.take_diagnostics(),
        )

    def _text(self) -> str:
        return "\n".join(self._outline.lines)

    def _date(self) -> str | None:
        facts = self._facts
        return (
            self._declared.date
            or facts.date()
            or date_in_path(self._file.path)
            or parse_date(self.title)
            or facts.date(anywhere=True)
            or facts.date_in_opening
        )

    def _agent(self) -> Agent:
        """One name for "Claude Opus 4.5" and `review-claude.md`, so that its rounds and runs add up."""
        facts, verdict = self._facts, self._verdict[1] if self._verdict else None
        stated = [*facts.values("reviewer"), self._name.reviewer, *facts.values("reviewer", anywhere=True)]
        written = plain(next(filter(None, [*stated, *facts.values("author")]), ""))
        known = next((word for word in _LETTERS.findall(written.lower()) if word in REVIEWERS), None)
        name = self._declared.reviewer or known or _NAME_END.split(written)[0].strip("`. ")[:60]
        model = self._front.get("model") or (written[:100] if known and written.lower() != known else None)
        return Agent(name=name or UNNAMED_REVIEWER, state="complete", model=model, stated_verdict=verdict)

    def _summary(self) -> str:
        """The prose that opens its first summary or conclusion."""
        for section in self._outline.top.walk():
            if "summary" in self._vocabulary.sections.within(section.title) and is_only_a_name(
                section.title, self._vocabulary
            ):
                prose = [block.text for block in section.blocks[:2] if block.kind == "paragraph"]
                prose = [text for text in prose if len(text) < _LONGEST_SUMMARY and text[-1:] not in ":："]
                if prose and not self._facts.is_in_finding(section.line):
                    return "\n\n".join(prose)
        return self._front.get("description", "")

    def _says_clean(self) -> bool:
        verdict = self._verdict[0] if self._verdict else "comment"
        if verdict == "approve":
            return not has_unread_list(self._outline, self._vocabulary) or self._says_it_found_nothing()
        return verdict == "comment" and self._says_it_found_nothing()

    def _says_it_found_nothing(self) -> bool:
        all_zero = any(not any(totals.values()) for totals in self._totals)
        return all_zero or says_nothing_was_found(self._outline, self._vocabulary)

    def _only_resolves(self) -> bool:
        """Whether it is a recheck with no place for findings of its own."""
        if not self._selection.resolutions:
            return False
        return not sections_for_findings(self._outline, self._vocabulary)

    def _warn_of_gaps(self, findings: tuple[Finding, ...], agent: str) -> None:
        if difference := disagreement(self._totals, findings):
            self._intake.warn("count-mismatch", difference, self._file, agent, gap=True)
        elif not findings and not self._only_resolves() and not self._says_clean():
            message = (
                "This looks like a review, but we read no findings and it does not say that it is clean."
            )
            self._intake.warn("no-findings", message, self._file, agent, gap=True)
        elif not self._approves and any(entry.is_by_tone for entry in self._selection.findings):
            message = (
                "No heading or mark says which are the findings, so we chose by wording. There may be more."
            )
            self._intake.warn("missing-section", message, self._file, agent, gap=True)
