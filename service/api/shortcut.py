"""The innermost middleware: it hands a POST straight to its route.

For a request of one phrase, FastAPI's own routing costs more than the model does.
"""

from collections.abc import Iterable

from fastapi import APIRouter, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from service.api.errors import ApiError, as_api_error
from service.api.json_route import JsonRoute
from service.errors import InputError


class Shortcut:
    def __init__(self, app: ASGIApp, routers: Iterable[APIRouter]) -> None:
        """Only for routers of JSON posts with fixed paths. The app includes them too, for its schema and its 405s."""
        self._app = app
        routes = (route for router in routers for route in router.routes if isinstance(route, JsonRoute))
        self._routes = {route.path: (route, route.get_route_handler()) for route in routes}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or scope["path"] not in self._routes:
            await self._app(scope, receive, send)
            return
        scope["route"], handle = self._routes[scope["path"]]
        try:
            response = await handle(Request(scope, receive))
        except (ApiError, InputError) as error:
            response = as_api_error(error).response()
        await response(scope, receive, send)
