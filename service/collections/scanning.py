"""Searching segments in memory, under a filter and by groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from service.arrays import Bools, Floats, Ints
from service.collections.segments import NO_FACET, ItemReader, Segment
from service.collections.spaces import Search
from service.search.index import Hits

_WIDENING = 4


class _Found(NamedTuple):
    serials: Ints
    scores: Floats
    groups: Ints


class Scan:
    """A `Finder`. The best groups of all are among each segment's best groups."""

    def __init__(self, segments: Sequence[Segment], search: Search, read: ItemReader) -> None:
        self._k = search.k
        self._parts = [_SegmentScan(segment, search, read) for segment in segments]

    def __call__(self, queries: Floats, forms: Sequence[int]) -> list[Hits]:
        by_segment = [part.find(queries, forms) for part in self._parts]
        if not by_segment:
            return [Hits(np.empty(0, np.int64), np.empty(0, np.float32))] * len(queries)
        return [_best_groups(_joined(found), self._k) for found in zip(*by_segment, strict=True)]


class _SegmentScan:
    def __init__(self, segment: Segment, search: Search, read: ItemReader) -> None:
        self._segment, self._search = segment, search
        columns = segment.facets({key for key in (*search.facets, search.group_by) if key is not None}, read)
        self._allowed = segment.alive
        for key, wanted in search.facets.items():
            self._allowed = self._allowed & np.isin(columns[key], np.array(wanted, np.int64))
        # An item without a group is a group of its own.
        self._groups = segment.rows.serials
        if search.group_by is not None:
            self._groups = np.where(columns[search.group_by] == NO_FACET, self._groups, columns[search.group_by])

    def find(self, queries: Floats, forms: Sequence[int]) -> list[_Found]:
        search = self._search
        depth = (search.k + search.exclude_self) * (1 if search.group_by is None else _WIDENING)
        first = self._segment.nearest.search(queries, depth, None if self._allowed.all() else self._allowed)
        if search.group_by is None and not search.exclude_self:
            return [self._found(hits) for hits in first]
        return [self._fill(*one, depth) for one in zip(queries, forms, first, strict=True)]

    def _fill(self, query: Floats, form: int, hits: Hits, depth: int) -> _Found:
        """While there are too few groups, search deeper among those not yet seen."""
        segment, parts = self._segment, []
        while True:
            kept = self._others(segment.rows.forms[hits.rows], form)
            parts.append(self._found(Hits(hits.rows[kept], hits.scores[kept])))
            found = _joined(parts)
            seen = np.unique(found.groups)
            if len(seen) >= self._search.k or len(hits.rows) < depth:
                return found
            allowed = self._others(segment.rows.forms, form) & ~np.isin(self._groups, seen)
            depth *= _WIDENING
            (hits,) = segment.nearest.search(query[None], depth, allowed & self._allowed)

    def _others(self, forms: Ints, form: int) -> Bools:
        others: Bools = (forms != form) | (not self._search.exclude_self)
        return others

    def _found(self, hits: Hits) -> _Found:
        return _Found(self._segment.rows.serials[hits.rows], hits.scores, self._groups[hits.rows])


def _joined(parts: Sequence[_Found]) -> _Found:
    return parts[0] if len(parts) == 1 else _Found._make(map(np.concatenate, zip(*parts, strict=True)))


def _best_groups(found: _Found, k: int) -> Hits:
    order = np.argsort(-found.scores)
    serials, scores = found.serials[order], found.scores[order]
    _, firsts, group = np.unique(found.groups[order], return_index=True, return_inverse=True)
    bests = scores[firsts]
    kept = (scores == bests[group]) & (scores >= (np.partition(bests, -k)[-k] if len(bests) > k else -np.inf))
    return Hits(serials[kept], scores[kept])
