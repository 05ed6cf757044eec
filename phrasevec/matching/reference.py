"""The list that queries are matched against. One in memory is here; the service has one for a stored collection."""

import threading
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from phrasevec.arrays import Ints, numbered
from phrasevec.matching.columns import ColumnFacts
from phrasevec.matching.entry_index import EntryIndex
from phrasevec.matching.frequencies import Frequencies
from phrasevec.matching.grams import Grams
from phrasevec.matching.matcher import Splitter
from phrasevec.matching.records import Entries, Fields, Records
from phrasevec.search.index import Hits
from phrasevec.search.sparse import Found
from phrasevec.search.vector_list import MOST_SCANNED, VectorList


class Copies(NamedTuple):
    """The first few rows of an entry, in the order that breaks ties."""

    rows: Sequence[int]
    keys: Sequence[Hashable]  # of each row: its group, or else the row itself
    ties: int  # how many different answers all the entry's rows are


class Reference(Protocol):
    """A list as one search sees it, after its filter. A row is any number that the list knows it by."""

    @property
    def frequencies(self) -> Frequencies: ...

    @property
    def columns(self) -> ColumnFacts | None:
        """None if its rows are single texts."""

    @property
    def has_groups(self) -> bool: ...

    def by_meaning(self, queries: Records, k: int) -> Found:
        """Find each query's nearest `k` entries by cosine."""

    def by_group(self, queries: Records, k: int) -> Found:
        """Find the nearest row of each of a query's nearest `k` groups."""

    def by_spelling(self, queries: Grams, blocks: Ints, k: int) -> Found: ...

    def read(self, rows: Ints) -> tuple[Entries, Ints]:
        """Return entries that include these rows, and the position of each row among them."""

    def copies(self, row: int, form: int, query: Fields, k: int) -> Copies:
        """List up to `k` rows with this one's form, each of another group. The query's own text comes first."""


class ListReference:
    """A list in memory, whose rows are positions. It never changes, so any number of threads may search it.

    Each of its indexes is made when it is first needed, so a search by cosine alone splits no text into words.
    """

    def __init__(
        self,
        splitter: Splitter,
        records: Records,
        groups: Ints | None = None,
        answers: Ints | None = None,
        *,
        progress: bool | None = False,
    ) -> None:
        """Copies of a text are one answer, unless they differ in `groups`, or else in `answers`."""
        self.splitter, self.records, self.groups, self.has_groups = splitter, records, groups, groups is not None
        self.answers = groups if groups is not None else records.forms if answers is None else answers
        blocks = numbered(records.blocks.tolist())
        order = np.argsort(blocks, kind="stable")
        parts = np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1) if len(order) else []
        self._blocks = {int(records.blocks[rows[0]]): rows for rows in parts}
        self.progress = progress
        self._vector_lists: dict[int, VectorList] = {}
        self._prepared: tuple[Entries, EntryIndex] | None = None
        self._preparing = threading.Lock()

    def prepare(self) -> tuple[Entries, EntryIndex]:
        """Split and index the texts, unless that is done."""
        with self._preparing:
            if self._prepared is None:
                words, cells = self.splitter.split(self.records.fields, self.progress)
                forms, blocks = self.records.forms, self.records.blocks
                index = EntryIndex(forms, words.take, blocks, long_from=MOST_SCANNED, progress=self.progress)
                self._prepared = Entries(self.records, words, cells, index.squares()), index
            return self._prepared

    @property
    def entries(self) -> Entries:
        return self.prepare()[0]

    @property
    def index(self) -> EntryIndex:
        return self.prepare()[1]

    @property
    def frequencies(self) -> Frequencies:
        return self.index.frequencies

    @cached_property
    def column_facts(self) -> ColumnFacts:
        return ColumnFacts(self.entries, self.index.first_rows)

    @property
    def columns(self) -> ColumnFacts | None:
        return self.column_facts if self.records.width > 1 else None

    @cached_property
    def ties(self) -> Ints:
        """For each row, the number of different answers that have its form."""
        _, entries = np.unique(self.records.forms, return_inverse=True)
        distinct = np.unique(entries << 32 | np.unique(self.answers, return_inverse=True)[1])
        counts: Ints = np.bincount(distinct >> 32)[entries]
        return counts

    @cached_property
    def _has_copies(self) -> list[bool]:
        has_copies: list[bool] = (self.index.counts_of(self.records.forms) > 1).tolist()
        return has_copies

    @cached_property
    def _spellings(self) -> Ints:
        return np.fromiter(map(hash, self.records.fields), np.int64, len(self.records))

    def nearest(self, queries: Records, k: int, *, exclude_self: bool = False) -> list[Hits]:
        """Find each query's nearest `k` rows by cosine, or the best rows of its nearest `k` groups."""
        found, texts = [Hits.none()] * len(queries), queries.texts
        for positions, rows, vectors in self._in_blocks(queries):
            asked = [texts[i] for i in positions.tolist()], queries.vectors[positions]
            for i, hits in zip(positions.tolist(), vectors.nearest(*asked, k, exclude_self=exclude_self), strict=True):
                found[i] = hits._replace(rows=rows[hits.rows])
        return found

    def by_meaning(self, queries: Records, k: int) -> Found:
        parts = []
        for positions, rows, vectors in self._in_blocks(queries):
            found = Found.of(vectors.distinct_nearest(queries.vectors[positions], k))
            parts.append(Found(positions[found.queries], rows[found.rows], found.scores))
        return Found.concatenate(parts)

    def by_group(self, queries: Records, k: int) -> Found:
        return Found.of(self.nearest(queries, k))

    def by_spelling(self, queries: Grams, blocks: Ints, k: int) -> Found:
        found = self.index.search(queries, blocks, k)
        return found.take(self.records.blocks[found.rows] == blocks[found.queries])  # two blocks' grams may collide

    def read(self, rows: Ints) -> tuple[Entries, Ints]:
        return self.entries, rows

    def copies(self, row: int, form: int, query: Fields, k: int) -> Copies:
        if not self._has_copies[row]:
            return Copies([row], [row if self.groups is None else int(self.groups[row])], 1)
        rows = self.index.rows_of(form)
        rows = first_copies(rows, self._spellings[rows] == hash(query), self.groups, k)
        return Copies(rows.tolist(), (rows if self.groups is None else self.groups[rows]).tolist(), int(self.ties[row]))

    def _in_blocks(self, queries: Records) -> list[tuple[Ints, Ints, VectorList]]:
        """For each block that has both, give its queries, its rows and their vectors."""
        positions: dict[int, list[int]] = {}
        for position, block in enumerate(queries.blocks.tolist()):
            positions.setdefault(block, []).append(position)
        return [
            (np.array(positions[key]), self._blocks[key], self._vectors(key))
            for key in positions
            if key in self._blocks
        ]

    def _vectors(self, block: int) -> VectorList:
        if block not in self._vector_lists:
            rows = self._blocks[block]
            records = self.records if len(rows) == len(self.records) else self.records.take(rows)
            groups = None if self.groups is None else self.groups[rows]
            self._vector_lists[block] = VectorList(records.texts, records.vectors, groups, records.forms)
        return self._vector_lists[block]


def first_copies(rows: Ints, is_exact: np.ndarray, groups: Ints | None, k: int) -> Ints:
    """Choose `k` of an entry's rows, each of another group. Those with exactly the query's text come first."""
    rows = np.concatenate([rows[is_exact], rows[~is_exact]])
    return (rows if groups is None else rows[np.sort(np.unique(groups[rows], return_index=True)[1])])[:k]
