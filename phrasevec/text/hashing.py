"""Hashes of the pieces of words, for many words at once and the same in every process."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from phrasevec.arrays import Ints

Hashes: TypeAlias = NDArray[np.uint64]

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)


class Spellings:
    """Words as one run of code points, each word between two spaces, with a rolling hash of any stretch."""

    def __init__(self, words: Sequence[str]) -> None:
        self.points = np.frombuffer(f" {'  '.join(words)} ".encode("utf-32-le"), np.uint32)
        self.lengths: Ints = np.fromiter(map(len, words), np.int64, len(words)) + 2
        self.ends = self.lengths.cumsum()
        self.starts = self.ends - self.lengths
        self.owners = np.arange(len(words)).repeat(self.lengths)
        size = len(self.points) + 1
        self._inverses = np.full(size, _INVERSE, np.uint64).cumprod()
        self._prefixes = np.zeros(size, np.uint64)
        (np.full(size - 1, _BASE, np.uint64).cumprod() * self.points).cumsum(out=self._prefixes[1:])

    def stretch(self, starts: Ints, ends: Ints) -> Hashes:
        hashes: Hashes = (self._prefixes[ends] - self._prefixes[starts]) * self._inverses[starts]
        return hashes

    def grams(self, sizes: Ints) -> tuple[Ints, Hashes]:
        """Each n-gram's word and its hash, in the order of the words."""
        room = self.ends[self.owners] - np.arange(len(self.owners))
        starts, chosen = np.nonzero(room[:, None] >= sizes)
        return self.owners[starts], self.stretch(starts, starts + sizes[chosen])

    def wholes(self) -> Hashes:
        return self.stretch(self.starts, self.ends)

    def deletions(self) -> tuple[Ints, Hashes]:
        """For every letter, its word and the hash that the word would have without it."""
        letters = np.flatnonzero(self.points != ord(" "))
        owners = self.owners[letters]
        starts, ends, prefixes = self.starts[owners], self.ends[owners], self._prefixes
        moved_up = (prefixes[ends] - prefixes[letters + 1]) * np.uint64(_INVERSE)
        return owners, (prefixes[letters] - prefixes[starts] + moved_up) * self._inverses[starts]


def buckets(hashes: Hashes, count: int) -> Ints:
    mixed = (hashes ^ (hashes >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return (mixed >> np.uint64(32)).astype(np.int64) % count
