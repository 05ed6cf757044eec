"""Of two pairs, the one with the higher rating should have the higher cosine."""

import numpy as np
from scipy.special import expit

from phrasevec.arrays import Ints
from training.learning.layers import normalise
from training.objectives.base import Loss, PhrasePairs


class RatingOrder(Loss[PhrasePairs]):
    """A logistic loss on every two pairs of the batch, weighted by the gap in their ratings, so any scale will do."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        ratings = self.examples.labels[batch]
        gaps = np.maximum(ratings[:, None] - ratings, 0)
        if not gaps.any():
            return 0.0
        shares = gaps / gaps.sum()
        composed, finish = self.encode(self.examples.phrases.select(self.examples.pairs[batch].T.ravel()))
        directions, back_normalise = normalise(composed)
        left, right = np.split(directions, 2)
        scores = np.einsum("nd,nd->n", left, right) / self.temperature
        shortfalls = scores - scores[:, None]
        d_shortfalls = shares * expit(shortfalls)
        d_cosines = (d_shortfalls.sum(axis=0) - d_shortfalls.sum(axis=1))[:, None] / self.temperature
        finish(back_normalise(np.concatenate([d_cosines * right, d_cosines * left])))
        return float((shares * np.logaddexp(0, shortfalls)).sum())
