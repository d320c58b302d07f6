"""The model as text, so that a change to a reader or to the analysis shows as a short diff."""

import os
import re
import shutil
from difflib import unified_diff
from pathlib import Path

import pytest
import yaml

from sitegen.pipeline import read_history
from sitegen.project import open_project
from tests.fuzz.samples import made_samples
from tests.support import EXAMPLE, load, pulls, write

SNAPSHOTS = Path(__file__).parent / "snapshots"
# Reports and prompts repeat other text, and each retraining of the Markdown reader moves its sureness.
LEFT_OUT_OF_RUNS = {"reports": {"__all__": {"text"}}, "sureness": True}
LEFT_OUT_OF_PLANS = {"prioritized_recommendations": {"__all__": {"prompt"}}}


class Dumper(yaml.SafeDumper):
    """Writes a text of several lines as those lines."""

    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def as_text(*records, exclude=None):
    values = [record.model_dump(mode="json", exclude_defaults=True, exclude=exclude) for record in records]
    return yaml.dump_all(values, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=110)


def file_name(path):
    return re.sub(r"\W+", "-", path).lower() + ".yaml"


def check(folder, texts):
    """The folder holds these texts and no others."""
    if os.environ.get("REFRESH_SNAPSHOTS"):
        shutil.rmtree(folder, ignore_errors=True)
        write(folder, texts)
    stored = {file.name: file.read_text(encoding="utf-8") for file in folder.glob("*")}
    changes = [
        line
        for name in sorted({*stored, *texts})
        for line in unified_diff(*(side.get(name, "").splitlines() for side in (stored, texts)), name, name)
    ]
    if changes:
        advice = "If you meant this change, run `make snapshots` and commit the result."
        pytest.fail("\n".join([*(line.rstrip("\n") for line in changes[:200]), advice]), pytrace=False)


@pytest.fixture
def example(tmp_path):
    """A copy, since the checkout's commits would be evidence."""
    return shutil.copytree(EXAMPLE, tmp_path / "parcelpost")


def test_the_runs_of_the_example(example):
    runs = read_history(open_project([example])).runs
    check(
        SNAPSHOTS / "example", {file_name(run.path): as_text(run, exclude=LEFT_OUT_OF_RUNS) for run in runs}
    )


def test_the_answer_for_the_example(example):
    history = load(example)
    texts = {
        "issues.yaml": as_text(*history.issues),
        "plan.yaml": as_text(history.plan, exclude=LEFT_OUT_OF_PLANS),
        "gate.yaml": as_text(history.gate, history.ship),
    }
    check(SNAPSHOTS / "answer", texts)


def test_the_runs_of_each_other_format_and_layout(tmp_path):
    samples = {
        **made_samples(),
        "pulls/7.json": {"pulls/7.json": pulls.answer(pulls.thread(pulls.comment(1)))},
    }
    del samples["notes/rates-round-2.md"]  # Made to be hard, so a retrained reader may read it otherwise.
    texts = {}
    for number, (path, files) in enumerate(samples.items()):
        project = write(tmp_path / str(number), {"sitegen.toml": ""})
        runs = read_history(open_project([write(project / "docs/reviews", files)])).runs
        assert runs, path
        texts[file_name(path)] = as_text(*runs, exclude=LEFT_OUT_OF_RUNS)
    check(SNAPSHOTS / "formats", texts)


@pytest.mark.parametrize(
    "texts", [{"a.yaml": "title: Race\n"}, {}, {"a.yaml": "title: Leak\n", "b.yaml": "b"}]
)
def test_a_difference_fails_and_names_the_command(tmp_path, monkeypatch, texts):
    monkeypatch.delenv("REFRESH_SNAPSHOTS", raising=False)
    with pytest.raises(pytest.fail.Exception, match="make snapshots"):
        check(write(tmp_path, {"a.yaml": "title: Leak\n"}), texts)
