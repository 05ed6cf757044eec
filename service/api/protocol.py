"""uvicorn answers a request that is not HTTP by itself, and in plain text."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from service.api.errors import ApiError


class HttpProtocol(HttpToolsProtocol):
    def send_400_response(self, msg: str) -> None:
        message = "the request is not valid HTTP/1.1; check its first line and headers, and use http://, not https://"
        body = ApiError(400, "invalid_http", message).response().body
        head = b"HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\ncontent-length: %d\r\nconnection: close"
        self.transport.write(head % len(body) + b"\r\n\r\n" + body)
        self.transport.close()
