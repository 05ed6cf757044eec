"""Searching the model's own words and common phrases."""

import threading
from collections.abc import Sequence

import numpy as np

from phrasevec.arrays import Floats, Ints, unit
from phrasevec.embedder import Embedder
from phrasevec.search.index import Hits, Index, query_slices
from phrasevec.search.top_k import Exclusion, top_groups
from phrasevec.text.batch import Batch
from phrasevec.text.phrase import Phrase


class Lexicon:
    """A model lists its words first, then its phrases. All composers share the words' vectors."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self.texts = embedder.lexicon
        entries = [self._split(text) for text in self.texts]
        self._words = embedder.vocabulary.ids([words[0] for words in entries if len(words) == 1])
        # Entries are found again by a hash of their words, and of their content words' lemmas.
        self._forms = np.array([hash(tuple(words)) for words in entries])
        self._variants = np.array([self._variant(words) for words in entries])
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
        labels = [self._variant(words) if distinct else hash(tuple(words)) for words, *_ in queries]
        found = []
        for part in query_slices(len(labels), len(self.texts)):
            exclusion = Exclusion(self._variants if distinct else self._forms, labels[part])
            found += top_groups(self.index(composer), vectors[part], k, exclusion=exclusion)
        return [hits.take(slice(k)) for hits in found]

    def _split(self, text: str) -> list[str]:
        if text in self._embedder.vocabulary:
            return [text]
        return self._embedder.tokenise([text])[0]

    def _variant(self, words: Sequence[str]) -> int:
        vocabulary, lemmas = self._embedder.vocabulary, self._embedder.lemmas
        found = (word if (i := vocabulary.find(word)) is None else int(lemmas[i]) for word in words)
        return hash(tuple(lemma for lemma in found if lemma != -1) or tuple(words))

    def _build(self, composer: str) -> Index:
        first_phrase, table = len(self._words), self._embedder.vocabulary.rows
        composed = unit(
            self._embedder.embed((Phrase(self._split(text)) for text in self.texts[first_phrase:]), composer)
        )

        def vectors(rows: Ints) -> Floats:
            is_word = rows < first_phrase
            found = np.empty((len(rows), self._embedder.dim), np.float32)
            found[is_word] = unit(table[self._words[rows[is_word]]])
            found[~is_word] = composed[rows[~is_word] - first_phrase]
            return found

        return Index(len(self.texts), vectors)
