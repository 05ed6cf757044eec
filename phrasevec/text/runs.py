"""Finding a table's keys, each a run of words, in phrases."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from phrasevec.arrays import Ints

START, END = "<s>", "</s>"  # in a key, the edges of the phrase; no text has them as tokens


class Runs:
    """Keys are found from the left, the longest first, and never overlap."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self._table = table
        self._beginnings: set[str] = set()
        shorter = set(table)
        while shorter := {key.rpartition(" ")[0] for key in shorter} - {""}:
            self._beginnings |= shorter

    def find(self, words: Sequence[str], apart: Container[int] = ()) -> list[tuple[int, int, str]]:
        """List each run's start, end and replacement, the last first, so that they can be replaced in place.

        A word whose place is in `apart` is never read as the first half of a compound.
        """
        table, beginnings, count = self._table, self._beginnings, len(words)
        found: list[tuple[int, int, str]] = []
        taken = 0
        for start, key in enumerate(words):
            if start < taken:
                continue
            end = start + 1
            longest = (start, end, table[key]) if key in table else None
            while key in beginnings and end < count:
                key, end = f"{key} {words[end]}", end + 1
                if key in table and not (start in apart and table[key] == key.replace(" ", "")):
                    longest = start, end, table[key]
            if longest:
                found.insert(0, longest)
                taken = longest[1]
        return found

    def replaced(self, words: Sequence[str]) -> list[str]:
        """With each run as one item."""
        result = list(words)
        for start, end, replacement in self.find(words):
            result[start:end] = [replacement]
        return result


class Neighbours:
    """The pairs of words that are next to each other in any of some keys, known by the words' numbers."""

    _BITS = 20

    def __init__(self, keys: Iterable[str], number: Callable[[str], int]) -> None:
        words = chain.from_iterable(pair for key in keys for pair in pairwise(key.split()))
        firsts, seconds = np.fromiter(map(number, words), np.int64).reshape(-1, 2).T
        self._pairs = np.append(np.unique(self._numbers(firsts, seconds)), np.iinfo(np.int64).max)
        # Most pairs are in no key, and a table says so at a tenth of the cost of a search.
        self._may_be_pair = np.zeros(2**self._BITS, bool)
        self._may_be_pair[self._pairs & 2**self._BITS - 1] = True

    def find(self, firsts: Ints, seconds: Ints) -> Ints:
        """Give the places where two numbers are such a pair."""
        pairs = self._numbers(firsts, seconds)
        likely = self._may_be_pair.take(pairs & 2**self._BITS - 1).nonzero()[0]
        found: Ints = likely[self._pairs[self._pairs.searchsorted(pairs[likely])] == pairs[likely]]
        return found

    @staticmethod
    def _numbers(firsts: Ints, seconds: Ints) -> Ints:
        numbers: Ints = firsts * 0x9E3779B1 + seconds
        return numbers
