"""Where a command's results go: a file that appears whole or not at all, a pipe, or a person's terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import orjson
from rich.cells import cell_len

from phrasevec.errors import UserError
from phrasevec.files import replacing
from phrasevec.search.index import SCORE_DECIMALS
from phrasevec.tables.rows import Typed
from phrasevec.tables.writing import RowWriter, check_table_name, table_writer, write_delimited


def check_destination(out: Path | None, *inputs: Path | None) -> None:
    """Before the work, not after it."""
    if out is None or not out.exists():
        return
    if out.is_dir():
        raise UserError(f"--out: {out} is a folder; name a file")
    if out.is_file() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise UserError(f"--out: {out} is also an input, which would be lost; name another file")


@contextmanager
def opened(out: Path | None) -> Iterator[BinaryIO]:
    if out is None or out == Path("-"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()  # here a closed pipe ends the command quietly; at exit it would not
    elif out.exists() and not out.is_file():  # a device or a named pipe
        with out.open("wb") as file:
            yield file
    else:
        with replacing(out.resolve()) as draft, draft.open("wb") as file:
            yield file


@contextmanager
def opened_table(out: Path | None, columns: Sequence[str], *, escape: bool) -> Iterator[RowWriter]:
    check_table_name(out or Path())
    with opened(out) as file, table_writer(file, out or Path(), columns, escape=escape) as write:
        yield write


def write_json_lines(file: BinaryIO, records: Iterable[object]) -> None:
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    file.write(b"".join(orjson.dumps(record, option=options) for record in records))


def write_answers(file: BinaryIO, rows: Sequence[Sequence[str]], *, escape: bool) -> None:
    """Aligned for a person, and separated by tabs for a program."""
    if not file.isatty():
        write_delimited(file, rows, "\t", escape=escape)
        return
    shown = [["".join(c if c.isprintable() else " " for c in cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        file.write("  ".join(padded).rstrip().encode() + b"\n")


def written_score(score: float) -> str:
    return Typed.of(round(float(score), SCORE_DECIMALS), f"{score:z.{SCORE_DECIMALS}f}")
