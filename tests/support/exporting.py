"""Exports of small histories that have been through the analysis."""

from sitegen.analysis.gate import add_gates
from sitegen.analysis.plan import add_plans
from sitegen.project import open_project
from sitegen.project.settings import Settings
from sitegen.publish.exports import export
from tests.support.issues import follow


def analysed(*runs):
    return add_plans(add_gates(follow(*runs), Settings()), Settings())


def exported(format_name, history):
    """As text, for the project in the current folder."""
    return b"".join(export(format_name, history, open_project())).decode()
