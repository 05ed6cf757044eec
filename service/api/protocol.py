"""uvicorn's HTTP/1.1, with what this service needs from below ASGI."""

from typing import cast

from starlette.types import Scope
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from service.api.errors import ApiError


class HttpProtocol(HttpToolsProtocol):
    def on_message_complete(self) -> None:
        """A small request has arrived whole before its handler starts, and then needs no deadline."""
        cast(Scope, self.scope)["has_arrived"] = True
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        """uvicorn answers a request that is not HTTP by itself, and in plain text."""
        message = "the request is not valid HTTP/1.1; check its first line and headers, and use http://, not https://"
        body = ApiError(400, "invalid_http", message).response().body
        head = b"HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\ncontent-length: %d\r\nconnection: close"
        self.transport.write(head % len(body) + b"\r\n\r\n" + body)
        self.transport.close()
