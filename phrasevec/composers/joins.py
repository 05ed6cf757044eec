"""The order in which a tree is composed, and the matrix that each join takes."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.composers.keys import Inventory, KeyTable
from phrasevec.text.forest import Forest

KeyedBy = Literal["relation", "tags", "nothing"]


class Joins(NamedTuple):
    """Joins that can run at once, sorted by matrix. Each replaces its head's vector."""

    pairs: Ints  # left word, right word
    heads: Ints
    counts: Ints  # by matrix


def join_keys(forest: Forest, keyed_by: KeyedBy, inventory: Inventory) -> Ints:
    """The key of the join between each word and its head. Its lowest bit is the word's side."""
    if keyed_by == "nothing":
        return np.zeros_like(forest.heads)
    labels = forest.relations if keyed_by == "relation" else forest.tags * inventory.tags + forest.tags[forest.heads]
    return 2 * labels + (forest.layout.indices > forest.heads)


def matrix_ids(keys: Ints, table: KeyTable) -> Ints:
    """Keys with no matrix of their own share matrix 0 on the left and matrix 1 on the right."""
    rows = table.rows(keys)
    return np.where(rows > 0, rows + 1, keys % 2)


def schedule(forest: Forest, matrices: Ints, matrix_count: int) -> Iterator[Joins]:
    """A head absorbs its dependents nearest first, the left one on a tie, each after its own subtree."""
    indices = forest.layout.indices
    waiting = np.flatnonzero(forest.heads != indices)
    waiting = waiting[np.lexsort((np.abs(forest.heads - indices)[waiting], forest.heads[waiting]))]
    while len(waiting):
        heads = forest.heads[waiting]
        unfinished = np.zeros(len(indices), bool)
        unfinished[heads] = True
        ready = ~unfinished[waiting]
        ready[1:] &= heads[1:] != heads[:-1]
        words, waiting = waiting[ready], waiting[~ready]
        words = words[matrices[words].argsort(kind="stable")]
        heads = forest.heads[words]
        pairs = np.stack([np.minimum(words, heads), np.maximum(words, heads)], axis=1)
        yield Joins(pairs, heads, np.bincount(matrices[words], minlength=matrix_count))
