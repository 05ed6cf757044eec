"""How often each n-gram and each word occurs in a list, which says how much it tells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from phrasevec.arrays import Bools, Floats, Ints

Numbers: TypeAlias = NDArray[np.signedinteger[Any]]


class Tally:
    """Distinct numbers in order, and how often each occurs."""

    def __init__(self, dtype: type) -> None:
        self.values: Numbers = np.empty(0, dtype)
        self.counts: Numbers = np.empty(0, np.int32)

    def counts_of(self, wanted: Numbers) -> Ints:
        places, found = find(self.values, wanted)
        counts = np.zeros(wanted.shape, np.int64)
        counts[found] = self.counts[places[found]]
        return counts

    def update(self, more: Numbers) -> None:
        values, counts = np.unique(more, return_counts=True)
        places, found = find(self.values, values)
        self.counts[places[found]] += counts[found]
        new = self.values.searchsorted(values[~found])
        self.values = np.insert(self.values, new, values[~found])
        self.counts = np.insert(self.counts, new, counts[~found])


@dataclass(frozen=True)
class Frequencies:
    """The counts of a list's `size` distinct texts. A list in several parts has a tally for each."""

    size: int
    grams: Sequence[Tally]
    words: Sequence[Tally]  # by the hash of a word's spelling

    def __add__(self, other: Self) -> Self:
        return type(self)(self.size + other.size, [*self.grams, *other.grams], [*self.words, *other.words])

    def idf(self, counts: Ints) -> Floats:
        """Give the inverse document frequency of things that occur in so many texts."""
        weights: Floats = (1 + np.log((1 + self.size) / (1 + counts))).astype(np.float32)
        return weights

    def word_counts(self, spellings: Ints) -> Ints:
        counts: Ints = np.sum([tally.counts_of(spellings) for tally in self.words], axis=0)
        return counts

    def gram_idf(self, grams: Numbers) -> Floats:
        return self.idf(np.sum([tally.counts_of(grams) for tally in self.grams], axis=0))


def find(ordered: Numbers, wanted: Numbers) -> tuple[Ints, Bools]:
    """Say where each wanted value is, and whether it is there at all."""
    if not len(ordered):
        return np.zeros(wanted.shape, np.int64), np.zeros(wanted.shape, bool)
    order, places = wanted.argsort(axis=None), np.empty(wanted.shape, np.int64)
    # In order, the searches stay in the processor's cache.
    places.put(order, np.minimum(ordered.searchsorted(wanted.take(order)), len(ordered) - 1))
    return places, ordered[places] == wanted
