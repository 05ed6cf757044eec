"""The weighted-sum family: a word's features choose a weight for each of its dimensions."""

from collections.abc import Sequence

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.composers.features import Features
from phrasevec.composers.keys import Inventory, KeyTable
from phrasevec.runtime.graph import Graph
from phrasevec.text.forest import Forest


class WeightedSumRunner:
    def __init__(self, graph: bytes, keys: Ints, templates: Sequence[str], inventory: Inventory) -> None:
        self._graph = Graph(graph)
        self._table = KeyTable(keys)
        self._features = Features(templates, inventory)

    def __call__(self, forest: Forest, vectors: Floats) -> Floats:
        (composed,) = self._graph(
            vectors=vectors,
            features=self._table.rows(self._features.keys(forest)),
            phrases=forest.layout.phrases[:, None],
            count=np.array([len(forest)]),
        )
        return composed
