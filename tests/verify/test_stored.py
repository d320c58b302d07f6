import shutil

from tests.support import CHECKOUT, load
from tests.support.verifying import evidence, tasks


def test_answers_of_version_1_still_count(repo):
    shutil.copytree(CHECKOUT / "tests/fixtures/answers-1", repo, dirs_exist_ok=True)
    (read,) = (run for run in load().runs if run.inferred)
    assert [(each.origin.line, each.severity) for each in read.findings] == [(5, "high")]
    assert sorted((item.says, item.ref) for item in evidence()) == [
        ("fixed", "src/pay.txt:5"),
        ("open", "src/cart.txt:2"),
    ]
    assert len(tasks("--all")) == 1
