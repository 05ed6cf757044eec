"""Routes that take a JSON body.

An endpoint is declared `async def name(body: Schema, call: ThisCall)`, and FastAPI documents it as usual.
The body is read here, though: FastAPI would read it before admission, and turn some bad ones into a 500.
"""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from service.api.body import parse_body, receive_body
from service.api.call import Call

CLIENT_GONE = 499  # as nginx logs it; nobody is left to read it


class JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        endpoint, schema = self.endpoint, get_type_hints(self.endpoint)["body"]

        async def handle(request: Request) -> Response:
            call = Call(request)
            try:
                call.body = await receive_body(request, call.ticket, call.limits)
                body = await call.prepare("decode", lambda: parse_body(call.body, schema, call.limits))
                response: Response = await endpoint(body, call)
            except ClientDisconnect:
                return Response(status_code=CLIENT_GONE)
            except asyncio.CancelledError:
                if not call.client_has_gone:
                    raise
                return Response(status_code=CLIENT_GONE)
            finally:
                call.close()
            return response

        return handle
