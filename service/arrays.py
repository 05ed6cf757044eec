"""Array types, and the few operations on flat batches that every module needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]


def norms(vectors: Floats) -> Floats:
    """Each row's length as a column, never zero."""
    lengths: Floats = np.sqrt(np.vecdot(vectors, vectors))
    return np.maximum(lengths, 1e-12)[:, None]


def unit(vectors: Floats) -> Floats:
    return vectors / norms(vectors)


def cosines(left: Floats, right: Floats) -> Floats:
    scores: Floats = np.einsum("...d,...d->...", unit(left), unit(right))
    return scores.clip(-1, 1)


def offsets_of(lengths: Sequence[int] | Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`arange(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    return np.arange(int(offsets[-1])) + (starts - offsets[:-1]).repeat(lengths)


@dataclass(frozen=True)
class QuantisedRows:
    """A table in a quarter of the space: int8 rows with a scale each."""

    codes: NDArray[np.int8]
    scales: Floats

    @classmethod
    def of(cls, rows: Floats) -> Self:
        scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / 127
        return cls(np.rint(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Ints) -> Floats:
        vectors = self.codes.take(rows, axis=0).astype(np.float32)
        vectors *= self.scales.take(rows)[..., None]
        return vectors
