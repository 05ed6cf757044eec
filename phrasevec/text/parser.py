"""The phrase parser: tags, heads and relations for words out of context."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.runtime.word_graph import WordGraph
from phrasevec.text.forest import PLACES, Forest, Layout
from phrasevec.text.vocabulary import Vocabulary

# Each word picks one row from each of these sections of the parser's embedding table.
COMMON_WORDS = 8000
ENDINGS = 2048
TABLE_ROWS = COMMON_WORDS + 1 + ENDINGS + PLACES * PLACES
_SECTIONS = np.array([[0], [COMMON_WORDS + 1], [COMMON_WORDS + 1 + ENDINGS]])


def ending_ids(words: Sequence[str]) -> Ints:
    """A word's last three letters or, for one that is not all letters, its shape."""
    endings = (
        word[-3:] if word.isalpha() else f"#{word.isdigit()}{word.isalnum()}{min(len(word), 5)}" for word in words
    )
    return np.fromiter((crc32(ending.encode()) % ENDINGS for ending in endings), np.int64, len(words))


def parser_inputs(layout: Layout, words: Ints, endings: Ints) -> dict[str, Ints]:
    return {
        "features": np.array([np.minimum(words, COMMON_WORDS), endings, layout.places]) + _SECTIONS,
        "own": layout.indices[:, None],
        "previous": layout.before,
        "following": layout.after,
        "candidates": layout.candidates,
    }


class Parser:
    """The graph gives each word a height, and lets it choose its head among the higher words only.

    So every answer is a tree, with the highest word as its root, and there is nothing to repair.
    """

    def __init__(self, graph: bytes, vocabulary: Vocabulary) -> None:
        self._graph = WordGraph(graph, vocabulary.rows)
        self._unknown = vocabulary.unknown
        self._endings = np.append(ending_ids(vocabulary.words), 0)

    def parse(self, layout: Layout, forms: Sequence[str], words: Ints, vectors: Floats) -> Forest:
        endings = self._endings[words]
        if missing := (words == self._unknown).nonzero()[0].tolist():
            endings[missing] = ending_ids([forms[i] for i in missing])
        tags, heads, relations = self._graph(words, vectors, **parser_inputs(layout, words, endings))
        return Forest(layout, words, tags, heads, relations)
