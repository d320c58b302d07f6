"""Holds what sitegen offers to the list of what it has promised, so that neither changes by accident."""

import inspect
import json
import re
from typing import get_args

import click
import yaml
from pydantic import BaseModel

import sitegen
from sitegen.analysis.triage.file import TriageFile
from sitegen.cli import COMMANDS
from sitegen.cli import sitegen as program
from sitegen.json_schemas import SUFFIX, schema_files
from sitegen.mkdocs_plugin import SitegenConfig
from sitegen.model.diagnostic import DiagnosticCode
from sitegen.project.settings import Settings
from sitegen.project.toml_files import key_paths
from sitegen.publish.exports import FORMATS
from tests.support import CHECKOUT, EXAMPLE, cli
from tests.support.publishing import contents

PROMISED = CHECKOUT / "tests/fixtures/promised.txt"
# What docs/compatibility.md leaves out of the promise.
PRIVATE_FILE = re.compile(r"assets/|data/|issues/f-|\.nojekyll|sitegen-manifest|(plan|diagnostics)/(?!index)")


def choices(annotation):
    """The words of every `Literal` in a type."""
    if isinstance(annotation, str):
        return [annotation]
    return [word for part in get_args(annotation) for word in choices(part)]


def python_names():
    for name in sitegen.__all__:
        item = getattr(sitegen, name)
        if inspect.isfunction(item):
            parameters = inspect.signature(item).parameters.values()
            yield f"python {name}", [f"{each.name}={each.default!r}" for each in parameters]
        elif issubclass(item, BaseModel):
            more = [key for key in dir(item) if key[0] != "_" and not hasattr(BaseModel, key)]
            yield f"python {name}", [*item.model_fields, *more]
            for key, field in item.model_fields.items():
                if words := choices(field.annotation):
                    yield f"values {name}.{key}", words
        else:
            yield f"python {name}", ["class"]


def command_line():
    for name in COMMANDS:
        parameters = program.get_command(click.Context(program), name).params
        options = [item for item in parameters if isinstance(item, click.Option)]
        yield f"command {name}", [flag for item in options for flag in (*item.opts, *item.secondary_opts)]
    yield "export formats", FORMATS
    yield "export csv", cli("export", "csv", EXAMPLE).stdout_bytes.decode("utf-8-sig").split()[0].split(",")


def files_that_people_write():
    yield "settings", map(".".join, key_paths(Settings))
    yield "triage file", map(".".join, key_paths(TriageFile))
    yield "plugin options", [f"{key}={option.default!r}" for key, option in SitegenConfig._schema]
    inputs = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())["inputs"]
    yield "action inputs", [f"{key}={rest['default']!r}" for key, rest in inputs.items()]


def diagnostic_codes():
    yield "diagnostic codes", get_args(DiagnosticCode)


def schemas():
    for name, text in schema_files().items():
        stem = name.removesuffix(SUFFIX)
        yield "schemas", [stem]
        yield f"schema {stem}", json.loads(text).get("$defs", ())


def pages(folder):
    """One of each kind, with the id or slug that it has in the example."""
    history = sitegen.build(EXAMPLE, folder)
    paths = {path for path in contents(folder) if not PRIVATE_FILE.match(path)}
    run = min(history.runs, key=lambda run: run.id)
    chosen = {run.url, history.documents[0].url, "agents/claude/index.html"}
    yield "pages", sorted(path for path in paths if path.count("/") < 2 or path in chosen)


def offered(folder):
    parts = (python_names(), command_line(), files_that_people_write(), diagnostic_codes(), pages(folder))
    return {(subject, name) for part in (*parts, schemas()) for subject, names in part for name in names}


def promised():
    lines = PROMISED.read_text(encoding="utf-8").replace("\n  ", " ").splitlines()
    entries = (line.split(": ") for line in lines if line and not line.startswith("#"))
    return {(subject, name) for subject, names in entries for name in names.split()}


def test_all_that_is_promised_is_offered_and_no_more(tmp_path):
    now, listed = offered(tmp_path / "site"), promised()
    assert not listed - now, "These were promised for good. Bring them back."
    assert not now - listed, f"Make these private, or add them to {PROMISED.name} and keep them for good."
