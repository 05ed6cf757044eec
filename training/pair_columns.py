"""Finding the header of a file of pairs, and which columns hold its phrases and ratings."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, zip_longest
from pathlib import Path

from phrasevec.errors import excerpt
from phrasevec.tables.reading import Row, TableError

NUMBER = re.compile(r"[-+\u2212]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?\s?%?", re.IGNORECASE)

_PHRASE_NAME = re.compile(
    r"[ab]|[pstqw][12]|left|right|first|second|source|target|src|tgt|original|query|anchor|positive|candidate"
    r"|(?:first|second|left|right|source|target|original)?"
    r"(?:(?:para)?phrase|text|term|word|sent(?:ence)?|question|title|name|synonym|alias|variant|string|col(?:umn)?)"
    r"(?:[12ab]|one|two|left|right)?"
)
_HEADING = re.compile(
    rf"{_PHRASE_NAME.pattern}|\w+(?:phrase|text|term|title|name|description)"
    r"|meaning|definition|abbreviation|acronym|expansion|jargon|(?:short|long|full)form"
)
_SECOND_NAME = re.compile(
    r"(?:phrase|text|term|word|sent|sentence|question|title|name)?(?:b|2|right)|second\w*|target\w*"
    r"|paraphrase|positive|candidate|synonym|meaning|definition|expansion"
)
_RATING_NAME = re.compile(
    r"\w*(?:score|rating|similarity|relatedness|judge?ment)\w*|sim|label|gold|grade|similar|match"
    r"|is(?:duplicate|paraphrase|match|similar)"
)
_ID_NAME = re.compile(r"(?:pair|row|item|q|uu)?id[\dablr]?|index|no|nr|row|number|unnamed0")
_NO_VALUE = re.compile(r"na|nan|null|none|tbd|inf|div0|value|")
_MOST_TITLE_ROWS = 20
_CHOOSE = "choose with --columns FIRST,SECOND or --columns FIRST,SECOND,RATING, by name or number"


class PairTable:
    """The rows of a file below its title and header, all of one width."""

    def __init__(self, path: Path, rows: Sequence[Row], wanted: Sequence[str] = ()) -> None:
        self._path, self._wanted = path, wanted
        top = _header_row(rows, [_name(column) for column in wanted if not column.isdecimal()])
        if top is None:
            self.header, body = [], list(dropwhile(lambda row: _filled(row) < 2, rows))
        else:
            self.header, body = rows[top].cells, [row for row in rows[top + 1 :] if row.cells != rows[top].cells]
        if not body:
            raise TableError(path, "no pairs found; give two phrases a row, with a comma or a tab between them")
        self.width = len(self.header) or _usual_width(body)
        for line, cells in body:
            if any(cells[self.width :]):
                cause = f"{len(cells)} cells, where the table has {self.width}; quote any cell that holds the separator"
                raise TableError(path, cause, line)
        self.rows = [Row(line, (cells + [""] * self.width)[: self.width]) for line, cells in body]
        self._names = [_name(cell) for cell in self.header] or [""] * self.width

    def columns(self) -> list[int]:
        """The two phrases' columns, then the rating's if there is one."""
        if self._wanted:
            chosen = [self._find(column) for column in self._wanted]
            if len(chosen) not in (2, 3) or len(set(chosen)) < len(chosen):
                raise TableError(self._path, f"--columns takes two or three different columns; {_CHOOSE}")
            return chosen
        used = [column for column in range(self.width) if any(self.cells(column)) and not self._is_id(column)]
        numbers = [column for column in used if _mostly_numbers(self.cells(column))]
        ratings = self._named(used, _RATING_NAME) or numbers
        phrases = [column for column in used if column not in numbers + ratings]
        named = self._named(phrases, _PHRASE_NAME)
        if "target" not in self._names:  # then "source" says where a pair came from
            named = [column for column in named if self._names[column] != "source"]
        if len(named) == 2:
            phrases = named
        if len(phrases) != 2:
            raise TableError(self._path, f"expected two columns of phrases, found {self._list(phrases)}; {_CHOOSE}")
        if len(ratings) > 1:
            raise TableError(self._path, f"the rating could be in any of columns {self._list(ratings)}; {_CHOOSE}")
        seconds = self._named(phrases, _SECOND_NAME)
        return sorted(phrases, key=seconds.__contains__) + ratings

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def label(self, column: int) -> str:
        return excerpt(self.header[column]) if self._names[column] else str(column + 1)

    def _list(self, columns: Sequence[int]) -> str:
        return ", ".join(map(self.label, columns[:10])) or "none"

    def _named(self, columns: Sequence[int], pattern: re.Pattern[str]) -> list[int]:
        return [column for column in columns if pattern.fullmatch(self._names[column])]

    def _find(self, wanted: str) -> int:
        if _name(wanted) and self._names.count(_name(wanted)) == 1:
            return self._names.index(_name(wanted))
        if wanted.isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        raise TableError(self._path, f"no single column {excerpt(wanted)}; there are {self._list(range(self.width))}")

    def _is_id(self, column: int) -> bool:
        """Named as one or, with no name, counting the rows from the left edge."""
        if name := self._names[column]:
            return bool(_ID_NAME.fullmatch(name))
        cells = self.cells(column)
        if column > 0 or not all(cell.isdecimal() for cell in cells):
            return False
        return bool(self.header) or (len(cells) > 1 and sorted(set(cells), key=lambda c: (len(c), c)) == cells)


def to_number(cell: str) -> float:
    """For a cell that matches `NUMBER`."""
    number = float(cell.rstrip("%").replace(",", ".").replace("\u2212", "-"))
    return number / 100 if cell.endswith("%") else number


def _header_row(rows: Sequence[Row], names: Sequence[str]) -> int | None:
    """A header names its columns as we know them, or has a word above a column of numbers. Titles are narrower."""
    numeric = [_mostly_numbers(column) for column in zip_longest(*(row.cells for row in rows[-200:]), fillvalue="")]
    found, widest = None, 1
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if _filled(row) <= widest:
            continue
        widest, own = _filled(row), [_name(cell) for cell in row.cells]
        if any(NUMBER.fullmatch(cell) for cell in row.cells):
            is_numbering = "".join(row.cells) in ("01", "012")  # as pandas names columns
            return index if is_numbering else found
        if (
            (names and set(names) <= set(own))
            or sum(bool(_HEADING.fullmatch(name)) for name in own) >= 2
            or any(_RATING_NAME.fullmatch(name) or _ID_NAME.fullmatch(name) for name in own if widest > 2)
            or any(is_number and _is_word(name) for is_number, name in zip(numeric, own, strict=False))
        ):
            found = index
    return found


def _usual_width(rows: Sequence[Row]) -> int:
    """The narrower on a tie, so that a separator left unquoted is reported on its own line."""
    counts = Counter(len(row.cells) for row in rows)
    return max(sorted(counts), key=counts.__getitem__)


def _mostly_numbers(cells: Sequence[str]) -> bool:
    numbers = [bool(NUMBER.fullmatch(cell)) for cell in cells if cell]
    return 2 * sum(numbers) >= len(numbers) > 0


def _is_word(name: str) -> bool:
    return name[:1].isalpha() and not _NO_VALUE.fullmatch(name)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())
