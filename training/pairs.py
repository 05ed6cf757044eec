"""Users' paraphrases and rated pairs, from CSV, TSV or lines of `a|||b`."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from phrasevec.errors import excerpt
from phrasevec.progress import say
from phrasevec.reader import MAX_CHARACTERS, MAX_TOKENS
from phrasevec.tables.reading import SAMPLE_LINES, Row, TableError, find_separator, read_lines, split_rows
from phrasevec.text.tokeniser import tokenise
from training.evaluation.benchmarks import RatedPair
from training.pair_columns import NUMBER, PairTable, to_number

_ANSWERS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class Pairs(NamedTuple):
    phrases: list[tuple[str, str]]
    ratings: list[float] | None  # None for paraphrases: pairs with no rating, or all with the same one

    def rated(self) -> list[RatedPair]:
        return [RatedPair(*pair, rating) for pair, rating in zip(self.phrases, self.ratings or (), strict=True)]


def read_pairs(path: Path, columns: Sequence[str] = ()) -> Pairs:
    """`columns` names or numbers the two phrases and the rating, for a file that leaves them in doubt."""
    table = PairTable(path, _rows(path), columns)
    left, right, *rating = chosen = table.columns()
    phrases = [(_phrase(table, row, left, path), _phrase(table, row, right, path)) for row in table.rows]
    ratings = _ratings(table, rating[0], path) if rating else []
    if set(ratings) == {0}:
        raise TableError(path, f"every rating in column {table.label(rating[0])} is 0, so no pair is alike")
    pairs = Pairs(phrases, ratings if len(set(ratings)) > 1 else None)
    # Whether the first row is a header is a judgement, so the user is shown what came of it.
    kind = "rated" if pairs.ratings else "paraphrase"
    where = f"from line {table.rows[0].line}, columns {', '.join(map(table.label, chosen))}"
    say(f"{path}: {len(phrases):,} {kind} pairs {where}; the first is {' and '.join(map(excerpt, phrases[0]))}")
    return pairs


def _rows(path: Path) -> list[Row]:
    lines = read_lines(path)
    sample = list(islice(lines, SAMPLE_LINES))
    if 2 * sum("|||" in line for line in sample) > sum(bool(line.strip()) for line in sample):
        # PPDB's layout, in which a quote is only a character.
        rows = (Row(n, [cell.strip() for cell in line.split("|||")]) for n, line in enumerate(chain(sample, lines), 1))
        return [row for row in rows if any(row.cells)]
    return list(split_rows(chain(sample, lines), find_separator(sample), path))


def _phrase(table: PairTable, row: Row, column: int, path: Path) -> str:
    text = row.cells[column]
    if len(text) > MAX_CHARACTERS:
        fault = f"has {len(text):,} characters, but a phrase has at most {MAX_CHARACTERS:,}"
    elif (length := len(tokenise(text))) > MAX_TOKENS:
        fault = f"has {length:,} tokens, but a phrase has at most {MAX_TOKENS:,}"
    elif not length:
        fault = "has no phrase; fill it in or remove the row"
    else:
        return text
    raise TableError(path, f"column {table.label(column)} {fault}", row.line)


def _ratings(table: PairTable, column: int, path: Path) -> list[float]:
    """1,250 is read as 1.25 only where the rest of its column agrees."""
    cells = table.cells(column)
    plain = "".join(cell for cell in cells if not _MAYBE_THOUSANDS.fullmatch(cell))
    decimal_marks = set(plain) & set(".,") or ({"."} if plain else set("".join(cells)))
    ratings = []
    for row, cell in zip(table.rows, cells, strict=True):
        if cell.lower() in _ANSWERS:
            ratings.append(_ANSWERS[cell.lower()])
        elif not NUMBER.fullmatch(cell) or len(cell) > 40:
            found = f"has {excerpt(cell)}, which is not a number" if cell else "has no rating"
            raise TableError(path, f"column {table.label(column)} {found}; mend it or remove the row", row.line)
        elif _MAYBE_THOUSANDS.fullmatch(cell) and cell[-4] not in decimal_marks:
            readings = f"{cell[:-4]}.{cell[-3:]}0 or {cell[:-4]}{cell[-3:]}"
            raise TableError(path, f"the rating {cell} is ambiguous; write {readings}", row.line)
        else:
            ratings.append(to_number(cell))
    return ratings
