"""The page at / and the reference at /docs: plain files that load nothing from elsewhere."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

router = APIRouter(include_in_schema=False)

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {
    path.name: (path.read_bytes(), _MEDIA_TYPES[path.suffix])
    for path in (Path(__file__).parent.parent / "static").iterdir()
    if path.suffix in _MEDIA_TYPES
}
_HEADERS = {
    # Trusted types make the browser refuse markup built from a string, so what is typed stays text.
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@router.head("/")
@router.get("/")
async def playground() -> Response:
    return await static("index.html")


@router.get("/docs")
async def reference() -> Response:
    return await static("docs.html")


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    content, media_type = _FILES[name]
    return Response(content, headers=_HEADERS, media_type=media_type)
