"""An item, and the hashes by which it is found. They are stored, so none may ever change."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NotRequired, TypeAlias, TypedDict

import orjson

from phrasevec.text.phrase import Arcs, Phrase
from phrasevec.text.tokeniser import normalise

Value: TypeAlias = str | bool | int | float


class Item(TypedDict):
    """Stored as JSON, just as it is listed: so it can hold anything, even the NUL that PostgreSQL's text cannot."""

    id: str
    text: str
    metadata: dict[str, Value]
    tokens: NotRequired[list[dict[str, Any]]]


# Stands for an item whose stored form cannot be read. It keeps that item's place, and is left out of every reply.
DAMAGED: Item = {"id": "", "text": "\N{REPLACEMENT CHARACTER}", "metadata": {}}


def phrase_of(item: Item) -> str | Phrase:
    """The item was checked when it came in."""
    if not (tokens := item.get("tokens")):
        return item["text"]
    tags = [token["pos"] for token in tokens] if "pos" in tokens[0] else None
    arcs = None
    if "head" in tokens[0]:
        heads = [token["head"] - 1 if token["head"] else word for word, token in enumerate(tokens)]
        arcs = Arcs(heads, [token["relation"] for token in tokens])
    return Phrase([normalise(token["text"]) for token in tokens], tags, arcs)


def hash64(*parts: Value) -> int:
    return int.from_bytes(blake2b(orjson.dumps(parts), digest_size=8).digest(), "little", signed=True)


def form_of(text: str) -> int:
    """The same for texts that are the same once normalised."""
    return hash64(normalise(text))


@lru_cache(maxsize=4096, typed=True)
def facet(key: str, value: Value) -> int:
    """A metadata entry under typed equality: 1 is 1.0, but neither "1" nor true."""
    whole = isinstance(value, float) and value.is_integer() and -(2**63) <= value < 2**64
    return hash64(key, int(value) if whole else value)


def wanted_facets(conditions: Mapping[str, Value | Sequence[Value]]) -> dict[str, list[int]]:
    """A filter as the facets that satisfy each of its keys."""
    return {
        key: [facet(key, value) for value in ([wanted] if isinstance(wanted, Value) else wanted)]
        for key, wanted in conditions.items()
    }
