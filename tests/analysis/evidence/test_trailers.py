"""`Fixes:` trailers as people type them."""

import pytest

import sitegen
from tests.analysis.evidence.test_evidence import CODE, FILES, LEAK, RETRY, TOKEN, commit, issues, review
from tests.support import cli, commit_all, git, write

TYPO = "f-0123456789abcd"


@pytest.fixture
def shop(repo):
    write(repo, {**CODE, "docs/reviews/api-review.md": review()})
    commit_all(repo, "2026-03-01T12:00:00Z")
    return repo


def warnings(*roots, **options):
    return [each for each in sitegen.load(roots, **options).diagnostics if each.code == "unmatched-fix"]


@pytest.mark.parametrize(
    ("line", "fixed"),
    [
        ("Fixes: `{a}`", [LEAK]),
        ("**Fixes:** {a}.", [LEAK]),
        ("Fixes: {a} The pool leaks, and hangs", [LEAK]),
        ("Fixes: {a:.8}", [LEAK]),
        ("Fixes: https://team.example/shop/issues/{a}/index.html?from=plan", [LEAK]),
        ("Fixes: <https://team.example/runs/md-1/index.html#{a}>", [LEAK]),
        ("Fixes: [The pool, again](../issues/{a}/) and [{b}](issues/{b}/)", [LEAK, TOKEN]),
        ("Fixes: #12, {a} (the pool), `{b}` (tokens)", [LEAK, TOKEN]),
        ("Fixes: {a} {b}", [LEAK, TOKEN]),
        ("Fixes: {a},\n  {b}", [LEAK, TOKEN]),
        ("Fixes: {a}, see also {b}", [LEAK]),
        ("Fixes: {a} (unlike {b})", [LEAK]),
        ("Fixes: a regression from {a}", []),
        ("Fixes: {a} (https://team.example/ticket?id=4)", [LEAK]),
        ("Fixes: F-1234, pdf-123456", []),
    ],
)
def test_a_trailer_closes_what_it_plainly_names(shop, line, fixed):
    before = issues()
    commit(shop, "Tidy up\n\n" + line.format(a=before[LEAK].id, b=before[TOKEN].id), FILES[0])
    assert [title for title, issue in issues().items() if issue.state == "fixed"] == fixed
    assert not warnings()


@pytest.mark.parametrize("rest", [" (partly)", ", but only for GET", "?"])
def test_a_reservation_closes_nothing_and_says_so_while_its_issue_is_open(shop, rest):
    trailer = f"Tidy up\n\nFixes: {issues()[LEAK].id}"
    commit(shop, trailer + rest, FILES[0])
    assert (issues()[LEAK].state, len(warnings())) == ("open", 1)
    commit(shop, trailer, FILES[0])
    assert (issues()[LEAK].state, warnings()) == ("fixed", [])


def test_the_words_of_a_title_are_no_reservation(shop):
    write(shop, {"docs/reviews/api-review.md": review([title := "Only the first page is read"])})
    commit(shop, f"Read on\n\nFixes: {issues()[title].id}: {title}")
    assert issues()[title].state == "fixed"


def test_a_fix_may_move_its_review(shop):
    name = issues()[LEAK].id
    git(shop, "mv", "docs/reviews/api-review.md", "docs/reviews/march.md")
    commit(shop, f"Tidy up\n\nFixes: {name[:9]}", FILES[0])
    assert (issues()[LEAK].state, warnings()) == ("fixed", [])


def test_an_id_that_fits_nothing_is_a_warning_while_it_may_have_meant_an_open_issue(shop):
    ids = [issue.id for issue in issues().values()]
    name = commit(shop, f"Tidy up\n\nFixes: {TYPO}, {ids[0][:6]}", FILES[0])
    (warning,) = warnings()
    assert all(part in warning.message for part in (name[:7], TYPO, ids[0][:6]))
    assert TYPO in cli("build").output + (shop / "site/diagnostics/index.html").read_text()
    write(shop, {"docs/reviews/ui-review.md": review(["The banner is cut off"], day="2026-04-01")})
    commit(shop, f"Name them\n\nFixes: {', '.join(ids)}")
    assert not warnings()


@pytest.mark.parametrize("at_once", [True, False])
def test_the_id_of_a_deleted_review_is_no_warning(shop, at_once):
    message = f"Tidy up\n\nFixes: {issues()[LEAK].id}"
    write(shop, {"docs/reviews/ui.md": review(["The banner is cut off"])})
    commit(shop, "Review it" if at_once else message)
    git(shop, "rm", "docs/reviews/api-review.md")
    commit(shop, message if at_once else "Drop it")
    assert not warnings()


@pytest.mark.parametrize(
    ("paths", "warned"),
    [(["web/ui.py"], "web"), (["src/pool.py"], "."), (["web/ui.py", "src/pool.py"], None), ([], None)],
)
def test_of_several_projects_only_the_one_that_a_commit_changes_warns(shop, monkeypatch, paths, warned):
    write(shop, {"web/sitegen.toml": "", "web/ui.py": "", "web/docs/reviews/ui.md": review()})
    commit(shop, "Add the front end")
    commit(shop, f"Tidy up\n\nFixes: {TYPO}", *paths)
    for folder in (".", "web"):
        monkeypatch.chdir(shop / folder)
        assert bool(warnings()) == (folder == warned)


def test_a_review_that_was_not_asked_for_may_have_the_id(shop):
    write(shop, {"docs/reviews/web/ui.md": review(["The banner is cut off"])})
    commit(shop, f"Tidy up\n\nFixes: {issues()[LEAK].id}", FILES[0])
    assert not warnings("docs/reviews/web") + warnings("docs/reviews/web/ui.md")


def test_in_public_a_trailer_tells_nothing_of_what_is_withheld(shop):
    commit(shop, f"Tidy up\n\nFixes: {issues()[LEAK].id} (see {TOKEN})", FILES[0])
    name = commit(shop, f"Tidy up\n\nFixes: {TYPO} {RETRY}", FILES[2])
    public = sitegen.load(public=True).model_dump_json()
    assert LEAK in public
    assert not [secret for secret in (TOKEN, RETRY, TYPO, name[:7]) if secret in public]


def test_a_second_build_does_not_read_the_review_of_a_trailers_commit_again(shop, monkeypatch):
    write(shop, {FILES[0]: "closed = True\n"})
    git(shop, "commit", "-am", f"Mend it\n\nFixes: {issues()[LEAK].id}")
    write(shop, {"docs/reviews/api-review.md": review().replace("# Review\n", "# Review\n\nReviewer: ada\n")})
    first = issues()
    assert first[LEAK].state == "fixed"
    monkeypatch.setattr("sitegen.analysis.identity.project_at", None)
    assert issues() == first
