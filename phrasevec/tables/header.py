"""Which row names the columns, and which column holds the phrases."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from phrasevec.tables.reading import Row
from phrasevec.text.tokeniser import normalise

USUAL_NAMES = ("text", "phrase", "query", "title", "name", "label")
_MOST_TITLE_ROWS = 20


def title_rows(rows: Sequence[Row], column: str | None = None) -> int:
    """How many of a file's first rows stand above its header: a title, export details, group names."""
    top = rows[: _MOST_TITLE_ROWS + 1]
    if not top:
        return 0
    width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    if width == 1:  # a title then looks like any other row, except that a gap follows it
        start = 0
        names = [column] if column else USUAL_NAMES
        places = [i for i, row in enumerate(top) if column or i == 0 or row.line > top[i - 1].line + 1]
    else:
        start = _narrow_rows(rows, width)
        names = [column] if column else USUAL_NAMES
        above = [i for i in range(start) if column or _heads_sparse_rows(rows[i:], width)]
        places = [*range(start, len(top) if column else start + 1), *above]
    return next((i for i in places if positions(top[i].cells, names)), start)


def _heads_sparse_rows(rows: Sequence[Row], width: int) -> bool:
    """A header with unnamed columns looks like a title, but no gap follows it, and many rows are as narrow."""
    first, *below = rows
    narrow = sum(_filled(row) <= _filled(first) for row in below)
    return len(first.cells) == width and below[0].line == first.line + 1 and 4 * narrow >= len(below)


def _filled(row: Row) -> int:
    # pandas and R leave the name of the first column empty.
    return 1 + sum(map(bool, row.cells[1:]))


def _narrow_rows(rows: Sequence[Row], width: int) -> int:
    filled = list(map(_filled, rows))
    fitting = sorted(count for count, row in zip(filled, rows, strict=True) if len(row.cells) <= width)
    full = fitting[3 * len(fitting) // 4]  # not the fullest, which may hold a stray note
    titles = 0
    for i, (row, below) in enumerate(pairwise(rows[: _MOST_TITLE_ROWS + 1])):
        if filled[i] >= full:
            break
        if below.line > row.line + 1 or (i == titles and 2 * filled[i] <= full):
            titles = i + 1
    return titles


def positions(cells: Sequence[str], names: Collection[str]) -> list[int]:
    """Where any of `names` is, whatever its case and spacing."""
    wanted = set(map(normalise, names))
    return [i for i, cell in enumerate(cells) if normalise(cell) in wanted]


def distinct_names(cells: Sequence[str]) -> list[str]:
    """A column with no name is `column_3`, and the second called `city` is `city_2`."""
    taken = set(map(normalise, cells))
    seen, names = set(), []
    for position, cell in enumerate(cells, 1):
        name = cell
        if not cell or normalise(cell) in seen:
            stem = name = cell or f"column_{position}"
            copies = 1
            while normalise(name) in taken:
                copies += 1
                name = f"{stem}_{copies}"
            taken.add(normalise(name))
        seen.add(normalise(name))
        names.append(name)
    return names


def phrase_columns(columns: Sequence[str], rows: Sequence[Row]) -> list[int]:
    """The columns that could be meant: those with a usual name, or else those of words."""
    if len(columns) == 1:
        return [0]
    return positions(columns, USUAL_NAMES) or [
        i for i in range(len(columns)) if _holds_words([cell for row in rows for cell in row.cells[i : i + 1] if cell])
    ]


def _holds_words(cells: Sequence[str]) -> bool:
    """Not numbers, dates, codes or addresses."""

    def is_words(cell: str) -> bool:
        return any(sum(map(str.isalpha, word)) > len(word) / 2 and "://" not in word for word in cell.split())

    return 2 * sum(map(is_words, cells)) > len(cells)
