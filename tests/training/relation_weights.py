"""A whole new composer, as an example: a sum with a learned weight for each relation and dimension."""

import numpy as np

from phrasevec.model.contents import ExportedComposer
from phrasevec.model.manifest import GenericSpec
from training.learning.layers import embed, pool
from training.learning.param import Param
from training.onnx_graph import GraphBuilder


class RelationWeights:
    def __init__(self, setup):
        self.weights = Param(np.ones((setup.inventory.relations, setup.dim), np.float32))
        self.params = [self.weights]

    def forward(self, forest, vectors):
        weights, finish_weights = embed(forest.relations[None], self.weights)
        composed, back_pool = pool(weights * vectors, forest.layout.phrases)

        def backprop(d_composed):
            finish_weights(back_pool(d_composed) * vectors)
            return back_pool(d_composed) * weights

        return composed, backprop

    def export(self, precision=np.float16):
        graph, dim = GraphBuilder(precision), self.weights.value.shape[1]
        weights = graph.op("Gather", graph.weights(self.weights.value), graph.ints("relations", "words"))
        weighted = graph.op("Mul", weights, graph.floats("vectors", "words", dim))
        composed = graph.pool(weighted, dim, graph.ints("phrases", "words", 1), graph.ints("count", 1))
        return ExportedComposer(GenericSpec(), graph.serialise(composed), np.empty(0, np.int64))
