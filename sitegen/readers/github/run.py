"""One reviewer's pass over a pull request, as a run."""

from collections.abc import Iterator
from dataclasses import replace

from sitegen.collect.batch import Intake
from sitegen.model import Agent, Detail, Finding, Location, Origin, Run, Thread, VerdictBasis
from sitegen.model.ids import FindingIds
from sitegen.model.scales import Source, Verdict
from sitegen.model.urls import run_url
from sitegen.readers import markdown
from sitegen.readers.code_paths import place_at
from sitegen.readers.dates import date_in_path
from sitegen.readers.excerpt import Excerpt
from sitegen.readers.fields import snippet_at
from sitegen.readers.github.bots import ANYONE
from sitegen.readers.github.comment import read_comment
from sitegen.readers.github.markup import as_markdown, folds, outside
from sitegen.readers.github.passes import UNNAMED, Answer, Item, Pass, author_of, last_answer
from sitegen.readers.github.saved import Post, Pull
from sitegen.readers.prose import first_sentence, review_from_name
from sitegen.text.likeness import fold

_VERDICTS: dict[str | None, Verdict] = {
    "APPROVED": "approve",
    "CHANGES_REQUESTED": "request_changes",
    "COMMENTED": "comment",
}


def name_of(pull: Pull) -> str | None:
    """Such as `acme/shop#8`."""
    return f"{pull.repository or ''}#{pull.number}" if pull.number else None


def run_of(each: Pass, pull: Pull, run_id: str, source: Source, intake: Intake) -> Run | None:
    """None where the pass is only a remark."""
    listed = [_finding_of(item, source, intake) for item in each.items]
    inferred = list(_findings_in_prose(each, listed, source, intake))
    post = each.review or each.first
    state = each.review.state if each.review else None
    failed = each.failure is not None and not listed and not each.is_review
    if state == "COMMENTED" and each.prose and not listed and not inferred:
        return None
    _check(each, pull, intake, failed)
    ids = FindingIds(run_id)
    name = name_of(pull)
    subject = f"#{pull.number} {pull.title or ''}".strip() if pull.number else post.file.rpartition(".")[0]
    bot = author_of(post)[1]
    return Run(
        id=run_id,
        source=source,
        root=intake.root.name,
        path=post.file,
        url=run_url(run_id),
        title=subject if each.agent == UNNAMED else f"{subject} ({each.agent})",
        review=name or review_from_name(post.file).review,
        # A bot puts its notice into the comment that it wrote first.
        date=(failed and post.edited) or post.date or date_in_path(post.file),
        verdict="incomplete" if failed else _VERDICTS.get(state),
        verdict_basis=VerdictBasis(stated=state, stated_by=each.agent)
        if state in _VERDICTS
        else VerdictBasis(),
        # A later pass looks at the new commits alone, and does not repeat what is still open.
        partial=True,
        inferred=bool(inferred),
        # GraphQL calls a pull request CLOSED only if it was not merged. REST's "closed" may be either.
        subject="proposal" if pull.state == "CLOSED" else "code",
        branch=pull.branch,
        commit=next(filter(None, [post.commit, *(item.post.commit for item in each.items)]), None),
        summary=as_markdown(outside(post.body, folds(post.body))) if each.review or each.prose else "",
        agents=(
            Agent(
                name=each.agent,
                state="failed" if failed else "complete",
                is_person=each.agent not in (bot.name, UNNAMED) and not post.is_bot,
            ),
        ),
        findings=tuple(_signed(finding, each.agent, ids) for finding in (*listed, *inferred)),
        diagnostics=intake.take_diagnostics(),
    )


def _signed(finding: Finding, agent: str, ids: FindingIds) -> Finding:
    new_id = ids.next((agent,), finding.stated_id, finding.title)
    return finding.model_copy(update={"id": new_id, "agents": (agent,)})


def _check(each: Pass, pull: Pull, intake: Intake, failed: bool) -> None:
    file, agent = (each.review or each.first).file, each.agent
    if failed and each.failure:
        lines = (line.lstrip("># ") for line in as_markdown(each.failure.body).split("\n"))
        notice = first_sentence(next((line for line in lines if line and not line.startswith("[!")), ""))
        intake.error("agent-failed", f"It did not review: {notice}.", file, agent, gap=True)
    if each.unread:
        message = f"Its review lists {each.unread} more outside any thread, in a layout that we do not know."
        intake.warn("count-mismatch", message, file, agent, gap=True)
    if each.lone_replies:
        message = "It has threads that were saved with a reply, but without the comment that opened them."
        intake.warn("missing-field", message, file, agent, gap=True)
    # Greptile counts the comments that it could not attach to a line too.
    saved = sum(item.is_thread or each.agent == "greptile" for item in each.items)
    if saved < each.posted and not pull.has_threads:
        message = (
            f"Its review opened {'more ' if saved else ''}threads that are not saved in this folder. "
            "`sitegen import github` saves them all."
        )
        intake.warn("missing-artifact", message, file, agent, gap=True)
    elif each.may_have_posted and not (pull.has_threads or pull.inline or failed):
        message = "Only its summary is saved in this folder. `sitegen import github` saves its threads too."
        intake.warn("missing-artifact", message, file, agent, gap=True)


# A pass's findings, with what became of each.

_LONGEST_SNIPPET = 30  # In lines.
_REPLIES_SHOWN = 20


def commented_lines(hunk: str, line: int | None, start_line: int | None) -> list[str]:
    """The lines of the diff that a comment is on, each with its mark. A hunk ends at the last of them."""
    count = (line or 0) - (start_line or line or 0) + 1
    lines = [text for text in hunk.splitlines() if text[:1] in ("+", " ", "")]
    return lines[-count:] if 0 < count <= min(len(lines), _LONGEST_SNIPPET) else []


def _finding_of(item: Item, source: Source, intake: Intake) -> Finding:
    post, comment = item.post, item.comment
    finding = comment.finding(item.bot, source, Origin(path=post.file), intake.settings)
    thread_id = comment.thread or (post.id if item.is_thread else None)
    answer = _answer(item)
    is_firm = answer is not None and _has_a_say(answer.post, item)
    ending = answer.says if answer and is_firm and answer.says != "open" else None
    thread = Thread(
        url=f"{post.url.partition('#')[0]}#discussion_r{thread_id}"
        if post.url and comment.thread
        else post.url,
        resolved=post.is_resolved if post.is_resolved is not None else comment.outcome == "resolved" or None,
        outdated=bool(post.is_outdated),
        answer=ending,
    )
    place = _place(post)
    others = (other for other in finding.locations if not place or not _is_at(other, place))
    code = "\n".join(text[1:] for text in commented_lines(post.hunk or "", post.line, post.start_line))
    return finding.model_copy(
        update={
            "stated_id": f"discussion_r{thread_id}" if thread_id and thread_id.isdecimal() else None,
            "locations": (*filter(None, [place]), *others),
            "snippets": (snippet_at(place, code),) if place and code.strip() else (),
            "details": (*finding.details, *map(_reply, item.replies[-_REPLIES_SHOWN:])),
            "thread": thread if thread != Thread() else None,
            "status": ending if ending in ("fixed", "rejected") else "open",
            "ruling": answer.quote if answer and ending else "",
        }
    )


def _place(post: Post) -> Location | None:
    """GitHub's `line` is the last of a range."""
    start = min(filter(None, (post.start_line, post.line)), default=None)
    return place_at(post.path, start, post.line) if post.path else None


def _is_at(other: Location, place: Location) -> bool:
    last = place.end_line or place.line or 0
    return (
        other.path == place.path
        and (other.line or 0) <= last
        and (place.line or 0) <= (other.end_line or other.line or 0)
    )


def _reply(post: Post) -> Detail:
    return Detail(
        label=f"Reply by {author_of(post)[0]}", text=as_markdown(outside(post.body, folds(post.body)))
    )


def _answer(item: Item) -> Answer | None:
    """A reply's word, else that of the finding's author. A stranger's counts only where no other does."""
    comment = item.comment
    own = None
    if comment.outcome == "fixed" or comment.outcome == "rejected":
        date = comment.outcome_date or item.post.edited or item.post.date
        own = Answer(comment.outcome, comment.outcome_quote, replace(item.post, date=date))
    trusted = last_answer([reply for reply in item.replies if _has_a_say(reply, item)])
    return trusted or own or last_answer(item.replies)


def _has_a_say(reply: Post, item: Item) -> bool:
    """Anyone can reply in a public repository, and a firm answer publishes the finding."""
    thread = item.post
    is_own = reply.body == thread.body or (reply.login is not None and reply.login == thread.login)
    if is_own or reply.on_team or (reply.login is not None and reply.login == thread.resolved_by):
        return True
    # Only the team can install a bot, and only it or the pull request's author can resolve a thread.
    return bool(thread.is_resolved and (reply.is_bot or reply.on_team is None))


def _findings_in_prose(
    each: Pass, listed: list[Finding], source: Source, intake: Intake
) -> Iterator[Finding]:
    """Those of the texts that follow no bot's layout, less what the threads have."""
    titles = {fold(finding.title) for finding in listed}
    places = [place for finding in listed for place in finding.locations if place.line]
    for post in each.prose:
        found = _as_review(post, intake, each.agent)
        if not found and not listed and post.state == "CHANGES_REQUESTED":
            found = [_finding_of(Item(read_comment(post.body, ANYONE), post, ANYONE), source, intake)]
        for finding in found:
            is_listed = any(_is_at(other, place) for other in finding.locations for place in places)
            if not is_listed and fold(finding.title) not in titles:
                thread = Thread(url=post.url) if post.url else None
                yield finding.model_copy(update={"origin": Origin(path=post.file), "thread": thread})


def _as_review(post: Post, intake: Intake, agent: str) -> list[Finding]:
    file = next(file for file in intake.batch.files if file.path == post.file)
    # The file's name says nothing of this text.
    excerpt = Excerpt(intake, replace(file, path="comment.md"), post.body)
    runs = [run for run in markdown.read(excerpt) if isinstance(run, Run)]
    if not post.state and any(run.has_gaps for run in runs):
        message = f"A review that {agent} posted as a comment may have findings that we did not read."
        intake.warn("no-findings", message, file, agent, gap=True)
    return [finding for run in runs for finding in run.findings]
