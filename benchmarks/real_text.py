"""Real reviews' words, where they lie beside the checkout. The project keeps no copy of them."""

import re
from pathlib import Path
from random import Random
from typing import NamedTuple

from sitegen.pipeline import read_history
from sitegen.project import open_project
from training.samples import SHARED, for_training, missing_clones

CORPUS = SHARED / "corpus/ultra-anima"
# Between two sentences: the space in "fails. Then".
_SENTENCE_END = re.compile(r"(?<=[a-z)`]\.) (?=[A-Z])")
# A name in code: "loadOrder".
_NAME = re.compile(r"\b[a-z]+(?:[A-Z][a-z]+)+\b")


class Text(NamedTuple):
    title: str
    description: str
    fix: str
    code: str


class RealText:
    """Deals out the findings of a folder of reviews, each made unique so that no cache or match is spared."""

    def __init__(self, folder: Path) -> None:
        runs = read_history(open_project([folder]), cache=False).runs
        self._claims = [claim for run in runs for claim in run.candidates or run.findings if claim.snippets]

    def draw(self, random: Random, symbol: str) -> Text:
        """The title, code, fix and sentences come from different findings, and names get the symbol's end."""
        titled, coded, fixed, sized = random.choices(self._claims, k=4)
        sentences = [
            random.choice(_SENTENCE_END.split(random.choice(self._claims).description))
            for _ in _SENTENCE_END.split(sized.description)[1:]  # Each report adds one of its own.
        ]
        texts = (titled.title, " ".join(sentences), fixed.suggestion, coded.snippets[0].code)
        title, description, fix, code = (_NAME.sub(rf"\g<0>{symbol[-4:]}", text) for text in texts)
        return Text(title, description, f"{fix} See {symbol}.", f"{code}\n// {symbol}")


def real_reviews(clones: Path, count: int) -> list[str]:
    """Labelled Markdown reviews, drawn at random. None unless every clone is there."""
    if missing_clones(clones):
        return []
    texts = sorted(each.text for each in for_training(clones) if each.is_drawn and each.label["is_review"])
    return Random(1).sample(texts, count) if count <= len(texts) else []
