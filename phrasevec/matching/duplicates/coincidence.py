"""Fellegi and Sunter's model of a list, in which two rows are either duplicates or strangers who agree by chance.

It knows nothing of households or a product's variants, so it is only evidence. But it counts, and so it holds for a
list of any length.
"""

from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats
from phrasevec.matching.columns import Agreement

PRIOR_PAIRS = 5
# How likely duplicates agree in a column, before the list says otherwise.
USUAL_AGREEMENT = np.array([0, 0.08, 0.07, 0.15, 0.7])

# Strangers agree partly or nearly with about these powers of the chance that their cells are equal.
_POWERS = np.array([0, 0, 0.35, 0.7, 0])


class Column(NamedTuple):
    size: float  # its filled cells
    equal_pairs: float  # of those, whether or not they were compared
    agreements: np.ndarray  # for each pair that was compared
    log_holders: np.ndarray  # log(1 + n), where n other rows have such a pair's value


class AgainstChance(NamedTuple):
    """The logits that some pairs are no strangers."""

    logits: Floats
    # Without the column that says most, as it may only repeat others: namesakes have e-mail addresses alike.
    cautious_logits: Floats


def against_chance(columns: list[Column], chances: np.ndarray, entries: int) -> AgainstChance:
    """Learn how duplicates agree from first `chances` that the pairs are such, and weigh each pair by that."""
    logits = np.full(len(chances), np.log((chances.sum() + 1) / (entries**2 / 2 + 1)), np.float32)
    strongest = np.zeros_like(logits)
    for column in columns:
        logits += (weights := _weights(column, chances))
        np.maximum(strongest, weights, out=strongest)
    return AgainstChance(logits, logits - strongest)


def _weights(column: Column, chances: np.ndarray) -> Floats:
    """Give the log of how much commoner each pair's agreement is among duplicates than among strangers."""
    counts = np.bincount(column.agreements, chances, len(Agreement))
    known = counts[1:] + PRIOR_PAIRS * USUAL_AGREEMENT[1:]
    by_chance = (max(0, column.equal_pairs - counts[Agreement.EQUAL]) + 1) / (column.size**2 / 2 + 1)
    by_level = np.log([1, *known / known.sum()]) - _POWERS * np.log(by_chance)  # a blank says nothing
    weights: Floats = by_level.astype(np.float32)[column.agreements]
    is_equal = column.agreements == Agreement.EQUAL
    shares = np.expm1(column.log_holders[is_equal], dtype=np.float32) / np.float32(column.size)
    # A value that no other row has is at least as rare as the column's usual one.
    weights[is_equal] -= np.log(shares + min(by_chance, 1 / column.size))
    return weights
