"""Choosing which keys earn weights of their own."""

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.composers.keys import KeyTable


def frequent_keys(seen: Ints, *, most: int, least_count: int) -> KeyTable:
    counts = np.bincount(seen.ravel())
    ranked = np.argsort(-counts, kind="stable")[:most]
    return KeyTable(np.sort(ranked[counts[ranked] >= max(least_count, 1)]))
