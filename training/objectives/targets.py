"""A composed phrase should come near a given vector."""

from functools import cached_property

import numpy as np

from phrasevec.arrays import Floats, Ints
from training.learning.layers import normalise
from training.objectives.base import Loss, Targets


class SquaredError(Loss[Targets]):
    """The thesis's loss, |p - t|^2 / 2. Weighing a phrase by its count is the same as repeating it, and quicker."""

    @cached_property
    def _weights(self) -> Floats:
        weights: Floats = self.examples.counts / self.examples.counts.mean()
        return weights

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        composed, finish = self.encode(self.examples.phrases.select(batch))
        errors = composed - self.examples.vectors[batch]
        d_composed = errors * (self._weights[batch, None] / len(batch))
        finish(d_composed)
        return float(np.vdot(d_composed, errors)) / 2


class CosineDistance(Loss[Targets]):
    """1 - cosine."""

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        composed, finish = self.encode(self.examples.phrases.select(batch))
        directions, back_normalise = normalise(composed)
        targets = self.examples.vectors[batch]
        finish(back_normalise(-targets / np.float32(len(batch))))
        return 1 - float(np.vdot(directions, targets)) / len(batch)
