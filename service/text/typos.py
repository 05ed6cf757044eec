"""Finding the common word that an unknown one is a slip away from."""

from collections.abc import Sequence

import numpy as np

from service.arrays import Ints
from service.text.hashing import Hashes, Spellings

SHORTEST = 4  # below this, most strings are a slip away from some word
COMMON_WORDS = 40_000
# A missed letter is the likeliest slip. To win by any other, a word must be this many times as common.
_OTHER_SLIP = 10


class TypoIndex:
    """Two words are a slip apart if they agree once each has lost at most one letter.

    That covers a letter missed, added or changed, and two letters swapped. Words with digits are
    left alone: a changed digit makes another code, not a typo.
    """

    def __init__(self, words_by_frequency: Sequence[str]) -> None:
        self.none = len(words_by_frequency)
        common = words_by_frequency[:COMMON_WORDS]
        owners, hashes = _variants(Spellings(common), common)
        order = np.lexsort((owners, hashes))
        self._hashes = np.append(hashes[order], np.iinfo(np.uint64).max)
        self._words = np.append(owners[order], self.none)

    def intended(self, spellings: Spellings, words: Sequence[str]) -> Ints:
        """For each word, the likeliest known word a slip away, or `none`."""
        owners, hashes = _variants(spellings, words)
        places = self._hashes.searchsorted(hashes)
        found = self._hashes[places] == hashes
        owners, ids = owners[found], self._words[places[found]]
        costs = ids * np.where(hashes[found] == spellings.wholes()[owners], 1, _OTHER_SLIP)
        order = np.argsort(-costs, kind="stable")  # so that the cheapest is written last
        best = np.full(len(words), self.none)
        best[owners[order]] = ids[order]
        return best


def _variants(spellings: Spellings, words: Sequence[str]) -> tuple[Ints, Hashes]:
    eligible = np.array([len(word) >= SHORTEST and word.isalpha() for word in words], bool)
    owners, hashes = spellings.deletions()
    long_enough = (eligible & (spellings.lengths - 2 > SHORTEST))[owners]
    return (
        np.concatenate([np.flatnonzero(eligible), owners[long_enough]]),
        np.concatenate([spellings.wholes()[eligible], hashes[long_enough]]),
    )
