"""Delimited files as people save them, a row at a time. What a header is, `table` decides."""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from phrasevec.errors import UserError

STANDARD_INPUT = Path("-")
SAMPLE_LINES = 200
SEPARATORS = "\t;,|"  # the earlier wins a tie
NO_SEPARATOR = "\x1f"  # no text holds it, so each row is one cell

_THOUSANDS = re.compile(r"[^,]*\d(,\d{3})+ [^,]*")  # 1,000 piece puzzle
_EXCEL_HINT = re.compile(r"sep=([\t;,|])\s*", re.IGNORECASE)


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]


class TableError(UserError):
    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{place(path, line)}: {cause}")


def place(path: Path, line: int | None = None) -> str:
    name = "standard input" if path == STANDARD_INPUT else str(path)
    return f"{name}, line {line}" if line else name


def read_rows(path: Path, separator: str | None = None) -> Iterator[Row]:
    """The rows that hold anything, with no space around their cells."""
    lines = read_lines(path)
    sample = list(islice(lines, SAMPLE_LINES))
    return split_rows(chain(sample, lines), separator or find_separator(sample), path)


def read_lines(path: Path) -> Iterator[str]:
    """Every line with its ending, be that LF, CRLF or CR."""
    piped = path == STANDARD_INPUT
    count = 0
    with open(sys.stdin.fileno() if piped else path, encoding="utf-8-sig", newline="", closefd=not piped) as file:
        try:
            for line in file:
                count += 1
                yield line
        except UnicodeDecodeError as error:
            count += error.object[: error.start].count(b"\n")
            raise TableError(path, 'this is not UTF-8 text; save the file as "CSV UTF-8"', count + 1) from None


def split_rows(lines: Iterable[str], separator: str, path: Path) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells) and not (start == 1 and _EXCEL_HINT.fullmatch(separator.join(cells) + "\n")):
                yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell has over {csv.field_size_limit():,} characters; is a closing quote missing?"
        else:
            cause = 'a quote opens a cell and does not end it; quote the whole cell, and write " inside it as ""'
        raise TableError(path, cause, start) from None


def find_separator(sample: Sequence[str], *, trust_first_row: bool = True) -> str:
    """The separator that gives most rows one width, or `NO_SEPARATOR` for a single column.

    A list of phrases has commas too, so a separator must split most rows with no space after it,
    or else split the first row.
    """
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        return hint[1]

    def fit(separator: str) -> int:
        rows = _loose_rows(sample, separator)
        split = [row for row in rows if len(row) > 1]
        tight = sum(not _THOUSANDS.fullmatch(separator.join(row)) and row[1][:1] != " " for row in split)
        if (tight > 1 and 2 * tight >= len(rows)) or (trust_first_row and rows and len(rows[0]) > 1):
            return max(Counter(map(len, split)).values())
        return 0

    return max(NO_SEPARATOR + SEPARATORS, key=fit)


def _loose_rows(sample: Sequence[str], separator: str) -> list[list[str]]:
    try:
        return [row for row in csv.reader(sample, delimiter=separator) if "".join(row).strip()]
    except csv.Error:  # `split_rows` will say where
        return []
