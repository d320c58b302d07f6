from itertools import islice
from statistics import mean

import pytest
from click.testing import CliRunner

from benchmarks.generate import main, write_runs
from benchmarks.history import FINDINGS_PER_RUN, FORMAT_SHARES, reviews
from benchmarks.real_text import RealText
from benchmarks.wording import DESCRIPTION_LENGTH
from tests.support import load


def test_a_seed_decides_the_history():
    assert list(islice(reviews(1), 3)) == list(islice(reviews(1), 5))[:3]
    assert next(reviews(1)) != next(reviews(2))


def test_problems_recur_reworded_in_text_of_a_real_length():
    claims = [claim for review in islice(reviews(), 20) for claim in review.claims]
    assert len({claim.problem for claim in claims}) < 0.8 * len(claims)
    assert len({claim.description for claim in claims}) == len(claims)
    assert mean(len(claim.description) for claim in claims) == pytest.approx(DESCRIPTION_LENGTH[0], rel=0.1)


def test_every_generated_run_is_read_in_full(tmp_path):
    assert CliRunner().invoke(main, [str(tmp_path), "--runs", "30"]).exit_code == 0
    history = load(tmp_path / "docs/reviews")
    assert [len(run.findings) for run in history.runs] == [FINDINGS_PER_RUN] * 30
    assert len({run.source for run in history.runs}) == len(FORMAT_SHARES)
    assert [d for run in history.runs for d in run.diagnostics if not d.recorded] == []


def test_borrowed_text_is_made_unique(tmp_path):
    write_runs(tmp_path, islice(reviews(2), 3))
    claims = [claim for run in islice(reviews(1, RealText(tmp_path)), 10) for claim in run.claims]
    problems = {claim.problem for claim in claims}
    assert len({problem.snippet for problem in problems}) == len(problems)
    assert len({claim.description for claim in claims}) == len(claims)
