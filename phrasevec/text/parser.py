"""The phrase parser: tags, heads and relations for words out of context."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.runtime.word_graph import WordGraph
from phrasevec.text.forest import PLACES, Forest, Layout
from phrasevec.text.vocabulary import Vocabulary
from phrasevec.text.words import Words

# Each word picks one row from each of these sections of the parser's embedding table.
COMMON_WORDS = 8000
ENDINGS = 2048
TABLE_ROWS = COMMON_WORDS + 1 + ENDINGS + PLACES * PLACES
_SECTIONS = np.array([[0], [COMMON_WORDS + 1], [COMMON_WORDS + 1 + ENDINGS]])


def ending_ids(words: Sequence[str]) -> Ints:
    """A word's last three letters or, for one that is not all letters, its shape."""
    endings = [
        word[-3:] if word.isalpha() else f"#{word.isdigit()}{word.isalnum()}{min(len(word), 5)}" for word in words
    ]
    return np.fromiter(map(crc32, map(str.encode, endings)), np.int64, len(words)) % ENDINGS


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
        self._endings = ending_ids(vocabulary.words)

    def parse(self, layout: Layout, words: Words, vectors: Floats) -> Forest:
        ids, endings = words.vocabulary_ids, self._endings.take(words.ids, mode="clip")
        if words.unknown_forms:
            positions, places = words.unknown()
            endings[positions] = ending_ids([words.unknown_forms[place] for place in places.tolist()])
        tags, heads, relations = self._graph(ids, vectors, **parser_inputs(layout, ids, endings))
        return Forest(layout, ids, tags, heads, relations)
