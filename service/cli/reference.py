"""A table to search, held in memory."""

from collections.abc import Iterator, Sequence

import numpy as np

from service.arrays import Floats
from service.cli.inputs import chunks, entry_of
from service.cli.local_model import LocalModel, is_blank
from service.progress import counted, say, track
from service.search.candidates import Candidates
from service.search.index import Hits, queries_at_once
from service.tables.reading import Row, TableError, place
from service.tables.table import Table

_WIDENING = 8


def compose_rows(table: Table, rows: Sequence[Row], model: LocalModel) -> Floats:
    vectors = np.empty((len(rows), model.embedder.dim), np.float32)
    for part in chunks(track(range(len(rows)), "Composing", len(rows))):
        vectors[part] = model.compose(model.read(entry_of(table, rows[i]) for i in part))
    return vectors


def slices(queries: int, items: int) -> Iterator[slice]:
    """A few queries at a time, since each needs a score for every item."""
    step = queries_at_once(items)
    return (slice(start, start + step) for start in range(0, queries, step))


class Reference:
    def __init__(self, table: Table, model: LocalModel, group_by: str | None = None) -> None:
        self._group = None if group_by is None else table.find(group_by, "--group-by")
        every = list(table.rows)
        self.rows = [row for row in every if not is_blank(row.cells[table.text])]
        if not self.rows:
            raise TableError(table.path, "there are no phrases to search")
        if blanks := len(every) - len(self.rows):
            say(f"{place(table.path)}: left out {counted(blanks, 'row')} with no phrase")
        self.texts = [row.cells[table.text] for row in self.rows]
        self._candidates = Candidates(self.texts, compose_rows(table, self.rows, model))

    def nearest(self, texts: Sequence[str], vectors: Floats, k: int, *, exclude_self: bool = False) -> list[Hits]:
        found = []
        for part in slices(len(texts), len(self.rows)):
            found += self._nearest(texts[part], vectors[part], k, k, exclude_self)
        return found

    def _nearest(self, texts: Sequence[str], vectors: Floats, k: int, depth: int, exclude_self: bool) -> list[Hits]:
        """With groups, look deeper for the queries whose `depth` best rows hold fewer than `k` of them."""
        found = self._candidates.nearest(texts, vectors, depth, exclude_self=exclude_self)
        if self._group is None:
            return found
        found = [_best_of_each(hits, [self._group_of(row, self._group) for row in hits.rows], k) for hits in found]
        short = [i for i, hits in enumerate(found) if len(hits.rows) < k]
        if short and depth < len(self.rows):
            deeper = self._nearest([texts[i] for i in short], vectors[short], k, _WIDENING * depth, exclude_self)
            for i, hits in zip(short, deeper, strict=True):
                found[i] = hits
        return found

    def _group_of(self, row: int, column: int) -> str | int:
        """A row with no value is a group of its own."""
        return self.rows[row].cells[column] or row


def _best_of_each(hits: Hits, groups: Sequence[str | int], k: int) -> Hits:
    firsts: dict[str | int, int] = {}
    for position, group in enumerate(groups):
        firsts.setdefault(group, position)
    kept = list(firsts.values())[:k]
    return Hits(hits.rows[kept], hits.scores[kept])
