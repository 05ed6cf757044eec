"""p = tanh(W_r [u; v; b_r]), applied up the tree (Muraoka 2014)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike

from service.arrays import Floats, Ints, offsets_of
from service.composers.joins import KeyedBy, join_keys, matrix_ids, schedule
from service.composers.keys import Inventory, KeyTable
from service.model.contents import ExportedComposer
from service.model.manifest import TreeSpec
from service.text.forest import Forest
from training.learning.layers import Backprop
from training.learning.param import Param, zeros
from training.onnx_graph import GraphBuilder


class TreeComposer:
    """W_r is learned as two diagonals plus a decayed full matrix, and starts at [I I 0]: the sum."""

    def __init__(
        self, dim: int, inventory: Inventory, table: KeyTable, keyed_by: KeyedBy, *, squash: bool = True
    ) -> None:
        self._inventory, self._table, self._keyed_by, self._squash = inventory, table, keyed_by, squash
        count = 1 if keyed_by == "nothing" else len(table) + 1
        self.diagonals = Param(np.ones((count, 2 * dim), np.float32))
        self.matrices = zeros(count, 2 * dim, dim, pace=0.1, decay=2.0)
        self.bias_columns = zeros(count, dim, pace=0.1)
        self.bias_inputs = Param(np.ones((count, 1), np.float32), pace=0.1)

    @property
    def params(self) -> list[Param]:
        return [self.diagonals, self.matrices, self.bias_columns, self.bias_inputs]

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        dim = vectors.shape[1]
        weights, biases = self._folded()
        matrices = matrix_ids(join_keys(forest, self._keyed_by, self._inventory), self._table)
        state = vectors.copy()
        tape = []
        for joins in schedule(forest, matrices, len(weights)):
            pairs = state[joins.pairs].reshape(-1, 2 * dim)
            joined = np.concatenate([pairs[rows] @ weights[r] + biases[r] for r, rows in _groups(joins.counts)])
            state[joins.heads] = joined = np.tanh(joined) if self._squash else joined
            tape.append((joins, pairs, joined))

        def backprop(d_outputs: Floats) -> Floats:
            d_state = np.zeros_like(state)
            d_state[forest.roots] = d_outputs
            d_weights, d_biases = np.zeros_like(weights), np.zeros_like(biases)
            for joins, pairs, joined in reversed(tape):
                d_joined = d_state[joins.heads] * (1 - joined**2 if self._squash else 1)
                for r, rows in _groups(joins.counts):
                    d_weights[r] += pairs[rows].T @ d_joined[rows]
                    d_biases[r] += d_joined[rows].sum(axis=0)
                    d_state[joins.pairs[rows]] = (d_joined[rows] @ weights[r].T).reshape(-1, 2, dim)
            self.matrices.add(d_weights)
            self.diagonals.add(d_weights[_diagonals(dim)])
            self.bias_columns.add(d_biases * self.bias_inputs.value)
            self.bias_inputs.add((d_biases * self.bias_columns.value).sum(axis=1, keepdims=True))
            return d_state

        return state[forest.roots], backprop

    def export(self, precision: DTypeLike = np.float16) -> ExportedComposer:
        """Rows arrive grouped by matrix. Gathering a matrix for each row is thirty times slower."""
        weights, biases = self._folded()
        graph = GraphBuilder(precision)
        pairs, counts = graph.floats("pairs", "joins", weights.shape[1]), graph.ints("counts", "matrices")
        groups = [pairs] if len(weights) == 1 else graph.ops("Split", len(weights), pairs, counts, axis=0)
        joined = graph.op("Concat", *map(graph.linear, groups, weights, biases), axis=0)
        serialised = graph.serialise(graph.op("Tanh", joined) if self._squash else joined)
        return ExportedComposer(TreeSpec(keyed_by=self._keyed_by), serialised, self._table.keys)

    def _folded(self) -> tuple[Floats, Floats]:
        weights = self.matrices.value.copy()
        weights[_diagonals(weights.shape[2])] += self.diagonals.value
        return weights, self.bias_columns.value * self.bias_inputs.value


def _diagonals(dim: int) -> tuple[slice, Ints, Ints]:
    return slice(None), np.arange(2 * dim), np.arange(2 * dim) % dim


def _groups(counts: Ints) -> Iterator[tuple[int, slice]]:
    offsets = offsets_of(counts)
    return ((r, slice(offsets[r], offsets[r + 1])) for r in counts.nonzero()[0].tolist())
