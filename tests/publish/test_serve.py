import http.client
import threading

import pytest

from sitegen.errors import OutputError
from sitegen.publish import serve
from sitegen.publish.serve import open_server
from tests.support import write


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    files = {"secret.txt": "secret", "site/index.html": "<p>home", "site/runs/index.html": "<p>runs"}
    folder = write(tmp_path_factory.mktemp("served"), {**files, "site/app.js": "1", "site/licence": "MIT"})
    with open_server(folder / "site", 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def get(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection(*server.server_address, timeout=30)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    return response


def test_it_listens_on_loopback_only(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


def test_a_page_comes_with_the_script_that_reloads_it(server):
    server.announce_build()
    page = get(server, "/?severity=high")
    assert page.text == f'<p>home<script src="/serve/reload.js" data-edition="{server.edition}"></script>'
    assert "location.reload()" in get(server, "/serve/reload.js").text
    assert server.edition in get(server, "/serve/state.js").text
    server.announce_build()
    assert server.edition not in page.text


def test_other_files_come_as_they_are_and_only_to_our_own_pages(server):
    script = get(server, "/app.js")
    assert (script.text, script.headers["Content-Type"]) == ("1", "text/javascript; charset=utf-8")
    assert script.headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert get(server, "/licence").headers["Content-Type"] == "application/octet-stream"
    assert get(server, "/app.js", "HEAD").headers["Content-Length"] == "1"


def test_a_folder_leads_to_its_page_so_that_relative_links_work(server):
    assert get(server, "/runs").headers["Location"] == "/runs/"
    assert get(server, "/runs/").text.startswith("<p>runs")


@pytest.mark.parametrize(
    "path", ["/nothing", "/../secret.txt", "/%2e%2e/secret.txt", "/..%5csecret.txt", "/%00"]
)
def test_nothing_outside_the_site_is_served(server, path):
    response = get(server, path)
    assert response.status == 404
    assert "No such page" in response.text


def test_a_request_under_a_foreign_name_is_refused(server):
    assert get(server, "/", Host="rebound.example:8000").status == 403
    assert get(server, "/", Host="localhost:8000").status == 200


def test_a_port_in_use_is_passed_over_unless_it_was_asked_for(server, tmp_path, monkeypatch):
    taken = server.server_address[1]
    with pytest.raises(OutputError, match=f"Cannot listen on port {taken}"):
        open_server(tmp_path, taken)
    monkeypatch.setattr(serve, "_USUAL_PORTS", (taken, 0))
    with open_server(tmp_path, None) as second:
        assert second.address != server.address
