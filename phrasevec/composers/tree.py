"""The tree family: a matrix, chosen by a key, joins two vectors at each arc."""

from phrasevec.arrays import Floats, Ints
from phrasevec.composers.joins import KeyedBy, join_keys, matrix_ids, schedule
from phrasevec.composers.keys import Inventory, KeyTable
from phrasevec.runtime.graph import Graph
from phrasevec.text.forest import Forest


class TreeRunner:
    def __init__(self, graph: bytes, keys: Ints, keyed_by: KeyedBy, inventory: Inventory) -> None:
        self._graph = Graph(graph)
        self._table = KeyTable(keys)
        self._keyed_by = keyed_by
        self._inventory = inventory

    def __call__(self, forest: Forest, vectors: Floats) -> Floats:
        matrices = matrix_ids(join_keys(forest, self._keyed_by, self._inventory), self._table)
        state = vectors.copy()
        for joins in schedule(forest, matrices, len(self._table) + 1):
            pairs = state[joins.pairs].reshape(len(joins.heads), -1)
            (state[joins.heads],) = self._graph(pairs=pairs, counts=joins.counts)
        return state[forest.roots]
