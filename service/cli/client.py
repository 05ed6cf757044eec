"""A running service, as a command talks to it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
import orjson

from phrasevec.errors import UserError, excerpt

_ATTEMPTS = 6
_BUSY = (429, 503)
_TIMEOUT = httpx.Timeout(300, connect=10)


class Client:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        self._address = http.base_url.copy_with(userinfo=b"")

    def call(self, method: str, path: str, body: object = None) -> Any:
        """The reply's JSON. A busy service is asked again, so the request must be safe to repeat."""
        for attempt in range(1, _ATTEMPTS + 1):
            reply = self._send(method, path, body)
            if reply.status_code not in _BUSY or attempt == _ATTEMPTS:
                break
            wait = reply.headers.get("Retry-After", "")
            time.sleep(attempt * (int(wait) if wait.isdecimal() else 1))
        if reply.status_code == 401:
            raise UserError(f"{self._address} needs its key; give the right one in --api-key or PHRASEVEC_API_KEY")
        try:
            contents = orjson.loads(reply.content)
            if reply.is_success:
                return contents
            message = contents["error"]["message"]
        except (orjson.JSONDecodeError, KeyError, TypeError):
            status = f"{reply.status_code} {reply.reason_phrase}"
            raise UserError(f"{self._address} answered {status}, and not as phrasevec does; check --url") from None
        raise UserError(message)

    def _send(self, method: str, path: str, body: object) -> httpx.Response:
        try:
            if body is None:
                return self._http.request(method, path)
            headers = {"Content-Type": "application/json"}
            return self._http.request(method, path, content=orjson.dumps(body), headers=headers)
        except httpx.HTTPError as error:
            remedy = "start one with `phrasevec serve`, or check --url"
            raise UserError(f"no answer from a service at {self._address} ({error}); {remedy}") from None


@contextmanager
def connected(url: str, key: str | None) -> Iterator[Client]:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise UserError(f"--url: {excerpt(url)} is not an address such as http://127.0.0.1:8000")
    key = (key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UserError("--api-key: a key is ASCII text on one line")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    through_proxies = address.host not in ("localhost", "127.0.0.1", "::1")
    with httpx.Client(base_url=address, headers=headers, timeout=_TIMEOUT, trust_env=through_proxies) as http:
        yield Client(http)
