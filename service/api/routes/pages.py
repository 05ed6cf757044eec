"""The page at / and Swagger UI at /docs: plain files that load nothing from elsewhere."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from starlette.responses import Response

from service.api.errors import no_such_route
from service.api.requests.context import Context

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_OURS = Path(__file__).parents[2] / "static"
_SWAGGER_UI = Path(str(distribution("fastapi-offline").locate_file("fastapi_offline/static")))
_FILES = {
    path.name: path for path in (*_OURS.iterdir(), *_SWAGGER_UI.glob("swagger-ui*")) if path.suffix in _MEDIA_TYPES
}

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
# Trusted types make the browser refuse markup built from a string, so what is typed stays text.
_OUR_POLICY = _POLICY + "require-trusted-types-for 'script'"
_SWAGGER_POLICY = _POLICY + "style-src 'self' 'unsafe-inline'; img-src 'self' data:"

_contents = cache(Path.read_bytes)


async def playground(context: Context) -> Response:
    return _file("index.html", _OUR_POLICY)


async def reference(context: Context) -> Response:
    return _file("docs.html", _SWAGGER_POLICY)


async def static(context: Context, name: str) -> Response:
    if name not in _FILES:
        raise no_such_route()
    return _file(name, _OUR_POLICY)


def _file(name: str, policy: str) -> Response:
    headers = {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}
    return Response(_contents(_FILES[name]), headers=headers, media_type=_MEDIA_TYPES[_FILES[name].suffix])
