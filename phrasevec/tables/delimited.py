"""CSV and its kin: finding the separator, splitting lines into cells, and writing them."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from phrasevec.progress import say
from phrasevec.tables.cells import is_column_words
from phrasevec.tables.limits import Ceilings, ceilings, check_columns
from phrasevec.tables.rows import Row, TableError, extension, place

SEPARATORS = ("\t", ";", ",", "|||", "|")  # the earlier wins a tie
NO_SEPARATOR = "\x1f"  # no text holds it, so each row is one cell

_COMMA_IN_A_NUMBER = re.compile(r"[^,]*\d(,\d{3})+ [^,]*|[^,]* \d+,\d+ ?[^\d\s,][^,]*")  # 1,000 cuts; cola 1,5 l
_EXCEL_HINT = re.compile(r"sep=([\t;,|])\s*", re.IGNORECASE)
_ENDS_IN_INCHES = re.compile(r'\b\d{1,2}([.,]\d)?"(\W|$)')
_UNCLOSED = 'a quote opens a cell and does not end it; quote the whole cell, and write " inside it as ""'

# This limit is the whole process's, so it is only raised.
csv.field_size_limit(max(csv.field_size_limit(), 2 * Ceilings().row_characters))


class JoinedLines(NamedTuple):
    """A row that takes several lines, or might have, since a quoted cell holds a line break."""

    path: Path
    line: int
    span: int
    doubt: str | None  # if the lines may have been meant the other way


OnJoined: TypeAlias = Callable[[JoinedLines], None]


def say_doubt(joined: JoinedLines) -> None:
    if joined.doubt:
        say(f"{place(joined.path, joined.line)}: {joined.doubt}")


def find_separator(sample: Sequence[str], *, trust_first_row: bool = True) -> str:
    """Find the separator that puts most lines in rows of one width, or `NO_SEPARATOR` for a single column.

    A list of phrases has commas too, so a separator must split most rows with no space after it,
    or split most rows starting with the names of columns, or else split the first row.
    """
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        return hint[1]

    def fit(separator: str) -> int:
        spanned = [(row, span) for row, span in _loose_rows(sample, separator) if "".join(row).strip()]
        rows = [row for row, _ in spanned]
        split = [row for row in rows if len(row) > 1 and not _COMMA_IN_A_NUMBER.fullmatch(separator.join(row))]
        tight = sum(separator == "|||" or row[1][:1] != " " for row in split)
        is_headed = 2 * len(split) > len(rows) and all(map(is_column_words, split[0]))
        if (tight > 1 and 2 * tight >= len(rows)) or is_headed or (trust_first_row and split and split[0] is rows[0]):
            # Were rows counted, the lines of one quoted cell could outvote the table around it.
            return max(Counter(len(row) for row, span in spanned if len(row) > 1 for _ in range(span)).values())
        return 0

    return max((NO_SEPARATOR, *SEPARATORS), key=fit)


def _loose_rows(sample: Sequence[str], separator: str) -> list[tuple[list[str], int]]:
    """Give each row's cells, and how many lines it takes."""
    if separator != "|||" and any(separator in line for line in sample):
        reader, rows, start = csv.reader(sample, delimiter=separator), [], 0
        with suppress(csv.Error):  # `split_rows` will say where
            for cells in reader:
                rows.append((cells, reader.line_num - start))
                start = reader.line_num
            return rows
    return [(line.split(separator), 1) for line in sample]


def split_rows(
    lines: Iterable[str], separator: str, path: Path, first_line: int = 1, on_joined: OnJoined = say_doubt
) -> Iterator[Row]:
    """The rows that hold anything, with no space around their cells."""
    source, number = _Lines(lines), first_line
    widest = narrowest = 0  # the narrowest row since the widest, so that titles do not count
    for line in source:
        if '"' in line and separator != "|||":
            cells, span = _quoted_row(line, source, separator, path, number, on_joined)
        else:
            cells, span = line.split(separator), 1
        check_columns(path, len(cells), number)
        cells = [cell.strip() for cell in cells]
        if any(cells) and not (number == 1 and _EXCEL_HINT.fullmatch(line)):
            if len(cells) < narrowest and not source.last.endswith(("\n", "\r")):
                cause = f"the file seems cut short, since it ends after {len(cells)} of this row's {narrowest} cells"
                raise TableError(path, f"{cause}; if it is whole, end this line with a line break", number)
            narrowest = len(cells) if len(cells) > widest else min(narrowest, len(cells))
            widest = max(widest, len(cells))
            yield Row(number, cells)
        number += span


class _Lines:
    """Lines that can be put back."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self.returned: deque[str] = deque()
        self.last = ""

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        self.last = self.returned.popleft() if self.returned else next(self._lines)
        return self.last


def _quoted_row(
    line: str, source: _Lines, separator: str, path: Path, number: int, on_joined: OnJoined
) -> tuple[list[str], int]:
    """Its cells, and how many lines it takes. Tabs are often written with no quoting, so there a quote may be text."""
    taken, has_tabs = [line], separator == "\t" or extension(path) == ".tsv"
    longest = ceilings().row_characters
    too_long = f"a row has over {longest:,} characters, which is the limit; or a closing quote is missing"

    def lines() -> Iterator[str]:
        yield line
        length = len(line)
        # Lines that were put back have been searched for a closing quote, and each search again would be quadratic.
        for following in () if source.returned else source:
            taken.append(following)
            if (length := length + len(following)) > longest:
                raise csv.Error(too_long)
            yield following

    def as_typed() -> tuple[list[str], int]:
        source.returned.extendleft(reversed(taken[1:]))
        source.last = line
        return line.split(separator), 1

    try:
        cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        if has_tabs:
            return as_typed()
        raise TableError(path, too_long if str(error) == too_long else _UNCLOSED, number) from None
    if len(taken) > 1:
        are_whole_rows = all(one.count(separator) == len(cells) - 1 for one in taken if one.strip())
        # Stray quotes would not wrap every cell of a row of several.
        wrapped = separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
        is_quoted = len(cells) > 1 and wrapped == "".join(taken).rstrip("\r\n")
        may_be_text = (separator == "\t" and len(cells) > 1) or _ENDS_IN_INCHES.search(taken[-1])
        is_stray = are_whole_rows and may_be_text and not is_quoted
        if is_stray and has_tabs:
            doubt = (
                f"{len(taken)} lines with quotes are read as separate rows; if they are one, quote each of its cells"
            )
            on_joined(JoinedLines(path, number, 1, doubt))
            return as_typed()
        is_doubtful = is_stray or (has_tabs and not is_quoted and any("\t" in cell and "\n" in cell for cell in cells))
        remedy = 'if they are separate rows, quote the cell and write its " as ""'
        doubt = f"a quote joins {len(taken)} lines into one row; {remedy}"
        on_joined(JoinedLines(path, number, len(taken), doubt if is_doubtful else None))
    return cells, len(taken)


def write_rows(file: BinaryIO, rows: Iterable[Iterable[str]], separator: str = ",") -> None:
    text = io.StringIO()
    # csv quotes a line break only if it is in the line ending, so the ending is shortened afterwards.
    plain = csv.writer(text, delimiter=separator, lineterminator="\r\n")
    quoted = csv.writer(text, delimiter=separator, lineterminator="\r\n", quoting=csv.QUOTE_ALL)
    for row in map(list, rows):
        # The lines of a lone quoted cell with tabs in it could pass for rows with stray quotes.
        (quoted if separator == "\t" and any("\t" in cell for cell in row) else plain).writerow(row)
        text.seek(text.tell() - 2)
        text.write("\n")
        text.truncate()
    file.write(text.getvalue().encode())
