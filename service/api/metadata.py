"""Checking an item's metadata, and the filters on it."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, TypeAlias

import orjson
from pydantic import Field, PlainValidator

from service.collections.items import Item, Value
from service.errors import InputError, excerpt

_MOST_KEYS = 32
_MOST_BYTES = 4096
_MOST_CHOICES = 10_000
_TYPES = (str, bool, int, float)


def check_metadata(entries: Any) -> Any:
    for key, value in _checked_keys(entries).items():
        if not isinstance(value, _TYPES):
            raise ValueError(f"metadata is flat, so {excerpt(key)} must be a string, a boolean or a number")
    if (size := len(orjson.dumps(entries))) > _MOST_BYTES:
        raise ValueError(f"{size:,} bytes, but the limit is {_MOST_BYTES:,}; keep the rest elsewhere, under the id")
    return entries


def _filter(entries: Any) -> Any:
    choices = {key: value if isinstance(value, list) else [value] for key, value in _checked_keys(entries).items()}
    if (count := sum(map(len, choices.values()))) > _MOST_CHOICES:
        raise ValueError(f"{count:,} values, but the limit is {_MOST_CHOICES:,}; send fewer")
    for key, values in choices.items():
        if not all(isinstance(value, _TYPES) for value in values):
            raise ValueError(f"{excerpt(key)} must be a string, a boolean, a number, or a list of those")
    return entries


def _checked_keys(entries: Any) -> dict[str, Any]:
    if not isinstance(entries, dict):
        raise ValueError("expected a JSON object")
    if len(entries) > _MOST_KEYS:
        raise ValueError(f"{len(entries):,} keys, but the limit is {_MOST_KEYS}; send fewer")
    return entries


_Entries: TypeAlias = dict[str, Value]
_Conditions: TypeAlias = dict[str, Value | list[Value]]
Metadata: TypeAlias = Annotated[
    _Entries,
    PlainValidator(check_metadata, json_schema_input_type=_Entries),
    Field(description=f"Up to {_MOST_KEYS} keys, and {_MOST_BYTES:,} bytes as JSON."),
]
Filter: TypeAlias = Annotated[_Conditions, PlainValidator(_filter, json_schema_input_type=_Conditions)]


def refuse_rounded_integers(items: Iterable[Item], body: bytes) -> None:
    """orjson reads an integer beyond 64 bits as the nearest float. Only the body can tell that from a large float."""
    values = (value for item in items for value in item["metadata"].values())
    if any(isinstance(value, float) and abs(value) >= 2**63 for value in values):
        for i, item in enumerate(json.loads(body)["items"]):
            for key, value in item.get("metadata", {}).items():
                if isinstance(value, int) and not -(2**63) <= value < 2**64:
                    message = f"{excerpt(key)} does not fit in 64 bits; send it as a string"
                    raise InputError(message, param=f"items[{i}].metadata")
