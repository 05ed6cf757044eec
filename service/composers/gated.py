"""The gated family: each word is weighed in the light of its head, and all arcs run at once."""

import numpy as np

from service.arrays import Floats, Ints
from service.composers.keys import Inventory
from service.runtime import Graph
from service.text.forest import Forest

PLACES = 4


def role_count(inventory: Inventory) -> int:
    return 3 * inventory.relations + inventory.tags + PLACES * PLACES


def roles(forest: Forest, inventory: Inventory) -> Ints:
    """Three rows of one table for each word: its relation and side, its tag, and its place."""
    layout = forest.layout
    sides = forest.sides
    rows = np.empty((3, len(sides)), np.int64)
    rows[0] = np.where(sides == 2, 2, 3 * forest.relations + sides)
    rows[1] = forest.tags + 3 * inventory.relations
    rows[2] = np.minimum(layout.positions, PLACES - 1) * PLACES + np.minimum(layout.remaining, PLACES - 1)
    rows[2] += 3 * inventory.relations + inventory.tags
    return rows


class GatedRunner:
    def __init__(self, graph: bytes, inventory: Inventory) -> None:
        self._graph = Graph(graph)
        self._inventory = inventory

    def __call__(self, forest: Forest, vectors: Floats) -> Floats:
        (composed,) = self._graph(
            vectors=vectors,
            heads=forest.heads,
            roles=roles(forest, self._inventory),
            phrases=forest.layout.phrases[:, None],
            count=np.array([len(forest)]),
        )
        return composed
