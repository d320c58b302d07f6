"""Fits the weights of the signs of a fix to labels/truth, and prints them. It writes nothing."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy
from sklearn.linear_model import LogisticRegression

import sitegen
from sitegen.analysis.evidence.signs import ENOUGH, KINDS
from sitegen.model.history import proposed_issues
from training.samples import LABELS, SHARED

_SCALE = 10  # Points for each unit of the log odds.
_STRENGTH = 0.5  # Most kinds have few labels, so the fit holds their weights down.
_LINE_SLACK = 2
_KIND_OF_NOTE = {kind.note: name for name, kind in KINDS.items()}


class Case(NamedTuple):
    """A labelled finding that was read, and is fixed or open."""

    repository: str
    is_fixed: bool
    is_out: bool  # It is closed or about a proposal, whatever its signs.
    kinds: frozenset[str]


@click.command(help=__doc__)
@click.option("--clones", envvar="REPOS", default=".venv/clones", type=click.Path(path_type=Path),
              help="Holds each repository as OWNER+NAME/repo.")  # fmt: skip
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the checkouts here, and reuse them.")
def main(clones: Path, keep: Path | None) -> None:
    cases: list[Case] = []
    for file in sorted([*LABELS.glob("truth/*/answers.json"), *SHARED.glob("samples/*/answers.json")]):
        if "truth" in (answers := json.loads(file.read_bytes())):
            with tempfile.TemporaryDirectory() as scratch:
                top = (keep or Path(scratch)).resolve() / file.parent.name
                _check_out(clones / file.parent.name / "repo", answers, top)
                cases += _cases(answers, top)
    _report(cases)


def _check_out(clone: Path, answers: dict[str, Any], top: Path) -> None:
    if top.is_dir():
        return
    if not clone.is_dir():
        raise click.ClickException(f"Clone https://github.com/{answers['repo']} whole into {clone} first.")
    subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, top], check=True)
    # A copy may lack its largest files, which git reports and goes past.
    subprocess.run(["git", "-C", top, "checkout", "-q", "-f", answers["commit"]], capture_output=True)


def _cases(answers: dict[str, Any], top: Path) -> Iterator[Case]:
    with chdir(top):
        history = sitegen.load(answers["root"])
    issues, proposed = {issue.id: issue for issue in history.issues}, proposed_issues(history)
    findings = [finding for run in history.runs for finding in run.findings]
    for label in answers["truth"]:
        near = [
            (abs((each.origin.line or 0) - (label["line"] or 0)), each.issue)
            for each in findings
            if each.issue and each.origin.path == label["path"]
            if label["line"] or each.title == label["title"]
        ]
        if label["truth"] in ("fixed", "open") and near and min(near)[0] <= _LINE_SLACK:
            issue = issues[min(near)[1]]
            notes = {item.note for item in issue.evidence if not item.firm}
            kinds = frozenset(name for note, name in _KIND_OF_NOTE.items() if note in notes)
            is_out = issue.state != "open" or issue.id in proposed
            yield Case(answers["repo"], label["truth"] == "fixed", is_out, kinds)


def _fitted(cases: Sequence[Case]) -> dict[str, int]:
    undecided = [case for case in cases if not case.is_out]
    signs = numpy.array([[kind in case.kinds for kind in KINDS] for case in undecided], dtype=float)
    model = LogisticRegression(C=_STRENGTH).fit(signs, [case.is_fixed for case in undecided])
    return {kind: round(_SCALE * weight) for kind, weight in zip(KINDS, model.coef_[0], strict=True)}


def _report(cases: Sequence[Case]) -> None:
    click.echo(f"{'Sign':20}{'Fixed':>6}{'Open':>6}{'Today':>7}{'Fitted':>7}")
    for kind, weight in _fitted(cases).items():
        truths = [case.is_fixed for case in cases if kind in case.kinds and not case.is_out]
        click.echo(f"{kind:20}{truths.count(True):6}{truths.count(False):6}{KINDS[kind].weight:7}{weight:7}")
    without = {
        name: _fitted([case for case in cases if case.repository != name])
        for name in {case.repository for case in cases}
    }
    today = [sum(KINDS[kind].weight for kind in case.kinds) for case in cases]
    left_out = [sum(without[case.repository][kind] for kind in case.kinds) for case in cases]
    click.echo("\nOf the findings that were read: the fixed that leave the ranking, and the open that stay")
    click.echo(f"{'Limit':>5}{'With the weights of today':>28}{'Each repository left out':>28}")
    for limit in range(ENOUGH - 4, ENOUGH + 6):
        click.echo(f"{limit:5}{_shares(cases, today, limit):>28}{_shares(cases, left_out, limit):>28}")


def _shares(cases: Sequence[Case], scores: Sequence[int], limit: int) -> str:
    leaves = numpy.array([case.is_out or score >= limit for case, score in zip(cases, scores, strict=True)])
    is_fixed = numpy.array([case.is_fixed for case in cases])
    return f"{leaves[is_fixed].mean():.1%}  {1 - leaves[~is_fixed].mean():.1%}"


if __name__ == "__main__":
    main()
