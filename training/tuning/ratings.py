"""Of two pairs, the one with the higher rating should have the higher cosine."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from phrasevec.arrays import Floats, Ints
from phrasevec.text.forest import Forest
from training.composers.base import Encoder
from training.learning.layers import normalise


@dataclass
class RatingOrder:
    """A logistic loss on every two pairs of the batch, weighted by the gap in their ratings, so any scale will do."""

    encode: Encoder
    phrases: Forest
    pairs: Ints  # two phrases a row
    ratings: Floats
    temperature: float = 0.1

    def __len__(self) -> int:
        return len(self.pairs)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        gaps = np.maximum(self.ratings[batch, None] - self.ratings[batch], 0)
        if not gaps.any():
            return 0.0
        shares = gaps / gaps.sum()
        composed, finish = self.encode(self.phrases.select(self.pairs[batch].T.ravel()))
        directions, back_normalise = normalise(composed)
        left, right = np.split(directions, 2)
        scores = np.einsum("nd,nd->n", left, right) / self.temperature
        shortfalls = scores - scores[:, None]
        d_shortfalls = shares * expit(shortfalls)
        d_cosines = (d_shortfalls.sum(axis=0) - d_shortfalls.sum(axis=1))[:, None] / self.temperature
        finish(back_normalise(np.concatenate([d_cosines * right, d_cosines * left])))
        return float((shares * np.logaddexp(0, shortfalls)).sum())
