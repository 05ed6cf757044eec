"""Writing replies, and the vectors in them."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson
from pybase64 import b64encode_as_string
from starlette.responses import Response

from phrasevec.arrays import Floats


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), status, headers, "application/json")


def encode_vectors(vectors: Floats, encoding: str) -> Iterable[Floats | str]:
    if encoding == "float":
        return vectors  # orjson writes the rows straight from numpy
    return map(b64encode_as_string, vectors.astype("<f4", copy=False))


def vector_bytes(dim: int, encoding: str) -> int:
    return 40 + dim * (13 if encoding == "float" else 6)


def list_items(items: list[Any]) -> bytes:
    """A JSON list without its brackets: a long reply is written a slice at a time, as `orjson.Fragment`s."""
    return orjson.dumps(items, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
