"""From word forms to ids and vectors."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from service.arrays import Floats, Ints, QuantisedRows, unit
from service.text.hashing import Spellings
from service.text.spelling import spelling_vectors
from service.text.typos import TypoIndex

# How much a likely typo leans on the word that was meant, against its own spelling.
_INTENDED_WEIGHT = 1.2


class Vocabulary:
    """The commonest words come first."""

    def __init__(self, words: Sequence[str], rows: QuantisedRows, spelling: QuantisedRows) -> None:
        self.words = words
        self.rows = rows
        self.spelling = spelling
        self.unknown = len(words)
        self.dim: int = rows.codes.shape[1]
        self._ids = dict(zip(words, range(len(words)), strict=True))
        self._typos = TypoIndex(words)
        self._usual_length = np.median(np.linalg.norm(rows[np.arange(len(words))[-1000:]], axis=1))

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def find(self, word: str) -> int | None:
        return self._ids.get(word)

    def ids(self, words: Sequence[str]) -> Ints:
        return np.fromiter(map(self._ids.get, words, repeat(self.unknown)), np.int64, len(words))

    def vectors(self, words: Sequence[str], ids: Ints) -> Floats:
        vectors = self.rows[np.minimum(ids, self.unknown - 1)]
        if missing := (ids == self.unknown).nonzero()[0].tolist():
            vectors[missing] = self._guess([words[i] for i in missing])
        return vectors

    def _guess(self, words: Sequence[str]) -> Floats:
        spellings = Spellings(words)
        vectors = spelling_vectors(spellings, self.spelling)
        intended = self._typos.intended(spellings, words)
        typos = intended != self._typos.none
        vectors[typos] += _INTENDED_WEIGHT * unit(self.rows[intended[typos]])
        return unit(vectors) * np.float32(self._usual_length)
