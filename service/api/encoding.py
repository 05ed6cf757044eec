"""Vectors as they appear in a reply."""

from binascii import b2a_base64
from collections.abc import Iterable
from typing import Any

import orjson

from service.arrays import Floats


def encode_vectors(vectors: Floats, encoding: str) -> Iterable[Floats | str]:
    if encoding == "float":
        return vectors  # orjson writes the rows straight from numpy
    return [b2a_base64(row, newline=False).decode() for row in vectors.astype("<f4", copy=False)]


def vector_bytes(dim: int, encoding: str) -> int:
    return 40 + dim * (13 if encoding == "float" else 6)


def list_items(items: list[Any]) -> bytes:
    """A JSON list without its brackets: a long reply is written a slice at a time, as `orjson.Fragment`s."""
    return orjson.dumps(items, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
