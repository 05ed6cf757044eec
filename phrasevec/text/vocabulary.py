"""From word forms to ids and vectors."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows
from phrasevec.text.unknown import UnknownWords


class Vocabulary:
    """The commonest words come first. Every other word has the id `unknown`, one past the last."""

    def __init__(self, words: Sequence[str], rows: QuantisedRows, spelling: QuantisedRows) -> None:
        self.words = words
        self.rows = rows
        self.spelling = spelling
        self.unknown = len(words)
        self.dim: int = rows.codes.shape[1]
        self._ids = dict(zip(words, range(len(words)), strict=True))
        self._unknown_words = UnknownWords(words, self._ids, rows, spelling)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def find(self, word: str) -> int | None:
        return self._ids.get(word)

    def look_up(self, words: Iterable[str]) -> list[int]:
        return list(map(self._ids.get, words, repeat(self.unknown)))

    def ids(self, words: Iterable[str]) -> Ints:
        return np.array(self.look_up(words), np.int64)

    def vectors(self, words: Sequence[str], ids: Ints) -> Floats:
        vectors = self.rows[np.minimum(ids, self.unknown - 1)]
        if missing := (ids == self.unknown).nonzero()[0].tolist():
            vectors[missing] = self._unknown_words.vectors([words[i] for i in missing])
        return vectors
