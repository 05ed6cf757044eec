"""Searching segments in memory, under a filter and by groups."""

from collections.abc import Sequence

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.search.copies import first_copies
from phrasevec.search.index import Hits
from phrasevec.search.top_k import Exclusion, best_of_groups, top_groups
from service.collections.segments import NO_FACET, ItemReader, Segment
from service.collections.spaces import Search


class Scan:
    """A `Finder`. The best groups of all are among each segment's best groups."""

    def __init__(self, segments: Sequence[Segment], search: Search, read: ItemReader) -> None:
        self._k = search.k
        self._parts = [_SegmentScan(segment, search, read) for segment in segments]

    def __call__(self, queries: Floats, forms: Sequence[int]) -> list[Hits]:
        if not self._parts:
            return [Hits(np.empty(0, np.int64), np.empty(0, np.float32))] * len(queries)
        merged = []
        for found in zip(*(part.find(queries, forms) for part in self._parts), strict=True):
            hits, groups = zip(*found, strict=True)
            merged.append(best_of_groups(Hits.concatenate(hits), np.concatenate(groups), self._k))
        return merged


class _SegmentScan:
    def __init__(self, segment: Segment, search: Search, read: ItemReader) -> None:
        self._segment, self._search = segment, search
        columns = segment.facets({key for key in (*search.facets, search.group_by) if key is not None}, read)
        allowed = segment.allowed(search.facets, columns)
        self._groups = None
        if search.group_by is not None:  # an item without the key is a group of its own
            self._groups = np.where(
                columns[search.group_by] == NO_FACET, segment.rows.serials, columns[search.group_by]
            )
        copies, labels = segment.repeated(read)
        if len(copies):
            copies, labels, allowed = copies[allowed[copies]], labels[allowed[copies]], allowed.copy()
            allowed[copies] = first_copies(labels, search.k, None if self._groups is None else self._groups[copies])
        self._allowed = None if allowed.all() else allowed

    def find(self, queries: Floats, forms: Sequence[int]) -> list[tuple[Hits, Ints]]:
        """For each query, its hits as serials, and their groups."""
        rows = self._segment.rows
        exclusion = Exclusion(rows.forms, forms) if self._search.exclude_self else None
        found = top_groups(self._segment.nearest, queries, self._search.k, self._groups, self._allowed, exclusion)
        groups = rows.serials if self._groups is None else self._groups
        return [(Hits(rows.serials[hits.rows], hits.scores), groups[hits.rows]) for hits in found]
