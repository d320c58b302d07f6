"""In a monorepo, one relative path may mean a file of each service."""

import pytest

import sitegen
from tests.analysis.test_identity import SQL, TYPO, result, review, scan
from tests.support import cli, commit_all, git, write

API, WEB = "services/api/src/login.py", "services/web/src/login.py"
IN_FOLDERS = ("docs/reviews/api", "docs/reviews/web")
IN_ROOTS = ("services/api/docs/reviews", "services/web/docs/reviews")


def lay_out(repo, code, folders=IN_FOLDERS, name="review.md", text=None):
    roots = list(IN_ROOTS) if folders == IN_ROOTS else ["docs/reviews"]
    write(repo, {path: f"name = {path!r}\n" for path in code} | {"sitegen.toml": f"roots = {roots}"})
    write(repo, {f"{folder}/{name}": text or review(SQL) for folder in folders})
    commit_all(repo, "2026-03-05T12:00:00Z")


def paths():
    return sorted(issue.path for issue in sitegen.load().issues)


@pytest.mark.parametrize("folders", [IN_FOLDERS, IN_ROOTS])
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ([API, WEB], [API, WEB]),
        ([API, WEB, "src/login.py"], [API, WEB]),
        (["services/api/a.py", "services/web/a.py", "src/login.py"], ["src/login.py"]),
        (["services/api/a.py", "services/web/a.py", "shared/src/login.py"], ["shared/src/login.py"]),
        (["services/api/a.py", WEB], [WEB]),
        (["back/src/login.py", "front/src/login.py"], ["src/login.py"] * 2),
        ([], ["src/login.py"] * 2),
    ],
)
def test_like_findings_are_one_issue_only_in_one_file(repo, folders, code, expected):
    lay_out(repo, code, folders)
    assert paths() == expected


@pytest.mark.parametrize("folders", [("security", "style"), ("api", "api/archive"), ("api", "api/security")])
def test_folders_that_are_no_two_services_part_nothing(repo, folders):
    lay_out(repo, [API], [f"docs/reviews/{folder}" for folder in folders])
    assert paths() == [API]


def test_a_review_that_names_its_service_in_a_path_counts_from_the_top(repo):
    lay_out(repo, [API, "src/login.py"], IN_FOLDERS[:1], text=review(SQL, (TYPO[0], f"{API}:1", TYPO[2])))
    assert paths() == [API, "src/login.py"]


def test_a_fingerprint_does_not_join_two_services(repo):
    found = result("src/login.py", partialFingerprints={"primaryLocationLineHash": "ab12:1"})
    lay_out(repo, [API, WEB], name="scan.sarif", text=scan(found))
    assert paths() == [API, WEB]


@pytest.mark.parametrize("way", ["decision", "trailer"])
@pytest.mark.parametrize("deleted", [[], [API], ["docs/reviews/api"], [API, "docs/reviews/api"]])
def test_a_record_stays_with_its_service(repo, way, deleted):
    lay_out(repo, [API, WEB])
    name = next(issue.id for issue in sitegen.load().issues if issue.path == API)
    if way == "decision":
        assert cli("triage", name, "fixed", "--reason", "Bound").exit_code == 0
    else:
        git(repo, "commit", "--allow-empty", "-m", f"Bind it\n\nFixes: {name}", date="2026-03-06T12:00:00Z")
    for path in deleted:
        git(repo, "rm", "-r", path)
    commit_all(repo, "2026-03-07T12:00:00Z")
    states = {issue.path: issue.state for issue in sitegen.load().issues}
    assert states == {WEB: "open"} | ({} if "docs/reviews/api" in deleted else {API: "fixed"})
