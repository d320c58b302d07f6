"""The training, on the project's own made-up layouts."""

import json
from dataclasses import replace

from sitegen.readers.markdown.weights import weights_from
from tests.support import CORPUS, needs_corpus
from training.figures import Figures
from training.fit import fit
from training.samples import LABELS, made_up


def test_weights_fitted_to_layouts_read_them():
    kinds = [("review", "code"), ("recheck", "proposal"), ("fix-log", None), ("index", None)]
    samples = []
    for number, sample in enumerate(list(made_up())[::2]):
        kind, subject = kinds[number % 4 if not sample.label["findings"] else number % 2]
        findings = [
            {**each, "severity": "low", "status": "open", "file": None} for each in sample.label["findings"]
        ]
        label = {
            **sample.label,
            "is_review": bool(subject),
            "kind": kind,
            "subject": subject,
            "findings": findings,
        }
        samples.append(replace(sample, repository=f"r{number % 41}", label=label, is_drawn=True))
    weights, figures = weights_from(fit(samples)[-1]), Figures()
    for sample in samples:
        figures.add(sample, weights)
    wanted = sum(len(sample.label["findings"]) for sample in samples)
    assert sum(miss.startswith("recall") for miss in figures.misses) < wanted / 3


@needs_corpus
def test_no_repository_of_the_corpus_is_set_aside():
    listed = set((CORPUS / "README.md").read_text(encoding="utf-8").split())
    set_aside = {folder.name.replace("+", "/") for folder in LABELS.glob("*set-aside/*")}
    assert set_aside
    assert listed & set_aside == set()


def test_labels_hold_no_text_and_no_repository_is_on_both_sides():
    allowed = {"is_review", "kind", "subject", "date", "verdict", "findings", "optional_lines", "arguable"}
    names = {}
    for file in LABELS.glob("*/*/answers.json"):
        answers = json.loads(file.read_bytes())
        names.setdefault(file.parts[-3], set()).add(answers["repo"])
        assert all(label.keys() <= allowed for label in answers.get("files", {}).values()), file
    assert names["set-aside"].isdisjoint(names["reading"] | names["kinds"] | names["unsure"])


def test_drawn_labels_have_the_keys_that_the_shared_measure_reads():
    for file in [*LABELS.glob("reading/*/answers.json"), *LABELS.glob("set-aside/*/answers.json")]:
        labels = json.loads(file.read_bytes())["files"].values()
        assert all(label.keys() >= {"is_review", "date", "findings"} for label in labels), file
