"""The phrase parser: tags, heads and relations for words out of context."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from service.arrays import Floats, Ints
from service.runtime import Graph
from service.text.forest import Forest, Layout
from service.text.vocabulary import Vocabulary

# Each word picks one row from each of these sections of the parser's embedding table.
COMMON_WORDS = 8000
ENDINGS = 2048
PLACES = 6
TABLE_ROWS = COMMON_WORDS + 1 + ENDINGS + PLACES * PLACES


def ending_ids(words: Sequence[str]) -> Ints:
    """A word's last three letters or, for one that is not all letters, its shape."""
    endings = (
        word[-3:] if word.isalpha() else f"#{word.isdigit()}{word.isalnum()}{min(len(word), 5)}" for word in words
    )
    return np.fromiter((crc32(ending.encode()) % ENDINGS for ending in endings), np.int64, len(words))


def parser_inputs(layout: Layout, words: Ints, endings: Ints) -> dict[str, Ints]:
    features = np.empty((3, len(words)), np.int64)
    features[0] = np.minimum(words, COMMON_WORDS)
    features[1] = endings + (COMMON_WORDS + 1)
    features[2] = np.minimum(layout.positions, PLACES - 1) * PLACES + np.minimum(layout.remaining, PLACES - 1)
    features[2] += TABLE_ROWS - PLACES * PLACES
    # The words of each word's phrase, padded with the word itself, which is never its own head.
    others = layout.starts[:, None] + np.arange(layout.lengths.max())
    own = layout.indices[:, None]
    return {
        "features": features,
        "own": own,
        "previous": layout.indices - (layout.positions > 0),
        "following": layout.indices + (layout.remaining > 0),
        "candidates": np.where(others <= own + layout.remaining[:, None], others, own),
    }


class Parser:
    """The graph gives each word a height, and lets it choose its head among the higher words only.

    So every answer is a tree, with the highest word as its root, and there is nothing to repair.
    """

    def __init__(self, graph: bytes, vocabulary: Vocabulary) -> None:
        self._graph = Graph(graph)
        self._unknown = vocabulary.unknown
        self._endings = ending_ids([*vocabulary.words, ""])

    def parse(self, layout: Layout, forms: Sequence[str], words: Ints, vectors: Floats) -> Forest:
        endings = self._endings[words]
        if missing := (words == self._unknown).nonzero()[0].tolist():
            endings[missing] = ending_ids([forms[i] for i in missing])
        tags, heads, relations = self._graph(vectors=vectors, **parser_inputs(layout, words, endings))
        return Forest(layout, words, tags, heads, relations)
