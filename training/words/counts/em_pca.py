"""Online EM-PCA (the thesis's appendix). It reads the rows a block at a time, and keeps O(kd) numbers.

    E: z_i = (W'W)^-1 W' x_i        M: W = (sum x_i z_i') (sum z_i z_i')^-1

Rows are centred inside the products, so that they stay sparse.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phrasevec.arrays import Floats
from phrasevec.progress import track


class Projection(NamedTuple):
    mean: Floats
    axes: Floats  # orthogonal columns, by falling variance
    variances: Floats

    def __call__(self, block: csr_array) -> Floats:
        reduced: Floats = block @ self.axes - self.mean @ self.axes
        return reduced

    def adjusted(self, dropped: int, scaling: float) -> "Projection":
        """Without its first axes, and with each other one divided by its deviation to the power `scaling`."""
        variances = np.maximum(self.variances[dropped:], 1e-6 * self.variances[0])
        return Projection(self.mean, self.axes[:, dropped:] * variances ** (-scaling / 2), variances ** (1 - scaling))


def em_pca(
    blocks: Sequence[csr_array], dim: int, rng: np.random.Generator, most_rounds: int, tolerance: float
) -> Projection:
    """Stops once a round adds less than `tolerance`, as a share, to the variance that the axes hold."""
    rows = sum(block.shape[0] for block in blocks)
    mean = np.asarray(sum(block.sum(axis=0, dtype=np.float64) for block in blocks) / rows, np.float32)
    weights = 0.1 * rng.standard_normal((len(mean), dim), np.float32)
    held = 0.0
    for _ in track(range(most_rounds), "EM-PCA"):
        # Only the span of W matters. Made orthonormal, its E step needs no inverse and single precision is enough.
        expect = Projection(mean, np.ascontiguousarray(np.linalg.qr(weights).Q), np.ones(dim, np.float32))
        x_z, z_z = np.zeros_like(weights), np.zeros((dim, dim))
        for block in blocks:
            z = expect(block)
            x_z += block.T @ z - np.outer(mean, z.sum(axis=0))
            z_z += z.T @ z
        previous, held = held, float(np.trace(z_z))
        if held - previous <= tolerance * held:
            break
        weights = x_z @ np.linalg.pinv(z_z, hermitian=True).astype(np.float32)
    # EM finds the subspace, not its axes.
    variances, rotation = (part[..., ::-1].astype(np.float32) for part in np.linalg.eigh(z_z / rows))
    return Projection(mean, expect.axes @ rotation, variances)
