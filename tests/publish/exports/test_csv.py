import csv
import io

import pytest

from sitegen.analysis.public import public_view
from tests.support import cli, load, write
from tests.support.exporting import analysed, exported
from tests.support.publishing import add_review
from tests.support.records import finding, run

pytestmark = pytest.mark.usefixtures("repo")


def rows(history):
    text = exported("csv", history)
    assert text.startswith("\ufeffid,")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def test_each_issue_is_a_row_with_the_open_and_grave_first():
    findings = [
        finding("Done", "critical", status="fixed"),
        finding('Say "你好", twice', "low", path="a.py", line=3, description="One\ntwo" + "x" * 40_000),
        finding("Grave"),
    ]
    grave, mild, done = rows(analysed(run("one", *findings)))
    assert (grave["title"], grave["line"], done["state"]) == ("Grave", "", "fixed")
    assert (mild["title"], mild["path"], mild["line"]) == ('Say "你好", twice', "a.py", "3")
    assert mild["description"].startswith("One two")
    assert len(mild["description"]) < 32_767


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \r=1", "＝1", "a;=1", 'a;"=1', "a\n=1"]
)
def test_no_cell_starts_a_formula_whichever_separator_is_assumed(text):
    item = finding(text, path=text, category=text, agents=(text,), description=text, suggestion=text)
    data = exported("csv", analysed(run("one", item, review=text)))
    for separator in ",;\t":
        cells = [
            cell for row in csv.reader(io.StringIO(data, newline=""), delimiter=separator) for cell in row
        ]
        assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))] == []


def test_a_withheld_issue_keeps_its_row():
    (row,) = rows(public_view(analysed(run("one", finding("Grave", path="a.py"), date="2026-03-01"))))
    assert (row["title"], row["severity"], row["path"], row["first_seen"]) == (
        "Withheld",
        "high",
        "",
        "2026-03-01",
    )


def test_a_row_has_the_reviewers_own_id_unless_it_is_withheld():
    history = analysed(run("one", finding("Grave", stated_id="SEC-4"), finding("Mild", "low")))
    assert [row["stated_id"] for row in rows(history)] == ["SEC-4", ""]
    assert [row["stated_id"] for row in rows(public_view(history))] == ["", ""]


@pytest.mark.parametrize("end", ["", "/", "/index.html"])
def test_urls_are_whole_where_the_sites_address_is_set(repo, end):
    add_review(repo)
    (inside,) = (issue.url for issue in load().issues)
    assert f",{inside}," in cli("export", "csv").stdout
    write(repo, {"sitegen.toml": f"site.url = 'https://acme.example/shop{end}'"})
    assert f",https://acme.example/shop/{inside}," in cli("export", "csv").stdout


@pytest.mark.parametrize("url", ["acme.example/shop", "javascript:alert(1)", "https://acme.example/?a", ""])
def test_an_address_that_pages_cannot_follow_is_refused(repo, url):
    write(add_review(repo), {"sitegen.toml": f"site.url = '{url}'"})
    result = cli("export", "csv")
    assert result.exit_code == 2 and "write the site's address like" in result.stderr
