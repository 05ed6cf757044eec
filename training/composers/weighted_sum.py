"""e_p = sum_i lambda_i * e_i, with lambda_i = sum_k alpha_k f_k(w_i, p) + b (Yu and Dredze 2015).

With FCT's templates this is FCT. With the word as its one feature it is WSum, and with none, the sum.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from phrasevec.arrays import Floats, Ints
from phrasevec.composers.features import Features
from phrasevec.composers.keys import KeyTable
from phrasevec.model.contents import ExportedComposer
from phrasevec.model.manifest import WeightedSumSpec
from phrasevec.text.forest import Forest
from training.composers.base import Setup
from training.learning.layers import Backprop, embed, pool
from training.learning.param import Param, zeros
from training.onnx_graph import GraphBuilder


def new(setup: Setup, templates: Sequence[str] | None = None) -> "WeightedSum":
    features = Features(setup.architecture.templates if templates is None else templates, setup.inventory)

    def fired(forest: Forest) -> Ints:
        keys = features.keys(forest)
        return keys[keys > 0]

    table = setup.frequent_keys(fired, most=20_000, least_count=5)
    return WeightedSum(setup.dim, features, table, setup.first_weight if features.templates else 1)


class WeightedSum:
    def __init__(self, dim: int, features: Features, table: KeyTable, start: float = 1) -> None:
        self._features, self._table = features, table
        self.alpha = zeros(len(table), dim)
        self.bias = Param(np.full(dim, start, np.float32))

    @property
    def params(self) -> list[Param]:
        return [self.alpha, self.bias] if self._features.templates else []  # the sum has nothing to learn

    def forward(self, forest: Forest, vectors: Floats) -> tuple[Floats, Backprop]:
        # Row 0 stands for a feature that is absent or was dropped.
        offsets, finish_features = embed(self._table.rows(self._features.keys(forest)), self.alpha, skip=0)
        lambdas = offsets + self.bias.value
        outputs, back_pool = pool(lambdas * vectors, forest.layout.phrases)

        def backprop(d_outputs: Floats) -> Floats:
            d_weighted = back_pool(d_outputs)
            d_lambdas = d_weighted * vectors
            if self.params:
                finish_features(d_lambdas)
                self.bias.add(d_lambdas.sum(axis=0))
            return d_weighted * lambdas

        return outputs, backprop

    def export(self, precision: DTypeLike = np.float16) -> ExportedComposer:
        templates, dim = self._features.templates, len(self.bias.value)
        alpha = self.alpha.value.copy()
        alpha[0] = 0
        graph = GraphBuilder(precision)
        vectors, features = graph.floats("vectors", "words", dim), graph.ints("features", len(templates), "words")
        lambdas = graph.weights(self.bias.value)
        if templates:
            lambdas = graph.op("Add", graph.embed(features, len(templates), alpha), lambdas)
        weighted = graph.op("Mul", lambdas, vectors)
        composed = graph.pool(weighted, dim, graph.ints("phrases", "words", 1), graph.ints("count", 1))
        return ExportedComposer(WeightedSumSpec(templates=templates), graph.serialise(composed), self._table.keys)
