"""Searching the model's own words and common phrases."""

import threading
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints, unit
from phrasevec.embedder import Embedder
from phrasevec.search.index import Hits, Index, query_slices
from phrasevec.search.top_k import Exclusion, top_groups
from phrasevec.text.batch import Batch
from phrasevec.text.forest import Layout

_HASH_BASE = 0x5851F42D4C957F2D


class _Entries(NamedTuple):
    first_words: Ints
    is_word: Bools  # such an entry is read as one word or term, and has that row under every composer
    phrases: Batch  # the others
    forms: Ints  # a hash of each entry's words
    variants: Ints  # a hash of its content words' lemmas


class Lexicon:
    """It costs nothing until it is first searched or indexed, which takes about a second."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self.texts = embedder.lexicon
        self._indexes: dict[str, Index] = {}
        self._building = threading.Lock()

    def is_composed(self, composer: str) -> bool:
        return composer in self._indexes

    def index(self, composer: str) -> Index:
        """Composed when first asked for."""
        if composer not in self._indexes:
            with self._building:
                if composer not in self._indexes:
                    self._indexes[composer] = self._build(composer)
        return self._indexes[composer]

    def nearest(self, queries: Batch, vectors: Floats, composer: str, k: int, *, distinct: bool = False) -> list[Hits]:
        """A query is never its own neighbour. With `distinct`, nor are its inflections and function-word variants."""
        index, labels = self.index(composer), self._hashes(queries)[distinct].tolist()
        for query, readings in queries.readings.items():
            if any(reading.is_unknown for reading in readings):
                labels[query] = ~labels[query]  # the right spelling is its best neighbour
        found = []
        for part in query_slices(len(labels), len(self.texts)):
            exclusion = Exclusion(self._entries.variants if distinct else self._entries.forms, labels[part])
            found += top_groups(index, vectors[part], k, exclusion=exclusion)
        return [hits.take(slice(k)) for hits in found]

    @cached_property
    def _entries(self) -> _Entries:
        batch = self._embedder.batch_of_entries(self.texts)
        layout = Layout(batch.lengths)
        first_words = batch.ids[layout.offsets[:-1]]
        is_word = (layout.lengths == 1) & (first_words != self._embedder.vocabulary.unknown)
        return _Entries(first_words, is_word, batch.select(np.flatnonzero(~is_word)), *self._hashes(batch))

    def _hashes(self, batch: Batch) -> tuple[Ints, Ints]:
        layout, forms = Layout(batch.lengths), np.fromiter(map(hash, batch.words), np.int64, len(batch.words))
        is_known = batch.ids != self._embedder.vocabulary.unknown
        lemmas = np.where(is_known, self._embedder.lemmas.take(batch.ids, mode="clip").astype(np.int64) + 1, forms)
        whole, content = _hash(layout, forms, forms != 0), _hash(layout, lemmas, lemmas != 0)
        return whole, np.where(content != 0, content, whole)

    def _build(self, composer: str) -> Index:
        entries, table = self._entries, self._embedder.vocabulary.rows
        composed, places = unit(self._embedder.compose(entries.phrases, composer)), np.cumsum(~entries.is_word) - 1

        def vectors(rows: Ints) -> Floats:
            is_word = entries.is_word[rows]
            found = np.empty((len(rows), self._embedder.dim), np.float32)
            found[is_word] = unit(table[entries.first_words[rows[is_word]]])
            found[~is_word] = composed[places[rows[~is_word]]]
            return found

        return Index(len(self.texts), vectors)


def _hash(layout: Layout, values: Ints, is_counted: Bools) -> Ints:
    """For each phrase, of its counted values in order; 0 if it has none."""
    counted = is_counted.cumsum()
    places = counted - (counted - is_counted)[layout.starts]
    return np.add.reduceat(values * is_counted * np.int64(_HASH_BASE) ** places, layout.offsets[:-1])
