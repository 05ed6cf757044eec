"""Rows that repeat a text. They all tie, so a search needs only the first few, however many there are."""

import numpy as np

from phrasevec.arrays import Bools, Ints

MANY_COPIES = 16  # fewer cost a search nothing


def repeated_rows(labels: Ints) -> Ints:
    """The rows whose label many others have, in order."""
    _, places, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return np.flatnonzero(counts[places] > MANY_COPIES)


def first_copies(labels: Ints, k: int, groups: Ints | None = None) -> Bools:
    """Of rows in the order that breaks their ties, the first `k` with each label, each from another group."""
    rows = np.arange(len(labels))
    if groups is not None:
        order = np.lexsort((groups, labels))
        is_new = (np.diff(labels[order], prepend=0) != 0) | (np.diff(groups[order], prepend=0) != 0)
        is_new[:1] = True
        rows = np.sort(order[is_new])
    rows = rows[np.argsort(labels[rows], kind="stable")]
    kept = np.zeros(len(labels), bool)
    kept[rows] = np.arange(len(rows)) - labels[rows].searchsorted(labels[rows]) < k
    return kept
