"""Free-form Markdown: each file is a review, whose findings we infer from its layout, or a document."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Artifact, Folder, Unreadable
from sitegen.model import Agent, Document, Finding, Praise, Report, Run, VerdictBasis
from sitegen.model.ids import FindingIds, path_run_id
from sitegen.model.scales import AgentState
from sitegen.model.urls import document_url, run_url
from sitegen.readers.dates import date_in_path, parse_date
from sitegen.readers.markdown.candidates import candidates_in
from sitegen.readers.markdown.damage import failure_in, mended
from sitegen.readers.markdown.doubts import (
    Totals,
    disagreement,
    fullest,
    has_unread_list,
    says_nothing_was_found,
    sections_for_findings,
    stated_totals,
    sureness,
    unread_grave_marks,
)
from sitegen.readers.markdown.facts import Facts, declarations, read_front_matter, title_of
from sitegen.readers.markdown.findings import finding_from
from sitegen.readers.markdown.kind import Kind, kind_of, tokens_of_file
from sitegen.readers.markdown.outcomes import apply_claims, apply_statements
from sitegen.readers.markdown.ratings import rate
from sitegen.readers.markdown.sections import is_only_a_name
from sitegen.readers.markdown.selection import (
    Answer,
    Selection,
    answered_findings,
    best_of,
    outside,
    overruled,
    score,
    select,
)
from sitegen.readers.markdown.verdict import stated_verdict
from sitegen.readers.markdown.weights import Weights, shipped_weights
from sitegen.readers.prose import parse_outline, plain, review_from_name
from sitegen.readers.prose.inline import ends_in_a_colon
from sitegen.readers.prose.names import REVIEWERS
from sitegen.readers.words.vocabulary import vocabulary_for


def find(folder: Folder) -> Iterator[Batch]:
    for file in folder.take(file for file in folder.files.values() if file.is_markdown and not file.refusal):
        yield Batch(read, folder.root, file.path, (file,))


def read(intake: Intake) -> Iterator[Run | Document]:
    (file,) = intake.batch.files
    if (text := intake.text(file)) is None:
        return
    try:
        yield MarkdownFile(text, intake, file, shipped_weights()).result()
    except Unreadable as problem:
        intake.reject(file, str(problem))
        intake.error(problem.code, str(problem), file, gap=True)


# One Markdown file, read as far as to say whether it is a review, and then as a run.

UNNAMED_REVIEWER = "reviewer"
# Where a name ends: "Ada (lead)", "Ada, 2026-03-31".
_NAME_END = re.compile(r"[(（,;，—]| [-/+] ")
# "Login, round 2", "第 2 轮".
_ROUND_IN_TITLE = re.compile(r"\b(?:round|раунд|ronda)[- ](\d{1,2})\b|第 ?(\d{1,2}) ?[轮回]", re.IGNORECASE)
# The value of a field "Round": "2", "**r2** of 3".
_ROUND_IN_FIELD = re.compile(r"\W{0,3}[rR]?(\d{1,2})\b")
# A word without its version: "gpt" in "gpt5.2".
_LETTERS = re.compile(r"[a-z]+")
_INDEX = re.compile(r"(?:readme|index)\.\w+", re.IGNORECASE)
_SHORTEST_UNMARKED = 500
_LONGEST_SUMMARY = 1500
_SURE_OF_A_FIX_LOG = 0.7


class MarkdownFile:
    def __init__(self, text: str, intake: Intake, file: Artifact, weights: Weights) -> None:
        self._text, self._intake, self._file, self._weights = text, intake, file, weights
        self._outline = outline = parse_outline(mended(text))
        self._vocabulary = vocabulary = vocabulary_for(intake.settings)
        self._front = read_front_matter(outline.front_matter, intake, file)
        self._declared = declarations(self._front, intake, file)
        self._name = review_from_name(file.path)
        self._title = title_of(outline, self._front) or file.name
        self._is_recheck = self._name.follow_up or "recheck" in vocabulary.kinds.within(self._title)
        in_title = _ROUND_IN_TITLE.search(self._title)
        self._round = self._name.round or (int(in_title[1] or in_title[2]) if in_title else None)
        is_named_as_review = "review" in vocabulary.kinds.within(file.name) or date_in_path(file.path)
        self._failure = failure_in(text, self._name, bool(is_named_as_review))
        self._passages = candidates_in(outline, vocabulary)
        score(self._passages, outline.lines, vocabulary, weights)
        is_later_round = self._is_recheck or (self._round or 0) > 1
        chosen = best_of(self._passages)
        self._selection = select(self._passages, chosen, vocabulary, is_later_round=is_later_round)
        rate(self._selection.findings, outside(self._passages, self._selection.findings), text, vocabulary)
        if not (is_later_round or self._selection.resolutions):  # There it may be about the round before.
            apply_claims(self._selection.findings, outline, vocabulary)
            apply_statements(self._selection.findings, outline, intake.settings)
        self._answer: Answer | None = intake.batch.hints.get("answer")
        if self._answer:
            self._take(self._answer)
        self._facts = Facts(outline, self._front, self._selection.findings, vocabulary)
        self._verdict = stated_verdict(outline, self._facts, vocabulary)

    def _take(self, answer: Answer) -> None:
        findings = answered_findings(answer, self._passages, self._outline, self._vocabulary)
        for line, change in overruled(self._selection.findings, findings):
            message = f"An agent's reading {change} that we read on line {line}."
            self._intake.warn("agent-overruled", message, self._file, line=line)
        self._selection = replace(self._selection, findings=findings)
        if self._declared.is_review is None:
            self._declared.is_review = answer["is_review"] or bool(self._failure)
        self._declared.subject = self._declared.subject or answer.get("subject")

    def tokens(self) -> set[str]:
        """What its kind is judged by."""
        findings, vocabulary = self._selection.findings, self._vocabulary
        signs = {
            "verdict": self._verdict is not None,
            "date": self._date() is not None,
            "round": self._round is not None,
            "reviewer": self._name.reviewer is not None,
            "resolutions": bool(self._selection.resolutions),
            "nothing": not findings and says_nothing_was_found(self._outline, vocabulary),
        }
        return tokens_of_file(
            self._file.path, self._text, self._facts, self._passages, findings, signs, vocabulary
        )

    def result(self) -> Run | Document:
        kind, declared = kind_of(self.tokens(), self._weights), self._declared.is_review
        if declared is None and not kind.is_template:
            is_review = (
                (kind.is_review and self._may_be_a_review())
                or bool(self._failure)
                or self._is_plainly_a_review()
            )
            if _INDEX.fullmatch(self._file.name):
                # A root's own index lists reviews. In a folder of its own, it may be the review.
                is_review = "/" in self._file.path and (is_review or self._has_open_rated_findings())
        else:
            is_review = bool(declared)
        sure = 1.0 if declared is not None or is_review != kind.is_review else kind.sureness
        return self._run(kind, sure) if is_review else self._document(kind, sure)

    def _may_be_a_review(self) -> bool:
        """A note of a few lines gives the model too little to go by."""
        is_called_one = {"review", "recheck"} & {
            *self._vocabulary.kinds.within(f"{self._file.name} {self._title}")
        }
        judges = self._verdict or self._selection.findings or self._selection.resolutions
        return bool(is_called_one or judges or self._round or len(self._text) > _SHORTEST_UNMARKED)

    def _is_plainly_a_review(self) -> bool:
        """It gives a verdict, and calls itself a review or asks for changes. So its name does not matter."""
        if self._verdict is None:
            return False
        objects = self._verdict[0] in ("request_changes", "blocked") and self._has_open_rated_findings()
        return objects or self._vocabulary.kinds.get(self._title.partition(":")[0]) == "review"

    def _has_open_rated_findings(self) -> bool:
        return any(passage.rating and passage.status != "fixed" for passage in self._selection.findings)

    def _document(self, kind: Kind, sure: float) -> Document:
        # A fix log restates grave findings by its nature, but the file must surely be one.
        is_exempt = kind.is_template or (kind.is_fix_log and sure >= _SURE_OF_A_FIX_LOG)
        if self._declared.is_review is None and not is_exempt:
            self._warn_of_grave_marks(Selection([], [], self._selection.repeats), None)
        root, path = self._intake.root, self._file.path
        return Document(
            root=root.name,
            path=path,
            title=self._title,
            url=document_url(root.project_path(path)),
            text=self._text,
            is_fix_log=kind.is_fix_log,
            sureness=round(100 * sure),
        )

    def _run(self, kind: Kind, sure: float) -> Run:
        root, path = self._intake.root, self._file.path
        run_id = path_run_id("markdown", root.project_path(path))
        agent, ids = self._agent(), FindingIds(run_id)
        findings = tuple(
            finding_from(passage, path, agent.name, ids, self._vocabulary)
            for passage in self._selection.findings
        )
        totals = stated_totals(self._outline, self._facts, self._vocabulary)
        self._warn_of_gaps(findings, totals, agent.name)
        sure *= sureness(self._passages, self._selection.findings)
        subject = self._declared.subject or ("proposal" if kind.is_proposal else "code")
        verdict, stated = self._verdict or (None, None)
        in_field = next(filter(None, map(_ROUND_IN_FIELD.match, self._facts.values("round"))), None)
        return Run(
            id=run_id,
            source="markdown",
            root=root.name,
            path=path,
            url=run_url(run_id),
            title=self._title,
            review=self._declared.review or self._name.review,
            date=self._date(),
            verdict="incomplete" if self._failure else verdict,
            verdict_basis=VerdictBasis(stated=stated, stated_by="the review" if stated else None),
            round=int(in_field[1]) if in_field else self._round,
            partial=self._is_recheck or kind.is_recheck or bool(self._selection.resolutions),
            inferred=True,
            sureness=100 if self._answer else min(99, round(100 * sure)),
            subject=subject,
            subject_guessed=subject == "proposal" and not self._declared.subject,
            branch=self._facts.branch,
            commit=self._facts.commit,
            summary=self._summary(),
            declared_counts=fullest(totals) if totals else None,
            agents=(agent,),
            findings=findings,
            resolutions=tuple(self._selection.resolutions),
            praise=tuple(Praise(text=text, agent=agent.name) for text in self._praise()),
            reports=(Report(title=self._title, path=path, text=self._text, agent=agent.name),),
            diagnostics=self._intake.take_diagnostics(),
        )

    def _praise(self) -> list[str]:
        items = (passage for passage in self._passages if passage.shape == "item" and not passage.level)
        liked = (passage for passage in items if passage.context.role == "praise" and not passage.head.rating)
        return [passage.lead for passage in liked if not self._facts.is_in_finding(passage.line)]

    def _date(self) -> str | None:
        facts = self._facts
        return (
            self._declared.date
            or facts.date()
            or date_in_path(self._file.path)
            or parse_date(self._title)
            or facts.date(anywhere=True)
            or facts.date_in_passing
        )

    def _agent(self) -> Agent:
        """One name for "Claude Opus 4.5" and `review-claude.md`, so that its rounds and runs add up."""
        facts, verdict = self._facts, self._verdict[1] if self._verdict else None
        stated = [*facts.values("reviewer"), self._name.reviewer, *facts.values("reviewer", anywhere=True)]
        written = plain(next(filter(None, [*stated, *facts.values("author")]), ""))
        known = next((word for word in _LETTERS.findall(written.lower()) if word in REVIEWERS), None)
        name = self._declared.reviewer or known or _NAME_END.split(written)[0].strip("`. ")[:60]
        model = self._front.get("model") or (written[:100] if known and written.lower() != known else None)
        state: AgentState = "failed" if self._failure else "complete"
        return Agent(name=name or UNNAMED_REVIEWER, state=state, model=model, stated_verdict=verdict)

    def _summary(self) -> str:
        """The prose that opens its first summary or conclusion."""
        for section in self._outline.top.walk():
            if "summary" in self._vocabulary.sections.within(section.title) and is_only_a_name(
                section.title, self._vocabulary
            ):
                prose = [block.text for block in section.blocks[:2] if block.kind == "paragraph"]
                prose = [text for text in prose if len(text) < _LONGEST_SUMMARY and not ends_in_a_colon(text)]
                if prose and not self._facts.is_in_finding(section.line):
                    return "\n\n".join(prose)
        return self._front.get("description", "")

    def _says_clean(self, totals: list[Totals]) -> bool:
        verdict = self._verdict[0] if self._verdict else "comment"
        all_zero = any(not any(counts.values()) for counts in totals)
        found_nothing = all_zero or says_nothing_was_found(self._outline, self._vocabulary)
        if verdict == "approve":
            return found_nothing or not has_unread_list(self._outline, self._vocabulary)
        return verdict == "comment" and found_nothing

    def _only_resolves(self) -> bool:
        """Whether it is a recheck with no place for findings of its own."""
        if not self._selection.resolutions:
            return False
        return not sections_for_findings(self._outline, self._vocabulary)

    def _warn_of_gaps(self, findings: tuple[Finding, ...], totals: list[Totals], agent: str) -> None:
        if self._failure:
            self._intake.error("agent-failed", self._failure, self._file, agent, gap=True)
        elif self._answer:
            return
        elif difference := disagreement(totals, findings):
            self._intake.warn("count-mismatch", difference, self._file, agent, gap=True)
        elif not findings and not self._only_resolves() and not self._says_clean(totals):
            message = (
                "This looks like a review, but we read no findings and it does not say that it is clean."
            )
            self._intake.warn("no-findings", message, self._file, agent, gap=True)
        self._warn_of_grave_marks(self._selection, agent)

    def _warn_of_grave_marks(self, selection: Selection, agent: str | None) -> None:
        """The message quotes nothing, as the public view shows it too."""
        if unread := unread_grave_marks(self._passages, selection, self._vocabulary):
            lines = ", ".join(str(passage.line) for passage in unread[:5]) + ", …" * (len(unread) > 5)
            message = f"No finding accounts for what is marked critical or high on line {lines}."
            if agent is None:
                message += " We took the file for a document. Set `is_review` to say what it is."
            self._intake.warn("unread-severity", message, self._file, agent, line=unread[0].line, gap=True)
