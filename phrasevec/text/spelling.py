"""Vectors from spelling alone: the sum of a row for each character n-gram."""

import re
import unicodedata

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows, unit
from phrasevec.runtime.kernels import sum_rows
from phrasevec.text.hashing import Spellings, buckets

GRAM_SIZES = np.array([3, 4])
_GRAMS_AT_ONCE = 8192
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def without_accents(word: str) -> str:
    """Only from Latin letters, where people often leave them out."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def grams(spellings: Spellings, table_rows: int) -> tuple[Ints, Ints]:
    """Each n-gram's word and its row in the table, in the order of the words."""
    owners, hashes = spellings.grams(GRAM_SIZES)
    return owners, buckets(hashes, table_rows)


def identities(spellings: Spellings, dim: int) -> Floats:
    """A unit vector of random signs for each word."""
    seeds = np.multiply(spellings.wholes()[:, None], np.arange(1, 2 * (dim // 32 + 1), 2, dtype=np.uint64))
    bits = np.unpackbits(buckets(seeds, 2**32).astype("<u4").view(np.uint8), axis=1, count=dim)
    return (bits.astype(np.float32) - 0.5) * np.float32(2 / dim**0.5)


def spelling_vectors(spellings: Spellings, table: QuantisedRows) -> Floats:
    owners, rows = grams(spellings, len(table))
    count = len(spellings.starts)
    sums = sum_rows(table, rows[:_GRAMS_AT_ONCE], owners[:_GRAMS_AT_ONCE], count)
    for start in range(_GRAMS_AT_ONCE, len(rows), _GRAMS_AT_ONCE):
        some = owners[start : start + _GRAMS_AT_ONCE]
        first, end = some[0], some[-1] + 1
        sums[first:end] += sum_rows(table, rows[start : start + _GRAMS_AT_ONCE], some - first, end - first)
    return unit(sums)
