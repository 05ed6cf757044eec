import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from phrasevec.errors import UserError
from service.cli.client import connected

BUSY = 429, b'{"error": {"message": "the queue is full"}}'


@pytest.fixture
def ask():
    """Asks a server that gives these replies in turn."""
    replies = []

    class Scripted(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = replies.pop(0)
            self.send_response(status)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(body)

    def ask_once(*script):
        replies.extend(script)
        with connected(f"http://127.0.0.1:{server.server_port}", None) as client:
            return client.call("GET", "info")

    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield ask_once
        server.shutdown()


def test_a_busy_service_is_asked_again_but_not_for_ever(ask):
    assert ask(BUSY, BUSY, (200, b'{"dim": 3}')) == {"dim": 3}
    with pytest.raises(UserError, match="the queue is full"):
        ask(*[BUSY] * 6)


@pytest.mark.parametrize("reply", [(200, b"<html>"), (404, b'{"detail": "Not Found"}')])
def test_another_kind_of_server_is_named_as_such(ask, reply):
    with pytest.raises(UserError, match="not as phrasevec does; check --url"):
        ask(reply)
