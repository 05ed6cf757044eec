"""JSON Lines: an object a line, whose keys are the columns."""

import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from phrasevec.tables.rows import Dialect, Row, TableError, Typed, value_of
from phrasevec.tables.text import read_lines


def read_json_lines(path: Path, dialect: Dialect) -> tuple[list[str], Iterator[Row]]:
    """The file is read twice, since any line may bring a new key."""
    keys = list({key: None for _, record in _records(path, dialect) for key in record})
    return keys, (Row(line, [_cell(record.get(key)) for key in keys]) for line, record in _records(path, dialect))


def _records(path: Path, dialect: Dialect) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(read_lines(path, dialect), 1):
        if number > (dialect.skip_rows or 0) and line.strip():
            try:
                record = json.loads(line)  # orjson would round a long id
                json.dumps(record, ensure_ascii=False).encode()
            except (ValueError, RecursionError) as error:
                raise TableError(path, f"this is not valid JSON: {getattr(error, 'msg', error)}", number) from None
            if not isinstance(record, dict | str):
                raise TableError(path, 'expected an object, such as {"text": "head chef"}', number)
            yield number, record if isinstance(record, dict) else {"text": record}


def _cell(value: object) -> str:
    return value.strip() if isinstance(value, str) and value else Typed.of(value)


def write_json_lines(file: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    records = (dict(zip(columns, map(_json_value, cells), strict=True)) for cells in rows)
    file.write(b"".join(orjson.dumps(record, default=str, option=orjson.OPT_APPEND_NEWLINE) for record in records))


def _json_value(cell: str) -> object:
    value = value_of(cell)
    if isinstance(value, list | dict):  # JSON has no NaN
        return orjson.Fragment(json.dumps(json.loads(cell, parse_constant=lambda _: None), ensure_ascii=False))
    if isinstance(value, int | Decimal):  # as it reads, with every digit
        return orjson.Fragment(str(cell))
    return value if value is None or isinstance(value, str | float) else str(cell)
