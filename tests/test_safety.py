"""Plants secrets and markers in artifacts of every format, and looks for them in every output."""

import io
import random
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
import zstandard

from sitegen.model.scales import SOURCE_NAMES
from sitegen.publish.exports import FORMATS
from tests.support import EXAMPLE, cli, load, write
from tests.support.planting import TOKEN, each_string, plant
from tests.support.publishing import contents
from tests.support.pulls import LEAK, answer, comment, thread

SECRETS = (
    f"{TOKEN} AKIA"
    "QWZXV4QWZXV4QWZX /Users/qwzxvuser/x /home/qwzxvuser/x "
    'C:\\Users\\qwzxvuser\\x db://app:qwzxv4pass@host password="qwzxv5pass" QWZXV-77'
)
# Part of a secret is too much, in any letter case.
TRACES = re.compile(f"qwzxv|{TOKEN[4:12]}|{TOKEN[-8:]}".encode(), re.IGNORECASE)
MARKER = "qwzxvmarker"
PLACE = {"physicalLocation": {"artifactLocation": {"uri": "src/feed.py"}, "region": {"startLine": 3}}}
OTHER_FORMATS = {
    "other/pr-8.json": answer(
        thread(
            comment(1, f"_⚠️ Potential issue_ | _🟠 Major_\n\n**Refunds repeat**\n\n{LEAK}"),
            comment(2, "I will look", "Ada"),
        )
    ),
    "other/codex.txt": "One fault.\n\nReview comment:\n\n"
    "- [P1] Labels overlap — src/label.py:3-4\n  They share a row.\n",
    "other/findings.json": {
        "reviewer": "claude",
        "date": "2026-04-01",
        "summary": "One problem found",
        "findings": [{"title": "Queue drops the last parcel", "severity": "high", "file": "src/queue.py"}],
    },
    "other/scan.sarif": {
        "version": "2.1.0",
        "runs": [
            {
                "tool": {"driver": {"name": "lint", "rules": [{"id": "L1", "help": {"text": "Close it."}}]}},
                "results": [
                    {
                        "ruleId": "L1",
                        "level": "error",
                        "message": {"text": "The feed is never closed"},
                        "locations": [PLACE],
                    }
                ],
            }
        ],
    },
}


@pytest.fixture
def reviews(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("SITEGEN_CACHE_DIR", str(tmp_path / "cache"))
    shutil.copytree(EXAMPLE, repo, dirs_exist_ok=True)
    write(repo, {"sitegen.toml": r"redact.patterns = ['QWZXV-\d+']"})
    folder = write(repo / "docs/reviews", OTHER_FORMATS)
    assert {run.source for run in load().runs} == set(SOURCE_NAMES)
    return folder


def outputs(repo, commands):
    """All that the commands print and write, by name, with what is packed in it unpacked."""
    found = {}
    for command in commands:
        result = cli(*command)
        assert result.exit_code == 0 or command[0] in ("check", "gate"), result.stderr
        found[" ".join(command)] = result.stdout_bytes + result.stderr_bytes
    for folder in (repo / "out", repo / "docs/reviews/sitegen-archive", repo.parent / "cache"):
        found |= {f"{folder.name}/{path}": data for path, data in contents(folder).items()}
    with zipfile.ZipFile(io.BytesIO(found.pop("out/all.zip"))) as bundle:
        found |= {f"zip/{name}": bundle.read(name) for name in bundle.namelist()}
    for file in (repo.parent / "cache").rglob("*.sqlite*"):
        with closing(sqlite3.connect(file)) as cache:
            rows = enumerate(cache.execute("SELECT * FROM results"))
            found |= {f"cache/{file.name}/{number}": zstandard.decompress(row[1]) for number, row in rows}
    return found


def publishing(*flags):
    return [
        ("build", "-o", "out/site", *flags),
        ("bundle", "-o", "out/all.zip", *flags),
        ("bundle", "-o", "out/all.html", "--since", "2026-02-01", *flags),
        *(("export", name, *flags) for name in FORMATS),
    ]


def traces(found):
    hits = {name: TRACES.search(name.encode() + b" " + data) for name, data in found.items()}
    return {name: hit.string[max(0, hit.start() - 80) : hit.end() + 40] for name, hit in hits.items() if hit}


# With a secret in every string, words such as severities are lost and readers give up early. So not always.
@pytest.mark.parametrize("share", [0, 0.4, 1], ids=["prose", "some", "all"])
def test_no_output_holds_a_planted_secret(repo, reviews, share):
    chance = random.Random(1)

    def in_string(text):
        return f"{text} {SECRETS}" if " " in text or chance.random() < share else text

    def in_text(text):
        return "\n".join(in_string(line) if line.strip("`-|: ") else line for line in text.split("\n"))

    plant(reviews, lambda value: each_string(value, in_string), in_text)
    write(reviews, {f"{TOKEN}.md": "# Notes", f"QWZXV-1/{TOKEN}.json": "{", "QWZXV-2.txt": ""})
    (reviews / "tracking-page").rename(reviews / "QWZXV-3")

    found = outputs(repo, [*publishing(), ("archive",), ("check",), ("gate", "--all")])

    assert traces(found) == {}
    for kind in ("out/site/runs/", "zip/", "out/all.html", "cache/", "sitegen-archive/", "export json"):
        assert any(b"[redacted]" in data for name, data in found.items() if name.startswith(kind)), kind


def test_no_public_output_holds_a_marker_of_a_withheld_finding(repo, reviews):
    withheld = {item.id for run in load(public=True).runs for item in run.findings if item.withheld}
    findings = [(run, item) for run in load().runs for item in run.findings]
    hidden = [item for _, item in findings if item.id in withheld]
    titles = {item.title for item in hidden}
    paths = {place.path for item in hidden for place in item.locations}
    paths -= {place.path for _, item in findings if item.id not in withheld for place in item.locations}

    def in_text(text):
        for title in titles:
            text = text.replace(title, f"{title} {MARKER}")
        for path in paths:
            text = text.replace(path, path.replace(".", f"_{MARKER}."))
        return text

    def in_json(value):
        if isinstance(value, dict) and any(
            isinstance(item, str) and item in titles for item in value.values()
        ):
            return each_string(value, lambda text: f"{text} {MARKER}" if " " in text else in_text(text))
        if isinstance(value, dict):
            return {key: in_json(item) for key, item in value.items()}
        return list(map(in_json, value)) if isinstance(value, list) else each_string(value, in_text)

    plant(reviews, in_json, in_text)
    (reviews / "other/findings.json").rename(reviews / f"other/{MARKER}.json")
    marked = {run.source for run in load().runs for item in run.findings if MARKER in item.title}
    assert marked == {run.source for run, item in findings if item.id in withheld}
    assert len(marked) >= 5
    shutil.rmtree(repo.parent / "cache", ignore_errors=True)

    found = outputs(repo, publishing("--public"))

    # The cache is private, and holds what the readers gave.
    assert traces({name: data for name, data in found.items() if not name.startswith("cache/")}) == {}
    assert b"withheld" in found["out/site/index.html"].lower()
