"""The learned models, as `make train` wrote them to weights.json, and the arithmetic that applies them."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_name("weights.json")

# Later trees only refine, so they are spared once a batch leaves no doubt.
_BATCH, _BEYOND_DOUBT = 15, 2.6

# A leaf's value, or [measure, threshold, tree where it is no greater, tree where it is].
Tree = Any


@dataclass(frozen=True)
class Linear:
    """Logistic regression: a weight for each token. The empty token is always there."""

    weights: Mapping[str, float]

    def chance(self, tokens: Iterable[str]) -> float:
        return chance_from(self.bias + self.sum(tokens))

    def sum(self, tokens: Iterable[str]) -> float:
        """Exact, so that the order of a set of tokens, and with it the hash seed, makes no difference."""
        return math.fsum(filter(None, map(self.weights.get, tokens)))

    @property
    def bias(self) -> float:
        return self.weights[""]


@dataclass(frozen=True)
class Forest:
    """Boosted decision trees over named measures."""

    names: list[str]
    trees: list[Tree]

    def chance(self, measures: Mapping[str, float]) -> float:
        return chance_from(self.odds(measures))

    def odds(self, measures: Mapping[str, float]) -> float:
        """As a logarithm."""
        values = list(map(measures.get, self.names, repeat(0.0)))
        total = 0.0
        for start in range(0, len(self.trees), _BATCH):
            for node in self.trees[start : start + _BATCH]:
                while type(node) is list:
                    node = node[2] if values[node[0]] <= node[1] else node[3]
                total += node
            if abs(total) > _BEYOND_DOUBT:
                break
        return total


@dataclass(frozen=True)
class Weights:
    first: Linear  # Scores each candidate alone.
    second: Forest  # Scores the hopeful ones again, knowing their neighbours' first scores.
    review: Forest  # Tells a review from a document.
    kinds: Mapping[str, Linear]  # Say which kind of either it is.


def weights_from(stored: Mapping[str, Any]) -> Weights:
    return Weights(
        Linear(stored["first"]),
        Forest(**stored["second"]),
        Forest(**stored["review"]),
        {name: Linear(weights) for name, weights in stored["kinds"].items()},
    )


@cache
def shipped_weights() -> Weights:
    return weights_from(json.loads(FILE.read_bytes()))


def chance_from(odds: float) -> float:
    return 1 / (1 + math.exp(-max(-30.0, odds)))
