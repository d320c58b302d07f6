"""How quickly a built site's explorer answers, in Chromium, from disk."""

import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from scripts.browsers import find_chromium, launch

# Typed a key at a time, so they include the one- and two-letter queries that match the most.
_QUERIES = ("error handling", "src/account/re", "zqx")
_LOAD_SECONDS = 300
# From the input event until the new rows have been laid out.
_KEYSTROKE = """(text) => {
    const box = document.querySelector("[data-main-search]");
    const start = performance.now();
    box.value = text;
    box.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    return performance.now() - start;
}"""


@dataclass(frozen=True)
class Responses:
    load_seconds: float
    median_ms: float
    slowest_ms: float


def time_explorer(site: Path) -> Responses | None:
    """None where there is no Chromium."""
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            return None
        page = launch(playwright).new_page()
        start = time.perf_counter()
        page.goto((site / "issues/index.html").as_uri(), timeout=_LOAD_SECONDS * 1000)
        page.wait_for_selector("[data-main-search]", timeout=_LOAD_SECONDS * 1000)
        loaded = time.perf_counter() - start
        times = []
        for text in (query[: end + 1] for query in _QUERIES for end in range(len(query))):
            page.wait_for_timeout(150)
            times.append(page.evaluate(_KEYSTROKE, text))
        return Responses(loaded, median(times), max(times))
