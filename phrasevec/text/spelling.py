"""Vectors from spelling alone: the sum of a row for each character n-gram."""

import re
import unicodedata
from itertools import pairwise

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows, unit
from phrasevec.runtime.kernels import sum_rows
from phrasevec.text.hashing import Spellings, buckets

GRAM_SIZES = (3, 4)
_GRAMS_AT_ONCE = 8192
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def without_accents(word: str) -> str:
    """Only from Latin letters, where people often leave them out."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def grams(spellings: Spellings, table_rows: int) -> tuple[Ints, Ints]:
    """Each n-gram's word and its row in the table, in the order of the words."""
    owners, hashes = map(np.concatenate, zip(*map(spellings.grams, GRAM_SIZES), strict=True))
    order = owners.argsort(kind="stable")
    return owners[order], buckets(hashes[order], table_rows)


def identities(spellings: Spellings, dim: int) -> Floats:
    """A unit vector of random signs for each word."""
    seeds = np.multiply(spellings.wholes()[:, None], np.arange(1, 2 * (dim // 32 + 1), 2, dtype=np.uint64))
    bits = np.unpackbits(buckets(seeds, 2**32).astype("<u4").view(np.uint8), axis=1, count=dim)
    return (bits.astype(np.float32) - 0.5) * np.float32(2 / dim**0.5)


def spelling_vectors(spellings: Spellings, table: QuantisedRows) -> Floats:
    """No word's sum is cut in two, so its rounding does not depend on the other words."""
    owners, rows = grams(spellings, len(table))
    sums = np.zeros((len(spellings.starts), table.codes.shape[1]), np.float32)
    for start, end in pairwise([*dict.fromkeys(owners.searchsorted(owners[::_GRAMS_AT_ONCE]).tolist()), len(rows)]):
        first, count = owners[start], owners[end - 1] + 1 - owners[start]
        sums[first : first + count] = sum_rows(table, rows[start:end], owners[start:end] - first, count)
    return unit(sums)
