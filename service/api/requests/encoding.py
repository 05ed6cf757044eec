"""Writing replies, and the vectors in them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, count, repeat
from operator import is_not
from typing import Any

import numpy as np
import orjson
from pybase64 import b64encode, b64encode_as_string
from starlette.responses import Response

from phrasevec.arrays import Floats
from phrasevec.word_notes import NO_NOTES, WordNotes


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), status, headers, "application/json")


def encode_vectors(vectors: Floats, encoding: str) -> Iterable[Floats | str]:
    if encoding == "float":
        return vectors  # orjson writes the rows straight from numpy
    return map(b64encode_as_string, vectors.astype("<f4", copy=False))


def base64_results(vectors: Floats, notes: Sequence[WordNotes]) -> bytes:
    """`list_items` of each row's vector and notes, with all the rows encoded in one call."""
    size = 4 * vectors.shape[1]
    padding = -size % 3
    padded = np.zeros((len(vectors), size + padding), np.uint8)
    padded[:, :size] = vectors.astype("<f4", copy=False).view(np.uint8)
    width, encoded = 4 * (size + padding) // 3, b64encode(padded.data)
    # Where the zeros were encoded, base64 has its own padding.
    rows = np.ndarray(len(vectors), f"V{width - padding}", encoded, strides=width).tolist()
    closing = b"=" * padding + b'",'
    pieces = [b',{"vector":"', b"", closing + orjson.dumps(NO_NOTES)[1:]] * len(vectors)
    pieces[0], pieces[1::3] = b'{"vector":"', rows
    for row in compress(count(), map(is_not, notes, repeat(NO_NOTES))):
        pieces[3 * row + 2] = closing + orjson.dumps(notes[row])[1:]
    return b"".join(pieces)


def vector_bytes(dim: int, encoding: str) -> int:
    return 60 + dim * (13 if encoding == "float" else 6)


def list_items(items: list[Any]) -> bytes:
    """A JSON list without its brackets: a long reply is written a slice at a time, as `orjson.Fragment`s."""
    return orjson.dumps(items, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
