"""From an index's hits to the neighbours that a caller sees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from service.search.index import SAME_SCORE, Hits


class Wishes(NamedTuple):
    """What one query wants done with particular rows."""

    left_out: Sequence[int] = ()
    identical: Sequence[int] = ()  # their raw text is the query's, so they win a tie


def rank(hits: Hits, k: int, min_score: float | None, wishes: Wishes) -> Hits:
    """`hits` must come from a search for `k` more than the number left out."""
    rows, scores = hits
    kept = scores >= (-np.inf if min_score is None else min_score - SAME_SCORE)
    if wishes.left_out:
        kept &= ~np.isin(rows, wishes.left_out)
    rows, scores = rows[kept], scores[kept]
    if wishes.identical and len(rows):
        first = np.isin(rows, wishes.identical) & (scores >= scores[0] - SAME_SCORE)
        rows = np.concatenate([rows[first], rows[~first]])
    return Hits(rows[:k], scores[:k])
