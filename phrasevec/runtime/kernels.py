"""Two operations on int8 rows that onnxruntime does several times faster than numpy."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from phrasevec.arrays import Bools, Floats, Ints, QuantisedRows
from phrasevec.runtime.graph import Graph


def kernel_file(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.onnx")


@cache
def _kernel(name: str) -> Graph:
    return Graph(kernel_file(name).read_bytes())


def integer_product(queries: NDArray[np.uint8], codes: NDArray[np.int8]) -> NDArray[np.int32]:
    return _kernel("integer-product")(queries=queries, codes=codes)[0]


def sum_rows(
    table: QuantisedRows, rows: Ints, owners: Ints, count: int, weights: Floats | Bools | None = None
) -> Floats:
    """For each of `count` owners, the sum of its rows, weighted. It holds all the rows at once, as floats."""
    scales = table.scales.take(rows)
    if weights is not None:
        scales *= weights
    codes, shape = table.codes.take(rows, axis=0), np.array([count, table.codes.shape[1]])
    return _kernel("weighted-sums")(codes=codes, weights=scales, owners=owners[:, None], shape=shape)[0]
