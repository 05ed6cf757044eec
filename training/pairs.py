"""Users' paraphrases and rated pairs."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from phrasevec.errors import excerpt
from phrasevec.progress import say
from phrasevec.reader import MAX_CHARACTERS, MAX_TOKENS
from phrasevec.tables.cells import ANSWERS, NUMBER, to_number
from phrasevec.tables.pairs import column_label, pair_columns
from phrasevec.tables.rows import Dialect, Row, TableError
from phrasevec.tables.table import Expect, Table, read_table
from phrasevec.text.tokeniser import tokenise
from training.evaluation.benchmarks import RatedPair

_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class Pairs(NamedTuple):
    phrases: list[tuple[str, str]]
    ratings: list[float] | None  # None for paraphrases: pairs with no rating, or all with the same one

    def rated(self) -> list[RatedPair]:
        return [RatedPair(*pair, rating) for pair, rating in zip(self.phrases, self.ratings or (), strict=True)]


def read_pairs(path: Path, columns: Sequence[str] = (), dialect: Dialect | None = None) -> Pairs:
    """`columns` names or numbers the two phrases and the rating, for a file that leaves them in doubt."""
    names = [column for column in columns if not column.isdecimal()]
    table = read_table(path, dialect or Dialect(), names, expect=Expect.PAIRS)
    repeated = table.header and table.header.cells[: len(table.columns)]  # as when two files were joined
    rows = [row for row in table.rows if row.cells != repeated]
    if not rows or len(table.columns) < 2:
        raise TableError(path, "no pairs found; give two phrases a row, with a comma or a tab between them")
    left, right, *rating = chosen = pair_columns(table, rows, columns)
    phrases = [(_phrase(table, row, left), _phrase(table, row, right)) for row in rows]
    ratings = _ratings(table, rows, rating[0]) if rating else []
    if set(ratings) == {0}:
        raise TableError(path, f"every rating in column {column_label(table, rating[0])} is 0, so no pair is alike")
    pairs = Pairs(phrases, ratings if len(set(ratings)) > 1 else None)
    # Whether the first row is a header is a judgement, so the user is shown what came of it.
    kind = "rated" if pairs.ratings else "paraphrase"
    where = f"from line {rows[0].line}, columns {', '.join(column_label(table, column) for column in chosen)}"
    say(f"{path}: {len(phrases):,} {kind} pairs {where}; the first is {' and '.join(map(excerpt, phrases[0]))}")
    return pairs


def _phrase(table: Table, row: Row, column: int) -> str:
    text = str(row.cells[column])
    if len(text) > MAX_CHARACTERS:
        fault = f"has {len(text):,} characters, but a phrase has at most {MAX_CHARACTERS:,}"
    elif (length := len(tokenise(text))) > MAX_TOKENS:
        fault = f"has {length:,} tokens, but a phrase has at most {MAX_TOKENS:,}"
    elif not length:
        fault = "has no phrase; fill it in or remove the row"
    else:
        return text
    raise TableError(table.path, f"column {column_label(table, column)} {fault}", row.line)


def _ratings(table: Table, rows: Sequence[Row], column: int) -> list[float]:
    """1,250 is read as 1.25 only where the rest of its column agrees."""
    cells = [row.cells[column] for row in rows]
    plain = "".join(cell for cell in cells if not _MAYBE_THOUSANDS.fullmatch(cell))
    decimal_marks = set(plain) & set(".,") or ({"."} if plain else set("".join(cells)))
    ratings = []
    for row, cell in zip(rows, cells, strict=True):
        if cell.lower() in ANSWERS:
            ratings.append(ANSWERS[cell.lower()])
        elif not NUMBER.fullmatch(cell) or len(cell) > 40:
            found = f"has {excerpt(cell)}, which is not a number" if cell else "has no rating"
            cause = f"column {column_label(table, column)} {found}; mend it or remove the row"
            raise TableError(table.path, cause, row.line)
        elif _MAYBE_THOUSANDS.fullmatch(cell) and cell[-4] not in decimal_marks:
            readings = f"{cell[:-4]}.{cell[-3:]}0 or {cell[:-4]}{cell[-3:]}"
            raise TableError(table.path, f"the rating {cell} is ambiguous; write {readings}", row.line)
        else:
            ratings.append(to_number(cell))
    return ratings
