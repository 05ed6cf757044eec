"""The tree of the hierarchical softmax: common words get short paths."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasevec.arrays import Ints, offsets_of


class HuffmanCodes(NamedTuple):
    """Every word's path, end to end."""

    starts: Ints
    lengths: Ints
    forks: Ints
    turns: NDArray[np.int8]


def huffman_codes(counts: Ints) -> HuffmanCodes:
    words = len(counts)
    root = 2 * words - 2
    parents, turns = np.full(root + 1, root), np.zeros(root + 1, np.int8)
    # Adding one keeps the words that the corpus lacks from forming a chain.
    heap = sorted(zip((counts + 1).tolist(), range(words), strict=True))
    for fork in range(words, root + 1):
        (rarer_count, rarer), (count, commoner) = heapq.heappop(heap), heapq.heappop(heap)
        parents[rarer] = parents[commoner] = fork
        turns[commoner] = 1
        heapq.heappush(heap, (rarer_count + count, fork))
    levels = [np.arange(words)]
    while (levels[-1] != root).any():
        levels.append(parents[levels[-1]])
    climbs = np.stack(levels, axis=1)
    nodes, lengths = climbs[climbs != root], (climbs != root).sum(axis=1)
    return HuffmanCodes(offsets_of(lengths)[:-1], lengths, parents[nodes] - words, turns[nodes])
