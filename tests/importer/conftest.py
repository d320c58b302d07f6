"""A stand-in for GitHub on loopback. It runs each query against GitHub's published schema."""

import json
import os
import shutil
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import graphql
import pytest
import trustme

from tests.support import CHECKOUT, need_tool

TOOLS = CHECKOUT / ".venv/tools"
TOKEN = "made-up-token"


@pytest.fixture(scope="session")
def schema():
    file = TOOLS / "github-schema/node_modules/@octokit/graphql-schema/schema.graphql"
    need_tool(file.is_file(), "GitHub's GraphQL schema is not installed: run scripts/install-test-tools.sh")
    # The schema breaks some rules for schemas, which has no bearing on checking a query against it.
    return graphql.build_schema(file.read_text(encoding="utf-8"), assume_valid=True, no_location=True)


def _resolve(source, info, first=None, after=None, **arguments):
    value = source.get(info.field_name)
    if callable(value):
        value = value(**arguments)
    if not (isinstance(value, dict) and "nodes" in value):
        return value
    assert 1 <= first <= 100, "GitHub refuses larger pages"
    start = int(after or 0)
    page = {"hasNextPage": start + first < len(value["nodes"]), "endCursor": str(start + first)}
    return {"nodes": value["nodes"][start : start + first], "pageInfo": page}


def _type_of(value, info, abstract):
    return value.get("__typename", "Commit")


class StandIn(HTTPServer):
    def __init__(self, schema):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.schema, self.pulls, self.requests, self.strays = schema, [], [], []
        self.fault = lambda request: None  # Gives a status, a body and how much of it to send.

    def answer(self, request):
        root = {"repository": self._repository, "node": self._thread}
        return graphql.graphql_sync(
            self.schema,
            request["query"],
            root,
            variable_values=request.get("variables"),
            field_resolver=_resolve,
            type_resolver=_type_of,
        ).formatted

    def _repository(self, owner, name, **defaults):
        if (owner, name) != ("acme", "shop"):
            raise LookupError(f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        changed = sorted(self.pulls, key=lambda pull: pull.get("updatedAt", ""), reverse=True)
        return {"pullRequest": self._pull, "pullRequests": lambda **order: {"nodes": changed}}

    def _pull(self, number):
        for pull in self.pulls:
            if pull["number"] == number:
                return pull
        raise LookupError(f"Could not resolve to a PullRequest with the number of {number}.")

    def _thread(self, id):
        threads = (thread for pull in self.pulls for thread in pull["reviewThreads"]["nodes"])
        return {**next(item for item in threads if item["id"] == id), "__typename": "PullRequestReviewThread"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        if self.headers["Authorization"] != f"token {TOKEN}":
            status, value, share = 401, {"message": "Bad credentials"}, 1
        else:
            status, value, share = self.server.fault(request) or (200, self.server.answer(request), 1)
        body = json.dumps(value).encode()
        if share:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: int(len(body) * share)])

    def do_GET(self):
        self.server.strays.append(self.path)
        self.send_error(404)

    do_CONNECT = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def github(schema, tmp_path, monkeypatch):
    """The stand-in, with the real `gh` set up to know no other host and none of the user's settings."""
    program = shutil.which("gh") or shutil.which("gh", path=TOOLS / "bin")
    need_tool(program, "gh is not installed: run scripts/install-test-tools.sh")
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    server = StandIn(schema)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    host = f"127.0.0.1:{server.server_port}"
    for name in list(os.environ):
        if name.upper().startswith(("GH_", "GITHUB_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    settings = {
        "PATH": f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}",
        "GH_HOST": host,
        "GH_REPO": f"{host}/acme/shop",
        "GH_ENTERPRISE_TOKEN": TOKEN,
        "SSL_CERT_FILE": tmp_path / "authority.pem",
        # A request for any other host would end here too.
        "HTTPS_PROXY": f"https://{host}",
        "HTTP_PROXY": f"https://{host}",
        "GH_NO_UPDATE_NOTIFIER": 1,
        "GH_NO_EXTENSION_UPDATE_NOTIFIER": 1,
        "GH_TELEMETRY": "false",
        "DO_NOT_TRACK": 1,
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        **dict.fromkeys(
            ("GH_CONFIG_DIR", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"), tmp_path / "gh"
        ),
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
    assert server.strays == []
