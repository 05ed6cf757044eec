"""Any other composer: one graph that reads whichever columns of the parse it names as inputs."""

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.runtime.graph import Graph
from phrasevec.text.forest import Forest


class GenericRunner:
    def __init__(self, graph: bytes) -> None:
        self._graph = Graph(graph)

    def __call__(self, forest: Forest, vectors: Floats) -> Floats:
        offered: dict[str, Floats | Ints] = {
            "vectors": vectors,
            "words": forest.words,
            "tags": forest.tags,
            "heads": forest.heads,
            "relations": forest.relations,
            "phrases": forest.layout.phrases[:, None],
            "count": np.array([len(forest)]),
        }
        (composed,) = self._graph(**{name: offered[name] for name in self._graph.inputs})
        return composed
