"""Searching the model's own words and common phrases."""

import threading

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints, unit
from phrasevec.embedder import Embedder
from phrasevec.search.index import Hits, Index, query_slices
from phrasevec.search.top_k import Exclusion, top_groups
from phrasevec.text.batch import Batch
from phrasevec.text.forest import Layout

_HASH_BASE = 0x5851F42D4C957F2D


class Lexicon:
    """An entry that is read as one word or term has that row, which all composers share."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self.texts = embedder.lexicon
        entries = embedder.batch_of_entries(self.texts)
        layout = Layout(entries.lengths)
        self._first_words = entries.ids[layout.offsets[:-1]]
        self._is_word = (layout.lengths == 1) & (self._first_words != embedder.vocabulary.unknown)
        self._phrases = entries.select(np.flatnonzero(~self._is_word))
        # Entries are found again by a hash of their words, and of their content words' lemmas.
        self._forms, self._variants = self._hashes(entries)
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
        labels = self._hashes(queries)[distinct].tolist()
        found = []
        for part in query_slices(len(labels), len(self.texts)):
            exclusion = Exclusion(self._variants if distinct else self._forms, labels[part])
            found += top_groups(self.index(composer), vectors[part], k, exclusion=exclusion)
        return [hits.take(slice(k)) for hits in found]

    def _hashes(self, batch: Batch) -> tuple[Ints, Ints]:
        layout, forms = Layout(batch.lengths), np.fromiter(map(hash, batch.words), np.int64, len(batch.words))
        is_known = batch.ids != self._embedder.vocabulary.unknown
        lemmas = np.where(is_known, self._embedder.lemmas.take(batch.ids, mode="clip").astype(np.int64) + 1, forms)
        whole, content = _hash(layout, forms, forms != 0), _hash(layout, lemmas, lemmas != 0)
        return whole, np.where(content != 0, content, whole)

    def _build(self, composer: str) -> Index:
        table, composed = self._embedder.vocabulary.rows, unit(self._embedder.compose(self._phrases, composer))
        places = np.cumsum(~self._is_word) - 1

        def vectors(rows: Ints) -> Floats:
            is_word = self._is_word[rows]
            found = np.empty((len(rows), self._embedder.dim), np.float32)
            found[is_word] = unit(table[self._first_words[rows[is_word]]])
            found[~is_word] = composed[places[rows[~is_word]]]
            return found

        return Index(len(self.texts), vectors)


def _hash(layout: Layout, values: Ints, is_counted: Bools) -> Ints:
    """For each phrase, of its counted values in order; 0 if it has none."""
    counted = is_counted.cumsum()
    places = counted - (counted - is_counted)[layout.starts]
    return np.add.reduceat(values * is_counted * np.int64(_HASH_BASE) ** places, layout.offsets[:-1])
