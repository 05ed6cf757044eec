"""Rows of a list, as the matcher holds them: first with their vectors, and then split into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.matching.packed import PackedTable
from phrasevec.matching.texts import Texts
from phrasevec.matching.values import is_placeholder
from phrasevec.text.tokeniser import normalise

Fields: TypeAlias = tuple[str, ...]  # the cells of a row that are compared

_PAIRS_AT_ONCE = 256  # their vectors stay in the cache


def text_of(fields: Fields) -> str:
    """Join a row's cells into the phrase that gets its vector."""
    return " ".join(filter(None, fields))


def is_empty(fields: Fields) -> bool:
    """Tell whether a row has only blanks and placeholders, such as N/A."""
    return all(map(is_placeholder, fields))


def form_of(fields: Fields, block: int = 0) -> int:
    """Hash a row. Within one process, rows get the same number if no comparison could tell them apart."""
    return hash((block, *("" if is_placeholder(cell) else normalise(cell) for cell in fields)))


def block_of(cells: Sequence[str]) -> int:
    """Hash the values that rows must share to be compared. With none it is 0."""
    return hash(tuple(map(normalise, cells))) if cells else 0


@dataclass(frozen=True)
class Records:
    """All the rows have the same number of fields."""

    fields: Sequence[Fields]
    vectors: Floats  # of unit length
    blocks: Ints  # only rows of the same block are compared
    forms: Ints

    @classmethod
    def of(cls, fields: Sequence[Fields], vectors: Floats, blocks: Sequence[int] | Ints | None = None) -> Self:
        numbers = np.zeros(len(fields), np.int64) if blocks is None else np.array(blocks, np.int64)
        return cls(fields, vectors, numbers, np.fromiter(map(form_of, fields, numbers.tolist()), np.int64, len(fields)))

    def __len__(self) -> int:
        return len(self.fields)

    def __add__(self, other: Self) -> Self:
        return type(self)(
            [*self.fields, *other.fields],
            np.concatenate([self.vectors, other.vectors]),
            np.concatenate([self.blocks, other.blocks]),
            np.concatenate([self.forms, other.forms]),
        )

    @property
    def width(self) -> int:
        return len(self.fields[0]) if self.fields else 1

    @property
    def texts(self) -> list[str]:
        return list(map(text_of, self.fields))

    def take(self, rows: Ints | slice) -> Self:
        fields = self.fields[rows] if isinstance(rows, slice) else [self.fields[row] for row in rows.tolist()]
        return type(self)(fields, self.vectors[rows], self.blocks[rows], self.forms[rows])

    def joined(self) -> Self:
        """Make each row one text."""
        return self if self.width == 1 else self.of([(text,) for text in self.texts], self.vectors, self.blocks)


class Values(NamedTuple):
    """Cells as `read_value` reads them. The arrays have one shape."""

    kinds: np.ndarray
    keys: Ints  # a hash of the form
    numbers: np.ndarray
    forms: np.ndarray
    other_forms: np.ndarray


class Cells(NamedTuple):
    """The `Values` of a table, as they are kept."""

    kinds: np.ndarray
    keys: Ints
    numbers: np.ndarray
    forms: PackedTable  # a row's forms, and then its other forms

    @classmethod
    def of(cls, values: Values) -> "Cells":
        return cls(*values[:3], PackedTable.of(np.hstack([values.forms, values.other_forms]).tolist()))

    @classmethod
    def concatenate(cls, parts: Sequence["Cells"]) -> "Cells":
        kinds, keys, numbers, forms = zip(*parts, strict=True)
        return cls(np.concatenate(kinds), np.concatenate(keys), np.concatenate(numbers), PackedTable.concatenate(forms))

    def values(self, rows: Ints) -> Values:
        return Values(self.kinds[rows], self.keys[rows], self.numbers[rows], *np.hsplit(self.forms.take(rows), 2))


class Entries(NamedTuple):
    """Rows that are ready to be compared."""

    records: Records
    words: Texts
    cells: Cells
    squares: Floats  # the squared length of each row's TF-IDF vector, which itself would take too much memory

    @property
    def is_blank(self) -> Bools:
        """Tell which rows have only placeholders, such as N/A."""
        return np.asarray(~self.cells.kinds.any(axis=1))


class Pairs(NamedTuple):
    """Each pair is a position on the left, and one on the right."""

    left: Entries
    right: Entries
    queries: Ints
    candidates: Ints

    def take(self, chosen: Ints | Bools | slice) -> "Pairs":
        return self._replace(queries=self.queries[chosen], candidates=self.candidates[chosen])

    def cosines(self) -> Floats:
        cosines = np.empty(len(self.queries), np.float32)
        for part in (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(cosines), _PAIRS_AT_ONCE)):
            left, right = self.left.records.vectors, self.right.records.vectors
            np.vecdot(
                left.take(self.queries[part], axis=0), right.take(self.candidates[part], axis=0), out=cosines[part]
            )
        return cosines.clip(-1, 1)

    def texts(self) -> tuple[Texts, Ints, Ints]:
        """Gather the words of only these pairs, and give each pair's two positions among them."""
        (left, queries), (right, candidates) = (np.unique(rows, return_inverse=True) for rows in self[2:])
        return (
            Texts.concatenate([self.left.words.take(left), self.right.words.take(right)]),
            queries,
            candidates + len(left),
        )
