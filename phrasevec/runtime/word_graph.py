"""A graph over word vectors, with its first layer looked up for common words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasevec.arrays import Floats, Ints, QuantisedRows
from phrasevec.runtime.graph import Graph
from phrasevec.runtime.subgraphs import onward_from, products_of, up_to

_TABULATED_WORDS = 20_000  # nine words in ten of running text


class WordGraph:
    """A word's vector times a fixed matrix depends on the word alone, and is a third of the whole cost.

    So the graph is cut after those products. The results are the same as the whole graph's.
    """

    def __init__(self, serialised: bytes, word_rows: QuantisedRows | None) -> None:
        """With no `word_rows`, nothing is tabulated."""
        self._names = products_of(serialised, "vectors")
        self._first_layer = Graph(up_to(serialised, self._names))
        self._rest = Graph(onward_from(serialised, self._names))
        self._tabulated = 0 if word_rows is None else min(len(word_rows), _TABULATED_WORDS)
        self._tables = [] if word_rows is None else self._first_layer(vectors=word_rows[np.arange(self._tabulated)])

    def __call__(self, words: Ints, vectors: Floats, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """`vectors` has a row for each of `words`: for a known word, its own in `word_rows`."""
        rare = (words >= self._tabulated).nonzero()[0]
        if len(rare) == len(words):
            products = self._first_layer(vectors=vectors)
        else:
            products = [table.take(words, axis=0, mode="clip") for table in self._tables]
            if len(rare):
                for product, computed in zip(products, self._first_layer(vectors=vectors[rare]), strict=True):
                    product[rare] = computed
        return self._rest(vectors=vectors, **dict(zip(self._names, products, strict=True)), **inputs)
