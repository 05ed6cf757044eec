"""Exact counts of more things than memory holds."""

import pickle
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TypeVar

K = TypeVar("K", bound=str | int | tuple[str | int, ...])

MOST_KEYS = 5_000_000
_PARTITIONS = 256


def add_up(parts: Iterable[Mapping[K, int]], cache: Path, most: int = MOST_KEYS) -> Counter[K]:
    """Every key if there are at most `most`. Otherwise, those that reach the lowest count which leaves no more.

    Past `most` keys, counts move to disk, split by hash so that each partition can be summed alone.
    """
    counts: Counter[K] = Counter()
    spills = []
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=cache) as file:  # not in the system's temporary folder, which is often in memory
        for part in parts:
            counts.update(part)
            if len(counts) > most:
                spills.append(_spill(counts, file))
        if not spills:
            return counts
        kept: dict[K, int] = {}
        least = 1
        for offsets in zip(*spills, _spill(counts, file), strict=True):
            for offset in offsets:
                file.seek(offset)
                counts.update(pickle.load(file))
            kept |= {key: count for key, count in counts.items() if count >= least}
            counts.clear()
            if len(kept) > most:
                least = sorted(kept.values(), reverse=True)[most] + 1
                kept = {key: count for key, count in kept.items() if count >= least}
    # The partitions differ from one process to the next, as hash() does; the order must not.
    return Counter({key: kept[key] for key in sorted(kept)})


def _spill(counts: Counter[K], file: IO[bytes]) -> list[int]:
    """Empty `counts` into the file, and return where each partition starts."""
    partitions: list[dict[K, int]] = [{} for _ in range(_PARTITIONS)]
    for key, count in counts.items():
        partitions[hash(key) % _PARTITIONS][key] = count
    counts.clear()
    offsets = []
    for partition in partitions:
        offsets.append(file.tell())
        pickle.dump(partition, file)
    return offsets
