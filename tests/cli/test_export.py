import json
import os

import pytest

from sitegen.model import History
from sitegen.publish.exports import FORMATS, sarif
from tests.support import CHECKOUT, EXAMPLE, cli, load, write
from tests.support.planting import TOKEN
from tests.support.publishing import add_broken_review, add_review

# Written by version 1, and never to be written again: every later release must open it.
VERSION_1 = CHECKOUT / "tests/fixtures/version-1/history.json"


def keys(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(keys(item, f"{path}.{key}") for key, item in value.items()))
    return {path}.union(*(keys(item, path) for item in value)) if isinstance(value, list) else {path}


def test_the_json_is_the_whole_history():
    assert History.model_validate_json(cli("export", "json", EXAMPLE).stdout_bytes) == load(EXAMPLE)


def test_a_version_1_export_opens_and_keeps_every_key():
    history = History.model_validate_json(VERSION_1.read_bytes())
    assert history.issues[0].title == "Totals ignore the discount"
    assert keys(json.loads(VERSION_1.read_bytes())) <= keys(history.model_dump(mode="json"))


@pytest.mark.parametrize("name", FORMATS)
def test_a_file_gets_the_bytes_of_standard_output_even_with_no_run(repo, name):
    assert cli("export", name, "-o", "out/data").exit_code == 0
    assert (repo / "out/data").read_bytes() == cli("export", name.upper(), "-o", "-").stdout_bytes != b""


def test_errors_and_redactions_are_told_beside_the_data(repo):
    add_broken_review(add_review(repo, title=f"Logs {TOKEN}"))
    result = cli("export", "json")
    assert "ERROR: docs/reviews/broken.json" in result.stderr
    assert f"Made {json.loads(result.stdout)['redactions']} redactions." in result.stderr


@pytest.mark.parametrize(
    "target", ["docs/reviews/first.json", "docs/reviews/new.json", "sitegen.toml", "docs"]
)
def test_input_and_settings_are_never_written_over(repo, target):
    add_review(repo)
    before = load()
    assert cli("export", "json", "-o", target).exit_code == 2
    assert load() == before


def test_settings_behind_a_link_are_not_written_over(repo):
    (repo / "sitegen.toml").rename(repo / "shared.toml")
    (repo / "sitegen.toml").symlink_to("shared.toml")
    assert cli("export", "json", "-o", "sitegen.toml").exit_code == 2


def test_an_excluded_place_in_a_root_and_a_device_may_be_written(repo):
    write(repo, {"sitegen.toml": "exclude = ['out']"})
    assert cli("export", "json", "-o", "docs/reviews/out/all.json").exit_code == 0
    assert cli("export", "json", "-o", os.devnull).exit_code == 0


def test_sarif_over_the_limit_keeps_the_gravest_and_says_so(repo, monkeypatch):
    add_review(add_review(repo, severity="low"), "second", title="Stock goes negative")
    monkeypatch.setattr(sarif, "MAX_RESULTS", 1)
    result = cli("export", "sarif")
    assert [item["ruleId"] for item in json.loads(result.stdout)["runs"][0]["results"]] == ["review/high"]
    assert "only the gravest of 2" in result.stderr
    assert "gravest 1 of 2" in result.stdout


@pytest.mark.parametrize("name", ["csv", "sarif", "refactorstack"])
def test_since_keeps_the_text_of_an_issue_left_open_from_earlier(repo, name):
    add_review(repo, title="Totals ignore the discount")
    add_review(repo, "second", title="Labels overlap", date="2026-04-01")
    result = cli("export", name, "--since", "2026-03-15")
    assert result.stdout.count("Totals ignore the discount") == result.stdout.count("Labels overlap") > 0
    public = cli("export", name, "--since", "2026-03-15", "--public")
    assert public.exit_code == 0 and "Totals" not in public.stdout
