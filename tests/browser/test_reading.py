"""A review reads as on GitHub, in its report and in its findings."""

import base64

import pytest
from playwright.sync_api import expect

from tests.support import cli, load, write

PIXEL = base64.b64decode("R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=")
REVIEW = """# Code review

Date: 2026-03-0{day}

<!-- Written by a template -->

## Findings

### F1 [High] The dialog traps the keyboard

**File:** `src/dialog.py:3`

Press <kbd>Esc</kbd> twice.<br>Nothing closes.[^seen] <!-- Ask again --> See [the plan](README.md#next),
[the method](#method), [the guide][guide], [the code](src/dialog.py#L3) and ![the shot](shot.gif).

**Fix:** Release the focus, as in [our notes](README.md).

## Method

By keyboard alone.

[^seen]: Seen in two browsers.

[guide]: https://example.com/guide
"""


@pytest.mark.parametrize("place", ["report", "finding", "issue"])
def test_tags_footnotes_and_links_work_wherever_the_text_is_shown(repo, visit, place):
    files = {f"review-round{day}.md": REVIEW.format(day=day) for day in (1, 2)}
    write(repo / "docs/reviews", {**files, "README.md": "# Index\n\n## Next\n", "shot.gif": PIXEL})
    write(repo, {"src/dialog.py": "", "sitegen.toml": "[site]\nrepository = 'https://github.com/a/b'"})
    assert cli("build").exit_code == 0
    history, site = load(), (repo / "site").as_uri()
    page = visit(f"{site}/{history.issues[0].url if place == 'issue' else history.runs[-1].url}", within=site)
    text = page.locator(".sg-report" if place == "report" else "[data-brief]")
    expect(text.locator("kbd")).to_have_text("Esc")
    expect(text).to_contain_text("Seen in two browsers.")
    assert [raw for raw in ("<", "[^", "again", "template") if raw in text.inner_text()] == []
    expect(text.get_by_alt_text("the shot")).to_have_js_property("naturalWidth", 1)
    expect(text.get_by_role("link", name="the guide")).to_have_attribute("href", "https://example.com/guide")
    code = "https://github.com/a/b/blob/HEAD/src/dialog.py#L3"
    expect(text.get_by_role("link", name="the code")).to_have_attribute("href", code)
    start = page.url
    for name, heading in (("the method", "Method"), ("the plan", "Next")):
        page.goto(start)
        text.get_by_role("link", name=name).click()
        expect(page.locator(".sg-target")).to_have_text(heading)
    page.goto(f"{site}/plan/index.html")
    page.get_by_role("link", name="our notes").click()
    expect(page.locator("h1")).to_have_text("Index")
