"""p = tanh(W_r [u; v; b_r]), applied up the tree (Muraoka 2014)."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import DTypeLike

from phrasevec.arrays import Floats, Ints, offsets_of
from phrasevec.composers.joins import Joins, KeyedBy, join_keys, matrix_ids
from phrasevec.composers.keys import Inventory, KeyTable
from phrasevec.model.contents import ExportedComposer
from phrasevec.model.manifest import TreeSpec
from phrasevec.text.forest import Forest
from training.composers.base import Setup
from training.composers.recursion import up_the_tree
from training.learning.layers import Backprop
from training.learning.param import Param, gaussian, zeros
from training.onnx_graph import GraphBuilder


def new(setup: Setup, keyed_by: KeyedBy = "nothing", most: int = 0, *, squash: bool = True) -> "TreeComposer":
    def labelled(forest: Forest) -> Ints:
        """A word with no known relation to its head belongs to the shared matrices."""
        has_label = (forest.sides < 2) & (forest.relations < setup.inventory.relations - 1) & (keyed_by != "nothing")
        return join_keys(forest, keyed_by, setup.inventory)[has_label]

    table = setup.frequent_keys(labelled, most=most, least_count=20)
    composer = TreeComposer(setup.dim, setup.inventory, table, keyed_by, setup.first_weight, squash=squash)
    return composer.from_noise(setup.rng()) if setup.architecture.start == "thesis" else composer


class TreeComposer:
    """Keyed by relation it is the thesis's model; by tags or by nothing, an RNN; with no tanh or bias, Fulladd.

    W_r is learned as two diagonals plus a full matrix that decays, so a relation with few examples stays near the sum.
    """

    def __init__(
        self,
        dim: int,
        inventory: Inventory,
        table: KeyTable,
        keyed_by: KeyedBy,
        start: float = 1,
        *,
        squash: bool = True,
    ) -> None:
        self._inventory, self._table, self._keyed_by, self._squash = inventory, table, keyed_by, squash
        count = 1 if keyed_by == "nothing" else len(table) + 1
        self.diagonals = Param(np.full((count, 2 * dim), start, np.float32))
        self.matrices = zeros(count, 2 * dim, dim, rate_factor=0.1, decay=2.0)
        self.bias_columns = zeros(count, dim, rate_factor=0.1)
        self.bias_inputs = Param(np.ones((count, 1), np.float32), rate_factor=0.1)

    def from_noise(self, rng: np.random.Generator) -> Self:
        """As in the thesis: W_r is learned as it stands, from 0.01 [I I 0] plus noise of variance 0.001."""
        count, _, dim = self.matrices.value.shape
        self.diagonals = zeros(count, 2 * dim, rate_factor=0)
        self.matrices = gaussian(rng, 0.001**0.5, count, 2 * dim, dim)
        self.matrices.value[_diagonals(dim)] += 0.01
        self.bias_columns = gaussian(rng, 0.001**0.5 * self._squash, count, dim)
        self.bias_inputs.rate_factor = 1
        return self

    @property
    def params(self) -> list[Param]:
        return [self.diagonals, self.matrices] + [self.bias_columns, self.bias_inputs] * self._squash

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        weights, biases = self._weights()
        d_weights, d_biases = np.zeros(weights.shape, weights.dtype), np.zeros_like(biases)

        def join(pairs: Floats, joins: Joins) -> tuple[Floats, Backprop]:
            inputs, groups = pairs.reshape(len(pairs), -1), list(_groups(joins.counts))
            joined = np.concatenate([inputs[rows] @ weights[r] + biases[r] for r, rows in groups])
            joined = np.tanh(joined) if self._squash else joined

            def back_join(d_joined: Floats) -> Floats:
                d_joined = d_joined * (1 - joined**2) if self._squash else d_joined
                for r, rows in groups:
                    d_weights[r] += inputs[rows].T @ d_joined[rows]
                    d_biases[r] += d_joined[rows].sum(axis=0)
                return np.concatenate([d_joined[rows] @ weights[r].T for r, rows in groups]).reshape(pairs.shape)

            return joined, back_join

        matrices = matrix_ids(join_keys(forest, self._keyed_by, self._inventory), self._table)
        outputs, back_tree = up_the_tree(forest, vectors, join, matrices, len(weights))

        def backprop(d_outputs: Floats) -> Floats:
            d_vectors = back_tree(d_outputs)
            self.matrices.add(d_weights)
            self.diagonals.add(d_weights[_diagonals(weights.shape[2])])
            self.bias_columns.add(d_biases * self.bias_inputs.value)
            self.bias_inputs.add((d_biases * self.bias_columns.value).sum(axis=1, keepdims=True))
            return d_vectors

        return outputs, backprop

    def export(self, precision: DTypeLike = np.float16) -> ExportedComposer:
        """Rows arrive grouped by matrix. Gathering a matrix for each row is thirty times slower."""
        weights, biases = self._weights()
        graph = GraphBuilder(precision)
        pairs, counts = graph.floats("pairs", "joins", weights.shape[1]), graph.ints("counts", "matrices")
        groups = [pairs] if len(weights) == 1 else graph.ops("Split", len(weights), pairs, counts, axis=0)
        joined = graph.op("Concat", *map(graph.linear, groups, weights, biases), axis=0)
        serialised = graph.serialise(graph.op("Tanh", joined) if self._squash else joined)
        return ExportedComposer(TreeSpec(keyed_by=self._keyed_by), serialised, self._table.keys)

    def _weights(self) -> tuple[Floats, Floats]:
        """For each key, the matrix on [u; v], and the bias: W_r's last column times the scalar b_r."""
        weights = self.matrices.value.copy()
        weights[_diagonals(weights.shape[2])] += self.diagonals.value
        return weights, self.bias_columns.value * self.bias_inputs.value


def _diagonals(dim: int) -> tuple[slice, Ints, Ints]:
    return slice(None), np.arange(2 * dim), np.arange(2 * dim) % dim


def _groups(counts: Ints) -> Iterator[tuple[int, slice]]:
    offsets = offsets_of(counts)
    return ((r, slice(offsets[r], offsets[r + 1])) for r in counts.nonzero()[0].tolist())
