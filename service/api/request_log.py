"""Giving each request an id, which its reply and its lines in the log carry."""

import re
import secrets
from itertools import count
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.api.access import PROBES
from service.api.logs import LogWriter, log
from service.settings import Settings

_HEADER = b"x-request-id"
_is_plain = re.compile(rb"[\w.:=+/-]{1,128}").fullmatch


class RequestLog:
    """It wraps the whole application, so that even a 500 has an id."""

    def __init__(self, app: ASGIApp, writer: LogWriter, settings: Settings) -> None:
        self._app = app
        self._writer = writer
        self._logs_requests = settings.log_requests and settings.log_level in ("debug", "info")
        self._process = secrets.token_hex(6).encode()
        self._numbers = count(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status, header = perf_counter(), 500, (_HEADER, self._id_of(scope))
        scope["request_id"] = request_id = header[1].decode()

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if "status" in message:
                status, message["headers"] = message["status"], [*message["headers"], header]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception:
            log.exception("A request failed", extra={"request_id": request_id})
        if self._logs_requests and not (status == 200 and scope["path"] in PROBES):
            fields = {
                "request_id": request_id,
                "method": scope["method"],
                "route": scope["route"].path if "route" in scope else "other",
                "status": status,
                "milliseconds": int((perf_counter() - started) * 1e5) / 100,
                "client": scope["client"] and scope["client"][0],
            }
            self._writer.add("info", "request", fields)

    def _id_of(self, scope: Scope) -> bytes:
        """The caller's own, so that a proxy's log and this one can be joined."""
        for name, value in scope["headers"]:
            if name == _HEADER and _is_plain(value):
                return bytes(value)
        return b"%s-%x" % (self._process, next(self._numbers))
