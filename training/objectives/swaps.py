"""A phrase should not keep its vector when two of its nouns change places."""

import numpy as np

from phrasevec.arrays import Ints
from training.learning.layers import normalise
from training.objectives.base import Loss, PhrasePairs

_SHARE = 0.125  # of each batch, as every example is two long phrases


class Swaps(Loss[PhrasePairs]):
    """The loss is how far a pair's cosine lies above `most_alike`."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        batch = batch[: max(1, round(_SHARE * len(batch)))]
        composed, finish = self.encode(self.examples.phrases.select(self.examples.pairs[batch].T.ravel()))
        directions, back_normalise = normalise(composed)
        natural, swapped = np.split(directions, 2)
        excess = np.maximum(np.vecdot(natural, swapped) - self.settings.most_alike, 0)
        d_cosines = (excess > 0)[:, None] / np.float32(len(batch))
        finish(back_normalise(np.concatenate([d_cosines * swapped, d_cosines * natural])))
        return float(excess.mean())
