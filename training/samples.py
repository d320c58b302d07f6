"""The labelled files. The project keeps only the labels, so the text comes from each repository's clone."""

import json
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sitegen.collect.batch import Batch, Intake
from sitegen.collect.files import Artifact
from sitegen.project import Root
from sitegen.project.settings import Settings
from sitegen.readers import markdown
from sitegen.readers.markdown import MarkdownFile
from sitegen.readers.markdown.weights import Weights
from sitegen.text.encoding import decode, printable, without_colours

CHECKOUT = Path(__file__).resolve().parent.parent
LABELS = CHECKOUT / "labels"
SHARED = CHECKOUT.parent / "shared"
FOLDS = 5
MADE_UP = "made up"


@dataclass(frozen=True, eq=False)
class Sample:
    repository: str
    path: str
    text: str
    label: dict[str, Any]
    is_drawn: bool  # Drawn at random. Only those count in the figures.

    @property
    def fold(self) -> int:
        """By the repository's name without its owner, so that forks stay together."""
        name = self.text if self.repository == MADE_UP else self.repository.rpartition("/")[2].lower()
        return zlib.crc32(name.encode()) % FOLDS

    @property
    def is_clear(self) -> bool:
        """True of our made-up layouts and of the corpus, whose names have no owner."""
        return "/" not in self.repository

    def reading(self, weights: Weights) -> tuple[MarkdownFile, Intake]:
        file = Artifact(self.path, "", len(self.text))
        intake = Intake(Batch(markdown.read, Root("reviews", Path()), self.path, (file,)), Settings())
        return MarkdownFile(self.text, intake, file, weights), intake


def for_training(clones: Path) -> list[Sample]:
    """Our labels and made-up layouts, and the shared samples and corpus if they lie beside the checkout."""
    drawn = [*_labelled(LABELS / "reading", clones, True), *_labelled(SHARED / "samples", clones, True)]
    chosen = (LABELS / "kinds", LABELS / "unsure", SHARED / "corpus")
    others = [sample for folder in chosen for sample in _labelled(folder, clones, False)]
    return list({(sample.path, sample.text): sample for sample in [*others, *drawn, *made_up()]}.values())


def set_aside(clones: Path) -> list[Sample]:
    return list(_labelled(LABELS / "set-aside", clones, True))


def made_up() -> Iterator[Sample]:
    """Short reviews of our own. They teach layouts that are rare, and reviews with a single finding."""
    for row in (LABELS / "layouts.jsonl").read_text(encoding="utf-8").splitlines():
        layout = json.loads(row)
        findings = [{"line": line} for line in layout["lines"]]
        label = {"is_review": layout["is_review"], "subject": "code", "findings": findings}
        yield Sample(MADE_UP, layout["name"], layout["text"], label, False)


def _labelled(folder: Path, clones: Path, is_drawn: bool) -> Iterator[Sample]:
    for file in sorted(folder.glob("*/answers.json")):
        answers = json.loads(file.read_bytes())
        for path, label in answers.get("files", {}).items():
            copy = file.parent / answers["root"] / path
            data = copy.read_bytes() if copy.is_file() else _from_clone(answers, path, clones)
            text = printable(without_colours(decode(data)[0]))
            yield Sample(answers.get("repo", file.parent.name), path, text, label, is_drawn)


def missing_clones(clones: Path) -> dict[str, Path]:
    """The repositories whose labelled files are nowhere here, and where each clone belongs."""
    files = [*LABELS.glob("*/*/answers.json"), *SHARED.glob("samples/*/answers.json")]
    labels = ((file.parent, json.loads(file.read_bytes())) for file in sorted(files))
    needed = (a["repo"] for folder, a in labels if "files" in a and not (folder / a["root"]).is_dir())
    return {name: clone for name in needed if not (clone := _clone_of(name, clones)).is_dir()}


def _clone_of(repository: str, clones: Path) -> Path:
    return clones / repository.replace("/", "+") / "repo"


def _from_clone(answers: dict[str, Any], path: str, clones: Path) -> bytes:
    name = f"{answers['commit']}:{answers['root']}/{path}"
    return subprocess.check_output(["git", "--git-dir", _clone_of(answers["repo"], clones), "show", name])
