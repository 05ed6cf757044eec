"""Exact counts of more things than memory holds."""

import pickle
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import Generic, Self, TypeVar

K = TypeVar("K", bound=str | int | tuple[str | int, ...])

MOST_KEYS = 5_000_000
_PARTITIONS = 256


class Tally(Generic[K]):
    """Past `most` keys, counts move to disk, split by hash so that each partition can be summed alone."""

    def __init__(self, cache: Path, most: int = MOST_KEYS) -> None:
        self._cache = cache
        self._most = most
        self._counts: Counter[K] = Counter()
        self._offsets: list[list[int]] = [[] for _ in range(_PARTITIONS)]

    def __enter__(self) -> Self:
        # Not in the system's temporary folder, which is often in memory.
        self._cache.mkdir(parents=True, exist_ok=True)
        self._file = TemporaryFile(dir=self._cache)
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, counts: Mapping[K, int]) -> None:
        self._counts.update(counts)
        if len(self._counts) > self._most:
            self._spill()

    def finish(self) -> Counter[K]:
        """Every key if there are at most `most`. Otherwise, those that reach the lowest count which leaves no more."""
        if not any(self._offsets):
            return self._counts
        self._spill()
        kept: dict[K, int] = {}
        least = 1
        for offsets in self._offsets:
            kept |= {key: count for key, count in self._sum(offsets).items() if count >= least}
            if len(kept) > self._most:
                least = sorted(kept.values(), reverse=True)[self._most] + 1
                kept = {key: count for key, count in kept.items() if count >= least}
        # The partitions differ from one process to the next, as hash() does; the order must not.
        return Counter({key: kept[key] for key in sorted(kept)})

    def _spill(self) -> None:
        partitions: list[dict[K, int]] = [{} for _ in range(_PARTITIONS)]
        for key, count in self._counts.items():
            partitions[hash(key) % _PARTITIONS][key] = count
        self._counts = Counter()
        for offsets, partition in zip(self._offsets, partitions, strict=True):
            offsets.append(self._file.tell())
            pickle.dump(partition, self._file)

    def _sum(self, offsets: list[int]) -> Counter[K]:
        total: Counter[K] = Counter()
        for offset in offsets:
            self._file.seek(offset)
            total.update(pickle.load(self._file))
        return total


def add_up(parts: Iterable[Mapping[K, int]], cache: Path, most: int = MOST_KEYS) -> Counter[K]:
    with Tally[K](cache, most) as tally:
        for part in parts:
            tally.add(part)
        return tally.finish()
