"""Applying a rule for two vectors all the way up a tree."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.composers.joins import Joins, schedule
from phrasevec.text.forest import Forest
from training.learning.layers import Backprop

Join: TypeAlias = Callable[[Floats, Joins], tuple[Floats, Backprop]]  # from (joins, 2, d) to (joins, d)


def up_the_tree(
    forest: Forest, vectors: Floats, join: Join, matrices: Ints | None = None, matrix_count: int = 1
) -> tuple[Floats, Backprop]:
    state = vectors.copy()
    tape = []
    for joins in schedule(forest, np.zeros_like(forest.heads) if matrices is None else matrices, matrix_count):
        state[joins.heads], back_join = join(state[joins.pairs], joins)
        tape.append((joins, back_join))

    def backprop(d_outputs: Floats) -> Floats:
        d_state = np.zeros_like(state)
        d_state[forest.roots] = d_outputs
        for joins, back_join in reversed(tape):
            d_state[joins.pairs] = back_join(d_state[joins.heads])
        return d_state

    return state[forest.roots], backprop
