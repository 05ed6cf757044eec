"""The thesis's loss: |p - t|^2 / 2 between a composed phrase and the vector that the corpus gave it."""

from dataclasses import dataclass

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.text.forest import Forest
from training.composers.base import Encoder


@dataclass
class SquaredError:
    encode: Encoder
    phrases: Forest
    targets: Floats
    repeats: Floats  # weighing a phrase gives the same loss as repeating it, in less time

    def __post_init__(self) -> None:
        self._weights = self.repeats / self.repeats.mean()

    def __len__(self) -> int:
        return len(self.phrases)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        composed, finish = self.encode(self.phrases.select(batch))
        errors = composed - self.targets[batch]
        d_composed = errors * (self._weights[batch, None] / len(batch))
        finish(d_composed)
        return float(np.vdot(d_composed, errors)) / 2
