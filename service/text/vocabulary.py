"""From word forms to ids and vectors."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from service.arrays import Floats, Ints, QuantisedRows, norms, unit
from service.text.hashing import Spellings
from service.text.spelling import identities, spelling_vectors, without_accents
from service.text.typos import TypoIndex

# An unknown word's spelling has weight 1, against these.
_INTENDED_WEIGHT = 2.0
_PIECES_WEIGHT = 1.8
# No learned table tells all strings apart, so every unknown word also gets a direction of its own.
_IDENTITY_WEIGHT = 0.6
_SHORTEST_PIECE, _LONGEST_PIECE = 3, 20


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
        self._usual_length = float(np.median(norms(rows[np.arange(len(words))[-1000:]])))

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

    def _guess(self, words: list[str]) -> Floats:
        """From a word's spelling, and from the known words that it resembles."""
        plain = list(map(without_accents, words))
        spellings = Spellings(plain)
        vectors = spelling_vectors(spellings, self.spelling)
        vectors += _IDENTITY_WEIGHT * identities(spellings if plain == words else Spellings(words), self.dim)
        slips = self._typos.intended(spellings, plain).tolist()
        first, first_weight, second, second_weight = zip(*map(self._relatives, plain, slips), strict=True)
        weights = np.array(first_weight + second_weight, np.float32)[:, None]
        vectors += (weights * unit(self.rows[np.array(first + second)])).reshape(2, *vectors.shape).sum(axis=0)
        return unit(vectors) * self._usual_length

    def _relatives(self, word: str, slip: int) -> tuple[int, float, int, float]:
        """Two words and their weights: the one that was meant, or else the longest that begin and end this one."""
        ids = self._ids
        if (meant := ids.get(word, slip)) != self.unknown:
            return meant, _INTENDED_WEIGHT, 0, 0
        sizes = range(min(len(word) - 1, _LONGEST_PIECE), _SHORTEST_PIECE - 1, -1) if word.isalpha() else ()
        start = next((word[:size] for size in sizes if word[:size] in ids), "")
        end = next((word[-size:] for size in sizes if word[-size:] in ids), "")
        a_letter = _PIECES_WEIGHT / len(word)
        return ids.get(start, 0), a_letter * len(start), ids.get(end, 0), a_letter * len(end)
