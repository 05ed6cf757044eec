"""Groups of near-duplicates."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.search.index import Index, queries_at_once

_FIRST_DEPTH = 16
_WIDENING = 8


class Groups(NamedTuple):
    leaders: Ints  # for each row, the first row of its group
    scores: Floats  # and its cosine with that row


def find_groups(
    unit_vectors: Floats, kinds: Ints, min_score: float, watch: Callable[[range], Iterable[int]] = lambda rows: rows
) -> Groups:
    """Each row joins the nearest earlier leader of its kind that clears the floor, or else leads a group of its own.

    Groups are not chained: a row near a member, but not near its leader, stays out.
    """
    count = len(unit_vectors)
    index, step = Index.of(unit_vectors), queries_at_once(count)
    leaders, scores = np.arange(count), np.full(count, -np.inf, np.float32)
    found = {}
    for row in watch(range(count)):
        if leaders[row] != row:
            continue
        if row not in found:
            coming = [ahead for ahead in range(row, min(row + step, count)) if leaders[ahead] == ahead]
            found = dict(zip(coming, index.search(unit_vectors[coming], _FIRST_DEPTH), strict=True))
        depth, near = _FIRST_DEPTH, found[row].at_least(min_score)
        while len(near.rows) >= depth:
            depth = _WIDENING * len(near.rows)
            near = index.search(unit_vectors[row : row + 1], depth)[0].at_least(min_score)
        joining = (near.rows > row) & (kinds[near.rows] == kinds[row]) & (near.scores > scores[near.rows])
        leaders[near.rows[joining]], scores[near.rows[joining]] = row, near.scores[joining]
        scores[row] = 1
    return Groups(leaders, scores)
