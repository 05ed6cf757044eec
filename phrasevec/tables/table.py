"""A file of phrases: a table with named columns, or a plain list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from phrasevec.errors import excerpt
from phrasevec.tables.header import USUAL_NAMES, distinct_names, phrase_columns, positions, title_rows
from phrasevec.tables.reading import (
    NO_SEPARATOR,
    SAMPLE_LINES,
    SEPARATORS,
    STANDARD_INPUT,
    Row,
    TableError,
    find_separator,
    read_lines,
    split_rows,
)

_MOST_NAMES_SHOWN = 12


class NoSuchColumnError(TableError):
    pass


class Dialect(NamedTuple):
    separator: str | None = None
    has_header: bool = True


@dataclass
class Table:
    path: Path
    columns: list[str]
    rows: Iterator[Row]  # each as wide as `columns`; they can be read once
    text_columns: list[int] = field(default_factory=lambda: [0])  # together they hold the phrase
    guesses: list[str] = field(default_factory=list)  # for the user to check

    def phrase(self, row: Row) -> str:
        return " ".join([row.cells[i] for i in self.text_columns if row.cells[i]])

    def find(self, name: str, flag: str) -> int:
        if found := positions(self.columns, [name]):
            return found[0]
        cause = f"no column is called {excerpt(name)}; give {flag} one of {_listed(self.columns)}"
        raise NoSuchColumnError(self.path, cause)


def open_table(
    path: Path, dialect: Dialect, column: str | None, flag: str = "--column", *, likely: str | None = None
) -> Table:
    """`column` must be there, and `flag` is how the user names it. `likely` is used if it is there."""
    lines = read_lines(path)
    head = list(islice(lines, SAMPLE_LINES))
    lines = chain(head, lines)
    if not any(line.strip().strip(SEPARATORS) for line in head):
        raise TableError(path, "the file is empty")
    if _is_plain_list(path, head, dialect, column or likely):
        entries = (Row(number, [text]) for number, line in enumerate(lines, 1) if (text := line.strip()))
        table = Table(path, ["text"], entries)
        if dialect == Dialect() and _could_be_a_table(head):
            table.guesses.append(f"each line is read as one phrase; if the first is a header, give {flag}")
        return table

    rows = split_rows(lines, dialect.separator or find_separator(head), path)
    sample = list(islice(rows, SAMPLE_LINES))
    if not sample:
        raise TableError(path, "the file is empty")
    if dialect.has_header:
        titles = title_rows(sample, column or likely)
        header, sample = sample[titles], sample[titles + 1 :]
    else:
        titles, header = 0, Row(0, [""] * len(sample[0].cells))
    # Spreadsheets pad rows with empty cells, which are no columns.
    width = max(i + 1 for row in [header, *sample] for i, cell in enumerate(row.cells[: len(header.cells)]) if cell)
    columns = distinct_names(header.cells[:width])
    table = Table(path, columns, _fitted(chain(sample, rows), width, path))
    if titles:
        table.guesses.append(f"the header is on line {header.line}; what is above it is left out")
    if likely and positions(columns, [likely]):
        column = column or likely
    chosen = table.find(column, flag) if column else _only_phrase_column(table, sample, flag)
    table.text_columns = [chosen]
    if len(same := positions(header.cells, [columns[chosen]])) > 1:
        cause = f"{len(same)} columns are called {excerpt(columns[chosen])}; rename all but one"
        raise TableError(path, cause, header.line)
    if len(columns) > 1 and not column:
        table.guesses.append(f"the phrases are in column {excerpt(columns[chosen])}")
    could_be_a_row = len(columns) == 1 or any(map(str.isdigit, columns))
    if dialect.has_header and could_be_a_row and not column and not positions(columns, USUAL_NAMES):
        name = excerpt(columns[chosen])
        table.guesses.append(f"{name} is read as the header; if it is a phrase, give --no-header")
    return table


def _is_plain_list(path: Path, head: Sequence[str], dialect: Dialect, column: str | None) -> bool:
    """A pipe or a .txt file has a phrase on each line, unless it has columns or starts with the column's name."""
    if path != STANDARD_INPUT and path.suffix.lower() not in ("", ".txt"):
        return False
    first_cells = re.split(f"[{SEPARATORS}]", next(filter(str.strip, head)).replace('"', ""))
    if column and positions(first_cells, [column]):
        return False
    return (dialect.separator or find_separator(head, trust_first_row=False)) == NO_SEPARATOR


def _could_be_a_table(head: Sequence[str]) -> bool:
    return len(head) > 1 and (find_separator(head) != NO_SEPARATOR or bool(positions(head[:1], USUAL_NAMES)))


def _only_phrase_column(table: Table, sample: Sequence[Row], flag: str) -> int:
    found = phrase_columns(table.columns, sample)
    if len(found) != 1:
        names = _listed([table.columns[i] for i in found] or table.columns)
        raise TableError(table.path, f"it is not clear which column holds the phrases; give {flag} one of {names}")
    return found[0]


def _fitted(rows: Iterable[Row], width: int, path: Path) -> Iterator[Row]:
    for line, cells in rows:
        if extra := next(filter(None, cells[width:]), None):
            remedy = "name its column in the header, or quote the cell that holds a separator"
            raise TableError(path, f"{excerpt(extra)} is past the last column; {remedy}", line)
        yield Row(line, cells[:width] + [""] * (width - len(cells)))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(excerpt, names[:_MOST_NAMES_SHOWN])) + ", ..." * (len(names) > _MOST_NAMES_SHOWN)
