"""Texts as sets of character n-grams, weighted by TF-IDF."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from phrasevec.arrays import Floats, Ints, offsets_of, run_starts
from phrasevec.matching.frequencies import Frequencies
from phrasevec.text.hashing import Spellings, buckets

GRAM_BITS = 30

_SIZES = (2, 3, 4)
_LETTERS_AT_ONCE = 100_000  # hashing them takes about 20 MB


class GramSets(NamedTuple):
    """The distinct grams of a run of texts, in order."""

    part: slice  # of the texts
    owners: NDArray[np.int32]  # counted from the start of the part
    grams: NDArray[np.int32]

    @property
    def counts(self) -> Ints:
        """How many grams each text has."""
        return np.diff(self.owners.searchsorted(np.arange(self.part.stop - self.part.start + 1, dtype=np.int32)))


def runs_of(spellings: Sequence[str]) -> list[slice]:
    """Cut texts into runs that are short enough to hash at once."""
    before = offsets_of(np.fromiter(map(len, spellings), np.int64, len(spellings)) + 2)[:-1]
    return list(starmap(slice, pairwise([*run_starts(before // _LETTERS_AT_ONCE).tolist(), len(spellings)])))


def gram_sets(spellings: Sequence[str], sizes: Sequence[int] = _SIZES, bits: int = GRAM_BITS) -> Iterator[GramSets]:
    """Hash texts a run at a time. A spelling has no spaces, so "data base" and "database" have the same grams."""
    for part in runs_of(spellings):
        by_size = map(Spellings(spellings[part]).grams, sizes)
        keys = np.concatenate([owners << GRAM_BITS | buckets(hashes, 2**bits) for owners, hashes in by_size])
        keys.sort()
        keys = keys[run_starts(keys)]
        yield GramSets(part, (keys >> GRAM_BITS).astype(np.int32), (keys & 2**GRAM_BITS - 1).astype(np.int32))


class Grams(NamedTuple):
    """Each text is a row of `weights`, with a column for every hash."""

    spellings: Sequence[str]
    weights: csr_array
    squares: Floats  # the squared length of each row

    @classmethod
    def of(cls, spellings: Sequence[str], frequencies: Frequencies) -> "Grams":
        grams, weights = [np.empty(0, np.int32)], [np.empty(0, np.float32)]
        counts, squares = np.empty(len(spellings), np.int64), np.empty(len(spellings), np.float32)
        for some in gram_sets(spellings):
            grams.append(some.grams)
            weights.append(frequencies.gram_idf(some.grams))
            counts[some.part], squares[some.part] = some.counts, np.bincount(some.owners, weights[-1] ** 2)
        return cls(spellings, _matrix(np.concatenate(weights), np.concatenate(grams), counts), squares)

    def shared_with(self, texts: Ints, spellings: Sequence[str], others: Ints) -> Floats:
        """Give the dot product of each of some texts with the spelling in the same place of `others`."""
        sets = list(gram_sets(spellings))
        grams, counts = np.concatenate([one.grams for one in sets]), np.concatenate([one.counts for one in sets])
        held = _matrix(np.ones(len(grams), np.float32), grams, counts)
        shared: Floats = self.weights[texts].multiply(held[others]).power(2).sum(axis=1)
        return shared


def _matrix(weights: Floats, grams: NDArray[np.int32], counts: Ints) -> csr_array:
    matrix = csr_array((weights, grams, offsets_of(counts).astype(np.int32)), shape=(len(counts), 2**GRAM_BITS))
    matrix.has_canonical_format = True
    return matrix
