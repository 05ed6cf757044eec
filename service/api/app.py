"""The application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from service.api.access import Access, Cors, is_open
from service.api.accounting import Accounting
from service.api.errors import handle_errors
from service.api.routes import collections, compose, nearest, openai, page, similarity, status
from service.api.schemas import ErrorReply
from service.api.shortcut import Shortcut
from service.api.state import State

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorReply, "description": "The request is at fault, or (429) the queue is full."},
    "5XX": {"model": ErrorReply, "description": "The service cannot answer now."},
}


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """FastAPI cannot see that a middleware checks the key."""
        schema = super().openapi()
        if self.state.shared.settings.api_key:
            schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
            for path, operations in schema["paths"].items():
                for operation in operations.values():
                    operation["security"] = [] if is_open(path) else [{"key": []}]
        return schema


def create_app(state: State) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        state.batcher.close()
        state.store.close()

    app = _Application(
        title="phrasevec",
        summary="Phrase embeddings, composed from word vectors.",
        version=version("phrasevec"),
        lifespan=lifespan,
        responses=_ERRORS,
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        redirect_slashes=False,
    )
    app.state.shared = state
    for module in (compose, similarity, nearest, collections, openai, status, page):
        app.include_router(module.router)
    handle_errors(app)
    # From the inside out.
    app.add_middleware(Shortcut, routers=[compose.router, similarity.router, nearest.router])
    app.add_middleware(Access, settings=state.settings)
    if state.settings.cors_origins:
        app.add_middleware(Cors, origins=state.settings.cors_origins)
    app.add_middleware(Accounting, state=state)
    return app
