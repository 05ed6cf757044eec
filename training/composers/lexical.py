"""Composers with a matrix for each word. They are evaluated, never served.

A phrase acts through the matrix of its head word.
"""

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.composers.joins import Joins
from phrasevec.text.forest import Forest
from training.composers.base import Setup
from training.composers.recursion import up_the_tree
from training.learning.layers import Backprop, linear
from training.learning.param import Param, gaussian

RANK = 3


class WordMatrices:
    """A_w = I + L_w' R_w, since full matrices for 10,000 words take 1.6 GB. Words not in the table share one."""

    def __init__(self, setup: Setup) -> None:
        self._table = setup.frequent_keys(lambda forest: forest.words, most=20_000, least_count=5)
        self.factors = gaussian(setup.rng(), 0.3 * setup.dim**-0.5, len(self._table), 2 * RANK * setup.dim)

    def apply(self, words: Ints, vectors: Floats) -> tuple[Floats, Backprop]:
        rows = self._table.rows(words)
        left, right = np.split(self.factors.value[rows].reshape(len(rows), 2 * RANK, -1), 2, axis=1)
        reduced = np.einsum("nrd,nd->nr", right, vectors)

        def backprop(d_outputs: Floats) -> Floats:
            d_reduced = np.einsum("nrd,nd->nr", left, d_outputs)
            d_factors = np.hstack([reduced[..., None] * d_outputs[:, None], d_reduced[..., None] * vectors[:, None]])
            self.factors.add_rows(rows, d_factors.reshape(len(rows), -1))
            d_vectors: Floats = d_outputs + np.einsum("nr,nrd->nd", d_reduced, right)
            return d_vectors

        return vectors + np.einsum("nr,nrd->nd", reduced, left), backprop


class Lexfunc:
    """p = A_dependent head"""

    def __init__(self, setup: Setup) -> None:
        self._matrices = WordMatrices(setup)
        self.params = [self._matrices.factors]

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        def join(pairs: Floats, joins: Joins) -> tuple[Floats, Backprop]:
            is_head = joins.pairs == joins.heads[:, None]
            joined, back_apply = self._matrices.apply(forest.words[joins.pairs[~is_head]], pairs[is_head])
            return joined, lambda d_joined: is_head[..., None] * back_apply(d_joined)[:, None]

        return up_the_tree(forest, vectors, join)


class Fulllex:
    """p = tanh(W [A_v u; A_u v])"""

    def __init__(self, setup: Setup) -> None:
        self._matrices = WordMatrices(setup)
        self.weights = Param(0.5 * np.vstack([np.eye(setup.dim, dtype=np.float32)] * 2))
        self.params = [self._matrices.factors, self.weights]

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        def join(pairs: Floats, joins: Joins) -> tuple[Floats, Backprop]:
            others = forest.words[joins.pairs[:, ::-1].ravel()]
            moved, back_apply = self._matrices.apply(others, pairs.reshape(len(others), -1))
            mixed, back_mix = linear(moved.reshape(len(pairs), -1), self.weights)
            joined = np.tanh(mixed)

            def backprop(d_joined: Floats) -> Floats:
                return back_apply(back_mix(d_joined * (1 - joined**2)).reshape(moved.shape)).reshape(pairs.shape)

            return joined, backprop

        return up_the_tree(forest, vectors, join)
