"""A phrase should be nearer to its meaning than the same words in reverse are."""

import numpy as np
from scipy.special import expit

from phrasevec.arrays import Ints
from training.learning.layers import normalise
from training.objectives.base import Loss, PhrasePairs

_SHARE = 0.5  # of each batch, as every example is two phrases


class WordOrder(Loss[PhrasePairs]):
    """A pair is a phrase and its reverse. Its label is the meaning, as a unit vector."""

    default_temperature = 0.03

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        batch = batch[: max(1, round(_SHARE * len(batch)))]
        composed, finish = self.encode(self.examples.phrases.select(self.examples.pairs[batch].T.ravel()))
        directions, back_normalise = normalise(composed)
        forwards, backwards = np.split(directions, 2)
        meanings = self.examples.labels[batch] / self.temperature
        leads = np.einsum("nd,nd->n", forwards - backwards, meanings)
        d_backwards = expit(-leads)[:, None] * meanings / len(batch)
        finish(back_normalise(np.concatenate([-d_backwards, d_backwards])))
        return float(np.logaddexp(0, -leads).mean())
