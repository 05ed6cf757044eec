"""The application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from service.api.accounting import Accounting
from service.api.errors import handle_errors
from service.api.routes import compose, nearest, similarity, status
from service.api.schemas import ErrorReply
from service.api.state import State

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorReply, "description": "The request is at fault, or (429) the queue is full."},
    "5XX": {"model": ErrorReply, "description": "The service cannot answer now."},
}


def create_app(state: State) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        state.batcher.close()

    app = FastAPI(
        title="phrasevec",
        summary="Phrase embeddings, composed from word vectors.",
        version=version("phrasevec"),
        lifespan=lifespan,
        responses=_ERRORS,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.shared = state
    for module in (compose, similarity, nearest, status):
        app.include_router(module.router)
    handle_errors(app)
    app.add_middleware(Accounting, state=state)
    return app
