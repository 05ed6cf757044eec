"""Finding a table's keys, each a run of words, in phrases."""

from collections.abc import Mapping, Sequence

import numpy as np

from phrasevec.arrays import Bools, Ints, offsets_of
from phrasevec.text.batch import Batch

START, END = "<s>", "</s>"  # in a key, the edges of the phrase; no text has them as tokens


class Runs:
    """Keys are found from the left, the longest first, and never overlap."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self._table = table
        self._beginnings: set[str] = set()
        shorter = set(table)
        while shorter := {key.rpartition(" ")[0] for key in shorter} - {""}:
            self._beginnings |= shorter

    def find(self, words: Sequence[str]) -> list[tuple[int, int, str]]:
        """Each run's start, end and replacement, the last run first, so that they can be replaced in place."""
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
                if key in table:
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


class RunFilter:
    """Where in a whole batch a key may lie. Each is known by its only word, or by its rarest two in a row."""

    _BITS = 22

    def __init__(self, keys: Sequence[str], id_of: Mapping[str, int]) -> None:
        runs = [key.removeprefix(START).removesuffix(END).strip() for key in keys]
        ids = Batch.of([" ".join(runs).split()], id_of).ids  # a list for each key would take twice as long
        lengths = np.array([run.count(" ") + 1 for run in runs], np.int64)
        starts = offsets_of(lengths)[:-1]
        self._is_key = np.zeros(len(id_of) + 1, bool)
        self._is_key[ids[starts[lengths == 1]]] = True
        rarity = np.append(ids[:-1] + ids[1:], 0)[: len(ids)]
        rarity[starts + lengths - 1] = -1
        rarest = np.maximum.reduceat(rarity * len(ids) + np.arange(len(ids)), starts)[lengths > 1] % max(len(ids), 1)
        self._is_pair = np.zeros(2**self._BITS, bool)
        self._is_pair[self._slots(ids[rarest], ids[rarest + 1])] = True

    def __call__(self, ids: Ints) -> Bools:
        found: Bools = self._is_key.take(ids)
        found[:-1] |= self._is_pair.take(self._slots(ids[:-1], ids[1:]))
        return found

    def _slots(self, first: Ints, second: Ints) -> Ints:
        slots: Ints = (first * 0x9E3779B1 + second) & (2**self._BITS - 1)
        return slots
