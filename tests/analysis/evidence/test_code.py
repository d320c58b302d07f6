import os
import shutil
import subprocess

import pytest

from sitegen.analysis.evidence import code, repository
from sitegen.model import Snippet
from tests.support import commit_all, git, load, write
from tests.support.issues import follow, with_evidence
from tests.support.records import finding, run

BUG = 'rows = db.query("select * from carts where id = " + cart_id)'
FIX = 'rows = db.query("select * from carts where id = ?", [cart_id])'
CODE = f"""import db


def total(cart_id):
    # Prices are in cents.
    {BUG}
    amount = sum(row.price * row.count for row in rows)
    discount = best_discount(rows, amount)
    return amount - discount


def empty(cart_id):
    db.delete("carts", cart_id)
"""
REVIEWED, LATER = "2026-02-01T09:00:00Z", "2026-03-01T09:00:00Z"


@pytest.fixture
def shop(repo):
    write(repo, {"src/cart.py": CODE, "src/other.py": "print('other')\n", "docs/reviews/notes.txt": BUG})
    commit_all(repo)
    return repo


def checked(*roots, quote=BUG, path="src/cart.py", line=6, language=None, title="Bad query", **fields):
    snippets = (Snippet(code=quote, language=language),) if quote else ()
    one_run = run(
        "a", finding(title, path=path, line=line, snippets=snippets), **{"date": REVIEWED, **fields}
    )
    return with_evidence(follow(one_run), *roots).issues[0]


def edit(folder, old, new, *, commit=LATER):
    file = folder / "src/cart.py"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    if commit:
        commit_all(folder, commit)


@pytest.mark.parametrize("quote", [BUG, None])
class TestWithAndWithoutAQuote:
    def test_code_that_is_kept_is_present(self, shop, quote):
        assert checked(quote=quote).code == "present"

    def test_code_that_moved_down_its_file_is_present(self, shop, quote):
        edit(shop, "import db\n", "import db\n" + "import more\n" * 30)
        assert checked(quote=quote).code == "present"

    @pytest.mark.parametrize("commit", [LATER, None])
    def test_edited_code_is_changed_and_stays_open(self, shop, quote, commit):
        edit(shop, BUG, FIX, commit=commit)
        issue = checked(quote=quote)
        assert (issue.code, issue.state) == ("changed", "open")

    def test_renames_are_followed_to_the_latest_name(self, shop, quote):
        for old, new in (("cart", "basket"), ("basket", "panier é")):
            git(shop, "mv", f"src/{old}.py", f"src/{new}.py")
            commit_all(shop, LATER)
        git(shop, "mv", "src/panier é.py", "src/staged.py")
        issue = checked(quote=quote)
        assert (issue.code, issue.path) == ("present", "src/staged.py")

    @pytest.mark.parametrize("commit", [True, False])
    def test_a_deleted_file_is_missing(self, shop, quote, commit):
        git(shop, "mv", "src/cart.py", "src/basket.py")
        commit_all(shop, LATER)
        (shop / "src/basket.py").unlink()
        if commit:
            commit_all(shop, LATER)
        assert checked(quote=quote).code == "missing"

    def test_a_stated_commit_outweighs_the_date(self, shop, quote):
        commit = git(shop, "rev-parse", "--short", "HEAD").strip()
        edit(shop, BUG, FIX, commit="2026-01-02T00:00:00Z")
        assert checked(quote=quote, commit=commit).code == "changed"

    def test_a_file_that_git_never_knew_is_unknown(self, shop, quote):
        assert checked(quote=quote, path="src/invented.py").code == "unknown"


@pytest.mark.parametrize(
    "quote",
    [
        f"def total(cart_id):\n  ...\n  {BUG}\n  // ... more\n  return amount - discount",
        'rows = db.query("select * from … " + cart_id)',
        f"{BUG}  # <-- no escaping here",
        f"6: {BUG}\n...\n9:     return amount - discount",
        "rows = db.query(\n    'select * from carts where id = '\n    + cart_id\n)",
        'rows = db.query("[redacted]" + cart_id)',
    ],
)
def test_a_shortened_or_annotated_quote_is_found_without_history(shop, quote):
    assert checked(quote=quote, date=None).code == "present"


def test_a_diff_is_held_only_to_its_unchanged_lines(shop):
    quote = f"@@ -4 +4 @@\n def total(cart_id):\n-{BUG}\n+{FIX}"
    assert checked(quote=quote, language="diff", date=None).code == "present"


def test_one_edited_line_of_a_long_quote_counts(shop):
    edit(shop, "amount - discount", "max(amount - discount, 0)")
    assert checked(quote=CODE).code == "changed"


def test_a_deleted_comment_counts_when_it_was_really_there(shop):
    edit(shop, "# Prices are in cents.", "")
    assert checked(quote=f"# Prices are in cents.\n{BUG}").code == "changed"


def test_a_missing_quote_outranks_an_untouched_file(shop):
    issue = checked(quote="query(build_sql(cart))")
    assert (issue.code, issue.outlook) == ("changed", "likely_fixed")


def test_a_paraphrase_is_present_while_its_true_part_stays(shop):
    edit(shop, "import db", "import database as db")
    assert checked(quote=f"{BUG}\nthen_it_adds_everything_up(rows)").code == "present"


def test_prose_may_quote_its_proposal_so_that_proves_no_change(shop):
    edit(shop, "import db", "import database as db")
    assert checked(quote=FIX, inferred=True).code == "present"


def test_code_that_was_fixed_before_its_first_commit_is_changed(shop):
    write(shop, {"src/new.py": FIX})
    commit_all(shop, LATER)
    assert checked(path="src/new.py").code == "changed"


def test_a_fix_on_the_day_of_the_review_is_seen(shop):
    edit(shop, BUG, FIX, commit="2026-02-01T18:00:00Z")
    assert checked(date="2026-02-01").code == "changed"


def test_with_neither_quote_nor_line_an_edit_tells_nothing(shop):
    assert checked(quote=None, line=None).code == "present"
    edit(shop, BUG, FIX)
    assert checked(quote=None, line=None).code == "unknown"


def test_code_that_moved_to_another_file_is_present(shop, monkeypatch):
    write(shop, {"src/queries.py": f"def rows(cart_id):\r\n\t{BUG}\r\n"})
    edit(shop, BUG, "rows = queries.rows(cart_id)")
    assert checked().code == "present"
    monkeypatch.setattr(code, "_MOST_BYTES_SEARCHED", 10)
    assert checked().code == "changed"


def test_a_copy_that_was_always_there_is_no_move(shop):
    write(shop, {"src/orders.py": BUG})
    commit_all(shop)
    edit(shop, BUG, FIX)
    assert checked().code == "changed"


def test_a_shallow_clone_goes_by_the_quote_alone(shop, tmp_path, monkeypatch):
    commit = git(shop, "rev-parse", "HEAD").strip()
    (shop / "src/other.py").unlink()
    edit(shop, BUG, FIX)
    git(tmp_path, "clone", "--depth", "1", shop.as_uri(), "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    assert checked(quote="return amount - discount", commit=commit).code == "present"
    assert checked(commit=commit).code == "changed"
    assert checked(quote=None, commit=commit).code == "unknown"
    assert checked(path="src/other.py", commit=commit).code == "unknown"


def test_a_file_outside_a_sparse_checkout_is_not_missing(shop):
    git(shop, "sparse-checkout", "set", "docs")
    assert not (shop / "src/cart.py").exists()
    assert checked().code == "unknown"


def test_without_a_repository_or_git_all_is_unknown_quietly(shop, monkeypatch, capfd):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert checked().code == "unknown"
    shutil.move(shop / ".git", shop / "aside")
    assert checked().code == "unknown"
    assert capfd.readouterr() == ("", "")


def test_a_repository_without_commits_still_has_its_files(repo):
    write(repo, {"src/cart.py": CODE})
    git(repo, "init")
    assert checked().code == "present"


@pytest.mark.parametrize("path", ["./src/cart.py", "src\\cart.py", "cart.py", "~/work/shop/src/cart.py"])
def test_a_path_may_be_spelled_loosely(shop, path):
    issue = checked(path=path)
    assert (issue.code, issue.path) == ("present", "src/cart.py")


def test_a_name_that_two_files_have_is_unknown(shop):
    write(shop, {"lib/cart.py": CODE})
    assert checked(path="cart.py").code == "unknown"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("till/src/cart.py", "src/cart.py"),
        ("Projects/Till/src/cart.py", "src/cart.py"),
        ("/Users/ada/projects/till/setup.py", "setup.py"),
        ("C:/work/till/setup.py", "setup.py"),
        ("home/ada/other-name/src/cart.py", "src/cart.py"),
        ("other/src/cart.py", None),
        ("/Users/ada/projects/other/setup.py", None),
        ("node_modules/till/setup.py", None),
        ("src/till/setup.py", None),
    ],
)
def test_a_path_may_start_with_the_name_of_its_repository(shop, path, expected):
    write(shop, {"setup.py": ""})
    git(shop, "remote", "add", "origin", "git@example.com:team/till.git")
    assert checked(path=path).path == (expected or path)


@pytest.mark.parametrize(
    ("other", "date", "told", "expected"),
    [
        (CODE, LATER, {}, "src/cart.py"),
        (CODE, LATER, {"quote": None, "line": 99}, None),
        (CODE, LATER, {"quote": None, "subject": "proposal"}, None),
        (CODE, REVIEWED, {"quote": None}, None),
        ("pass\n" * 9, REVIEWED, {}, "src/cart.py"),
        ("pass\n" * 9, REVIEWED, {"quote": None, "title": "`best_discount` is slow"}, "src/cart.py"),
        ("best_discount()\n", REVIEWED, {"quote": None, "title": "`best_discount` is slow"}, "src/cart.py"),
        (CODE, REVIEWED, {"quote": None, "title": "`best_discount` is slow"}, None),
        ("pass\n", REVIEWED, {"quote": None}, None),
        (FIX, LATER, {"quote": FIX}, None),
    ],
)
def test_of_two_files_of_one_name_the_only_one_that_fits_is_meant(shop, other, date, told, expected):
    write(shop, {"lib/cart.py": other})
    commit_all(shop, date)
    assert checked(path="cart.py", **told).path == (expected or "cart.py")


def test_a_short_path_keeps_its_file_once_the_quote_is_fixed(shop):
    write(shop, {"lib/cart.py": "pass\n" * 9})
    commit_all(shop)
    edit(shop, BUG, FIX)
    issue = checked(path="cart.py")
    assert (issue.path, issue.code) == ("src/cart.py", "changed")


def test_paths_count_from_a_project_inside_a_larger_repository(repo):
    write(repo, {"src/cart.py": CODE, "../src/cart.py": "other = 1"})
    commit_all(repo.parent)
    assert checked().code == "present"


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_nothing_outside_the_repository_or_ignored_by_it_is_read(shop):
    outside = write(shop.parent / "outside", {"cart.py": CODE, "other.py": CODE})
    write(shop, {".gitignore": ".env", ".env": CODE})
    (shop / "link.py").symlink_to(outside / "cart.py")
    commit_all(shop)
    shutil.rmtree(shop / "src")
    (shop / "src").symlink_to(outside)
    paths = [
        "../outside/cart.py",
        str(outside / "cart.py"),
        "link.py",
        "src/other.py",
        ".env",
        "a\0\nb",
        "--all",
    ]
    assert {checked(path=path, commit="--output=x").code for path in paths} == {"unknown"}


def test_a_review_from_elsewhere_needs_a_commit_to_claim_a_change(shop):
    commit = git(shop, "rev-parse", "HEAD").strip()
    elsewhere = write(shop.parent / "theirs", {"notes.txt": ""})
    edit(shop, BUG, FIX)
    assert checked(elsewhere, root="theirs").code == "unknown"
    assert checked(elsewhere, root="theirs", commit=commit).code == "changed"


def test_a_huge_file_is_not_read(shop, monkeypatch):
    monkeypatch.setattr(repository, "_LARGEST_FILE", 10)
    assert checked().code == "unknown"


def test_git_is_called_as_often_for_many_commits_as_for_two(shop, monkeypatch):
    runs = []
    for number in range(8):
        code = f"value_{number} = compute_something_long({number})"
        write(shop, {f"src/m{number}.py": f"# é\n{code}\n"})
        found = finding(f"Wrong {number}", path=f"src/m{number}.py", snippets=(Snippet(code=code),))
        runs.append(run(str(number), found, review=str(number), commit=commit_all(shop)))
        write(shop, {f"src/m{number}.py": "pass"})
    calls, real = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *given, **named: calls.append(1) or real(*given, **named))

    def calls_for(some):
        calls.clear()
        assert {issue.code for issue in with_evidence(follow(*some)).issues} == {"changed"}
        return len(calls)

    assert calls_for(runs) == calls_for(runs[:2])


def test_a_cached_check_follows_an_edit_at_the_end_of_a_long_description(shop):
    write(shop, {"src/cart.py": CODE + "max_size = 9\n"})
    commit_all(shop, date=LATER)
    notes = []
    for ending in ("", " It lacks `max_size`."):
        item = {"title": "Carts grow", "severity": "low", "file": "src/cart.py", "fix": "Add `max_size`."}
        item["description"] = "It grows. " * 400 + ending
        write(shop, {"docs/reviews/a.json": {"date": REVIEWED, "findings": [item]}})
        (issue,) = load().issues
        assert issue == load(cache=False).issues[0]
        notes.append(issue.evidence)
    assert notes[0] != notes[1]
