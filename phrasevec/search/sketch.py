"""Rows cut down to their main directions and to int8: quick to scan, and close enough for a short list."""

from collections.abc import Callable

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints, norms
from phrasevec.runtime.kernels import integer_product

_KEPT_VARIANCE = 0.75
_LEAST_KEPT = 0.625  # of the dimensions: in a list on one subject, the weak ones hold the rare words
_BLOCKS = 8
_ROWS_AT_ONCE = 4096
# Queries get seven bits: with eight, AVX2's unsigned-by-signed products saturate.
_QUERY_RANGE = 63
_BARRED = np.iinfo(np.int32).min


class Sketch:
    def __init__(self, count: int, vectors: Callable[[Ints], Floats]) -> None:
        rng = np.random.default_rng(0)
        # Shuffled, so that the first block is a fair sample of them all.
        self._blocks = [np.sort(rows) for rows in np.array_split(rng.permutation(count), _BLOCKS)]
        sample = vectors(rng.choice(count, min(count, _ROWS_AT_ONCE), replace=False))
        centre = sample.mean(axis=0)
        self._axes = _axes(sample - centre, rng)
        width = self._axes.shape[1]
        # Along random axes, hardly any component is five times the usual size.
        scaled = self._axes * np.float32(127 * width**0.5 / 5) / norms((sample - centre) @ self._axes).max()

        def encode(rows: Ints) -> np.ndarray:
            parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
            codes = [np.rint((vectors(part) - centre) @ scaled).clip(-127, 127).astype(np.int8) for part in parts]
            return np.ascontiguousarray(np.concatenate(codes).T)

        self._codes = [encode(rows) for rows in self._blocks]

    def short_lists(self, queries: Floats, length: int, allowed: Bools | None) -> list[Ints]:
        """For each query, about `length` of the allowed rows that score best, with all that tie with them."""
        projected = queries @ self._axes
        projected *= _QUERY_RANGE / np.maximum(np.abs(projected).max(axis=1, keepdims=True), 1e-12)
        coded = (projected + (_QUERY_RANGE + 0.5)).astype(np.uint8)
        owners, found, floors = [], [], None
        for rows, codes in zip(self._blocks, self._codes, strict=True):
            scores = integer_product(coded, codes)
            if allowed is not None:
                np.copyto(scores, _BARRED, where=~allowed[rows])
            if floors is None:
                rank = min(length // _BLOCKS, len(rows))
                floors = np.maximum(np.partition(scores, -rank)[:, -rank, None], _BARRED + 1)
            owner, place = np.divmod(np.flatnonzero(scores >= floors), len(rows))
            owners.append(owner)
            found.append(rows[place])
        owner = np.concatenate(owners)
        ends = np.bincount(owner, minlength=len(queries)).cumsum()
        return np.split(np.concatenate(found)[owner.argsort(kind="stable")], ends[:-1])


def _axes(sample: Floats, rng: np.random.Generator) -> Floats:
    """The sample's main directions, turned at random so that one scale suits every component.

    Each projection also sums to zero, so the offset that makes a query unsigned adds nothing to its scores.
    """
    variances, directions = np.linalg.eigh(sample.T @ sample)
    shares = variances[::-1].cumsum()
    width = 16 * (2 + int(np.searchsorted(shares, _KEPT_VARIANCE * shares[-1])) // 16)
    width = max(width, 16 * int(_LEAST_KEPT * len(variances) / 16))
    kept = directions[:, ::-1][:, : width - 1]
    turn = np.linalg.qr(np.column_stack([np.ones(width), rng.standard_normal((width, kept.shape[1]))])).Q
    axes: Floats = (kept @ turn[:, 1:].T).astype(np.float32)
    return axes
