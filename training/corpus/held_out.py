"""Keeping scored phrases out of the training data."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from phrasevec.arrays import Bools, Ints
from phrasevec.text.forest import Forest


class HeldOut:
    """Phrases of several words, recognised whatever their punctuation or word order."""

    def __init__(self, phrases: Iterable[Sequence[str]] = ()) -> None:
        self._keys = {_key(words) for words in phrases if len(words) > 1}

    def __contains__(self, words: Sequence[str]) -> bool:
        return len(words) > 1 and _key(words) in self._keys

    def identity(self) -> object:
        return sorted(self._keys)

    def others(self, phrases: Forest, words: Sequence[str]) -> Ints:
        """The rows of the phrases that are not held out. Their ids index `words`."""
        if not len(phrases):
            return np.empty(0, np.int64)
        hashes = np.array([*map(_hash, words), 0], np.uint64)
        keys = np.add.reduceat(hashes[phrases.words], phrases.layout.offsets[:-1])
        held: Bools = np.isin(keys, np.fromiter(self._keys, np.uint64)) & (phrases.layout.lengths > 1)
        return np.flatnonzero(~held)


def _key(words: Sequence[str]) -> int:
    return sum(map(_hash, words)) % 2**64


@lru_cache(maxsize=2**18)
def _hash(word: str) -> int:
    is_punctuation = len(word) == 1 and not word.isalnum()
    return 0 if is_punctuation else int.from_bytes(blake2b(word.encode(), digest_size=8).digest())
