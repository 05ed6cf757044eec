"""From word forms to ids and vectors."""

from collections.abc import Sequence

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows
from phrasevec.text.batch import ids_of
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
        self.id_of = dict(zip(words, range(len(words)), strict=True))
        self._unknown_words = UnknownWords(words, self.id_of, rows, spelling)

    def __contains__(self, word: str) -> bool:
        return word in self.id_of

    def find(self, word: str) -> int | None:
        return self.id_of.get(word)

    def ids(self, words: Sequence[str]) -> Ints:
        return ids_of(words, self.id_of)

    def intended(self, unknown_forms: list[str]) -> list[str | None]:
        """The known word that each was taken for, if any."""
        return [self.words[i] if i < self.unknown else None for i in self._unknown_words.intended(unknown_forms)]

    def read(self, forms: Sequence[str], ids: Ints) -> Words:
        """`ids` are those of the forms."""
        if not len(missing := (ids == self.unknown).nonzero()[0]):
            return Words(self.rows, ids, [], np.empty((0, self.dim), np.float32))
        numbered = ids.copy()
        numbered[missing] += np.arange(len(missing))
        unknown_forms = [forms[i] for i in missing.tolist()]
        return Words(self.rows, numbered, unknown_forms, self._unknown_words.vectors(unknown_forms))

    def vectors(self, forms: Sequence[str], ids: Ints) -> Floats:
        return self.read(forms, ids).vectors()
