"""Fitting the n-gram table, so that a word's spelling predicts its vector."""

import numpy as np
from scipy.sparse import csr_array

from phrasevec.arrays import Floats, QuantisedRows, unit
from phrasevec.text.hashing import Spellings
from phrasevec.text.spelling import grams

_RIDGE = 0.3
_ITERATIONS = 12


def fit_spelling(words: list[str], vectors: Floats, table_rows: int) -> QuantisedRows:
    """Ridge regression by conjugate gradients, every dimension at once."""
    owners, rows = grams(Spellings(words), table_rows)
    shares = (np.bincount(owners)[owners] ** -0.5).astype(np.float32)
    design = csr_array((shares, (owners, rows)), shape=(len(words), table_rows))
    transposed = design.T.tocsr()
    # Common n-grams are thousands of times more frequent than rare ones; dividing that out speeds it up.
    diagonal = (np.bincount(rows, shares**2, table_rows)[:, None] + _RIDGE).astype(np.float32)
    table = np.zeros((table_rows, vectors.shape[1]), np.float32)
    residual = transposed @ unit(vectors)
    direction = residual / diagonal
    error = (residual * direction).sum(axis=0) + 1e-30
    for _ in range(_ITERATIONS):
        effect = transposed @ (design @ direction) + _RIDGE * direction
        step = error / ((direction * effect).sum(axis=0) + 1e-30)
        table += step * direction
        residual -= step * effect
        previous, error = error, (residual**2 / diagonal).sum(axis=0) + 1e-30
        direction = residual / diagonal + error / previous * direction
    return QuantisedRows.of(table)
