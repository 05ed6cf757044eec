"""Parquet files. This module needs the `parquet` extra."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from phrasevec.errors import UserError
from phrasevec.tables.rows import Row, TableError, Typed, value_of
from phrasevec.tables.text import refuse_other_kinds

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ModuleNotFoundError:
    raise UserError("Parquet needs pyarrow; install phrasevec with its `parquet` extra") from None

_ROWS_AT_ONCE = 1024


def read_parquet(path: Path) -> tuple[list[str], Iterator[Row]]:
    with path.open("rb") as file:
        if (head := file.read(4096))[:4] != b"PAR1":
            refuse_other_kinds(head, path)
    rows = _rows(path)
    return next(rows).cells, rows


def _rows(path: Path) -> Iterator[Row]:
    """The names of the columns come first."""
    try:
        with path.open("rb") as file, pq.ParquetFile(file) as table:
            yield Row(0, table.schema_arrow.names)
            count = 0
            for batch in table.iter_batches(_ROWS_AT_ONCE):
                for cells in zip(*map(_cells, batch.columns), strict=True):
                    count += 1
                    yield Row(count, list(cells))
    except (pa.ArrowException, OSError, OverflowError) as error:
        raise TableError(path, f"this is not a whole Parquet file: {error}") from None


def _cells(column: Any) -> list[str]:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    plain = column
    if pa.types.is_timestamp(column.type):  # Python has no nanoseconds
        plain = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    elif pa.types.is_float32(column.type):  # 0.1, not 0.10000000149
        plain = column.cast(pa.string()).cast(pa.float64())
    return [Typed.of(value, arrow_scalar=scalar) for value, scalar in zip(plain.to_pylist(), column, strict=True)]


class ParquetWriter:
    """A column's type is known only at its end, so rows are held until `close`. One of mixed types becomes text."""

    def __init__(self, file: BinaryIO, columns: Sequence[str]) -> None:
        self._file, self._names = file, columns
        self._texts: list[list[Any]] = [[] for _ in columns]
        self._values: list[list[Any]] = [[] for _ in columns]

    def write(self, rows: Iterable[Sequence[str]]) -> None:
        for i, cells in enumerate(zip(*rows, strict=True)):
            self._texts[i].append(pa.array([cell or None for cell in cells], pa.string()))
            self._values[i].append(_typed(cells))

    def close(self) -> None:
        pq.write_table(pa.table(list(map(_joined, self._values, self._texts)), names=self._names), self._file)


def _typed(cells: Sequence[str]) -> Any:
    scalars = [getattr(cell, "arrow_scalar", None) for cell in cells]
    try:
        if (kind := next((scalar.type for scalar in scalars if scalar is not None), None)) is not None:
            return pa.array([scalar if scalar is not None and scalar.is_valid else None for scalar in scalars], kind)
        values = list(map(value_of, cells))
        kinds = {type(value) for value in values if value is not None}
        return pa.array(values) if len(kinds) < 2 or kinds == {int, float} else None
    except (pa.ArrowException, OverflowError):
        return None


def _joined(values: Sequence[Any], texts: Sequence[Any]) -> Any:
    if values and all(part is not None for part in values):
        try:
            column = pa.concat_tables([pa.table({"": part}) for part in values], promote_options="permissive")[0]
            if column.type != pa.null():
                return column
        except pa.ArrowException:
            pass
    return pa.chunked_array(texts, pa.string())
