"""Hashes of the pieces of words, for many words at once and the same in every process."""

from collections.abc import Sequence
from functools import cached_property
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

    def grams(self, size: int) -> tuple[Ints, Hashes]:
        """Give the word and the hash of each run of `size` code points, in the order of the words."""
        count = max(0, len(self.points) - size + 1)
        hashes = self.points[size - 1 :].astype(np.uint64)
        for place in reversed(range(size - 1)):
            hashes *= np.uint64(_BASE)
            hashes += self.points[place : place + count]
        is_inside = self.owners[:count] == self.owners[size - 1 :]
        return self.owners[:count][is_inside], hashes[is_inside]

    def wholes(self) -> Hashes:
        hashes: Hashes = (self._prefixes[self.ends] - self._prefixes[self.starts]) * self._inverses[self.starts]
        return hashes

    def deletions(self) -> tuple[Ints, Hashes]:
        """For every letter, its word and the hash that the word would have without it."""
        letters = np.flatnonzero(self.points != ord(" "))
        owners = self.owners[letters]
        starts, ends, prefixes = self.starts[owners], self.ends[owners], self._prefixes
        moved_up = (prefixes[ends] - prefixes[letters + 1]) * np.uint64(_INVERSE)
        return owners, (prefixes[letters] - prefixes[starts] + moved_up) * self._inverses[starts]

    @cached_property
    def _prefixes(self) -> Hashes:
        prefixes = np.zeros(len(self.points) + 1, np.uint64)
        (np.full(len(self.points), _BASE, np.uint64).cumprod() * self.points).cumsum(out=prefixes[1:])
        return prefixes

    @cached_property
    def _inverses(self) -> Hashes:
        return np.full(len(self.points), _INVERSE, np.uint64).cumprod()


def buckets(hashes: Hashes, count: int) -> Ints:
    mixed = (hashes ^ (hashes >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    upper = (mixed >> np.uint64(32)).view(np.int64)
    return upper % count if count & (count - 1) else upper & (count - 1)  # dividing is slow
