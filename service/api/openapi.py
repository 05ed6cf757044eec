"""The OpenAPI schema, which FastAPI derives from the route table."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from service.api.requests.access import is_open
from service.api.routing import Route
from service.api.schemas.base import ErrorReply

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorReply, "description": "The request is at fault, or (429) the queue is full."},
    "5XX": {"model": ErrorReply, "description": "The service cannot answer now."},
}


def openapi_schema(sections: dict[str, Sequence[Route]], *, needs_key: bool) -> dict[str, Any]:
    app = FastAPI(
        title="phrasevec",
        summary="Phrase embeddings, composed from word vectors.",
        description="The examples run from top to bottom." + " First give your key under Authorize." * needs_key,
        version=version("phrasevec"),
        responses=_ERRORS,
        openapi_tags=[{"name": section} for section in sections],
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for section, routes in sections.items():
        for route in routes:
            options = {"methods": [route.method], "response_model": route.reply, "tags": [section]}
            app.add_api_route(route.path, route.handler, **options, **route.documentation)
    schema = app.openapi()
    if needs_key:
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in schema["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if is_open(path) else [{"key": []}]
    return schema
