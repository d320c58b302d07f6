import pytest

from sitegen.errors import ConfigError
from sitegen.project import open_project
from sitegen.render.sources import Sources, find_sources
from tests.support import cli, git, load, write
from tests.support.gating import review
from tests.support.records import finding, run
from tests.support.site import Html, analysed, render_into


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("https://bot:s3cr@t@github.com/a/b.git", "https://github.com/a/b/blob/abc1234/x%20y.py#L3-L5"),
        ("git@github.com:a/b.git", "https://github.com/a/b/blob/abc1234/x%20y.py#L3-L5"),
        (
            "ssh://git@gitlab.example.com:2222/a/b/c",
            "https://gitlab.example.com/a/b/c/-/blob/abc1234/x%20y.py#L3-5",
        ),
        (
            "https://gitlab.example.com:8443/a/b/",
            "https://gitlab.example.com:8443/a/b/-/blob/abc1234/x%20y.py#L3-5",
        ),
        ("https://me@bitbucket.org/a/b.git", "https://bitbucket.org/a/b/src/abc1234/x%20y.py#lines-3:5"),
        ("https://code.example.com/a/b.git", None),
        ("https://github.com/a/b.git?token=s3cret", None),
        ("../github/b", None),
    ],
)
def test_links_come_from_the_remote_without_its_credentials(repo, remote, link):
    git(repo, "init")
    git(repo, "remote", "add", "origin", remote)
    sources = find_sources(open_project())["docs/reviews"]
    assert (sources and sources.file("x y.py", "abc1234", 3, 5)) == link


def test_a_project_in_a_sub_folder_links_through_it(repo):
    git(repo.parent, "init")
    write(repo, {"sitegen.toml": '[site]\nrepository = "https://code.example.com/a/b"\nforge = "github"\n'})
    shown = run("one", finding("Leak", path="a.py", line=7), commit="abc1234")
    links = Html(render_into(repo / "site", analysed(shown)) / shown.url).links
    assert "https://code.example.com/a/b/blob/abc1234/shop/a.py#L7" in links
    assert "https://code.example.com/a/b/commit/abc1234" in links


@pytest.mark.parametrize("repository", ["https://code.example.com/a/b", "not an address"])
def test_an_address_that_gives_no_links_is_a_mistake(repo, repository):
    write(repo, {"sitegen.toml": f'[site]\nrepository = "{repository}"\n'})
    with pytest.raises(ConfigError, match=r"site\.(forge|repository)"):
        find_sources(open_project())


@pytest.mark.parametrize("path", ["/etc/passwd", "~/a.py", "C:/a.py", "a/../../b", "src/*.py", "a/.../b.py"])
def test_a_path_outside_the_repository_gets_no_link(path):
    assert Sources("https://github.com/a/b", "github").file(path, None) is None


def test_without_a_commit_a_link_goes_to_the_default_branch():
    link = Sources("https://github.com/a/b", "github").file("./a.py", "../../evil")
    assert link == "https://github.com/a/b/blob/HEAD/a.py"


def test_each_repository_has_its_own_links_name_and_reviews(tmp_path):
    for name in ("api", "web"):
        text = review("2026-03-01", sql="High") + "\nSee [the code](../../src/cart.py)."
        git(write(tmp_path / name, {"docs/reviews/login.md": text, "src/cart.py": ""}), "init")
        git(tmp_path / name, "remote", "add", "origin", f"git@github.com:acme/{name}.git")
    roots = tmp_path / "api", tmp_path / "web"
    cli("build", *roots, "-o", tmp_path / "site")
    runs = load(*roots).runs
    assert [(item.repository, item.review) for item in runs] == [("api", "api: login"), ("web", "web: login")]
    for item in runs:
        links = {link for link in Html(tmp_path / "site" / item.url).links if "github.com" in link}
        address = f"https://github.com/acme/{item.repository}/blob/HEAD/src"
        assert links == {f"{address}/login.py#L12", f"{address}/cart.py"}


@pytest.mark.parametrize(("repeats", "path"), [(False, "shop/a.py"), (True, "shop/shop/a.py")])
def test_a_path_from_the_top_of_the_repository_gets_its_folder_once(repeats, path):
    link = Sources("https://github.com/a/b", "github", "shop/", repeats).file("shop/a.py", None)
    assert link == f"https://github.com/a/b/blob/HEAD/{path}"


def test_a_run_with_no_earlier_round_says_so_and_what_is_new_to_the_project(repo):
    leak = finding("The pool leaks a connection", path="pool.py")
    second = run("b", leak, finding("Totals are wrong", path="cart.py"), review="other")
    site = render_into(repo / "site", analysed(run("a", leak), second))
    assert "No earlier round 1 new to the project 1 reported before" in Html(site / second.url).text
