"""The one place where an exception becomes a reply, and the one shape that such a reply takes."""

from collections.abc import Mapping

from starlette.requests import ClientDisconnect
from starlette.responses import Response

from phrasevec.errors import InputError
from service.api.logs import log
from service.api.requests.encoding import json_response
from service.collections.errors import DiskFullError, NoSuchCollectionError, StoreError

CLIENT_GONE = 499  # as nginx logs it; nobody is left to read it

_TYPES = {401: "authentication_error", 403: "permission_error", 404: "not_found_error", 429: "rate_limit_error"}


class ApiError(Exception):
    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        param: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.param, self.headers = status, code, param, headers

    def response(self) -> Response:
        kind = _TYPES.get(self.status, "server_error" if self.status >= 500 else "invalid_request_error")
        error = {"message": str(self), "type": kind, "param": self.param, "code": self.code}
        return json_response({"error": error}, self.status, self.headers)


def as_api_error(error: Exception, request_id: str) -> ApiError:
    """A cause that is for the operator, and may name hosts and paths, goes to the log and not to the caller."""
    extra = {"request_id": request_id}
    match error:
        case ApiError():
            return error
        case InputError():
            return ApiError(422, error.code, str(error), param=error.param)
        case ClientDisconnect():
            return ApiError(CLIENT_GONE, "client_gone", "the client closed the connection")
        case NoSuchCollectionError():
            return ApiError(404, "collection_not_found", str(error))
        case DiskFullError():
            log.error("Cannot write collections: %s", error, extra=extra)
            message = "the collections' disk is full or cannot be written, so nothing was changed; free some space"
            return ApiError(507, "disk_full", message)
        case StoreError():
            log.error("Collections are unavailable: %s", error, extra=extra)
            message = "the collections' database is not answering; send the request again, which is always safe"
            return ApiError(503, "store_unavailable", message, headers={"Retry-After": "1"})
        case _:
            log.error("A request failed", exc_info=error, extra=extra)
            return ApiError(500, "internal_error", "the service failed on this request; its log has the cause")


def no_such_route() -> ApiError:
    return ApiError(404, "not_found", "there is no such route; /docs lists them")
