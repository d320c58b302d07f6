"""Takes the README's screenshots from the example: `make screenshots`."""

import tempfile
from pathlib import Path
from typing import Literal

from playwright.sync_api import sync_playwright

import sitegen
from scripts.browsers import launch

CHECKOUT = Path(__file__).resolve().parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        history = sitegen.build(CHECKOUT / "examples/parcelpost", site)
        regressed = next(issue for issue in history.issues if issue.regressed and issue.is_open)
        shots: dict[str, tuple[str, Literal["light", "dark"]]] = {
            "home": ("index.html", "light"),
            "issues": ("issues/index.html?state=open", "dark"),
            "issue": (regressed.url, "light"),
        }
        browser = launch(playwright)
        for name, (url, scheme) in shots.items():
            page = browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme=scheme)
            page.goto(f"{Path(site).as_uri()}/{url}", wait_until="networkidle")
            page.screenshot(path=CHECKOUT / f"docs/images/{name}.png")


if __name__ == "__main__":
    main()
