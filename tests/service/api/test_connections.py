"""What clients do below the level of a request: upgrades, large heads, silence, and not reading."""

import asyncio
import json
import re
import socket
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse

import pytest
import uvicorn
from uvicorn.server import ServerState

from service.api.protocol import HttpProtocol
from service.settings import Limits
from tests.lists import refusal
from tests.servers import SMALL_MODEL, eventually, running

H2C = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABkAAQCAAAAAAIAAAAA"}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def impatient():
    with running(model=SMALL_MODEL, header_seconds=0.5, idle_seconds=1, body_seconds=1) as started:
        yield started


def connect(server):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", server.client.base_url.port))
    return connection


def read_reply(connection):
    with HTTPResponse(connection) as reply:
        reply.begin()
        return reply.status, json.loads(reply.read())


@pytest.mark.parametrize("offer", [H2C, {"Connection": "upgrade", "Upgrade": "websocket"}], ids=["h2c", "websocket"])
@pytest.mark.parametrize("sending", ["with its head", "apart", "chunked"])
def test_an_offer_to_upgrade_is_declined_and_the_body_is_read(server, offer, sending):
    body = json.dumps({"phrases": ["tax credit"] * (1 if sending == "with its head" else 2000)}).encode()
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        for _ in range(2):
            if sending == "with its head":
                connection.sock or connection.connect()
                fields = offer | JSON | {"Content-Length": len(body)}
                head = "POST /compose HTTP/1.1\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
                connection.sock.sendall(f"{head}\r\n".encode() + body)
                _, answer = read_reply(connection.sock)
            else:
                connection.request("POST", "/compose", body if sending == "apart" else iter([body]), offer | JSON)
                answer = json.load(connection.getresponse())
            assert len(answer["results"]) == body.count(b"tax")


def test_an_optional_body_is_not_lost_to_an_upgrade(impatient):
    assert impatient.client.put("/collections/a", json={"composer": "fct"}, headers=H2C).json()["composer"] == "fct"


@pytest.mark.parametrize(
    "request_bytes",
    [
        b"GET /info HTTP/1.1\r\nCookie: %s\r\n\r\n" % (b"a" * 70_000),
        b"GET /info HTTP/1.1\r\nCookie: %s" % (b"a" * 20_000_000),
        b"GET /info HTTP/1.1\r\n%s\r\n" % (b"X-Many: headers\r\n" * 10_000),
        b"GET /info?%s HTTP/1.1\r\n\r\n" % (b"a" * 70_000),
        b"POST /compose HTTP/1.1\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nTrailer: "
        + b"a" * 1_000_000,
    ],
    ids=["one", "endless", "many", "url", "trailer"],
)
def test_a_large_head_is_refused(server, request_bytes):
    with connect(server) as connection:
        connection.sendall(request_bytes)
        status, answer = read_reply(connection)
    assert (status, answer["error"]["code"]) == (431, "headers_too_large")


def test_a_head_within_the_limit_is_accepted_again_and_again(server):
    assert [server.client.get("/info", headers={"Cookie": "a" * 60_000}).status_code for _ in range(3)] == [200] * 3


def test_silent_connections_are_closed(impatient):
    with connect(impatient) as silent, connect(impatient) as unfinished, connect(impatient) as idle:
        unfinished.sendall(b"GET /health HTTP/1.1\r\nHo")
        idle.sendall(b"GET /health HTTP/1.1\r\n\r\n")
        assert read_reply(idle)[0] == 200
        idle.sendall(b"G")
        assert [connection.recv(1) for connection in (silent, unfinished, idle)] == [b""] * 3


@pytest.mark.parametrize(
    ("fault", "status"), [(b"garbage", b"400"), (b"GET /?%s " % (b"a" * 70_000), b"431")], ids=["bad", "large"]
)
def test_the_requests_before_a_bad_one_are_answered(server, fault, status):
    body = b'{"phrases": ["cook"]}'
    good = b"POST /compose HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(body) + body
    with connect(server) as connection, connection.makefile("rb") as replies:
        connection.sendall(good + good + fault + b"HTTP/1.1\r\n\r\n")
        assert re.findall(rb"HTTP/1.1 (\d+)", replies.read()) == [b"200", b"200", status]


@pytest.mark.parametrize(("hangs_up", "sent"), [(False, 1), (True, 1), (True, 2)], ids=["stays", "leaves", "pipelines"])
def test_a_client_that_stops_reading_is_logged_as_gone(impatient, hangs_up, sent):
    body = json.dumps({"queries": ["red"] * 100, "candidates": ["red " * 10] * 1000, "k": 1000}).encode()
    head = b"POST /nearest HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(body)
    before = impatient.log.read_text().count('"status":499')
    with connect(impatient) as connection:
        connection.sendall((head + body) * sent)
        assert connection.recv(12) == b"HTTP/1.1 200"
        if hangs_up:
            connection.close()
        eventually(lambda: impatient.log.read_text().count('"status":499') > before)
    assert impatient.metric("requests_total", route="/nearest", status="200") == 0
    assert impatient.metric("bytes_in_flight") == 0
    assert "traceback" not in impatient.log.read_text()


@pytest.mark.parametrize("path", ["/info", "/metrics", "/docs", "/static/api.js", "/v1/models", "/collections"])
def test_head_works_wherever_get_does(server, path):
    head, get = server.client.head(path), server.client.get(path)
    assert (head.status_code, head.content, head.headers["content-type"]) == (200, b"", get.headers["content-type"])


def test_head_is_refused_where_there_is_no_get(server):
    assert server.client.head("/compose").status_code == 405
    assert "GET, HEAD" in refusal(server.client.post("/info"), 405)["message"]


def test_small_writes_are_not_delayed_without_uvloop():
    async def delay_is_off():
        with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
            accepted, _ = listener.accept()
            config = uvicorn.Config(lambda scope, receive, send: None, log_config=None, ws="none")
            protocol = HttpProtocol(Limits(), config=config, server_state=ServerState(), app_state={})
            transport, _ = await asyncio.get_running_loop().connect_accepted_socket(lambda: protocol, accepted)
            with closing(transport):
                return accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

    assert asyncio.run(delay_is_off())
