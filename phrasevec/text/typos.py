"""Finding the common word that an unknown one is one edit away from."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phrasevec.arrays import Ints
from phrasevec.text.hashing import Hashes, Spellings

SHORTEST = 4  # below this, most strings are one edit away from some word
COMMON_WORDS = 40_000
# To win by a less likely edit, a word must be so many times as common.
_MISSED, _SWAPPED, _ADDED, _CHANGED = 1, 2, 10, 10
# Added to a hash, these keep the index's three kinds of entry apart. The last is followed by one for each place.
_WHOLE, _GAP_ANYWHERE, _GAP_AT = 0, 1, 2
_FILTER_BITS = 23


class TypoIndex:
    """Finds a letter missed, added or changed, or two swapped, by what is left of each word without one letter.

    Words with digits are left alone: a changed digit makes another code, not a typo.
    """

    def __init__(self, words_by_frequency: Sequence[str]) -> None:
        self.none = len(words_by_frequency)
        common = words_by_frequency[:COMMON_WORDS]
        words, wholes, cut, rests, places = _variants(Spellings(common), common)
        owners = np.concatenate([words, cut, cut])
        hashes = np.concatenate([wholes + _WHOLE, rests + _GAP_ANYWHERE, rests + places + _GAP_AT])
        order = np.lexsort((owners, hashes))
        self._hashes = np.append(hashes[order], np.iinfo(np.uint64).max)
        self._words = np.append(owners[order], self.none)
        # Most hashes are in no entry, and a bit says so at a tenth of the cost of a search.
        self._filter = np.zeros(2**_FILTER_BITS // 8, np.uint8)
        np.bitwise_or.at(self._filter, *_filter_bits(hashes))

    def intended(self, spellings: Spellings, words: Sequence[str]) -> Ints:
        """For each word, the likeliest known word one edit away, or `none`."""
        typed, wholes, cut, rests, places = _variants(spellings, words)
        changed = rests + places + _GAP_AT
        hashes = np.concatenate([wholes + _GAP_ANYWHERE, changed + 1, rests + _WHOLE, changed])
        costs = np.repeat([_MISSED, _SWAPPED, _ADDED, _CHANGED], [len(typed), *[len(cut)] * 3])
        byte, bit = _filter_bits(hashes)
        likely = (self._filter[byte] & bit).nonzero()[0]
        entries = self._hashes.searchsorted(hashes[likely])
        is_entry = self._hashes[entries] == hashes[likely]
        found = likely[is_entry]
        owners, ids = np.concatenate([typed, cut, cut, cut])[found], self._words[entries[is_entry]]
        order = np.argsort(-ids * costs[found], kind="stable")  # so that the cheapest is written last
        best = np.full(len(words), self.none)
        best[owners[order]] = ids[order]
        return best


def _filter_bits(hashes: Hashes) -> tuple[Ints, NDArray[np.uint8]]:
    slots = (hashes >> np.uint64(64 - _FILTER_BITS)).view(np.int64)
    return slots >> 3, (1 << (slots & 7)).astype(np.uint8)


def _variants(spellings: Spellings, words: Sequence[str]) -> tuple[Ints, Hashes, Ints, Hashes, Hashes]:
    """The words that may be typos, and their hashes. Then for each letter: its word, the rest's hash, and its place."""
    eligible = np.array([len(word) >= SHORTEST and word.isalpha() for word in words], bool)
    owners, rests = spellings.deletions()
    places = (np.arange(len(owners)) - owners.searchsorted(owners)).astype(np.uint64)
    cut = (eligible & (spellings.lengths - 2 > SHORTEST))[owners]
    return np.flatnonzero(eligible), spellings.wholes()[eligible], owners[cut], rests[cut], places[cut]
