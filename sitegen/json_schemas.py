"""Generates schemas/ from the models: `python -m sitegen.json_schemas`."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from sitegen.analysis.answers import store
from sitegen.analysis.triage import file as triage
from sitegen.model import History
from sitegen.project.settings import Settings
from sitegen.readers import archive
from sitegen.readers.council import contract as council
from sitegen.readers.refactorstack import contract as refactorstack
from sitegen.readers.reviewctl import contract as reviewctl
from sitegen.readers.ultra import contract as ultra
from sitegen.resources import resource_folder

SUFFIX = ".schema.json"

MODELS: dict[str, type[BaseModel]] = {
    "sitegen-history": History,
    "sitegen-config": Settings,
    **triage.SCHEMAS,
    **store.SCHEMAS,
    **archive.SCHEMAS,
    **ultra.SCHEMAS,
    **reviewctl.SCHEMAS,
    **council.SCHEMAS,
    **refactorstack.SCHEMAS,
}

# Programs refer to a part by the name that it had in a release, so a renamed class keeps its name here.
_RELEASED_NAMES = {"Ruling": "Entry", "MergedRuling": "MergedEntry", "DecisionEntry": "Entry"}


class _Generator(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        return super().normalize_name(_RELEASED_NAMES.get(name, name))

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False  # It would only repeat the key.

    def field_is_required(self, field: Any, total: bool) -> bool:
        """The export writes every key, so those with a default can be relied on too."""
        return self.mode == "serialization" or super().field_is_required(field, total)


def schema_files() -> dict[str, str]:
    """Each file's name and text."""
    return {f"{stem}{SUFFIX}": _text(stem, model) for stem, model in MODELS.items()}


def write_schemas(folder: Path) -> None:
    """Write every schema, and remove those whose model is gone."""
    files = schema_files()
    folder.mkdir(exist_ok=True)
    for stale in folder.glob(f"*{SUFFIX}"):
        if stale.name not in files:
            stale.unlink()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def _text(stem: str, model: type[BaseModel]) -> str:
    generated = model.model_json_schema(
        schema_generator=_Generator, mode="serialization" if model is History else "validation"
    )
    definitions = generated.pop("$defs", None)
    # What the file is comes first, for whoever opens it, and its parts last.
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": stem,
        "description": generated.pop("description", ""),
        **{key: value for key, value in generated.items() if key != "title"},
        "$defs": definitions,
    }
    kept = {key: value for key, value in schema.items() if value not in (None, "")}
    return json.dumps(kept, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    write_schemas(resource_folder("schemas"))
