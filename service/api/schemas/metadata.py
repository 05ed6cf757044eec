"""Metadata and filters as fields of a request."""

import json
from collections.abc import Iterable
from typing import Annotated, TypeAlias

from pydantic import Field, PlainValidator

from phrasevec.errors import InputError, excerpt
from service.collections.items import Item, Value
from service.collections.metadata import MOST_BYTES, MOST_KEYS, check_filter, check_metadata

_Entries: TypeAlias = dict[str, Value]
_Conditions: TypeAlias = dict[str, Value | list[Value]]
Metadata: TypeAlias = Annotated[
    _Entries,
    PlainValidator(check_metadata, json_schema_input_type=_Entries),
    Field(description=f"Up to {MOST_KEYS} keys, and {MOST_BYTES:,} bytes as JSON."),
]
Filter: TypeAlias = Annotated[_Conditions, PlainValidator(check_filter, json_schema_input_type=_Conditions)]


def refuse_rounded_integers(items: Iterable[Item], body: bytes) -> None:
    """orjson reads an integer beyond 64 bits as the nearest float. Only the body can tell that from a large float."""
    values = (value for item in items for value in item["metadata"].values())
    if any(isinstance(value, float) and abs(value) >= 2**63 for value in values):
        for i, item in enumerate(json.loads(body)["items"]):
            for key, value in item.get("metadata", {}).items():
                if isinstance(value, int) and not -(2**63) <= value < 2**64:
                    message = f"{excerpt(key)} does not fit in 64 bits; send it as a string"
                    raise InputError(message, param=f"items[{i}].metadata")
