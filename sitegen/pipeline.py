"""The stages, in order."""

from functools import partial

from sitegen.analysis.answers.store import read_store
from sitegen.analysis.baseline import Baseline, Stages, find_baseline
from sitegen.analysis.evidence import Readers, add_evidence
from sitegen.analysis.gate import add_gates
from sitegen.analysis.lifecycle import follow_issues
from sitegen.analysis.ordering import order_runs
from sitegen.analysis.plan import add_plans
from sitegen.analysis.public import public_view
from sitegen.analysis.redaction import redact
from sitegen.analysis.release import narrow
from sitegen.analysis.traits import Traits, pack_traits
from sitegen.analysis.triage import assign_owners
from sitegen.collect import collect
from sitegen.collect.reading import BatchReader
from sitegen.jobs.cache import open_cache
from sitegen.model import History
from sitegen.project import Project
from sitegen.project.inputs import noting
from sitegen.readers import FINDERS
from sitegen.readers.statements import read_statements
from sitegen.render import prepare_workers


def read_history(project: Project, *, checking: bool = False, cache: bool = True) -> History:
    """The redacted runs in order, with no analysis."""
    return _read(project, checking, cache)[0]


def load_history(
    project: Project,
    *,
    public: bool = False,
    cache: bool = True,
    for_pages: bool = False,
    since: str | None = None,
) -> History:
    """The runs and all that follows from them. With `since`, only what is new since that commit or date."""
    history, traits = _read(project, False, cache)
    if for_pages:
        prepare_workers(history)
    with open_cache(project, "matches", enabled=cache) as remembered:
        history = follow_issues(history, traits, project, remembered)
    readers = Readers(_read_copy, partial(read_statements, project.settings))
    with open_cache(project, "evidence", enabled=cache) as remembered:
        history = add_evidence(history, project, readers, remembered)
    history = assign_owners(history, project)
    history = add_gates(history, project.settings, project)
    history = add_plans(history, project.settings, traits)
    shown = public_view(history) if public else history
    return shown if since is None else narrow(shown, load_baseline(history, project, since))


def load_baseline(history: History, project: Project, since: str) -> Baseline:
    """How the reviews stood at a tag, commit or date."""
    stages = Stages(_read_copy, partial(follow_issues, project=project))
    return find_baseline(history, project, since, stages)


def _read_copy(project: Project) -> History:
    """Of the reviews at an earlier commit. The copy is soon deleted, so it is nobody's input."""
    with noting():
        return read_history(project, cache=False)


def _read(project: Project, checking: bool, cache: bool) -> tuple[History, Traits]:
    answers = read_store(project.folder)
    with open_cache(project, "check" if checking else "runs", enabled=cache) as remembered:
        reader = BatchReader(project.settings, checking, redact, pack_traits)
        read = collect(project, FINDERS, reader, remembered, answers.readings())
    history = History(
        runs=tuple(order_runs(read.collection.runs)),
        documents=tuple(read.collection.documents),
        diagnostics=(*read.collection.diagnostics, *answers.diagnostics),
        files=tuple(read.collection.files),
        redactions=read.redactions,
    )
    return history, Traits(read.traits)
