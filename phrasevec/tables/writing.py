"""Delimited files that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from phrasevec.text.tokeniser import normalise

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?%?|-", re.IGNORECASE)


def write_rows(file: BinaryIO, rows: Iterable[Iterable[str]], separator: str = ",") -> None:
    text = io.StringIO()
    # csv quotes a line break only if it is in the line ending, so the ending is shortened afterwards.
    writer = csv.writer(text, delimiter=separator, lineterminator="\r\n")
    for row in rows:
        writer.writerow(map(as_text, row))
        text.seek(text.tell() - 2)
        text.write("\n")
        text.truncate()
    file.write(text.getvalue().encode())


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe stops it."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell) else cell


def as_written(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def prefixed(names: Sequence[str], beside: Sequence[str], prefix: str) -> list[str]:
    """`names`, with `prefix` on those that clash with a name in `beside`."""
    clashing = set(map(normalise, beside))
    taken = clashing | set(map(normalise, names))
    result = []
    for name in names:
        if normalise(name) in clashing:
            while normalise(name) in taken:
                name = prefix + name
            taken.add(normalise(name))
        result.append(name)
    return result
