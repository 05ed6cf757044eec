"""The key, the guard on a keyless service's collections, and CORS."""

import json
import socket

import pytest

from phrasevec.errors import UserError
from service.settings import read_settings
from tests.lists import command, refusal
from tests.servers import SMALL_MODEL, running

KEY = "s3cret-k3y"
WITH_KEY = {"Authorization": f"Bearer {KEY}"}
APP = "https://app.example.com"
SEARCH = {"queries": ["cook"], "collection": "absent"}


@pytest.fixture(scope="module")
def keyed():
    with running(api_key=f"{KEY}\n", cors_origins=f"{APP}/, https://other.example.com") as started:
        yield started


def exchange(server, request):
    """The first reply to some raw bytes."""
    with socket.create_connection(("127.0.0.1", server.client.base_url.port), timeout=30) as connection:
        connection.sendall(request)
        received = b""
        while not received.endswith(b"}}"):
            received += (more := connection.recv(4096))
            assert more, received
    head, _, body = received.partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)["error"]["code"]


def test_every_route_but_the_probes_and_pages_needs_the_key(keyed):
    paths = keyed.client.get("/openapi.json").json()["paths"]
    operations = [(method, path) for path in paths for method in paths[path]]
    answered = {
        path
        for method, path in [*operations, ("get", "/absent"), ("get", "/static/%2E%2E/info")]
        if keyed.client.request(method, path.format(name="jobs", id="1")).status_code not in (401, 404)
    }
    assert answered == {"/health", "/ready", "/metrics"}
    assert answered == {path for method, path in operations if not paths[path][method]["security"]}
    assert keyed.client.get("/collections/jobs").status_code == 401
    assert all(keyed.client.get(path).status_code == 200 for path in ("/", "/docs", "/static/base.css"))


@pytest.mark.parametrize("given", [KEY, f"Basic {KEY}", "Bearer", f"Bearer {KEY}x", f"Bearer {KEY[:-1]}", "Bearer é"])
def test_a_wrong_key_is_a_401(keyed, given):
    reply = keyed.client.get("/info", headers={"Authorization": given.encode()})
    assert refusal(reply, 401)["type"] == "authentication_error"
    assert reply.headers["www-authenticate"] == "Bearer"
    assert KEY[:-1] not in reply.text


def test_the_key_opens_collections_from_anywhere(keyed):
    headers = {"Authorization": f"bearer {KEY}", "Host": "phrases.example.com", "Origin": "https://far.example.com"}
    assert keyed.client.get("/collections", headers=headers).status_code == 200
    assert KEY not in keyed.client.get("/info", headers=WITH_KEY).text


def test_the_key_is_checked_before_the_body_is_read(keyed):
    head = b"POST /compose HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5000\r\nExpect: 100-continue\r\n\r\n"
    assert exchange(keyed, head) == (401, "missing_api_key")


def test_what_is_not_http_gets_the_same_shape_of_error(keyed):
    assert exchange(keyed, b"hello there\r\n\r\n") == (400, "invalid_http")


def test_an_empty_key_stops_start_up():
    stopped = command("serve", api_key="", port=0)
    assert stopped.returncode == 1
    assert stopped.stderr.startswith("error: PHRASEVEC_API_KEY: it is empty")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("api_key", " "),
        ("api_key", "hunter2é"),
        ("database_url", ""),
        ("database_url", "mysql://me:hunter2@db"),
        ("data_dir", ""),
        ("cors_origins", "app.example.com"),
    ],
)
def test_a_mistaken_setting_is_refused_without_being_quoted(name, value):
    with pytest.raises(UserError, match=f"--{name.replace('_', '-')}: ") as refused:
        read_settings(**{name: value})
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    "headers", [{}, {"Host": "LOCALHOST:1"}, {"Host": "[::1]:8000"}, {"Origin": "http://localhost:3000"}]
)
def test_without_a_key_local_requests_reach_collections(server, headers):
    assert server.client.get("/collections", headers=headers).status_code == 200
    assert server.client.post("/nearest", json=SEARCH, headers=headers).status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example.com"},
        {"Host": "127.0.0.1.example.com"},
        {"Host": "[::1"},
        {"Origin": "https://example.com"},
        {"Origin": "http://localhost.example.com"},
        {"Origin": "null"},
    ],
)
def test_without_a_key_a_foreign_page_cannot_reach_collections(server, headers):
    for reply in (
        server.client.get("/collections", headers=headers),
        server.client.put("/%63ollections/jobs", headers=headers),
        server.client.post("/nearest", json=SEARCH, headers=headers),
    ):
        message = refusal(reply, 403)["message"]
        assert "--api-key" in message
        assert "--open-collections" in message
    assert server.client.post("/compose", json={"phrases": ["cook"]}, headers=headers).status_code == 200


@pytest.mark.parametrize(("flags", "status"), [((), 403), (("--open-collections",), 200)])
def test_beyond_loopback_collections_are_closed_until_opened(flags, status):
    with running("--host", "0.0.0.0", *flags, model=SMALL_MODEL) as server:
        assert server.client.get("/collections").status_code == status


def test_cors_is_off_unless_configured(server, keyed):
    preflight = {
        "Origin": APP,
        "Access-Control-Request-Method": "PUT",
        "Access-Control-Request-Headers": "authorization",
    }
    allowed = "access-control-allow-origin"
    assert allowed not in server.client.options("/compose", headers=preflight).headers
    assert allowed not in server.client.get("/info", headers={"Origin": APP}).headers

    assert keyed.client.options("/collections/jobs", headers=preflight).headers[allowed] == APP
    assert keyed.client.get("/info", headers={"Origin": APP}).headers[allowed] == APP  # the page can read its 401
    refused = keyed.client.options("/compose", headers=preflight | {"Origin": "https://example.com"})
    assert "PHRASEVEC_CORS_ORIGINS" in refusal(refused, 403)["message"]
    assert allowed not in refused.headers
