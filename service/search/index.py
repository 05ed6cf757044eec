"""The rows nearest to a query, by cosine."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from service.arrays import Bools, Floats, Ints, unit

SCORE_DECIMALS = 6  # scores that agree to here are ties
_BLOCK = 16_384


class Hits(NamedTuple):
    """Best first; the lower row on a tie."""

    rows: Ints
    scores: Floats


class Index:
    """Never changes once built, so any number of threads may search it."""

    def __init__(self, count: int, vectors: Callable[[Ints], Floats]) -> None:
        """`vectors` returns the unit vectors of some rows."""
        self._count = count
        self.vectors = vectors

    @classmethod
    def of(cls, unit_vectors: Floats) -> Self:
        return cls(len(unit_vectors), unit_vectors.__getitem__)

    def __len__(self) -> int:
        return self._count

    def search(self, queries: Floats, k: int, allowed: Bools | None = None) -> list[Hits]:
        """The `k` best allowed rows for each query, and any that tie with the last of them."""
        queries = unit(queries)
        rows = np.arange(self._count) if allowed is None else np.flatnonzero(allowed)
        blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
        scores = np.hstack([queries @ self.vectors(block).T for block in blocks])
        return [best_hits(rows, row, k) for row in scores]


def best_hits(rows: Ints, scores: Floats, k: int) -> Hits:
    scores = scores.clip(-1, 1).round(SCORE_DECIMALS)
    if len(scores) > k:
        kept = scores >= np.partition(scores, -k)[-k]
        rows, scores = rows[kept], scores[kept]
    order = np.lexsort((rows, -scores))
    return Hits(rows[order], scores[order])


def queries_at_once(rows: int) -> int:
    """As many queries as take a few milliseconds, so that a large search can be cut into slices."""
    return min(64, max(1, 8_000_000 // max(rows, 1)))
