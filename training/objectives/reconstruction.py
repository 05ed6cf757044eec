"""The autoencoder's loss: a linear decoder should get two words back from their phrase (Socher et al. 2011)."""

import numpy as np

from phrasevec.arrays import Ints
from training.learning.layers import linear, normalise
from training.learning.param import Param, zeros
from training.objectives.base import Contexts, Loss


class Reconstruction(Loss[Contexts]):
    """The words must be frozen, or they would all move to one point."""

    def new_params(self) -> list[Param]:
        dim = self.encode.words.value.shape[1]
        return [Param(np.hstack([np.eye(dim, dtype=np.float32) / 2] * 2)), zeros(2 * dim)]

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        phrases = self.examples.phrases.select(batch)
        composed, finish = self.encode(phrases)
        directions, back_normalise = normalise(composed)
        decoded, back_decode = linear(directions, *self.params)
        errors = decoded - self.encode.words.value[phrases.words].reshape(decoded.shape)
        finish(back_normalise(back_decode(errors / len(batch))))
        return float(np.vdot(errors, errors)) / (2 * len(batch))
