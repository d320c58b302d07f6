"""Holds the manual to the product."""

import inspect
import json
import re
import shlex
import tomllib
from functools import cache
from importlib import import_module
from typing import get_args
from urllib.parse import unquote

import click
import pytest
from markdown_it import MarkdownIt

import sitegen
from sitegen import pipeline
from sitegen.analysis.triage.file import TriageFile
from sitegen.cli import COMMANDS
from sitegen.cli import sitegen as program
from sitegen.model.diagnostic import DiagnosticCode
from sitegen.model.scales import SEVERITIES, Source
from sitegen.project import settings
from sitegen.project.settings import Settings, read_settings
from sitegen.project.toml_files import key_paths
from sitegen.readers.severity import severity_of
from tests.support import CHECKOUT, cli, load, write

PAGES = [
    "README.md",
    "CONTRIBUTING.md",
    *sorted(file.relative_to(CHECKOUT).as_posix() for file in (CHECKOUT / "docs").rglob("*.md")),
]
VERSION_1 = CHECKOUT / "tests/fixtures/version-1/sitegen.toml"
each_page = pytest.mark.parametrize("page", PAGES)


def text_of(page):
    return (CHECKOUT / page).read_text(encoding="utf-8")


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(text_of(page))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def fences(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def rows(page):
    """The cells of each table row, without the heads."""
    body = re.sub(r"(?m)^\|.*\n\|[-:|]+$", "", text_of(page))
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in re.findall(r"(?m)^\|.*", body)]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def first_column(page):
    return {name for row in rows(page) for name in quoted(row[0])}


def anchors(page):
    found = tokens(page)
    headings = [found[at + 1] for at, token in enumerate(found) if token.type == "heading_open"]
    titles = ["".join(part.content for part in heading.children) for heading in headings]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_relative_links_and_anchors_resolve(page):
    broken = []
    for token in tokens(page):
        target = token.attrs.get("href") or token.attrs.get("src")
        if target and ":" not in target:
            path, _, anchor = unquote(target).partition("#")
            file = ((CHECKOUT / page).parent / path).resolve() if path else CHECKOUT / page
            if not file.exists() or (anchor and anchor not in anchors(file)):
                broken.append(target)
    assert broken == []


def test_the_diagnostic_codes_are_those_of_the_registry():
    assert first_column("docs/diagnostics.md") - {"gap", "recorded"} == set(get_args(DiagnosticCode))


def test_every_registered_code_is_given_somewhere():
    files = set((CHECKOUT / "sitegen").rglob("*.py")) - {CHECKOUT / "sitegen/model/diagnostic.py"}
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    assert [code for code in get_args(DiagnosticCode) if f'"{code}"' not in source] == []


def setting_keys():
    paths = key_paths(Settings)
    return {".".join(path) for path in paths if not any(other[:-1] == path for other in paths)}


def test_every_setting_is_documented_and_no_other():
    assert first_column("docs/settings.md") - set(get_args(Source)) == setting_keys()


@pytest.mark.parametrize("choices", [settings.Color, settings.Label, settings.Section])
def test_every_choice_of_a_setting_is_documented(choices):
    assert any(set(get_args(choices)) <= set(quoted(row[-1])) for row in rows("docs/settings.md"))


def test_the_severity_table_is_the_scale():
    table = {name: row[1:] for row in rows("docs/settings.md") for name in quoted(row[0])}
    for source in get_args(Source):
        for severity, cell in zip(SEVERITIES[:4], table[source], strict=True):
            for word in filter(None, cell.split(", ")):
                assert severity_of(word, source, Settings()) == severity, (source, word)


@each_page
def test_toml_examples_validate(page):
    for example in map(tomllib.loads, fences(page, "toml")):
        model = TriageFile if "decision" in example else Settings
        assert model.model_validate(example.get("tool", {}).get("sitegen", example))


def test_version_1_settings_open_with_every_value():
    written = json.loads(json.dumps(tomllib.loads(text_of(VERSION_1)), default=str))
    assert read_settings(VERSION_1.parent).model_dump(mode="json", exclude_unset=True) == written


def test_version_1_settings_still_do_what_they_did(repo):
    report = "# Notes\n\n## Gripes\n\n### Leaks CUSTOMER-42\n\n- Severity: ouch\n- Whereabouts: `a.py:3`\n"
    files = {"audits/spring.md": report, "audits/drafts/review.md": report, "docs/extra.css": "a{}"}
    write(repo, {**files, "docs/logo.svg": "<svg/>", "sitegen.toml": VERSION_1.read_bytes()})
    (run,) = load().runs
    assert (run.date, run.review, run.agents[0].name) == ("2026-03-31", "spring audit", "auditor")
    assert [(found.title, found.severity) for found in run.findings] == [("Leaks [redacted]", "high")]
    assert run.gate.passed
    assert cli("build").exit_code == 0
    page = text_of(repo / "build/reviews" / run.url)
    assert "Café reviews" in page
    assert "https://git.example.com/cafe/till/-/blob/HEAD/a.py#L3" in page


def command_named(name):
    return program.get_command(click.Context(program), name)


def flags_of(name):
    options = [item for item in command_named(name).params if isinstance(item, click.Option)]
    return {flag for option in options for flag in (*option.opts, *option.secondary_opts)}


def test_each_command_is_listed_with_its_flags():
    table = {row[0].strip("`").split()[0]: row[2] for row in rows("docs/commands.md") if len(row) == 3}
    long_flags = {name: {flag for flag in flags_of(name) if flag.startswith("--")} for name in COMMANDS}
    assert {name: set(quoted(cell)) for name, cell in table.items()} == long_flags


def test_every_flag_is_explained_and_no_other():
    explained = {name for name in first_column("docs/commands.md") if name.startswith("-")}
    assert explained == set().union(*map(flags_of, COMMANDS))


def test_every_variable_of_ours_is_explained():
    source = "".join(map(text_of, (CHECKOUT / "sitegen").rglob("*.py")))
    read = set(re.findall(r'environ\.get\("(\w+)"', source)) - {"CI", "TERM"}
    assert {name for name in first_column("docs/commands.md") if re.fullmatch("[A-Z]+_[A-Z_]+", name)} == read


@pytest.mark.parametrize("function", [sitegen.load, sitegen.build])
def test_the_python_signatures_are_as_documented(function):
    parameters = inspect.signature(function).parameters.values()
    plain = inspect.Signature([item.replace(annotation=item.empty) for item in parameters])
    assert f"{function.__name__}{plain}" in first_column("docs/commands.md")


# A call in a line of shell, up to a pipe, redirection or comment: "cat a.md | sitegen check - # Why".
CALL = re.compile(r"(?:^|[|&$] |bin/)sitegen ([^|>&#\n]+)", re.MULTILINE)


@each_page
def test_command_lines_parse(page):
    for line in CALL.findall("\n".join(fences(page, "sh", "bash", "console", "text", ""))):
        name, *arguments = shlex.split(line)
        if not name.startswith("-") and "[ROOT" not in line and "--help" not in arguments:
            assert name in COMMANDS, line
            command_named(name).make_context(name, arguments)


@each_page
def test_commands_in_prose_have_the_flags_that_they_name(page):
    spans = [token.content.split() for token in tokens(page) if token.type == "code_inline"]
    for _, name, *words in (span for span in spans if span[1:] and span[0] == "sitegen"):
        if name.isalpha() and name.islower():
            assert name in COMMANDS
            assert {word for word in words if re.match(r"--?\w", word)} <= {"--help", *flags_of(name)}


LIMITS = {
    "Size of a Markdown file": "collect.files.MAX_MARKDOWN_BYTES",
    "Size of any other file": "collect.files.MAX_FILE_BYTES",
    "End of a log": "collect.files._LOG_TAIL_BYTES",
    "Size of an image": "render.reports.MAX_IMAGE_BYTES",
    "Size of a source file": "analysis.evidence.repository._LARGEST_FILE",
    "Folders inside": "collect.files.MAX_FOLDER_DEPTH",
    "Levels of JSON": "collect.jsontext.MAX_JSON_DEPTH",
    "Lists inside": "readers.prose.blocks.MAX_NESTING",
    "Parser steps": "readers.prose.blocks.MAX_PARSER_STEPS",
    "Parser tokens": "readers.prose.blocks.MAX_TOKENS",
    "Characters of front matter": "readers.markdown.facts._LONGEST_FRONT_MATTER",
    "Notifications": "readers.sarif._MOST_NOTIFICATIONS",
    "Characters": "model.markdown_cost.MAX_CHARACTERS",
    "Lines": "model.markdown_cost.MAX_LINES",
    "Lists and quotes": "model.markdown_cost.MAX_NESTING",
    "Marks (": "model.markdown_cost.MAX_MARKS",
    "Marks in one paragraph": "model.markdown_cost.MAX_PARAGRAPH_MARKS",
    "Characters in one block": "render.markdown.code.MAX_CODE",
    "Characters in one line": "render.markdown.code.MAX_LINE",
    "Characters of code": "render.markdown.code.MAX_COLOURED",
}
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20}


def constant(path):
    module, _, name = f"sitegen.{path}".rpartition(".")
    value = getattr(import_module(module), name)
    # The parser counts a list and its item as a level each.
    return value // 2 if path == "readers.prose.blocks.MAX_NESTING" else value


def test_the_stated_limits_are_the_constants():
    stated = [row for row in rows("docs/limits.md") if row[1][0].isdigit()]
    for (label, value, *_), (start, path) in zip(stated, LIMITS.items(), strict=True):
        number, _, unit = value.replace(",", "").partition(" ")
        assert label.startswith(start)
        assert int(number) * UNITS[unit] == constant(path), label


@pytest.mark.parametrize(
    ("page", "phrase", "path", "unit"),
    [
        ("limits", "up to {} minutes", "publish.folder._PATIENCE_SECONDS", 60),
        ("site", "at most {} columns", "analysis.trends.MAX_PERIODS", 1),
        ("site", "the {} largest categories", "render.pages.trends._CATEGORIES_SHOWN", 1),
        ("site", "the {} fullest folders", "render.pages.hotspots._FOLDERS_DRAWN", 1),
        ("site", "up to {} files", "render.pages.hotspots._FILES_DRAWN", 1),
        ("exports", "the gravest {} issues", "publish.exports.sarif.MAX_RESULTS", 1),
        ("exports", "cut after {} characters", "publish.exports.csv._LONGEST_CELL", 1),
        ("releases", "Past {} MB", "cli.bundle._SLOW_HTML_SIZE", 10**6),
        ("github-pages", "warns from {} MB", "cli.build._NEAR_PAGES_LIMIT", 10**6),
    ],
)
def test_limits_in_prose_are_the_constants(page, phrase, path, unit):
    assert phrase.format(f"{constant(path) / unit:,g}") in " ".join(text_of(f"docs/{page}.md").split())


def test_the_theme_variables_are_those_of_the_stylesheet():
    documented = {name for name in first_column("docs/site.md") if name.startswith("--")}
    assert documented == set(re.findall(r"(--sg-[\w-]+|--md-\w+-font):", text_of("static/css/tokens.css")))


def test_every_make_target_is_explained():
    targets = re.search(r"\.PHONY:(.*)", text_of("Makefile"))[1].split()
    explained = {name for name in first_column("CONTRIBUTING.md") if name.startswith("make ")}
    assert explained == {f"make {target}" for target in targets}


def test_the_example_reader_reads_its_example(repo, monkeypatch):
    (code,), (line,) = fences("CONTRIBUTING.md", "python"), fences("CONTRIBUTING.md", "text")
    reader = {"__name__": "notes"}
    exec(code.replace('"notes"', '"json"'), reader)  # A test cannot add to the sources, so it borrows one.
    monkeypatch.setattr(pipeline, "FINDERS", (reader["find"],))
    write(repo, {"docs/reviews/2026-03-01.notes": f"{line}\nhalf a line\n"})
    (run,) = load().runs
    (found,) = run.findings
    assert (found.severity, found.locations[0].line, run.date) == ("high", 31, "2026-03-01")
    assert run.has_gaps
