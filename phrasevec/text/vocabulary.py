"""From word forms to ids and vectors."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows
from phrasevec.text.unknown import UnknownWords
from phrasevec.text.words import Words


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

    def read(self, forms: Sequence[str], ids: Sequence[int] | Ints) -> Words:
        """`ids` are those of the forms."""
        numbered = np.array(ids, np.int64)
        if not (missing := (numbered == self.unknown).nonzero()[0].tolist()):
            return Words(self.rows, numbered, [], np.empty((0, self.dim), np.float32))
        numbered[missing] += np.arange(len(missing))
        unknown_forms = [forms[i] for i in missing]
        return Words(self.rows, numbered, unknown_forms, self._unknown_words.vectors(unknown_forms))

    def vectors(self, forms: Sequence[str], ids: Ints) -> Floats:
        return self.read(forms, ids).vectors()
