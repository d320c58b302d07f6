import pytest

from sitegen import SitegenError, build
from sitegen.errors import ConfigError, InputError
from sitegen.project import open_project
from sitegen.project.settings import read_settings
from tests.support import cli, load, write
from tests.support.publishing import add_review, contents


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[site]\ntitel = 'x'", "sitegen.toml: site.titel: unknown setting. Did you mean 'title'?"),
        ("title = 'x'", "title: unknown setting. Did you mean 'site.title'?"),
        ("zzz = 1", "Valid here: version, roots"),
        ("[site]\ncolor = 'indgo'", "Did you mean 'indigo'?"),
        ("roots = 'docs'", "roots: should be a list"),
        ("site = 'x'", "site: should be a table"),
        ("[site]\ntitle = 3", "site.title: should be text, in quotes"),
        ("[files]\npath = 'a'", "write [[files]] in double brackets"),
        ("[[files]]\nis_review = true", "path: it is missing"),
        ("[redact]\npatterns = ['(']", "not a regular expression"),
        ("[redact]\npatterns = ['a*']", "matches empty text"),
        ("[[files]]\npath = 'a'\ndate = '3/4/2026'", "as a date like 2026-03-31"),
        ("version = 2", "version: '2' is not 1"),
        ("version = '1'", "version: write 1 without quotes"),
        ("[site", "not valid TOML"),
        pytest.param(f"version = {'9' * 5000}", "not valid TOML", id="endless number"),
        ("[site]\ntitle = “Shop”", "typographic quote"),
        ("```toml\nversion = 1\n```", "Markdown fence"),
        ("[gate]\nblock_on_high = False", "Write true or false, in lower case"),
        ("[gate]\nmax_medium_issues = true", "max_medium_issues: write a number"),
        ("[[files]]\npath = 'a'\ndate = 14.03.2026", "Write a date like 2026-03-31"),
        ("[[files]]\npath = 'a'\ndate = 0001-01-01T00:00:00+14:00", "not a likely date"),
        (r'exclude = ["docs\templates"]', "Write / between folders"),
        (r'roots = ["docs\audits"]', "Write / in a path"),
        ("[redact]\npatterns = ['a{99999999999999999999}']", "not a regular expression"),
        (b"[site]\ntitle = 'caf\xe9'", "not valid UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(repo, text, message):
    write(repo, {"sitegen.toml": text})
    result = cli("build")
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_settings_open_however_they_were_saved(repo, encoding):
    text = "[site]\r\ntitle = 'Café'\r\n[[files]]\r\npath = 'a'\r\ndate = 2026-03-01\r\n"
    text += "[[files]]\r\npath = 'b'\r\ndate = '2026-03-01 10:00'\r\n"
    settings = read_settings(write(repo, {"sitegen.toml": text.encode(encoding)}))
    assert settings.site.title == "Café"
    assert [rule.date for rule in settings.files] == ["2026-03-01", "2026-03-01T10:00:00+00:00"]


def test_pyproject_holds_the_settings_where_there_is_no_file_of_ours(tmp_path):
    assert read_settings(write(tmp_path, {"pyproject.toml": "[broken"})).output == "site"
    assert read_settings(write(tmp_path, {"pyproject.toml": b"# caf\xe9"})).output == "site"
    assert (
        read_settings(write(tmp_path, {"pyproject.toml": "[tool.sitegen]\noutput = 'out'"})).output == "out"
    )
    with pytest.raises(ConfigError, match=r"tool\.sitegen\.outpt"):
        read_settings(write(tmp_path, {"pyproject.toml": "[tool.sitegen]\noutpt = 'out'"}))


def test_settings_behind_a_broken_link_do_not_pass_for_none(tmp_path):
    (tmp_path / "sitegen.toml").symlink_to("moved.toml")
    with pytest.raises(ConfigError, match="not a regular file"):
        read_settings(tmp_path)


def test_a_severity_word_is_remapped_for_its_source_only(repo):
    review = {"findings": [{"title": "Slow", "severity": "Major", "file": "a.py"}]}
    write(repo, {"docs/reviews/review.json": review, "sitegen.toml": "[severity.sarif]\nmajor = 'info'"})
    assert load().runs[0].findings[0].severity == "high"
    write(repo, {"sitegen.toml": "[severity.json]\nMAJOR = 'Critical'"})
    found = load().runs[0].findings[0]
    assert (found.severity, found.stated_severity) == ("critical", "Major")


def test_a_repositorys_top_folder_stands_for_its_usual_roots(repo):
    (repo / ".ultra/reviews").mkdir(parents=True)
    for roots in ([], ["."], ["docs/reviews", ".ultra/reviews", "docs/reviews/."]):
        assert [root.name for root in open_project(roots).roots] == [".ultra/reviews", "docs/reviews"]


def test_roots_outside_the_project_get_bare_and_distinct_names(repo):
    outside = write(repo.parent, {"a/docs/reviews/x.md": "", "b/notes/reviews/x.md": ""})
    assert [root.name for root in open_project([outside / "a"]).roots] == ["reviews"]
    assert open_project([outside / "a"]).title == "a"
    both = open_project([outside / "a", outside / "b/notes/reviews"])
    assert [root.name for root in both.roots] == ["docs/reviews", "notes/reviews"]


def test_a_missing_root_says_what_to_do(repo):
    with pytest.raises(InputError, match="nowhere does not exist"):
        open_project(["nowhere"])
    (repo / "docs/reviews").rmdir()
    with pytest.raises(InputError, match="has none of docs/reviews"):
        open_project()
    (repo / "docs/reviews").symlink_to(repo.parent)
    with pytest.raises(InputError, match="Name that folder to read it"):
        open_project()
    write(repo, {"sitegen.toml": "roots = ['audits']"})
    with pytest.raises(InputError, match="Correct `roots`"):
        open_project()


@pytest.fixture
def outside(repo):
    """A folder beside the project, to which a link in the project leads."""
    folder = write(repo.parent / "private", {"notes.md": "# Notes"})
    (add_review(repo) / "link").symlink_to(folder)
    (repo / ".git").mkdir()
    return folder


@pytest.mark.parametrize("setting", ["roots = ['docs/reviews', '{}']", "output = '{}'"])
@pytest.mark.parametrize("place", ["../private", "link", "link/deeper", ".git", None])
def test_settings_cannot_lead_out_of_the_project(repo, outside, setting, place):
    write(repo, {"sitegen.toml": setting.format(place or outside)})
    before = contents(repo.parent)
    result = cli("build")
    assert result.exit_code == 2
    assert "leads out of the project's files" in result.stderr
    assert contents(repo.parent) == before


def test_a_link_in_the_place_of_the_usual_output_is_followed_only_when_named(repo, outside):
    (repo / "link").rename(repo / "site")
    assert "name it with --output" in cli("build").stderr
    with pytest.raises(SitegenError, match="leads out"):
        build()
    assert cli("build", "-o", "site").exit_code == 0
    assert (outside / "index.html").is_file()


def test_the_command_line_may_lead_anywhere(repo, outside):
    write(repo, {"sitegen.toml": "roots = ['../private']\noutput = '../private'"})
    assert cli("build", "docs/reviews", "../private", "-o", "../out").exit_code == 0
