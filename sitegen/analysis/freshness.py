"""Tells whether the files, git and the clock still say what an analysis noted of them."""

from sitegen.analysis.clock import today
from sitegen.project.git import answers_are_unchanged
from sitegen.project.inputs import Inputs, files_are_unchanged


def are_unchanged(inputs: Inputs) -> bool:
    is_same_day = inputs.day is None or inputs.day == today()
    return is_same_day and files_are_unchanged(inputs) and answers_are_unchanged(inputs)
