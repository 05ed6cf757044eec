"""Of two pairs, the one with the higher rating should have the higher cosine."""

import numpy as np
from scipy.special import expit

from phrasevec.arrays import Ints
from training.objectives.pairs import PairLoss


class RatingOrder(PairLoss):
    """A logistic loss on every two pairs of the batch, weighted by the gap in their ratings, so any scale will do."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        ratings = self.examples.labels[batch]
        gaps = np.maximum(ratings[:, None] - ratings, 0)
        if not gaps.any():
            return 0.0
        shares = gaps / gaps.sum()
        scores, finish = self.pair_scores(self.examples.pairs[batch])
        shortfalls = scores - scores[:, None]
        d_shortfalls = shares * expit(shortfalls)
        finish(d_shortfalls.sum(axis=0) - d_shortfalls.sum(axis=1))
        return float((shares * np.logaddexp(0, shortfalls)).sum())
