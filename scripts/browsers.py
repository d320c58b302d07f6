"""Finds and starts Chromium or Firefox. Run as a module, it exits with 1 where there is no Chromium."""

import os
import shutil
import sys

from playwright.sync_api import Browser, Playwright, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_chromium(playwright: Playwright) -> str | None:
    """The one that SITEGEN_CHROMIUM names, else one on PATH, else Playwright's own."""
    named = (os.environ.get("SITEGEN_CHROMIUM"), *_NAMES, playwright.chromium.executable_path)
    return next(filter(None, (shutil.which(name) for name in named if name)), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=_FLAGS)


def find_firefox() -> str | None:
    return shutil.which("firefox") or shutil.which("firefox-esr")


def launch_firefox(playwright: Playwright, *, dark: bool = False, scripts: bool = True) -> Browser:
    """Mozilla's own build, driven through WebDriver BiDi, which cannot yet set these two for one page."""
    preferences: dict[str, str | float | bool] = {
        "layout.css.prefers-color-scheme.content-override": 0 if dark else 1,
        "javascript.enabled": scripts,
        "browser.sessionhistory.max_total_viewers": 0,  # Playwright loses a page that Back takes from memory.
    }
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=find_firefox(), firefox_user_prefs=preferences
    )


if __name__ == "__main__":
    with sync_playwright() as running:
        sys.exit(0 if find_chromium(running) else 1)
