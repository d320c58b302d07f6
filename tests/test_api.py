import importlib.metadata
import subprocess
import sys

import pytest

import sitegen
from tests.support import cli
from tests.support.publishing import add_review, contents, mentions


def test_load_takes_no_root_one_or_many(repo):
    add_review(repo)
    history = sitegen.load()
    assert isinstance(history, sitegen.History)
    assert [finding.title for finding in history.runs[0].findings] == ["Totals ignore the discount"]
    assert sitegen.load("docs/reviews") == sitegen.load(repo.glob("docs/*")) == history
    assert sitegen.load(repo, public=True).issues[0].withheld


def test_build_writes_what_the_command_does_and_prints_nothing(repo, capsys):
    history = sitegen.build(add_review(repo), "from-python")
    assert capsys.readouterr() == ("", "")
    assert len(history.runs) == 1
    cli("build")
    assert contents(repo / "from-python") == contents(repo / "site")
    sitegen.build(public=True)
    assert not mentions(repo / "site", "Totals ignore the discount")


def test_mistakes_raise_one_kind_of_error(repo):
    with pytest.raises(sitegen.SitegenError, match="does not exist"):
        sitegen.load("nowhere")
    with pytest.raises(sitegen.SitegenError, match="No review run"):
        sitegen.build()


def test_it_has_a_version_and_makes_up_no_name():
    assert sitegen.__version__ == importlib.metadata.version("review-sitegen")
    assert not hasattr(sitegen, "Nothing")
    assert not hasattr(sitegen, "nothing")


def test_importing_it_loads_no_heavy_library():
    check = "import sys, sitegen; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
