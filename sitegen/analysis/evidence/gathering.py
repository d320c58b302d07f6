"""Asks each source of evidence, and places what is firm among the runs."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from sitegen.analysis.answers import agent_evidence
from sitegen.analysis.evidence.code import check_code
from sitegen.analysis.evidence.commits import Messages
from sitegen.analysis.evidence.documents import Match, Resolver, Text, texts_in
from sitegen.analysis.evidence.reports import Paths, reports_in, with_short_paths
from sitegen.analysis.evidence.repository import MISSING_OBJECTS, Commit, Repository
from sitegen.analysis.evidence.signs import ENOUGH, Sign, weight_of
from sitegen.analysis.evidence.trailers import Neighbours, Trailer, trailers_in
from sitegen.analysis.identity import Found, Identities
from sitegen.analysis.lifecycle.state import Observation
from sitegen.analysis.matching.places import SourceFiles
from sitegen.analysis.ordering import follows, is_before
from sitegen.analysis.redaction import Redactor
from sitegen.jobs.cache import Cache, content_key
from sitegen.jobs.workers import JobInfo, results
from sitegen.model import Diagnostic, Evidence, History, Issue
from sitegen.model.diagnostic import warning
from sitegen.model.scales import OPEN_STATES, CodeState, IssueState
from sitegen.model.statement import ReadStatements, Statement, TextKind, ids_in
from sitegen.model.urls import finding_url
from sitegen.project import ANSWERS_NAME, Codebase, Project
from sitegen.text.encoding import plain_line
from sitegen.text.phrases import shortened

_ANSWERED_SHARE = 0.35
_NO_GIT = "The reviews are in no git repository, so neither commits nor the code could be checked for fixes."


@dataclass
class Gathered:
    """By issue id. Each observation comes with how many of the runs' events precede it."""

    observations: dict[str, list[tuple[int, Observation]]] = field(default_factory=lambda: defaultdict(list))
    signs: dict[str, list[Sign]] = field(default_factory=lambda: defaultdict(list))
    code: dict[str, CodeState] = field(default_factory=dict)
    paths: dict[str, str] = field(default_factory=dict)
    unchanged: set[str] = field(default_factory=set)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # Of trailers that closed nothing, each with the issues that it may have meant.
    lost_fixes: list[tuple[list[str], Diagnostic]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def gather(
    history: History,
    project: Project,
    read: ReadStatements,
    identities: Callable[[], Identities],
    cache: Cache,
) -> Gathered:
    gathering = _Gathering(history, project, read, identities, cache)
    if history.issues:
        for codebase in project.codebases:
            gathering.from_repository(codebase)
        gathering.from_documents()
        gathering.from_threads()
        gathering.from_siblings()
        gathering.from_agents()
    return gathering.found


class _Gathering:
    def __init__(
        self,
        history: History,
        project: Project,
        read: ReadStatements,
        identities: Callable[[], Identities],
        cache: Cache,
    ) -> None:
        self._history, self._project, self._read, self._cache = history, project, read, cache
        self._identities, self._redactor = identities, Redactor(project.settings)
        self._issues = {issue.id: issue for issue in history.issues}
        self._runs = {run.id: run for run in history.runs}
        self._repositories: dict[str, Repository] = {}
        self.found = Gathered()

    def from_repository(self, codebase: Codebase) -> None:
        found, git = self.found, codebase.git
        if git.access != "full":
            found.notices.append(git.problem or _NO_GIT)
        if not git.answers:
            return
        repository = self._repositories[codebase.name] = Repository(git, self._cache, self._redactor.text)
        paths = Paths(repository, codebase.folder, SourceFiles(self._project))
        inside = [root.folder for root in codebase.roots] + [self._project.folder / ANSWERS_NAME]
        reviews = tuple(
            f"{f.relative_to(repository.top).as_posix()}/" for f in inside if f.is_relative_to(repository.top)
        )
        placed = reports_in(self._history, codebase, repository, paths)
        reports = with_short_paths(placed, repository, paths, self._cache)
        for report in reports:
            if (main := report.main_place) and report.reviewed_state.is_ours:
                found.paths[report.issue.id] = self._redactor.name(
                    paths.from_project(main.path or main.old_path)
                )
        for issue, checked in check_code(reports, repository, reviews, self._cache).items():
            found.code[issue] = checked.state
            found.unchanged.update([issue] if checked.is_unchanged else ())
            found.signs[issue] += checked.signs
        waiting = [report for report in reports if report.issue.is_open and report.reviewed_state.is_ours]
        messages = Messages(waiting, reviews, self._read)
        for issue, signs in messages.signs(repository.log, self._cache).items():
            found.signs[issue] += signs
        neighbours = Neighbours(codebase, repository, reviews)
        for trailer in trailers_in(repository.log):
            self._from_trailer(trailer, reviews, neighbours)
        if repository.log.lacks_objects:
            found.notices.append(MISSING_OBJECTS)

    def _from_trailer(self, trailer: Trailer, reviews: tuple[str, ...], neighbours: Neighbours) -> None:
        commit = trailer.commit
        named = {name: self._named_in(commit, name, reviews) for name in trailer.ids}
        lost = [name for name, found in named.items() if found.why_not == "unknown"]
        if lost and not neighbours.may_own(commit):
            earlier = [
                each for each in self._history.issues if not is_before(commit.date, each.events[0].date)
            ]
            self._warn_of_trailer(commit, lost, "which fits no single finding", earlier)
        issues = [found.issue for found in named.values() if found.issue]
        titles = " ".join(issue.title for issue in issues).lower()
        if hedge := next((hedge for hedge in trailer.hedges if hedge not in titles), None):
            self._warn_of_trailer(commit, trailer.ids, f'but adds "{hedge}", so nothing was closed', issues)
            return
        quote = f"{shortened(plain_line(commit.subject))}\n{shortened(plain_line(trailer.line))}"
        evidence = Evidence(
            source="commit", says="fixed", firm=True, date=commit.date, ref=commit.name, quote=quote
        )
        for found in named.values():
            if (issue := found.issue) and not found.repeated:
                known = max(found.known, self._events_known(issue, found.finding, commit.date))
                self.found.observations[issue.id].append((known, Observation(evidence, "fixed", commit.date)))

    def _warn_of_trailer(self, commit: Commit, ids: list[str], fault: str, meant: list[Issue]) -> None:
        message = (
            f"Commit {commit.name[:7]} says that it fixes {', '.join(ids)}, {fault}. "
            "To close an issue, give its whole id alone in a later commit's trailer, or triage it."
        )
        diagnostic = Diagnostic(level="warning", code="unmatched-fix", message=message)
        self.found.lost_fixes.append(([issue.id for issue in meant], diagnostic))

    def _named_in(self, commit: Commit, name: str, reviews: tuple[str, ...]) -> Found:
        found = self._identities().at_commit(name, commit.name)
        # The fix may move or delete its review.
        edits_reviews = any(status != "A" and old.startswith(reviews) for status, old, *_ in commit.changes)
        if found.why_not == "unknown" and edits_reviews and commit.parent:
            return self._identities().at_commit(name, commit.parent)
        return found

    def _events_known(self, issue: Issue, finding: str, date: str | None = None) -> int:
        """The report that it answers and the others of that round, and then those that are surely older."""
        known = next(count for count, event in enumerate(issue.events, 1) if finding in event.findings)
        answered = self._runs[issue.events[known - 1].run or ""]
        for event in issue.events[known:]:
            run = self._runs[event.run or ""]
            is_beside = not follows(run, answered) and not is_before(answered.date, run.date)
            if not (is_before(run.date, date) or (is_beside and event.state in OPEN_STATES)):
                break
            known += 1
        return known

    def from_documents(self) -> None:
        resolver = Resolver(self._history, self._cache)
        for text, statements in self._statements():
            matches = resolver.matches(text, statements)
            self._warn_of_unmatched(text, statements, matches)
            news = [match for match in matches if self._is_news(match, text)]
            commits = self._commits_of_lines(text) if news else {}
            for match in news:
                commit = commits.get(match.statement.line)
                if not (commit and match.by_id_alone and self._was_of_another(match, commit)):
                    self._take(match, text, commit.date if commit else text.date)

    def _warn_of_unmatched(self, text: Text, statements: list[Statement], matches: list[Match]) -> None:
        """Only in a file that does report fixes, and of ids like those that it has for findings."""
        placed = [match.statement for match in matches if match.is_sure and match.statement.says == "fixed"]
        if text.run or not (placed or text.is_fix_log):
            return
        stems = {name.rpartition("-")[0] for each in placed for name in each.ids}
        lines = {match.statement.line for match in matches}
        fitted = {name for match in matches for name in match.statement.ids}
        lost = [
            each.line
            for each in statements
            if each.says == "fixed" and each.is_plain and each.line not in lines
            if not fitted.issuperset(each.ids)
            if any(not placed or name.rpartition("-")[0] in stems for name in ids_in(each.text[:24]))
        ]
        if lost:
            listed = ", ".join(map(str, lost[:5])) + ", …" * (len(lost) > 5)
            message = f"It reports a fix on line {listed}, which fits no finding, so nothing was closed."
            self.found.diagnostics.append(
                warning("unmatched-fix", message, text.path, root=text.root, line=lost[0])
            )

    def _statements(self) -> Iterator[tuple[Text, list[Statement]]]:
        texts = list(texts_in(self._history))
        jobs: list[tuple[str, TextKind]] = [(t.text, "fix log" if t.is_fix_log else "other") for t in texts]
        infos = (JobInfo(content_key(kind.encode(), text.encode()), len(text)) for text, kind in jobs)
        work = partial(_packed_statements, self._read)
        packed = dict(results(work, zip(jobs, infos, strict=True), self._cache))
        for text, job in zip(texts, jobs, strict=True):
            statements = map(Statement._make, json.loads(packed[job]))
            yield text, [each._replace(ids=tuple(each.ids)) for each in statements]

    def _is_news(self, match: Match, text: Text) -> bool:
        """A run's own findings and rechecks have spoken for it already."""
        issue = self._issues[match.finding.issue or ""]
        spoken = [event for event in issue.events if text.run and event.run == text.run.id]
        is_later_pass = match.finding.origin.path == text.path and match.statement.says == "fixed"
        return not spoken or (is_later_pass and spoken[-1].state in OPEN_STATES)

    def _commits_of_lines(self, text: Text) -> dict[int, Commit]:
        """A status table is filled in over weeks, so each line has its own date."""
        is_own = text.date is None or (text.run is not None and text.run.inferred and not text.run.archived)
        found = self._in_repository(text.root, text.path) if is_own else None
        return found[0].commits_of_lines(found[1]) if found else {}

    def _was_of_another(self, match: Match, commit: Commit) -> bool:
        """A review that was written or overwritten since may have given the id to a new problem."""
        if (
            not (found := self._in_repository(match.run.root, match.finding.origin.path))
            or match.run.archived
        ):
            return False
        repository, path = found
        changes = repository.commits_of(path)
        if not changes or changes[0].time > commit.time:
            return is_before(commit.date[:10], match.run.date) or match.run.uncommitted
        if changes[-1].time <= commit.time and path not in repository.edited:
            return False
        key = content_key(
            b"same",
            f"{match.finding.id} {match.finding.issue} {commit.name}".encode(),
            repository.stamp(path),
        )
        if (answer := self._cache.get(key)) is None:
            then = self._identities().at_commit(match.finding.id, commit.name).issue
            self._cache.put(key, answer := b"%d" % (then is None or then.id != match.finding.issue))
        return answer == b"1"

    def _in_repository(self, root_name: str, path: str) -> tuple[Repository, str] | None:
        codebase = self._project.codebase(root_name)
        repository = self._repositories.get(codebase.name)
        root = next((root for root in codebase.roots if root.name == root_name), None)
        if not (repository and root and root.folder.is_relative_to(repository.top)):
            return None
        return repository, (root.folder / path).relative_to(repository.top).as_posix()

    def _take(self, match: Match, text: Text, date: str | None) -> None:
        statement, issue = match.statement, self._issues[match.finding.issue or ""]
        ref, quote = f"{text.root}/{text.path}:{statement.line}", shortened(statement.text)
        known = self._events_known(issue, match.finding.id)
        is_firm = match.is_sure and statement.is_plain
        if is_firm and statement.says:
            is_of_a_review = text.run is not None and not text.run.inferred
            evidence = Evidence(
                source="review" if is_of_a_review else "document",
                says=statement.says,
                firm=True,
                date=date,
                ref=ref,
                quote=quote,
                url=text.url,
            )
            state: IssueState = statement.says
            if state == "open" and issue.events[known - 1].state == "needs_review":
                state = "needs_review"
            self.found.observations[issue.id].append((known, Observation(evidence, state, date)))
        # What was said before a later report tells nothing of today.
        is_latest = all(event.state not in OPEN_STATES for event in issue.events[known:])
        if is_latest and (kind := _kind_of(match, text)):
            self.found.signs[issue.id].append(Sign(kind, ref, quote, date, text.url, match.is_sure))

    def from_siblings(self) -> None:
        """Teams work through a review. Alone this sets nothing aside, and it is not shown alone."""
        found, run_of = self.found, {item.id: run.id for run in self._history.runs for item in run.findings}
        by_run = defaultdict(list)
        for issue in self._history.issues:
            by_run[run_of[issue.lead]].append(issue)
        for run, issues in by_run.items():
            weights = {issue.id: weight_of(found.signs.get(issue.id, ())) for issue in issues}
            done = {
                issue.id
                for issue in issues
                if issue.state == "fixed"
                or weights[issue.id] >= ENOUGH
                or any(
                    observation.state == "fixed" for _, observation in found.observations.get(issue.id, ())
                )
            }
            for issue in issues if len(done) >= max(2, _ANSWERED_SHARE * len(issues)) else ():
                if 0 < weights[issue.id] < ENOUGH:
                    found.signs[issue.id].append(Sign("review answered", run, url=self._runs[run].url))

    def from_threads(self) -> None:
        """Resolving a pull request's thread does not tell fixed from dismissed."""
        leads = {issue.lead: issue.id for issue in self._history.issues}
        for run in self._history.runs:
            for finding in run.findings if run.source == "github" else ():
                thread = finding.thread
                if (
                    thread
                    and finding.id in leads
                    and thread.answer != "declined"
                    and (thread.resolved or thread.outdated)
                ):
                    kind = "thread resolved" if thread.resolved else "thread outdated"
                    self.found.signs[leads[finding.id]].append(
                        Sign(kind, run.id, url=finding_url(run.id, finding.id))
                    )

    def from_agents(self) -> None:
        for issue, known, evidence in agent_evidence(self._history, self._project, self.found.diagnostics):
            # An agent's word that it is no problem sends the issue to a person.
            state: IssueState = "needs_review" if evidence.says == "rejected" else evidence.says
            self.found.observations[issue].append((known, Observation(evidence, state, evidence.date)))


def _packed_statements(read: ReadStatements, job: tuple[str, TextKind]) -> bytes:
    return json.dumps(read(*job)).encode()


def _kind_of(match: Match, text: Text) -> str | None:
    says, is_plain = match.statement.says, match.statement.is_plain
    if match.statement.is_of_all:
        return "all fixed"
    if says in ("open", "rejected"):
        return "said open" if match.is_sure and says == "open" else None
    if is_plain or (says and match.is_sure and text.is_fix_log):
        return "said fixed"
    return None if match.finding.origin.path == text.path else "in a fix log"
