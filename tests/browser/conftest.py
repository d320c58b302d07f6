import os
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.browsers import find_chromium, find_firefox, launch, launch_firefox
from tests.support import EXAMPLE, cli, load, need_tool

IS_FIREFOX = os.environ.get("SITEGEN_BROWSER") == "firefox"


@pytest.fixture(scope="package")
def browser_for():
    """Gives a browser that can open a page with these options."""
    with sync_playwright() as playwright:
        expect.set_options(timeout=20_000)
        if IS_FIREFOX:
            need_tool(find_firefox(), "Firefox is not on PATH")
            firefox = cache(partial(launch_firefox, playwright))
            yield lambda color_scheme=None, java_script_enabled=True, **_: firefox(
                dark=color_scheme == "dark", scripts=java_script_enabled
            )
        else:
            need_tool(find_chromium(playwright), "Chromium is not on PATH or in SITEGEN_CHROMIUM")
            chromium = launch(playwright)
            yield lambda **_: chromium


@pytest.fixture(scope="package")
def browser(browser_for):
    return browser_for()


@pytest.fixture
def emulation():
    if IS_FIREFOX:
        pytest.skip("Firefox cannot be told to print, or to change its colours, while a page is open")


@pytest.fixture
def visit(browser_for):
    """Opens an address. A console error fails the test, as does a request that leaves the site."""
    contexts, faults = [], []

    def open_page(address, *, script=None, within=None, **options):
        browser = browser_for(**options)
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        home = within or address.rpartition("/")[0]
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda sent: sent.url.startswith((home, "data:")) or faults.append(sent.url))
        if script:
            page.add_init_script(script)
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="package")
def history():
    return load(EXAMPLE)


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages") / "some-repo"
    assert cli("build", EXAMPLE, "-o", folder).exit_code == 0
    return folder


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def hosted(site):
    """The site's address under a sub-path on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture(scope="package")
def moved_bundles(tmp_path_factory):
    """The home page of each kind of bundle, away from where it was made."""
    made, elsewhere = tmp_path_factory.mktemp("made"), tmp_path_factory.mktemp("moved here")
    for name in ("reviews.zip", "reviews.html"):
        assert cli("bundle", EXAMPLE, "-o", made / name).exit_code == 0
    shutil.unpack_archive(made / "reviews.zip", elsewhere / "unzipped")
    return {
        "zip": next(elsewhere.glob("unzipped/*/index.html")).as_uri(),
        "single": (made / "reviews.html").rename(elsewhere / "renamed.html").as_uri(),
    }


@pytest.fixture(params=["file", "sub-path", "zip", "single"])
def home(request, visit, site):
    """The example's home page, in each way that people open it."""
    if request.param == "file":
        return visit((site / "index.html").as_uri())
    if request.param == "sub-path":
        return visit(request.getfixturevalue("hosted") + "index.html")
    address = request.getfixturevalue("moved_bundles")[request.param]
    return visit(address, within=address if request.param == "single" else None)


@pytest.fixture
def open_url(visit, site):
    """Opens a URL of the example from disk."""
    return lambda url, **options: visit(f"{site.as_uri()}/{url}", within=site.as_uri(), **options)
