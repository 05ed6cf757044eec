"""Vectors for words outside the vocabulary."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from phrasevec.arrays import Floats, QuantisedRows, norms, unit
from phrasevec.chunks import chunks
from phrasevec.text.hashing import Spellings
from phrasevec.text.remembering import remembering_each
from phrasevec.text.spelling import identities, spelling_vectors, without_accents
from phrasevec.text.typos import TypoIndex

T = TypeVar("T")

# An unknown word's spelling has weight 1, against these.
_INTENDED_WEIGHT = 2.0
_PIECES_WEIGHT = 1.8
# No learned table tells all strings apart, so every unknown word also gets a direction of its own.
_IDENTITY_WEIGHT = 0.6
_SHORTEST_PIECE, _LONGEST_PIECE = 3, 20
_LETTERS_AT_ONCE = 65_536  # each takes 200 bytes
_REMEMBERED_VECTORS = 8192


def _in_runs(work: Callable[[list[str]], Iterable[T]]) -> Callable[[list[str]], Iterator[T]]:
    """Make `work` take any number of words, in runs that are small enough to hash at once."""
    return lambda words: chain.from_iterable(map(work, chunks(words, max(1, _LETTERS_AT_ONCE // max(map(len, words))))))


class UnknownWords:
    """A word's vector comes from its spelling, and from the known words that it resembles."""

    def __init__(
        self, words: Sequence[str], ids: Mapping[str, int], rows: QuantisedRows, spelling: QuantisedRows
    ) -> None:
        self._ids, self._rows, self._spelling = ids, rows, spelling
        self._typos = TypoIndex(words)
        self._usual_length = float(np.median(norms(rows[np.arange(len(words))[-1000:]])))
        # Bytes, since a row of an array would keep all the others in memory.
        self._vectors = remembering_each(_in_runs(lambda some: map(bytes, self._guess(some))), _REMEMBERED_VECTORS)
        self._intended = remembering_each(_in_runs(self._find_intended))

    def vectors(self, words: list[str]) -> Floats:
        return np.frombuffer(b"".join(self._vectors(words)), np.float32).reshape(len(words), -1)

    def intended(self, words: list[str]) -> list[int]:
        """Give the id of the word that each was meant to be, or one past the last."""
        return self._intended(words)

    def _guess(self, words: list[str]) -> Floats:
        plain = list(map(without_accents, words))
        spellings = Spellings(plain)
        vectors = spelling_vectors(spellings, self._spelling)
        vectors += _IDENTITY_WEIGHT * identities(spellings if plain == words else Spellings(words), vectors.shape[1])
        first, first_weight, second, second_weight = zip(
            *map(self._relatives, plain, self.intended(words)), strict=True
        )
        weights = np.array(first_weight + second_weight, np.float32)[:, None]
        vectors += (weights * unit(self._rows[np.array(first + second)])).reshape(2, *vectors.shape).sum(axis=0)
        return unit(vectors) * self._usual_length

    def _find_intended(self, words: list[str]) -> Iterator[int]:
        plain = list(map(without_accents, words))
        return map(self._ids.get, plain, self._typos.intended(Spellings(plain), plain).tolist())

    def _relatives(self, word: str, meant: int) -> tuple[int, float, int, float]:
        """Two words and their weights: the one that was meant, or else the longest that begin and end this one."""
        ids = self._ids
        if meant != self._typos.none:
            return meant, _INTENDED_WEIGHT, 0, 0
        start = end = ""
        for size in range(min(len(word) - 1, _LONGEST_PIECE), _SHORTEST_PIECE - 1, -1) if word.isalpha() else ():
            if not start and word[:size] in ids:
                start = word[:size]
            if not end and word[-size:] in ids:
                end = word[-size:]
        a_letter = _PIECES_WEIGHT / len(word)
        return ids.get(start, 0), a_letter * len(start), ids.get(end, 0), a_letter * len(end)
