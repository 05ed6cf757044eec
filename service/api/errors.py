"""The one shape that every error takes."""

from collections.abc import Mapping

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException

from service.api.validation import input_error
from service.errors import InputError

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


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), status, headers, "application/json")


def as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case InputError():
            return ApiError(422, error.code, str(error), param=error.param)
        case RequestValidationError():
            first = error.errors()[0]
            return as_api_error(input_error(first | {"loc": first["loc"][1:]}))
        case HTTPException(status_code=404):
            return ApiError(404, "not_found", "there is no such route; /docs lists them")
        case HTTPException():
            return ApiError(error.status_code, "bad_request", error.detail, headers=error.headers)
        case _:
            return ApiError(500, "internal_error", "the service failed on this request; its log has the cause")


def handle_errors(app: FastAPI) -> None:
    async def respond(request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException) and error.status_code == 405:
            error = _wrong_method(request)
        return as_api_error(error).response()

    for kind in (ApiError, InputError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, respond)


def _wrong_method(request: Request) -> ApiError:
    """The router names only the methods of the first route that has the path."""
    routes = iter_route_contexts(request.app.routes)
    alike = [route for route in routes if route.path_regex.match(request.scope["path"])]
    allowed = ", ".join(sorted({method for route in alike for method in route.methods or ()}))
    return ApiError(405, "method_not_allowed", f"this route takes {allowed}", headers={"Allow": allowed})
