"""What an item's metadata, and a filter on it, may hold. A fault is a `ValueError`."""

from typing import Any

import orjson

from phrasevec.errors import excerpt

MOST_KEYS = 32
MOST_BYTES = 4096
_MOST_CHOICES = 10_000
_TYPES = (str, bool, int, float)


def check_metadata(entries: Any) -> Any:
    for key, value in _checked_keys(entries).items():
        if not isinstance(value, _TYPES):
            raise ValueError(f"metadata is flat, so {excerpt(key)} must be a string, a boolean or a number")
    if (size := len(orjson.dumps(entries))) > MOST_BYTES:
        raise ValueError(f"{size:,} bytes, but the limit is {MOST_BYTES:,}; keep the rest elsewhere, under the id")
    return entries


def check_filter(entries: Any) -> Any:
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
    if len(entries) > MOST_KEYS:
        raise ValueError(f"{len(entries):,} keys, but the limit is {MOST_KEYS}; send fewer")
    return entries
