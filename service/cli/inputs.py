"""Where a command's phrases come from: its arguments, a file or a pipe."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from phrasevec.errors import UserError, excerpt
from phrasevec.progress import say, track
from phrasevec.tables.header import positions
from phrasevec.tables.reading import STANDARD_INPUT, Row, place, read_lines
from phrasevec.tables.table import Dialect, Table, open_table


class Entry(NamedTuple):
    text: str
    place: str  # for messages


def read_table(
    path: Path, dialect: Dialect, columns: Sequence[str], flag: str = "--column", *, likely: Sequence[str] = ()
) -> Table:
    """Open a table, and say what was guessed about it. With no `columns`, the `likely` ones are used if it has them."""
    table = open_table(path, dialect, next(iter(columns), None), flag, likely=next(iter(likely), None))
    if columns or any(positions(table.columns, [name]) for name in likely):
        table.text_columns = list(dict.fromkeys(table.find(name, flag) for name in columns or likely))
    for guess in table.guesses:
        say(f"{place(path)}: {guess}")
    return table


def named(column: str | None) -> list[str]:
    return [column] if column else []


def tracked_rows(table: Table, doing: str, out: Path | None) -> Iterator[Row]:
    if out is None and sys.stdout.isatty():  # the results would run through the bar
        return table.rows
    # A pipe can be read only once, so its length stays unknown.
    is_file = table.path != STANDARD_INPUT and table.path.is_file()
    total = sum(1 for _ in read_lines(table.path)) if is_file and sys.stderr.isatty() else None
    return track(table.rows, doing, total)


def entry_of(table: Table, row: Row) -> Entry:
    return Entry(table.phrase(row), place(table.path, row.line))


def typed(texts: Sequence[str], noun: str) -> list[Entry]:
    for number, text in enumerate(texts, 1):
        try:
            text.encode()
        except UnicodeEncodeError:
            raise UserError(f"{noun} {number}: this is not UTF-8 text; use a UTF-8 locale") from None
        if text.lower().endswith((".csv", ".tsv", ".txt")) and " " not in text:
            say(f"{excerpt(text)} is read as a phrase; to read a file, use --input")
    return [Entry(text, f"{noun} {number}") for number, text in enumerate(texts, 1)]


def typed_or_read(
    texts: Sequence[str] | None,
    noun: str,
    path: Path | None,
    dialect: Dialect,
    column: str | None,
    out: Path | None = None,
) -> Iterable[Entry]:
    """The arguments, or else the file, or else standard input."""
    if texts and path:
        raise UserError(f"give each {noun} as an argument or in --input, not both")
    if texts:
        return typed(texts, noun)
    if path is None and sys.stdin.isatty():
        raise UserError(f"give a {noun} as an argument, in a file with --input, or through a pipe")
    table = read_table(path or STANDARD_INPUT, dialect, named(column))
    return (entry_of(table, row) for row in tracked_rows(table, "Composing", out))
