"""The outermost layer: it holds each request's ticket until the reply has left, and counts the request."""

import asyncio
from functools import cache
from time import perf_counter

from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.api.admission import Ticket
from service.api.state import State

_METHODS = {"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"}
_CHUNK_BYTES = 2**20


class Accounting:
    def __init__(self, app: ASGIApp, state: State) -> None:
        self._app = app
        self._state = state
        self._series = cache(self._find_series)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = perf_counter(), 500
        scope["ticket"] = ticket = Ticket(self._state.capacity)

        async def observed_send(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await (
                self._send_in_chunks(message, send) if len(message.get("body", b"")) > _CHUNK_BYTES else send(message)
            )

        try:
            await self._app(scope, receive, observed_send)
        finally:
            ticket.release()
            route = scope["route"].path if "route" in scope else "other"
            count, seconds = self._series(route, scope["method"] if scope["method"] in _METHODS else "other", status)
            count.inc()
            seconds.observe(perf_counter() - started)

    async def _send_in_chunks(self, message: Message, send: Send) -> None:
        """Sent whole, a reply would sit in the socket's buffer uncounted for as long as its client likes."""
        body = message["body"]
        async with asyncio.timeout(self._state.settings.body_seconds):
            for start in range(0, len(body), _CHUNK_BYTES):
                await send({**message, "body": body[start : start + _CHUNK_BYTES], "more_body": True})
            await send({**message, "body": b""})

    def _find_series(self, route: str, method: str, status: int) -> tuple[Counter, Histogram]:
        metrics = self._state.metrics
        return metrics.requests.labels(route, method, status), metrics.request_seconds.labels(route)
