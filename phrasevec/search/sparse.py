"""What many queries found, as flat arrays, and the best entries of each row of a sparse matrix."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.search.index import Hits


class Found(NamedTuple):
    """Each entry is a query's position, a row that it found, and their score."""

    queries: Ints
    rows: Ints
    scores: Floats

    @classmethod
    def of(cls, hits: Sequence[Hits]) -> "Found":
        rows, scores = Hits.concatenate([Hits.none(), *hits])
        return cls(np.arange(len(hits)).repeat([len(one.rows) for one in hits]), rows, scores)

    @classmethod
    def concatenate(cls, parts: Sequence["Found"]) -> "Found":
        return cls._make(map(np.concatenate, zip(cls.of([]), *parts, strict=True)))

    def take(self, chosen: Ints | Bools) -> "Found":
        return Found(self.queries[chosen], self.rows[chosen], self.scores[chosen])

    def best(self, k: int) -> "Found":
        """Keep each query's `k` best, in order of query and then best first. The lower row wins a tie."""
        found = self.take(np.lexsort((self.rows, -self.scores, self.queries)))
        return found.take(np.arange(len(found.rows)) - found.queries.searchsorted(found.queries) < k)


def best_of_rows(scores: csr_array, k: int, first_query: int = 0) -> Found:
    """Find the `k` highest positive entries of each row, which stands for a query."""
    bars = np.full(scores.shape[0], 1e-9, np.float32)
    for query, (start, end) in enumerate(pairwise(scores.indptr.tolist())):
        if end - start > k:
            row = scores.data[start:end].copy()
            row.partition(-k)
            bars[query] = max(row[-k], 1e-9)
    kept = np.flatnonzero(scores.data >= bars.repeat(np.diff(scores.indptr)))
    queries = scores.indptr.searchsorted(kept, "right") - 1 + first_query
    return Found(queries, scores.indices[kept].astype(np.int64), scores.data[kept]).best(k)
