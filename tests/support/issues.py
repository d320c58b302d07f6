"""Small histories that have been through matching and the lifecycle."""

from functools import partial

from sitegen.analysis.evidence import Readers, add_evidence
from sitegen.analysis.lifecycle import follow_issues
from sitegen.jobs.cache import Cache
from sitegen.model import History
from sitegen.pipeline import read_history
from sitegen.project import open_project
from sitegen.readers.statements import read_statements


def follow(*runs):
    """The history of these runs, in the order given."""
    return follow_issues(History(runs=runs))


def groups(*runs):
    """Each issue as the titles of its findings."""
    titles = {finding.id: finding.title for run in runs for finding in run.findings}
    return [[titles[finding] for finding in issue.findings] for issue in follow(*runs).issues]


def with_evidence(history, *roots):
    """The history after the evidence of the project that we are in."""
    project = open_project(roots)
    readers = Readers(read_history, partial(read_statements, project.settings))
    return add_evidence(history, project, readers, Cache())
