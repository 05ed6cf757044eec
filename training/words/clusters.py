"""Word clusters for FCT's features."""

import numpy as np

from phrasevec.arrays import Floats, Ints, unit
from training.learning.param import scatter

_SAMPLE = 30_000
_ROUNDS = 12


def cluster_words(vectors: Floats, count: int) -> Ints:
    """Spherical k-means. The commonest words, half as many as there are clusters, each get their own."""
    count = max(1, min(count, len(vectors) // 10))
    alone = count // 2
    points = unit(vectors[alone:])
    sample = points[:_SAMPLE]
    centres = sample[np.random.default_rng(0).choice(len(sample), count, replace=False)]
    for _ in range(_ROUNDS):
        centres = unit(scatter((sample @ centres.T).argmax(axis=1), sample, count) + 1e-3 * centres)
    return np.concatenate([np.arange(alone), alone + (points @ centres.T).argmax(axis=1)])
