"""Fits the models, stage by stage.

A stage must learn from scores like those that it will meet, so each file is scored by a model that never
saw its repository. That gives one set of weights for each fold, and one more from all of the files.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, get_args

import lightgbm
import numpy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from sitegen.project.settings import Settings
from sitegen.readers.markdown.candidates import candidates_in, worth_scoring
from sitegen.readers.markdown.damage import mended
from sitegen.readers.markdown.features import measures_of, tokens_of
from sitegen.readers.markdown.kind import WORDING
from sitegen.readers.markdown.passage import Passage, Shape
from sitegen.readers.markdown.selection import second_look
from sitegen.readers.markdown.weights import Linear, Tree, weights_from
from sitegen.readers.prose import parse_outline
from sitegen.readers.words.vocabulary import vocabulary_for
from training.samples import FOLDS, MADE_UP, Sample

Stored = dict[str, Any]
Model = TypeVar("Model")

# A token must occur in this many repositories. So no weight is about one project, or quotes it.
_FEWEST_REPOSITORIES = 5
_SMALLEST_WEIGHT = 0.01
_ANY_SHAPE = "any: "
_OPTIONAL = 0.05
_CLEAR = 3  # A file that leaves no doubt must be read exactly.
_FILES_IN_FULL = 6  # Beyond so many, the files of one repository repeat its habits and each counts less.
_RARE = 3  # Most files are reviews of code, so each of the others counts more.
_BOOSTING = {
    "objective": "binary", "num_iterations": 180, "learning_rate": 0.11, "num_leaves": 18, "max_depth": 8,
    "min_data_in_leaf": 30, "feature_fraction": 0.25, "lambda_l2": 8, "max_bin": 63, "extra_trees": True,
    "deterministic": True, "force_col_wise": True, "num_threads": 1, "seed": 1, "verbose": -1,
}  # fmt: skip
# Files are few, so many small steps keep one retraining close to the next.
_FOR_FILES = {
    "num_iterations": 400, "learning_rate": 0.04, "feature_fraction": 0.08, "num_leaves": 12,
    "min_data_in_leaf": 10, "lambda_l2": 3,
}  # fmt: skip
# Which labelled files teach each question about a file, and their answers.
_QUESTIONS: dict[str, Callable[[dict[str, Any]], bool | None]] = {
    "review": lambda label: bool(label["is_review"]),
    "recheck": lambda label: label["kind"] == "recheck" if label["is_review"] and "kind" in label else None,
    "fix_log": lambda label: None if label["is_review"] else label.get("kind") in ("fix-log", "response"),
    "proposal": lambda label: label.get("subject") == "proposal" if label["is_review"] else None,
}


@dataclass(frozen=True)
class Example:
    sample: Sample
    seen: Any  # Tokens or measures.
    answer: bool
    weight: float


class LabelledFile:
    """A review's candidates, and which of them are findings."""

    def __init__(self, sample: Sample, share: float) -> None:
        outline, vocabulary = parse_outline(mended(sample.text)), vocabulary_for(Settings())
        self.sample, self.passages = sample, worth_scoring(candidates_in(outline, vocabulary))
        self.measures = measures_of(self.passages, outline.lines, vocabulary)
        lines = [finding["line"] for finding in sample.label["findings"]]
        self._findings = set(filter(None, map(self._at, lines)))
        self._optional = set(sample.label.get("optional_lines", ()))
        # A file with eighty findings shows one layout, not eighty.
        self._weight = min(1.0, (12 / max(1, len(lines))) ** 0.5) * _trust(sample) * share
        self._weight *= _CLEAR if sample.is_clear else 1

    def tokens(self) -> dict[Passage, set[str]]:
        """Each mark counts once more without its shape, so that the shapes learn from one another."""
        parts = {passage: tokens_of(passage, own) for passage, own in self.measures.items()}
        return {
            passage: {_ANY_SHAPE + mark.partition(": ")[2] for mark in own["marks"]}.union(*own.values())
            for passage, own in parts.items()
        }

    def examples(self, seen: dict[Passage, Any]) -> list[Example]:
        """An optional line counts neither way in the figures, and only a little against here."""
        return [
            Example(
                self.sample,
                values,
                passage in self._findings,
                self._weight * (_OPTIONAL if is_optional else 1),
            )
            for passage, values in seen.items()
            for is_optional in [passage.line in self._optional and passage not in self._findings]
        ]

    def _at(self, line: int) -> Passage | None:
        near = (passage for passage in self.passages if abs(passage.line - line) <= 2)
        return min(near, key=lambda passage: (abs(passage.line - line), passage.line), default=None)


def fit(samples: Sequence[Sample]) -> list[Stored]:
    """The weights that leave out each fold, then those from every file."""
    shares = _shares(samples)
    reviews = (sample for sample in samples if sample.label["is_review"] and "findings" in sample.label)
    files = [LabelledFile(sample, shares[sample.repository]) for sample in reviews]
    examples = [each for file in files for each in file.examples(file.tokens())]
    first = list(map(_by_shape, _by_fold(examples, _linear(0.05))))
    seen = {
        file: second_look(file.passages, file.measures, Linear(first[file.sample.fold])) for file in files
    }
    second = _by_fold([each for file in files for each in file.examples(seen[file])], _forest)
    blank: Stored = {"names": [], "trees": []}
    stored = [
        {"first": a, "second": b, "review": blank, "kinds": {}} for a, b in zip(first, second, strict=True)
    ]
    fit_kinds(samples, stored)
    return stored


def _by_shape(weights: dict[str, float]) -> dict[str, float]:
    """What the shapes share is added to each, so that the reader looks a mark up once."""
    kept = {token: weight for token, weight in weights.items() if not token.startswith(_ANY_SHAPE)}
    for token in sorted(weights.keys() - kept.keys()):
        for own in (f"{shape}: {token.removeprefix(_ANY_SHAPE)}" for shape in get_args(Shape)):
            kept[own] = round(kept.get(own, 0) + weights[token], 2)
    return kept


def fit_kinds(samples: Sequence[Sample], stored: list[Stored]) -> None:
    tokens = {sample: sample.reading(weights_from(stored[sample.fold]))[0].tokens() for sample in samples}
    shares = _shares(samples)
    for question, answer_in in _QUESTIONS.items():
        answers = ((sample, answer_in(sample.label)) for sample in samples)
        known = {sample: answer for sample, answer in answers if answer is not None}
        rare = 2 * sum(known.values()) < len(known)
        examples = [
            Example(sample, tokens[sample], answer, weight * (_RARE if answer == rare else 1))
            for sample, answer in known.items()
            for weight in [_trust_in_kind(sample) * shares[sample.repository]]
        ]
        if question == "review":
            for weights, forest in zip(stored, _by_fold(examples, _forest_of_tokens), strict=True):
                weights["review"] = forest
        else:
            for weights, model in zip(stored, _by_fold(examples, _linear(0.2)), strict=True):
                weights["kinds"][question] = model


def _shares(samples: Sequence[Sample]) -> dict[str, float]:
    counts = Counter(sample.repository for sample in samples)
    return {name: min(1.0, (_FILES_IN_FULL / count) ** 0.5) for name, count in counts.items()} | {
        MADE_UP: 1.0
    }


def _trust(sample: Sample) -> float:
    return 0.4 if sample.label.get("arguable") else 1.0


def _trust_in_kind(sample: Sample) -> float:
    return 0.3 if sample.repository == MADE_UP else _trust(sample)


def _value(token: str) -> float:
    """A file has hundreds of words, which would outvote the few tokens that tell its shape."""
    return 0.4 if token.startswith(WORDING) else 1.0


def _by_fold(examples: list[Example], fit_one: Callable[[list[Example]], Model]) -> list[Model]:
    """The made-up layouts are in every fold's training, as no figure counts them."""
    return [
        fit_one([each for each in examples if each.sample.fold != fold or each.sample.repository == MADE_UP])
        for fold in range(FOLDS + 1)
    ]


def _common_tokens(examples: list[Example]) -> set[str]:
    by_repository: dict[str, set[str]] = {}
    for example in examples:
        by_repository.setdefault(example.sample.repository, set()).update(example.seen)
    spread = Counter(token for tokens in by_repository.values() for token in tokens)
    return {token for token, count in spread.items() if count >= _FEWEST_REPOSITORIES}


def _linear(strength: float) -> Callable[[list[Example]], dict[str, float]]:
    def fit_one(examples: list[Example]) -> dict[str, float]:
        common, columns = _common_tokens(examples), DictVectorizer()
        rows = columns.fit_transform(
            {token: _value(token) for token in each.seen & common} for each in examples
        )
        model = LogisticRegression(C=strength, max_iter=300, tol=2e-4)
        model.fit(rows, [each.answer for each in examples], [each.weight for each in examples])
        fitted = zip(columns.feature_names_, model.coef_[0].tolist(), strict=True)
        weights = ((token, weight * _value(token)) for token, weight in fitted)
        kept = {token: round(weight, 2) for token, weight in weights if abs(weight) >= _SMALLEST_WEIGHT}
        return {"": round(float(model.intercept_[0]), 2), **kept}

    return fit_one


def _forest_of_tokens(examples: list[Example]) -> Stored:
    """Trees do as well without a file's wording, which mostly tells its project."""
    telling = {token for token in _common_tokens(examples) if not token.startswith(WORDING)}
    marked = [replace(each, seen=dict.fromkeys(each.seen & telling, 1)) for each in examples]
    return _forest(marked, _BOOSTING | _FOR_FILES)


def _forest(examples: list[Example], boosting: Stored = _BOOSTING) -> Stored:
    columns = DictVectorizer(sparse=False)
    rows = columns.fit_transform(example.seen for example in examples)
    answers = numpy.array([each.answer for each in examples])
    data = lightgbm.Dataset(rows, answers, weight=[each.weight for each in examples])
    names: dict[str, int] = {}

    def stored(node: Stored) -> Tree:
        if "leaf_value" in node:
            return round(node["leaf_value"], 3)
        name = names.setdefault(columns.feature_names_[node["split_feature"]], len(names))
        return [name, round(node["threshold"], 4), stored(node["left_child"]), stored(node["right_child"])]

    dumped = lightgbm.train(boosting, data).dump_model()["tree_info"]
    nodes = [stored(tree["tree_structure"]) for tree in dumped]
    return {"names": list(names), "trees": nodes}
