"""The best rows of an index, one for each group: for a caller's list, the lexicon and the embedded store alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.search.index import Hits, Index

_WIDENING = 4
_SPARE_ROWS = 8


class Exclusion(NamedTuple):
    """A query is not offered the rows that have its own label, such as a hash of its text."""

    of_rows: Ints
    of_queries: Sequence[int]


def top_groups(
    index: Index,
    queries: Floats,
    k: int,
    groups: Ints | None = None,
    allowed: Bools | None = None,
    exclusion: Exclusion | None = None,
) -> list[Hits]:
    """For each query, the best rows of its `k` best groups. With no `groups`, each row is a group of its own.

    Ties are all kept, within a group and for the last place, so that the caller can break them by its own rule.
    """
    if groups is None and exclusion is None:
        return index.search(queries, k, allowed)
    labels = np.arange(len(index)) if groups is None else groups

    def search_deeper(position: int, hits: Hits, depth: int) -> Hits:
        """While there are too few groups, search again among those not yet seen."""
        parts = []
        while True:
            parts.append(hits.take(is_offered(position, hits.rows)))
            found = Hits.concatenate(parts)
            seen = np.unique(labels[found.rows])
            if len(seen) >= k or len(hits.rows) < depth:
                return best_of_groups(found, labels[found.rows], k)
            unseen = is_offered(position, np.arange(len(index))) & ~np.isin(labels, seen)
            depth *= _WIDENING
            (hits,) = index.search(queries[position, None], depth, unseen if allowed is None else unseen & allowed)

    def is_offered(position: int, rows: Ints) -> Bools:
        if exclusion is None:
            return np.ones(len(rows), bool)
        offered: Bools = exclusion.of_rows[rows] != exclusion.of_queries[position]
        return offered

    depth = (k if groups is None else _WIDENING * k) + (_SPARE_ROWS if exclusion else 0)
    return [search_deeper(position, hits, depth) for position, hits in enumerate(index.search(queries, depth, allowed))]


def best_of_groups(hits: Hits, groups: Ints, k: int) -> Hits:
    """`top_groups` among rows that are already scored, in any order. `groups` has a label for each of them."""
    order = np.argsort(-hits.scores, kind="stable")
    hits = hits.take(order)
    _, firsts, group = np.unique(groups[order], return_index=True, return_inverse=True)
    bests = hits.scores[firsts]
    floor = np.partition(bests, -k)[-k] if len(bests) > k else -np.inf
    return hits.take((hits.scores == bests[group]) & (hits.scores >= floor))
